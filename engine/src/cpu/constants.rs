//! Selection makes a constant in each block that needs it. This takes constants out of loops, and
//! names a register that always holds one, such as zero, in place of a copy of it.
//!
//! It pays no heed to how many registers there are: the allocator makes a constant again where it
//! has none to keep it in.

use rustc_hash::FxHashMap;
use tablewright_ir::{Block, EntityRef};

use super::frequency::Estimator;
use super::registers::RegisterFile;
use super::templates::Operands;
use crate::buffers::refill;
use crate::lists::Lists;
use crate::machine::{MachineFunction, MachineInst, Marks, Operand, VirtReg};
use crate::tables::{ClassId, Opcode, PhysReg};

#[derive(Default)]
pub(super) struct Placer {
    registers: Vec<Facts>,
    hoisted: Lists<MachineInst>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    is_constant: bool,
    /// The register that it is a copy of.
    original: Option<PhysReg>,
    usage: Usage,
    /// If it has left its block, the register that holds it now, which may be itself.
    moved_to: Option<VirtReg>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    #[default]
    Unused,
    /// Keeping it would only turn the making of it into a copy.
    Copied,
    Computed,
}

impl Placer {
    pub fn run(&mut self, code: &mut MachineFunction, file: &RegisterFile, estimator: &Estimator) {
        refill(&mut self.registers, code.classes.len(), Facts::default());
        for &inst in code.insts.iter().filter(|&&inst| file.makes_constant(code, inst)) {
            if let [Operand::Virtual(result), ref uses @ ..] = *code.operands(inst) {
                let original = uses
                    .first()
                    .filter(|_| inst.opcode == Opcode::COPY)
                    .and_then(|it| it.as_physical());
                self.registers[result.index()] =
                    Facts { is_constant: true, original, ..Facts::default() };
            }
        }
        for index in 0..code.insts.len() {
            self.note_uses(code, code.insts[index], file);
        }
        self.hoist(code, estimator);
        self.rewrite(code);
    }

    fn note_uses(&mut self, code: &mut MachineFunction, inst: MachineInst, file: &RegisterFile) {
        let infos = code.info(inst).operands();
        let first_use = code.def_count(inst);
        for (position, operand) in code.operands_mut(inst).iter_mut().enumerate().skip(first_use) {
            let Operand::Virtual(register) = *operand else { continue };
            let facts = &mut self.registers[register.index()];
            let class = || infos.get(position).filter(|info| info.tied_to.is_none())?.class;
            match facts.original {
                Some(original)
                    if inst.opcode == Opcode::COPY
                        || class().is_some_and(|it| file.holds(it, original)) =>
                {
                    *operand = original.into();
                }
                _ if matches!(inst.opcode, Opcode::COPY | Opcode::PHI) => {
                    facts.usage = facts.usage.max(Usage::Copied)
                }
                _ => facts.usage = Usage::Computed,
            }
        }
    }

    fn hoist(&mut self, code: &MachineFunction, estimator: &Estimator) {
        self.hoisted.reset(code.block_limit);
        let mut known = FxHashMap::<(Block, ClassId, Opcode, Operands), VirtReg>::default();
        for block in &code.blocks {
            let Some(before) = estimator.before_loop(block.id) else { continue };
            for &inst in code.block_insts(block) {
                let Some(result) = self.constant(code, inst) else { continue };
                let facts = &mut self.registers[result.index()];
                if facts.usage == Usage::Computed {
                    let key = (before, code.classes[result], inst.opcode, code.uses(inst).into());
                    facts.moved_to = Some(*known.entry(key).or_insert_with(|| {
                        self.hoisted.push(before, inst);
                        result
                    }));
                }
            }
        }
    }

    #[inline]
    fn constant(&self, code: &MachineFunction, inst: MachineInst) -> Option<VirtReg> {
        let result = inst
            .marks
            .contains(Marks::CONSTANT)
            .then(|| code.defs(inst).first()?.as_virtual())??;
        self.registers[result.index()].is_constant.then_some(result)
    }

    fn rewrite(&self, code: &mut MachineFunction) {
        let stays = |code: &MachineFunction, inst| {
            let facts = self.constant(code, inst).map(|result| self.registers[result.index()]);
            facts.is_none_or(|facts| facts.usage != Usage::Unused && facts.moved_to.is_none())
        };
        code.rewrite_blocks(|code, position, insts| {
            let mut hoisted = self.hoisted.of(code.blocks[position].id).peekable();
            let ending = hoisted.peek().map_or(insts.len(), |_| code.before_terminators(insts));
            let (body, terminators) = insts.split_at(ending);
            let keep = |code: &mut MachineFunction, insts: &[MachineInst]| {
                for &inst in insts {
                    if stays(code, inst) {
                        code.keep(inst);
                    }
                }
            };
            keep(code, body);
            for mut inst in hoisted {
                inst.marks -= Marks::ENDS_BLOCK;
                code.keep(inst);
            }
            keep(code, terminators);
        });
        if self.hoisted.total() > 0 {
            code.rename(|register| self.registers[register.index()].moved_to.unwrap_or(register));
        }
    }
}
