//! The matcher's steps, and the rules that they lead to.

use tablewright_ir::{
    AddrSpace, Attr, Cond, Extension, Flags, Function, NodeId, Op, Operation, Value,
};
use tablewright_ir::{Ordering, Scope, Type};

use super::{Capability, ClassId, Opcode, PhysReg, Run, SubRegIndex};

/// A piece of the target's Rust: a predicate, transform, complex pattern or print method. Each
/// kind is numbered on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HookId(pub u16);

/// An `ImmRange` record: the multiples of a step between two bounds.
#[derive(Clone, Copy, Debug)]
pub struct ImmRange {
    /// `Least`.
    pub least: i64,
    /// `Most`.
    pub most: i64,
    /// `Step`, which is positive.
    pub step: i64,
}

impl ImmRange {
    /// Whether it has this number.
    #[inline]
    pub const fn contains(self, number: i64) -> bool {
        self.least <= number && number <= self.most && number % self.step == 0
    }

    /// Its number that an integer constant stands for, read as signed or else as unsigned.
    #[doc(hidden)]
    #[inline]
    pub fn number_of(self, function: &Function, value: Value) -> Option<i64> {
        let bits = function.bits(value).filter(|_| function[value].op == Op::Int)?;
        let readings = [i64::try_from(function.signed(value)?), i64::try_from(bits)];
        readings.into_iter().flatten().find(|&number| self.contains(number))
    }

    /// An address as a base and one of these offsets, which is zero if it has no other.
    #[doc(hidden)]
    #[inline]
    pub fn base_and_offset(self, function: &Function, address: Value) -> Option<(Value, i64)> {
        let Operation { op, flags, .. } = function[address];
        let is_sum = op == Op::Add || op == Op::Or && flags.contains(Flags::DISJOINT);
        match *function.args(address) {
            [base, term] if is_sum && let Some(offset) = self.number_of(function, term) => {
                Some((base, offset))
            }
            _ => self.contains(0).then_some((address, 0)),
        }
    }
}

/// A selection rule's rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub u32);

/// A place for a matched value. Slot 0 holds the root. The steps on a path through the matcher
/// fill further slots in rising order, so backtracking has nothing to undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u8);

/// The rules for one operation.
#[derive(Debug)]
pub struct Root {
    /// Where the matcher starts, for each type of root, as in [`Capability::ty`].
    pub starts: Run<[(Type, u32)]>,
    /// What the general rules cover.
    pub capabilities: Run<[Capability]>,
}

/// A step, and where to go if it fails. If it succeeds, the next entry follows.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The step.
    pub step: Step,
    /// The next alternative, here or further out; [`Entry::NO_MATCH`] if none is left.
    pub otherwise: u32,
}

impl Entry {
    /// No rule is left to try.
    pub const NO_MATCH: u32 = u32::MAX;
}

/// One thing that the matcher does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Puts this many operands of the first slot's value in as many slots, from the second on.
    Operands(Slot, u8, Slot),
    /// The value has this operation, and may be folded into the root.
    Op(Slot, Op),
    /// The value is this node of the target's, and may be folded into the root.
    Node(Slot, NodeId),
    /// The value has this type.
    Type(Slot, Type),
    /// The value has this many operands. Only for operations where that varies.
    OperandCount(Slot, u8),
    /// The value has this many results. Only for operations where that varies.
    ResultCount(Slot, u8),
    /// The value is this integer, read as signed or as unsigned.
    Int(Slot, i64),
    /// Two slots hold the same value.
    Same(Slot, Slot),
    /// The operation passes a declared test.
    Test(Slot, NodeTest),
    /// Nothing else uses the value: `HasOneUse`.
    OneUse(Slot),
    /// Nothing uses the value: `HasNoUse`.
    NoUse(Slot),
    /// The value passes a Rust predicate.
    Predicate(Slot, HookId),
    /// The value fits a `ComplexPattern`, whose operands fill a number of slots from the second.
    Complex(Slot, HookId, Slot, u8),
    /// These predicates hold: an index into [`Tables::predicate_sets`](super::Tables).
    Requires(u16),
    /// The rule applies.
    Accept(RuleId),
}

