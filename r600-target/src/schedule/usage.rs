//! Which variables are live as the schedule grows, and where the latest results are.

use crate::code::{Channel, Code, Mask, Op, PerVar, Pin, Slot, Var};

#[derive(Clone, Copy, Default)]
struct State {
    reads_left: u32,
    /// The time after its latest write, and the slot that wrote it, if an ALU operation did.
    written: u32,
    slot: Option<Slot>,
    is_live: bool,
}

/// An estimate: a variable counts as dead after its last read, even in a loop.
#[derive(Default)]
pub struct Usage {
    states: PerVar<State>,
    /// By channel.
    live: [u32; 4],
    kept: [u32; 4],
}

impl Usage {
    pub fn reset(&mut self, code: &Code) {
        self.states.reset(code, State::default());
        for op in &code.ops {
            code.reads(op).for_each(|var| self.states[var].reads_left += 1);
        }
        (self.live, self.kept) = Default::default();
        for home in code.homes.values().filter(|home| home.pin == Some(Pin::Kept)) {
            self.kept[home.channel.map_or(0, |channel| channel as usize)] += 1;
        }
    }

    pub fn live(&self) -> u32 {
        self.live.iter().sum()
    }

    /// The slot that wrote the variable in the group just before `time`.
    pub fn result_before(&self, var: Var, time: u32) -> Option<Slot> {
        let State { written, slot, .. } = self.states[var];
        slot.filter(|_| written == time)
    }

    /// Balancing the channels saves both registers and read ports. X goes last, as fetches need it.
    pub fn emptiest_channel(&self, taken: Mask) -> Channel {
        let mut best = (u32::MAX, Channel::X);
        for channel in Channel::ALL {
            let load = self.live[channel as usize] + self.kept[channel as usize];
            if !taken.has(channel) && load <= best.0 {
                best = (load, channel);
            }
        }
        best.1
    }

    /// Notes an operation that issued just before `time`.
    #[inline]
    pub fn record(&mut self, code: &Code, op: &Op, slot: Option<Slot>, time: u32) {
        let channel = |var: Var| code.homes[var].channel.map_or(0, |channel| channel as usize);
        for var in code.reads(op) {
            let state = &mut self.states[var];
            state.reads_left -= 1;
            if state.reads_left == 0 && std::mem::take(&mut state.is_live) {
                self.live[channel(var)] -= 1;
            }
        }
        for var in op.results.iter() {
            let state = &mut self.states[var];
            (state.written, state.slot) = (time, slot);
            if state.reads_left > 0 && !std::mem::replace(&mut state.is_live, true) {
                self.live[channel(var)] += 1;
            }
        }
    }
}
