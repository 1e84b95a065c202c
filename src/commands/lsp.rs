//! `tablewright lsp`.

use std::env;
use std::io::{self, BufReader};
use std::path::{self, PathBuf};

use tablewright_editor::{Ending, Settings};

use super::Failure;
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// Read this tablegen_compile_commands.yml, before any that is found
    #[arg(long, value_name = "FILE", alias = "tablegen-compilation-database")]
    compile_commands: Vec<PathBuf>,
    /// Some editors pass this to every server.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        match self.serve() {
            Ok(Ending::Orderly) => Ok(()),
            Ok(Ending::Abrupt) => Err(Failure::bad_input("the editor left without `shutdown`")),
            Err(error) => Err(Failure::bad_input(format_args!("the server stopped: {error}"))),
        }
    }

    fn serve(self) -> io::Result<Ending> {
        let mut settings = Settings::default();
        settings.databases =
            self.compile_commands.iter().map(path::absolute).collect::<Result<_, _>>()?;
        let copy = concat!("tablewright/prelude-", env!("CARGO_PKG_VERSION"));
        settings.prelude_folder = cache_folder().map(|cache| cache.join(copy));
        tablewright_editor::serve(BufReader::new(io::stdin()), files::standard_output()?, settings)
    }
}

fn cache_folder() -> Option<PathBuf> {
    let named =
        ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    named.chain(env::home_dir().map(|home| home.join(".cache"))).find(|folder| folder.is_absolute())
}
