//! Phi elimination for a target with unlimited registers.
//!
//! No edge is split. Each predecessor writes the phi's register before it branches, which is safe
//! unless the old value is still wanted on the way out of a loop. Such a phi gets a second register
//! to be written instead. A source that is computed in the predecessor is computed in place.

use std::mem;

use tablewright_ir::{EntityRef, PackedOption};

use super::{MachineFunction, MachineInst, Move, Operand, Sequencer, VirtReg};
use crate::buffers::refill;
use crate::tables::{InstFlags, Opcode};

/// A moment in the function: instruction `n` runs at `2n + 1`, and the copies before it at `2n`.
type Time = u32;

#[derive(Clone, Debug, Default)]
pub(super) struct Eliminator {
    /// Each block's position, by its index.
    positions: Vec<usize>,
    blocks: Vec<BlockFacts>,
    registers: Vec<RegisterFacts>,
    open_loops: Vec<usize>,
    /// Each with the position of its block.
    copies: Vec<(usize, Move)>,
    of_one_block: Vec<Move>,
    sequencer: Sequencer,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockFacts {
    /// When the copies for its successors run.
    copy_time: Time,
    /// The position of the last block that branches back to it.
    last_latch: Option<usize>,
    /// The closest block, up to here, that is branched back to from here on.
    loop_header: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
struct RegisterFacts {
    defined_by: u32,
    last_use: Time,
    /// The register that takes its place.
    renamed: PackedOption<VirtReg>,
    /// For a phi's result, the register that the predecessors write, if it is another.
    stand_in: PackedOption<VirtReg>,
}

impl MachineFunction {
    /// Takes the function out of SSA form: replaces each `PHI` by `COPY` instructions in its block's
    /// predecessors, and [resolves ties](Self::resolve_ties).
    ///
    /// If a copy that overwrites a physical register has no place where that is harmless, the
    /// function fails once `emit_function` returns.
    pub fn eliminate_phis(&mut self) {
        let opens_with_phi = |block| self.block_insts(block).first().is_some_and(is_phi);
        if self.blocks.iter().any(opens_with_phi) {
            let mut eliminator = mem::take(&mut self.phi_eliminator);
            eliminator.run(self);
            self.phi_eliminator = eliminator;
        }
        self.resolve_ties();
    }
}

fn is_phi(inst: &MachineInst) -> bool {
    inst.opcode == Opcode::PHI
}

impl Eliminator {
    fn run(&mut self, code: &mut MachineFunction) {
        self.survey_blocks(code);
        self.survey_registers(code);
        self.copies.clear();
        for header in 0..code.blocks.len() {
            for index in code.blocks[header].insts.clone() {
                if !is_phi(&code.insts[index]) {
                    break;
                }
                self.plan_copies(code, header, code.insts[index]);
            }
        }
        code.rename(|register| self.renamed(register));
        self.insert_copies(code);
    }

    fn survey_blocks(&mut self, code: &MachineFunction) {
        refill(&mut self.positions, code.block_limit, usize::MAX);
        self.blocks.clear();
        for (position, block) in code.blocks.iter().enumerate() {
            self.positions[block.id.index()] = position;
            let end = block.insts.start + code.before_terminators(code.block_insts(block));
            self.blocks.push(BlockFacts { copy_time: 2 * end as Time, ..BlockFacts::default() });
            for successor in &block.successors {
                if let Some(earlier) = self.blocks.get_mut(self.positions[successor.index()]) {
                    earlier.last_latch = Some(position);
                }
            }
        }
        self.open_loops.clear();
        for position in 0..self.blocks.len() {
            self.open_loops.push(position);
            let has_ended = |header: &mut usize| self.blocks[*header].last_latch < Some(position);
            while self.open_loops.pop_if(has_ended).is_some() {}
            self.blocks[position].loop_header = self.open_loops.last().copied();
        }
    }

    fn survey_registers(&mut self, code: &MachineFunction) {
        refill(&mut self.registers, code.classes.len(), RegisterFacts::default());
        for (index, &inst) in (0..).zip(&code.insts) {
            let (defs, uses) = code.operands(inst).split_at(code.def_count(inst));
            for def in defs {
                if let Operand::Virtual(def) = def {
                    self.registers[def.index()].defined_by = index;
                }
            }
            if is_phi(&inst) {
                for (source, from) in code.incoming(inst) {
                    self.note_use(source, self.blocks[self.positions[from.index()]].copy_time);
                }
            } else {
                uses.iter().for_each(|&operand| self.note_use(operand, 2 * index + 1));
            }
        }
    }

    #[inline]
    fn note_use(&mut self, operand: Operand, time: Time) {
        if let Operand::Virtual(register) = operand {
            let last_use = &mut self.registers[register.index()].last_use;
            *last_use = time.max(*last_use);
        }
    }

    /// Whether the result of a phi in `header` is certainly not read after `time`, in `block`,
    /// until the phi runs again.
    fn is_dead(&self, result: VirtReg, header: usize, block: usize, time: Time) -> bool {
        block < header
            || self.blocks[block].loop_header == Some(header)
                && self.registers[result.index()].last_use <= time
    }

    fn plan_copies(&mut self, code: &mut MachineFunction, header: usize, phi: MachineInst) {
        let Operand::Virtual(result) = code.operands(phi)[0] else { return };
        let is_written_directly = code.incoming(phi).all(|(_, from)| {
            let block = self.positions[from.index()];
            let BlockFacts { copy_time, .. } = self.blocks[block];
            code.blocks[block].successors.len() == 1
                || self.is_dead(result, header, block, copy_time)
        });
        let mut dest = result;
        if !is_written_directly {
            dest = code.new_register(code.classes[result]);
            self.registers.push(RegisterFacts::default());
            self.registers[result.index()].stand_in = dest.into();
        }
        for (source, from) in code.incoming(phi).filter(|(source, _)| *source != Operand::Undef) {
            let block = self.positions[from.index()];
            if let Operand::Virtual(source) = source
                && let Some(time) = self.renaming_time(code, source, block)
                && code.classes[source] == code.classes[dest]
                && (dest != result || self.is_dead(result, header, block, time))
            {
                self.registers[source.index()].renamed = dest.into();
            } else {
                self.copies.push((block, Move { dest, source, line: phi.line }));
            }
        }
    }

    /// When `source` is computed, if it lives only in `block` and may take another's register.
    fn renaming_time(&self, code: &MachineFunction, source: VirtReg, block: usize) -> Option<Time> {
        let RegisterFacts { defined_by, last_use, renamed, .. } = self.registers[source.index()];
        let insts = &code.blocks[block].insts;
        let is_local = insts.contains(&(defined_by as usize)) && last_use <= 2 * insts.end as Time;
        let inst = *code.insts.get(defined_by as usize)?;
        let is_renamable = is_local && renamed.is_none() && reads_before_writing(code, inst);
        (is_renamable && code.defs(inst) == [source.into()]).then_some(2 * defined_by + 1)
    }

    #[inline]
    fn renamed(&self, register: VirtReg) -> VirtReg {
        self.registers[register.index()].renamed.expand().unwrap_or(register)
    }

    fn insert_copies(&mut self, code: &mut MachineFunction) {
        let mut copies = mem::take(&mut self.copies);
        for (_, copy) in &mut copies {
            if let Operand::Virtual(source) = &mut copy.source {
                *source = self.renamed(*source);
            }
        }
        copies.retain(|(_, copy)| copy.source != copy.dest.into());
        copies.sort_unstable_by_key(|&(block, copy)| (block, copy.dest));
        let mut rest = &copies[..];
        code.rewrite_blocks(|code, position, insts| {
            let (phis, insts) =
                insts.split_at(insts.iter().take_while(|inst| is_phi(inst)).count());
            for &phi in phis {
                let result = code.operands(phi)[0];
                let facts = result.as_virtual().map(|result| self.registers[result.index()]);
                if let Some(stand_in) = facts.and_then(|facts| facts.stand_in.expand()) {
                    code.emit(Opcode::COPY, phi.line, &[result, stand_in.into()]);
                }
            }
            let (body, terminators) = insts.split_at(code.before_terminators(insts));
            code.insts.extend_from_slice(body);
            let count = rest.iter().take_while(|(block, _)| *block == position).count();
            let own = rest.split_off(..count).unwrap_or_default();
            self.of_one_block.clear();
            self.of_one_block.extend(own.iter().map(|&(_, copy)| copy));
            self.sequencer.emit(code, &mut self.of_one_block);
            code.insts.extend_from_slice(terminators);
        });
        self.copies = copies;
    }
}

/// Whether an instruction's result may be the register of one of its operands.
fn reads_before_writing(code: &MachineFunction, inst: MachineInst) -> bool {
    let info = code.info(inst);
    (inst.opcode == Opcode::COPY || !inst.opcode.is_builtin())
        && !info.flags.intersects(InstFlags::TIED | InstFlags::EARLY_CLOBBER)
}
