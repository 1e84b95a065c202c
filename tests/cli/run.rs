//! `tablewright run`

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Adds `amount` to each thread's word of `words`.
const BUMP: &str = "\
.version 7.0
.target sm_80
.address_size 64
.entry bump(.param .u64 words, .param .u32 amount) {
    .reg .b64 %at; .reg .b32 %r;
    ld.param.u64 %at, [words];
    mad.lo.u32 %r, %ctaid.y, %ntid.x, %tid.x;
    mad.wide.u32 %at, %r, 4, %at;
    ld.param.u32 %r, [amount];
    red.global.add.u32 [%at], %r;
}
";

/// Prints a line as many times as `count` says.
const CHATTER: &str = "\
.version 7.0
.target sm_80
.address_size 64
.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
.global .u8 line[] = {104, 105, 10, 0};
.entry chatter(.param .u64 words, .param .u32 count) {
    .reg .b64 %text; .reg .b32 %left, %r; .reg .pred %more;
    ld.param.u32 %left, [count];
    mov.u64 %text, line;
again:
    call (%r), vprintf, (%text, %text);
    sub.u32 %left, %left, 1;
    setp.ne.u32 %more, %left, 0;
    @%more bra again;
}
";

const PAIR: &str = "\
; Copies its second argument.
target triple = \"r600--\"
define amdgpu_kernel void @k(ptr addrspace(1) %out, { i32, i32 } %pair, float %unused) {
  store { i32, i32 } %pair, ptr addrspace(1) %out
  ret void
}
";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("bump.ptx", BUMP);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tablewright"));
        command.current_dir(&self.0).arg("run").args(words.split(' '));
        command
    }

    /// The standard output of a success, or the status and standard error of a failure.
    fn run(&self, words: &str) -> Result<String, (i32, String)> {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        match output.status.code().unwrap() {
            0 => Ok(text(output.stdout) + &text(output.stderr)),
            status => Err((status, text(output.stderr))),
        }
    }

    fn echo(&self, spec: &str) -> Result<String, (i32, String)> {
        self.run(&format!("bump.ptx --arg {spec} --arg i32:0"))
    }
}

fn npy(description: &str, is_fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '{description}', 'fortran_order': {is_fortran}, 'shape': {shape}, }}  \n"
    );
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

#[test]
fn runs_a_grid_and_prints_the_buffers() {
    let words = "bump.ptx --kernel bump --grid 1,2 --block 2 --arg i32[]:1,2,3,4,5 --arg i32:-3";
    assert_eq!(Folder::new().run(words).unwrap(), "arg0: i32[5] = -2, -1, 0, 1, 5\n");
}

#[test]
fn values_print_as_they_were_given() {
    let folder = Folder::new();
    for (spec, expected) in [
        ("f32[]:1.5,-0,1e30,inf,NaN", "f32[5] = 1.5, -0, 1e30, inf, NaN"),
        ("f64[]:0.1", "f64[1] = 0.1"),
        ("f16[]:0.5,65504", "f16[2] = 0.5, 65504"),
        ("u8[4]:255,0x10", "u8[4] = 255, 16, 0, 0"),
        ("i16[]:-32768,65535", "i16[2] = -32768, -1"),
        ("i128[1]", "i128[1] = 0"),
    ] {
        assert_eq!(folder.echo(spec).unwrap(), format!("arg0: {expected}\n"));
    }
}

#[test]
fn files_come_in_and_are_saved() {
    let folder = Folder::new();
    folder.write("in.bin", [1, 0, 0, 0, 0xab]);
    let printed = folder.run("bump.ptx --arg @in.bin --arg hex:02010000 --save out/new");
    assert_eq!(printed.unwrap(), "arg0: 5 bytes = 03010000 ab\n");
    assert_eq!(fs::read(folder.0.path().join("out/new/arg0.bin")).unwrap(), [3, 1, 0, 0, 0xab]);
}

#[test]
fn numpy_arrays_keep_their_type() {
    let folder = Folder::new();
    let load = |file: Vec<u8>| {
        folder.write("a.npy", file);
        folder.echo("@a.npy").unwrap_or_else(|(_, message)| message)
    };
    assert_eq!(load(npy("<f4", "False", "()", &2.5f32.to_le_bytes())), "arg0: f32[1] = 2.5\n");
    assert_eq!(load(npy(">i2", "False", "(2,)", &[0, 1, 255, 254])), "arg0: i16[2] = 1, -2\n");
    assert_eq!(load(npy("|b1", "False", "(2, 2)", &[1, 0, 0, 1])), "arg0: u8[4] = 1, 0, 0, 1\n");
    assert!(load(npy("|u1", "True", "(2, 2)", &[0; 4])).contains("Fortran order"));
    assert!(load(npy("<c8", "False", "(1,)", &[0; 8])).contains("integers or floats"));
    assert!(
        load(npy("<f4", "False", "(9,)", &[0; 4])).contains("needs 36 bytes, but the file has 4")
    );
    assert!(load(b"\x93NUMPY\x02\0\xff\xff\xff\xff".into()).contains("not a NumPy array"));
}

#[test]
fn a_fault_quotes_its_line_and_saves_nothing() {
    let folder = Folder::new();
    let expected = "\
error: bump.ptx: line 10: thread (1,0,0) of block (0,0,0): \
out-of-bounds 4-byte global atomic at offset 4 of argument 0, which has 4 bytes
    10 | red.global.add.u32 [%at], %r;
";
    let outcome = folder.run("bump.ptx --block 2 --arg i32[1] --arg i32:1 --save out");
    assert_eq!(outcome, Err((1, expected.into())));
    assert!(!folder.0.path().join("out").exists());
}

