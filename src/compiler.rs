//! One compiler for all the targets.

use tablewright_engine as engine;
use tablewright_engine::ir::{self, Error, Line, Module, SymbolId};
use tablewright_engine::model::Report;
use tablewright_ptx_target::Ptx;
use tablewright_r600_target::R600;
use tablewright_riscv_target::RiscV;

use crate::target::{BackEnd, unknown_target};
use crate::{Options, Pattern, Target};

/// Compiles modules for any of the targets. It keeps its memory from one module to the next.
#[derive(Default)]
pub struct Compiler {
    reader: ir::Reader,
    ptx: Option<Box<engine::Compiler<Ptx>>>,
    r600: Option<Box<engine::Compiler<R600>>>,
    riscv: Option<Box<engine::Compiler<RiscV>>>,
    /// The target of the last module.
    last: Option<Target>,
}

impl Compiler {
    /// A compiler that has set nothing up yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles LLVM IR, as text or as bitcode, to assembly text.
    pub fn compile(&mut self, ir_text: impl AsRef<[u8]>, options: &Options) -> Result<&str, Error> {
        self.last = None;
        let (target, module) = options.read(&mut self.reader, ir_text.as_ref())?;
        self.compile_verified(target, module, options)
    }

    /// Compiles LLVM IR, as text or as bitcode, to an ELF object. PTX has none.
    pub fn compile_object(
        &mut self,
        ir_text: impl AsRef<[u8]>,
        options: &Options,
    ) -> Result<Vec<u8>, Error> {
        self.last = None;
        let (target, module) = options.read(&mut self.reader, ir_text.as_ref())?;
        let assembler = target.assembler(Some(options.cpu(target, &module)?))?;
        self.compile_verified(target, module, options)?;
        let (assembler, text) = match (target, &self.r600, &self.riscv) {
            (Target::Riscv64, _, Some(riscv)) => (riscv.target().assembler(), riscv.output()),
            (_, r600, _) => (assembler, r600.as_deref().map_or("", engine::Compiler::output)),
        };
        assembler.assemble(text).map_err(|errors| {
            let error = &errors.0[0];
            let line = error.place.and_then(|place| text.lines().nth(place.line as usize - 1));
            Error::new(
                Line::default(),
                format_args!("the code cannot be assembled: {}", error.message),
            )
            .with_note(format_args!("it is `{}`", line.unwrap_or_default().trim()))
        })
    }

    /// Verifies and compiles a module that was built in memory, with the
    /// [layout](Target::data_layout) of the target that the options name.
    pub fn compile_module(&mut self, module: Module, options: &Options) -> Result<&str, Error> {
        self.last = None;
        let unnamed = || unknown_target(Line::default(), "a module in memory has no triple");
        let target = options.target.ok_or_else(unnamed)?;
        ir::verify(&module)?;
        self.compile_verified(target, module, options)
    }

    fn compile_verified(
        &mut self,
        target: Target,
        mut module: Module,
        options: &Options,
    ) -> Result<&str, Error> {
        let back_end = options.back_end(target, &module)?;
        self.last = Some(target);
        match back_end {
            BackEnd::Ptx(ptx) => reuse(&mut self.ptx, *ptx).compile(&mut module, options),
            BackEnd::R600(r600) => reuse(&mut self.r600, *r600).compile(&mut module, options),
            BackEnd::RiscV(riscv) => reuse(&mut self.riscv, riscv).compile(&mut module, options),
        }
    }

    /// The name of each function that IR text defines, and what the target's cost model says of it
    /// as it is written.
    pub fn analyze(
        &mut self,
        ir_text: impl AsRef<[u8]>,
        options: &Options,
    ) -> Result<Vec<(String, Report)>, Error> {
        let (target, mut module) = options.read(&mut self.reader, ir_text.as_ref())?;
        let reports = match options.back_end(target, &module)? {
            BackEnd::Ptx(ptx) => reuse(&mut self.ptx, *ptx).analyze(&mut module),
            BackEnd::R600(r600) => reuse(&mut self.r600, *r600).analyze(&mut module),
            BackEnd::RiscV(riscv) => reuse(&mut self.riscv, riscv).analyze(&mut module),
        };
        let named =
            |(symbol, report): (SymbolId, _)| (module.symbols[symbol].name.to_string(), report);
        Ok(reports?.into_iter().map(named).collect())
    }

    /// What the options `trace` and `print_after` asked for in the last module, even if
    /// it failed.
    pub fn log(&self) -> &str {
        let log = self.last.and_then(|target| match target {
            Target::Nvptx64 | Target::Nvptx => self.ptx.as_deref().map(engine::Compiler::log),
            Target::R600 => self.r600.as_deref().map(engine::Compiler::log),
            Target::Riscv64 => self.riscv.as_deref().map(engine::Compiler::log),
        });
        log.unwrap_or_default()
    }

    /// Each pattern of the targets that have been compiled for, and how often it was used in the
    /// modules compiled with the option `count_patterns`.
    pub fn pattern_uses(&self) -> impl Iterator<Item = (Pattern, u64)> {
        let ptx = self.ptx.iter().flat_map(|compiler| compiler.pattern_uses());
        let r600 = self.r600.iter().flat_map(|compiler| compiler.pattern_uses());
        ptx.chain(r600).chain(self.riscv.iter().flat_map(|compiler| compiler.pattern_uses()))
    }
}

fn reuse<T: engine::Target>(
    kept: &mut Option<Box<engine::Compiler<T>>>,
    target: T,
) -> &mut engine::Compiler<T> {
    match kept {
        Some(compiler) => {
            *compiler.target_mut() = target;
            compiler
        }
        None => kept.insert(Box::new(engine::Compiler::new(target))),
    }
}
