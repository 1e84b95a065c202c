//! Finds a register for each operand whose range lives in memory.

use smallvec::SmallVec;
use tablewright_ir::{EntityRef, Error, Result};

use super::Survey;
use super::assign::{Home, Homes};
use super::occupancy::Occupancy;
use crate::buffers::refill;
use crate::cpu::registers::Leaf;
use crate::machine::coalesce::is_idle;
use crate::machine::points::{Point, Segment};
use crate::machine::{MachineFunction, MachineInst, Operand, VirtReg};
use crate::tables::{Opcode, PhysReg};

/// A register is preferred if it is free for so many instructions each way: what it holds is then
/// neither in the way of a value that was just fetched, nor soon lost.
const QUIET_INSTS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct StandIn {
    /// The position of the instruction.
    pub inst: usize,
    pub range: VirtReg,
    pub register: PhysReg,
    /// An earlier instruction has left the value there.
    pub is_filled: bool,
    segment: Segment,
}

#[derive(Default)]
pub(super) struct StandIns {
    /// In order.
    pub all: Vec<StandIn>,
    /// By range: the last register that it had to itself, and until when.
    recent: Vec<Option<(PhysReg, Point)>>,
    /// By leaf: the ranges that have it, in order. This is worked out when first needed.
    holders: Vec<Vec<(Segment, VirtReg)>>,
}

struct Planner<'a> {
    code: &'a MachineFunction,
    survey: Survey<'a>,
    homes: &'a mut Homes,
    occupancy: &'a mut Occupancy,
    plan: &'a mut StandIns,
    block_start: Point,
}

impl StandIns {
    pub fn plan(
        &mut self,
        code: &MachineFunction,
        survey: Survey<'_>,
        homes: &mut Homes,
        occupancy: &mut Occupancy,
    ) -> Result<()> {
        self.all.clear();
        if homes.spilled.iter().all(|&range| homes[range] != Home::Memory) {
            return Ok(());
        }
        self.holders.clear();
        refill(&mut self.recent, code.classes.len(), None);
        let mut planner =
            Planner { code, survey, homes, occupancy, plan: self, block_start: Point(0) };
        for block in &code.blocks {
            planner.block_start = Point::reading(block.insts.start);
            for index in block.insts.clone() {
                let is_in_memory = |operand: &Operand| {
                    operand.as_virtual().is_some_and(|range| planner.homes[range] == Home::Memory)
                };
                if code.operands(code.insts[index]).iter().any(is_in_memory) {
                    planner.instruction(index)?;
                }
            }
        }
        Ok(())
    }

    /// Those that have been found for an instruction, if it is the last that has any.
    fn of_last(&self, inst: usize) -> impl Iterator<Item = &StandIn> {
        self.all.iter().rev().take_while(move |stand_in| stand_in.inst == inst)
    }
}

