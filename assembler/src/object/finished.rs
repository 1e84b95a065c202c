//! An object whose every byte and symbol is settled.

use std::ops::Range;

use object::elf;

use super::branches::{Branch, TARGET};
use super::expression::{Distances, Evaluator};
use super::fixups::{Contents, Fixup, Relocated, Resolver, Target};
use super::instructions::fixups_of;
use super::layout::{leb128_value, local_address};
use super::section::{Header, Layout, Placed, Position, Section, SectionId, Stretch};
use super::symbols::{Definition, SymbolId, Symbols, is_temporary};
use super::{Assembly, Listing};
use crate::codec;
use crate::error::{Fault, Offset, Outcome, quoted};

pub struct Object {
    pub sections: Vec<FinishedSection>,
    pub(super) names: Symbols,
    pub(super) symbols: Vec<FinishedSymbol>,
    pub(super) file: Option<Vec<u8>>,
}

pub struct FinishedSection {
    pub(super) header: Header,
    pub(super) alignment: u64,
    pub(super) size: u64,
    pub bytes: Vec<u8>,
    pub(super) relocations: Vec<Relocated>,
    /// The bytes of each instruction, if a listing is wanted.
    pub instructions: Vec<Range<usize>>,
}

pub struct FinishedSymbol {
    pub id: SymbolId,
    pub home: Home,
    pub value: u64,
    pub size: u64,
    pub binding: u8,
    pub kind: u8,
    pub visibility: u8,
}

#[derive(Clone, Copy)]
pub enum Home {
    Elsewhere,
    Absolute,
    Common,
    Section(SectionId),
}

/// How a relocation refers to a symbol.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reference {
    None,
    Plain,
    ThreadLocal,
}

pub fn build(mut assembly: Assembly, layout: &Layout) -> Result<Object, Vec<Fault>> {
    let evaluator =
        Evaluator::new(&assembly.expressions, &assembly.symbols, Distances::LaidOut(layout));
    let resolver = Resolver { tables: assembly.assembler.tables(), evaluator, layout };
    let mut filler =
        Filler { assembly: &assembly, resolver: &resolver, late: Vec::new(), listed: Vec::new() };
    let (mut contents, listings): (Vec<_>, Vec<_>) =
        assembly.sections.ids().map(|id| filler.section(id)).unzip();
    let fixups = assembly.fixups.iter().map(|fixup| (fixup, 0));
    let fixups = fixups.chain(filler.late.iter().map(|(fixup, past)| (fixup, *past)));
    let mut faults: Vec<_> = fixups
        .filter_map(|(fixup, past)| resolver.resolve(fixup, past, &mut contents).err())
        .collect();

    let mut references = vec![Reference::None; assembly.symbols.ids().count()];
    for Relocated { target, relocation, .. } in contents.iter().flat_map(|it| &it.relocations) {
        if let Target::Symbol(SymbolId(index)) = *target {
            let how =
                if relocation.is_thread_local { Reference::ThreadLocal } else { Reference::Plain };
            references[index as usize] = references[index as usize].max(how);
        }
    }
    let symbols = assembly.symbols.ids().zip(references).filter_map(|(id, reference)| {
        finish_symbol(&assembly, &resolver, id, reference).unwrap_or_else(|fault| {
            faults.push(fault);
            None
        })
    });
    let symbols = symbols.collect();
    if !faults.is_empty() {
        return Err(faults);
    }
    let sections = assembly.sections.ids().zip(contents).zip(listings).map(
        |((id, contents), instructions)| {
            let Section { header, alignment, bytes, .. } = &assembly.sections[id];
            let size = bytes.len() as u64 + layout.shifts[id.0 as usize].last().unwrap_or(&0);
            let Contents { bytes, mut relocations } = contents;
            relocations.sort_by_key(|relocated| relocated.offset);
            FinishedSection {
                header: header.clone(),
                alignment: *alignment,
                size,
                bytes,
                relocations,
                instructions,
            }
        },
    );
    Ok(Object {
        sections: sections.collect(),
        symbols,
        file: assembly.file.take(),
        names: assembly.symbols,
    })
}

/// Writes out the stretches.
struct Filler<'f> {
    assembly: &'f Assembly,
    resolver: &'f Resolver<'f>,
    /// The fixups of branches, each with its distance from the branch's start.
    late: Vec<(Fixup, u64)>,
    listed: Vec<Range<usize>>,
}

