//! A kernel after selection: a structured list of operations on one-channel variables.
//!
//! Vectors are gone from this form. What the hardware needs in one register is a [`Tuple`] of
//! variables, so that inserting and extracting elements costs nothing.

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use tablewright_engine::ir::SymbolId;
use tablewright_engine::tables::PhysReg;

use crate::generated::{Inst, reg};

const SIGN: u32 = 1 << 31;

/// A 32-bit variable. Only one that stands for a phi, is pinned, or is both the address and the
/// result of a fetch is written more than once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Var(u32);
entity_impl!(Var, "v");

/// Variables that share a register, each in its own channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tuple(u32);
entity_impl!(Tuple, "tuple");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    X,
    Y,
    Z,
    W,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::W];

    /// The channel of the `index`th dword of consecutive registers.
    pub fn of(index: usize) -> Self {
        Self::ALL[index % 4]
    }
}

/// A set of channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask(pub u8);

impl Mask {
    pub const XYZW: Self = Self(0b1111);

    pub fn has(self, channel: Channel) -> bool {
        self.0 >> channel as u8 & 1 != 0
    }

    pub fn insert(&mut self, channel: Channel) {
        self.0 |= 1 << channel as u8;
    }

    pub fn channels(self) -> impl Iterator<Item = Channel> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let first = Channel::ALL.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(*first)
        })
    }
}

/// Where a variable lives. The scheduler picks the channel, and then the allocator the register.
#[derive(Clone, Copy, Default)]
pub struct Home {
    pub channel: Option<Channel>,
    /// A variable that is only ever read through PV or PS gets none.
    pub register: Option<u8>,
    pub tuple: PackedOption<Tuple>,
    pub pin: Option<Pin>,
}

/// Why a variable's register is fixed beforehand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    /// It holds a value when the kernel starts, and is free after its last use.
    Input,
    /// It is kept throughout: an output, a reserved register, or private memory.
    Kept,
}

/// A dword of a constant buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Constant {
    pub buffer: u8,
    pub dword: u16,
}

impl Constant {
    /// A group can read two distinct halves of four-dword entries.
    pub fn half(self) -> (u8, u16) {
        (self.buffer, self.dword / 2)
    }

    pub fn window(self) -> Window {
        Window { buffer: self.buffer, first: self.dword / 4 / Window::ENTRIES * Window::ENTRIES }
    }
}

/// Entries of a constant buffer that a clause locks into the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub buffer: u8,
    pub first: u16,
}

impl Window {
    pub const ENTRIES: u16 = 32;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Var(Var),
    Bits(u32),
    /// The address of a constant table.
    Table(SymbolId),
    Constant(Constant),
    /// The head of the queue of LDS results.
    Queue,
    /// The row of private memory that AR.x selects.
    Indexed(Channel),
}

