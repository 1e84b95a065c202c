//! Compiles a module: which functions get code, on which thread, and in what order it is written.

mod admit;
mod dynamic_modes;
mod expansion;
mod intrinsics;
mod names;
mod options;
mod passes;
mod references;
mod text;
mod worker;

pub use options::{Contraction, Options};
pub use passes::pass_names;

use std::mem;
use std::num::NonZero;
use std::sync::atomic::AtomicUsize;
use std::thread;

use tablewright_ir::{Module, Reader, Result, SymbolId};

use crate::cost_model::Subject;
use crate::opt::InlinePlan;
use crate::report::Report;
use crate::tables::Pattern;
use crate::{Target, Unit};
use expansion::Expansion;
use intrinsics::Intrinsics;
use references::References;
use worker::{Batch, Compiled, Worker};

/// A thread is started only for this many values, so that starting it costs next to nothing.
const VALUES_PER_THREAD: usize = 1 << 15;

/// The most values that a worker makes room for before it knows that it needs to.
const MOST_ROOM: usize = 1 << 15;
/// About how many bytes of assembly a value gives.
const TEXT_PER_VALUE: usize = 32;

/// Compiles modules for one target. It keeps its memory from one module to the next.
pub struct Compiler<T> {
    target: T,
    /// The first works on the calling thread.
    workers: Vec<Worker>,
    reader: Reader,
    intrinsics: Intrinsics,
    references: References,
    plan: InlinePlan,
    functions: Vec<SymbolId>,
    batch: Vec<SymbolId>,
    /// Each function that got code, with the worker that holds it.
    compiled: Vec<(usize, Compiled)>,
    output: String,
    log: String,
}

impl<T: Target> Compiler<T> {
    /// A compiler for this target.
    pub fn new(target: T) -> Self {
        Self {
            workers: vec![Worker::new(target.tables())],
            target,
            reader: Reader::new(),
            intrinsics: Intrinsics::default(),
            references: References::default(),
            plan: InlinePlan::default(),
            functions: Vec::new(),
            batch: Vec::new(),
            compiled: Vec::new(),
            output: String::new(),
            log: String::new(),
        }
    }

    /// The target.
    pub fn target(&self) -> &T {
        &self.target
    }

    /// The target, to be changed for the next module.
    pub fn target_mut(&mut self) -> &mut T {
        &mut self.target
    }

    /// Compiles LLVM IR, as text or as bitcode, to assembly text.
    pub fn compile_text(&mut self, text: impl AsRef<[u8]>, options: &Options) -> Result<&str> {
        self.log.clear();
        let mut module = self.reader.read(text, self.target.data_layout())?;
        self.compile(&mut module, options)
    }

    /// Compiles a valid module whose pointers fit the target's [layout](Target::data_layout). Its
    /// calls to the target's intrinsics are replaced, so it is of no use to another target afterwards.
    pub fn compile(&mut self, module: &mut Module, options: &Options) -> Result<&str> {
        self.output.clear();
        self.log.clear();
        options.validate()?;
        tablewright_ir::link(module, &options.libraries)?;
        self.compile_linked(module, options).map_err(|error| module.locate(error))?;
        Ok(&self.output)
    }

    fn compile_linked(&mut self, module: &mut Module, options: &Options) -> Result<()> {
        self.target.prepare_module(module)?;
        self.adopt(module)?;
        names::check_data(module)?;
        if !T::INLINES_EVERYTHING {
            dynamic_modes::specialize(module);
        }
        let tables = self.target.tables();
        let outcome = self.compile_functions(module, options);
        self.gather();
        outcome.map_err(|error| self.intrinsics.explain(error, module, tables))?;
        self.write(module, options)
    }

    /// What the target's cost model says of each function that a module defines, as it is written.
    /// The module is changed as by [`Self::compile`].
    pub fn analyze(&mut self, module: &mut Module) -> Result<Vec<(SymbolId, Report)>> {
        self.adopt(module).map_err(|error| module.locate(error))?;
        let model = self.target.cost_model();
        let report = |symbol| Some((symbol, Report::new(&model, Subject::of(module, symbol)?)));
        Ok(module.symbols.keys().filter_map(report).collect())
    }

    fn adopt(&mut self, module: &mut Module) -> Result<()> {
        admit::check_layout(module, &self.target.data_layout(), self.target.tables())?;
        self.intrinsics.bind(module, self.target.tables());
        Ok(())
    }

    /// The text of the last module.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// What [`Options::trace`] and [`Options::print_after`] asked for in the last module, even if
    /// it failed.
    pub fn log(&self) -> &str {
        &self.log
    }

    /// Each pattern, and how often it was used in the modules compiled with
    /// [`Options::count_patterns`].
    pub fn pattern_uses(&self) -> impl Iterator<Item = (Pattern, u64)> {
        let uses = |index| self.workers.iter().map(|worker| worker.pattern_uses(index)).sum();
        let tables = self.target.tables();
        (0..tables.patterns.len()).map(move |index| (tables.pattern(index), uses(index)))
    }

