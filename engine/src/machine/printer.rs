//! Writes instructions from their generated pieces.

use std::fmt::{self, Write};

use tablewright_ir::{EntityRef, Error, Module, Result, Symbol};

use super::{MachineFunction, MachineInst, Operand, Place, VirtReg};
use crate::tables::{HookId, InstFlags, Opcode, Piece};

/// How a target writes operands. Every [`Target`](crate::Target) has it.
#[doc(hidden)]
pub trait Syntax {
    fn operand(&self, operand: Operand, printer: &mut Printer<'_>);
    fn by_method(&self, method: HookId, operands: &[Operand], printer: &mut Printer<'_>);
    fn modified_operand(&self, operand: Operand, modifier: &str, printer: &mut Printer<'_>)
    -> bool;
}

/// Writes instructions as assembly text. `write!` works on it, and cannot fail.
#[non_exhaustive]
pub struct Printer<'a> {
    /// The text so far.
    pub out: &'a mut String,
    /// The module being compiled.
    pub module: &'a Module,
    /// The function being written.
    pub code: &'a MachineFunction,
}

impl<'a> Printer<'a> {
    /// A printer that appends to `out`.
    pub fn new(module: &'a Module, code: &'a MachineFunction, out: &'a mut String) -> Self {
        Self { out, module, code }
    }

    /// Writes an instruction's `AsmString`, or inline assembly, with no indent or line end.
    ///
    /// It must have text that names all of its operands, which `COPY` and the like do not, and tied
    /// operands must be one register by now. Otherwise the function fails once `emit_function` returns.
    #[inline]
    pub fn instruction(&mut self, target: &impl Syntax, inst: MachineInst) {
        let outcome = match inst.opcode {
            Opcode::INLINEASM => self.inline_asm(target, inst),
            _ => require_printable(self.code, inst),
        };
        match outcome {
            Ok(()) => self.with_operands(target, inst.opcode, self.code.operands(inst)),
            Err(error) => self.code.fail(error),
        }
    }

    /// As [`Self::instruction`], for one that is in no function.
    pub fn with_operands(
        &mut self,
        target: &impl Syntax,
        opcode: impl Into<Opcode>,
        operands: &[Operand],
    ) {
        let opcode = opcode.into();
        for &piece in self.code.tables.instruction(opcode).asm() {
            match piece {
                Piece::Text(text) => self.text(&self.code.tables[text]),
                Piece::Operand(index) => target.operand(operands[usize::from(index)], self),
                Piece::Spelled(index) => {
                    match (operands[usize::from(index)], self.code.tables.spell) {
                        (Operand::Int(number), Some(spell)) => {
                            spell(opcode, index, number, self.out)
                        }
                        (operand, _) => target.operand(operand, self),
                    }
                }
                Piece::Method { method, first, count } => {
                    target.by_method(method, &operands[first.into()..][..count.into()], self);
                }
            }
        }
    }

    /// Writes text as it stands.
    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        // Most pieces are this short. A copy of a known length is one move, and any other a call.
        match text.len() {
            1 => self.out.push_str(&text[..1]),
            2 => self.out.push_str(&text[..2]),
            3 => self.out.push_str(&text[..3]),
            _ => self.out.push_str(text),
        }
    }

    /// Writes an integer in decimal.
    pub fn int(&mut self, int: i64) {
        self.text(itoa::Buffer::new().format(int));
    }

    /// Writes the lowest `digits` hexadecimal digits of `bits`, in capitals. At most 16 exist.
    pub fn hex(&mut self, bits: u64, digits: u32) {
        for digit in (0..digits.min(16)).rev() {
            let nibble = (bits >> (4 * digit)) as u8 & 15;
            self.out.push((nibble + if nibble < 10 { b'0' } else { b'A' - 10 }).into());
        }
    }

    /// Writes a virtual register: its class's `VirtualPrefix`, and its
    /// [number](MachineFunction::register_number).
    #[inline]
    pub fn virtual_register(&mut self, register: VirtReg) {
        self.text(self.code.tables.class(self.code.classes[register]).virtual_prefix);
        self.text(itoa::Buffer::new().format(self.code.register_number(register)));
    }

    /// Writes an operand in a neutral form.
    pub fn plain_operand(&mut self, operand: Operand) {
        match operand {
            Operand::Virtual(register) => self.virtual_register(register),
            Operand::Physical(register) => self.text(self.code.tables.register(register).asm_name),
            Operand::Int(int) => self.int(int),
            Operand::Float(format, bits) => {
                self.text("0x");
                self.hex(bits, format.bits() / 4);
            }
            Operand::Cond(cond) => self.text(&format!("{cond:?}").to_lowercase()),
            Operand::Block(block) => self.local_label("_", block.index()),
            Operand::Symbol(symbol) => write_symbol(&self.module.symbols[symbol], self.out),
            Operand::Slot(slot) => write!(self, "{slot}"),
            Operand::Address { modifier, .. } | Operand::Pooled { modifier, .. } => {
                let spelling =
                    modifier.and_then(|it| self.code.tables.cpu?.modifiers.get(usize::from(it)));
                spelling.inspect(|spelling| write!(self, "{spelling}("));
                self.whole_address(operand);
                spelling.inspect(|_| self.text(")"));
            }
            Operand::Spilled(slot) => write!(self, "[{slot}]"),
            Operand::Clobbered(register) => {
                write!(self, "~{}", self.code.tables.register(register).asm_name)
            }
            Operand::SubReg(index) => write!(self, "sub{}", index.0),
            Operand::Asm(asm) => write!(self, "{:?}", self.module.asms[asm].template),
            Operand::Undef | Operand::OfValue(_) | Operand::Temporary(_) => self.text("undef"),
        }
    }

    /// Writes an operand without its modifier.
    pub(crate) fn whole_address(&mut self, operand: Operand) {
        let (place, addend) = match operand {
            Operand::Address { place, addend, .. } => (place, addend),
            Operand::Pooled { bits, bytes, .. } => {
                self.local_label("_c", bytes.into());
                return write!(self, "_{bits:x}");
            }
            _ => return self.plain_operand(operand),
        };
        match place {
            Place::Symbol(symbol) => self.plain_operand(Operand::Symbol(symbol)),
            Place::Slot(slot) => self.plain_operand(Operand::Slot(slot)),
            Place::JumpTable(block) => self.local_label("_t", block.index()),
            Place::Routine(number) => {
                let library = self.code.tables.cpu.map_or(&[][..], |cpu| cpu.library);
                self.plain_name(library[usize::from(number)].name);
            }
        }
        if addend != 0 {
            write!(self, "{addend:+}");
        }
    }

    /// Writes a label that only this function has.
    fn local_label(&mut self, kind: &str, number: usize) {
        self.text(".L");
        self.int(self.code.symbol.index() as i64);
        self.text(kind);
        self.int(number as i64);
    }

    /// Writes a name, in quotes and with the escapes of GNU's assembler unless it is an ordinary identifier.
    pub fn plain_name(&mut self, name: &str) {
        write_name(name, self.out);
    }

    /// Writes formatted text. This is what `write!` calls.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        self.out.write_fmt(text).expect("writing to a string does not fail");
    }

