//! The result of a load, and the handles through which it is read.

mod de;
mod from_value;
#[doc(hidden)]
mod mention;
mod origin;
mod record;
mod ser;
mod value;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use from_value::{FieldError, FromValue};
pub use mention::{Meaning, Mention, Template, TemplateArgument};
pub use origin::Origin;
pub use record::{Field, Record};
pub use value::{Bits, Dag, DagArg, List, Value, ValueKind};

use crate::diagnostic::{Diagnostic, Error, Severity, nearest_name};
use crate::source::{Sources, Span};
use crate::store::{Budget, Listing, Printer, RecordId, Signature, Store, Term};

/// All the classes and defs of a load. Made by a [`Loader`](crate::Loader).
///
/// It displays as `llvm-tblgen --print-records` prints, and serializes as `--dump-json` does, with
/// the format's version under the key `!tablegen_json_version`.
///
/// ```
/// let records = tablewright_dsl::Loader::new().load_str("a.td", "def A { int x = !add(1, 2); }")?;
/// assert!(records.to_string().ends_with("def A {\n  int x = 3;\n}\n"));
/// assert_eq!(serde_json::to_value(&records)?["A"]["x"], 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Records {
    store: Store,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    multiclasses: Vec<Arc<Signature>>,
    missing_class: MissingClass,
    literal_spans: OnceLock<FxHashMap<Term, Span>>,
}

/// What [`Records::defs_of`] makes of a class that does not exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MissingClass {
    MayBeMisspelt,
    HasNoDefs,
}

impl Records {
    pub(crate) fn new(
        store: Store,
        multiclasses: Vec<Arc<Signature>>,
        sources: Sources,
        diagnostics: Vec<Diagnostic>,
        missing_class: MissingClass,
    ) -> Self {
        let literal_spans = OnceLock::new();
        Self { store, sources, diagnostics, multiclasses, missing_class, literal_spans }
    }

    /// The result of a load that could not begin.
    pub(crate) fn unread(error: Diagnostic) -> Self {
        let mut store = Store::new(Budget::new(0));
        store.damage.lacks_text = true;
        Self::new(store, Vec::new(), Sources::default(), vec![error], MissingClass::HasNoDefs)
    }

    /// Fails if these were salvaged from a load with errors.
    #[doc(hidden)]
    pub fn into_result(self) -> Result<Self, Error> {
        if self.has_errors() {
            return Err(Error { diagnostics: self.diagnostics, sources: self.sources });
        }
        Ok(self)
    }

    /// Whether these were salvaged from a load with errors, which are among the diagnostics.
    #[doc(hidden)]
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Whether all of the source was read, with or without errors.
    #[doc(hidden)]
    pub fn is_complete(&self) -> bool {
        !self.store.damage.lacks_text
    }

    /// The statements that have an error, or use something that does.
    #[doc(hidden)]
    pub fn damaged_statements(&self) -> impl Iterator<Item = Span> {
        self.store.damage.statements.iter().copied()
    }

    /// Whether an error may have left something of this name undefined or incomplete.
    #[doc(hidden)]
    pub fn may_have_lost(&self, name: &str) -> bool {
        self.store.damage.explains_missing_def(name, &self.store.symbols)
    }

