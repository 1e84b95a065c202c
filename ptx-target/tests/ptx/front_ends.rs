//! What CUDA, Numba, Zig and others write that PTX cannot say directly, run in the simulator.

use tablewright_simulator::Argument;

use crate::{Machine, ONE_THREAD, options, simulate};

/// Runs a block of the kernel `k`, optimized and not, on a buffer of words and then one number.
#[track_caller]
fn leaves(cpu: &str, ir: &str, threads: [u32; 3], number: u32, expected: &[u32]) {
    for optimize in [false, true] {
        let mut compiler = Machine(cpu, 64).compiler();
        let text =
            compiler.compile_text(ir, &options(optimize)).unwrap_or_else(|it| panic!("{it}"));
        let mut arguments = [
            Argument::Buffer(vec![0; 4 * expected.len()]),
            Argument::Value(number.to_le_bytes().into()),
        ];
        let bytes = simulate(text, threads, &mut arguments);
        let words: Vec<_> =
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        assert_eq!(words, expected, "{text}");
    }
}

#[test]
fn a_kernel_may_call_another_and_have_an_alias() {
    let ir = "@tally = internal addrspace(3) global i32 40
              @k = alias void (ptr, i32), ptr @outer
              @inner_name = internal alias void (ptr, i32), ptr @inner
              define ptx_kernel void @inner(ptr %out, i32 %n) noinline {
                %old = atomicrmw add ptr addrspace(3) @tally, i32 %n monotonic
                store i32 %old, ptr %out
                ret void
              }
              define private ptx_kernel void @outer(ptr %out, i32 %n) {
                %cell = alloca i32
                call ptx_kernel void @inner(ptr %cell, i32 %n)
                call ptx_kernel void @inner_name(ptr %out, i32 %n)
                %first = load i32, ptr %cell
                %second = getelementptr i32, ptr %out, i32 1
                store i32 %first, ptr %second
                ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, 2, &[42, 40]);
}

#[test]
fn shared_variables_start_with_their_initializers() {
    let ir = r#"@zeros = internal addrspace(3) global [37 x i8] zeroinitializer, align 4
                @digits = internal addrspace(3) global [5 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5], align 16
                define internal i32 @read(i32 %n) noinline {
                  %at = getelementptr i32, ptr addrspace(3) @digits, i32 %n
                  %digit = load i32, ptr addrspace(3) %at
                  %last = load i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @zeros, i32 36)
                  %wide = zext i8 %last to i32
                  %sum = add i32 %digit, %wide
                  ret i32 %sum
                }
                define ptx_kernel void @k(ptr %out, i32 %n) {
                  %sum = call i32 @read(i32 %n)
                  atomicrmw add ptr %out, i32 %sum monotonic
                  ret void
                }"#;
    leaves("sm_80", ir, ONE_THREAD, 4, &[5]);
    leaves("sm_80", ir, [3, 2, 7], 2, &[4 * 42]);
}

#[test]
fn a_table_may_hold_shared_addresses_among_others() {
    let ir = "@near = internal addrspace(3) global [2 x i32] undef
              @far = internal addrspace(1) global i32 30
              @table = private constant [3 x ptr] [
                ptr addrspacecast (ptr addrspace(3) @near to ptr),
                ptr addrspacecast (ptr addrspace(1) @far to ptr),
                ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @near to ptr), i32 1)]
              define ptx_kernel void @k(ptr %out, i32 %n) {
                store <2 x i32> <i32 10, i32 20>, ptr addrspace(3) @near, align 4
                %entry = getelementptr ptr, ptr @table, i32 %n
                %address = load ptr, ptr %entry
                %word = load i32, ptr %address
                store i32 %word, ptr %out
                ret void
              }";
    for (number, expected) in [(0, 10), (1, 30), (2, 20)] {
        leaves("sm_80", ir, ONE_THREAD, number, &[expected]);
    }
    let escaping = ir.replace("store i32 %word, ptr %out", "store ptr %entry, ptr %out");
    let error = Machine("sm_80", 64).compile(&escaping).unwrap_err();
    assert!(error.message().contains("holds the address of `near`"), "{error}");
}

#[test]
fn constructors_run_by_priority_before_a_kernel() {
    let ir = "@seed = addrspace(1) global i32 1
              @llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] [
                {i32, ptr, ptr} {i32 200, ptr @triple, ptr null}, {i32, ptr, ptr} {i32 100, ptr @bump.it, ptr null}]
              @llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @triple, ptr null}]
              define internal void @bump.it() { atomicrmw add ptr addrspace(1) @seed, i32 1 monotonic  ret void }
              define internal void @triple() {
                %old = load i32, ptr addrspace(1) @seed
                %new = mul i32 %old, 3
                store i32 %new, ptr addrspace(1) @seed
                ret void
              }
              define ptx_kernel void @k(ptr %out, i32 %n) {
                %seed = load i32, ptr addrspace(1) @seed
                store i32 %seed, ptr %out
                ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, 0, &[6]);
}

