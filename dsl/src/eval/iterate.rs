//! `!foreach`, `!filter`, `!sort` and `!foldl`: each turn is a pass over the body.

use std::ops::Range;

use super::turn_results::Turn;
use super::{Bindings, Evaluator, Pass};
use crate::fold::{Context, Operation};
use crate::limits;
use crate::report::Outcome;
use crate::source::Site;
use crate::store::{Mask, Nodes, Op, Term, TypeId};

/// An operator's operands, by whether its own variables are in scope.
pub(super) struct Scoped<'a> {
    pub outside: &'a [Term],
    pub variables: &'a [Term],
    pub body: Term,
}

impl<'a> Scoped<'a> {
    pub fn new(op: Op, operands: &'a [Term]) -> Self {
        match op {
            Op::Foreach | Op::Filter | Op::Sort => {
                Self { outside: &operands[1..2], variables: &operands[..1], body: operands[2] }
            }
            Op::Foldl => {
                Self { outside: &operands[..2], variables: &operands[2..4], body: operands[4] }
            }
            _ => Self { outside: operands, variables: &[], body: Term::UNSET },
        }
    }
}

/// One application of such an operator.
pub(super) struct Turns<'a> {
    variables: &'a [Term],
    body: Term,
    site: Site,
    context: Context,
    /// Started when first needed.
    pass: Option<Pass>,
}

impl<'a> Turns<'a> {
    /// Returns `None` if the result is not known yet.
    pub fn apply(
        operation: &Operation<'a>,
        context: Context,
        evaluator: &mut Evaluator,
    ) -> Outcome<Option<Term>> {
        let Operation { op, ty, operands, site } = *operation;
        let store = &mut evaluator.store;
        let sequence = operands[1];
        let is_dag = op == Op::Foreach && store.nodes.op(sequence) == Some(Op::Dag);
        if !is_dag && store.nodes.op(sequence) != Some(Op::List) {
            return Ok(None);
        }
        store.budget.count_iterations(store.nodes.operands(sequence).len());
        evaluator.check_limits_at(site)?;

        let Scoped { variables, body, .. } = Scoped::new(op, operands);
        let context = Context { is_final: false, ..context };
        let mut turns = Self { variables, body, site, context, pass: None };
        match op {
            Op::Foldl => turns.fold_left(operands[0], sequence, evaluator).map(Some),
            Op::Sort => turns.sort_list(ty, sequence, evaluator),
            _ if is_dag => turns.map_dag(sequence, evaluator).map(Some),
            _ => turns.map_list(op, ty, sequence, evaluator),
        }
    }

    fn turn(&mut self, body: Term, values: &[Term], evaluator: &mut Evaluator) -> Outcome<Term> {
        evaluator.check_limits_at(self.site)?;
        let pass = self.pass.get_or_insert_with(|| {
            Pass::new(Bindings::of_bound(self.variables), self.context, evaluator)
        });
        pass.rebind(values, &mut evaluator.passes);
        pass.resolve(body, evaluator)
    }

    #[inline]
    fn map_element(&mut self, element: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        if element.is_open() || evaluator.store.nodes.mask(self.body).meets(Mask::LOOKUP) {
            return self.turn(self.body, &[element], evaluator);
        }
        let key = Turn { variable: self.variables[0], body: self.body, element };
        if let Some(known) = evaluator.turn_results.get(key) {
            return Ok(known);
        }
        let result = self.turn(self.body, &[element], evaluator)?;
        if !result.is_open() {
            evaluator.turn_results.insert(key, result);
        }
        Ok(result)
    }

    fn map_list(
        &mut self,
        op: Op,
        ty: TypeId,
        list: Term,
        evaluator: &mut Evaluator,
    ) -> Outcome<Option<Term>> {
        let base = evaluator.passes.scratch.len();
        for place in evaluator.store.nodes[list].pooled() {
            let element = evaluator.store.nodes.pool()[place];
            let result = self.map_element(element, evaluator)?;
            let scratch = &mut evaluator.passes.scratch;
            if op == Op::Foreach {
                scratch.push(result);
            } else if let Some(is_kept) = evaluator.store.nodes.to_int(result) {
                scratch.extend((is_kept != 0).then_some(element));
            } else {
                scratch.truncate(base);
                return Ok(None);
            }
        }
        let scratch = &mut evaluator.passes.scratch;
        let mapped = evaluator.store.make(Op::List, ty, &scratch[base..], self.site);
        scratch.truncate(base);
        Ok(Some(mapped))
    }

