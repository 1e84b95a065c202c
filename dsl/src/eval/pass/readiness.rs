//! When `Class<arguments>` becomes a def.
//!
//! LLVM instantiates it when a pass changes the arguments and meets no variable without a value on
//! the way, even one that then folds away. That decides which anonymous records exist, and in what order.

use smallvec::SmallVec;

use super::Pass;
use crate::eval::Evaluator;
use crate::eval::iterate::Scoped;
use crate::fold::Arm;
use crate::report::Outcome;
use crate::store::{Mask, Node, Nodes, Op, Term};

/// Whether a term waits for a variable, other than those named in `bound`, or for its arm to be taken.
pub fn is_waiting(nodes: &Nodes, term: Term, bound: &mut Vec<Term>) -> bool {
    let mask = nodes.mask(term);
    if !mask.meets(Mask::ANY_VARIABLE | Mask::DEFERRED) {
        return false;
    }
    if bound.is_empty() && !mask.meets(Mask::BINDER | Mask::UNSTABLE) {
        return true;
    }
    let op = nodes[term].op;
    let operands = nodes.operands(term);
    match op {
        Op::And | Op::Or if nodes.short_circuit(op, operands[0]).is_some() => false,
        Op::AnonymousName | Op::Deferred => true,
        _ if op.is_variable() => !bound.contains(&operands[0]),
        _ => {
            let Scoped { outside, variables, body } = Scoped::new(op, operands);
            let outer = bound.len();
            let found = outside.iter().any(|&operand| is_waiting(nodes, operand, bound)) || {
                bound.extend(variables);
                is_waiting(nodes, body, bound)
            };
            bound.truncate(outer);
            found
        }
    }
}

impl Pass {
    /// Whether the pass, which has already resolved `term`, met a variable that still waits.
    #[inline]
    pub(super) fn met_waiting_variable(
        &mut self,
        term: Term,
        bound: &mut Vec<Term>,
        evaluator: &mut Evaluator,
    ) -> Outcome<bool> {
        let has_variables = evaluator.store.nodes.mask(term).meets(Mask::ANY_VARIABLE);
        Ok(has_variables && self.met_among_variables(term, bound, evaluator)?)
    }

    fn met_among_variables(
        &mut self,
        term: Term,
        bound: &mut Vec<Term>,
        evaluator: &mut Evaluator,
    ) -> Outcome<bool> {
        let Node { op, inline: [first, ..], .. } = evaluator.store.nodes[term];
        if op.is_variable() || op == Op::AnonymousName {
            if bound.contains(&first) {
                return Ok(false);
            }
            let value = self.resolve(term, evaluator)?;
            return Ok(is_waiting(&evaluator.store.nodes, value, &mut Vec::new()));
        }
        let mut operands = SmallVec::<[Term; 16]>::from_slice(evaluator.store.nodes.operands(term));
        if let Op::If | Op::And | Op::Or = op {
            let first =
                self.in_arm(Arm::Doubtful, |pass| pass.resolve_shadowed(first, bound, evaluator))?;
            let nodes = &evaluator.store.nodes;
            match (op, nodes.to_int(first)) {
                (Op::If, Some(test)) => operands[if test == 0 { 1 } else { 2 }] = Term::UNSET,
                (Op::And | Op::Or, _) if nodes.short_circuit(op, first).is_some() => {
                    operands[1] = Term::UNSET
                }
                _ => {}
            }
        }
        let Scoped { outside, variables, body } = Scoped::new(op, &operands);
        for &operand in outside {
            if self.met_waiting_variable(operand, bound, evaluator)? {
                return Ok(true);
            }
        }
        bound.extend(variables);
        let found = self.met_waiting_variable(body, bound, evaluator);
        bound.truncate(bound.len() - variables.len());
        found
    }
}
