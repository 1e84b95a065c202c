//! Substitution: one pass over terms that replaces variables and folds what that allows.

mod bindings;
mod readiness;
mod rewrite;

use smallvec::SmallVec;

pub use bindings::Bindings;
use bindings::{Binding, Progress};
pub(super) use readiness::is_waiting;

use super::Evaluator;
use crate::fold::{Arm, Context};
use crate::limits;
use crate::report::{Outcome, Stop};
use crate::store::{Check, Mask, Node, Op, PassId, RecordId, Term};
use crate::symbols::Symbol;

/// What the passes of a load share.
#[derive(Clone, Default)]
pub(super) struct Passes {
    last_id: PassId,
    /// How many operators and variables are being resolved within one another.
    depth: u32,
    /// A stack of the operands being gathered, at all depths.
    pub scratch: Vec<Term>,
}

impl Passes {
    #[inline]
    fn next_id(&mut self) -> PassId {
        self.last_id = self.last_id.next();
        self.last_id
    }
}

/// The new name of an anonymous def whose number was taken.
#[derive(Clone, Copy)]
pub(super) struct Renaming {
    pub old: Term,
    pub new: Term,
}

/// A field that the last pass over a def has not needed yet.
const UNRESOLVED: (Progress, Term) = (Progress::Waiting, Term::UNSET);

/// Where a pass finds the values of variables.
enum Variables {
    Bindings(Bindings),
    /// The fields of a def that is being finished, and those resolved so far.
    Fields {
        record: RecordId,
        resolved: Vec<(Progress, Term)>,
        renaming: Option<Renaming>,
    },
}

/// What varies within a pass.
#[derive(Clone, Copy)]
struct Mode {
    /// Tags the results remembered in nodes, which hold only in this mode.
    id: PassId,
    visits: Mask,
    context: Context,
    /// In the final pass, a bit that refers to an unset bit keeps its reference.
    keeps_references: bool,
    /// The part of `Pass::shadows` in force.
    shadows_from: usize,
}

pub struct Pass {
    variables: Variables,
    mode: Mode,
    /// The mode in which variables' own values are resolved.
    base: Mode,
    /// The variables of the enclosing `!foreach`, `!filter` and `!foldl`.
    shadows: SmallVec<[Symbol; 4]>,
    /// After a cycle is cut, a result depends on the path to it and cannot be remembered.
    met_cycle: bool,
}

impl Pass {
    pub fn new(mut bindings: Bindings, context: Context, evaluator: &mut Evaluator) -> Self {
        if let [only] = bindings.entries.as_mut_slice() {
            only.progress = Progress::Done;
        }
        Self::start(Variables::Bindings(bindings), context, &mut evaluator.passes)
    }

    /// The last pass over a def.
    pub(super) fn finishing(
        record: RecordId,
        renaming: Option<Renaming>,
        evaluator: &mut Evaluator,
    ) -> Self {
        let fields = Variables::Fields { record, resolved: Vec::new(), renaming };
        Self::start(fields, Context::finishing(record), &mut evaluator.passes)
    }

    fn start(variables: Variables, context: Context, passes: &mut Passes) -> Self {
        let mut visits = match &variables {
            Variables::Bindings(bindings) => bindings.mask,
            Variables::Fields { .. } => Mask::ANY_LOCAL,
        };
        visits |= Mask::UNSTABLE | Mask::DEFERRED;
        if context.is_final {
            visits |= Mask::LOOKUP | Mask::ANONYMOUS_NAME;
        }
        let keeps_references = matches!(variables, Variables::Fields { .. });
        let mode =
            Mode { id: passes.next_id(), visits, context, keeps_references, shadows_from: 0 };
        Self { variables, mode, base: mode, shadows: SmallVec::new(), met_cycle: false }
    }

    /// Gives new values to all the loop variables.
    pub(super) fn rebind(&mut self, values: &[Term], passes: &mut Passes) {
        if let Variables::Bindings(bindings) = &mut self.variables {
            let needs_resolving = values.len() > 1;
            for (binding, &value) in bindings.entries.iter_mut().zip(values) {
                binding.value = value;
                binding.progress = if needs_resolving { Progress::Waiting } else { Progress::Done };
            }
        }
        self.forget_results(passes);
    }

    /// Has each term worked out anew.
    pub(super) fn forget_results(&mut self, passes: &mut Passes) {
        self.base.id = passes.next_id();
        self.mode = self.base;
    }

    #[inline(always)]
    pub fn resolve(&mut self, term: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        if term.is_open() { self.resolve_open(term, evaluator) } else { Ok(term) }
    }

    pub fn resolve_check(&mut self, check: &mut Check, evaluator: &mut Evaluator) -> Outcome {
        if let Some(condition) = &mut check.condition {
            *condition = self.resolve(*condition, evaluator)?;
        }
        check.message = self.resolve(check.message, evaluator)?;
        Ok(())
    }

