//! Matches instructions against aliases and rules, and makes the instructions that those give.

use crate::codec::copy_ties;
use crate::instruction::{Instruction, Opcode, Operand, Register, Symbolic, zeros};
use crate::tables::{Arg, Edge, Features, Kind, Rule, Tables, Template};

/// What becomes of an expression that has no value yet, where an operand takes only numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknowns {
    /// It may turn out to be a number that fits.
    Admitted,
    Refused,
}

impl Kind {
    #[inline]
    pub(crate) fn takes(&self, operand: Operand, unknowns: Unknowns) -> bool {
        match (self, operand) {
            (Self::Register(class), Operand::Register(register)) => class.contains(register),
            (Self::Number(numbers), Operand::Number(number)) => numbers.contains(number),
            (Self::Number(numbers), Operand::Symbolic(Symbolic { modifier, .. })) => match modifier
            {
                Some(_) => numbers.fixup(modifier).is_some(),
                None => numbers.takes_addresses() || unknowns == Unknowns::Admitted,
            },
            (Self::Ignored, _) => true,
            _ => false,
        }
    }
}

/// The position of the first operand that the instruction does not take.
#[inline]
pub fn misfit(tables: &Tables, instruction: &Instruction, unknowns: Unknowns) -> Option<usize> {
    let info = tables.instruction(instruction.opcode);
    let operands = &instruction.operands;
    let unfit = info.kinds.iter().zip(operands).position(|(kind, &it)| !kind.takes(it, unknowns));
    unfit.or_else(|| {
        let mut ties =
            info.ties.iter().map(|&(input, result)| (usize::from(input), usize::from(result)));
        ties.find(|&(input, result)| operands[input] != operands[result]).map(|(input, _)| input)
    })
}

/// What gives the variables of an alias or a rule their values.
pub trait Values {
    fn of(&self, variable: u8) -> Option<Operand>;
}

impl Values for [Operand] {
    #[inline]
    fn of(&self, variable: u8) -> Option<Operand> {
        self.get(usize::from(variable)).copied()
    }
}

/// Operands that fit some arguments.
pub struct Bound<'b> {
    args: &'b [Arg],
    operands: &'b [Operand],
}

impl Values for Bound<'_> {
    #[inline]
    fn of(&self, variable: u8) -> Option<Operand> {
        let is_it = |arg: &Arg| matches!(*arg, Arg::Variable(named) if named == variable);
        self.args.iter().position(is_it).map(|position| self.operands[position])
    }
}

#[inline]
pub fn bind<'b>(
    args: &'b [Arg],
    variables: &[&Kind],
    operands: &'b [Operand],
    unknowns: Unknowns,
) -> Option<Bound<'b>> {
    let bound = Bound { args, operands };
    let mut seen = 0_u64;
    let fits = |(arg, &operand): (&Arg, &Operand)| match *arg {
        Arg::Variable(variable) if seen >> variable & 1 != 0 => bound.of(variable) == Some(operand),
        Arg::Variable(variable) => {
            seen |= 1 << variable;
            variables[usize::from(variable)].takes(operand, unknowns)
        }
        Arg::Register(register) => operand == Register(register).into(),
        Arg::Number(number) => operand == number.into(),
        _ => matches!(arg, Arg::Ignored),
    };
    args.iter().zip(operands).all(fits).then_some(bound)
}

impl Rule {
    /// The value of each variable, if the rule applies.
    #[inline]
    pub(crate) fn bind<'b>(
        &self,
        tables: &Tables,
        features: Features,
        instruction: &'b Instruction,
        unknowns: Unknowns,
    ) -> Option<Bound<'b>> {
        let applies = features.meet(self.needs);
        applies.then(|| {
            bind(self.from.get(tables), self.variables.get(tables), &instruction.operands, unknowns)
        })?
    }
}

impl Template {
    /// There is none if a number is needed of an expression that has no value yet.
    #[inline]
    pub(crate) fn fill(
        &self,
        tables: &Tables,
        values: &(impl Values + ?Sized),
        edge: &mut dyn FnMut(Edge) -> Operand,
    ) -> Option<Instruction> {
        let opcode = Opcode(self.opcode);
        let args = self.args.get(tables);
        let mut operands = zeros(args.len());
        for (operand, arg) in operands.iter_mut().zip(args) {
            *operand = match *arg {
                Arg::Variable(variable) => values.of(variable)?,
                _ => arg.value(tables, values, edge)?,
            };
        }
        copy_ties(tables.instruction(opcode), &mut operands);
        Some(Instruction { opcode, operands })
    }

    /// As [`Self::fill`], for a template that names no edge.
    #[inline]
    pub(crate) fn fill_alone(
        &self,
        tables: &Tables,
        values: &(impl Values + ?Sized),
    ) -> Option<Instruction> {
        self.fill(tables, values, &mut |_| Operand::ZERO)
    }
}

impl Arg {
    #[inline]
    fn value(
        &self,
        tables: &Tables,
        values: &(impl Values + ?Sized),
        edge: &mut dyn FnMut(Edge) -> Operand,
    ) -> Option<Operand> {
        Some(match *self {
            Self::Variable(variable) => values.of(variable)?,
            Self::Register(register) => Register(register).into(),
            Self::Number(number) => number.into(),
            Self::Computed(compute, of) => {
                compute(of.value(tables, values, edge)?.number()?).into()
            }
            Self::Modified(modifier, of) => match of.value(tables, values, edge)? {
                Operand::Number(number) => tables.modifier(modifier).of_constant?(number).into(),
                Operand::Symbolic(Symbolic { expression, modifier: None }) => {
                    Operand::Symbolic(Symbolic { expression, modifier: Some(modifier) })
                }
                _ => return None,
            },
            Self::Edge(which) => edge(which),
            Self::Ignored => Operand::ZERO,
        })
    }
}

/// A shorter instruction that does the same.
#[inline]
pub fn compressed(
    tables: &Tables,
    features: Features,
    instruction: &Instruction,
) -> Option<Instruction> {
    tables.instruction(instruction.opcode).compressions.iter().find_map(|rule| {
        let values = rule.bind(tables, features, instruction, Unknowns::Refused)?;
        let short = rule.to.get(tables)[0].fill_alone(tables, &values)?;
        let is_usable = features.meet(*tables.instruction(short.opcode).needs)
            && misfit(tables, &short, Unknowns::Refused).is_none();
        is_usable.then_some(short)
    })
}
