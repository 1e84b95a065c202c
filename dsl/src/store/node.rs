//! The interned nodes behind compound values and expressions.

use std::ops::{Index, Range};

use super::{Mask, Op, RecordId, Term, TypeId};
use crate::id_index::{IdIndex, mix};
use crate::source::Site;
use crate::symbols::Symbol;

#[derive(Clone, Copy)]
pub struct Node {
    pub op: Op,
    pub(super) depth: u16,
    /// Whether it is a row of bits with one past the 64th that is not known.
    pub(super) has_unknown_high_bit: bool,
    pub ty: TypeId,
    /// The operands or, if their number varies, their start and count in the pool. An instance
    /// then has the def that it has become.
    pub inline: [Term; 3],
    pub mask: Mask,
    /// The size of the whole tree.
    pub parts: u32,
    /// Where it was first written. This is no part of its identity.
    pub site: Site,
    /// The pass that last rewrote it.
    pub rewritten_by: PassId,
    /// What that pass made of it.
    pub rewritten: Term,
}

/// Tells one pass of substitution from another. The default is no pass.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct PassId(u32);

impl PassId {
    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Node {
    /// Where the operands are in the pool, if their number varies.
    #[inline]
    pub fn pooled(&self) -> Range<usize> {
        let start = self.inline[0].0 as usize;
        start..start + self.inline[1].0 as usize
    }
}

#[derive(Clone, Default)]
pub struct Nodes {
    nodes: Vec<Node>,
    pool: Vec<Term>,
    table: IdIndex,
}

/// The node of a term that is known to have one.
impl Index<Term> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, term: Term) -> &Node {
        &self.nodes.as_slice()[term.as_index()]
    }
}

impl Nodes {
    #[inline]
    pub fn op(&self, term: Term) -> Option<Op> {
        if term.is_node() { Some(self[term].op) } else { None }
    }

    #[inline]
    pub fn mask(&self, term: Term) -> Mask {
        if term.is_open() { self[term].mask } else { Mask::NONE }
    }

    #[inline]
    pub fn operands(&self, term: Term) -> &[Term] {
        self.operands_in(&self[term])
    }

    #[inline]
    fn operands_in<'a>(&'a self, node: &'a Node) -> &'a [Term] {
        match node.op.arity() {
            Some(count) => &node.inline[..count],
            None => &self.pool[node.pooled()],
        }
    }

    /// The operands, if the term is a node of this kind.
    #[inline]
    pub fn operands_of(&self, op: Op, term: Term) -> Option<&[Term]> {
        if term.is_node() && self[term].op as u8 == op as u8 {
            Some(self.operands(term))
        } else {
            None
        }
    }

    #[inline]
    pub fn pool(&self) -> &[Term] {
        self.pool.as_slice()
    }

    pub fn variable_name(&self, term: Term) -> Option<Symbol> {
        self.op(term)?.is_variable().then(|| self[term].inline[0].symbol())
    }

    /// The text of a name that is a string, or an anonymous record's.
    #[inline]
    pub fn plain_name(&self, name: Term) -> Option<Symbol> {
        name.as_text().or_else(|| Some(self.operands_of(Op::AnonymousName, name)?[0].symbol()))
    }

    pub fn mentions(&self, term: Term, variable: Term) -> bool {
        term == variable
            || self.mask(term).meets(self.mask(variable))
                && self.operands(term).iter().any(|&operand| self.mentions(operand, variable))
    }

    /// Whether there is no `?` in the value, or directly in its bits or list.
    pub fn is_complete(&self, term: Term) -> bool {
        match self.op(term) {
            Some(Op::Bits | Op::List) => {
                self.operands(term).iter().all(|&part| self.is_complete(part))
            }
            _ => !term.is_unset(),
        }
    }

    /// Whether a term is a finished string, for `!strconcat`, or a finished list, for `!listconcat`.
    pub fn is_joinable(&self, op: Op, term: Term) -> bool {
        match op {
            Op::StrConcat => term.as_text().is_some(),
            _ => op == Op::ListConcat && !term.is_open() && self.op(term) == Some(Op::List),
        }
    }

    /// The def that `Class<...>` has become.
    #[inline]
    pub fn def_of(&self, instance: Term) -> Option<RecordId> {
        debug_assert!(self[instance].op == Op::Instance);
        self[instance].inline[2].as_def()
    }

    pub fn set_def_of(&mut self, instance: Term, def: Option<RecordId>) {
        debug_assert!(self[instance].op == Op::Instance);
        self.nodes[instance.as_index()].inline[2] = def.map_or(Term::UNSET, Term::def);
    }

    #[inline]
    pub fn remember(&mut self, term: Term, pass: PassId, result: Term) {
        let node = &mut self.nodes.as_mut_slice()[term.as_index()];
        node.rewritten_by = pass;
        node.rewritten = result;
    }

    #[inline]
    pub(super) fn find(&self, key: &Key<'_>) -> Option<Term> {
        let index = self.table.find(key.hash, |index| {
            let node = &self.nodes[index as usize];
            node.op == key.op
                && node.ty == key.ty
                && are_equal(self.operands_in(node), key.operands)
        })?;
        Some(Term::node(index, key.is_open))
    }

    /// Adds a node that is not there yet, and gives it its operands.
    #[inline]
    pub(super) fn insert(&mut self, key: &Key<'_>, mut node: Node) -> Term {
        let Key { operands, hash, is_open, .. } = *key;
        if node.op.arity().is_some() {
            node.inline[..operands.len()].copy_from_slice(operands);
        } else {
            node.inline = [Term(self.pool.len() as u32), Term(operands.len() as u32), Term::UNSET];
            self.pool.extend_from_slice(operands);
        }
        self.nodes.push(node);
        Term::node(self.table.push(hash), is_open)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.nodes.as_slice()) + size_of_val(self.pool.as_slice()) + self.table.bytes()
    }
}

/// What makes a node the one that it is.
pub(super) struct Key<'a> {
    pub op: Op,
    pub ty: TypeId,
    pub operands: &'a [Term],
    hash: u64,
    is_open: bool,
}

impl<'a> Key<'a> {
    #[inline]
    pub fn new(op: Op, ty: TypeId, operands: &'a [Term]) -> Self {
        let mut hash = mix(op as u64, ty.0.into());
        // Two at a time, since each step of the hash waits for the last.
        let (pairs, rest) = operands.as_chunks();
        let mut is_open = !op.is_data();
        for &[first, second] in pairs {
            hash = mix(hash, u64::from(first.0) << 32 | u64::from(second.0));
            is_open = is_open || first.is_open() || second.is_open();
        }
        if let [last] = rest {
            hash = mix(hash, last.0.into());
            is_open |= last.is_open();
        }
        Self { op, ty, operands, hash, is_open }
    }
}

/// Quicker than `==` for the few operands that most nodes have.
#[inline]
fn are_equal(left: &[Term], right: &[Term]) -> bool {
    match (left, right) {
        ([a], [b]) => a.0 == b.0,
        ([a, b], [c, d]) => a.0 == c.0 && b.0 == d.0,
        _ => left == right,
    }
}
