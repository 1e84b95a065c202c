//! A rule's checks as the matcher's steps, with a slot for each value that it looks at.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::tokens::{engine_type, node_test, number, op};
use crate::analysis::Analysis;
use crate::model::{CodeId, ComplexId, Id, OperationId, TypeId};
use crate::numbering::HookId;
use crate::rules::{NodeTest, Path, Paths, Question, Rule};

/// Where the matcher keeps a value that it has reached. The root is in the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(usize);

impl Slot {
    pub const ROOT: Self = Self(0);
}

impl ToTokens for Slot {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let number = number(self.0);
        tokens.extend(quote!(Slot(#number)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step<'a> {
    /// Puts this many operands of the first slot's value in as many slots, from the second on.
    Operands(Slot, usize, Slot),
    Operation(Slot, OperationId),
    Type(Slot, TypeId),
    OperandCount(Slot, usize),
    ResultCount(Slot, usize),
    Int(Slot, i64),
    Same(Slot, Slot),
    Test(Slot, NodeTest<'a>),
    OneUse(Slot),
    NoUse(Slot),
    Code(Slot, CodeId),
    /// Fills slots from the second.
    Complex(Slot, ComplexId, Slot),
    Requires(usize),
    Accept(usize),
}

/// A rule's steps, and where they leave things.
pub struct RuleSteps<'a> {
    pub steps: Vec<Step<'a>>,
    slots: Vec<Path>,
    /// The first slot that the `ComplexPattern` at each path fills.
    parts: Vec<(Path, Slot)>,
}

impl<'a> RuleSteps<'a> {
    /// `requires` is the rule's set of predicates. It is asked after all that rules for different
    /// processors may share, and before any of the target's Rust runs.
    pub fn new(
        analysis: &Analysis<'a>,
        rule: &Rule<'a>,
        mut requires: Option<usize>,
        asks_implied: bool,
    ) -> Self {
        let mut this =
            Self { steps: Vec::with_capacity(16), slots: vec![Paths::root()], parts: Vec::new() };
        let mut filled = 1;
        for check in rule.checks.iter().filter(|check| asks_implied || !check.is_implied) {
            let slot = this.slot(check.path);
            if matches!(check.question, Question::Code(_) | Question::Complex(_)) {
                this.steps.extend(requires.take().map(Step::Requires));
            }
            let step = match check.question {
                Question::Enter(count) => {
                    let operands = analysis.rules.paths.operands(check.path, count);
                    this.steps.extend((count > 0).then_some(Step::Operands(
                        slot,
                        count,
                        Slot(filled),
                    )));
                    this.slots.extend(operands.iter());
                    filled += count;
                    continue;
                }
                Question::Complex(complex) => {
                    let first = Slot(filled);
                    this.parts.push((check.path, first));
                    filled += analysis.model.complexes[complex].width;
                    Step::Complex(slot, complex, first)
                }
                Question::Operation(operation) => Step::Operation(slot, operation),
                Question::Type(ty) => Step::Type(slot, ty),
                Question::OperandCount(count) => Step::OperandCount(slot, count),
                Question::ResultCount(count) => Step::ResultCount(slot, count),
                Question::Int(int) => Step::Int(slot, int),
                Question::Same(other) => Step::Same(slot, this.slot(other)),
                Question::Test(test) => Step::Test(slot, test),
                Question::OneUse => Step::OneUse(slot),
                Question::NoUse => Step::NoUse(slot),
                Question::Code(code) => Step::Code(slot, code),
                Question::Fragment(_)
                | Question::Leaf(_)
                | Question::Mode(_)
                | Question::Unknown => {
                    unreachable!("only LLVM's targets ask these")
                }
            };
            this.steps.push(step);
        }
        this.steps.extend(requires.map(Step::Requires));
        this
    }

    pub fn slot(&self, path: Path) -> Slot {
        let position = self.slots.iter().position(|&found| found == path);
        Slot(position.expect("a node is entered before it is used"))
    }

    pub fn part(&self, path: Path, index: usize) -> Slot {
        let found = self.parts.iter().find(|(found, _)| *found == path);
        let (_, Slot(first)) = found.expect("a complex pattern is run before it is used");
        Slot(first + index)
    }
}

impl Step<'_> {
    /// The last slot that it puts an operand in.
    pub fn last_filled(&self) -> Option<Slot> {
        if let Self::Operands(_, count, Slot(first)) = *self {
            Some(Slot(first + count - 1))
        } else {
            None
        }
    }

    /// The slot that it asks about, if its answer can rule another out.
    pub fn subject(&self) -> Option<Slot> {
        match *self {
            Self::Operation(slot, _)
            | Self::Type(slot, _)
            | Self::OperandCount(slot, _)
            | Self::ResultCount(slot, _)
            | Self::Int(slot, _)
            | Self::Test(slot, _) => Some(slot),
            _ => None,
        }
    }

    /// Whether no value passes both. `constant` is the operation of integer constants.
    pub fn excludes(&self, other: &Self, constant: Option<OperationId>) -> bool {
        match (*self, *other) {
            (Self::Operation(a, x), Self::Operation(b, y)) => a == b && x != y,
            (Self::Type(a, x), Self::Type(b, y)) => a == b && x != y,
            (Self::OperandCount(a, x), Self::OperandCount(b, y))
            | (Self::ResultCount(a, x), Self::ResultCount(b, y)) => a == b && x != y,
            // A constant is read as signed and as unsigned, which differ by a power of two.
            (Self::Int(a, x), Self::Int(b, y)) => {
                a == b && x != y && !((x < 0) != (y < 0) && x.abs_diff(y).is_power_of_two())
            }
            (Self::Int(a, _), Self::Operation(b, operation))
            | (Self::Operation(b, operation), Self::Int(a, _)) => {
                a == b && Some(operation) != constant
            }
            (Self::Test(a, x), Self::Test(b, y)) => a == b && x.excludes(y),
            _ => false,
        }
    }

    pub fn tokens(&self, Analysis { model, numbering, .. }: &Analysis<'_>) -> TokenStream {
        let asking =
            |name: TokenStream, at: Slot, what: &dyn ToTokens| quote!(Step::#name(#at, #what));
        match *self {
            Self::Operands(of, count, first) => {
                let count = number(count);
                quote!(Step::Operands(#of, #count, #first))
            }
            Self::Operation(at, operation) => match numbering.node_numbers[operation] {
                Some(node) => quote!(Step::Node(#at, #node)),
                None => asking(quote!(Op), at, &op(model, operation)),
            },
            Self::Type(at, ty) => asking(quote!(Type), at, &engine_type(model, ty)),
            Self::OperandCount(at, count) => asking(quote!(OperandCount), at, &number(count)),
            Self::ResultCount(at, count) => asking(quote!(ResultCount), at, &number(count)),
            Self::Int(at, int) => asking(quote!(Int), at, &Literal::i64_unsuffixed(int)),
            Self::Same(at, other) => quote!(Step::Same(#at, #other)),
            Self::Test(at, test) => asking(quote!(Test), at, &node_test(model, test)),
            Self::OneUse(at) => quote!(Step::OneUse(#at)),
            Self::NoUse(at) => quote!(Step::NoUse(#at)),
            Self::Code(at, code) => asking(quote!(Predicate), at, &numbering.tests.hook(code)),
            Self::Complex(at, complex, first) => {
                let hook = HookId::new(complex.index());
                let width = number(model.complexes[complex].width);
                quote!(Step::Complex(#at, #hook, #first, #width))
            }
            Self::Requires(set) => {
                let set = number(set);
                quote!(Step::Requires(#set))
            }
            Self::Accept(rule) => {
                let rule = number(rule);
                quote!(Step::Accept(RuleId(#rule)))
            }
        }
    }
}
