//! One instruction, with its operands.

use smallvec::SmallVec;

/// An instruction of the description. The generated `Inst` converts to and from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub u16);

/// A register of the description. The constants of the generated module `reg` convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u16);

/// What an instruction is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A register.
    Register(Register),
    /// A number, as it is written. For a target that is relative to the instruction, its distance.
    Number(i64),
    /// An expression whose value is not known yet.
    #[doc(hidden)]
    Symbolic(Symbolic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbolic {
    pub(crate) expression: ExpressionId,
    pub(crate) modifier: Option<ModifierId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExpressionId(pub u32);

/// A position in [`Isa::modifiers`](crate::Isa).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModifierId(pub u8);

const USUAL_OPERANDS: usize = 4;

pub(crate) type Operands = SmallVec<[Operand; USUAL_OPERANDS]>;

#[inline]
pub(crate) fn zeros(count: usize) -> Operands {
    match count {
        ..=USUAL_OPERANDS => Operands::from_buf_and_len([Operand::ZERO; USUAL_OPERANDS], count),
        _ => Operands::from_elem(Operand::ZERO, count),
    }
}

/// An opcode and its operands: the results and then the rest, with one for each part of an operand
/// that has several.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// Which instruction it is.
    pub opcode: Opcode,
    pub(crate) operands: Operands,
}

impl Instruction {
    /// Whether the operands suit the opcode is found when it is encoded.
    pub fn new(opcode: impl Into<Opcode>, operands: impl IntoIterator<Item = Operand>) -> Self {
        Self { opcode: opcode.into(), operands: operands.into_iter().collect() }
    }

    /// The same with one expression in the place of another.
    pub(crate) fn replacing(&self, old: ExpressionId, new: ExpressionId) -> Self {
        let mut operands = Operands::from_slice(&self.operands);
        for operand in &mut operands {
            if let Operand::Symbolic(Symbolic { expression, .. }) = operand
                && *expression == old
            {
                *expression = new;
            }
        }
        Self { opcode: self.opcode, operands }
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = ExpressionId> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Symbolic(symbolic) => Some(symbolic.expression),
            _ => None,
        })
    }

    /// Its operands.
    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }
}

impl Operand {
    pub(crate) const ZERO: Self = Self::Number(0);

    /// The number, if it is one.
    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}
