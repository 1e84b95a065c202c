//! Finds the first rewrite that applies to an operation, and runs it.

mod run;
#[rustfmt::skip]
#[expect(clippy::approx_constant, reason = "the records spell the numbers out")]
mod standard;

use std::ops::Range;

use tablewright_ir::{Op, Operation, Type, Value};

use super::Builder;
use super::legality::fits_a_constant;
use super::outline::Outline;
use super::rewriter::Runaway;
use crate::tables::rewrites::Stage;
use run::Run;

pub(super) use standard::REWRITES as STANDARD;

/// A simpler way to an operation's result. Nothing is known of an integer that is wider than a
/// constant, so it is simplified in its halves.
#[inline]
pub(super) fn simplify(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Option<Value> {
    let range = b.rewriter.candidates(operation.op, Stage::Simplification..=Stage::Simplification);
    if range.is_empty() || !fits_a_constant(operation.ty) && operation.op != Op::Select {
        return None;
    }
    first_of(b, range, operation, [operation.ty; 2], args).map(|[result, _]| result)
}

/// An operation that no general rule selects, made of others.
pub(super) fn expand(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Option<Value> {
    let range = b.rewriter.candidates(operation.op, Stage::Expansion..=Stage::Meaning);
    first_of(b, range, operation, [operation.ty; 2], args).map(|[result, _]| result)
}

/// An operation whose two results have these types. No rule selects one, so every stage is tried.
pub(super) fn expand_pair(
    b: &mut Builder<'_>,
    operation: Operation,
    results: [Type; 2],
    args: &[Value],
) -> Option<[Value; 2]> {
    let range = b.rewriter.candidates(operation.op, Stage::Simplification..=Stage::Meaning);
    first_of(b, range, operation, results, args)
}

/// An operation as its record's `Meaning` states it.
pub(super) fn by_meaning(
    b: &mut Builder<'_>,
    operation: Operation,
    args: &[Value],
) -> Option<Value> {
    let range = b.rewriter.candidates(operation.op, Stage::Meaning..=Stage::Meaning);
    first_of(b, range, operation, [operation.ty; 2], args).map(|[result, _]| result)
}

fn first_of(
    b: &mut Builder<'_>,
    candidates: Range<usize>,
    operation: Operation,
    results: [Type; 2],
    args: &[Value],
) -> Option<[Value; 2]> {
    if b.has_failed() {
        return Some(results.map(|ty| b.undef(ty)));
    }
    let outline = Outline::of_operation(b.out, operation, results[0], args);
    let first = b.rewriter.first_suitable(candidates.clone(), outline)?;
    try_each(b, first..candidates.end, outline, operation, results, args)
}

#[inline(never)]
fn try_each(
    b: &mut Builder<'_>,
    mut candidates: Range<usize>,
    outline: Outline,
    operation: Operation,
    results: [Type; 2],
    args: &[Value],
) -> Option<[Value; 2]> {
    let types = [results[0], b.ty(args[0])];
    if let Err(&Runaway { op, excess, .. }) = b.rewriter.enter(operation.op, types) {
        b.fail(format_args!("the rewrites of `{}` {excess}", op.name()));
        return Some(results.map(|ty| b.undef(ty)));
    }
    let mut run = Run::new(b, operation, results, args);
    let mut outcome = None;
    while outcome.is_none()
        && let Some(number) = b.rewriter.first_suitable(candidates.clone(), outline)
    {
        let rewrite = b.rewriter.rewrite(number);
        outcome = run.attempt(b, rewrite).map(|values| (rewrite, values));
        candidates.start = number + 1;
    }
    run.finish(b);
    b.rewriter.leave(outcome.map(|(rewrite, _)| rewrite));
    outcome.map(|(_, values)| values)
}
