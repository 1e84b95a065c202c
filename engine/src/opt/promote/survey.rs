//! Finds how each stack object is used, and which can be promoted.

use std::ops::Range;

use tablewright_ir::{
    Attr, Block, Cfg, EntityRef, Flags, Function, Module, Op, Slot, SlotId, Type, Value,
};

use crate::buffers::refill;
use crate::opt::Context;

/// The largest object that is promoted.
const MAX_SLOT_BYTES: u64 = 1024;
/// Once a function's objects come to this, as inlining can make them, only small ones are promoted.
const MAX_TOTAL_BYTES: u64 = 1 << 20;
const SMALL_BYTES: u64 = 64;
/// The longest copy that is taken apart.
const MAX_COPY_BYTES: u32 = 256;
/// How deeply an aggregate may nest if it is to be taken apart.
const MAX_DEPTH: u32 = 16;

/// An address in a stack object.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub slot: SlotId,
    pub offset: i32,
    /// A variable that is added, and what it is multiplied by.
    pub index: Option<(Value, u32)>,
}

impl Place {
    /// Each offset at which an access of `size` bytes could start in an object of `slot_size`.
    pub fn offsets(self, size: u32, slot_size: u32) -> impl ExactSizeIterator<Item = u32> {
        match self.index {
            Some((_, stride)) => {
                let first = self.offset.rem_euclid(stride as i32) as u32;
                (first..(slot_size + 1).saturating_sub(size)).step_by(stride as usize)
            }
            None => (self.offset as u32..self.offset as u32 + 1).step_by(1),
        }
    }
}

/// An instruction that reads or writes stack objects.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub inst: Value,
    pub from: Option<Place>,
    pub to: Option<Place>,
    pub size: u32,
    /// What is loaded or stored. A copy or a fill has no type.
    pub ty: Option<Type>,
}

/// The values that are addresses in stack objects, which are few.
#[derive(Default)]
struct Places {
    /// For each value, how many places there were once it had been added, or else 0.
    counts: Vec<u32>,
    all: Vec<Place>,
}

impl Places {
    /// Starts with the addresses of whole objects.
    fn reset(&mut self, function: &Function) {
        refill(&mut self.counts, function.value_count(), 0);
        self.all.clear();
        for (value, operation) in function.values().zip(function.operations()) {
            if let Attr::Slot(slot) = operation.attr {
                self.add(value, Place { slot, offset: 0, index: None });
            }
        }
    }

    fn add(&mut self, value: Value, place: Place) {
        self.all.push(place);
        self.counts[value.index()] = self.all.len() as u32;
    }

    #[inline]
    fn of(&self, value: Value) -> Option<Place> {
        self.counts[value.index()].checked_sub(1).map(|position| self.all[position as usize])
    }
}

#[derive(Default)]
pub(super) struct Survey {
    places: Places,
    /// The objects that stay in memory.
    stays: Vec<bool>,
    touches: Vec<Touch>,
    by_block: Vec<Range<usize>>,
    /// The instructions that compute places, and the phis, whose operands may come later.
    addresses: Vec<Value>,
    phis: Vec<Value>,
}

impl Survey {
    /// Tells whether any object can be promoted, other than those `excluded`.
    pub fn run(
        &mut self,
        function: &Function,
        cfg: &Cfg,
        context: &Context<'_>,
        excluded: &[SlotId],
    ) -> bool {
        self.stays.clear();
        let mut room = MAX_TOTAL_BYTES;
        self.stays.extend(function.slots.values().map(|&Slot { size, .. }| {
            let is_candidate = (1..=MAX_SLOT_BYTES.min(room.max(SMALL_BYTES))).contains(&size);
            room = room.saturating_sub(if is_candidate { size } else { 0 });
            !is_candidate
        }));
        excluded.iter().for_each(|slot| self.stays[slot.index()] = true);
        self.touches.clear();
        self.addresses.clear();
        self.places.reset(function);
        for inst in cfg.order().iter().flat_map(|&block| function.insts(block)) {
            if function[inst].op == Op::Phi {
                self.phis.push(inst);
            } else if function.args(inst).iter().any(|&arg| self.places.of(arg).is_some()) {
                self.examine(function, context, inst);
            }
        }
        while let Some(phi) = self.phis.pop() {
            self.escape(function.args(phi));
        }
        if !self.stays.contains(&false) {
            return false;
        }
        self.keep_promoted_touches(function);
        true
    }

    pub fn is_promoted(&self, slot: SlotId) -> bool {
        !self.stays[slot.index()]
    }

