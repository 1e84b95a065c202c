//! Classes and defs, finished or not.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use smallvec::SmallVec;

use super::layout::LayoutId;
use super::lineage::LineageId;
use super::provenance::{ChainId, HistoryId};
use super::{Referent, Term, TypeId};
use crate::source::Span;
use crate::symbols::Symbol;

/// Identifies a class or def within its [`Records`](crate::Records). Ids rise in order of definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub(crate) u32);

impl RecordId {
    /// A small number, fit to index a table.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The few classes that make up a type.
pub(super) type Classes = SmallVec<[RecordId; 8]>;

/// What a record passes on to those that derive from it.
#[derive(Clone, Default)]
pub struct Body {
    pub layout: LayoutId,
    pub lineage: LineageId,
    pub history: HistoryId,
    /// One for each field of the layout that this record has.
    pub values: Vec<Term>,
    pub checks: Vec<Check>,
}

/// An `assert`, or a `dump` if it has no condition.
#[derive(Clone, Copy)]
pub struct Check {
    pub condition: Option<Term>,
    pub message: Term,
    pub span: Span,
}

#[derive(Clone)]
pub struct RecordData {
    /// A string once the record is finished.
    pub name: Term,
    pub is_anonymous: bool,
    pub span: Span,
    /// Where the list of parents ends.
    pub header_end: u32,
    pub chain: ChainId,
    pub body: Body,
    /// Present for a class.
    pub signature: Option<Arc<Signature>>,
}

impl RecordData {
    pub fn new(name: Term, span: Span) -> Self {
        Self {
            name,
            is_anonymous: false,
            span,
            header_end: span.end,
            chain: ChainId::default(),
            body: Body::default(),
            signature: None,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(self.body.values.as_slice())
            + size_of_val(self.body.checks.as_slice())
    }
}

/// The template arguments of a class or multiclass.
#[derive(Clone)]
pub struct Signature {
    pub owner: Symbol,
    pub span: Span,
    /// The variable for the implicit argument `NAME`.
    pub name: Term,
    pub parameters: Vec<Parameter>,
}

/// The position or qualified name of each template argument given, followed by its value.
pub type Arguments = SmallVec<[Term; 16]>;

impl Signature {
    /// Which parameter an argument is for, given the key before it in [`Arguments`].
    #[inline]
    pub fn position(&self, key: Term) -> usize {
        let Some(name) = key.as_text() else { return key.as_index() };
        let position = self.parameters.iter().position(|parameter| parameter.qualified == name);
        // A class that was only declared has since gained parameters, but none is ever lost.
        position.expect("arguments were checked against the parameters")
    }
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Symbol,
    /// The name after its owner's, as in `Class:name`.
    pub qualified: Symbol,
    pub ty: TypeId,
    pub variable: Term,
    pub default: Term,
    pub is_required: bool,
    pub span: Span,
}

impl Parameter {
    #[inline]
    pub fn referent(&self) -> Referent {
        Referent::Variable { declared: self.span, value: self.variable }
    }
}

/// Every class and def, in order of definition.
#[derive(Clone, Default)]
pub struct RecordTable {
    records: Vec<RecordData>,
}

impl RecordTable {
    pub fn add(&mut self, record: RecordData) -> RecordId {
        self.records.push(record);
        RecordId(self.records.len() as u32 - 1)
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.records.truncate(len);
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = RecordId> + Clone + use<> {
        (0..self.records.len() as u32).map(RecordId)
    }

    pub fn signature(&self, class: RecordId) -> &Arc<Signature> {
        self[class].signature.as_ref().expect("a class has a signature")
    }
}

impl Index<RecordId> for RecordTable {
    type Output = RecordData;

    #[inline]
    fn index(&self, id: RecordId) -> &RecordData {
        &self.records.as_slice()[id.index()]
    }
}

impl IndexMut<RecordId> for RecordTable {
    #[inline]
    fn index_mut(&mut self, id: RecordId) -> &mut RecordData {
        &mut self.records.as_mut_slice()[id.index()]
    }
}
