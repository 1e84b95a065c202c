//! The lists and strings of the large tables.
//!
//! A row holds no pointer, but the place of its list in a pool. So a position-independent program has
//! nothing to relocate in these tables as it starts. The engine's tables have pools of their own, since
//! either crate is used without the other.

use std::marker::PhantomData;

use crate::tables::{Arg, Field, Kind, Piece, Rule, Tables, Template};

/// A `str` or a slice in a pool.
pub struct Run<T: ?Sized> {
    start: u32,
    len: u32,
    of: PhantomData<fn(&T)>,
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

macro_rules! pools {
    ($($field:ident: $items:ty,)*) => {
        /// What the runs are in.
        #[expect(missing_docs, reason = "each holds the runs of its type")]
        pub struct Pools {
            $(pub $field: &'static $items,)*
        }

        $(impl Run<$items> {
            /// It cannot panic, so a run that is looked up and not used costs nothing.
            #[inline]
            pub(crate) fn get(self, tables: &Tables) -> &'static $items {
                let start = self.start as usize;
                tables.pools.$field.get(start..start + self.len as usize).unwrap_or_default()
            }
        })*
    };
}

pools! {
    text: str,
    names: [Run<str>],
    pieces: [Piece],
    kinds: [&'static Kind],
    ties: [(u8, u8)],
    positions: [u16],
    fields: [Field],
    rules: [Rule],
    templates: [Template],
    args: [Arg],
}
