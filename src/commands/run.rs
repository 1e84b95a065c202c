//! `tablewright run`: executes a kernel in the simulator.

mod assembly;
mod console;
mod element;
mod npy;
mod spec;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tablewright_simulator::{Argument, Launch, Program};

use super::Failure;
use super::ir_file::{LinkArgs, TargetArgs};
use crate::files;
use assembly::Assembly;
use console::{KernelOutput, Meter};
use element::Element;
use spec::Spec;

const ARGUMENT_HELP: &str = "\
Each --arg is one of:
  i32:7  f32:1.5       a scalar (i8 to i128, u8 to u128, f16, bf16, f32, f64)
  hex:07000000         bytes passed by value: a scalar, a vector or a struct
  f32[]:1,2,3          a global buffer with those values
  f32[1024]            a global buffer of zeros
  @FILE                a global buffer with the file's bytes (or its NumPy array)
  shared:256           256 bytes of shared memory

Example:
  tablewright run saxpy.ptx --block 4 --arg i32:4 --arg f32:2 --arg 'f32[]:1,2,3,4' --arg 'f32[4]'";

#[derive(clap::Args)]
#[command(after_help = ARGUMENT_HELP)]
pub struct Args {
    /// PTX or R600 assembly, an R600 object, or LLVM IR to be compiled first
    file: PathBuf,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    link: LinkArgs,
    /// The kernel to run, if the file has several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Blocks in the grid
    #[arg(long, value_name = "X,Y,Z", default_value = "1", value_parser = shape)]
    grid: [u32; 3],
    /// Threads in a block
    #[arg(long, value_name = "X,Y,Z", default_value = "1", value_parser = shape)]
    block: [u32; 3],
    /// The kernel's next argument
    #[arg(long = "arg", value_name = "SPEC")]
    arguments: Vec<Spec>,
    /// Write each global buffer's final bytes to DIR/argN.bin
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The size of an `extern __shared__` array
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    dynamic_shared: usize,
    /// The instructions after which a block is taken to be in an endless loop
    #[arg(long, value_name = "COUNT", default_value_t = Launch::DEFAULT_STEP_LIMIT)]
    step_limit: u64,
}

fn shape(text: &str) -> Result<[u32; 3], &'static str> {
    let mut shape = [1; 3];
    for (axis, size) in text.split(',').enumerate() {
        let size = size.trim().parse().ok().filter(|&size| size > 0);
        *shape.get_mut(axis).ok_or("expected at most three sizes")? =
            size.ok_or("expected sizes from 1 to 4294967295")?;
    }
    Ok(shape)
}

impl Args {
    pub fn run(mut self) -> Result<(), Failure> {
        files::check_standard_input(self.inputs())?;
        self.spare_inputs()?;
        let (assembly, program) = Assembly::load(&self.file, &self.target, &self.link)?;
        let (mut arguments, elements) = spec::load_all(std::mem::take(&mut self.arguments))?;

        let output = KernelOutput::new(self.save.is_some())?;
        let print_text = |text: &str| output.print(text);
        let meter = Meter::default();
        let show = |progress| meter.show(progress);
        let mut launch = Launch::new(self.kernel(&program)?, self.grid, self.block);
        launch.dynamic_shared = self.dynamic_shared;
        launch.step_limit = self.step_limit;
        launch.progress = io::stderr().is_terminal().then_some(&show);
        launch.output = Some(&print_text);
        launch.stop = Some(&output.stop);
        let outcome = program.run(&launch, &mut arguments);
        meter.erase();
        output.finish()?;
        if outcome.as_ref().is_err_and(|error| !error.is_in_code()) && output.is_stopped() {
            return Ok(());
        }
        outcome.map_err(|error| assembly.report(&error))?;

        if let Some(folder) = &self.save {
            save(folder, &arguments)?;
        }
        files::write(Path::new("-"), |out| print(out, &arguments, &elements))
    }

    fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.arguments
            .iter()
            .filter_map(Spec::path)
            .chain(self.link.paths())
            .chain([self.file.as_path()])
    }

    fn spare_inputs(&self) -> Result<(), Failure> {
        files::spare_inputs(Path::new("-"), self.inputs())?;
        let Some(folder) = &self.save else { return Ok(()) };
        let mut saved = (0..self.arguments.len()).filter(|&at| self.arguments[at].is_buffer());
        saved.try_for_each(|index| files::spare_inputs(&saved_path(folder, index), self.inputs()))
    }

    fn kernel<'a>(&'a self, program: &'a Program) -> Result<&'a str, Failure> {
        match (&self.kernel, program.kernels().as_slice()) {
            (Some(name), _) => Ok(name),
            (None, [only]) => Ok(only),
            (None, []) => Err(Failure::bad_input(format!("{} has no kernel", self.file.display()))),
            (None, several) => {
                Err(Failure::bad_usage(format!("choose a --kernel: {}", several.join(", "))))
            }
        }
    }
}

/// The global buffers, each with its position among the arguments.
fn buffers(arguments: &[Argument]) -> impl Iterator<Item = (usize, &[u8])> {
    arguments.iter().enumerate().filter_map(|(index, argument)| match argument {
        Argument::Buffer(bytes) => Some((index, bytes.as_slice())),
        _ => None,
    })
}

fn saved_path(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!("arg{index}.bin"))
}

fn save(folder: &Path, arguments: &[Argument]) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::bad_input(format_args!("cannot create {}: {error}", folder.display()))
    })?;
    buffers(arguments).try_for_each(|(index, bytes)| {
        files::write(&saved_path(folder, index), |out| out.write_all(bytes))
    })
}

/// Prints a line for each buffer. A terminal is spared all but the start of a long one.
fn print(out: &mut dyn Write, arguments: &[Argument], types: &[Option<Element>]) -> io::Result<()> {
    const SCREENFUL: usize = 256;
    let most = if io::stdout().is_terminal() { SCREENFUL } else { usize::MAX };
    for (index, bytes) in buffers(arguments) {
        let values = bytes.chunks_exact(types[index].map_or(1, Element::size));
        let count = values.len();
        match types[index] {
            Some(element) => write!(out, "arg{index}: {element}[{count}] =")?,
            None => write!(out, "arg{index}: {count} bytes =")?,
        }
        for (position, value) in values.take(most).enumerate() {
            match types[index] {
                Some(element) => {
                    out.write_all(if position == 0 { b" " } else { b", " })?;
                    element.print(out, value)?;
                }
                None if position % 4 == 0 => write!(out, " {:02x}", value[0])?,
                None => write!(out, "{:02x}", value[0])?,
            }
        }
        if count > most {
            write!(out, " ... ({} more)", count - most)?;
        }
        writeln!(out)?;
    }
    Ok(())
}
