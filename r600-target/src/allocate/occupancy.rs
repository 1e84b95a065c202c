//! When one channel of each register is taken.

use std::collections::BTreeMap;

use super::TRIAL_REGISTERS;
use super::ranges::Segment;

/// Times are asked about in rising order of `now`, and no segment starts before `now`.
pub struct Occupancy {
    /// By register: where the segments that have begun end.
    taken_until: [u32; TRIAL_REGISTERS as usize],
    /// By register, up to the last that has any: the end of each other segment, by its start.
    later: Vec<BTreeMap<u32, u32>>,
}

impl Default for Occupancy {
    fn default() -> Self {
        Self { taken_until: [0; _], later: Vec::new() }
    }
}

impl Occupancy {
    /// The lowest register that is free in all of these segments.
    #[inline]
    pub fn first_free(&mut self, segments: &[Segment], now: u32) -> Option<u8> {
        let start = segments.first().map_or(u32::MAX, |first| first.start);
        let mut register = 0;
        loop {
            register += self.taken_until[register..].iter().position(|&until| until <= start)?;
            if self.is_free(register as u8, segments, now) {
                return Some(register as u8);
            }
            register += 1;
        }
    }

    #[inline]
    pub fn is_free(&mut self, register: u8, segments: &[Segment], now: u32) -> bool {
        let (Some(first), Some(last)) = (segments.first(), segments.last()) else { return true };
        let until = &mut self.taken_until[usize::from(register)];
        let Some(later) = self.later.get_mut(usize::from(register)).filter(|it| !it.is_empty())
        else {
            return *until <= first.start;
        };
        while let Some(next) = later.first_entry().filter(|next| *next.key() <= now) {
            *until = next.remove();
        }
        let is_clear = |segment: &Segment| {
            later.range(..segment.end).next_back().is_none_or(|(_, &end)| end <= segment.start)
        };
        *until <= first.start
            && (later.first_key_value().is_none_or(|(&next, _)| last.end <= next)
                || segments.iter().all(is_clear))
    }

    #[inline]
    pub fn take(&mut self, register: u8, segments: &[Segment], now: u32) {
        let register = usize::from(register);
        for segment in segments {
            if segment.start <= now {
                self.taken_until[register] = segment.end;
            } else {
                self.later.resize_with(self.later.len().max(register + 1), BTreeMap::new);
                self.later[register].insert(segment.start, segment.end);
            }
        }
    }

    pub fn take_for_good(&mut self, register: u8) {
        self.taken_until[usize::from(register)] = u32::MAX;
    }
}
