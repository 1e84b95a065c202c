//! Writes the labels, instructions, data and relocations of one section.

use std::borrow::Cow;
use std::fmt::Write;
use std::iter::Peekable;
use std::ops::Range;

use smallvec::SmallVec;

use super::code;
use super::input::{File, Relocation, Section};
use super::names::{Label, Names, string};
use super::symbols::declare;
use crate::assembler::{Assembler, Style};
use crate::codec;
use crate::instruction::{ExpressionId, Instruction, Operand, Symbolic};
use crate::print::Printer;
use crate::tables::{self, Kind, Tables};

const BYTES_IN_LINE: usize = 16;
const SHORTEST_STRING: usize = 4;

pub struct Writer<'w> {
    pub assembler: Assembler,
    pub style: Style,
    pub file: &'w File<'w>,
    pub names: &'w Names<'w>,
    pub index: usize,
    pub section: &'w Section<'w>,
    pub labels: Peekable<std::vec::IntoIter<(u64, &'w [Label])>>,
    /// Those that are still to be written.
    pub relocations: &'w [Relocation],
    /// Whether the last symbol says that what follows it is data.
    pub is_in_object: bool,
    pub out: &'w mut String,
}

impl<'w> Writer<'w> {
    pub fn write(mut self) {
        let mut done = 0;
        code::walk(self.assembler, self.file, self.section, &mut |bytes, instruction| {
            self.data(done..bytes.start as u64);
            done = bytes.end as u64;
            self.instruction(bytes, instruction);
        });
        self.data(done..self.section.size);
        self.write_labels(self.section.size..u64::MAX);
        self.write_relocations(self.section.size..u64::MAX);
    }

