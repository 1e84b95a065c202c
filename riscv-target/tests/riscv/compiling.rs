//! LLVM IR in; text or an error out. The tests that run code are among those that need qemu.

use tablewright_engine::ir::Error;
use tablewright_engine::{Compiler, Options};
use tablewright_riscv_target::{DEFAULT_CPU, RiscV};

/// The text of a module, which must assemble.
fn compile(module: &str) -> Result<String, Error> {
    let mut options = Options::default();
    options.check = true;
    let mut compiler = Compiler::new(RiscV::new(DEFAULT_CPU).unwrap());
    let text = compiler.compile_text(module, &options)?.to_owned();
    compiler
        .target()
        .assembler()
        .assemble(&text)
        .unwrap_or_else(|errors| panic!("{errors}\n{text}"));
    Ok(text)
}

/// Its instructions alone, on one line.
#[track_caller]
fn code(module: &str) -> String {
    let text = compile(module).unwrap();
    let lines = text
        .lines()
        .filter_map(|line| line.strip_prefix('\t'))
        .filter(|line| !line.starts_with('.'));
    lines.map(|line| line.replace('\t', " ")).collect::<Vec<_>>().join("; ")
}

#[test]
fn simple_functions_have_no_needless_instruction() {
    let cases = [
        (
            "define signext i32 @f(i32 signext %x, i32 signext %y) { %s = add i32 %x, %y  ret i32 %s }",
            "addw a0, a0, a1; ret",
        ),
        (
            "define i64 @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 40  %v = load i32, ptr %q  %w = zext i32 %v to i64  ret i64 %w }",
            "lwu a0, 40(a0); ret",
        ),
        ("define void @f(ptr %p) { store i64 0, ptr %p  ret void }", "sd zero, 0(a0); ret"),
        (
            "declare i64 @g(i64)  define i64 @f(i64 %x) { %r = tail call i64 @g(i64 %x)  ret i64 %r }",
            "tail g",
        ),
        (
            "define double @f(i64 %n, double %x, double %y) { %r = fmul double %x, %y  ret double %r }",
            "fmul.d fa0, fa0, fa1; ret",
        ),
        ("@v = external global i8  define ptr @f() { ret ptr @v }", "lga a0, v; ret"),
        (
            "@v = dso_local global [9 x i8] zeroinitializer  define ptr @f() { ret ptr getelementptr (i8, ptr @v, i64 8) }",
            "lla a0, v+8; ret",
        ),
        (
            "define i32 @f(ptr %p, i32 signext %x) { %r = atomicrmw add ptr %p, i32 %x seq_cst  ret i32 %r }",
            "amoadd.w.aqrl a0, a1, (a0); ret",
        ),
        (
            "define i64 @f(i64 %x, i64 %by) { %r = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 %by)  ret i64 %r }",
            "sll a4, a0, a1; neg a5, a1; srl a5, a0, a5; or a0, a4, a5; ret",
        ),
        (
            "define i64 @f(i64 %x, i64 %y, i64 %by) { %r = call i64 @llvm.fshl.i64(i64 %x, i64 %y, i64 %by)  ret i64 %r }",
            "sll a0, a0, a2; srli a4, a1, 1; not a5, a2; srl a5, a4, a5; or a0, a0, a5; ret",
        ),
        (
            "define signext i32 @f(float %x) { %r = call i32 @llvm.fptosi.sat.i32.f32(float %x)  ret i32 %r }",
            "fcvt.w.s a0, fa0, rtz; feq.s a5, fa0, fa0; neg a5, a5; and a0, a0, a5; ret",
        ),
        (
            "define float @f(i32 %x) { %r = uitofp i32 %x to float  ret float %r }",
            "fcvt.s.wu fa0, a0; ret",
        ),
        (
            "define i64 @f(i64 %x, i64 %y) { %p = mul i64 %x, %y  %q = mul i64 %y, %x  %r = or i64 %p, %q  ret i64 %r }",
            "mul a0, a0, a1; ret",
        ),
        (
            "define i64 @f(i64 %x, i64 %y) { %p = sub i64 %x, %y  %q = sub i64 %y, %x  %r = or i64 %p, %q  ret i64 %r }",
            "sub a4, a0, a1; sub a5, a1, a0; or a0, a4, a5; ret",
        ),
    ];
    for (module, expected) in cases {
        assert_eq!(code(module), expected);
    }
}

