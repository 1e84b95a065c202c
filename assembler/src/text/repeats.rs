//! Remembers the bytes of recent instructions by their text. Most lines that a compiler writes, it
//! has written before, or with another label at the end.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cursor::Cursor;
use crate::object::{Mode, Shape};
use crate::words::{HEAD_BYTES, head, is_in_plain_statement, is_in_symbol};

const TEXT_WORDS: usize = 3;
const TEXT_BYTES: usize = TEXT_WORDS * HEAD_BYTES;
const CODE_BYTES: usize = 7;
const MOST_ENTRIES: usize = 1 << 15;
/// A text gets one entry for this many bytes.
const BYTES_PER_ENTRY: usize = 64;

/// A statement or its beginning, and then zeros.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Text([u64; TEXT_WORDS]);

#[derive(Clone, Copy, Default)]
struct Entry {
    text: Text,
    code: [u8; CODE_BYTES],
    size: u8,
}

pub struct Repeats {
    /// A text has one place here, which a later one may take.
    entries: Vec<Entry>,
    /// Branches, by what comes before their labels.
    branches: FxHashMap<Text, Shape>,
    /// That of the first instruction. No other is served.
    mode: Option<Mode>,
}

impl Text {
    /// Reads a statement that is short and has only the commonest signs.
    #[inline]
    pub fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let text = cursor.rest().first_chunk::<TEXT_BYTES>()?;
        let length = text.iter().position(|&byte| !is_in_plain_statement(byte));
        let length = length.unwrap_or(TEXT_BYTES);
        cursor.advance(length);
        (length > 0 && cursor.ends_statement()).then(|| Self::new(text, length))
    }

    /// Likewise, for one that ends with a local label, which no target takes for a word of its own.
    /// It gives what comes before that, and its name.
    #[inline]
    pub fn read_labelled<'t>(cursor: &mut Cursor<'t>) -> Option<(Self, &'t [u8])> {
        let text = cursor.rest().first_chunk::<TEXT_BYTES>()?;
        let mut plain =
            text.array_windows::<3>().take_while(|[first, ..]| is_in_plain_statement(*first));
        let length = 1 + plain.position(|bytes| matches!(bytes, [b' ' | b'\t', b'.', b'L']))?;
        cursor.advance(length);
        let name = cursor.take_while(is_in_symbol);
        cursor.ends_statement().then(|| (Self::new(text, length), name))
    }

    #[inline]
    fn new(text: &[u8; TEXT_BYTES], length: usize) -> Self {
        let word = |start: usize| head(&text[start..], length.saturating_sub(start));
        Self(std::array::from_fn(|index| word(index * HEAD_BYTES)))
    }
}

impl Repeats {
    pub fn new(input_bytes: usize) -> Self {
        let count = (input_bytes / BYTES_PER_ENTRY).next_power_of_two().min(MOST_ENTRIES);
        Self { entries: vec![Entry::default(); count], branches: FxHashMap::default(), mode: None }
    }

    #[inline]
    fn place(&self, text: &Text) -> usize {
        FxBuildHasher.hash_one(text.0) as usize & (self.entries.len() - 1)
    }

    #[inline]
    pub fn recall(&self, text: &Text, mode: Mode) -> Option<&[u8]> {
        let entry = &self.entries[self.place(text)];
        (entry.text == *text && self.mode == Some(mode)).then(|| &entry.code[..entry.size.into()])
    }

    #[inline]
    pub fn recall_branch(&self, text: &Text, mode: Mode) -> Option<Shape> {
        self.branches.get(text).copied().filter(|_| self.mode == Some(mode))
    }

    pub fn remember_branch(&mut self, text: Text, mode: Mode, shape: Shape) {
        if *self.mode.get_or_insert(mode) == mode {
            self.branches.insert(text, shape);
        }
    }

    #[inline]
    pub fn remember(&mut self, text: Text, mode: Mode, bytes: &[u8]) {
        if *self.mode.get_or_insert(mode) == mode && bytes.len() <= CODE_BYTES {
            let code = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
            let place = self.place(&text);
            self.entries[place] = Entry { text, code, size: bytes.len() as u8 };
        }
    }
}
