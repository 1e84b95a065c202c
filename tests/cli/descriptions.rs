//! `tablewright instrs`, `explain`, `check` and `gen`

use std::fs;
use std::path::Path;
use std::process::Command;

use insta::assert_snapshot;
use tempfile::TempDir;

const MAIN: &str = "include \"tablewright/Target.td\"\ndef Tiny : Target;\ninclude \"more.td\"\n";

const MORE: &str = r#"
def Word : RegisterClass<"Tiny", [i32], 32, (add)>;
class Binary<string name, SDPatternOperator operation> : Instruction {
  let OutOperandList = (outs Word:$d);
  let InOperandList = (ins Word:$a, Word:$b);
  let AsmString = name # "\t$d, $a, $b";
  let Pattern = [(set Word:$d, (operation Word:$a, Word:$b))];
}
def ADD : Binary<"add", add>;
def SUB : Binary<"sub", sub>;
#ifdef TWICE
def PLUS : Binary<"plus", add>;
#endif
#ifdef BROKEN
def FADD : Binary<"fadd", fadd>;
#endif
"#;

struct Run {
    status: i32,
    out: String,
    errors: String,
}

/// A folder with the description in `td/`.
fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("td")).unwrap();
    fs::write(folder.path().join("td/Tiny.td"), MAIN).unwrap();
    fs::write(folder.path().join("td/more.td"), MORE).unwrap();
    folder
}

fn run(folder: &impl AsRef<Path>, words: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tablewright"));
    let output = command.current_dir(folder).args(words.split(' ')).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { status: output.status.code().unwrap(), out, errors }
}

fn output(folder: &impl AsRef<Path>, words: &str) -> String {
    let Run { status, out, errors } = run(folder, words);
    assert_eq!((status, errors.as_str()), (0, ""));
    out
}

