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
const RECENT_SLOTS: usize = 1 << 12;

/// Adds a word to a hash.
#[inline]
pub fn mix(hash: u64, word: u32) -> u64 {
    (hash.rotate_left(23) ^ word as u64).wrapping_mul(0xf135_7aea_2e62_a9c5)
}

impl IdIndex {
    /// Finds the id with this hash that `is_match` accepts.
    #[inline]
    pub fn find(&self, hash: u64, mut is_match: impl FnMut(u32) -> bool) -> Option<u32> {
        let tag = tag(hash);
        let slots = self.slots.as_slice();
        let mut place = home(tag, slots.len());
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

    #[inline]
    fn put(&mut self, slot: Slot) {
        let mut place = home(slot.tag, self.slots.len());
        let slots = self.slots.as_mut_slice();
        while slots[place].tag != EMPTY.tag {
            place = (place + 1) & (slots.len() - 1);
        }
        slots[place] = slot;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; FEWEST_SLOTS.max(2 * self.slots.len())];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.tag != EMPTY.tag {
                self.put(slot);
            }
        }
    }
}

/// An index that many searches go to, with the latest results in a small table before it.
///
/// The few ids that are wanted again and again would otherwise each take a line of the cache.
#[derive(Clone)]
pub struct BusyIndex {
    pub all: IdIndex,
    recent: Box<[Slot; RECENT_SLOTS]>,
}

impl Default for BusyIndex {
    fn default() -> Self {
        Self { all: IdIndex::default(), recent: Box::new([EMPTY; RECENT_SLOTS]) }
    }
}

impl BusyIndex {
    /// As [`IdIndex::find`].
    #[inline]
    pub fn find(&mut self, hash: u64, mut is_match: impl FnMut(u32) -> bool) -> Option<u32> {
        let tag = tag(hash);
        let recent = &mut self.recent[home(tag, RECENT_SLOTS)];
        if recent.tag != tag || !is_match(recent.id) {
            *recent = Slot { tag, id: self.all.find(hash, is_match)? };
        }
        Some(recent.id)
    }

    /// As [`IdIndex::insert`].
    #[inline]
    pub fn insert(&mut self, hash: u64, id: u32) {
        let tag = tag(hash);
        self.recent[home(tag, RECENT_SLOTS)] = Slot { tag, id };
        self.all.insert(hash, id);
    }
}

/// Where the search for a tag starts. Tags keep their order, so growing writes in order too.
#[inline(always)]
fn home(tag: u32, slots: usize) -> usize {
    ((tag as u64 * slots as u64) >> 32) as usize
}

/// The high half of a hash, which is the better one. It is never that of an empty slot.
#[inline(always)]
fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}
