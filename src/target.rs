//! The targets that come with Tablewright, and their processors.

use std::fmt;
use std::str::FromStr;

use tablewright_engine::Target as _;
use tablewright_engine::assembler::{Assembler, Isa};
use tablewright_engine::ir::{self, DataLayout, Error, Line, Module};
use tablewright_engine::tables::Tables;
use tablewright_ptx_target::Ptx;
use tablewright_r600_target::R600;
use tablewright_riscv_target::RiscV;

/// What a module is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// NVIDIA PTX with 64-bit addresses.
    Nvptx64,
    /// NVIDIA PTX with 32-bit addresses.
    Nvptx,
    /// AMD's Evergreen family.
    R600,
    /// 64-bit RISC-V.
    Riscv64,
}

/// A target's back end, for one processor.
pub(crate) enum BackEnd {
    Ptx(Box<Ptx>),
    R600(Box<R600>),
    RiscV(RiscV),
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = &[Self::Nvptx64, Self::Nvptx, Self::R600, Self::Riscv64];

    /// The target that the `target triple` of IR text names.
    pub fn of_module(ir_text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let triple = ir::triple_of(&ir_text);
        let architecture = triple.as_deref().and_then(|triple| triple.split('-').next());
        if let Some(Ok(target)) = architecture.map(str::parse) {
            return Ok(target);
        }
        // If the text is not IR at all, that is the thing to say.
        let module = ir::read(&ir_text, DataLayout::new(64))?;
        let start = if ir::is_bitcode(ir_text.as_ref()) { Line::default() } else { Line(1) };
        Err(module.locate(match &module.triple {
            Some((line, triple)) => {
                unknown_target(*line, format_args!("no target compiles for `{triple}`"))
            }
            None => unknown_target(start, "the module has no `target triple`"),
        }))
    }

