//! Folding: the result of an operator, where its operands allow one.

mod dag;
mod list;
mod lookup;
mod number;
mod pattern;
mod text;

use pattern::Patterns;

use crate::diagnostic::Diagnostic;
use crate::source::Site;
use crate::store::{Node, Op, RecordId, Store, Term, TypeId};

/// An operator with its operands.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub op: Op,
    /// The type of the result.
    pub ty: TypeId,
    pub operands: &'a [Term],
    pub site: Site,
}

impl<'a> Operation<'a> {
    /// The operation of a node, with other operands.
    #[inline]
    pub fn like(node: &Node, operands: &'a [Term]) -> Self {
        Self { op: node.op, ty: node.ty, operands, site: node.site }
    }

    /// The term that stands for it until it has a result.
    #[inline]
    pub fn unfolded(&self, store: &mut Store) -> Term {
        store.make(self.op, self.ty, self.operands, self.site)
    }

    /// The same, marked to be tried again by every pass.
    #[cold]
    pub fn deferred(&self, store: &mut Store) -> Term {
        let unfolded = self.unfolded(store);
        store.make(Op::Deferred, self.ty, &[unfolded], self.site)
    }

    /// The work of an operator that may read much and build little. Building counts by itself.
    #[inline]
    pub fn search_steps(&self, store: &Store) -> Option<usize> {
        let Self { op, operands, .. } = *self;
        let mut sizes = operands.iter().map(|&operand| size(store, operand).unwrap_or(0));
        match op {
            Op::Find | Op::Subst => Some(sizes.sum::<usize>() / 8),
            Op::Lt | Op::Le | Op::Gt | Op::Ge => Some(sizes.min()? / 32),
            Op::GetDagArg | Op::GetDagName if operands[1].as_text().is_some() => Some(sizes.sum()),
            Op::ListFlatten | Op::MakeDag | Op::Slice => sizes.next_back(),
            Op::Interleave | Op::ListRemove => Some(sizes.sum::<usize>() * 4),
            _ => None,
        }
    }
}

/// The result of the commonest binary operations, which build nothing and cannot fail.
#[inline(always)]
pub fn quick_result(
    op: Op,
    left: Term,
    right: Term,
    store: &Store,
    context: Context,
) -> Option<Term> {
    match op {
        _ if left.is_open() => None,
        Op::FieldOf => lookup::field_of_other(store, left.as_def()?, right.symbol(), context),
        Op::Element => list::element(store, left, right).ok(),
        Op::Eq | Op::Ne => Some(Term::bit(number::are_equal(left, right)? == (op == Op::Eq))),
        _ => number::fold_small(op, left, right),
    }
}

/// Whether the value being computed is sure to be used.
#[derive(Clone, Copy, PartialEq)]
pub enum Arm {
    Taken,
    /// In an arm of `!if` or `!cond` that is not known to be taken. A failure here is put off.
    Doubtful,
}

/// Where an operator is being folded.
#[derive(Clone, Copy)]
pub struct Context {
    pub in_record: bool,
    /// The def whose final pass this is part of.
    pub finishing: Option<RecordId>,
    /// Whether this is the last chance for a def that is looked up by name to exist.
    pub is_final: bool,
    pub arm: Arm,
}

impl Context {
    pub const TOP_LEVEL: Self =
        Self { in_record: false, finishing: None, is_final: false, arm: Arm::Taken };
    pub const IN_RECORD: Self = Self { in_record: true, ..Self::TOP_LEVEL };
    pub const SETTLING: Self = Self { is_final: true, ..Self::TOP_LEVEL };

    pub fn finishing(record: RecordId) -> Self {
        Self { finishing: Some(record), is_final: true, ..Self::IN_RECORD }
    }
}

/// Why an operator has no result.
pub enum NoResult {
    /// Not with these operands.
    NotYet,
    Error(Box<Diagnostic>),
}

pub type Folded = Result<Term, NoResult>;

fn error(message: String) -> NoResult {
    NoResult::Error(Box::new(Diagnostic::error(message)))
}

/// Lets `?` give up on an operand that is not known yet.
pub trait Known<T> {
    fn known(self) -> Result<T, NoResult>;
}

impl<T> Known<T> for Option<T> {
    #[inline]
    fn known(self) -> Result<T, NoResult> {
        match self {
            Some(value) => Ok(value),
            None => Err(NoResult::NotYet),
        }
    }
}

/// Folds every operator that has no variables of its own and instantiates no class.
#[derive(Clone, Default)]
pub struct Folder {
    patterns: Patterns,
}

