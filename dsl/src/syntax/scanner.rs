//! A place in a file, and the moves over spacing, comments and literals.

use std::borrow::Cow;
use std::ops::Range;

use super::directive::Conditional;
use super::outline::Fault;
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, is_word_byte};

pub(super) struct Scanner<'f> {
    pub file: &'f SourceFile,
    pub bytes: &'f [u8],
    pub at: usize,
    pub conditionals: &'f mut Vec<Conditional>,
}

impl<'f> Scanner<'f> {
    pub fn at(file: &'f SourceFile, at: usize, conditionals: &'f mut Vec<Conditional>) -> Self {
        Self { file, bytes: file.text.as_bytes(), at, conditionals }
    }

    /// The next byte, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        if self.at < self.bytes.len() { self.bytes[self.at] } else { 0 }
    }

    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    pub fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.file.span(range), "")
    }

    #[inline]
    pub fn skip_word(&mut self) {
        self.skip_while(is_word_byte);
    }

    #[inline(always)]
    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        let bytes = self.bytes;
        let mut at = self.at;
        while at < bytes.len() && is_skipped(bytes[at]) {
            at += 1;
        }
        self.at = at;
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.rest().strip_prefix(word.as_bytes());
        let found =
            found.is_some_and(|after| !after.first().is_some_and(|&byte| is_word_byte(byte)));
        if found {
            self.at += word.len();
        }
        found
    }

    /// Moves to the line's ending.
    pub fn skip_line(&mut self) {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    /// Skips spacing and comments, and says whether a line ended outside a block comment.
    #[inline(always)]
    pub fn skip_trivia(&mut self) -> Result<bool, Diagnostic> {
        let mut line_ended = false;
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\x0c' => {
                    self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\x0c'))
                }
                b'\n' => {
                    line_ended = true;
                    self.at += 1;
                }
                b'/' if self.rest().starts_with(b"//") => self.skip_line(),
                b'/' if self.rest().starts_with(b"/*") => self.skip_block_comment()?,
                _ => return Ok(line_ended),
            }
        }
    }

    /// Block comments nest.
    pub fn skip_block_comment(&mut self) -> Result<(), Diagnostic> {
        let start = self.at;
        let mut depth = 0;
        loop {
            match self.rest() {
                [b'/', b'*', ..] => depth += 1,
                [b'*', b'/', ..] => depth -= 1,
                [] => return Err(self.error(start..start + 2, "this comment is never closed")),
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            self.at += 2;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Takes the digits of a number, or of a name that starts like one, and says whether it was a number.
    pub fn skip_number(&mut self) -> bool {
        let (prefix, is_digit): (usize, fn(&u8) -> bool) = match self.rest() {
            [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => (2, u8::is_ascii_hexdigit),
            [b'0', b'b', b'0' | b'1', ..] => (2, |digit| matches!(digit, b'0' | b'1')),
            [b'-' | b'+', ..] => (1, u8::is_ascii_digit),
            _ => (0, u8::is_ascii_digit),
        };
        self.at += prefix;
        while is_digit(&self.peek()) {
            self.at += 1;
        }
        prefix > 0 || !is_word_byte(self.peek())
    }

    /// Takes a string literal, and gives the text it stands for.
    pub fn string(&mut self) -> Result<Cow<'f, str>, Diagnostic> {
        let start = self.at;
        let mut has_escape = false;
        self.at += 1;
        loop {
            self.at +=
                memchr::memchr3(b'"', b'\\', b'\n', self.rest()).unwrap_or(self.rest().len());
            match self.rest() {
                [b'"', ..] => break,
                [b'\\', b'\\' | b'\'' | b'"' | b't' | b'n', ..] => {
                    self.at += 2;
                    has_escape = true;
                }
                [b'\\', ..] => {
                    let error = self.error(self.at..self.at + 1, "unknown escape in a string");
                    return Err(error.note(r#"the escapes are \\ \' \" \t and \n"#));
                }
                _ => {
                    return Err(
                        self.error(start..start + 1, "this string is not closed on its line")
                    );
                }
            }
        }
        self.at += 1;
        self.check_encoding(start)?;
        let text = &self.file.text[start + 1..self.at - 1];
        Ok(if has_escape { unescape(text).into() } else { text.into() })
    }

    /// Takes `[{text}]`, and gives the text.
    pub fn code(&mut self) -> Result<&'f str, Diagnostic> {
        let start = self.at;
        let text = &self.file.text[start + 2..];
        let length = memchr::memchr_iter(b'}', text.as_bytes())
            .find(|&brace| text.as_bytes().get(brace + 1) == Some(&b']'))
            .ok_or_else(|| self.error(start..start + 2, "this code block is never closed"))?;
        self.at = start + length + 4;
        self.check_encoding(start)?;
        Ok(&text[..length])
    }

    /// Moves past the token at `start`, which could not be read.
    #[cold]
    pub fn skip_faulty_token(&mut self, start: usize) -> Fault {
        let text = &self.file.text[start..];
        let length = match text.as_bytes() {
            [b'[', b'{', ..] => text.find("}]").map(|end| end + 2),
            [b'"', rest @ ..] => {
                let mut is_escaped = false;
                let ends = |&byte: &u8| {
                    let ends = byte == b'\n' || (byte == b'"' && !is_escaped);
                    is_escaped = byte == b'\\' && !is_escaped;
                    ends
                };
                let end = rest.iter().position(ends);
                Some(end.map_or(text.len(), |end| 1 + end + usize::from(rest[end] == b'"')))
            }
            _ => Some(text.ceil_char_boundary(1)),
        };
        self.at = start + length.unwrap_or(text.len());
        if length.is_some() { Fault::BadToken } else { Fault::LostText }
    }

    /// The text from `start` to here.
    #[inline]
    pub fn since(&self, start: usize) -> &'f str {
        &self.file.text[start..self.at]
    }

    fn check_encoding(&self, start: usize) -> Result<(), Diagnostic> {
        let literal = &self.file.text[start..self.at];
        if !literal.is_ascii()
            && let Some(offset) = literal.find(char::REPLACEMENT_CHARACTER)
        {
            return Err(self.stray_character(start + offset));
        }
        Ok(())
    }

    pub fn stray_character(&self, at: usize) -> Diagnostic {
        match self.file.text[at..].chars().next().unwrap_or_default() {
            char::REPLACEMENT_CHARACTER => {
                self.error(at..at + 1, "this is not UTF-8").help("save the file as UTF-8")
            }
            stray => self.error(at..at + 1, format!("unexpected character {stray:?}")),
        }
    }
}

fn unescape(escaped: &str) -> String {
    let mut text = String::with_capacity(escaped.len());
    let mut characters = escaped.chars();
    while let Some(character) = characters.next() {
        text.extend(match character {
            '\\' => characters.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                itself => itself,
            }),
            plain => Some(plain),
        });
    }
    text
}
