//! What hardware might let pass. A kernel's body starts on line 4.

use tablewright_simulator::{Argument, Launch, Program};

use super::{HEADER, fault, results, run};

/// The error of a lone thread on the body's first line, without its place.
#[track_caller]
fn problem(items: &str, body: &str) -> String {
    let error = fault(items, body, 1);
    let problem = error.strip_prefix("line 4: thread (0,0,0) of block (0,0,0): ");
    problem.unwrap_or_else(|| panic!("misplaced: {error}")).to_owned()
}

#[test]
fn an_overrun_names_the_line_the_thread_and_the_buffer() {
    assert_eq!(
        fault("", "mad.wide.u32 %d0, %t, 4, %out;\nld.global.u32 %r0, [%d0+4];", 3),
        "line 5: thread (2,0,0) of block (0,0,0): \
         out-of-bounds 4-byte global load at offset 12 of argument 0, which has 12 bytes"
    );
}

#[test]
fn bad_accesses() {
    let items = ".shared .align 8 .u32 s[2]; .const .u32 c; .extern .global .u32 e;";
    for (body, expected) in [
        ("st.shared.u32 [s+2], 0;", "misaligned 4-byte shared store at offset 2 of `s`"),
        ("ld.shared.v2.u32 {%r0, %r1}, [s+4];", "misaligned 8-byte shared load"),
        (
            ".local .u32 a, b; st.local.u32 [b-4], 0;",
            "out-of-bounds 4-byte local store at offset -4 of `b`",
        ),
        ("ld.u8 %r0, [0];", "out-of-bounds 1-byte global load at address 0x0"),
        ("mov.u64 %d0, s; ld.u32 %r0, [%d0];", "out-of-bounds 4-byte global load at address"),
        (
            "cvta.const.u64 %d0, c; st.u32 [%d0], 1;",
            "store in read-only const memory, at offset 0 of `c`",
        ),
        ("st.param.u32 [buffer], 1;", "store in read-only param memory"),
        (".local .u32 a; atom.add.u32 %r0, [a], 1;", "atomics do not work on local memory"),
        (
            "ld.global.u32 %r0, [e];",
            "out-of-bounds 4-byte global load at offset 0 of `e` (`.extern`",
        ),
    ] {
        let found = problem(items, body);
        assert!(found.starts_with(expected), "{body}: {found}");
    }
}

#[test]
fn bad_control_flow() {
    let items = ".extern .func outside(); .func one(.reg .b32 %x) { ret; }";
    for (body, expected) in [
        ("trap;", "the kernel trapped"),
        ("L: bra L;", "endless loop? the block is still running after 2000000 instructions"),
        ("T: .branchtargets L; L: brx.idx 1, T;", "index 1 is past the 1 targets"),
        ("call outside;", "`outside` is declared, but this module does not define it"),
        ("call one, (%d0);", "argument 0 has 64 bits here, but 32 in `one`"),
        ("call one;", "arguments: the call has 0, but `one` has 1"),
        ("mov.u64 %d0, 8; call %d0, shape;", "the call goes to 0x8, which is not a function"),
        (
            "alloca.u64 %d0, -1;",
            "stack overflow: the thread needs over 16384 KiB, at a call depth of 0",
        ),
        ("bar.sync 16;", "there is no barrier 16: a block has 0 to 15"),
        ("bar.sync 0, 64;", "not all threads reach this barrier: the block has too few"),
        ("bar.warp.sync 2;", "lane 0 is not in its member mask 0x00000002"),
    ] {
        assert_eq!(problem(items, body), expected);
    }
}

#[test]
fn runaway_recursion_overflows_the_stack() {
    let error = fault(".func f() { call f; }", "call f;", 1);
    assert!(
        error.starts_with("line 2: thread (0,0,0) of block (0,0,0): stack overflow"),
        "{error}"
    );
}

