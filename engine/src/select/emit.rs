//! Writes the instructions of the chosen rules, in order, giving values their registers.

use smallvec::SmallVec;
use tablewright_ir::{Attr, Block, EntityRef, Error, Function, Line, Op, Operation, Result, Value};

use super::cover::{Cover, Match, Tile};
use super::{Context, Observer, mismatch, phis};
use crate::buffers::refill;
use crate::machine::{Exit, MachineFunction, MachineInst, Marks, Operand, Printer, VirtReg};
use crate::tables::{ClassId, Dest, Emit, InstFlags, Opcode, PhysReg, Source, Tables};

/// The register that holds a value.
#[derive(Clone, Copy)]
struct Home {
    register: VirtReg,
    /// The position of the first block in which it no longer does. A constant's lasts for one block.
    until: u32,
}

impl Home {
    fn none() -> Self {
        Self { register: VirtReg::new(0), until: 0 }
    }
}

#[derive(Default)]
pub(super) struct Buffers {
    homes: Vec<Home>,
    /// The operands of the phi or the inline assembly that is being put together.
    pub operands: Vec<Operand>,
    temporaries: Vec<VirtReg>,
    /// The physical registers that have been given values for the next call or return.
    pub written: Vec<PhysReg>,
    phis: phis::Edges,
}

pub(super) struct Emitter<'a, 'o> {
    pub context: Context<'a>,
    pub buffers: &'a mut Buffers,
    pub code: &'a mut MachineFunction,
    /// The line of the instruction being selected.
    pub line: Line,
    cover: &'a mut Cover,
    observer: Observer<'o>,
    flags_seen: InstFlags,
    current_constant: Option<Value>,
    /// Where the current block's branch or return starts among the instructions.
    ending: Option<usize>,
}

impl<'a, 'o> Emitter<'a, 'o> {
    pub(super) fn new(
        context: Context<'a>,
        cover: &'a mut Cover,
        buffers: &'a mut Buffers,
        code: &'a mut MachineFunction,
        observer: Observer<'o>,
    ) -> Self {
        refill(&mut buffers.homes, context.function.value_count(), Home::none());
        buffers.operands.clear();
        buffers.temporaries.clear();
        buffers.written.clear();
        buffers.phis.collect(&context);
        Self {
            context,
            buffers,
            code,
            line: Line::default(),
            cover,
            observer,
            flags_seen: InstFlags::empty(),
            current_constant: None,
            ending: None,
        }
    }

    /// Returns whether some instruction needs a custom inserter.
    pub(super) fn run(mut self) -> Result<bool> {
        let function = self.context.function;
        while let Some(tile) = self.cover.tiles.pop() {
            match tile {
                Tile::Rule(found) => {
                    self.line = function.line(found.root);
                    self.apply(found)?;
                }
                Tile::Phi(phi) => self.begin_phi(phi)?,
                Tile::InlineAsm(asm) => self.inline_asm(asm)?,
                Tile::Copy(inst) => {
                    self.line = function.line(inst);
                    self.copy_tile(inst)?;
                }
                Tile::Terminator(block) => self.prepare_edges(block)?,
                Tile::EndOfBlock(block) => {
                    let ending = self.ending.take().unwrap_or(self.code.insts.len());
                    self.code.insts[ending..]
                        .iter_mut()
                        .for_each(|it| it.marks |= Marks::ENDS_BLOCK);
                    let successors: SmallVec<[Block; 2]> = function.successors(block).collect();
                    self.code.end_block(block, &successors);
                    if let Some(ended) = self.code.blocks.last_mut() {
                        ended.exit = exit_of(function, block);
                    }
                }
            }
        }
        self.finish_phis()?;
        Ok(self.flags_seen.contains(InstFlags::CUSTOM_INSERTER))
    }

    fn apply(&mut self, found: Match) -> Result<()> {
        let tables = self.context.tables;
        let rule = &tables.rules[found.rule.0 as usize];
        let emits = &tables[rule.emits];
        let first_temporary = self.buffers.temporaries.len();
        let mut next_operand = found.first_operand as usize;
        if emits.len() > 1 && passes_physical_values(tables, emits) {
            self.prepare_inputs(emits, next_operand)?;
        }
        let op = self.context.function[found.root].op;
        let mut marks = Marks::STARTS_RULE;
        marks.set(Marks::OF_NODE, op == Op::Node);
        if self.current_constant.is_some() {
            marks.set(Marks::CONSTANT, emits.iter().all(|it| !reads_physical(tables, it)));
        }
        for emit in emits {
            let mut inst = self.instruction(emit, found.root, next_operand, first_temporary)?;
            next_operand = inst.operand_range().end;
            inst.marks = marks;
            marks -= Marks::STARTS_RULE;
            if emits.len() > 1 && makes_constant(tables, emit) {
                inst.marks |= Marks::CONSTANT;
            }
            if op.is_terminator() {
                self.ending.get_or_insert(self.code.insts.len());
            }
            self.code.keep(inst);
            if self.observer.trace.is_some() {
                self.trace(rule.pattern);
            }
        }
        if matches!(op, Op::Enter | Op::TailCall | Op::Ret) && tables.cpu.is_some() {
            self.pass_registers(op);
        }
        if rule.forwards.is_some() {
            self.forward(found.root, self.code.operands[next_operand])?;
        }
        self.buffers.temporaries.truncate(first_temporary);
        if let Some(uses) = &mut self.observer.pattern_uses {
            uses[rule.pattern as usize] += 1;
        }
        Ok(())
    }

