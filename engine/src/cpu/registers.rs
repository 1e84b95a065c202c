//! What follows from a description's registers and conventions, on one processor.

use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use super::Context;
use crate::machine::{MachineFunction, MachineInst, Marks, Operand};
use crate::tables::cpu::{Action, CpuInfo, SpillRecipe};
use crate::tables::{ClassId, ClassInfo, Opcode, PhysReg, Predicates, Tables};

/// A register that has no parts. Two registers overlap if they have one in common.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leaf(u16);

impl Leaf {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Default)]
pub(super) struct RegisterFile {
    /// Those that it was worked out for.
    predicates: Option<Predicates>,
    registers: Vec<RegisterFacts>,
    classes: Vec<ClassFacts>,
    pub leaf_count: usize,
    pub callee_saved: Vec<PhysReg>,
    /// Whether finding a stack object's address may overwrite flags.
    sums_write_implicitly: bool,
}

#[derive(Clone, Default)]
pub(super) struct RegisterFacts {
    pub leaves: SmallVec<[Leaf; 2]>,
    /// A bit for each class that holds it.
    classes: [u64; 4],
    /// Its size on this processor.
    pub bits: u32,
    /// A call leaves all of it as it was.
    pub is_preserved: bool,
    pub is_reserved: bool,
    pub is_constant: bool,
}

pub(super) struct ClassFacts {
    /// The registers that may be allocated, best first: those that a call overwrites, and the rest.
    pub volatile: Vec<PhysReg>,
    pub preserved: Vec<PhysReg>,
    pub bits: u32,
    /// The size of a stack object that any of them can be spilled to.
    pub spill_bytes: u64,
}

