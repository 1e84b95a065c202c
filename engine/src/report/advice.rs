//! Applies a target's preferences for unrolling and peeling to each loop of a function.

use std::fmt;

use tablewright_ir::{
    Block, Cfg, Dominators, Effects, EntityRef, Flags, Function, Line, Loop, Loops, Op, Value,
};

use super::InstructionReport;
use super::trips::{self, Trips};
use crate::cost_model::{LoopModel, Peeling, Unrolling};

/// The comparison and the branch, which an unrolled loop has only once.
const LOOP_OVERHEAD: u64 = 2;

/// A loop, and what the target would have done to it. The engine itself unrolls nothing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoopReport {
    /// The block through which it is entered.
    pub header: Block,
    /// The line of that block's first instruction.
    pub line: Line,
    /// How deeply it is nested: 1 for an outermost loop.
    pub depth: u32,
    /// The cost of running each of its instructions once, those of inner loops included.
    pub cost: u64,
    /// How many times its header runs, if that is a constant.
    pub trip_count: Option<u64>,
    /// How to unroll it.
    pub unroll: Unroll,
    /// How many iterations to peel, after which some of its phis no longer change.
    pub peel: u32,
}

/// How to unroll a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    /// Replace it by a copy of its body for each iteration.
    Full,
    /// Repeat the body this many times, which divides the trip count.
    Partial(u32),
    /// Repeat the body this many times, and add a loop for the remaining iterations.
    Runtime(u32),
    /// Leave it as it is.
    No(Hindrance),
}

/// Why a loop is best left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hindrance {
    /// Two copies of its body would cost too much.
    Size,
    /// It is not counted by an induction variable.
    UnknownTripCount,
    /// It holds another loop.
    InnerLoop,
    /// It calls a function.
    Call,
    /// It holds a barrier or the like, which a loop for the remainder would make threads miss.
    Convergent,
    /// The target does not unroll loops like it.
    Target,
    /// Its `!llvm.loop` says so.
    Forbidden,
}

impl fmt::Display for Hindrance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "it is too large",
            Self::UnknownTripCount => "its trip count is unknown",
            Self::InnerLoop => "it holds another loop",
            Self::Call => "it calls a function",
            Self::Convergent => "it holds a convergent operation",
            Self::Target => "the target does not unroll loops like it",
            Self::Forbidden => "its metadata forbids that",
        })
    }
}

/// What a loop holds, its inner loops included.
#[derive(Clone, Copy, Default)]
struct Contents {
    cost: u64,
    loops: bool,
    calls: bool,
    convergent: bool,
    /// The last of its own blocks that has a way out, and how many ways out its own blocks have.
    exiting: Option<Block>,
    exits: u32,
    /// The least depth that a way out of an inner loop leads to.
    inner_exits_to: Option<u32>,
}

pub(super) fn advise(
    model: &dyn LoopModel,
    function: &Function,
    instructions: &[InstructionReport],
) -> Vec<LoopReport> {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let contents = survey(function, &cfg, &loops, instructions);
    let report = |id: Loop| {
        let (header, contents) = (loops.header(id), contents[id.index()]);
        let mut latches = cfg.predecessors(header).iter().filter(|&&it| loops.contains(id, it));
        let mut back_edges = latches.clone().filter_map(|&latch| function.last(latch));
        let is_forbidden = back_edges.any(|it| function[it].flags.contains(Flags::NO_UNROLL));
        let latch = latches.next().copied().filter(|_| latches.next().is_none());
        let has_one_exit =
            contents.exits == 1 && contents.inner_exits_to.is_none_or(|to| to >= loops.depth(id));
        let trips = match (latch, contents.exiting) {
            (Some(latch), Some(exiting))
                if has_one_exit && dominators.dominates(exiting, latch) =>
            {
                trips::count(function, &loops, id, exiting)
            }
            _ => Trips::Unknown,
        };
        let unroll = match is_forbidden {
            true => Unroll::No(Hindrance::Forbidden),
            false => unroll(model.unrolling(), contents, trips),
        };
        let limits = model.peeling();
        let may_peel = unroll != Unroll::Full && (limits.nests || !contents.loops);
        LoopReport {
            header,
            line: function.first(header).map(|first| function.line(first)).unwrap_or_default(),
            depth: loops.depth(id),
            cost: contents.cost,
            trip_count: if let Trips::Constant(count) = trips { Some(count) } else { None },
            unroll,
            peel: latch
                .filter(|_| may_peel)
                .map_or(0, |latch| peel(function, &loops, id, latch, limits)),
        }
    };
    let mut reports: Vec<_> = loops.iter().map(report).collect();
    reports.sort_by_key(|report| (report.line, report.depth));
    reports
}

