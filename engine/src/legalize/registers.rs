//! Takes values of any type to registers and back, for phis, nodes and inline assembly.

use smallvec::SmallVec;
use tablewright_ir::{Attr, Extension, NodeId, Op, Operation, Type, Value};

use super::bits::{as_int, bitcast};
use super::composite::{build, member_types, whole};
use super::legality::Form;
use super::resize::{halves, narrow, pair, resize};
use super::{Builder, Values};
use super::{composite, inline_asm};

/// What the registers are for, which decides whether a vector stays in one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Only if the target computes on such vectors: otherwise each use wants the lanes.
    Phi,
    /// Whenever the type is legal.
    Operand,
}

/// A scalar, or a vector of a legal type, as a value of its [`Builder::register_type`].
pub(super) fn register(b: &mut Builder<'_>, value: Value, extension: Extension) -> Value {
    let ty = b.ty(value);
    match b.is_legal_type(ty) {
        true if ty.is_vector() => whole(b, value),
        true => value,
        false => dag!(b, (resize (as_int value), {b.register_type(ty)}, extension)),
    }
}

/// Applies one of the target's own operations, with results of any types.
pub(super) fn node(
    b: &mut Builder<'_>,
    node: NodeId,
    results: &[Type],
    operands: &[Value],
) -> Value {
    let attr = Attr::Node(node, b.tables.node(node).effects);
    match *results {
        [] => opaque(b, Operation::new(Op::Node, Type::VOID).with(attr), operands),
        [ty] => {
            let ty = b.without_pointers(ty);
            opaque(b, Operation::new(Op::Node, ty).with(attr), operands)
        }
        _ => {
            let results =
                apply(b, Operation::new(Op::Node, Type::VOID).with(attr), results, operands);
            b.out.add(Operation::new(Op::Aggregate, Type::VOID), &results)
        }
    }
}

/// A node or inline assembly: an operation whose meaning only the target knows.
pub(super) fn opaque(b: &mut Builder<'_>, operation: Operation, args: &[Value]) -> Value {
    if let Attr::Node(node, _) = operation.attr
        && let info = b.tables.node(node)
        && let Some((op, _)) = info.equivalent.filter(|_| info.root.starts.is_empty())
    {
        return b.emit(Operation::new(op, operation.ty), args);
    }
    if operation.op == Op::InlineAsm {
        return inline_asm::place(b, operation, args);
    }
    if operation.ty == Type::VOID {
        let registers = operand_registers(b, args);
        check_arity(b, operation, (args, registers.len()), (&[], 0));
        return b.out.place(operation, &registers);
    }
    let is_one_register = |ty: Type| !ty.is_vector() && b.is_legal_type(ty);
    let result =
        if is_one_register(operation.ty) && args.iter().all(|&arg| is_one_register(b.ty(arg))) {
            check_arity(b, operation, (args, args.len()), (&[operation.ty], 1));
            b.out.place(operation, args)
        } else {
            apply(b, operation, &[operation.ty], args)[0]
        };
    if let Attr::Node(node, _) = operation.attr
        && let Some(bits) = b.tables.node(node).result_bits
        && b.out[result].op == Op::Node
        && operation.ty.is_int()
    {
        b.out.assume_extended(result, bits.into(), Extension::Zero);
    }
    result
}

pub(super) fn operand_registers(b: &mut Builder<'_>, args: &[Value]) -> Values {
    let mut registers = Values::new();
    args.iter().for_each(|&arg| to_registers(b, arg, Purpose::Operand, &mut registers));
    registers
}

/// Places an operation with results of any types.
pub(super) fn apply(
    b: &mut Builder<'_>,
    operation: Operation,
    results: &[Type],
    args: &[Value],
) -> Values {
    let operands = operand_registers(b, args);
    let mut types = SmallVec::<[Type; 8]>::new();
    for &ty in results {
        from_registers(b, ty, Purpose::Operand, &mut |b, ty| {
            types.push(ty);
            b.undef(ty)
        });
    }
    check_arity(b, operation, (args, operands.len()), (results, types.len()));
    let mut registers = b.out.place_with_results(operation, &types, &operands).into_iter();
    let mut next = |b: &mut Builder<'_>, ty| registers.next().unwrap_or_else(|| b.undef(ty));
    results.iter().map(|&ty| from_registers(b, ty, Purpose::Operand, &mut next)).collect()
}

fn stays_whole(b: &mut Builder<'_>, vector: Type, purpose: Purpose) -> bool {
    let add = if vector.element().is_float() { Op::FAdd } else { Op::Add };
    b.is_legal_type(vector) && (purpose == Purpose::Operand || b.legality.has(add, vector, 2))
}

