//! The names of a function's values and blocks.

use std::num::NonZeroU32;

use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::stop::wrong_type;
use crate::meaning::{BodyDraft, Name};
use crate::{Function, Result, Type, Types, Value};

pub struct Locals<'a> {
    /// Nearly every lookup ends here.
    numbered: Vec<Local>,
    /// How many more entries `numbered` may gain in all functions, so huge numbers cost little.
    room: usize,
    /// Named values, and the numbered ones that there was no room for.
    others: FxHashMap<Name<'a>, Local>,
    next_number: u32,
    /// How many names have been used but not defined.
    awaited: u32,
}

#[derive(Clone, Copy, Default)]
struct Local {
    value: PackedOption<Value>,
    /// Until the name is defined, the offset of its first use.
    first_use: Option<NonZeroU32>,
}

/// The place where a value or a block is defined. One that has no name takes the next number.
pub struct Binding<'a> {
    pub name: Option<Name<'a>>,
    pub offset: usize,
}

impl<'a> Locals<'a> {
    pub fn new(room: usize) -> Self {
        Self {
            numbered: Vec::new(),
            room,
            others: FxHashMap::default(),
            next_number: 0,
            awaited: 0,
        }
    }

    pub fn clear(&mut self) {
        // Clearing takes as long as the table is large, which one huge function must not decide.
        const KEPT: usize = 1024;
        self.others.clear();
        self.others.shrink_to(KEPT);
        self.numbered.clear();
        self.next_number = 0;
        self.awaited = 0;
    }

    /// Reads the name that something is given, if one is next.
    #[inline]
    pub fn binding(&self, text: &mut Cursor<'a>) -> Result<Binding<'a>> {
        let offset = text.offset();
        let is_named = text.peek() == b'%' && !self.eat_next_number(text);
        Ok(Binding { name: if is_named { Some(text.name()?) } else { None }, offset })
    }

    #[inline(never)]
    fn eat_next_number(&self, text: &mut Cursor<'a>) -> bool {
        match text.peek_few_digits(1) {
            Some((number, length)) if number == self.next_number.into() => text.advance(length),
            _ => return false,
        }
        true
    }

    /// A use of `%name`.
    #[inline]
    pub fn value(
        &mut self,
        text: &mut Cursor<'a>,
        types: &Types,
        function: &mut Function,
        ty: Type,
    ) -> Result<Value> {
        match self.known_number(text, function, ty) {
            Some(value) => Ok(value),
            None => self.other_value(text, types, function, ty),
        }
    }

    #[inline(never)]
    fn known_number(&self, text: &mut Cursor<'a>, function: &Function, ty: Type) -> Option<Value> {
        let (number, length) = text.peek_few_digits(1)?;
        let value = self.numbered.get(number as usize)?.value.expand()?;
        if function[value].ty != ty {
            return None;
        }
        text.advance(length);
        Some(value)
    }

    #[inline(never)]
    fn other_value(
        &mut self,
        text: &mut Cursor<'a>,
        types: &Types,
        function: &mut Function,
        ty: Type,
    ) -> Result<Value> {
        let start = text.offset();
        let local = self.entry(text.name()?);
        if let Some(value) = local.value.expand() {
            let actual = function[value].ty;
            return if actual == ty {
                Ok(value)
            } else {
                Err(wrong_type(text, start, types, actual, ty))
            };
        }
        let stand_in = if ty == Type::LABEL {
            let block = function.add_block();
            function.label(block)
        } else {
            function.undef(ty)
        };
        *local = Local { value: stand_in.into(), first_use: NonZeroU32::new(start as u32) };
        self.awaited += 1;
        Ok(stand_in)
    }

    /// Gives a value its name.
    #[inline]
    pub fn define(
        &mut self,
        text: &Cursor,
        types: &Types,
        body: &mut BodyDraft,
        binding: Binding<'a>,
        value: Value,
    ) -> Result<()> {
        let start = binding.offset;
        let local = self.bound_entry(text, binding)?;
        let earlier = std::mem::replace(local, Local { value: value.into(), first_use: None });
        if earlier.value.is_none() {
            return Ok(());
        }
        self.fulfil(text, types, body, start, earlier, value)
    }

    /// Starts the block that has this name.
    pub fn define_block(
        &mut self,
        text: &Cursor,
        types: &Types,
        body: &mut BodyDraft,
        binding: Binding<'a>,
    ) -> Result<()> {
        let start = binding.offset;
        let local = self.bound_entry(text, binding)?;
        let known = local.value.expand().and_then(|label| body.function.labelled(label));
        body.block = known.unwrap_or_else(|| body.function.add_block());
        let label = body.function.label(body.block);
        let earlier = std::mem::replace(local, Local { value: label.into(), first_use: None });
        self.fulfil(text, types, body, start, earlier, label)
    }

    pub fn check_all_defined(&self, text: &Cursor) -> Result<()> {
        let locals = self.numbered.iter().chain(self.others.values());
        if self.awaited > 0
            && let Some(first) = locals.filter_map(|local| local.first_use).min()
        {
            return Err(text.about_name(first.get() as usize, "is not defined"));
        }
        Ok(())
    }

    /// Turns the uses that came before the definition at `start` into uses of its value.
    #[inline(never)]
    fn fulfil(
        &mut self,
        text: &Cursor,
        types: &Types,
        body: &mut BodyDraft,
        start: usize,
        earlier: Local,
        value: Value,
    ) -> Result<()> {
        let Some(stand_in) = earlier.value.expand() else { return Ok(()) };
        let Some(first_use) = earlier.first_use.map(|offset| offset.get() as usize) else {
            return Err(text.about_name(start, "is defined twice"));
        };
        let actual = body.function[value].ty;
        let used = body.function[stand_in].ty;
        if actual != used {
            return Err(wrong_type(text, first_use, types, actual, used));
        }
        self.awaited -= 1;
        body.fulfil(stand_in, value).map_err(|fault| text.about_name(first_use, fault))
    }

    /// The entry that a definition fills. If that has a number, the number is used up.
    #[inline]
    fn bound_entry(&mut self, text: &Cursor, binding: Binding<'a>) -> Result<&mut Local> {
        let least = self.next_number;
        let name = binding.name.unwrap_or(Name::Number(least));
        if let Name::Number(number) = name {
            if number < least || number == u32::MAX {
                let message =
                    format_args!("numbers must rise: this one must be `%{least}` or more");
                return Err(text.error_at(binding.offset, message));
            }
            self.next_number = number + 1;
        }
        Ok(self.entry(name))
    }

    #[inline]
    fn entry(&mut self, name: Name<'a>) -> &mut Local {
        match name {
            Name::Number(number)
                if (number as usize) < self.numbered.len() || self.grow(number) =>
            {
                &mut self.numbered[number as usize]
            }
            _ => self.other_entry(name),
        }
    }

    #[inline(never)]
    fn other_entry(&mut self, name: Name<'a>) -> &mut Local {
        self.others.entry(name).or_default()
    }

    /// Once this fails it always does, so a number never changes tables.
    #[cold]
    fn grow(&mut self, number: u32) -> bool {
        let length = (number as usize).saturating_add(64);
        self.room = self.room.saturating_sub(length - self.numbered.len());
        if self.room > 0 {
            self.numbered.resize(length, Local::default());
        }
        self.room > 0
    }
}