fn survey(
    function: &Function,
    cfg: &Cfg,
    loops: &Loops,
    instructions: &[InstructionReport],
) -> Vec<Contents> {
    let mut contents = vec![Contents::default(); loops.iter().len()];
    let mut exits_to = vec![None::<u32>; contents.len()];
    for instruction in instructions {
        let Some(id) = loops.innermost(instruction.block) else { continue };
        let (own, operation) = (&mut contents[id.index()], function[instruction.value]);
        own.cost += u64::from(instruction.cost);
        own.calls |= operation.op == Op::Call;
        own.convergent |= operation.effects().contains(Effects::CONVERGENT);
        if operation.op.is_terminator() {
            for &next in
                cfg.successors(instruction.block).iter().filter(|&&it| !loops.contains(id, it))
            {
                (own.exiting, own.exits) = (Some(instruction.block), own.exits + 1);
                // The header of another loop is entered from the depth around that loop.
                let is_entered =
                    loops.headed_by(next).is_some_and(|it| !loops.contains(it, instruction.block));
                let depth = loops.block_depth(next) - u32::from(is_entered);
                exits_to[id.index()] = least(exits_to[id.index()], Some(depth));
            }
        }
    }
    for id in loops.iter() {
        let Some(parent) = loops.parent(id) else { continue };
        let inner = contents[id.index()];
        let outer = &mut contents[parent.index()];
        outer.cost += inner.cost;
        outer.loops = true;
        outer.calls |= inner.calls;
        outer.convergent |= inner.convergent;
        outer.inner_exits_to =
            least(outer.inner_exits_to, least(inner.inner_exits_to, exits_to[id.index()]));
    }
    contents
}

fn least(a: Option<u32>, b: Option<u32>) -> Option<u32> {
    a.into_iter().chain(b).min()
}

fn unroll(limits: Unrolling, contents: Contents, trips: Trips) -> Unroll {
    let body = contents.cost.saturating_sub(LOOP_OVERHEAD).max(1);
    let copies_within = |threshold: u32| u64::from(threshold).saturating_sub(LOOP_OVERHEAD) / body;
    let most = copies_within(limits.partial_threshold).min(limits.max_count.into()) as u32;
    let dividing =
        |count: u64| (2..=most).rev().find(|&copies| count.is_multiple_of(copies.into()));
    match trips {
        Trips::Unknown => Unroll::No(Hindrance::UnknownTripCount),
        Trips::Constant(count) if count <= copies_within(limits.full_threshold) => Unroll::Full,
        _ if limits.partial_threshold == 0 => Unroll::No(Hindrance::Target),
        _ if contents.loops => Unroll::No(Hindrance::InnerLoop),
        _ if contents.calls => Unroll::No(Hindrance::Call),
        _ if most < 2 => Unroll::No(Hindrance::Size),
        Trips::Constant(count) if let Some(copies) = dividing(count) => Unroll::Partial(copies),
        _ if contents.convergent => Unroll::No(Hindrance::Convergent),
        _ if limits.runtime => Unroll::Runtime(1 << most.ilog2()),
        _ => Unroll::No(Hindrance::Target),
    }
}

/// The most iterations after which a phi of the header takes the same value for good.
fn peel(function: &Function, loops: &Loops, id: Loop, latch: Block, limits: Peeling) -> u32 {
    let header = loops.header(id);
    let settles_after = |mut value: Value| {
        (1..=limits.max_count).find_map(|iterations| {
            let is_carried =
                function[value].op == Op::Phi && function.block_of(value) == Some(header);
            value = function.incoming(value).find(|&(_, from)| is_carried && from == latch)?.0;
            trips::is_invariant(function, loops, id, value).then_some(iterations)
        })
    };
    function.phis(header).filter_map(settles_after).max().unwrap_or(0)
}
