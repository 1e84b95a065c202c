//! The code to simulate: assembly, an object, or what a file of IR compiles to.

use std::path::Path;

use tablewright::Target;
use tablewright::ir::{is_bitcode, limits};
use tablewright_simulator::{Error, Program};

use crate::commands::Failure;
use crate::commands::ir_file::{IrFile, LinkArgs, TargetArgs};
use crate::files;

const TEXT_LIMIT: usize = 64 << 20;

const LIBDEVICE_HELP: &str = "
help: this is a function of libdevice, so give the IR `--link libdevice.10.bc`. CUDA has that file \
in `nvvm/libdevice`.";

pub struct Assembly {
    /// What errors call it.
    name: String,
    /// Empty for an object.
    text: String,
}

impl Assembly {
    pub fn load(
        path: &Path,
        wanted: &TargetArgs,
        link: &LinkArgs,
    ) -> Result<(Self, Program), Failure> {
        let bytes = files::read(path, limits::TEXT_BYTES)?;
        let cpu = wanted.cpu.as_deref();
        let (assembly, program) = if bytes.starts_with(b"\x7fELF") {
            let object = Self { name: files::name_of(path), text: String::new() };
            let program = Program::from_object(&bytes, cpu);
            let named = |error| Failure::bad_input(format_args!("{}: {error}", object.name));
            let program = program.map_err(named)?;
            (object, program)
        } else {
            let mut file = IrFile::new(path, bytes);
            if is_ir(path, &file.text) {
                let mut options = wanted.options(&file)?;
                if options.target == Some(Target::Riscv64) {
                    return Err(Failure::bad_input(format_args!(
                        "{} is for riscv64, and the simulator runs only PTX and R600",
                        file.name
                    )));
                }
                link.load(&mut file, &mut options)?;
                let compiled = tablewright::compile(&file.text, &options);
                let text = compiled.map_err(|error| file.report(&error))?;
                return Self { name: format!("the assembly of {}", file.name), text }.decode(None);
            }
            Self::of(file)?.decode(cpu)?
        };
        if link.paths().next().is_some() {
            let name = &assembly.name;
            return Err(Failure::bad_usage(format!("--link is for LLVM IR, which {name} is not")));
        }
        if let Some(target) = wanted.target.filter(|target| target.name() != program.target()) {
            let (name, found) = (&assembly.name, program.target());
            return Err(Failure::bad_usage(format!(
                "{name} is for {found}, not --target {target}"
            )));
        }
        Ok((assembly, program))
    }

    fn of(IrFile { name, text, .. }: IrFile) -> Result<Self, Failure> {
        if text.len() > TEXT_LIMIT {
            let limit = TEXT_LIMIT >> 20;
            return Err(Failure::bad_input(format!("{name} is over the limit of {limit} MiB")));
        }
        if matches!(
            text[..],
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, ..]
        ) {
            return Err(Failure::bad_input(format!("{name} is UTF-16: save it as UTF-8")));
        }
        Ok(Self { name, text: String::from_utf8_lossy(&text).into_owned() })
    }

    fn decode(self, processor: Option<&str>) -> Result<(Self, Program), Failure> {
        let program = Program::parse_for(&self.text, processor);
        let program = program.map_err(|error| self.report(&error))?;
        Ok((self, program))
    }

    /// Gives the error on one line. If there is text, the instruction and its source follow.
    pub fn report(&self, error: &Error) -> Failure {
        let line = match error.line {
            Some(line) => line,
            None if error.is_in_code() => {
                return Failure::bad_input(format_args!("{}: {error}", self.name));
            }
            None => return Failure::bad_input(error),
        };
        let code = self.text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
        let code = code.trim().replace(char::is_control, " ");
        let mut error = error.clone();
        let source = std::mem::take(&mut error.source);
        let mut report = format!("{}: {error}\n{line:>6} | {code:.200}", self.name);
        for (depth, place) in source.iter().enumerate() {
            let relation = if depth == 0 { "at" } else { "inlined at" };
            report += &format!("\n       = {relation} {place}");
        }
        if error.message.starts_with("`__nv_") {
            report += LIBDEVICE_HELP;
        }
        Failure::bad_input(report)
    }
}

/// Goes by how the text begins, and by the file's name only if that does not tell.
fn is_ir(path: &Path, text: &[u8]) -> bool {
    const IR: [&str; 10] = [
        "source_filename",
        "target",
        "module",
        "define",
        "declare",
        "attributes",
        "@",
        "%",
        "$",
        "!",
    ];
    const ASSEMBLY: [&str; 3] = [".", "//", "/*"];

    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !matches!(line, [] | [b';', ..])).unwrap_or_default();
    let opens_with = |words: &[&str]| words.iter().any(|word| first.starts_with(word.as_bytes()));
    if opens_with(&IR) || is_bitcode(text) {
        return true;
    }
    let extension = path.extension().unwrap_or_default();
    !opens_with(&ASSEMBLY) && ["ll", "bc"].iter().any(|it| extension.eq_ignore_ascii_case(it))
}
