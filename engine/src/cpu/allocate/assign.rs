//! Gives each range its home.

use tablewright_ir::EntityRef;

use super::Survey;
use super::occupancy::Occupancy;
use crate::buffers::refill;
use crate::machine::{MachineFunction, VirtReg};
use crate::tables::PhysReg;

/// What the first use of a callee-saved register costs. It is less than a store and a load, because
/// later ranges have the register for nothing.
const SAVING_COST: f32 = 1.5;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Home {
    Register(PhysReg),
    /// A register that calls overwrite, and memory while they run.
    AroundCalls(PhysReg),
    /// Memory, and this register at each instruction that names it. Others may use that in between.
    Lent(PhysReg),
    /// A stack object, or none for a constant.
    #[default]
    Memory,
}

impl Home {
    #[inline]
    pub fn register(self) -> Option<PhysReg> {
        match self {
            Self::Register(register) | Self::AroundCalls(register) | Self::Lent(register) => {
                Some(register)
            }
            Self::Memory => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Homes {
    all: Vec<Home>,
    /// The ranges that need more than a register.
    pub spilled: Vec<VirtReg>,
    /// Each range, below 32 bits that sort the most valuable first.
    queue: Vec<u64>,
    /// By leaf: whether the prologue will save it anyway.
    is_saved: Vec<bool>,
}

impl std::ops::Index<VirtReg> for Homes {
    type Output = Home;

    #[inline]
    fn index(&self, register: VirtReg) -> &Home {
        &self.all[register.index()]
    }
}

impl Homes {
    pub fn assign(
        &mut self,
        code: &MachineFunction,
        survey: Survey<'_>,
        occupancy: &mut Occupancy,
    ) {
        refill(&mut self.all, code.classes.len(), Home::Memory);
        refill(&mut self.is_saved, survey.file.leaf_count, false);
        self.spilled.clear();
        self.queue.clear();
        for range in code.classes.keys().filter(|&range| !survey.ranges[range].is_empty()) {
            let length: u32 = survey.ranges[range].iter().map(|segment| segment.len()).sum();
            // A long range is in more others' way, but not in proportion: those are short, and fit gaps.
            let priority = survey.usages[range].worth() / (length as f32).sqrt();
            self.queue.push(u64::from(!priority.to_bits()) << 32 | u64::from(range.as_u32()));
        }
        self.queue.sort_unstable();
        for position in 0..self.queue.len() {
            let range = VirtReg::from_u32(self.queue[position] as u32);
            let home = self.choose(code, survey, occupancy, range);
            self.all[range.index()] = home;
            if let Some(register) = home.register() {
                occupancy.occupy(survey.file, register, &survey.ranges[range]);
                survey.file[register]
                    .leaves
                    .iter()
                    .for_each(|leaf| self.is_saved[leaf.index()] = true);
            }
            if !matches!(home, Home::Register(_)) {
                self.spilled.push(range);
            }
        }
    }

    /// Makes a range that has a register keep its value in memory.
    pub fn lend(&mut self, range: VirtReg) {
        if let Home::Register(_) = self[range] {
            self.spilled.push(range);
        }
        self.all[range.index()] = self[range].register().map_or(Home::Memory, Home::Lent);
    }

    #[inline]
    fn choose(
        &self,
        code: &MachineFunction,
        survey: Survey<'_>,
        occupancy: &Occupancy,
        range: VirtReg,
    ) -> Home {
        let Survey { file, ranges, usages, calls } = survey;
        let (class, usage, segments) = (code.classes[range], &usages[range], &ranges[range][..]);
        let is_free = |&register: &PhysReg| occupancy.is_free(file, register, segments);
        let is_saved = |register: PhysReg| {
            file[register].leaves.iter().all(|leaf| self.is_saved[leaf.index()])
        };
        let first_free = |all: &[PhysReg], is_preserved: bool| {
            let partners = usage.partners.iter().filter_map(|&partner| self[partner?].register());
            let suits = |&it: &PhysReg| {
                file[it].is_preserved == is_preserved
                    && !file[it].is_reserved
                    && file.holds(class, it)
            };
            let hints = usage.hint.map(|(register, _)| register).into_iter().chain(partners);
            hints.filter(suits).find(is_free).or_else(|| all.iter().copied().find(is_free))
        };
        let volatile = || first_free(&file[class].volatile, false);
        let preserved = || first_free(&file[class].preserved, true);
        let pays = |register, gain: f32| is_saved(register) || gain > SAVING_COST;
        let Some(calls) = calls.cost_within(segments) else {
            return volatile().or_else(preserved).map_or(Home::Memory, Home::Register);
        };
        let (worth, around) = (usage.worth(), usage.cost_around(calls));
        match preserved() {
            Some(register) if pays(register, worth.min(around)) => Home::Register(register),
            _ if around < worth
                && let Some(register) = volatile() =>
            {
                Home::AroundCalls(register)
            }
            Some(register) if pays(register, worth) => Home::Register(register),
            _ => Home::Memory,
        }
    }
}
