//! Fills in what was not known when it was written, or leaves it to the linker.

use super::expression::{Evaluator, Value};
use super::layout::local_address;
use super::section::{Layout, Position, SectionId};
use super::symbols::{Definition, SymbolId, is_temporary};
use crate::error::{Fault, Offset, Outcome, quoted};
use crate::instruction::{ExpressionId, ModifierId, Opcode};
use crate::print::{describe, describe_modifiers};
use crate::tables::{Kind, Piece, Relocation, Tables};
use crate::words::first_word;

pub struct Fixup {
    /// Where the number or the instruction starts.
    pub position: Position,
    pub expression: ExpressionId,
    pub of: Use,
    pub at: Offset,
}

pub enum Use {
    /// A number of this many bytes.
    Data(u8),
    Operand {
        opcode: Opcode,
        operand: u8,
        modifier: Option<ModifierId>,
    },
    /// By `.reloc`.
    Stated {
        place: ExpressionId,
        relocation: &'static Relocation,
    },
}

/// What the linker must fill in.
pub struct Relocated {
    pub offset: u64,
    pub relocation: &'static Relocation,
    pub target: Target,
    pub addend: i64,
}

#[derive(Clone, Copy)]
pub enum Target {
    Nothing,
    Symbol(SymbolId),
    Section(SectionId),
}

/// A section's bytes once they are laid out, and what is left to the linker.
#[derive(Default)]
pub struct Contents {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocated>,
}

/// The first `size` of these bytes hold a number.
pub fn data_bytes(tables: &Tables, number: i64, size: u8, at: Offset) -> Outcome<[u8; 8]> {
    let bits = 8 * u32::from(size);
    if bits < 64 && !(-1 << (bits - 1)..1 << bits).contains(&number) {
        return Err(Fault::new(at, format!("{number} does not fit in {bits} bits")));
    }
    Ok(if tables.elf.is_big_endian {
        (number << (64 - bits)).to_be_bytes()
    } else {
        number.to_le_bytes()
    })
}

pub struct Resolver<'r> {
    pub tables: &'static Tables,
    pub evaluator: Evaluator<'r>,
    pub layout: &'r Layout,
}