#[test]
fn code_behind_a_false_answer_is_not_compiled() {
    let ir = r#"@setting = private constant [12 x i8] c"__CUDA_ARCH\00"
                declare i32 @__nvvm_reflect(ptr)
                define internal i32 @ask(ptr %name) alwaysinline {
                  %answer = call i32 @__nvvm_reflect(ptr %name)
                  ret i32 %answer
                }
                define ptx_kernel void @k(ptr %out, i32 %n) {
                  %arch = call i32 @ASK(ptr @setting)
                  switch i32 %arch, label %done [i32 900, label %hopper]
                hopper:
                  call void @llvm.nvvm.barrier.cluster.arrive()
                  call void @llvm.nvvm.not.known.here()
                  br label %done
                done:
                  store i32 %arch, ptr %out
                  ret void
                }"#;
    for asker in ["__nvvm_reflect", "llvm.nvvm.reflect", "ask"] {
        leaves("sm_86", &ir.replace("ASK", asker), ONE_THREAD, 0, &[860]);
    }
}

#[test]
fn the_mode_of_a_shuffle_or_a_vote_may_be_a_variable() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
                %pair = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 15, i32 MODE, i32 %lane, i32 1, i32 3)
                %got = extractvalue {i32, i1} %pair, 0
                %is_odd = trunc i32 %lane to i1
                %votes = call {i32, i1} @llvm.nvvm.vote.sync(i32 15, i32 MODE, i1 %is_odd)
                %ballot = extractvalue {i32, i1} %votes, 0
                %verdict = extractvalue {i32, i1} %votes, 1
                %tens = select i1 %verdict, i32 1, i32 %ballot
                %high = mul i32 %tens, 10
                %sum = add i32 %high, %got
                %at = getelementptr i32, ptr %out, i32 %lane
                store i32 %sum, ptr %at
                ret void
              }";
    // With a clamp of 3, no lane is in range for `up`.
    for (mode, expected) in
        (0..).zip([[1; 4], [10, 11, 12, 13], [1, 2, 3, 3], [101, 100, 103, 102]])
    {
        for written in [mode.to_string(), "%n".into()] {
            leaves("sm_80", &ir.replace("MODE", &written), [4, 1, 1], mode, &expected);
        }
    }
}

#[test]
fn wide_atomics_carry_between_their_halves() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                atomicrmw add ptr %out, i128 18446744073709551615 seq_cst
                ret void
              }";
    leaves("sm_90", ir, [3, 1, 1], 0, &[u32::MAX - 2, u32::MAX, 2, 0]);
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                store atomic i128 55340232221128654849, ptr %out release, align 16
                cmpxchg ptr %out, i128 1, i128 9 acq_rel monotonic
                %old = atomicrmw xchg ptr %out, i128 5 monotonic
                %now = load atomic i128, ptr %out acquire, align 16
                %sum = add i128 %old, %now
                cmpxchg ptr %out, i128 5, i128 %sum seq_cst seq_cst
                ret void
              }";
    leaves("sm_90", ir, ONE_THREAD, 0, &[6, 0, 3, 0]);
}

#[test]
fn inline_assembly_takes_wide_integers_memory_booleans_and_small_structs() {
    let ir = r#"define ptx_kernel void @k(ptr %out, i32 %n) {
                  %r = call {i32, i128} asm "mov.b32 $0, $2; { .reg .b64 a, b; mov.b128 {a, b}, $3; mov.b128 $1, {b, a}; }",
                       "=r,=q,0,1"(i32 %n, i128 55340232221128654849)
                  %swapped = extractvalue {i32, i128} %r, 1
                  store i128 %swapped, ptr %out
                  %kept = extractvalue {i32, i128} %r, 0
                  %fifth = getelementptr i32, ptr %out, i32 4
                  call void asm "st.u32 $0, ${1};", "=*m,r"(ptr elementtype(i32) %fifth, i32 %kept)
                  %is_odd = trunc i32 %n to i1
                  %sum = call i32 asm "add.u32 $0, $1, $2;", "=r,r,r"(i1 %is_odd, {i16, i8} {i16 2, i8 1})
                  %sixth = getelementptr i32, ptr %out, i32 5
                  store i32 %sum, ptr %sixth
                  ret void
                }"#;
    leaves("sm_90", ir, ONE_THREAD, 7, &[3, 0, 1, 0, 7, 0x1_0003]);
}

