//! Turns an instruction into its bits, and bits into an instruction.

use crate::instruction::{Instruction, Opcode, Operand, Operands, Register, zeros};
use crate::tables::{Decoder, Encoding, Features, Field, InstInfo, Kind, Node, Tables};

/// The most bytes of an instruction.
pub const LONGEST: usize = 16;

/// The first bytes as one little-endian number, with zeros for those that are missing.
#[inline]
pub fn word_at(bytes: &[u8]) -> u128 {
    u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; LONGEST];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    }))
}

fn low_bits(count: u8) -> u64 {
    u64::MAX >> (64 - count)
}

impl Field {
    /// The bits of the instruction that hold a value.
    #[inline]
    pub(crate) fn scatter(&self, value: i64) -> u128 {
        let placed = self
            .runs
            .iter()
            .map(|run| u128::from((value >> run.from) as u64 & low_bits(run.length)) << run.to);
        placed.fold(0, |word, bits| word | bits)
    }

    /// Puts a value in the bytes of an instruction that has zeros in its place.
    #[inline]
    pub(crate) fn fill(&self, value: i64, bytes: &mut [u8]) {
        bytes
            .iter_mut()
            .zip(self.scatter(value).to_le_bytes())
            .for_each(|(byte, bits)| *byte |= bits);
    }

    #[inline]
    fn gather(&self, word: u128) -> i64 {
        let held = self
            .runs
            .iter()
            .map(|run| ((word >> run.to) as u64 & low_bits(run.length)) << run.from);
        let held = held.fold(0, |value, bits| value | bits) as i64;
        self.sign.map_or(held | self.implied, |sign| held << (63 - sign) >> (63 - sign))
    }

    /// The first byte of the instruction that holds some of it.
    pub(crate) fn first_byte(&self) -> u8 {
        self.runs.iter().map(|run| run.to / 8).min().unwrap_or(0)
    }
}

/// The bits of an instruction whose operands fit it. One that is not known yet gets zeros.
#[inline]
pub fn encode(tables: &Tables, encoding: &Encoding, operands: &[Operand]) -> u128 {
    let fields =
        encoding.fields.get(tables).iter().zip(operands).map(|(field, operand)| match *operand {
            _ if field.runs.is_empty() => 0,
            Operand::Register(it) => {
                field.scatter(tables.registers[usize::from(it.0)].encoding.into())
            }
            Operand::Number(number) => field.scatter(number),
            Operand::Symbolic(_) => 0,
        });
    fields.fold(encoding.fixed_bits, |word, bits| word | bits)
}

#[inline]
pub fn append(word: u128, size: u8, out: &mut Vec<u8>) {
    // A copy of fixed length needs no call.
    let end = out.len() + usize::from(size);
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(end);
}

/// The instruction that `bytes` start with, and its size.
#[inline]
pub fn decode(
    tables: &Tables,
    features: Features,
    decoder: &Decoder,
    bytes: &[u8],
) -> Option<(Instruction, usize)> {
    let word = word_at(bytes);
    let mut node = &decoder.nodes[0];
    let candidates = loop {
        match *node {
            Node::Switch { shift, width, first } => {
                let chosen = (word >> shift) as u64 & low_bits(width);
                node = &decoder.nodes[first as usize + chosen as usize];
            }
            Node::Candidates(candidates) => break candidates.get(tables),
        }
    };
    candidates.iter().find_map(|&opcode| {
        let info = tables.instruction(Opcode(opcode));
        let encoding = info.encoding?;
        let size = usize::from(encoding.size);
        let is_it = word & encoding.fixed_mask == encoding.fixed_bits
            && size <= bytes.len()
            && features.meet(*info.needs);
        let operands = is_it.then(|| operands_in(info, encoding.fields.get(tables), word))??;
        let is_whole = || encode(tables, encoding, &operands) == word_at(&bytes[..size]);
        (!encoding.has_repeats || is_whole())
            .then_some((Instruction { opcode: Opcode(opcode), operands }, size))
    })
}

#[inline]
fn operands_in(info: InstInfo, fields: &[Field], word: u128) -> Option<Operands> {
    let mut operands = zeros(info.kinds.len());
    for ((operand, field), kind) in operands.iter_mut().zip(fields).zip(info.kinds) {
        let value = field.gather(word);
        *operand = match kind {
            Kind::Register(_) => match *field.registers.get(value as usize)? {
                Field::NO_REGISTER => return None,
                register => Register(register).into(),
            },
            Kind::Number(numbers) => numbers.contains(value).then_some(value)?.into(),
            Kind::Ignored => Operand::ZERO,
        };
    }
    copy_ties(info, &mut operands);
    Some(operands)
}

#[inline]
pub fn copy_ties(info: InstInfo, operands: &mut [Operand]) {
    for &(input, result) in info.ties {
        operands[usize::from(input)] = operands[usize::from(result)];
    }
}
