//! `tablewright compile`: LLVM IR to assembly, or to an object.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use tablewright::{Compiler, Contraction, PtxVersion};

use super::Failure;
use super::ir_file::{IrFile, LinkArgs, TargetArgs};
use crate::files;

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Examples:
  tablewright compile kernel.ll --cpu sm_80 -o kernel.ptx
  tablewright compile kernel.bc --link libdevice.10.bc
  tablewright compile kernel.ll --target r600 --cpu cypress --trace
  tablewright compile -mcpu=sm_90 -mattr=+ptx84 -fp-contract=fast -nvptx-short-ptr kernel.ll

It also takes llc's -mtriple, -march, -mcpu, -mattr, -filetype, -relocation-model, -fp-contract and
-nvptx-short-ptr. Under the name `llc`, the program is this command."
)]
pub struct Args {
    /// LLVM IR, as text or as bitcode
    #[arg(required_unless_present = "as_llc")]
    file: Option<PathBuf>,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    link: LinkArgs,
    /// -O0 turns optimizations off; the other levels are all the same
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=3))]
    level: u8,
    /// Features that override the module's, such as +ptx84 or -c
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    features: Vec<String>,
    /// The version of PTX to write, such as 7.8 [default: by the processor and the module]
    #[arg(long, value_name = "VERSION")]
    ptx_version: Option<PtxVersion>,
    /// Give PTX's pointers into shared, constant and local memory 32 bits
    #[arg(long)]
    short_pointers: bool,
    /// Where a product and a sum of floats may be fused
    #[arg(long, value_enum, value_name = "WHERE", default_value_t = Fusing::On)]
    fp_contract: Fusing,
    /// Code is always position-independent, which serves for both.
    #[arg(long, hide = true, value_parser = ["static", "pic"])]
    relocation_model: Option<String>,
    /// The input is standard input by default, and the output is named after it.
    #[arg(long, hide = true)]
    as_llc: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Emit::Asm)]
    emit: Emit,
    /// Where to write it [default: -]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Name the rule behind each instruction, on standard error
    #[arg(long)]
    trace: bool,
    /// Print each function after this pass, on standard error
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = PossibleValuesParser::new(tablewright::pass_names()))]
    print_after: Vec<String>,
    /// Verify each function after each pass
    #[arg(long)]
    check: bool,
    /// Compile functions on this many threads [default: by the module's size]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZero<usize>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// Assembly text
    Asm,
    /// An ELF object
    Obj,
    /// Nothing but errors
    Null,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fusing {
    /// Nowhere
    Off,
    /// Where the IR allows it
    On,
    /// Everywhere
    Fast,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let input = self.file.as_deref().unwrap_or(Path::new("-"));
        let output = self.output.clone().unwrap_or_else(|| self.usual_output(input));
        let inputs = || self.link.paths().chain([input]);
        files::check_standard_input(inputs())?;
        let mut file = IrFile::read(input)?;
        files::spare_inputs(&output, inputs())?;
        let mut options = self.target.options(&file)?;
        options.optimize = self.level > 0;
        options.features = self.features.into_iter().filter(|it| !it.is_empty()).collect();
        options.ptx_version = self.ptx_version;
        options.short_pointers = self.short_pointers;
        options.contraction = match self.fp_contract {
            Fusing::Off => Contraction::Never,
            Fusing::On => Contraction::AsWritten,
            Fusing::Fast => Contraction::Always,
        };
        options.trace = self.trace;
        options.print_after = self.print_after;
        options.check = self.check;
        options.threads = self.threads;
        self.link.load(&mut file, &mut options)?;

        let mut compiler = Compiler::new();
        let outcome = match self.emit {
            Emit::Asm => (compiler.compile(&file.text, &options))
                .map(|text| files::write(&output, |out| out.write_all(text.as_bytes()))),
            Emit::Obj => (compiler.compile_object(&file.text, &options))
                .map(|object| files::write_binary(&output, &object)),
            Emit::Null => compiler.compile(&file.text, &options).map(|_| Ok(())),
        };
        let outcome = outcome.unwrap_or_else(|error| Err(file.report(&error)));
        let logged = files::write_log(compiler.log());
        // The process is about to end, which frees its memory faster.
        std::mem::forget(compiler);
        outcome.and(logged)
    }

    fn usual_output(&self, input: &Path) -> PathBuf {
        if !self.as_llc || input == "-" {
            return "-".into();
        }
        let is_ir = input.extension().is_some_and(|it| it == "ll" || it == "bc");
        let stem = if is_ir { input.with_extension("") } else { input.to_owned() };
        stem.with_added_extension(if matches!(self.emit, Emit::Obj) { "o" } else { "s" })
    }
}
