//! The forms of an instruction whose target may be near or far.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::codec;
use crate::instruction::{ExpressionId, Instruction, Operand, Symbolic};
use crate::rules::{Unknowns, compressed, misfit};
use crate::tables::{Edge, Features, Field, Kind, Numbers, Rule, Tables};

type Sequence = SmallVec<[Instruction; 2]>;

/// What a shape names in the place of a branch's target.
pub const TARGET: ExpressionId = ExpressionId(u32::MAX);

/// An instruction whose form depends on how far its target is.
#[derive(Clone, Copy)]
pub struct Branch {
    pub shape: Shape,
    pub target: ExpressionId,
    /// A position among the forms of its shape.
    pub form: u8,
}

/// All of a branch but its target. A program has few, so each is encoded once.
#[derive(Clone, Copy)]
pub struct Shape(u32);

#[derive(Default)]
pub struct Shapes {
    known: FxHashMap<(Instruction, Features), Shape>,
    /// By shape, from the shortest up.
    forms: Vec<Vec<Form>>,
}

/// One of the ways to write a branch.
pub struct Form {
    pub bytes: Vec<u8>,
    /// Each instruction, and which of the bytes are its own.
    pub parts: Vec<(Instruction, Range<usize>)>,
    /// Where it holds the distance to its target. Without that, it reaches everywhere.
    aim: Option<Aim>,
    /// Whether that distance is all that it lacks.
    is_otherwise_whole: bool,
}

struct Aim {
    field: &'static Field,
    numbers: &'static Numbers,
    /// The bytes of the instruction that has the field.
    bytes: Range<usize>,
}

impl Shapes {
    pub fn of(
        &mut self,
        tables: &Tables,
        features: Features,
        branch: &Instruction,
        target: ExpressionId,
    ) -> Shape {
        let key = (branch.replacing(target, TARGET), features);
        *self.known.entry(key).or_insert_with_key(|(branch, _)| {
            let short = compressed(tables, features, branch).map(|short| smallvec![short]);
            let rules = tables.instruction(branch.opcode).relaxations.iter();
            let long = rules.filter_map(|rule| relaxed(tables, features, branch, rule));
            let all = short.into_iter().chain([smallvec![branch.clone()]]).chain(long);
            self.forms.push(all.map(|sequence| Form::new(tables, sequence)).collect());
            Shape(self.forms.len() as u32 - 1)
        })
    }
}

impl Index<Shape> for Shapes {
    type Output = [Form];

    #[inline]
    fn index(&self, shape: Shape) -> &[Form] {
        &self.forms[shape.0 as usize]
    }
}

impl Index<Branch> for Shapes {
    type Output = Form;

    #[inline]
    fn index(&self, branch: Branch) -> &Form {
        &self[branch.shape][usize::from(branch.form)]
    }
}

impl Form {
    fn new(tables: &Tables, sequence: Sequence) -> Self {
        let is_otherwise_whole = sequence.iter().flat_map(Instruction::expressions).count() == 1;
        let parts = Vec::with_capacity(sequence.len());
        let mut form = Self { bytes: Vec::new(), parts, aim: None, is_otherwise_whole };
        for part in sequence {
            let encoding = tables.instruction(part.opcode).encoding;
            let encoding = encoding.expect("the generator holds a relaxation to real instructions");
            let bytes = form.bytes.len()..form.bytes.len() + usize::from(encoding.size);
            codec::append(
                codec::encode(tables, encoding, &part.operands),
                encoding.size,
                &mut form.bytes,
            );
            if let Some(Target { operand, numbers, .. }) = target(tables, &part) {
                let field = &encoding.fields.get(tables)[operand];
                form.aim = Some(Aim { field, numbers, bytes: bytes.clone() });
            }
            form.parts.push((part, bytes));
        }
        form
    }

    /// Whether its target may be this far from its start.
    #[inline]
    pub fn reaches(&self, distance: i64) -> bool {
        self.aim.as_ref().is_none_or(|aim| aim.number_for(distance).is_some())
    }

    /// Puts a distance from its start in a copy of its bytes, if that completes them.
    #[inline]
    pub fn fill(&self, distance: i64, copy: &mut [u8]) -> bool {
        let Some(aim) = self.aim.as_ref().filter(|_| self.is_otherwise_whole) else { return false };
        let Some(number) = aim.number_for(distance) else { return false };
        aim.field.fill(number, &mut copy[aim.bytes.clone()]);
        true
    }
}

impl Aim {
    /// What the field holds for a distance from the form's start, if it can hold that.
    #[inline]
    fn number_for(&self, distance: i64) -> Option<i64> {
        let base = self.bytes.start as i64 + i64::from(self.numbers.pc_bias.unwrap_or(0));
        Some(distance.wrapping_sub(base)).filter(|&number| self.numbers.contains(number))
    }
}

/// The operand that is the distance to a label.
pub struct Target {
    pub expression: ExpressionId,
    operand: usize,
    numbers: &'static Numbers,
}

#[inline]
pub fn target(tables: &Tables, instruction: &Instruction) -> Option<Target> {
    let kinds = tables.instruction(instruction.opcode).kinds;
    instruction.operands.iter().zip(kinds).enumerate().find_map(|(operand, pair)| match pair {
        (&Operand::Symbolic(Symbolic { expression, modifier: None }), Kind::Number(numbers)) => {
            numbers.pc_bias.map(|_| Target { expression, operand, numbers })
        }
        _ => None,
    })
}

fn size_of(tables: &Tables, opcode: u16) -> u8 {
    tables.instructions[usize::from(opcode)].encoding.as_ref().map_or(0, |encoding| encoding.size)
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
