//! Writes a function: its declarations, and its code without phis.

use tablewright_engine::ir::{Block, EntitySet, InlineAsm, Line, Module, Result, Type};
use tablewright_engine::machine::{MachineBlock, MachineFunction, MachineInst, Operand, Printer};
use tablewright_engine::tables::{ClassId, Opcode};

use crate::generated::{Inst, TABLES};
use crate::{Ptx, Version, lines};

/// An instruction's `TSFlags`.
#[derive(Clone, Copy)]
struct TargetFlags(u64);

impl TargetFlags {
    fn is_block(self) -> bool {
        self.0 & 1 == 1
    }

    fn version(self) -> Version {
        Version((self.0 >> 1) as u8)
    }
}

/// Each conditional branch, with the one that is taken when it is not.
const CONDITIONAL_BRANCHES: [[Inst; 2]; 2] =
    [[Inst::BRAIF, Inst::BRAUNLESS], [Inst::BRAUNIIF, Inst::BRAUNIUNLESS]];

impl Ptx {
    pub(crate) fn write_function(
        &self,
        module: &Module,
        code: &mut MachineFunction,
        out: &mut String,
    ) -> Result<()> {
        // ptxas runs `wgmma` one at a time if anything copies its accumulators meanwhile.
        if !module.asms.is_empty()
            && code.insts.iter().any(|&inst| updates_in_place(module, code, inst))
        {
            code.eliminate_phis_and_copies();
        } else {
            code.eliminate_phis();
        }
        code.number_registers();

        out.push('\n');
        self.write_header(module, code.symbol, out)?;
        out.push_str("\n{\n");
        let printer = &mut Printer::new(module, code, out);
        self.declare_storage(printer);
        let mut place = lines::Cursor::default();
        for (position, block) in code.blocks.iter().enumerate() {
            if position > 0 {
                self.write_operand(Operand::Block(block.id), printer);
                printer.text(":\n");
            }
            if self.loops.must_stay_rolled(block.id) {
                printer.text("\t.pragma \"nounroll\";\n");
            }
            let next = code.blocks.get(position + 1).map(|next| next.id);
            self.write_block(block, next, &mut place, printer)?;
        }
        out.push_str("}\n");
        Ok(())
    }

    /// Each stack object is a variable of its own, which lets ptxas keep it in registers.
    fn declare_storage(&self, printer: &mut Printer<'_>) {
        let code = printer.code;
        for (class, count) in code.register_counts() {
            printer.text(match bits_of(class) {
                1 => "\t.reg .pred ",
                16 => "\t.reg .b16 ",
                32 => "\t.reg .b32 ",
                _ => "\t.reg .b64 ",
            });
            printer.text(TABLES.class(class).virtual_prefix);
            printer.text("<");
            printer.int(count.into());
            printer.text(">;\n");
        }
        if code.slots.is_empty() {
            return;
        }
        let mut declared = EntitySet::new();
        for &operand in code.insts.iter().flat_map(|&inst| code.operands(inst)) {
            if let Operand::Slot(id) = operand
                && declared.insert(id)
            {
                let slot = code.slots[id];
                write!(printer, "\t.local .align {} .b8 ", slot.align.bytes());
                self.write_operand(operand, printer);
                writeln!(printer, "[{}];", slot.size.max(1));
            }
        }
    }

    fn write_block(
        &self,
        block: &MachineBlock,
        next: Option<Block>,
        place: &mut lines::Cursor,
        printer: &mut Printer<'_>,
    ) -> Result<()> {
        let code = printer.code;
        let (insts, ending) = Ending::of(code, block);
        for &inst in insts.iter().filter(|inst| inst.opcode != Opcode::IMPLICIT_DEF) {
            self.write_place(place, inst.line, printer);
            let operands = code.operands(inst);
            match inst.opcode {
                Opcode::COPY => {
                    self.write_line(copy_for(code, operands).into(), operands, inst.line, printer)?;
                }
                Opcode::INLINEASM => {
                    if let Some(asm) = asm_of(printer.module, code, inst) {
                        self.check_asm(asm, inst.line)?;
                    }
                    printer.text("\t// inline assembly\n\t");
                    printer.inline_asm(self, inst)?;
                    printer.text("\n");
                }
                opcode => self.write_line(opcode, operands, inst.line, printer)?,
            }
        }
        let Ending { test, mut otherwise, line } = ending;
        if let Some(Test { mut branch, condition, mut taken }) = test {
            if Some(taken) == next
                && let Some(other) = &mut otherwise
            {
                branch.reverse();
                std::mem::swap(&mut taken, other);
            }
            self.write_place(place, line, printer);
            self.write_line(branch[0].into(), &[condition, Operand::Block(taken)], line, printer)?;
        }
        if let Some(target) = otherwise.filter(|&target| Some(target) != next) {
            self.write_place(place, line, printer);
            self.write_line(Inst::BRA.into(), &[Operand::Block(target)], line, printer)?;
        }
        Ok(())
    }

