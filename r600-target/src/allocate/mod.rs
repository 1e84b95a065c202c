//! Register allocation: in the order of their first writes, variables get the lowest register whose
//! channel is free whenever they are live. There is nowhere to spill to.

pub mod check;
mod occupancy;
mod ranges;

use crate::code::{Channel, Code, Pin, Tuple, Var};
use crate::schedule::Schedule;
use occupancy::Occupancy;
use ranges::Ranges;

/// T124 to T127 do not outlast a clause.
pub const REGISTERS: u8 = 124;
/// A trial has a few to spare, since it also places the values that will stay in PV and PS.
const TRIAL_REGISTERS: u8 = REGISTERS + 2;

/// More is live at once than the registers hold.
pub struct Exhausted;

#[derive(Default)]
pub struct Allocator {
    ranges: Ranges,
    /// By channel.
    file: [Occupancy; 4],
    /// One more than the last register that is in use.
    count: u8,
}

impl Allocator {
    /// Returns how many registers the kernel needs.
    pub fn run(&mut self, code: &mut Code, schedule: &Schedule) -> Result<u8, Exhausted> {
        self.allocate(code, schedule, REGISTERS)?;
        Ok(self.count)
    }

    /// Gives unscheduled code its channels, by a trial allocation in its written order. The
    /// scheduler only estimates what is live, and so can fill one channel while others have room.
    pub fn choose_channels(&mut self, code: &mut Code) -> Result<(), Exhausted> {
        self.allocate(code, &Schedule::serial(code), TRIAL_REGISTERS)?;
        for home in code.homes.values_mut().filter(|home| home.pin.is_none()) {
            home.register = None;
        }
        Ok(())
    }

    fn allocate(
        &mut self,
        code: &mut Code,
        schedule: &Schedule,
        limit: u8,
    ) -> Result<(), Exhausted> {
        self.ranges.compute(code, schedule)?;
        (self.file, self.count) = Default::default();
        for (var, home) in &code.homes {
            if let (Some(pin), Some(register), Some(channel)) =
                (home.pin, home.register, home.channel)
            {
                self.count = self.count.max(register + 1);
                let places = &mut self.file[channel as usize];
                match pin {
                    Pin::Input => places.take(register, self.ranges.segments(var), 0),
                    Pin::Kept => places.take_for_good(register),
                }
            }
        }
        for now in 0..schedule.len() {
            for &at in schedule.bundle(now) {
                for var in code.ops[at as usize].results.iter() {
                    if self.ranges.needs_register(var) && code.homes[var].register.is_none() {
                        let register = self.assign(code, var, now).filter(|&it| it < limit);
                        self.count = self.count.max(register.ok_or(Exhausted)? + 1);
                    }
                }
            }
        }
        Ok(())
    }

    /// Puts the variable and the rest of its tuple in the first register that has room for them.
    #[inline]
    fn assign(&mut self, code: &mut Code, var: Var, now: u32) -> Option<u8> {
        let home = code.homes[var];
        if let Some(tuple) = home.tuple.expand() {
            return self.assign_tuple(code, tuple, now);
        }
        let segments = self.ranges.segments(var);
        let mut first_free = |channel: Channel| {
            Some((self.file[channel as usize].first_free(segments, now)?, channel))
        };
        let (register, channel) = match home.channel {
            Some(channel) => first_free(channel)?,
            // X goes last, as fetches need it.
            None => Channel::ALL.into_iter().rev().filter_map(first_free).min_by_key(|it| it.0)?,
        };
        self.take(code, var, register, channel, now);
        Some(register)
    }

    fn assign_tuple(&mut self, code: &mut Code, tuple: Tuple, now: u32) -> Option<u8> {
        let members = code.tuples[tuple].into_iter().zip(Channel::ALL);
        let members = members.filter_map(|(member, channel)| Some((member.expand()?, channel)));
        let register = (0..TRIAL_REGISTERS).find(|&register| {
            members.clone().all(|(member, channel)| {
                self.file[channel as usize].is_free(register, self.ranges.segments(member), now)
            })
        })?;
        members.for_each(|(member, channel)| self.take(code, member, register, channel, now));
        Some(register)
    }

    #[inline]
    fn take(&mut self, code: &mut Code, var: Var, register: u8, channel: Channel, now: u32) {
        self.file[channel as usize].take(register, self.ranges.segments(var), now);
        let home = &mut code.homes[var];
        (home.register, home.channel) = (Some(register), Some(channel));
    }
}
