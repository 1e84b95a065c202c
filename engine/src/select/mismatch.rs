//! Explains why no rule selects a value: the nearest rules, and the test that each failed.

use std::cmp::Reverse;

use tablewright_ir::{AddrSpace, Attr, Error, Extension, Flags, Line, Op, Type, Value};

use super::Context;
use super::matcher::{Matcher, result_count};
use crate::tables::{NodeTest, Predicates, Slot, Step};

const RULES_SHOWN: usize = 3;

/// How close a rule came.
struct Miss {
    pattern: u32,
    failed: usize,
    passed: usize,
    reason: String,
}

#[cold]
pub(super) fn explain(context: &Context<'_>, value: Value, line: Line) -> Error {
    let what = describe(context, value);
    let error = Error::new(line, format_args!("cannot select {what}"));
    let Some(start) = context.start(value) else {
        return error.with_note(other_types(context, value));
    };
    let rules = context.tables.rules_from(start);
    let mut misses: Vec<_> = rules
        .iter()
        .filter_map(|(rule, steps)| {
            try_rule(context, value, context.tables.rules[rule.0 as usize].pattern, steps)
        })
        .collect();
    misses.sort_by_key(|miss| (miss.failed, Reverse(miss.passed)));
    let mut shown = Vec::new();
    misses.iter().fold(error, |error, miss| {
        if shown.len() == RULES_SHOWN || shown.contains(&miss.pattern) {
            return error;
        }
        shown.push(miss.pattern);
        let pattern = context.tables.pattern(miss.pattern as usize);
        error.with_note(format_args!("{pattern} {}", miss.reason))
    })
}

fn other_types(context: &Context<'_>, value: Value) -> String {
    let (name, target) = (name(context, value), context.tables.name);
    let starts = context.root(value).map_or(&[][..], |root| &context.tables[root.starts]);
    let types: Vec<_> = starts.iter().map(|(ty, _)| ty.to_string()).collect();
    if types.is_empty() {
        return format!("{target} has no rule for `{name}`");
    }
    format!("{target} has rules for `{name}` only on {}", types.join(", "))
}

/// Runs a rule's steps, going on past a failure for as long as the later steps make sense.
fn try_rule(context: &Context<'_>, root: Value, pattern: u32, steps: &[Step]) -> Option<Miss> {
    let mut matcher = Matcher::default();
    matcher.begin(root);
    let (mut failed, mut passed, mut reason) = (0, 0, None);
    for (index, step) in steps.iter().enumerate() {
        if matcher.passes(context, step) {
            passed += usize::from(is_test(step));
            continue;
        }
        failed += 1;
        reason.get_or_insert_with(|| Failure { context, matcher: &matcher, steps }.reason(*step));
        if !keeps_shape(context, &matcher, *step) {
            failed += steps[index + 1..].iter().filter(|step| is_test(step)).count();
            break;
        }
    }
    Some(Miss { pattern, failed, passed, reason: reason? })
}

/// Whether the value has the shape that the rule expects, although it failed this step.
fn keeps_shape(context: &Context<'_>, matcher: &Matcher, step: Step) -> bool {
    match step {
        Step::Op(slot, op) => context.function[matcher.value(slot)].op == op,
        Step::Test(..) | Step::Requires(_) | Step::OneUse(_) | Step::NoUse(_) => true,
        _ => false,
    }
}

fn is_test(step: &Step) -> bool {
    !matches!(step, Step::Operands(..))
}

struct Failure<'a> {
    context: &'a Context<'a>,
    matcher: &'a Matcher,
    steps: &'a [Step],
}

impl Failure<'_> {
    fn reason(&self, step: Step) -> String {
        let Self { context, matcher, .. } = *self;
        let tables = context.tables;
        match step {
            Step::Op(slot, op) => self.wrong_operation(slot, op.name()),
            Step::Node(slot, node) => self.wrong_operation(slot, tables.node_name(node)),
            Step::Type(slot, ty) => {
                let found = context.ty(matcher.value(slot));
                format!("needs {} to be {ty}, not {found}", self.place(slot))
            }
            Step::Operands(slot, ..) => {
                let index = context.function.args(matcher.value(slot)).len();
                format!("needs {} to have an operand {index}", self.place(slot))
            }
            Step::OperandCount(slot, count) => {
                format!("needs {} to have {count} operands", self.place(slot))
            }
            Step::ResultCount(slot, count) => {
                format!("needs {} to have {count} results", self.place(slot))
            }
            Step::Int(slot, int) => format!("needs {} to be {int}", self.place(slot)),
            Step::Same(a, b) => {
                format!("needs {} to be the same as {}", self.place(b), self.place(a))
            }
            Step::Test(slot, test) => {
                format!("needs {} to {}", self.place(slot), demand(context, test))
            }
            Step::OneUse(slot) => format!("needs {} to have no other use", self.place(slot)),
            Step::NoUse(slot) => format!("needs the result of {} to be unused", self.place(slot)),
            Step::Predicate(slot, _) => {
                format!("has a predicate that rejects {}", self.place(slot))
            }
            Step::Complex(slot, ..) => {
                format!("has a ComplexPattern that rejects {}", self.place(slot))
            }
            Step::Requires(set) => self.missing_predicates(tables.predicate_sets[usize::from(set)]),
            Step::Accept(_) => String::new(),
        }
    }

    fn wrong_operation(&self, slot: Slot, wanted: &str) -> String {
        let (value, place) = (self.matcher.value(slot), self.place(slot));
        let (function, found) = (self.context.function, name(self.context, value));
        if found != wanted {
            return format!("needs {place} to be {}, not {}", noun(wanted), noun(found));
        }
        let why = if function.block_of(value) != function.block_of(self.matcher.value(Slot(0))) {
            "is in another block"
        } else if function[value].effects().is_observable() {
            "is volatile, atomic or has effects"
        } else {
            "has another use, or an effect lies between"
        };
        format!("cannot fold {place}: the `{found}` {why}")
    }

    fn missing_predicates(&self, required: Predicates) -> String {
        let missing = required.0 & !self.context.predicates.0;
        let infos = self.context.tables.predicates.iter().enumerate();
        let infos = infos.filter(|(bit, _)| missing >> bit & 1 == 1);
        let descriptions: Vec<_> = infos.map(|(_, info)| info.description).collect();
        format!("needs {}", descriptions.join(" and "))
    }

    /// Names a slot by the way to it from the root.
    fn place(&self, slot: Slot) -> String {
        let filled_by = self.steps.iter().find_map(|step| match *step {
            Step::Operands(of, count, first) => {
                Some((of, slot.0.checked_sub(first.0).filter(|&index| index < count)?))
            }
            _ => None,
        });
        match filled_by {
            None => "it".to_owned(),
            Some((Slot(0), index)) => format!("operand {index}"),
            Some((of, index)) => format!("operand {index} of {}", self.place(of)),
        }
    }
}

