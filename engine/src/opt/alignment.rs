//! Raises the alignment of accesses to what their addresses are known to have.

use tablewright_ir::{Align, Attr, EntityRef, Function, Op, Value};

use super::Context;
use crate::buffers::refill;

/// No access is wider than this, so more alignment is of no use.
const MOST_USEFUL: Align = Align::of_size(32);
/// How far back a chain of operands is followed.
const MAX_DEPTH: u32 = 12;

/// The alignment of pointers and integers, worked out on demand: an integer's is the greatest power
/// of two that is known to divide it.
#[derive(Default)]
pub(crate) struct Alignments {
    known: Vec<Option<Align>>,
    accesses: Vec<Value>,
}

impl Alignments {
    pub fn run(&mut self, function: &mut Function, context: &Context<'_>) {
        self.reset(function);
        self.accesses.extend(
            function.values_where(|it| matches!(it.attr, Attr::Access(_) | Attr::Transfer(..))),
        );
        for value in self.accesses.drain(..) {
            let mut search = Search { known: &mut self.known, function, context };
            let mut operand = |position: usize| search.of(function.args(value)[position], 0);
            let raised = match (function[value].op, function[value].attr) {
                (op @ (Op::Load | Op::Store | Op::MemSet), Attr::Access(mut access)) => {
                    access.align = access.align.max(operand(usize::from(op == Op::Store)));
                    Attr::Access(access)
                }
                (_, Attr::Transfer(to, from)) => {
                    Attr::Transfer(to.max(operand(0)), from.max(operand(1)))
                }
                _ => continue,
            };
            function[value].attr = raised;
        }
    }

    pub(super) fn reset(&mut self, function: &Function) {
        refill(&mut self.known, function.value_count(), None);
    }

    pub(super) fn of(&mut self, function: &Function, context: &Context<'_>, value: Value) -> Align {
        Search { known: &mut self.known, function, context }.of(value, 0)
    }
}

struct Search<'a> {
    known: &'a mut [Option<Align>],
    function: &'a Function,
    context: &'a Context<'a>,
}

impl Search<'_> {
    fn of(&mut self, value: Value, depth: u32) -> Align {
        if let Some(known) = self.known[value.index()] {
            return known;
        }
        if depth == MAX_DEPTH {
            return Align::BYTE;
        }
        // A cycle finds this.
        self.known[value.index()] = Some(Align::BYTE);
        let align = self.compute(value, depth + 1).min(MOST_USEFUL);
        *self.known[value.index()].insert(align)
    }

    fn compute(&mut self, value: Value, depth: u32) -> Align {
        let function = self.function;
        let (operation, args) = (function[value], function.args(value));
        let mut operand = |position: usize| self.of(args[position], depth);
        match (operation.op, operation.attr) {
            _ if operation.ty.is_vector() => Align::BYTE,
            (Op::Int, _) => MOST_USEFUL.at(function.bits(value).unwrap_or(1) as u64),
            (Op::Slot, Attr::Slot(slot)) => function.slots[slot].align,
            (Op::Symbol, Attr::Symbol(symbol)) => {
                self.context.module.variable(symbol).map_or(Align::BYTE, |variable| variable.align)
            }
            (Op::Param, Attr::Index(index)) => {
                self.context.signature().params[index as usize].align.unwrap_or(Align::BYTE)
            }
            (Op::SExt | Op::ZExt | Op::Trunc | Op::AddrSpaceCast, _) => operand(0),
            (Op::PtrToInt | Op::IntToPtr, _) => operand(0),
            (Op::Add | Op::Sub | Op::Or | Op::Xor, _) => operand(0).min(operand(1)),
            (Op::And | Op::PtrMask, _) => operand(0).max(operand(1)),
            (Op::Mul, _) => product(operand(0), operand(1)),
            (Op::Shl, _) => {
                let amount = function.bits(args[1]).map_or(0, |amount| amount.min(5));
                product(operand(0), Align::of_size(1 << amount))
            }
            (Op::Select, _) => operand(1).min(operand(2)),
            (Op::Gep, _) => {
                let base = operand(0);
                base.min(self.of_offset(args, base, depth))
            }
            (Op::Phi, _) => {
                let incoming = function.incoming(value);
                incoming.map(|(it, _)| self.of_incoming(value, it, depth)).min().unwrap_or_default()
            }
            _ => Align::BYTE,
        }
    }

    /// The alignment of what a `getelementptr` adds, up to `enough`.
    fn of_offset(&mut self, args: &[Value], enough: Align, depth: u32) -> Align {
        let mut align = enough.min(self.of(args[1], depth));
        for pair in args[2..].chunks_exact(2) {
            let stride = self.of(pair[1], depth);
            if stride < align {
                align = align.min(product(stride, self.of(pair[0], depth)));
            }
        }
        align
    }

    /// An induction variable is as aligned as its start and its step.
    fn of_incoming(&mut self, phi: Value, incoming: Value, depth: u32) -> Align {
        match (self.function[incoming].op, self.function.args(incoming)) {
            (Op::Add | Op::Sub, &[from, step]) | (Op::Add, &[step, from]) if from == phi => {
                self.of(step, depth)
            }
            (Op::Gep, args) if args[0] == phi => self.of_offset(args, MOST_USEFUL, depth),
            _ => self.of(incoming, depth),
        }
    }
}

fn product(a: Align, b: Align) -> Align {
    Align::of_size(a.bytes() * b.bytes())
}
