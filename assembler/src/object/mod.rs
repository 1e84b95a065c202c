//! An object in the making. Whatever reads or compiles a program tells an [`Assembly`] of its
//! sections, labels, data and instructions, and [`Assembly::finish`] gives them their addresses.

mod branches;
mod elf;
mod expression;
mod finished;
mod fixups;
mod instructions;
mod layout;
mod lines;
mod section;
mod symbols;
mod unwind;

pub use branches::Shape;
pub use expression::{Binary, Expression, Unary};
pub use finished::Object;
pub use instructions::{Added, MAX_EXPANSIONS, Mode, check_part};
pub use lines::{Row, SourceFile};
pub use section::{Header, Position, SectionId};
pub use symbols::{Definition, SymbolId};
pub use unwind::Frame;

use std::collections::BTreeMap;

use crate::assembler::Assembler;
use crate::error::{Fault, Offset, Outcome};
use crate::instruction::ExpressionId;
use crate::tables::Relocation;
use branches::Shapes;
use expression::{Distances, Evaluator, Expressions};
use fixups::{Fixup, Use};
use lines::Lines;
use section::{Sections, Stretch};
use symbols::Symbols;

/// Whether the place of each instruction is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Wanted,
    Unwanted,
}

/// The value of a build attribute.
pub enum Attribute {
    Number(u64),
    Text(Vec<u8>),
}

pub struct Assembly {
    assembler: Assembler,
    listing: Listing,
    pub sections: Sections,
    pub symbols: Symbols,
    pub expressions: Expressions,
    fixups: Vec<Fixup>,
    shapes: Shapes,
    pub frames: Vec<Frame>,
    pub lines: Lines,
    pub attributes: BTreeMap<u64, Attribute>,
    /// The name of the source file.
    pub file: Option<Vec<u8>>,
}

impl Assembly {
    pub fn new(assembler: Assembler, listing: Listing) -> Self {
        Self {
            assembler,
            listing,
            sections: Sections::new(),
            symbols: Symbols::default(),
            expressions: Expressions::default(),
            fixups: Vec::new(),
            shapes: Shapes::default(),
            frames: Vec::new(),
            lines: Lines::default(),
            attributes: BTreeMap::new(),
            file: None,
        }
    }

    pub fn label(&mut self, symbol: SymbolId, at: Offset) -> Outcome {
        self.symbols.define(symbol, Definition::Label(self.sections.here()), at)
    }

    /// A new label of the current position.
    pub fn mark(&mut self) -> SymbolId {
        let symbol = self.symbols.temporary();
        self.symbols[symbol].definition = Definition::Label(self.sections.here());
        symbol
    }

    /// The value of an expression, if nothing that is still to come can change it.
    pub fn constant(&self, expression: ExpressionId) -> Option<i64> {
        let distances = Distances::SoFar(&self.sections);
        let evaluator = Evaluator::new(&self.expressions, &self.symbols, distances);
        evaluator.evaluate(expression).ok()?.constant()
    }

    pub fn number(&mut self, number: i64, size: u8, at: Offset) -> Outcome {
        let bytes = fixups::data_bytes(self.assembler.tables(), number, size, at)?;
        self.sections.append(&bytes[..size.into()], at)
    }

    /// A number of `size` bytes that is not known yet.
    pub fn reference(&mut self, expression: ExpressionId, size: u8, at: Offset) -> Outcome {
        self.sections.require_bytes(at)?;
        self.fixups.push(Fixup {
            position: self.sections.here(),
            expression,
            of: Use::Data(size),
            at,
        });
        self.number(0, size, at)
    }

    /// A number in as many bytes of seven bits as it needs.
    pub fn leb128(&mut self, expression: ExpressionId, is_signed: bool, at: Offset) -> Outcome {
        self.sections.require_bytes(at)?;
        self.sections.stretch(Stretch::Leb128 { expression, is_signed }, at)
    }

    /// Pads to a multiple of `bytes`, unless that takes more than `most`. With no `fill`, code gets
    /// instructions that do nothing.
    pub fn align(&mut self, bytes: u64, fill: Option<u8>, most: u64, at: Offset) -> Outcome {
        self.sections.raise_alignment(bytes);
        self.sections.stretch(Stretch::Align { bytes, fill, most }, at)
    }

    /// `count` copies of some bytes.
    pub fn fill(&mut self, count: u64, pattern: &[u8], at: Offset) -> Outcome {
        if pattern.iter().any(|&byte| byte != 0) {
            self.sections.require_bytes(at)?;
        }
        self.sections.stretch(Stretch::Fill { count, pattern: pattern.into() }, at)
    }

    /// A relocation that is stated outright, at the address `place`.
    pub fn relocate(
        &mut self,
        place: ExpressionId,
        relocation: &'static Relocation,
        expression: ExpressionId,
        at: Offset,
    ) {
        let of = Use::Stated { place, relocation };
        self.fixups.push(Fixup { position: self.sections.here(), expression, of, at });
    }

    pub fn finish(mut self) -> Result<Object, Vec<Fault>> {
        let finish = |assembly: &mut Self| {
            let layout = layout::settle(assembly)?;
            // These tables hold distances in the code, and add to no section that has any.
            unwind::write(assembly, &layout)?;
            lines::write(assembly, &layout)?;
            elf::write_attributes(assembly)?;
            layout::settle(assembly)
        };
        let layout = finish(&mut self).map_err(|fault| vec![fault])?;
        finished::build(self, &layout)
    }

    fn position_of(&self, label: SymbolId) -> Position {
        match self.symbols[label].definition {
            Definition::Label(position) => position,
            _ => unreachable!("a mark is a label"),
        }
    }
}
