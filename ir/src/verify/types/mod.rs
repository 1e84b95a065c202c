//! The types that each operation takes and gives.

mod effects;
#[rustfmt::skip]
mod profiles;

use std::fmt::Write;

use crate::{Attr, Cond, Function, Module, Op, Operation, Shape, Type, Value};

/// Checks one value by LLVM's rules.
#[inline]
pub fn check_types(module: &Module, function: &Function, value: Value) -> Result<(), String> {
    let subject = Subject::new(module, function, value);
    subject.check().map_err(|need| subject.explain(need))
}

/// Checks one instruction by the rules that survive lowering.
pub fn check_lowered(module: &Module, function: &Function, value: Value) -> Result<(), String> {
    use Op::*;
    let subject = Subject::new(module, function, value);
    match subject.operation.op {
        Add | Sub | Mul | SDiv | UDiv | SRem | URem | And | Or | Xor | FAdd | FSub | FMul
        | FDiv => need(subject.is_uniform(2), "two operands of its own type"),
        Phi | Br | Switch => subject.check(),
        CondBr => need(
            matches!(subject.types(), Some([_, Type::LABEL, Type::LABEL])),
            "a condition and two labels",
        ),
        _ => Ok(()),
    }
    .map_err(|need| subject.explain(need))
}

/// Whether it is an integer or floating-point constant, and all is well with it.
#[inline]
pub fn is_sound_number(&Operation { op, ty, attr, .. }: &Operation) -> bool {
    match (op, attr) {
        (Op::Int, Attr::Bits(_)) => ty.is_int() && !ty.is_wide_int() || ty.is_pointer(),
        (Op::Float, Attr::Bits(_)) => ty.is_float(),
        _ => false,
    }
}

/// On failure, what the operation needs.
type Verdict = Result<(), &'static str>;

#[inline]
fn need(holds: bool, what: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(what) }
}

fn is_int(ty: Type) -> bool {
    ty.element().is_int()
}

fn is_float(ty: Type) -> bool {
    ty.element().is_float()
}

fn is_pointer(ty: Type) -> bool {
    ty.space().is_some()
}

fn is_value(ty: Type) -> bool {
    ty != Type::VOID && ty != Type::LABEL
}

/// Whether both are scalars, or vectors of one length.
fn same_shape(a: Type, b: Type) -> bool {
    a.with_element(Type::I1) == b.with_element(Type::I1)
}

struct Subject<'a> {
    module: &'a Module,
    function: &'a Function,
    operation: &'a Operation,
    args: &'a [Value],
}

