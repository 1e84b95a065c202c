//! Instruction selection: a legalized function to machine code, by the generated tables.
//!
//! `liveness` counts uses. `cover` walks the function backwards, choosing a rule for each value
//! that a later rule wants in a register; `matcher` finds that rule. `emit` then goes forwards and
//! writes the rules' instructions.

mod cover;
mod emit;
mod indexed;
mod inline_asm;
mod liveness;
mod matcher;
mod mismatch;
mod phis;
mod registers;

use tablewright_ir::{Block, Function, Op, Result};

use crate::Unit;
use crate::machine::{MachineFunction, physical};
use crate::tables::{Predicates, Root, Tables};
use crate::target::AnyTarget;

/// The blocks of a function, as they are to be written.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    /// The reachable blocks, each after those that dominate it.
    pub order: &'a [Block],
    pub jumps: Jumps,
}

/// Which unconditional jumps are selected.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Jumps {
    All,
    /// All but those to the next block.
    Needed,
    /// None: a later pass will order the blocks.
    Deferred,
}

/// What selection tells of its work, if asked.
#[derive(Default)]
pub(crate) struct Observer<'a> {
    /// Gets each instruction, and the rule behind it.
    pub trace: Option<&'a mut String>,
    /// Counts the uses of each pattern.
    pub pattern_uses: Option<&'a mut [u64]>,
}

/// What every stage of selection reads.
#[derive(Clone, Copy)]
struct Context<'a> {
    unit: &'a Unit<'a>,
    function: &'a Function,
    target: &'a dyn AnyTarget,
    tables: &'static Tables,
    roots: &'a [Option<&'static Root>],
    predicates: Predicates,
    liveness: &'a liveness::Liveness,
}

/// The working memory of selection.
pub(crate) struct Selector {
    /// The rules for each [`Op`].
    roots: Vec<Option<&'static Root>>,
    liveness: liveness::Liveness,
    indexed: indexed::Indexed,
    cover: cover::Cover,
    buffers: emit::Buffers,
}

impl Selector {
    pub(crate) fn new(tables: &'static Tables) -> Self {
        let mut roots = vec![None; Op::ALL.len()];
        for (op, root) in tables.operations {
            roots[*op as usize] = Some(root);
        }
        let (liveness, indexed, cover, buffers) = Default::default();
        Self { roots, liveness, indexed, cover, buffers }
    }

    /// Makes room for a function of this many values, in place of the last.
    pub(crate) fn clear_for(&mut self, values: usize) {
        self.cover.tiles.clear();
        self.cover.tiles.reserve(values);
    }

    /// Fills `code`, which is empty but for its structure.
    pub(crate) fn run(
        &mut self,
        unit: &Unit<'_>,
        function: &mut Function,
        layout: Layout<'_>,
        target: &mut dyn AnyTarget,
        code: &mut MachineFunction,
        observer: Observer<'_>,
    ) -> Result<()> {
        self.cover.plan_jumps(function, layout);
        let (tables, predicates) = (code.tables, target.predicates());
        self.indexed.propose(&self.roots, function, layout.order);
        self.liveness.compute(unit.module, function, layout.order);
        if self.indexed.has_proposals() {
            let (roots, liveness) = (&self.roots[..], &self.liveness);
            let context = Context { unit, function, target, tables, roots, predicates, liveness };
            self.indexed.retain(|access| self.cover.has_rule(&context, access));
            self.indexed.adopt(function);
            self.liveness.compute(unit.module, function, layout.order);
        }
        let (roots, liveness) = (&self.roots[..], &self.liveness);
        let context = Context { unit, function, target, tables, roots, predicates, liveness };
        self.cover.choose_rules(context, layout.order, &mut code.operands)?;
        code.slots.extend(function.slots.values().copied());
        let has_pseudos =
            emit::Emitter::new(context, &mut self.cover, &mut self.buffers, code, observer)
                .run()?;
        if has_pseudos {
            code.run_inserters(unit, |inserter| target.insert(inserter))?;
        }
        physical::protect(code)
    }
}
