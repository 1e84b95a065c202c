//! `tablewright instrs`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use tablewright_codegen_gen::{Difference, InstructionSummary, Listing};
use tablewright_dsl::Loader;

use super::Failure;
use super::description::{Reading, Subject, describe, require_no_errors};
use crate::files;

/// A cell that is longer than this does not widen its column.
const WIDEST_COLUMN: usize = 48;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    reading: Reading,
    /// Keep the instructions whose names this matches
    #[arg(long, value_name = "REGEX", value_parser = Regex::new)]
    filter: Option<Regex>,
    /// Print an array of objects
    #[arg(long)]
    json: bool,
    /// Print several lines for each instruction, with the Pat records that select it and a picture of its bits
    #[arg(long, conflicts_with_all = ["json", "diff"])]
    long: bool,
    /// Print what has changed since OLD: a description, or a listing that --json wrote
    #[arg(long, value_name = "OLD")]
    diff: Option<PathBuf>,
    /// Fail if --diff finds a difference
    #[arg(long, requires = "diff")]
    exit_code: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let records = self.reading.load(&self.subject)?;
        let description = describe(records);
        let mut has_changed = false;
        if let Some(old) = &self.diff {
            has_changed =
                self.compare(&self.read_old(old)?, self.filtered(description.listing()))?;
        } else if self.json {
            files::write(Path::new("-"), |out| {
                write_json(&self.filtered(description.listing()), out)
            })?;
        } else {
            self.list(description.instructions())?;
        }
        require_no_errors(records, description)?;
        if has_changed && self.exit_code {
            return Err(Failure::bad_input("there are differences, and --exit-code is given"));
        }
        Ok(())
    }

    fn list(&self, mut instructions: Vec<InstructionSummary>) -> Result<(), Failure> {
        instructions
            .retain(|it| self.filter.as_ref().is_none_or(|filter| filter.is_match(&it.name)));
        files::write(Path::new("-"), |out| match self.long {
            true => instructions.iter().try_for_each(|instruction| write!(out, "{instruction}")),
            false => write_table(&instructions, out),
        })
    }

    /// Prints the differences, and says whether there are any.
    fn compare(&self, old: &Listing, mut new: Listing) -> Result<bool, Failure> {
        new.narrow_to(old);
        let difference = Difference::between(old, &new);
        files::write(Path::new("-"), |out| match self.json {
            true => write_json(&difference, out),
            false => write!(out, "{difference}"),
        })?;
        Ok(!difference.changes.is_empty())
    }

    fn filtered(&self, mut listing: Listing) -> Listing {
        if let Some(filter) = &self.filter {
            listing.retain(|name| filter.is_match(name));
        }
        listing
    }

    fn read_old(&self, path: &Path) -> Result<Listing, Failure> {
        let bytes = files::read(path, Loader::SOURCE_LIMIT)?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
        let name = path.display();
        match text.first() {
            None => return Err(Failure::bad_input(format_args!("{name} is empty"))),
            // No statement of TableGen starts so.
            Some(b'[' | b'{') => {
                let listed = serde_json::from_slice(text).map_err(|error| {
                    Failure::bad_input(format_args!(
                        "{name} is not a list of instructions: {error}"
                    ))
                })?;
                return Ok(self.filtered(listed));
            }
            Some(_) => {}
        }
        let records = self.reading.load_again(path, &bytes)?;
        let description = describe(records);
        require_no_errors(records, description)?;
        Ok(self.filtered(description.listing()))
    }
}

fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

fn write_table(instructions: &[InstructionSummary], out: &mut dyn Write) -> io::Result<()> {
    let row = |it: &InstructionSummary| {
        let asm = it.asm.split_whitespace().collect::<Vec<_>>().join(" ");
        [
            it.name.clone(),
            it.operands(),
            asm,
            it.predicates.join(", "),
            it.flags.join(", "),
            it.pattern.join(" "),
        ]
    };
    let heading =
        ["NAME", "OPERANDS", "ASSEMBLY", "REQUIRES", "FLAGS", "PATTERN"].map(str::to_owned);
    let rows: Vec<_> = [heading].into_iter().chain(instructions.iter().map(row)).collect();
    let widths: [usize; 6] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    for row in rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
