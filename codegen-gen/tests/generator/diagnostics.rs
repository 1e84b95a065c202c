//! A snapshot of each diagnostic.

use crate::check;

macro_rules! cases {
    ($($name:ident: $source:expr,)*) => {$(
        #[test]
        fn $name() {
            let report = check($source);
            assert!(!report.is_empty());
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(report);
            });
        }
    )*};
}

cases! {
    clash_between_operands: r#"
def SUB : Inst<(outs Word:$res), (ins Word:$lhs, Real:$rhs), "",
               [(set Word:$res, (sub Word:$lhs, Real:$rhs))]>;"#,
    clash_with_an_operator: r#"
def FADD : Binary<(fadd Word:$a, Word:$b)>;"#,
    clash_with_the_operand_list: r#"
def NEG : Inst<(outs Real:$d), (ins Word:$a), "",
               [(set Real:$d, (fneg Real:$a))]>;"#,
    clash_with_an_instruction_of_the_result: r#"
def : Pat<(i32 (fp_to_sint f32:$x)), (MOV $x)>;"#,
    clash_between_pattern_and_result: r#"
def : Pat<(f32 (sint_to_fp i32:$x)), (MOV $x)>;"#,
    clash_between_uses_of_a_name: r#"
def : Pat<(i32 (shl i32:$x, i64:$x)), (MOV $x)>;"#,
    clash_in_a_fragment: r#"
def wide_not : PatFrag<(ops node:$x), (i64 (not node:$x))>;
def NOT : Unary<(wide_not Word:$a)>;"#,
    clash_of_widths: r#"
def EXTEND : Inst<(outs Word:$d), (ins Long:$a), "", [(set Word:$d, (zext Long:$a))]>;"#,
    clash_in_a_multiclass_is_told_once: r#"
multiclass Logic<SDNode operation> {
  def rr : Inst<(outs Word:$d), (ins Word:$a, Real:$b), "",
                [(set Word:$d, (operation Word:$a, Real:$b))]>;
}
defm AND : Logic<and>;
defm OR : Logic<or>;"#,
    integer_for_a_float: r#"
def : Pat<(i32 (fp_to_sint (fadd f32:$x, 1))), (MOV (i32 (IMPLICIT_DEF)))>;"#,

    hidden_by_added_complexity: r#"
let AddedComplexity = 50 in
def ADD : Binary<(add Word:$a, Word:$b)>;
def INC : Unary<(add Word:$a, 1)>;"#,
    hidden_by_an_earlier_commuted_twin: r#"
def ANDN : Binary<(and Word:$a, (not Word:$b))>;
def NAND : Binary<(and (not Word:$a), Word:$b)>;"#,
    hidden_by_a_cheaper_result: r#"
def : Pat<(i32 (ctpop i32:$x)), (MOV (MOV $x))>;
def POP : Unary<(ctpop Word:$a)>;"#,
    hidden_by_fewer_tests: r#"
def Fast : AddressSpace<3, "fast">;
def load_fast : Refine<load, 1>, InSpaces<[Fast]>;
def LOAD : Unary<(load Word:$a)>;
def LOAD_FAST : Unary<(load_fast Word:$a)>;"#,
    hidden_by_two_patterns: r#"
def either : PatFrags<(ops node:$x), [(ctlz node:$x), (cttz node:$x)]>;
def CLZ : Unary<(ctlz Word:$a)>;
def CTZ : Unary<(cttz Word:$a)>;
def COUNT : Unary<(either Word:$a)>;"#,
    patterns_that_can_never_match: r#"
def : Pat<(i32 (zext i8:$x)), (i32 (COPY $x))>;
def : Pat<(i32 (seteq f32:$x, f32:$x)), (i32 (COPY $x))>;
def WIDE : Unary<(zextloadi32 Word:$a)>;
def odd : Refine<simple_load, 1>, WithFlags<[FlagVolatile]>;
def ODD : Unary<(odd Word:$a)>;
let MemoryVT = i64 in def long_load : Refine<ld, 1>;
def LONG : Unary<(long_load Word:$a)>;"#,

    faults_in_assembly_strings: r#"
def A : Inst<(outs Word:$dest), (ins Word:$src), "mov $dest, $scr">;
def B : Inst<(outs), (ins Word:$src), "cost $ 5">;
def C : Inst<(outs), (ins Word:$src), "mov ${src">;
def D : Inst<(outs), (ins Word:$src), "mov ${src:hex}">;"#,
    faults_in_operand_lists: r#"
def A : Inst<(ins Word:$d), (ins), "">;
def B : Inst<(outs), (ins i32:$a), "">;
def C : Inst<(outs), (ins Word), "">;
def D : Inst<(outs Word:$a), (ins Word:$a), "">;"#,
    faults_in_constraints: r#"
let Constraints = "$a = $e" in
def A : Inst<(outs Word:$d), (ins Word:$a), "">;
let Constraints = "$a = $b" in
def B : Inst<(outs Word:$d), (ins Word:$a, Word:$b), "">;
let Constraints = "a is d" in
def C : Inst<(outs Word:$d), (ins Word:$a), "">;"#,
    faults_in_ties: r#"
let Constraints = "$n = $d" in
def A : Inst<(outs Word:$d), (ins Word:$a, i32imm:$n), "">;
let Constraints = "$a = $d, $b = $d" in
def B : Inst<(outs Word:$d), (ins Word:$a, Word:$b), "">;
let MIOperandInfo = (ops Word:$base, i32imm:$offset) in def Address : Operand<i32>;
let Constraints = "$at = $d" in
def C : Inst<(outs Word:$d), (ins Address:$at), "">;
let Constraints = "$at.offset = $d" in
def D : Inst<(outs Word:$d), (ins Address:$at), "">;
let Constraints = "@earlyclobber $e" in
def E : Inst<(outs Word:$d), (ins), "">;"#,
    faults_in_parts_of_operands: r#"
let MIOperandInfo = (ops Word, i32imm) in def Address : Operand<i32>;
def A : Inst<(outs), (ins (i32imm $x, $y):$n), "">;
def B : Inst<(outs), (ins (Address $x):$at), "">;
def C : Inst<(outs Word:$x), (ins (Address $x, $y):$at), "">;
def D : Inst<(outs), (ins (Address Word:$x, $y):$at), "">;"#,
    names_that_nothing_binds: r#"
def : Pat<(i32 (abs i32:$value)), (MOV $vlaue)>;
def A : Inst<(outs Word:$d), (ins Word:$a, Word:$b), "",
             [(set Word:$d, (add Word:$a, Word:$c))]>;
def B : Inst<(outs Word:$d), (ins Word:$a), "", [(set Word:$e, (ctlz Word:$a))]>;
def C : Inst<(outs Word:$d, Word:$carry), (ins Word:$a), "", [(set Word:$d, (cttz Word:$a))]>;"#,
    wrong_numbers_of_operands: r#"
def A : Unary<(add Word:$a)>;
def B : Binary<(not Word:$a, Word:$b)>;
def : Pat<(i32 (abs i32:$x)), (MOV $x, $x)>;
def Pair : ComplexPattern<i32, 2, "selectPair">;
def : Pat<(i32 (load (Pair i32:$x))), (MOV $x)>;
def : Pat<(i32 (ctpop Pair:$x)), (MOV $x)>;
def : Pat<(i32 (ctlz i32:$x), i32:$y), (MOV $x)>;
def twice : SDNodeXForm<imm, [{ todo!() }]>;
def : Pat<(i32 imm:$x), (MOV (twice $x, $x))>;"#,
    wrong_numbers_of_results: r#"
def SINK : Inst<(outs), (ins Word:$a), "">;
def : Pat<(i32 (abs i32:$x)), (SINK $x)>;
def : Pat<(i32 (ctlz i32:$x)), (MOV (SINK $x))>;
def A : Unary<(cttz (st Word:$a, Word:$a))>;
def : Pat<(st i32:$x, i32:$y), (i32 $x)>;
def : Pattern<(i32 (ctpop i32:$x)), [(MOV:$t $x), (SINK $t), (i32 $t)]>;"#,
    things_out_of_place: r#"
def A : Unary<(MOV Word:$a)>;
def : Pat<(i32 (abs i32:$x)), (add $x, $x)>;
def : Pat<(i32 (ctlz "x")), (IMPLICIT_DEF)>;
def : Pat<(i32 (cttz i32:$x)), (MOV 5)>;
def : Pat<(i32 imm:$x), (MOV $x)>;
def : Pat<(i32 i32:$x), (MOV (i32 (IMPLICIT_DEF)))>;
def own : SDNode<"Own", SDTypeProfile<1, 2, []>>;
def B : Unary<(own Word:$a, SETEQ)>;
def C : Inst<(outs), (ins Word:$a), "", [(st Word:$a, Word:$a), (trap)]>;
def : Pat<(i32 (bswap i32:$x)), (COPY (COPY $x))>;
def : Pat<(i32 (sext_inreg i32:$x, node:$type)), (COPY $type)>;"#,
    faults_in_special_operands: r#"
def Pair : ComplexPattern<i32, 2, "selectPair">;
def : Pat<(i32 (abs (Pair (not $x), $y))), (MOV $x)>;
def : Pat<(i32 (abs (Pair $x, 0))), (MOV $x)>;
def : Pat<(i32 (sub (Pair $x, $y), $x)), (MOV $x)>;
def : Pat<(i32 (setcc i32:$x, i32:$y, i8)), (MOV $x)>;"#,
    tests_on_the_wrong_operation: r#"
def Fast : AddressSpace<3, "fast">;
def fast_abs : Refine<abs, 1>, InSpaces<[Fast]>;
def A : Unary<(fast_abs Word:$a)>;
let CastFrom = 0, CastTo = 3 in def cast_load : Refine<load, 1>;
def B : Unary<(cast_load Word:$a)>;
let CastFrom = 0 in def half_cast : Refine<addrspacecast, 1>;
def C : Unary<(half_cast Word:$a)>;
let AddressSpaces = [70000] in def far_load : Refine<load, 1>;
def D : Unary<(far_load Word:$a)>;"#,
    flags_that_contradict_the_pattern: r#"
let mayLoad = false in
def LOAD : Unary<(load Word:$a)>;
let mayStore = false in
def STORE : Inst<(outs), (ins Word:$a, Word:$p), "">;
def : Pat<(store i32:$a, i32:$p), (STORE $a, $p)>;
let hasSideEffects = false in
def TRAP : Inst<(outs), (ins), "", [(trap)]>;
let mayStore = true in
def ABS : Unary<(abs Word:$a)>;"#,

    code_that_is_not_rust: r#"
def small : ImmLeaf<i32, [{
  let limit = 16;
  auto *node = cast<ConstantSDNode>(N);
  imm < limit
}]>;
def open : PatLeaf<(i32 imm), [{ node.int().is_some_and(|n| n > 0 }]>;
def Unfinished : Predicate<"self.version >=">;
def Escape : Predicate<"true } fn evil() { ">;"#,
    code_that_is_too_deep: &format!("\ndef deep : ImmLeaf<i32, [{{\n{}0{}}}]>;", "(\n".repeat(65), ")".repeat(65)),
    faults_in_methods: r#"
def A : ComplexPattern<i32, 1, "select<4>">;
def B : ComplexPattern<i32, 1, "selectAddress">;
def C : ComplexPattern<i32, 2, "select_address">;
let PrintMethod = "selectAddress" in def D : Operand<i32>;
let MIOperandInfo = (ops Word, i32imm) in def Address : Operand<i32>;
def LOAD : Inst<(outs Word:$d), (ins Address:$at), "load $d, $at">;
def LEA : Inst<(outs Address:$at), (ins), "lea">;"#,
    faults_in_register_sets: r#"
def A : RegisterClass<"", [i32], 32, (sequence "R%u", 0, 4)>;
def B : RegisterClass<"", [i32], 32, (sequence "R", 0, 3)>;
def C : RegisterClass<"", [i32], 32, (mul R0, R1)>;
def D : RegisterClass<"", [i32], 32, (add R0, MOV)>;
def E : RegisterClass<"", [i32], 32, (decimate Word, 0)>;
def F : RegisterClass<"", [i32], 32, (shl Word)>;
def R01 : RegisterWithSubRegs<"r01", [R0, R1]>;
def f80 : ValueType<80> { let isFP = true; }
def G : RegisterClass<"", [f80], 32, (add)>;"#,
    faults_in_declarations: r#"
def Second : Target;
def A : AddressSpace<1, "a">;
def B : AddressSpace<1, "b">;
def C : AddressSpace<-1, "c">;
def : SimpleProcessor<"one">;
def : SimpleProcessor<"one">;
def own : SDNode<"Own", SDTIntUnaryOp>;
def : OperationCost<[own], [i32], 2>;
def injected : SDNode<"Op::Add); evil(", SDTIntUnaryOp>;"#,
    faults_in_nodes_and_intrinsics: r#"
def negative : SDNode<"Negative", SDTypeProfile<1, 1, [SDTCisInt<-1>]>>;
def short : SDNode<"Short", SDTypeProfile<1, 1, [SDTCisInt<2>]>>;
def A : Unary<(short Word:$a)>;
def int_a : Intrinsic<[llvm_i32_ty], [LLVMMatchType<0>]>;
def int_b : Intrinsic<[], [llvm_i32_ty], [ImmArg<ArgIndex<1>>]>;
def int_c : Intrinsic<[], [], [], "llvm.b">;
def int_d : Intrinsic<[llvm_i32_ty]> { let ResultBits = -1; }"#,

    too_many_predicates: r#"
foreach number = 1...65 in
  def : Pat<(i32 (add i32:$x, number)), (MOV $x)>, Requires<[Predicate<"self.0 == " # number>]>;"#,
    a_fragment_that_contains_itself: r#"
def again : PatFrag<(ops node:$x), (not node:$x)> { let Fragments = [(again node:$x)]; }
def A : Unary<(again Word:$a)>;"#,
    too_many_alternatives: r#"
def f : PatFrags<(ops node:$x), [(ctlz node:$x), (cttz node:$x), (abs node:$x), (ctpop node:$x)]>;
def A : Unary<(f (f (f (f (f (f (f Word:$a)))))))>;"#,
    too_many_types: r#"
def any : SDNode<"Any", SDTypeProfile<0, -1, []>>;
def SINK : Inst<(outs), (ins), "">;
def : Pat<(any $a, $b, $c, $d, $e, $f, $g), (SINK)>;"#,
}

#[test]
fn a_file_without_the_prelude_is_not_a_description() {
    let records = tablewright_codegen_gen::loader().load_str("test.td", "def A;").unwrap();
    let description = tablewright_codegen_gen::Description::new(&records);
    insta::assert_snapshot!(crate::rendered(&records, &description));
    assert!(description.generate().is_err());
}

/// Each of these pairs looks like one pattern hiding another, and is not.
#[test]
fn a_pattern_that_can_win_gets_no_warning() {
    let pairs = [
        r#"def A : Unary<(abs Word:$a)>, Requires<[Predicate<"self.0">]>; def B : Unary<(abs Word:$a)>;"#,
        "def A : Unary<(mul Word:$a, Word:$a)>; def B : Binary<(mul Word:$a, Word:$b)>;",
        "def A : Binary<(sub Word:$a, (not Word:$b))>; def B : Binary<(sub (not Word:$a), Word:$b)>;",
        "def A : Unary<(sextloadi8 Word:$a)>; def B : Unary<(zextloadi8 Word:$a)>;",
        "def A : Unary<(extloadi8 Word:$a)>; def B : Unary<(zextloadi8 Word:$a)>;",
        "def A : Unary<(load Word:$a)>; def B : Unary<(extloadi8 Word:$a)>;",
        "def A : Unary<(atomic_load Word:$a)>; def B : Unary<(load Word:$a)>;",
        "def A : Unary<(ctlz_zero_undef Word:$a)>; let AddedComplexity = -9 in def B : Unary<(ctlz Word:$a)>;",
        "def odd : ImmLeaf<i32, [{ imm % 2 != 0 }]>;
         let AddedComplexity = 9 in def A : Unary<(add Word:$a, odd)>; def B : Unary<(add Word:$a, 1)>;",
        "def either : PatFrags<(ops node:$x), [(ctlz node:$x), (cttz node:$x)]>;
         def A : Unary<(ctlz Word:$a)>; def B : Unary<(either Word:$a)>;",
        "def A : Unary<(null_frag Word:$a)>; def B : Unary<(null_frag Word:$a)>;",
    ];
    for pair in pairs {
        assert_eq!(check(pair), "", "{pair}");
    }
}

#[test]
fn a_finding_that_follows_from_an_error_of_the_language_is_left_out() {
    let base = include_str!("base.td").replace("\"r\" # number>", "\"r\" # number");
    let source = format!("{base}def ABS : Unary<(abs Word:$b)>;");
    let records = tablewright_codegen_gen::loader().salvage_str("test.td", &source);
    let description = tablewright_codegen_gen::Description::new(&records);
    let told: Vec<_> = description.diagnostics().iter().map(|it| it.message()).collect();
    assert!(told[0].starts_with("expected `,` or `>`") && told.len() > 1, "{told:?}");
    assert!(
        told[1..].iter().all(|message| message.contains('$') && !message.contains("register")),
        "{told:?}"
    );
}
