//! `tablewright cost`: what a target's cost model says of each function.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tablewright::Compiler;
use tablewright::model::{InstructionReport, LoopReport, Report, Unroll};

use super::Failure;
use super::ir_file::{IrFile, TargetArgs, printable, quotable};
use crate::files;

/// How many bytes of a line of IR are quoted.
const QUOTED: usize = 400;

#[derive(clap::Args)]
#[command(after_help = "Example:
  tablewright cost kernel.ll --cpu sm_80 --json")]
pub struct Args {
    /// LLVM IR, as text or as bitcode
    file: PathBuf,
    #[command(flatten)]
    target: TargetArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    target: &'a str,
    cpu: &'a str,
    cost: u64,
    functions: Vec<Function<'a>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    kernel: bool,
    cost: u64,
    uniform_parameters: &'a [bool],
    launch_bounds: BTreeMap<&'static str, u32>,
    instructions: Vec<Instruction>,
    loops: Vec<Loop>,
}

/// A line of the IR. It can stand for several instructions of the engine's.
#[derive(Serialize)]
struct Instruction {
    line: u32,
    text: String,
    cost: u64,
    uniform: bool,
}

#[derive(Serialize)]
struct Loop {
    line: u32,
    depth: u32,
    cost: u64,
    trip_count: Option<u64>,
    unroll: &'static str,
    unroll_count: Option<u64>,
    reason: Option<String>,
    peel_count: u32,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let file = IrFile::read(&self.file)?;
        let (target, cpu) = self.target.resolve(&file)?;
        let analysis = Compiler::new().analyze(&file.text, &self.target.options(&file)?);
        let analysis = analysis.map_err(|error| file.report(&error))?;
        let lines: Vec<_> =
            quotable(&file.text).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
        let mut functions: Vec<_> =
            analysis.iter().map(|(name, report)| Function::new(name, report, &lines)).collect();
        functions.sort_by_key(|function| function.instructions.first().map(|first| first.line));
        let cost = functions.iter().map(|function| function.cost).sum();
        let listing = Listing { target: target.name(), cpu, cost, functions };
        files::write(Path::new("-"), |out| {
            if self.json {
                serde_json::to_writer_pretty(&mut *out, &listing)?;
                writeln!(out)
            } else {
                listing.write(out)
            }
        })
    }
}

impl Listing<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.functions.iter().try_for_each(|function| function.write(out))?;
        writeln!(out, "total cost on {} {}: {}", self.target, self.cpu, self.cost)
    }
}

impl<'a> Function<'a> {
    fn new(name: &'a str, report: &'a Report, lines: &[&[u8]]) -> Self {
        let mut sorted = report.instructions.clone();
        sorted.sort_by_key(|instruction| instruction.line);
        let by_line = sorted.chunk_by(|a, b| a.line == b.line);
        Self {
            name,
            kernel: report.is_kernel,
            cost: report.total_cost(),
            uniform_parameters: &report.uniform_parameters,
            launch_bounds: report.launch_bounds.iter().map(|it| (it.name, it.value)).collect(),
            instructions: by_line.map(|parts| Instruction::new(parts, lines)).collect(),
            loops: report.loops.iter().map(Loop::new).collect(),
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let kind = if self.kernel { "kernel" } else { "function" };
        writeln!(out, "{kind} @{}", printable(self.name))?;
        writeln!(out, "   line  cost  threads")?;
        for Instruction { line, text, cost, uniform } in &self.instructions {
            let threads = if *uniform { "uniform" } else { "divergent" };
            writeln!(out, "{line:>7} {cost:>5}  {threads:<9}  {}", printable(text))?;
        }
        let (count, cost) = (self.instructions.len(), self.cost);
        let uniform = self.instructions.iter().filter(|it| it.uniform).count();
        writeln!(out, "  total: cost {cost}, instructions {count}, uniform {uniform}")?;
        if self.kernel {
            let bounds: Vec<_> =
                self.launch_bounds.iter().map(|(name, n)| format!("{name} {n}")).collect();
            let bounds = if bounds.is_empty() { "none".into() } else { bounds.join(", ") };
            writeln!(out, "  launch bounds: {bounds}")?;
        }
        self.loops.iter().try_for_each(|it| it.write(out))?;
        writeln!(out)
    }
}

impl Instruction {
    fn new(parts: &[InstructionReport], lines: &[&[u8]]) -> Self {
        let line = parts[0].line.0;
        let text = lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or_default();
        let ellipsis = if text.len() > QUOTED { "..." } else { "" };
        let text = match text {
            // Bitcode has nothing to quote.
            [] => parts.iter().map(|part| part.op.name()).collect::<Vec<_>>().join(", "),
            _ => format!("{}{ellipsis}", String::from_utf8_lossy(&text[..text.len().min(QUOTED)])),
        };
        Self {
            line,
            text,
            cost: parts.iter().map(|part| u64::from(part.cost)).sum(),
            uniform: parts.iter().all(|part| part.uniform),
        }
    }
}

impl Loop {
    fn new(report: &LoopReport) -> Self {
        let &LoopReport { line, depth, cost, trip_count, peel, .. } = report;
        let (unroll, unroll_count, reason) = match report.unroll {
            Unroll::Full => ("full", trip_count, None),
            Unroll::Partial(count) => ("partial", Some(count.into()), None),
            Unroll::Runtime(count) => ("runtime", Some(count.into()), None),
            Unroll::No(hindrance) => ("none", None, Some(hindrance.to_string())),
        };
        Self {
            line: line.0,
            depth,
            cost,
            trip_count,
            unroll,
            unroll_count,
            reason,
            peel_count: peel,
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "  loop at line {}: depth {}, cost {}", self.line, self.depth, self.cost)?;
        if let Some(trip_count) = self.trip_count {
            write!(out, ", trip count {trip_count}")?;
        }
        match (self.unroll_count, &self.reason) {
            (Some(count), _) => write!(out, "; unroll by {count} ({})", self.unroll)?,
            (_, reason) => {
                write!(out, "; do not unroll: {}", reason.as_deref().unwrap_or_default())?
            }
        }
        if self.peel_count > 0 {
            write!(out, "; peel {}", self.peel_count)?;
        }
        writeln!(out)
    }
}
