//! The order of a module's symbols, which is also that of its output, and of its signatures.
//!
//! A reader numbers symbols as it meets them, and text and bitcode name them in different orders.
//! What both keep is the order of the definitions of each kind.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::Position;
use super::symbols::Symbols;
use crate::{Attr, Block, Definition, Module, SignatureId, SymbolId};

/// The number that each symbol has come to have.
pub struct Renumbering(SecondaryMap<SymbolId, SymbolId>);

impl Renumbering {
    pub fn of(&self, old: SymbolId) -> SymbolId {
        self.0[old]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Variable(Position),
    Alias(Position),
    Function(Position),
    /// By its function, and then by its block if anything branches there.
    Label(Position, Option<Block>),
    /// These come last, because LLVM adds, drops and renames them as it reads.
    Intrinsic(Position),
}

/// Sorts the symbols, and numbers the signatures as those use them. A target may make a constant of
/// such a number, which then has a say in what code is shared.
pub fn sort(module: &mut Module, facts: &Symbols) -> Renumbering {
    let renumbering = move_symbols(module, facts);
    let mut unsorted = std::mem::take(&mut module.signatures);
    let mut numbers = vec![None; unsorted.len()];
    let mut renumber = |id: &mut SignatureId| {
        let add = || module.signatures.push(std::mem::take(&mut unsorted[*id]));
        *id = *numbers[id.index()].get_or_insert_with(add);
    };
    for symbol in module.symbols.values_mut() {
        symbol.redirect(|old| renumbering.of(old));
        let Definition::Function(callable) = &mut symbol.definition else { continue };
        renumber(&mut callable.signature);
        let Some(body) = &mut callable.body else { continue };
        for operation in body.operations_mut() {
            if let Attr::Signature(signature) = &mut operation.attr {
                renumber(signature);
            }
        }
    }
    renumbering
}

/// Puts the symbols in order. They still name each other by their old numbers.
fn move_symbols(module: &mut Module, facts: &Symbols) -> Renumbering {
    let bodies = module.symbols.keys().filter_map(|symbol| module.body(symbol));
    let blocks: FxHashMap<_, _> = bodies.flat_map(|body| body.labels.iter().copied()).collect();
    let ranked = module.symbols.iter().map(|(id, symbol)| {
        let declared_at = facts[id].declared_at;
        let rank = match symbol.definition {
            Definition::Variable(_) => Rank::Variable(declared_at),
            Definition::Alias(..) => Rank::Alias(declared_at),
            Definition::Function(_) if symbol.name.starts_with("llvm.") => {
                Rank::Intrinsic(declared_at)
            }
            Definition::Function(_) => Rank::Function(declared_at),
            Definition::Label(function) => {
                Rank::Label(facts[function].declared_at, blocks.get(&id).copied())
            }
        };
        (rank, id)
    });
    let mut order: Vec<_> = ranked.collect();
    order.sort_unstable();
    let mut numbers = SecondaryMap::with_default(SymbolId::new(0));
    numbers.resize(order.len());
    for (new, &(_, old)) in order.iter().enumerate() {
        numbers[old] = SymbolId::new(new);
    }
    permute(
        module.symbols.values_mut().into_slice(),
        order.iter().map(|(_, old)| old.index()).collect(),
    );
    Renumbering(numbers)
}

/// Gives each place the item that was at its source, without a second copy of the items.
fn permute<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        let mut place = start;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
            && source != place
        {
            items.swap(place, source);
            place = source;
        }
    }
}