#[test]
fn a_barrier_needs_every_thread() {
    let start = "line 5: thread (0,0,0) of block (0,0,0): not all threads reach this";
    for (from, body, expected) in [
        (3, "@%p0 exit;\nbar.sync 0;", "barrier: thread (3,0,0) exited at line 4"),
        (32, "@%p0 ret;\nbar.sync 0;", "barrier: thread (32,0,0) exited at line 4"),
        (32, "@%p0 bar.sync 0;\n@!%p0 bar.sync 0;", "barrier: thread (32,0,0) waits at line 4"),
        (
            1,
            "@%p0 bar.sync 0;\nbar.warp.sync 3;",
            "warp instruction: thread (1,0,0) waits at line 4",
        ),
    ] {
        let body = format!("setp.ge.u32 %p0, %t, {from}; {body}");
        assert_eq!(fault("", &body, 64), format!("{start} {expected}"));
    }
}

#[test]
fn an_unknown_instruction_matters_only_within_reach() {
    let items = ".func f() { tex.2d.v4.f32.f32 {a, b, c, d}, [t, {x, y}]; }\n.func g() { wobble; }";
    assert_eq!(results(items, "mov.u32 %r0, 1;", 1), [1]);
    let expected = "line 3: `wobble`: the simulator does not know this instruction";
    assert_eq!(fault(items, "mov.pred %p0, 0; @%p0 call g;", 1), expected);
}

#[test]
fn a_launch_must_fit_the_hardware_along_each_axis() {
    let program = Program::parse(&format!("{HEADER} .entry k() {{ ret; }}")).unwrap();
    let run = |grid, block| program.run(&Launch::new("k", grid, block), &mut []);
    run([1, 65535, 1], [1; 3]).unwrap();
    run([1; 3], [1, 1, 64]).unwrap();
    for (grid, block, expected) in [
        ([1 << 31, 1, 1], [1; 3], "a grid has at most 2147483647 blocks along x, not 2147483648"),
        ([1, 65536, 1], [1; 3], "a grid has at most 65535 blocks along y, not 65536"),
        ([1, 1, 65536], [1; 3], "a grid has at most 65535 blocks along z, not 65536"),
        ([1; 3], [1, 1, 65], "a block has at most 64 threads along z, not 65"),
    ] {
        assert_eq!(run(grid, block).unwrap_err().message, expected);
    }
}

#[test]
fn a_launch_must_fit_its_kernel() {
    let text = format!("{HEADER} .entry k(.param .u32 n) .maxntid 8, 2 {{ ret; }}");
    let program = Program::parse(&text).unwrap();
    let refusal = |threads, arguments: &mut [Argument]| {
        program.run(&Launch::new("k", [1; 3], [threads, 1, 1]), arguments).unwrap_err().message
    };
    assert_eq!(refusal(17, &mut []), "a block of `k` has at most 16 threads, not 17");
    assert_eq!(refusal(1, &mut []), "`k` takes 1 argument, not 0");
    for (argument, expected) in [
        (Argument::Value(vec![0; 8]), "argument 0 has 8 bytes, but the parameter `n` has 4"),
        (Argument::Buffer(vec![]), "argument 0 is a pointer, but the parameter `n` has 4 bytes"),
        (Argument::Shared(usize::MAX), "the shared memory is over the limit of 1 MiB"),
    ] {
        assert_eq!(refusal(1, &mut [argument]), expected);
    }
}

