//! The passes that take one function from the module's IR to machine code.

use std::fmt::Write;

use tablewright_ir::{Block, Cfg, Error, Function, Result, SymbolId, Verifier};

use super::Options;
use crate::cpu::{self, Finisher};
use crate::legalize::{Legalizer, Task};
use crate::machine::{MachineFunction, Printer};
use crate::opt::{Context, DenormalPass, InlinePlan, Optimizer, contraction};
use crate::select::{Jumps, Layout, Observer, Selector};
use crate::structure::{FlagTypes, Structurizer};
use crate::tables::Tables;
use crate::target::AnyTarget;
use crate::{Contraction, Unit};

/// The row of a pass that a field of [`Optimizer`] runs.
macro_rules! optimization {
    ($name:literal, $field:ident) => {
        Pass {
            name: $name,
            when: When::Optimizing,
            run: |pipeline, job| {
                let model = job.target.cost_model();
                let context = Context::new(job.unit.module, job.symbol, &model);
                pipeline.optimizer.$field.run(&mut pipeline.function, &context);
                Ok(())
            },
        }
    };
}

/// The row of a pass that a method of [`Finisher`] runs.
macro_rules! finishing {
    ($name:literal, $method:ident) => {
        Pass {
            name: $name,
            when: When::Finishing,
            run: |pipeline, job| {
                let Pipeline { function, code, cfg, legalizer, finisher, .. } = pipeline;
                let Some(cpu) = code.tables.cpu else { return Ok(()) };
                let (unit, predicates) = (job.unit, job.target.predicates());
                let frame = legalizer.frame();
                finisher
                    .$method(code, &cpu::Context { cpu, unit, predicates, function, cfg, frame })
            },
        }
    };
}

const PASSES: &[Pass] = &[
    Pass { name: "inline", when: When::Always, run: Pipeline::inline },
    optimization!("by-value", by_value),
    optimization!("promote", promoter),
    Pass { name: "share-slots", when: When::Always, run: Pipeline::share_slots },
    Pass { name: "end-promises", when: When::Always, run: Pipeline::end_promises },
    Pass { name: "flush-denormals", when: When::Always, run: Pipeline::flush_denormals },
    Pass { name: "contract", when: When::Always, run: Pipeline::contract },
    optimization!("fold-intrinsics", intrinsics),
    optimization!("simplify-branches", branches),
    optimization!("infer-spaces", spaces),
    optimization!("mark-invariant", invariance),
    optimization!("infer-alignment", alignments),
    optimization!("uniformity", uniformity),
    optimization!("vectorize", vectorizer),
    Pass { name: "prepare", when: When::Always, run: Pipeline::prepare },
    Pass { name: "legalize", when: When::Always, run: Pipeline::legalize },
    Pass { name: "structurize", when: When::Structured, run: Pipeline::structurize },
    Pass { name: "select", when: When::Always, run: Pipeline::select },
    finishing!("place-constants", place_constants),
    finishing!("eliminate-phis", eliminate_phis),
    finishing!("allocate", allocate),
    finishing!("frame", build_frame),
    finishing!("order-blocks", order_blocks),
    finishing!("relax", relax),
];

/// The names of the passes, in order.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

struct Pass {
    name: &'static str,
    when: When,
    run: fn(&mut Pipeline, &mut Job<'_>) -> Result<()>,
}

#[derive(PartialEq, Eq)]
enum When {
    Always,
    /// Optimizations are on, and the target is no `Cpu`: a front end for one has done all of these.
    Optimizing,
    /// The target needs structured control flow.
    Structured,
    /// The target is a `Cpu`, and the code is selected, so that it is no longer held to SSA form.
    Finishing,
}

/// The function to be compiled.
pub(super) struct Job<'a> {
    pub unit: &'a Unit<'a>,
    pub options: &'a Options,
    pub plan: &'a InlinePlan,
    pub symbol: SymbolId,
    pub target: &'a mut dyn AnyTarget,
    pub log: &'a mut String,
}

/// The function as it stands, and the working memory of every pass.
pub(super) struct Pipeline {
    function: Function,
    code: MachineFunction,
    cfg: Cfg,
    order: Vec<Block>,
    optimizer: Optimizer,
    legalizer: Legalizer,
    structurizer: Structurizer,
    selector: Selector,
    finisher: Finisher,
    pub pattern_uses: Vec<u64>,
}

impl Pipeline {
    pub(super) fn new(tables: &'static Tables) -> Self {
        Self {
            function: Function::default(),
            code: MachineFunction::new(tables),
            cfg: Cfg::default(),
            order: Vec::new(),
            optimizer: Optimizer::default(),
            legalizer: Legalizer::new(tables),
            structurizer: Structurizer::default(),
            selector: Selector::new(tables),
            finisher: Finisher::default(),
            pattern_uses: Vec::new(),
        }
    }

    /// Starts on a function, with room for it or for `room` values, and for what those grow into.
    fn start(&mut self, job: &Job<'_>, room: usize) {
        let body = job.unit.module.body(job.symbol).expect("only bodies are compiled");
        let room = 2 * room.max(body.value_count());
        self.function.clear_for(room);
        self.function.copy_from(body);
        self.legalizer.clear_for(room);
        self.selector.clear_for(room);
        self.code.reset(job.symbol);
        self.code.reserve(room);
    }