#[test]
fn operands_that_are_updated_in_place_keep_their_old_values_for_others() {
    let ir = r#"define ptx_kernel void @k(ptr %out, i32 %n) {
                entry:
                  br label %loop
                loop:
                  %a = phi i32 [0, %entry], [%b, %loop]
                  %b = phi i32 [1, %entry], [%sum, %loop]
                  %i = phi i32 [0, %entry], [%next, %loop]
                  %sum = call i32 asm "add.u32 $0, $0, $2;", "=r,0,r"(i32 %a, i32 %b)
                  %next = add i32 %i, 1
                  %is_last = icmp eq i32 %i, %n
                  br i1 %is_last, label %done, label %loop
                done:
                  store i32 %a, ptr %out
                  %second = getelementptr i32, ptr %out, i32 1
                  store i32 %sum, ptr %second
                  ret void
                }"#;
    leaves("sm_80", ir, ONE_THREAD, 10, &[55, 144]);
}

#[test]
fn a_loop_may_end_where_its_counter_would_wrap() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
              entry:
                br label %loop
              loop:
                %i = phi i32 [-3, %entry], [%next, %loop]
                atomicrmw add ptr %out, i32 1 monotonic
                %next = add nuw i32 %i, 1
                %is_last = icmp eq i32 %n, %i
                br i1 %is_last, label %done, label %loop
              done:
                ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, u32::MAX, &[3]);
}

#[test]
fn masked_accesses_touch_only_their_lanes() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                %bits = trunc i32 %n to i4
                %mask = bitcast i4 %bits to <4 x i1>
                call void @llvm.masked.store.v4i32.p0(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr align 4 %out, <4 x i1> %mask)
                %got = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %out, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 9))
                %rest = getelementptr i32, ptr %out, i32 3
                call void @llvm.masked.compressstore.v4i32(<4 x i32> %got, ptr %rest, <4 x i1> <i1 0, i1 1, i1 1, i1 0>)
                ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, 0b0101, &[1, 0, 3, 9, 3]);
}

#[test]
fn places_in_the_source_never_change_the_code() {
    let ir = include_str!("files/lines.ll");
    let plain: Vec<_> = ir.lines().filter(|line| !line.starts_with('!')).collect();
    let plain: Vec<_> = plain.iter().map(|line| line.split(", !dbg").next().unwrap()).collect();
    let [with, without] =
        [ir, &plain.join("\n")].map(|ir| Machine("sm_80", 64).compile(ir).unwrap());
    let (code, _) = with.split_once("\n.file").unwrap();
    assert!(
        code.lines().filter(|line| !line.starts_with("\t.loc\t")).eq(without.lines()),
        "{with}"
    );
}

#[test]
fn inline_assembly_takes_wide_vectors_and_narrow_floats() {
    let ir = r#"define ptx_kernel void @k(ptr %out, i32 %n) {
                  %copy = call <2 x i64> asm "mov.b128 $0, $1;", "=q,q"(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
                  store <2 x i64> %copy, ptr %out
                  %negated = call half asm "xor.b32 $0, $1, 0x8000;", "=r,r"(half 1.0)
                  %fifth = getelementptr i32, ptr %out, i32 4
                  store half %negated, ptr %fifth
                  ret void
                }"#;
    leaves("sm_90", ir, ONE_THREAD, 0, &[1, 2, 3, 4, 0xbc00]);
}

fn sizes_on_stack(ir: &str) -> Vec<u32> {
    let text = Machine("sm_80", 64).compile(ir).unwrap();
    let objects = text.lines().filter(|line| line.starts_with("\t.local"));
    let mut sizes: Vec<_> =
        objects.filter_map(|line| line.split(['[', ']']).nth(1)?.parse().ok()).collect();
    sizes.sort_unstable();
    sizes
}

