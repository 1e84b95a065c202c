//! `tablewright disasm`: an ELF file, or lines of bytes, to assembly text.

use std::path::PathBuf;

use tablewright::Target;
use tablewright::assembler::{Assembler, Style};
use tablewright_dsl::{Diagnostic, Place};

use super::Failure;
use super::asm::choose_assembler;
use super::ir_file::target_parser;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tablewright disasm kernel.o
  echo '13 05 15 00' | tablewright disasm - --target riscv64 --hex")]
pub struct Args {
    file: PathBuf,
    /// The target [default: the file's machine]
    #[arg(long, value_name = "T", value_parser = target_parser())]
    target: Option<Target>,
    /// The processor [default: the one that the file's flags name]
    #[arg(long)]
    cpu: Option<String>,
    /// Write each instruction by its own name: `addi a0, a1, 0`, and not `mv a0, a1`
    #[arg(long)]
    no_aliases: bool,
    /// Read no ELF file, but a line for each instruction with its bytes in memory order
    #[arg(long, requires = "target")]
    hex: bool,
    /// Where to write
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let input = files::read(&self.file, Assembler::INPUT_LIMIT)?;
        files::spare_inputs(&self.output, [self.file.as_path()])?;
        let text = match self.target {
            Some(target) if self.hex => {
                self.lines(choose_assembler(target, self.cpu.as_deref())?, &input)?
            }
            _ => self.object(&input)?,
        };
        files::write(&self.output, |out| out.write_all(text.as_bytes()))
    }

    fn style(&self) -> Style {
        if self.no_aliases { Style::NoAliases } else { Style::Aliases }
    }

    fn object(&self, elf: &[u8]) -> Result<String, Failure> {
        let name = files::name_of(&self.file);
        let fault = |message: &str| Failure::bad_input(format_args!("{name}: {message}"));
        let (target, mut assembler) = Target::of_object(elf).map_err(|it| fault(it.message()))?;
        if let Some(wanted) = self.target.filter(|&wanted| wanted != target) {
            return Err(Failure::bad_usage(format_args!(
                "{name} is for {target}, not --target {wanted}"
            )));
        }
        if self.cpu.is_some() {
            assembler = choose_assembler(target, self.cpu.as_deref())?;
        }
        assembler.disassemble(elf, self.style()).map_err(|it| fault(&it.message))
    }

    /// An empty line stays empty. Any other is one whole instruction, or else is invalid.
    fn lines(&self, assembler: Assembler, input: &[u8]) -> Result<String, Failure> {
        let text = String::from_utf8_lossy(input);
        let mut out = String::new();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let bytes = line.split_ascii_whitespace().map(parse_byte).collect::<Option<Vec<_>>>();
            let bytes = bytes.ok_or_else(|| {
                let place = Place { file: &files::name_of(&self.file), line: number, column: None };
                let diagnostic =
                    Diagnostic::error("expected bytes in hexadecimal, as in `13 05 15 00`");
                Failure::rendered(diagnostic.render_at(
                    place,
                    input,
                    tablewright_dsl::Style::Colored,
                ))
            })?;
            match assembler.decode(&bytes) {
                Some((instruction, size)) if size == bytes.len() => {
                    assembler
                        .print(&instruction, self.style(), &mut out)
                        .map_err(Failure::bad_input)?;
                }
                _ if bytes.is_empty() => {}
                _ => out.push_str("<invalid>"),
            }
            out.push('\n');
        }
        Ok(out)
    }
}

fn parse_byte(word: &str) -> Option<u8> {
    let digits = word.strip_prefix("0x").unwrap_or(word);
    u8::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}
