//! A function of machine instructions, and how a pass rewrites one.

use std::mem;
use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;
use tablewright_ir::{Block, EntityRef, Error, Line, Location, Module, PrimaryMap, Result};
use tablewright_ir::{Slot, SlotId, SymbolId};

use super::{Control, Operand, VirtReg, numbering, phis};
use crate::cpu::{FrameRecord, KnownLines};
use crate::inlined::InlinedLines;
use crate::tables::{ClassId, InstFlags, InstInfo, Opcode, PhysReg, Tables};

bitflags::bitflags! {
    /// What selection knows of an instruction's place.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Marks: u8 {
        /// It is the first of its rule.
        const STARTS_RULE = 1;
        /// Its rule is for one of the target's own nodes.
        const OF_NODE = 1 << 1;
        /// It helps to make a constant or an address, and reads no physical register.
        const CONSTANT = 1 << 2;
        /// It is part of the branch or return that ends its block, as a comparison may be.
        const ENDS_BLOCK = 1 << 3;
        /// It overwrites the registers that a callee need not save.
        const CALLS = 1 << 4;
        /// It leaves the function for good, so the frame must be gone by then.
        const RETURNS = 1 << 5;
        /// It writes its results before it has read its operands.
        const EARLY_CLOBBER = 1 << 6;
        /// It was added after selection, to move a value or to find a stack object.
        const INSERTED = 1 << 7;
    }
}

/// How much of a frame there is as an instruction starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FrameStage {
    Absent,
    /// The stack pointer has made room for the saved registers.
    Reserved,
    Saved,
    #[default]
    Complete,
}

/// How a block chooses among its successors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Exit {
    /// By naming them.
    #[default]
    Direct,
    /// By a table that lists them.
    Table,
    /// By an address that the program has taken.
    Computed,
}

/// A machine instruction. Its operands, results first, are kept by its function.
#[derive(Clone, Copy, Debug)]
pub struct MachineInst {
    /// The instruction.
    pub opcode: Opcode,
    /// The line of IR that it came from.
    pub line: Line,
    pub(crate) marks: Marks,
    pub(crate) stage: FrameStage,
    pub(crate) first_operand: u32,
    operand_count: u32,
}

impl MachineInst {
    /// An instruction whose operands are these of its function's.
    #[inline]
    pub(crate) fn new(opcode: Opcode, line: Line, operands: Range<usize>) -> Self {
        Self {
            opcode,
            line,
            marks: Marks::empty(),
            stage: FrameStage::default(),
            first_operand: operands.start as u32,
            operand_count: (operands.end - operands.start) as u32,
        }
    }

    #[inline]
    pub(crate) fn operand_range(self) -> Range<usize> {
        let first = self.first_operand as usize;
        first..first + self.operand_count as usize
    }
}

/// A basic block of machine instructions: phis, the rest, then terminators.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MachineBlock {
    /// Its name in [`Operand::Block`].
    pub id: Block,
    /// Its instructions, as a range of [`MachineFunction::insts`].
    pub insts: Range<usize>,
    /// Where it may go. With two, the first is where its conditional branch goes when taken.
    pub successors: SmallVec<[Block; 2]>,
    pub(crate) exit: Exit,
    /// About how often it runs for each call of its function. Only a `Cpu` has this worked out.
    pub(crate) frequency: f32,
    /// With two successors, how likely the first is.
    pub(crate) first_share: f32,
}

impl MachineBlock {
    /// A block that has no instructions yet.
    pub(crate) fn new(id: Block, successors: &[Block]) -> Self {
        let (frequency, first_share) = (1.0, 0.5);
        Self {
            id,
            insts: 0..0,
            successors: SmallVec::from_slice(successors),
            exit: Exit::Direct,
            frequency,
            first_share,
        }
    }

    /// The block, leaving one that has no successors.
    pub(crate) fn take(&mut self) -> Self {
        mem::replace(self, Self::new(self.id, &[]))
    }