#[test]
fn inlined_calls_share_their_arrays_unless_one_is_inside_the_other() {
    // It keeps `mark` in its array while it does `meanwhile`, and adds it to the output.
    let function = |name: &str, words: u32, mark: u32, meanwhile: &str| {
        format!(
            "define internal void @{name}(ptr %out, i32 %n) alwaysinline {{
               %array = alloca [{words} x i32]
               %at = getelementptr i32, ptr %array, i32 %n
               store volatile i32 {mark}, ptr %at
               {meanwhile}
               %kept = load volatile i32, ptr %at
               atomicrmw add ptr %out, i32 %kept monotonic
               ret void
             }}"
        )
    };
    let call = |name: &str| format!("call void @{name}(ptr %out, i32 %n)\n");
    let module = |callees: &[&str]| {
        let calls: String = callees.iter().copied().map(call).collect();
        [
            function("small", 100, 1, ""),
            function("inner", 200, 10, ""),
            function("wrapper", 10, 1000, &call("inner")),
            function("outer", 300, 100, &call("inner")),
            format!("define ptx_kernel void @k(ptr %out, i32 %n) {{ {calls} ret void }}"),
        ]
        .join("\n")
    };
    for (callees, sum, sizes) in [
        (&["small", "inner"][..], 11, &[800][..]),
        (&["inner", "wrapper"], 1020, &[40, 800]),
        (&["small", "outer"], 111, &[800, 1200]),
        (&["outer", "inner", "small"], 121, &[800, 1200]),
        (&["inner", "outer", "small"], 121, &[800, 1200]),
    ] {
        let ir = module(callees);
        leaves("sm_80", &ir, ONE_THREAD, 7, &[sum]);
        assert_eq!(sizes_on_stack(&ir), sizes, "{callees:?}");
    }
}

#[test]
fn arrays_that_are_never_alive_together_share_after_inlining_too() {
    let life = |name| {
        format!(
            "call void @llvm.lifetime.start(ptr {name})  call void @g(ptr {name})  call void @llvm.lifetime.end(ptr {name})"
        )
    };
    let ir = format!(
        "declare void @g(ptr)
         define internal void @f() {{
           %a = alloca [100 x i8]  %b = alloca [200 x i8]  %always = alloca [300 x i8]
           call void @g(ptr %always)  {}  {}  ret void
         }}
         define ptx_kernel void @k() {{ call void @f()  ret void }}",
        life("%a"),
        life("%b")
    );
    assert_eq!(sizes_on_stack(&ir), [200, 300]);
}

#[test]
fn small_arrays_and_copied_arguments_of_inlined_calls_share_too() {
    let call = "call void @f(ptr byval([9 x i32]) %p)\n";
    let ir = format!(
        "declare void @g(ptr, ptr)
         define internal void @f(ptr byval([9 x i32]) %copy) alwaysinline {{
           %own = alloca [3 x i32]  call void @g(ptr %copy, ptr %own)  ret void
         }}
         define ptx_kernel void @k(ptr %p) {{ {} ret void }}",
        call.repeat(5)
    );
    assert_eq!(sizes_on_stack(&ir), [12, 36]);
}

#[test]
fn a_call_through_a_pointer_initializes_only_what_it_may_reach() {
    let ir = "@reached = internal addrspace(3) global i32 7
              @other = internal addrspace(3) global [1000 x i32] zeroinitializer
              @table = global ptr @get
              define i32 @get() { %x = load i32, ptr addrspace(3) @reached  ret i32 %x }
              define ptx_kernel void @unrelated() { store i32 1, ptr addrspace(3) @other  ret void }
              define ptx_kernel void @k(ptr %out, i32 %n) {
                %f = load ptr, ptr @table  %x = call i32 %f()  store i32 %x, ptr %out  ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, 0, &[7]);
    let text = Machine("sm_80", 64).compile(ir).unwrap();
    let (_, kernel) = text.rsplit_once(".entry k(").unwrap();
    assert!(!kernel.contains("other"), "{text}");
}

#[test]
fn earlier_forms_of_intrinsics_are_brought_up_to_date() {
    let copy = "void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d(ptr addrspace(3) %s, \
                ptr addrspace(3) %s, ptr %p, i32 %x, i16 0, i64 0, i1 0, i1 0)";
    let matrix = "i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16(ptr addrspace(3) %s)";
    for (call, instruction) in [
        ("i32 @llvm.nvvm.fma.rn.bf16x2(i32 %x, i32 %x, i32 %x)", "fma.rn.bf16x2"),
        ("ptr addrspace(3) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %s, i32 1)", "mapa."),
        (copy, "cp.async.bulk.tensor.1d"),
        (matrix, "ldmatrix."),
    ] {
        let (ty, _) = call.split_once(" @").unwrap();
        let (name, result) = if ty == "void" { ("", "") } else { ("%y =", "%y") };
        for layout in ["", "p3:32:32", "p7:32:32"] {
            let ir = format!(
                "target datalayout = \"{layout}\"
                 define {ty} @f(i32 %x, ptr addrspace(3) %s, ptr %p) {{ {name} call {call}  ret {ty} {result} }}"
            );
            let text = Machine("sm_90", 64).compile(&ir).unwrap_or_else(|it| panic!("{it}\n{ir}"));
            assert!(text.contains(instruction), "{text}");
        }
    }
}

