//! Rewrites a function into the types and operations that the target's patterns select.
//!
//! It takes one walk. [`translate`] hands each instruction to the [`Builder`], which accepts any
//! operation on any type. The builder's parts know what is [legal](legality), hold the
//! [function so far](output), and run the [rewrites](rewrite) that the `.td` files declare. The
//! other modules are functions that take one kind of value or operation apart.
//!
//! The modules are layers, and each imports only its own layer and those before it:
//!
//! 1. The state: `legality`, `known`, `output`, `promises`, `outline`, `rewriter`, and their `builder`.
//! 2. Integers in registers: `dag`, `resize`, `fused`, `native`.
//! 3. Values of any type: `composite`, `bits`, `registers`, `inline_asm`, and then `control`.
//! 4. Operations: `routines`, `rewrite`, `compare`, `scalar`, `memory`, and `dispatch` to those.
//! 5. Functions: `api`, `convention`, `cpu`, `switch`, `translate`, `probe`.
//!
//! Three recursions are by design. What an expansion builds is legalized in its turn, so any layer
//! may call the builder's methods in `api`, above all [`Builder::emit`], and what `cpu` exports. `composite`, `bits` and
//! `registers` import each other, because stand-ins nest in any order: a vector may be held as
//! bits, and a lane as a register's low part. Within `memory`, a narrow store may need an atomic
//! update, and an atomic update a plain access.
//!
//! A value whose type fits no register is a *stand-in*: a value in no block that says where its
//! parts are.
//!
//! | Stand-in | For | Its operands |
//! |---|---|---|
//! | `Trunc` | an odd or narrow integer | a wider one, zero-extended if `NUW`, sign-extended if `NSW` |
//! | `Pair` | a wide integer | its halves |
//! | `Bitcast` | a float without registers, or a vector of small lanes | integers with its bits |
//! | `Aggregate` | a vector, struct or array | its members |

#[macro_use]
mod dag;

mod api;
mod bits;
mod builder;
mod compare;
mod composite;
mod control;
mod convention;
mod cpu;
mod dispatch;
mod fused;
mod inline_asm;
mod known;
mod legality;
mod lowering;
mod memory;
mod native;
mod outline;
mod output;
pub mod probe;
mod promises;
mod registers;
mod resize;
mod rewrite;
mod rewriter;
mod routines;
mod scalar;
mod signs;
mod switch;
mod translate;

pub use builder::Builder;
pub(crate) use cpu::FrameNeeds;
pub use lowering::Lowering;
pub use memory::Chunk;
pub use output::Values;

use tablewright_ir::{Cfg, Function, Module, Result, SymbolId};

use crate::tables::{Predicates, Tables};

/// A function to be legalized, and whom for.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub module: &'a Module,
    pub symbol: SymbolId,
    pub target: &'a dyn Lowering,
    pub predicates: Predicates,
}

/// The legalizer's memory, which is reused from function to function.
pub(crate) struct Legalizer {
    parts: builder::Parts,
    translator: translate::Translator,
    signs: signs::SignChanges,
}

impl Legalizer {
    pub(crate) fn new(tables: &'static Tables) -> Self {
        Self {
            parts: builder::Parts::new(tables, rewrite::STANDARD),
            translator: translate::Translator::default(),
            signs: signs::SignChanges::default(),
        }
    }

    /// Makes room for a legal function of this many values, in place of the last.
    pub(crate) fn clear_for(&mut self, values: usize) {
        self.parts.out.clear_for(values);
    }

    /// Replaces `function` with its legal form, and `cfg` with that form's graph. Blocks keep their
    /// numbers.
    pub(crate) fn run(
        &mut self,
        task: Task<'_>,
        function: &mut Function,
        cfg: &mut Cfg,
    ) -> Result<()> {
        let mut builder = Builder::new(task, function, &mut self.parts);
        self.translator.run(&mut builder, cfg)?;
        std::mem::swap(function, &mut self.parts.out);
        self.signs.mark_loose(function);
        Ok(())
    }

    /// What the last function needs of its frame, on a `Cpu`.
    pub(crate) fn frame(&self) -> FrameNeeds {
        self.parts.frame
    }
}