    /// About how often it goes to the successor at this position.
    pub(crate) fn edge_frequency(&self, successor: usize) -> f32 {
        self.frequency
            * match (self.successors.len(), successor) {
                (2, 0) => self.first_share,
                (2, _) => 1.0 - self.first_share,
                (count, _) => 1.0 / count as f32,
            }
    }
}

/// A function in machine SSA form, with virtual registers.
///
/// The source of a `PHI` is a virtual register, a number or [`Operand::Undef`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MachineFunction {
    /// The function that this is the code of.
    pub symbol: SymbolId,
    /// The target's tables.
    pub tables: &'static Tables,
    /// The blocks, in the order of the output. A block comes after those that dominate it.
    pub blocks: Vec<MachineBlock>,
    /// One more than the greatest index of a [`Block`]: the size of a side table.
    pub block_limit: usize,
    /// The instructions of all blocks, in order.
    pub insts: Vec<MachineInst>,
    /// The class of each virtual register.
    pub classes: PrimaryMap<VirtReg, ClassId>,
    /// The stack objects.
    pub slots: PrimaryMap<SlotId, Slot>,
    /// The blocks as nested ifs and loops, if the target
    /// [needs structure](crate::Target::NEEDS_STRUCTURE).
    pub structure: Vec<Control>,
    /// The physical registers that hold a value on entry.
    pub live_ins: Vec<PhysReg>,
    /// The physical registers whose value matters on exit.
    pub live_outs: Vec<PhysReg>,
    /// The physical registers that must not be allocated.
    pub reserved: Vec<PhysReg>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) inlined_lines: InlinedLines,
    /// What unwind tables say of a `Cpu`'s frame.
    pub(crate) frame: FrameRecord,
    /// What a `Cpu` has written of earlier functions.
    pub(crate) known_lines: KnownLines,
    /// The first error of a pass or a printer that cannot return one.
    pub(crate) fault: OnceLock<Error>,
    /// Whether any instruction of the target has `Defs`.
    pub(crate) writes_implicitly: bool,
    spare_insts: Vec<MachineInst>,
    spare_blocks: Vec<MachineBlock>,
    pub(super) use_counts: Vec<u32>,
    pub(super) numbering: numbering::Numbering,
    pub(super) phi_eliminator: phis::Eliminator,
}

impl MachineFunction {
    /// A function with no blocks.
    pub fn new(tables: &'static Tables) -> Self {
        Self {
            symbol: SymbolId::new(0),
            tables,
            blocks: Vec::new(),
            block_limit: 0,
            insts: Vec::new(),
            classes: PrimaryMap::new(),
            slots: PrimaryMap::new(),
            structure: Vec::new(),
            live_ins: Vec::new(),
            live_outs: Vec::new(),
            reserved: Vec::new(),
            operands: Vec::new(),
            inlined_lines: InlinedLines::default(),
            frame: FrameRecord::default(),
            known_lines: KnownLines::default(),
            fault: OnceLock::new(),
            writes_implicitly: !tables.pools.implicit.is_empty()
                && tables.instructions.iter().any(|it| !it.implicit_defs.is_empty()),
            spare_insts: Vec::new(),
            spare_blocks: Vec::new(),
            use_counts: Vec::new(),
            numbering: numbering::Numbering::default(),
            phi_eliminator: phis::Eliminator::default(),
        }
    }

    /// Empties the function, keeping its memory, to hold the code of `symbol`.
    pub fn reset(&mut self, symbol: SymbolId) {
        self.symbol = symbol;
        self.block_limit = 0;
        self.blocks.clear();
        self.insts.clear();
        self.classes.clear();
        self.slots.clear();
        self.structure.clear();
        self.live_ins.clear();
        self.live_outs.clear();
        self.reserved.clear();
        self.operands.clear();
        self.numbering.clear();
        self.inlined_lines.clear();
        self.fault.take();
    }

