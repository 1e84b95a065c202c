//! Writes an allocated kernel in llc's syntax, through the generated printer.

mod control;
pub mod header;
mod snippet;
mod stack;
mod stencils;
pub mod tables;
mod waits;

use smallvec::{SmallVec, smallvec};
use tablewright_engine::machine::{Operand, Printer};
use tablewright_engine::tables::PhysReg;

use crate::R600;
use crate::code::{Channel, Code, Kind, Op, Place, Slot, Source, Var};
use crate::generated::{Inst, TABLES, class, reg};
use crate::isa::{self, Traits};
use crate::notation::CacheWindow;
use crate::schedule::{Clause, Literals, Schedule, Windows};
use control::Control;
pub use control::Program;
pub use header::Resources;
pub use stack::Stack;
pub use stencils::Stencils;
use stencils::{Form, Registers};

const PREVIOUS: [PhysReg; 4] = [reg::PV_X, reg::PV_Y, reg::PV_Z, reg::PV_W];

/// The values of `ExportOpcode`.
const EXPORT: i64 = 83;
const EXPORT_DONE: i64 = 84;

/// What the control-flow program decides of a write.
#[derive(Clone, Copy)]
struct WriteBits {
    is_marked: bool,
    ends_program: bool,
    is_last_of_its_kind: bool,
}

pub struct Emitter<'a> {
    pub target: &'a R600,
    pub printer: Printer<'a>,
    pub stencils: &'a mut Stencils,
    pub code: &'a Code,
    pub schedule: &'a Schedule,
}

impl Emitter<'_> {
    pub fn kernel(&mut self, program: &Program, resources: Resources) {
        header::kernel(self.target, resources, &mut self.printer);
        let mut last_exports = [None; 3];
        for (position, control) in program.controls.iter().enumerate() {
            if control.opcode == Inst::EXPORT {
                let export =
                    self.schedule.first_op(self.code, &self.schedule.clauses[control.clause]);
                last_exports[usize::from(export.immediates[1])] = Some(position);
            }
        }
        for (position, &control) in program.controls.iter().enumerate() {
            let next = program.controls.get(position + 1);
            let bits = WriteBits {
                is_marked: program.marks_writes,
                ends_program: next.is_some_and(|next| next.opcode == Inst::CF_END),
                is_last_of_its_kind: last_exports.contains(&Some(position)),
            };
            self.control(control, bits);
        }
        for control in program.controls.iter().filter(|control| control.opcode == Inst::CF_TEX) {
            self.line(Inst::FETCH_CLAUSE, &[int(control.address)]);
            self.schedule.clauses[control.clause].bundles.clone().for_each(|time| self.fetch(time));
        }
        for control in program.controls.iter().filter(|control| control.runs_alu_clause()) {
            self.line(Inst::ALU_CLAUSE, &[int(control.address)]);
            let Clause { bundles, windows, .. } = &self.schedule.clauses[control.clause];
            bundles.clone().for_each(|time| self.group(time, *windows));
            self.stencils.flush(&mut self.printer);
        }
        header::end_kernel(&mut self.printer);
    }

    fn line(&mut self, opcode: Inst, operands: &[Operand]) {
        self.printer.text("\t");
        self.printer.with_operands(self.target, opcode, operands);
        self.printer.text("\n");
    }

    fn control(&mut self, control: Control, bits: WriteBits) {
        let Control { opcode, address, pops, clause } = control;
        let clause = || &self.schedule.clauses[clause];
        if control.runs_alu_clause() {
            let mut operands = [int(address), int(clause().words - 1), int(0), int(0)];
            for (operand, window) in operands[2..].iter_mut().zip(clause().windows.iter()) {
                *operand = int(CacheWindow::of(window));
            }
            self.line(opcode, &operands);
        } else if opcode == Inst::CF_TEX {
            self.line(opcode, &[int(address), int(clause().bundles.len() as u32 - 1)]);
        } else if Traits::of(opcode).format() == isa::Format::Write {
            self.write(clause().bundles.start, bits);
        } else {
            self.line(opcode, &[int(address), int(pops)]);
        }
    }

    fn write(&mut self, time: u32, bits: WriteBits) {
        let op = &self.code.ops[self.schedule.bundle(time)[0] as usize];
        let unused_results = TABLES.instruction(op.opcode.opcode()).defs.into();
        let mut operands: SmallVec<[Operand; 6]> = smallvec![Operand::Undef; unused_results];
        // The index and the data, or the data alone.
        let registers = self.code.reads(op).take(Traits::of(op.opcode).source_count());
        operands.extend(registers.map(|var| self.whole_register(var)));
        if op.opcode == Inst::EXPORT {
            operands.extend(op.immediates.map(int));
            operands.push(int(if bits.is_last_of_its_kind { EXPORT_DONE } else { EXPORT }));
        } else {
            operands.extend([int(bits.is_marked), int(bits.ends_program)]);
        }
        self.line(op.opcode, &operands);
    }

    fn fetch(&mut self, time: u32) {
        let op = &self.code.ops[self.schedule.bundle(time)[0] as usize];
        let registers = op.results.first().into_iter().chain(self.code.reads(op));
        let operands = registers.map(|var| self.whole_register(var)).chain(op.immediates.map(int));
        self.line(op.opcode, &operands.collect::<SmallVec<[_; 4]>>());
    }

    fn group(&mut self, time: u32, windows: Windows) {
        let members = self.schedule.bundle(time);
        let mut operands =
            GroupOperands { code: self.code, windows, literals: Literals::default() };
        for (&at, count) in members.iter().zip(1..) {
            let op = &self.code.ops[at as usize];
            let (form, registers) = operands.of(op, count == members.len());
            self.stencils.instruction(self.target, form, registers, &self.printer);
        }
        let mut literals = operands.literals.iter().map(|literal| match literal {
            Place::Table(symbol) => Operand::Symbol(symbol),
            Place::Bits(bits) => int(bits.cast_signed()),
            _ => unreachable!("only numbers and tables are literals"),
        });
        while let Some(first) = literals.next() {
            let pair = [first, literals.next().unwrap_or(int(0))];
            self.stencils.literals(self.target, pair, &self.printer);
        }
    }

    fn whole_register(&self, var: Var) -> Operand {
        let register = self.code.homes[var].register.expect("fetches and writes use registers");
        isa::members(class::R600_Reg128)[usize::from(register)].into()
    }
}

