//! `tablewright check`.

use std::path::Path;

use tablewright_dsl::Severity;

use super::Failure;
use super::description::{Reading, Subject, count, counted, describe, failure, show, verdict};
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    reading: Reading,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let records = self.reading.load_for_check(&self.subject)?;
        let description = describe(records);
        show(records, description.diagnostics());
        verdict(description)?;
        let gaps = description.gaps().map_err(|error| failure(records, &error))?;
        let warnings = count(description, Severity::Warning);
        files::write(Path::new("-"), |out| {
            if !gaps.is_empty() {
                writeln!(
                    out,
                    "Neither selected nor expanded, unless the target's Rust lowers them:"
                )?;
                gaps.iter().try_for_each(|gap| writeln!(out, "  {gap}"))?;
                writeln!(out)?;
            }
            let patterns = counted(description.pattern_count(), "pattern");
            let rules = counted(description.rule_count(), "rule");
            let verdict =
                if warnings == 0 { "ok".to_owned() } else { counted(warnings, "warning") };
            let name = description.target_name().unwrap_or("No target");
            writeln!(out, "{name}: {patterns}, {rules}: {verdict}")
        })?;
        if self.deny_warnings && warnings > 0 {
            return Err(Failure::bad_input("there are warnings, and --deny-warnings is given"));
        }
        Ok(())
    }
}