impl Planner<'_> {
    fn instruction(&mut self, index: usize) -> Result<()> {
        let (code, inst) = (self.code, self.code.insts[index]);
        let (defs, uses) = code.operands(inst).split_at(code.def_count(inst));
        for range in uses.iter().chain(defs).filter_map(|operand| operand.as_virtual()) {
            if self.homes[range] != Home::Memory
                || is_idle(code, inst)
                || self.survey.usages[range].is_constant() && defs.contains(&range.into())
                || self.plan.of_last(index).any(|found| found.range == range)
            {
                continue;
            }
            let read = uses.contains(&range.into()).then(|| Segment::of_uses(index));
            let written = defs.contains(&range.into()).then(|| Segment::of_defs(code, inst, index));
            let segment =
                read.into_iter().chain(written).reduce(Segment::hull).expect("it is an operand");
            let kept = read.and_then(|_| self.keep_recent(range, segment));
            let register = kept
                .or_else(|| self.other_side(index, range))
                .or_else(|| self.take_free(range, segment))
                .or_else(|| self.borrow(index, range, segment))
                .ok_or_else(|| too_few(code, inst, range))?;
            self.plan.all.push(StandIn {
                inst: index,
                range,
                register,
                is_filled: kept.is_some(),
                segment,
            });
        }
        Ok(())
    }

    /// The register that the range was last in, if nothing has had it since.
    fn keep_recent(&mut self, range: VirtReg, segment: Segment) -> Option<PhysReg> {
        let (register, start) = self.plan.recent[range.index()].take()?;
        let since = Segment { start, ..segment };
        let is_intact = start > self.block_start
            && self
                .survey
                .calls
                .within(Segment { start: Point(start.0 - 1), ..segment })
                .is_empty()
            && self.occupancy.is_free(self.survey.file, register, &[since]);
        is_intact.then(|| self.take(range, register, since))
    }

    /// A copy needs no register of its own: it becomes the load or the store.
    fn other_side(&mut self, index: usize, range: VirtReg) -> Option<PhysReg> {
        let inst = Some(self.code.insts[index]).filter(|inst| inst.opcode == Opcode::COPY)?;
        let other =
            match *self.code.operands(inst).iter().find(|&&operand| operand != range.into())? {
                Operand::Virtual(other) => self.homes[other]
                    .register()
                    .or_else(|| Some(self.plan.of_last(index).next()?.register)),
                other => other.as_physical(),
            };
        self.plan.recent[range.index()] = None;
        other.filter(|&register| self.survey.file.holds(self.code.classes[range], register))
    }

    fn take_free(&mut self, range: VirtReg, segment: Segment) -> Option<PhysReg> {
        let (file, index) = (self.survey.file, segment.start.inst());
        let class = &file[self.code.classes[range]];
        let quiet = Segment::across(
            index.saturating_sub(QUIET_INSTS)..self.code.insts.len().min(index + QUIET_INSTS),
        );
        let find = |all: &[PhysReg], wanted| {
            all.iter().copied().find(|&it| self.occupancy.is_free(file, it, &[wanted]))
        };
        let register = find(&class.volatile, quiet)
            .or_else(|| find(&class.volatile, segment))
            .or_else(|| find(&class.preserved, segment))?;
        Some(self.take(range, register, segment))
    }

    fn take(&mut self, range: VirtReg, register: PhysReg, segment: Segment) -> PhysReg {
        self.occupancy.occupy(self.survey.file, register, &[segment]);
        self.plan.recent[range.index()] = Some((register, segment.end));
        register
    }

    /// Takes the register of the least valuable ranges that the instruction does not name.
    fn borrow(&mut self, index: usize, range: VirtReg, segment: Segment) -> Option<PhysReg> {
        let Survey { file, usages, .. } = self.survey;
        self.find_holders();
        let class = &file[self.code.classes[range]];
        let cost = |lenders: &[VirtReg]| -> f32 {
            let new =
                lenders.iter().filter(|&&lender| !matches!(self.homes[lender], Home::Lent(_)));
            new.map(|&lender| usages[lender].worth()).sum()
        };
        let offers = class.volatile.iter().chain(&class.preserved);
        let offers = offers
            .filter_map(|&register| Some((register, self.lenders(index, register, segment)?)));
        let (register, lenders) =
            offers.min_by(|first, second| cost(&first.1).total_cmp(&cost(&second.1)))?;
        lenders.into_iter().for_each(|lender| self.homes.lend(lender));
        self.occupancy.occupy(file, register, &[segment]);
        self.plan.recent[range.index()] = None;
        Some(register)
    }

    /// The ranges that would have to give way for a register to be free, if they can.
    fn lenders(
        &self,
        index: usize,
        register: PhysReg,
        segment: Segment,
    ) -> Option<SmallVec<[VirtReg; 2]>> {
        let file = self.survey.file;
        let is_rival = |other: &StandIn| {
            other.segment.overlaps(segment) && file.overlap(other.register, register)
        };
        if self.plan.of_last(index).any(is_rival) {
            return None;
        }
        let mut lenders = SmallVec::new();
        for &leaf in &file[register].leaves {
            for point in (segment.start.0..segment.end.0).map(Point) {
                if !self
                    .occupancy
                    .is_leaf_free(leaf, Segment { start: point, end: Point(point.0 + 1) })
                {
                    let is_named = |&holder: &VirtReg| {
                        self.code.operands(self.code.insts[index]).contains(&holder.into())
                    };
                    lenders.push(self.holder(leaf, point).filter(|holder| !is_named(holder))?);
                }
            }
        }
        lenders.dedup();
        Some(lenders)
    }

    fn holder(&self, leaf: Leaf, point: Point) -> Option<VirtReg> {
        let holders = &self.plan.holders[leaf.index()];
        let &(segment, holder) =
            holders.get(holders.partition_point(|(segment, _)| segment.end <= point))?;
        (segment.start <= point).then_some(holder)
    }

    fn find_holders(&mut self) {
        let Survey { file, ranges, .. } = self.survey;
        let holders = &mut self.plan.holders;
        if !holders.is_empty() {
            return;
        }
        holders.resize(file.leaf_count, Vec::new());
        for range in self.code.classes.keys() {
            for leaf in
                self.homes[range].register().iter().flat_map(|&register| &file[register].leaves)
            {
                holders[leaf.index()].extend(ranges[range].iter().map(|&segment| (segment, range)));
            }
        }
        holders.iter_mut().for_each(|all| all.sort_unstable());
    }
}

fn too_few(code: &MachineFunction, inst: MachineInst, range: VirtReg) -> Error {
    let class = code.tables.class(code.classes[range]).name;
    let subject = match inst.opcode {
        Opcode::INLINEASM => "the inline assembly".to_owned(),
        _ => format!("`{}`", code.info(inst).name()),
    };
    Error::new(
        inst.line,
        format_args!("{subject} needs more registers of `{class}` than there are"),
    )
}
