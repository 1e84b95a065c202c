//! Marks the loads of memory that cannot change while a kernel runs.

use tablewright_ir::{Attr, Effects, Flags, Function, Op, Operation};

use super::Context;
use super::flow::{Flow, keeps_object};

#[derive(Default)]
pub(crate) struct Invariance {
    flow: Flow<()>,
}

impl Invariance {
    pub fn run(&mut self, function: &mut Function, context: &Context<'_>) {
        if !function.operations().iter().any(|it| is_unchanging(it, context)) {
            return;
        }
        self.flow.solve(function, |pointer| {
            let fact = || is_unchanging(&function[pointer], context).then_some(()).into();
            (!keeps_object(function, pointer)).then(fact)
        });
        for value in function.values() {
            if function[value].op == Op::Load
                && function[value].effects() == Effects::READ
                && self.flow.known(function.args(value)[0]).is_some()
            {
                function[value].flags |= Flags::INVARIANT;
            }
        }
    }
}

/// Whether a value is the address of a constant variable, or a kernel's `noalias readonly` argument.
/// The promise of any other function's argument ends when that function returns.
#[inline]
fn is_unchanging(operation: &Operation, context: &Context<'_>) -> bool {
    match (operation.op, operation.attr) {
        (Op::Symbol, Attr::Symbol(symbol)) => {
            context.module.variable(symbol).is_some_and(|it| it.constant)
        }
        (Op::Param, Attr::Index(index)) if context.callable.attributes.is_kernel() => {
            let parameter = &context.signature().params[index as usize];
            parameter.no_alias && parameter.read_only && parameter.by_value.is_none()
        }
        _ => false,
    }
}
