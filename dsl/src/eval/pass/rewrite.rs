//! How a pass rewrites each kind of compound term, and in what order it takes the operands.

use smallvec::SmallVec;

use super::{Mode, Pass, Variables, is_waiting, too_deep};
use crate::eval::Evaluator;
use crate::fold::{Arm, Operation, quick_result};
use crate::limits;
use crate::report::Outcome;
use crate::store::{Mask, Node, Nodes, Op, Term};

/// A list of `!instances` with this many parts costs too much to make again at each use.
const PARTS_OF_COSTLY_SEARCH: u32 = 4;

/// When an operator is applied again.
#[derive(Clone, Copy)]
enum Retry {
    IfOperandsChange,
    Always,
}

impl Pass {
    #[inline(never)]
    pub(super) fn rewrite(&mut self, term: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let node = &evaluator.store.nodes[term];
        let op = node.op;
        let [first, second, _] = node.inline;
        // These read records, which the pass may go on to make or change. A cast may hold a look-up.
        let may_change = matches!(op, Op::Cast | Op::Exists | Op::Repr)
            || op == Op::Instances && node.parts < PARTS_OF_COSTLY_SEARCH;
        if evaluator.passes.depth >= limits::EVALUATION_DEPTH {
            return Err(too_deep(term, evaluator));
        }
        evaluator.store.budget.spend(2);
        evaluator.passes.depth += 1;
        let result = match op {
            Op::AnonymousName => Ok(self.rewrite_anonymous_name(term, &evaluator.store.nodes)),
            Op::Bits => self.rewrite_bits(term, evaluator),
            Op::BitOf => self.rewrite_bit_of(term, first, second.as_index(), evaluator),
            Op::List | Op::Dag => self.rewrite_aggregate(term, evaluator),
            Op::StrConcat if evaluator.store.nodes.op(second) == Some(Op::StrConcat) => {
                self.rewrite_joins(term, evaluator)
            }
            Op::FieldOf | Op::Element | Op::Eq | Op::Ne | Op::And | Op::Or | Op::Add => {
                self.rewrite_simple(term, op, first, second, evaluator)
            }
            // A short way to where `rewrite_operation` would send these.
            Op::Cond | Op::Foldl | Op::Instance => {
                self.rewrite_variadic(term, Retry::IfOperandsChange, evaluator)
            }
            Op::Deferred => self.rewrite_operation(first, Retry::Always, evaluator),
            _ => self.rewrite_operation(term, Retry::IfOperandsChange, evaluator),
        };
        evaluator.passes.depth -= 1;
        let result = result?;
        let nodes = &mut evaluator.store.nodes;
        if !self.met_cycle && !may_change && !nodes.mask(result).meets(Mask::DEFERRED) {
            nodes.remember(term, self.mode.id, result);
        }
        Ok(result)
    }

    fn rewrite_anonymous_name(&self, name: Term, nodes: &Nodes) -> Term {
        let name = match self.variables {
            Variables::Fields { renaming: Some(renaming), .. } if name == renaming.old => {
                renaming.new
            }
            _ => name,
        };
        if self.mode.context.is_final { nodes.operands(name)[0] } else { name }
    }

    fn rewrite_bit_of(
        &mut self,
        term: Term,
        whole: Term,
        index: usize,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        let resolved = self.resolve(whole, evaluator)?;
        Ok(if resolved == whole { term } else { evaluator.store.bit(resolved, index) })
    }

    #[inline(never)]
    fn rewrite_bits(&mut self, term: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let base = evaluator.passes.scratch.len();
        let places = evaluator.store.nodes[term].pooled();
        evaluator.store.budget.spend(places.len());
        let mut changed = false;
        // Neighbouring bits mostly come from one value.
        let mut last_whole = Term::ABSENT;
        let mut resolved_whole = Term::ABSENT;
        for place in places {
            let old = evaluator.store.nodes.pool()[place];
            let mut new = old;
            if old.is_open() {
                let node = &evaluator.store.nodes[old];
                if let (Op::BitOf, [whole, index, _]) = (node.op, node.inline) {
                    if whole != last_whole {
                        last_whole = whole;
                        resolved_whole = self.resolve(whole, evaluator)?;
                    }
                    if resolved_whole != whole {
                        new = evaluator.store.bit(resolved_whole, index.as_index());
                    }
                } else {
                    new = self.resolve(old, evaluator)?;
                    new = evaluator.store.bit(new, 0);
                }
                if new.is_unset() && self.mode.keeps_references {
                    new = old;
                }
                changed |= new != old;
            }
            evaluator.passes.scratch.push(new);
        }
        let scratch = &mut evaluator.passes.scratch;
        let result = if changed { evaluator.store.bits(&scratch[base..]) } else { term };
        scratch.truncate(base);
        Ok(result)
    }

