//! The declarations and definitions of functions.

use super::constant::{self, Constants};
use super::cursor::Cursor;
use super::globals::Mention;
use super::instruction_operands::InstructionOperands;
use super::locals::Locals;
use super::metadata::MetadataIndex;
use super::operands::Operands;
use super::stop::Stop;
use super::{attributes, body, header, types};
use crate::meaning::{AttributeList, FunctionExtra, FunctionKind, Header, SignatureDraft};
use crate::{Result, SymbolId};

/// A body gets room as if it were all the rest of the text, since growing would touch more memory.
const BYTES_FOR_VALUE: usize = 24;
const MOST_RESERVED: usize = 1 << 16;

/// Reads one function after another, reusing memory.
pub struct FunctionReader<'a> {
    locals: Locals<'a>,
    /// The function's own signature, and then that of each call in it.
    signature: SignatureDraft,
    /// Whether a function has been defined that names no group of attributes.
    pub has_defined_plainly: bool,
}

impl<'a> FunctionReader<'a> {
    pub fn new(text_length: usize) -> Self {
        Self {
            locals: Locals::new(text_length),
            signature: SignatureDraft::default(),
            has_defined_plainly: false,
        }
    }

    /// What follows `declare`.
    pub fn declaration(
        &mut self,
        text: &mut Cursor<'a>,
        mut constants: Constants<'_, 'a>,
        metadata: &mut MetadataIndex,
    ) -> Result<()> {
        while text.peek() == b'!' {
            metadata.attachment(text)?;
        }
        self.heading(text, &mut constants, FunctionKind::Declaration).map(drop)
    }

    /// What follows `define`.
    pub fn definition(
        &mut self,
        text: &mut Cursor<'a>,
        mut constants: Constants<'_, 'a>,
        metadata: &mut MetadataIndex,
    ) -> Result<()> {
        let start = *text;
        let symbol = self.heading(text, &mut constants, FunctionKind::Definition)?;
        let symbol = symbol.filter(|&symbol| !constants.draft.symbols[symbol].is_intrinsic);
        let symbol = symbol.ok_or_else(|| start.error("an intrinsic cannot be given a body"))?;
        while text.peek() == b'!' {
            if let Some(attachment) = metadata.attachment(text)? {
                constants.draft.notes.attach_to_function(symbol, start.line(), attachment);
            }
        }
        if text.peek() != b'{' {
            return Err(text.expected("`{` or an attribute"));
        }
        let brace = *text;
        constants.body.symbol = symbol;
        constants.body.function.reserve((text.rest().len() / BYTES_FOR_VALUE).min(MOST_RESERVED));
        let mut operands = InstructionOperands::new(constants, &mut self.locals, metadata);
        let outcome = body::read(text, &mut operands, &mut self.signature);
        let Constants { draft, body, .. } = operands.constants;
        match outcome {
            Ok(()) => body.finish(draft),
            Err(Stop::Error(error)) => Err(error),
            Err(Stop::Refusal(refusal)) => {
                body.abandon(&mut draft.module, refusal);
                *text = brace;
                text.skip_group()
            }
        }
    }

    /// Reads all that precedes a body. A generic intrinsic has no symbol.
    fn heading(
        &mut self,
        text: &mut Cursor<'a>,
        constants: &mut Constants<'_, 'a>,
        kind: FunctionKind,
    ) -> Result<Option<SymbolId>> {
        let start = *text;
        constants.body.start(start.line());
        self.locals.clear();
        let mut header = header::prefix(text, &constants.module().layout)?;
        header.check_function_linkage(kind).map_err(|fault| start.error(fault))?;
        header.set_convention(header::calling_convention(text)?);
        let of_result =
            attributes::of_parameter(text, constants.types, &mut constants.draft.module)?;
        self.signature.start(constants.ty(text)?, of_result);
        if text.peek() != b'@' {
            return Err(text.expected("the function's name"));
        }
        let mention = Mention::read(text, start.line())?;
        text.list(b'(', b')', |text| self.parameter(text, constants))?;
        let _ = text.eat_word("local_unnamed_addr") || text.eat_word("unnamed_addr");
        let layout = &constants.draft.module.layout;
        let space = types::space(text, layout)?.unwrap_or(layout.program_space);
        let symbol = constants.globals.define(text, constants.draft, &mention, space)?;
        let attributes = suffix(text, constants, &mut header)?;
        self.has_defined_plainly |= matches!(kind, FunctionKind::Definition)
            && !constants.draft.attributes.names_group(&attributes);
        self.signature.unsupported = header.unsupported_body.or(self.signature.unsupported);
        if let Some(symbol) = symbol {
            constants.draft.describe_function(
                symbol,
                header,
                &self.signature.signature,
                attributes,
            );
        }
        Ok(symbol)
    }

    fn parameter(
        &mut self,
        text: &mut Cursor<'a>,
        constants: &mut Constants<'_, 'a>,
    ) -> Result<()> {
        if text.eat_ellipsis()? {
            let signature = &mut self.signature.signature;
            signature.variadic_after = Some(signature.params.len() as u32);
            return Ok(());
        }
        let Constants { types, draft, body, .. } = constants;
        let ty = types.read(text, &mut draft.module)?;
        self.signature.add_param(ty, attributes::of_parameter(text, types, &mut draft.module)?);
        let binding = self.locals.binding(text)?;
        let param = body.function.add_param(ty);
        self.locals.define(text, &draft.module.types, body, binding, param)
    }
}

/// The attributes and phrases after a function's parameters, which may come in any order.
fn suffix<'a>(
    text: &mut Cursor<'a>,
    constants: &mut Constants<'_, 'a>,
    header: &mut Header,
) -> Result<AttributeList> {
    let mut list = constants.draft.attributes.start();
    loop {
        attributes::continue_list(text, &mut constants.draft.attributes, &mut list)?;
        if header::placement(text, header)? {
            continue;
        } else if text.eat_word("prefix") {
            header.add_extra(FunctionExtra::PrefixData);
        } else if text.eat_word("prologue") {
            header.add_extra(FunctionExtra::PrologueData);
        } else if !text.eat_word("personality") {
            return Ok(list);
        }
        constants.ty(text)?;
        constant::skip(text)?;
    }
}