    /// The accesses of promoted objects, in reverse postorder.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    pub fn touches_in(&self, block: Block) -> &[Touch] {
        &self.touches[self.by_block[block.index()].clone()]
    }

    /// Removes the promoted objects, and what computed addresses in them.
    pub fn discard_promoted(&self, function: &mut Function) {
        for &address in &self.addresses {
            if self.places.of(address).is_some_and(|place| self.is_promoted(place.slot)) {
                let undef = function.undef(function[address].ty);
                function.replace(address, undef);
            }
        }
        for (id, slot) in &mut function.slots {
            if self.is_promoted(id) {
                *slot = tablewright_ir::Slot { size: 0, align: Default::default() };
            }
        }
    }

    fn escape(&mut self, pointers: &[Value]) {
        for place in pointers.iter().filter_map(|&pointer| self.places.of(pointer)) {
            self.stays[place.slot.index()] = true;
        }
    }

    fn examine(&mut self, function: &Function, context: &Context<'_>, inst: Value) {
        let args = function.args(inst);
        if let Some(place) = self.derived_place(function, inst) {
            self.places.add(inst, place);
            self.addresses.push(inst);
        } else if let Some(touch) = self.touch(function, context.module, inst) {
            if function[inst].op == Op::Store {
                self.escape(&args[..1]);
            }
            for place in [touch.from, touch.to].into_iter().flatten() {
                self.stays[place.slot.index()] |= !can_replace(function, context, touch, place);
            }
            self.touches.push(touch);
        } else {
            self.escape(args);
        }
    }

    fn derived_place(&self, function: &Function, inst: Value) -> Option<Place> {
        let (operation, args) = (function[inst], function.args(inst));
        let mut place = self.places.of(args[0]).filter(|_| operation.ty.is_pointer())?;
        match operation.op {
            Op::AddrSpaceCast | Op::Bitcast => Some(place),
            Op::Gep => {
                let small = |value| i32::try_from(constant(function, value)?).ok();
                place.offset = place.offset.checked_add(small(args[1])?)?;
                for pair in args[2..].chunks_exact(2) {
                    let stride = small(pair[1])?;
                    if let Some(index) = small(pair[0]) {
                        place.offset = place.offset.checked_add(index.checked_mul(stride)?)?;
                    } else if place.index.is_none()
                        && stride > 0
                        && operation.flags.contains(Flags::NSW)
                    {
                        place.index = Some((pair[0], stride as u32));
                    } else {
                        return None;
                    }
                }
                Some(place)
            }
            _ => None,
        }
    }

    fn touch(&self, function: &Function, module: &Module, inst: Value) -> Option<Touch> {
        let (operation, args) = (function[inst], function.args(inst));
        if operation.effects() != operation.op.effects() {
            return None;
        }
        let place = |position: usize| self.places.of(args[position]);
        let (from, to, ty) = match operation.op {
            Op::Load => (place(0), None, Some(operation.ty)),
            Op::Store => (None, place(1), Some(function[args[0]].ty)),
            Op::MemCpy | Op::MemMove => (place(1), place(0), None),
            Op::MemSet => (None, place(0), None),
            _ => return None,
        };
        let size = match ty {
            Some(ty) => module.store_size(ty).into(),
            None => function.bits(args[2])?,
        };
        (size <= MAX_SLOT_BYTES.into()).then_some(Touch { inst, from, to, size: size as u32, ty })
    }

    fn keep_promoted_touches(&mut self, function: &Function) {
        let stays = &self.stays;
        self.touches.retain_mut(|touch| {
            touch.from.take_if(|place| stays[place.slot.index()]);
            touch.to.take_if(|place| stays[place.slot.index()]);
            touch.from.is_some() || touch.to.is_some()
        });
        refill(&mut self.by_block, function.block_count(), 0..0);
        for (position, touch) in self.touches.iter().enumerate() {
            let block = function.block_of(touch.inst).expect("an access is an instruction");
            let range = &mut self.by_block[block.index()];
            *range = if range.end == 0 { position } else { range.start }..position + 1;
        }
    }
}

/// An integer constant, perhaps behind the extension that unoptimized code gives an index.
fn constant(function: &Function, value: Value) -> Option<i128> {
    match function[value].op {
        Op::Int => function.signed(value),
        Op::SExt => function.signed(function.args(value)[0]),
        Op::ZExt => function.bits(function.args(value)[0])?.try_into().ok(),
        _ => None,
    }
}

fn can_replace(function: &Function, context: &Context<'_>, touch: Touch, place: Place) -> bool {
    let slot_size = function.slots[place.slot].size.min(MAX_SLOT_BYTES) as u32;
    let is_divisible = match touch.ty {
        Some(ty) => has_plain_scalars(context.module, ty),
        None => touch.size <= MAX_COPY_BYTES || function[touch.inst].op == Op::MemSet,
    };
    let Some((index, stride)) = place.index else {
        return is_divisible && place.offset >= 0 && place.offset as u32 + touch.size <= slot_size;
    };
    let choices = place.offsets(touch.size, slot_size).len() as u32;
    // The index must be wide enough to tell the choices apart.
    let is_wide = function[index].ty.is_int() && function[index].ty.bits() >= 32;
    is_divisible
        && is_wide
        && place.offset.unsigned_abs() < 1 << 20
        && touch.size <= stride
        && touch.ty.is_some_and(|ty| !ty.is_aggregate())
        && (1..=context.model.vectors().longest_selected_array()).contains(&choices)
}

/// Whether a type is a modest number of scalars, each of which has an integer of its size.
fn has_plain_scalars(module: &Module, ty: Type) -> bool {
    match module.types.get(ty) {
        Some(aggregate) => {
            aggregate.depth <= MAX_DEPTH
                && aggregate.scalars <= MAX_COPY_BYTES.into()
                && (aggregate.size > 0 || aggregate.depth == 1)
                && aggregate.members().all(|(member, _)| has_plain_scalars(module, member))
        }
        None if super::pieces::has_byte_lanes(module, ty) => ty.element().bits() <= 128,
        None => ty.bits() <= 128,
    }
}
