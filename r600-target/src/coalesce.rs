//! Removes the copies that stand for phis, where the value can be computed in place.

use crate::code::{Code, ForSomeVars, Kind, Marker, Place, Var};
use crate::generated::Inst;

/// A copy into a phi's variable.
#[derive(Clone, Copy)]
pub struct PhiCopy {
    pub op: u32,
    /// The phi opens a loop, and this copy is on the way back to it.
    pub is_back_edge: bool,
}

/// Positions are those of operations, from 1.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    last_read: u32,
    last_write: u32,
    /// Where the innermost loop around `start` begins.
    born_in: u32,
    /// The latest read or write that the second sweep has passed.
    seen: u32,
    merged_into: Option<Var>,
}

#[derive(Default)]
pub struct Coalescer {
    /// For the variables that the copies name.
    spans: ForSomeVars<Span>,
    loops: Vec<u32>,
}

impl Coalescer {
    /// `copies` are in the order of the code.
    pub fn run(&mut self, code: &mut Code, copies: &[PhiCopy]) {
        if copies.is_empty() {
            return;
        }
        let ops = copies.iter().map(|copy| &code.ops[copy.op as usize]);
        self.spans.reset(code, ops.flat_map(|op| code.reads(op).chain(op.results.iter())));
        self.measure(code);
        let mut copies = copies.iter().peekable();
        for (op, at) in code.ops.iter().zip(1..) {
            self.track_loops(op.kind, at);
            if let Some(copy) = copies.next_if(|copy| copy.op + 1 == at)
                && let (Some(phi), [source]) = (op.results.first(), code.sources_of(op))
                && let Some(value) = source.var().filter(|_| !source.is_modified())
                && code.homes[value].channel.is_none()
            {
                let (phi, value) = (self.root(phi), self.root(value));
                if phi != value && self.can_merge(phi, value, at, copy.is_back_edge) {
                    self.merge(phi, value);
                }
            }
            let see = |var| {
                if self.spans.get_mut(var).is_some() {
                    let root = self.root(var);
                    self.spans[root].seen = at;
                }
            };
            code.reads(op).chain(op.results.iter()).for_each(see);
        }
        self.rename(code);
    }

    fn measure(&mut self, code: &Code) {
        for (op, at) in code.ops.iter().zip(1..) {
            self.track_loops(op.kind, at);
            for var in code.reads(op) {
                if let Some(span) = self.spans.get_mut(var) {
                    span.last_read = at;
                }
            }
            for var in op.results.iter() {
                let born_in = self.innermost_loop();
                let Some(span) = self.spans.get_mut(var) else { continue };
                if span.start == 0 {
                    (span.start, span.born_in) = (at, born_in);
                }
                span.last_write = at;
            }
        }
    }

    fn track_loops(&mut self, kind: Kind, at: u32) {
        match kind {
            Kind::Marker(Marker::Loop) => self.loops.push(at),
            Kind::Marker(Marker::EndLoop) => drop(self.loops.pop()),
            _ => {}
        }
    }

    fn innermost_loop(&self) -> u32 {
        self.loops.last().copied().unwrap_or(0)
    }

    /// Whether the phi's variable is idle for as long as the value needs it.
    fn can_merge(&self, phi: Var, value: Var, at: u32, is_back_edge: bool) -> bool {
        let (phi, value) = (self.spans[phi], self.spans[value]);
        let dies_here = value.last_read == at;
        let is_idle_before = value.born_in == self.innermost_loop() && phi.seen <= value.start;
        // After a loop, the phi must still hold the value from the start of the last trip.
        let is_idle_after = if is_back_edge {
            phi.last_read < at && (dies_here || phi.last_write == at)
        } else {
            dies_here
        };
        is_idle_before && is_idle_after
    }

    fn merge(&mut self, phi: Var, value: Var) {
        let old = self.spans[value];
        self.spans[value].merged_into = Some(phi);
        let span = &mut self.spans[phi];
        span.last_read = span.last_read.max(old.last_read);
        if old.start < span.start {
            (span.start, span.born_in) = (old.start, old.born_in);
        }
    }

    #[inline]
    fn root(&mut self, mut var: Var) -> Var {
        while let Some(parent) = self.spans.get_mut(var).and_then(|span| span.merged_into) {
            let grandparent = self.spans[parent].merged_into.unwrap_or(parent);
            self.spans[var].merged_into = Some(grandparent);
            var = grandparent;
        }
        var
    }

    fn rename(&mut self, code: &mut Code) {
        for source in &mut code.sources {
            if let Place::Var(var) = &mut source.place {
                *var = self.root(*var);
            }
        }
        code.ops.retain_mut(|op| {
            let (Kind::Alu(_), Some(result)) = (op.kind, op.results.first()) else { return true };
            let result = self.root(result);
            op.results = result.into();
            op.opcode != Inst::MOV || code.sources[op.sources()] != [result.into()]
        });
    }
}
