//! The numbers and bits that terms stand for.

use super::{Nodes, Op, Term, TypeId, View};

/// An int that is too large to be inline is kept in three pieces of this width.
pub(super) const PIECE_BITS: u32 = 22;

impl Nodes {
    /// The number in a term of type `int`. See also [`Self::to_int`].
    #[inline]
    pub fn as_int(&self, term: Term) -> Option<i64> {
        if let View::SmallInt(value) = term.view() {
            return Some(value);
        }
        let pieces = self.operands_of(Op::WideInt, term)?;
        Some(pieces.iter().rfold(0, |value, piece| value << PIECE_BITS | piece.as_index() as i64))
    }

    /// The number that a bit, an int or fully known bits stand for.
    #[inline]
    pub fn to_int(&self, term: Term) -> Option<i64> {
        match term.small_number() {
            None if !term.is_open() => self.wide_to_int(term),
            number => number,
        }
    }

    fn wide_to_int(&self, term: Term) -> Option<i64> {
        match term.view() {
            View::SmallBits { value, .. } => Some(value as i64),
            View::Node => match self.operands_of(Op::Bits, term) {
                Some(_) if self[term].has_unknown_high_bit => None,
                Some(bits) => known_bits(&bits[..bits.len().min(64)]).map(|value| value as i64),
                None => self.as_int(term),
            },
            _ => None,
        }
    }

    /// The width of a term that is a row of bits, rather than an expression of that type.
    #[inline]
    pub fn bits_width(&self, term: Term) -> Option<usize> {
        match term.view() {
            View::SmallBits { width, .. } => Some(width as usize),
            _ => self.operands_of(Op::Bits, term).map(<[Term]>::len),
        }
    }

    /// One bit of a value, if that takes no new expression.
    #[inline]
    pub fn existing_bit(&self, term: Term, index: usize) -> Option<Term> {
        let of_number = |value: i64| Term::bit(index < 64 && value >> index & 1 == 1);
        match term.view() {
            View::Unset | View::Bit(_) => Some(term),
            View::SmallInt(value) => Some(of_number(value)),
            View::SmallBits { value, .. } => Some(of_number(value as i64)),
            View::Node => match self[term].op {
                Op::Bits => Some(self.operands(term).get(index).copied().unwrap_or(Term::UNSET)),
                Op::WideInt => self.as_int(term).map(of_number),
                _ if self[term].ty == TypeId::BIT && !self.gains_bit_suffix(term) => Some(term),
                _ => None,
            },
            _ => None,
        }
    }

    /// The result of `!and` or `!or`, if its first operand settles it.
    #[inline(always)]
    pub fn short_circuit(&self, op: Op, first: Term) -> Option<Term> {
        let decisive = if op == Op::And { 0 } else { -1 };
        if self.to_int(first)? == decisive { Term::small_int(decisive) } else { None }
    }

    /// LLVM prints these as `x{0}` even when they are single bits already.
    #[inline]
    pub(super) fn gains_bit_suffix(&self, term: Term) -> bool {
        term.is_open() && matches!(self[term].op, Op::Cond | Op::Foldl)
    }
}

/// The low 64 bits, if all the bits are known.
pub(super) fn known_bits(bits: &[Term]) -> Option<u64> {
    let mut value = 0;
    for bit in bits.iter().rev() {
        let View::Bit(is_set) = bit.view() else { return None };
        value = value << 1 | is_set as u64;
    }
    Some(value)
}
