//! Integers of over 128 bits, against a library of big numbers.

use num_bigint::{BigInt, BigUint, Sign};
use tablewright_simulator::Argument;

use crate::machine::{Machine, NVPTX64, R600};

/// The operands, as unsigned and as signed numbers.
struct Operands {
    width: u64,
    x: BigInt,
    y: BigInt,
    signed_x: BigInt,
    signed_y: BigInt,
    /// `%y` cut down to be a shift's amount.
    by: u64,
}

type Meaning = fn(&Operands) -> BigInt;

const CHEAP: &[(&str, Meaning)] = &[
    ("%r = add T %x, %y", |it| &it.x + &it.y),
    ("%r = sub T %x, %y", |it| &it.x - &it.y),
    ("%r = xor T %x, -170141183460469231731687303715884105729", |it| {
        &it.x ^ !(BigInt::from(1) << 127_u32)
    }),
    ("%r = shl T %x, %by", |it| &it.x << it.by),
    ("%r = lshr T %x, %by", |it| &it.x >> it.by),
    ("%r = ashr T %x, %by", |it| &it.signed_x >> it.by),
    ("%r = ashr T %x, 67", |it| &it.signed_x >> 67),
    ("%r = udiv T %x, 8", |it| &it.x / 8),
    ("%r = urem T %x, u0x10000000000000000000000000", |it| unsigned(&it.x, 100)),
    ("%r = sdiv T %x, -1180591620717411303424", |it| &it.signed_x / -(1_i128 << 70)),
    ("%r = srem T %x, 16", |it| &it.signed_x % 16),
    ("%r = call T @llvm.smin(T %x, T %y)", |it| (&it.signed_x).min(&it.signed_y).clone()),
    ("%r = call T @llvm.umax(T %x, T %y)", |it| (&it.x).max(&it.y).clone()),
    ("%r = call T @llvm.abs(T %x, i1 false)", |it| it.signed_x.magnitude().clone().into()),
    ("%r = call T @llvm.ctpop(T %x)", |it| it.x.magnitude().count_ones().into()),
    ("%r = call T @llvm.ctlz(T %x, i1 false)", |it| (it.width - it.x.bits()).into()),
    ("%r = call T @llvm.cttz(T %x, i1 false)", |it| {
        it.x.trailing_zeros().unwrap_or(it.width).into()
    }),
    ("%r = call T @llvm.bitreverse(T %x)", |it| {
        (0..it.width)
            .fold(BigInt::ZERO, |reversed, bit| reversed << 1 | BigInt::from(it.x.bit(bit)))
    }),
    ("%n = trunc T %x to i70\n%r = sext i70 %n to T", |it| signed(&it.x, 70)),
];

const COSTLY: &[(&str, Meaning)] = &[
    ("%r = mul T %x, %y", |it| &it.x * &it.y),
    ("%r = udiv T %x, %y", |it| &it.x / &it.y),
    ("%r = srem T %x, %y", |it| &it.signed_x % &it.signed_y),
    ("%r = urem T %x, 1000003", |it| &it.x % 1_000_003),
    ("%r = call T @llvm.fshl(T %x, T %y, T %by)", |it| {
        &it.x << it.by | &it.y >> (it.width - it.by)
    }),
    (
        "%o = call {T, i1} @llvm.umul.with.overflow(T %x, T %y)
         %f = extractvalue {T, i1} %o, 1\n%r = zext i1 %f to T",
        |it| u8::from((&it.x * &it.y).bits() > it.width).into(),
    ),
    (
        "%h = lshr T %x, %by\n%l = and T %h, 16777215\n%s = shl T %l, 103\n%f = uitofp T %s to float\n%r = fptoui float %f to T",
        |it| (&it.x >> it.by & BigInt::from(0xff_ffff)) << 103,
    ),
];

fn unsigned(number: &BigInt, width: u64) -> BigInt {
    number & ((BigInt::from(1) << width) - 1)
}

fn signed(number: &BigInt, width: u64) -> BigInt {
    unsigned(number, width) - (BigInt::from(number.bit(width - 1)) << width)
}

/// Runs of ones and of zeros make carries travel.
fn random_number(random: &mut fastrand::Rng, width: u64) -> BigInt {
    let word = |_| [0, u32::MAX, random.u32(..), random.u32(..)][random.usize(..4)];
    let number = BigUint::new((0..width.div_ceil(32)).map(word).collect());
    let shortened = if random.bool() { number >> random.u64(..width) } else { number };
    unsigned(&shortened.into(), width)
}

fn check(machine: Machine, width: u64, cases: &[(&str, Meaning)]) {
    let stored = width.next_multiple_of(32);
    let bytes = |number: &BigInt| {
        let mut bytes = number.to_bytes_le().1;
        bytes.resize(stored as usize / 8, 0);
        Argument::Buffer(bytes)
    };
    let cut = if stored == width { "bitcast" } else { "trunc" };
    let fill = if stored == width { "bitcast" } else { "zext" };
    let mut random = fastrand::Rng::with_seed(width);
    for (body, meaning) in cases {
        let module = format!(
            "define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {{
               %xs = load i{stored}, ptr addrspace(1) %p, align 4
               %ys = load i{stored}, ptr addrspace(1) %q, align 4
               %x = {cut} i{stored} %xs to T
               %y = {cut} i{stored} %ys to T
               %low = trunc T %y to i16
               %amount = urem i16 %low, {width}
               %by = zext i16 %amount to T
               {body}
               %rs = {fill} T %r to i{stored}
               store i{stored} %rs, ptr addrspace(1) %p, align 4
               ret void
             }}"
        );
        let [_, kernels] = machine.builds(&module.replace('T', &format!("i{width}")));
        for _ in 0..6 {
            let x = random_number(&mut random, width);
            let y = random_number(&mut random, width).max(BigInt::from(2));
            let by = u64::try_from(unsigned(&y, 16) % width).unwrap();
            let [result, _] = kernels.run("k", [bytes(&x), bytes(&y)]);
            let [signed_x, signed_y] = [&x, &y].map(|it| signed(it, width));
            let operands = Operands { width, x, y, signed_x, signed_y, by };
            assert_eq!(
                BigInt::from_bytes_le(Sign::Plus, &result),
                unsigned(&meaning(&operands), width),
                "i{width}: {body}\nx = {:#x}\ny = {:#x}",
                operands.x,
                operands.y
            );
        }
    }
}

#[test]
fn ptx_computes_on_wide_integers() {
    for width in [129, 200, 256, 300] {
        check(NVPTX64, width, CHEAP);
        check(NVPTX64, width, COSTLY);
    }
}

#[test]
fn ptx_computes_on_the_widest() {
    check(NVPTX64, 4096, CHEAP);
    check(NVPTX64, 1024, &COSTLY[..3]);
}

#[test]
fn r600_computes_on_wide_integers() {
    for width in [129, 256] {
        check(R600, width, CHEAP);
        check(R600, width, COSTLY);
    }
}
