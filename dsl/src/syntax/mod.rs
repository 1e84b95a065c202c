//! From files to syntax trees, one top-level statement at a time. The lexer follows includes and
//! directives and gives an outline of the tokens; the grammar parses the outline. After an error,
//! `recovery` mends the outline. `lossless` keeps all the trees of one file, with every token.

mod directive;
mod expected;
mod files;
#[rustfmt::skip]
mod grammar;
mod lexer;
mod lossless;
mod outline;
mod parser;
mod parses;
mod recovery;
mod scanner;
mod shape;
mod token;
mod tree;

pub use files::{Buffers, canonical_path};
pub(crate) use files::{FileStore, Input, InputOptions};
pub use grammar::Rule;
pub use lossless::{SyntaxTree, Token, TokenKind};
pub(crate) use parser::{Parsed, Parser};
pub use tree::{Children, Syntax};

use crate::diagnostic::Diagnostic;
use crate::source::Sources;
use crate::symbols::Symbols;

/// What reading adds to.
pub(crate) struct Sinks<'a> {
    pub symbols: &'a mut Symbols,
    pub sources: &'a mut Sources,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Rule {
    /// Whether a node of this kind is one token.
    pub fn is_token(self) -> bool {
        use Rule::*;
        matches!(self, name | string | code | integer | boolean | primitive_type | operator)
            || matches!(self, label | field_keyword | unset | paste | fault)
    }

    /// Whether this is an atom, rather than something that continues a value.
    pub fn starts_value(self) -> bool {
        use Rule::*;
        matches!(self, name | string | strings | code | integer | boolean | unset)
            || matches!(self, bits | list | dag | bang | cond | switch)
    }
}
