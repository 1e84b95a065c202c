//! Walks the generated matcher to find the best rule for a value.

use tablewright_ir::{Attr, Effects, EntityRef, Op, Type, Value};

use super::Context;
use crate::machine::Operand;
use crate::tables::{Entry, HookId, Root, RuleId, Slot, Step};
use crate::{Matched, Node};

const SLOTS: usize = 1 << u8::BITS;
const ROOT: Slot = Slot(0);

/// The slots, as the last match left them.
pub(super) struct Matcher {
    values: [Value; SLOTS],
    /// The slot whose operand each value is. The root and a complex pattern's slots have none.
    parents: [Option<Slot>; SLOTS],
    /// What complex patterns gave, by slot. It grows as they need.
    complex: Vec<Matched>,
}

impl Default for Matcher {
    fn default() -> Self {
        Self { values: [Value::new(0); SLOTS], parents: [None; SLOTS], complex: Vec::new() }
    }
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn node(&self, value: Value) -> Node<'a> {
        let Self { unit, function, tables, liveness, .. } = *self;
        Node { module: unit.module, function, tables, uses: &liveness.uses, value }
    }

    /// The rules for a value's operation.
    #[inline]
    pub(super) fn root(&self, value: Value) -> Option<&'static Root> {
        match self.function[value].attr {
            Attr::Node(node, _) => Some(&self.tables.node(node).root),
            _ => self.roots[self.function[value].op as usize],
        }
    }

    /// The type that a value's rules are filed under.
    #[inline]
    pub(super) fn root_type(&self, value: Value) -> Type {
        match self.function[value].ty {
            Type::VOID => self.function.args(value).first().map_or(Type::VOID, |&arg| self.ty(arg)),
            ty => ty,
        }
    }

    /// Where the matcher starts for a value.
    #[inline(always)]
    pub(super) fn start(&self, value: Value) -> Option<usize> {
        let ty = self.root_type(value);
        let start =
            self.tables[self.root(value)?.starts].iter().find(|(start_type, _)| *start_type == ty);
        start.map(|&(_, start)| start as usize)
    }

    #[inline]
    pub(super) fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }
}

impl Matcher {
    /// The first rule that applies to `root`.
    #[inline(never)]
    pub(super) fn find(&mut self, context: &Context<'_>, root: Value) -> Option<RuleId> {
        let mut position = context.start(root)?;
        self.begin(root);
        loop {
            let Entry { step, otherwise } = context.tables.matcher.get(position)?;
            position = match *step {
                Step::Accept(rule) => return Some(rule),
                _ if self.passes(context, step) => position + 1,
                // `Entry::NO_MATCH` lies past the end of the table.
                _ => *otherwise as usize,
            };
        }
    }

    pub(super) fn begin(&mut self, root: Value) {
        self.values[0] = root;
    }

    #[inline]
    pub(super) fn value(&self, slot: Slot) -> Value {
        self.values[usize::from(slot.0)]
    }

    /// The slot whose value has this slot's as an operand.
    #[inline]
    pub(super) fn parent(&self, slot: Slot) -> Option<Slot> {
        self.parents[usize::from(slot.0)]
    }

    /// What a complex pattern left in a slot, if one filled it.
    #[inline]
    pub(super) fn complex_operand(&self, slot: Slot) -> Option<Matched> {
        (self.parent(slot).is_none() && slot != ROOT).then(|| self.complex[usize::from(slot.0)])
    }

    #[inline(always)]
    pub(super) fn passes(&mut self, context: &Context<'_>, step: &Step) -> bool {
        let function = context.function;
        match *step {
            Step::Operands(of, count, first) => {
                let Some(args) = function.args(self.value(of)).get(..count.into()) else {
                    return false;
                };
                for (slot, &arg) in (usize::from(first.0)..).zip(args) {
                    self.values[slot] = arg;
                    self.parents[slot] = Some(of);
                }
                true
            }
            Step::Op(slot, op) => function[self.value(slot)].op == op && self.folds(context, slot),
            Step::Node(slot, node) => {
                matches!(function[self.value(slot)].attr, Attr::Node(found, _) if found == node)
                    && self.folds(context, slot)
            }
            Step::Type(slot, ty) => context.ty(self.value(slot)) == ty,
            Step::OperandCount(slot, count) => {
                function.args(self.value(slot)).len() == count.into()
            }
            Step::ResultCount(slot, count) => {
                result_count(context, self.value(slot)) == count.into()
            }
            Step::Int(slot, int) => is_int(context, self.value(slot), int),
            Step::Same(a, b) => is_same(context, self.value(a), self.value(b)),
            Step::Test(slot, test) => test.passes(&function[self.value(slot)]),
            Step::OneUse(slot) => context.node(self.value(slot)).use_count() == 1,
            Step::NoUse(slot) => context.node(self.value(slot)).use_count() == 0,
            Step::Predicate(slot, hook) => {
                context.target.test(hook, context.node(self.value(slot)))
            }
            Step::Complex(slot, hook, first, count) => self.fits(context, slot, hook, first, count),
            Step::Requires(set) => {
                context.predicates.contains(context.tables.predicate_sets[usize::from(set)])
            }
            Step::Accept(_) => true,
        }
    }

    /// Whether the slot's value may be computed as part of the root's instruction.
    #[inline]
    fn folds(&self, context: &Context<'_>, slot: Slot) -> bool {
        let (value, function) = (self.value(slot), context.function);
        let Some(block) = function.block_of(value).filter(|_| slot != ROOT) else { return true };
        let effects = function[value].effects();
        function.block_of(self.value(ROOT)) == Some(block)
            && (effects == Effects::PURE
                || effects == Effects::READ && self.load_folds(context, slot))
    }

    /// A load moves to the root, and must not be repeated: so all between them has one use too.
    fn load_folds(&self, context: &Context<'_>, slot: Slot) -> bool {
        let load = self.value(slot);
        let path = std::iter::successors(Some(slot), |&slot| self.parent(slot));
        let has_one_use = |slot| context.node(self.value(slot)).use_count() == 1;
        path.filter(|&slot| slot != ROOT).all(has_one_use)
            && context.function.result(load, 1).is_none()
            && !context.liveness.has_effect_between(load, self.value(ROOT))
    }

    #[inline(never)]
    fn fits(
        &mut self,
        context: &Context<'_>,
        slot: Slot,
        hook: HookId,
        first: Slot,
        count: u8,
    ) -> bool {
        let filled = usize::from(first.0)..usize::from(first.0) + usize::from(count);
        if self.complex.len() < filled.end {
            self.complex.resize(filled.end, Matched::Fixed(Operand::Undef));
        }
        self.parents[filled.clone()].fill(None);
        let node = context.node(self.value(slot));
        let parent = context.node(self.value(self.parent(slot).unwrap_or(ROOT)));
        context.target.complex(hook, node, parent, &mut self.complex[filled])
    }
}

pub(super) fn result_count(context: &Context<'_>, value: Value) -> usize {
    if context.ty(value) == Type::VOID { 0 } else { context.function.results(value).count() }
}

fn is_int(context: &Context<'_>, value: Value, int: i64) -> bool {
    let (operation, int) = (&context.function[value], i128::from(int));
    let equals = |bits| bits as i128 == int || operation.ty.signed(bits) == int;
    operation.op == Op::Int && context.function.bits(value).is_some_and(equals)
}

/// Equal constants need not be one value.
fn is_same(context: &Context<'_>, a: Value, b: Value) -> bool {
    let function = context.function;
    a == b
        || context.ty(a) == context.ty(b)
            && function.bits(a).is_some_and(|bits| function.bits(b) == Some(bits))
}
