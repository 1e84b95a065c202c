//! Types, named and written out.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cursor::Cursor;
use crate::meaning::{Name, types};
use crate::{AddrSpace, DataLayout, FloatFormat, Module, Result, Shape, Type};

const RECENT_SPELLINGS: usize = 32;

/// Reads types, and keeps those that have names.
pub struct TypeReader<'a> {
    named: FxHashMap<Name<'a>, NamedType>,
    /// The offset of the name in each definition that has been passed.
    definitions: Vec<usize>,
    /// The whole text, until it has been searched for the definitions that come after a use.
    unsearched: Option<Cursor<'a>>,
    /// How recent arrays, structs and vectors were written, by the hash of their first bytes. A
    /// text repeats a few of them at every use, and a struct may have hundreds of fields.
    recent: [Option<Spelled<'a>>; RECENT_SPELLINGS],
}

/// A type as it was written, and how deeply that was nested.
#[derive(Clone, Copy)]
struct Spelled<'a> {
    spelling: &'a [u8],
    depth: u16,
    ty: Type,
}

/// A named type. It is read when first needed, since it may hold types that are defined later.
#[derive(Clone, Copy)]
struct NamedType {
    definition: usize,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Unread,
    Reading,
    Read(Type),
}

/// Where a type is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In the definition of a named type, to which a typed pointer may point back.
    Definition,
    Elsewhere,
}

impl<'a> TypeReader<'a> {
    pub fn new(whole_text: Cursor<'a>) -> Self {
        Self {
            named: FxHashMap::default(),
            definitions: Vec::new(),
            unsearched: Some(whole_text),
            recent: [None; RECENT_SPELLINGS],
        }
    }

    #[inline]
    pub fn read(&mut self, text: &mut Cursor<'a>, module: &mut Module) -> Result<Type> {
        match common_type(text) {
            Some(ty) => Ok(ty),
            None => self.any_type(text, module, Place::Elsewhere),
        }
    }

    /// Passes `%name = type ...`.
    pub fn definition(&mut self, text: &mut Cursor<'a>, module: &mut Module) -> Result<()> {
        let start = *text;
        let name = text.name()?;
        text.expect(b'=')?;
        text.expect_word("type")?;
        let definition = text.offset();
        let unread = NamedType { definition, state: State::Unread };
        if self.named.entry(name.clone()).or_insert(unread).definition != definition {
            return Err(start.error(format_args!("the type `%{name}` is defined twice")));
        }
        self.definitions.push(start.offset());
        skip_base(text)?;
        text.skip_arguments()?;
        space_number(text, &module.layout)?;
        text.eat(b'*');
        typed_pointer(text, module).map(drop)
    }

