//! The lexer. It makes no tokens: the parser asks for what it expects to come next.

use std::borrow::Cow;
use std::fmt::Display;

use crate::meaning::{Fault, Name};
use crate::{Error, Line, Result, limits};

const NAME: u8 = 1;
const COLON: u8 = 1 << 1;
const TRIVIA: u8 = 1 << 2;
const STRUCTURE: u8 = 1 << 3;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'$' | b'.' | b'_' => NAME,
            b':' => COLON,
            b' ' | b'\t' | b'\r' => TRIVIA,
            b'\n' | b';' | b'/' => TRIVIA | STRUCTURE,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'"' | b'!' => STRUCTURE,
            _ => 0u8,
        };
        byte += 1u8;
    }
    classes
};

#[inline]
fn is(byte: u8, class: u8) -> bool {
    CLASSES[byte as usize] & class != 0
}

/// As [`Iterator::position`], but checking for the end once in eight bytes.
#[inline]
fn position(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let mut start = 0;
    while let Some(chunk) = bytes[start..].first_chunk::<8>() {
        if let Some(index) = chunk.iter().position(|&byte| is_wanted(byte)) {
            return Some(start + index);
        }
        start += 8;
    }
    (start..bytes.len()).find(|&index| is_wanted(bytes[index]))
}