    /// Gives a value that needs no instruction the register of an operand.
    #[inline(never)]
    fn forward(&mut self, root: Value, operand: Operand) -> Result<()> {
        let register = match operand {
            Operand::OfValue(value) => self.register(value)?,
            _ => self.copy(operand, self.class_of(root)?),
        };
        self.define(root, register);
        Ok(())
    }

    fn begin_phi(&mut self, phi: Value) -> Result<()> {
        let function = self.context.function;
        self.line = function.line(phi);
        let result = self.code.new_register(self.class_of(phi)?);
        self.define(phi, result);
        self.buffers.operands.push(result.into());
        for (_, from) in function.incoming(phi) {
            self.buffers.operands.extend([Operand::Undef, Operand::Block(from)]);
        }
        self.finish_instruction(Opcode::PHI);
        self.buffers.phis.defer(phi, self.code.insts[self.code.insts.len() - 1]);
        Ok(())
    }

    /// Selects the constants that the phis of a block's successors take from it.
    fn prepare_edges(&mut self, block: Block) -> Result<()> {
        for number in self.buffers.phis.leaving(block) {
            let register = self.register(self.buffers.phis.constant(number))?;
            self.buffers.phis.hold(number, register);
        }
        Ok(())
    }

    fn finish_phis(&mut self) -> Result<()> {
        let function = self.context.function;
        while let Some((phi, inst)) = self.buffers.phis.next_unfinished() {
            self.line = inst.line;
            for (index, (source, from)) in function.incoming(phi).enumerate() {
                let operand = match self.buffers.phis.operand(&self.context, source, from) {
                    Some(constant) => constant,
                    None => self.register(source)?.into(),
                };
                self.code.operands_mut(inst)[1 + 2 * index] = operand;
            }
        }
        Ok(())
    }

    /// Puts a rule's constants in registers before the first of its instructions.
    #[inline(never)]
    fn prepare_inputs(&mut self, emits: &[Emit], first_operand: usize) -> Result<()> {
        let count: usize = emits.iter().map(|emit| emit.defs.len() + emit.uses.len()).sum();
        for position in first_operand..first_operand + count {
            if let Operand::OfValue(value) = self.code.operands[position] {
                self.register(value)?;
            }
        }
        Ok(())
    }

    /// Gives registers to the operands that the cover left for an instruction, from `first` on.
    #[inline]
    fn instruction(
        &mut self,
        emit: &Emit,
        root: Value,
        first: usize,
        first_temporary: usize,
    ) -> Result<MachineInst> {
        let info = self.context.tables.instruction(emit.opcode);
        let kinds = info.operands();
        let class_at = |index: usize| kinds.get(index).and_then(|operand| operand.class);
        let defs = &self.context.tables[emit.defs];
        let count = defs.len() + emit.uses.len();
        for index in defs.len()..count {
            let register = match self.code.operands[first + index] {
                Operand::OfValue(value) => self.register(value)?,
                Operand::Temporary(number) => {
                    self.buffers.temporaries[first_temporary + usize::from(number)]
                }
                _ => continue,
            };
            let register = class_at(index).map_or(register, |class| self.in_class(register, class));
            self.code.operands[first + index] = register.into();
        }
        for (index, &dest) in defs.iter().enumerate() {
            self.code.operands[first + index] = self.destination(dest, root, class_at(index))?;
        }
        self.flags_seen |= info.flags;
        Ok(MachineInst::new(emit.opcode, self.line, first..first + count))
    }

    /// Emits an instruction whose operands have been put together.
    pub(super) fn finish_instruction(&mut self, opcode: Opcode) {
        self.code.emit(opcode, self.line, &self.buffers.operands);
        self.buffers.operands.clear();
    }

    #[inline]
    fn destination(&mut self, dest: Dest, root: Value, class: Option<ClassId>) -> Result<Operand> {
        let register = match dest {
            Dest::Physical(register) => return Ok(register.into()),
            Dest::Temporary(class) => {
                let register = self.code.new_register(class);
                self.buffers.temporaries.push(register);
                register
            }
            Dest::Result(number) => {
                let result = self.context.function.result(root, number.into());
                let class = class.map_or_else(|| self.class_of(result.unwrap_or(root)), Ok)?;
                let register = self.code.new_register(class);
                result.inspect(|&result| self.define(result, register));
                register
            }
        };
        Ok(register.into())
    }

    #[inline]
    pub(super) fn define(&mut self, value: Value, register: VirtReg) {
        self.buffers.homes[value.index()] = Home { register, until: u32::MAX };
    }