impl Folder {
    #[inline]
    pub fn fold(
        &mut self,
        store: &mut Store,
        operation: &Operation<'_>,
        context: Context,
    ) -> Folded {
        let Operation { op, ty, operands, .. } = *operation;
        match (op, operands) {
            (Op::FieldOf, &[record, name]) => lookup::field(store, record, name.symbol(), context),
            (Op::Cast, &[value]) => lookup::cast(store, value, ty, context),
            (Op::Exists, &[name, ty]) => {
                lookup::exists(store, name, TypeId::from_operand(ty), context)
            }
            (Op::Instances, &[pattern, ty]) => lookup::instances(
                store,
                &mut self.patterns,
                pattern,
                TypeId::from_operand(ty),
                context,
            ),
            (Op::Match, &[text, pattern]) => {
                text::matches(store, &mut self.patterns, text, pattern)
            }
            _ => fold_operands(store, op, ty, operands),
        }
    }
}

/// The operators that depend on nothing but their operands.
#[inline]
fn fold_operands(store: &mut Store, op: Op, ty: TypeId, operands: &[Term]) -> Folded {
    use Op::*;
    match (op, operands) {
        (If, &[test, then, otherwise]) => {
            Ok(if store.nodes.to_int(test).known()? != 0 { then } else { otherwise })
        }
        (Cond, arms) => cond(store, ty, arms),
        (IsA, &[value, ty]) => is_a(store, value, TypeId::from_operand(ty)),
        (Initialized, &[value]) => (!value.is_open()).then(|| truth(!value.is_unset())).known(),
        (Size, &[value]) => size(store, value).map(|size| store.int(size as i64)),
        (Empty, &[value]) => size(store, value).map(|size| truth(size == 0)),
        (Subst, &[target, replacement, value]) => text::subst(store, target, replacement, value),

        (Eq | Ne | Lt | Le | Gt | Ge, &[left, right]) => {
            number::compare(store, op, left, right).map(Term::bit).known()
        }
        (Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl, &[left, right]) => {
            number::arithmetic(store, op, left, right)
        }
        (Not, &[value]) => Ok(truth(store.nodes.to_int(value).known()? == 0)),
        (LogTwo, &[value]) => number::log_two(store, value),

        (StrConcat, &[left, right]) => text::concat(store, left, right),
        (Interleave, &[list, separator]) => text::interleave(store, list, separator),
        (Substr, &[text, start, length]) => text::substr(store, text, start, length),
        (Find, &[text, wanted, start]) => text::find(store, text, wanted, start),
        (ToLower, &[text]) => text::change_case(store, text, str::to_ascii_lowercase),
        (ToUpper, &[text]) => text::change_case(store, text, str::to_ascii_uppercase),
        (Repr, &[value]) => text::repr(store, value),

        (ListConcat, &[left, right]) => list::concat(store, left, right),
        (Element, &[list, index]) => list::element(store, list, index),
        (Slice, &[list, indices]) => list::slice(store, list, indices),
        (Head | Tail, &[list]) => list::head_or_tail(store, op, list),
        (ListSplat, &[value, count]) => list::splat(store, value, count),
        (ListRemove, &[list, unwanted]) => list::remove(store, list, unwanted),
        (ListFlatten, &[list]) => list::flatten(store, list),
        (Range, &[start, end, step]) => list::range(store, start, end, step),
        (InclusiveRange, &[first, last]) => list::inclusive_range(store, first, last),

        (Con, &[left, right]) => dag::concat(store, left, right),
        (MakeDag, &[operator, arguments, names]) => dag::make(store, operator, arguments, names),
        (GetDagOp | GetDagOpName | GetDagArg | GetDagName, [dag, rest @ ..]) => {
            dag::get(store, op, ty, *dag, rest)
        }
        (SetDagOp | SetDagOpName | SetDagArg | SetDagName, [dag, rest @ ..]) => {
            dag::set(store, op, *dag, rest)
        }
        _ => Err(NoResult::NotYet),
    }
}

/// Counts work that is about to be done, and gives up if it would pass the limit.
fn spend(store: &mut Store, steps: usize) -> Result<(), NoResult> {
    if store.budget.can_afford(steps) { Ok(()) } else { Err(NoResult::NotYet) }
}

/// Most predicates give an int, not a bit.
fn truth(value: bool) -> Term {
    Term::index(value as usize)
}

fn cond(store: &mut Store, ty: TypeId, arms: &[Term]) -> Folded {
    for &[test, value] in arms.as_chunks().0 {
        if store.nodes.to_int(test).known()? != 0 {
            return store.convert(value, ty).or_else(|| store.cast(value, ty)).known();
        }
    }
    Err(error("no condition of this `!cond` is true".to_owned()))
}

fn is_a(store: &Store, value: Term, wanted: TypeId) -> Folded {
    let ty = store.type_of(value).known()?;
    if store.is_convertible(ty, wanted) {
        return Ok(truth(true));
    }
    // A variable may yet be given a def of a subclass.
    (!(store.types.is_record(wanted) && value.is_open())).then(|| truth(false)).known()
}

fn size(store: &Store, value: Term) -> Result<usize, NoResult> {
    match store.nodes.op(value) {
        Some(Op::List) => Ok(store.nodes.operands(value).len()),
        Some(Op::Dag) => Ok(store.nodes.operands(value).len() / 2 - 1),
        _ => Ok(store.symbols.len_of(value.as_text().known()?)),
    }
}
