//! The table of rewrites, those that are under way, and the limits that make them end.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use tablewright_ir::{Op, Type, Value};

use super::outline::Outline;
use crate::tables::rewrites::{Rewrite, Stage};

/// How deeply rewrites may lead to rewrites. Only a circle of them goes further.
const MAX_DEPTH: usize = 96;
/// How often rewrites may be looked for on behalf of one operation, whatever its type.
const LEAST_BUDGET: usize = 1 << 18;
/// What a wide integer adds to that for each pair of its words, as long multiplication needs.
const BUDGET_FOR_WORD_PAIR: usize = 512;
const STAGES: usize = Stage::Meaning as usize + 1;

/// A value of a rewrite. A constant goes into the function only if an instruction needs it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Held {
    Constant(Type, u128),
    Value(Value),
}

/// The limit that rewrites have passed. Its text completes "the rewrites of `add` ...".
#[derive(Clone, Copy, Debug)]
pub enum Excess {
    /// They nest too deeply.
    Depth,
    /// They take more steps than this.
    Work(usize),
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth => f.write_str("lead round in a circle"),
            Self::Work(budget) => write!(f, "do not end within the limit of {budget} steps"),
        }
    }
}

/// Rewrites that were stopped.
pub(super) struct Runaway {
    pub excess: Excess,
    /// The operation that they started from.
    pub op: Op,
    /// Those that were under way, innermost first.
    pub through: Vec<&'static Rewrite>,
}

pub(super) struct Rewriter {
    /// By operation and stage, and then in the order that they are tried.
    rewrites: Vec<&'static Rewrite>,
    /// One for each of them.
    outlines: Vec<Outline>,
    /// Where each stage of each operation starts among them.
    starts: Vec<u32>,
    /// The widest integer that a register holds.
    word: Type,
    /// The values of the rewrites that are under way, outermost first.
    pub locals: Vec<Held>,
    /// The operations that those rewrite, each with the types of its result and its first operand.
    under_way: Vec<(Op, [Type; 2])>,
    /// How many operations the outermost has led to.
    steps: usize,
    runaway: Option<Runaway>,
}

impl Rewriter {
    pub fn new(mut rewrites: Vec<&'static Rewrite>, word: Type) -> Self {
        rewrites.sort_by_key(|it| position(it.op, it.stage));
        let mut starts = Vec::with_capacity(Op::ALL.len() * STAGES + 1);
        for (number, rewrite) in (0..).zip(&rewrites) {
            starts.resize(position(rewrite.op, rewrite.stage) + 1, number);
        }
        starts.resize(Op::ALL.len() * STAGES + 1, rewrites.len() as u32);
        Self {
            outlines: rewrites.iter().map(|it| Outline::of_rewrite(it)).collect(),
            rewrites,
            starts,
            word,
            locals: Vec::new(),
            under_way: Vec::new(),
            steps: 0,
            runaway: None,
        }
    }

    /// Starts on a function.
    pub fn begin(&mut self) {
        self.runaway = None;
    }

    /// The numbers of an operation's rewrites in these stages.
    #[inline]
    pub fn candidates(&self, op: Op, stages: RangeInclusive<Stage>) -> Range<usize> {
        let start = self.starts[position(op, *stages.start())];
        let end = self.starts[position(op, *stages.end()) + 1];
        start as usize..end as usize
    }

    /// The first of these rewrites whose outline does not rule an operation out.
    #[inline]
    pub fn first_suitable(&self, numbers: Range<usize>, operation: Outline) -> Option<usize> {
        let position =
            self.outlines[numbers.clone()].iter().position(|&it| operation.may_suit(it))?;
        Some(numbers.start + position)
    }

    #[inline]
    pub fn rewrite(&self, number: usize) -> &'static Rewrite {
        self.rewrites[number]
    }

    /// Starts on an operation, unless that passes a limit.
    #[inline]
    pub fn enter(&mut self, op: Op, types: [Type; 2]) -> Result<(), &Runaway> {
        self.steps = if self.under_way.is_empty() { 0 } else { self.steps + 1 };
        let excess = if self.under_way.len() == MAX_DEPTH {
            Excess::Depth
        } else if self.steps > LEAST_BUDGET && self.steps > self.budget() {
            Excess::Work(self.budget())
        } else {
            self.under_way.push((op, types));
            return Ok(());
        };
        let (outermost, _) = self.under_way[0];
        Err(self.runaway.insert(Runaway { excess, op: outermost, through: Vec::new() }))
    }

    /// Ends the innermost operation, to which this rewrite applied if any did.
    #[inline]
    pub fn leave(&mut self, applied: Option<&'static Rewrite>) {
        self.under_way.pop();
        if let Some(runaway) = &mut self.runaway {
            runaway.through.extend(applied);
        }
    }

    pub fn runaway(&self) -> Option<&Runaway> {
        self.runaway.as_ref()
    }

    /// The first of the operations that are being rewritten to have this type.
    pub fn outermost_on(&self, ty: Type) -> Option<Op> {
        self.under_way.iter().find(|(_, types)| types.contains(&ty)).map(|&(op, _)| op)
    }

    fn budget(&self) -> usize {
        let (_, [result, operand]) = self.under_way[0];
        let bits = result.bits().max(operand.bits()).next_power_of_two();
        let words = (bits / self.word.bits()) as usize;
        LEAST_BUDGET + BUDGET_FOR_WORD_PAIR * (words * words).saturating_sub(1)
    }
}

fn position(op: Op, stage: Stage) -> usize {
    op as usize * STAGES + stage as usize
}
