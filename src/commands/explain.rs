//! `tablewright explain`.

use std::path::{Path, PathBuf};

use tablewright::Target;

use super::Failure;
use super::description::{Reading, Subject, describe, failure, require_no_errors};
use super::ir_file::target_parser;
use crate::files;

#[derive(clap::Args)]
#[command(override_usage = "tablewright explain [OPTIONS] <FILE.td|--target <T>> <RECORD>")]
pub struct Args {
    /// The description, unless --target is given; then a def, a class, or FILE:LINE for the defs there
    #[arg(value_name = "FILE.td RECORD", required = true)]
    words: Vec<PathBuf>,
    /// Read a built-in target's description
    #[arg(long, value_name = "T", value_parser = target_parser())]
    target: Option<Target>,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let (file, record) = match (&self.words[..], self.target) {
            ([file, record], None) => (Some(file.clone()), record),
            ([record], Some(_)) => (None, record),
            _ => return Err(Failure::bad_usage("give FILE.td or --target, and then one record")),
        };
        let records = self.reading.load(&Subject { file, target: self.target })?;
        let description = describe(records);
        let report = description.explain(&record.to_string_lossy());
        let report = report.map_err(|error| failure(records, &error))?;
        files::write(Path::new("-"), |out| out.write_all(report.as_bytes()))?;
        require_no_errors(records, description)
    }
}
