//! Runs the terms of a rewrite.

use smallvec::SmallVec;
use tablewright_ir::{Attr, Extension, Op, Operation, Type, TypeKind, Value};

use crate::legalize::legality::{Form, fits_a_constant};
use crate::legalize::native::is_native;
use crate::legalize::rewriter::Held;
use crate::legalize::routines::{self, Anatomy};
use crate::legalize::{Builder, dag, resize};
use crate::tables::rewrites::{Detail, Fact, Knowledge, Local, Rewrite, Term, TypeRef};

impl Held {
    #[inline]
    fn of(b: &Builder<'_>, value: Value) -> Self {
        b.bits(value).map_or(Self::Value(value), |bits| Self::Constant(b.ty(value), bits))
    }

    fn int(b: &mut Builder<'_>, ty: Type, number: i128) -> Self {
        match fits_a_constant(ty) {
            true => Self::Constant(ty, number as u128 & ty.mask()),
            false => Self::Value(b.int(ty, number)),
        }
    }

    fn ty(self, b: &Builder<'_>) -> Type {
        match self {
            Self::Constant(ty, _) => ty,
            Self::Value(value) => b.ty(value),
        }
    }

    fn bits(self) -> Option<u128> {
        if let Self::Constant(_, bits) = self { Some(bits) } else { None }
    }

    fn value(self, b: &mut Builder<'_>) -> Value {
        match self {
            Self::Constant(ty, bits) => b.out.constant(ty, bits),
            Self::Value(value) => value,
        }
    }
}

/// An operation that rewrites are tried on.
pub(super) struct Run<'a> {
    operation: Operation,
    results: [Type; 2],
    args: &'a [Value],
    /// Where its values start among the rewriter's.
    base: usize,
    wide: Type,
}

impl<'a> Run<'a> {
    pub fn new(
        b: &mut Builder<'_>,
        operation: Operation,
        results: [Type; 2],
        args: &'a [Value],
    ) -> Self {
        let base = b.rewriter.locals.len();
        for &arg in args {
            add(b, Held::of(b, arg));
        }
        Self { operation, results, args, base, wide: Type::VOID }
    }

    pub fn finish(self, b: &mut Builder<'_>) {
        b.rewriter.locals.truncate(self.base);
    }

    /// The results, if the rewrite applies. An operation of one result gives it twice.
    #[inline]
    pub fn attempt(&mut self, b: &mut Builder<'_>, rewrite: &Rewrite) -> Option<[Value; 2]> {
        if !b.legality.holds(rewrite.predicates) {
            return None;
        }
        let Some(narrow) = rewrite.widens else { return self.run(b, rewrite.terms) };
        let narrow = Some(self.ty(b, narrow)).filter(|ty| ty.is_int())?;
        let too_wide = match b.legality.form(narrow) {
            Form::Within(holder) if !b.is_legal_type(holder) => Some(holder),
            _ => None,
        };
        b.legality.integers_above(narrow.bits()).chain(too_wide).find_map(|wide| {
            self.wide = wide;
            self.run(b, rewrite.terms)
        })
    }

    fn run(&self, b: &mut Builder<'_>, terms: &[Term]) -> Option<[Value; 2]> {
        b.rewriter.locals.truncate(self.base + self.args.len());
        for term in terms {
            let held = match *term {
                Term::Int(ty, number) => Held::int(b, self.ty(b, ty), number.into()),
                Term::Float(ty, number) => {
                    let float = b.float(self.ty(b, ty), number);
                    Held::of(b, float)
                }
                Term::About(fact, subject, ty) => {
                    Held::int(b, self.ty(b, ty), about(b, fact, self.ty(b, subject)))
                }
                Term::Known(knowledge, local) => known(b, knowledge, self.local(b, local))?,
                Term::Fold(op, detail, ty, operands) => {
                    self.fold(b, self.operation(b, op, detail, ty), operands)?
                }
                Term::Apply(op, detail, ty, operands) => {
                    self.apply(b, self.operation(b, op, detail, ty), operands)
                }
                Term::Give(results) => {
                    let ends = [results[0], results[results.len() - 1]];
                    return Some(ends.map(|local| self.local(b, local).value(b)));
                }
                Term::Call(routine) => {
                    return Some([routines::call(b, routine, self.operation, self.args)?; 2]);
                }
                _ if self.passes(b, term) => continue,
                _ => return None,
            };
            add(b, held);
        }
        None
    }

    #[inline]
    fn passes(&self, b: &mut Builder<'_>, test: &Term) -> bool {
        match *test {
            Term::Test(test) => test.passes(&self.operation),
            Term::MadeBy(local, op) => take_apart(b, self.local(b, local), op),
            Term::IsConstant(local, ty) => self.local(b, local).bits().is_some_and(|bits| {
                // A legal shift's amount may be narrower than the IR would have it.
                b.rewriter.locals[self.base + usize::from(local)] =
                    Held::Constant(self.ty(b, ty), bits);
                true
            }),
            Term::Equals(local, ty, number) => {
                let bits = self.local(b, local).bits();
                bits.is_some_and(|bits| bits == number as u128 & self.ty(b, ty).mask())
            }
            Term::Same(first, second) => self.local(b, first) == self.local(b, second),
            Term::SameType(first, second) => self.ty(b, first) == self.ty(b, second),
            Term::IsInt(ty) => self.ty(b, ty).is_int(),
            Term::IsFloat(ty) => self.ty(b, ty).is_float(),
            Term::Holds(local) => self.local(b, local).bits().is_some_and(|bits| bits != 0),
            Term::Native(op, detail, ty, operands) => {
                let types: SmallVec<[Type; 3]> =
                    operands.iter().map(|&it| self.ty(b, it)).collect();
                is_native(b, self.operation(b, op, detail, ty), &types)
            }
            Term::Promotable => {
                let ty = b.ty(self.args[0]);
                let operands = &[self.wide; 3][..self.args.len()];
                ty == Type::I1
                    || !b.is_legal_type(ty)
                    || is_native(b, self.operation.typed(self.wide), operands)
                    || self.operation.op == Op::Cmp && b.legality.compares(self.wide)
            }
            _ => unreachable!("the other terms are no tests"),
        }
    }

