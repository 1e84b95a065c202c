//! The hash index behind each interner. It holds only ids and their hashes, so growing it never
//! touches the keys.
//!
//! The large indexes do not fit in the processor's cache, and a search costs what it misses. So a
//! slot is one word, and probing is linear.

#[derive(Clone, Default)]
pub struct IdIndex {
    /// None, or a power of two, and at least a quarter are empty. The low bits of a hash say where
    /// its search starts. A slot has the other bits, and in place of those one more than the id.
    slots: Vec<u32>,
    /// The hash of each id.
    hashes: Vec<u32>,
}

const EMPTY: u32 = 0;
const FEWEST_SLOTS: usize = 8;

/// Adds a word to a hash.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0xf135_7aea_2e62_a9c5)
}

impl IdIndex {
    /// Finds the id with this hash that `is_match` accepts.
    #[inline]
    pub fn find(&self, hash: u64, mut is_match: impl FnMut(u32) -> bool) -> Option<u32> {
        let hash = shorten(hash);
        let slots = self.slots.as_slice();
        let low_bits = slots.len().checked_sub(1)?;
        let mut place = hash as usize & low_bits;
        while slots[place] != EMPTY {
            let slot = slots[place];
            let id = (slot & low_bits as u32) - 1;
            if (slot ^ hash) as usize <= low_bits && is_match(id) {
                return Some(id);
            }
            place = (place + 1) & low_bits;
        }
        None
    }

    /// Gives the next id, counting from 0, to a key that is not there yet.
    #[inline]
    pub fn push(&mut self, hash: u64) -> u32 {
        if self.hashes.len() * 4 >= self.slots.len() * 3 {
            self.grow();
        }
        let id = self.hashes.len() as u32;
        self.hashes.push(shorten(hash));
        put(&mut self.slots, shorten(hash), id);
        id
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        (self.slots.len() + self.hashes.len()) * size_of::<u32>()
    }

    /// Growing fourfold moves each id fewer times than doubling would, and keeps searches short.
    #[cold]
    fn grow(&mut self) {
        let count = FEWEST_SLOTS.max(4 * self.slots.len());
        self.slots.clear();
        self.slots.resize(count, EMPTY);
        for (id, &hash) in self.hashes.iter().enumerate() {
            put(&mut self.slots, hash, id as u32);
        }
    }
}

#[inline]
fn put(slots: &mut [u32], hash: u32, id: u32) {
    let low_bits = slots.len() - 1;
    let mut place = hash as usize & low_bits;
    while slots[place] != EMPTY {
        place = (place + 1) & low_bits;
    }
    slots[place] = hash & !(low_bits as u32) | (id + 1);
}

/// The best bits of a hash are its highest. This makes them the lowest.
#[inline(always)]
fn shorten(hash: u64) -> u32 {
    hash.swap_bytes() as u32
}