    /// `a # b # c` nests to the right. Joining its known end in one step spares interning each suffix.
    #[inline(never)]
    fn rewrite_joins(&mut self, term: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let base = evaluator.passes.scratch.len();
        let mut rest = term;
        while let Some(&[left, right]) = evaluator.store.nodes.operands_of(Op::StrConcat, rest)
            && evaluator.store.nodes.mask(rest).meets(self.mode.visits)
        {
            let left = self.resolve(left, evaluator)?;
            evaluator.passes.scratch.extend([rest, left]);
            rest = right;
        }
        let mut joined = self.resolve(rest, evaluator)?;
        let store = &mut evaluator.store;
        let links = evaluator.passes.scratch[base..].as_chunks::<2>().0;
        let mut pending = links.len();
        if joined.as_text().is_some() {
            pending = links
                .iter()
                .rposition(|[_, left]| left.as_text().is_none())
                .map_or(0, |last| last + 1);
            joined = store.join(links[pending..].iter().map(|&[_, left]| left).chain([joined]));
        }
        for &[link, left] in links[..pending].iter().rev() {
            let node = &store.nodes[link];
            joined = if node.inline[..2] == [left, joined] {
                link
            } else {
                store.make(Op::StrConcat, node.ty, &[left, joined], node.site)
            };
        }
        evaluator.passes.scratch.truncate(base);
        evaluator.check_limits_at(evaluator.store.nodes[term].site)?;
        Ok(joined)
    }

    #[inline(never)]
    fn rewrite_aggregate(&mut self, term: Term, evaluator: &mut Evaluator) -> Outcome<Term> {
        let node = evaluator.store.nodes[term];
        let scratch = &mut evaluator.passes.scratch;
        let base = scratch.len();
        scratch.extend_from_slice(&evaluator.store.nodes.pool()[node.pooled()]);
        let end = scratch.len();
        evaluator.store.budget.spend((end - base) / 4);
        // A dag's operator comes after its arguments.
        let operator = if node.op == Op::Dag { 1 } else { 0 };
        let changed = self.resolve_scratch(base + operator, end, evaluator)?
            | self.resolve_scratch(base, base + operator, evaluator)?;
        let scratch = &mut evaluator.passes.scratch;
        let result = if changed {
            evaluator.store.make(node.op, node.ty, &scratch[base..], node.site)
        } else {
            term
        };
        scratch.truncate(base);
        Ok(result)
    }

    /// Returns whether any of them changed.
    #[inline]
    fn resolve_scratch(
        &mut self,
        mut place: usize,
        end: usize,
        evaluator: &mut Evaluator,
    ) -> Outcome<bool> {
        let mut changed = false;
        while place < end {
            let old = evaluator.passes.scratch.as_slice()[place];
            if old.is_open() {
                let new = self.resolve(old, evaluator)?;
                evaluator.passes.scratch[place] = new;
                changed |= new != old;
            }
            place += 1;
        }
        Ok(changed)
    }

    /// Most rewrites are of these binary operators, whose results mostly need nothing built.
    #[inline(always)]
    fn rewrite_simple(
        &mut self,
        term: Term,
        op: Op,
        first: Term,
        second: Term,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        let left = self.resolve(first, evaluator)?;
        if let Op::And | Op::Or = op
            && let Some(settled) = evaluator.store.nodes.short_circuit(op, left)
        {
            return Ok(settled);
        }
        let right = self.resolve(second, evaluator)?;
        if left == first && right == second {
            return Ok(term);
        }
        match quick_result(op, left, right, &evaluator.store, self.mode.context) {
            Some(result) => Ok(result),
            None => self.reapply(term, &[left, right], evaluator),
        }
    }

    /// Applies the operator of `term` to other operands.
    #[inline(never)]
    fn reapply(&self, term: Term, operands: &[Term], evaluator: &mut Evaluator) -> Outcome<Term> {
        evaluator.apply(&Operation::like(&evaluator.store.nodes[term], operands), self.mode.context)
    }

    #[inline(never)]
    fn rewrite_operation(
        &mut self,
        term: Term,
        retry: Retry,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        let Node { op, inline: old, .. } = evaluator.store.nodes[term];
        let Some(arity) = op.arity() else { return self.rewrite_variadic(term, retry, evaluator) };
        let mut new = old;
        new[0] = self.resolve(old[0], evaluator)?;
        match op {
            Op::If => {
                if let Some(test) = evaluator.store.nodes.to_int(new[0]) {
                    return self.resolve(old[if test != 0 { 1 } else { 2 }], evaluator);
                }
                new[1] = self.resolve_arm(old[1], Arm::Doubtful, evaluator)?;
                new[2] = self.resolve_arm(old[2], Arm::Doubtful, evaluator)?;
            }
            Op::Foreach | Op::Filter | Op::Sort => {
                new[1] = self.resolve(old[1], evaluator)?;
                new[2] = self.resolve_shadowed(old[2], &old[..1], evaluator)?;
            }
            _ => {
                new[1] = self.resolve(old[1], evaluator)?;
                new[2] = self.resolve(old[2], evaluator)?;
            }
        }
        let context = self.mode.context;
        let has_changed = new[0] != old[0] || new[1] != old[1] || new[2] != old[2];
        let is_due = has_changed
            || matches!(retry, Retry::Always)
            || (context.is_final && matches!(op, Op::Cast | Op::Exists | Op::Instances));
        if !is_due {
            return Ok(term);
        }
        evaluator.apply(&Operation::like(&evaluator.store.nodes[term], &new[..arity]), context)
    }