impl Filler<'_> {
    fn section(&mut self, id: SectionId) -> (Contents, Vec<Range<usize>>) {
        let section = &self.assembly.sections[id];
        let mut bytes = Vec::new();
        if !section.header.is_virtual() {
            let mut copied = 0;
            for (stretches, placed) in (0..).zip(&section.stretches) {
                bytes.extend_from_slice(&section.bytes[copied..placed.offset as usize]);
                copied = placed.offset as usize;
                let position = Position { section: id, offset: placed.offset, stretches };
                self.stretch(placed, position, section.header.is_code(), &mut bytes);
            }
            bytes.extend_from_slice(&section.bytes[copied..]);
        }
        let mut listed = std::mem::take(&mut self.listed);
        listed.extend(section.instructions.iter().map(|&(position, size)| {
            let start = self.resolver.layout.address(position) as usize;
            start..start + usize::from(size)
        }));
        listed.sort_by_key(|range| range.start);
        (Contents { bytes, relocations: Vec::new() }, listed)
    }

    fn stretch(&mut self, placed: &Placed, position: Position, is_code: bool, out: &mut Vec<u8>) {
        let start = out.len();
        let end = start + placed.size as usize;
        match &placed.stretch {
            Stretch::Align { fill: None, .. } if is_code => self.pad_code(end, out),
            Stretch::Align { fill, .. } => out.resize(end, fill.unwrap_or(0)),
            Stretch::Fill { pattern, .. } => out.extend(pattern.iter().cycle().take(end - start)),
            &Stretch::Leb128 { expression, is_signed } => {
                let number =
                    leb128_value(&self.resolver.evaluator, expression).expect("the layout has it");
                let number =
                    if is_signed { i128::from(number) } else { number.cast_unsigned().into() };
                let more = |index| if index + 1 < placed.size { 0x80 } else { 0 };
                out.extend(
                    (0..placed.size)
                        .map(|index| (number >> (7 * index)) as u8 & 0x7f | more(index)),
                );
            }
            &Stretch::Branch(branch) => self.branch(branch, position, placed.at, out),
        }
    }

    fn branch(&mut self, branch: Branch, position: Position, at: Offset, out: &mut Vec<u8>) {
        let Resolver { evaluator, layout, .. } = self.resolver;
        let form = &self.assembly.shapes[branch];
        let start = out.len();
        out.extend_from_slice(&form.bytes);
        if self.assembly.listing == Listing::Wanted {
            self.listed
                .extend(form.parts.iter().map(|(_, bytes)| start + bytes.start..start + bytes.end));
        }
        if let Some(target) = local_address(evaluator, layout, branch.target, position.section)
            && form.fill(target.wrapping_sub(start as i64), &mut out[start..])
        {
            return;
        }
        for (part, bytes) in &form.parts {
            for mut fixup in fixups_of(part, position, at) {
                if fixup.expression == TARGET {
                    fixup.expression = branch.target;
                }
                self.late.push((fixup, bytes.start as u64));
            }
        }
    }

    /// The shortest instructions come first, so that the longer ones are aligned. Zeros make up
    /// what is too short for any.
    fn pad_code(&self, end: usize, out: &mut Vec<u8>) {
        let tables = self.resolver.tables;
        let features = self.assembly.assembler.features();
        let mut filled = end;
        let start = out.len();
        out.resize(end, 0);
        for idle in tables.dialect.padding.iter().filter_map(|it| it.fill_alone(tables, &[][..])) {
            let info = tables.instruction(idle.opcode);
            let Some(encoding) = info.encoding.filter(|_| features.meet(*info.needs)) else {
                continue;
            };
            let bytes = &codec::encode(tables, encoding, &idle.operands).to_le_bytes()
                [..encoding.size.into()];
            while filled - start >= bytes.len() {
                filled -= bytes.len();
                out[filled..][..bytes.len()].copy_from_slice(bytes);
            }
        }
    }
}

/// There is none if the object has no need of it.
fn finish_symbol(
    assembly: &Assembly,
    Resolver { evaluator, layout, .. }: &Resolver<'_>,
    id: SymbolId,
    reference: Reference,
) -> Outcome<Option<FinishedSymbol>> {
    let symbols = &assembly.symbols;
    let symbol = &symbols[id];
    let name = symbols.name(id);
    let is_unknown = matches!(symbol.definition, Definition::None) && symbol.binding.is_none();
    if reference == Reference::None && (is_unknown || symbol.is_local() && is_temporary(name)) {
        return Ok(None);
    }
    // A symbol that is set to another, or past it, has its kind and size unless it is given its own.
    let mut original = symbol;
    let (home, value) = match (symbol.definition, evaluator.place(id)) {
        (Definition::None, _) if symbol.is_local() => return Ok(None),
        (Definition::None, _) => (Home::Elsewhere, 0),
        (Definition::Common { alignment, .. }, _) => (Home::Common, alignment),
        (definition, Some((position, past))) => {
            if let Definition::Value(expression, _) = definition {
                let other = evaluator.evaluate(expression).ok().and_then(|value| value.plus);
                let other = other.map(|it| &symbols[it]).filter(|it| it.kind != elf::STT_SECTION);
                original = other.unwrap_or(symbol);
            }
            (Home::Section(position.section), layout.address(position).wrapping_add_signed(past))
        }
        (Definition::Value(expression, at), None) => {
            match evaluator.evaluate(expression).map_err(|it| Fault::new(at, it))?.constant() {
                Some(number) => (Home::Absolute, number.cast_unsigned()),
                None if symbol.is_local() && reference == Reference::None => return Ok(None),
                None => {
                    return Err(Fault::new(
                        at,
                        format!("the value of {} is not in this object", quoted(name)),
                    ));
                }
            }
        }
        (Definition::Label(_), None) => unreachable!("a label has a place"),
    };
    let size = match (symbol.definition, symbol.size.or(original.size)) {
        (Definition::Common { size, .. }, _) => size,
        (_, None) => 0,
        (_, Some((size, at))) => {
            let size = evaluator.evaluate(size).map_err(|it| Fault::new(at, it))?.constant();
            let size = size.and_then(|size| u64::try_from(size).ok());
            size.ok_or_else(|| Fault::new(at, "a size must be a number that is not negative"))?
        }
    };
    let is_thread_local = reference == Reference::ThreadLocal
        || matches!(home, Home::Section(it) if assembly.sections[it].header.flags & elf::SHF_TLS != 0);
    let kind = match symbol.kind {
        _ if is_thread_local => elf::STT_TLS,
        elf::STT_NOTYPE => original.kind,
        stated => stated,
    };
    let binding =
        symbol.binding.unwrap_or(if symbol.is_local() { elf::STB_LOCAL } else { elf::STB_GLOBAL });
    Ok(Some(FinishedSymbol { id, home, value, size, binding, kind, visibility: symbol.visibility }))
}