    fn tables(&self) -> &'static Tables {
        self.assembler.tables()
    }

    /// Those before the range's end. The text is at its start.
    #[inline]
    fn write_labels(&mut self, Range { start, end }: Range<u64>) {
        while let Some((offset, labels)) = self.labels.next_if(|&(offset, _)| offset < end) {
            for label in labels {
                let name = match label {
                    Label::Made(name) => name,
                    Label::Symbol(index) => {
                        let name = self.names.of(*index).expect("it has a label");
                        let symbol = &self.file.symbols[*index];
                        self.is_in_object = symbol.kind == object::elf::STT_OBJECT;
                        declare(symbol, name, self.out);
                        name
                    }
                };
                match offset.wrapping_sub(start).cast_signed() {
                    0 => self.out.extend([name, ":\n"]),
                    ahead => _ = writeln!(self.out, "{name} = .{ahead:+}"),
                }
            }
        }
    }

    #[inline]
    fn take_relocations(&mut self, end: u64) -> &'w [Relocation] {
        let count =
            self.relocations.iter().take_while(|relocation| relocation.offset < end).count();
        self.relocations.split_off(..count).expect("they are within the length")
    }

    fn write_relocations(&mut self, range: Range<u64>) {
        self.take_relocations(range.end)
            .iter()
            .for_each(|relocation| self.state(relocation, range.start));
    }

    fn known(&self, relocation: &Relocation) -> &'static tables::Relocation {
        let mut all = self.tables().relocations.iter();
        all.find(|known| known.number == relocation.number)
            .expect("the relocations have been checked")
    }

    /// Writes a relocation outright, and leaves the bytes as they are.
    fn state(&mut self, relocation: &Relocation, here: u64) {
        let place = match relocation.offset.wrapping_sub(here).cast_signed() {
            0 => ".".to_owned(),
            ahead => format!(".{ahead:+}"),
        };
        let target = self.names.target(relocation, relocation.addend.unwrap_or(0));
        let target = if target == "0" { String::new() } else { format!(", {target}") };
        _ = writeln!(self.out, "\t.reloc\t{place}, {}{target}", self.known(relocation).name);
    }

    #[inline]
    fn instruction(&mut self, bytes: Range<usize>, instruction: &mut Instruction) {
        let tables = self.tables();
        let start = bytes.start as u64;
        self.write_labels(start..(bytes.end as u64).max(start + 1));
        let mut texts = SmallVec::<[Cow<str>; 1]>::new();
        let mut name = |operand: &mut Operand, modifier, text| {
            *operand = Operand::Symbolic(Symbolic {
                expression: ExpressionId(texts.len() as u32),
                modifier,
            });
            texts.push(text);
        };
        let relocations = self.take_relocations(bytes.end as u64);
        // A linker reads the relocations of one place in order, and the assembler keeps the order
        // that they are written in. So those that follow an operand's must follow its instruction.
        let mut following = Vec::new();
        for at_one_place in relocations.chunk_by(|one, other| one.offset == other.offset) {
            match self.operand_for(&at_one_place[0], instruction, start) {
                Some((position, fixup, addend)) => {
                    let text = self.names.target(&at_one_place[0], addend);
                    name(&mut instruction.operands[position], fixup.modifier, text.into());
                    following.extend(&at_one_place[1..]);
                }
                None => at_one_place.iter().for_each(|relocation| self.state(relocation, start)),
            }
        }
        if relocations.is_empty() {
            let targets: SmallVec<[_; 1]> =
                code::targets(tables, bytes.start, instruction).collect();
            for (position, target) in targets {
                if let Some(label) = self.names.local(self.index, target) {
                    name(&mut instruction.operands[position], None, label.into());
                }
            }
        }
        self.out.push('\t');
        let expressions = |symbolic: Symbolic| &*texts[symbolic.expression.0 as usize];
        let mut printer = Printer { tables, expressions: &expressions, out: self.out };
        match self.style {
            Style::Aliases => printer.by_alias(self.assembler.features(), instruction),
            Style::NoAliases => printer.plainly(instruction),
        }
        self.out.push('\n');
        following.into_iter().for_each(|relocation| self.state(relocation, bytes.end as u64));
    }

    /// The operand that gives this relocation if it names the symbol, with its way and its addend.
    fn operand_for(
        &self,
        relocation: &Relocation,
        instruction: &Instruction,
        start: u64,
    ) -> Option<(usize, tables::Fixup, i64)> {
        let tables = self.tables();
        let info = tables.instruction(instruction.opcode);
        let symbol = &self.file.symbols[relocation.symbol?];
        let fields = info.encoding?.fields.get(tables);
        (0..info.kinds.len()).find_map(|position| {
            let Kind::Number(numbers) = info.kinds[position] else { return None };
            let held = instruction.operands[position].number()?;
            let &fixup = numbers
                .fixups
                .iter()
                .find(|&&it| tables.relocation(it).number == relocation.number)?;
            let within = if tables.relocation(fixup).data_bytes > 0 {
                fields[position].first_byte()
            } else {
                0
            };
            let bias = numbers.pc_bias.filter(|_| fixup.modifier.is_none());
            let is_resolved = bias.is_some() && symbol.is_settled_in(self.index);
            let is_written =
                fixup.modifier.is_none_or(|it| !tables.modifier(it).spelling.is_empty());
            let addend =
                relocation.addend.map_or(Some(held), |addend| (held == 0).then_some(addend))?;
            let is_same =
                relocation.offset == start + u64::from(within) && is_written && !is_resolved;
            (is_same && symbol.is_address()).then_some((
                position,
                fixup,
                addend.wrapping_add(bias.unwrap_or(0).into()),
            ))
        })
    }

    #[inline]
    fn data(&mut self, Range { start: mut at, end }: Range<u64>) {
        while at < end {
            self.write_labels(at..at + 1);
            if let Some(size) = self.reference(at, end) {
                at += size;
                continue;
            }
            self.write_relocations(at..at + 1);
            let next_label = self.labels.peek().map(|&(offset, _)| offset);
            let next_relocation = self.relocations.first().map(|relocation| relocation.offset);
            let stop = next_label.into_iter().chain(next_relocation).fold(end, u64::min);
            match self.section.bytes.get(at as usize..stop as usize) {
                Some(bytes) => self.bytes(bytes),
                None => _ = writeln!(self.out, "\t.zero\t{}", stop - at),
            }
            at = stop;
        }
    }

    /// Writes an address as data, if one starts here, and gives its size.
    fn reference(&mut self, at: u64, end: u64) -> Option<u64> {
        let (relocation, rest) =
            self.relocations.split_first().filter(|(first, _)| first.offset == at)?;
        let known = self.known(relocation);
        let size = u64::from(known.data_bytes);
        let is_plain = self
            .tables()
            .data_relocation(known.data_bytes, false)
            .is_some_and(|it| it.number == known.number);
        let is_alone = rest.first().is_none_or(|next| next.offset >= at + size)
            && self.labels.peek().is_none_or(|&(next, _)| next >= at + size);
        let is_address = self.file.symbols[relocation.symbol?].is_address();
        if size == 0 || at + size > end || !(is_plain && is_alone && is_address) {
            return None;
        }
        let mut bytes = self.section.bytes.get(at as usize..(at + size) as usize)?.to_vec();
        if self.tables().elf.is_big_endian {
            bytes.reverse();
        }
        let held = codec::word_at(&bytes) as i64;
        let addend =
            relocation.addend.map_or(Some(held), |addend| (held == 0).then_some(addend))?;
        _ = writeln!(self.out, "\t.{size}byte\t{}", self.names.target(relocation, addend));
        self.relocations = rest;
        Some(size)
    }

    fn bytes(&mut self, mut bytes: &[u8]) {
        let is_code = self.section.header.is_code();
        while !bytes.is_empty() {
            let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
            let is_letter = |byte: &&u8| !is_code && matches!(byte, b' '..=b'~' | b'\n' | b'\t');
            let letters = bytes.iter().take_while(is_letter).count();
            let taken = if zeros >= BYTES_IN_LINE.min(bytes.len()) {
                _ = writeln!(self.out, "\t.zero\t{zeros}");
                zeros
            } else if letters >= SHORTEST_STRING {
                let ends = bytes.get(letters) == Some(&0);
                let directive = if ends { "asciz" } else { "ascii" };
                _ = writeln!(self.out, "\t.{directive}\t{}", string(&bytes[..letters]));
                letters + usize::from(ends)
            } else {
                let line = &bytes[..bytes.len().min(BYTES_IN_LINE)];
                let numbers: Vec<_> = line.iter().map(|byte| format!("{byte:#04x}")).collect();
                let comment = self.tables().dialect.comment;
                let remark = if is_code && !self.is_in_object {
                    format!("\t{comment} <invalid>")
                } else {
                    String::new()
                };
                _ = writeln!(self.out, "\t.byte\t{}{remark}", numbers.join(", "));
                line.len()
            };
            bytes = &bytes[taken..];
        }
    }
}
