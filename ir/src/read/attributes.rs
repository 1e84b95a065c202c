//! The attributes of functions, calls and parameters, and the groups of them.

use super::cursor::Cursor;
use super::literal::alignment;
use super::types::TypeReader;
use crate::meaning::{Attribute, AttributeList, AttributeLists, Position, flush_named};
use crate::meaning::{ParameterAttribute, ParameterAttributes};
use crate::{DenormalMode, Flush, Module, Result, Type};

/// What follows `attributes`: `#N = { ... }`.
pub fn group(text: &mut Cursor, lists: &mut AttributeLists) -> Result<()> {
    text.expect(b'#')?;
    let number = text.number()?;
    text.expect(b'=')?;
    text.expect(b'{')?;
    let members = list(text, lists)?;
    lists.define_group(number, members);
    if text.eat(b'}') { Ok(()) } else { Err(text.expected("an attribute or `}`")) }
}

/// The attributes of a function or a call that are next.
#[inline]
pub fn list(text: &mut Cursor, lists: &mut AttributeLists) -> Result<AttributeList> {
    let mut list = lists.start();
    continue_list(text, lists, &mut list)?;
    Ok(list)
}

/// The same, as the end of the last list.
#[inline]
pub fn continue_list(
    text: &mut Cursor,
    lists: &mut AttributeLists,
    list: &mut AttributeList,
) -> Result<()> {
    loop {
        let start = text.offset();
        match text.peek() {
            b'#' if text.peek_at(1).is_ascii_digit() => {
                text.advance(1);
                lists.add_group(list, text.number()?, Position(start));
            }
            b'"' => string_attribute(text, |attribute| lists.add(list, attribute))?,
            b'a'..=b'z' => keyword_attribute(text, |attribute| lists.add(list, attribute))?,
            _ => {}
        }
        if text.offset() == start {
            return Ok(());
        }
    }
}

fn keyword_attribute(text: &mut Cursor, mut add: impl FnMut(Attribute)) -> Result<()> {
    let before = *text;
    let word = text.word();
    let attribute = match word {
        b"denormal_fpenv" => return denormal_modes(text, add),
        b"align" => {
            text.eat(b'=');
            Attribute::Align(alignment(text)?)
        }
        b"memory" if text.rest().starts_with(b"(none)") => Attribute::NoMemory,
        _ if let Some(attribute) = Attribute::keyword(word) => attribute,
        _ => {
            *text = before;
            return Ok(());
        }
    };
    if text.eat(b'=') {
        text.number::<u64>()?;
    }
    add(attribute);
    text.skip_arguments()
}

/// `(mode)`, `(float: mode)` or `(mode, float: mode)`.
fn denormal_modes(text: &mut Cursor, mut add: impl FnMut(Attribute)) -> Result<()> {
    text.parenthesized(|text| {
        if !text.rest().starts_with(b"float") {
            add(Attribute::Denormals(denormal_mode(text)?));
            if !text.eat(b',') {
                return Ok(());
            }
        }
        if !text.rest().starts_with(b"float") {
            return Err(text.expected("`float:`"));
        }
        text.advance("float".len());
        text.expect(b':')?;
        add(Attribute::FloatDenormals(denormal_mode(text)?));
        Ok(())
    })
}

/// `output|input`, or one name for both.
fn denormal_mode(text: &mut Cursor) -> Result<DenormalMode> {
    fn half(text: &mut Cursor) -> Result<Flush> {
        let start = *text;
        flush_named(text.word()).ok_or_else(|| start.expected("a denormal mode, such as `ieee`"))
    }

    let output = half(text)?;
    Ok(DenormalMode { output, input: if text.eat(b'|') { half(text)? } else { output } })
}

fn string_attribute(text: &mut Cursor, add: impl FnOnce(Attribute)) -> Result<()> {
    let before = *text;
    let (key, value) = key_and_value(text)?;
    if text.peek() == b':' {
        // It is the label of the next block.
        *text = before;
        return Ok(());
    }
    let malformed = |what| before.error(format_args!("`{}` needs {what}", key.escape_ascii()));
    Attribute::string(key, value).map(add).map_err(malformed)
}

/// `"key"` or `"key"="value"`.
fn key_and_value<'a>(text: &mut Cursor<'a>) -> Result<(&'a [u8], &'a [u8])> {
    let key = text.raw_string()?;
    Ok((key, if text.eat(b'=') { text.raw_string()? } else { &[] }))
}

/// The attributes of a parameter or a result that are next.
#[inline]
pub fn of_parameter<'a>(
    text: &mut Cursor<'a>,
    types: &mut TypeReader<'a>,
    module: &mut Module,
) -> Result<ParameterAttributes> {
    let mut sum = ParameterAttributes::default();
    if may_be_attribute(text) {
        add_those_of_parameter(text, types, module, &mut sum)?;
    }
    Ok(sum)
}

#[inline]
fn may_be_attribute(text: &Cursor) -> bool {
    matches!(text.peek(), b'a'..=b'z' | b'"')
}

#[inline(never)]
fn add_those_of_parameter<'a>(
    text: &mut Cursor<'a>,
    types: &mut TypeReader<'a>,
    module: &mut Module,
    sum: &mut ParameterAttributes,
) -> Result<()> {
    while may_be_attribute(text)
        && let Some(attribute) = parameter_attribute(text, types, module)?
    {
        sum.add(&module.types, attribute);
    }
    Ok(())
}

fn parameter_attribute<'a>(
    text: &mut Cursor<'a>,
    types: &mut TypeReader<'a>,
    module: &mut Module,
) -> Result<Option<ParameterAttribute>> {
    if text.peek() == b'"' {
        let (key, _) = key_and_value(text)?;
        return Ok(Some(ParameterAttribute::string(key)));
    }
    let before = *text;
    Ok(Some(match text.word() {
        word if let Some(attribute) = ParameterAttribute::keyword(word) => {
            if word == b"dead_on_return" {
                text.skip_arguments()?;
            }
            attribute
        }
        b"align" if text.peek() != b'(' => ParameterAttribute::Align(alignment(text)?),
        b"align" => ParameterAttribute::Align(text.parenthesized(alignment)?),
        b"alignstack" => ParameterAttribute::StackAlign(text.parenthesized(alignment)?),
        b"byval" => ParameterAttribute::ByValue(pointee(text, types, module)?),
        b"byref" => ParameterAttribute::ByReference(pointee(text, types, module)?),
        word if let Some(attribute) = ParameterAttribute::with_unused_arguments(word) => {
            text.skip_group()?;
            attribute
        }
        _ => {
            *text = before;
            return Ok(None);
        }
    }))
}

fn pointee<'a>(
    text: &mut Cursor<'a>,
    types: &mut TypeReader<'a>,
    module: &mut Module,
) -> Result<Type> {
    let start = *text;
    let ty = text.parenthesized(|text| types.read(text, module))?;
    if ty.is_value() {
        Ok(ty)
    } else {
        Err(start.error(format_args!("no object has the type `{ty}`")))
    }
}
