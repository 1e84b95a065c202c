//! Interned text: names, strings and code.

use std::hash::Hasher;
use std::ops::{Index, Range};

use rustc_hash::FxHasher;

use crate::id_index::{IdIndex, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

/// Interned first and in this order, so that the constants below hold.
const WORDS_WITH_CONSTANTS: [&str; 9] =
    ["", "NAME", "true", "false", "bit", "int", "string", "code", "dag"];

/// The words that start a statement.
pub const STATEMENT_KEYWORDS: [&str; 13] = [
    "assert",
    "class",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "foreach",
    "if",
    "include",
    "let",
    "multiclass",
];

const OTHER_KEYWORDS: [&str; 6] = ["bits", "else", "field", "in", "list", "then"];

impl Symbol {
    pub const EMPTY: Self = Self(0);
    pub const NAME: Self = Self(1);
    pub const TRUE: Self = Self(2);
    pub const FALSE: Self = Self(3);
    pub const BIT: Self = Self(4);
    pub const INT: Self = Self(5);
    pub const STRING: Self = Self(6);
    pub const CODE: Self = Self(7);
    pub const DAG: Self = Self(8);

    #[inline]
    pub fn is_reserved(self) -> bool {
        const END: usize =
            WORDS_WITH_CONSTANTS.len() + STATEMENT_KEYWORDS.len() + OTHER_KEYWORDS.len();
        self.0 >= Self::TRUE.0 && self.0 < END as u32
    }

    /// Whether it is a keyword that starts a statement.
    pub fn starts_statement(self) -> bool {
        const FIRST: usize = WORDS_WITH_CONSTANTS.len();
        (FIRST..FIRST + STATEMENT_KEYWORDS.len()).contains(&self.index())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct Symbols {
    text: String,
    /// Where each symbol starts in `text`, and then where the last one ends.
    bounds: Vec<u32>,
    table: IdIndex,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self { text: String::new(), bounds: vec![0], table: IdIndex::default() };
        for word in WORDS_WITH_CONSTANTS.into_iter().chain(STATEMENT_KEYWORDS).chain(OTHER_KEYWORDS)
        {
            symbols.intern(word);
        }
        symbols
    }
}

impl Symbols {
    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, hash(text))
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text);
        self.find_hashed(text, hash).unwrap_or_else(|| {
            self.text.push_str(text);
            self.add_tail(hash)
        })
    }

    /// Interns the joined text of `parts`.
    pub fn concat(&mut self, parts: impl IntoIterator<Item = Symbol>) -> Symbol {
        let start = self.text.len();
        for part in parts {
            self.text.extend_from_within(self.range(part));
        }
        self.intern_tail(start)
    }

    /// Interns a prefix followed by a number.
    pub fn numbered(&mut self, prefix: &str, number: i64) -> Symbol {
        let start = self.text.len();
        self.text.push_str(prefix);
        self.text.push_str(itoa::Buffer::new().format(number));
        self.intern_tail(start)
    }

    fn intern_tail(&mut self, start: usize) -> Symbol {
        let hash = hash(&self.text[start..]);
        let Some(known) = self.find_hashed(&self.text[start..], hash) else {
            return self.add_tail(hash);
        };
        self.text.truncate(start);
        known
    }

    #[inline]
    pub fn len_of(&self, symbol: Symbol) -> usize {
        self.range(symbol).len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(self.bounds.as_slice()) + self.table.bytes()
    }

    #[inline(always)]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        let bounds = self.bounds.as_slice();
        let end = bounds[symbol.index() + 1];
        bounds[symbol.index()] as usize..end as usize
    }

    #[inline]
    fn find_hashed(&self, text: &str, hash: u64) -> Option<Symbol> {
        let is_match = |id| &self.text.as_bytes()[self.range(Symbol(id))] == text.as_bytes();
        self.table.find(hash, is_match).map(Symbol)
    }

    fn add_tail(&mut self, hash: u64) -> Symbol {
        self.bounds.push(self.text.len() as u32);
        Symbol(self.table.push(hash))
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }
}

#[inline]
fn hash(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    mix(hasher.finish(), 0)
}
