//! What a description's encodings generate. `Machine.td` in the prelude explains each record. These
//! types change together with the generator.

use std::sync::OnceLock;

use crate::Assembler;
use crate::index::Index;
pub use crate::instruction::{Instruction, ModifierId, Opcode, Register};
pub use crate::pools::{Pools, Run, run};
use crate::print::Printer;

/// An instruction set: its encodings, its syntax, and its object format.
pub struct Isa {
    #[doc(hidden)]
    pub tables: &'static Tables,
    pub(crate) index: OnceLock<Index>,
}

pub struct Tables {
    pub name: &'static str,
    pub instructions: &'static [InstRow],
    pub aliases: &'static [Alias],
    pub registers: &'static [RegisterInfo],
    /// One for each `DecoderNamespace`. That without a name is the first.
    pub decoders: &'static [Decoder],
    /// By their bits.
    pub features: &'static [Feature],
    pub processors: &'static [Processor],
    pub options: &'static [AsmOption],
    pub modifiers: &'static [Modifier],
    pub relocations: &'static [Relocation],
    pub dialect: Dialect,
    pub elf: Elf,
    pub pools: Pools,
}

pub struct Dialect {
    pub comment: &'static str,
    pub separator: Option<u8>,
    pub word_bytes: u8,
    /// Those of `.align` and of `.comm`.
    pub alignment_unit: Unit,
    pub common_alignment_unit: Unit,
    /// What fills the gaps in code, longest first.
    pub padding: &'static [Template],
    pub walk: Option<Walk>,
    pub read_architecture: Option<ReadArchitecture>,
}

/// How an alignment is stated.
#[derive(Clone, Copy)]
pub enum Unit {
    Bytes,
    Powers,
}

/// Finds the instructions of a function, each with its offset, in order.
pub type Walk = fn(&Assembler, &[u8]) -> Vec<(usize, Instruction)>;

/// Reads an architecture string, or says what is wrong with it.
pub type ReadArchitecture = fn(&str) -> Result<Architecture, String>;

/// What an architecture string, as `.option arch` takes it, does to the features.
#[derive(Clone, Debug, Default)]
pub struct Architecture {
    /// Whether it first takes away every feature that some processor has.
    pub replaces: bool,
    /// The names of features, each with whether it is turned on. Unknown names change nothing.
    pub changes: Vec<(String, bool)>,
}

pub struct Elf {
    pub machine: u16,
    pub address_bytes: u8,
    pub is_big_endian: bool,
    pub has_addends: bool,
    pub attributes: Option<Attributes>,
    /// DWARF's numbers for the stack pointer and the return address.
    pub frame_registers: Option<[u16; 2]>,
}

pub struct Attributes {
    pub vendor: &'static str,
    pub section_type: u32,
    pub tags: &'static [(&'static str, u64)],
    pub architecture_tag: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(pub u128);

/// The features that must be on, and those that must be off.
#[derive(Clone, Copy)]
pub struct Needs {
    pub on: u128,
    pub off: u128,
}

pub struct Feature {
    pub name: &'static str,
    pub description: &'static str,
    /// Itself, and all that it implies.
    pub implied: Features,
    pub elf_flags: u32,
}

pub struct Processor {
    pub name: &'static str,
    pub features: Features,
    /// Its own, without those of its features.
    pub elf_flags: u32,
}

pub struct AsmOption {
    pub name: &'static str,
    pub sets: Needs,
}

pub struct RegisterInfo {
    /// The one that is printed.
    pub name: Run<str>,
    pub other_names: Run<[Run<str>]>,
    pub encoding: u16,
    pub dwarf: Option<u16>,
}

pub struct Relocation {
    pub name: &'static str,
    pub number: u32,
    /// If it fills a plain number, that number's size.
    pub data_bytes: u8,
    pub is_pc_relative: bool,
    pub is_thread_local: bool,
}

pub struct Modifier {
    /// Empty if only expansions can use it.
    pub spelling: &'static str,
    pub of_constant: Option<fn(i64) -> i64>,
}

/// What an operand takes.
pub enum Kind {
    Register(Class),
    Number(Numbers),
    /// It is neither written nor encoded.
    Ignored,
}

pub struct Class {
    pub name: &'static str,
    pub members: &'static [u16],
    /// A bit for each register.
    pub has: &'static [u64],
}