    /// Most calls end here, so this is kept apart from the larger work, whose set-up costs more.
    #[inline(always)]
    fn resolve_open(&mut self, term: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let node = &evaluator.store.nodes[term];
        if !node.mask.meets(self.mode.visits) {
            Ok(term)
        } else if node.rewritten_by == self.mode.id {
            Ok(node.rewritten)
        } else if node.op.is_variable() {
            self.look_up(term, evaluator)
        } else {
            self.rewrite(term, evaluator)
        }
    }

    #[inline(never)]
    fn look_up(&mut self, variable: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let Node { op, inline: [name, place, _], .. } = evaluator.store.nodes[variable];
        let value = match op {
            Op::Local | Op::Bound => self.local(variable, name.symbol(), evaluator)?,
            _ => self.argument(variable, name.symbol(), place.as_index(), evaluator)?,
        };
        if !self.met_cycle {
            evaluator.store.nodes.remember(variable, self.mode.id, value);
        }
        Ok(value)
    }

    /// An arm within a doubtful one is doubtful too.
    #[inline]
    fn in_arm<T>(&mut self, arm: Arm, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.mode.context.arm;
        if let Arm::Doubtful = arm {
            self.mode.context.arm = arm;
        }
        let result = work(self);
        self.mode.context.arm = outer;
        result
    }

    #[inline]
    fn argument(
        &mut self,
        variable: Term,
        name: Symbol,
        index: usize,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        match &self.variables {
            Variables::Bindings(bindings)
                if index < bindings.arguments && bindings.entries[index].name == name =>
            {
                self.bound_value(variable, index, bindings.entries[index], evaluator)
            }
            _ => Ok(variable),
        }
    }

    #[inline]
    fn local(&mut self, variable: Term, name: Symbol, evaluator: &mut Evaluator) -> Outcome<Term> {
        if !self.shadows.is_empty() && self.shadows[self.mode.shadows_from..].contains(&name) {
            return Ok(variable);
        }
        match &self.variables {
            Variables::Bindings(Bindings { entries, arguments, .. }) => {
                match entries[*arguments..].iter().rposition(|binding| binding.name == name) {
                    Some(place) => {
                        let index = arguments + place;
                        self.bound_value(variable, index, entries[index], evaluator)
                    }
                    None => Ok(variable),
                }
            }
            Variables::Fields { record, resolved, .. } => {
                let body = &evaluator.store.records[*record].body;
                let Some(slot) = evaluator.store.layouts.slot(body, name) else {
                    return Ok(variable);
                };
                match (resolved.get(slot).copied().unwrap_or(UNRESOLVED), body.values[slot]) {
                    ((Progress::Done, value), _) => Ok(value),
                    (_, Term::UNSET) => Ok(variable),
                    (_, value) if !value.is_open() => Ok(value),
                    ((progress, _), value) => {
                        self.first_use(variable, slot, progress, value, evaluator)
                    }
                }
            }
        }
    }

    #[inline]
    fn bound_value(
        &mut self,
        variable: Term,
        index: usize,
        binding: Binding,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        match binding.progress {
            Progress::Done => Ok(binding.value),
            progress => self.first_use(variable, index, progress, binding.value, evaluator),
        }
    }

    /// Resolves the value of a binding or field, as if from the top of the pass.
    #[inline(never)]
    fn first_use(
        &mut self,
        variable: Term,
        index: usize,
        progress: Progress,
        value: Term,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        if progress == Progress::Active {
            self.met_cycle = true;
            return Ok(variable);
        }
        if evaluator.passes.depth >= limits::EVALUATION_DEPTH {
            return Err(too_deep(value, evaluator));
        }
        self.variables.set(index, Progress::Active, value);
        let outer = self.mode;
        self.mode = Mode { shadows_from: self.shadows.len(), ..self.base };
        evaluator.passes.depth += 1;
        let result = self.resolve(value, evaluator);
        evaluator.passes.depth -= 1;
        self.mode = outer;
        self.variables.set(index, Progress::Done, result?);
        result
    }
}

impl Variables {
    #[inline]
    fn set(&mut self, index: usize, progress: Progress, value: Term) {
        match self {
            Self::Bindings(Bindings { entries, .. }) => {
                entries[index] = Binding { value, progress, ..entries[index] };
            }
            Self::Fields { resolved, .. } => {
                if resolved.len() <= index {
                    resolved.resize(index + 1, UNRESOLVED);
                }
                resolved[index] = (progress, value);
            }
        }
    }
}

#[cold]
fn too_deep(term: Term, evaluator: &mut Evaluator) -> Stop {
    let span = evaluator.report.sources.token(evaluator.store.nodes[term].site);
    let limit = limits::EVALUATION_DEPTH;
    evaluator.report.fail_at(span, format!("evaluation nests deeper than the limit of {limit}"));
    Stop::Runaway
}
