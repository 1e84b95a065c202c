//! Which bits of an integer can be set, and how many only repeat its sign. It is worked out once for
//! each instruction, as it is placed.

use tablewright_ir::{Attr, EntityRef, Extension, Flags, Function, Op, Operation, Value};

#[derive(Default)]
pub(super) struct KnownBits {
    /// For each instruction, the bits of its result that are known to be zero.
    zeros: Vec<u64>,
    /// For each instruction, a bound on its significant bits. Only a `Cpu` has any.
    significant: Vec<u8>,
    tracks_signs: bool,
    /// How a comparison fills its register.
    booleans: Extension,
}

fn entry<T: Copy>(table: &mut Vec<T>, value: Value, unknown: T) -> &mut T {
    if table.len() <= value.index() {
        table.resize((value.index() + 1).next_multiple_of(256), unknown);
    }
    &mut table[value.index()]
}

impl KnownBits {
    pub fn reset(&mut self, booleans: Extension, tracks_signs: bool) {
        self.zeros.clear();
        self.significant.clear();
        self.booleans = booleans;
        self.tracks_signs = tracks_signs;
    }

    pub fn significant_bits(&self, function: &Function, value: Value) -> u32 {
        if let Some(number) = function.signed(value) {
            return i128::BITS + 1 - (number ^ number >> (i128::BITS - 1)).leading_zeros();
        }
        let as_unsigned = u128::BITS + 1 - self.possible_bits(function, value).leading_zeros();
        let noted = self.significant.get(value.index()).map_or(u32::MAX, |&bits| bits.into());
        function[value].ty.bits().min(as_unsigned).min(noted)
    }

    pub fn assume_extended(&mut self, register: Value, bits: u32, extension: Extension) {
        match extension {
            Extension::Any => {}
            Extension::Zero => *entry(&mut self.zeros, register, 0) |= u64::MAX.unbounded_shl(bits),
            Extension::Sign => {
                let noted = entry(&mut self.significant, register, u8::MAX);
                *noted = bits.min((*noted).into()) as u8;
            }
        }
    }

    #[inline]
    pub fn possible_bits(&self, function: &Function, value: Value) -> u128 {
        let Operation { op, ty, .. } = function[value];
        match op {
            Op::Int => function.bits(value).unwrap_or_default(),
            Op::Trunc | Op::Pair if function.block_of(value).is_none() => {
                self.stand_in_bits(function, value)
            }
            _ => {
                !u128::from(self.zeros.get(value.index()).copied().unwrap_or_default()) & ty.mask()
            }
        }
    }

    fn stand_in_bits(&self, function: &Function, value: Value) -> u128 {
        let ty = function[value].ty;
        let of = |part| self.possible_bits(function, part);
        match *function.args(value) {
            _ if ty.bits() > u128::BITS => u128::MAX,
            [low, high] => of(low) | of(high) << (ty.bits() / 2),
            ref wider => of(wider[0]) & ty.mask(),
        }
    }

    /// Takes note of the function's latest instruction, which gives an integer.
    #[inline(never)]
    pub fn note(&mut self, function: &Function, inst: Value) {
        if let Some(possible) = self.derive(function, inst) {
            *entry(&mut self.zeros, inst, 0) = !possible as u64;
        }
        if self.tracks_signs
            && let Some(bits) = self.derive_significant(function, inst)
        {
            self.assume_extended(inst, bits, Extension::Sign);
        }
    }

    fn derive_significant(&self, function: &Function, inst: Value) -> Option<u32> {
        let args = function.args(inst);
        let of = |index: usize| self.significant_bits(function, args[index]);
        let amount = || u32::try_from(function.bits(args[1])?).ok();
        Some(match (function[inst].op, function[inst].attr) {
            (Op::And | Op::Or | Op::Xor | Op::SMin | Op::SMax, _) => of(0).max(of(1)),
            (Op::Select, _) => of(1).max(of(2)),
            (Op::Add | Op::Sub, _) => of(0).max(of(1)) + 1,
            (Op::Mul, _) => of(0) + of(1),
            (Op::Shl, _) => of(0).saturating_add(amount()?),
            (Op::AShr, _) => of(0).saturating_sub(amount().unwrap_or(0)).max(1),
            (Op::SExt, _) => of(0),
            (Op::SExtInReg, Attr::Type(from)) => from.bits(),
            (_, Attr::Access(it)) if it.extension == Extension::Sign && it.narrow_bits != 0 => {
                it.narrow_bits.into()
            }
            _ => return None,
        })
    }

    fn derive(&self, function: &Function, inst: Value) -> Option<u128> {
        let Operation { op, ty, flags, attr } = function[inst];
        let args = function.args(inst);
        let of = |index: usize| self.possible_bits(function, args[index]);
        let amount = || function.bits(args[1]).filter(|&amount| amount < ty.bits().into());
        // All the bits up to the highest of `bound`, but for `low_zeros` at the bottom.
        let span = |bound: u128, low_zeros: u32| {
            let up_to_bound = u128::MAX.checked_shr(bound.leading_zeros()).unwrap_or(0);
            up_to_bound & u128::MAX.checked_shl(low_zeros).unwrap_or(0)
        };
        Some(match op {
            Op::And => of(0) & of(1),
            Op::Or | Op::Xor => of(0) | of(1),
            Op::Select => of(1) | of(2),
            Op::ZExt | Op::Trunc => of(0),
            Op::SExt if function[args[0]].ty.signed(of(0)) >= 0 => of(0),
            Op::Shl => of(0) << amount()?,
            Op::LShr => amount().map_or_else(|| span(of(0), 0), |amount| of(0) >> amount),
            Op::Add => span(of(0).saturating_add(of(1)), (of(0) | of(1)).trailing_zeros()),
            Op::Mul => {
                span(of(0).saturating_mul(of(1)), of(0).trailing_zeros() + of(1).trailing_zeros())
            }
            Op::UMin => span(of(0).min(of(1)), 0),
            Op::UMax => span(of(0).max(of(1)), 0),
            Op::Carry | Op::Borrow => 1,
            Op::Cmp if self.booleans == Extension::Zero => 1,
            Op::CtPop | Op::Ctlz | Op::Cttz if !flags.contains(Flags::ZERO_POISON) => {
                span(ty.bits().into(), 0)
            }
            Op::FloatToHalf => u16::MAX.into(),
            Op::Load => match attr {
                Attr::Access(it) if it.extension == Extension::Zero && it.narrow_bits != 0 => {
                    (1 << it.narrow_bits) - 1
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
