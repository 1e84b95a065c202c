//! Everything that evaluation builds, in arenas: names, types, values and records.
//!
//! Names, types and values are interned, so each is a `u32` and equality is identity. Each arena
//! answers for itself, and the [`Store`] does what takes several of them. It knows how values
//! convert and print, but not how they are evaluated.

mod budget;
mod build;
mod damage;
mod describe;
mod globals;
mod layout;
mod lineage;
mod listing;
mod mask;
mod mentions;
mod node;
mod number;
mod op;
mod print;
mod provenance;
mod record;
mod term;
mod types;
mod typing;

pub use budget::Budget;
pub use damage::Damage;
pub use layout::FieldInfo;
pub use listing::Listing;
pub use mask::Mask;
pub use mentions::{MentionData, Mentions, Referent};
pub use node::{Node, Nodes, PassId};
pub use op::Op;
pub use print::Printer;
pub use provenance::{Passage, Step};
pub use record::{Arguments, Body, Check, Parameter, RecordData, RecordId, Signature};
pub use term::{Term, View};
pub use types::{Type, TypeId};

use rustc_hash::FxHashMap;

use crate::limits;
use crate::source::Span;
use crate::symbols::{Symbol, Symbols};

#[derive(Clone)]
pub struct Store {
    pub symbols: Symbols,
    pub types: types::Types,
    pub nodes: Nodes,
    pub layouts: layout::Layouts,
    pub lineages: lineage::Lineages,
    pub provenance: provenance::Provenance,
    pub records: record::RecordTable,
    pub classes: FxHashMap<Symbol, RecordId>,
    pub globals: globals::Globals,
    /// Each string and code literal, with the place of its text.
    pub literals: Vec<(Term, Span)>,
    pub mentions: Mentions,
    pub damage: Damage,
    pub budget: Budget,
}

impl Store {
    pub fn new(budget: Budget) -> Self {
        Self {
            symbols: Default::default(),
            types: Default::default(),
            nodes: Default::default(),
            layouts: Default::default(),
            lineages: Default::default(),
            provenance: Default::default(),
            records: Default::default(),
            classes: Default::default(),
            globals: Default::default(),
            literals: Vec::new(),
            mentions: Default::default(),
            damage: Default::default(),
            budget,
        }
    }

    /// Roughly the bytes in use, apart from the records' own fields.
    pub fn bytes(&self) -> usize {
        self.symbols.bytes()
            + self.globals.bytes()
            + self.nodes.bytes()
            + self.layouts.bytes()
            + self.lineages.bytes()
            + self.provenance.bytes()
    }

    /// The size of a term's whole tree, in which 16 bytes of text are one part.
    #[inline]
    pub fn parts(&self, term: Term) -> u64 {
        if term.is_node() {
            return self.nodes[term].parts.into();
        }
        1 + term.as_text().map_or(0, |text| self.symbols.len_of(text) as u64 / 16)
    }

    /// The record with which the large fields, written out, come to more than their limit.
    ///
    /// Records share their values, so a small load could otherwise stand for terabytes of text, which
    /// whoever prints or walks the records would have to work through.
    pub fn first_record_too_large_to_write(&self) -> Option<RecordId> {
        let mut total = 0;
        self.records.ids().find(|&id| {
            let parts = self.records[id].body.values.iter().map(|&value| self.parts(value));
            total += parts.filter(|&parts| parts > limits::SMALL_VALUE_PARTS).sum::<u64>();
            total > limits::LARGE_FIELD_PARTS
        })
    }

    #[inline]
    pub fn name_of(&self, id: RecordId) -> &str {
        &self.symbols[self.name_symbol(id)]
    }

    /// A name that is not resolved is empty.
    #[inline]
    pub fn name_symbol(&self, id: RecordId) -> Symbol {
        self.nodes.plain_name(self.records[id].name).unwrap_or(Symbol::EMPTY)
    }

    #[inline]
    pub fn def_named(&self, name: Symbol) -> Option<RecordId> {
        // A global variable may hold a def of another name.
        let id = self.globals.get(name)?.as_def()?;
        (self.records[id].name.as_text() == Some(name)).then_some(id)
    }

    /// Whether the record is a def that is finished and goes by its name.
    pub fn is_def(&self, id: RecordId) -> bool {
        let record = &self.records[id];
        record.signature.is_none()
            && record
                .name
                .as_text()
                .is_some_and(|name| self.globals.get(name) == Some(Term::def(id)))
    }

    pub fn field_names<'a>(&'a self, body: &Body) -> impl Iterator<Item = &'a str> + use<'a> {
        self.layouts.fields(body).iter().map(|field| &self.symbols[field.name])
    }

    /// The declaration or `let` that last set a field.
    pub fn last_set(&self, body: &Body, field: Symbol) -> Option<Span> {
        self.provenance.last_set(body, field, |class| self.body_with(class, field))
    }

    /// The declaration that brought a field into a record with this history.
    pub fn first_set(&self, history: provenance::HistoryId, field: Symbol) -> Option<Span> {
        self.provenance.first_set(history, field, |class| self.body_with(class, field))
    }

    fn body_with(&self, class: RecordId, field: Symbol) -> Option<&Body> {
        Some(&self.records[class].body).filter(|body| self.layouts.slot(body, field).is_some())
    }

    /// Whether a value is a name that no def has because of an earlier error.
    pub fn names_lost_def(&self, name: Term) -> bool {
        let text = name.as_text().map(|name| &self.symbols[name]);
        text.is_some_and(|name| self.damage.explains_missing_def(name, &self.symbols))
    }
}
