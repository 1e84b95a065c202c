//! Address-space inference: accesses memory through a specific space where a flat pointer is known
//! to point there.
//!
//! Offsets, phis and selects are retyped in place, so that no pointer is computed twice. A user that
//! needs the flat pointer gets a cast back.

use tablewright_ir::{
    AddrSpace, Attr, Block, Effects, EntityRef, Function, Op, Operation, Type, Value,
};

use super::Context;
use super::flow::{Fact, Flow, is_derived};
use crate::buffers::refill;
use crate::cost_model::{NodeRewrite, SpaceModel};

#[derive(Default)]
pub(crate) struct SpaceInference {
    flow: Flow<AddrSpace>,
    /// For a pointer that was retyped, its flat form; for any other, its specific form.
    twins: Vec<Option<Value>>,
    /// For each block, an instruction that only phis and new casts precede.
    starts: Vec<Option<Value>>,
    /// Casts and tests whose results are known. They stay until the end, to mark places.
    settled: Vec<(Value, Value)>,
    flat: Type,
}

impl SpaceInference {
    pub fn run(&mut self, function: &mut Function, context: &Context<'_>) {
        let spaces = context.model.spaces();
        let Some(flat) = spaces.flat_space().map(Type::pointer) else { return };
        let is_code = |it: &Operation| matches!(it.attr, Attr::Symbol(it) if context.module.callable(it).is_some());
        if function.operations().iter().all(|it| it.ty != flat || is_code(it)) {
            return;
        }
        self.flat = flat;
        self.infer(function, context);
        refill(&mut self.twins, function.value_count(), None);
        refill(&mut self.starts, function.block_count(), None);
        for value in function.values() {
            if let Some(space) = self.flow.known(value)
                && function.block_of(value).is_some()
                && follows_operands(function, value)
            {
                function[value].ty = Type::pointer(space);
                fit_mask(function, value, context.module.layout.address_type(space));
            }
        }
        for value in function.values() {
            if function.block_of(value).is_some() {
                self.rewrite_operands(function, spaces, value);
            }
        }
        for (old, new) in self.settled.drain(..) {
            function.replace(old, new);
        }
        function.resolve_aliases();
    }

    fn infer(&mut self, function: &Function, context: &Context<'_>) {
        let (spaces, subject, flat) =
            (context.model.spaces(), context.subject(function), self.flat);
        self.flow.solve(function, |pointer| match function[pointer] {
            Operation { ty, .. } if ty != flat => Some(Fact::Unknown),
            Operation { op: Op::AddrSpaceCast, .. } => {
                let from = function[function.args(pointer)[0]].ty;
                Some(from.space().filter(|_| from != flat).into())
            }
            _ if follows_operands(function, pointer) => None,
            _ => Some(spaces.assumed_space(subject, pointer).into()),
        });
    }

    fn rewrite_operands(&mut self, function: &mut Function, spaces: &dyn SpaceModel, user: Value) {
        let is_retyped = self.is_retyped(function, user);
        for position in 0..function.args(user).len() {
            let pointer = function.args(user)[position];
            let replacement = match self.flow.known(pointer) {
                Some(space)
                    if is_retyped || self.adopts(function, spaces, user, position, space) =>
                {
                    self.specific(function, pointer, space)
                }
                Some(_) => self.flat(function, pointer),
                // It comes from nothing but `undef`.
                None if is_retyped && function[pointer].ty == self.flat => {
                    function.undef(function[user].ty)
                }
                None => continue,
            };
            function.args_mut(user)[position] = replacement;
        }
    }

    /// Whether an instruction can take one of its operands in a specific space. If so, it is adjusted.
    fn adopts(
        &mut self,
        function: &mut Function,
        spaces: &dyn SpaceModel,
        user: Value,
        position: usize,
        space: AddrSpace,
    ) -> bool {
        let operation = function[user];
        match (operation.op, operation.attr) {
            (Op::Cmp, _) => {
                let other = function.args(user)[1 - position];
                // The first operand has been rewritten by the time that the second is looked at.
                let other_space =
                    if position == 0 { self.flow.known(other) } else { function[other].ty.space() };
                other_space == Some(space)
            }
            (Op::AddrSpaceCast, _) => {
                if operation.ty == Type::pointer(space) {
                    let specific = self.specific(function, function.args(user)[0], space);
                    self.settled.push((user, specific));
                }
                operation.ty == Type::pointer(space)
            }
            (_, Attr::Node(node, _)) if spaces.flat_pointer_operand(node) == Some(position) => {
                let rewrite = spaces.rewrite_for_space(node, space);
                if let NodeRewrite::Fold(answer) = rewrite {
                    self.settled.push((user, function.constant(operation.ty, answer.into())));
                }
                rewrite != NodeRewrite::Keep
            }
            _ if can_access(spaces, &operation, position, space) => {
                if let Attr::Access(access) = &mut function[user].attr {
                    access.space = space;
                }
                true
            }
            _ => false,
        }
    }

