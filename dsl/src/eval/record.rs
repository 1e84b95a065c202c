//! Passes over whole records, and their `assert` and `dump` statements.

use std::mem;

use super::instance::is_taken;
use super::pass::Renaming;
use super::{Evaluator, Pass};
use crate::diagnostic::{Diagnostic, Severity};
use crate::report::{Outcome, Stop};
use crate::source::Span;
use crate::store::{Check, FieldInfo, RecordData, RecordId, Store, Term, TypeId};
use crate::symbols::Symbol;

impl Evaluator {
    /// Runs a pass over a record that is not stored yet.
    pub fn substitute(&mut self, record: &mut RecordData, pass: &mut Pass) -> Outcome {
        record.name = pass.resolve(record.name, self)?;
        let mut slot = 0;
        while let Some(skipped) = first_open(&record.body.values[slot..]) {
            slot += skipped;
            let value = record.body.values[slot];
            let resolved = pass.resolve(value, self);
            if resolved != Ok(value) {
                let field = self.store.layouts.fields(&record.body)[slot];
                record.body.values[slot] =
                    match resolved.map(|value| self.store.fit_field(value, field.ty)) {
                        Ok(Some(fitted)) => fitted,
                        _ => return Err(self.field_failed(record, field, resolved)),
                    };
            }
            slot += 1;
        }
        record.body.checks.iter_mut().try_for_each(|check| pass.resolve_check(check, self))
    }

    /// Finishes a record from a `def` statement. An anonymous one gets a new number if its own is taken.
    pub fn finish_def(&mut self, record: RecordData) -> Outcome<RecordId> {
        let renaming = (record.is_anonymous && is_taken(&self.store, record.name)).then(|| {
            let new = self.anonymous_names.next_unused(&mut self.store);
            Renaming { old: record.name, new: self.store.anonymous_name(new) }
        });
        self.finish(record, renaming)
    }

    /// Stores a record and resolves its fields in place, where what they instantiate can see them.
    pub(super) fn finish(
        &mut self,
        mut record: RecordData,
        renaming: Option<Renaming>,
    ) -> Outcome<RecordId> {
        record.body.values.shrink_to_fit();
        self.store.budget.hold(record.bytes());
        let RecordData { name, span, .. } = record;
        let id = self.store.records.add(record);
        let mut pass = Pass::finishing(id, renaming, self);
        self.store.records[id].name = pass.resolve(name, self)?;
        let mut slot = 0;
        while let Some(skipped) = first_open(&self.store.records[id].body.values[slot..]) {
            slot += skipped;
            let body = &self.store.records[id].body;
            let field = self.store.layouts.fields(body)[slot];
            let records = self.store.records.len();
            let resolved = pass.resolve(body.values[slot], self);
            // A look-up in a later field or check must find the defs that this one has made.
            if self.store.records.len() > records {
                pass.forget_results(&mut self.passes);
            }
            match resolved.map(|value| self.store.fit_field(value, field.ty)) {
                Ok(Some(fitted)) => self.store.records[id].body.values[slot] = fitted,
                _ => {
                    return Err(self.field_failed(
                        &self.store.records[id].clone(),
                        field,
                        resolved,
                    ));
                }
            }
            slot += 1;
        }
        let mut checks = mem::take(&mut self.store.records[id].body.checks);
        checks.iter_mut().try_for_each(|check| pass.resolve_check(check, self))?;
        self.store.records[id].body.checks = checks;
        self.check_limits(span)?;
        Ok(id)
    }

    /// Reports the failed assertions and the dumps of a finished record.
    pub fn run_checks(&mut self, id: RecordId) -> Outcome {
        for check in mem::take(&mut self.store.records[id].body.checks) {
            if let Some(verdict) = verdict(&self.store, &check) {
                let record = &self.store.records[id];
                let verdict = verdict.also(record.span, format!("in `{}`", self.store.name_of(id)));
                self.report.add(self.store.label_origins(verdict, record.chain))?;
                self.check_limits(check.span)?;
            }
        }
        Ok(())
    }

    /// A record's name for a message. One that still holds variables is shown as it is written.
    pub fn display_name(&self, record: &RecordData) -> &str {
        match self.store.nodes.plain_name(record.name) {
            Some(name) => &self.store.symbols[name],
            None => self.report.sources.text(record.span),
        }
    }

    #[cold]
    pub fn field_mismatch(&mut self, span: Span, field: Symbol, ty: TypeId, value: Term) -> Stop {
        let name = &self.store.symbols[field];
        self.mismatch(span, &format!("field `{name}` has type {}", self.store.type_name(ty)), value)
    }

    /// `resolved` is an error, or a value that does not fit the field.
    #[cold]
    fn field_failed(
        &mut self,
        record: &RecordData,
        field: FieldInfo,
        resolved: Outcome<Term>,
    ) -> Stop {
        let span = self.store.last_set(&record.body, field.name).unwrap_or(record.span);
        let stop = match resolved {
            Ok(value) => self.field_mismatch(span, field.name, field.ty, value),
            Err(stop) => stop,
        };
        let name = &self.store.symbols[field.name];
        let label = format!("in field `{name}` of `{}`", self.display_name(record));
        self.report.annotate(stop, |error| {
            // Recursion passes through the same places again and again.
            const LABELS_WORTH_SHOWING: usize = 12;
            if error.label_count() >= LABELS_WORTH_SHOWING {
                return error;
            }
            self.store.label_origins(error.also(record.span, label), record.chain)
        })
    }
}

/// What a resolved `assert` or `dump` has to say.
pub fn verdict(store: &Store, check: &Check) -> Option<Diagnostic> {
    let text = || check.message.as_text().map(|text| &store.symbols[text]);
    let verdict = match check.condition.map(|test| (test, store.nodes.to_int(test))) {
        Some((_, Some(0))) => {
            let text = text().map_or_else(|| store.brief(check.message), str::to_owned);
            Diagnostic::error(format!("assertion failed: {text}"))
        }
        Some((_, Some(_))) => return None,
        Some((test, None)) => Diagnostic::error(format!(
            "an assertion needs a known bit, bits or int, but {}",
            store.describe(test)
        )),
        None => match text() {
            Some(text) => Diagnostic::new(Severity::Note, text),
            None => Diagnostic::error(format!(
                "`dump` needs a known string, but {}",
                store.describe(check.message)
            )),
        },
    };
    Some(verdict.at(check.span, ""))
}

/// A plain loop is several times quicker than `position` when unoptimized, as build scripts are.
#[inline]
fn first_open(values: &[Term]) -> Option<usize> {
    let mut index = 0;
    while index < values.len() {
        if values[index].is_open() {
            return Some(index);
        }
        index += 1;
    }
    None
}
