//! A place in assembly text, and the words, numbers and strings that can be read from it.

use std::borrow::Cow;

use crate::error::{Fault, Offset, Outcome, quoted};
use crate::tables::Dialect;
use crate::words::{is_in_symbol, is_word};

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    text: &'t [u8],
    at: usize,
    dialect: &'static Dialect,
}

/// A carriage return ends a line by itself too, or a comment before one would hide the whole file.
#[inline]
pub fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether a symbol's name can be written without quotes.
pub fn is_plain_symbol(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name != b"."
        && name.iter().all(|&byte| is_in_symbol(byte))
        && name.is_ascii()
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t [u8], dialect: &'static Dialect) -> Self {
        Self { text, at: 0, dialect }
    }

    /// The same place, in a text that stops after `length` more bytes.
    pub fn limited(self, length: usize) -> Self {
        Self { text: &self.text[..self.at + length], ..self }
    }

    #[inline]
    pub fn offset(&self) -> Offset {
        Offset(self.at as u32)
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The next byte. The text ends as a line does.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Whether it stands between two characters of one name.
    #[inline]
    pub fn is_within_name(&self) -> bool {
        is_in_symbol(self.peek()) && self.at > 0 && is_word(self.text[self.at - 1])
    }

    #[inline]
    pub fn skip_space(&mut self) {
        while matches!(self.peek(), b' ' | b'\t') {
            self.at += 1;
        }
        if matches!(self.peek(), 0x0c | b'/') {
            self.skip_rare_space();
        }
    }

    #[cold]
    fn skip_rare_space(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | 0x0c, ..] => self.at += 1,
                [b'/', b'*', inside @ ..] => match inside.windows(2).position(|pair| pair == b"*/")
                {
                    Some(length) => self.at += length + 4,
                    None => return,
                },
                _ => return,
            }
        }
    }

    fn is_at_comment(&self) -> bool {
        let rest = self.rest();
        rest.starts_with(b"//")
            || !self.dialect.comment.is_empty() && rest.starts_with(self.dialect.comment.as_bytes())
    }

    /// Whether nothing but space and comments is left of the statement.
    #[inline(always)]
    pub fn ends_statement(&mut self) -> bool {
        self.skip_space();
        let next = self.peek();
        ends_line(next) || !is_word(next) && self.is_at_separator_or_comment()
    }

    fn is_at_separator_or_comment(&self) -> bool {
        let next = Some(self.peek());
        let may_be_comment = next == Some(b'/') || next == self.dialect.comment.bytes().next();
        next == self.dialect.separator || may_be_comment && self.is_at_comment()
    }

    #[inline]
    pub fn finish_statement(&mut self) -> Outcome {
        if let [b'\n', ..] = self.rest() {
            self.at += 1;
            return Ok(());
        }
        if !self.ends_statement() {
            return Err(self.expected("the end of the line"));
        }
        if !ends_line(self.peek()) && !self.is_at_comment() {
            self.at += 1;
        } else {
            self.skip_line();
        }
        Ok(())
    }

    #[inline]
    fn skip_line(&mut self) {
        let end = self.rest().iter().position(|&byte| ends_line(byte));
        self.at = end.map_or(self.text.len(), |end| self.at + end + 1);
    }

    /// Goes to the next line that does not start inside a comment.
    #[cold]
    pub fn skip_faulty_line(&mut self) {
        loop {
            self.skip_space();
            match self.rest() {
                // Space would have included a comment that is closed.
                [b'/', b'*', ..] => return self.at = self.text.len(),
                _ if ends_line(self.peek()) || self.is_at_comment() => return self.skip_line(),
                [b'"', ..] => _ = self.string(),
                _ => self.at += 1,
            }
        }
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        self.skip_space();
        self.eat_exactly(text)
    }

    /// Such texts are too short to be worth a call of `memcmp`.
    #[inline]
    pub fn eat_exactly(&mut self, text: &str) -> bool {
        let next = self.rest().get(..text.len());
        let is_next = next.is_some_and(|next| text.bytes().zip(next).all(|(x, &y)| x == y));
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    pub fn require(&mut self, text: &str) -> Outcome {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    #[inline]
    pub fn take_while(&mut self, goes_on: impl Fn(u8) -> bool) -> &'t [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !goes_on(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Letters, digits and the like, or else nothing.
    #[inline]
    pub fn word(&mut self) -> &'t [u8] {
        self.skip_space();
        self.take_while(is_in_symbol)
    }

    /// A section's name without quotes, which may hold nearly anything.
    pub fn loose_name(&mut self) -> &'t [u8] {
        let start = self.at;
        while !matches!(self.rest(), [] | [..=b' ' | b',', ..] | [b'/', b'*', ..])
            && !self.ends_statement()
        {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    /// The type of a symbol or a section: `@word`, `%word`, `"word"` or the word alone.
    pub fn type_word(&mut self) -> &'t [u8] {
        let is_quoted = !self.eat("@") && !self.eat("%") && self.eat("\"");
        let word = self.word();
        if is_quoted && !self.eat("\"") { &[] } else { word }
    }

    /// What may stand before a colon: a symbol's name or a number.
    #[inline]
    pub fn label(&mut self) -> Option<Cow<'t, [u8]>> {
        self.skip_space();
        match self.peek() {
            b'"' => self.name_in_quotes().ok().map(Cow::Owned),
            _ => Some(self.take_while(is_in_symbol))
                .filter(|name| !name.is_empty())
                .map(Cow::Borrowed),
        }
    }

    pub fn symbol(&mut self) -> Outcome<Cow<'t, [u8]>> {
        self.skip_space();
        match self.peek() {
            b'"' => self.name_in_quotes().map(Cow::Owned),
            first if is_in_symbol(first) && !first.is_ascii_digit() => Ok(self.word().into()),
            _ => Err(self.expected("a symbol")),
        }
    }

    /// A string that can be an entry of a table of names.
    pub fn name_in_quotes(&mut self) -> Outcome<Vec<u8>> {
        self.skip_space();
        let at = self.offset();
        let name = self.string()?;
        if name.contains(&0) {
            Err(Fault::new(at, "a name cannot hold a zero byte"))
        } else {
            Ok(name)
        }
    }

    pub fn string(&mut self) -> Outcome<Vec<u8>> {
        if !self.eat("\"") {
            return Err(self.expected("a string"));
        }
        let opening = Offset(self.offset().0 - 1);
        let mut bytes = Vec::new();
        loop {
            match self.peek() {
                b'\n' => return Err(Fault::new(opening, "this string is not closed")),
                b'"' => break self.advance(1),
                _ => bytes.push(self.character()?),
            }
        }
        Ok(bytes)
    }

    /// One byte of a string, which may be escaped.
    pub fn character(&mut self) -> Outcome<u8> {
        let at = self.offset();
        let unknown = || Fault::new(at, "this is no escape sequence");
        let no_byte = || Fault::new(at, "the digits of this escape sequence do not give a byte");
        let (byte, length) = match *self.rest() {
            [] | [b'\n', ..] => return Err(self.expected("a character")),
            [b'\\', b'0'..=b'7', ..] => self.digits_of_byte(1, 8, 3).ok_or_else(no_byte)?,
            [b'\\', b'x' | b'X', ..] => {
                self.digits_of_byte(2, 16, usize::MAX).ok_or_else(no_byte)?
            }
            [b'\\', letter, ..] => {
                let position = b"abfnrtv\\\"'".iter().position(|&known| known == letter);
                (b"\x07\x08\x0c\n\r\t\x0b\\\"'"[position.ok_or_else(unknown)?], 2)
            }
            [byte, ..] => (byte, 1),
        };
        self.at += length;
        Ok(byte)
    }

    /// The byte that some digits stand for, and the length up to their end.
    fn digits_of_byte(&self, start: usize, radix: u32, most: usize) -> Option<(u8, usize)> {
        let rest = &self.rest()[start..];
        let count =
            rest.iter().take(most).take_while(|&&it| char::from(it).is_digit(radix)).count();
        let byte = u8::from_str_radix(str::from_utf8(&rest[..count]).ok()?, radix).ok()?;
        Some((byte, start + count))
    }

    /// Calls `item` for each of a list that commas separate, which may be empty.
    pub fn list(&mut self, mut item: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        if self.ends_statement() {
            return Ok(());
        }
        item(self)?;
        while self.eat(",") {
            self.skip_space();
            item(self)?;
        }
        Ok(())
    }

    /// What comes next, for a message.
    pub fn found(&self) -> String {
        let mut next = *self;
        if next.ends_statement() {
            return "the end of the line".to_owned();
        }
        let rest = next.rest();
        if rest.starts_with(b"/*") {
            return "a comment that is not closed".to_owned();
        }
        // A sign such as that of a modifier says little without its word.
        let sign = usize::from(matches!(rest, [b'%' | b'@', after, ..] if is_word(*after)));
        next.advance(sign);
        quoted(&rest[..sign + next.word().len().max(1)])
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        let mut next = *self;
        next.skip_space();
        Fault::new(next.offset(), format!("expected {what}, found {}", self.found()))
    }
}
