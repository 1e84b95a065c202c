//! The forms of an instruction whose target may be near or far.

use smallvec::{SmallVec, smallvec};

use super::section::Form;
use crate::instruction::{ExpressionId, Instruction, Operand, Symbolic};
use crate::rules::{Unknowns, compressed, misfit};
use crate::tables::{Edge, Features, Kind, Numbers, Rule, Tables};

pub type Sequence = SmallVec<[Instruction; 2]>;

const COMPRESSED: u8 = 0;
const AS_WRITTEN: u8 = 1;

/// The operand that is the distance to a label, and what it takes.
#[inline]
pub fn target(
    tables: &Tables,
    instruction: &Instruction,
) -> Option<(ExpressionId, &'static Numbers)> {
    let kinds = tables.instruction(instruction.opcode).kinds;
    instruction.operands.iter().zip(kinds).find_map(|pair| match pair {
        (&Operand::Symbolic(Symbolic { expression, modifier: None }), Kind::Number(numbers)) => {
            numbers.pc_bias.map(|_| (expression, numbers))
        }
        _ => None,
    })
}

pub fn size_of(tables: &Tables, opcode: u16) -> u8 {
    tables.instructions[usize::from(opcode)].encoding.as_ref().map_or(0, |encoding| encoding.size)
}

/// The instructions of one form, if there is such a form.
pub fn sequence(
    tables: &Tables,
    features: Features,
    branch: &Instruction,
    rank: u8,
) -> Option<Sequence> {
    match rank {
        COMPRESSED => compressed(tables, features, branch).map(|short| smallvec![short]),
        AS_WRITTEN => Some(smallvec![branch.clone()]),
        _ => {
            let relaxations = tables.instruction(branch.opcode).relaxations;
            relaxed(tables, features, branch, relaxations.get(usize::from(rank - AS_WRITTEN - 1))?)
        }
    }
}

fn relaxed(
    tables: &Tables,
    features: Features,
    branch: &Instruction,
    rule: &Rule,
) -> Option<Sequence> {
    let values = rule.bind(tables, features, branch, Unknowns::Admitted)?;
    let templates = rule.to.get(tables);
    let total: i64 =
        templates.iter().map(|template| i64::from(size_of(tables, template.opcode))).sum();
    let mut offset = 0;
    let instructions = templates.iter().map(|template| {
        let kinds = tables.instructions[usize::from(template.opcode)].kinds.get(tables).iter();
        let mut biases = kinds.filter_map(|kind| match kind {
            Kind::Number(numbers) => numbers.pc_bias,
            _ => None,
        });
        let base = offset + i64::from(biases.next().unwrap_or(0));
        offset += i64::from(size_of(tables, template.opcode));
        let distance = |edge| if edge == Edge::End { total - base } else { -base };
        let part = template.fill(tables, &values, &mut |edge| distance(edge).into());
        part.filter(|part| misfit(tables, part, Unknowns::Admitted).is_none())
    });
    instructions.collect()
}

/// The shortest form of at least this rank.
pub fn form_from(
    tables: &Tables,
    features: Features,
    branch: &Instruction,
    least: u8,
) -> Option<Form> {
    let relaxations = tables.instruction(branch.opcode).relaxations.len() as u8;
    (least..=AS_WRITTEN + relaxations).find_map(|rank| {
        let mut form = Form { rank, size: 0, reach: [i64::MIN, i64::MAX] };
        for instruction in sequence(tables, features, branch, rank)? {
            if let Some((_, numbers)) = target(tables, &instruction) {
                let base = i64::from(form.size) + i64::from(numbers.pc_bias.unwrap_or(0));
                form.reach = [numbers.least, numbers.most].map(|end| end.saturating_add(base));
            }
            form.size += size_of(tables, instruction.opcode.0);
        }
        Some(form)
    })
}