    /// Reads the named types that nothing has needed, for their errors.
    pub fn check_unused(&mut self, text: &Cursor<'a>, module: &mut Module) -> Result<()> {
        for offset in std::mem::take(&mut self.definitions) {
            self.named_type(&mut text.moved_to(offset), module)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn any_type(
        &mut self,
        text: &mut Cursor<'a>,
        module: &mut Module,
        place: Place,
    ) -> Result<Type> {
        let base = match text.peek() {
            b'i' if let Some((bits @ 1..=128, length)) = text.peek_digits(1) => {
                text.advance(length);
                Type::int(bits as u32)
            }
            b'f' if text.eat_word("float") => Type::F32,
            b'd' if text.eat_word("double") => Type::F64,
            _ => self.other_base(text, module, place)?,
        };
        Ok(if may_make_pointer(text.peek()) {
            typed_pointer(text, module)?.unwrap_or(base)
        } else {
            base
        })
    }

    fn other_base(
        &mut self,
        text: &mut Cursor<'a>,
        module: &mut Module,
        place: Place,
    ) -> Result<Type> {
        match text.peek() {
            b'p' if text.eat_word("ptr") => pointer_type(text, module),
            b'v' if text.eat_word("void") => Ok(Type::VOID),
            b'%' => text.nested(|text| self.named_type(text, module)),
            b'<' | b'[' | b'{' if place == Place::Elsewhere => self.recent_compound(text, module),
            b'<' | b'[' | b'{' => text.nested(|text| self.compound(text, module, place)),
            _ => rare_type(text, module),
        }
    }

    /// As [`Self::compound`], which is spared if the same bytes have just been read.
    fn recent_compound(&mut self, text: &mut Cursor<'a>, module: &mut Module) -> Result<Type> {
        let start = *text;
        let way = FxBuildHasher
            .hash_one(text.rest().first_chunk::<8>().map(|&it| u64::from_le_bytes(it)))
            as usize
            % RECENT_SPELLINGS;
        if let Some(Spelled { spelling, depth, ty }) = self.recent[way]
            && text.depth() <= depth
            && text.rest().starts_with(spelling)
        {
            text.advance(spelling.len());
            return Ok(ty);
        }
        let ty = text.nested(|text| self.compound(text, module, Place::Elsewhere))?;
        // Its bracket ends it, whatever follows. Passing it again would count no lines, and could stop in a comment.
        let spelling = start.rest()[..text.offset() - start.offset()].trim_ascii_end();
        if text.line() == start.line() && !spelling.contains(&b';') {
            self.recent[way] = Some(Spelled { spelling, depth: text.depth(), ty });
        }
        Ok(ty)
    }

    /// An array, a struct or a vector.
    fn compound(
        &mut self,
        text: &mut Cursor<'a>,
        module: &mut Module,
        place: Place,
    ) -> Result<Type> {
        let start = text.offset();
        let shape = if text.eat(b'[') {
            let count = count(text)?;
            let element = self.member(text, module, place)?;
            text.expect(b']')?;
            Shape::Array(element, count)
        } else {
            let packed = text.eat(b'<');
            if text.peek() != b'{' {
                return self.vector(text, module, place);
            }
            let mut fields = Vec::new();
            text.list(b'{', b'}', |text| {
                self.member(text, module, place).map(|it| fields.push(it))
            })?;
            if packed {
                text.expect(b'>')?;
            }
            Shape::Struct { fields: fields.into(), packed }
        };
        let ty = types::aggregate(module, shape);
        if types::nests_too_deeply(module, ty) { Err(text.too_deep(start)) } else { Ok(ty) }
    }

    fn vector(&mut self, text: &mut Cursor<'a>, module: &mut Module, place: Place) -> Result<Type> {
        let is_scalable = text.eat_word("vscale");
        if is_scalable {
            text.expect_word("x")?;
        }
        let start = text.offset();
        let lanes = count(text)?;
        let element = self.member(text, module, place)?;
        text.expect(b'>')?;
        types::vector(module, element, lanes, is_scalable)
            .map_err(|fault| text.error_at(start, fault))
    }

    fn member(&mut self, text: &mut Cursor<'a>, module: &mut Module, place: Place) -> Result<Type> {
        let start = *text;
        // What a typed pointer points at is not read: it may be the type that is being defined.
        if place == Place::Definition && matches!(text.peek(), b'%' | b'{' | b'[' | b'<') {
            skip_base(text)?;
            match typed_pointer(text, module)? {
                Some(pointer) => return Ok(pointer),
                None => *text = start,
            }
        }
        let ty = self.any_type(text, module, place)?;
        if ty.is_value() {
            Ok(ty)
        } else {
            Err(start.error(format_args!("no type can hold `{ty}`")))
        }
    }

    fn named_type(&mut self, text: &mut Cursor<'a>, module: &mut Module) -> Result<Type> {
        let start = *text;
        let name = text.name()?;
        let mut named = self.named.get(&name).copied();
        if named.is_none()
            && let Some(whole_text) = self.unsearched.take()
        {
            self.find_definitions(whole_text)?;
            named = self.named.get(&name).copied();
        }
        let fault = |problem| Err(start.error(format_args!("the type `%{name}` {problem}")));
        match named {
            None => fault("is not defined"),
            Some(NamedType { state: State::Reading, .. }) => fault("holds itself"),
            Some(NamedType { state: State::Read(ty), .. }) => Ok(ty),
            Some(NamedType { state: State::Unread, definition }) => {
                self.read_definition(&mut text.moved_to(definition), module, name)
            }
        }
    }

    fn read_definition(
        &mut self,
        text: &mut Cursor<'a>,
        module: &mut Module,
        name: Name<'a>,
    ) -> Result<Type> {
        let definition = text.offset();
        self.named.insert(name.clone(), NamedType { definition, state: State::Reading });
        let ty = match text.peek() {
            b'{' | b'[' | b'<' => {
                let base = self.compound(text, module, Place::Definition)?;
                typed_pointer(text, module)?.unwrap_or(base)
            }
            _ if text.eat_word("opaque") => types::opaque(module, format_args!("%{name}")),
            _ => self.member(text, module, Place::Definition)?,
        };
        self.named.insert(name, NamedType { definition, state: State::Read(ty) });
        Ok(ty)
    }

    #[cold]
    fn find_definitions(&mut self, mut text: Cursor<'a>) -> Result<()> {
        while !text.rest().is_empty() {
            if text.peek() != b'%' {
                text.skip_token()?;
            } else if let name = text.name()?
                && text.eat(b'=')
                && text.eat_word("type")
            {
                let unread = NamedType { definition: text.offset(), state: State::Unread };
                self.named.entry(name).or_insert(unread);
            }
        }
        Ok(())
    }
}

/// One of the few types that most operands have, if it is next and plainly ends there.
#[inline(never)]
fn common_type(text: &mut Cursor) -> Option<Type> {
    let (ty, length) = match text.rest().first_chunk::<6>()? {
        [b'i', b'3', b'2', ..] => (Type::I32, 3),
        [b'i', b'6', b'4', ..] => (Type::I64, 3),
        [b'i', b'1', ..] => (Type::I1, 2),
        [b'i', b'8', ..] => (Type::I8, 2),
        [b'p', b't', b'r', ..] => (Type::pointer(AddrSpace(0)), 3),
        [b'f', b'l', b'o', b'a', b't', _] => (Type::F32, 5),
        b"double" => (Type::F64, 6),
        _ => return None,
    };
    text.advance_if(length, |next| !may_make_pointer(next)).then_some(ty)
}

/// Whether this byte after a type may start `*`, `addrspace` or the parameters of a function.
#[inline]
fn may_make_pointer(next: u8) -> bool {
    matches!(next, b'*' | b'a' | b'(')
}

/// An `addrspace(N)` that is not part of a type, if one is next.
pub fn space(text: &mut Cursor, layout: &DataLayout) -> Result<Option<AddrSpace>> {
    let start = text.offset();
    let Some(number) = space_number(text, layout)? else { return Ok(None) };
    let too_large = |_| text.error_at(start, "address spaces go up to 65535");
    Ok(Some(AddrSpace(number.try_into().map_err(too_large)?)))
}

#[inline]
fn space_number(text: &mut Cursor, layout: &DataLayout) -> Result<Option<u32>> {
    if !text.eat_word("addrspace") {
        return Ok(None);
    }
    let number = text.parenthesized(|text| {
        let AddrSpace(named) = match text.rest() {
            [b'"', b'A', b'"', ..] => layout.stack_space,
            [b'"', b'G', b'"', ..] => layout.global_space,
            [b'"', b'P', b'"', ..] => layout.program_space,
            _ => return text.number(),
        };
        text.raw_string().map(|_| named.into())
    });
    number.map(Some)
}

/// What follows `ptr`, or precedes a `*`.
#[inline]
fn pointer_type(text: &mut Cursor, module: &mut Module) -> Result<Type> {
    let space = space_number(text, &module.layout)?;
    Ok(types::pointer(module, space.unwrap_or(0)))
}

/// The pointer type that `*`s make of the type just passed, or of a function that returns it.
#[inline(never)]
fn typed_pointer(text: &mut Cursor, module: &mut Module) -> Result<Option<Type>> {
    let mut pointer = None;
    loop {
        let before = *text;
        text.skip_arguments()?;
        let ty = pointer_type(text, module)?;
        if !text.eat(b'*') {
            *text = before;
            return Ok(pointer);
        }
        pointer = Some(ty);
    }
}

#[cold]
fn rare_type(text: &mut Cursor, module: &mut Module) -> Result<Type> {
    let word = text.peek_word();
    let is_named = |format: &FloatFormat| format.name().as_bytes() == word;
    let ty = match word {
        _ if let Some(format) = FloatFormat::ALL.into_iter().find(is_named) => Type::float(format),
        b"label" => Type::LABEL,
        b"token" | b"metadata" | b"x86_amx" | b"x86_mmx" => {
            types::opaque(module, word.escape_ascii())
        }
        b"target" => return target_type(text, module),
        [b'i', ..]
            if let Some((bits, _)) = text.peek_digits(1)
                && let Some(ty) = types::integer(module, bits) =>
        {
            ty
        }
        _ => return Err(text.expected("a type")),
    };
    text.advance(word.len());
    Ok(ty)
}

fn target_type(text: &mut Cursor, module: &mut Module) -> Result<Type> {
    text.expect_word("target")?;
    let mut inside = *text;
    inside.expect(b'(')?;
    let name = inside.raw_string()?;
    text.skip_group()?;
    Ok(types::opaque(module, format_args!("target(\"{}\")", name.escape_ascii())))
}

/// `4 x`, or `4x`.
#[inline]
fn count(text: &mut Cursor) -> Result<u64> {
    let Some((count, length)) = text.peek_digits(0) else {
        let digits = text.peek_word().strip_suffix(b"x");
        let count = digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
        let count = count.ok_or_else(|| text.expected("a number"))?;
        text.word();
        return Ok(count);
    };
    text.advance(length);
    text.expect_word("x").map(|()| count)
}

/// Passes a type, up to what would make a typed pointer of it.
fn skip_base(text: &mut Cursor) -> Result<()> {
    if text.peek() == b'%' { text.name().map(drop) } else { text.skip_token() }
}