    fn is_retyped(&self, function: &Function, value: Value) -> bool {
        self.flow.known(value).is_some() && function[value].ty != self.flat
    }

    fn flat(&mut self, function: &mut Function, pointer: Value) -> Value {
        if !self.is_retyped(function, pointer) {
            return pointer;
        }
        let twin = self.twins[pointer.index()];
        let twin = twin.unwrap_or_else(|| self.cast(function, pointer, self.flat));
        *self.twins[pointer.index()].insert(twin)
    }

    fn specific(&mut self, function: &mut Function, pointer: Value, space: AddrSpace) -> Value {
        if self.is_retyped(function, pointer) {
            return pointer;
        }
        if let Some(twin) = self.twins[pointer.index()] {
            return twin;
        }
        let (operation, ty) = (function[pointer], Type::pointer(space));
        let twin = match operation.op {
            Op::AddrSpaceCast => function.args(pointer)[0],
            Op::Slot => function.add(operation.typed(ty), &[]),
            Op::Symbol => function.add(Operation::new(Op::AddrSpaceCast, ty), &[pointer]),
            // A constant expression, which other constants may need as it is.
            Op::Gep => {
                let mut args = smallvec::SmallVec::<[Value; 4]>::from(function.args(pointer));
                args[0] = self.specific(function, args[0], space);
                function.add(operation.typed(ty), &args)
            }
            _ => self.cast(function, pointer, ty),
        };
        *self.twins[pointer.index()].insert(twin)
    }

    /// Casts a pointer as soon as it is defined.
    fn cast(&mut self, function: &mut Function, pointer: Value, ty: Type) -> Value {
        let block = function.block_of(pointer);
        let next = match block {
            Some(_) if function[pointer].op != Op::Phi => function.next(pointer),
            _ => {
                let block = block.unwrap_or(Block::ENTRY);
                let start = &mut self.starts[block.index()];
                *start =
                    start.or_else(|| function.insts(block).find(|&it| function[it].op != Op::Phi));
                *start
            }
        };
        let next = next.expect("a block ends with a terminator");
        function.current_line = function.line(next);
        let cast = function.add(Operation::new(Op::AddrSpaceCast, ty), &[pointer]);
        function.insert_before(next, cast);
        cast
    }
}

/// Whether a flat pointer can be computed in the space of its operands instead.
fn follows_operands(function: &Function, pointer: Value) -> bool {
    // A mask that only aligns does the same in every space.
    let only_aligns =
        || function.signed(function.args(pointer)[1]).is_some_and(|it| (-256..0).contains(&it));
    is_derived(function, pointer) || function[pointer].op == Op::PtrMask && only_aligns()
}

/// The mask of a `ptrmask` is as wide as its pointer, which may be shorter in its own space.
fn fit_mask(function: &mut Function, pointer: Value, address: Type) {
    if function[pointer].op == Op::PtrMask
        && let Some(mask) = function.bits(function.args(pointer)[1])
    {
        function.args_mut(pointer)[1] = function.constant(address, mask);
    }
}

/// Whether an operand is the address of an access that a space allows.
fn can_access(
    spaces: &dyn SpaceModel,
    access: &Operation,
    position: usize,
    space: AddrSpace,
) -> bool {
    let op = access.op;
    let is_address = match op {
        Op::Store => position == 1,
        Op::MemCpy | Op::MemMove => true,
        Op::Load | Op::MemSet | Op::CmpXchg => position == 0,
        _ => op.is_atomic_rmw() && position == 0,
    };
    let is_source = matches!(op, Op::MemCpy | Op::MemMove) && position == 1;
    let only_reads = is_source || access.effects() == Effects::READ;
    let is_volatile = access.flags.contains(tablewright_ir::Flags::VOLATILE);
    is_address
        && (only_reads || !spaces.is_read_only(space))
        && (!is_volatile || spaces.has_volatile_form(op, space))
}