    /// The register that holds a value here.
    #[inline]
    pub(super) fn register(&mut self, value: Value) -> Result<VirtReg> {
        let Home { register, until } = self.buffers.homes[value.index()];
        if until as usize > self.code.blocks.len() {
            Ok(register)
        } else {
            self.select_constant(value)
        }
    }

    #[inline(never)]
    fn select_constant(&mut self, constant: Value) -> Result<VirtReg> {
        let function = self.context.function;
        let is_leaf = function.block_of(constant).is_none() && function.args(constant).is_empty();
        // A rule that wants its own constant in a register would never end.
        if !is_leaf || self.current_constant.replace(constant).is_some() {
            return Err(self.undefined(constant));
        }
        match self.cover.match_rule(&self.context, constant, &mut self.code.operands) {
            Some(found) => self.apply(found)?,
            None if function[constant].op == Op::Undef => {
                let register = self.code.new_register(self.class_of(constant)?);
                self.code.emit(Opcode::IMPLICIT_DEF, self.line, &[register.into()]);
                self.define(constant, register);
            }
            None if function[constant].op == Op::Slot && self.context.tables.cpu.is_some() => {
                self.copy_tile(constant)?;
            }
            None => return Err(mismatch::explain(&self.context, constant, self.line)),
        }
        self.current_constant = None;
        let home = &mut self.buffers.homes[constant.index()];
        if home.until != u32::MAX {
            return Err(self.undefined(constant));
        }
        home.until = self.code.blocks.len() as u32 + 1;
        Ok(home.register)
    }

    #[cold]
    fn undefined(&self, value: Value) -> Error {
        let what = mismatch::describe(&self.context, value);
        Error::new(self.line, format_args!("the rule for {what} does not put it in a register"))
    }

    /// The register, narrowed to `class` if it can be, or else a copy.
    #[inline]
    pub(super) fn in_class(&mut self, register: VirtReg, class: ClassId) -> VirtReg {
        if self.code.classes[register] == class || self.code.constrain(register, class) {
            register
        } else {
            self.copy(register.into(), class)
        }
    }

    pub(super) fn copy(&mut self, source: Operand, class: ClassId) -> VirtReg {
        let copy = self.code.new_register(class);
        self.code.emit(Opcode::COPY, self.line, &[copy.into(), source]);
        copy
    }

    /// The usual class for a value's type.
    pub(super) fn class_of(&self, value: Value) -> Result<ClassId> {
        let ty = self.context.ty(value);
        let missing = || Error::new(self.line, format_args!("no register class holds `{ty}`"));
        self.context.tables.class_of(ty).ok_or_else(missing)
    }

    /// Notes the last instruction, and the pattern behind it.
    #[cold]
    fn trace(&mut self, pattern: u32) {
        let (Some(out), Some(&inst)) = (&mut self.observer.trace, self.code.insts.last()) else {
            return;
        };
        let pattern = self.context.tables.pattern(pattern as usize);
        let mut text = String::new();
        Printer::new(self.context.unit.module, self.code, &mut text).listed_instruction(inst);
        let mut printer = Printer::new(self.context.unit.module, self.code, out);
        let line = self.code.inlined_lines.original(inst.line);
        writeln!(printer, "  line {:<4} {text:<47} ; {pattern}", line.0);
    }
}

fn exit_of(function: &Function, block: Block) -> Exit {
    match function.last(block).map(|last| function[last]) {
        Some(Operation { op: Op::IndirectBr, attr: Attr::JumpTable(_), .. }) => Exit::Table,
        Some(Operation { op: Op::IndirectBr, .. }) => Exit::Computed,
        _ => Exit::Direct,
    }
}

/// Whether an instruction of the rule may leave something for a later one other than in a temporary.
#[inline]
fn passes_physical_values(tables: &'static Tables, emits: &[Emit]) -> bool {
    let [earlier @ .., _] = emits else { return false };
    earlier.iter().any(|emit| {
        matches!(tables[emit.defs], [] | [Dest::Physical(_)])
            || !tables.instruction(emit.opcode).implicit_defs().is_empty()
    })
}

fn reads_physical(tables: &'static Tables, emit: &Emit) -> bool {
    let varies = |register| tables.cpu.is_none_or(|cpu| !cpu.constant_registers.contains(register));
    !tables.instruction(emit.opcode).implicit_uses().is_empty()
        || tables[emit.uses]
            .iter()
            .any(|source| matches!(source, Source::Physical(it) if varies(it)))
}

/// Whether it only puts a constant in a temporary, as `(LI 0)` in a result does.
fn makes_constant(tables: &'static Tables, emit: &Emit) -> bool {
    let info = tables.instruction(emit.opcode);
    let effects = InstFlags::MAY_LOAD | InstFlags::MAY_STORE | InstFlags::SIDE_EFFECTS;
    matches!(tables[emit.defs], [Dest::Temporary(_)])
        && !info.flags.intersects(effects)
        && info.implicit_uses().is_empty()
        && info.operands().iter().skip(1).all(|operand| operand.class.is_none())
        && !emit.opcode.is_builtin()
}
