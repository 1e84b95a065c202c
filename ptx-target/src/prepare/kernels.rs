//! Only the host can call a PTX kernel, and by one name. Any other use gets a copy of it.

use rustc_hash::{FxHashMap, FxHashSet};
use tablewright_engine::ir::{Convention, Definition, Error, LaunchBounds, Linkage, Module, Op};
use tablewright_engine::ir::{Result, SymbolId};

use super::{change_bodies, instructions};
use crate::abi::is_kernel;

/// The most values that the copies for aliases may have in all.
const MAX_COPIED: usize = 1 << 22;

/// The kernel that a symbol is or stands for, if this module defines it.
fn kernel_behind(module: &Module, symbol: SymbolId) -> Option<SymbolId> {
    let (target, offset) = module.resolve_alias(symbol);
    (offset == 0 && is_kernel(module, target) && module.body(target).is_some()).then_some(target)
}

/// Makes each call to a kernel go to a device function that does the same.
pub(super) fn copy_called(module: &mut Module) {
    let bodies = module.symbols.keys().filter_map(|symbol| module.body(symbol));
    let callees = bodies.flat_map(|body| {
        body.values_where(|it| it.op == Op::Call).filter_map(|call| body.callee(call))
    });
    let called: Vec<_> = callees.filter_map(|it| Some((it, kernel_behind(module, it)?))).collect();
    if called.is_empty() {
        return;
    }
    let mut names: FxHashSet<_> = module.symbols.values().map(|it| it.name.clone()).collect();
    let mut copies = FxHashMap::default();
    for (callee, kernel) in called {
        let copy = *copies.entry(kernel).or_insert_with(|| {
            let mut copy = module.symbols[kernel].clone();
            while !names.insert(copy.name.clone()) {
                copy.name = format!("{}_called", copy.name).into();
            }
            copy.linkage = Linkage::Internal;
            if let Definition::Function(callable) = &mut copy.definition {
                callable.attributes.convention = Convention::Ordinary;
                callable.attributes.launch_bounds = LaunchBounds::default();
                callable.attributes.keep = false;
            }
            module.symbols.push(copy)
        });
        copies.insert(callee, copy);
    }
    change_bodies(module, |_, body| {
        let redirection = |call| Some((call, *copies.get(&body.callee(call)?)?));
        for (call, copy) in instructions(body).filter_map(redirection).collect::<Vec<_>>() {
            let address_type = body[body.args(call)[0]].ty;
            body.args_mut(call)[0] = body.symbol(address_type, copy);
        }
    });
}

/// Makes a kernel of each alias of one that the host can see.
pub(super) fn copy_aliased(module: &mut Module) -> Result<()> {
    let mut copied = 0;
    for alias in module.symbols.keys() {
        let symbol = &module.symbols[alias];
        if matches!(symbol.definition, Definition::Alias(..))
            && symbol.linkage != Linkage::Internal
            && let Some(kernel) = kernel_behind(module, alias)
        {
            copied += module.body(kernel).map_or(0, |body| body.value_count());
            if copied > MAX_COPIED {
                let message = format_args!("the aliases of kernels copy over {MAX_COPIED} values");
                return Err(Error::new(symbol.line, message));
            }
            module.symbols[alias].definition = module.symbols[kernel].definition.clone();
        }
    }
    Ok(())
}