/// What a test asks, in words that follow "to".
fn demand(context: &Context<'_>, test: NodeTest) -> String {
    match test {
        NodeTest::Cond(cond) => format!("have the condition {}", lowercase(cond)),
        NodeTest::Space(space) => format!("access {}", space_name(context, space)),
        NodeTest::NarrowBits(0) => "access the whole value".to_owned(),
        NodeTest::NarrowBits(bits) => format!("access {bits} bits"),
        NodeTest::Narrow => "access fewer bits than the value has".to_owned(),
        NodeTest::Extends(Extension::Sign) => "sign-extend".to_owned(),
        NodeTest::Extends(Extension::Zero) => "zero-extend".to_owned(),
        NodeTest::Extends(_) | NodeTest::ExtendsAnyhow => "leave the upper bits open".to_owned(),
        NodeTest::MinAlign(bytes) => format!("be aligned to {bytes} bytes"),
        NodeTest::Atomic(true) => "be atomic".to_owned(),
        NodeTest::Atomic(false) => "be non-atomic".to_owned(),
        NodeTest::Ordering(ordering) => format!("have the ordering {ordering:?}"),
        NodeTest::Scope(scope) => format!("have {} scope", lowercase(scope)),
        NodeTest::Flags(flags) => format!("be {}", flag_names(flags, " and ")),
        NodeTest::NotFlags(flags) => format!("be without {}", flag_names(flags, " or ")),
        NodeTest::FromType(ty) => format!("extend from {ty}"),
        NodeTest::Cast(from, to) => {
            format!("cast from {} to {}", space_name(context, from), space_name(context, to))
        }
    }
}

fn lowercase(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn flag_names(flags: Flags, separator: &str) -> String {
    let names = flags.iter_names().map(|(name, _)| format!("`{}`", name.to_lowercase()));
    names.collect::<Vec<_>>().join(separator)
}

fn space_name(context: &Context<'_>, space: AddrSpace) -> String {
    match context.tables.space(space) {
        Some(info) => format!("{} memory", info.name),
        None => format!("address space {}", space.0),
    }
}

fn name(context: &Context<'_>, value: Value) -> &'static str {
    match context.function[value].attr {
        Attr::Node(node, _) => context.tables.node_name(node),
        _ => context.function[value].op.name(),
    }
}

fn noun(operation: &str) -> String {
    let is_number = operation == Op::Int.name() || operation == Op::Float.name();
    if is_number { "a constant".to_owned() } else { format!("`{operation}`") }
}

/// A value's operation and types, such as `add(i32, i32) -> i32`.
pub(super) fn describe(context: &Context<'_>, value: Value) -> String {
    let (function, ty) = (context.function, context.ty(value));
    let types = |values: &mut dyn Iterator<Item = Value>| {
        let types = values.map(|value| context.ty(value)).filter(|&ty| ty != Type::LABEL);
        types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
    };
    let detail = match function[value].attr {
        Attr::Bits(_) if ty.is_int() => {
            return format!("the constant `{ty} {}`", function.signed(value).unwrap_or_default());
        }
        Attr::Bits(_) => return format!("a `{ty}` constant"),
        Attr::Symbol(symbol) => {
            return format!("the address of `@{}`", context.unit.module.symbols[symbol].name);
        }
        Attr::Slot(_) => return "the address of a stack object".to_owned(),
        Attr::Cond(cond) => format!(" with the condition {}", lowercase(cond)),
        Attr::Access(access) => format!(" in {}", space_name(context, access.space)),
        _ => String::new(),
    };
    let operands = types(&mut function.args(value).iter().copied());
    let results = match result_count(context, value) {
        0 => String::new(),
        _ => format!(" -> {}", types(&mut function.results(value))),
    };
    format!("`{}({operands}){results}`{detail}", name(context, value))
}