/// A boolean crosses in the form that comparisons give, since selects and branches want that.
fn crossing_extension(b: &Builder<'_>, ty: Type, purpose: Purpose) -> Extension {
    match purpose {
        _ if ty == Type::I1 => b.legality.boolean_extension(),
        _ if b.prefers_sign(ty) => Extension::Sign,
        // Loads extend for free, and comparisons need it.
        Purpose::Phi if b.tables.cpu.is_some() && ty < b.legality.widest_integer() => {
            Extension::Zero
        }
        Purpose::Phi => Extension::Any,
        Purpose::Operand => Extension::Zero,
    }
}

/// Appends the registers that hold a value.
pub(super) fn to_registers(
    b: &mut Builder<'_>,
    value: Value,
    purpose: Purpose,
    registers: &mut Values,
) {
    let ty = b.ty(value);
    if ty.is_vector() && stays_whole(b, ty, purpose) {
        registers.push(whole(b, value));
    } else if ty.is_vector() || ty.is_aggregate() {
        for member in composite::members(b, value) {
            to_registers(b, member, purpose, registers);
        }
    } else if b.is_legal_type(ty) {
        registers.push(value);
    } else if ty.is_float() {
        let bits = as_int(b, value);
        to_registers(b, bits, purpose, registers);
    } else if let Form::Within(wider) = b.legality.form(ty) {
        let promised = b.promises.extension(value);
        let extension = promised.unwrap_or_else(|| crossing_extension(b, ty, purpose));
        let wide = resize(b, value, wider, extension);
        to_registers(b, wide, purpose, registers);
    } else {
        for half in halves(b, value) {
            to_registers(b, half, purpose, registers);
        }
    }
}

/// The inverse of [`to_registers`]: `next` supplies each register in turn.
pub(super) fn from_registers(
    b: &mut Builder<'_>,
    ty: Type,
    purpose: Purpose,
    next: &mut dyn FnMut(&mut Builder<'_>, Type) -> Value,
) -> Value {
    let ty = b.without_pointers(ty);
    if ty.is_aggregate() || ty.is_vector() && !stays_whole(b, ty, purpose) {
        let types = member_types(b, ty);
        let members: Values = types.map(|ty| from_registers(b, ty, purpose, next)).collect();
        return build(b, ty, &members);
    }
    if b.is_legal_type(ty) {
        return next(b, ty);
    }
    if ty.is_float() {
        let bits = from_registers(b, Type::int(ty.bits()), purpose, next);
        return bitcast(b, ty, bits);
    }
    match b.legality.form(ty) {
        Form::Halves(half) => {
            let [low, high] = [(); 2].map(|()| from_registers(b, half, purpose, next));
            pair(b, low, high)
        }
        _ => {
            let register = from_registers(b, b.register_type(ty), purpose, next);
            let is_ours = purpose == Purpose::Phi || ty == Type::I1;
            let known = if is_ours { crossing_extension(b, ty, purpose) } else { Extension::Any };
            narrow(b, register, ty, known)
        }
    }
}

/// Refuses a node whose operands or results, each given with the number of registers that they
/// fill, are not as many as it declares. A rule would take the first and lose the rest.
fn check_arity(
    b: &mut Builder<'_>,
    operation: Operation,
    (args, operand_count): (&[Value], usize),
    (results, result_count): (&[Type], usize),
) {
    let Attr::Node(node, _) = operation.attr else { return };
    let info = b.tables.node(node);
    let differs = |declared: &u8, count: usize| usize::from(*declared) != count;
    if let Some(declared) = info.result_count.filter(|it| differs(it, result_count)) {
        refuse_arity(b, b.tables.node_name(node), "give", results, result_count, declared);
    } else if let Some(declared) = info.operand_count.filter(|it| differs(it, operand_count)) {
        let types: Vec<_> = args.iter().map(|&arg| b.ty(arg)).collect();
        refuse_arity(b, b.tables.node_name(node), "take", &types, operand_count, declared);
    }
}

#[cold]
fn refuse_arity(
    b: &mut Builder<'_>,
    node: &str,
    verb: &str,
    types: &[Type],
    needed: usize,
    declared: u8,
) {
    let shown = types.iter().map(|&ty| format!("`{}`", b.module().types.display(ty)));
    let shown =
        if types.is_empty() { "nothing".to_owned() } else { shown.collect::<Vec<_>>().join(", ") };
    let plural = if needed == 1 { "" } else { "s" };
    b.fail(format_args!(
        "the node `{node}` cannot {verb} {shown}: that is {needed} register{plural}, \
         and the node {verb}s {declared}"
    ));
}
