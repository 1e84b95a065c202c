//! The targets' answers, and the advice for loops.

use tablewright::Compiler;
use tablewright::ir::{AddrSpace, Align, Op, Type};
use tablewright::model::{Hindrance, Lane, LoopReport, Report, Unroll};
use tablewright_engine::Target;
use tablewright_ptx_target::Ptx;
use tablewright_r600_target::R600;

const SPACES: [AddrSpace; 6] =
    [AddrSpace(0), AddrSpace(1), AddrSpace(3), AddrSpace(4), AddrSpace(5), AddrSpace(101)];

fn ptx() -> Ptx {
    Ptx::new("sm_80", 64).unwrap()
}

fn reports(ir: &str) -> Vec<Report> {
    let mut options = crate::checked();
    options.target = Some(tablewright::Target::Nvptx64);
    let analysis = Compiler::new().analyze(ir, &options).unwrap_or_else(|error| panic!("{error}"));
    analysis.into_iter().map(|(_, report)| report).collect()
}

#[test]
fn ptx_spaces() {
    let ptx = ptx();
    let model = ptx.cost_model();
    let spaces = model.spaces();
    assert_eq!(spaces.flat_space(), Some(AddrSpace(0)));
    assert_eq!(SPACES.map(|it| spaces.can_initialize(it)), [true, true, false, true, false, false]);
    for op in [Op::Load, Op::Store] {
        assert_eq!(
            SPACES.map(|it| spaces.has_volatile_form(op, it)),
            [true, true, true, false, false, false]
        );
    }
    assert!(!spaces.has_volatile_form(Op::AtomicAdd, AddrSpace(1)));
}

/// The bytes that each load or store moves in a function of `%p`, but for those of its parameters.
fn access_widths(space: AddrSpace, body: &str) -> Vec<u32> {
    let ir = format!("define void @f(P %p, ptr addrspace(1) %out) {{ {body}  ret void }}");
    let ir = ir.replace('P', &format!("ptr addrspace({})", space.0));
    let mut compiler = tablewright_engine::Compiler::new(ptx());
    let assembly = compiler.compile_text(ir, &crate::checked()).unwrap();
    let lines = assembly.lines().filter(|line| !line.contains("__param"));
    let mnemonics = lines.filter_map(|line| line.split_whitespace().next());
    let width = |mnemonic: &str| {
        let number = |word: &str| word[1..].parse::<u32>().unwrap();
        let lanes = mnemonic.split('.').find(|word| word.starts_with('v')).map_or(1, number);
        lanes * number(mnemonic.rsplit('.').next().unwrap()) / 8
    };
    mnemonics.filter(|it| it.starts_with("ld.") || it.starts_with("st.")).map(width).collect()
}

#[test]
fn ptx_vectors_are_as_wide_as_the_accesses_in_the_code() {
    let ptx = ptx();
    let model = ptx.cost_model();
    let vectors = model.vectors();
    let load = "%x = load <8 x i32>, P %p  %sum = call i32 @llvm.vector.reduce.add(<8 x i32> %x)
                store i32 %sum, ptr addrspace(1) %out";
    for space in SPACES {
        let widest = vectors.widest_load(space);
        assert_eq!(access_widths(space, load), [widest, widest, 4], "{space:?}");
    }
    for space in [0, 1, 3, 5].map(AddrSpace) {
        let widths = access_widths(space, "store <8 x i32> zeroinitializer, P %p");
        assert_eq!(widths, [vectors.widest_store(space); 2], "{space:?}");
    }
    assert_eq!((vectors.register_bits(), vectors.register_count()), (32, 1));
}

