//! What may stand both in a record and outside one: `let`, `defvar`, `assert`, `dump` and parents.

use super::ValueReader;
use super::arguments::{self, Passing};
use super::names::{self, Clash};
use super::scope::Kind;
use crate::construct::{Assignment, Parent, Side};
use crate::report::Outcome;
use crate::store::{Check, Op, TypeId};
use crate::syntax::{Children, Rule, Syntax};

/// `Class<arguments>`, whose arguments, if any, `parts` holds next.
pub(super) fn parent(
    name: Syntax<'_>,
    parts: &mut Children<'_>,
    values: &mut ValueReader<'_>,
) -> Outcome<Parent> {
    let class = values.names.class(name, values.evaluator)?;
    let signature = values.evaluator.store.records.signature(class).clone();
    let arguments = arguments::read(&signature, name, parts, Passing::Cast, values)?;
    Ok(Parent { class, arguments, span: parts.since(name.span()) })
}

/// `name = value`, perhaps with `append` or `prepend` before the name, or bits after it. `ty` is
/// the field's type, if that is known.
pub(super) fn assignment(
    item: Syntax<'_>,
    ty: Option<TypeId>,
    values: &mut ValueReader<'_>,
) -> Outcome<Assignment> {
    let mut parts = item.children();
    let side = parts.optional(Rule::let_mode).map(|mode| side(mode, values)).transpose()?;
    let start = parts.here();
    let field = parts.required().symbol();
    let mut bits = Vec::new();
    if let Some(ranges) = parts.optional(Rule::ranges) {
        if side.is_some() {
            return Err(values.fail_at(ranges.span(), "`append` and `prepend` take no bits"));
        }
        bits = values.ranges(ranges)?;
        bits.reverse();
    }
    let narrowed =
        ty.and_then(TypeId::width).filter(|_| !bits.is_empty()).map(|_| TypeId::bits(bits.len()));
    let (value, value_span) = values.located_value(&mut parts, narrowed.or(ty))?;
    Ok(Assignment { field, side, bits, value, span: parts.since(start), value_span })
}

/// These two words are not reserved, so a field may have either as its name.
fn side(mode: Syntax<'_>, values: &mut ValueReader<'_>) -> Outcome<Side> {
    match values.word(mode.children().required()) {
        "append" => Ok(Side::After),
        "prepend" => Ok(Side::Before),
        word => {
            let message = format!("expected `append` or `prepend` before a field, found `{word}`");
            Err(values.fail_at(mode.span(), message))
        }
    }
}

pub(super) fn defvar(mut parts: Children<'_>, values: &mut ValueReader<'_>) -> Outcome {
    let syntax = parts.required();
    if values.names.scopes.is_global() {
        let name = names::new_global(syntax, values.evaluator)?;
        let value = values.value(&mut parts, None)?;
        values.evaluator.store.globals.set(name, value);
        return Ok(());
    }
    let name = syntax.symbol();
    if values.names.scopes.is_in_current(name) || values.is_field(name) {
        return Err(Clash::Local.report(syntax, values.evaluator));
    }
    let value = values.value(&mut parts, None)?;
    values.names.declare(syntax, value, Kind::Plain, &mut values.evaluator.store);
    Ok(())
}

/// An `assert` or `dump`.
pub(super) fn check(statement: Syntax<'_>, values: &mut ValueReader<'_>) -> Outcome<Check> {
    let mut parts = statement.children();
    let (first, span) = values.located_value(&mut parts, None)?;
    if statement.rule() == Rule::assert {
        let message = values.value(&mut parts, None)?;
        return Ok(Check { condition: Some(first), message, span });
    }
    let message = match first.as_def() {
        Some(_) => values.operate(Op::Repr, TypeId::STRING, &[first], span)?,
        None => first,
    };
    Ok(Check { condition: None, message, span })
}
