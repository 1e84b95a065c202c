//! The reader of LLVM IR text. It knows how things are spelled, and `meaning` knows the rest.
//!
//! It makes one pass, builds no tree, and verifies each function as it ends. Each part owns one
//! table, and is handed the cursor and the drafts that it writes to.

mod attributes;
mod body;
mod call;
mod computation;
mod constant;
mod cursor;
mod debug_info;
mod float_literal;
mod function;
mod globals;
mod header;
mod initializer;
mod instruction_operands;
mod literal;
mod locals;
mod memory;
mod metadata;
mod opcode;
mod operands;
mod preamble;
mod stop;
mod types;
mod variable;

use self::constant::Constants;
use self::cursor::Cursor;
use self::function::FunctionReader;
use self::globals::Globals;
use self::metadata::{CUT_SHORT, MetadataIndex};
use self::preamble::Preamble;
use self::types::TypeReader;
use crate::input::check_size;
use crate::meaning::{self, BodyDraft, ModuleDraft, Position};
use crate::origin::Origins;
use crate::{DataLayout, Error, Line, Module, Result};

/// Reads and verifies a text whose length is within the limit.
pub fn read_text(text: &[u8], layout: DataLayout, body: &mut BodyDraft) -> Result<Module> {
    check_is_text(text)?;
    let start = Cursor::new(text);
    let reader = ModuleReader {
        draft: ModuleDraft::new(layout, text.len()),
        body,
        preamble: Preamble::default(),
        types: TypeReader::new(start),
        globals: Globals::default(),
        metadata: MetadataIndex::default(),
        functions: FunctionReader::new(text.len()),
    };
    reader.read(start).map_err(|error| start.with_column(error))
}

/// The `target triple` of a text, found without reading what follows it. Bitcode does not hold it
/// as bytes that could be borrowed: see [`triple_of`](crate::triple_of).
///
/// ```
/// let text = "; A kernel.\ntarget triple = \"nvptx64-nvidia-cuda\"";
/// assert_eq!(tablewright_ir::target_triple(text), Some("nvptx64-nvidia-cuda"));
/// ```
pub fn target_triple(text: &(impl AsRef<[u8]> + ?Sized)) -> Option<&str> {
    check_size(text.as_ref()).and_then(|()| check_is_text(text.as_ref())).ok()?;
    let mut text = Cursor::new(text.as_ref());
    while !(text.eat_word("target") && text.eat_word("triple") && text.eat(b'=')) {
        text.skip_token().ok()?;
    }
    str::from_utf8(text.raw_string().ok()?).ok()
}

fn check_is_text(text: &[u8]) -> Result<()> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = text {
        return Err(Error::new(Line(1), "this text is UTF-16: save it as UTF-8").with_column(1));
    }
    Ok(())
}

/// Owns the parts of the reader, and hands each entity of a module to the one that reads it.
struct ModuleReader<'a> {
    draft: ModuleDraft,
    body: &'a mut BodyDraft,
    preamble: Preamble,
    types: TypeReader<'a>,
    globals: Globals<'a>,
    metadata: MetadataIndex,
    functions: FunctionReader<'a>,
}

impl<'a> ModuleReader<'a> {
    fn read(mut self, mut text: Cursor<'a>) -> Result<Module> {
        self.preamble.read(&mut text, &mut self.draft)?;
        while !text.rest().is_empty() {
            self.entity(&mut text)?;
        }
        self.types.check_unused(&text, &mut self.draft.module)?;
        self.globals.check_all_defined(&text, &self.draft)?;
        // LLVM takes a group that is not defined as empty, and fragments by hand rely on that. No
        // front end leaves one out, though, so a whole module that does has lost its end.
        if self.preamble.is_of_front_end(&self.draft.module, self.functions.has_defined_plainly)
            && let Some(Position(mention)) = self.draft.attributes.undefined_group()
        {
            return Err(text.about_name(mention, "is not defined").with_note(CUT_SHORT));
        }
        self.draft.module.origins = Origins::of_text(text.line());
        let mut nodes = self.metadata.finish(text, self.types, self.globals)?;
        Ok(meaning::finish(self.draft, &mut nodes)?.0)
    }

    fn entity(&mut self, text: &mut Cursor<'a>) -> Result<()> {
        let Self { draft, body, preamble, types, globals, metadata, functions } = self;
        let constants = Constants { types, globals, draft, body };
        match text.peek() {
            b'@' => variable::read(text, constants, metadata),
            b'%' => types.definition(text, &mut draft.module),
            b'!' => metadata.definition(text, &mut draft.notes),
            b'$' => skip_comdat(text),
            b'^' => skip_summary_entry(text),
            _ if text.eat_word("define") => functions.definition(text, constants, metadata),
            _ if text.eat_word("declare") => functions.declaration(text, constants, metadata),
            _ if text.eat_word("attributes") => attributes::group(text, &mut draft.attributes),
            _ if text.eat_word("uselistorder") || text.eat_word("uselistorder_bb") => {
                body::skip_use_list_order(text)
            }
            _ => preamble.late_entity(text, draft),
        }
    }
}

fn skip_comdat(text: &mut Cursor) -> Result<()> {
    text.name()?;
    text.expect(b'=')?;
    text.expect_word("comdat")?;
    let start = *text;
    match text.word() {
        b"any" | b"exactmatch" | b"largest" | b"nodeduplicate" | b"samesize" => Ok(()),
        _ => Err(start.expected("a kind of comdat, such as `any`")),
    }
}

fn skip_summary_entry(text: &mut Cursor) -> Result<()> {
    text.name()?;
    text.expect(b'=')?;
    text.word();
    text.skip_token()
}