    /// Compiles the functions that must have code, then those that their code refers to, and so on.
    fn compile_functions(&mut self, module: &Module, options: &Options) -> Result<()> {
        self.workers.iter_mut().for_each(Worker::clear);
        self.references.begin(module, T::INLINES_EVERYTHING);
        let (model, roots) = (self.target.cost_model(), self.references.flags());
        self.plan.compute(module, &model, roots, options.optimize, T::INLINES_EVERYTHING);
        let (mut functions, mut batch) =
            (mem::take(&mut self.functions), mem::take(&mut self.batch));
        functions.clear();
        functions.extend(self.references.candidates(module));
        let unit = Unit { check: options.check, ..Unit::new(module, options.optimize, &functions) };
        self.target.begin_module(&unit, &mut self.output)?;
        let mut expansion = Expansion::new(module);
        while self.references.next_batch(module, self.target.tables(), &mut batch)? {
            self.compile_batch(&unit, options, &batch, &mut expansion)?;
            for worker in &mut self.workers {
                worker.references.drain(..).for_each(|symbol| self.references.add(symbol));
            }
        }
        (self.functions, self.batch) = (functions, batch);
        Ok(())
    }

    fn compile_batch(
        &mut self,
        unit: &Unit<'_>,
        options: &Options,
        functions: &[SymbolId],
        expansion: &mut Expansion,
    ) -> Result<()> {
        let bodies =
            functions.iter().filter_map(|&symbol| Some((symbol, unit.module.body(symbol)?)));
        let sizes = bodies.map(|(symbol, body)| body.value_count() + self.plan.growth(symbol));
        let values = sizes.clone().sum();
        let room = sizes.max().unwrap_or(0).min(MOST_ROOM);
        let next = AtomicUsize::new(0);
        let batch = &Batch { unit, options, plan: &self.plan, functions, expansion, room, next };
        let threads = thread_count(options, values).min(functions.len());
        if self.workers.len() < threads {
            self.workers.resize_with(threads, || Worker::new(self.target.tables()));
        }
        let share = (values / threads).min(MOST_ROOM);
        self.workers[..threads].iter_mut().for_each(|it| it.text.reserve(share * TEXT_PER_VALUE));
        let (own, others) = self.workers[..threads].split_at_mut(1);
        if others.is_empty() {
            own[0].run(batch, &mut self.target);
        } else {
            thread::scope(|scope| {
                for worker in others {
                    let mut target = self.target.clone();
                    let work = move || worker.run(batch, &mut target);
                    // If the system has no thread to give, the others do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, work);
                }
                own[0].run(batch, &mut self.target);
            });
        }
        let compiled = self.workers.iter().flat_map(|worker| &worker.compiled);
        let compiled = compiled.filter(|it| functions.binary_search(&it.symbol).is_ok());
        let excess = expansion.settle(unit.module, compiled.map(|it| (it.symbol, it.growth)));
        let failures = self.workers.iter_mut().filter_map(|worker| worker.failure.take());
        let Some((failed, error)) = failures.chain(excess).min_by_key(|&(symbol, _)| symbol) else {
            return Ok(());
        };
        // One thread would have stopped here.
        let is_later = |symbol| symbol > failed && functions.binary_search(&symbol).is_ok();
        for worker in &mut self.workers {
            worker.compiled.retain(|compiled| !is_later(compiled.symbol));
        }
        Err(error)
    }

    /// Puts the workers' functions, and their logs, in the module's order.
    fn gather(&mut self) {
        self.compiled.clear();
        for (index, worker) in self.workers.iter_mut().enumerate() {
            self.compiled.extend(worker.compiled.drain(..).map(|compiled| (index, compiled)));
        }
        self.compiled.sort_unstable_by_key(|(_, compiled)| compiled.symbol);
        for (worker, compiled) in &self.compiled {
            self.log.push_str(&self.workers[*worker].log[compiled.log.clone()]);
        }
    }

    fn write(&mut self, module: &Module, options: &Options) -> Result<()> {
        self.functions.clear();
        self.functions.extend(self.compiled.iter().map(|(_, compiled)| compiled.symbol));
        let mut unit = Unit::new(module, options.optimize, &self.functions);
        (unit.referenced, unit.named) = (self.references.flags(), self.references.named());
        self.target.declare_symbols(&unit, &mut self.output)?;
        text::append_functions(&mut self.output, &mut self.workers, &self.compiled);
        self.target.end_module(&unit, &mut self.output)
    }
}

fn thread_count(options: &Options, values: usize) -> usize {
    let worthwhile = || match values / VALUES_PER_THREAD {
        0 | 1 => 1,
        shares => shares.min(thread::available_parallelism().map_or(1, NonZero::get)),
    };
    options.threads.map_or_else(worthwhile, NonZero::get)
}
