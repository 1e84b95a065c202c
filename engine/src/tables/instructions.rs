//! Instruction descriptors and their printers.

use std::fmt;

use super::{ClassId, HookId, PhysReg, Run, Tables};

/// A machine instruction's number. The generated `Inst` enum converts to and from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u16);

/// The prelude's instructions, which have the same numbers in every target.
impl Opcode {
    /// `dest, (source, block)...`.
    pub const PHI: Self = Self(0);
    /// `dest, source`, where the source may be any operand.
    pub const COPY: Self = Self(1);
    /// `outputs..., Operand::Asm, inputs...`.
    pub const INLINEASM: Self = Self(2);
    /// `dest`, with any value.
    pub const IMPLICIT_DEF: Self = Self(3);
    /// `dest, (source, sub-register index)...`.
    pub const REG_SEQUENCE: Self = Self(4);
    /// `dest, source, sub-register index`.
    pub const EXTRACT_SUBREG: Self = Self(5);
    /// `dest, whole, part, sub-register index`.
    pub const INSERT_SUBREG: Self = Self(6);

    /// Whether this is one of the above.
    pub const fn is_builtin(self) -> bool {
        self.0 <= Self::INSERT_SUBREG.0
    }
}

bitflags::bitflags! {
    /// An instruction's properties, as set in its record or inferred from its pattern.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct InstFlags: u16 {
        /// `mayLoad`.
        const MAY_LOAD = 1;
        /// `mayStore`.
        const MAY_STORE = 1 << 1;
        /// `hasSideEffects`.
        const SIDE_EFFECTS = 1 << 2;
        /// `isTerminator`.
        const TERMINATOR = 1 << 3;
        /// `isBranch`.
        const BRANCH = 1 << 4;
        /// `isReturn`.
        const RETURN = 1 << 5;
        /// `isCall`.
        const CALL = 1 << 6;
        /// `isBarrier`: control never passes to the next instruction.
        const BARRIER = 1 << 7;
        /// `isConvergent`.
        const CONVERGENT = 1 << 8;
        /// `isCommutable`.
        const COMMUTABLE = 1 << 9;
        /// `isPseudo`.
        const PSEUDO = 1 << 10;
        /// `usesCustomInserter`.
        const CUSTOM_INSERTER = 1 << 11;
        /// `Constraints` ties an operand to a result.
        const TIED = 1 << 12;
        /// It may write a result before it has read its operands: `Constraints` has
        /// `@earlyclobber`, or its assembly is several instructions.
        const EARLY_CLOBBER = 1 << 13;
        /// Its `AsmString` is missing or leaves out an operand, and the record does not excuse that.
/// Or it names operands that are `FilledLater`.
        const UNPRINTABLE = 1 << 14;
    }
}

/// An `Instruction` record.
#[derive(Clone, Copy)]
pub struct InstInfo {
    /// How many of the operands are results.
    pub defs: u8,
    /// Its properties.
    pub flags: InstFlags,
    /// The target's own bits: `TSFlags`.
    pub target_flags: u64,
    row: &'static InstRow,
    tables: &'static Tables,
}

impl InstInfo {
    #[inline]
    pub(super) fn new(row: &'static InstRow, tables: &'static Tables) -> Self {
        Self { defs: row.defs, flags: row.flags, target_flags: row.target_flags, row, tables }
    }

    /// The record's name.
    pub fn name(self) -> &'static str {
        &self.tables[self.row.name]
    }

    /// The operands, results first, with each `MIOperandInfo` spread out.
    #[inline]
    pub fn operands(self) -> &'static [OperandInfo] {
        &self.tables[self.row.operands]
    }

    /// The registers that it reads without naming them: `Uses`.
    #[inline]
    pub fn implicit_uses(self) -> &'static [PhysReg] {
        &self.tables[self.row.implicit_uses]
    }

    /// The registers that it writes without naming them: `Defs`.
    #[inline]
    pub fn implicit_defs(self) -> &'static [PhysReg] {
        &self.tables[self.row.implicit_defs]
    }

    /// Its `AsmString`.
    #[inline]
    pub fn asm(self) -> &'static [Piece] {
        &self.tables[self.row.asm]
    }
}

impl fmt::Debug for InstInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An [`InstInfo`] as the tables keep it.
#[derive(Debug)]
#[expect(missing_docs, reason = "`InstInfo` describes them")]
pub struct InstRow {
    pub name: Run<str>,
    pub operands: Run<[OperandInfo]>,
    pub defs: u8,
    pub flags: InstFlags,
    pub target_flags: u64,
    pub implicit_uses: Run<[PhysReg]>,
    pub implicit_defs: Run<[PhysReg]>,
    pub asm: Run<[Piece]>,
}

/// What the instructions that stand for `COPY` can do.
#[derive(Clone, Copy, Debug)]
pub struct CopyInfo {
    /// The registers that a copy may write besides its result.
    pub clobbers: &'static [PhysReg],
    /// Whether its source may be a number.
    pub takes_numbers: bool,
}

/// One machine operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct OperandInfo {
    /// The class of a register operand.
    pub class: Option<ClassId>,
    /// The result that must get the same register, from `Constraints`.
    pub tied_to: Option<u8>,
}

/// A part of an `AsmString`.
#[derive(Clone, Copy, Debug)]
pub enum Piece {
    /// Text as it stands.
    Text(Run<str>),
    /// The operand at this position, in the target's usual form.
    Operand(u8),
    /// Likewise, but a number is written as the assembler reads it.
    Spelled(u8),
    /// Operands printed by a `PrintMethod`.
    Method {
        /// The method.
        method: HookId,
        /// The position of the first operand.
        first: u8,
        /// The number of operands.
        count: u8,
    },
}
