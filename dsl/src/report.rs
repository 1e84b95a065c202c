//! What a load has to say, and how it stops.

use crate::diagnostic::{Diagnostic, Severity};
use crate::limits::{self, Limit};
use crate::source::{Sources, Span};
use crate::symbols::Symbols;
use crate::syntax::Sinks;

/// Why evaluation stopped. The error itself is the last of the report's diagnostics.
///
/// It is as wide as a term, so that an `Outcome<Term>` is returned in two registers.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Error,
    /// Recursion reached its limit.
    Runaway,
    /// A limit other than recursion was reached, or too many errors.
    Abort,
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// The diagnostics so far, and the text that they point into.
#[derive(Clone, Default)]
pub struct Report {
    pub sources: Sources,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// How many of those errors were left out, as following from others.
    untold: usize,
    /// Whether the statement being read has used something that an earlier error damaged.
    is_muted: bool,
    bytes: usize,
}

/// What a report held at some moment.
#[derive(Clone, Copy)]
pub struct Mark {
    diagnostics: usize,
    errors: usize,
    untold: usize,
}

impl Report {
    /// Reports an error that ends the statement.
    #[cold]
    pub fn fail(&mut self, error: Diagnostic) -> Stop {
        self.errors += 1;
        self.diagnostics.push(error);
        Stop::Error
    }

    #[cold]
    pub fn fail_at(&mut self, span: Span, message: impl Into<String>) -> Stop {
        self.fail(Diagnostic::error(message).at(span, ""))
    }

    #[cold]
    pub fn over_limit(&mut self, limit: Limit, span: Span) -> Stop {
        self.fail_at(span, limit.to_string());
        Stop::Abort
    }

    /// Reports something after which the rest can still be evaluated.
    pub fn add(&mut self, diagnostic: Diagnostic) -> Outcome {
        let severity = diagnostic.severity();
        if self.is_muted {
            self.errors += usize::from(severity == Severity::Error);
            self.untold += usize::from(severity == Severity::Error);
            return Ok(());
        }
        if severity == Severity::Warning && self.diagnostics.len() >= limits::WARNINGS {
            return Ok(());
        }
        self.bytes += diagnostic.bytes();
        self.diagnostics.push(diagnostic);
        if severity != Severity::Error {
            return Ok(());
        }
        self.errors += 1;
        self.check_error_count()
    }

    /// Settles the error that stopped a part of a statement, unless it must end the whole load.
    #[cold]
    pub fn recover(&mut self, stop: Stop) -> Outcome {
        if stop == Stop::Abort {
            return Err(stop);
        }
        if let [earlier @ .., error] = self.diagnostics.as_slice()
            && (self.is_muted || earlier.iter().any(|it| error.repeats(it)))
        {
            self.diagnostics.pop();
            self.untold += 1;
        }
        self.check_error_count()
    }

    fn check_error_count(&mut self) -> Outcome {
        if self.errors - self.untold < limits::ERRORS {
            return Ok(());
        }
        let note = format!("the load stops here, at the limit of {} errors", limits::ERRORS);
        Err(self.annotate(Stop::Abort, |error| error.note(note)))
    }

    /// Tells nothing more of the statement being read.
    #[cold]
    pub fn mute(&mut self) {
        self.is_muted = true;
    }

    /// Returns what it was before.
    #[inline]
    pub fn set_muted(&mut self, is_muted: bool) -> bool {
        std::mem::replace(&mut self.is_muted, is_muted)
    }

    #[inline]
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Adds to the error that is stopping evaluation, as it passes outwards.
    #[cold]
    pub fn annotate(&mut self, stop: Stop, add: impl FnOnce(Diagnostic) -> Diagnostic) -> Stop {
        if let Some(error) = self.diagnostics.pop() {
            self.diagnostics.push(add(error));
        }
        stop
    }

    /// About how much memory the diagnostics take, here and when they are rendered.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark(&self) -> Mark {
        Mark { diagnostics: self.diagnostics.len(), errors: self.errors, untold: self.untold }
    }

    pub fn has_errors_since(&self, mark: Mark) -> bool {
        self.errors > mark.errors
    }

    pub fn forget_since(&mut self, mark: Mark) {
        self.diagnostics.truncate(mark.diagnostics);
        self.errors = mark.errors;
        self.untold = mark.untold;
    }

    /// Where the parser puts the files that it reads, and its warnings.
    pub fn sinks<'a>(&'a mut self, symbols: &'a mut Symbols) -> Sinks<'a> {
        Sinks { symbols, sources: &mut self.sources, warnings: &mut self.diagnostics }
    }

    pub fn into_parts(self) -> (Sources, Vec<Diagnostic>) {
        (self.sources, self.diagnostics)
    }
}