pub struct Numbers {
    pub least: i64,
    pub most: i64,
    /// A power of two.
    pub step: i64,
    pub excluded: &'static [i64],
    pub form: Form,
    /// Of a number's spellings, the first is printed.
    pub spellings: &'static [(&'static str, i64)],
    /// If it is a distance, how far past the instruction's start it counts from.
    pub pc_bias: Option<i8>,
    pub fixups: &'static [Fixup],
}

/// How a number without a spelling is written.
#[derive(Clone, Copy)]
pub enum Form {
    Decimal,
    Hexadecimal,
    /// There is no such number.
    Never,
    /// There is no number at all, but an address stands for itself.
    Address,
    Custom(&'static dyn Notation),
}

/// A way to write an operand that no record can state.
pub trait Notation: Sync {
    /// Reads an operand from the start of `text`, and gives the rest.
    fn read<'t>(&self, text: &'t str) -> Option<(Written<'t>, &'t str)>;

    /// Writes an operand so that [`read`](Self::read) gives it back.
    fn write(&self, operand: Written<'_>, out: &mut String);
}

/// What a [`Notation`] reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written<'t> {
    /// A number.
    Number(i64),
    /// An expression in the assembler's usual syntax, such as `table+4`.
    Expression(&'t str),
}

#[derive(Clone, Copy)]
pub struct Fixup {
    pub modifier: Option<ModifierId>,
    /// A position in [`Tables::relocations`].
    pub relocation: u16,
}

pub enum Piece {
    Text(Run<str>),
    Operand(u8),
}

/// An [`InstInfo`] as the tables keep it.
pub struct InstRow {
    pub name: Run<str>,
    pub text: Run<[Piece]>,
    pub kinds: Run<[&'static Kind]>,
    pub ties: Run<[(u8, u8)]>,
    pub needs: Needs,
    pub encoding: Option<Encoding>,
    pub printed_as: Run<[u16]>,
    pub compressions: Run<[Rule]>,
    pub expansions: Run<[Rule]>,
    pub relaxations: Run<[Rule]>,
}

#[derive(Clone, Copy)]
pub struct InstInfo {
    pub name: &'static str,
    /// Empty if the assembler does not know it.
    pub text: &'static [Piece],
    pub kinds: &'static [&'static Kind],
    /// Each input that is tied, and its result. The text and the encoding name only the result.
    pub ties: &'static [(u8, u8)],
    pub needs: &'static Needs,
    pub encoding: Option<&'static Encoding>,
    /// The aliases that it is printed by, best first.
    pub printed_as: &'static [u16],
    pub compressions: &'static [Rule],
    pub expansions: &'static [Rule],
    pub relaxations: &'static [Rule],
}

/// The bits of an instruction are those of its bytes, read as one little-endian number.
pub struct Encoding {
    pub size: u8,
    pub fixed_mask: u128,
    pub fixed_bits: u128,
    /// One for each operand.
    pub fields: Run<[Field]>,
    /// Whether some bit of an operand is held twice.
    pub has_repeats: bool,
}

pub struct Field {
    pub runs: &'static [BitRun],
    /// The bits that every value has, and that no run holds.
    pub implied: i64,
    /// The bit that all higher ones copy.
    pub sign: Option<u8>,
    /// For a register, the one that each pattern of bits stands for, or else [`Field::NO_REGISTER`].
    pub registers: &'static [u16],
}

/// Neighbouring bits of an operand, and where they are in the instruction.
pub struct BitRun {
    pub from: u8,
    pub to: u8,
    pub length: u8,
}

pub struct Decoder {
    pub namespace: &'static str,
    /// The first is the root.
    pub nodes: &'static [Node],
}

pub enum Node {
    /// Some bits of the instruction count from the node `first`.
    Switch { shift: u8, width: u8, first: u32 },
    /// The instructions to try, in order.
    Candidates(Run<[u16]>),
}

pub struct Alias {
    pub text: Run<[Piece]>,
    pub variables: Run<[&'static Kind]>,
    pub needs: Needs,
    pub result: Template,
}

/// It turns an instruction whose operands fit `from` into others.
pub struct Rule {
    pub variables: Run<[&'static Kind]>,
    pub from: Run<[Arg]>,
    pub needs: Needs,
    pub to: Run<[Template]>,
    /// What it gives is not compressed.
    pub is_exact: bool,
}

pub struct Template {
    pub opcode: u16,
    pub args: Run<[Arg]>,
}

pub enum Arg {
    Variable(u8),
    Register(u16),
    Number(i64),
    Computed(fn(i64) -> i64, &'static Arg),
    Modified(ModifierId, &'static Arg),
    Edge(Edge),
    /// For an operand that is neither written nor encoded.
    Ignored,
}

/// An end of what a rule gives, as an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl Isa {
    #[doc(hidden)]
    pub const fn new(tables: &'static Tables) -> Self {
        Self { tables, index: OnceLock::new() }
    }

    /// Writes a number as the operand at this position.
    #[doc(hidden)]
    pub fn write_number(&self, opcode: Opcode, position: u8, number: i64, out: &mut String) {
        let kind = self.tables.instruction(opcode).kinds[usize::from(position)];
        Printer { tables: self.tables, expressions: &|_| "", out }.operand(kind, number.into());
    }
}

impl Field {
    pub const NO_REGISTER: u16 = u16::MAX;
}

impl Tables {
    /// Inlined, it looks up only the fields that are read.
    #[inline(always)]
    pub(crate) fn instruction(&self, opcode: Opcode) -> InstInfo {
        let row = &self.instructions[usize::from(opcode.0)];
        InstInfo {
            name: row.name.get(self),
            text: row.text.get(self),
            kinds: row.kinds.get(self),
            ties: row.ties.get(self),
            needs: &row.needs,
            encoding: row.encoding.as_ref(),
            printed_as: row.printed_as.get(self),
            compressions: row.compressions.get(self),
            expansions: row.expansions.get(self),
            relaxations: row.relaxations.get(self),
        }
    }

