//! The forms of an instruction whose target may be near or far.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::codec;
use crate::instruction::{ExpressionId, Instruction, Operand, Symbolic};
use crate::rules::{Unknowns, compressed, misfit};
use crate::tables::{Edge, Features, Kind, Numbers, Rule, Tables};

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
    /// The least and the greatest distance from its start that it reaches.
    pub reach: [i64; 2],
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
        let mut form = Self { bytes: Vec::new(), parts: Vec::new(), reach: [i64::MIN, i64::MAX] };
        for part in sequence {
            let start = form.bytes.len();
            if let Some((_, numbers)) = target(tables, &part) {
                let base = start as i64 + i64::from(numbers.pc_bias.unwrap_or(0));
                form.reach = [numbers.least, numbers.most].map(|end| end.saturating_add(base));
            }
            let encoding = tables.instruction(part.opcode).encoding;
            let encoding = encoding.expect("the generator holds a relaxation to real instructions");
            codec::append(
                codec::encode(tables, encoding, &part.operands),
                encoding.size,
                &mut form.bytes,
            );
            form.parts.push((part, start..form.bytes.len()));
        }
        form
    }
}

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
