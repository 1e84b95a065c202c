//! The pseudo-instructions with a custom inserter: what each becomes, and what it then does.

use tablewright_simulator::{Program, Shader};

use crate::{compile, compiler, launch, options, try_compile};

const AXES: [&str; 3] = ["x", "y", "z"];
const GRID: [u32; 3] = [2, 3, 4];
const BLOCK: [u32; 3] = [5, 6, 7];

/// The machine code after the inserters, one instruction a line.
fn expansion(ir: &str, optimize: bool) -> Vec<String> {
    let (mut compiler, mut options) = (compiler(), options(optimize));
    options.print_after = vec!["select".into()];
    compiler.compile_text(ir, &options).unwrap();
    let instructions = compiler.log().lines().filter_map(|line| line.strip_prefix("  "));
    instructions.map(str::to_owned).collect()
}

/// The part of each instruction after its result.
fn operations(ir: &str, optimize: bool) -> Vec<String> {
    let operation = |line: String| line.rsplit(" = ").next().unwrap().to_owned();
    expansion(ir, optimize).into_iter().map(operation).collect()
}

/// A kernel that leaves the greatest value that any thread reads.
fn greatest(intrinsic: &str) -> String {
    format!(
        "declare i32 @llvm.r600.read.{intrinsic}()
         define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
           %value = call i32 @llvm.r600.read.{intrinsic}()
           %old = atomicrmw umax ptr addrspace(1) %out, i32 %value monotonic
           ret void
         }}"
    )
}

/// Each implicit parameter, with its dword and its value in the launch.
fn implicit_parameters() -> impl Iterator<Item = (String, usize, u32)> {
    let global = [0, 1, 2].map(|axis| GRID[axis] * BLOCK[axis]);
    let families = [("ngroups", GRID), ("global.size", global), ("local.size", BLOCK)];
    (0..9).map(move |dword| {
        let (family, values) = families[dword / 3];
        (format!("{family}.{}", AXES[dword % 3]), dword, values[dword % 3])
    })
}

fn shader(body: &str) -> String {
    format!(
        "declare float @llvm.R600.load.input(i32)
         declare float @llvm.AMDGPU.load.const(i32)
         declare void @llvm.AMDGPU.store.output(float, i32)
         declare void @llvm.AMDGPU.reserve.reg(i32)
         define amdgpu_ps void @main() {{
           {body}
           ret void
         }}"
    )
}

/// The T registers after a run in which T register n starts as n, and constant n is 1000 + n.
fn run_shader(body: &str, optimize: bool) -> Vec<f32> {
    let count = |first: u16, length| (first..).take(length).map(f32::from).collect::<Vec<_>>();
    let mut state = Shader::new(&count(0, 496), &count(1000, 1024));
    Program::parse(&compile(&shader(body), optimize))
        .unwrap()
        .run_shader("main", &mut state)
        .unwrap();
    state.registers
}

#[test]
fn thread_and_group_ids_are_live_in_registers() {
    for (family, register) in [("tidig", 0), ("tgid", 1)] {
        for axis in AXES {
            let copy = format!("COPY T{register}.{}", axis.to_uppercase());
            assert!(operations(&greatest(&format!("{family}.{axis}")), true).contains(&copy));
        }
    }
}

#[test]
fn thread_and_group_ids_count_up_to_the_launch() {
    for (family, shape) in [("tidig", BLOCK), ("tgid", GRID)] {
        for (axis, size) in AXES.into_iter().zip(shape) {
            let assembly = compile(&greatest(&format!("{family}.{axis}")), true);
            assert_eq!(launch(&assembly, [GRID, BLOCK], &[0], &[]), [size - 1]);
        }
    }
}

#[test]
fn implicit_parameters_are_read_from_the_constant_cache() {
    for (name, dword, _) in implicit_parameters() {
        let place = format!("{}].{}", dword / 4, ["X", "Y", "Z", "W"][dword % 4]);
        assert!(
            operations(&greatest(&name), true)
                .contains(&format!("COPY C{}", place.replace(']', "")))
        );
        let assembly = compile(&greatest(&name), true);
        assert!(
            assembly.contains(&format!("KC0[{place}")) && !assembly.contains("VTX_READ"),
            "{assembly}"
        );
    }
}

#[test]
fn unoptimized_implicit_parameters_are_fetched() {
    for (name, dword, _) in implicit_parameters() {
        let lines = expansion(&greatest(&name), false);
        let fetch = lines.iter().position(|line| line.contains("VTX_READ_32")).unwrap();
        let (address, zero) = lines[fetch - 1].split_once(":R600_TReg32_X = MOV_IMM ").unwrap();
        assert_eq!(zero, "0");
        let expected = format!(":R600_TReg32_X = VTX_READ_32 {address}, {}, 3, 0", 4 * dword);
        assert!(lines[fetch].ends_with(&expected), "{lines:?}");
    }
}

