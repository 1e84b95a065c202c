//! Puts the blocks in an order where few jumps run, and adds those that must.

use std::cmp::Reverse;

use tablewright_ir::{Block, EntityRef, Line};

use super::branches;
use crate::buffers::refill;
use crate::machine::{Exit, MachineBlock, MachineFunction, MachineInst, Marks};
use crate::tables::Opcode;
use crate::tables::cpu::CpuInfo;

/// What runs less often than this goes to the end of the function.
const COLD: f32 = 1.0 / 256.0;
/// A branch that is taken costs this much more than one that is not, where a jump costs 1.
const TAKEN: f32 = 0.125;
/// The most instructions of a block that returns, or that goes to a computed address, for which a
/// copy of it takes the place of a jump to it. An interpreter then predicts each dispatch by itself.
const LONGEST_COPIED_RETURN: usize = 2;
const LONGEST_COPIED_DISPATCH: usize = 12;

#[derive(Default)]
pub(super) struct Orderer {
    /// By block.
    positions: Vec<usize>,
    /// By position.
    links: Vec<Links>,
    /// What falling through would save, from one position to another.
    edges: Vec<(f32, usize, usize)>,
    order: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Links {
    /// The successor of an empty block, which takes its place.
    bypass: Option<usize>,
    is_address_taken: bool,
    next: Option<usize>,
    has_previous: bool,
    /// For the first block of a chain, the last, and the reverse.
    other_end: usize,
}

impl Orderer {
    pub fn run(&mut self, code: &mut MachineFunction, cpu: &CpuInfo) {
        refill(&mut self.positions, code.block_limit, 0);
        self.links.clear();
        for (position, block) in code.blocks.iter().enumerate() {
            self.positions[block.id.index()] = position;
            let (bypass, next) = (None, None);
            self.links.push(Links {
                bypass,
                is_address_taken: false,
                next,
                has_previous: false,
                other_end: position,
            });
        }
        self.bypass_empty_blocks(code);
        self.make_chains(code);
        self.order_chains(code);
        code.rebuild(|code, blocks, insts| {
            let writer = Writer { cpu, blocks, insts, positions: &self.positions };
            for (place, &position) in self.order.iter().enumerate() {
                let next = self.order.get(place + 1).map(|&next| blocks[next].id);
                writer.block(code, &blocks[position], next);
            }
        });
    }

    fn bypass_empty_blocks(&mut self, code: &mut MachineFunction) {
        for block in code.blocks.iter().filter(|block| block.exit == Exit::Computed) {
            block
                .successors
                .iter()
                .for_each(|it| self.links[self.positions[it.index()]].is_address_taken = true);
        }
        for (position, block) in code.blocks.iter().enumerate().skip(1).rev() {
            if let (true, &[next]) = (block.insts.is_empty(), &block.successors[..]) {
                // One block of a cycle stays.
                let end = self.resolve(self.positions[next.index()]);
                let links = &mut self.links[position];
                links.bypass = Some(end).filter(|_| end != position && !links.is_address_taken);
            }
        }
        for position in 0..code.blocks.len() {
            let mut renamed = |code: &MachineFunction, old: Block| {
                code.blocks[self.resolve(self.positions[old.index()])].id
            };
            for way in 0..code.blocks[position].successors.len() {
                code.blocks[position].successors[way] =
                    renamed(code, code.blocks[position].successors[way]);
            }
            let insts = code.blocks[position].insts.clone();
            for index in insts.clone().skip(code.before_terminators(&code.insts[insts])) {
                if let Some(old) = branches::target(code, code.insts[index]) {
                    let new = renamed(code, old);
                    code.retarget(code.insts[index], |_| new);
                }
            }
        }
    }

    /// The block that runs in place of this one.
    fn resolve(&mut self, mut position: usize) -> usize {
        while let Some(next) = self.links[position].bypass {
            self.links[position].bypass = self.links[next].bypass.or(Some(next));
            position = next;
        }
        position
    }

