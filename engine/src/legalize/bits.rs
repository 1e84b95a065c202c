//! Regroups bits: casts between types of one size, and the slices that memory is accessed in.

use smallvec::SmallVec;
use tablewright_ir::{Extension, Flags, Op, Operation, Type, Value};

use super::composite::{build, members};
use super::dag::{flagged, lshr, shl, trunc};
use super::legality::Form;
use super::resize::{pair, resize};
use super::{Builder, Values, cpu};

/// A run of bits, lowest first, as scalars that each know where they start.
#[derive(Default)]
pub(super) struct BitString {
    parts: SmallVec<[(u32, Value); 8]>,
    len: u32,
}

/// The same bits as another type of the same size.
pub(super) fn bitcast(b: &mut Builder<'_>, ty: Type, value: Value) -> Value {
    let (from, ty) = (b.ty(value), b.without_pointers(ty));
    if from == ty {
        return value;
    }
    if b.out.is_undef(value) {
        return b.undef(ty);
    }
    if from.is_vector() || ty.is_vector() {
        let mut bits = BitString::default();
        push_bits(b, &mut bits, value);
        return reinterpret(b, &bits, ty);
    }
    if let Some(bits) = b.bits(value) {
        return b.out.constant(ty, bits);
    }
    if from.is_float() && ty.is_float() {
        return dag!(b, (bitcast ty, (as_int value)));
    }
    if let Some([inner]) = b.out.operands_of(Op::Bitcast, value)
        && b.ty(inner) == ty
    {
        return inner;
    }
    let operation = Operation::new(Op::Bitcast, ty);
    if ty.is_float() && !b.is_legal_type(ty) {
        b.out.add(operation, &[value])
    } else if !b.accepts(operation, &[value]) {
        cpu::reinterpret(b, ty, value).unwrap_or_else(|| b.convert(operation, value))
    } else {
        b.convert(operation, value)
    }
}

/// A scalar's bits, as an integer.
pub(super) fn as_int(b: &mut Builder<'_>, value: Value) -> Value {
    bitcast(b, Type::int(b.ty(value).bits()), value)
}

/// The same float, by way of an integer, so that no pattern takes in what computed it.
pub(super) fn hide_origin(b: &mut Builder<'_>, float: Value) -> Value {
    let (ty, int) = (b.ty(float), Type::int(b.ty(float).bits()));
    let back = Operation::new(Op::Bitcast, ty);
    let has_casts =
        b.legality.supports(back.typed(int), &[ty]) && b.legality.supports(back, &[int]);
    if !has_casts || b.out.block_of(float).is_none() {
        return float;
    }
    let bits = as_int(b, float);
    b.out.place(back, &[bits])
}

/// Appends the bits of a scalar or a vector, in the parts that they are already held in.
pub(super) fn push_bits(b: &mut Builder<'_>, bits: &mut BitString, value: Value) {
    let Operation { op, ty, .. } = b.out[value];
    let parts = match op {
        Op::Pair | Op::Bitcast if b.out.block_of(value).is_none() => {
            Values::from_slice(b.out.args(value))
        }
        Op::Trunc if let Some(parts) = words_of_odd_integer(b, value) => parts,
        _ if ty.is_vector() => {
            let whole = Operation::new(Op::Bitcast, Type::int(ty.bits().min(Type::MAX_INT_BITS)));
            match b.out.block_of(value).is_some() && b.accepts(whole, &[value]) {
                true => Values::from_slice(&[b.out.place(whole, &[value])]),
                false => members(b, value),
            }
        }
        _ => {
            bits.parts.push((bits.len, value));
            bits.len += ty.bits();
            return;
        }
    };
    parts.into_iter().for_each(|part| push_bits(b, bits, part));
}

/// The low half of the pair that holds an integer, and what the integer has of the high half.
fn words_of_odd_integer(b: &mut Builder<'_>, value: Value) -> Option<Values> {
    let [holder] = b.out.operands_of(Op::Trunc, value)?;
    let [low, high] = b.out.operands_of(Op::Pair, holder)?;
    let is_stand_in = b.out.block_of(holder).is_none();
    let rest = Type::int(b.ty(value).bits().checked_sub(b.ty(low).bits())?);
    is_stand_in.then(|| Values::from_slice(&[low, trunc(b, high, rest)]))
}