    pub(super) fn run(&mut self, job: &mut Job<'_>, room: usize) -> Result<&mut MachineFunction> {
        self.start(job, room);
        for pass in PASSES {
            let applies = match pass.when {
                When::Always => true,
                When::Optimizing => job.unit.optimize && self.code.tables.cpu.is_none(),
                When::Finishing => self.code.tables.cpu.is_some(),
                When::Structured => job.target.needs_structure(),
            };
            if applies {
                (pass.run)(self, job)?;
            }
            if job.options.print_after.iter().any(|name| name == pass.name) {
                self.print(job, pass);
            }
            if applies && job.options.check && pass.when != When::Finishing {
                self.check(job).map_err(|error| blame(error, pass))?;
            }
        }
        Ok(&mut self.code)
    }

    /// The function as the last pass left it.
    pub(super) fn function(&self) -> &Function {
        &self.function
    }

    /// An error about the last function, at the line that the text has.
    pub(super) fn place_in_text(&self, error: Error) -> Error {
        let line = self.code.inlined_lines.original(error.line());
        error.with_line(line)
    }

    fn share_slots(&mut self, job: &mut Job<'_>) -> Result<()> {
        let Optimizer { slots, inliner, .. } = &mut self.optimizer;
        slots.run(&mut self.function, job.unit.module);
        inliner.frames.share(&mut self.function, job.unit.module, slots);
        Ok(())
    }

    fn inline(&mut self, job: &mut Job<'_>) -> Result<()> {
        let lines = &mut self.code.inlined_lines;
        self.optimizer.inliner.run(&mut self.function, job.unit.module, job.symbol, job.plan, lines)
    }

    fn end_promises(&mut self, _: &mut Job<'_>) -> Result<()> {
        self.optimizer.promises.run(&mut self.function);
        Ok(())
    }

    fn flush_denormals(&mut self, job: &mut Job<'_>) -> Result<()> {
        let module = job.unit.module;
        let callable = module.callable(job.symbol).expect("only functions are compiled");
        job.target.choose_denormals(callable.attributes.denormals, &self.function);
        let pass = DenormalPass {
            module,
            tables: self.code.tables,
            modes: &self.optimizer.inliner.modes,
            is_flushed: &|ty| job.target.flushes_denormals(ty),
        };
        pass.run(&mut self.function)
    }

    fn contract(&mut self, job: &mut Job<'_>) -> Result<()> {
        contraction::apply(&mut self.function, job.unit.module, job.options.contraction);
        // A fence holds whatever the options allow.
        if job.options.contraction == Contraction::Always {
            self.optimizer.promises.round_at_fences(&mut self.function);
        }
        Ok(())
    }

    fn prepare(&mut self, job: &mut Job<'_>) -> Result<()> {
        job.target.prepare(job.unit, job.symbol, &mut self.function)
    }

    fn legalize(&mut self, job: &mut Job<'_>) -> Result<()> {
        let task = Task {
            module: job.unit.module,
            symbol: job.symbol,
            target: job.target,
            predicates: job.target.predicates(),
        };
        self.legalizer.run(task, &mut self.function, &mut self.cfg)
    }

    fn structurize(&mut self, _: &mut Job<'_>) -> Result<()> {
        let types = FlagTypes::new(self.code.tables);
        self.structurizer.run(&mut self.function, types, &mut self.code.structure)
    }

    fn select(&mut self, job: &mut Job<'_>) -> Result<()> {
        let Self { function, code, cfg, order, .. } = self;
        let layout = if job.target.needs_structure() {
            order.clear();
            order.extend(code.structure.iter().filter_map(|control| control.block()));
            Layout { order, jumps: Jumps::All }
        } else {
            let jumps = if code.tables.cpu.is_some() { Jumps::Deferred } else { Jumps::Needed };
            Layout { order: cfg.order(), jumps }
        };
        let mut observer = Observer::default();
        if job.options.trace {
            let _ = writeln!(job.log, "@{}:", job.unit.module.symbols[job.symbol].name);
            observer.trace = Some(job.log);
        }
        if job.options.count_patterns {
            self.pattern_uses.resize(code.tables.patterns.len(), 0);
            observer.pattern_uses = Some(&mut self.pattern_uses);
        }
        self.selector.run(job.unit, function, layout, job.target, code, observer)
    }

    fn is_selected(&self) -> bool {
        !self.code.blocks.is_empty()
    }

    fn print(&self, job: &mut Job<'_>, pass: &Pass) {
        let module = job.unit.module;
        let mut printer = Printer::new(module, &self.code, job.log);
        writeln!(printer, "; @{} after {}", module.symbols[job.symbol].name, pass.name);
        if self.is_selected() {
            printer.listing();
        } else {
            let node_name = |node| self.code.tables.node_name(node);
            write!(printer, "{}", module.display_function(&self.function).node_names(&node_name));
        }
    }

    fn check(&self, job: &Job<'_>) -> Result<()> {
        if self.is_selected() {
            self.code.verify()
        } else {
            Verifier::default().function(job.unit.module, &self.function)
        }
    }
}

fn blame(error: Error, pass: &Pass) -> Error {
    error.with_note(format_args!("the compiler is at fault: the `{}` pass left this", pass.name))
}
