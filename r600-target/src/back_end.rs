//! The passes that follow selection.

use tablewright_engine::Unit;
use tablewright_engine::ir::{Error, Line, Result};
use tablewright_engine::machine::{MachineFunction, Printer};

use crate::R600;
use crate::allocate::{Allocator, Exhausted, REGISTERS, check};
use crate::coalesce::Coalescer;
use crate::code::Code;
use crate::constrain::{Constrainer, Placement};
use crate::emit::{Emitter, Program, Resources, Stack, Stencils};
use crate::flatten::{BareArms, Flattener};
use crate::lower::Frame;
use crate::schedule::{Appetite, Scheduler};
use crate::tie::Tier;

/// The configuration word has eight bits for it.
const MOST_STACK_ENTRIES: u32 = 255;

/// From the fewest groups to the fewest registers.
const ATTEMPTS: [(BareArms, Placement, Appetite); 5] = [
    (BareArms::Hoisted, Placement::InPlace, Appetite::EAGER),
    (BareArms::Hoisted, Placement::InPlace, Appetite::CAUTIOUS),
    (BareArms::Kept, Placement::InPlace, Appetite::CAUTIOUS),
    (BareArms::Kept, Placement::Isolated, Appetite::CAUTIOUS),
    (BareArms::Kept, Placement::Isolated, Appetite::IN_ORDER),
];

/// Holds nothing between kernels but memory to reuse.
#[derive(Default)]
pub struct BackEnd {
    code: Code,
    flattener: Flattener,
    coalescer: Coalescer,
    constrainer: Constrainer,
    tier: Tier,
    scheduler: Scheduler,
    allocator: Allocator,
    program: Program,
    stencils: Stencils,
}

impl Clone for BackEnd {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl BackEnd {
    pub fn run(
        &mut self,
        target: &R600,
        unit: &Unit,
        function: &MachineFunction,
        out: &mut String,
    ) -> Result<()> {
        let line = unit.module.symbols[function.symbol].line;
        let memory = &target.memory;
        let registers = self.fit(function, &memory.frame, line)?;

        let (code, schedule) = (&self.code, &self.scheduler.schedule);
        if unit.check || cfg!(debug_assertions) {
            check::check(code, schedule)
                .map_err(|why| Error::new(line, format!("internal error: {why}")))?;
        }
        self.program.build(code, schedule, Stack::of(target), target.entry);
        let needed = self.program.stack.most_entries();
        if needed > MOST_STACK_ENTRIES {
            let why = format!(
                "the nesting needs {needed} stack entries, and R600 has {MOST_STACK_ENTRIES}"
            );
            return Err(Error::new(line, why));
        }
        let printer = Printer::new(unit.module, function, out);
        let mut emitter = Emitter { target, printer, stencils: &mut self.stencils, code, schedule };
        let resources = Resources { registers, stack_entries: needed, lds_bytes: memory.lds_bytes };
        emitter.kernel(&self.program, resources);
        Ok(())
    }

    /// Makes one attempt after another, and returns how many registers the first to fit needs.
    fn fit(&mut self, function: &MachineFunction, frame: &Frame, line: Line) -> Result<u8> {
        for (bare_arms, placement, appetite) in ATTEMPTS {
            self.flattener.run(function, frame, bare_arms, &mut self.code)?;
            self.coalescer.run(&mut self.code, &self.flattener.copies);
            self.constrainer.run(&mut self.code, placement);
            self.tier.run(&mut self.code);
            if let Ok(registers) = self.place(placement, appetite) {
                return Ok(registers);
            }
        }
        let why = format!("too many values are live at once for the {REGISTERS} registers of R600");
        Err(Error::new(line, why)
            .with_note("R600 has no memory to spill to, and private memory takes registers too"))
    }

    fn place(&mut self, placement: Placement, appetite: Appetite) -> Result<u8, Exhausted> {
        if placement == Placement::Isolated {
            self.allocator.choose_channels(&mut self.code)?;
        }
        self.scheduler.run(&mut self.code, appetite);
        self.allocator.run(&mut self.code, &self.scheduler.schedule)
    }
}