    /// Writes the whole function in a neutral form, with each instruction's record name.
    pub fn listing(&mut self) {
        let code = self.code;
        for block in &code.blocks {
            writeln!(self, "{}:", block.id);
            for &inst in code.block_insts(block) {
                self.text("  ");
                self.listed_instruction(inst);
                self.text("\n");
            }
        }
    }

    pub(crate) fn listed_instruction(&mut self, inst: MachineInst) {
        let code = self.code;
        for (index, &def) in code.defs(inst).iter().enumerate() {
            self.text(if index == 0 { "" } else { ", " });
            self.listed_operand(def);
            if let Operand::Virtual(register) = def {
                write!(self, ":{}", code.tables.class(code.classes[register]).name);
            }
        }
        self.text(if code.defs(inst).is_empty() { "" } else { " = " });
        self.text(code.info(inst).name());
        for (index, &operand) in code.uses(inst).iter().enumerate() {
            self.text(if index == 0 { " " } else { ", " });
            self.listed_operand(operand);
        }
    }

    fn listed_operand(&mut self, operand: Operand) {
        match operand {
            Operand::Virtual(register) => write!(self, "{register}"),
            Operand::Block(block) => write!(self, "{block}"),
            _ => self.plain_operand(operand),
        }
    }
}

/// Writes a symbol's name. LLVM marks one that is to stand as it is with a first byte of 1.
pub(crate) fn write_symbol(symbol: &Symbol, out: &mut String) {
    write_name(symbol.name.strip_prefix('\u{1}').unwrap_or(&symbol.name), out);
}