    #[inline]
    fn local(&self, b: &Builder<'_>, local: Local) -> Held {
        b.rewriter.locals[self.base + usize::from(local)]
    }

    #[inline]
    fn ty(&self, b: &Builder<'_>, ty: TypeRef) -> Type {
        match ty {
            TypeRef::Fixed(ty) => ty,
            TypeRef::Of(local) => self.local(b, local).ty(b),
            TypeRef::BitsOf(local) => Type::int(self.local(b, local).ty(b).bits()),
            TypeRef::Result(index) => self.results[usize::from(index)],
            TypeRef::BitsOfResult(index) => Type::int(self.results[usize::from(index)].bits()),
            TypeRef::Wide => self.wide,
            TypeRef::Named => match self.operation.attr {
                Attr::Type(ty) => ty,
                _ => Type::VOID,
            },
        }
    }

    fn operation(&self, b: &Builder<'_>, op: Op, detail: Detail, ty: TypeRef) -> Operation {
        let operation = Operation::new(op, self.ty(b, ty));
        match detail {
            Detail::Plain => operation,
            Detail::Flagged(flags) => operation.flagged(flags),
            Detail::Compares(cond) => operation.with(Attr::Cond(cond)),
            Detail::Extends(from) => operation.with(Attr::Type(self.ty(b, from))),
            Detail::Node(node) => operation.with(Attr::Node(node, b.tables.node(node).effects)),
            Detail::SameFlags => operation.flagged(self.operation.flags),
            Detail::SameCond => operation.with(self.operation.attr),
        }
    }

    /// The result of an operation that has a formula, if the operands are constants.
    fn fold(&self, b: &Builder<'_>, operation: Operation, operands: &[Local]) -> Option<Held> {
        let mut numbers = [0; 3];
        for (number, &operand) in numbers.iter_mut().zip(operands) {
            *number = self.local(b, operand).bits()?;
        }
        let ty = self.local(b, *operands.first()?).ty(b);
        let bits = match (operation.cond(), ty.kind()) {
            (Some(cond), TypeKind::Int(_)) => cond.holds_for(ty, numbers[0], numbers[1]).into(),
            _ => operation.op.evaluate(ty.bits(), &numbers)?,
        };
        fits_a_constant(operation.ty)
            .then(|| Held::Constant(operation.ty, bits & operation.ty.mask()))
    }

    fn apply(&self, b: &mut Builder<'_>, operation: Operation, operands: &[Local]) -> Held {
        self.fold(b, operation, operands).unwrap_or_else(|| {
            let args: SmallVec<[Value; 3]> =
                operands.iter().map(|&local| self.local(b, local).value(b)).collect();
            let value = b.emit(operation, &args);
            Held::of(b, value)
        })
    }
}

#[inline]
fn add(b: &mut Builder<'_>, held: Held) {
    b.rewriter.locals.push(held);
}

/// Adds the operands of a value, if it comes from `op`.
fn take_apart(b: &mut Builder<'_>, whole: Held, op: Op) -> bool {
    let parts: SmallVec<[Value; 3]> = match whole {
        _ if op == Op::Pair && is_in_halves(b, whole.ty(b)) => {
            let whole = whole.value(b);
            SmallVec::from_slice(&resize::halves(b, whole))
        }
        Held::Value(value) if op != Op::Pair && b.out[value].op == op => {
            SmallVec::from_slice(b.out.args(value))
        }
        _ => return false,
    };
    parts.into_iter().for_each(|part| add(b, Held::of(b, part)));
    true
}

fn is_in_halves(b: &Builder<'_>, ty: Type) -> bool {
    ty.is_int() && matches!(b.legality.form(ty), Form::Halves(_))
}

fn about(b: &Builder<'_>, fact: Fact, ty: Type) -> i128 {
    match fact {
        Fact::Width => ty.bits().into(),
        Fact::FractionBits => Anatomy::of(ty).fraction_bits.into(),
        Fact::Bias => Anatomy::of(ty).bias.into(),
        Fact::IsLegal => b.is_legal_type(ty).into(),
    }
}

fn known(b: &mut Builder<'_>, knowledge: Knowledge, held: Held) -> Option<Held> {
    let ty = held.ty(b);
    let extension = match (knowledge, held) {
        (Knowledge::PossibleBits, Held::Constant(..)) => return Some(held),
        (Knowledge::PossibleBits, Held::Value(value)) => {
            return fits_a_constant(ty).then(|| Held::Constant(ty, b.out.possible_bits(value)));
        }
        (Knowledge::IsZeroExtended, _) => Extension::Zero,
        (Knowledge::IsSignExtended, _) => Extension::Sign,
    };
    let value = held.value(b);
    let is_extended = if is_in_halves(b, ty) {
        let [low, high] = resize::halves(b, value);
        let fill =
            if extension == Extension::Sign { dag::sign_mask(b, low) } else { b.zero(b.ty(low)) };
        Held::of(b, fill) == Held::of(b, high)
    } else {
        resize::is_extended(b, value, extension)
    };
    Some(Held::Constant(Type::I1, is_extended.into()))
}