#[test]
fn implicit_parameters_describe_the_launch() {
    for (name, _, value) in implicit_parameters() {
        for optimize in [false, true] {
            assert_eq!(
                launch(&compile(&greatest(&name), optimize), [GRID, BLOCK], &[0], &[]),
                [value],
                "{name}"
            );
        }
    }
}

#[test]
fn shader_intrinsics_become_copies() {
    let body = "call void @llvm.AMDGPU.reserve.reg(i32 2)
        %input = call float @llvm.R600.load.input(i32 6)
        call void @llvm.AMDGPU.store.output(float %input, i32 11)
        %constant = call float @llvm.AMDGPU.load.const(i32 1021)
        call void @llvm.AMDGPU.store.output(float %constant, i32 12)";
    let without_numbers = |line: String| {
        line.split('%').next().unwrap().to_owned()
            + line.rsplit("Reg32").next().filter(|_| line.starts_with('%')).unwrap_or("")
    };
    let lines: Vec<_> = expansion(&shader(body), true).into_iter().map(without_numbers).collect();
    assert_eq!(lines, [" = COPY T1.Z", "T2.W = COPY ", " = COPY C255.Y", "T3.X = COPY ", "RETURN"]);
}

#[test]
fn inputs_and_constants_reach_outputs() {
    let body = "%input = call float @llvm.R600.load.input(i32 495)
        %a = call float @llvm.AMDGPU.load.const(i32 1)
        %b = call float @llvm.AMDGPU.load.const(i32 502)
        %c = call float @llvm.AMDGPU.load.const(i32 1023)
        %product = fmul float %a, %b
        %sum = fadd float %product, %c
        call void @llvm.AMDGPU.store.output(float %input, i32 2)
        call void @llvm.AMDGPU.store.output(float %sum, i32 9)";
    for optimize in [false, true] {
        let registers = run_shader(body, optimize);
        assert_eq!([registers[2], registers[9]], [495.0, 1001.0 * 1502.0 + 2023.0]);
    }
}

#[test]
fn an_input_keeps_its_value_after_its_register_becomes_an_output() {
    let body = "%x = call float @llvm.R600.load.input(i32 4)
        call void @llvm.AMDGPU.store.output(float %x, i32 5)
        %y = call float @llvm.R600.load.input(i32 5)
        call void @llvm.AMDGPU.store.output(float %y, i32 4)";
    assert_eq!(run_shader(body, true)[4..6], [5.0, 4.0]);
}

#[test]
fn a_reserved_register_is_left_alone() {
    let mut work = String::from("%s0 = call float @llvm.R600.load.input(i32 40)\n");
    for term in 0..12 {
        work += &format!(
            "%t{term} = fdiv float %s0, {term}.5\n%s{} = fadd float %s{term}, %t{term}\n",
            term + 1
        );
    }
    work += "call void @llvm.AMDGPU.store.output(float %s12, i32 41)\n";
    let untouched = [0.0, 1.0, 2.0, 3.0];
    let free = run_shader(&work, true);
    assert_ne!(free[..4], untouched);

    (0..4).for_each(|index| work += &format!("call void @llvm.AMDGPU.reserve.reg(i32 {index})\n"));
    let reserved = run_shader(&work, true);
    assert_eq!((&reserved[..4], reserved[41]), (&untouched[..], free[41]));
}

#[test]
fn an_index_out_of_range_is_an_error() {
    let output = "call void @llvm.AMDGPU.store.output(float %x, i32 0)";
    let cases = [
        ("%x = call float @llvm.R600.load.input(i32 INDEX)\n", output, 496),
        ("%x = call float @llvm.AMDGPU.load.const(i32 INDEX)\n", output, 1024),
        ("call void @llvm.AMDGPU.store.output(float 1.0, i32 INDEX)", "", 496),
        ("call void @llvm.AMDGPU.reserve.reg(i32 INDEX)", "", 496),
    ];
    for (call, user, limit) in cases {
        let with = |index: i32| {
            try_compile(&shader(&(call.replace("INDEX", &index.to_string()) + user)), true)
        };
        assert!(with(limit - 1).is_ok());
        for index in [limit, -1] {
            let error = with(index).unwrap_err();
            assert!(error.message().contains(&format!("the index {index} of")), "{error}");
            assert_eq!(error.line().0, 6);
        }
    }
}

#[test]
fn selected_code_goes_without_the_fields_that_are_filled_later() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p, float %x) {
        %y = fmul float %x, %x  store float %y, ptr addrspace(1) %p  ret void }";
    let mut options = crate::options(true);
    options.print_after = vec!["select".to_owned()];
    let mut compiler = crate::compiler();
    compiler.compile_text(ir, &options).unwrap();
    let product = compiler.log().lines().find(|line| line.contains("= MUL_IEEE ")).unwrap();
    assert_eq!(product.split(", ").count(), 2, "{product}");
}
