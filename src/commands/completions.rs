//! `tablewright completions`: a script that completes commands and flags in a shell.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Failure;
use crate::{Cli, files};

#[derive(clap::Args)]
#[command(after_help = "Example:
  tablewright completions bash > ~/.local/share/bash-completion/completions/tablewright")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tablewright", &mut script);
        files::write(Path::new("-"), |out| out.write_all(&script))
    }
}
