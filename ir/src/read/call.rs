//! Calls: of functions, of intrinsics and of inline assembly.

use super::constant::Constants;
use super::cursor::Cursor;
use super::instruction_operands::InstructionOperands;
use super::operands::Operands;
use super::stop::{Parsed, Stop};
use super::{attributes, header, opcode, types};
use crate::meaning::{Call, Callee, CallingConvention, Global, Refusal};
use crate::meaning::{ParameterAttributes, SignatureDraft};
use crate::{Flags, InlineAsm, Result, Signature, Type, Value};

/// Reads what follows `call`, and gives what it has become, if anything.
pub fn read<'a>(
    text: &mut Cursor<'a>,
    operands: &mut InstructionOperands<'_, 'a>,
    stated: &mut SignatureDraft,
    tail: Flags,
) -> Parsed<Option<Value>> {
    let flags = opcode::flags(text, Flags::FAST);
    let mut of_result = ParameterAttributes::default();
    let mut space = operands.module().layout.program_space;
    // Most calls go straight on to a plain type.
    if !sees_plain_type(text) {
        if let CallingConvention::Unsupported(refusal) = header::calling_convention(text)? {
            return Err(refusal.into());
        }
        of_result = parameter_attributes(text, &mut operands.constants)?;
        space = types::space(text, &operands.module().layout)?.unwrap_or(space);
    }
    stated.start(operands.result_type(text)?, of_result);
    let prototype = *text;
    text.skip_arguments()?;
    let callee_offset = text.offset();
    let callee = callee(text, operands, Type::pointer(space))?;
    if callee.ignores_arguments() {
        text.skip_group()?;
    } else {
        arguments(text, operands, stated, tail, callee_offset)?;
        if prototype.peek() == b'(' {
            apply_prototype(prototype, &mut operands.constants, &mut stated.signature)?;
        }
    }
    let (draft, body) = operands.drafts();
    let attributes = attributes::list(text, &mut draft.attributes)?;
    if text.peek() == b'[' {
        text.list(b'[', b']', |text| skip_bundle(text, callee))?;
    }
    let call = Call { callee, signature: &stated.signature, flags, tail, attributes };
    Ok(call.emit(draft, body).map_err(|fault| text.about_name(callee_offset, fault))?)
}

#[inline]
fn sees_plain_type(text: &Cursor) -> bool {
    matches!(text.rest(), [b'i', b'0'..=b'9', ..] | [b'<', ..])
        || text.sees("float")
        || text.sees("double")
        || text.sees("void")
}

#[inline]
fn parameter_attributes<'a>(
    text: &mut Cursor<'a>,
    constants: &mut Constants<'_, 'a>,
) -> Result<ParameterAttributes> {
    attributes::of_parameter(text, constants.types, &mut constants.draft.module)
}

/// Reads what is called, and gathers its address if it has one.
fn callee<'a>(
    text: &mut Cursor<'a>,
    operands: &mut InstructionOperands<'_, 'a>,
    pointer: Type,
) -> Parsed<Callee> {
    let (callee, address) = match text.peek() {
        b'@' => match operands.constants.global(text, pointer)? {
            Global::Intrinsic(intrinsic) => return Ok(Callee::Intrinsic(intrinsic)),
            Global::Symbol(symbol) => {
                operands.constants.draft.symbols[symbol].is_called = true;
                (Callee::Symbol(symbol), operands.function().symbol(pointer, symbol))
            }
        },
        _ if text.eat_word("asm") => {
            return Ok(Callee::Asm(operands.module().asms.push(inline_asm(text)?)));
        }
        _ => (Callee::Computed, operands.value(text, pointer)?),
    };
    operands.body().operands.push(address);
    Ok(callee)
}

fn inline_asm(text: &mut Cursor) -> Result<InlineAsm> {
    let side_effects = text.eat_word("sideeffect");
    for keyword in ["alignstack", "inteldialect", "unwind"] {
        text.eat_word(keyword);
    }
    let template = text.text_string()?;
    text.expect(b',')?;
    Ok(InlineAsm::new(template, text.text_string()?, side_effects))
}

fn arguments<'a>(
    text: &mut Cursor<'a>,
    operands: &mut InstructionOperands<'_, 'a>,
    stated: &mut SignatureDraft,
    tail: Flags,
    callee_offset: usize,
) -> Parsed<()> {
    text.list(b'(', b')', |text| {
        if text.peek() == b'm' {
            return Err(refuse_metadata_argument(text, callee_offset));
        }
        // This passes on the caller's own variable arguments. Bitcode leaves it unsaid.
        if tail.contains(Flags::MUST_TAIL) && text.eat_ellipsis()? {
            return Ok(());
        }
        let ty = operands.value_type(text)?;
        stated.add_param(ty, parameter_attributes(text, &mut operands.constants)?);
        let argument = operands.value(text, ty)?;
        operands.body().operands.push(argument);
        Ok(())
    })?;
    Ok(stated.admit()?)
}

/// Only intrinsics take metadata, so the refusal names the callee.
#[cold]
fn refuse_metadata_argument(text: &Cursor, callee_offset: usize) -> Stop {
    match text.moved_to(callee_offset).name() {
        Ok(callee) if text.sees("metadata") => Refusal::of(format_args!("`{callee}`")).into(),
        _ => text.expected("a type").into(),
    }
}

/// Checks the arguments against the function type that a call spells out, and takes its `...`.
fn apply_prototype<'a>(
    prototype: Cursor<'a>,
    constants: &mut Constants<'_, 'a>,
    signature: &mut Signature,
) -> Result<()> {
    let misfit = || prototype.error("the arguments of this call do not fit its type");
    let mut text = prototype;
    let mut fixed = 0;
    text.list(b'(', b')', |text| {
        if text.eat_ellipsis()? {
            signature.variadic_after = Some(fixed as u32);
            return Ok(());
        }
        let ty = constants.ty(text)?;
        if signature.params.get(fixed).is_none_or(|argument| argument.ty != ty) {
            return Err(misfit());
        }
        fixed += 1;
        Ok(())
    })?;
    let has_extra = signature.variadic_after.is_none() && fixed != signature.params.len();
    if has_extra { Err(misfit()) } else { Ok(()) }
}

fn skip_bundle(text: &mut Cursor, callee: Callee) -> Parsed<()> {
    callee.admit_bundle(text.raw_string()?)?;
    Ok(text.skip_group()?)
}
