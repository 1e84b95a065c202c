//! The types of values, how types relate, and conversions between them.

use super::record::Classes;
use super::{Op, RecordId, Store, Term, Type, TypeId, View};
use crate::source::Site;

impl Store {
    /// Only `?` has no type.
    #[inline]
    pub fn type_of(&self, term: Term) -> Option<TypeId> {
        Some(match term.view() {
            View::Unset => return None,
            View::Bit(_) => TypeId::BIT,
            View::SmallInt(_) => TypeId::INT,
            View::SmallBits { width, .. } => TypeId::bits(width as usize),
            View::String(_) | View::Code(_) => TypeId::STRING,
            View::Def(record) => self.lineages.type_of(&self.records[record].body),
            View::Node => self.nodes[term].ty,
        })
    }

    /// Whether every value of type `from` is one of type `to` as it stands.
    #[inline]
    pub fn is_subtype(&self, from: TypeId, to: TypeId) -> bool {
        from == to || self.is_proper_subtype(from, to)
    }

    fn is_proper_subtype(&self, from: TypeId, to: TypeId) -> bool {
        match (self.types.view(from), self.types.view(to)) {
            (Type::List(from), Type::List(to)) => self.is_subtype(from, to),
            (Type::Record(have), Type::Record(wanted)) => {
                wanted.iter().all(|&base| self.any_derives_from(have, base))
            }
            _ => false,
        }
    }

    /// Whether some values of type `from` convert to type `to`.
    pub fn is_convertible(&self, from: TypeId, to: TypeId) -> bool {
        from == to
            || match (self.types.view(from), self.types.view(to)) {
                (Type::Bit | Type::Bits(_), Type::Int)
                | (Type::Int, Type::Bit | Type::Bits(_))
                | (Type::Bit, Type::Bits(1))
                | (Type::Bits(1), Type::Bit) => true,
                (Type::List(from), Type::List(to)) => self.is_convertible(from, to),
                _ => self.is_subtype(from, to),
            }
    }

    /// The type that values of both types convert to.
    pub fn common_type(&mut self, first: TypeId, second: TypeId) -> Option<TypeId> {
        if first == second {
            return Some(first);
        }
        match (self.types.view(first), self.types.view(second)) {
            (Type::Record(first), Type::Record(second)) => {
                let classes = self.common_classes(first, second);
                Some(self.record_type(&classes))
            }
            _ if self.is_convertible(first, second) => Some(second),
            _ if self.is_convertible(second, first) => Some(first),
            (Type::List(first), Type::List(second)) => {
                let element = self.common_type(first, second)?;
                Some(self.list_type(element))
            }
            _ => None,
        }
    }

    fn common_classes(&self, first: &[RecordId], second: &[RecordId]) -> Classes {
        let mut common = Classes::new();
        let mut candidates = Classes::from_slice(first);
        while let Some(class) = candidates.pop() {
            if !self.any_derives_from(second, class) {
                candidates.extend_from_slice(self.lineages.parents(&self.records[class].body));
            } else if !common.contains(&class) {
                common.push(class);
            }
        }
        common
    }

    #[inline]
    fn any_derives_from(&self, classes: &[RecordId], base: RecordId) -> bool {
        classes
            .iter()
            .any(|&class| class == base || self.lineages.inherits(&self.records[class].body, base))
    }

    /// The value as type `to`, if it can be had now.
    pub fn convert(&mut self, term: Term, to: TypeId) -> Option<Term> {
        let Some(from) = self.type_of(term) else { return Some(term) };
        if from == to {
            return Some(term);
        }
        match (self.types.view(from), self.types.view(to)) {
            (Type::Bit | Type::Bits(_), Type::Int) => {
                self.nodes.to_int(term).map(|value| self.int(value))
            }
            (Type::Bit, Type::Bits(1)) => Some(self.bits(&[term])),
            (Type::Bits(1), Type::Bit) => self.nodes.bits_width(term).map(|_| self.bit(term, 0)),
            (Type::Int, Type::Bit) => match self.nodes.as_int(term)? {
                value @ (0 | 1) => Some(Term::bit(value == 1)),
                _ => None,
            },
            (Type::Int, Type::Bits(width)) => {
                let value = self.nodes.as_int(term)?;
                let fits =
                    width >= 64 || value >> width == 0 || (width > 0 && value >> (width - 1) == -1);
                fits.then(|| self.spread(term, width))
            }
            (Type::List(_), Type::List(element)) if self.nodes.op(term) == Some(Op::List) => {
                let mut elements = self.nodes.operands(term).to_vec();
                for each in &mut elements {
                    *each = self.convert(*each, element)?;
                }
                Some(self.make(Op::List, to, &elements, Site::default()))
            }
            _ => self.is_subtype(from, to).then_some(term),
        }
    }

    /// The value as type `to`, or a `!cast` that may yet give it.
    #[inline]
    pub fn cast(&mut self, term: Term, to: TypeId) -> Option<Term> {
        match self.type_of(term) {
            Some(from) if !self.is_subtype(from, to) => self.cast_from(from, term, to),
            _ => Some(term),
        }
    }

    #[inline(never)]
    fn cast_from(&mut self, from: TypeId, term: Term, to: TypeId) -> Option<Term> {
        self.convert(term, to).or_else(|| {
            self.is_convertible(from, to).then(|| self.make(Op::Cast, to, &[term], Site::default()))
        })
    }

    /// The value as a field of type `ty` holds it: cast and, for `bits`, split so that each can be set.
    #[inline]
    pub fn fit_field(&mut self, term: Term, ty: TypeId) -> Option<Term> {
        let term = self.cast(term, ty)?;
        Some(match ty.width() {
            Some(width) if self.nodes.bits_width(term).is_none() => self.spread(term, width),
            _ => term,
        })
    }

    fn spread(&mut self, term: Term, width: usize) -> Term {
        if let View::SmallInt(value) = term.view()
            && width <= Term::SMALL_BITS_WIDTH as usize
        {
            return Term::small_bits(width as u32, value as u32);
        }
        let bits: Vec<Term> = (0..width).map(|index| self.bit(term, index)).collect();
        self.bits(&bits)
    }
}
