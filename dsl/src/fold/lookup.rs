//! Operators that look at defs: their results depend on what has been defined so far.

use std::cmp::Ordering;

use super::{Arm, Context, Folded, Known, NoResult, Patterns, error, spend, truth};
use crate::diagnostic::Diagnostic;
use crate::store::{RecordId, Store, Term, TypeId};
use crate::symbols::Symbol;

pub(super) fn field(store: &Store, record: Term, name: Symbol, context: Context) -> Folded {
    let record = record.as_def().known()?;
    if context.finishing == Some(record) {
        let field = &store.symbols[name];
        let record = store.name_of(record);
        let error =
            Diagnostic::error(format!("`{record}` reads its own field `{field}` through its name"));
        return Err(NoResult::Error(Box::new(error.help(format!("write `{field}` alone")))));
    }
    field_of_other(store, record, name, context).known()
}

/// The known value of a field, unless the record is the one being finished.
#[inline]
pub(super) fn field_of_other(
    store: &Store,
    record: RecordId,
    name: Symbol,
    context: Context,
) -> Option<Term> {
    let value = store.layouts.value(&store.records[record].body, name)?;
    (!value.is_open() && context.finishing != Some(record)).then_some(value)
}

/// A def may name itself, but is not there to be found until its final pass.
fn find_def(store: &Store, name: Symbol, context: Context) -> Option<RecordId> {
    let is_named = |&own: &RecordId| store.nodes.plain_name(store.records[own].name) == Some(name);
    store
        .def_named(name)
        .or_else(|| context.finishing.filter(|_| context.is_final).filter(is_named))
}

fn has_type(store: &Store, def: RecordId, ty: TypeId) -> bool {
    store.is_subtype(store.lineages.type_of(&store.records[def].body), ty)
}

pub(super) fn cast(store: &mut Store, value: Term, ty: TypeId, context: Context) -> Folded {
    if ty == TypeId::STRING {
        if let Some(def) = value.as_def() {
            return Ok(Term::string(store.nodes.plain_name(store.records[def].name).known()?));
        }
        if let Some(number) = store.nodes.to_int(value) {
            return Ok(Term::string(store.symbols.numbered("", number)));
        }
    } else if let Some(name) = value.as_text().filter(|_| store.types.is_record(ty)) {
        return def_of_type(store, name, ty, context);
    }
    store.convert(value, ty).known()
}

fn def_of_type(store: &Store, name: Symbol, ty: TypeId, context: Context) -> Folded {
    match find_def(store, name, context) {
        Some(def) if has_type(store, def, ty) => Ok(Term::def(def)),
        Some(_) => Err(error(format!(
            "`{}` does not derive from `{}`",
            &store.symbols[name],
            store.type_name(ty)
        ))),
        None if !context.is_final => Err(NoResult::NotYet),
        None => {
            let name = &store.symbols[name];
            let mut error = Diagnostic::error(format!("there is no def named `{name}`"));
            // Nobody may ever read an error in a doubtful arm, or one that follows from another.
            if context.arm == Arm::Taken && store.damage.statements.is_empty() {
                error = error.suggest(name, defs_of_type(store, ty).map(|def| store.name_of(def)));
            }
            Err(NoResult::Error(Box::new(error)))
        }
    }
}

pub(super) fn exists(store: &Store, name: Term, ty: TypeId, context: Context) -> Folded {
    match find_def(store, name.as_text().known()?, context) {
        Some(def) => Ok(truth(has_type(store, def, ty))),
        None => context.is_final.then(|| truth(false)).known(),
    }
}

pub(super) fn instances(
    store: &mut Store,
    patterns: &mut Patterns,
    pattern: Term,
    ty: TypeId,
    context: Context,
) -> Folded {
    if context.in_record && !context.is_final {
        return Err(NoResult::NotYet);
    }
    spend(store, 4 * store.records.len())?;
    let pattern = patterns.compile(store, pattern)?;
    let mut defs: Vec<RecordId> = defs_of_type(store, ty).collect();
    for &def in &defs {
        spend(store, pattern.steps(store.name_of(def)))?;
    }
    defs.retain(|&def| pattern.is_match(store.name_of(def)));
    let mut compared_bytes = 0;
    defs.sort_by(|&first, &second| {
        let [first, second] = [first, second].map(|def| store.name_of(def));
        compared_bytes += first.len().min(second.len());
        natural_order(first, second)
    });
    spend(store, compared_bytes)?;
    let defs: Vec<Term> = defs.into_iter().map(Term::def).collect();
    Ok(store.list(ty, &defs))
}

fn defs_of_type(store: &Store, ty: TypeId) -> impl Iterator<Item = RecordId> {
    store.records.ids().filter(move |&id| has_type(store, id, ty) && store.is_def(id))
}

/// Orders `R9` before `R10`: of two runs of digits at the same place, the longer is the greater.
fn natural_order(first: &str, second: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs =
            name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run))
    }
    pieces(first).cmp(pieces(second))
}