    fn make_chains(&mut self, code: &MachineFunction) {
        self.edges.clear();
        for (from, block) in code.blocks.iter().enumerate() {
            if self.links[from].bypass.is_some() || block.exit != Exit::Direct {
                continue;
            }
            for (way, next) in block.successors.iter().enumerate() {
                let to = self.positions[next.index()];
                let own = block.edge_frequency(way);
                match block.successors.len() {
                    1 if !is_copied(&code.blocks[to], &code.insts) => {
                        self.edges.push((own, from, to))
                    }
                    1 => self.edges.push((own * TAKEN, from, to)),
                    // A branch that closes a loop is best left at its bottom.
                    _ if to <= from => {}
                    _ => self.edges.push((
                        own.min(block.edge_frequency(1 - way)) + own * TAKEN,
                        from,
                        to,
                    )),
                }
            }
        }
        // None is negative, so their bits are in their order.
        self.edges.sort_by_key(|&(saving, ..)| Reverse(saving.to_bits()));
        for &(_, from, to) in &self.edges {
            let (head, tail) = (self.links[from].other_end, self.links[to].other_end);
            if self.links[from].next.is_none() && !self.links[to].has_previous && head != to {
                self.links[from].next = Some(to);
                self.links[to].has_previous = true;
                self.links[head].other_end = tail;
                self.links[tail].other_end = head;
            }
        }
    }

    fn order_chains(&mut self, code: &MachineFunction) {
        self.order.clear();
        for wants_cold in [false, true] {
            for (head, links) in self.links.iter().enumerate() {
                let is_cold = code.blocks[head].frequency < COLD;
                if links.bypass.is_none() && !links.has_previous && is_cold == wants_cold {
                    self.order.extend(std::iter::successors(Some(head), |&at| self.links[at].next));
                }
            }
        }
    }
}

/// Whether a copy of the block takes the place of a jump to it.
fn is_copied(block: &MachineBlock, all: &[MachineInst]) -> bool {
    let insts = &all[block.insts.clone()];
    let longest = match insts.last() {
        _ if block.exit == Exit::Computed => LONGEST_COPIED_DISPATCH,
        Some(last) if last.marks.contains(Marks::RETURNS) => LONGEST_COPIED_RETURN,
        _ => return false,
    };
    insts.len() <= longest && insts.iter().all(|inst| inst.opcode != Opcode::INLINEASM)
}

/// Writes the old blocks anew.
struct Writer<'a> {
    cpu: &'a CpuInfo,
    blocks: &'a [MachineBlock],
    insts: &'a [MachineInst],
    positions: &'a [usize],
}

impl Writer<'_> {
    fn block(&self, code: &mut MachineFunction, block: &MachineBlock, next: Option<Block>) {
        let insts = &self.insts[block.insts.clone()];
        code.insts.extend_from_slice(insts);
        let onward = match (block.exit, &block.successors[..]) {
            (Exit::Direct, &[only]) => Some(only),
            (Exit::Direct, &[taken, other]) => {
                let is_better_inverted =
                    Some(other) != next && (Some(taken) == next || block.first_share < 0.5);
                Some(if is_better_inverted && self.invert(code, insts, other).is_some() {
                    taken
                } else {
                    other
                })
            }
            _ => None,
        };
        if let Some(onward) = onward.filter(|&onward| Some(onward) != next) {
            let line = code.insts.last().map_or(Line::default(), |last| last.line);
            match &self.blocks[self.positions[onward.index()]] {
                short if is_copied(short, self.insts) => {
                    code.insts.extend_from_slice(&self.insts[short.insts.clone()])
                }
                _ => branches::jump(code, self.cpu.jump, onward, line),
            }
        }
        code.end_block_as(block.clone());
    }

    /// Inverts the last instruction, if it is the only way of `insts` to their target.
    fn invert(&self, code: &mut MachineFunction, insts: &[MachineInst], to: Block) -> Option<()> {
        let (&last, others) = insts[code.before_terminators(insts)..].split_last()?;
        if others.iter().any(|&other| branches::target(code, other).is_some()) {
            return None;
        }
        *code.insts.last_mut()? = branches::opposite(code, self.cpu, last, to)?;
        Some(())
    }
}