    /// Makes room for about this many more instructions.
    pub(crate) fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.spare_insts.clear();
        self.spare_insts.reserve(insts);
        self.operands.reserve(3 * insts);
    }

    /// Where in the source a line of this code came from, and then each call that it was inlined
    /// at, innermost first.
    #[doc(hidden)]
    pub fn places<'a>(&self, module: &'a Module, line: Line) -> impl Iterator<Item = &'a Location> {
        self.inlined_lines.places(&module.source, line)
    }

    /// Makes the function fail once `emit_function` is done.
    pub(crate) fn fail(&self, error: Error) {
        self.fault.get_or_init(|| error);
    }

    /// The description of an instruction.
    #[inline]
    pub fn info(&self, inst: MachineInst) -> InstInfo {
        self.tables.instruction(inst.opcode)
    }

    /// An instruction's operands.
    #[inline]
    pub fn operands(&self, inst: MachineInst) -> &[Operand] {
        &self.operands[inst.operand_range()]
    }

    /// An instruction's operands, to be changed in place.
    #[inline]
    pub fn operands_mut(&mut self, inst: MachineInst) -> &mut [Operand] {
        &mut self.operands[inst.operand_range()]
    }

    /// How many of an instruction's operands are results.
    #[inline]
    pub fn def_count(&self, inst: MachineInst) -> usize {
        if inst.opcode == Opcode::INLINEASM {
            let operands = self.operands(inst).iter();
            operands.take_while(|operand| !matches!(operand, Operand::Asm(_))).count()
        } else {
            self.info(inst).defs.into()
        }
    }

    /// An instruction's results.
    #[inline]
    pub fn defs(&self, inst: MachineInst) -> &[Operand] {
        &self.operands(inst)[..self.def_count(inst)]
    }

    /// An instruction's operands other than its results.
    #[inline]
    pub fn uses(&self, inst: MachineInst) -> &[Operand] {
        &self.operands(inst)[self.def_count(inst)..]
    }

    /// What a `PHI` chooses among, each with the block that it comes from.
    pub fn incoming(&self, phi: MachineInst) -> impl Iterator<Item = (Operand, Block)> {
        let pairs = self.operands(phi)[1..].chunks_exact(2);
        pairs.filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// A block's instructions.
    #[inline]
    pub fn block_insts(&self, block: &MachineBlock) -> &[MachineInst] {
        &self.insts[block.insts.clone()]
    }

    /// How many of `insts` come before the terminators that end them, and before whatever was
    /// selected together with those, such as a comparison.
    pub fn before_terminators(&self, insts: &[MachineInst]) -> usize {
        let is_ordinary = |&inst: &MachineInst| {
            !inst.marks.contains(Marks::ENDS_BLOCK)
                && !self.info(inst).flags.contains(InstFlags::TERMINATOR)
        };
        insts.iter().rposition(is_ordinary).map_or(0, |last| last + 1)
    }

    /// A new virtual register.
    #[inline]
    pub fn new_register(&mut self, class: ClassId) -> VirtReg {
        self.classes.push(class)
    }

    /// Narrows a register's class to lie within `class`. Fails if neither class holds the other.
    #[inline]
    pub fn constrain(&mut self, register: VirtReg, class: ClassId) -> bool {
        let current = self.classes[register];
        if self.tables.is_within(current, class) {
            return true;
        }
        let narrows = self.tables.is_within(class, current);
        if narrows {
            self.classes[register] = class;
        }
        narrows
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn new_inst(
        &mut self,
        opcode: impl Into<Opcode>,
        line: Line,
        operands: &[Operand],
    ) -> MachineInst {
        let first = self.operands.len();
        self.operands.extend_from_slice(operands);
        MachineInst::new(opcode.into(), line, first..self.operands.len())
    }

    /// Adds an instruction to the block that is being built or rewritten.
    #[inline]
    pub fn emit(&mut self, opcode: impl Into<Opcode>, line: Line, operands: &[Operand]) {
        let inst = self.new_inst(opcode, line, operands);
        self.insts.push(inst);
    }

    /// Adds an existing instruction to the block that is being rewritten.
    #[inline]
    pub fn keep(&mut self, inst: MachineInst) {
        self.insts.push(inst);
    }

    /// Makes a block of the instructions that were emitted since the last one.
    pub fn end_block(&mut self, id: Block, successors: &[Block]) {
        self.end_block_as(MachineBlock::new(id, successors));
        self.block_limit = self.block_limit.max(id.index() + 1);
    }

    /// As [`Self::end_block`], for a block that is otherwise like this one.
    pub(crate) fn end_block_as(&mut self, block: MachineBlock) {
        let start = self.blocks.last().map_or(0, |block| block.insts.end);
        self.blocks.push(MachineBlock { insts: start..self.insts.len(), ..block });
    }

    /// A name that no block has yet.
    pub(crate) fn new_block(&mut self) -> Block {
        self.block_limit += 1;
        Block::new(self.block_limit - 1)
    }

    /// Replaces every virtual register by the one that `new` gives for it.
    pub(crate) fn rename(&mut self, mut new: impl FnMut(VirtReg) -> VirtReg) {
        for operand in &mut self.operands {
            if let Operand::Virtual(register) = operand {
                *register = new(*register);
            }
        }
    }

    /// Likewise for the blocks that one instruction names.
    pub(crate) fn retarget(&mut self, inst: MachineInst, new: impl Fn(Block) -> Block) {
        for operand in self.operands_mut(inst) {
            if let Operand::Block(block) = operand {
                *block = new(*block);
            }
        }
    }

    /// Gives the last instruction more operands.
    pub(crate) fn append_operands(&mut self, more: impl Iterator<Item = Operand>) {
        let Some(last) = self.insts.last_mut() else { return };
        let own = last.operand_range();
        last.first_operand = self.operands.len() as u32;
        self.operands.extend_from_within(own.clone());
        // A sweep over all operands must not meet them twice.
        self.operands[own].fill(Operand::Undef);
        self.operands.extend(more);
        last.operand_count = self.operands.len() as u32 - last.first_operand;
    }

    /// Empties the function, and lets `pass` make its blocks anew from the old ones.
    pub(crate) fn rebuild(
        &mut self,
        pass: impl FnOnce(&mut Self, &mut [MachineBlock], &[MachineInst]),
    ) {
        self.spare_insts.clear();
        self.spare_blocks.clear();
        let insts = mem::replace(&mut self.insts, mem::take(&mut self.spare_insts));
        let mut blocks = mem::replace(&mut self.blocks, mem::take(&mut self.spare_blocks));
        pass(self, &mut blocks, &insts);
        self.spare_insts = insts;
        self.spare_blocks = blocks;
    }

    /// Replaces each instruction by those that `pass` [emits](Self::emit) or [keeps](Self::keep).
    pub fn rewrite(
        &mut self,
        mut pass: impl FnMut(&mut Self, MachineInst) -> Result<()>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        self.rewrite_blocks(|code, _, insts| {
            if outcome.is_ok() {
                outcome = insts.iter().try_for_each(|&inst| pass(code, inst));
            }
        });
        outcome
    }

    /// As [`Self::rewrite`], a block at a time. `pass` gets the block's position in
    /// [`Self::blocks`] and its old instructions.
    pub fn rewrite_blocks(&mut self, mut pass: impl FnMut(&mut Self, usize, &[MachineInst])) {
        self.spare_insts.clear();
        let old = mem::replace(&mut self.insts, mem::take(&mut self.spare_insts));
        for position in 0..self.blocks.len() {
            let (range, start) = (self.blocks[position].insts.clone(), self.insts.len());
            pass(self, position, &old[range]);
            self.blocks[position].insts = start..self.insts.len();
        }
        self.spare_insts = old;
    }
}
