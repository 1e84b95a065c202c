//! Input at and past the limits. Tests run on threads with small stacks.

use tablewright_ir::limits::{NAME_BYTES, NESTING, TEXT_BYTES};

use crate::read;

fn nest(depth: usize, open: &str, core: &str, close: &str) -> String {
    [open.repeat(depth), core.into(), close.repeat(depth)].concat()
}

fn nested_modules(depth: usize) -> [String; 5] {
    let sum = nest(depth, "add (i64 1, i64 ", "ptrtoint (ptr @g to i64)", ")");
    let chain = |next: fn(usize) -> usize| {
        (1..depth).map(move |n| format!("%t{n} = type {{ %t{} }}\n", next(n)))
    };
    [
        format!("@g = external global {}", nest(depth, "[1 x ", "i8", "]")),
        format!("@g = global i64 {sum}"),
        format!("define i64 @g() {{ ret i64 {sum} }}"),
        chain(|n| n - 1).chain(["%t0 = type {}".into()]).collect(),
        chain(|n| n + 1).chain([format!("%t{depth} = type {{}}")]).collect(),
    ]
}

#[test]
fn nesting_is_limited() {
    for text in nested_modules(NESTING as usize - 2) {
        read(&text).unwrap_or_else(|error| panic!("{error}: {text}"));
    }
    for text in [NESTING as usize + 2, 20_000].into_iter().flat_map(nested_modules) {
        assert_eq!(read(text).unwrap_err().message(), "this nests deeper than the limit of 128");
    }
}

#[test]
fn a_type_that_has_been_read_before_nests_as_deeply() {
    let ty = nest(100, "[1 x ", "i8", "]");
    let address = format!("ptrtoint (ptr getelementptr ({ty}, ptr @a, i64 1) to i64)");
    let sum = nest(60, "add (i64 1, i64 ", &address, ")");
    let error = read(format!("@a = external global {ty}\n@g = global i64 {sum}")).unwrap_err();
    assert_eq!(error.message(), "this nests deeper than the limit of 128");
}

#[test]
fn metadata_may_nest_without_limit() {
    assert!(read(format!("!0 = {}", nest(100_000, "!{", "", "}"))).is_ok());
}

#[test]
fn a_text_that_is_too_long_is_refused_unread() {
    assert!(read(vec![0; TEXT_BYTES + 1]).unwrap_err().message().contains("256 MiB"));
}

#[test]
fn the_name_of_a_symbol_is_limited() {
    let named = |length| read(format!("\n@{} = global i8 0", "a".repeat(length)));
    named(NAME_BYTES).unwrap();
    let error = named(NAME_BYTES + 1).unwrap_err();
    assert_eq!(error.to_string(), "line 2: this name is longer than the limit of 65536 bytes");
}

#[test]
fn huge_numbers_in_names_take_no_memory() {
    let text =
        "define i8 @f() {\n%7 = add i8 1, 2\n%4000000000 = add i8 %7, 3\nret i8 %4000000000\n}";
    let listing = read(format!("{text}\n{}\n!4000000000 = !{{}}", text.replace("@f", "@g")))
        .unwrap()
        .to_string();
    assert_eq!(listing.matches("%1 = add i8 %0, 3\n  ret i8 %1").count(), 2);
}

#[test]
fn a_type_that_doubles_at_each_level_is_shown_in_brief() {
    let types: String =
        (1..60).map(|n| format!("%t{n} = type {{ %t{0}, %t{0} }}\n", n - 1)).collect();
    let error = read(format!("%t0 = type {{ i8 }}\n{types}@g = global %t59 true")).unwrap_err();
    assert!(error.message().len() < 1000);
}

#[test]
fn a_function_of_many_large_values_is_refused() {
    let loads = "load <4000 x i8>, ptr %p\n".repeat(2000);
    let module = read(format!("define void @f(ptr %p) {{\n{loads}ret void }}")).unwrap();
    assert!(module.to_string().contains("unsupported a function whose large values hold more"));
}
