//! Takes away the promises and permissions that must not reach across a `freeze` or an
//! `llvm.arithmetic.fence`.
//!
//! Later stages see through both, and so may the assembler. The pass follows inlining and promotion,
//! which connect values that calls and memory had kept apart.

use tablewright_ir::{Effects, EntityRef, Flags, Function, Op, Operation, Value};

use crate::buffers::refill;
use crate::lists::Lists;

/// The flags that make a result poison when they do not hold.
const POISONING: Flags = Flags::NUW
    .union(Flags::NSW)
    .union(Flags::EXACT)
    .union(Flags::DISJOINT)
    .union(Flags::NNAN)
    .union(Flags::NINF)
    .union(Flags::ZERO_POISON);

#[derive(Default)]
pub(crate) struct Promises {
    walk: Walk,
    users: Lists<Value>,
}

/// A search that comes to each value once.
#[derive(Default)]
struct Walk {
    pending: Vec<Value>,
    is_seen: Vec<bool>,
}

impl Walk {
    fn start_at_each(&mut self, op: Op, function: &Function) {
        refill(&mut self.is_seen, function.value_count(), false);
        self.pending.extend(function.values_where(|it| it.op == op));
    }

    fn next(&mut self) -> Option<Value> {
        let mut popped = std::iter::from_fn(|| self.pending.pop());
        popped.find(|value| !std::mem::replace(&mut self.is_seen[value.index()], true))
    }
}

impl Promises {
    pub fn run(&mut self, function: &mut Function) {
        let is_barrier = |it: &Operation| matches!(it.op, Op::Freeze | Op::ArithmeticFence);
        if !function.operations().iter().any(is_barrier) {
            return;
        }
        self.define_frozen_values(function);
        self.round_at_fences(function);
    }

    pub fn round_at_fences(&mut self, function: &mut Function) {
        if function.has(Op::ArithmeticFence) {
            self.round_before_fences(function);
            self.round_after_fences(function);
        }
    }

    /// Leaves no poison and no `undef` in what a frozen value is computed from.
    fn define_frozen_values(&mut self, function: &mut Function) {
        self.walk.start_at_each(Op::Freeze, function);
        while let Some(value) = self.walk.next() {
            // What comes from memory or from a call is bits in a register, of which nothing is assumed.
            if function[value].effects() != Effects::PURE {
                continue;
            }
            function[value].flags -= POISONING;
            for position in 0..function.args(value).len() {
                let arg = function.args(value)[position];
                if function[arg].op == Op::Undef {
                    function.args_mut(value)[position] = function.zero(function[arg].ty);
                } else {
                    self.walk.pending.push(arg);
                }
            }
        }
    }

    /// A product that reaches a fence may not fuse. A sum still may, with a product of its own.
    fn round_before_fences(&mut self, function: &mut Function) {
        self.walk.start_at_each(Op::ArithmeticFence, function);
        while let Some(value) = self.walk.next() {
            match function[value].op {
                op if only_moves(op) => self.walk.pending.extend(function.args(value)),
                Op::FAdd | Op::FSub => {}
                _ => function[value].flags -= Flags::CONTRACT,
            }
        }
    }

    /// The product may be out of sight, in a function that only the assembler inlines.
    fn round_after_fences(&mut self, function: &mut Function) {
        self.users.reset(function.value_count());
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            function.args(inst).iter().for_each(|&arg| self.users.push(arg, inst));
        }
        self.walk.start_at_each(Op::ArithmeticFence, function);
        while let Some(value) = self.walk.next() {
            match function[value].op {
                op if only_moves(op) => self.walk.pending.extend(self.users.of(value)),
                Op::FMul => {}
                _ => function[value].flags -= Flags::CONTRACT,
            }
        }
    }
}

/// Fits `value` to stand for a choice between itself and `undef`. An undefined integer is still
/// within its type's range, which a sum that is assumed not to wrap need not be.
pub(crate) fn in_place_of_undef(function: &mut Function, value: Value) -> Value {
    if function[value].ty.is_int() && function.block_of(value).is_some() {
        function[value].flags -= POISONING;
    }
    value
}

/// Whether a float can pass through an operation with at most its sign or its format changed.
fn only_moves(op: Op) -> bool {
    use Op::*;
    matches!(op, ArithmeticFence | Freeze | Phi | Select | Bitcast | FNeg | FAbs | FpExt)
        || matches!(op, Aggregate | ExtractElement | InsertElement | Shuffle)
        || matches!(op, ExtractValue | InsertValue)
}
