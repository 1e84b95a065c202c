//! A quick test that rules out most rewrites, before anything is set up to run them.

use tablewright_ir::{Cond, Function, Op, Operation, Type, Value};

use crate::tables::NodeTest;
use crate::tables::rewrites::{Local, Rewrite, Term, TypeRef};

/// How many operands it looks at.
const OPERANDS: Local = 3;

/// Something that can be told of an operation at a glance.
#[derive(Clone, Copy)]
enum Feature {
    /// The operation that makes an operand. [`Op::Int`] stands for any number.
    Maker(Local),
    /// Whether an operand is zero, one, a longer run of low ones, or none of these.
    Bits(Local),
    /// Whether an operand may be the same as the next.
    Twins(Local),
    GivesBoolean,
    Cond,
}

impl Feature {
    /// Where it is in an outline, and how many bits it has there.
    #[inline]
    fn field(self) -> (u8, u8) {
        const BITS: u8 = 8 * OPERANDS;
        const TWINS: u8 = BITS + 3 * OPERANDS;
        const REST: u8 = TWINS + OPERANDS;
        match self {
            Self::Maker(operand) => (8 * operand, 8),
            Self::Bits(operand) => (BITS + 3 * operand, 3),
            Self::Twins(operand) => (TWINS + operand, 1),
            Self::GivesBoolean => (REST, 1),
            Self::Cond => (REST + 1, 8),
        }
    }
}

const ZERO: u8 = 1;
const LOW_ONES: u8 = 1 << 1;
const ONE: u8 = 1 << 2 | LOW_ONES;

/// The features that an operation has, or those that a rewrite insists on.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    values: u64,
    /// The bits of `values` that count.
    stated: u64,
}

impl Outline {
    pub fn of_rewrite(rewrite: &Rewrite) -> Self {
        let mut outline = Self::default();
        for term in rewrite.terms {
            match *term {
                // Any wide integer can be taken for a pair.
                Term::MadeBy(local @ ..OPERANDS, op) if op != Op::Pair => {
                    outline.state(Feature::Maker(local), op as u8);
                }
                Term::IsConstant(local @ ..OPERANDS, _) => {
                    outline.state(Feature::Maker(local), Op::Int as u8)
                }
                Term::Equals(local @ ..OPERANDS, _, number) => {
                    outline.state(Feature::Maker(local), Op::Int as u8);
                    match number {
                        0 => outline.state(Feature::Bits(local), ZERO),
                        1 => outline.state(Feature::Bits(local), ONE),
                        -1 => outline.insist(Feature::Bits(local), LOW_ONES),
                        _ => {}
                    }
                }
                Term::Same(first @ ..OPERANDS, second @ ..OPERANDS)
                    if first.abs_diff(second) == 1 =>
                {
                    outline.state(Feature::Twins(first.min(second)), 1);
                }
                Term::SameType(TypeRef::Result(0), TypeRef::Fixed(Type::I1)) => {
                    outline.state(Feature::GivesBoolean, 1)
                }
                Term::Test(NodeTest::Cond(cond)) => outline.state_cond(cond),
                _ => {}
            }
        }
        outline
    }

    /// A local past the last operand is no operand, so nothing is stated of it.
    #[inline]
    pub fn of_operation(
        function: &Function,
        operation: Operation,
        result: Type,
        operands: &[Value],
    ) -> Self {
        let mut outline = Self::default();
        outline.state(Feature::GivesBoolean, (result == Type::I1).into());
        if let Some(cond) = operation.cond() {
            outline.state_cond(cond);
        }
        let mut previous = None;
        for (local, &operand) in (0..OPERANDS).zip(operands) {
            let bits = function.bits(operand);
            let maker = if bits.is_some() { Op::Int } else { function[operand].op };
            outline.state(Feature::Maker(local), maker as u8);
            outline.state(Feature::Bits(local), bits.map_or(0, kind_of_number));
            // Equal constants need not be one value.
            let identity = bits.is_none().then_some(operand);
            if let Some(previous) = previous.replace(identity) {
                outline.state(Feature::Twins(local - 1), (previous == identity).into());
            }
        }
        outline
    }

    /// Whether a rewrite may apply.
    #[inline]
    pub fn may_suit(self, rewrite: Self) -> bool {
        (self.values ^ rewrite.values) & self.stated & rewrite.stated == 0
    }

    #[inline]
    fn state(&mut self, feature: Feature, value: u8) {
        let (start, width) = feature.field();
        self.values |= u64::from(value) << start;
        self.stated |= ((1 << width) - 1) << start;
    }

    fn state_cond(&mut self, cond: Cond) {
        self.state(Feature::Cond, cond as u8);
    }

    /// States that these bits of a feature are set, and nothing of the others.
    fn insist(&mut self, feature: Feature, bits: u8) {
        let bits = u64::from(bits) << feature.field().0;
        self.values |= bits;
        self.stated |= bits;
    }
}

#[inline]
fn kind_of_number(bits: u128) -> u8 {
    match bits {
        0 => ZERO,
        1 => ONE,
        _ if bits & bits.wrapping_add(1) == 0 => LOW_ONES,
        _ => 0,
    }
}
