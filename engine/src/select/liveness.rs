//! Which values matter, and how often each is used.

use crate::buffers::refill;
use tablewright_ir::{Attr, Block, EntityRef, Function, Module, Op, Operation, Value};

#[derive(Default)]
pub(super) struct Liveness {
    /// How many operands of live instructions name each value.
    pub uses: Vec<u32>,
    /// For each instruction, how many observable ones come before it.
    epochs: Vec<u32>,
    is_live: Vec<bool>,
    /// The live phis.
    pub phis: Vec<Value>,
    pending: Vec<Value>,
}

/// Whether an instruction must stay even when its results are unused.
#[inline]
pub(super) fn is_observable(module: &Module, operation: &Operation) -> bool {
    match operation.attr {
        Attr::Asm(asm) => module.asms[asm].side_effects || module.asms[asm].touches_memory,
        _ => operation.effects().is_observable(),
    }
}

impl Liveness {
    /// Marks all that the observable instructions depend on, so a cycle of phis can be dead.
    pub(super) fn compute(&mut self, module: &Module, function: &Function, order: &[Block]) {
        refill(&mut self.uses, function.value_count(), 0);
        refill(&mut self.is_live, function.value_count(), false);
        self.epochs.resize(function.value_count(), 0);
        self.phis.clear();
        let mut epoch = 0;
        for &block in order {
            for inst in function.insts(block) {
                self.epochs[inst.index()] = epoch;
                if is_observable(module, &function[inst]) {
                    epoch += 1;
                    self.mark(inst);
                }
            }
        }
        while let Some(value) = self.pending.pop() {
            let op = function[value].op;
            if op == Op::Phi {
                self.phis.push(value);
            }
            for &arg in function.args(value) {
                self.uses[arg.index()] += u32::from(op != Op::Result);
                self.mark(arg);
            }
        }
    }

    #[inline]
    fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_live[value.index()], true) {
            self.pending.push(value);
        }
    }

    /// Whether an observable instruction lies between two instructions of one block.
    pub(super) fn has_effect_between(&self, earlier: Value, later: Value) -> bool {
        self.epochs[earlier.index()] != self.epochs[later.index()]
    }
}
