//! `Intrinsic` records.

use tablewright_dsl::Record;

use super::effects::Effects;
use super::fields::{Fields, has_named};
use super::signatures::{Constraint, Signature};
use super::type_set::TypeSet;
use super::types::Types;
use crate::report::Report;

/// The engine keeps a bit for each parameter.
const MAX_IMMEDIATE_POSITION: i64 = 32;

/// The name that the IR calls it by.
pub fn ir_name(record: Record<'_>) -> String {
    match record.text("LLVMName") {
        "" => {
            let name = record.name();
            format!("llvm.{}", name.strip_prefix("int_").unwrap_or(name).replace('_', "."))
        }
        name => name.to_owned(),
    }
}

/// The lists of `LLVMType` records: for the results, and for the parameters.
pub const TYPE_FIELDS: [&str; 2] = ["RetTypes", "ParamTypes"];

pub fn signature(
    record: Record<'_>,
    properties: &[Record<'_>],
    types: &Types<'_>,
    for_engine: bool,
    report: &mut Report,
) -> Signature {
    let [results, mut params] = TYPE_FIELDS.map(|field| record.defs(field));
    let is_variadic = params.pop_if(|last| last.name() == "llvm_vararg_ty").is_some();
    let parts = |ty: &Record<'_>| in_registers(*ty, types).filter(|_| for_engine);
    let count = |list: &[Record<'_>]| list.iter().map(|ty| parts(ty).map_or(1, |it| it.1)).sum();
    let mut signature = Signature {
        results: count(&results),
        operands: count(&params),
        is_variadic,
        ..Signature::default()
    };
    // Each type, with the position of its first register.
    let all = || {
        results.iter().chain(&params).scan(0, |next, ty| {
            let position = std::mem::replace(next, *next + count(&[*ty]));
            Some((position, ty))
        })
    };
    let is_overloaded = |ty: &Record<'_>| ty.def("VT").is_some_and(|vt| vt.is_set("isOverloaded"));
    // To LLVM's patterns, a matched type is the overloaded one again, and not the same as it.
    let resolved = if for_engine { Vec::new() } else { record.defs("Types") };
    for (position, &ty) in all() {
        let ty = resolved.get(position).copied().unwrap_or(ty);
        if let Some((part, count)) = parts(&ty) {
            let positions = position..position + count;
            signature.constraints.extend(positions.map(|it| Constraint::Within(it, part)));
        } else if !ty.is_a("LLVMMatchType") {
            let set = ty.def("VT").map_or(types.all, |vt| types.of(vt));
            let set = if for_engine { widened(set, types) } else { set };
            signature.constraints.push(Constraint::Within(position, set));
        } else if ty.classes().last().is_some_and(|class| class.name() == "LLVMMatchType") {
            let number = ty.int("Number").and_then(|number| usize::try_from(number).ok());
            match number.and_then(|number| all().filter(|(_, ty)| is_overloaded(ty)).nth(number)) {
                Some((other, _)) if for_engine => {
                    signature.constraints.push(Constraint::Same(position, other));
                }
                Some((_, other)) => {
                    let set = other.def("VT").map_or(types.all, |vt| types.of(vt));
                    signature.constraints.push(Constraint::Within(position, set));
                }
                None if for_engine && !record.is_a("DefaultAttrsIntrinsic") => {
                    report.error(record, "an `LLVMMatchType` names no overloaded type");
                }
                None => {}
            }
        }
    }
    for property in properties.iter().filter(|property| property.is_a("ImmArg")) {
        match property.int("ArgNo").map(|number| number - 1) {
            Some(position @ 0..MAX_IMMEDIATE_POSITION) if (position as usize) < params.len() => {
                signature.immediates |= 1 << position;
            }
            _ if record.field("Divergence").is_some() => {
                report.error(record, "an `ImmArg` must name one of the first 32 parameters");
            }
            _ => {}
        }
    }
    if record.int("ResultBits").is_some_and(|bits| u8::try_from(bits).is_err()) {
        report.error(record, "`ResultBits` must be from 0 to 255");
    }
    signature
}

/// The type and the number of the registers that a value takes, if it is too large for any one.
fn in_registers(ty: Record<'_>, types: &Types<'_>) -> Option<(TypeSet, usize)> {
    let set = types.of(ty.def("VT")?);
    let whole = &types[set.single().filter(|_| !set.meets(types.legal))?];
    if whole.is_vector {
        return Some((widened(TypeSet::of(whole.element), types), whole.lanes as usize));
    }
    let widest = (types.legal & types.scalar_ints).iter().max_by_key(|&it| types[it].size)?;
    let count = whole.size.checked_div(types[widest].size)?;
    (whole.is_int && count > 1).then_some((TypeSet::of(widest), count as usize))
}

/// A scalar without a register class travels in an integer register.
fn widened(set: TypeSet, types: &Types<'_>) -> TypeSet {
    let narrow = set.single().filter(|&ty| !set.meets(types.legal) && !types[ty].is_vector);
    let narrow = narrow.filter(|&ty| types[ty].is_int || types[ty].size == 16);
    narrow.and_then(|ty| types.int_register(types[ty].size)).map_or(set, TypeSet::of)
}

pub fn effects(properties: &[Record<'_>], for_engine: bool) -> Effects {
    let has = |name| has_named(properties, name);
    let hidden = has("IntrInaccessibleMemOnly") || has("IntrInaccessibleMemOrArgMemOnly");
    let mut effects = if has("IntrNoMem") {
        Effects::empty()
    } else if has("IntrReadMem") {
        Effects::READ
    } else if has("IntrWriteMem") {
        Effects::WRITE
    } else if for_engine && has("IntrInaccessibleMemOnly") {
        Effects::OTHER
    } else if has("IntrArgMemOnly") || hidden {
        Effects::READ | Effects::WRITE
    } else {
        Effects::READ | Effects::WRITE | Effects::OTHER
    };
    effects.set(Effects::CONVERGENT, has("IntrConvergent"));
    if has("IntrHasSideEffects") { effects | Effects::OTHER } else { effects }
}
