//! The control-flow graph of a function's reachable blocks.

use cranelift_entity::EntityRef;

use crate::{Block, Function};

const UNREACHED: u32 = u32::MAX;

/// Edges and reverse postorder. It is a snapshot: compute it again after changing a branch.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    order: Vec<Block>,
    position: Vec<u32>,
    successors: Edges,
    predecessors: Edges,
    /// The successors that the rest was last worked out for.
    earlier_successors: Edges,
    /// For each block, the last block that was found to branch to it.
    last_sources: Vec<u32>,
    stack: Vec<(Block, u32)>,
}

/// For each block, a run of other blocks.
#[derive(Clone, Debug, Default, PartialEq)]
struct Edges {
    starts: Vec<u32>,
    blocks: Vec<Block>,
}

impl Edges {
    #[inline]
    fn of(&self, block: Block) -> &[Block] {
        &self.blocks[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

impl Cfg {
    /// The graph of a function that has an entry block.
    pub fn new(function: &Function) -> Self {
        let mut cfg = Self::default();
        cfg.compute(function);
        cfg
    }

    /// Computes the graph again, reusing memory. It costs little if no branch has changed.
    pub fn compute(&mut self, function: &Function) {
        std::mem::swap(&mut self.successors, &mut self.earlier_successors);
        self.collect_successors(function);
        if self.successors != self.earlier_successors {
            self.find_order();
            self.collect_predecessors();
        }
    }

    /// How many blocks the function had, reachable or not: the size of a side table.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.position.len()
    }

    /// The reachable blocks in reverse postorder, where a block precedes those that it dominates.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A reachable block's index in [`Self::order`].
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        let position = *self.position.get(block.index())?;
        (position != UNREACHED).then_some(position as usize)
    }

    /// Whether some path from the entry leads to the block.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block).is_some()
    }

    /// The distinct blocks that a block branches to.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.of(block)
    }

    /// The distinct reachable blocks that branch to a block, in reverse postorder.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.of(block)
    }

    fn collect_successors(&mut self, function: &Function) {
        let Edges { starts, blocks } = &mut self.successors;
        starts.clear();
        blocks.clear();
        let last_source = &mut self.last_sources;
        last_source.clear();
        last_source.resize(function.block_count(), UNREACHED);
        for block in function.blocks() {
            starts.push(blocks.len() as u32);
            for successor in function.successors(block) {
                let source = block.as_u32();
                if std::mem::replace(&mut last_source[successor.index()], source) != source {
                    blocks.push(successor);
                }
            }
        }
        starts.push(blocks.len() as u32);
    }

    fn find_order(&mut self) {
        self.order.clear();
        self.position.clear();
        self.position.resize(self.last_sources.len(), UNREACHED);
        self.position[Block::ENTRY.index()] = 0;
        self.stack.push((Block::ENTRY, 0));
        while let Some((block, visited)) = self.stack.last_mut() {
            // Visiting the last successor first puts the first one next in the order.
            if let Some(&next) = self.successors.of(*block).iter().nth_back(*visited as usize) {
                *visited += 1;
                if std::mem::replace(&mut self.position[next.index()], 0) == UNREACHED {
                    self.stack.push((next, 0));
                }
            } else {
                self.order.push(*block);
                self.stack.pop();
            }
        }
        self.order.reverse();
        for (position, block) in self.order.iter().enumerate() {
            self.position[block.index()] = position as u32;
        }
    }

    fn collect_predecessors(&mut self) {
        let Edges { starts, blocks } = &mut self.predecessors;
        starts.clear();
        starts.resize(self.position.len() + 1, 0);
        for &block in &self.order {
            self.successors.of(block).iter().for_each(|successor| starts[successor.index()] += 1);
        }
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        blocks.resize(end as usize, Block::ENTRY);
        // Each run fills from its end, which leaves `starts` at the starts.
        for &block in self.order.iter().rev() {
            for successor in self.successors.of(block) {
                starts[successor.index()] -= 1;
                blocks[starts[successor.index()] as usize] = block;
            }
        }
    }
}
