//! The results of recent turns of `!foreach`, `!filter` and `!sort`. Descriptions map the same few
//! bodies over the same few elements again and again.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::store::Term;

/// Few enough to stay in the processor's cache.
const SLOTS: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Turn {
    pub variable: Term,
    pub body: Term,
    pub element: Term,
}

/// Each turn has one slot, and replaces whatever was there.
#[derive(Clone, Default)]
pub(super) struct TurnResults {
    /// Empty until there is a result.
    slots: Vec<(Turn, Term)>,
}

impl Turn {
    const NONE: Self = Self { variable: Term::ABSENT, body: Term::ABSENT, element: Term::ABSENT };

    #[inline]
    fn slot(self) -> usize {
        FxBuildHasher.hash_one(self) as usize % SLOTS
    }
}

impl TurnResults {
    #[inline]
    pub fn get(&self, turn: Turn) -> Option<Term> {
        let &(known, result) = self.slots.get(turn.slot())?;
        (known == turn).then_some(result)
    }

    #[inline]
    pub fn insert(&mut self, turn: Turn, result: Term) {
        self.slots.resize(SLOTS, (Turn::NONE, Term::ABSENT));
        self.slots[turn.slot()] = (turn, result);
    }

    pub fn clear(&mut self) {
        self.slots.clear();
    }
}
