//! Evaluation: applying operators, substituting variables, and instantiating classes within values.
//!
//! TableGen evaluates by substitution. Deriving from a class, expanding a multiclass and turning a
//! loop are each a [`Pass`] that substitutes some variables and applies the operators that this
//! allows, and a last pass over each def substitutes its own fields. An operator may in turn start
//! passes: `!foreach` one for each element, and `Class<...>` those that make a def. The order of all
//! this shows in the numbers of anonymous records, so it follows LLVM's exactly.

mod instance;
mod iterate;
mod pass;
mod record;
mod turn_results;

use instance::{AnonymousNames, Instances};
use iterate::Turns;
use pass::Passes;
pub use pass::{Bindings, Pass};
pub use record::verdict;
use turn_results::TurnResults;

use crate::fold::{Arm, Context, Folder, Known, NoResult, Operation};
use crate::limits::Limit;
use crate::report::{Outcome, Report, Stop};
use crate::source::{Site, Span};
use crate::store::{Budget, Op, Store, Term};

/// Gives each operation to the part that can evaluate it, and stops at the limits.
#[derive(Clone)]
pub struct Evaluator {
    pub store: Store,
    pub report: Report,
    pub anonymous_names: AnonymousNames,
    folder: Folder,
    passes: Passes,
    turn_results: TurnResults,
    instances: Instances,
}

impl Evaluator {
    pub fn new(memory_limit: usize) -> Self {
        Self {
            store: Store::new(Budget::new(memory_limit)),
            report: Report::default(),
            anonymous_names: AnonymousNames::default(),
            folder: Folder::default(),
            passes: Passes::default(),
            turn_results: TurnResults::default(),
            instances: Instances::default(),
        }
    }

    /// The operator's result if it has one yet, or else the operation itself.
    #[inline(never)]
    pub fn apply(&mut self, operation: &Operation<'_>, context: Context) -> Outcome<Term> {
        let site = operation.site;
        if let Some(steps) = operation.search_steps(&self.store) {
            self.store.budget.spend(steps);
            self.check_limits_at(site)?;
        }
        let folded = match operation.op {
            Op::Instance => return self.apply_instance(operation, context),
            Op::Foreach | Op::Filter | Op::Sort | Op::Foldl => {
                Turns::apply(operation, context, self)?.known()
            }
            _ => self.folder.fold(&mut self.store, operation, context),
        };
        let result = match folded {
            Ok(result) => result,
            Err(NoResult::NotYet) => operation.unfolded(&mut self.store),
            Err(NoResult::Error(error)) if context.arm == Arm::Doubtful => {
                self.store.budget.spend(error.message().len() / 8);
                operation.deferred(&mut self.store)
            }
            Err(NoResult::Error(error)) => {
                if operation.op == Op::Cast && self.store.names_lost_def(operation.operands[0]) {
                    self.report.mute();
                }
                return Err(self.report.fail(error.at(self.report.sources.token(site), "")));
            }
        };
        let may_be_large = (result.is_node() && !result.is_open()) || result.as_text().is_some();
        if may_be_large || self.store.budget.is_exceeded() {
            self.check_limits_at(site)?;
        }
        Ok(result)
    }

    /// Makes ready to go on after an error, unless it must end the whole load.
    #[cold]
    pub fn recover(&mut self, stop: Stop) -> Outcome {
        self.passes.scratch.clear();
        self.turn_results.clear();
        self.report.recover(stop)
    }

    /// Stops if what has been built so far is past a limit.
    #[inline]
    pub fn check_limits(&mut self, span: Span) -> Outcome {
        match self.passed_limit() {
            Some(limit) => Err(self.report.over_limit(limit, span)),
            None => Ok(()),
        }
    }

    /// The same, with the error at a token whose end is looked for only then.
    #[inline]
    pub fn check_limits_at(&mut self, site: Site) -> Outcome {
        match self.passed_limit() {
            Some(limit) => Err(self.report.over_limit(limit, self.report.sources.token(site))),
            None => Ok(()),
        }
    }

    #[inline]
    fn passed_limit(&self) -> Option<Limit> {
        self.store.budget.passed_limit(self.store.bytes() + self.report.bytes())
    }

    /// Reports that a value is not as `wanted` says: "a list has elements, but `1` has type int".
    #[cold]
    pub fn mismatch(&mut self, span: Span, wanted: &str, value: Term) -> Stop {
        self.report.fail_at(span, format!("{wanted}, but {}", self.store.describe(value)))
    }
}
