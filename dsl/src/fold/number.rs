//! Arithmetic and comparison.

use std::cmp::Ordering;

use super::{Folded, Known, error};
use crate::store::{Op, Store, Term};

/// The commonest operators on the commonest operands, which need no store and cannot fail.
#[inline(always)]
pub(super) fn fold_small(op: Op, left: Term, right: Term) -> Option<Term> {
    let left = left.small_number()?;
    let right = right.small_number()?;
    match op {
        Op::And => Term::small_int(left & right),
        Op::Or => Term::small_int(left | right),
        Op::Add => Term::small_int(left + right),
        _ => None,
    }
}

/// Compares two strings, two defs or two small numbers.
#[inline]
pub(super) fn are_equal(left: Term, right: Term) -> Option<bool> {
    if let Some(left) = left.as_text() {
        Some(left == right.as_text()?)
    } else if let Some(left) = left.as_def() {
        Some(left == right.as_def()?)
    } else {
        Some(left.small_number()? == right.small_number()?)
    }
}

pub(super) fn arithmetic(store: &mut Store, op: Op, left: Term, right: Term) -> Folded {
    let left = store.nodes.to_int(left).known()?;
    let right = store.nodes.to_int(right).known()?;
    let result = match op {
        Op::Add => left.wrapping_add(right),
        Op::Sub => left.wrapping_sub(right),
        Op::Mul => left.wrapping_mul(right),
        Op::And => left & right,
        Op::Or => left | right,
        Op::Xor => left ^ right,
        Op::Div if right == 0 => return Err(error(format!("division of {left} by zero"))),
        Op::Div => {
            left.checked_div(right).ok_or_else(|| error(format!("{left} / {right} overflows")))?
        }
        _ if !(0..64).contains(&right) => {
            return Err(error(format!("a shift by {right} is outside the range 0...63")));
        }
        Op::Shl => left << right,
        Op::Sra => left >> right,
        _ => (left as u64 >> right) as i64,
    };
    Ok(store.int(result))
}

pub(super) fn log_two(store: &mut Store, value: Term) -> Folded {
    let value = store.nodes.to_int(value).known()?;
    let log = value.checked_ilog2().ok_or_else(|| error(format!("{value} has no logarithm")))?;
    Ok(Term::index(log as usize))
}

#[inline]
pub(super) fn compare(store: &Store, op: Op, left: Term, right: Term) -> Option<bool> {
    let is_equality = matches!(op, Op::Eq | Op::Ne);
    let order = if let Some(left) = store.nodes.to_int(left) {
        left.cmp(&store.nodes.to_int(right)?)
    } else if let Some(left) = left.as_text() {
        let right = right.as_text()?;
        if is_equality {
            left.index().cmp(&right.index())
        } else {
            store.symbols[left].cmp(&store.symbols[right])
        }
    } else if is_equality {
        left.as_def()?.cmp(&right.as_def()?)
    } else {
        return None;
    };
    Some(match op {
        Op::Eq => order == Ordering::Equal,
        Op::Ne => order != Ordering::Equal,
        Op::Lt => order == Ordering::Less,
        Op::Le => order != Ordering::Greater,
        Op::Gt => order == Ordering::Greater,
        _ => order != Ordering::Less,
    })
}