/// Names the operands of one group's instructions, and gathers its literals.
struct GroupOperands<'a> {
    code: &'a Code,
    windows: Windows,
    literals: Literals,
}

impl GroupOperands<'_> {
    fn of(&mut self, op: &Op, is_last: bool) -> (Form, Registers) {
        let (destination, writes) = match (op.results.first(), op.kind) {
            (Some(var), _) => (self.register(var), self.code.homes[var].register.is_some()),
            (None, Kind::Slotted(channel)) if op.opcode == Inst::MOV_TO_ROW => {
                (self.row(channel), true)
            }
            (None, _) => (reg::OQAP, false),
        };
        let (mut registers, mut modifiers) = ([destination; 4], 0);
        for (position, &source) in self.code.sources_of(op).iter().enumerate() {
            registers[1 + position] = self.source(source);
            modifiers |=
                (u8::from(source.negate) | u8::from(source.absolute) << 1) << (2 * position);
        }
        let is_move = matches!(op.opcode, Inst::MOV_TO_ROW | Inst::MOV_FROM_ROW);
        let opcode = if is_move { Inst::MOV } else { op.opcode };
        let (bank_swizzle, updates_mask) = (op.bank_swizzle, op.kind == Kind::Branch);
        (Form { opcode, is_last, bank_swizzle, updates_mask, writes, modifiers }, registers)
    }

    fn source(&mut self, source: Source) -> PhysReg {
        match (source.place, source.forwarded) {
            (_, Some(Slot::Vector(channel))) => PREVIOUS[channel as usize],
            (_, Some(Slot::Trans)) => reg::PS,
            (Place::Var(var), _) => self.register(var),
            (Place::Queue, _) => reg::OQAP,
            (Place::Indexed(channel), _) => self.row(channel),
            (Place::Constant(constant), _) => {
                let window =
                    self.windows.insert(constant.window()).expect("the clause has the window");
                let registers = isa::members(class::R600_KCache);
                let size = registers.len() / 2;
                registers[window * size + usize::from(constant.dword) % size]
            }
            (place @ (Place::Bits(_) | Place::Table(_)), _) => {
                place.inline().unwrap_or_else(|| {
                    let position = self.literals.insert(place).expect("the group has the literal");
                    isa::members(class::R600_Literal)[position]
                })
            }
        }
    }

    fn register(&self, var: Var) -> PhysReg {
        let home = self.code.homes[var];
        let channel =
            home.channel.expect("scheduling gives every written variable a channel") as usize;
        // The channel picks the slot, even of a result that only PV or PS gets.
        isa::members(class::R600_Reg32)[4 * usize::from(home.register.unwrap_or(0)) + channel]
    }

    fn row(&self, channel: Channel) -> PhysReg {
        isa::members(class::R600_Indexed)[4 * usize::from(self.code.frame_base) + channel as usize]
    }
}

fn int(number: impl Into<i64>) -> Operand {
    Operand::Int(number.into())
}