    /// The def of this name.
    pub fn def(&self, name: &str) -> Option<Record<'_>> {
        Some(self.get(self.store.def_named(self.store.symbols.find(name)?)?))
    }

    /// The class of this name.
    pub fn class(&self, name: &str) -> Option<Record<'_>> {
        Some(self.get(*self.store.classes.get(&self.store.symbols.find(name)?)?))
    }

    /// The record with an id from [`Record::id`].
    #[doc(hidden)]
    pub fn get(&self, id: RecordId) -> Record<'_> {
        Record { records: self, id }
    }

    /// Every def, in order of definition.
    pub fn defs(&self) -> impl DoubleEndedIterator<Item = Record<'_>> + Clone {
        self.store.records.ids().filter(|&id| self.store.is_def(id)).map(|id| self.get(id))
    }

    /// Every class, in order of declaration.
    pub fn classes(&self) -> impl DoubleEndedIterator<Item = Record<'_>> + Clone {
        self.store.records.ids().map(|id| self.get(id)).filter(|record| record.is_class())
    }

    /// The defs that derive from a class, in order of definition. There are none if there is no such class.
    ///
    /// # Panics
    /// If the name is misspelt: no class has it, and one has nearly that name. [`Self::try_defs_of`]
    /// never panics.
    #[track_caller]
    pub fn defs_of(
        &self,
        class: &str,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + Clone + use<'_> {
        let found = self.class(class);
        if found.is_none()
            && self.missing_class == MissingClass::MayBeMisspelt
            && nearest_name(class, self.classes().map(Record::name)).is_some()
        {
            panic!("{}", self.no_such_class(class));
        }
        self.defs_derived_from(found)
    }

    /// As [`Self::defs_of`], but any class that does not exist is an error, which suggests the nearest.
    ///
    /// ```
    /// let records = tablewright_dsl::Loader::new().load_str("a.td", "class Pin; def Vdd : Pin;")?;
    /// assert_eq!(records.try_defs_of("Pin")?.count(), 1);
    /// assert!(records.try_defs_of("Pim").err().unwrap().to_string().contains("did you mean `Pin`?"));
    /// # Ok::<(), tablewright_dsl::Error>(())
    /// ```
    pub fn try_defs_of(
        &self,
        class: &str,
    ) -> Result<impl DoubleEndedIterator<Item = Record<'_>> + Clone + use<'_>, Error> {
        let found = self.class(class).ok_or_else(|| self.no_such_class(class))?;
        Ok(self.defs_derived_from(Some(found)))
    }

    fn no_such_class(&self, name: &str) -> Error {
        let error = Diagnostic::error(format!("there is no class named `{name}`"))
            .suggest(name, self.classes().map(Record::name));
        Error { diagnostics: vec![error], sources: self.sources.clone() }
    }

    fn defs_derived_from(
        &self,
        class: Option<Record<'_>>,
    ) -> impl DoubleEndedIterator<Item = Record<'_>> + Clone + use<'_> {
        let store = &self.store;
        let class = class.map(Record::id);
        let derives = move |id| {
            class.is_some_and(|class| store.lineages.inherits(&store.records[id].body, class))
        };
        store
            .records
            .ids()
            .filter(move |&id| derives(id) && store.is_def(id))
            .map(|id| self.get(id))
    }

    /// The text that was read.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The warnings, and the notes from `dump` statements.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Sorts by the first 16 bytes of each name, and reads the rest only for ties.
    fn sorted_by_name<'a>(
        &'a self,
        records: impl Iterator<Item = Record<'a>>,
    ) -> impl Iterator<Item = Record<'a>> {
        let symbols = &self.store.symbols;
        let named = records.map(|record| (self.store.name_symbol(record.id), record.id));
        let mut keyed: Vec<_> =
            named.map(|(name, id)| (sort_key(&symbols[name]), name, id)).collect();
        keyed.sort_unstable_by_key(|&([high, low], ..)| u128::from(high) << 64 | u128::from(low));
        for ties in keyed.chunk_by_mut(|left, right| left.0 == right.0) {
            ties.sort_by_key(|&(_, name, _)| &symbols[name]);
        }
        keyed.into_iter().map(|(_, _, id)| self.get(id))
    }

    fn literal_span(&self, text: Term) -> Option<Span> {
        let spans =
            self.literal_spans.get_or_init(|| self.store.literals.iter().rev().copied().collect());
        spans.get(&text).copied()
    }
}

/// The first bytes of a name, as numbers that are ordered as they are.
fn sort_key(name: &str) -> [u64; 2] {
    let mut bytes = [[0; 8]; 2];
    let length = name.len().min(size_of_val(&bytes));
    bytes.as_flattened_mut()[..length].copy_from_slice(&name.as_bytes()[..length]);
    bytes.map(u64::from_be_bytes)
}

impl fmt::Display for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::stream(&self.store, f, |printer| {
            let mut listing = Listing::new(printer);
            listing.text("------------- Classes -----------------\n");
            self.sorted_by_name(self.classes())
                .for_each(|class| listing.text("class ").record(class.id));
            listing.text("------------- Defs -----------------\n");
            self.sorted_by_name(self.defs()).for_each(|def| listing.text("def ").record(def.id));
        })
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records")
            .field("classes", &self.classes().count())
            .field("defs", &self.defs().count())
            .finish_non_exhaustive()
    }
}
