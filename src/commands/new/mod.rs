//! `tablewright new`: a crate that starts as a copy of `examples/toy`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use heck::{ToKebabCase, ToSnakeCase, ToUpperCamelCase};
use tablewright_codegen_gen::{Description, loader};
use tablewright_dsl::Style;

use super::Failure;
use crate::files;

/// The sources of the libraries that a target needs, which `build.rs` gathers. There are none in a
/// command that was built from a registry's packages.
const LIBRARIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));
const LIBRARIES_FOLDER: &str = "tablewright";

const DESCRIPTION: &str = include_str!("../../../examples/toy/Toy.td");

/// Each file, and its text for a crate that is named `toy`.
const TEMPLATE: [(&str, &str); 10] = [
    (".gitignore", "/target\n"),
    ("README.md", include_str!("template/README.md.in")),
    ("build.rs", include_str!("template/build.rs.in")),
    ("rustfmt.toml", include_str!("../../../rustfmt.toml")),
    ("src/lib.rs", include_str!("template/lib.rs.in")),
    ("src/main.rs", include_str!("template/main.rs.in")),
    ("src/target.rs", include_str!("../../../examples/toy/toy.rs")),
    ("tests/golden.rs", include_str!("template/golden.rs.in")),
    ("tests/golden/dot.ll", include_str!("../../../examples/toy/dot.ll")),
    ("tests/golden/dot.s", include_str!("template/dot.s")),
];

/// Names that Rust or cargo keeps for itself, or that the crate's own code has.
const RESERVED: &str = "abstract alloc as async await become box break build const continue core crate \
    deps do dyn else enum examples extern false final fn for gen if impl in incremental let loop macro \
    match mod move mut override priv proc-macro pub ref return self static std struct super test trait \
    true try type typeof unsafe unsized use virtual where while yield";

#[derive(clap::Args)]
pub struct Args {
    /// A folder that is empty or does not exist yet. The crate is named after it.
    folder: PathBuf,
    /// Depend on the libraries in this checkout of Tablewright, and not on a copy within the crate
    #[arg(long, value_name = "DIR")]
    checkout: Option<PathBuf>,
}

/// A file's path within the crate, and its text.
type File = (String, String);

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let cannot_write = |error| files::cannot_write(&self.folder, error);
        if fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(files::cannot_write(&self.folder, "the folder is not empty"));
        }
        let names = Names::after(&std::path::absolute(&self.folder).map_err(cannot_write)?);
        let mut all: Vec<_> =
            TEMPLATE.iter().map(|&(path, text)| (path.to_owned(), names.fill(text))).collect();
        all.extend(description_and_listing(&names)?);
        all.push(("Cargo.toml".to_owned(), self.manifest(&names)?));
        if self.checkout.is_none() {
            all.extend(LIBRARIES.iter().map(|&(path, text)| match path {
                // It names versions of the other crates that are known to work.
                "Cargo.lock" => (path.to_owned(), text.to_owned()),
                _ => (format!("{LIBRARIES_FOLDER}/{path}"), text.to_owned()),
            }));
        }
        write_all(&self.folder, &all).map_err(cannot_write)?;
        files::write(Path::new("-"), |out| {
            let folder = self.folder.display();
            writeln!(
                out,
                "Wrote the crate `{}`. Run `cargo test` in {folder}, and read its README.md.",
                names.package
            )
        })
    }

    fn manifest(&self, names: &Names) -> Result<String, Failure> {
        let libraries = match &self.checkout {
            Some(checkout) => Some(checked_path(checkout)?),
            None => (!LIBRARIES.is_empty()).then(|| LIBRARIES_FOLDER.to_owned()),
        };
        let source = |library: &str| match &libraries {
            // A string of JSON is one of TOML.
            Some(folder) => {
                format!("path = {}", serde_json::Value::from(format!("{folder}/{library}")))
            }
            None => format!("version = \"={}\"", env!("CARGO_PKG_VERSION")),
        };
        Ok(format!(
            include_str!("template/Cargo.toml.in"),
            package = names.package,
            engine = source("engine"),
            generator = source("codegen-gen"),
            libraries = LIBRARIES_FOLDER,
        ))
    }
}

fn checked_path(checkout: &Path) -> Result<String, Failure> {
    let path =
        checkout.canonicalize().ok().filter(|path| path.join("codegen-gen/Cargo.toml").is_file());
    let path = path.and_then(|path| path.into_os_string().into_string().ok());
    path.ok_or_else(|| {
        Failure::bad_input(format_args!("{} is not a checkout of Tablewright", checkout.display()))
    })
}

struct Names {
    package: String,
    /// That of the description's file, and of the machine in its comments.
    machine: String,
}

impl Names {
    fn after(folder: &Path) -> Self {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let name =
            name.replace(|character: char| !character.is_ascii_alphanumeric(), "-").to_kebab_case();
        let is_usable = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && !name.starts_with(LIBRARIES_FOLDER)
            && RESERVED.split(' ').all(|reserved| reserved != name);
        let package = if is_usable { name } else { format!("machine-{name}").to_kebab_case() };
        Self { machine: package.to_upper_camel_case(), package }
    }

    /// The `Target` record and its Rust type get a suffix, so that no name can clash with theirs.
    fn fill(&self, text: &str) -> String {
        let with_machine = |text: &str| {
            let mut pieces = text.split("Toy");
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(first, |done, rest| {
                let line = done.rsplit('\n').next().unwrap_or_default();
                let is_prose = line.trim_start().starts_with(['/', '#']) || rest.starts_with(".td");
                format!("{done}{}{}{rest}", self.machine, if is_prose { "" } else { "Target" })
            })
        };
        let pieces: Vec<_> = text.split("toy").map(with_machine).collect();
        pieces.join(&self.package.to_snake_case())
    }
}

fn description_and_listing(names: &Names) -> Result<[File; 2], Failure> {
    let path = format!("td/{}.td", names.machine);
    let failure = |error: tablewright_dsl::Error| Failure::rendered(error.render(Style::Plain));
    let text = tablewright_editor::format(&path, &names.fill(DESCRIPTION)).map_err(failure)?;
    let records = loader().include_from_disk(false).load_str(&path, &text).map_err(failure)?;
    let listing = Description::for_engine(&records).listing().to_string();
    Ok([(path, text), (format!("tests/golden/{}.txt", names.machine), listing)])
}

/// Nothing appears under its own name until all has been written.
fn write_all(folder: &Path, all: &[File]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let draft = tempfile::tempdir_in(folder)?;
    for (path, text) in all {
        let path = draft.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(draft.path()))?;
        fs::write(path, text)?;
    }
    let entries: Vec<_> = fs::read_dir(&draft)?.collect::<Result<_, _>>()?;
    entries.iter().try_for_each(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
}
