//! A function's values. Their order in blocks is in `placement`.

use std::ops::{Index, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, Keys, PrimaryMap, entity_impl};

use crate::{Align, Attr, Line, Op, Operation, SymbolId, Type};

/// An instruction, constant, parameter or label of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "%");

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

impl Block {
    /// The block that a function starts in. Nothing branches to it.
    pub const ENTRY: Self = Self(0);
}

/// A stack object of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SlotId(u32);
entity_impl!(SlotId, "slot");

/// A stack object of fixed size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its size in bytes.
    pub size: u64,
    /// Its alignment.
    pub align: Align,
}

/// An `llvm.lifetime.start` or an `llvm.lifetime.end`.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime {
    /// The block that it was in.
    pub block: Block,
    /// Its stack object, if it names one outright.
    pub slot: Option<SlotId>,
    /// Which of the two it is.
    pub is_start: bool,
}

/// What a value has besides its operation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    first_arg: u32,
    arg_count: u32,
    line: Line,
    pub(crate) block: PackedOption<Block>,
    pub(crate) previous: PackedOption<Value>,
    pub(crate) next: PackedOption<Value>,
}

impl ValueData {
    #[inline]
    fn arg_range(&self) -> Range<usize> {
        self.first_arg as usize..self.first_arg as usize + self.arg_count as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockData {
    pub(crate) label: Value,
    pub(crate) first: PackedOption<Value>,
    pub(crate) last: PackedOption<Value>,
}

const RECENT_CONSTANTS: usize = 256;
/// From this many values on, growing a function's memory anew costs less than copying it.
const LARGE: usize = 1 << 12;

/// A function body in SSA form.
///
/// An instruction is a value that has been placed in a block. Parameters, labels and constants,
/// constant expressions among them, are values in no block. Equal constants are usually, but not
/// always, the same value. Indexing gives a value's [`Operation`].
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Apart from the rest of each value, since many sweeps read nothing else.
    operations: Vec<Operation>,
    pub(crate) values: Vec<ValueData>,
    pub(crate) blocks: Vec<BlockData>,
    args: Vec<Value>,
    bits: Vec<u128>,
    params: Vec<Value>,
    /// By hash. It is empty until a constant is added, and [`Self::copy_from`] leaves it so.
    recent_constants: Vec<PackedOption<Value>>,
    has_aliases: bool,
    /// The conditions of masked accesses that have yet to become branches.
    pub(crate) guards: Vec<Value>,
    /// The stack objects of fixed size.
    #[doc(hidden)]
    pub slots: PrimaryMap<SlotId, Slot>,
    /// Where the lives of stack objects start and end, block by block and in order.
    #[doc(hidden)]
    pub lifetimes: Vec<Lifetime>,
    /// The symbol of each block that an `indirectbr` may go to, with repeats.
    #[doc(hidden)]
    pub labels: Vec<(SymbolId, Block)>,
    /// The line that new values are given.
    pub current_line: Line,
}

impl Index<Value> for Function {
    type Output = Operation;

    #[inline]
    fn index(&self, value: Value) -> &Operation {
        &self.operations[value.index()]
    }
}

impl std::ops::IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Operation {
        &mut self.operations[value.index()]
    }
}

impl Function {
    /// Empties the function, keeping its memory.
    pub fn clear(&mut self) {
        self.copy_from(&Self::default());
    }

    /// The same, and makes room for about this many values.
    #[doc(hidden)]
    pub fn clear_for(&mut self, values: usize) {
        self.clear();
        self.reserve(values);
    }