#[test]
fn the_library_does_what_no_instruction_does() {
    for (ty, operation, function) in
        [("i128", "sdiv", "__divti3"), ("fp128", "fadd", "__addtf3"), ("double", "frem", "fmod")]
    {
        let module = format!(
            "define {ty} @f({ty} %x, {ty} %y) {{ %r = {operation} {ty} %x, %y  ret {ty} %r }}"
        );
        assert!(code(&module).contains(&format!("call {function};")), "{function}");
    }
}

#[test]
fn a_saturating_cast_is_a_call_without_its_extension() {
    for (features, from, letter) in [("-d", "double", 'd'), ("-f,-d", "float", 's')] {
        for (cast, to) in
            ["fptosi", "fptoui"].into_iter().flat_map(|it| ["i8", "i32", "i64"].map(|to| (it, to)))
        {
            let module = format!(
                r#"define {to} @f({from} %x) "target-features"="{features}" {{
                     %r = call {to} @llvm.{cast}.sat({from} %x)
                     ret {to} %r
                   }}
                   !llvm.module.flags = !{{!0}}
                   !0 = !{{i32 1, !"target-abi", !"lp64"}}"#
            );
            let code = code(&module);
            assert!(
                code.contains("call __fix") && !code.contains(&format!(".{letter} ")),
                "{code}"
            );
        }
    }
}

#[test]
fn the_library_does_the_atomic_accesses_that_are_too_wide() {
    let cases = [
        ("load atomic i128, ptr %p acquire, align 16", &["load"][..]),
        ("store atomic fp128 0xL0, ptr %p release, align 16", &["store"]),
        ("cmpxchg ptr %p, i128 1, i128 2 seq_cst seq_cst", &["compare_exchange"]),
        ("atomicrmw add ptr %p, i128 1 seq_cst", &["load", "compare_exchange"]),
    ];
    for (access, expected) in cases {
        let code = code(&format!("define void @f(ptr %p) {{ {access}  ret void }}"));
        let calls = code.split("; ").filter_map(|it| it.strip_prefix("call __atomic_"));
        let calls: Vec<_> = calls.filter_map(|name| name.strip_suffix("_16")).collect();
        assert!(calls == expected && code.contains("fence"), "{code}");
    }
}

#[test]
fn modf_is_built_on_trunc() {
    let module = "define { float, float } @f(float %x) {
        %parts = call { float, float } @llvm.modf.f32(float %x)
        ret { float, float } %parts }";
    assert!(code(module).contains("call truncf;"));
}

#[test]
fn nothing_comes_between_assembly_and_its_operands_in_the_scratch_register() {
    // Loading the float overwrites `t1`.
    let code = code(
        r#"define i64 @f(i64 %x) {
        %y = call i64 asm "neg $0, $1", "={t1},{t1},f"(i64 %x, double 1.5)
        ret i64 %y }"#,
    );
    assert!(code.ends_with("(t1); mv t1, a0; neg t1, t1; mv a0, t1; ret"), "{code}");
}

#[test]
fn a_named_register_that_is_given_no_value_keeps_its_own() {
    let module =
        r#"define i64 @f() { %x = call i64 asm "mv $0, $1", "=r,{tp}"(i64 undef)  ret i64 %x }"#;
    assert_eq!(code(module), "mv a0, tp; ret");
}

#[test]
fn a_frame_has_an_unwind_table_unless_nothing_unwinds() {
    let module = |attributes| {
        format!("declare void @g()  define void @f() {attributes} {{ call void @g()  ret void }}")
    };
    let frame = "\taddi\tsp, sp, -16\n\t.cfi_def_cfa_offset 16\n\tsd\tra, 8(sp)\n\t.cfi_offset ra, -8\n\tcall\tg\n";
    assert!(compile(&module("")).unwrap().contains(frame));
    assert!(compile(&module("nounwind uwtable")).unwrap().contains(frame));
    assert!(!compile(&module("nounwind")).unwrap().contains(".cfi"));
}