/// The scalar or vector of type `ty` that starts a bit string.
pub(super) fn reinterpret(b: &mut Builder<'_>, bits: &BitString, ty: Type) -> Value {
    if !ty.is_vector() {
        return slice(b, bits, 0, ty);
    }
    let (element, width) = (ty.element(), ty.element().bits());
    let is_packed = |&(_, part): &(u32, Value)| b.ty(part).bits() > width;
    if bits.len == ty.bits() && bits.parts.iter().all(is_packed) {
        // Unpacking waits until a lane is wanted: a vector that is only moved never needs it.
        let parts: Values = bits.parts.iter().map(|&(_, part)| part).collect();
        b.require_room(parts.len());
        return b.out.add(Operation::new(Op::Bitcast, ty), &parts);
    }
    let lanes: Values = (0..ty.lanes()).map(|at| slice(b, bits, at * width, element)).collect();
    build(b, ty, &lanes)
}

/// A lane of a vector whose stand-in holds it packed.
pub(super) fn packed_lane(b: &mut Builder<'_>, vector: Value, index: usize) -> Value {
    let element = b.ty(vector).element();
    let (start, end) = (index as u32 * element.bits(), (index as u32 + 1) * element.bits());
    let mut bits = BitString::default();
    for &part in b.out.args(vector) {
        let part_start = bits.len;
        bits.len += b.ty(part).bits();
        if part_start >= end {
            break;
        } else if bits.len > start {
            bits.parts.push((part_start, part));
        }
    }
    slice(b, &bits, start, element)
}

/// The scalar of type `ty` at bit `start`. Bits past the string's end are zero.
pub(super) fn slice(b: &mut Builder<'_>, bits: &BitString, start: u32, ty: Type) -> Value {
    let (int, end) = (Type::int(ty.bits()), start + ty.bits());
    let first = bits.parts.partition_point(|&(at, _)| at <= start).saturating_sub(1);
    let count = bits.parts[first..].iter().take_while(|&&(at, _)| at < end).count();
    let value = match bits.parts[first..][..count] {
        _ if start >= bits.len => b.zero(int),
        [(at, part)] if at == start && b.ty(part).bits() == ty.bits() => part,
        ref parts if parts.iter().all(|&(_, part)| b.out.is_undef(part)) => b.undef(int),
        ref parts => match b.legality.form(int) {
            Form::Halves(half) => {
                let [low, high] = [0, half.bits()].map(|at| slice(b, bits, start + at, half));
                pair(b, low, high)
            }
            Form::Within(holder) if !b.is_legal_type(holder) => {
                dag!(b, (trunc (slice bits, start, holder), int))
            }
            _ => join(b, parts, start, int),
        },
    };
    bitcast(b, ty, value)
}

/// Shifts each part to its place in an integer that begins at bit `start`, and merges them.
fn join(b: &mut Builder<'_>, parts: &[(u32, Value)], start: u32, ty: Type) -> Value {
    if let [(at, low), (_, high)] = *parts
        && let half = Type::int(ty.bits() / 2)
        && at == start
        && [low, high].iter().all(|&part| b.ty(part).bits() * 2 == ty.bits())
        && b.legality.supports(Operation::new(Op::Pair, ty), &[half, half])
    {
        let halves = [as_int(b, low), as_int(b, high)];
        return b.out.place(Operation::new(Op::Pair, ty), &halves);
    }
    let mut joined = None;
    for &(at, part) in parts {
        let part = as_int(b, part);
        let is_topmost = at + b.ty(part).bits() >= start + ty.bits();
        let extension = if is_topmost { Extension::Any } else { Extension::Zero };
        let piece = if at <= start {
            dag!(b, (resize (lshr part, {start - at}), ty, extension))
        } else {
            dag!(b, (shl (resize part, ty, extension), {at - start}))
        };
        let merge = |low| flagged(b, Op::Or, Flags::DISJOINT, &[low, piece]);
        joined = Some(joined.map_or(piece, merge));
    }
    joined.expect("a slice within the string overlaps some part")
}
