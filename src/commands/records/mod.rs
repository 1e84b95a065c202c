//! `tablewright records`: stands in for `llvm-tblgen` and its general back ends.

mod flags;
mod response_file;

use std::cmp::Ordering;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use flags::translate;
use tablewright_dsl::{Loader, Record, Records};

use super::description::{inputs, load, show, style};
use super::{Failure, depfile};
use crate::files;

/// Build scripts look for the words `LLVM version` in what `llvm-tblgen` prints.
const VERSION: &str =
    concat!(env!("CARGO_PKG_VERSION"), ", for the TableGen of LLVM version 22.1.8");

#[derive(clap::Args)]
#[command(args_override_self = true, display_name = "tablewright", version = VERSION)]
pub struct Args {
    /// The description to read
    #[arg(default_value = "-", value_name = "FILE.td")]
    file: PathBuf,
    /// Look for included files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a preprocessor macro
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
    /// Print every class and def (the default)
    #[arg(long, overrides_with_all = ["dump_json", "print_enums", "null_backend"])]
    print_records: bool,
    /// Print every def as JSON
    #[arg(long, overrides_with_all = ["print_enums", "null_backend"])]
    dump_json: bool,
    /// Print the names of the defs of a class
    #[arg(long, overrides_with = "null_backend")]
    print_enums: bool,
    /// The class for --print-enums
    #[arg(long, value_name = "CLASS", required_if_eq("print_enums", "true"))]
    class: Option<String>,
    /// Print nothing
    #[arg(long)]
    null_backend: bool,
    /// Write to this file
    #[arg(short, default_value = "-", value_name = "FILE")]
    output: PathBuf,
    /// Write a make rule that lists the included files
    #[arg(short, value_name = "DEPFILE")]
    depfile: Option<PathBuf>,
    /// Leave the output file untouched if it would not change
    #[arg(long)]
    write_if_changed: bool,
    /// Do not warn of template arguments that are never used
    #[arg(long)]
    no_warn_on_unused_template_args: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        if self.depfile.is_some() && files::is_standard_stream(&self.output) {
            return Err(Failure::bad_usage("-d needs -o, to name the rule's target"));
        }
        let records = load(&self.loader(), &self.file)?;
        show(records, records.diagnostics());
        let enums = self.class.as_deref().filter(|_| self.print_enums);
        let enums = enums.map(|class| enum_names(records, class)).transpose()?;
        files::spare_inputs(&self.output, inputs(&self.file, records))?;
        if let Some(depfile) = &self.depfile {
            self.write_depfile(depfile, records)?;
        }
        let produce = |out: &mut dyn Write| match &enums {
            Some(names) => writeln!(out, "{names}"),
            None => self.write_records(records, out),
        };
        if self.write_if_changed {
            files::write_if_changed(&self.output, produce)
        } else {
            files::write(&self.output, produce)
        }
    }

    fn loader(&self) -> Loader {
        let loader = Loader::new()
            .include_dirs(&self.include_dirs)
            .warn_of_unused_arguments(!self.no_warn_on_unused_template_args);
        self.defines.iter().fold(loader, Loader::define)
    }

    fn write_records(&self, records: &Records, out: &mut dyn Write) -> io::Result<()> {
        if self.dump_json {
            // JSON comes in many small writes, each of which would be a dynamic call.
            let mut out = BufWriter::with_capacity(1 << 16, out);
            serde_json::to_writer(&mut out, records)?;
            writeln!(out)?;
            out.flush()
        } else if self.null_backend {
            Ok(())
        } else {
            write!(out, "{records}")
        }
    }

    fn write_depfile(&self, path: &Path, records: &Records) -> Result<(), Failure> {
        files::spare_inputs(path, inputs(&self.file, records))?;
        if files::are_one_output(path, &self.output) {
            return Err(files::cannot_write(&self.output, "it is the depfile too"));
        }
        let mut included: Vec<&Path> =
            records.sources().paths().filter(|&path| path != self.file).collect();
        included.sort_by_key(|path| path.as_os_str());
        let rule = depfile::rule(&self.output, &included)?;
        files::write(path, |out| out.write_all(&rule))
    }
}

/// The defs of a class, each followed by a comma.
fn enum_names(records: &Records, class: &str) -> Result<String, Failure> {
    let defs =
        records.try_defs_of(class).map_err(|error| Failure::rendered(error.render(style())))?;
    let mut names: Vec<_> = defs.map(Record::name).collect();
    names.sort_by(|first, second| compare_numbered(first.as_bytes(), second.as_bytes()));
    Ok(names.iter().flat_map(|name| [name, ", "]).collect())
}

/// Of two runs of digits the longer comes later, so that `R9` is before `R10`.
fn compare_numbered(first: &[u8], second: &[u8]) -> Ordering {
    let pieces = |name| {
        <[u8]>::chunk_by(name, |left, right| left.is_ascii_digit() && right.is_ascii_digit())
    };
    let difference = pieces(first).zip(pieces(second)).find(|(left, right)| left != right);
    match difference {
        Some((left, right)) if left[0].is_ascii_digit() && right[0].is_ascii_digit() => {
            (left.len(), left).cmp(&(right.len(), right))
        }
        _ => first.cmp(second),
    }
}