    /// Becomes a copy of `other`, reusing memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.operations.clone_from(&other.operations);
        self.values.clone_from(&other.values);
        self.blocks.clone_from(&other.blocks);
        self.args.clone_from(&other.args);
        self.bits.clone_from(&other.bits);
        self.params.clone_from(&other.params);
        self.recent_constants.clear();
        self.has_aliases = other.has_aliases;
        self.guards.clone_from(&other.guards);
        self.slots.clear();
        self.slots.extend(other.slots.values().copied());
        self.lifetimes.clone_from(&other.lifetimes);
        self.labels.clone_from(&other.labels);
        self.current_line = other.current_line;
    }

    /// A copy with no room to spare. A large function gives its memory away instead, and is left empty.
    pub(crate) fn hand_over(&mut self) -> Self {
        self.recent_constants.clear();
        if self.values.len() < LARGE {
            return self.clone();
        }
        self.operations.shrink_to_fit();
        self.values.shrink_to_fit();
        self.args.shrink_to_fit();
        std::mem::take(self)
    }

    /// Makes room for about this many more values, to spare the copying as they are added.
    pub fn reserve(&mut self, values: usize) {
        self.operations.reserve(values);
        self.values.reserve(values);
        self.args.reserve(2 * values);
    }

    /// How many values there are, in blocks or not: the size of a side table.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// How many operands the values have had, in all.
    pub fn operand_count(&self) -> usize {
        self.args.len()
    }

    /// Every value ever added, in blocks or not.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        Keys::with_len(self.values.len())
    }

    /// The operation of each of [`Self::values`].
    #[inline]
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// The same, to be changed in place.
    #[inline]
    pub fn operations_mut(&mut self) -> &mut [Operation] {
        &mut self.operations
    }

    /// The values, in blocks or not, whose operations are wanted.
    #[inline]
    pub fn values_where(
        &self,
        is_wanted: impl Fn(&Operation) -> bool,
    ) -> impl Iterator<Item = Value> {
        let wanted = self.operations.iter().enumerate().filter(move |(_, it)| is_wanted(it));
        wanted.map(|(index, _)| Value::new(index))
    }

    /// Whether some value, in a block or not, has this operation.
    #[inline]
    pub fn has(&self, op: Op) -> bool {
        self.operations.iter().any(|operation| operation.op == op)
    }

    /// Adds a value that is in no block yet.
    #[inline]
    pub fn add(&mut self, operation: Operation, args: &[Value]) -> Value {
        let value = Value::new(self.values.len());
        self.operations.push(operation);
        self.values.push(ValueData {
            first_arg: self.args.len() as u32,
            arg_count: args.len() as u32,
            line: self.current_line,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
        });
        args.iter().for_each(|&arg| self.args.push(arg));
        value
    }

    /// The operands.
    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        &self.args[self.values[value.index()].arg_range()]
    }

    /// The operands, to be changed in place.
    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        &mut self.args[self.values[value.index()].arg_range()]
    }

    /// Gives a value other operands, of any number.
    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        let data = &mut self.values[value.index()];
        if args.len() > data.arg_count as usize {
            data.first_arg = self.args.len() as u32;
            self.args.extend_from_slice(args);
        }
        data.arg_count = args.len() as u32;
        self.args_mut(value).copy_from_slice(args);
    }

    /// The line of the IR text that the value came from.
    #[inline]
    pub fn line(&self, value: Value) -> Line {
        self.values[value.index()].line
    }

    pub(crate) fn change_lines(&mut self, change: impl Fn(Line) -> Line) {
        self.values.iter_mut().for_each(|value| value.line = change(value.line));
        self.current_line = change(self.current_line);
    }

    /// Adds the next parameter.
    pub fn add_param(&mut self, ty: Type) -> Value {
        let index = Attr::Index(self.params.len() as u32);
        let param = self.add(Operation::new(Op::Param, ty).with(index), &[]);
        self.params.push(param);
        param
    }

    /// The parameters.
    pub fn params(&self) -> &[Value] {
        &self.params
    }

    /// The scalar constant with these bits. Those beyond an integer's or float's width are dropped.
    /// An integer of over 128 bits is the constant expression that zero-extends them.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        if ty.is_wide_int() {
            return self.wide_constant(ty, bits);
        }
        let fits = ty.is_pointer() || bits.leading_zeros() + ty.bits() >= u128::BITS;
        let bits = if fits { bits } else { bits & ty.mask() };
        let mixed = (bits as u64 ^ u64::from(ty.bits()) << 24).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let way = (mixed >> (64 - RECENT_CONSTANTS.ilog2())) as usize;
        if let Some(recent) = self.recent_constants.get(way).and_then(|it| it.expand())
            && self[recent].ty == ty
            && self.bits(recent) == Some(bits)
        {
            return recent;
        }
        self.new_constant(ty, bits, way)
    }

    fn new_constant(&mut self, ty: Type, bits: u128, way: usize) -> Value {
        let op = if ty.is_float() { Op::Float } else { Op::Int };
        let attr = Attr::Bits(EntityRef::new(self.bits.len()));
        self.bits.push(bits);
        let value = self.add(Operation::new(op, ty).with(attr), &[]);
        if self.recent_constants.is_empty() {
            self.recent_constants.resize(RECENT_CONSTANTS, None.into());
        }
        self.recent_constants[way] = value.into();
        value
    }

    #[cold]
    fn wide_constant(&mut self, ty: Type, bits: u128) -> Value {
        let low = self.constant(Type::I128, bits);
        self.add(Operation::new(Op::ZExt, ty), &[low])
    }

    /// The scalar constant with these bits, or the vector that has it in every lane.
    pub fn splat(&mut self, ty: Type, bits: u128) -> Value {
        let lane = self.constant(ty.element(), bits);
        self.in_every_lane(ty, lane)
    }

    /// The vector that has this constant in every lane. For a scalar type, it is the constant.
    pub(crate) fn in_every_lane(&mut self, ty: Type, lane: Value) -> Value {
        if !ty.is_vector() {
            return lane;
        }
        let vector = self.add(Operation::new(Op::Aggregate, ty), &[]);
        self.args.extend(std::iter::repeat_n(lane, ty.lanes() as usize));
        self.values[vector.index()].arg_count = ty.lanes();
        vector
    }

    /// The value of any type whose bits are all zero.
    pub fn zero(&mut self, ty: Type) -> Value {
        if ty.is_vector() || ty.is_aggregate() {
            self.add(Operation::new(Op::Zero, ty), &[])
        } else {
            self.constant(ty, 0)
        }
    }

    /// A value of which nothing is known.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.add(Operation::new(Op::Undef, ty), &[])
    }

    /// The address of a symbol.
    pub fn symbol(&mut self, ty: Type, symbol: SymbolId) -> Value {
        self.add(Operation::new(Op::Symbol, ty).with(Attr::Symbol(symbol)), &[])
    }

    /// The bits of an integer or floating-point constant, zero-extended. An integer of over 128
    /// bits is a constant expression, and gives `None`.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u128> {
        if let Attr::Bits(id) = self[value].attr { Some(self.bits[id.index()]) } else { None }
    }

    /// An integer constant as a signed number.
    #[inline]
    pub fn signed(&self, value: Value) -> Option<i128> {
        self.bits(value).map(|bits| self[value].ty.signed(bits))
    }

    /// The function that a call names directly.
    #[inline]
    pub fn callee(&self, call: Value) -> Option<SymbolId> {
        if self[call].op != Op::Call {
            return None;
        }
        if let Attr::Symbol(symbol) = self[*self.args(call).first()?].attr {
            Some(symbol)
        } else {
            None
        }
    }

    /// Result number `index` of an operation that has several. The first is the value itself; the
    /// others are the [`Op::Result`] values that were added straight after it.
    #[inline]
    pub fn result(&self, value: Value, index: usize) -> Option<Value> {
        let result = Value::new(value.index() + index);
        let is_further = || self[result].op == Op::Result && self.args(result) == [value];
        (index == 0 || result.index() < self.values.len() && is_further()).then_some(result)
    }

    /// The results of an operation, itself first.
    pub fn results(&self, value: Value) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.result(value, index))
    }

    /// Takes `old` out of its block and makes it an alias of `new`. Its users go on naming the
    /// alias until [`Self::resolve_aliases`].
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self.remove(old);
            self[old] = Operation::new(Op::Alias, self[old].ty);
            self.set_args(old, &[new]);
            self.has_aliases = true;
        }
    }

    /// What a value stands for, if it has been replaced.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self[value].op == Op::Alias {
            value = self.args(value)[0];
        }
        value
    }

    /// Rewrites every use of a replaced value, in one sweep.
    pub fn resolve_aliases(&mut self) {
        if !std::mem::take(&mut self.has_aliases) {
            return;
        }
        for index in 0..self.args.len() {
            let mut alias = self.args[index];
            if self[alias].op != Op::Alias {
                continue;
            }
            let target = self.resolve(alias);
            self.args[index] = target;
            // Shortening the chain keeps the sweep linear.
            while self[alias].op == Op::Alias {
                alias = std::mem::replace(&mut self.args_mut(alias)[0], target);
            }
        }
    }
}
