//! Each kind of statement, apart from `multiclass` and `defm`.

use std::sync::Arc;

use super::names::{self, Clash};
use super::parameters::Owner;
use super::record::{OpenRecord, RecordReader};
use super::recovery::salvage;
use super::scope::{Found, Kind};
use super::value::UnknownName;
use super::{Reader, clause};
use crate::construct::{Draft, Entry, Loop};
use crate::report::Outcome;
use crate::source::Span;
use crate::store::{Op, RecordData, RecordId, Referent, Term, TypeId};
use crate::syntax::{Children, Rule, Syntax};

impl Reader<'_> {
    /// Reads a statement, and stops at an error that is not within a statement or a record of it.
    pub(super) fn sound_statement(&mut self, statement: Syntax<'_>) -> Outcome {
        let report = &mut self.evaluator.report;
        let in_multiclass = self.collector.multiclass.is_some();
        let parts = statement.children();
        match statement.rule() {
            Rule::class | Rule::multiclass | Rule::defset | Rule::deftype if in_multiclass => {
                Err(report.fail_at(parts.here(), "this cannot be defined inside a multiclass"))
            }
            Rule::class | Rule::multiclass if self.collector.is_in_loop() => {
                Err(report.fail_at(parts.here(), "this cannot be defined inside `foreach` or `if`"))
            }
            Rule::broken => {
                report.mute();
                Ok(())
            }
            Rule::def => self.def(statement),
            Rule::defm => self.defm(statement),
            Rule::class => self.class(parts),
            Rule::multiclass => self.multiclass(parts),
            Rule::let_in => self.let_in(parts),
            Rule::foreach => self.foreach(parts),
            Rule::if_then => self.if_then(parts),
            Rule::defset => self.defset(parts),
            Rule::deftype => self.deftype(parts),
            Rule::defvar => clause::defvar(parts, &mut self.values()),
            _ => clause::check(statement, &mut self.values())
                .and_then(|check| self.add(Entry::Check(check))),
        }?;
        self.evaluator.check_limits_at(statement.span().into())
    }

    fn block(&mut self, block: Syntax<'_>) -> Outcome {
        block.children().try_for_each(|statement| self.statement(statement))
    }

    pub(super) fn scoped_block(&mut self, block: Syntax<'_>) -> Outcome {
        let outer = self.names.scopes.open();
        self.block(block)?;
        self.names.scopes.close(outer);
        Ok(())
    }

    fn def(&mut self, statement: Syntax<'_>) -> Outcome {
        let mut parts = statement.children();
        let (written_name, span) = self.record_name(statement, &mut parts)?;
        let name = written_name
            .unwrap_or_else(|| self.evaluator.anonymous_names.next(&mut self.evaluator.store));
        let record =
            RecordData { is_anonymous: written_name.is_none(), ..RecordData::new(name, span) };
        let open = OpenRecord { draft: Draft { record }, class: None };
        let draft = RecordReader::new(self.evaluator, self.names, open).read(parts, &self.lets)?;
        self.add(Entry::Def(draft))
    }

    /// The name of a `def` or `defm`, if it has one, and the place that stands for the statement.
    pub(super) fn record_name(
        &mut self,
        statement: Syntax<'_>,
        parts: &mut Children<'_>,
    ) -> Outcome<(Option<Term>, Span)> {
        let keyword = if statement.rule() == Rule::def { "def" } else { "defm" };
        let keyword_span = statement.span().subspan(0..keyword.len());
        let Some(syntax) = parts.optional(Rule::record_name) else {
            return Ok((None, keyword_span));
        };
        let mut pieces = syntax.children();
        let span = if pieces.next_rule() == Some(Rule::name) {
            syntax.span()
        } else {
            keyword_span.through(syntax.span())
        };
        let name =
            self.values().pasted_value(UnknownName::IsText, &mut pieces, Some(TypeId::STRING))?;
        let name = self.prefixed(name, span)?;
        if self.evaluator.store.mentions.are_kept() {
            self.note_pieces(statement, syntax, name);
        }
        match self.evaluator.store.type_of(name) {
            None => Ok((None, span)),
            Some(TypeId::STRING) => Ok((Some(name), span)),
            Some(_) => Err(self.evaluator.mismatch(span, "a record's name is a string", name)),
        }
    }

    /// Notes the words of a record's name that stand for themselves.
    fn note_pieces(&mut self, statement: Syntax<'_>, written: Syntax<'_>, name: Term) {
        for piece in written.children().filter(|piece| piece.rule() == Rule::name) {
            let referent = match self.names.scopes.look_up(piece.symbol()) {
                Found::Inner(_) | Found::Outer(_) => continue,
                _ if statement.rule() == Rule::def && name == Term::string(piece.symbol()) => {
                    Referent::Global
                }
                _ => Referent::Piece { statement: statement.span() },
            };
            self.evaluator.store.mentions.note(piece.symbol(), piece.span(), referent);
        }
    }

    fn class(&mut self, mut parts: Children<'_>) -> Outcome {
        let syntax = parts.required();
        let name = syntax.symbol();
        let declared = self.declared_class(syntax)?;
        let store = &mut self.evaluator.store;
        store.mentions.note(name, syntax.span(), Referent::Class);
        let record = RecordData {
            signature: Some(Arc::new(Owner::Class(name).signature(syntax, store))),
            ..RecordData::new(Term::string(name), syntax.span())
        };
        let id = declared.unwrap_or_else(|| store.records.add(record.clone()));
        store.classes.insert(name, id);

        let open = OpenRecord { draft: Draft { record }, class: Some(id) };
        let draft = RecordReader::new(self.evaluator, self.names, open).read(parts, &self.lets)?;

        let store = &mut self.evaluator.store;
        store.budget.hold(draft.record.bytes());
        store.records[id] = draft.record;
        if declared.is_some() {
            store.lineages.complete_declared_class(id, &store.records[id].body, &mut store.budget);
        }
        self.names.argument_uses.check(&store.records.signature(id).clone(), self.evaluator)
    }

    /// The class of this name, if it has been declared with nothing in it.
    fn declared_class(&mut self, name: Syntax<'_>) -> Outcome<Option<RecordId>> {
        if self.names.type_aliases.contains_key(&name.symbol()) {
            return Err(Clash::Type.report(name, self.evaluator));
        }
        let store = &self.evaluator.store;
        let Some(&id) = store.classes.get(&name.symbol()) else { return Ok(None) };
        let earlier = &store.records[id];
        let is_empty = store.records.signature(id).parameters.is_empty()
            && earlier.body.values.is_empty()
            && store.lineages.parents(&earlier.body).is_empty();
        if is_empty {
            Ok(Some(id))
        } else {
            Err(Clash::Class(earlier.span).report(name, self.evaluator))
        }
    }

    fn let_in(&mut self, mut parts: Children<'_>) -> Outcome {
        let outer = self.lets.len();
        let lacked_a_let = self.lacks_a_let;
        while let Some(item) = parts.optional(Rule::let_item) {
            let scopes = self.names.scopes.checkpoint();
            let outcome = clause::assignment(item, None, &mut self.values());
            let assignment = salvage(outcome, scopes, self.names, self.evaluator)?;
            // A value that an earlier error damaged would fail again in each record.
            let assignment = assignment.filter(|_| !self.evaluator.report.is_muted());
            self.lacks_a_let |= assignment.is_none();
            self.lets.extend(assignment);
        }
        match parts.required() {
            block if block.rule() == Rule::braced_block => self.scoped_block(block)?,
            bare => self.block(bare)?,
        }
        self.lets.truncate(outer);
        self.lacks_a_let = lacked_a_let;
        Ok(())
    }

    fn foreach(&mut self, mut parts: Children<'_>) -> Outcome {
        let start = parts.here();
        let syntax = parts.required();
        let name = syntax.symbol();
        let (list, element) = self.values().loop_values(parts.required())?;
        let span = parts.since(start);
        let outer = self.names.scopes.open();
        let store = &mut self.evaluator.store;
        self.names.declare(syntax, store.local(name, element), Kind::Plain, store);
        let entries = self.loop_body(parts.required())?;
        self.names.scopes.close(outer);
        self.add(Entry::Loop(Loop { variable: Some(name), list, span, entries }))
    }

    fn if_then(&mut self, mut parts: Children<'_>) -> Outcome {
        let (test, span) = self.values().located_value(&mut parts, None)?;
        let store = &mut self.evaluator.store;
        let ty = store.list_type(TypeId::BIT);
        let once = store.list(TypeId::BIT, &[Term::bit(true)]);
        let never = store.list(TypeId::BIT, &[]);
        for (block, operands) in parts.zip([[test, once, never], [test, never, once]]) {
            let list = self.values().operate(Op::If, ty, &operands, span)?;
            let entries = self.loop_body(block)?;
            self.add(Entry::Loop(Loop { variable: None, list, span, entries }))?;
        }
        Ok(())
    }

    fn loop_body(&mut self, block: Syntax<'_>) -> Outcome<Vec<Entry>> {
        self.collector.open_loop();
        self.scoped_block(block)?;
        Ok(self.collector.close_loop(&mut self.evaluator.store.budget))
    }

    fn defset(&mut self, mut parts: Children<'_>) -> Outcome {
        let span = parts.here();
        let ty = self.names.data_type(parts.required(), self.evaluator)?;
        let Some(element) = self.evaluator.store.types.element(ty) else {
            return Err(self.evaluator.report.fail_at(span, "a `defset` has a list type"));
        };
        let name = names::new_global(parts.required(), self.evaluator)?;
        self.collector.definer.open_defset(element, span);
        self.block(parts.required())?;
        let store = &mut self.evaluator.store;
        let list = self.collector.definer.close_defset(store);
        // A def of the same name within the set hides it.
        if store.def_named(name).is_none() {
            store.globals.set(name, list);
        }
        Ok(())
    }

    fn deftype(&mut self, mut parts: Children<'_>) -> Outcome {
        let syntax = parts.required();
        let name = syntax.symbol();
        if self.names.type_aliases.contains_key(&name)
            || self.evaluator.store.classes.contains_key(&name)
        {
            return Err(Clash::Type.report(syntax, self.evaluator));
        }
        self.evaluator.store.mentions.note(name, syntax.span(), Referent::TypeAlias);
        let target = parts.required();
        let ty = self.names.data_type(target, self.evaluator)?;
        if self.evaluator.store.types.is_record(ty) {
            return Err(self
                .evaluator
                .report
                .fail_at(target.span(), "`deftype` cannot name a class"));
        }
        self.names.type_aliases.insert(name, ty);
        Ok(())
    }
}
