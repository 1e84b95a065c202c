//! The points at which each physical register is taken.

use crate::buffers::refill;
use crate::cpu::registers::{Leaf, RegisterFile};
use crate::machine::points::{Point, Segment};
use crate::tables::PhysReg;

const WORD_BITS: u32 = u64::BITS;

/// Enough for the last to be short, however long a function is.
const LEVELS: usize = 3;

#[derive(Default)]
pub(super) struct Occupancy {
    /// The first has a bit for each point. Each other has a bit for each word of the one before that
    /// is not zero, so that a long segment is quick to test.
    levels: [Bits; LEVELS],
}

/// A row of bits for each leaf. The rows are interleaved, since all are tried at the same place.
#[derive(Default)]
struct Bits {
    words: Vec<u64>,
    rows: usize,
}

impl Occupancy {
    pub fn reset(&mut self, file: &RegisterFile, inst_count: usize) {
        let mut bits = 2 * inst_count;
        for level in &mut self.levels {
            bits = bits / WORD_BITS as usize + 1;
            level.reset(file.leaf_count, bits);
        }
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
    pub fn occupy_leaf(&mut self, leaf: Leaf, segment: Segment) {
        let (Point(mut start), Point(mut end)) = (segment.start, segment.end);
        for level in &mut self.levels {
            match within_word(start, end) {
                // The levels above know of a word that had any bit.
                Some((word, mask)) if level.insert(leaf, word, mask) != 0 => return,
                Some(_) => {}
                None if start >= end => return,
                None => {
                    masks(start, end).for_each(|(word, mask)| _ = level.insert(leaf, word, mask))
                }
            }
            (start, end) = (start / WORD_BITS, end.div_ceil(WORD_BITS));
        }
    }

    #[inline]
    pub fn is_leaf_free(&self, leaf: Leaf, Segment { start, end }: Segment) -> bool {
        match within_word(start.0, end.0) {
            Some((word, mask)) => self.levels[0].word(leaf, word) & mask == 0,
            None => self.is_free_across_words(leaf, start.0, end.0),
        }
    }

    /// Each level tests the ends, and leaves the whole words between them to the next.
    #[inline(never)]
    fn is_free_across_words(&self, leaf: Leaf, mut start: u32, mut end: u32) -> bool {
        let [lower @ .., highest] = &self.levels;
        for level in lower {
            let (first_whole, last_whole) = (start.div_ceil(WORD_BITS), end / WORD_BITS);
            if first_whole >= last_whole {
                return level.are_clear(leaf, start, end);
            }
            if !level.are_clear(leaf, start, first_whole * WORD_BITS)
                || !level.are_clear(leaf, last_whole * WORD_BITS, end)
            {
                return false;
            }
            (start, end) = (first_whole, last_whole);
        }
        highest.are_clear(leaf, start, end)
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

    /// Sets some bits of a word, and gives those that it had.
    #[inline]
    fn insert(&mut self, row: Leaf, word: usize, mask: u64) -> u64 {
        let word = &mut self.words[word * self.rows + row.index()];
        std::mem::replace(word, *word | mask)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_is_free_unless_it_overlaps_one_that_is_taken() {
        // The edges of the words of each level.
        let edges = [64, 4096, 8192, 1 << 18, 3 << 18].into_iter();
        let points: Vec<_> = edges.flat_map(|edge| [edge - 1, edge, edge + 1]).map(Point).collect();
        let pairs =
            points.iter().flat_map(|&start| points.iter().map(move |&end| Segment { start, end }));
        let segments: Vec<_> = pairs.filter(|it| it.start < it.end).collect();
        let mut file = RegisterFile::default();
        file.leaf_count = 1;
        let mut occupancy = Occupancy::default();
        for &taken in &segments {
            occupancy.reset(&file, 1 << 19);
            occupancy.occupy_leaf(Leaf::default(), taken);
            for &wanted in &segments {
                let is_free = occupancy.is_leaf_free(Leaf::default(), wanted);
                assert_eq!(is_free, !wanted.overlaps(taken), "{wanted:?} beside {taken:?}");
            }
        }
    }
}