    #[inline(never)]
    fn rewrite_variadic(
        &mut self,
        term: Term,
        retry: Retry,
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        let node = evaluator.store.nodes[term];
        let mut operands = SmallVec::<[Term; 16]>::from_slice(evaluator.store.nodes.operands(term));
        evaluator.store.budget.spend(operands.len());
        match (node.op, operands.as_mut_slice()) {
            (Op::Cond, arms) => self.resolve_cond(arms, evaluator)?,
            (Op::Foldl, [start, list, total, element, body]) => {
                *start = self.resolve(*start, evaluator)?;
                *list = self.resolve(*list, evaluator)?;
                *body = self.resolve_shadowed(*body, &[*total, *element], evaluator)?;
            }
            (_, arguments) => {
                if !self.resolve_class_arguments(term, arguments, evaluator)? {
                    return Ok(Operation::like(&node, arguments).unfolded(&mut evaluator.store));
                }
            }
        }
        if matches!(retry, Retry::IfOperandsChange)
            && operands.as_slice() == evaluator.store.nodes.operands(term)
        {
            return Ok(term);
        }
        evaluator.apply(&Operation::like(&node, &operands), self.mode.context)
    }

    /// Arms that are not taken are still resolved, since LLVM numbers the records they instantiate.
    fn resolve_cond(&mut self, arms: &mut [Term], evaluator: &mut Evaluator) -> Outcome {
        let mut reached = Arm::Taken;
        for [test, value] in arms.as_chunks_mut().0 {
            *test = self.resolve_arm(*test, reached, evaluator)?;
            let known = evaluator.store.nodes.to_int(*test);
            let arm = if known.is_some_and(|test| test != 0) { reached } else { Arm::Doubtful };
            *value = self.resolve_arm(*value, arm, evaluator)?;
            if known != Some(0) {
                reached = Arm::Doubtful;
            }
        }
        Ok(())
    }

    /// Returns whether the class may now be instantiated.
    fn resolve_class_arguments(
        &mut self,
        instance: Term,
        arguments: &mut [Term],
        evaluator: &mut Evaluator,
    ) -> Outcome<bool> {
        let outer = self.mode;
        // Look-ups among the arguments are left to the instance's own final pass.
        if outer.context.is_final {
            self.mode.id = evaluator.passes.next_id();
            self.mode.context.is_final = false;
            self.mode.keeps_references = false;
        }
        let mut is_ready = true;
        let mut has_operators = false;
        for [_, value] in arguments.as_chunks_mut().0.iter_mut().filter(|[_, it]| it.is_open()) {
            has_operators |= !evaluator.store.nodes[*value].op.is_variable();
            *value = self.resolve(*value, evaluator)?;
            is_ready &=
                !(value.is_open() && is_waiting(&evaluator.store.nodes, *value, &mut Vec::new()));
        }
        // Only an operator can have folded away a variable that waits.
        if is_ready && has_operators {
            is_ready = !self.met_waiting_variable(instance, &mut Vec::new(), evaluator)?;
        }
        self.mode = outer;
        Ok(is_ready)
    }

    #[inline]
    fn resolve_arm(&mut self, term: Term, arm: Arm, evaluator: &mut Evaluator) -> Outcome<Term> {
        self.in_arm(arm, |pass| pass.resolve(term, evaluator))
    }

    #[inline(never)]
    pub(super) fn resolve_shadowed(
        &mut self,
        body: Term,
        variables: &[Term],
        evaluator: &mut Evaluator,
    ) -> Outcome<Term> {
        if !evaluator.store.nodes.mask(body).meets(self.mode.visits) {
            return Ok(body);
        }
        let outer = self.mode;
        let outer_shadows = self.shadows.len();
        self.shadows.extend(variables.iter().map(|name| name.symbol()));
        self.mode = Mode { id: evaluator.passes.next_id(), keeps_references: false, ..outer };
        let result = self.resolve(body, evaluator);
        self.mode = outer;
        self.shadows.truncate(outer_shadows);
        result
    }
}
