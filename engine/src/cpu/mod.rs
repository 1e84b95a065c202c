//! The back end of a target whose description is a `Cpu`, from selected code to assembly text.
//!
//! Each method of [`Finisher`] is a pass, and `write` is what follows the last. They name no
//! instruction: those that they add come from the description's `Copy`, `Spill` and `Sum` records.

mod allocate;
mod branches;
mod constants;
mod frame;
mod frequency;
mod order;
mod registers;
mod relax;
mod target;
mod templates;
mod write;

pub(crate) use frame::FrameRecord;
pub use target::Cpu;
pub(crate) use write::KnownLines;

use tablewright_ir::{Cfg, Error, Function, FunctionAttributes, Result};

use crate::Unit;
use crate::legalize::FrameNeeds;
use crate::machine::{MachineFunction, edges};
use crate::tables::Predicates;
use crate::tables::cpu::CpuInfo;
use registers::RegisterFile;

/// What the passes read.
pub(crate) struct Context<'a> {
    pub cpu: &'static CpuInfo,
    pub unit: &'a Unit<'a>,
    pub predicates: Predicates,
    /// The function that was selected, and its graph.
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub frame: FrameNeeds,
}

impl Context<'_> {
    fn attributes(&self, code: &MachineFunction) -> &FunctionAttributes {
        &self.unit.module.callable(code.symbol).expect("only functions are compiled").attributes
    }

    fn has_frame_pointer(&self, code: &MachineFunction) -> bool {
        let attributes = self.attributes(code);
        self.frame.needs_pointer() || attributes.keeps_frame_pointer && !attributes.naked
    }

    /// An error about the function as a whole. `problem` follows its name.
    fn error(&self, code: &MachineFunction, problem: impl std::fmt::Display) -> Error {
        let symbol = &self.unit.module.symbols[code.symbol];
        Error::new(symbol.line, format_args!("`@{}` {problem}", symbol.name.escape_debug()))
    }
}

/// The working memory of the passes.
#[derive(Default)]
pub(crate) struct Finisher {
    file: RegisterFile,
    estimator: frequency::Estimator,
    constants: constants::Placer,
    phis: edges::Eliminator,
    allocator: allocate::Allocator,
    layout: frame::Layout,
    orderer: order::Orderer,
}

impl Finisher {
    pub fn place_constants(
        &mut self,
        code: &mut MachineFunction,
        context: &Context<'_>,
    ) -> Result<()> {
        self.file.describe(code.tables, context);
        self.estimator.run(code, context);
        self.constants.run(code, &self.file, &self.estimator);
        Ok(())
    }

    pub fn eliminate_phis(&mut self, code: &mut MachineFunction, _: &Context<'_>) -> Result<()> {
        self.phis.run(code);
        code.resolve_ties();
        Ok(())
    }

    pub fn allocate(&mut self, code: &mut MachineFunction, context: &Context<'_>) -> Result<()> {
        self.allocator.run(code, &self.file, context)
    }

    pub fn build_frame(&mut self, code: &mut MachineFunction, context: &Context<'_>) -> Result<()> {
        self.layout.compute(code, &self.file, context)?;
        frame::build(code, &self.layout, &self.file, context)
    }

    pub fn order_blocks(
        &mut self,
        code: &mut MachineFunction,
        context: &Context<'_>,
    ) -> Result<()> {
        self.orderer.run(code, context.cpu);
        Ok(())
    }

    pub fn relax(&mut self, code: &mut MachineFunction, context: &Context<'_>) -> Result<()> {
        relax::run(code, context)
    }
}