fn names(json: &str) -> Vec<String> {
    let objects: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
    objects.iter().map(|object| object["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn instrs_prints_a_table() {
    assert_snapshot!(output(&project(), "instrs td/Tiny.td"), @r"
    NAME  OPERANDS                     ASSEMBLY        REQUIRES  FLAGS  PATTERN
    ADD   Word:$d <- Word:$a, Word:$b  add $d, $a, $b                   (set Word:$d, (add Word:$a, Word:$b))
    SUB   Word:$d <- Word:$a, Word:$b  sub $d, $a, $b                   (set Word:$d, (sub Word:$a, Word:$b))
    ");
}

#[test]
fn instrs_filters_and_prints_json() {
    let folder = project();
    assert_eq!(names(&output(&folder, "instrs td/Tiny.td --json")), ["ADD", "SUB"]);
    assert_eq!(names(&output(&folder, "instrs td/Tiny.td --json --filter ^S")), ["SUB"]);
    assert_eq!(output(&folder, "instrs td/Tiny.td --json --filter none"), "[]\n");
    assert_eq!(run(&folder, "instrs td/Tiny.td --filter (").status, 2);
}

#[test]
fn instrs_shows_what_an_edit_did() {
    let folder = project();
    fs::write(folder.path().join("old.json"), output(&folder, "instrs td/Tiny.td --json")).unwrap();
    let edited = MORE
        .replace("\"add\"", "\"iadd\"")
        .replace("SUB : Binary<\"sub\", sub", "OR : Binary<\"or\", or");
    fs::write(folder.path().join("new.td"), MAIN.replace("include \"more.td\"", &edited)).unwrap();
    let changes = output(&folder, "instrs new.td --diff td/Tiny.td");
    assert_eq!(output(&folder, "instrs new.td --diff old.json"), changes);
    assert_eq!(
        names(&output(&folder, "instrs new.td --diff old.json --json")),
        ["ADD", "OR", "SUB"]
    );
    assert_snapshot!(changes, @r#"
    changed ADD
      - asm      "add\t$d, $a, $b"
      + asm      "iadd\t$d, $a, $b"
    added OR
      + operands Word:$d <- Word:$a, Word:$b
      + asm      "or\t$d, $a, $b"
      + pattern  (set Word:$d, (or Word:$a, Word:$b))
    removed SUB
      - operands Word:$d <- Word:$a, Word:$b
      - asm      "sub\t$d, $a, $b"
      - pattern  (set Word:$d, (sub Word:$a, Word:$b))
    1 added, 1 removed, 1 changed
    "#);
}

#[test]
fn an_old_listing_is_known_by_what_it_holds() {
    let folder = project();
    let listing = output(&folder, "instrs td/Tiny.td --json");
    let inline = MAIN.replace("include \"more.td\"", MORE);
    for text in [listing.clone(), format!("\u{feff}\r\n{listing}"), inline] {
        for name in ["OLD.JSON", "old", "-"] {
            let path = folder.path().join(name);
            fs::write(&path, &text).unwrap();
            let mut command = Command::new(env!("CARGO_BIN_EXE_tablewright"));
            command.current_dir(&folder).args(["instrs", "td/Tiny.td", "--diff", name]);
            let output = command.stdin(fs::File::open(path).unwrap()).output().unwrap();
            assert_eq!(output.stdout, b"0 added, 0 removed, 0 changed\n", "{name}");
        }
    }
    fs::write(folder.path().join("old"), "\n").unwrap();
    assert_eq!(run(&folder, "instrs td/Tiny.td --diff old").errors, "error: old is empty\n");
}

#[test]
fn explain_is_brief_about_a_generated_line() {
    let folder = project();
    let defs: String = (0..3000).map(|n| format!("def D{n} {{ list<int> l = long; }} ")).collect();
    let source = format!("{MAIN}defvar long = !range(5000);\n{defs}");
    fs::write(folder.path().join("td/Tiny.td"), source).unwrap();
    let one = output(&folder, "explain td/Tiny.td D1500");
    assert!(one.contains("def D1500 { list<int> l = long; } def D1501") && one.len() < 11_000);
    let all = output(&folder, "explain td/Tiny.td Tiny.td:5");
    assert_eq!(all.matches("Origin, outermost first").count(), 100);
    assert!(all.contains("by name:\n  D100\n") && all.ends_with("  D2999\n"));
}

#[test]
fn check_passes_with_warnings_and_fails_with_errors() {
    let folder = project();
    let clean = output(&folder, "check td/Tiny.td");
    assert!(
        clean.contains("\n  mul: i32\n") && clean.ends_with("Tiny: 2 patterns, 2 rules: ok\n"),
        "{clean}"
    );
    let warned = run(&folder, "check td/Tiny.td -D TWICE");
    assert_eq!(warned.status, 0);
    assert!(warned.errors.starts_with("warning: `PLUS` can never be chosen"), "{}", warned.errors);
    assert_eq!(run(&folder, "check td/Tiny.td -D TWICE --deny-warnings").status, 1);
    let failed = run(&folder, "check td/Tiny.td -D TWICE -D BROKEN");
    assert_eq!((failed.status, failed.out.as_str()), (1, ""));
    assert!(
        failed.errors.contains("warning:") && failed.errors.contains("td/more.td:7:"),
        "{}",
        failed.errors
    );
}

#[test]
fn gen_writes_all_or_nothing() {
    let folder = project();
    assert_eq!(run(&folder, "gen td/Tiny.td -D BROKEN -o Tiny.rs").status, 1);
    assert!(!folder.path().join("Tiny.rs").exists());
    assert_eq!(output(&folder, "gen td/Tiny.td -o Tiny.rs"), "");
    let code = fs::read_to_string(folder.path().join("Tiny.rs")).unwrap();
    assert!(code.contains("Inst::SUB"));
    assert_eq!(output(&folder.path().join("td"), "gen Tiny.td"), code);
}

#[test]
fn explain_names_its_record_last() {
    let folder = project();
    assert!(output(&folder, "explain td/Tiny.td SUB").contains("(sub:i32 $a:i32, $b:i32)"));
    assert!(output(&folder, "explain td/Tiny.td -D TWICE PLUS").contains("always wins"));
    let missing = run(&folder, "explain td/Tiny.td SUBB");
    assert_eq!(missing.status, 1);
    assert!(missing.errors.contains("did you mean `SUB`?"), "{}", missing.errors);
}

#[test]
fn a_built_in_target_needs_no_files_and_ignores_those_here() {
    let folder = project();
    for (name, _) in tablewright::Target::R600.description() {
        fs::write(folder.path().join(name), "not TableGen").unwrap();
    }
    assert!(output(&folder, "check --target r600").ends_with(": ok\n"));
    assert!(output(&folder, "explain --target r600 ADD_INT").contains("(add:i32"));
    let filter = "^(LD[gcs](u16|u32|u64|f32|f64)(rr|ri|ii)(32|64))$";
    let loads = output(&folder, &format!("instrs --target nvptx64 --json --filter {filter}"));
    assert_eq!(names(&loads).len(), 90);
}

#[test]
fn check_knows_how_a_cpu_gets_at_the_bits_of_a_float() {
    let report = output(&project(), "check --target riscv64");
    assert!(!report.contains("Neither selected nor expanded"), "{report}");
}

#[test]
fn bad_usage_and_bad_input_differ() {
    let folder = project();
    for words in
        ["check", "check td/Tiny.td --target r600", "instrs --target x86", "explain td/Tiny.td"]
    {
        assert_eq!(run(&folder, words).status, 2, "{words}");
    }
    for words in ["check absent.td", "instrs td/more.td", "instrs td/Tiny.td --diff absent.json"] {
        assert_eq!(run(&folder, words).status, 1, "{words}");
    }
}

#[test]
fn exit_code_fails_on_a_difference() {
    let folder = project();
    fs::write(folder.path().join("old.json"), output(&folder, "instrs td/Tiny.td --json")).unwrap();
    let status = |more| run(&folder, &format!("instrs td/Tiny.td --diff old.json{more}")).status;
    assert_eq!([" --exit-code", " -D TWICE", " -D TWICE --exit-code"].map(status), [0, 0, 1]);
    assert_eq!(run(&folder, "instrs td/Tiny.td --exit-code").status, 2);
}

#[test]
fn a_listing_of_the_first_release_is_compared_on_what_it_holds() {
    let folder = project();
    let old = r#"[{"name": "ADD", "outs": ["Word:$d"], "ins": ["Word:$a", "Word:$b"], "asm": "add\t$d, $a, $b",
        "pattern": ["(set Word:$d, (add Word:$a, Word:$b))"], "selected_by": [], "predicates": [], "flags": [],
        "location": "td/more.td:9"}]"#;
    fs::write(folder.path().join("old.json"), old).unwrap();
    fs::write(
        folder.path().join("td/more.td"),
        MORE.replace("def ADD", "let CodeSize = 2 in def ADD"),
    )
    .unwrap();
    assert!(
        output(&folder, "instrs td/Tiny.td --diff old.json")
            .ends_with("\n1 added, 0 removed, 0 changed\n")
    );
}

#[test]
fn check_tells_the_errors_of_the_language_and_its_own_in_one_run() {
    let folder = project();
    fs::write(folder.path().join("td/more.td"), format!("def A : ;\ndef B : Binry;{MORE}"))
        .unwrap();
    let Run { status, errors, .. } = run(&folder, "check td/Tiny.td -D BROKEN");
    assert!(status == 1 && errors.ends_with("The description has 3 errors.\n"), "{errors}");
}

#[test]
fn a_malformed_listing_is_refused_and_not_taken_for_an_empty_one() {
    let folder = project();
    fs::write(folder.path().join("old.json"), r#"[{"name": "ADD", "outs": 3}]"#).unwrap();
    let Run { status, errors, .. } = run(&folder, "instrs td/Tiny.td --diff old.json");
    assert!(status == 1 && errors.contains("old.json is not a list of instructions"), "{errors}");
}