    /// Its name on the command line, which is also the first part of its triples.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvptx64 => "nvptx64",
            Self::Nvptx => "nvptx",
            Self::R600 => "r600",
            Self::Riscv64 => "riscv64",
        }
    }

    /// The `.td` files that describe it, main file first: the name of each, and its text.
    pub fn description(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Nvptx64 | Self::Nvptx => tablewright_ptx_target::description(),
            Self::R600 => tablewright_r600_target::description(),
            Self::Riscv64 => tablewright_riscv_target::SOURCES,
        }
    }

    /// The names of its processors, which are LLVM's.
    pub fn cpus(self) -> impl Iterator<Item = &'static str> {
        self.tables().processors.iter().map(|processor| processor.name)
    }

    /// The processor that is assumed when neither the options nor the module name one.
    pub fn default_cpu(self) -> &'static str {
        match self {
            Self::Nvptx64 | Self::Nvptx => Ptx::DEFAULT_CPU,
            Self::R600 => tablewright_r600_target::DEFAULT_CPU,
            Self::Riscv64 => tablewright_riscv_target::DEFAULT_CPU,
        }
    }

    /// The processor that the `"target-cpu"` attributes of IR text name, or else the default.
    pub fn cpu_of_module(self, ir_text: impl AsRef<[u8]>) -> Result<&'static str, Error> {
        self.cpu_for(&ir::read(ir_text, self.data_layout())?)
    }

    pub(crate) fn cpu_for(self, module: &Module) -> Result<&'static str, Error> {
        let triple = module.triple.as_ref().and_then(|(_, triple)| triple.split('-').next());
        let written_for = triple.and_then(|architecture| architecture.parse::<Self>().ok());
        let is_known =
            |named| self.cpus().chain(written_for.unwrap_or(self).cpus()).any(|cpu| cpu == named);
        if let Some(unknown) = requests(module).find(|request| !is_known(request.cpu)) {
            return Err(module.locate(self.unknown_cpu(unknown.line, unknown.cpu)));
        }
        // A module that was written for another target has nothing to say of this one's processors.
        let named = named_cpu(module).map_err(|error| module.locate(error))?;
        Ok(self.cpus().find(|&cpu| Some(cpu) == named).unwrap_or(self.default_cpu()))
    }

    /// The layout of a module that states none, and so of one that is built in memory.
    pub fn data_layout(self) -> DataLayout {
        match self.back_end(self.default_cpu()) {
            Ok(BackEnd::Ptx(ptx)) => ptx.data_layout(),
            Ok(BackEnd::R600(r600)) => r600.data_layout(),
            Ok(BackEnd::RiscV(riscv)) => riscv.data_layout(),
            Err(_) => DataLayout::new(64),
        }
    }

    /// The assembler and disassembler for a processor, or else for the default one.
    pub fn assembler(self, cpu: Option<&str>) -> Result<Assembler, Error> {
        let no_isa = || {
            Error::new(Line::default(), format_args!("{self} has no machine code of its own"))
                .with_note("NVIDIA's `ptxas` makes that from PTX")
        };
        let cpu = cpu.unwrap_or(self.default_cpu());
        self.isa()
            .ok_or_else(no_isa)?
            .assembler(cpu)
            .ok_or_else(|| self.unknown_cpu(Line::default(), cpu))
    }

    /// The target that an ELF file is for, and the assembler of the processor that its flags name.
    pub fn of_object(elf: &[u8]) -> Result<(Self, Assembler), Error> {
        let fault = |message: &str| Error::new(Line::default(), message);
        for (target, isa) in Self::ALL.iter().filter_map(|&it| Some((it, it.isa()?))) {
            if let Some(assembler) = isa.assembler_for(elf).map_err(|it| fault(&it.message))? {
                return Ok((target, assembler));
            }
        }
        Err(fault("the ELF file is for a machine that no target describes"))
    }

    fn isa(self) -> Option<&'static Isa> {
        match self {
            Self::Nvptx64 | Self::Nvptx => None,
            Self::R600 => Some(&tablewright_r600_target::ISA),
            Self::Riscv64 => Some(&tablewright_riscv_target::ISA),
        }
    }

    fn tables(self) -> &'static Tables {
        match self {
            Self::Nvptx64 | Self::Nvptx => &tablewright_ptx_target::TABLES,
            Self::R600 => &tablewright_r600_target::TABLES,
            Self::Riscv64 => &tablewright_riscv_target::TABLES,
        }
    }

    pub(crate) fn back_end(self, cpu: &str) -> Result<BackEnd, Error> {
        let back_end = match self {
            Self::Nvptx64 => Ptx::new(cpu, 64).ok().map(|ptx| BackEnd::Ptx(ptx.into())),
            Self::Nvptx => Ptx::new(cpu, 32).ok().map(|ptx| BackEnd::Ptx(ptx.into())),
            Self::R600 => R600::new(cpu).map(|r600| BackEnd::R600(r600.into())),
            Self::Riscv64 => RiscV::new(cpu).map(BackEnd::RiscV),
        };
        back_end.ok_or_else(|| self.unknown_cpu(Line::default(), cpu))
    }

    fn unknown_cpu(self, line: Line, cpu: &str) -> Error {
        let cpus = self.cpus().collect::<Vec<_>>().join(", ");
        Error::new(line, format_args!("{self} has no processor `{}`", cpu.escape_debug()))
            .with_note(format_args!("its processors are {cpus}"))
    }
}

/// A function's `"target-cpu"`.
struct Request<'a> {
    cpu: &'a str,
    function: &'a str,
    line: Line,
    /// Whether the function has a body, and whether it is a kernel or a shader.
    weight: (bool, bool),
}

fn requests(module: &Module) -> impl Iterator<Item = Request<'_>> {
    module.symbols.keys().filter_map(|id| {
        let callable = module.callable(id)?;
        Some(Request {
            cpu: callable.attributes.cpu.as_deref()?,
            function: &module.symbols[id].name,
            line: module.symbols[id].line,
            weight: (callable.body.is_some(), callable.attributes.is_entry_point()),
        })
    })
}

/// The processor that a module asks for. Kernels decide, since the libraries that were linked with
/// them may have been written for older processors.
fn named_cpu(module: &Module) -> Result<Option<&str>, Error> {
    let greatest = requests(module).map(|request| request.weight).max();
    let mut deciding = requests(module).filter(|request| Some(request.weight) == greatest);
    let Some(first) = deciding.next() else { return Ok(None) };
    let Some(other) = deciding.find(|other| other.cpu != first.cpu) else {
        return Ok(Some(first.cpu));
    };
    let message = format_args!(
        "this function is for the processor `{}`, but `@{}` is for `{}`",
        other.cpu,
        first.function.escape_debug(),
        first.cpu
    );
    Err(Error::new(other.line, message).with_note("name the processor to compile for"))
}

pub(crate) fn unknown_target(line: Line, message: impl fmt::Display) -> Error {
    let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
    Error::new(line, message).with_note(format_args!("name a target: {}", names.join(", ")))
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().copied().find(|target| target.name() == name);
        found.ok_or_else(|| {
            unknown_target(Line::default(), format_args!("there is no target `{name}`"))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
