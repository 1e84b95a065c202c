//! Reads the definitions that are asked for, and makes a module of them.

use super::body::BodyReader;
use super::budget::Budget;
use super::constant::Constants;
use super::flaw::{Decoded, Flaw};
use super::initializer;
use super::nodes::NodeReader;
use super::outline::{Body, ConstantTable, GlobalId, Kind, Outline, TypeId, ValueId};
use super::stream::Stream;
use super::symbols::Symbols;
use crate::meaning::{self, AliasKind, BodyDraft, Fault, Global, ModuleDraft, Name, Renumbering};
use crate::origin::Origins;
use crate::{Definition, Initializer, Module, Result, SymbolId};

/// A module that has only what has been asked for. What that names is declared.
pub struct Reader<'a> {
    outline: &'a Outline,
    bytes: &'a [u8],
    symbols: Symbols<'a>,
    body: BodyDraft,
    functions: BodyReader<'a>,
}

impl<'a> Reader<'a> {
    /// `bytes` are those that the outline was read from.
    pub fn new(outline: &'a Outline, bytes: &'a [u8]) -> Self {
        // A bit says about as much as a byte of text.
        let mut draft = ModuleDraft::new(outline.module.layout.clone(), 8 * bytes.len());
        draft.module = outline.module.clone();
        draft.module.origins = Origins::of_bitcode(outline.lines.last());
        draft.attributes = outline.attributes.function_groups.clone();
        Self {
            outline,
            bytes,
            symbols: Symbols::new(outline, draft, Budget::new(bytes.len())),
            body: BodyDraft::default(),
            functions: BodyReader::new(outline, Stream::new(bytes, &outline.abbreviations)),
        }
    }

    /// The module so far.
    pub fn module(&self) -> &Module {
        &self.symbols.draft.module
    }

    /// The symbol of this name, if the module defines one. Its definition is not read yet.
    pub fn find(&mut self, name: &str) -> Result<Option<SymbolId>> {
        let globals = &self.outline.globals;
        let found = Name::spellings_of(name).find_map(|spelling| globals.find(&spelling));
        let Some(global) = found.filter(|&global| globals[global].is_definition()) else {
            return Ok(None);
        };
        let outcome = self.mention(global).and_then(|symbol| self.read_aliases().map(|()| symbol));
        outcome.map_err(|flaw| self.outline.error(flaw, self.bytes))
    }

    /// Reads the definition of a symbol, if it has one that has not been read.
    pub fn load(&mut self, symbol: SymbolId) -> Result<()> {
        let outcome = self.define(symbol).and_then(|()| self.read_aliases());
        outcome.map_err(|flaw| self.outline.error(flaw, self.bytes))
    }

    pub fn load_all(&mut self) -> Result<()> {
        self.define_all().map_err(|flaw| self.outline.error(flaw, self.bytes))
    }

    /// The verified module, and the numbers that its symbols have come to have.
    pub fn finish(self) -> Result<(Module, Renumbering)> {
        let Self { outline, bytes, symbols, functions, .. } = self;
        finish(symbols, functions).map_err(|flaw| outline.error(flaw, bytes))
    }

    fn define_all(&mut self) -> Decoded<()> {
        let globals = &self.outline.globals;
        let mut symbols = Vec::new();
        for global in globals.all() {
            match globals[global].kind {
                Kind::Variable { ty, initializer, .. } if globals.name(global).is_used_list() => {
                    let outcome = self.read_used_list(global, ty, initializer);
                    outcome.map_err(|fault| self.flaw_of(global, fault))?;
                }
                _ => symbols.extend(self.mention(global)?),
            }
        }
        symbols.into_iter().try_for_each(|symbol| self.define(symbol))
    }

    fn mention(&mut self, global: GlobalId) -> Decoded<Option<SymbolId>> {
        match self.symbols.mention(global).map_err(|fault| self.flaw_of(global, fault))? {
            Global::Symbol(symbol) => Ok(Some(symbol)),
            Global::Intrinsic(_) => Ok(None),
        }
    }

