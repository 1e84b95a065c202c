//! Machine code: what selection gives, and the target's passes work on.

mod address;
pub(crate) mod coalesce;
mod dead_code;
pub(crate) mod edges;
mod function;
mod in_place;
mod inline_asm;
mod inserter;
mod numbering;
mod parallel;
mod phis;
pub(crate) mod physical;
pub(crate) mod points;
mod printer;
pub(crate) mod ranges;
mod structure;
mod ties;
mod verify;

pub use address::Place;
pub(crate) use function::{Exit, FrameStage, Marks};
pub use function::{MachineBlock, MachineFunction, MachineInst};
pub use inline_asm::split_escape;
pub use inserter::Inserter;
pub(crate) use parallel::{Move, Sequencer};
pub use printer::{Printer, Syntax};
pub(crate) use printer::{write_name, write_symbol};
pub use structure::Control;

use tablewright_ir::{AsmId, Block, Cond, FloatFormat, SlotId, SymbolId, Value};

use crate::tables::{PhysReg, SubRegIndex};

/// A virtual register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VirtReg(u32);
tablewright_ir::entity_impl!(VirtReg, "%");

/// An operand of a machine instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// A virtual register.
    Virtual(VirtReg),
    /// A physical register.
    Physical(PhysReg),
    /// An integer, sign-extended from its type; but an `i1` is 0 or 1.
    Int(i64),
    /// The bits of a floating-point number.
    Float(FloatFormat, u64),
    /// A condition code.
    Cond(Cond),
    /// A block.
    Block(Block),
    /// The address of a function or variable.
    Symbol(SymbolId),
    /// The address of a stack object.
    Slot(SlotId),
    /// An address with more to it than a name. Only a `Cpu` has these and the next three.
    Address {
        /// What it is in or near.
        place: Place,
        /// The bytes that are added to that.
        addend: i32,
        /// The position among the description's `Modifier`s of the one that takes a part of it.
        modifier: Option<u8>,
    },
    /// The address of a copy of a constant, in read-only memory.
    Pooled {
        /// The constant.
        bits: u64,
        /// Its size.
        bytes: u8,
        /// As for an address.
        modifier: Option<u8>,
    },
    /// What a stack object holds in a register's stead.
    Spilled(SlotId),
    /// A register that inline assembly overwrites.
    Clobbered(PhysReg),
    /// A sub-register index.
    SubReg(SubRegIndex),
    /// The text of inline assembly.
    Asm(AsmId),
    /// Any value. Only `PHI` and `REG_SEQUENCE` take it.
    Undef,
    /// The register of a value. Selection leaves none of these, or of the next, in an instruction.
    #[doc(hidden)]
    OfValue(Value),
    /// An earlier result of the same rule.
    #[doc(hidden)]
    Temporary(u8),
}

impl Operand {
    /// The register, if it is a virtual one.
    #[inline]
    pub fn as_virtual(self) -> Option<VirtReg> {
        if let Self::Virtual(register) = self { Some(register) } else { None }
    }

    /// The register, if it is a physical one.
    #[inline]
    pub fn as_physical(self) -> Option<PhysReg> {
        if let Self::Physical(register) = self { Some(register) } else { None }
    }

    /// The function or variable whose address it is, or is near.
    pub fn symbol(self) -> Option<SymbolId> {
        match self {
            Self::Symbol(symbol) | Self::Address { place: Place::Symbol(symbol), .. } => {
                Some(symbol)
            }
            _ => None,
        }
    }

    /// The stack object whose address it is, and the bytes added to that.
    #[inline]
    pub(crate) fn slot(self) -> Option<(SlotId, i64)> {
        match self {
            Self::Slot(slot) => Some((slot, 0)),
            Self::Address { place: Place::Slot(slot), addend, .. } => Some((slot, addend.into())),
            _ => None,
        }
    }

    /// The `Modifier` that takes a part of an address.
    pub(crate) fn modifier(self) -> Option<u8> {
        match self {
            Self::Address { modifier, .. } | Self::Pooled { modifier, .. } => modifier,
            _ => None,
        }
    }

    /// The number, if it is an integer.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        if let Self::Int(int) = self { Some(int) } else { None }
    }

    /// The block, if it is one.
    #[inline]
    pub fn as_block(self) -> Option<Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }
}

impl From<VirtReg> for Operand {
    fn from(register: VirtReg) -> Self {
        Self::Virtual(register)
    }
}

impl From<PhysReg> for Operand {
    fn from(register: PhysReg) -> Self {
        Self::Physical(register)
    }
}

impl From<i64> for Operand {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}
