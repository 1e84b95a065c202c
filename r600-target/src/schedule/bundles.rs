//! The finished schedule: operations in bundles that issue together, and bundles in clauses.

use std::ops::Range;

use super::Windows;
use crate::code::{Code, Op};

#[derive(Default)]
pub struct Schedule {
    /// Positions in the code. Those of a group are in the order of their slots.
    order: Vec<u32>,
    /// Where in `order` each bundle ends: a group, or any other operation by itself.
    ends: Vec<u32>,
    pub clauses: Vec<Clause>,
}

/// What one control-flow instruction does: ALU groups, fetches, a write or a marker.
#[derive(Clone, Default)]
pub struct Clause {
    pub bundles: Range<u32>,
    /// The size of ALU groups, in 64-bit words.
    pub words: u32,
    pub windows: Windows,
}

impl Schedule {
    /// Each operation by itself, as written. It has no clauses.
    pub fn serial(code: &Code) -> Self {
        let count = code.ops.len() as u32;
        Self { order: (0..count).collect(), ends: (1..=count).collect(), clauses: Vec::new() }
    }

    pub fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn bundle(&self, time: u32) -> &[u32] {
        let start = time.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.order[start as usize..self.ends[time as usize] as usize]
    }

    /// The operation that tells what kind of clause it is.
    pub fn first_op<'a>(&self, code: &'a Code, clause: &Clause) -> &'a Op {
        &code.ops[self.bundle(clause.bundles.start)[0] as usize]
    }

    pub(super) fn clear(&mut self) {
        self.order.clear();
        self.ends.clear();
        self.clauses.clear();
    }

    pub(super) fn open_clause(&mut self) {
        self.clauses.push(Clause { bundles: self.len()..self.len(), ..Clause::default() });
    }

    pub(super) fn push(&mut self, bundle: impl IntoIterator<Item = u32>) -> &mut Clause {
        bundle.into_iter().for_each(|at| self.order.push(at));
        self.ends.push(self.order.len() as u32);
        let clause = self.clauses.last_mut().expect("a clause is opened before it is filled");
        clause.bundles.end += 1;
        clause
    }
}
