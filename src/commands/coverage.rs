//! `tablewright coverage`: the rules that a set of modules never used.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tablewright::{Compiler, Pattern};

use super::Failure;
use super::ir_file::{IrFile, TargetArgs};
use crate::files;

/// The most names that are listed for one line of a `.td` file.
const NAMES_SHOWN: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Example:
  tablewright coverage kernels/*.ll --cpu sm_80")]
pub struct Args {
    /// LLVM IR, as text or as bitcode
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    target: TargetArgs,
    /// List every rule, with how often it was used
    #[arg(long)]
    counts: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let (mut compiler, mut compiled) = (Compiler::new(), 0);
        for path in &self.files {
            match self.compile(path, &mut compiler) {
                Ok(()) => compiled += 1,
                Err(failure) if failure.is_bad_usage() => return Err(failure),
                Err(failure) => _ = writeln!(anstream::stderr(), "{}", failure.report.trim_end()),
            }
        }
        let mut patterns: Vec<_> = compiler.pattern_uses().collect();
        patterns.sort_by_key(|(pattern, _)| (pattern.file, pattern.line));
        let used = patterns.iter().filter(|&&(_, uses)| uses > 0).count();
        files::write(Path::new("-"), |out| {
            if self.counts { list_all(out, &patterns) } else { list_unused(out, &patterns) }?;
            writeln!(
                out,
                "{used} of {} rules used, by {compiled} of {} modules",
                patterns.len(),
                self.files.len()
            )
        })?;
        match self.files.len() - compiled {
            0 => Ok(()),
            failed => {
                Err(Failure::bad_input(format_args!("{failed} of the modules did not compile")))
            }
        }
    }

    fn compile(&self, path: &Path, compiler: &mut Compiler) -> Result<(), Failure> {
        let file = IrFile::read(path)?;
        let mut options = self.target.options(&file)?;
        options.count_patterns = true;
        compiler.compile(&file.text, &options).map_err(|error| file.report(&error))?;
        Ok(())
    }
}

fn list_all(out: &mut dyn Write, patterns: &[(Pattern, u64)]) -> io::Result<()> {
    patterns.iter().try_for_each(|(pattern, uses)| writeln!(out, "{uses:>8} {pattern}"))
}

/// One line for each `def`, however many rules its multiclasses and loops made of it.
fn list_unused(out: &mut dyn Write, patterns: &[(Pattern, u64)]) -> io::Result<()> {
    for siblings in patterns.chunk_by(|(a, _), (b, _)| (a.file, a.line) == (b.file, b.line)) {
        let unused = siblings.iter().filter(|&&(_, uses)| uses == 0);
        let names: Vec<_> = unused.map(|(pattern, _)| pattern.name).collect();
        if names.is_empty() {
            continue;
        }
        let (shown, others) = names.split_at(names.len().min(NAMES_SHOWN));
        let Pattern { file, line, .. } = siblings[0].0;
        write!(out, "{file}:{line}: never used: {}", shown.join(", "))?;
        if !others.is_empty() {
            write!(out, " and {} more", others.len())?;
        }
        writeln!(out)?;
    }
    Ok(())
}
