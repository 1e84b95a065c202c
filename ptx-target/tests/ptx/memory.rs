//! Accesses through flat pointers that need more than one instruction, run in the simulator.

use tablewright_simulator::Argument;

use crate::{Machine, ONE_THREAD, options, simulate};

/// Runs `k`, optimized and not, on a buffer of one word and then `others`.
#[track_caller]
fn leaves(cpu: &str, ir: &str, others: &[u32], expected: u32) {
    for optimize in [false, true] {
        let mut compiler = Machine(cpu, 64).compiler();
        let text = compiler.compile_text(ir, &options(optimize)).unwrap();
        let mut arguments = vec![Argument::Buffer(vec![0; 4])];
        arguments.extend(others.iter().map(|word| Argument::Value(word.to_le_bytes().into())));
        assert_eq!(simulate(text, ONE_THREAD, &mut arguments), expected.to_le_bytes(), "{text}");
    }
}

#[test]
fn an_atomic_reaches_each_kind_of_stack_object() {
    for object in ["alloca i32, i32 %one", "getelementptr i8, ptr %copy, i32 0"] {
        let byval = if object.contains("%copy") { "ptr byval(i32)" } else { "i32" };
        let ir = format!(
            "define ptx_kernel void @k(ptr %out, i32 %one, {byval} %copy) {{
               %object = {object}
               store i32 5, ptr %object
               %is_one = icmp eq i32 %one, 1
               %either = select i1 %is_one, ptr %object, ptr %out
               atomicrmw add ptr %either, i32 2 monotonic
               %sum = load i32, ptr %object
               store i32 %sum, ptr %out
               ret void
             }}"
        );
        leaves("sm_80", &ir, &[1, 0], 7);
    }
}

#[test]
fn a_plain_pointer_is_global_before_sm_20() {
    let ir = "define void @bump(ptr %cell) noinline {
                atomicrmw add ptr %cell, i32 3 monotonic
                ret void
              }
              define ptx_kernel void @k(ptr %out) { call void @bump(ptr %out)  ret void }";
    leaves("sm_13", ir, &[], 3);
}

#[test]
fn a_move_out_of_a_parameter_needs_no_generic_address_of_it() {
    let ir = "define ptx_kernel void @k(i64 %out, i32 %size, ptr byval(i32) %from) {
                %to = inttoptr i64 %out to ptr
                call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %size, i1 false)
                ret void
              }";
    leaves("sm_60", ir, &[2, 0x0403_0201], 0x0201);
}

#[test]
fn a_grid_constant_is_copied_where_it_has_no_generic_address() {
    let ir = r#"define i32 @read(ptr %cell) noinline { %word = load i32, ptr %cell  ret i32 %word }
                define ptx_kernel void @k(ptr %out, ptr byval(i32) "nvvm.grid_constant" %given) {
                  %word = call i32 @read(ptr %given)
                  store i32 %word, ptr %out
                  ret void
                }"#;
    leaves("sm_60", ir, &[9], 9);
    leaves("sm_70", ir, &[9], 9);
}
