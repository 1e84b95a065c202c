//! `multiclass` and `defm`.

use std::sync::Arc;

use super::arguments::{self, Passing};
use super::names::Clash;
use super::parameters::{self, Owner};
use super::scope::Kind;
use super::{Reader, clause};
use crate::construct::{Expansion, Multiclass, Output, total_bytes};
use crate::eval::Bindings;
use crate::report::Outcome;
use crate::source::Span;
use crate::store::{Op, Parameter, Passage, Referent, Signature, Step, Term, TypeId};
use crate::symbols::Symbol;
use crate::syntax::{Children, Rule, Syntax};

/// What expands a multiclass.
#[derive(Clone, Copy, PartialEq)]
enum User {
    Defm,
    DerivedMulticlass,
}

impl Reader<'_> {
    pub(super) fn multiclass(&mut self, mut parts: Children<'_>) -> Outcome {
        let name = parts.required();
        if let Some(earlier) = self.names.multiclasses.get(&name.symbol()) {
            return Err(Clash::Multiclass(earlier.signature.span).report(name, self.evaluator));
        }
        self.evaluator.store.mentions.note(name.symbol(), name.span(), Referent::Multiclass);
        let outer = self.names.scopes.open();
        let signature = Arc::new(self.multiclass_signature(name, &mut parts)?);

        let mut entries = Vec::new();
        let parents = parts.optional(Rule::parents);
        if let Some(mut parents) = parents.map(Syntax::children) {
            let mut expansion = Expansion::new(Output::Template(&mut entries));
            while !parents.is_empty() {
                self.expand(&mut parents, signature.name, User::DerivedMulticlass, &mut expansion)?;
            }
        }
        let block = parts.next();
        if block.map_or(parents.is_none(), |block| block.children().is_empty()) {
            let message = format!("multiclass `{}` is empty", self.values().word(name));
            return Err(self.evaluator.report.fail_at(name.span(), message));
        }
        self.collector.multiclass = Some(Multiclass { signature, entries });
        block.into_iter().try_for_each(|block| self.scoped_block(block))?;
        self.names.scopes.close(outer);
        let multiclass = self.collector.multiclass.take().expect("multiclasses do not nest");
        self.names.argument_uses.check(&multiclass.signature, self.evaluator)?;
        self.names.multiclasses.insert(name.symbol(), Arc::new(multiclass));
        Ok(())
    }

    /// Reads the template arguments, and brings them and `NAME` into scope.
    fn multiclass_signature(
        &mut self,
        name: Syntax<'_>,
        parts: &mut Children<'_>,
    ) -> Outcome<Signature> {
        let owner = Owner::Multiclass(name.symbol());
        let mut signature = owner.signature(name, &mut self.evaluator.store);
        self.names.scopes.add(Symbol::NAME, signature.name, Kind::Plain, None);
        for (index, declaration) in parameters::declarations(parts).enumerate() {
            let parameter = owner.parameter(index, declaration, &mut self.values())?;
            let Parameter { name, variable, span, .. } = parameter;
            self.names.scopes.add(name, variable, Kind::MulticlassArgument, Some(span));
            signature.parameters.push(parameter);
        }
        Ok(signature)
    }

    /// Within a multiclass, a record's name starts with `NAME` unless it has that elsewhere.
    pub(super) fn prefixed(&mut self, name: Term, span: Span) -> Outcome<Term> {
        match self.collector.multiclass.as_ref().map(|multiclass| multiclass.signature.name) {
            Some(prefix) if !self.evaluator.store.nodes.mentions(name, prefix) => {
                self.values().operate(Op::StrConcat, TypeId::STRING, &[prefix, name], span)
            }
            _ => Ok(name),
        }
    }

    pub(super) fn defm(&mut self, statement: Syntax<'_>) -> Outcome {
        let mut parts = statement.children();
        let name = match self.record_name(statement, &mut parts)? {
            (Some(name), _) => name,
            (None, span) => {
                let name = self.evaluator.anonymous_names.next(&mut self.evaluator.store);
                self.prefixed(name, span)?
            }
        };
        let mut entries = Vec::new();
        let mut expansion = if self.collector.multiclass.is_some() || self.collector.is_in_loop() {
            Expansion::new(Output::Template(&mut entries))
        } else {
            Expansion::new(Output::Defm(&mut entries))
        };
        // The multiclasses come first, and any classes after them.
        let mut parents = parts.required().children();
        loop {
            self.expand(&mut parents, name, User::Defm, &mut expansion)?;
            let next = parents.clone().next().map(Syntax::symbol);
            if next.is_none_or(|next| self.evaluator.store.classes.contains_key(&next)) {
                break;
            }
        }
        self.evaluator.store.budget.release(total_bytes(&entries));
        while let Some(class) = parents.next() {
            let parent = clause::parent(class, &mut parents, &mut self.values())?;
            for entry in &mut entries {
                entry.try_each_def(&mut |draft| draft.inherit(&parent, self.evaluator))?;
            }
        }
        for mut entry in entries {
            entry.try_each_def(&mut |draft| draft.assign_all(&self.lets, self.evaluator))?;
            self.add(entry)?;
        }
        Ok(())
    }

    /// Reads one `Multiclass<arguments>` and expands it, with `name` for its `NAME`.
    fn expand(
        &mut self,
        parts: &mut Children<'_>,
        name: Term,
        user: User,
        expansion: &mut Expansion<'_>,
    ) -> Outcome {
        let syntax = parts.required();
        let multiclass =
            self.names.multiclass(syntax, self.collector.multiclass.as_ref(), self.evaluator)?;
        let signature = multiclass.signature.clone();
        let passing = if user == User::Defm { Passing::Cast } else { Passing::AsWritten };
        let arguments = arguments::read(&signature, syntax, parts, passing, &mut self.values())?;

        let store = &mut self.evaluator.store;
        let bindings = Bindings::of_arguments(&store.nodes, &signature, Some(name), &arguments);
        let values = bindings.values().collect();
        let span = parts.since(syntax.span());
        let step = store.provenance.add_step(Step::Defm { span, signature, values });
        let passage = Passage { step, is_location: user == User::Defm };
        expansion.expand_multiclass(&multiclass.entries, &bindings, passage, self.evaluator)
    }
}
