//! Remembers the lines that the assembler has written. Finding an instruction's alias or expansion
//! takes a search, and most instructions of a module differ from an earlier one in a label at most.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::machine::Operand;
use crate::tables::{Features, Opcode};

/// A compiler that is used for module after module starts afresh beyond this.
const MOST_LINES: usize = 1 << 16;

/// All of an instruction but its address, as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape(u128);

#[derive(Debug, Default)]
pub(crate) struct KnownLines {
    /// Those that the lines were written for.
    features: Features,
    /// The parts of `text` before the address and after it.
    by_shape: FxHashMap<Shape, [Range<u32>; 2]>,
    text: String,
}

/// Whether the assembler is given an operand as it is, and not as the text of an address.
#[inline]
pub(super) fn is_plain(operand: Operand) -> bool {
    matches!(operand, Operand::Physical(_) | Operand::Int(_) | Operand::Float(..))
}

impl Shape {
    /// The shape and the address of an instruction that has few operands, and one address at most.
    #[inline]
    pub fn of(opcode: Opcode, operands: &[Operand]) -> Option<(Self, Option<Operand>)> {
        const OPERAND_BITS: u32 = 2 + u32::BITS;
        const MOST_OPERANDS: usize = ((u128::BITS - u16::BITS) / OPERAND_BITS) as usize;
        if operands.len() > MOST_OPERANDS {
            return None;
        }
        let mut bits = u128::from(opcode.0);
        let mut address = None;
        for &operand in operands {
            let (kind, value): (u64, u32) = match operand {
                Operand::Physical(register) => (1, register.0.into()),
                Operand::Int(number) => (2, i32::try_from(number).ok()?.cast_unsigned()),
                _ if is_plain(operand) || address.replace(operand).is_some() => return None,
                _ => (3, operand.modifier().map_or(u32::MAX, u32::from)),
            };
            bits = bits << OPERAND_BITS | u128::from(kind << u32::BITS | u64::from(value));
        }
        // The opcode is then in the same place, however many operands there are.
        Some((Self(bits << (OPERAND_BITS * (MOST_OPERANDS - operands.len()) as u32)), address))
    }
}

/// A copy of a function has no use for them.
impl Clone for KnownLines {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl KnownLines {
    pub(in crate::cpu) fn prepare(&mut self, features: Features) {
        if self.features != features || self.by_shape.len() > MOST_LINES {
            *self = Self { features, ..Self::default() };
        }
    }

    /// The text before the address and after it. Without an address, all is before.
    #[inline]
    pub(super) fn recall(&self, shape: Shape) -> Option<[&str; 2]> {
        let [before, after] = self.by_shape.get(&shape)?;
        let part = |range: &Range<u32>| &self.text[range.start as usize..range.end as usize];
        Some([part(before), part(after)])
    }

    /// It is forgotten unless `address` is empty, or there is no doubt where it stands in `lines`.
    pub(super) fn remember(&mut self, shape: Shape, lines: &str, address: &str) {
        let hole = match address {
            "" => lines.len(),
            _ => {
                let bytes = lines.as_bytes().windows(address.len());
                let mut places =
                    bytes.enumerate().filter(|(_, it)| it.iter().eq(address.as_bytes()));
                let (Some((only, _)), None) = (places.next(), places.next()) else { return };
                only
            }
        };
        let parts = [&lines[..hole], &lines[hole + address.len()..]].map(|part| {
            let start = self.text.len() as u32;
            self.text.push_str(part);
            start..self.text.len() as u32
        });
        self.by_shape.insert(shape, parts);
    }
}
