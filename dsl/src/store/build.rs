//! Building values, types and lineages, each within its limits.

use super::node::{Key, Node};
use super::number::{PIECE_BITS, known_bits};
use super::record::Classes;
use super::{Body, Mask, Op, PassId, RecordId, Store, Term, TypeId};
use crate::limits::{self, Limit};
use crate::source::Site;
use crate::symbols::Symbol;

impl Store {
    /// Interns a node as it stands, without evaluating it.
    pub fn make(&mut self, op: Op, ty: TypeId, operands: &[Term], site: Site) -> Term {
        self.budget.spend(operands.len());
        let key = Key::new(op, ty, operands);
        match self.nodes.find(&key) {
            Some(known) => known,
            None => self.add_node(&key, site),
        }
    }

    fn add_node(&mut self, key: &Key<'_>, site: Site) -> Term {
        let Key { op, ty, operands, .. } = *key;
        let mut mask = self.own_mask(op, ty, operands);
        let mut depth = 0;
        let mut parts = 1;
        for &operand in operands {
            if operand.is_node() {
                let node = &self.nodes[operand];
                mask |= node.mask;
                depth = if node.depth > depth { node.depth } else { depth };
            }
            parts += self.parts(operand);
        }
        if depth as usize >= limits::NESTING {
            self.budget.exceed(Limit::Nesting);
        } else if parts > limits::VALUE_PARTS as u64 {
            self.budget.exceed(Limit::ValueParts);
        } else if operands.len() > limits::ELEMENTS {
            self.budget.exceed(Limit::Elements);
        }

        let node = Node {
            op,
            depth: depth.saturating_add(1),
            has_unknown_high_bit: op == Op::Bits
                && operands.get(64..).is_some_and(|high| known_bits(high).is_none()),
            ty,
            inline: [Term::UNSET; 3],
            mask,
            parts: parts.min(u32::MAX as u64) as u32,
            site,
            rewritten_by: PassId::default(),
            rewritten: Term::UNSET,
        };
        self.nodes.insert(key, node)
    }

    fn own_mask(&self, op: Op, ty: TypeId, operands: &[Term]) -> Mask {
        match op {
            Op::Local => Mask::local(operands[0].symbol()),
            Op::Bound => Mask::bound(operands[0].symbol()),
            Op::ClassArgument => Mask::CLASS_ARGUMENT,
            Op::MulticlassArgument => Mask::MULTICLASS_ARGUMENT,
            Op::AnonymousName => Mask::ANONYMOUS_NAME,
            Op::Deferred => Mask::DEFERRED,
            Op::Foreach | Op::Filter | Op::Sort | Op::Foldl => Mask::BINDER,
            Op::Exists | Op::Instances => Mask::LOOKUP,
            Op::Cast if self.types.is_record(ty) => Mask::LOOKUP,
            Op::And | Op::Or if self.nodes.short_circuit(op, operands[0]).is_some() => {
                Mask::UNSTABLE
            }
            Op::Bits if operands.iter().any(|&bit| self.nodes.gains_bit_suffix(bit)) => {
                Mask::UNSTABLE
            }
            _ => Mask::NONE,
        }
    }

    #[inline]
    pub fn int(&mut self, value: i64) -> Term {
        Term::small_int(value).unwrap_or_else(|| {
            let piece = |index: u32| value as u64 >> (index * PIECE_BITS) & ((1 << PIECE_BITS) - 1);
            let pieces = [0, 1, 2].map(|index| Term::index(piece(index) as usize));
            self.make(Op::WideInt, TypeId::INT, &pieces, Site::default())
        })
    }

    pub fn string(&mut self, text: &str) -> Term {
        self.budget.spend(text.len() / 8);
        if text.len() > limits::STRING_BYTES {
            self.budget.exceed(Limit::StringBytes);
        }
        Term::string(self.symbols.intern(text))
    }

    /// Joins strings. The result is code if any of them is.
    #[inline]
    pub fn join(&mut self, texts: impl Iterator<Item = Term> + Clone) -> Term {
        let mut length = 0;
        let mut is_code = false;
        let mut longest = Symbol::EMPTY;
        let mut longest_length = 0;
        for text in texts.clone() {
            let own_length = self.symbols.len_of(text.symbol());
            length += own_length;
            is_code |= text.is_code();
            if own_length > longest_length {
                longest = text.symbol();
                longest_length = own_length;
            }
        }
        self.budget.spend(length / 8);
        if length > limits::STRING_BYTES {
            self.budget.exceed(Limit::StringBytes);
        } else if length > longest_length {
            return Term::text(self.symbols.concat(texts.map(Term::symbol)), is_code);
        }
        Term::text(longest, is_code)
    }

    /// Joins one or more joinable terms at once. Two at a time would take quadratic time.
    pub fn join_all(&mut self, op: Op, parts: &[Term]) -> Term {
        if op == Op::StrConcat {
            return self.join(parts.iter().copied());
        }
        let elements = parts.iter().flat_map(|&part| self.nodes.operands(part));
        let elements: Vec<Term> = elements.copied().take(limits::ELEMENTS + 1).collect();
        self.make(Op::List, self.nodes[parts[0]].ty, &elements, Site::default())
    }

    pub fn local(&mut self, name: Symbol, ty: TypeId) -> Term {
        self.make(Op::Local, ty, &[Term::string(name)], Site::default())
    }

    pub fn anonymous_name(&mut self, text: Term) -> Term {
        self.make(Op::AnonymousName, TypeId::STRING, &[text], Site::default())
    }

    pub fn list(&mut self, element: TypeId, elements: &[Term]) -> Term {
        let ty = self.list_type(element);
        self.make(Op::List, ty, elements, Site::default())
    }

    /// Takes the least significant bit first.
    pub fn bits(&mut self, bits: &[Term]) -> Term {
        if bits.len() <= Term::SMALL_BITS_WIDTH as usize
            && let Some(value) = known_bits(bits)
        {
            return Term::small_bits(bits.len() as u32, value as u32);
        }
        self.make(Op::Bits, TypeId::bits(bits.len()), bits, Site::default())
    }

    #[inline]
    pub fn bit(&mut self, term: Term, index: usize) -> Term {
        match self.nodes.existing_bit(term, index) {
            Some(bit) => bit,
            None => self.make(Op::BitOf, TypeId::BIT, &[term, Term::index(index)], Site::default()),
        }
    }

    /// Takes the operator and then the arguments, each followed by its name or `?`.
    pub fn dag(&mut self, parts: &[Term]) -> Term {
        self.make(Op::Dag, TypeId::DAG, parts, Site::default())
    }

    pub fn list_type(&mut self, element: TypeId) -> TypeId {
        self.types.list_of(element, &mut self.budget)
    }

    pub fn class_type(&mut self, class: RecordId) -> TypeId {
        self.types.record_of(&[class])
    }

    pub fn record_type(&mut self, classes: &[RecordId]) -> TypeId {
        let mut sorted = Classes::from_slice(classes);
        sorted.sort_by_key(|&class| self.name_of(class));
        self.types.record_of(&sorted)
    }

    pub fn add_parent(&mut self, body: &mut Body, class: RecordId) {
        if let Some(known) = self.lineages.extension(body, class) {
            body.lineage = known;
            return;
        }
        let ty = self.record_type(&[self.lineages.parents(body), &[class]].concat());
        self.lineages.extend(body, class, &self.records[class].body, ty);
        if self.lineages.superclasses(body).len() > limits::SUPERCLASSES {
            self.budget.exceed(Limit::Superclasses);
        }
    }
}