/// A place in the text. Between calls it is at the start of a token, or at the end.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
    line: u32,
    /// The byte at `at`, which is asked for several times a token.
    next: u8,
    /// How many types and constants the cursor is inside.
    depth: u16,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut cursor = Self { text, at: 0, line: 1, next: 0, depth: 0 };
        cursor.skip_trivia(0);
        cursor
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.at
    }

    #[inline]
    pub fn line(&self) -> Line {
        Line(self.line)
    }

    pub fn depth(&self) -> u16 {
        self.depth
    }

    /// Goes to a token. Errors are placed rightly from there, but [`Self::line`] does not follow.
    #[inline]
    pub fn seek(&mut self, offset: usize) {
        self.at = offset;
        self.next = self.peek_at(0);
    }

    /// A copy that has gone to a token, as by [`Self::seek`].
    pub fn moved_to(mut self, offset: usize) -> Self {
        self.seek(offset);
        self
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.next
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    /// Passes a token of this length, and the space after it.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        let at = self.at + length;
        (self.at, self.next) = match self.text.get(at..) {
            Some(&[b' ', next, ..]) if !is(next, TRIVIA) => (at + 1, next),
            Some(&[next, _, ..]) if !is(next, TRIVIA) => (at, next),
            _ => return self.skip_trivia(at),
        };
    }

    /// Passes a word of this length, if a comma follows it, or a space and then what `may_follow`.
    #[inline]
    pub fn advance_if(&mut self, length: usize, may_follow: impl Fn(u8) -> bool) -> bool {
        let at = self.at + length;
        (self.at, self.next) = match self.text.get(at..) {
            Some(&[b' ', next, ..]) if !is(next, TRIVIA) && may_follow(next) => (at + 1, next),
            Some(&[b',', _, ..]) => (at, b','),
            _ => return false,
        };
        true
    }

    fn skip_trivia(&mut self, at: usize) {
        // Most often, the next instruction is on the next line.
        match self.text.get(at..) {
            Some(&[b'\n', b' ', b' ', next, ..]) if !is(next, TRIVIA) => {
                self.at = at + 3;
                self.next = next;
                self.line += 1;
            }
            _ => self.skip_any_trivia(at),
        }
    }

    #[inline(never)]
    fn skip_any_trivia(&mut self, mut at: usize) {
        loop {
            // A comment after a label is far to the right.
            while self.text.get(at..at + 8) == Some(&[b' '; 8]) {
                at += 8;
            }
            match self.text.get(at) {
                Some(b' ' | b'\t' | b'\r') => at += 1,
                Some(b'\n') => {
                    at += 1;
                    self.line += 1;
                }
                Some(b';' | b'/') if let Some(end) = self.end_of_comment(at) => at = end,
                _ => return self.seek(at),
            }
        }
    }

    #[inline(never)]
    fn end_of_comment(&mut self, start: usize) -> Option<usize> {
        let rest = &self.text[start..];
        if rest[0] == b';' {
            return Some(start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        }
        let length = memchr::memmem::find(rest.strip_prefix(b"/*")?, b"*/")? + "/**/".len();
        self.count_lines(&rest[..length]);
        Some(start + length)
    }

    fn count_lines(&mut self, passed: &[u8]) {
        self.line += memchr::memchr_iter(b'\n', passed).count() as u32;
    }

    #[inline]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.missing(punctuation as char)) }
    }

    /// Whether this keyword is next, and not a longer word or a label.
    #[inline]
    pub fn sees(&self, keyword: &str) -> bool {
        self.next == keyword.as_bytes()[0]
            && self.text.get(self.at..self.at + keyword.len()) == Some(keyword.as_bytes())
            && !is(self.peek_at(keyword.len()), NAME | COLON)
    }

    #[inline]
    pub fn eat_word(&mut self, keyword: &str) -> bool {
        let found = self.sees(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    #[inline]
    pub fn expect_word(&mut self, keyword: &str) -> Result<()> {
        if self.eat_word(keyword) { Ok(()) } else { Err(self.missing(keyword)) }
    }

    #[inline]
    fn run_from(&self, start: usize, class: u8) -> &'a [u8] {
        let rest = self.text.get(start..).unwrap_or_default();
        &rest[..position(rest, |byte| !is(byte, class)).unwrap_or(rest.len())]
    }

    /// The word that is next, which may be empty. A label's includes the colon.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        let word = self.run_from(self.at, NAME);
        if self.peek_at(word.len()) == b':' { &self.rest()[..=word.len()] } else { word }
    }

    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// The decimal number that starts `skipped` bytes ahead, and where it ends, if it fits 64 bits.
    #[inline]
    pub fn peek_digits(&self, skipped: usize) -> Option<(u64, usize)> {
        self.peek_few_digits(skipped).or_else(|| self.peek_many_digits(skipped))
    }

    /// The same, unless the number is long or the text is about to end.
    #[inline]
    pub fn peek_few_digits(&self, skipped: usize) -> Option<(u64, usize)> {
        let window = self.text.get(self.at + skipped..)?.first_chunk::<7>()?;
        let mut number = 0;
        for (length, &byte) in window.iter().enumerate() {
            if !byte.is_ascii_digit() {
                return (length > 0 && !is(byte, NAME)).then_some((number, skipped + length));
            }
            number = number * 10 + u64::from(byte - b'0');
        }
        None
    }

    #[inline(never)]
    fn peek_many_digits(&self, skipped: usize) -> Option<(u64, usize)> {
        if !self.peek_at(skipped).is_ascii_digit() {
            return None;
        }
        let word = self.run_from(self.at + skipped, NAME);
        Some((str::from_utf8(word).ok()?.parse().ok()?, skipped + word.len()))
    }

    /// A number without a sign, such as a size or an index.
    #[inline]
    pub fn number<N: TryFrom<u64>>(&mut self) -> Result<N> {
        let Some((number, length)) = self.peek_digits(0) else {
            return Err(self.expected("a number"));
        };
        let number = N::try_from(number).map_err(|_| self.error("this number is too large"))?;
        self.advance(length);
        Ok(number)
    }

    /// A name, after the sigil that is next.
    #[inline]
    pub fn name(&mut self) -> Result<Name<'a>> {
        self.seek(self.at + 1);
        match self.peek() {
            b'"' => Ok(Name::Text(self.string()?)),
            b'0'..=b'9' => Ok(Name::Number(self.number()?)),
            byte if is(byte, NAME) => {
                let text = self.run_from(self.at, NAME);
                self.advance(text.len());
                Ok(Name::Text(text.into()))
            }
            _ => Err(self.expected("a name")),
        }
    }

    /// The label that is defined next, if one is.
    pub fn label(&mut self) -> Result<Option<Name<'a>>> {
        if self.peek() == b'"' {
            let text = self.string()?;
            self.expect(b':')?;
            return Ok(Some(Name::Text(text)));
        }
        let [text @ .., b':'] = self.peek_word() else { return Ok(None) };
        let name = match text.iter().all(u8::is_ascii_digit) {
            true => Name::Number(self.number()?),
            false => {
                self.at += text.len();
                Name::Text(text.into())
            }
        };
        self.advance(1);
        Ok(Some(name))
    }

    /// A string as it is written, without its quotes.
    pub fn raw_string(&mut self) -> Result<&'a [u8]> {
        let [b'"', rest @ ..] = self.rest() else { return Err(self.expected("a string")) };
        let mut end = memchr::memchr2(b'"', b'\n', rest);
        if end.is_some_and(|end| rest[end] == b'\n') {
            end = memchr::memchr(b'"', rest).inspect(|&end| self.count_lines(&rest[..end]));
        }
        let end = end.ok_or_else(|| self.error("this string is never closed"))?;
        self.advance(end + 2);
        Ok(&rest[..end])
    }

    /// A string, with its escapes decoded.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let mut raw = self.raw_string()?;
        if !raw.contains(&b'\\') {
            return Ok(raw.into());
        }
        let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
        let mut decoded = Vec::with_capacity(raw.len());
        loop {
            let (byte, rest) = match raw {
                [] => return Ok(decoded.into()),
                [b'\\', b'\\', rest @ ..] => (b'\\', rest),
                [b'\\', a, b, rest @ ..] if let (Some(a), Some(b)) = (digit(a), digit(b)) => {
                    (a << 4 | b, rest)
                }
                [byte, rest @ ..] => (*byte, rest),
            };
            decoded.push(byte);
            raw = rest;
        }
    }

    pub fn text_string(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.string()?).into_owned())
    }

    /// Reads `open item, item, ... close`.
    #[inline]
    pub fn list<E: From<Error>>(
        &mut self,
        open: u8,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return Ok(self.expect(close)?);
            }
        }
    }

    /// Passes the `...` that ends a list of parameters, if it is next.
    pub fn eat_ellipsis(&mut self) -> Result<bool> {
        match self.eat_word("...") {
            true if self.peek() != b')' => Err(self.missing(')')),
            found => Ok(found),
        }
    }

    #[inline]
    pub fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let inside = read(self)?;
        self.expect(b')')?;
        Ok(inside)
    }

    /// Reads a type or a constant one level further in.
    #[inline]
    pub fn nested<T, E: From<Error>>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        if u32::from(self.depth) >= limits::NESTING {
            return Err(self.too_deep(self.at).into());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn sees_group(&self) -> bool {
        matches!(self.peek(), b'(' | b'[' | b'{' | b'<')
    }

    /// Passes the bracket that is next and all up to its partner.
    pub fn skip_group(&mut self) -> Result<()> {
        self.skim_group(|_| {})
    }

    /// As [`Self::skip_group`], and shows `at_metadata` each `!` on the way.
    pub fn skim_group(&mut self, mut at_metadata: impl FnMut(&Self)) -> Result<()> {
        if !self.sees_group() {
            return Err(self.missing('('));
        }
        let start = self.at;
        let mut open_brackets = 0u32;
        loop {
            let Some(plain) = position(self.rest(), |byte| is(byte, STRUCTURE)) else {
                return Err(self.error_at(start, "this bracket is never closed"));
            };
            self.seek(self.at + plain);
            match self.peek() {
                b'"' => drop(self.raw_string()?),
                b'!' => {
                    at_metadata(self);
                    self.at += 1;
                }
                b'(' | b'[' | b'{' | b'<' => {
                    open_brackets += 1;
                    self.at += 1;
                }
                b')' | b']' | b'}' | b'>' if open_brackets == 1 => {
                    self.advance(1);
                    return Ok(());
                }
                b')' | b']' | b'}' | b'>' => {
                    open_brackets -= 1;
                    self.at += 1;
                }
                _ => {
                    let before = self.at;
                    self.skip_trivia(before);
                    if self.at == before {
                        return Err(self.error("a comment starts with `;`, or is `/* ... */`"));
                    }
                }
            }
        }
    }

    /// Passes a group in parentheses, if one is next.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.peek() == b'(' { self.skip_group() } else { Ok(()) }
    }

    /// Passes a word, a string, a group or a punctuation mark.
    pub fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            _ if self.sees_group() => self.skip_group()?,
            b'"' => drop(self.raw_string()?),
            b'/' | 0 => return Err(self.expected("more")),
            _ => self.advance(self.peek_word().len().max(1)),
        }
        Ok(())
    }

    /// Passes all up to the comma or bracket that ends an operand.
    pub fn skip_operand(&mut self) -> Result<()> {
        while !matches!(self.peek(), b',' | b')' | b'}' | b']') {
            self.skip_token()?;
        }
        Ok(())
    }

    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        self.error_at(self.at, message)
    }

    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Display) -> Error {
        let before = &self.text[..offset.min(self.text.len())];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Error::new(Line(line as u32), message).with_column((before.len() - line_start + 1) as u32)
    }

    #[cold]
    pub fn too_deep(&self, offset: usize) -> Error {
        self.error_at(offset, Fault::too_deep())
    }

    /// An error that starts with the name at `offset`.
    #[cold]
    pub fn about_name(&self, offset: usize, fault: impl Display) -> Error {
        if let Ok(Some(label)) = self.moved_to(offset).label() {
            return self.error_at(offset, format_args!("`%{label}` {fault}"));
        }
        let mut text = self.moved_to(offset);
        let sigil = char::from(text.peek());
        match text.name() {
            Ok(name) => self.error_at(offset, format_args!("`{sigil}{name}` {fault}")),
            Err(error) => error,
        }
    }

    /// Gives an error that has only a line the column where that line's text starts.
    #[cold]
    pub fn with_column(&self, error: Error) -> Error {
        let index = (error.line().0 as usize).saturating_sub(1);
        match self.text.split(|&byte| byte == b'\n').nth(index) {
            Some(line) if error.column().is_none() => {
                error.with_column((line.len() - line.trim_ascii_start().len() + 1) as u32)
            }
            _ => error,
        }
    }

    #[cold]
    #[inline(never)]
    fn missing(&self, token: impl Display) -> Error {
        self.expected(format_args!("`{token}`"))
    }

    #[cold]
    #[inline(never)]
    pub fn expected(&self, what: impl Display) -> Error {
        const SHOWN: usize = 40;
        let rest = &self.rest()[..self.rest().len().min(SHOWN)];
        let length = match self.peek() {
            b'%' | b'@' | b'!' | b'#' => 1 + self.run_from(self.at + 1, NAME).len(),
            _ => self.peek_word().len(),
        };
        let found: String = String::from_utf8_lossy(rest).chars().take(length.max(1)).collect();
        match found.as_str() {
            "" => {
                let end = self.text.trim_ascii_end().len();
                self.error_at(end, format_args!("expected {what}, but the text ends"))
            }
            "\"" => self.error(format_args!("expected {what}, found a string")),
            _ => self.error(format_args!("expected {what}, found `{}`", found.escape_debug())),
        }
    }
}
