//! Registers and their classes.

use super::Run;

/// A physical register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PhysReg(pub u16);

/// A register class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub u8);

/// A part of a register, numbered in the order of the `SubRegIndex` records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SubRegIndex(pub u8);

/// A `Register` record.
#[derive(Clone, Copy, Debug)]
pub struct RegisterInfo {
    /// Its name in assembly.
    pub asm_name: &'static str,
    /// `HWEncoding`.
    pub encoding: u16,
    /// Its parts.
    pub sub_registers: &'static [(SubRegIndex, PhysReg)],
}

/// A [`RegisterInfo`] as the tables keep it.
#[derive(Debug)]
#[expect(missing_docs, reason = "`RegisterInfo` describes them")]
pub struct RegisterRow {
    pub asm_name: Run<str>,
    pub encoding: u16,
    pub sub_registers: Run<[(SubRegIndex, PhysReg)]>,
}

/// A `RegisterClass` record.
#[derive(Debug)]
pub struct ClassInfo {
    /// The record's name.
    pub name: &'static str,
    /// What the name of a virtual register starts with: `VirtualPrefix`.
    pub virtual_prefix: &'static str,
    /// The types that it holds.
    pub types: &'static [tablewright_ir::Type],
    /// Its registers, in order.
    pub members: &'static [PhysReg],
    /// The other classes that hold all of its registers.
    pub super_classes: &'static [ClassId],
    /// `isAllocatable`.
    pub is_allocatable: bool,
    /// What must hold for the processor to have its registers.
    pub predicates: super::Predicates,
}

impl ClassInfo {
    /// The size of the widest type that it holds.
    pub fn bits(&self) -> u32 {
        self.types.iter().map(|ty| ty.bits()).max().unwrap_or(0)
    }
}

#[cfg(feature = "assembler")]
impl From<PhysReg> for tablewright_assembler::Operand {
    fn from(register: PhysReg) -> Self {
        Self::Register(tablewright_assembler::Register(register.0))
    }
}