/// As [`Printer::plain_name`].
pub(crate) fn write_name(name: &str, out: &mut String) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit()) && name != ".";
    if starts_well && name.bytes().all(is_plain) {
        return out.push_str(name);
    }
    out.push('"');
    for letter in name.chars() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            _ if letter.is_ascii_control() => _ = write!(out, "\\{:03o}", u32::from(letter)),
            _ => out.push(letter),
        }
    }
    out.push('"');
}

#[inline]
fn require_printable(code: &MachineFunction, inst: MachineInst) -> Result<()> {
    let info = code.info(inst);
    let has_loose_tie = || {
        let operands = code.operands(inst);
        let mut pairs = info.operands().iter().zip(operands);
        pairs.any(|(info, operand)| {
            info.tied_to.is_some_and(|to| operands[usize::from(to)] != *operand)
        })
    };
    let (fault, remedy) = match inst.opcode {
        Opcode::IMPLICIT_DEF => return Ok(()),
        Opcode::PHI => ("has no assembly", "call `eliminate_phis`"),
        opcode if opcode.is_builtin() => ("has no assembly", "replace it, or print it itself"),
        _ if info.flags.contains(InstFlags::UNPRINTABLE) => return Err(unprintable(code, inst)),
        _ if info.flags.contains(InstFlags::TIED) && has_loose_tie() => {
            ("has tied operands in different registers", "call `eliminate_phis`")
        }
        _ => return Ok(()),
    };
    let error = Error::new(inst.line, format_args!("`{}` {fault}", info.name()));
    Err(error.with_note(format_args!("the target's `emit_function` must {remedy}")))
}

#[cold]
fn unprintable(code: &MachineFunction, inst: MachineInst) -> Error {
    let info = code.info(inst);
    let is_blank =
        |piece: &Piece| matches!(piece, Piece::Text(text) if code.tables[*text].trim().is_empty());
    let is_absent = |piece: &Piece| matches!(*piece, Piece::Operand(at) | Piece::Spelled(at) | Piece::Method { first: at, .. } if usize::from(at) >= info.operands().len());
    let (fault, remedy) = if info.flags.contains(InstFlags::PSEUDO) {
        (
            "is a pseudo that nothing has replaced",
            "set `usesCustomInserter`, or `isMeta` if it does nothing",
        )
    } else if info.asm().iter().all(is_blank) {
        ("has no assembly", "give it an `AsmString`, or set `isMeta` if it is to print nothing")
    } else if info.asm().iter().any(is_absent) {
        ("has operands that are `FilledLater`", "give them to `Printer::with_operands`")
    } else {
        ("has an operand that is neither printed nor tied", "`tablewright check` names the operand")
    };
    Error::new(inst.line, format_args!("`{}` {fault}", info.name()))
        .with_note(format_args!("{remedy}"))
}
