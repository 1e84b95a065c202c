//! The values that a pass gives to variables.

use smallvec::{SmallVec, smallvec};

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

impl Binding {
    #[inline]
    fn new(name: Symbol, value: Term) -> Self {
        // Values may refer to each other, so open ones are resolved in turn, when first used.
        let progress = if value.is_open() { Progress::Waiting } else { Progress::Done };
        Self { name, value, progress }
    }
}

/// Values for variables: first `NAME` and the template arguments, if any, then loop variables.
#[derive(Clone, Default)]
pub struct Bindings {
    pub(super) entries: SmallVec<[Binding; 8]>,
    pub(super) arguments: usize,
    pub(super) mask: Mask,
}

impl Bindings {
    /// `given` is laid out as [`Arguments`](crate::store::Arguments) are. A class instantiated within a
    /// value has no name.
    pub fn of_arguments(
        nodes: &Nodes,
        signature: &Signature,
        name: Option<Term>,
        given: &[Term],
    ) -> Self {
        let name_variable = &nodes[signature.name];
        let arguments = signature.parameters.len() + 1;
        let first = match name {
            Some(name) => Binding::new(name_variable.inline[0].symbol(), name),
            None => Binding::new(Symbol::EMPTY, Term::UNSET),
        };
        let mut entries: SmallVec<_> = smallvec![first; arguments];
        let rest: &mut [Binding] = &mut entries[1..];
        for (binding, parameter) in rest.iter_mut().zip(&signature.parameters) {
            *binding = Binding::new(parameter.qualified, parameter.default);
        }
        for &[key, value] in given.as_chunks().0 {
            let binding = &mut rest[signature.position(key)];
            *binding = Binding::new(binding.name, value);
        }
        Self { entries, arguments, mask: name_variable.mask }
    }

    pub fn values(&self) -> impl Iterator<Item = Term> {
        self.entries.iter().map(|binding| binding.value)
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
        self.entries.push(Binding::new(name, value));
        self
    }
}