    /// Elements with equal keys keep their order.
    fn sort_list(
        &mut self,
        ty: TypeId,
        list: Term,
        evaluator: &mut Evaluator,
    ) -> Outcome<Option<Term>> {
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Key<'a> {
            Number(i64),
            Text(&'a str),
        }
        let elements = evaluator.store.nodes.operands(list).to_vec();
        let keys = elements.iter().map(|&element| self.map_element(element, evaluator));
        let keys = keys.collect::<Outcome<Vec<_>>>()?;
        let parts: u64 = keys.iter().map(|&key| evaluator.store.parts(key)).sum();
        let rounds = keys.len().checked_ilog2().unwrap_or(0);
        evaluator.store.budget.spend((parts * u64::from(rounds)).min(limits::WORK as u64) as usize);
        evaluator.check_limits_at(self.site)?;

        let store = &evaluator.store;
        let known = |key: Term| match key.as_text() {
            Some(text) => Some(Key::Text(&store.symbols[text])),
            None => store.nodes.to_int(key).map(Key::Number),
        };
        let keyed =
            keys.into_iter().zip(elements).map(|(key, element)| Some((known(key)?, element)));
        let Some(mut keyed) = keyed.collect::<Option<Vec<_>>>() else { return Ok(None) };
        keyed.sort_by(|(first, _), (second, _)| first.cmp(second));
        let sorted: Vec<Term> = keyed.into_iter().map(|(_, element)| element).collect();
        Ok(Some(evaluator.store.make(Op::List, ty, &sorted, self.site)))
    }

    fn map_dag(&mut self, dag: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let mut parts = evaluator.store.nodes.operands(dag).to_vec();
        for (index, [value, _]) in parts.as_chunks_mut().0.iter_mut().enumerate() {
            let is_nested = index > 0 && evaluator.store.nodes.op(*value) == Some(Op::Dag);
            *value = if is_nested {
                self.map_dag(*value, evaluator)?
            } else {
                self.map_element(*value, evaluator)?
            };
        }
        Ok(evaluator.store.dag(&parts))
    }

    fn fold_left(
        &mut self,
        mut total: Term,
        list: Term,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        let store = &mut evaluator.store;
        let mut places = store.nodes[list].pooled();
        store.budget.spend(store.parts(self.body) as usize / 4);
        if let Some(addition) = self.appended_part(&store.nodes) {
            total = self.append_all(addition, total, &mut places, evaluator)?;
        }
        places.try_fold(total, |total, place| {
            self.turn(self.body, &[total, evaluator.store.nodes.pool()[place]], evaluator)
        })
    }

    /// What the body adds, if all it does is add to the end of a string or list.
    fn appended_part(&self, nodes: &Nodes) -> Option<Term> {
        nodes.op(self.body).filter(|op| matches!(op, Op::StrConcat | Op::ListConcat))?;
        let [total, addition, _] = nodes[self.body].inline;
        let is_total = nodes.operands_of(Op::Bound, total)? == &self.variables[..1];
        let may_capture = nodes.mask(addition).meets(Mask::local(self.variables[0].symbol()));
        (is_total && !may_capture && !nodes.mentions(addition, total)).then_some(addition)
    }

    /// Takes the turns for as long as their additions are known, and joins those at once.
    fn append_all(
        &mut self,
        addition: Term,
        start: Term,
        places: &mut Range<usize>,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        let body = evaluator.store.nodes[self.body];
        if !evaluator.store.nodes.is_joinable(body.op, start) {
            return Ok(start);
        }
        let mut parts = vec![start];
        for place in places {
            let part =
                self.turn(addition, &[start, evaluator.store.nodes.pool()[place]], evaluator)?;
            if !evaluator.store.nodes.is_joinable(body.op, part) {
                let operands = [evaluator.store.join_all(body.op, &parts), part];
                return evaluator.apply(&Operation::like(&body, &operands), self.context);
            }
            parts.push(part);
        }
        Ok(evaluator.store.join_all(body.op, &parts))
    }
}
