//! The values that a pass gives to variables.

use smallvec::SmallVec;

use crate::store::{Mask, Nodes, Signature, Term};
use crate::symbols::Symbol;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Waiting,
    /// Being resolved. A reference to it from within is left as it is.
    Active,
    Done,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub(super) name: Symbol,
    pub(super) value: Term,
    pub(super) progress: Progress,
}

/// Values for variables: first `NAME` and the template arguments, if any, then loop variables.
#[derive(Clone, Default)]
pub struct Bindings {
    pub(super) entries: SmallVec<[Binding; 8]>,
    pub(super) arguments: usize,
    pub(super) mask: Mask,
}

impl Bindings {
    /// `values` has one for each parameter. A class instantiated within a value has no name.
    pub fn of_arguments(
        nodes: &Nodes,
        signature: &Signature,
        name: Option<Term>,
        values: &[Term],
    ) -> Self {
        let name_variable = &nodes[signature.name];
        let arguments = values.len() + 1;
        let mut bindings = Self {
            entries: SmallVec::with_capacity(arguments),
            arguments,
            mask: name_variable.mask,
        };
        match name {
            Some(name) => bindings.push(name_variable.inline[0].symbol(), name),
            None => bindings.push(Symbol::EMPTY, Term::UNSET),
        }
        for (parameter, &value) in signature.parameters.iter().zip(values) {
            bindings.push(parameter.qualified, value);
        }
        bindings
    }

    /// The variables of an operator, to be given values by `Pass::rebind`. As in LLVM, they also
    /// capture any local of the same name that has been substituted into the operator's body.
    pub(in crate::eval) fn of_bound(names: &[Term]) -> Self {
        names.iter().fold(Self::default(), |mut bindings, name| {
            bindings.mask |= Mask::bound(name.symbol());
            bindings.with_local(name.symbol(), Term::UNSET)
        })
    }

    pub fn with_local(mut self, name: Symbol, value: Term) -> Self {
        self.mask |= Mask::local(name);
        self.push(name, value);
        self
    }

    #[inline]
    fn push(&mut self, name: Symbol, value: Term) {
        // Values may refer to each other, so open ones are resolved in turn, when first used.
        let progress = if value.is_open() { Progress::Waiting } else { Progress::Done };
        self.entries.push(Binding { name, value, progress });
    }
}
