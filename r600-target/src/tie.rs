//! Gives a fetch that overwrites its address one variable for both.
//!
//! The address's own variable serves if this is the last use of its value. Otherwise the address is
//! first copied into the variable of the result.

use crate::code::{Channel, Code, ForSomeVars, Kind, Marker, Op, Place, Source, Var};
use crate::isa::Traits;

/// Positions are those of operations.
#[derive(Clone, Copy, Default)]
struct Uses {
    writes: u32,
    last_write: usize,
    last_read: usize,
    /// For the result of a fetch, the variable of the address that it replaces.
    replaces: Option<Var>,
}

#[derive(Default)]
pub struct Tier {
    /// The position of each such fetch, and of the last start or end of a loop before it.
    fetches: Vec<(usize, usize)>,
    /// For their addresses and their results.
    uses: ForSomeVars<Uses>,
}

pub fn is_tied(op: &Op) -> bool {
    matches!(op.kind, Kind::Fetch { .. }) && Traits::of(op.opcode).overwrites_address()
}

impl Tier {
    pub fn run(&mut self, code: &mut Code) {
        self.find_fetches(code);
        if self.fetches.is_empty() {
            return;
        }
        self.measure(code);
        for &(at, loop_edge) in &self.fetches {
            let op = code.ops[at];
            let (Some(result), source) = (op.results.first(), op.sources().start) else { continue };
            let mut address = code.sources[source];
            let mut is_spare = false;
            if let Place::Var(var) = &mut address.place {
                let Uses { writes, last_write, last_read, replaces } = self.uses[*var];
                // The next trip of a loop needs what was computed before the loop.
                is_spare = writes == 1 && last_write >= loop_edge && last_read == at;
                *var = replaces.unwrap_or(*var);
            }
            let shared = is_spare.then(|| take_over(code, address, result)).flatten();
            match shared {
                Some(_) => self.uses[result].replaces = shared,
                None => code.insert_copy(at, result, address),
            }
            let shared = shared.unwrap_or(result);
            (code.ops[at].results, code.sources[source]) = (shared.into(), shared.into());
        }
        for source in &mut code.sources {
            if let Place::Var(var) = &mut source.place
                && let Some(&mut Uses { replaces: Some(address), .. }) = self.uses.get_mut(*var)
            {
                *var = address;
            }
        }
        code.make_insertions();
    }

    fn find_fetches(&mut self, code: &Code) {
        self.fetches.clear();
        let mut loop_edge = 0;
        for (at, op) in code.ops.iter().enumerate() {
            match op.kind {
                Kind::Marker(Marker::Loop | Marker::EndLoop) => loop_edge = at,
                _ if is_tied(op) => self.fetches.push((at, loop_edge)),
                _ => {}
            }
        }
    }

    fn measure(&mut self, code: &Code) {
        let fetches = self.fetches.iter().map(|&(at, _)| &code.ops[at]);
        self.uses.reset(code, fetches.flat_map(|op| code.reads(op).chain(op.results.iter())));
        for (at, op) in code.ops.iter().enumerate() {
            for var in code.reads(op) {
                if let Some(uses) = self.uses.get_mut(var) {
                    uses.last_read = at;
                }
            }
            for var in op.results.iter() {
                if let Some(uses) = self.uses.get_mut(var) {
                    uses.writes += 1;
                    uses.last_write = at;
                }
            }
        }
    }
}

/// The address's variable, if it can have the place that the result needs.
fn take_over(code: &mut Code, address: Source, result: Var) -> Option<Var> {
    let home = code.homes[address.var()?];
    let tuple = code.homes[result].tuple.expand();
    if home.pin.is_some() || home.tuple.is_some() && tuple.is_some() {
        return None;
    }
    let var = code.claim(address, Channel::X)?;
    if let Some(tuple) = tuple {
        code.join(tuple, Channel::X, var);
    }
    Some(var)
}