    #[inline]
    fn write_line(
        &self,
        opcode: Opcode,
        operands: &[Operand],
        line: Line,
        printer: &mut Printer<'_>,
    ) -> Result<()> {
        let flags = TargetFlags(TABLES.instruction(opcode).target_flags);
        printer.out.push('\t');
        let start = printer.out.len();
        printer.with_operands(self, opcode, operands);
        if !self.versions.has(flags.version()) {
            let mnemonic = chief_mnemonic(&printer.out[start..]);
            self.versions.need(flags.version(), format_args!("`{mnemonic}`"), line)?;
        }
        printer.text(if flags.is_block() { "\n" } else { ";\n" });
        Ok(())
    }
}

/// The branches that end a block, apart from the order of blocks.
struct Ending {
    test: Option<Test>,
    otherwise: Option<Block>,
    line: Line,
}

struct Test {
    /// The instruction, and the one that is taken when it is not.
    branch: [Inst; 2],
    condition: Operand,
    taken: Block,
}

impl Ending {
    /// Gives the block's other instructions too.
    fn of<'a>(code: &'a MachineFunction, block: &MachineBlock) -> (&'a [MachineInst], Self) {
        let mut insts = code.block_insts(block);
        let line = insts.last().map(|last| last.line).unwrap_or_default();
        if let [rest @ .., last] = insts
            && last.opcode == Inst::BRA
        {
            insts = rest;
        }
        let mut test = None;
        if let [rest @ .., last] = insts
            && let Some(branch) = CONDITIONAL_BRANCHES.into_iter().find(|it| last.opcode == it[0])
            && let &[condition, Operand::Block(taken)] = code.operands(*last)
        {
            (insts, test) = (rest, Some(Test { branch, condition, taken }));
        }
        (insts, Self { test, otherwise: block.successors.last().copied(), line })
    }
}

fn asm_of<'a>(
    module: &'a Module,
    code: &MachineFunction,
    inst: MachineInst,
) -> Option<&'a InlineAsm> {
    if inst.opcode != Opcode::INLINEASM {
        return None;
    }
    if let &[Operand::Asm(asm), ..] = code.uses(inst) { Some(&module.asms[asm]) } else { None }
}

/// Whether it is inline assembly with an operand such as C's `"+f"`.
fn updates_in_place(module: &Module, code: &MachineFunction, inst: MachineInst) -> bool {
    let is_tie = |codes: &str| codes.starts_with(|first: char| first.is_ascii_digit());
    asm_of(module, code, inst).is_some_and(|asm| asm.constraints.split(',').any(is_tie))
}

/// An instruction may be several statements, of which the others only move its operands.
fn chief_mnemonic(text: &str) -> &str {
    let mnemonics = text.split(';').filter_map(|statement| statement.split_whitespace().next());
    mnemonics.max_by_key(|mnemonic| mnemonic.len()).unwrap_or_default()
}

/// The instruction that a `COPY` is. Only inline assembly asks for one that changes the width.
fn copy_for(code: &MachineFunction, operands: &[Operand]) -> Inst {
    let bits = |operand| match operand {
        Operand::Virtual(register) => Some(bits_of(code.classes[register])),
        _ => None,
    };
    match (bits(operands[0]), bits(operands[1])) {
        (Some(16), Some(32)) => Inst::CVTu16u32,
        (Some(16), Some(64)) => Inst::CVTu16u64,
        (Some(32), Some(16)) => Inst::CVTu32u16,
        (Some(32), Some(64)) => Inst::CVTu32u64,
        (Some(64), Some(16)) => Inst::CVTu64u16,
        (Some(64), Some(32)) => Inst::CVTu64u32,
        (Some(16), Some(1)) => Inst::FROMPREDi16,
        (Some(32), Some(1)) => Inst::FROMPREDi32,
        (Some(64), Some(1)) => Inst::FROMPREDi64,
        (Some(1), Some(16)) => Inst::TOPREDi16,
        (Some(1), Some(32)) => Inst::TOPREDi32,
        (Some(1), Some(64)) => Inst::TOPREDi64,
        (Some(1), _) => Inst::MOVi1,
        (Some(16), _) => Inst::MOVi16,
        (Some(32), _) => Inst::MOVi32,
        _ => Inst::MOVi64,
    }
}

fn bits_of(class: ClassId) -> u32 {
    Type::bits(TABLES.class(class).types[0])
}
