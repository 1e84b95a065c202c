//! One thread's share of a module.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use tablewright_ir::{Attr, Block, Error, Module, Result, SymbolId};

use super::expansion::{self, Expansion};
use super::passes::{Job, Pipeline};
use super::{Options, TEXT_PER_VALUE, names};
use crate::Unit;
use crate::opt::InlinePlan;
use crate::tables::Tables;
use crate::target::AnyTarget;

/// Functions that may be compiled side by side.
pub(super) struct Batch<'a> {
    pub unit: &'a Unit<'a>,
    pub options: &'a Options,
    pub plan: &'a InlinePlan,
    pub functions: &'a [SymbolId],
    pub expansion: &'a Expansion,
    /// The values to make room for from the start. Growing step by step would touch more memory.
    pub room: usize,
    /// The first that no worker has taken.
    pub next: AtomicUsize,
}

/// Where a function's results lie in its worker's buffers.
pub(super) struct Compiled {
    pub symbol: SymbolId,
    pub text: Range<usize>,
    pub log: Range<usize>,
    /// The values and operands that it gained.
    pub growth: usize,
}

pub(super) struct Worker {
    pipeline: Pipeline,
    pub text: String,
    pub log: String,
    pub compiled: Vec<Compiled>,
    /// The symbols that the compiled functions name, with repeats.
    pub references: Vec<SymbolId>,
    pub failure: Option<(SymbolId, Error)>,
}

impl Worker {
    pub(super) fn new(tables: &'static Tables) -> Self {
        Self {
            pipeline: Pipeline::new(tables),
            text: String::new(),
            log: String::new(),
            compiled: Vec::new(),
            references: Vec::new(),
            failure: None,
        }
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.log.clear();
        self.compiled.clear();
        self.references.clear();
    }

    pub(super) fn pattern_uses(&self, pattern: usize) -> u64 {
        self.pipeline.pattern_uses.get(pattern).copied().unwrap_or(0)
    }

    /// Takes functions in order until none is left or one fails. All those before a failure have
    /// been taken by then, so the first failure is the same for any number of workers.
    pub(super) fn run(&mut self, batch: &Batch<'_>, target: &mut dyn AnyTarget) {
        while let Some(&symbol) = batch.functions.get(batch.next.fetch_add(1, Ordering::Relaxed)) {
            let (text, log) = (self.text.len(), self.log.len());
            let outcome = self.compile(batch, symbol, target);
            let before = batch.unit.module.body(symbol).map_or(0, expansion::size);
            let after = *outcome.as_ref().unwrap_or(&0);
            self.failure = outcome.err().map(|error| (symbol, self.pipeline.place_in_text(error)));
            let growth = after.saturating_sub(before);
            if !batch.expansion.add(growth) || self.failure.is_some() {
                batch.next.fetch_max(batch.functions.len(), Ordering::Relaxed);
            }
            let (text, log) = (text..self.text.len(), log..self.log.len());
            self.compiled.push(Compiled { symbol, text, log, growth });
        }
    }

    /// Gives the function's final size, in which long names count as the values that they outweigh.
    fn compile(
        &mut self,
        batch: &Batch<'_>,
        symbol: SymbolId,
        target: &mut dyn AnyTarget,
    ) -> Result<usize> {
        let Batch { unit, options, plan, room, .. } = *batch;
        refuse_if_unread(unit.module, symbol)?;
        target.begin_function(unit, symbol)?;
        let job = &mut Job { unit, options, plan, symbol, target, log: &mut self.log };
        let code = self.pipeline.run(job, room)?;
        let first_reference = self.references.len();
        self.references.extend(code.operands.iter().filter_map(|operand| operand.symbol()));
        let named = &self.references[first_reference..];
        let name_bytes = names::check_code(unit.module, symbol, named)?;
        target.emit_function(unit, code, &mut self.text)?;
        code.fault.take().map_or(Ok(()), Err)?;
        Ok(expansion::size(self.pipeline.function()) + name_bytes / TEXT_PER_VALUE)
    }
}

/// The reader leaves a function that it refuses with only the reason for a body. Its signature may
/// have types that no target should be shown.
fn refuse_if_unread(module: &Module, symbol: SymbolId) -> Result<()> {
    if let Some(body) = module.body(symbol)
        && let Some(first) = body.first(Block::ENTRY)
        && let Attr::Unsupported(what) = body[first].attr
    {
        let what = &module.unsupported[what];
        return Err(Error::new(
            body.line(first),
            format_args!("{what} is not supported on this target"),
        ));
    }
    Ok(())
}
