//! Merges the steps of rules into trees that share their prefixes, without changing which wins.

use super::steps::{Slot, Step};
use crate::model::OperationId;

/// How many sibling steps one is compared with. Looking no further only costs the matcher steps.
const NEAREST_SIBLINGS: usize = 256;

/// The tree for one operation and type. A node comes after its parent.
pub struct Trie<'a> {
    nodes: Vec<Branch<'a>>,
    constant: Option<OperationId>,
}

struct Branch<'a> {
    step: Step<'a>,
    /// In the order that they are tried.
    next: Vec<usize>,
}

/// A step, and where to go if it fails.
pub struct Entry<'a> {
    pub step: Step<'a>,
    pub otherwise: Option<usize>,
}

impl<'a> Trie<'a> {
    /// `constant` is the operation of integer constants.
    pub fn new(constant: Option<OperationId>) -> Self {
        // The first node only holds the alternatives that the matcher starts with.
        Self { nodes: vec![Branch { step: Step::Requires(0), next: Vec::new() }], constant }
    }

    /// Adds a rule that is to be tried after all the earlier ones that can match the same value.
    pub fn add(&mut self, steps: &[Step<'a>]) {
        let mut node = 0;
        let mut last_filled = Slot::ROOT;
        for (position, step) in steps.iter().enumerate() {
            let next = &self.nodes[node].next;
            if next.last().is_some_and(|&last| matches!(self.nodes[last].step, Step::Accept(_))) {
                return;
            }
            match self.shareable(next, &steps[position..], last_filled) {
                Some(shared) => node = shared,
                None => return self.append(node, &steps[position..]),
            }
            last_filled = step.last_filled().unwrap_or(last_filled);
        }
    }

    /// Adds a rule that shares nothing.
    pub fn add_alone(&mut self, steps: &[Step<'a>]) {
        self.append(0, steps);
    }

    /// An alternative that starts as `steps` do. The rule may overtake those that it excludes.
    /// Only the slots up to `last_filled` mean the same to them all.
    fn shareable(
        &self,
        alternatives: &[usize],
        steps: &[Step<'a>],
        last_filled: Slot,
    ) -> Option<usize> {
        for &alternative in alternatives.iter().rev().take(NEAREST_SIBLINGS) {
            let other = &self.nodes[alternative].step;
            if *other == steps[0] {
                return Some(alternative);
            }
            other.subject().filter(|&slot| slot <= last_filled)?;
            steps.iter().find(|step| step.excludes(other, self.constant))?;
        }
        None
    }

    fn append(&mut self, mut parent: usize, steps: &[Step<'a>]) {
        for &step in steps {
            let node = self.nodes.len();
            self.nodes.push(Branch { step, next: Vec::new() });
            self.nodes[parent].next.push(node);
            parent = node;
        }
    }

    /// Appends the tree to a table, each step followed by what to do if it passes.
    pub fn lay_out(&self, table: &mut Vec<Entry<'a>>) {
        let count = self.nodes.len();
        let mut sizes = vec![1; count];
        for node in (0..count).rev() {
            sizes[node] += self.nodes[node].next.iter().map(|&next| sizes[next]).sum::<usize>();
        }
        // For each node: where its alternatives start, and where to go when they have all failed.
        let mut places = vec![(table.len(), None); count];
        table.resize_with(table.len() + count - 1, || Entry {
            step: Step::Accept(0),
            otherwise: None,
        });
        for (node, Branch { next, .. }) in self.nodes.iter().enumerate() {
            let (mut position, exhausted) = places[node];
            for (index, &branch) in next.iter().enumerate() {
                let step = self.nodes[branch].step;
                let later = &next[index + 1..];
                let following = position + sizes[branch];
                let otherwise = if later.is_empty() { exhausted } else { Some(following) };
                // Once a step has passed, those that it excludes need not be asked.
                let excluded = later
                    .iter()
                    .take(NEAREST_SIBLINGS)
                    .take_while(|&&it| step.excludes(&self.nodes[it].step, self.constant));
                let (skipped, length) =
                    excluded.fold((0, 0), |(count, sum), &it| (count + 1, sum + sizes[it]));
                let resume =
                    if skipped == later.len() { exhausted } else { Some(following + length) };
                places[branch] = (position + 1, resume);
                table[position] = Entry { step, otherwise };
                position = following;
            }
        }
    }
}
