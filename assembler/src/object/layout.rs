//! Gives each stretch its size, and so each label its address.

use super::Assembly;
use super::branches::{Branch, Shapes};
use super::expression::{Distances, Evaluator};
use super::section::{Layout, MAX_BYTES, Placed, Position, Section, SectionId, Stretch, too_large};
use crate::error::{Fault, Outcome};
use crate::instruction::ExpressionId;

/// Branches can be made to push each other out of reach one by one. After this many rounds, all
/// take their longest forms.
const PATIENT_ROUNDS: u32 = 32;
const LONGEST_LEB128: u64 = 10;

/// Branches and numbers start at their shortest, and only grow.
pub fn settle(assembly: &mut Assembly) -> Outcome<Layout> {
    for round in 0.. {
        let layout = measure(assembly)?;
        let evaluator =
            Evaluator::new(&assembly.expressions, &assembly.symbols, Distances::LaidOut(&layout));
        let grower = Grower {
            shapes: &assembly.shapes,
            evaluator,
            layout: &layout,
            is_patient: round < PATIENT_ROUNDS,
        };
        let mut has_grown = false;
        for section in assembly.sections.ids() {
            for (stretches, placed) in (0..).zip(&mut assembly.sections[section].stretches) {
                has_grown |=
                    grower.grow(placed, Position { section, offset: placed.offset, stretches })?;
            }
        }
        if !has_grown {
            return Ok(layout);
        }
    }
    unreachable!("nothing grows after it has taken its longest form")
}

fn measure(assembly: &mut Assembly) -> Outcome<Layout> {
    let mut room = MAX_BYTES;
    let shifts = assembly.sections.ids().map(|id| shifts(&mut assembly.sections[id], &mut room));
    Ok(Layout { shifts: shifts.collect::<Outcome<_>>()? })
}

fn shifts(section: &mut Section, room: &mut u64) -> Outcome<Vec<u64>> {
    let most = if section.header.is_virtual() { 1 << 62 } else { *room };
    let mut shifts = Vec::with_capacity(section.stretches.len() + 1);
    let mut shift = 0;
    shifts.push(shift);
    for placed in &mut section.stretches {
        if let Stretch::Align { bytes, most, .. } = placed.stretch {
            let gap = (shift + u64::from(placed.offset)).wrapping_neg() % bytes;
            placed.size = if gap <= most { gap } else { 0 };
        }
        shift = shift
            .checked_add(placed.size)
            .filter(|&it| it <= most)
            .ok_or_else(|| too_large(placed.at))?;
        shifts.push(shift);
    }
    if !section.header.is_virtual() {
        *room -= shift;
    }
    Ok(shifts)
}

struct Grower<'g> {
    shapes: &'g Shapes,
    evaluator: Evaluator<'g>,
    layout: &'g Layout,
    is_patient: bool,
}

impl Grower<'_> {
    /// Whether the stretch had to change.
    fn grow(&self, placed: &mut Placed, position: Position) -> Outcome<bool> {
        let before = placed.size;
        match &mut placed.stretch {
            Stretch::Branch(branch) => {
                let form = self.form_for(*branch, position);
                let old = std::mem::replace(&mut branch.form, form);
                placed.size = self.shapes[*branch].bytes.len() as u64;
                Ok(form != old)
            }
            &mut Stretch::Leb128 { expression, is_signed } => {
                let number = leb128_value(&self.evaluator, expression)
                    .map_err(|it| Fault::new(placed.at, it))?;
                let bits = match is_signed {
                    true => 65 - (number ^ number >> 63).leading_zeros(),
                    false => 64 - number.leading_zeros(),
                };
                let needed =
                    if self.is_patient { bits.div_ceil(7).max(1).into() } else { LONGEST_LEB128 };
                placed.size = before.max(needed);
                Ok(placed.size != before)
            }
            Stretch::Align { .. } | Stretch::Fill { .. } => Ok(false),
        }
    }

    /// The shortest that reaches and is no shorter than the branch is, or else the longest.
    #[inline]
    fn form_for(&self, branch: Branch, position: Position) -> u8 {
        let forms = &self.shapes[branch.shape];
        let longest = forms.len() as u8 - 1;
        if branch.form == longest || !self.is_patient {
            return longest;
        }
        let target = local_address(&self.evaluator, self.layout, branch.target, position.section);
        let Some(target) = target else { return longest };
        let distance = target.wrapping_sub(self.layout.address(position).cast_signed());
        let reaches = |&form: &u8| forms[usize::from(form)].reaches(distance);
        (branch.form..longest).find(reaches).unwrap_or(longest)
    }
}

pub fn leb128_value(
    evaluator: &Evaluator<'_>,
    expression: ExpressionId,
) -> Result<i64, &'static str> {
    evaluator
        .evaluate(expression)?
        .constant()
        .ok_or("a number of variable length cannot be left to the linker")
}

/// How far into `section` an expression is, if it is there and no linker can move it elsewhere.
#[inline]
pub fn local_address(
    evaluator: &Evaluator<'_>,
    layout: &Layout,
    expression: ExpressionId,
    section: SectionId,
) -> Option<i64> {
    let value = evaluator.evaluate(expression).ok().filter(|value| value.minus.is_none())?;
    let symbol = value.plus.filter(|&symbol| evaluator.symbols[symbol].is_settled())?;
    let (position, past) = evaluator.place(symbol).filter(|(it, _)| it.section == section)?;
    Some(layout.address(position).cast_signed().wrapping_add(past).wrapping_add(value.constant))
}