impl Resolver<'_> {
    /// `past` is how far the number or the instruction lies beyond the fixup's position.
    pub fn resolve(&self, fixup: &Fixup, past: u64, all: &mut [Contents]) -> Outcome {
        let value =
            self.evaluator.evaluate(fixup.expression).map_err(|it| Fault::new(fixup.at, it))?;
        value.plus.map_or(Ok(()), |symbol| self.require_defined(symbol, fixup.at))?;
        value.minus.map_or(Ok(()), |symbol| self.require_defined(symbol, fixup.at))?;
        let offset = self.layout.address(fixup.position) + past;
        let contents = &mut all[fixup.position.section.0 as usize];
        match fixup.of {
            Use::Data(size) => self.data(fixup, value, size, offset, contents),
            Use::Operand { opcode, operand, modifier } => {
                let info = self.tables.instruction(opcode);
                let number = self.operand(
                    fixup,
                    value,
                    (opcode, operand.into(), modifier),
                    offset,
                    contents,
                )?;
                let encoding = info.encoding.expect("the instruction was encoded");
                let bytes = &mut contents.bytes[offset as usize..][..encoding.size.into()];
                encoding.fields.get(self.tables)[usize::from(operand)].fill(number, bytes);
                Ok(())
            }
            Use::Stated { place, relocation } => self.stated(fixup, value, place, relocation, all),
        }
    }

    #[inline]
    fn require_defined(&self, id: SymbolId, at: Offset) -> Outcome {
        let symbols = self.evaluator.symbols;
        if !matches!(symbols[id].definition, Definition::None) {
            return Ok(());
        }
        let name = symbols.name(id);
        let is_missing =
            symbols[id].is_local() || symbols[id].binding.is_none() && is_temporary(name);
        match !symbols.has_name(id) {
            _ if !is_missing => Ok(()),
            true => Err(Fault::new(at, "no such label follows")),
            false => Err(Fault::new(at, format!("{} is not defined", quoted(name)))),
        }
    }

    fn data(
        &self,
        fixup: &Fixup,
        value: Value,
        size: u8,
        offset: u64,
        contents: &mut Contents,
    ) -> Outcome {
        let fault = |message: String| Fault::new(fixup.at, message);
        let number = match value.constant() {
            Some(number) => number,
            None => {
                let addend = self
                    .addend_from(value, fixup.position.section, offset)
                    .map_err(|it| fault(it.into()))?;
                let is_distance = value.minus.is_some();
                let what = if is_distance { "a distance" } else { "an address" };
                let relocation = self.tables.data_relocation(size, is_distance);
                let relocation = relocation.ok_or_else(|| {
                    fault(format!("no relocation puts {what} in {} bits", 8 * size))
                })?;
                self.leave(relocation, offset, value.plus, addend, contents)
            }
        };
        let bytes = data_bytes(self.tables, number, size, fixup.at)?;
        contents.bytes[offset as usize..][..size.into()].copy_from_slice(&bytes[..size.into()]);
        Ok(())
    }

    /// A linker can subtract only the address that it fills, so any other goes into the addend.
    fn addend_from(
        &self,
        value: Value,
        section: SectionId,
        offset: u64,
    ) -> Result<i64, &'static str> {
        let Some(minus) = value.minus else { return Ok(value.constant) };
        let place = self
            .evaluator
            .place(minus)
            .filter(|(it, _)| it.section == section && value.plus.is_some());
        let (from, past) =
            place.ok_or("only a label of this section can be subtracted from another address")?;
        let between = offset.wrapping_sub(self.layout.address(from)).cast_signed();
        Ok(value.constant.wrapping_add(between).wrapping_sub(past))
    }

    /// The number for the operand's field.
    fn operand(
        &self,
        fixup: &Fixup,
        value: Value,
        (opcode, operand, modifier): (Opcode, usize, Option<ModifierId>),
        offset: u64,
        contents: &mut Contents,
    ) -> Outcome<i64> {
        let tables = self.tables;
        let kind = tables.instruction(opcode).kinds[operand];
        let Kind::Number(numbers) = kind else { return Ok(0) };
        let refuse = |but: String| {
            let message = format!(
                "`{}` takes {}, but {but}",
                mnemonic(tables, opcode),
                describe(tables, kind)
            );
            Fault::new(fixup.at, message)
        };
        let bias = numbers.pc_bias.filter(|_| modifier.is_none()).map(i64::from);
        let section = fixup.position.section;
        let distance = bias.and_then(|bias| {
            let target = local_address(&self.evaluator, self.layout, fixup.expression, section)?;
            Some(target.wrapping_sub(offset.cast_signed() + bias))
        });
        let of_constant = |number| match modifier {
            Some(modifier) => tables.modifier(modifier).of_constant.map(|compute| compute(number)),
            None => Some(number),
        };
        let number = match distance.or_else(|| of_constant(value.constant()?)) {
            Some(number) => number,
            None => {
                let Some(found) = numbers.fixup(modifier).filter(|_| value.minus.is_none()) else {
                    let name = value
                        .plus
                        .or(value.minus)
                        .map(|it| quoted(self.evaluator.symbols.name(it)));
                    let fault =
                        refuse(format!("only the linker knows {}", name.unwrap_or_default()));
                    return Err(fault.with_note(
                        describe_modifiers(tables, numbers).map(|it| format!("it takes {it}")),
                    ));
                };
                let relocation = tables.relocation(found);
                let encoding = tables.instruction(opcode).encoding.expect("it was encoded");
                let field = &encoding.fields.get(tables)[operand];
                let within = if relocation.data_bytes > 0 { field.first_byte() } else { 0 };
                let addend = value.constant.wrapping_sub(bias.unwrap_or(0));
                match self.leave(
                    relocation,
                    offset + u64::from(within),
                    value.plus,
                    addend,
                    contents,
                ) {
                    0 => return Ok(0),
                    held => held,
                }
            }
        };
        if numbers.contains(number) { Ok(number) } else { Err(refuse(format!("this is {number}"))) }
    }

    /// Adds a relocation, and gives what the bytes must hold for it.
    fn leave(
        &self,
        relocation: &'static Relocation,
        offset: u64,
        symbol: Option<SymbolId>,
        addend: i64,
        contents: &mut Contents,
    ) -> i64 {
        let target = symbol.map_or(Target::Nothing, Target::Symbol);
        if self.tables.elf.has_addends {
            contents.relocations.push(Relocated { offset, relocation, target, addend });
            return 0;
        }
        // Such formats name a local address by its section, so the bytes hold all of the offset.
        let local = symbol
            .filter(|&it| self.evaluator.symbols[it].is_settled() && !relocation.is_thread_local);
        let (target, held) = match local.and_then(|symbol| self.evaluator.place(symbol)) {
            Some((position, past)) => (
                Target::Section(position.section),
                self.layout.address(position).cast_signed().wrapping_add(past),
            ),
            None => (target, 0),
        };
        contents.relocations.push(Relocated { offset, relocation, target, addend: 0 });
        held.wrapping_add(addend)
    }

    fn stated(
        &self,
        fixup: &Fixup,
        value: Value,
        place: ExpressionId,
        relocation: &'static Relocation,
        all: &mut [Contents],
    ) -> Outcome {
        let fault = |message: &str| Fault::new(fixup.at, message);
        let place = self.evaluator.evaluate(place).map_err(fault)?;
        let (section, start) = match place.plus.map(|symbol| self.evaluator.place(symbol)) {
            None if place.minus.is_none() => (fixup.position.section, 0),
            Some(Some((position, past))) if place.minus.is_none() => {
                (position.section, self.layout.address(position).cast_signed().wrapping_add(past))
            }
            _ => return Err(fault("a relocation must be at a place in this object")),
        };
        let contents = &mut all[section.0 as usize];
        let offset = start.wrapping_add(place.constant).cast_unsigned();
        if offset > contents.bytes.len() as u64 {
            return Err(fault("the relocation is outside its section"));
        }
        if value.minus.is_some() || value.constant != 0 && !self.tables.elf.has_addends {
            return Err(fault("a relocation of this format cannot hold this expression"));
        }
        let target = value.plus.map_or(Target::Nothing, Target::Symbol);
        contents.relocations.push(Relocated { offset, relocation, target, addend: value.constant });
        Ok(())
    }
}

fn mnemonic(tables: &Tables, opcode: Opcode) -> &'static str {
    let info = tables.instruction(opcode);
    let [Piece::Text(text), ..] = info.text else { return info.name };
    let text = text.get(tables).trim_start();
    Some(&text[..first_word(text.as_bytes()).len()])
        .filter(|word| !word.is_empty())
        .unwrap_or(info.name)
}
