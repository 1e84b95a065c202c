//! The hash index behind each interner. It holds only ids and their hashes, so growing it never
//! touches the keys.
//!
//! The large indexes do not fit in the processor's cache, and a search costs what it misses. Linear
//! probing reads one line, where a table with separate control bytes reads two.

#[derive(Clone, Default)]
pub struct IdIndex {
    /// None, or a power of two. At least a quarter are empty.
    slots: Vec<Slot>,
    used: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    tag: u32,
    id: u32,
}

const EMPTY: Slot = Slot { tag: 0, id: 0 };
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
        let tag = tag(hash);
        let slots = self.slots.as_slice();
        let mut place = self.home(tag);
        while place < slots.len() && slots[place].tag != EMPTY.tag {
            if slots[place].tag == tag && is_match(slots[place].id) {
                return Some(slots[place].id);
            }
            place = (place + 1) & (slots.len() - 1);
        }
        None
    }

    /// Adds an id that is not there yet.
    #[inline]
    pub fn insert(&mut self, hash: u64, id: u32) {
        self.used += 1;
        if self.used * 4 > self.slots.len() * 3 {
            self.grow();
        }
        self.put(Slot { tag: tag(hash), id });
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(self.slots.as_slice())
    }

    /// Where the search for a tag starts. Tags keep their order, so growing writes in order too.
    #[inline(always)]
    fn home(&self, tag: u32) -> usize {
        ((tag as u64 * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    fn put(&mut self, slot: Slot) {
        let mut place = self.home(slot.tag);
        let slots = self.slots.as_mut_slice();
        while slots[place].tag != EMPTY.tag {
            place = (place + 1) & (slots.len() - 1);
        }
        slots[place] = slot;
    }

    /// Growing fourfold moves each id fewer times than doubling would, and keeps searches short.
    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; FEWEST_SLOTS.max(4 * self.slots.len())];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.tag != EMPTY.tag {
                self.put(slot);
            }
        }
    }
}

/// The high half of a hash, which is the better one. It is never that of an empty slot.
#[inline(always)]
fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}
