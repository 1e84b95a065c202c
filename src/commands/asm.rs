//! `tablewright asm`: assembly text to an ELF object.

use std::fmt::Write;
use std::path::PathBuf;

use tablewright::Target;
use tablewright::assembler::{Assembler, Errors};
use tablewright_dsl::{Diagnostic, Place, Style};

use super::Failure;
use super::ir_file::target_parser;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tablewright asm start.s --target riscv64 -o start.o
  echo 'addi a0, a0, 100' | tablewright asm - --target riscv64 --hex")]
pub struct Args {
    #[arg(value_name = "FILE.s")]
    file: PathBuf,
    /// The target
    #[arg(long, value_name = "T", value_parser = target_parser())]
    target: Target,
    /// The processor [default: the target's usual one]
    #[arg(long)]
    cpu: Option<String>,
    /// Where to write
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Write no object, but a line for each instruction with its bytes in memory order
    #[arg(long)]
    hex: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let assembler = choose_assembler(self.target, self.cpu.as_deref())?;
        let text = files::read(&self.file, Assembler::INPUT_LIMIT)?;
        files::spare_inputs(&self.output, [self.file.as_path()])?;
        let report = |errors| report(errors, &files::name_of(&self.file), &text);
        if !self.hex {
            return files::write_binary(&self.output, &assembler.assemble(&text).map_err(report)?);
        }
        let mut listing = String::new();
        assembler.assemble_each(&text, |bytes| write_hex(bytes, &mut listing)).map_err(report)?;
        files::write(&self.output, |out| out.write_all(listing.as_bytes()))
    }
}

pub fn choose_assembler(target: Target, cpu: Option<&str>) -> Result<Assembler, Failure> {
    target.assembler(cpu).map_err(|error| {
        let notes = error.notes().iter().map(|note| format!(": {note}"));
        Failure::bad_usage(error.message().to_owned() + &notes.collect::<String>())
    })
}

fn write_hex(bytes: &[u8], out: &mut String) {
    for (position, byte) in (1..).zip(bytes) {
        _ = write!(out, "{byte:02x}{}", if position == bytes.len() { '\n' } else { ' ' });
    }
}

fn report(Errors(errors): Errors, file: &str, text: &[u8]) -> Failure {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let reports = errors.into_iter().map(|error| {
        let diagnostic =
            error.note.into_iter().fold(Diagnostic::error(error.message), Diagnostic::note);
        let line = error.place.map_or(0, |place| place.line);
        let place = Place { file, line, column: error.place.map(|place| place.column) };
        diagnostic.render_at(place, text, Style::Colored)
    });
    Failure::rendered(reports.collect::<Vec<_>>().join("\n\n"))
}
