//! The anonymous defs that `Class<arguments>` makes within a value.

use std::mem;

use rustc_hash::FxHashSet;

use super::pass::is_waiting;
use super::{Bindings, Evaluator, Pass};
use crate::diagnostic::Diagnostic;
use crate::fold::{Arm, Context, Operation};
use crate::limits;
use crate::report::{Mark, Outcome, Stop};
use crate::store::{Body, RecordData, RecordId, Store, Term, Type};

/// What an instance counts towards the limit on memory, apart from its record.
const INSTANCE_BYTES: usize = 32;

/// Numbers the anonymous records.
#[derive(Clone, Copy, Default)]
pub struct AnonymousNames {
    count: u32,
}

impl AnonymousNames {
    /// A name that may yet be renumbered.
    pub fn next(&mut self, store: &mut Store) -> Term {
        let name = self.next_text(store);
        store.anonymous_name(name)
    }

    /// A string that names no def.
    pub(super) fn next_unused(&mut self, store: &mut Store) -> Term {
        loop {
            let name = self.next_text(store);
            if !is_taken(store, name) {
                return name;
            }
        }
    }

    fn next_text(&mut self, store: &mut Store) -> Term {
        let number = self.count;
        self.count += 1;
        Term::string(store.symbols.numbered("anonymous_", number.into()))
    }
}

pub(super) fn is_taken(store: &Store, name: Term) -> bool {
    store.nodes.plain_name(name).and_then(|name| store.def_named(name)).is_some()
}

#[derive(Clone, Default)]
pub(super) struct Instances {
    /// Each `Class<...>` that has become a def, in order of completion.
    log: Vec<Term>,
    /// Classes that failed in an arm that might not be taken, and so wait until one is.
    lazy_classes: FxHashSet<RecordId>,
    /// How many classes are being instantiated within one another.
    recursion: u32,
    /// How many of those are in arms that might not be taken.
    speculation: u32,
    /// The class being read, with what it has so far, while one of its operators is applied.
    unfinished_class: Option<(RecordId, Body)>,
}

impl Instances {
    fn add(&mut self, instance: Term, def: RecordId, store: &mut Store) {
        store.globals.set(store.records[def].name.symbol(), Term::def(def));
        store.budget.hold(INSTANCE_BYTES);
        store.nodes.set_def_of(instance, Some(def));
        self.log.push(instance);
    }

    fn truncate(&mut self, len: usize, store: &mut Store) {
        for instance in self.log.drain(len..) {
            if let Some(def) = store.nodes.def_of(instance) {
                store.nodes.set_def_of(instance, None);
                store.globals.remove(store.records[def].name.symbol());
            }
        }
    }

    /// What an instance of the class starts from.
    fn body_for(&self, class: RecordId, store: &mut Store) -> Body {
        let mut body = match &self.unfinished_class {
            Some((unfinished, so_far)) if *unfinished == class => so_far.clone(),
            _ => store.records[class].body.clone(),
        };
        body.lineage = Default::default();
        store.add_parent(&mut body, class);
        body
    }
}

/// How far evaluation had come, so that a failed instantiation can be undone.
struct Checkpoint {
    records: usize,
    instances: usize,
    anonymous_names: AnonymousNames,
    report: Mark,
    scratch: usize,
}

impl Checkpoint {
    fn take(evaluator: &Evaluator) -> Self {
        Self {
            records: evaluator.store.records.len(),
            instances: evaluator.instances.log.len(),
            anonymous_names: evaluator.anonymous_names,
            report: evaluator.report.mark(),
            scratch: evaluator.passes.scratch.len(),
        }
    }

    fn restore(self, evaluator: &mut Evaluator) {
        evaluator.instances.truncate(self.instances, &mut evaluator.store);
        evaluator.store.records.truncate(self.records);
        evaluator.anonymous_names = self.anonymous_names;
        evaluator.report.forget_since(self.report);
        evaluator.passes.scratch.truncate(self.scratch);
        evaluator.turn_results.clear();
    }
}

impl Evaluator {
    /// Applies an operator in the body of a class, which it may instantiate as it stands so far.
    pub fn apply_in_class(
        &mut self,
        operation: &Operation<'_>,
        context: Context,
        class: RecordId,
        so_far: &mut Body,
    ) -> Outcome<Term> {
        self.instances.unfinished_class = Some((class, mem::take(so_far)));
        let outcome = self.apply(operation, context);
        (_, *so_far) = self.instances.unfinished_class.take().expect("the body was lent above");
        outcome
    }

    /// The def for `Class<arguments>`, once the arguments hold no variables.
    pub(super) fn apply_instance(
        &mut self,
        operation: &Operation<'_>,
        context: Context,
    ) -> Outcome<Term> {
        let instance = operation.unfolded(&mut self.store);
        if let Some(known) = self.store.nodes.def_of(instance) {
            return Ok(Term::def(known));
        }
        if is_waiting(&self.store.nodes, instance, &mut Vec::new()) {
            return Ok(instance);
        }
        let Type::Record(&[class]) = self.store.types.view(operation.ty) else {
            unreachable!("an instance has its class as its type")
        };
        let def = match context.arm {
            Arm::Taken => Some(self.instantiate(instance, class)?),
            Arm::Doubtful if self.instances.lazy_classes.contains(&class) => None,
            Arm::Doubtful => self.try_to_instantiate(instance, class)?,
        };
        Ok(def.map_or_else(|| operation.deferred(&mut self.store), Term::def))
    }

    /// LLVM instantiates classes in arms that are never taken, and so must we. But if that fails, it
    /// is undone, and the class from then on waits for its arm to be taken.
    fn try_to_instantiate(&mut self, instance: Term, class: RecordId) -> Outcome<Option<RecordId>> {
        let checkpoint = Checkpoint::take(self);
        self.instances.speculation += 1;
        let outcome = self.instantiate(instance, class);
        self.instances.speculation -= 1;
        if outcome == Err(Stop::Abort) || !self.report.has_errors_since(checkpoint.report) {
            return outcome.map(Some);
        }
        self.instances.lazy_classes.insert(class);
        if outcome == Err(Stop::Runaway) && self.instances.speculation > 0 {
            return Err(Stop::Runaway);
        }
        checkpoint.restore(self);
        Ok(None)
    }

    fn instantiate(&mut self, instance: Term, class: RecordId) -> Outcome<RecordId> {
        let store = &mut self.store;
        let span = store.nodes[instance].site.span(store.symbols.len_of(store.name_symbol(class)));
        if self.instances.recursion == limits::RECURSION {
            let error = Diagnostic::error(format!(
                "class `{}` recurses deeper than the limit of {}",
                store.name_of(class),
                limits::RECURSION
            ));
            self.report.fail(error.at(span, format!("reached `{}`", store.brief(instance))));
            return Err(Stop::Runaway);
        }
        let name = self.anonymous_names.next_unused(store);
        let body = self.instances.body_for(class, store);
        let mut record = RecordData { is_anonymous: true, body, ..RecordData::new(name, span) };

        let signature = store.records.signature(class);
        let given = store.nodes.operands(instance);
        let bindings = Bindings::of_arguments(&store.nodes, signature, None, given);
        let mut pass = Pass::new(bindings, Context::IN_RECORD, self);
        self.instances.recursion += 1;
        let outcome =
            self.substitute(&mut record, &mut pass).and_then(|()| self.finish(record, None));
        self.instances.recursion -= 1;
        let def = outcome?;

        self.instances.add(instance, def, &mut self.store);
        self.run_checks(def)?;
        Ok(def)
    }
}