    /// Has each alias that has been named stand for what it will in the finished module.
    fn read_aliases(&mut self) -> Decoded<()> {
        let mut aliases = Vec::new();
        while let Some(alias) = self.symbols.unread_aliases.pop() {
            self.define(alias)?;
            aliases.push(alias);
        }
        let shorten = |alias| meaning::shorten_alias_chain(&mut self.symbols.draft.module, alias);
        aliases.into_iter().try_for_each(shorten).map_err(|error| self.outline.lines.flaw(&error))
    }

    fn define(&mut self, symbol: SymbolId) -> Decoded<()> {
        let Some(global) = self.symbols.take_unread(symbol) else { return Ok(()) };
        let record = &self.outline.globals[global];
        self.body.start(record.line);
        let outcome = match record.kind {
            Kind::Function { ty, body: Body::At(extent), .. } => {
                self.body.symbol = symbol;
                return self.functions.read(&mut self.symbols, &mut self.body, global, ty, extent);
            }
            Kind::Variable { ty, initializer: Some(value), .. } => {
                self.initializer(ty, value).map(|initializer| {
                    let definition = &mut self.symbols.draft.module.symbols[symbol].definition;
                    if let Definition::Variable(variable) = definition {
                        variable.initializer = initializer;
                    }
                })
            }
            Kind::Alias { kind, target, .. } => self.define_alias(global, symbol, kind, target),
            Kind::Function { .. } | Kind::Variable { .. } => Ok(()),
        };
        outcome.map_err(|fault| self.flaw_of(global, fault))
    }

    fn initializer(&mut self, ty: TypeId, value: ValueId) -> Result<Initializer, Fault> {
        let none = ConstantTable::default();
        let mut constants = Constants::new(&none, &mut self.symbols, &mut self.body);
        initializer::read(&mut constants, value, self.outline.types.get(ty)?)
    }

    fn define_alias(
        &mut self,
        global: GlobalId,
        symbol: SymbolId,
        kind: AliasKind,
        target: ValueId,
    ) -> Result<(), Fault> {
        let none = ConstantTable::default();
        let target =
            Constants::new(&none, &mut self.symbols, &mut self.body).typed_value(target)?;
        let mut header = self.symbols.header(global)?;
        let draft = &mut self.symbols.draft;
        let definition = header.alias(&mut draft.module, &self.body.function, target, kind)?;
        if header.space != draft.module.symbols[symbol].space {
            return Err("an alias must be in the address space of what it stands for".into());
        }
        draft.describe(symbol, header, definition);
        Ok(())
    }

    fn read_used_list(
        &mut self,
        global: GlobalId,
        ty: TypeId,
        value: Option<ValueId>,
    ) -> Result<(), Fault> {
        let Some(value) = value else { return Ok(()) };
        self.body.start(self.outline.globals[global].line);
        let list = self.initializer(ty, value)?;
        self.symbols.draft.notes.add_used_list(&list);
        Ok(())
    }

    fn flaw_of(&self, global: GlobalId, fault: Fault) -> Flaw {
        Flaw::new(self.outline.lines.bit_of(self.outline.globals[global].line), fault)
    }
}

fn finish(symbols: Symbols, functions: BodyReader) -> Decoded<(Module, Renumbering)> {
    let Symbols { outline, mut draft, mut budget, known, .. } = symbols;
    let BodyReader { lines, mut metadata, .. } = functions;
    let in_metadata = |fault| Flaw::new(outline.start, fault);
    for (name, tuple) in &outline.metadata.named {
        let node = metadata.add_tuple(outline.metadata.members(tuple)).map_err(in_metadata)?;
        draft.notes.add_named_metadata(name, node);
    }
    draft.module.origins = Origins::of_bitcode(lines.last());
    let mut nodes = NodeReader::new(outline, &metadata, &known, &mut budget);
    let finished = meaning::finish(draft, &mut nodes);
    budget.spend(0).map_err(in_metadata)?;
    finished.map_err(|error| lines.flaw(&error))
}
