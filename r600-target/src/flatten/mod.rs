//! Turns selected machine code into [`Code`]: the blocks become one list, and phis become copies.

mod instructions;
mod private;

use std::ops::Range;

use tablewright_engine::ir::{Block, EntityRef, Result};
use tablewright_engine::machine::{Control, MachineBlock, MachineFunction, MachineInst, Operand};
use tablewright_engine::tables::Opcode;

use crate::coalesce::PhiCopy;
use crate::code::{Code, Marker, Op, Source};
use crate::generated::Inst;
use crate::lower::Frame;
use instructions::Translator;

/// What becomes of an arm of an if that does nothing but feed the phis of a later block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BareArms {
    /// Its copies come before the branch. That saves a clause, but both ends of a copy are live there.
    Hoisted,
    Kept,
}

#[derive(Clone, Default)]
struct BlockFacts {
    position: usize,
    /// Its part of [`Flattener::moves`].
    moves: Range<usize>,
    /// It is a whole arm of an if, and does nothing but feed the phis of a later block.
    is_bare_arm: bool,
    /// Its copies were made before the branch, so it needs no code of its own.
    is_hoisted: bool,
}

/// What a block hands to one phi of its successor.
#[derive(Clone, Copy)]
struct Move {
    from: Block,
    phi: Operand,
    value: Operand,
}

#[derive(Default)]
pub struct Flattener {
    pub copies: Vec<PhiCopy>,
    values: instructions::Values,
    blocks: Vec<BlockFacts>,
    moves: Vec<Move>,
    pending: Vec<(Source, Source)>,
}

impl Flattener {
    pub fn run(
        &mut self,
        function: &MachineFunction,
        frame: &Frame,
        bare_arms: BareArms,
        code: &mut Code,
    ) -> Result<()> {
        code.reset(function.insts.len());
        self.copies.clear();
        let mut values = std::mem::take(&mut self.values);
        let mut translator = Translator::start(function, frame, code, &mut values)?;
        self.survey(&mut translator);
        if bare_arms == BareArms::Hoisted {
            self.find_bare_arms(function);
        }
        let mut steps = function.structure.iter();
        while let Some(&step) = steps.next() {
            let marker = match (step, steps.as_slice()) {
                (Control::Code(block), ahead) => {
                    self.block(&mut translator, block, ahead)?;
                    continue;
                }
                // With its first arm gone, an if has the second for its only one.
                (Control::If { .. }, &[Control::Code(arm), Control::Else, ..])
                    if self.facts(arm).is_hoisted =>
                {
                    steps.nth(1);
                    Marker::If
                }
                (Control::Else, &[Control::Code(arm), ..]) if self.facts(arm).is_hoisted => {
                    continue;
                }
                (Control::If { .. }, _) => Marker::If,
                (Control::Else, _) => Marker::Else,
                (Control::EndIf, _) => Marker::EndIf,
                (Control::Loop, _) => Marker::Loop,
                (Control::Break, _) => Marker::Break,
                (Control::EndLoop, _) => Marker::EndLoop,
            };
            translator.code.mark(marker);
        }
        self.values = values;
        Ok(())
    }

    fn facts(&self, block: Block) -> &BlockFacts {
        &self.blocks[block.index()]
    }

    fn survey(&mut self, translator: &mut Translator) {
        let function = translator.function;
        self.blocks.clear();
        self.blocks.resize(function.block_limit, BlockFacts::default());
        self.moves.clear();
        for (position, block) in function.blocks.iter().enumerate() {
            self.blocks[block.id.index()].position = position;
            for &inst in
                function.block_insts(block).iter().take_while(|inst| inst.opcode == Opcode::PHI)
            {
                let phi = function.operands(inst)[0];
                translator.declare(phi);
                self.moves.extend(function.incoming(inst).map(|(value, from)| Move {
                    from,
                    phi,
                    value,
                }));
            }
        }
        self.moves.sort_by_key(|step| step.from);
        let mut start = 0;
        for moves in self.moves.chunk_by(|a, b| a.from == b.from) {
            self.blocks[moves[0].from.index()].moves = start..start + moves.len();
            start += moves.len();
        }
    }

    fn find_bare_arms(&mut self, function: &MachineFunction) {
        for steps in function.structure.windows(3) {
            use Control::{Break, Code, Else, EndIf, If};
            if let &[If { .. } | Else, Code(id), Else | EndIf | Break] = steps {
                let block = &function.blocks[self.facts(id).position];
                let is_empty = function.before_terminators(function.block_insts(block)) == 0;
                self.blocks[id.index()].is_bare_arm = is_empty && !self.goes_back(block);
            }
        }
    }

    fn goes_back(&self, block: &MachineBlock) -> bool {
        block
            .successors
            .iter()
            .any(|&next| self.facts(next).position <= self.facts(block.id).position)
    }

    fn block(&mut self, translator: &mut Translator, id: Block, ahead: &[Control]) -> Result<()> {
        let function = translator.function;
        let block = &function.blocks[self.facts(id).position];
        let insts = function.block_insts(block);
        let (body, terminators) = insts.split_at(function.before_terminators(insts));
        translator.start_block();
        body.iter().try_for_each(|&inst| translator.instruction(inst))?;
        match (ahead.first(), terminators.first()) {
            (Some(&Control::If { taken }), Some(&branch)) => {
                self.branch(translator, block, branch, taken, ahead)
            }
            _ if self.facts(id).is_hoisted => {}
            _ => self.feed_phis(translator, id, self.goes_back(block)),
        }
        Ok(())
    }

    /// Nothing reads a later block's phis before that block, so a bare arm can feed them early.
    fn branch(
        &mut self,
        translator: &mut Translator,
        block: &MachineBlock,
        branch: MachineInst,
        mut taken: bool,
        ahead: &[Control],
    ) {
        if let Some(&arm) = block.successors.iter().find(|&&arm| self.facts(arm).is_bare_arm) {
            self.feed_phis(translator, arm, false);
            self.blocks[arm.index()].is_hoisted = true;
            taken ^= ahead[1..].starts_with(&[Control::Code(arm), Control::Else]);
        }
        let runs_if_equal = (branch.opcode == Inst::BRANCH_IF_EQUAL) == taken;
        translator
            .branch(branch, if runs_if_equal { Inst::PRED_SETE_INT } else { Inst::PRED_SETNE_INT });
    }

    fn feed_phis(&mut self, translator: &mut Translator, from: Block, is_back_edge: bool) {
        let moves = &self.moves[self.facts(from).moves.clone()];
        self.pending.clear();
        for step in moves {
            self.pending
                .extend(translator.lanes(step.phi).into_iter().zip(translator.lanes(step.value)));
        }
        let code = &mut *translator.code;
        if is_back_edge {
            // The phis change together, so one that feeds another is set aside first. They were
            // declared in a row.
            let var = |(phi, _): &(Source, Source)| phi.var().map(|var| var.index());
            let phis = self.pending.first().and_then(var)..=self.pending.last().and_then(var);
            for (phi, value) in &mut self.pending {
                if value != phi && phis.contains(&value.var().map(|var| var.index())) {
                    let aside = code.var();
                    code.push(Op::copy(aside), &[std::mem::replace(value, aside.into())]);
                }
            }
        }
        for &(phi, value) in &self.pending {
            self.copies.push(PhiCopy { op: code.ops.len() as u32, is_back_edge });
            code.push(Op::copy(phi.var().expect("a phi is a variable")), &[value]);
        }
    }
}
