//! Reads assembly text, statement by statement, into an assembly.

mod cursor;
mod data;
mod debug;
mod expected;
mod expression;
mod instruction;
mod labels;
mod options;
mod repeats;
mod sections;
mod symbols;

pub use crate::object::Listing;
pub use cursor::is_plain_symbol;
pub use expected::describe_lack;
pub use sections::{FLAG_LETTERS, TYPE_NAMES};
pub use symbols::KIND_NAMES;

use crate::assembler::Assembler;
use crate::error::{Errors, Fault, Offset, Outcome, quoted};
use crate::object::{Added, Assembly, Expression, Object};
use crate::words::first_word;
use cursor::Cursor;
use debug::Debugging;
use expression::Scope;
use labels::NumberedLabels;
use options::Options;
use repeats::{Repeats, Text};
use sections::History;

/// Reading stops at this many errors.
const MAX_ERRORS: usize = 50;

/// What a statement is remembered by, and where it ends.
#[derive(Clone, Copy)]
enum Key {
    Whole(Text, Offset),
    BeforeLabel(Text, Offset),
}

enum Recalled {
    /// The statement is like an earlier one, and its code has been added.
    Added,
    New(Option<Key>),
}

struct Reader {
    assembler: Assembler,
    scope: Scope,
    options: Options,
    history: History,
    debugging: Debugging,
    repeats: Repeats,
}

pub fn assemble(assembler: Assembler, text: &[u8], listing: Listing) -> Result<Object, Errors> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let fail = |mut faults: Vec<Fault>| {
        faults.truncate(MAX_ERRORS);
        Errors::locate(faults, text)
    };
    if text.len() > Assembler::INPUT_LIMIT {
        let message =
            format!("the text is longer than the limit of {} MiB", Assembler::INPUT_LIMIT >> 20);
        return Err(fail(vec![Fault::new(Offset(0), message)]));
    }
    let mut reader = Reader {
        assembler,
        scope: Scope {
            assembly: Assembly::new(assembler, listing),
            numbered: NumberedLabels::default(),
            names_read: 0,
        },
        options: Options::new(assembler),
        history: History::default(),
        debugging: Debugging::default(),
        repeats: Repeats::new(text.len()),
    };
    let mut cursor = Cursor::new(text, &assembler.tables().dialect);
    let mut faults = Vec::new();
    while !cursor.is_at_end() && faults.len() < MAX_ERRORS {
        let start = cursor;
        if let Err(fault) = reader.statement(&mut cursor).and_then(|()| cursor.finish_statement()) {
            faults.push(fault);
            cursor = start;
            cursor.skip_faulty_line();
        }
    }
    if !faults.is_empty() {
        return Err(fail(faults));
    }
    sections::define_names(&mut reader.scope.assembly);
    reader.scope.assembly.finish().map_err(fail)
}

impl Reader {
    #[inline]
    fn statement(&mut self, cursor: &mut Cursor<'_>) -> Outcome {
        while !cursor.ends_statement() {
            let at = cursor.offset();
            // What starts with a dot is nearly always a label or a directive.
            let key = if cursor.peek() == b'.' {
                None
            } else {
                match self.repeat(cursor)? {
                    Recalled::Added => return Ok(()),
                    Recalled::New(key) => key,
                }
            };
            let mut after = *cursor;
            let name = after.label();
            after.skip_space();
            match (name, after.peek()) {
                (Some(name), b':') => {
                    self.label(&name, cursor.peek(), at)?;
                    after.advance(1);
                    *cursor = after;
                }
                (Some(name), b'=') if !after.rest().starts_with(b"==") => {
                    after.advance(1);
                    *cursor = after;
                    return symbols::assign(
                        &mut self.scope,
                        cursor,
                        &name,
                        symbols::Again::Allowed,
                        at,
                    );
                }
                _ if cursor.peek() == b'.'
                    && !self.assembler.index().is_dotted_mnemonic(cursor.rest()) =>
                {
                    return self.directive(cursor);
                }
                _ => return self.instruction(cursor, key),
            }
        }
        Ok(())
    }

    /// `first` is the first byte as it is written, which tells a name in quotes from any other.
    fn label(&mut self, name: &[u8], first: u8, at: Offset) -> Outcome {
        let Scope { assembly, numbered, .. } = &mut self.scope;
        match first {
            b'0'..=b'9' => numbered.define(name, assembly, at),
            b'.' if name == b"." => Err(Fault::new(at, "`.` is the current address, not a label")),
            _ => {
                let symbol = assembly.symbols.named(name);
                assembly.label(symbol, at)
            }
        }
    }

    #[inline]
    fn repeat(&mut self, cursor: &mut Cursor<'_>) -> Outcome<Recalled> {
        let (at, mode) = (cursor.offset(), self.options.mode);
        let mut end = *cursor;
        let whole = Text::read(&mut end).map(|text| (text, end.offset()));
        if let Some(code) = whole.and_then(|(text, _)| self.repeats.recall(&text, mode)) {
            *cursor = end;
            return self.scope.assembly.repeat(code, at).map(|()| Recalled::Added);
        }
        let mut end = *cursor;
        let Some((text, name)) = Text::read_labelled(&mut end) else {
            return Ok(Recalled::New(whole.map(|(text, end)| Key::Whole(text, end))));
        };
        if let Some(shape) = self.repeats.recall_branch(&text, mode)
            && let Some(label) = self.scope.address_of(name)
        {
            *cursor = end;
            return self.scope.assembly.repeat_branch(shape, label, at).map(|()| Recalled::Added);
        }
        Ok(Recalled::New(Some(Key::BeforeLabel(text, end.offset()))))
    }

    #[inline]
    fn instruction(&mut self, cursor: &mut Cursor<'_>, key: Option<Key>) -> Outcome {
        let (at, mode) = (cursor.offset(), self.options.mode);
        let names_before = self.scope.names_read;
        let instruction =
            instruction::read(self.assembler, mode.features, &mut self.scope, cursor)?;
        let names = self.scope.names_read - names_before;
        let assembly = &mut self.scope.assembly;
        match (key, assembly.instruction(&instruction, mode, at)?) {
            (Some(Key::Whole(text, end)), Added::Bytes(code))
                if names == 0 && cursor.offset() == end =>
            {
                self.repeats.remember(text, mode, code)
            }
            (Some(Key::BeforeLabel(text, end)), Added::Branch(branch))
                if names == 1 && cursor.offset() == end =>
            {
                // The target must be the label as it stands, and the only thing that is not known.
                let is_label =
                    matches!(assembly.expressions.get(branch.target), Expression::Symbol(_));
                if is_label && instruction.expressions().eq([branch.target]) {
                    self.repeats.remember_branch(text, mode, branch.shape);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn directive(&mut self, cursor: &mut Cursor<'_>) -> Outcome {
        let at = cursor.offset();
        let word = first_word(cursor.rest());
        cursor.advance(word.len());
        let name = str::from_utf8(word).expect("a word is ASCII");
        let Self { assembler, scope, options, history, debugging, .. } = self;
        // The commonest come first.
        let outcome = debugging
            .directive(*assembler, scope, name, cursor)
            .or_else(|| data::directive(*assembler, scope, name, cursor))
            .or_else(|| symbols::directive(*assembler, scope, name, cursor))
            .or_else(|| history.directive(scope, name, cursor))
            .or_else(|| options.directive(scope, name, cursor));
        outcome.unwrap_or_else(|| {
            Err(Fault::new(at, format!("the directive {} is not supported", quoted(word))))
        })
    }
}
