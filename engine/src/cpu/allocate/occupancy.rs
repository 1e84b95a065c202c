//! The points at which each physical register is taken.

use crate::buffers::refill;
use crate::cpu::registers::{Leaf, RegisterFile};
use crate::machine::points::Segment;
use crate::tables::PhysReg;

const WORD_BITS: u32 = u64::BITS;

#[derive(Default)]
pub(super) struct Occupancy {
    /// A bit for each point.
    points: Bits,
    /// A bit for each word of those that is not zero, so that a long segment is quick to test.
    words: Bits,
}

/// A row of bits for each leaf. The rows are interleaved, since all are tried at the same place.
#[derive(Default)]
struct Bits {
    words: Vec<u64>,
    rows: usize,
}

impl Occupancy {
    pub fn reset(&mut self, file: &RegisterFile, inst_count: usize) {
        let words = 2 * inst_count / WORD_BITS as usize + 1;
        self.points.reset(file.leaf_count, words);
        self.words.reset(file.leaf_count, words / WORD_BITS as usize + 1);
    }

    #[inline]
    pub fn is_free(&self, file: &RegisterFile, register: PhysReg, segments: &[Segment]) -> bool {
        file[register]
            .leaves
            .iter()
            .all(|&leaf| segments.iter().all(|&it| self.is_leaf_free(leaf, it)))
    }

    #[inline]
    pub fn occupy(&mut self, file: &RegisterFile, register: PhysReg, segments: &[Segment]) {
        for &leaf in &file[register].leaves {
            segments.iter().for_each(|&segment| self.occupy_leaf(leaf, segment));
        }
    }

    #[inline]
    pub fn occupy_leaf(&mut self, leaf: Leaf, Segment { start, end }: Segment) {
        if let Some((word, mask)) = within_word(start.0, end.0) {
            *self.points.word_mut(leaf, word) |= mask;
            *self.words.word_mut(leaf, word / WORD_BITS as usize) |=
                1 << (word % WORD_BITS as usize);
        } else if start < end {
            self.points.set(leaf, start.0, end.0);
            self.words.set(leaf, start.0 / WORD_BITS, end.0.div_ceil(WORD_BITS));
        }
    }

    #[inline]
    pub fn is_leaf_free(&self, leaf: Leaf, segment: Segment) -> bool {
        match within_word(segment.start.0, segment.end.0) {
            Some((word, mask)) => self.points.word(leaf, word) & mask == 0,
            None => self.is_free_across_words(leaf, segment),
        }
    }

    #[inline(never)]
    fn is_free_across_words(&self, leaf: Leaf, Segment { start, end }: Segment) -> bool {
        let (first_whole, last_whole) = (start.0.div_ceil(WORD_BITS), end.0 / WORD_BITS);
        if first_whole >= last_whole {
            return self.points.are_clear(leaf, start.0, end.0);
        }
        self.words.are_clear(leaf, first_whole, last_whole)
            && self.points.are_clear(leaf, start.0, first_whole * WORD_BITS)
            && self.points.are_clear(leaf, last_whole * WORD_BITS, end.0)
    }
}

impl Bits {
    fn reset(&mut self, rows: usize, words: usize) {
        self.rows = rows;
        refill(&mut self.words, rows * words, 0);
    }

    #[inline]
    fn word(&self, row: Leaf, word: usize) -> u64 {
        self.words[word * self.rows + row.index()]
    }

    #[inline]
    fn word_mut(&mut self, row: Leaf, word: usize) -> &mut u64 {
        &mut self.words[word * self.rows + row.index()]
    }

    #[inline]
    fn set(&mut self, row: Leaf, start: u32, end: u32) {
        masks(start, end).for_each(|(word, mask)| *self.word_mut(row, word) |= mask);
    }

    #[inline]
    fn are_clear(&self, row: Leaf, start: u32, end: u32) -> bool {
        masks(start, end).all(|(word, mask)| self.word(row, word) & mask == 0)
    }
}

/// As [`masks`], if one word holds all the bits. Most segments are so short.
#[inline]
fn within_word(start: u32, end: u32) -> Option<(usize, u64)> {
    let (first, count) = (start % WORD_BITS, end.wrapping_sub(start));
    (1..=WORD_BITS - first)
        .contains(&count)
        .then(|| ((start / WORD_BITS) as usize, u64::MAX >> (WORD_BITS - count) << first))
}

/// Each word that holds some of these bits, and which of its own those are.
#[inline]
fn masks(start: u32, end: u32) -> impl Iterator<Item = (usize, u64)> {
    (start / WORD_BITS..end.div_ceil(WORD_BITS)).map(move |word| {
        let below = start.saturating_sub(word * WORD_BITS);
        let above = ((word + 1) * WORD_BITS).saturating_sub(end);
        (word as usize, u64::MAX << below & u64::MAX >> above)
    })
}
