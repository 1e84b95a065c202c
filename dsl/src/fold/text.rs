//! Operators on strings.

use super::{Folded, Known, NoResult, Patterns, error, spend};
use crate::limits::{self, Limit};
use crate::store::{Listing, Op, Printer, Store, Term};

fn text_of(store: &Store, term: Term) -> Result<&str, NoResult> {
    Ok(&store.symbols[term.as_text().known()?])
}

#[inline]
pub(super) fn concat(store: &mut Store, left: Term, right: Term) -> Folded {
    left.as_text().and(right.as_text()).known()?;
    Ok(store.join([left, right].into_iter()))
}

pub(super) fn interleave(store: &mut Store, list: Term, separator: Term) -> Folded {
    let elements = store.nodes.operands_of(Op::List, list).known()?;
    let separator = text_of(store, separator)?;
    if list.is_open() {
        return Err(NoResult::NotYet);
    }
    let mut joined = String::new();
    for (index, &element) in elements.iter().enumerate() {
        if joined.len() > limits::STRING_BYTES {
            break;
        }
        joined += if index > 0 { separator } else { "" };
        match element.as_text() {
            Some(text) => joined += &store.symbols[text],
            None => joined += itoa::Buffer::new().format(store.nodes.to_int(element).known()?),
        }
    }
    // LLVM does not look at the first.
    let is_code = elements.iter().skip(1).any(|element| element.is_code());
    Ok(Term::text(store.string(&joined).symbol(), is_code))
}

fn check_start(op: Op, start: i64, text: &str) -> Result<usize, NoResult> {
    usize::try_from(start).ok().filter(|&start| start <= text.len()).ok_or_else(|| {
        error(format!(
            "`{}` starts at {start}, outside the range 0...{}",
            op.bang_name(),
            text.len()
        ))
    })
}

pub(super) fn substr(store: &mut Store, whole: Term, start: Term, length: Term) -> Folded {
    let text = text_of(store, whole)?;
    let start = store.nodes.as_int(start).known()?;
    let length = store.nodes.as_int(length).known()?;
    let start = check_start(Op::Substr, start, text)?;
    if length < 0 {
        return Err(error(format!("`!substr` has the negative length {length}")));
    }
    let end = start + (length as u64).min((text.len() - start) as u64) as usize;
    let part = text
        .get(start..end)
        .ok_or_else(|| error("`!substr` cuts a character in two".to_owned()))?
        .to_owned();
    Ok(Term::text(store.string(&part).symbol(), whole.is_code()))
}

pub(super) fn find(store: &mut Store, text: Term, wanted: Term, start: Term) -> Folded {
    let text = text_of(store, text)?;
    let wanted = text_of(store, wanted)?;
    let start = check_start(Op::Find, store.nodes.as_int(start).known()?, text)?;
    let found = text
        .get(text.ceil_char_boundary(start)..)
        .and_then(|rest| Some(text.len() - rest.len() + rest.find(wanted)?));
    Ok(store.int(found.map_or(-1, |place| place as i64)))
}

pub(super) fn change_case(store: &mut Store, text: Term, change: fn(&str) -> String) -> Folded {
    let changed = change(text_of(store, text)?);
    Ok(store.string(&changed))
}

pub(super) fn subst(store: &mut Store, target: Term, replacement: Term, value: Term) -> Folded {
    let all = [target, replacement, value];
    if all.iter().all(|term| term.as_def().is_some()) {
        return Ok(if value == target { replacement } else { value });
    }
    if let [Some(wanted), Some(_), Some(found)] = all.map(|term| store.nodes.variable_name(term)) {
        return Ok(if found == wanted { replacement } else { value });
    }
    let old = text_of(store, target)?;
    let new = text_of(store, replacement)?;
    let text = text_of(store, value)?;
    if old.is_empty() {
        return Err(error("`!subst` cannot replace the empty string".to_owned()));
    }
    let count = text.matches(old).count();
    if count == 0 {
        return Ok(Term::string(value.symbol()));
    }
    let length = (text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
    if length > limits::STRING_BYTES {
        store.budget.exceed(Limit::StringBytes);
        return Err(NoResult::NotYet);
    }
    let replaced = text.replace(old, new);
    Ok(store.string(&replaced))
}

pub(super) fn repr(store: &mut Store, value: Term) -> Folded {
    if value.is_open() {
        return Err(NoResult::NotYet);
    }
    let mut printer = Printer::new(store, limits::STRING_BYTES, None);
    match value.as_def() {
        Some(record) => Listing::new(&mut printer).record(record),
        None => _ = printer.term(value),
    }
    let text = printer.out;
    Ok(store.string(&text))
}

pub(super) fn matches(
    store: &mut Store,
    patterns: &mut Patterns,
    text: Term,
    pattern: Term,
) -> Folded {
    let text = text.as_text().known()?;
    let pattern = patterns.compile(store, pattern)?;
    spend(store, pattern.steps(&store.symbols[text]))?;
    Ok(Term::bit(pattern.is_match(&store.symbols[text])))
}
