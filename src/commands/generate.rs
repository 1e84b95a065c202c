//! `tablewright gen`.

use std::path::PathBuf;

use tablewright_codegen_gen::Description;

use super::Failure;
use super::description::{Reading, failure, inputs, show, verdict};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// The description to read
    #[arg(value_name = "FILE.td")]
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// Write to this file
    #[arg(short, default_value = "-", value_name = "FILE.rs")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let records = self.reading.load_file(&self.file)?;
        files::spare_inputs(&self.output, inputs(&self.file, records))?;
        let description = Description::for_engine(records);
        show(records, description.diagnostics());
        verdict(&description)?;
        let code = description.generate().map_err(|error| failure(records, &error))?;
        files::write(&self.output, |out| out.write_all(code.as_bytes()))
    }
}
