//! A function, with its jump tables and its constants.

use smallvec::SmallVec;
use tablewright_ir::{Block, EntityRef, Error, Result};

use super::lines::{KnownLines, Shape, is_plain};
use super::number_directive;
use super::sections::{self, Contents};
use super::symbols::{self, Kind};
use super::unwind::Unwinder;
use crate::Cpu;
use crate::machine::{Exit, MachineInst, Operand, Place, Printer};
use crate::tables::Opcode;
use crate::tables::cpu::{CpuInfo, Statement, WriteInstruction, Written};

struct Writer<'a, T> {
    target: &'a T,
    cpu: &'static CpuInfo,
    printer: Printer<'a>,
    known: &'a mut KnownLines,
    /// The text of the current instruction's addresses.
    expressions: String,
    labels_made: u32,
}

pub fn function<'a>(
    target: &'a impl Cpu,
    cpu: &'static CpuInfo,
    known: &'a mut KnownLines,
    printer: Printer<'a>,
) -> Result<()> {
    let Printer { module, code, .. } = printer;
    let mut writer =
        Writer { target, cpu, printer, known, expressions: String::new(), labels_made: 0 };
    let symbol = &module.symbols[code.symbol];
    let attributes = &module.callable(code.symbol).expect("only functions are compiled").attributes;
    let out = &mut *writer.printer.out;
    sections::switch(symbol.section.as_deref().unwrap_or(".text"), Contents::CODE, out);
    sections::align(attributes.align.map_or(1, |it| it.bytes()).max(cpu.function_alignment), out);
    symbols::declare(symbol, Kind::Function, out);
    symbols::define(symbol, out);
    let may_be_unwound = attributes.unwind_table || !attributes.no_unwind;
    writer.body((cpu.has_unwind_tables && may_be_unwound).then(|| Unwinder::new(cpu, code)))?;
    symbols::end_function(symbol, writer.printer.out);
    writer.jump_tables();
    writer.constants();
    Ok(())
}

