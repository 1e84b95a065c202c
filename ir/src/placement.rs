//! Blocks, and the order of instructions in them: a doubly linked list for each.

use std::iter::successors;

use cranelift_entity::{EntityRef, Keys};

use crate::function::BlockData;
use crate::{Attr, Block, Function, Op, Operation, Type, Value};

impl Function {
    /// Adds an empty block. The first is the entry.
    pub fn add_block(&mut self) -> Block {
        let block = Block::new(self.blocks.len());
        let label = self.add(Operation::new(Op::Label, Type::LABEL).with(Attr::Block(block)), &[]);
        self.blocks.push(BlockData { label, first: None.into(), last: None.into() });
        block
    }

    /// How many blocks there are, reachable or not.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Every block ever added. Blocks have no order but the one that their branches give.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        Keys::with_len(self.blocks.len())
    }

    /// The value that names a block in branches and phis.
    #[inline]
    pub fn label(&self, block: Block) -> Value {
        self.blocks[block.index()].label
    }

    /// The block that a label names.
    #[inline]
    pub fn labelled(&self, label: Value) -> Option<Block> {
        if let Attr::Block(block) = self[label].attr { Some(block) } else { None }
    }

    /// The block that an instruction is in.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.values[value.index()].block.expand()
    }

    /// A block's first instruction.
    #[inline]
    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block.index()].first.expand()
    }

    /// A block's last instruction: its terminator, once it is complete.
    #[inline]
    pub fn last(&self, block: Block) -> Option<Value> {
        self.blocks[block.index()].last.expand()
    }

    /// The instruction after this one in its block.
    #[inline]
    pub fn next(&self, inst: Value) -> Option<Value> {
        self.values[inst.index()].next.expand()
    }

    /// The instruction before this one in its block.
    #[inline]
    pub fn previous(&self, inst: Value) -> Option<Value> {
        self.values[inst.index()].previous.expand()
    }

    /// A block's instructions, in order.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> {
        successors(self.first(block), |&inst| self.next(inst))
    }

    /// The phis that open a block.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> {
        self.insts(block).take_while(|&inst| self[inst].op == Op::Phi)
    }

    /// The values that a phi chooses among, each with the block it comes from.
    #[inline]
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Value, Block)> {
        let pairs = self.args(phi).chunks_exact(2);
        pairs.filter_map(|pair| Some((pair[0], self.labelled(pair[1])?)))
    }

    /// Where a block's terminator may go, with repeats.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        let args = match self.last(block) {
            Some(last) if self[last].op.is_terminator() => self.args(last),
            _ => &[],
        };
        args.iter().filter_map(|&arg| self.labelled(arg))
    }

    /// Places a value, which is in no block, at the end of `block`.
    #[inline]
    pub fn append(&mut self, block: Block, value: Value) {
        debug_assert!(self.block_of(value).is_none(), "{value} is placed already");
        let ends = &mut self.blocks[block.index()];
        let previous = std::mem::replace(&mut ends.last, value.into());
        match previous.expand() {
            Some(previous) => self.values[previous.index()].next = value.into(),
            None => ends.first = value.into(),
        }
        let data = &mut self.values[value.index()];
        data.block = block.into();
        data.previous = previous;
    }

    /// Adds an instruction at the end of `block`.
    #[inline]
    pub(crate) fn emit(&mut self, block: Block, operation: Operation, args: &[Value]) -> Value {
        let inst = self.add(operation, args);
        self.append(block, inst);
        inst
    }

    /// Places a value, which is in no block, at the start of `block`.
    pub fn prepend(&mut self, block: Block, value: Value) {
        self.link(block, None, value, self.first(block));
    }

    /// Places a value, which is in no block, before an instruction.
    pub fn insert_before(&mut self, inst: Value, value: Value) {
        let block = self.block_of(inst).expect("only an instruction has a place before it");
        self.link(block, self.previous(inst), value, Some(inst));
    }

    /// Takes a value out of its block, if it is in one.
    #[inline]
    pub fn remove(&mut self, value: Value) {
        let data = &mut self.values[value.index()];
        if let Some(block) = data.block.take() {
            let previous = data.previous.take();
            let next = data.next.take();
            self.join(block, previous, next);
        }
    }

    #[inline]
    fn link(&mut self, block: Block, previous: Option<Value>, value: Value, next: Option<Value>) {
        debug_assert!(self.block_of(value).is_none(), "{value} is placed already");
        self.values[value.index()].block = block.into();
        self.join(block, previous, Some(value));
        self.join(block, Some(value), next);
    }

    /// Makes neighbours of two instructions, where `None` is an end of the block.
    #[inline]
    fn join(&mut self, block: Block, earlier: Option<Value>, later: Option<Value>) {
        match earlier {
            Some(earlier) => self.values[earlier.index()].next = later.into(),
            None => self.blocks[block.index()].first = later.into(),
        }
        match later {
            Some(later) => self.values[later.index()].previous = earlier.into(),
            None => self.blocks[block.index()].last = earlier.into(),
        }
    }
}
