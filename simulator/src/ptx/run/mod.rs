//! Checks a launch against its kernel, lays out its memory, and runs its blocks.

mod barrier;
mod block;
mod call;
mod collective;
mod convergence;
mod copies;
mod frame;
mod matrix;
mod matrix_memory;
mod spaces;
mod stack;
mod system;
mod thread;

use super::code::{Function, Kernel, KernelParameter};
use super::space::{DYNAMIC_SHARED, SHARED_ARGUMENTS};
use super::types::to_bytes;
use super::{Fallible, JUNK, Module};
use crate::memory::Memory;
use crate::{Argument, Error, Launch};
use block::Block;
use spaces::Spaces;

const MOST_THREADS: u64 = 1024;
// The bounds of `%ntid` and `%nctaid`, on which front ends let their optimizers rely.
const LARGEST_BLOCK: [u32; 3] = [1024, 1024, 64];
const LARGEST_GRID: [u32; 3] = [(1 << 31) - 1, 65535, 65535];
/// Above what any processor has.
const LAUNCH_SHARED_LIMIT: usize = 1 << 20;
const SHARED_ALIGNMENT: u64 = 128;

pub fn launch(
    module: &Module,
    kernel: &Kernel,
    launch: &Launch,
    arguments: &mut [Argument],
) -> Result<(), Error> {
    let entry = &module.functions[kernel.function];
    check_shape(kernel, launch).map_err(Error::new)?;
    launch.check_count(kernel.parameters.len(), arguments.len())?;
    let mut kernels = module.constructor.iter().chain([kernel]).chain(&module.destructor);
    if let Some(defect) = kernels.find_map(|kernel| reachable_defect(module, kernel.function)) {
        return Err(defect.clone());
    }
    module.global.clone().with_buffers(arguments, |global, arguments, addresses| {
        let mut shared = launch_shared(module, launch, arguments)?;
        let mut parameters = kernel.parameter_space.clone();
        for (index, parameter) in kernel.parameters.iter().enumerate() {
            let address = match arguments[index] {
                Argument::Shared(size) => {
                    let name = format!("argument {index}");
                    Some(shared.allocate(name, vec![0; size], SHARED_ALIGNMENT)?)
                }
                _ => addresses[index],
            };
            bind(&mut parameters, parameter, &arguments[index], address, module)
                .map_err(|problem| Error::new(format!("argument {index} {problem}")))?;
        }
        run_for_loader(module, module.constructor.as_ref(), launch, global)?;
        let mut spaces = Spaces { module, global, shared, parameters, output: launch.output };
        run_blocks(entry, launch, &mut spaces)?;
        run_for_loader(module, module.destructor.as_ref(), launch, global)
    })
}

/// Runs the kernel that calls the constructors or the destructors, on one thread.
fn run_for_loader(
    module: &Module,
    kernel: Option<&Kernel>,
    around: &Launch,
    global: &mut Memory,
) -> Result<(), Error> {
    let Some(kernel) = kernel else { return Ok(()) };
    let entry = &module.functions[kernel.function];
    let Launch { step_limit, output, stop, .. } = *around;
    let launch = Launch { step_limit, output, stop, ..Launch::new(&entry.name, [1; 3], [1; 3]) };
    check_shape(kernel, &launch).map_err(Error::new)?;
    launch.check_count(kernel.parameters.len(), 0)?;
    let (shared, parameters) =
        (launch_shared(module, &launch, &[])?, kernel.parameter_space.clone());
    run_blocks(entry, &launch, &mut Spaces { module, global, shared, parameters, output })
}

fn run_blocks<'m>(
    entry: &'m Function,
    launch: &'m Launch<'m>,
    spaces: &mut Spaces<'m, '_>,
) -> Result<(), Error> {
    let mut block = Block::new(entry, launch);
    launch.for_each_block(|position| {
        spaces.shared.fill(JUNK);
        block.run(position, spaces)
    })
}

