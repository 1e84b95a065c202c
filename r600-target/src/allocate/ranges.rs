//! When each variable is live, as one thread sees it.
//!
//! A write does not reach a thread that is masked off. So although both arms of an if run, and a
//! loop goes on after a thread has left it, a value is live only along the paths that need it.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{Exhausted, TRIAL_REGISTERS};
use crate::code::{Code, Kind, Marker, PerVar, Pin, Var};
use crate::schedule::Schedule;

/// The times of the bundles in which nothing else may write to a variable's place. A bundle reads
/// before it writes, so the time of the last read is not among them.
pub type Segment = Range<u32>;

#[derive(Clone, Default)]
struct Life {
    /// The latest so far. Most variables have no other.
    segment: Segment,
    /// If it has others, or some block reads it before writing it, its position in `scattered`.
    scattered: Option<u32>,
    is_named: bool,
    needs_register: bool,
}

/// The life of a variable that is more than one stretch of one block.
struct Scattered {
    var: Var,
    /// In order, and disjoint.
    segments: SmallVec<[Segment; 4]>,
    /// Some block reads it before writing it.
    enters_block: bool,
}

/// Straight-line code. Each block but the first starts with its marker.
#[derive(Default)]
struct Block {
    times: Range<u32>,
    predecessors: SmallVec<[usize; 2]>,
    /// The last variable found to be live as the block ends, and how many are.
    live_out: Option<Var>,
    live_out_count: u32,
    /// The last variable that the block names, and the position of its last segment here.
    last_segment: Option<(Var, usize)>,
}

#[derive(Default)]
pub struct Ranges {
    lives: PerVar<Life>,
    scattered: Vec<Scattered>,
    blocks: Vec<Block>,
    /// For each open if, the block that skips the arm being read. For each open loop, its first.
    open: Vec<usize>,
    /// The blocks that leave the open loops.
    breaks: Vec<usize>,
    pending: Vec<usize>,
    found: Vec<Segment>,
}

impl Ranges {
    pub fn compute(&mut self, code: &Code, schedule: &Schedule) -> Result<(), Exhausted> {
        self.lives.reset(code, Life::default());
        self.scattered.clear();
        self.blocks.clear();
        self.blocks.push(Block { times: 0..schedule.len(), ..Block::default() });
        let mut block_start = 0;
        for time in 0..schedule.len() {
            let bundle = schedule.bundle(time);
            for &at in bundle {
                for source in code.sources_of(&code.ops[at as usize]) {
                    if let (Some(var), None) = (source.var(), source.forwarded) {
                        self.read(var, time, block_start);
                    }
                }
            }
            for &at in bundle {
                let op = &code.ops[at as usize];
                op.results.iter().for_each(|var| self.write(var, time, op.has_write_mask()));
                if let Kind::Marker(marker) = op.kind {
                    self.open_block(marker, time);
                    block_start = time;
                }
            }
        }
        for position in 0..self.scattered.len() {
            let Scattered { var, segments, enters_block } = &mut self.scattered[position];
            segments.push(self.lives[*var].segment.clone());
            if *enters_block && code.homes[*var].pin != Some(Pin::Kept) {
                self.follow(position)?;
            }
        }
        Ok(())
    }

    /// In order, and disjoint.
    #[inline]
    pub fn segments(&self, var: Var) -> &[Segment] {
        let life = &self.lives[var];
        match life.scattered {
            Some(position) => &self.scattered[position as usize].segments,
            None if life.is_named => std::slice::from_ref(&life.segment),
            None => &[],
        }
    }

    pub fn needs_register(&self, var: Var) -> bool {
        self.lives[var].needs_register
    }

    #[inline]
    fn read(&mut self, var: Var, time: u32, block_start: u32) {
        let life = &mut self.lives[var];
        life.needs_register = true;
        if life.segment.end > block_start {
            life.segment.end = time;
        } else {
            self.scatter(var, block_start..time).enters_block = true;
        }
    }

    #[inline]
    fn write(&mut self, var: Var, time: u32, can_be_masked: bool) {
        let life = &mut self.lives[var];
        life.needs_register |= !can_be_masked;
        if !std::mem::replace(&mut life.is_named, true) {
            life.segment = time..time + 1;
        } else if life.segment.end == time {
            life.segment.end += 1;
        } else {
            self.scatter(var, time..time + 1);
        }
    }

    /// Starts another segment of a variable.
    fn scatter(&mut self, var: Var, next: Segment) -> &mut Scattered {
        let life = &mut self.lives[var];
        let position = *life.scattered.get_or_insert_with(|| {
            self.scattered.push(Scattered { var, segments: SmallVec::new(), enters_block: false });
            self.scattered.len() as u32 - 1
        });
        let scattered = &mut self.scattered[position as usize];
        let previous = std::mem::replace(&mut life.segment, next);
        if std::mem::replace(&mut life.is_named, true) {
            scattered.segments.push(previous);
        }
        scattered
    }

    fn open_block(&mut self, marker: Marker, time: u32) {
        let previous = self.blocks.len() - 1;
        let mut close = || self.open.pop().expect("markers are balanced");
        let predecessors = match marker {
            Marker::If | Marker::Loop | Marker::Fence => smallvec![previous],
            Marker::Else => smallvec![close()],
            Marker::EndIf => smallvec![close(), previous],
            Marker::Break => smallvec![],
            Marker::EndLoop => {
                let first = close();
                self.blocks[first].predecessors.push(previous);
                self.breaks.drain(self.breaks.partition_point(|&exit| exit < first)..).collect()
            }
        };
        match marker {
            Marker::If | Marker::Else => self.open.push(previous),
            Marker::Loop => self.open.push(previous + 1),
            Marker::Break => self.breaks.push(previous),
            _ => {}
        }
        let end = std::mem::replace(&mut self.blocks[previous].times.end, time);
        self.blocks.push(Block { times: time..end, predecessors, ..Block::default() });
    }

    /// Walks back from each block that the variable enters to those that write it.
    fn follow(&mut self, position: usize) -> Result<(), Exhausted> {
        let Scattered { var, ref mut segments, .. } = self.scattered[position];
        self.pending.clear();
        self.found.clear();
        for (position, segment) in segments.drain(..).enumerate() {
            let block = self.blocks.partition_point(|it| it.times.start <= segment.start) - 1;
            self.blocks[block].last_segment = Some((var, position));
            if self.blocks[block].times.start == segment.start {
                self.pending.extend(&self.blocks[block].predecessors);
            }
            self.found.push(segment);
        }
        while let Some(block) = self.pending.pop() {
            let block = &mut self.blocks[block];
            if block.live_out.replace(var) == Some(var) {
                continue;
            }
            // Giving up here bounds the visits to each block, which keeps the time linear.
            block.live_out_count += 1;
            if block.live_out_count > 4 * u32::from(TRIAL_REGISTERS) {
                return Err(Exhausted);
            }
            match block.last_segment {
                Some((named, last)) if named == var => self.found[last].end = block.times.end,
                _ => {
                    self.found.push(block.times.clone());
                    self.pending.extend(&block.predecessors);
                }
            }
        }
        // The walk leaves long runs in order, which the stable sort is quick to merge.
        self.found.sort_by_key(|segment| (segment.start, segment.end));
        for segment in self.found.drain(..) {
            match segments.last_mut() {
                Some(last) if last.end >= segment.start => last.end = segment.end,
                _ => segments.push(segment),
            }
        }
        Ok(())
    }
}