impl<T: Cpu> Writer<'_, T> {
    fn body(&mut self, mut unwinder: Option<Unwinder<'_>>) -> Result<()> {
        let code = self.printer.code;
        let is_labelled = self.name_labels();
        unwinder.iter().for_each(|_| self.printer.text("\t.cfi_startproc\n"));
        for block in &code.blocks {
            if is_labelled[block.id.index()] {
                self.label(Operand::Block(block.id));
            }
            for &inst in code.block_insts(block) {
                if let Some(unwinder) = &mut unwinder {
                    unwinder.enter(inst.stage, &mut self.printer);
                }
                self.instruction(inst)?;
            }
        }
        unwinder.iter().for_each(|_| self.printer.text("\t.cfi_endproc\n"));
        Ok(())
    }

    /// Defines the symbols of `blockaddress`, and tells which blocks need a label.
    fn name_labels(&mut self) -> Vec<bool> {
        let Printer { module, code, .. } = self.printer;
        let mut is_labelled = vec![false; code.block_limit];
        let mut has_code = vec![false; code.block_limit];
        for block in &code.blocks {
            has_code[block.id.index()] = true;
            let named = code.block_insts(block).iter().flat_map(|&inst| code.operands(inst));
            let listed = block.successors.iter().copied().filter(|_| block.exit != Exit::Direct);
            named
                .filter_map(|operand| operand.as_block())
                .chain(listed)
                .for_each(|it| is_labelled[it.index()] = true);
        }
        let mut labels =
            module.body(code.symbol).map(|body| body.labels.clone()).unwrap_or_default();
        labels.sort_unstable();
        labels.dedup();
        for (symbol, block) in labels {
            let is_reachable = has_code.get(block.index()) == Some(&true);
            let block = if is_reachable { block } else { Block::ENTRY };
            is_labelled[block.index()] = true;
            self.printer.text("\t.set\t");
            self.printer.plain_operand(Operand::Symbol(symbol));
            self.printer.text(", ");
            self.printer.plain_operand(Operand::Block(block));
            self.printer.text("\n");
        }
        is_labelled
    }

    fn label(&mut self, name: Operand) {
        self.printer.whole_address(name);
        self.printer.text(":\n");
    }

    #[inline]
    fn instruction(&mut self, inst: MachineInst) -> Result<()> {
        if let Some(write) = self.cpu.write.filter(|_| inst.opcode != Opcode::INLINEASM) {
            let code = self.printer.code;
            // A call also lists the registers of its arguments.
            let all = code.operands(inst);
            let operands = all.get(..code.info(inst).operands().len()).unwrap_or(all);
            let shape = Shape::of(inst.opcode, operands);
            if let Some((shape, address)) = shape
                && let Some([before, after]) = self.known.recall(shape)
            {
                self.printer.out.push_str(before);
                if let Some(address) = address {
                    self.printer.whole_address(address);
                    self.printer.text(after);
                }
                return Ok(());
            }
            let (start, labels_made) = (self.printer.out.len(), self.labels_made);
            if self.by_assembler(write, inst, operands)? {
                if let Some((shape, _)) = shape
                    && self.labels_made == labels_made
                {
                    self.known.remember(shape, &self.printer.out[start..], &self.expressions);
                }
                return Ok(());
            }
        }
        self.printer.text("\t");
        self.printer.instruction(self.target, inst);
        self.printer.text("\n");
        Ok(())
    }

    /// Tells whether the assembler knows the instruction.
    fn by_assembler(
        &mut self,
        write: WriteInstruction,
        inst: MachineInst,
        operands: &[Operand],
    ) -> Result<bool> {
        let Printer { module, code, .. } = self.printer;
        self.expressions.clear();
        let mut ends = SmallVec::<[usize; 2]>::new();
        for &operand in operands.iter().filter(|&&operand| !is_plain(operand)) {
            Printer::new(module, code, &mut self.expressions).whole_address(operand);
            ends.push(self.expressions.len());
        }
        let (mut ends, mut start) = (ends.into_iter(), 0);
        let written = operands.iter().map(|&operand| match operand {
            Operand::Physical(register) => Written::Register(register),
            Operand::Int(number) => Written::Number(number),
            Operand::Float(_, bits) => Written::Number(bits as i64),
            _ => {
                let end = ends.next().unwrap_or(start);
                Written::Expression {
                    text: &self.expressions[std::mem::replace(&mut start, end)..end],
                    modifier: operand.modifier(),
                }
            }
        });
        let written: SmallVec<[_; 6]> = written.collect();
        let mut new_label = || {
            self.labels_made += 1;
            format!(".L{}_p{}", code.symbol.index(), self.labels_made)
        };
        let statement = Statement {
            features: self.target.features(),
            opcode: inst.opcode,
            operands: &written,
            new_label: &mut new_label,
        };
        write(statement, self.printer.out).map_err(|problem| Error::new(inst.line, problem))
    }

    fn jump_tables(&mut self) {
        let bytes = (self.cpu.table_entry().bits() / 8).into();
        for block in self.printer.code.blocks.iter().filter(|block| block.exit == Exit::Table) {
            let table = Place::JumpTable(block.id).into();
            sections::switch(".rodata", Contents::CONSTANT, self.printer.out);
            sections::align(bytes, self.printer.out);
            self.label(table);
            for &entry in &block.successors {
                self.printer.text(number_directive(bytes).unwrap_or_default());
                self.printer.plain_operand(Operand::Block(entry));
                if self.cpu.is_position_independent {
                    self.printer.text("-");
                    self.printer.plain_operand(table);
                }
                self.printer.text("\n");
            }
        }
    }

    fn constants(&mut self) {
        let pooled = self.printer.code.operands.iter().filter_map(|&operand| match operand {
            Operand::Pooled { bits, bytes, .. } => Some((bytes, bits)),
            _ => None,
        });
        let mut pooled: Vec<_> = pooled.collect();
        pooled.sort_unstable();
        pooled.dedup();
        for alike in pooled.chunk_by(|first, second| first.0 == second.0) {
            let size = u64::from(alike[0].0).next_power_of_two();
            // A linker keeps one of each.
            writeln!(self.printer, "\t.section\t.rodata.cst{size},\"aM\",@progbits,{size}");
            sections::align(size, self.printer.out);
            for &(bytes, bits) in alike {
                self.label(Operand::Pooled { bits, bytes, modifier: None });
                writeln!(self.printer, "{}{bits:#x}", number_directive(size).unwrap_or_default());
            }
        }
    }
}