#[test]
fn reflection_looks_through_an_address_that_goes_nowhere() {
    let ir = r#"@name = private constant [12 x i8] c"__CUDA_ARCH\00"
                declare i32 @__nvvm_reflect(ptr)
                define ptx_kernel void @k(ptr %out, i32 %n) {
                  %start = getelementptr [12 x i8], ptr @name, i32 0, i32 0
                  %arch = call i32 @__nvvm_reflect(ptr %start)
                  store i32 %arch, ptr %out
                  ret void
                }"#;
    leaves("sm_75", ir, ONE_THREAD, 0, &[750]);
}

#[test]
fn the_first_lane_that_is_set_is_found() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                %lanes = bitcast i32 %n to <4 x i8>
                %first = call i64 @llvm.experimental.cttz.elts.i64.v4i8(<4 x i8> %lanes, i1 false)
                store i64 %first, ptr %out
                ret void
              }";
    for (lanes, first) in [(0, 4), (0x0100_0001, 0), (0x0180_0000, 2)] {
        leaves("sm_80", ir, ONE_THREAD, lanes, &[first, 0]);
    }
}

#[test]
fn an_object_whose_address_only_passes_through_a_struct_is_promoted() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                %counter = alloca i32
                %iterator = alloca { i32, ptr }
                store i32 %n, ptr %counter
                %half = insertvalue { i32, ptr } poison, ptr %counter, 1
                %whole = insertvalue { i32, ptr } %half, i32 5, 0
                store { i32, ptr } %whole, ptr %iterator
                %copy = load { i32, ptr }, ptr %iterator
                %step = extractvalue { i32, ptr } %copy, 0
                %at = extractvalue { i32, ptr } %copy, 1
                %count = load i32, ptr %at
                %sum = add i32 %count, %step
                store i32 %sum, ptr %out
                ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, 7, &[12]);
    assert_eq!(sizes_on_stack(ir), []);
}

#[test]
fn the_index_of_a_thread_is_known_to_be_small() {
    let ir = "define i1 @f() {
                %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
                %wide = sext i32 %thread to i64
                %is_inside = icmp ult i64 %wide, LIMIT
                ret i1 %is_inside
              }";
    let compares = |limit| {
        Machine("sm_80", 64).compile(&ir.replace("LIMIT", limit)).unwrap().contains("setp.lt")
    };
    assert_eq!(["1023", "1024"].map(compares), [true, false]);
}

#[test]
fn halves_and_bytes_are_gathered_by_permutation() {
    let ir = "define ptx_kernel void @k(ptr %out, i32 %n) {
                %m = mul i32 %n, 3
                %x = bitcast i32 %n to <2 x half>
                %y = bitcast i32 %m to <2 x half>
                %lanes = shufflevector <2 x half> %x, <2 x half> %y, <2 x i32> <i32 1, i32 2>
                store <2 x half> %lanes, ptr %out
                %pair = bitcast i32 %n to <2 x bfloat>
                %floats = fpext <2 x bfloat> %pair to <2 x float>
                %next = getelementptr i32, ptr %out, i32 1
                store <2 x float> %floats, ptr %next, align 4
                ret void
              }";
    leaves("sm_80", ir, ONE_THREAD, 0x1234_4567, &[0xd035_1234, 0x4567_0000, 0x1234_0000]);
}

#[test]
fn the_copies_around_an_accumulating_loop_come_before_its_branches() {
    let ir = r#"define ptx_kernel void @k(ptr %out, i32 %n) {
                entry:
                  %skips = icmp eq i32 %n, 0
                  br i1 %skips, label %done, label %loop
                loop:
                  %sum = phi i32 [100, %entry], [%new, %loop]
                  %i = phi i32 [0, %entry], [%next, %loop]
                  %next = add i32 %i, 1
                  %new = call i32 asm sideeffect "add.s32 $0, $0, $2;", "=r,0,r"(i32 %sum, i32 %i)
                  %again = icmp ult i32 %next, %n
                  br i1 %again, label %loop, label %done
                done:
                  %result = phi i32 [100, %entry], [%new, %loop]
                  store i32 %result, ptr %out
                  ret void
                }"#;
    leaves("sm_80", ir, ONE_THREAD, 0, &[100]);
    leaves(
        "sm_80",
        &ir.replace("%result = phi i32 [100", "%result = phi i32 [7"),
        ONE_THREAD,
        0,
        &[7],
    );
    leaves("sm_80", ir, ONE_THREAD, 4, &[106]);
    let text = Machine("sm_80", 64).compile(ir).unwrap();
    assert!(!text.contains("\tbra"), "a jump has no condition:\n{text}");
}