impl Place {
    /// The register that stands for a value that needs no literal.
    pub fn inline(self) -> Option<PhysReg> {
        match self {
            Self::Bits(0) => Some(reg::ZERO),
            Self::Bits(1) => Some(reg::ONE_INT),
            Self::Bits(0x3f00_0000) => Some(reg::HALF),
            Self::Bits(0x3f80_0000) => Some(reg::ONE),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source {
    pub place: Place,
    pub absolute: bool,
    pub negate: bool,
    /// The value comes straight from this slot of the previous group.
    pub forwarded: Option<Slot>,
}

impl From<Place> for Source {
    fn from(place: Place) -> Self {
        Self { place, absolute: false, negate: false, forwarded: None }
    }
}

impl From<Var> for Source {
    fn from(var: Var) -> Self {
        Place::Var(var).into()
    }
}

impl Source {
    pub fn var(self) -> Option<Var> {
        if let Place::Var(var) = self.place { Some(var) } else { None }
    }

    pub fn is_modified(self) -> bool {
        self.absolute || self.negate
    }

    pub fn negated(self) -> Self {
        match self.place {
            Place::Bits(bits) => Place::Bits(bits ^ SIGN).into(),
            _ => Self { negate: !self.negate, ..self },
        }
    }

    pub fn made_absolute(self) -> Self {
        match self.place {
            Place::Bits(bits) => Place::Bits(bits & !SIGN).into(),
            _ => Self { absolute: true, negate: false, ..self },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Vector(Channel),
    Trans,
}

/// The slots that can issue an ALU operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Any,
    Vector,
    Trans,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Alu(Unit),
    /// An ALU operation without a result variable, bound to one slot.
    Slotted(Channel),
    /// An LDS read or `MOVA_INT`, in slot X. The next operation completes it, in the next group.
    Leader,
    /// Sets the mask for the [`Marker::If`] that follows it.
    Branch,
    Barrier,
    /// Its sources are an address in an X channel, if it has one, and then the channels of `data`.
    Fetch {
        data: Mask,
    },
    /// A store or an export, which is a control-flow instruction. Its sources are as a fetch's.
    Write {
        data: Mask,
    },
    Marker(Marker),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    If,
    Else,
    EndIf,
    Loop,
    Break,
    EndLoop,
    /// Nothing is moved across it, and it waits for earlier writes.
    Fence,
}

/// How an operation is ordered against others. Those that read a space may pass each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Nothing,
    Reads(Space),
    Writes(Space),
    Everything,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Local,
    Private,
}

impl Space {
    pub const ALL: [Self; 3] = [Self::Global, Self::Local, Self::Private];
}

/// Consecutive variables.
#[derive(Clone, Copy, Default)]
pub struct Vars {
    first: u32,
    count: u8,
}

impl From<Var> for Vars {
    fn from(var: Var) -> Self {
        Self { first: var.0, count: 1 }
    }
}

impl Vars {
    pub fn iter(self) -> impl ExactSizeIterator<Item = Var> {
        (self.first..self.first + u32::from(self.count)).map(Var)
    }

    pub fn first(self) -> Option<Var> {
        self.iter().next()
    }
}

#[derive(Clone, Copy)]
pub struct Op {
    pub opcode: Inst,
    pub kind: Kind,
    pub touch: Touch,
    pub results: Vars,
    /// What a fetch or write prints besides its registers.
    pub immediates: [u16; 2],
    pub bank_swizzle: u8,
    first_source: u32,
    source_count: u8,
}

impl Op {
    pub fn new(opcode: Inst, kind: Kind) -> Self {
        let (touch, results, immediates) = (Touch::Nothing, Vars::default(), [0; 2]);
        Self {
            opcode,
            kind,
            touch,
            results,
            immediates,
            bank_swizzle: 0,
            first_source: 0,
            source_count: 0,
        }
    }

    pub fn copy(to: Var) -> Self {
        Self::new(Inst::MOV, Kind::Alu(Unit::Any)).giving(to)
    }

    pub fn giving(self, results: impl Into<Vars>) -> Self {
        Self { results: results.into(), ..self }
    }

    pub fn touching(self, touch: Touch) -> Self {
        Self { touch, ..self }
    }

    pub fn is_alu(&self) -> bool {
        !matches!(self.kind, Kind::Fetch { .. } | Kind::Write { .. } | Kind::Marker(_))
    }

    pub fn accesses_lds(&self) -> bool {
        self.touch == Touch::Writes(Space::Local)
    }

    /// A store or an atomic, but not an export.
    pub fn writes_memory(&self) -> bool {
        matches!(self.kind, Kind::Write { .. }) && self.opcode != Inst::EXPORT
    }

    /// Whether it can leave its result in PV or PS alone.
    pub fn has_write_mask(&self) -> bool {
        self.is_alu() && self.source_count < 3
    }

    /// Its part of [`Code::sources`].
    pub fn sources(&self) -> Range<usize> {
        self.first_source as usize..self.first_source as usize + usize::from(self.source_count)
    }
}

#[derive(Default)]
pub struct Code {
    pub ops: Vec<Op>,
    pub sources: Vec<Source>,
    pub homes: PrimaryMap<Var, Home>,
    pub tuples: PrimaryMap<Tuple, [PackedOption<Var>; 4]>,
    /// The register that holds the first row of private memory.
    pub frame_base: u8,
    /// The operations that are to go before others, in order, each with the position of that.
    insertions: Vec<(usize, Op)>,
}

impl Code {
    /// Empties it, and makes room for what about so many instructions become.
    pub fn reset(&mut self, instructions: usize) {
        self.ops.clear();
        self.sources.clear();
        self.homes.clear();
        self.tuples.clear();
        // Room that is never touched costs nothing, and growing would touch the old and the new.
        self.ops.reserve(2 * instructions);
        self.sources.reserve(4 * instructions);
        self.homes.reserve(2 * instructions);
    }

    pub fn var(&mut self) -> Var {
        self.homes.push(Home::default())
    }

    pub fn pinned(&mut self, register: u8, channel: Channel, pin: Pin) -> Var {
        let (channel, register, pin) = (Some(channel), Some(register), Some(pin));
        self.homes.push(Home { channel, register, pin, ..Home::default() })
    }

    /// New variables for the leading channels of one register.
    pub fn fetched(&mut self, count: u8) -> Vars {
        let vars = Vars { first: self.homes.next_key().0, count };
        let tuple = (count > 1).then(|| self.tuples.push(Default::default()));
        for channel in Channel::ALL.into_iter().take(count.into()) {
            let var = self.homes.push(Home { channel: Some(channel), ..Home::default() });
            if let Some(tuple) = tuple {
                self.join(tuple, channel, var);
            }
        }
        vars
    }

    pub fn join(&mut self, tuple: Tuple, channel: Channel, var: Var) {
        self.tuples[tuple][channel as usize] = var.into();
        self.homes[var].channel = Some(channel);
        self.homes[var].tuple = tuple.into();
    }

    /// The source's variable, if it is in `channel` or can be put there.
    pub fn claim(&mut self, source: Source, channel: Channel) -> Option<Var> {
        let var = source.var().filter(|_| !source.is_modified())?;
        (*self.homes[var].channel.get_or_insert(channel) == channel).then_some(var)
    }

    #[inline]
    pub fn push(&mut self, op: Op, sources: &[Source]) {
        let op = self.with_sources(op, sources);
        self.ops.push(op);
    }

    #[inline]
    fn with_sources(&mut self, op: Op, sources: &[Source]) -> Op {
        let (first_source, source_count) = (self.sources.len() as u32, sources.len() as u8);
        sources.iter().for_each(|&source| self.sources.push(source));
        Op { first_source, source_count, ..op }
    }

    /// Asks for a copy before the operation at a position. Positions must come in rising order.
    /// No position changes until [`Self::make_insertions`].
    pub fn insert_copy(&mut self, before: usize, to: Var, from: Source) {
        let copy = self.with_sources(Op::copy(to), &[from]);
        self.insertions.push((before, copy));
    }

    pub fn make_insertions(&mut self) {
        let mut end = self.ops.len();
        self.ops.extend(self.insertions.iter().map(|&(_, op)| op));
        for (earlier, (before, op)) in self.insertions.drain(..).enumerate().rev() {
            self.ops.copy_within(before..end, before + earlier + 1);
            self.ops[before + earlier] = op;
            end = before;
        }
    }

    pub fn mark(&mut self, marker: Marker) {
        self.push(Op::new(Inst::PAD, Kind::Marker(marker)), &[]);
    }

    pub fn sources_of(&self, op: &Op) -> &[Source] {
        &self.sources[op.sources()]
    }

    pub fn reads(&self, op: &Op) -> impl Iterator<Item = Var> {
        self.sources_of(op).iter().filter_map(|source| source.var())
    }
}

/// A table with an entry for each variable, whose memory is reused from kernel to kernel.
pub struct PerVar<T>(Vec<T>);

impl<T> Default for PerVar<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> PerVar<T> {
    pub fn reset(&mut self, code: &Code, value: T) {
        self.0.clear();
        self.0.reserve(code.homes.len().next_power_of_two());
        self.0.resize(code.homes.len(), value);
    }
}

impl<T> std::ops::Index<Var> for PerVar<T> {
    type Output = T;

    fn index(&self, var: Var) -> &T {
        &self.0[var.index()]
    }
}

impl<T> std::ops::IndexMut<Var> for PerVar<T> {
    fn index_mut(&mut self, var: Var) -> &mut T {
        &mut self.0[var.index()]
    }
}

/// Like [`PerVar`], where few variables matter.
#[derive(Default)]
pub struct ForSomeVars<T> {
    positions: PerVar<u32>,
    entries: Vec<T>,
}

impl<T: Default> ForSomeVars<T> {
    pub fn reset(&mut self, code: &Code, vars: impl Iterator<Item = Var>) {
        self.positions.reset(code, u32::MAX);
        self.entries.clear();
        for var in vars {
            self.positions[var] = self.entries.len() as u32;
            self.entries.push(T::default());
        }
    }

    #[inline]
    pub fn get_mut(&mut self, var: Var) -> Option<&mut T> {
        self.entries.get_mut(self.positions[var] as usize)
    }
}

impl<T> std::ops::Index<Var> for ForSomeVars<T> {
    type Output = T;

    fn index(&self, var: Var) -> &T {
        &self.entries[self.positions[var] as usize]
    }
}

impl<T> std::ops::IndexMut<Var> for ForSomeVars<T> {
    fn index_mut(&mut self, var: Var) -> &mut T {
        &mut self.entries[self.positions[var] as usize]
    }
}
