//! `tablewright fmt`.

use std::path::{Path, PathBuf};

use tablewright_dsl::Loader;

use super::Failure;
use super::description::style;
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// The files. `-` formats standard input to standard output.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, name each file that is not formatted, and fail if there is one
    #[arg(long)]
    check: bool,
}

impl Args {
    /// A file that fails does not keep the others from being formatted.
    pub fn run(self) -> Result<(), Failure> {
        let failures = self.files.iter().filter_map(|file| self.format(file).err());
        let reports: Vec<_> = failures.map(|failure| failure.report).collect();
        if reports.is_empty() { Ok(()) } else { Err(Failure::rendered(reports.join("\n"))) }
    }

    fn format(&self, file: &Path) -> Result<(), Failure> {
        let name = files::name_of(file);
        let old = files::read(file, Loader::SOURCE_LIMIT)?;
        let new = tablewright_editor::format_bytes(&name, &old)
            .map_err(|error| Failure::rendered(error.render(style()) + "\n"))?;
        if self.check && new != old {
            let same = old.iter().zip(&new).take_while(|(old, new)| old == new);
            let line = 1 + same.filter(|&(&byte, _)| byte == b'\n').count();
            return Err(Failure::bad_input(format_args!("{name}:{line} is not formatted")));
        }
        if self.check || (new == old && !files::is_standard_stream(file)) {
            return Ok(());
        }
        files::write(file, |out| out.write_all(&new))
    }
}