#[test]
fn objects_whose_lives_do_not_overlap_share_their_memory() {
    let life = |name| {
        format!(
            "call void @llvm.lifetime.start(ptr {name})  call void @g(ptr {name})  call void @llvm.lifetime.end(ptr {name})"
        )
    };
    let module = format!(
        "declare void @g(ptr)  define void @f() {{ %a = alloca [1000 x i8]  %b = alloca [1000 x i8]  {}  {}  ret void }}",
        life("%a"),
        life("%b")
    );
    assert!(code(&module).starts_with("addi sp, sp, -1008;"));
}

#[test]
fn a_naked_function_is_its_assembly_alone() {
    let module = r#"define void @f() naked "frame-pointer"="all" { call void asm sideeffect "ret", "~{s1}"()  unreachable }"#;
    assert_eq!(code(module), "ret");
}

#[test]
fn names_and_sections_stay_text() {
    let text =
        compile(r#"@"a\0A.globl b\22" = global [2 x i8] c"\22\0A", section "s\22\0Ax""#).unwrap();
    assert!(text.contains("\n\"a\\012.globl b\\\"\":\n\t.ascii\t\"\\042\\012\"\n"), "{text}");
    assert!(text.contains("\t.section\t\"s\\\"\\012x\",\"aw\",@progbits\n"), "{text}");
}

#[test]
fn what_cannot_be_compiled_is_refused_by_name_and_line() {
    let function = |body: &str| {
        format!(
            "declare void @g()\ndefine void @f(ptr %p) personality ptr @g {{\n{body}\nret void }}"
        )
    };
    let abi = |name: &str| {
        format!("!llvm.module.flags = !{{!0}}  !0 = !{{i32 1, !\"target-abi\", !\"{name}\"}}")
    };
    let cases = [
        (
            function(
                "invoke void @g() to label %a unwind label %b  b: landingpad i8 cleanup  unreachable  a:",
            ),
            3,
            "`invoke`",
        ),
        (
            "define void @f(...) {\nmusttail call void (...) @f(...)\nret void }".to_owned(),
            2,
            "a `musttail` call",
        ),
        (
            function("%v = load <vscale x 4 x i32>, ptr %p  store <vscale x 4 x i32> %v, ptr %p"),
            3,
            "vscale",
        ),
        (function("store atomic i256 0, ptr %p seq_cst, align 32"), 3, "an atomic `store` of i256"),
        (
            function(
                "%n = load i64, ptr %p  %a = alloca i8, i64 %n  call void asm sideeffect \"\", \"r,~{s0}\"(ptr %a)",
            ),
            3,
            "names `s0`, which this function needs as its frame pointer",
        ),
        (
            function("call void asm sideeffect \"\", \"I\"(i64 4096)"),
            3,
            "does not take this constant",
        ),
        ("@.L0_1 = global i8 0".to_owned(), 1, "its own labels"),
        ("@v = global i8 1, section \".bss\"".to_owned(), 1, "is not zero"),
        (abi("lp64f"), 0, "the ABI `lp64f` is not supported"),
        (
            "define void @f() \"target-features\"=\"+reserve-x5\" { ret void }".to_owned(),
            0,
            "`reserve-x5`",
        ),
    ];
    for (module, line, construct) in cases {
        let error = compile(&module).unwrap_err();
        assert!(error.line().0 == line && error.message().contains(construct), "{module}: {error}");
    }
}

#[test]
fn a_call_names_its_function_so_that_a_linker_can_redirect_it() {
    for features in ["+relax", "-relax"] {
        let module = format!(
            r#"define dso_local void @g() {{ ret void }}
            define void @f() "target-features"="{features}" {{ call void @g()  ret void }}"#
        );
        let text = compile(&module).unwrap();
        assert!(text.contains("\tcall\tg\n"), "{text}");
        assert_eq!(text.contains(".option\trelax"), features == "+relax");
    }
}

#[test]
fn a_name_that_is_also_part_of_its_line_does_not_spoil_later_lines() {
    let module = "declare void @call()  declare void @l()  declare void @other()
        define void @f() { call void @call()  call void @l()  call void @other()  call void @l()  ret void }";
    assert!(code(module).contains("call call; call l; call other; call l;"));
}

#[test]
fn an_access_adds_the_low_bits_of_a_large_offset() {
    let module = "define i64 @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 8184  %v = load i64, ptr %q  ret i64 %v }";
    assert_eq!(code(module), "lui a5, 2; add a5, a0, a5; ld a0, -8(a5); ret");
}
