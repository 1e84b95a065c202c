//! The lists and strings of the large tables.
//!
//! A row holds no pointer, but the place of its list in a pool. So a position-independent program has
//! nothing to relocate in these tables, and never touches the pages that it does not read.

use std::marker::PhantomData;
use std::ops::{Index, Range};

use tablewright_ir::Type;

use super::{
    Capability, Dest, Emit, NodeTest, NodeType, OperandInfo, PhysReg, Piece, Source, SubRegIndex,
    Tables,
};

/// A `str` or a slice in a pool. Index the [`Tables`] with it.
#[derive(Debug)]
pub struct Run<T: ?Sized> {
    start: u32,
    len: u32,
    of: PhantomData<T>,
}

impl<T: ?Sized> Clone for Run<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Run<T> {}

/// The run of `len` items from the one at `start`.
pub const fn run<T: ?Sized>(start: u32, len: u32) -> Run<T> {
    Run { start, len, of: PhantomData }
}

impl<T: ?Sized> Run<T> {
    /// How many items it has.
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

macro_rules! pools {
    ($($field:ident: $items:ty,)*) => {
        /// What the runs are in.
        #[derive(Debug, Default)]
        #[expect(missing_docs, reason = "each holds the runs of its type")]
        pub struct Pools {
            $(pub $field: &'static $items,)*
        }

        $(impl Index<Run<$items>> for Tables {
            type Output = $items;

            /// It cannot panic, so a run that is looked up and not used costs nothing.
            #[inline]
            fn index(&self, run: Run<$items>) -> &$items {
                self.pools.$field.get(run.range()).unwrap_or_default()
            }
        })*
    };
}

pools! {
    text: str,
    operands: [OperandInfo],
    implicit: [PhysReg],
    parts: [(SubRegIndex, PhysReg)],
    pieces: [Piece],
    emits: [Emit],
    defs: [Dest],
    uses: [Source],
    node_types: [NodeType],
    starts: [(Type, u32)],
    capabilities: [Capability],
    types: [Type],
    tests: [NodeTest],
}
