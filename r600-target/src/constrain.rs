//! Puts the operands of fetches and writes in the channels and registers that they demand.
//!
//! A value is computed straight into its place where nothing else has a claim on it, and is
//! otherwise copied there.

use rustc_hash::FxHashMap;

use crate::code::{Channel, Code, Home, Kind, Mask, PerVar, Source, Var};
use crate::tie::is_tied;

#[derive(Default)]
pub struct Constrainer {
    /// The position of each variable's latest write.
    written_at: PerVar<u32>,
    /// Addresses that have been copied to an X channel, and where.
    addresses: FxHashMap<Source, (Var, usize)>,
    /// Where the straight-line code that is being read starts.
    region: usize,
    placement: Placement,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Placement {
    /// Copy only where two demands clash.
    #[default]
    InPlace,
    /// Copy everything to and from fetches and writes, so that no long life is tied to a channel.
    Isolated,
}

impl Constrainer {
    /// How many operations back a value may still be shared, at the price of a longer life.
    const REACH: usize = 256;

    pub fn run(&mut self, code: &mut Code, placement: Placement) {
        self.placement = placement;
        self.written_at.reset(code, 0);
        self.addresses.clear();
        self.region = 0;
        for at in 0..code.ops.len() {
            let op = code.ops[at];
            match op.kind {
                Kind::Marker(_) => self.region = at,
                // Tying it will put its address in place.
                Kind::Fetch { .. } if placement == Placement::InPlace && is_tied(&op) => {}
                Kind::Fetch { data } | Kind::Write { data } => {
                    let sources = op.sources();
                    let first_data = sources.end - data.channels().count();
                    self.data(code, first_data, data, at);
                    for address in sources.start..first_data {
                        code.sources[address] =
                            self.address(code, code.sources[address], at).into();
                    }
                }
                _ => {}
            }
            op.results.iter().for_each(|var| self.written_at[var] = at as u32);
            if let (Kind::Fetch { .. }, Placement::Isolated) = (op.kind, placement) {
                fetch_and_move(code, at);
            }
        }
        code.make_insertions();
    }

    fn is_near(&self, earlier: usize, at: usize) -> bool {
        self.placement == Placement::InPlace
            && earlier >= self.region
            && at - earlier <= Self::REACH
    }

    fn address(&mut self, code: &mut Code, source: Source, at: usize) -> Var {
        if self.placement == Placement::InPlace
            && let Some(var) = code.claim(source, Channel::X)
        {
            return var;
        }
        if let Some(&(copy, copied_at)) = self.addresses.get(&source)
            && self.is_near(copied_at, at)
            && source.var().is_none_or(|var| self.written_at[var] < copied_at as u32)
        {
            return copy;
        }
        let copy = copy_to(code, source, Channel::X, at);
        self.addresses.insert(source, (copy, at));
        copy
    }

    fn data(&mut self, code: &mut Code, first: usize, data: Mask, at: usize) {
        let lanes = || data.channels().zip(first..);
        if data == Mask(1) {
            code.sources[first] = self.address(code, code.sources[first], at).into();
            return;
        }
        let tuple_of = |(channel, lane): (Channel, usize)| {
            let source = code.sources[lane];
            let home = code.homes[source.var().filter(|_| !source.is_modified())?];
            home.tuple.expand().filter(|_| home.channel == Some(channel))
        };
        let Some(leading) = lanes().next().map(tuple_of) else { return };
        if leading.is_some() && lanes().all(|lane| tuple_of(lane) == leading) {
            return;
        }
        let tuple = code.tuples.push(Default::default());
        for (channel, lane) in lanes() {
            let source = code.sources[lane];
            let can_join = source.var().is_some_and(|var| {
                let home = code.homes[var];
                home.tuple.is_none()
                    && home.pin.is_none()
                    && self.is_near(self.written_at[var] as usize, at)
            });
            let var = can_join.then(|| code.claim(source, channel)).flatten();
            let var = var.unwrap_or_else(|| copy_to(code, source, channel, at));
            code.join(tuple, channel, var);
            code.sources[lane] = var.into();
        }
    }
}

fn fetch_and_move(code: &mut Code, at: usize) {
    let results = code.ops[at].results;
    let fetched = code.fetched(results.iter().len() as u8);
    code.ops[at].results = fetched;
    for (result, lane) in results.iter().zip(fetched.iter()) {
        code.homes[result] = Home::default();
        code.insert_copy(at + 1, result, lane.into());
    }
}

fn copy_to(code: &mut Code, source: Source, channel: Channel, before: usize) -> Var {
    let copy = code.var();
    code.homes[copy].channel = Some(channel);
    code.insert_copy(before, copy, source);
    copy
}