    pub(crate) fn all_instructions(&self) -> impl Iterator<Item = (Opcode, InstInfo)> {
        (0..self.instructions.len() as u16)
            .map(|number| (Opcode(number), self.instruction(Opcode(number))))
    }

    #[inline]
    pub(crate) fn register_name(&self, register: Register) -> &'static str {
        self.registers[usize::from(register.0)].name.get(self)
    }

    pub(crate) fn relocation(&self, fixup: Fixup) -> &'static Relocation {
        &self.relocations[usize::from(fixup.relocation)]
    }

    pub(crate) fn modifier(&self, id: ModifierId) -> &'static Modifier {
        &self.modifiers[usize::from(id.0)]
    }

    pub(crate) fn changed(&self, Features(mut bits): Features, how: &Architecture) -> Features {
        if how.replaces {
            self.processors.iter().for_each(|processor| bits &= !processor.features.0);
        }
        for (name, is_on) in &how.changes {
            let Some(position) = self.features.iter().position(|it| it.name == name) else {
                continue;
            };
            if *is_on {
                bits |= self.features[position].implied.0;
            }
            for (other, feature) in self.features.iter().enumerate().filter(|_| !is_on) {
                bits &= !((feature.implied.0 >> position & 1) << other);
            }
        }
        Features(bits)
    }

    /// The relocation for a number in data.
    pub(crate) fn data_relocation(
        &self,
        bytes: u8,
        is_pc_relative: bool,
    ) -> Option<&'static Relocation> {
        let mut all = self.relocations.iter();
        all.find(|it| it.data_bytes == bytes && it.is_pc_relative == is_pc_relative)
    }
}

impl Features {
    #[inline]
    pub(crate) fn meet(self, needs: Needs) -> bool {
        self.0 & needs.on == needs.on && self.0 & needs.off == 0
    }
}

impl Class {
    #[inline]
    pub(crate) fn contains(&self, register: Register) -> bool {
        let word = self.has.get(usize::from(register.0) / 64);
        word.is_some_and(|word| word >> (register.0 % 64) & 1 != 0)
    }
}

impl Numbers {
    #[inline]
    pub(crate) fn contains(&self, number: i64) -> bool {
        if let Form::Never | Form::Address = self.form {
            return self.spelling(number).is_some();
        }
        (self.least..=self.most).contains(&number)
            && number & (self.step - 1) == 0
            && !self.excluded.contains(&number)
    }

    pub(crate) fn spelling(&self, number: i64) -> Option<&'static str> {
        self.spellings.iter().find(|(_, value)| *value == number).map(|&(text, _)| text)
    }

    pub(crate) fn fixup(&self, modifier: Option<ModifierId>) -> Option<Fixup> {
        self.fixups.iter().copied().find(|fixup| fixup.modifier == modifier)
    }

    /// Whether it takes the address of a symbol as it stands.
    pub(crate) fn takes_addresses(&self) -> bool {
        self.pc_bias.is_some() || matches!(self.form, Form::Address) || self.fixup(None).is_some()
    }
}
