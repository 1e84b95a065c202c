//! What each operation of a straight-line region waits for, and how urgent it is.

use std::ops::{Index, IndexMut, Range};

use crate::code::{Code, Kind, Op, PerVar, Space, Touch};

const NONE: u32 = u32::MAX;

/// When an operation lets go of those that wait for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// It has joined a group. What overwrites its sources may join that too.
    Admitted,
    Done,
}

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    next: u32,
}

/// How much must still happen after an operation.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Urgency {
    /// How many times the code must come back to an ALU clause.
    pub clauses: u16,
    /// The longest chain of ALU operations.
    pub groups: u16,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub waits_for: u32,
    pub urgency: Urgency,
    /// By [`Moment`].
    first_edges: [u32; 2],
    is_alu: bool,
    /// It cannot wait, so its leader waits in its place.
    pub follows_leader: bool,
}

/// Index it with the position of an operation in the whole code.
#[derive(Default)]
pub struct Graph {
    start: u32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nearest write of each variable in the direction that a sweep came from.
    nearest_write: PerVar<u32>,
}

impl Index<u32> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, at: u32) -> &Node {
        &self.nodes[(at - self.start) as usize]
    }
}

impl IndexMut<u32> for Graph {
    #[inline]
    fn index_mut(&mut self, at: u32) -> &mut Node {
        &mut self.nodes[(at - self.start) as usize]
    }
}

impl Graph {
    pub fn reset(&mut self, code: &Code) {
        self.nearest_write.reset(code, NONE);
    }

    pub fn build(&mut self, code: &Code, region: Range<u32>) {
        self.start = region.start;
        self.nodes.clear();
        self.edges.clear();
        let ops = &code.ops[region.start as usize..region.end as usize];
        let mut last_write = [NONE; Space::ALL.len()];
        let mut follows_leader = false;
        for (at, op) in region.clone().zip(ops) {
            let (urgency, first_edges, is_alu) = (Urgency::default(), [NONE; 2], op.is_alu());
            self.nodes.push(Node { waits_for: 0, urgency, first_edges, is_alu, follows_leader });
            follows_leader = op.kind == Kind::Leader;
            code.reads(op).for_each(|var| self.wait_for(self.nearest_write[var], at));
            for var in op.results.iter() {
                let previous = std::mem::replace(&mut self.nearest_write[var], at);
                self.wait_for(previous, at);
            }
            for (space, writes) in spaces(op.touch) {
                self.wait_for(last_write[space], at);
                if writes {
                    last_write[space] = at;
                }
            }
        }
        let mut next_write = [NONE; Space::ALL.len()];
        for (at, op) in region.zip(ops).rev() {
            code.reads(op).for_each(|var| self.hold(at, self.nearest_write[var], Moment::Admitted));
            op.results.iter().for_each(|var| self.nearest_write[var] = at);
            for (space, writes) in spaces(op.touch) {
                if writes {
                    next_write[space] = at;
                } else {
                    self.hold(at, next_write[space], Moment::Done);
                }
            }
            self[at].urgency = self.urgency(op, at);
        }
    }

    /// Makes an operation wait for another, if that is an earlier one of the region.
    #[inline]
    fn wait_for(&mut self, earlier: u32, at: u32) {
        if (self.start..at).contains(&earlier) {
            self.link(earlier, at, Moment::Done);
        }
    }

    /// Makes another operation wait for this, if it is a later one of the region.
    #[inline]
    fn hold(&mut self, at: u32, later: u32, moment: Moment) {
        if later > at && later != NONE {
            self.link(at, later, moment);
        }
    }

    #[inline]
    fn link(&mut self, from: u32, mut to: u32, moment: Moment) {
        to -= u32::from(self[to].follows_leader);
        if from != to {
            let edge = self.edges.len() as u32;
            let next = std::mem::replace(&mut self[from].first_edges[moment as usize], edge);
            self.edges.push(Edge { to, next });
            self[to].waits_for += 1;
        }
    }

    #[inline]
    fn urgency(&self, op: &Op, at: u32) -> Urgency {
        let Node { first_edges, is_alu, .. } = self[at];
        let mut most = Urgency::default();
        if op.kind == Kind::Leader {
            most = self[at + 1].urgency;
        }
        for moment in [Moment::Admitted, Moment::Done] {
            let mut cursor = first_edges[moment as usize];
            while let Some(&Edge { to, next }) = self.edges.get(cursor as usize) {
                let Urgency { clauses, groups } = self[to].urgency;
                let resumes = !is_alu && self[to].is_alu;
                most.clauses = most.clauses.max(clauses + u16::from(resumes));
                most.groups =
                    most.groups.max(groups.saturating_sub((moment != Moment::Done).into()));
                cursor = next;
            }
        }
        most.groups += u16::from(is_alu);
        most
    }

    /// Adds to `released` the operations that were waiting only for this moment of this one.
    #[inline]
    pub fn release(&mut self, at: u32, moment: Moment, released: &mut Vec<u32>) {
        let mut cursor = self[at].first_edges[moment as usize];
        while let Some(&Edge { to, next }) = self.edges.get(cursor as usize) {
            let node = &mut self[to];
            node.waits_for -= 1;
            if node.waits_for == 0 {
                released.push(to);
            }
            cursor = next;
        }
    }
}

/// Each space that is touched, and whether it is written.
fn spaces(touch: Touch) -> impl Iterator<Item = (usize, bool)> {
    let (range, writes) = match touch {
        Touch::Nothing => (0..0, false),
        Touch::Reads(space) => (space as usize..space as usize + 1, false),
        Touch::Writes(space) => (space as usize..space as usize + 1, true),
        Touch::Everything => (0..Space::ALL.len(), true),
    };
    range.map(move |space| (space, writes))
}
