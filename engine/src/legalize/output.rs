//! The legal function so far: where the next instruction goes, and which it can share.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use tablewright_ir::{Attr, Block, Effects, EntityRef, Extension, Function, Op, Operation};
use tablewright_ir::{Type, Value};

use super::known::KnownBits;

/// A short list of values.
pub type Values = SmallVec<[Value; 16]>;

const RECENT_VALUES: usize = 1 << 10;
/// A value from further back than this is computed again: sharing it would tie up a register.
const MAX_SHARING_DISTANCE: usize = 256;

pub(super) struct Output {
    function: Function,
    /// The block that is being filled.
    pub block: Block,
    /// The source block that each block's code comes from.
    origins: Vec<Block>,
    /// Recent pure values, by hash. An entry is checked before it is trusted, so none goes stale.
    recent: Vec<Value>,
    known: KnownBits,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            function: Function::default(),
            block: Block::ENTRY,
            origins: Vec::new(),
            recent: vec![Value::new(0); RECENT_VALUES],
            known: KnownBits::default(),
        }
    }
}

impl Deref for Output {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.function
    }
}

impl DerefMut for Output {
    fn deref_mut(&mut self) -> &mut Function {
        &mut self.function
    }
}

impl Output {
    /// Starts on a function with the blocks and stack objects of `source`, and no code.
    pub fn begin(&mut self, source: &Function, booleans: Extension, tracks_signs: bool) {
        self.function.clear();
        self.function.slots.extend(source.slots.values().copied());
        self.origins.clear();
        self.origins.extend(source.blocks().map(|_| self.function.add_block()));
        self.known.reset(booleans, tracks_signs);
        self.block = Block::ENTRY;
    }

    /// A further block for the code of the current one's source.
    pub fn add_block(&mut self) -> Block {
        self.origins.push(self.origin(self.block));
        self.function.add_block()
    }

    pub fn origin(&self, block: Block) -> Block {
        self.origins[block.index()]
    }

    /// Appends an instruction to the block, unless it is pure and the block has its like.
    pub fn place(&mut self, operation: Operation, args: &[Value]) -> Value {
        let is_pure = operation.effects() == Effects::PURE;
        let way = way_of(operation, args);
        if is_pure
            && let Some(found) = self.recent_like(way, operation, args, Some(self.block))
            && self.value_count() - found.index() <= MAX_SHARING_DISTANCE
        {
            return found;
        }
        let value = self.append(operation, args);
        if is_pure {
            self.recent[way] = value;
        }
        if operation.ty.is_int() {
            self.known.note(&self.function, value);
        }
        value
    }

    /// Places an operation on registers that gives registers of these types.
    pub fn place_with_results(
        &mut self,
        operation: Operation,
        types: &[Type],
        args: &[Value],
    ) -> Values {
        let operation = operation.typed(types.first().copied().unwrap_or_default());
        if types.len() <= 1 {
            return Values::from_slice(&[self.place(operation, args)]);
        }
        let first = self.append(operation, args);
        let further = (1..).zip(&types[1..]).map(|(index, &ty)| {
            self.append(Operation::new(Op::Result, ty).with(Attr::Index(index)), &[first])
        });
        std::iter::once(first).chain(further).collect()
    }

    /// Appends an instruction to the block.
    #[inline]
    pub fn append(&mut self, operation: Operation, args: &[Value]) -> Value {
        let value = self.function.add(operation, args);
        self.function.append(self.block, value);
        value
    }

    /// Takes the branch off the end of a block, which becomes the current one, and gives it.
    pub fn reopen(&mut self, block: Block) -> Value {
        let terminator = self.last(block).expect("a predecessor ends in a branch");
        self.function.remove(terminator);
        self.block = block;
        terminator
    }

    /// Ends a block again with the branch that [`Self::reopen`] took.
    pub fn close(&mut self, block: Block, terminator: Value) {
        self.function.append(block, terminator);
    }

    /// A symbol or stack slot, shared so that addresses computed from it are shared too.
    pub fn leaf(&mut self, operation: Operation) -> Value {
        let way = way_of(operation, &[]);
        let found = self.recent_like(way, operation, &[], None);
        self.recent[way] = found.unwrap_or_else(|| self.function.add(operation, &[]));
        self.recent[way]
    }

    #[inline]
    fn recent_like(
        &self,
        way: usize,
        operation: Operation,
        args: &[Value],
        block: Option<Block>,
    ) -> Option<Value> {
        let recent = self.recent[way];
        let is_same = self.operations().get(recent.index())?.op == operation.op
            && are_same_operands(operation.op, self.args(recent), args)
            && self.block_of(recent) == block
            && self[recent] == operation;
        is_same.then_some(recent)
    }

    /// The operands of a value with this operation, if it has `N`.
    #[inline]
    pub fn operands_of<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        if self[value].op == op { self.args(value).try_into().ok() } else { None }
    }

    /// `x` and `c`, if the value is `op x, c` for a constant `c`.
    #[inline]
    pub fn with_constant(&self, op: Op, value: Value) -> Option<(Value, u128)> {
        let [x, constant] = self.operands_of(op, value)?;
        Some((x, self.bits(constant)?))
    }

    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        self[value].op == Op::Undef
    }

    /// The bits of an integer that are not known to be zero: also a bound on its unsigned value.
    /// For one of over 128 bits, they are all set.
    #[inline]
    pub fn possible_bits(&self, value: Value) -> u128 {
        self.known.possible_bits(&self.function, value)
    }

    /// How many of a register's low bits hold its value as a signed number.
    #[inline]
    pub fn significant_bits(&self, register: Value) -> u32 {
        self.known.significant_bits(&self.function, register)
    }

    /// Takes note that a register only extends its low `bits`.
    pub fn assume_extended(&mut self, register: Value, bits: u32, extension: Extension) {
        self.known.assume_extended(register, bits, extension);
    }
}

#[inline]
fn are_same_operands(op: Op, these: &[Value], those: &[Value]) -> bool {
    match (these, those) {
        (&[a, b], &[c, d]) if op.is_commutative() && a == d => b == c,
        _ => these.iter().eq(those),
    }
}

/// The place of an operation among the recent values.
#[inline]
fn way_of(operation: Operation, args: &[Value]) -> usize {
    let detail = match operation.attr {
        Attr::Symbol(symbol) => symbol.as_u32(),
        Attr::Slot(slot) => slot.as_u32(),
        Attr::Node(node, _) => node.0.into(),
        _ => operation.ty.bits(),
    };
    let mix = |hash: u32, word: u32| (hash.rotate_left(9) ^ word).wrapping_mul(0x9e37_79b9);
    let seed = mix(operation.op as u32, detail);
    let hash = match *args {
        [a, b] if operation.op.is_commutative() => {
            mix(mix(seed, a.min(b).as_u32()), a.max(b).as_u32())
        }
        _ => args.iter().fold(seed, |hash, arg| mix(hash, arg.as_u32())),
    };
    (hash >> (32 - RECENT_VALUES.ilog2())) as usize
}
