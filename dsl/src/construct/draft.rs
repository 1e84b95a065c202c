//! A record that is still being built: deriving it from classes, and setting its fields.

use super::Assignment;
use crate::diagnostic::Diagnostic;
use crate::eval::{Bindings, Evaluator, Pass};
use crate::fold::Context;
use crate::report::Outcome;
use crate::source::Span;
use crate::store::{Arguments, FieldInfo, RecordData, RecordId, Referent, Term};
use crate::symbols::Symbol;

/// `Class<arguments>` in a list of parents.
pub struct Parent {
    pub class: RecordId,
    pub arguments: Arguments,
    pub span: Span,
}

#[derive(Clone)]
pub struct Draft {
    pub record: RecordData,
}

impl Draft {
    pub fn inherit(&mut self, parent: &Parent, evaluator: &mut Evaluator) -> Outcome {
        let Parent { class, span, .. } = *parent;
        if evaluator.store.lineages.inherits(&self.record.body, class) {
            let child = evaluator.display_name(&self.record);
            let message =
                format!("`{child}` already derives from `{}`", evaluator.store.name_of(class));
            return Err(evaluator.report.fail_at(span, message));
        }
        self.copy_fields(class, span, evaluator)?;
        let record = &mut self.record;
        let store = &mut evaluator.store;
        record.body.checks.extend_from_slice(&store.records[class].body.checks);
        store.provenance.note_inherit(&mut record.body, class);

        // A class passes on its own `NAME`, which a def will give a value.
        let name = record.signature.as_ref().map_or(record.name, |own| own.name);
        let signature = store.records.signature(class);
        let bindings =
            Bindings::of_arguments(&store.nodes, signature, Some(name), &parent.arguments);
        let mut pass = Pass::new(bindings, Context::IN_RECORD, evaluator);
        evaluator.substitute(record, &mut pass).map_err(|stop| {
            evaluator.report.annotate(stop, |error| error.also(span, "with these arguments"))
        })?;
        evaluator.store.add_parent(&mut record.body, class);
        evaluator.check_limits(span)
    }

    fn copy_fields(&mut self, class: RecordId, span: Span, evaluator: &mut Evaluator) -> Outcome {
        let inherited = &evaluator.store.records[class].body;
        let body = &mut self.record.body;
        if body.values.is_empty() {
            body.layout = inherited.layout;
            body.values.clone_from(&inherited.values);
            return Ok(());
        }
        let count = inherited.values.len();
        evaluator.store.budget.spend(count);
        for slot in 0..count {
            let inherited = &evaluator.store.records[class].body;
            let field = evaluator.store.layouts.fields(inherited)[slot];
            self.add_field(field, inherited.values[slot], span, evaluator)?;
        }
        Ok(())
    }

    /// A field that is there already keeps its type, and takes the new value.
    #[inline]
    pub fn add_field(
        &mut self,
        field: FieldInfo,
        value: Term,
        span: Span,
        evaluator: &mut Evaluator,
    ) -> Outcome {
        let store = &mut evaluator.store;
        let body = &mut self.record.body;
        let Some(slot) = store.layouts.slot(body, field.name) else {
            store.layouts.push(body, field, value);
            return Ok(());
        };
        let ty = store.layouts.fields(body)[slot].ty;
        body.values[slot] = store.fit_field(value, ty).ok_or_else(|| {
            let message = format!(
                "field `{}` has type {}, and is declared again as {}",
                &store.symbols[field.name],
                store.type_name(ty),
                store.type_name(field.ty)
            );
            let error = Diagnostic::error(message).at(span, "");
            evaluator.report.fail(match store.last_set(body, field.name) {
                Some(last_set) => error.also(last_set, "it was last set here"),
                None => error,
            })
        })?;
        Ok(())
    }

    pub fn assign(&mut self, assignment: &Assignment, evaluator: &mut Evaluator) -> Outcome {
        let slot = self.slot(assignment.field, assignment.span, evaluator)?;
        let body = &mut self.record.body;
        let ty = evaluator.store.layouts.fields(body)[slot].ty;
        body.values[slot] = assignment.apply(body.values[slot], ty, evaluator)?;
        evaluator.store.provenance.note_set(body, assignment.field, assignment.span);
        Ok(())
    }

    pub fn assign_all(&mut self, assignments: &[Assignment], evaluator: &mut Evaluator) -> Outcome {
        assignments.iter().try_for_each(|assignment| self.assign(assignment, evaluator))
    }

    /// The slot of a field that the record must have, whose name starts `span`.
    pub fn slot(&self, field: Symbol, span: Span, evaluator: &mut Evaluator) -> Outcome<usize> {
        let record = &self.record;
        let store = &mut evaluator.store;
        if store.mentions.are_kept() {
            let name = span.subspan(0..store.symbols.len_of(field));
            if !store.mentions.has_lately(name) {
                store.mentions.note(field, name, Referent::field_of(&record.body));
            }
        }
        store.layouts.slot(&record.body, field).ok_or_else(|| {
            if evaluator.store.damage.has(field) {
                evaluator.report.mute();
            }
            let name = &evaluator.store.symbols[field];
            let message = format!("`{}` has no field `{name}`", evaluator.display_name(record));
            let error = Diagnostic::error(message)
                .at(span.subspan(0..name.len()), "")
                .also(record.span, "in this record")
                .suggest(name, evaluator.store.field_names(&record.body));
            evaluator.report.fail(evaluator.store.label_origins(error, record.chain))
        })
    }
}
