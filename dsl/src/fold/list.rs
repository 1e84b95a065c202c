//! Operators on lists.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Folded, Known, NoResult, error};
use crate::limits::{self, Limit};
use crate::source::Site;
use crate::store::{Op, Store, Term, TypeId};

/// A list that is being built. Most are short.
type Elements = SmallVec<[Term; 32]>;

#[inline]
fn elements(store: &Store, list: Term) -> Result<&[Term], NoResult> {
    store.nodes.operands_of(Op::List, list).known()
}

fn with_type_of(store: &mut Store, list: Term, elements: &[Term]) -> Folded {
    Ok(store.make(Op::List, store.nodes[list].ty, elements, Site::default()))
}

/// Refuses a list before it is built.
fn check_length(store: &mut Store, length: u64) -> Result<usize, NoResult> {
    if length > limits::ELEMENTS as u64 {
        store.budget.exceed(Limit::Elements);
        return Err(NoResult::NotYet);
    }
    Ok(length as usize)
}

pub(super) fn concat(store: &mut Store, left: Term, right: Term) -> Folded {
    let [front, back] = [elements(store, left)?, elements(store, right)?];
    if back.is_empty() {
        return Ok(left);
    }
    if front.is_empty() && store.nodes[left].ty == store.nodes[right].ty {
        return Ok(right);
    }
    let mut joined = Elements::from_slice(front);
    joined.extend_from_slice(back);
    with_type_of(store, left, &joined)
}

/// An index outside the list is no error until the element is needed, which LLVM's own files rely on.
#[inline]
pub(super) fn element(store: &Store, list: Term, index: Term) -> Folded {
    let index = usize::try_from(store.nodes.as_int(index).known()?).ok().known()?;
    elements(store, list)?.get(index).copied().known()
}

pub(super) fn slice(store: &mut Store, list: Term, indices: Term) -> Folded {
    elements(store, list)?;
    let chosen = elements(store, indices)?.iter().map(|&index| element(store, list, index));
    let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
    with_type_of(store, list, &chosen)
}

pub(super) fn head_or_tail(store: &mut Store, op: Op, list: Term) -> Folded {
    match elements(store, list)? {
        [] => Err(error(format!("`{}` of an empty list", op.bang_name()))),
        [head, ..] if op == Op::Head => Ok(*head),
        [_, tail @ ..] => {
            let tail = tail.to_vec();
            with_type_of(store, list, &tail)
        }
    }
}

pub(super) fn splat(store: &mut Store, value: Term, count: Term) -> Folded {
    let ty = store.type_of(value).known()?;
    let count = store.nodes.as_int(count).known()?;
    let count = u64::try_from(count)
        .map_err(|_| error(format!("`!listsplat` has the negative count {count}")))?;
    let count = check_length(store, count)?;
    Ok(store.list(ty, &vec![value; count]))
}

pub(super) fn remove(store: &mut Store, list: Term, unwanted: Term) -> Folded {
    /// What `!eq` compares.
    #[derive(PartialEq, Eq, Hash)]
    enum Key {
        Number(i64),
        Other(Term),
    }
    let key = |term: Term| match store.nodes.to_int(term) {
        Some(number) => Some(Key::Number(number)),
        None => term.as_text().map(Term::string).or(term.as_def().map(Term::def)).map(Key::Other),
    };
    let all = elements(store, list)?.iter().copied();
    let unwanted: FxHashSet<Key> =
        elements(store, unwanted)?.iter().filter_map(|&term| key(term)).collect();
    let kept: Vec<Term> =
        all.filter(|&term| !key(term).is_some_and(|key| unwanted.contains(&key))).collect();
    with_type_of(store, list, &kept)
}

pub(super) fn flatten(store: &mut Store, list: Term) -> Folded {
    let outer = elements(store, list)?;
    let inner_type = store.types.element(store.nodes[list].ty).known()?;
    let Some(element_type) = store.types.element(inner_type) else { return Ok(list) };
    // No longer than the limit on a value's parts.
    let mut flat = Elements::new();
    for &inner in outer {
        flat.extend_from_slice(elements(store, inner)?);
    }
    Ok(store.list(element_type, &flat))
}

pub(super) fn range(store: &mut Store, start: Term, end: Term, step: Term) -> Folded {
    let start = store.nodes.as_int(start).known()?;
    let end = store.nodes.as_int(end).known()?;
    let step = store.nodes.as_int(step).known()?;
    if step == 0 {
        return Err(error("the step of `!range` is 0".to_owned()));
    }
    let length = if (start < end) == (step > 0) {
        start.abs_diff(end).div_ceil(step.unsigned_abs())
    } else {
        0
    };
    progression(store, start, step, length)
}

pub(super) fn inclusive_range(store: &mut Store, first: Term, last: Term) -> Folded {
    let first = store.nodes.as_int(first).known()?;
    let last = store.nodes.as_int(last).known()?;
    progression(
        store,
        first,
        if first <= last { 1 } else { -1 },
        first.abs_diff(last).saturating_add(1),
    )
}

fn progression(store: &mut Store, start: i64, step: i64, length: u64) -> Folded {
    let indices = 0..check_length(store, length)? as i64;
    let numbers: Elements =
        indices.map(|index| store.int(start.wrapping_add(index.wrapping_mul(step)))).collect();
    Ok(store.list(TypeId::INT, &numbers))
}
