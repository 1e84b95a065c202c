//! Fills in the instructions that a description names for the engine's use, and recognizes them.

use smallvec::SmallVec;

use crate::machine::{MachineFunction, MachineInst, Operand};
use crate::tables::cpu::{Arg, Template};

pub(super) type Operands = SmallVec<[Operand; 6]>;

impl Arg {
    fn filled(self, given: &[Operand]) -> Operand {
        match self {
            Self::Given(position) => given[usize::from(position)],
            Self::Register(register) => register.into(),
            Self::Int(number) => number.into(),
            Self::Cond(cond) => Operand::Cond(cond),
        }
    }
}

impl Template {
    #[inline]
    pub(super) fn fill(&self, given: &[Operand]) -> Operands {
        let mut operands = Operands::new();
        self.args.iter().for_each(|arg| operands.push(arg.filled(given)));
        operands
    }

    /// What would fill it to give this instruction, if anything would.
    pub(super) fn blanks(&self, code: &MachineFunction, inst: MachineInst) -> Option<Operands> {
        if self.opcode != inst.opcode {
            return None;
        }
        let operands = code.operands(inst);
        let mut given = Operands::from_elem(Operand::Undef, self.args.len());
        for (&arg, &operand) in self.args.iter().zip(operands) {
            if let Arg::Given(position) = arg {
                given[usize::from(position)] = operand;
            }
        }
        (self.fill(&given)[..] == *operands).then_some(given)
    }
}