#[test]
fn bad_input_is_status_1_and_bad_usage_2() {
    let folder = Folder::new();
    folder.write("pair.ll", PAIR);
    let wide = "\u{feff}".encode_utf16().chain(BUMP.encode_utf16());
    folder.write("wide.ptx", wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for (words, status, expected) in [
        ("missing.ptx", 1, "cannot read missing.ptx"),
        ("bump.ptx --kernel other", 1, "no kernel is named `other`; there are: bump"),
        ("bump.ptx --arg i32[1] --arg i32:1 --step-limit 3", 1, "endless loop"),
        ("bump.ptx --arg i8:256", 2, "`256` is not a value of type i8"),
        ("bump.ptx --arg int:1", 2, "`int` is not a type"),
        ("bump.ptx --arg hex:123", 2, "pairs of hex digits"),
        ("bump.ptx --arg i8[1]:1,2", 2, "more than 1 values"),
        ("bump.ptx --arg f64[99999999999]", 2, "over the limit of 512 MiB"),
        ("bump.ptx --arg i32[1] --arg f32:1", 1, "argument 1 is a float, but the parameter is an"),
        ("bump.ptx --arg f32:1e40", 2, "too large for the type f32"),
        ("bump.ptx --arg f16[]:1,-65520", 2, "too large for the type f16"),
        ("bump.ptx --cpu sm_90", 1, "this PTX is for `sm_80`, not `sm_90`"),
        ("bump.ptx --target r600", 2, "bump.ptx is for nvptx64, not --target r600"),
        ("pair.ll --target riscv64", 1, "the simulator runs only PTX and R600"),
        ("- --arg @-", 2, "only one file can be read from standard input"),
        ("wide.ptx", 1, "wide.ptx is UTF-16"),
        (&format!("bump.ptx{}", " --arg u8[500000000]".repeat(5)), 1, "over the limit of 2 GiB"),
        ("bump.ptx --grid 1,0", 2, "expected sizes from 1"),
    ] {
        let (found, message) = folder.run(words).unwrap_err();
        assert!(found == status && message.contains(expected), "{words}: {found}, {message}");
    }
}

#[test]
fn a_file_is_read_as_what_it_holds() {
    let folder = Folder::new();
    let arguments = "--arg i32[2] --arg hex:0700000009000000 --arg f32:1";
    folder.write("pair", PAIR);
    folder.write("pair.ll", tablewright::compile(PAIR, &Default::default()).unwrap());
    for words in ["pair", "pair.ll", "pair.ll --target r600 --cpu cedar"] {
        assert_eq!(folder.run(&format!("{words} {arguments}")).unwrap(), "arg0: i32[2] = 7, 9\n");
    }
    let input = fs::File::open(folder.0.path().join("pair")).unwrap();
    let output = folder.command(&format!("- {arguments}")).stdin(input).output().unwrap();
    assert_eq!(output.stdout, b"arg0: i32[2] = 7, 9\n");
}

#[test]
fn a_closed_pipe_ends_the_run_unless_buffers_are_to_be_saved() {
    let folder = Folder::new();
    folder.write("chatter.ptx", CHATTER);
    // The first would reach its step limit.
    for words in ["--arg i32:0 --step-limit 5000000", "--arg i32:40000 --save out"] {
        let mut command = folder.command(&format!("chatter.ptx --arg i8[]:5 {words}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "hi");
        assert!(child.wait().unwrap().success(), "{words}");
    }
    assert_eq!(fs::read(folder.0.path().join("out/arg0.bin")).unwrap(), [5]);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    folder.write("chatter.ptx", CHATTER);
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let read_only = fs::File::open("/dev/null").unwrap();
    for stream in [full, read_only] {
        let mut command = folder.command("chatter.ptx --arg i64:0 --arg i32:1");
        let output = command.stdout(stream).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("cannot write the kernel's output"), "{message}");
    }

    fs::create_dir_all(folder.0.path().join("out/arg0.bin")).unwrap();
    let (_, message) = folder.run("bump.ptx --arg i32[1] --arg i32:1 --save out").unwrap_err();
    assert!(message.contains("cannot write out/arg0.bin"), "{message}");
}

#[test]
fn an_array_is_known_by_its_first_bytes() {
    let folder = Folder::new();
    folder.write("array", npy("<i4", "False", "(1,)", &[7, 0, 0, 0]));
    assert_eq!(folder.echo("@array").unwrap(), "arg0: i32[1] = 7\n");
    folder.write("plain.npy", [7, 0, 0, 0]);
    assert!(folder.echo("@plain.npy").unwrap_err().1.contains("not a NumPy array"));
}

#[test]
fn saving_spares_the_inputs() {
    let folder = Folder::new();
    folder.write("arg0.bin", BUMP);
    for words in ["bump.ptx --arg @arg0.bin", "arg0.bin --arg i32[1]"] {
        let (status, message) = folder.run(&format!("{words} --arg i32:1 --save .")).unwrap_err();
        assert!(status == 1 && message.contains("it is the input arg0.bin"), "{message}");
        assert_eq!(fs::read_to_string(folder.0.path().join("arg0.bin")).unwrap(), BUMP);
    }
}
