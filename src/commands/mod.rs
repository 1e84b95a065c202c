//! One module for each subcommand.

mod asm;
mod check;
mod compile;
mod completions;
mod cost;
mod coverage;
mod depfile;
mod description;
mod disasm;
mod explain;
mod fmt;
mod generate;
mod instrs;
mod ir_file;
mod llc;
mod lsp;
mod new;
mod prove;
mod records;
mod run;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;

/// A command line as clap takes it. Under the name of one of LLVM's programs, this is the command
/// that stands in for it, and that command takes the program's flags under any name.
pub fn in_usual_form(mut arguments: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let program = arguments.first().and_then(|path| Path::new(path).file_name());
    let program = program.unwrap_or_default().to_string_lossy();
    let asks_version = arguments.get(1).is_some_and(|it| it == "--version" || it == "-version");
    let stand_in: Option<&[&str]> = match () {
        _ if program.contains("tblgen") => {
            Some(if program.contains("lsp") { &["lsp"] } else { &["records"] })
        }
        _ if llc::is_its_name(&program) && asks_version => {
            return Ok(vec!["tablewright".into(), "--version".into()]);
        }
        _ if llc::is_its_name(&program) => Some(&["compile", "--as-llc"]),
        _ => None,
    };
    if let Some(command) = stand_in {
        arguments.splice(..1, ["tablewright"].iter().chain(command).map(OsString::from));
    }
    let translate = match arguments.get(1).and_then(|command| command.to_str()) {
        Some("records") => records::translate,
        Some("compile") => llc::translate,
        _ => return Ok(arguments),
    };
    let words = translate(arguments.split_off(2))?;
    Ok([arguments, words].concat())
}

#[derive(clap::Subcommand)]
// Only the chosen command has its arguments set up.
#[command(defer = true)]
pub enum Command {
    /// Expand a .td file into records, as llvm-tblgen does
    ///
    /// Flags take one dash or two, and @FILE stands for the words in FILE. Under a name such as
    /// llvm-tblgen, the program is this command.
    Records(records::Args),
    /// List a target's instructions, or how they differ from another description's
    Instrs(instrs::Args),
    /// Show where a record came from, its typed pattern, and the rules that outrank it
    Explain(explain::Args),
    /// Check a target description, and list what it can neither select nor expand
    Check(check::Args),
    /// Prove each pattern and rewrite with an SMT solver, or refute it with an input
    Prove(prove::Args),
    /// Write the Rust that a build script generates from a target description
    Gen(generate::Args),
    /// Format .td files in place. Only white space changes.
    Fmt(fmt::Args),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Start a crate with a small target, a build script and golden tests
    New(new::Args),
    /// Compile LLVM IR to assembly, or to an ELF object
    Compile(compile::Args),
    /// Assemble text into an ELF object
    Asm(asm::Args),
    /// Disassemble an ELF file into text that `asm` takes
    Disasm(disasm::Args),
    /// Print each instruction's cost and uniformity, the launch bounds, and advice for each loop
    Cost(cost::Args),
    /// List the rules that compiling some modules never uses
    Coverage(coverage::Args),
    /// Run a kernel in the simulator, and print its buffers
    Run(run::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Records(args) => args.run(),
            Self::Instrs(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Prove(args) => args.run(),
            Self::Gen(args) => args.run(),
            Self::Fmt(args) => args.run(),
            Self::Lsp(args) => args.run(),
            Self::New(args) => args.run(),
            Self::Compile(args) => args.run(),
            Self::Asm(args) => args.run(),
            Self::Disasm(args) => args.run(),
            Self::Cost(args) => args.run(),
            Self::Coverage(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

/// Why a command stopped. The report may hold ANSI styles, which are stripped where unwanted.
pub struct Failure {
    pub report: String,
    pub status: u8,
}

impl Failure {
    const BAD_USAGE: u8 = 2;

    /// Bad input, described by a diagnostic that is already rendered.
    pub fn rendered(report: impl Display) -> Self {
        Self { report: report.to_string(), status: 1 }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::rendered(format_args!("error: {message}"))
    }

    pub fn bad_usage(message: impl Display) -> Self {
        Self { status: Self::BAD_USAGE, ..Self::bad_input(message) }
    }

    pub fn is_bad_usage(&self) -> bool {
        self.status == Self::BAD_USAGE
    }
}
