//! An instruction set on one processor, and all that can be done with it.

use crate::error::{Error, Errors};
use crate::index::Index;
use crate::instruction::{Instruction, Opcode, Operand};
use crate::print::{Printer, describe};
use crate::rules::{Unknowns, misfit};
use crate::tables::{Architecture, Features, Isa, Processor, Tables};
use crate::{codec, disassemble, round_trip, text};

/// The assembler, disassembler, encoder and decoder of one processor. It is cheap to copy.
#[derive(Clone, Copy)]
pub struct Assembler {
    isa: &'static Isa,
    processor: &'static Processor,
    features: Features,
}

/// How instructions are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// By an alias where one fits, as in `mv a0, a1`.
    #[default]
    Aliases,
    /// Each by its own name, as in `addi a0, a1, 0`.
    NoAliases,
}

impl Isa {
    /// The names of its processors. A description that has none gets one, which is called `generic`.
    pub fn processors(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tables.processors.iter().map(|processor| processor.name)
    }

    /// The assembler for the processor of this name.
    pub fn assembler(&'static self, processor: &str) -> Option<Assembler> {
        let processor = self.tables.processors.iter().find(|it| it.name == processor)?;
        Some(self.on(processor))
    }

    fn on(&'static self, processor: &'static Processor) -> Assembler {
        Assembler { isa: self, processor, features: processor.features }
    }

    /// The assembler for an ELF file, unless that is for another machine. Its processor is the first
    /// that has the file's flags, or else the first of all.
    pub fn assembler_for(&'static self, elf: &[u8]) -> Result<Option<Assembler>, Error> {
        let identity = disassemble::identify(elf)?;
        let processors = self.tables.processors;
        let processor = processors.iter().find(|it| self.on(it).elf_flags() == identity.flags);
        let processor = processor.unwrap_or(&processors[0]);
        Ok(identity.is_for(&self.tables.elf).then_some(self.on(processor)))
    }
}

impl Assembler {
    /// The most bytes of text that it takes.
    pub const INPUT_LIMIT: usize = 1 << 30;

    #[inline]
    pub(crate) fn tables(&self) -> &'static Tables {
        self.isa.tables
    }

    pub(crate) fn index(&self) -> &'static Index {
        self.isa.index.get_or_init(|| Index::new(self.tables()))
    }

    #[doc(hidden)]
    pub fn features(&self) -> Features {
        self.features
    }

    /// The same with other features.
    pub fn changed(self, how: &Architecture) -> Self {
        Self { features: self.tables().changed(self.features, how), ..self }
    }

    /// The name of each feature of the instruction set, and whether it has that.
    pub fn feature_names(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        let Features(bits) = self.features;
        let all = self.tables().features.iter().enumerate();
        all.map(move |(position, feature)| (feature.name, bits >> position & 1 != 0))
    }

    pub(crate) fn elf_flags(&self) -> u32 {
        let all = self.tables().features.iter().zip(self.feature_names());
        let own = all.filter(|(_, (_, is_on))| *is_on);
        own.fold(self.processor.elf_flags, |flags, (feature, _)| flags | feature.elf_flags)
    }

    /// The name of its processor.
    pub fn processor(&self) -> &'static str {
        self.processor.name
    }

    /// Assembles text into an ELF object.
    pub fn assemble(&self, text: impl AsRef<[u8]>) -> Result<Vec<u8>, Errors> {
        let object = text::assemble(*self, text.as_ref(), text::Listing::Unwanted)?;
        object.to_elf(*self).map_err(|error| Errors(vec![error]))
    }

    /// Assembles text, and shows `visit` the bytes of each instruction, section by section.
    pub fn assemble_each(
        &self,
        text: impl AsRef<[u8]>,
        mut visit: impl FnMut(&[u8]),
    ) -> Result<(), Errors> {
        let object = text::assemble(*self, text.as_ref(), text::Listing::Wanted)?;
        for section in &object.sections {
            section.instructions.iter().for_each(|range| visit(&section.bytes[range.clone()]));
        }
        Ok(())
    }

    /// The text of an ELF file. That of a relocatable object assembles to the same code and data.
    pub fn disassemble(&self, elf: &[u8], style: Style) -> Result<String, Error> {
        disassemble::disassemble(*self, elf, style)
    }

    /// Appends the bytes of exactly this instruction: it is neither compressed nor expanded.
    pub fn encode(&self, instruction: &Instruction, out: &mut Vec<u8>) -> Result<(), Error> {
        self.check(instruction)?;
        let info = self.tables().instruction(instruction.opcode);
        let missing = || Error::new(format!("`{}` has no encoding of its own", info.name));
        let encoding = info.encoding.ok_or_else(missing)?;
        codec::append(
            codec::encode(self.tables(), encoding, &instruction.operands),
            encoding.size,
            out,
        );
        Ok(())
    }

    /// The instruction that `bytes` start with, and its size. Where a description has several
    /// `DecoderNamespace`s, this looks in each in turn.
    #[inline]
    pub fn decode(&self, bytes: &[u8]) -> Option<(Instruction, usize)> {
        let mut decoders = self.tables().decoders.iter();
        decoders.find_map(|decoder| codec::decode(self.tables(), self.features(), decoder, bytes))
    }

    /// As [`decode`](Self::decode), among the instructions of one `DecoderNamespace`.
    pub fn decode_in(&self, namespace: &str, bytes: &[u8]) -> Option<(Instruction, usize)> {
        let decoder = self.tables().decoders.iter().find(|it| it.namespace == namespace)?;
        codec::decode(self.tables(), self.features(), decoder, bytes)
    }

    /// Appends the text of an instruction.
    pub fn print(
        &self,
        instruction: &Instruction,
        style: Style,
        out: &mut String,
    ) -> Result<(), Error> {
        self.check(instruction)?;
        let mut printer = Printer { tables: self.tables(), expressions: &|_| "", out };
        match style {
            Style::Aliases => printer.by_alias(self.features(), instruction),
            Style::NoAliases => printer.plainly(instruction),
        }
        Ok(())
    }

    /// Gives each instruction `count` sets of random operands, and checks that it comes back the same
    /// from its bytes and from its text, with aliases and without. The error names the first that
    /// does not. The same seed gives the same operands.
    pub fn test_round_trips(&self, seed: u64, count: usize) -> Result<(), Error> {
        round_trip::test(*self, seed, count)
    }

    pub(crate) fn check(&self, instruction: &Instruction) -> Result<(), Error> {
        let tables = self.tables();
        let Opcode(number) = instruction.opcode;
        if usize::from(number) >= tables.instructions.len() {
            return Err(Error::new(format!("there is no opcode {number}")));
        }
        let info = tables.instruction(instruction.opcode);
        let name = info.name;
        let operands = &instruction.operands;
        let problem = if operands.len() != info.kinds.len() {
            format!("takes {} operands, but is given {}", info.kinds.len(), operands.len())
        } else if let Some(lack) = text::describe_lack(tables, self.features(), *info.needs) {
            lack
        } else if operands.iter().any(|operand| matches!(operand, Operand::Symbolic(_))) {
            "is given an expression".to_owned()
        } else {
            let Some(position) = misfit(tables, instruction, Unknowns::Refused) else {
                return Ok(());
            };
            match info.ties.iter().find(|(input, _)| usize::from(*input) == position) {
                Some((_, result)) => format!("needs operand {position} to be operand {result}"),
                None => format!(
                    "takes {} as operand {position}",
                    describe(tables, info.kinds[position])
                ),
            }
        };
        Err(Error::new(format!("`{name}` {problem}")))
    }
}