fn check_shape(kernel: &Kernel, launch: &Launch) -> Fallible<()> {
    let (name, threads) = (launch.kernel, launch.threads_per_block());
    let most = kernel.most_threads.unwrap_or(MOST_THREADS).min(MOST_THREADS);
    if threads > most {
        return Err(format!("a block of `{name}` has at most {most} threads, not {threads}"));
    }
    check_axes("a block", "threads", launch.block, LARGEST_BLOCK)?;
    check_axes("a grid", "blocks", launch.grid, LARGEST_GRID)?;
    if let Some([x, y, z]) = kernel.required_block.filter(|&shape| shape != launch.block) {
        return Err(format!("`{name}` requires a block of {x},{y},{z} threads"));
    }
    Ok(())
}

fn check_axes(whole: &str, parts: &str, shape: [u32; 3], largest: [u32; 3]) -> Fallible<()> {
    for ((axis, size), most) in "xyz".chars().zip(shape).zip(largest) {
        if size > most {
            return Err(format!("{whole} has at most {most} {parts} along {axis}, not {size}"));
        }
    }
    Ok(())
}

/// An instruction that could not be decoded, in the kernel or in a function that it names.
fn reachable_defect(module: &Module, kernel: usize) -> Option<&Error> {
    let mut is_seen = vec![false; module.functions.len()];
    let mut pending = vec![kernel];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_seen[index], true) {
            let Function { defect, callees, .. } = &module.functions[index];
            if defect.is_some() {
                return defect.as_ref();
            }
            pending.extend(callees.iter().filter_map(|&callee| module.declarations[callee].body));
        }
    }
    None
}

/// The module's shared variables and its dynamic array, with room for the arguments after them.
fn launch_shared(
    module: &Module,
    launch: &Launch,
    arguments: &[Argument],
) -> Result<Memory, Error> {
    let size = |argument: &Argument| if let Argument::Shared(size) = argument { *size } else { 0 };
    let asked = arguments.iter().map(size).fold(launch.dynamic_shared, usize::saturating_add);
    if asked > LAUNCH_SHARED_LIMIT {
        let limit = LAUNCH_SHARED_LIMIT >> 20;
        return Err(Error::new(format!("the shared memory is over the limit of {limit} MiB")));
    }
    let mut shared = module.shared.clone();
    shared.continue_in(DYNAMIC_SHARED);
    if let Some(name) = &module.dynamic_shared {
        shared.allocate(format!("`{name}`"), vec![0; launch.dynamic_shared], SHARED_ALIGNMENT)?;
    }
    shared.continue_in(SHARED_ARGUMENTS);
    Ok(shared)
}

/// Gives a parameter its value, or the address of its memory.
fn bind(
    parameters: &mut Memory,
    parameter: &KernelParameter,
    argument: &Argument,
    address: Option<u64>,
    module: &Module,
) -> Fallible<()> {
    let KernelParameter { name, size, align, holds, .. } = parameter;
    argument.suits(*holds)?;
    let bytes = parameters.bytes_mut(parameter.address, *size).unwrap_or_default();
    let is_short_pointer = matches!(argument, Argument::Shared(_)) && *size == 4;
    match (argument.value(), address) {
        (_, Some(address))
            if size * 8 == module.address_size.bits() as usize || is_short_pointer =>
        {
            to_bytes(address, bytes);
        }
        // The value may come with the padding that follows it, as a three-element vector does.
        (Some(value), _)
            if [*size, size.next_multiple_of(*align as usize)].contains(&value.len()) =>
        {
            bytes.copy_from_slice(&value[..*size]);
        }
        (Some(value), _) => {
            return Err(format!("has {} bytes, but the parameter {name} has {size}", value.len()));
        }
        _ => return Err(format!("is a pointer, but the parameter {name} has {size} bytes")),
    }
    Ok(())
}