#[test]
fn ptx_merges_just_the_accesses_that_the_model_allows() {
    let ptx = ptx();
    let model = ptx.cost_model();
    for (align, expected) in [(16, &[16][..]), (8, &[8, 8]), (4, &[4; 4])] {
        let store =
            |n| format!("%at{n} = getelementptr i32, P %p, i32 {n}  store i32 {n}, P %at{n}\n");
        let body = format!("store i32 0, P %p, align {align}\n{}", [1, 2, 3].map(store).concat());
        for space in [0, 1, 3, 5].map(AddrSpace) {
            assert_eq!(access_widths(space, &body), expected, "{space:?}, aligned to {align}");
            let may_merge = |bytes| model.vectors().can_merge(bytes, Align::of_size(align), space);
            assert_eq!([8, 16].map(may_merge), [8, 16].map(|bytes| bytes <= expected[0]));
        }
    }
}

#[test]
fn ptx_costs_of_building_vectors() {
    use Lane::{Constant, Unused, Variable};
    let ptx = ptx();
    let model = ptx.cost_model();
    let cost = |element: Type, lanes: &[Lane]| {
        model.costs().build_cost(element.vector(lanes.len() as u32), lanes)
    };
    assert_eq!(cost(Type::I8, &[Constant, Constant, Unused, Constant]), 0);
    assert_eq!(cost(Type::F16, &[Variable; 2]), 1);
    assert_eq!(cost(Type::I16, &[Variable, Constant]), 1);
    assert_eq!(cost(Type::I8, &[Variable; 4]), 7);
    assert_eq!(cost(Type::I8, &[Variable, Unused, Unused, Constant]), 5);
    assert_eq!(cost(Type::F32, &[Variable; 4]), 4);
}

#[test]
fn ptx_costs_of_instructions() {
    let costs = |report: &Report| report.instructions.iter().map(|it| it.cost).collect::<Vec<_>>();
    let reports = reports(include_str!("cases/costs.ll"));
    assert_eq!(costs(&reports[0]), [1, 2, 2, 2, 2, 2, 1, 1, 4, 2, 4, 4, 2, 7, 1]);
    assert_eq!(costs(&reports[1]), [1, 2, 1, 0, 1]);
}

#[test]
fn ptx_sources_of_divergence() {
    let cases = [
        ("call i32 @llvm.nvvm.read.ptx.sreg.tid.y()", false),
        ("call i32 @llvm.nvvm.read.ptx.sreg.laneid()", false),
        ("load i32, ptr %generic", false),
        ("load i32, ptr addrspace(5) null", false),
        ("load atomic i32, ptr addrspace(1) %global monotonic, align 4", false),
        ("atomicrmw add ptr addrspace(1) %global, i32 1 monotonic", false),
        ("call i32 @elsewhere()", false),
        ("call i32 asm \"mov.u32 $0, %laneid;\", \"=r\"()", false),
        ("load i32, ptr addrspace(1) %global", false),
        ("load i32, ptr addrspace(1) %global, !invariant.load !{}", true),
        ("load i32, ptr addrspace(4) null", true),
        ("call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()", true),
    ];
    for (instruction, uniform) in cases {
        let ir = format!(
            "declare i32 @elsewhere()
             define ptx_kernel void @k(ptr %generic, ptr addrspace(1) %global) {{ %x = {instruction} ret void }}"
        );
        assert_eq!(reports(&ir)[0].instructions[0].uniform, uniform, "{instruction}");
    }
}

#[test]
fn r600_answers() {
    let r600 = R600::new("cypress").unwrap();
    let model = r600.cost_model();
    assert!(model.divergence().branches_diverge());
    assert_eq!(model.spaces().flat_space(), None);
    assert_eq!(model.vectors().register_bits(), 128);
    assert_eq!(model.vectors().widest_load(AddrSpace(1)), 16);
    assert!(model.vectors().can_merge(16, Align::of_size(4), AddrSpace(1)));
    assert_eq!(model.costs().arithmetic_cost(Op::Add, Type::I32.vector(4)), 4);
    assert_eq!(model.costs().arithmetic_cost(Op::Add, Type::I64), 2);
}

