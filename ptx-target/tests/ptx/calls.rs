//! Values survive being passed and returned, under each calling convention.

use tablewright_simulator::Argument;

use crate::{Machine, ONE_THREAD, options, simulate};

const BUFFER: usize = 128;

/// Each type, with how many of its leading bytes mean something.
const TYPES: [(&str, usize); 19] = [
    ("i8", 1),
    ("i16", 2),
    ("i24", 3),
    ("i32", 4),
    ("i48", 6),
    ("i64", 8),
    ("half", 2),
    ("float", 4),
    ("double", 8),
    ("<3 x i8>", 3),
    ("<16 x i8>", 16),
    ("<2 x half>", 4),
    ("<3 x half>", 6),
    ("<8 x float>", 32),
    ("{i64, float, i16, i8}", 15),
    ("<{i8, i32, double}>", 13),
    ("[3 x {i16, i16}]", 12),
    ("<8 x i1>", 1),
    ("i128", 16),
];

fn input() -> Vec<u8> {
    (0..BUFFER).map(|index| (index * 37 + 0x81) as u8 & 0xbf).collect()
}

/// What the kernel `@k(out, in)` writes, with and without optimizations.
#[track_caller]
fn check(machine: Machine<'_>, ir: &str, expected: &[u8]) {
    for optimize in [true, false] {
        let mut compiler = machine.compiler();
        let assembly = compiler.compile_text(ir, &options(optimize));
        let assembly = assembly.unwrap_or_else(|error| panic!("{machine:?}: {error}\n{ir}"));
        let mut arguments = [Argument::Buffer(vec![0; BUFFER]), Argument::Buffer(input())];
        let output = simulate(assembly, ONE_THREAD, &mut arguments);
        assert_eq!(&output[..expected.len()], expected, "{machine:?}\n{assembly}");
    }
}

fn kernel(body: &str) -> String {
    format!(
        "define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{\n{body}\nret void\n}}"
    )
}

fn round_trip(machine: Machine<'_>, (ty, size): (&str, usize), callee: &str) {
    let ir = "define T @same(i8 %before, {} %empty, T %x) noinline { ret T %x }
              @table = addrspace(1) externally_initialized global ptr @same\n"
        .to_owned()
        + &kernel(&format!(
            "%x = load T, ptr addrspace(1) %in, align 1
             %pointer = load ptr, ptr addrspace(1) @table
             %y = call T {callee}(i8 1, {{}} zeroinitializer, T %x)
             store T %y, ptr addrspace(1) %out, align 1"
        ));
    check(machine, &ir.replace('T', ty), &input()[..size]);
}

#[test]
fn values_pass_through_param_space() {
    for ty in TYPES {
        round_trip(Machine("sm_80", 64), ty, "@same");
        round_trip(Machine("sm_80", 64), ty, "%pointer");
        round_trip(Machine("sm_50", 32), ty, "@same");
    }
}

#[test]
fn values_pass_through_registers() {
    for ty in TYPES.into_iter().filter(|&(ty, _)| ty != "i128") {
        round_trip(Machine("sm_13", 64), ty, "@same");
    }
}

#[test]
fn a_callee_writes_only_its_own_copy() {
    let ir = "define i32 @spoil(ptr byval([3 x i32]) %copy) noinline {
                %last = getelementptr i32, ptr %copy, i32 2
                %value = load i32, ptr %last
                store volatile i32 0, ptr %last
                ret i32 %value
              }\n"
    .to_owned()
        + &kernel(
            "%original = addrspacecast ptr addrspace(1) %in to ptr
             %first = call i32 @spoil(ptr byval([3 x i32]) %original)
             %second = call i32 @spoil(ptr byval([3 x i32]) %original)
             %same = and i32 %first, %second
             store i32 %same, ptr addrspace(1) %out",
        );
    check(Machine("sm_80", 64), &ir, &input()[8..12]);
}

#[test]
fn variable_arguments_are_read_in_order() {
    let ir = "define i64 @total(i32 %start, ...) noinline {
                %list = alloca ptr
                call void @llvm.va_start.p0(ptr %list)
                %small = va_arg ptr %list, i32
                %large = va_arg ptr %list, i64
                %sum = sub i32 %start, %small
                %wide = zext i32 %sum to i64
                %total = add i64 %wide, %large
                ret i64 %total
              }\n"
    .to_owned()
        + &kernel(
            "%total = call i64 (i32, ...) @total(i32 30, i32 7, i64 5000000000)
             store i64 %total, ptr addrspace(1) %out",
        );
    for machine in [Machine("sm_80", 64), Machine("sm_50", 32)] {
        check(machine, &ir, &5_000_000_023u64.to_le_bytes());
    }
}

#[test]
fn narrow_integers_are_extended_as_the_callee_asks() {
    let ir = "define i32 @difference(i8 signext %x, i8 zeroext %y, i1 %negate) noinline {
                %a = sext i8 %x to i32
                %b = zext i8 %y to i32
                %d = sub i32 %a, %b
                %n = sub i32 0, %d
                %r = select i1 %negate, i32 %n, i32 %d
                ret i32 %r
              }\n"
    .to_owned()
        + &kernel(
            "%byte = load i8, ptr addrspace(1) %in
             %odd = trunc i8 %byte to i1
             %r = call i32 @difference(i8 %byte, i8 %byte, i1 %odd)
             store i32 %r, ptr addrspace(1) %out",
        );
    for machine in [Machine("sm_80", 64), Machine("sm_13", 32)] {
        check(machine, &ir, &256u32.to_le_bytes());
    }
}

#[test]
fn a_function_calls_itself() {
    let ir = "define i32 @factorial(i32 %n) {
                %done = icmp eq i32 %n, 0
                br i1 %done, label %one, label %more
              one:
                ret i32 1
              more:
                %less = add i32 %n, -1
                %rest = call i32 @factorial(i32 %less)
                %product = mul i32 %rest, %n
                ret i32 %product
              }\n"
    .to_owned()
        + &kernel("%r = call i32 @factorial(i32 6)\nstore i32 %r, ptr addrspace(1) %out");
    check(Machine("sm_20", 64), &ir, &720u32.to_le_bytes());
}

/// C++ takes an odd pointer to a member function for a virtual one.
#[test]
fn functions_have_even_addresses() {
    let ir = "define void @first() align 2 { ret void }
              define void @second() align 2 { ret void }
              define ptx_kernel void @k(ptr %out, ptr %in) {
                %either = or i8 ptrtoint (ptr @first to i8), ptrtoint (ptr @second to i8)
                %is_odd = and i8 %either, 1
                %answer = add i8 %is_odd, 2
                store i8 %answer, ptr %out
                ret void
              }";
    check(Machine("sm_80", 64), ir, &[2]);
}
