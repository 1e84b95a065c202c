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