/// A loop from `start` by `step`, which goes round again while `test` holds.
fn advice(start: &str, step: i32, test: &str, body: &str) -> LoopReport {
    let ir = format!(
        "declare void @elsewhere()
         define void @f(i8 %n, ptr %p) {{
         entry: br label %loop
         loop:
           %i = phi i8 [ {start}, %entry ], [ %next, %loop ]
           {body}
           %next = add i8 %i, {step}
           %more = icmp {test}
           br i1 %more, label %loop, label %exit
         exit: ret void }}"
    );
    reports(&ir)[0].loops[0]
}

#[test]
fn trip_counts_agree_with_running_the_loop() {
    type Test = fn(i8, i8) -> bool;
    let tests: [(&str, Test); 6] = [
        ("ne", |a, b| a != b),
        ("slt", |a, b| a < b),
        ("sge", |a, b| a >= b),
        ("ule", |a, b| a as u8 <= b as u8),
        ("ugt", |a, b| a as u8 > b as u8),
        ("eq", |a, b| a == b),
    ];
    let (mut random, mut known) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..600 {
        let (name, holds) = tests[random.usize(..tests.len())];
        let (start, step, bound) =
            (random.i8(..), [1_i8, -1, 3, -4, 100][random.usize(..5)], random.i8(..));
        let (tested, ahead) = if random.bool() { ("%next", 1) } else { ("%i", 0) };
        let value = |trip: u64| start.wrapping_add(step.wrapping_mul((trip + ahead) as i8));
        let actual = (0..256).find(|&trip| !holds(value(trip), bound)).map(|last| last + 1);
        let test = format!("{name} i8 {tested}, {bound}");
        let claimed = advice(&start.to_string(), step.into(), &test, "").trip_count;
        assert!(
            claimed.is_none() || claimed == actual,
            "{start} by {step} while {test}: {claimed:?}"
        );
        known += u32::from(claimed.is_some());
    }
    assert!(known > 300, "{known}");
}

#[test]
fn unrolling_advice() {
    let store = "store i8 %i, ptr %p\n";
    let unroll = |test, body: &str| advice("0", 1, test, body).unroll;
    assert_eq!(unroll("ult i8 %next, 8", store), Unroll::Full);
    assert_eq!(unroll("ult i8 %next, 210", store), Unroll::Partial(7));
    assert_eq!(unroll("ult i8 %next, %n", store), Unroll::Runtime(8));
    assert_eq!(unroll("ult i8 %next, %n", &store.repeat(40)), Unroll::No(Hindrance::Size));
    assert_eq!(unroll("ult i8 %next, %n", "call void @elsewhere()"), Unroll::No(Hindrance::Call));
    let barrier = "call void @llvm.nvvm.barrier0()";
    assert_eq!(unroll("ult i8 %next, %n", barrier), Unroll::No(Hindrance::Convergent));
    assert_eq!(
        unroll("ne i8 %x, 0", "%x = load i8, ptr %p"),
        Unroll::No(Hindrance::UnknownTripCount)
    );
}

#[test]
fn a_loop_that_forbids_unrolling_is_not_advised_to() {
    let ir = r#"define void @f() {
        entry: br label %loop
        loop:
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]
          %next = add i8 %i, 1
          %more = icmp ult i8 %next, 4
          br i1 %more, label %loop, label %exit, !llvm.loop !0
        exit: ret void }
        !0 = distinct !{!0, !1}
        !1 = !{!"llvm.loop.unroll.disable"}"#;
    assert_eq!(reports(ir)[0].loops[0].unroll, Unroll::No(Hindrance::Forbidden));
}

#[test]
fn peeling_advice() {
    let phis = "%first = phi i1 [ true, %entry ], [ false, %loop ]
                %second = phi i1 [ false, %entry ], [ %first, %loop ]";
    assert_eq!(advice("0", 1, "ult i8 %next, %n", phis).peel, 2);
    assert_eq!(advice("0", 1, "ult i8 %next, %n", "").peel, 0);
}