/// A register or a part of one, with how it is spilled and how many bytes that takes.
pub(super) type SpillPiece = (PhysReg, &'static SpillRecipe, u64);

impl std::ops::Index<PhysReg> for RegisterFile {
    type Output = RegisterFacts;

    #[inline]
    fn index(&self, register: PhysReg) -> &RegisterFacts {
        &self.registers[usize::from(register.0)]
    }
}

impl std::ops::Index<ClassId> for RegisterFile {
    type Output = ClassFacts;

    #[inline]
    fn index(&self, class: ClassId) -> &ClassFacts {
        &self.classes[usize::from(class.0)]
    }
}

impl RegisterFile {
    /// Works it out, unless the last function had the same predicates.
    pub fn describe(&mut self, tables: &'static Tables, context: &Context<'_>) {
        let Context { cpu, predicates, .. } = *context;
        if self.predicates == Some(predicates) {
            return;
        }
        *self = Self { predicates: Some(predicates), ..Self::default() };
        self.find_leaves(tables);
        for (class, info) in (0..=u8::MAX).zip(tables.classes) {
            let bits = if predicates.contains(info.predicates) { info.bits() } else { 0 };
            for &member in info.members {
                let facts = self.facts_mut(member);
                facts.classes[usize::from(class / 64)] |= 1 << (class % 64);
                facts.bits = facts.bits.max(bits);
            }
        }
        self.find_preserved(tables, cpu, predicates);
        self.find_reserved(cpu);
        self.classes =
            tables.classes.iter().map(|info| self.class_facts(tables, cpu, info)).collect();
        let mut sum_steps = cpu.sums.iter().flat_map(|(_, steps)| *steps);
        self.sums_write_implicitly =
            sum_steps.any(|step| !tables.instruction(step.opcode).implicit_defs().is_empty());
    }

    #[inline]
    pub fn holds(&self, class: ClassId, register: PhysReg) -> bool {
        self[register].classes[usize::from(class.0 / 64)] >> (class.0 % 64) & 1 != 0
    }

    pub fn overlap(&self, first: PhysReg, second: PhysReg) -> bool {
        self[first].leaves.iter().any(|leaf| self[second].leaves.contains(leaf))
    }

    /// Whether an instruction gives the same single result wherever it is, and does nothing else.
    #[inline]
    pub fn makes_constant(&self, code: &MachineFunction, inst: MachineInst) -> bool {
        let is_fixed = |operand: &Operand| match *operand {
            Operand::Virtual(_) => false,
            Operand::Physical(register) => self[register].is_constant,
            _ => inst.opcode != Opcode::COPY || !self.sums_write_implicitly,
        };
        inst.marks.contains(Marks::CONSTANT)
            && code.def_count(inst) == 1
            && code.info(inst).implicit_defs().is_empty()
            && code.uses(inst).iter().all(is_fixed)
    }

    /// How the low `bits` of a register are spilled: whole, or else part by part.
    pub fn spill_pieces(
        &self,
        tables: &'static Tables,
        register: PhysReg,
        bits: u32,
    ) -> Option<SmallVec<[SpillPiece; 2]>> {
        let width = |recipe: &SpillRecipe| tables.class(recipe.class).bits();
        let serves = |recipe: &&SpillRecipe| {
            self.holds(recipe.class, register)
                && self.allows(recipe.predicates)
                && width(recipe) >= bits
        };
        if let Some(recipe) = tables.cpu?.spills.iter().filter(serves).min_by_key(|it| width(it)) {
            return Some(smallvec![(register, recipe, width(recipe).div_ceil(8).into())]);
        }
        let mut pieces = SmallVec::new();
        for &(_, part) in tables.register(register).sub_registers {
            pieces.extend(self.spill_pieces(tables, part, self[part].bits)?);
        }
        (!pieces.is_empty()).then_some(pieces)
    }

    pub fn spill_bytes(&self, tables: &'static Tables, register: PhysReg, bits: u32) -> u64 {
        self.spill_pieces(tables, register, bits).iter().flatten().map(|&(.., bytes)| bytes).sum()
    }

    pub fn allows(&self, needed: Predicates) -> bool {
        self.predicates.unwrap_or_default().contains(needed)
    }

    fn facts_mut(&mut self, register: PhysReg) -> &mut RegisterFacts {
        &mut self.registers[usize::from(register.0)]
    }

    /// Here and below, a register's parts come before it.
    fn find_leaves(&mut self, tables: &'static Tables) {
        for info in tables.registers {
            let parts = tables[info.sub_registers].iter();
            let mut leaves: SmallVec<_> =
                parts.flat_map(|&(_, part)| self[part].leaves.clone()).collect();
            if leaves.is_empty() {
                leaves.push(Leaf(self.leaf_count as u16));
                self.leaf_count += 1;
            }
            leaves.sort_unstable();
            leaves.dedup();
            self.registers.push(RegisterFacts { leaves, ..RegisterFacts::default() });
        }
    }

    fn find_preserved(&mut self, tables: &'static Tables, cpu: &CpuInfo, predicates: Predicates) {
        let lists = cpu.callee_saved.iter().filter(|(needed, _)| predicates.contains(*needed));
        for &register in lists.flat_map(|(_, list)| *list) {
            if !std::mem::replace(&mut self.facts_mut(register).is_preserved, true) {
                self.callee_saved.push(register);
            }
        }
        let all = (0..tables.registers.len()).map(|number| PhysReg(number as u16));
        let parts = |whole| tables.register(whole).sub_registers.iter().map(|&(_, part)| part);
        for whole in all.clone().rev() {
            let is_preserved = self[whole].is_preserved;
            parts(whole).for_each(|part| self.facts_mut(part).is_preserved |= is_preserved);
        }
        for whole in all {
            let is_covered =
                parts(whole).map(|part| self[part].bits).sum::<u32>() >= self[whole].bits.max(1);
            self.facts_mut(whole).is_preserved |=
                is_covered && parts(whole).all(|part| self[part].is_preserved);
        }
    }

    fn find_reserved(&mut self, cpu: &CpuInfo) {
        let mut is_reserved = vec![false; self.leaf_count];
        for leaf in cpu.reserved.iter().flat_map(|&register| &self[register].leaves) {
            is_reserved[leaf.index()] = true;
        }
        for facts in &mut self.registers {
            facts.is_reserved = facts.leaves.iter().any(|leaf| is_reserved[leaf.index()]);
        }
        cpu.constant_registers
            .iter()
            .for_each(|&register| self.facts_mut(register).is_constant = true);
    }

    fn class_facts(&self, tables: &'static Tables, cpu: &CpuInfo, info: &ClassInfo) -> ClassFacts {
        // The first arguments' registers are wanted most for themselves, so they are taken last.
        let as_argument = |register| {
            cpu.arguments.iter().find_map(|clause| match clause.action {
                Action::Registers { list, .. } => {
                    list.iter().position(|&it| it == register).map(Reverse)
                }
                _ => None,
            })
        };
        let is_preferred =
            |register| cpu.preferred.iter().any(|&class| self.holds(class, register));
        let mut usable: Vec<_> =
            info.members.iter().copied().filter(|&it| !self[it].is_reserved).collect();
        usable.sort_by_cached_key(|&register| (!is_preferred(register), as_argument(register)));
        let bits = info.bits();
        let spill_bytes =
            usable.iter().map(|&it| self.spill_bytes(tables, it, bits)).max().unwrap_or(0);
        let (preserved, volatile) = usable.into_iter().partition(|&it| self[it].is_preserved);
        ClassFacts { volatile, preserved, bits, spill_bytes }
    }
}
