//! Tests of the PTX back end, from IR to assembly.

mod calls;
mod coverage;
mod files;
mod front_ends;
mod intrinsics;
mod memory;
mod modules;
mod probes;
mod ptxas;
mod refusals;
mod unpacking;
mod versions;

use tablewright_engine::ir::Result;
use tablewright_engine::{Compiler, Options};
use tablewright_ptx_target::Ptx;
use tablewright_simulator::{Argument, Launch, Program};

/// A processor and a width of pointer.
#[derive(Clone, Copy, Debug)]
struct Machine<'a>(&'a str, u32);

impl Machine<'_> {
    fn compiler(self) -> Compiler<Ptx> {
        Compiler::new(Ptx::new(self.0, self.1).unwrap())
    }

    fn compile(self, ir: &str) -> Result<String> {
        self.compiler().compile_text(ir, &options(true)).map(String::from)
    }
}

fn options(optimize: bool) -> Options {
    let mut options = Options::default();
    options.optimize = optimize;
    options.check = true;
    options.count_patterns = true;
    options
}

const ONE_THREAD: [u32; 3] = [1; 3];

/// Runs one block of the kernel `k`, and gives what it leaves in its first argument, a buffer.
#[track_caller]
fn simulate<'a>(assembly: &str, threads: [u32; 3], arguments: &'a mut [Argument]) -> &'a [u8] {
    Program::parse(assembly)
        .and_then(|program| program.run(&Launch::new("k", [1; 3], threads), arguments))
        .unwrap_or_else(|error| panic!("{error}\n{assembly}"));
    let Argument::Buffer(output) = &arguments[0] else { unreachable!() };
    output
}
