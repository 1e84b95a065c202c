//! Adds an instruction to an assembly: expanded, compressed, or left for its target to decide.

use super::branches::{Branch, Shape, Target};
use super::expression::Expression;
use super::fixups::{Fixup, Use};
use super::section::{Placed, Position, Stretch};
use super::{Assembly, Listing, SymbolId, branches};
use crate::codec;
use crate::error::{Fault, Offset, Outcome};
use crate::instruction::{ExpressionId, Instruction, Operand, Symbolic};
use crate::print::describe;
use crate::rules::{Unknowns, compressed, misfit};
use crate::tables::{Edge, Encoding, Features, Rule, Tables};

/// An expansion may name further pseudo-instructions, up to this many in all.
pub const MAX_EXPANSIONS: u32 = 256;

/// What `.option` sets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode {
    pub features: Features,
    /// Each instruction is taken as it is written, and neither compressed nor made to reach further.
    pub is_exact: bool,
}

/// What an instruction has added, if the same can be added again without it.
pub enum Added<'a> {
    Bytes(&'a [u8]),
    Branch(Branch),
    Other,
}

impl Assembly {
    /// The instruction's operands must fit it.
    #[inline]
    pub fn instruction(
        &mut self,
        instruction: &Instruction,
        mode: Mode,
        at: Offset,
    ) -> Outcome<Added<'_>> {
        let start = self.start_instruction(at)?;
        let fixups = self.fixups.len();
        self.emit(instruction, mode, at, &mut 0)?;
        let section = self.sections.current_mut();
        let bytes = &section.bytes[start.offset as usize..];
        Ok(match section.stretches[start.stretches as usize..] {
            _ if self.fixups.len() > fixups => Added::Other,
            [] if self.listing == Listing::Unwanted => Added::Bytes(bytes),
            [Placed { stretch: Stretch::Branch(branch), .. }] if bytes.is_empty() => {
                Added::Branch(branch)
            }
            _ => Added::Other,
        })
    }

    #[inline]
    pub fn repeat_branch(&mut self, shape: Shape, target: ExpressionId, at: Offset) -> Outcome {
        self.start_instruction(at)?;
        self.branch(shape, target, at);
        Ok(())
    }

    #[inline]
    fn branch(&mut self, shape: Shape, target: ExpressionId, at: Offset) {
        let branch = Branch { shape, target, form: 0 };
        self.sections.branch(branch, self.shapes[branch].bytes.len(), at);
    }

    #[inline]
    pub fn repeat(&mut self, code: &[u8], at: Offset) -> Outcome {
        self.start_instruction(at)?;
        self.sections.current_mut().bytes.extend_from_slice(code);
        Ok(())
    }

    #[inline]
    fn start_instruction(&mut self, at: Offset) -> Outcome<Position> {
        self.sections.require_bytes(at)?;
        self.sections.raise_alignment(self.assembler.index().code_alignment);
        let here = self.sections.here();
        self.lines.note(here);
        Ok(here)
    }

    #[inline]
    fn emit(
        &mut self,
        instruction: &Instruction,
        mode: Mode,
        at: Offset,
        expansions: &mut u32,
    ) -> Outcome {
        let tables = self.assembler.tables();
        let info = tables.instruction(instruction.opcode);
        let Some(encoding) = info.encoding else {
            return self.expand(instruction, mode, at, expansions);
        };
        if mode.is_exact || info.compressions.is_empty() && info.relaxations.is_empty() {
            self.encode(instruction, encoding, at);
        } else if let Some(Target { expression: target, .. }) =
            branches::target(tables, instruction)
        {
            let shape = self.shapes.of(tables, mode.features, instruction, target);
            self.branch(shape, target, at);
        } else if let Some(short) = &compressed(tables, mode.features, instruction)
            && let Some(encoding) = tables.instruction(short.opcode).encoding
        {
            self.encode(short, encoding, at);
        } else {
            self.encode(instruction, encoding, at);
        }
        Ok(())
    }

    #[inline]
    fn encode(&mut self, instruction: &Instruction, encoding: &Encoding, at: Offset) {
        let position = self.sections.here();
        let word = codec::encode(self.assembler.tables(), encoding, &instruction.operands);
        let section = self.sections.current_mut();
        codec::append(word, encoding.size, &mut section.bytes);
        if self.listing == Listing::Wanted {
            section.instructions.push((position, encoding.size));
        }
        fixups_of(instruction, position, at).for_each(|fixup| self.fixups.push(fixup));
    }

    fn expand(
        &mut self,
        pseudo: &Instruction,
        mode: Mode,
        at: Offset,
        expansions: &mut u32,
    ) -> Outcome {
        let tables = self.assembler.tables();
        let info = tables.instruction(pseudo.opcode);
        let fault = |problem: &str| Fault::new(at, format!("`{}` {problem}", info.name));
        *expansions += 1;
        if *expansions > MAX_EXPANSIONS {
            return Err(fault("expands without end"));
        }
        let bind = |rule: &'static Rule| {
            Some((rule, rule.bind(tables, mode.features, pseudo, Unknowns::Admitted)?))
        };
        // An expansion that is not exact may count on being relaxed, which `.option exact` forbids.
        let mut exact = info.expansions.iter().filter(|rule| mode.is_exact && rule.is_exact);
        let found = exact.find_map(bind).or_else(|| info.expansions.iter().find_map(bind));
        let (rule, values) = found.ok_or_else(|| fault("has no expansion for these operands"))?;
        let start = self.sections.here();
        let mut edges: [Option<SymbolId>; 2] = [None; 2];
        let mode = Mode { is_exact: mode.is_exact || rule.is_exact, ..mode };
        for template in rule.to.get(tables) {
            let mut edge = |which: Edge| {
                let label = *edges[which as usize].get_or_insert_with(|| self.symbols.temporary());
                let expression = self.expressions.add(Expression::Symbol(label));
                Operand::Symbolic(Symbolic { expression, modifier: None })
            };
            let part = template.fill(tables, &values, &mut edge);
            let part = part.ok_or_else(|| fault("cannot be expanded for this operand"))?;
            check_part(tables, &part, at)?;
            self.emit(&part, mode, at, expansions)?;
        }
        for (label, position) in edges.into_iter().zip([start, self.sections.here()]) {
            if let Some(label) = label {
                self.symbols[label].definition = super::Definition::Label(position);
            }
        }
        Ok(())
    }
}

/// Checks an instruction that an alias or a rule has made.
pub fn check_part(tables: &Tables, part: &Instruction, at: Offset) -> Outcome {
    let Some(position) = misfit(tables, part, Unknowns::Admitted) else { return Ok(()) };
    let info = tables.instruction(part.opcode);
    let takes = describe(tables, info.kinds[position]);
    Err(Fault::new(at, format!("this stands for `{}`, which takes {takes}", info.name)))
}

/// One for each operand that is not known yet.
#[inline]
pub fn fixups_of(
    instruction: &Instruction,
    position: Position,
    at: Offset,
) -> impl Iterator<Item = Fixup> {
    (0..).zip(&instruction.operands).filter_map(move |(operand, value)| {
        let Operand::Symbolic(Symbolic { expression, modifier }) = *value else { return None };
        let of = Use::Operand { opcode: instruction.opcode, operand, modifier };
        Some(Fixup { position, expression, of, at })
    })
}
