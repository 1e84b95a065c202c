//! C programs compiled by us for RISC-V, which must print what clang's own build does.

use std::path::Path;

use tempfile::TempDir;

use crate::tools::{clang_for_riscv, compile_for_riscv, link_and_run, stdout_of};

#[test]
#[ignore = "needs clang-22, lld-22, qemu-riscv64 and a C library for RISC-V"]
fn our_code_runs_as_clangs_does() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/c");
    let builds = ["-O0", "-O2", "-O2 -fPIC -fno-omit-frame-pointer", "-Os -fno-pic -fcommon"];
    let programs =
        [("tour.c", ""), ("features.c", ""), ("bits.c", "-fno-strict-float-cast-overflow")];
    for ((source, own), build) in
        programs.into_iter().flat_map(|it| builds.map(|build| (it, build)))
    {
        let folder = TempDir::new().unwrap();
        let file = |name: &str| folder.path().join(name);
        let source = sources.join(source);
        let flags: Vec<_> = [build, own].into_iter().flat_map(str::split_whitespace).collect();
        let link_flags: &[&str] = if flags.contains(&"-fno-pic") { &["-no-pie"] } else { &[] };
        stdout_of(
            clang_for_riscv().args(&flags).args(["-c", "-o"]).arg(file("theirs.o")).arg(&source),
        )
        .unwrap();
        let expected = link_and_run(&[file("theirs.o")], link_flags).unwrap();
        // The text is for clang's assembler.
        for output in ["ours.o", "ours.s"].map(file) {
            compile_for_riscv(&source, &flags, &output).unwrap();
            assert_eq!(
                link_and_run(&[output], link_flags).unwrap(),
                expected,
                "{source:?} {flags:?}"
            );
        }
    }
}
