//! The tables of what each rule emits, and of the patterns that the rules come from.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use rustc_hash::FxHashMap;

use super::instructions::later_defaults;
use super::layout::Lines;
use super::runs::{Run, Runs, Texts};
use super::steps::{RuleSteps, Slot};
use super::tokens::{cond, number, option};
use crate::analysis::Analysis;
use crate::model::{ClassId, CondCode, Id, RegisterId, SubRegId};
use crate::numbering::{HookId, Opcode};
use crate::pattern::NodeId;
use crate::pattern::plan::{Dest, Source};
use crate::report::file_name;
use crate::rules::Rule;

/// A [`Dest`] for one rule's types.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RuleDest {
    Result(usize),
    Temporary(ClassId),
    Physical(RegisterId),
}

/// A [`Source`] for one rule's slots.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RuleSource {
    Register(Slot),
    RegisterOrImmediate(Slot),
    Direct(Slot),
    Cond(Slot),
    Transform(Slot, HookId),
    Temporary(usize),
    Int(i64),
    FixedCond(CondCode),
    Physical(RegisterId),
    SubReg(SubRegId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct RuleEmit {
    opcode: Opcode,
    defs: Run,
    uses: Run,
}

impl ToTokens for RuleEmit {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { opcode, defs, uses } = self;
        tokens.extend(quote!(Emit { opcode: #opcode, defs: #defs, uses: #uses }));
    }
}

struct RuleRows<'r, 'a> {
    analysis: &'r Analysis<'a>,
    emits: Runs<Vec<RuleEmit>>,
    defs: Runs<Vec<RuleDest>>,
    uses: Runs<Vec<RuleSource>>,
}

/// `steps` has those of each rule.
pub fn write_rules<'a>(analysis: &Analysis<'a>, steps: &[RuleSteps<'a>], lines: &mut Lines) {
    let mut rows =
        RuleRows { analysis, emits: Runs::default(), defs: Runs::default(), uses: Runs::default() };
    let rules = analysis.rules.all.iter().zip(steps);
    lines.table("RULES", quote!(Rule), rules.map(|(rule, steps)| rows.row(rule, steps)));
    rows.emits.define("EMITS", quote!(Emit), lines);
    rows.defs.define("DEFS", quote!(Dest), lines);
    rows.uses.define("USES", quote!(Source), lines);
}

pub fn write_patterns(
    Analysis { model, patterns, .. }: &Analysis<'_>,
    texts: &mut Texts,
    lines: &mut Lines,
) {
    // The records of a multiclass share a place, which is slow to look up.
    let mut places = FxHashMap::default();
    let rows = patterns.values().map(|pattern| {
        let last = pattern.alternatives[0].instructions.last();
        let name = last.map_or("COPY", |&last| model.instructions[last].record.name());
        let (file, line) = places.entry(pattern.record.span()).or_insert_with_key(|&span| {
            let position = model.records.sources().position(span);
            (texts.of(file_name(position.file)), number(position.line as usize))
        });
        let name = texts.of(name);
        quote!(PatternRow { name: #name, file: #file, line: #line })
    });
    lines.table("PATTERNS", quote!(PatternRow), rows);
}

impl<'a> RuleRows<'_, 'a> {
    fn row(&mut self, rule: &Rule<'a>, steps: &RuleSteps<'a>) -> TokenStream {
        let analysis = self.analysis;
        let plan = &rule.source(&analysis.patterns).plan;
        let pattern = number(rule.pattern.index());
        let emits = plan.emits.iter().map(|emit| {
            let opcode = emit.instruction.and_then(|id| analysis.numbering.opcodes[id]);
            let opcode = opcode.unwrap_or(Opcode::COPY);
            let defs = emit.defs.iter().map(|&dest| RuleDest::new(analysis, rule, dest));
            let defs = self.defs.of(defs.collect());
            let later = emit.instruction.map(|id| later_defaults(analysis, id)).unwrap_or_default();
            let left_out = emit
                .uses
                .iter()
                .rev()
                .zip(later)
                .take_while(|&(&it, usual)| it == Source::Int(usual));
            let uses = emit.uses[..emit.uses.len() - left_out.count()]
                .iter()
                .map(|&it| RuleSource::new(analysis, rule, steps, it));
            RuleEmit { opcode, defs, uses: self.uses.of(uses.collect()) }
        });
        let emits = self.emits.of(emits.collect());
        let forwards = option(plan.forwards.map(|node| steps.slot(rule.paths[node.index()])));
        quote!(Rule { pattern: #pattern, emits: #emits, forwards: #forwards })
    }
}

impl RuleDest {
    fn new<'a>(analysis: &Analysis<'a>, rule: &Rule<'a>, dest: Dest) -> Self {
        match dest {
            Dest::Result(result) => Self::Result(result),
            Dest::Temporary(class) => Self::Temporary(class),
            Dest::Physical(register) => Self::Physical(register),
            Dest::TemporaryOfType(var) => {
                let types = rule.source(&analysis.patterns).instances[rule.instance][var.index()];
                let class = analysis.model.registers.class_for_all(types);
                Self::Temporary(class.expect("a temporary's class is checked with its pattern"))
            }
        }
    }
}

impl ToTokens for RuleDest {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match *self {
            Self::Result(result) => {
                let result = number(result);
                quote!(Dest::Result(#result))
            }
            Self::Temporary(class) => quote!(Dest::Temporary(#class)),
            Self::Physical(register) => quote!(Dest::Physical(#register)),
        });
    }
}

impl RuleSource {
    fn new(
        analysis: &Analysis<'_>,
        rule: &Rule<'_>,
        steps: &RuleSteps<'_>,
        source: Source,
    ) -> Self {
        let slot = |node: NodeId| steps.slot(rule.paths[node.index()]);
        match source {
            Source::Register(node) => Self::Register(slot(node)),
            Source::RegisterOrImmediate(node) => Self::RegisterOrImmediate(slot(node)),
            Source::Direct(node) => Self::Direct(slot(node)),
            Source::Part(node, index) => Self::Direct(steps.part(rule.paths[node.index()], index)),
            Source::CondCode(node) => Self::Cond(slot(node)),
            Source::Transformed(node, code) => {
                Self::Transform(slot(node), analysis.numbering.transforms.hook(code))
            }
            Source::Temporary(index) => Self::Temporary(index),
            Source::Int(int) => Self::Int(int),
            Source::FixedCondCode(code) => Self::FixedCond(code),
            Source::Physical(register) => Self::Physical(register),
            Source::SubReg(index) => Self::SubReg(index),
        }
    }
}

impl ToTokens for RuleSource {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match *self {
            Self::Register(slot) => quote!(Source::Register(#slot)),
            Self::RegisterOrImmediate(slot) => quote!(Source::RegisterOrImmediate(#slot)),
            Self::Direct(slot) => quote!(Source::Direct(#slot)),
            Self::Cond(slot) => quote!(Source::Cond(#slot)),
            Self::Transform(slot, hook) => quote!(Source::Transform(#slot, #hook)),
            Self::Temporary(index) => {
                let index = number(index);
                quote!(Source::Temporary(#index))
            }
            Self::Int(int) => {
                let int = Literal::i64_unsuffixed(int);
                quote!(Source::Int(#int))
            }
            Self::FixedCond(code) => {
                let cond = cond(code.engine_name());
                quote!(Source::FixedCond(#cond))
            }
            Self::Physical(register) => quote!(Source::Physical(#register)),
            Self::SubReg(index) => quote!(Source::SubReg(#index)),
        });
    }
}
