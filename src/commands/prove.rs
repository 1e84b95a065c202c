//! `tablewright prove`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use regex_lite::Regex;
use tablewright_codegen_gen::Description;
use tablewright_prover::{Finding, Prover, Rule, Solver, Verdict};

use super::Failure;
use super::description::{Reading, Subject, counted, require_no_errors, show};
use crate::files;

/// The columns of the summary: the name of each verdict, and its heading.
const COLUMNS: [(&str, &str); 5] = [
    ("proved", "proved"),
    ("refuted", "refuted"),
    ("unknown", "unknown"),
    ("dead", "dead"),
    ("definition", "by definition"),
];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    reading: Reading,
    /// Take only the rules whose name, text or FILE:LINE matches
    #[arg(long, value_name = "REGEX", value_parser = Regex::new)]
    filter: Option<Regex>,
    /// Prove the engine's own rewrites too [default: true with --target, else false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    engine: Option<bool>,
    /// Prove rewrites for integers of these widths too
    #[arg(long, value_name = "BITS,...", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=128))]
    widths: Vec<u32>,
    /// The solver, which must read SMT-LIB from its standard input
    #[arg(long, value_name = "PROGRAM", default_value = "z3")]
    solver: OsString,
    /// The time limit of each query; a rule that needs more is `unknown`
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// How many queries run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print an array with each rule's location, verdict and counterexample
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.filter(|it| !it.is_zero()).ok_or("it must be a positive number")
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let records = self.reading.load(&self.subject)?;
        let description = Description::for_engine(records);
        // A description that cannot yet be printed or encoded still has rules to prove.
        if !description.has_every_rule() {
            require_no_errors(records, &description)?;
        }
        let rules = self.rules(&description)?;
        let solver = Solver::find(&self.solver, self.timeout).map_err(Failure::bad_input)?;
        let mut prover = Prover::new(Some(solver));
        prover.widths.extend(&self.widths);
        prover.jobs = self.jobs.unwrap_or(prover.jobs);

        // It is drawn only on a terminal.
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} rules, {elapsed}");
        let bar = ProgressBar::new(rules.len() as u64).with_style(style.expect("it is a template"));
        let findings = prover.prove(&description, &rules, || bar.inc(1));
        bar.finish_and_clear();
        let findings = findings
            .map_err(|error| Failure::bad_input(format_args!("cannot start a thread: {error}")))?;

        for Finding { rule, verdict, .. } in findings.iter().filter(|_| !self.json) {
            show(rule.record().records(), &rule.diagnostic(verdict));
        }
        files::write(Path::new("-"), |out| {
            if self.json {
                serde_json::to_writer_pretty(&mut *out, &findings)?;
                return writeln!(out);
            }
            write_unknowns(&findings, out)?;
            write_summary(&findings, out)
        })?;
        match findings.iter().filter(|it| matches!(it.verdict, Verdict::Refuted(_))).count() {
            0 => Ok(()),
            wrong => Err(Failure::rendered(format_args!(
                "The description has {}.",
                counted(wrong, "wrong rule")
            ))),
        }
    }

    fn rules<'a>(&self, description: &'a Description<'a>) -> Result<Vec<Rule<'a>>, Failure> {
        let mut rules = Rule::all_of(description);
        if self.engine.unwrap_or(self.subject.target.is_some()) {
            rules.extend(Rule::of_engine());
        }
        if let Some(filter) = &self.filter {
            rules
                .retain(|rule| filter.is_match(&rule.title()) || filter.is_match(&rule.location()));
            if rules.is_empty() {
                return Err(Failure::bad_input(format_args!("no rule matches `{filter}`")));
            }
        }
        Ok(rules)
    }
}

/// A line for each place and reason, however many rules are made there.
fn write_unknowns(findings: &[Finding<'_>], out: &mut dyn Write) -> io::Result<()> {
    let mut lines = BTreeMap::new();
    for (position, Finding { rule, verdict, .. }) in findings.iter().enumerate() {
        if let Verdict::Unknown(reason) = verdict {
            lines.entry(format!("{}: {reason}", rule.location())).or_insert((position, 0)).1 += 1;
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|&(_, (position, _))| position);
    writeln!(out, "Unknown:")?;
    for (line, (_, count)) in lines {
        let repeats = if count > 1 { format!(" ({count} rules)") } else { String::new() };
        writeln!(out, "  {line}{repeats}")?;
    }
    writeln!(out)
}

fn write_summary(findings: &[Finding<'_>], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{:10}  {}", "", COLUMNS.map(|(_, heading)| heading).join("  "))?;
    for (kind, is_arithmetic) in [("arithmetic", true), ("other", false)] {
        let cells = COLUMNS.map(|(name, heading)| {
            let of_kind = findings.iter().filter(|it| it.is_arithmetic == is_arithmetic);
            format!("{:1$}", of_kind.filter(|it| it.verdict.name() == name).count(), heading.len())
        });
        writeln!(out, "{kind:10}  {}", cells.join("  "))?;
    }
    Ok(())
}
