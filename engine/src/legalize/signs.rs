//! Finds the changes of sign that need not keep the bits of a NaN.
//!
//! `fneg` and `fabs` change only the sign bit. A float instruction that does not promise as much is
//! usually the cheaper one, and serves wherever nothing but arithmetic sees the result.

use tablewright_ir::{EntitySet, Flags, Function, Op, Value};

#[derive(Default)]
pub(super) struct SignChanges {
    /// The floats whose bits can be told from those of another NaN.
    seen_as_bits: EntitySet<Value>,
    pending: Vec<Value>,
}

impl SignChanges {
    /// Gives [`Flags::LOOSE`] to each `fneg` and `fabs` whose NaNs are all alike to its users.
    pub fn mark_loose(&mut self, function: &mut Function) {
        let changes_sign = |op| matches!(op, Op::FNeg | Op::FAbs);
        if !function.operations().iter().any(|it| changes_sign(it.op)) {
            return;
        }
        self.find_seen(function);
        for (value, operation) in function.values().zip(function.operations_mut()) {
            if changes_sign(operation.op) {
                let is_loose =
                    operation.flags.contains(Flags::NNAN) || !self.seen_as_bits.contains(value);
                operation.flags.set(Flags::LOOSE, is_loose);
            }
        }
    }

    fn find_seen(&mut self, function: &Function) {
        self.seen_as_bits.clear();
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            match function[inst].op {
                Op::CopySign => self.see(function, &function.args(inst)[1..]),
                op if op.computes_on_floats() || passes_bits_on(op) => {}
                _ => self.see(function, function.args(inst)),
            }
        }
        while let Some(value) = self.pending.pop() {
            let operation = function[value];
            if passes_bits_on(operation.op) && !operation.flags.contains(Flags::NNAN) {
                self.see(function, function.args(value));
            }
        }
    }

    fn see(&mut self, function: &Function, values: &[Value]) {
        for &value in values {
            if function[value].ty.element().is_float() && self.seen_as_bits.insert(value) {
                self.pending.push(value);
            }
        }
    }
}

/// Whether the bits of an operand show only in the result.
fn passes_bits_on(op: Op) -> bool {
    use Op::*;
    matches!(op, FNeg | FAbs | CopySign | Phi | Select | Aggregate | ExtractElement)
}
