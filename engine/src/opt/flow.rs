//! Carries a fact about pointers from where they come from to everything derived from them.

use tablewright_ir::{EntityRef, Function, Op, Value};

use crate::buffers::refill;
use crate::lists::Lists;

/// What all the sources of a pointer have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fact<T> {
    /// It has no source but `undef`, so anything may be assumed.
    Open,
    Known(T),
    Unknown,
}

impl<T> From<Option<T>> for Fact<T> {
    fn from(known: Option<T>) -> Self {
        known.map_or(Self::Unknown, Self::Known)
    }
}

pub(super) struct Flow<T> {
    facts: Vec<Fact<T>>,
    derived: Lists<Value>,
    changed: Vec<Value>,
}

impl<T> Default for Flow<T> {
    fn default() -> Self {
        Self { facts: Vec::new(), derived: Lists::default(), changed: Vec::new() }
    }
}

impl<T: Copy + PartialEq> Flow<T> {
    /// Finds the fact of each pointer. `source` gives it, or `None` for a pointer that is to have
    /// that of its [`parents`]. A fact changes at most twice, so this takes linear time.
    pub fn solve(&mut self, function: &Function, source: impl Fn(Value) -> Option<Fact<T>>) {
        refill(&mut self.facts, function.value_count(), Fact::Unknown);
        self.derived.reset(function.value_count());
        for pointer in function.values_where(|it| it.ty.is_pointer()) {
            let fact =
                if function[pointer].op == Op::Undef { Some(Fact::Open) } else { source(pointer) };
            self.facts[pointer.index()] = fact.unwrap_or(Fact::Open);
            match fact {
                None => parents(function, pointer).for_each(|it| self.derived.push(it, pointer)),
                Some(Fact::Open) => {}
                Some(_) => self.changed.push(pointer),
            }
        }
        while let Some(pointer) = self.changed.pop() {
            let fact = self.facts[pointer.index()];
            for child in self.derived.of(pointer) {
                let known = &mut self.facts[child.index()];
                let met = if *known == Fact::Open || *known == fact { fact } else { Fact::Unknown };
                if std::mem::replace(known, met) != met {
                    self.changed.push(child);
                }
            }
        }
    }

    /// The fact of a pointer. Those added since [`Self::solve`] have none.
    pub fn known(&self, value: Value) -> Option<T> {
        if let Some(&Fact::Known(known)) = self.facts.get(value.index()) {
            Some(known)
        } else {
            None
        }
    }
}

/// Whether a pointer is an offset from, or a choice among, others of the same type.
pub(super) fn is_derived(function: &Function, pointer: Value) -> bool {
    match function[pointer].op {
        Op::Gep | Op::Phi | Op::Select => true,
        Op::Bitcast => function[function.args(pointer)[0]].ty.is_pointer(),
        _ => false,
    }
}

/// Whether a pointer points into the same object as one of its [`parents`].
pub(super) fn keeps_object(function: &Function, pointer: Value) -> bool {
    is_derived(function, pointer) || matches!(function[pointer].op, Op::AddrSpaceCast | Op::PtrMask)
}

/// The operands that are pointers.
fn parents(function: &Function, pointer: Value) -> impl Iterator<Item = Value> {
    function.args(pointer).iter().copied().filter(|&arg| function[arg].ty.is_pointer())
}