#[test]
fn threads_of_a_warp_that_part_at_a_uniform_instruction() {
    let items = ".func f(.reg .b32 %a) { .reg .pred %q; setp.eq.u32 %q, %a, 0; @%q ret.uni; }";
    let is_first = "setp.eq.u32 %p0, %t, 0;";
    for body in [
        "@%p0 bra.uni end; end:",
        "@%p0 call.uni f, (1);",
        "call.uni f, (%t);",
        "table: .branchtargets a, b; brx.idx.uni %t, table; a: b:",
        // They have met again, with different values.
        "mov.u32 %r0, 0; @%p0 bra join; mov.u32 %r0, 1;
         join: setp.eq.u32 %p1, %r0, 0; @%p1 bra.uni end; end:",
        // They have left a loop in different iterations.
        "mov.u32 %r0, 0; again: add.u32 %r0, %r0, 1; setp.le.u32 %p1, %r0, %t; @%p1 bra again;
         setp.eq.u32 %p1, %r0, 1; @%p1 bra.uni end; end:",
        // One goes round a loop more often.
        "mov.u32 %r0, %t; again: add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 5000; @%p1 bra.uni again;",
    ] {
        let error = fault(items, &format!("{is_first} {body}"), 2);
        assert!(
            error.contains("this is `.uni`, but thread (0,0,0) of the warp"),
            "{body}: {error}"
        );
    }
}

#[test]
fn threads_that_are_not_together_may_part_at_a_uniform_instruction() {
    let items = ".func f(.reg .b32 %a) { .reg .pred %q; setp.eq.u32 %q, %a, 0; @%q ret.uni; }";
    for body in [
        // They are in different warps, calls or iterations.
        "setp.lt.u32 %p0, %t, 32; @%p0 bra.uni end; end:",
        "setp.eq.u32 %p0, %t, 0; @%p0 call f, (0); @!%p0 call f, (1);",
        "mov.u32 %r0, 0;
         again: setp.ne.u32 %p0, %r0, %t; @%p0 bra next;
         setp.eq.u32 %p1, %r0, 0; @%p1 bra.uni next;
         next: add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 8; @%p1 bra.uni again;",
    ] {
        results(items, body, 64);
    }
}

#[test]
fn what_cannot_run_is_refused_by_name_within_reach() {
    let handles = ".global .texref image; .global .samplerref s = { filter_mode = nearest }; \
        .extern .global .surfref canvas; .global .u64 table = image;";
    for (code, expected) in [
        ("tex.2d.v4.f32.f32 {a, b, c, d}, [image, {x, y}];", "does not run texture instructions"),
        ("suld.b.1d.b32.trap {a}, [canvas, {x}];", "does not run surface instructions"),
        ("wgmma.fence.sync.aligned;", "does not run warpgroup matrix instructions"),
        (
            "tcgen05.wait::ld.sync.aligned;",
            "does not run fifth-generation tensor core instructions",
        ),
        ("mma.sp::ordered_metadata.sync.aligned;", "does not run sparse matrix products"),
        ("cp.async.bulk.commit_group;", "does not run bulk copies and stores"),
        ("cp.async.mbarrier.arrive.b64 [a];", "does not run barriers in memory"),
        ("barrier.cluster.arrive;", "does not run cluster instructions"),
        ("vadd4.u32.u32.u32 a.b0, b, c, d;", "does not run video instructions"),
        (
            ".reg .b64 %h; mov.u64 %h, canvas;",
            "`canvas` is a `.surfref`, and the simulator has no textures or surfaces",
        ),
    ] {
        let items = format!("{handles} .func f() {{ {code} }}");
        assert_eq!(results(&items, "mov.u32 %r0, 1;", 1), [1]);
        let error = fault(&items, "call f;", 1);
        assert!(error.starts_with("line 2: `") && error.ends_with(expected), "{error}");
    }
    for (kernel, expected) in [
        (
            "(.param .u64 .ptr .texref t) { .reg .b64 %h; ld.param.u64 %h, [t]; }",
            "`t` is a `.texref`",
        ),
        ("(.param .u64 p) .reqnctapercluster 2, 1 { }", "clusters have one block"),
    ] {
        assert_eq!(results(&format!(".entry other{kernel}"), "mov.u32 %r0, 1;", 1), [1]);
        let error = run(&format!("{HEADER} .entry k{kernel}"), 1).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
}