/// A question about an operation that is declared in `.td`, so that the legalizer can ask it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeTest {
    /// The comparison has this condition.
    Cond(Cond),
    /// The access is to this space. A fragment with several gives a rule for each.
    Space(AddrSpace),
    /// Memory holds this many bits of the value, or of each lane; 0 is all of them.
    NarrowBits(u8),
    /// Memory holds fewer bits than the value.
    Narrow,
    /// The narrow load extends in this way. One that may extend in any way passes too.
    Extends(Extension),
    /// The narrow load may extend in any way.
    ExtendsAnyhow,
    /// The access is aligned to at least this many bytes.
    MinAlign(u16),
    /// Whether the access is atomic.
    Atomic(bool),
    /// The access has this ordering.
    Ordering(Ordering),
    /// The access has this scope.
    Scope(Scope),
    /// The operation has all of these flags.
    Flags(Flags),
    /// The operation has none of these flags.
    NotFlags(Flags),
    /// `sext_inreg` extends from this type.
    FromType(Type),
    /// The address is cast from the first space to the second.
    Cast(AddrSpace, AddrSpace),
}

impl NodeTest {
    /// Whether an operation passes.
    #[inline]
    pub fn passes(self, operation: &Operation) -> bool {
        match (self, operation.attr) {
            (Self::Flags(flags), _) => operation.flags.contains(flags),
            (Self::NotFlags(flags), _) => !operation.flags.intersects(flags),
            (Self::Cond(cond), attr) => attr == Attr::Cond(cond),
            (Self::FromType(ty), attr) => attr == Attr::Type(ty),
            (Self::Cast(from, to), attr) => attr == Attr::Cast(from, to),
            (Self::Space(space), Attr::Access(access)) => access.space == space,
            (Self::NarrowBits(bits), Attr::Access(access)) => access.narrow_bits == bits,
            (Self::Narrow, Attr::Access(access)) => access.narrow_bits != 0,
            (Self::Extends(way), Attr::Access(access)) => {
                access.extension == way || access.extension == Extension::Any
            }
            (Self::ExtendsAnyhow, Attr::Access(access)) => access.extension == Extension::Any,
            (Self::MinAlign(bytes), Attr::Access(access)) => access.align.bytes() >= bytes.into(),
            (Self::Atomic(atomic), Attr::Access(access)) => access.is_atomic() == atomic,
            (Self::Ordering(ordering), Attr::Access(access)) => access.ordering == ordering,
            (Self::Scope(scope), Attr::Access(access)) => access.scope == scope,
            _ => false,
        }
    }
}

/// A pattern for one set of types, and the instructions that replace it.
#[derive(Debug)]
pub struct Rule {
    /// The index of its [`Pattern`](super::Pattern), which the rule's variants share.
    pub pattern: u32,
    /// The instructions, in order.
    pub emits: Run<[Emit]>,
    /// For a rule that emits nothing, the slot whose register holds the result.
    pub forwards: Option<Slot>,
}

/// Where rules came from: an `Instruction` with a pattern, or a `Pat`.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    /// The instruction's name, or that of the instruction at the root of the result.
    pub name: &'static str,
    /// The name of the `.td` file.
    pub file: &'static str,
    /// The line of the `def`.
    pub line: u32,
}

/// A [`Pattern`] as the tables keep it.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are those of `Pattern`")]
pub struct PatternRow {
    pub name: Run<str>,
    pub file: Run<str>,
    pub line: u32,
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}:{})", self.name, self.file, self.line)
    }
}

/// One instruction of a rule.
#[derive(Debug)]
pub struct Emit {
    /// The instruction.
    pub opcode: Opcode,
    /// Its results.
    pub defs: Run<[Dest]>,
    /// Its other machine operands.
    pub uses: Run<[Source]>,
}

/// Where an emitted instruction puts a result.
#[derive(Clone, Copy, Debug)]
pub enum Dest {
    /// In the register of the root's result with this number.
    Result(u8),
    /// In a new register of this class. A rule's temporaries are numbered as they are defined.
    Temporary(ClassId),
    /// In a physical register.
    Physical(PhysReg),
}

/// Where an emitted instruction gets an operand.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The slot's value, in a register. A constant is selected on the spot.
    Register(Slot),
    /// The slot's value: a number as an immediate, anything else in a register.
    RegisterOrImmediate(Slot),
    /// The slot's constant, symbol, stack slot or label; or what a complex pattern left there.
    Direct(Slot),
    /// The condition of the comparison in the slot.
    Cond(Slot),
    /// What an `SDNodeXForm` makes of the slot's value.
    Transform(Slot, HookId),
    /// An earlier result of this rule.
    Temporary(u8),
    /// A number.
    Int(i64),
    /// A condition.
    FixedCond(Cond),
    /// A physical register.
    Physical(PhysReg),
    /// A sub-register index.
    SubReg(SubRegIndex),
}