impl<'a> Subject<'a> {
    #[inline]
    fn new(module: &'a Module, function: &'a Function, value: Value) -> Self {
        Self { module, function, operation: &function[value], args: function.args(value) }
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// The types of the operands, if there are `N`.
    #[inline]
    fn types<const N: usize>(&self) -> Option<[Type; N]> {
        let args: &[Value; N] = self.args.try_into().ok()?;
        Some(std::array::from_fn(|index| self.type_of(args[index])))
    }

    #[inline]
    fn takes<const N: usize>(
        &self,
        fits: impl FnOnce([Type; N]) -> bool,
        what: &'static str,
    ) -> Verdict {
        need(self.types().is_some_and(fits), what)
    }

    #[inline]
    fn is_uniform(&self, count: usize) -> bool {
        self.args.len() == count
            && self.args.iter().all(|&arg| self.type_of(arg) == self.operation.ty)
    }

    /// The types of the results and then of the operands, if there are `N` in all. Two results are
    /// the fields of a struct.
    #[inline]
    fn profile<const N: usize>(&self, results: usize) -> Option<[Type; N]> {
        let given = if results == 2 { self.pair()? } else { [self.operation.ty; 2] };
        let type_at = |place: usize| match place.checked_sub(results) {
            Some(operand) => self.type_of(self.args[operand]),
            None => given[place],
        };
        (results + self.args.len() == N).then(|| std::array::from_fn(type_at))
    }

    /// The fields of the result, if it is a struct of two.
    fn pair(&self) -> Option<[Type; 2]> {
        match &self.module.types.get(self.operation.ty)?.shape {
            Shape::Struct { fields, .. } => (**fields).try_into().ok(),
            _ => None,
        }
    }

    #[cold]
    fn explain(&self, need: &str) -> String {
        const SHOWN: usize = 8;
        let types = &self.module.types;
        let mut message =
            format!("`{}` needs {need}, but here it takes (", self.operation.op.name());
        for (index, &arg) in self.args.iter().take(SHOWN).enumerate() {
            let _ = write!(
                message,
                "{}{}",
                if index > 0 { ", " } else { "" },
                types.display(self.type_of(arg))
            );
        }
        let more = if self.args.len() > SHOWN { ", ..." } else { "" };
        format!("{message}{more}) and gives {}", types.display(self.operation.ty))
    }

    #[inline]
    fn check(&self) -> Verdict {
        profiles::check(self).unwrap_or_else(|| self.check_by_own_rule())
    }

    /// For the operations whose types no profile can state.
    fn check_by_own_rule(&self) -> Verdict {
        use Op::*;
        let Operation { op, ty, attr, .. } = *self.operation;
        match op {
            _ if op.is_leaf() => need(self.is_sound_leaf(), "a fitting type and detail"),
            Powi => {
                self.takes(|[x, n]| is_float(x) && x == ty && n.is_int(), "a float and an integer")
            }
            Ldexp => self.takes(
                |[x, n]| is_float(x) && x == ty && is_int(n) && same_shape(x, n),
                "a float and an integer",
            ),
            IsFpClass => self.takes(
                |[x, mask]| {
                    let is_mask = mask == Type::I32
                        && self.function.bits(self.args[1]).is_some_and(|bits| bits < 1 << 10);
                    is_float(x) && is_mask && ty == x.with_element(Type::I1)
                },
                "a float and a constant `i32` mask of ten bits",
            ),
            Bitcast | PtrToInt | IntToPtr | AddrSpaceCast => {
                self.check_cast(self.types().ok_or("one operand")?)
            }
            Freeze => need(is_value(ty) && self.is_uniform(1), "a value of its own type"),
            Cmp => self.takes(
                |[x, y]| {
                    x == y
                        && ty == x.with_element(Type::I1)
                        && self.operation.cond().is_some_and(|cond| compares(cond, x))
                },
                "two numbers or pointers of one type, and a condition for that type",
            ),
            Select => self.takes(
                |[c, x, y]| {
                    is_value(ty)
                        && x == ty
                        && y == ty
                        && (c == Type::I1 || c == ty.with_element(Type::I1))
                },
                "an `i1` condition and two values of one type",
            ),
            Phi => need(
                is_value(ty) && self.are_pairs(self.args, |value| self.type_of(value) == ty),
                "values of its own type, each with a label",
            ),
            Aggregate | ExtractElement | InsertElement | Shuffle | ExtractValue | InsertValue
            | Reduce => self.check_composite(),
            Call => need(self.fits_signature(), "a pointer, and arguments that fit its signature"),
            InlineAsm => need(
                matches!(attr, Attr::Asm(asm) if self.module.asms.get(asm).is_some_and(|asm| self.fits_constraints(asm))),
                "an operand for each input of its constraints, and a result for each output",
            ),
            Trap | DebugTrap | Unreachable => {
                need(self.args.is_empty() && ty == Type::VOID, "no operands")
            }
            Unsupported => need(
                matches!(attr, Attr::Unsupported(name) if self.module.unsupported.is_valid(name)),
                "a name",
            ),
            Br => self.takes(|[to]| to == Type::LABEL, "a label"),
            CondBr => self.takes(
                |types| types == [Type::I1, Type::LABEL, Type::LABEL],
                "an `i1` and two labels",
            ),
            Switch => need(self.is_sound_switch(), "an integer, and constant cases of its type"),
            IndirectBr => need(
                matches!(self.args, [address, labels @ ..] if self.type_of(*address).is_pointer()
                    && labels.iter().all(|&label| self.type_of(label) == Type::LABEL)),
                "a pointer and labels",
            ),
            ReturnAddress | FrameAddress => self.takes(
                |[depth]| {
                    depth == Type::I32
                        && self.function.bits(self.args[0]).is_some()
                        && ty.is_pointer()
                },
                "a constant `i32`, and gives a pointer",
            ),
            Ret => need(self.args.len() <= 1, "at most one value"),
            Pair if crate::wide::is_constant_pair(self.function, ty, self.args) => Ok(()),
            _ if op.is_compiler_made() => Err("to be made by the compiler, not given to it"),
            _ => self.check_memory(),
        }
    }

    fn is_sound_leaf(&self) -> bool {
        let Operation { op, ty, attr, .. } = *self.operation;
        match (op, attr) {
            (Op::Int | Op::Float, _) => is_sound_number(self.operation),
            (Op::Zero, _) => ty.is_vector() || ty.is_aggregate(),
            (Op::Undef, _) => is_value(ty),
            (Op::Symbol, Attr::Symbol(symbol)) => self
                .module
                .symbols
                .get(symbol)
                .is_some_and(|symbol| ty == Type::pointer(symbol.space)),
            (Op::Slot, Attr::Slot(slot)) => self.function.slots.is_valid(slot) && ty.is_pointer(),
            (Op::Label, Attr::Block(_)) | (Op::Param, Attr::Index(_)) => true,
            _ => false,
        }
    }

    fn check_cast(&self, [from]: [Type; 1]) -> Verdict {
        use Op::*;
        let to = self.operation.ty;
        let (fits, what) = match self.operation.op {
            PtrToInt => (is_pointer(from) && is_int(to), "a pointer, and gives an integer"),
            IntToPtr => (is_int(from) && is_pointer(to), "an integer, and gives a pointer"),
            AddrSpaceCast => (
                is_pointer(from) && is_pointer(to) && from.space() != to.space(),
                "a pointer, and gives one into another space",
            ),
            _ => {
                let same_pointers =
                    is_pointer(from) && from.space() == to.space() && from.lanes() == to.lanes();
                let same_width = from.bits() == to.bits() && to.bits() > 0;
                return need(
                    same_pointers || same_width,
                    "numbers of one width, or pointers into one space",
                );
            }
        };
        need(same_shape(from, to), "as many lanes as it gives")?;
        need(fits, what)
    }

    /// Whether these are values that `fit`, each followed by a label.
    fn are_pairs(&self, args: &[Value], fit: impl Fn(Value) -> bool) -> bool {
        args.chunks(2).all(|pair| matches!(*pair, [value, label] if fit(value) && self.function[label].op == Op::Label))
    }

    fn is_sound_switch(&self) -> bool {
        let Some((head @ &[value, _], cases)) = self.args.split_at_checked(2) else { return false };
        let ty = self.type_of(value);
        self.are_pairs(head, |_| ty.is_int())
            && self.are_pairs(cases, |case| {
                self.function[case].op == Op::Int && self.type_of(case) == ty
            })
    }

    fn check_composite(&self) -> Verdict {
        let Operation { op, ty, attr, .. } = *self.operation;
        match op {
            Op::Aggregate => {
                let given = self.args.iter().map(|&arg| self.type_of(arg));
                let fits = match self.module.types.get(ty) {
                    Some(aggregate) => aggregate.members().map(|(member, _)| member).eq(given),
                    None => ty.is_vector() && given.eq((0..ty.lanes()).map(|_| ty.element())),
                };
                need(fits, "a value for each member")
            }
            Op::ExtractElement => self.takes(
                |[v, index]| v.is_vector() && v.element() == ty && index.is_int(),
                "a vector and an integer",
            ),
            Op::InsertElement => self.takes(
                |[v, lane, index]| {
                    v.is_vector() && v == ty && lane == v.element() && index.is_int()
                },
                "a vector, a value for a lane, and an integer",
            ),
            Op::Shuffle => self.takes(
                |[x, y, mask]| {
                    let shapes_fit =
                        x.is_vector() && x == y && mask.is_vector() && ty == x.vector(mask.lanes());
                    shapes_fit
                        && mask.element() == Type::I32
                        && self.is_mask(self.args[2], 2 * x.lanes())
                },
                "two vectors of one type, and a constant vector of `i32` that names their lanes",
            ),
            Op::ExtractValue => {
                need(self.member(1) == Some(ty), "an aggregate and the indices of a member")
            }
            Op::InsertValue => need(
                self.member(2).is_some_and(|member| {
                    member == self.type_of(self.args[1]) && ty == self.type_of(self.args[0])
                }),
                "an aggregate, a value for a member, and that member's indices",
            ),
            _ => {
                let Attr::Op(step) = attr else { return Err("an operation") };
                let fits = |v: Type| {
                    v.is_vector()
                        && v.element() == ty
                        && if step.takes_float() { ty.is_float() } else { ty.is_int() }
                };
                need(step.reduction().is_some(), "an operation that can fold lanes")?;
                match step {
                    Op::FAdd | Op::FMul => self
                        .takes(|[start, v]| start == ty && fits(v), "a float and a vector of them"),
                    _ => self.takes(
                        |[v]| fits(v),
                        "a vector of its own type, which suits the operation",
                    ),
                }
            }
        }
    }

    fn is_mask(&self, mask: Value, lanes: u32) -> bool {
        let is_lane = |&lane: &Value| {
            self.function[lane].op == Op::Undef
                || self.function.bits(lane).is_some_and(|bits| bits < lanes.into())
        };
        matches!(self.function[mask].op, Op::Zero | Op::Undef | Op::Aggregate)
            && self.function.block_of(mask).is_none()
            && self.function.args(mask).iter().all(is_lane)
    }

    /// The type of the member of the first operand that the operands from `first_index` on name.
    fn member(&self, first_index: usize) -> Option<Type> {
        let indices = self.args.get(first_index..).filter(|indices| !indices.is_empty())?;
        indices.iter().try_fold(self.type_of(self.args[0]), |ty, &index| {
            Some(self.module.types.get(ty)?.member(self.function.bits(index)?.try_into().ok()?)?.0)
        })
    }
}

fn compares(cond: Cond, ty: Type) -> bool {
    use Cond::*;
    match cond {
        Eq | Ne | Lt | Le | Gt | Ge => is_int(ty) || is_pointer(ty),
        Ult | Ule | Ugt | Uge => is_int(ty) || is_pointer(ty) || is_float(ty),
        _ => is_float(ty),
    }
}
