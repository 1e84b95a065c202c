//! The way of an operation on scalars: it is folded, simplified, selected, lowered by the target,
//! or expanded, and the first of those that can be done is.

use smallvec::SmallVec;
use tablewright_ir::{FloatFormat, Op, Operation, Type, Value};

use super::composite::{build, member_types, members_at};
use super::legality::{Form, fits_a_constant};
use super::native::shifts_by_i32;
use super::{Builder, Values, compare, dag, rewrite};

type Operands = SmallVec<[Value; 4]>;

pub(super) fn compute(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Value {
    let Operation { op, ty, .. } = operation;
    if has_odd_fields(ty) || has_odd_fields(b.ty(args[0])) {
        return refuse_odd_fields(b, ty, args[0]);
    }
    let reordered;
    let args = if is_canonical(b, op, args) {
        args
    } else {
        reordered = canonical(b, op, args);
        &reordered
    };
    if let (Op::Xor, Type::I1, &[boolean, truth]) = (op, ty, args)
        && b.bits(truth) == Some(1)
        && let Some(opposite) = compare::invert_comparison(b, boolean)
    {
        return opposite;
    }
    if ty.is_int()
        && b.out[args[0]].op == Op::Int
        && let Some(result) = fold(b, operation, args)
    {
        return result;
    }
    lower(b, operation, args)
}

#[cold]
fn refuse_odd_fields(b: &mut Builder<'_>, ty: Type, operand: Value) -> Value {
    b.refuse(format_args!("arithmetic on {}", if has_odd_fields(ty) { ty } else { b.ty(operand) }));
    b.undef(ty)
}

/// Applies an operation of two results to scalars or lane by lane, and gives a struct of them.
pub(super) fn with_two_results(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Value {
    let types: SmallVec<[Type; 2]> = member_types(b, operation.ty).collect();
    let elements = [types[0].element(), types[1].element()];
    let mut results = [Values::new(), Values::new()];
    for index in 0..types[0].lanes() as usize {
        let operands = members_at(b, args, index);
        let pair = compute_pair(b, operation, elements, &operands);
        results.iter_mut().zip(pair).for_each(|(lanes, lane)| lanes.push(lane));
    }
    let fields = [0, 1].map(|at| match types[at].is_vector() {
        true => build(b, types[at], &results[at]),
        false => results[at][0],
    });
    build(b, operation.ty, &fields)
}

/// An operation of two results, which have these types. No rule can select one.
fn compute_pair(
    b: &mut Builder<'_>,
    operation: Operation,
    results: [Type; 2],
    args: &[Value],
) -> [Value; 2] {
    let args = canonical(b, operation.op, args);
    if has_odd_fields(results[0]) {
        b.refuse(format_args!("arithmetic on {}", results[0]));
    }
    rewrite::expand_pair(b, operation, results, &args)
        .unwrap_or_else(|| results.map(|ty| b.undef(ty)))
}

/// Makes an operation whose operands are in order, and are not all constants.
pub(super) fn lower(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Value {
    rewrite::simplify(b, operation, args)
        .or_else(|| native(b, operation, args))
        .or_else(|| rewrite::expand(b, operation, args))
        .unwrap_or_else(|| b.leave_to_selector(operation, args))
}

/// The formats whose fields are not laid out as IEEE's are.
fn has_odd_fields(ty: Type) -> bool {
    ty == Type::float(FloatFormat::X86Extended) || ty == Type::float(FloatFormat::DoubleDouble)
}

#[inline]
fn is_canonical(b: &Builder<'_>, op: Op, args: &[Value]) -> bool {
    !has_constant_first(b, op, args) && !args.iter().any(|&arg| b.out.is_undef(arg))
}

#[inline]
fn has_constant_first(b: &Builder<'_>, op: Op, args: &[Value]) -> bool {
    op.is_commutative() && b.bits(args[0]).is_some()
}

/// The operands with no undefined integer, and with a constant on the right if it may go there.
#[inline(never)]
fn canonical(b: &mut Builder<'_>, op: Op, args: &[Value]) -> Operands {
    let mut operands = Operands::from_slice(args);
    for operand in &mut operands {
        if b.out.is_undef(*operand) && b.ty(*operand).is_int() {
            *operand = b.zero(b.ty(*operand));
        }
    }
    if has_constant_first(b, op, &operands) {
        operands.swap(0, 1);
    }
    operands
}

/// The result of an operation that gives an integer, if its operands are integer constants.
#[inline(never)]
fn fold(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Option<Value> {
    let number = |&arg: &Value| b.bits(arg).filter(|_| b.out[arg].op == Op::Int);
    let numbers: SmallVec<[u128; 3]> = args.iter().map(number).collect::<Option<_>>()?;
    match operation.op.evaluate(b.ty(args[0]).bits(), &numbers) {
        Some(bits) if fits_a_constant(operation.ty) => Some(b.out.constant(operation.ty, bits)),
        _ => rewrite::by_meaning(b, operation, args),
    }
}

/// The operation as one instruction, or as the target lowers it.
fn native(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Option<Value> {
    if b.accepts(operation, args) {
        Some(b.out.place(operation, args))
    } else {
        nearly_native(b, operation, args)
    }
}

#[inline(never)]
fn nearly_native(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Option<Value> {
    let Operation { op, ty, .. } = operation;
    // The target sees integers only once they are in registers.
    if ty.is_int() && b.ty(args[0]) == ty && b.legality.form(ty) != Form::Legal {
        return None;
    }
    if shifts_by_i32(b, operation) {
        let amount = dag::zext(b, args[1], Type::I32);
        return Some(b.out.place(operation, &[args[0], amount]));
    }
    if matches!(op, Op::FShl | Op::FShr) && args[0] == args[1] && b.accepts(operation, &args[1..]) {
        return Some(b.out.place(operation, args));
    }
    b.offer(operation, args)
}
