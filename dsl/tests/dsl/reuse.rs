//! Parses, results and printed lines are reused. None of that may show.

use std::fmt::Write;

use tablewright_dsl::{Record, Records, ValueKind};

use crate::{errors_of, load};

/// A def as a listing has it, worked out by itself.
fn printed_alone(def: Record<'_>) -> String {
    let classes: String = def.classes().map(|class| format!(" {class}")).collect();
    let comment = if classes.is_empty() { "" } else { "\t//" };
    let mut text = format!("def {def} {{{comment}{classes}\n");
    let mut fields: Vec<_> = def.fields().collect();
    fields.sort_by_key(|field| !field.may_stay_open());
    for field in fields {
        let keyword = if field.may_stay_open() { "field " } else { "" };
        let is_code = matches!(field.value().kind(), ValueKind::Code(_));
        let ty = if is_code { "code".to_owned() } else { field.type_name() };
        writeln!(text, "  {keyword}{ty} {} = {};", field.name(), field.value()).unwrap();
    }
    text + "}\n"
}

fn value(records: &Records, def: &str, field: &str) -> String {
    records.def(def).unwrap().value(field).unwrap().to_string()
}

#[test]
fn a_long_listing_has_each_def_in_order_as_it_would_be_alone() {
    let mut source = String::from(
        "class A<string s, int n> { string text = s; field int kept = n; list<string> two = [s, s]; }
         class B<string s, int n> : A<s, n> { bits<2> own = n; }
         class C<string s, int n> : A<s, n> { int own = n; }\n",
    );
    // The last is larger than the printer's buffer.
    let texts = ["\"a\"".to_owned(), "[{a}]".to_owned(), format!("\"{}\"", "x".repeat(70_000))];
    let mut random = fastrand::Rng::with_seed(1);
    for index in 0..3000 {
        let start = ["d", "sixteen_byte_nam", "a_name_with_a_long_start"][random.usize(..3)];
        let class = ["A", "B", "C"][random.usize(..3)];
        let text = &texts[if index % 700 == 0 { 2 } else { random.usize(..2) }];
        writeln!(source, "def {start}{index} : {class}<{text}, {}>;", random.u8(..3)).unwrap();
    }
    let records = load(&(source + "def sixteen_byte_nam;"));
    let mut defs: Vec<_> = records.defs().collect();
    defs.sort_by_key(|def| def.name());
    let expected: String = defs.into_iter().map(printed_alone).collect();
    assert!(records.to_string().ends_with(&format!("Defs -----------------\n{expected}")));
}

#[test]
fn statements_of_one_form_keep_their_own_words_and_places() {
    let class = "class A<int n> { int x = n; }\n";
    let records = load(&format!("{class}def a : A<1>;\ndef  other:A< 22 >;\ndef b : A<3>;"));
    assert_eq!(value(&records, "other", "x"), "22");
    assert_eq!(records.sources().text(records.def("other").unwrap().span()), "other");

    let errors = errors_of(&format!("{class}def a : A<1>\ndef b : A<2>\ndef c : A<3>;"));
    assert_eq!(errors.matches("expected").count(), 2, "{errors}");
}

#[test]
fn there_may_be_more_forms_of_statement_than_are_kept() {
    let list = |form: usize| -> Vec<&str> {
        (0..12).map(|bit| if form >> bit & 1 == 0 { "[1]" } else { "[]" }).collect()
    };
    let form = |index: usize| format!("[{}]", list(index % 2500).join(", "));
    let def = |index| format!("def d{index} {{ list<list<int>> x = {}; }}\n", form(index));
    let records = load(&(0..5000).map(def).collect::<String>());
    for index in 0..5000 {
        assert_eq!(value(&records, &format!("d{index}"), "x"), form(index));
    }
}

#[test]
fn there_may_be_more_turns_than_are_kept() {
    let records = load(
        "def X {
           list<int> up = !foreach(i, !range(10000), !add(i, 1));
           list<int> down = !foreach(i, !range(10000), !sub(i, 1));
           list<int> again = !foreach(i, !range(10000), !add(i, 1));
         }",
    );
    for (field, first) in [("up", 1), ("down", -1), ("again", 1)] {
        let numbers: Vec<i64> = records.def("X").unwrap().get(field).unwrap();
        assert!(numbers.into_iter().eq(first..first + 10000), "{field}");
    }
}

#[test]
fn a_look_up_finds_a_def_that_its_own_pass_has_made() {
    let records = load(
        r#"class A<int n> { int x = n; }
           def X {
             int n = 1;
             bit before = !exists<A>("anonymous_0");
             A made = A<n>;
             bit after = !exists<A>("anonymous_0");
           }"#,
    );
    assert_eq!([value(&records, "X", "before"), value(&records, "X", "after")], ["0", "1"]);
}

#[test]
fn a_field_is_hidden_only_within_the_operator_whose_variable_has_its_name() {
    let records = load(
        "class A { list<int> all = [1, 2]; list<int> tens = !foreach(i, all, !mul(i, 10)); }
         class B { int i = 7; int before = i; }
         def X : B, A { int after = i; }",
    );
    let values = ["before", "tens", "after"].map(|field| value(&records, "X", field));
    assert_eq!(values, ["7", "[10, 20]", "7"]);
}

#[test]
fn an_instance_that_was_undone_is_made_again() {
    let records = load(
        "class Inner<int n> { int x = n; }
         class Fails<int n> { int x = Inner<n>.x; int y = !div(1, n); }
         class User<int n> { bit wanted = 0; int x = !if(wanted, Fails<n>.x, 7); }
         def X : User<0> { Inner inner = Inner<0>; }",
    );
    assert_eq!(value(&records, "X", "x"), "7");
    let inner: Record<'_> = records.def("X").unwrap().get("inner").unwrap();
    assert!(inner.is_a("Inner"));
    assert_eq!(records.def(inner.name()), Some(inner));
}

#[test]
fn a_look_up_within_an_operator_finds_what_an_earlier_field_has_made() {
    let records = load(
        r#"class A<int n> { int x = n; }
           def X { int n = 1;
                   int before = !size(!instances<A>()); bit absent = !not(!exists<A>("anonymous_0"));
                   A made = A<n>;
                   int after = !size(!instances<A>()); bit gone = !not(!exists<A>("anonymous_0"));
                   assert !size(!instances<A>()), "there is no A"; }"#,
    );
    let values = ["before", "absent", "after", "gone"].map(|field| value(&records, "X", field));
    assert_eq!(values, ["0", "1", "1", "0"]);
}

#[test]
fn a_def_is_shown_as_far_as_it_has_been_resolved() {
    let records = load(
        r#"class S;
           def X : S { int n = 1; S me = !cast<S>("X"); string early = !repr(me);
                       int m = !add(n, 1); string late = !repr(me); }"#,
    );
    assert!(!value(&records, "X", "early").contains("int m = 2"));
    assert!(value(&records, "X", "late").contains("int m = 2"));
}

#[test]
fn a_search_that_a_loop_repeats_is_made_once() {
    let records = load(
        r#"class A; foreach i = 0...20000 in def d # i : A;
           def X { string start = "d1"; defvar all = !instances<A>("^" # start);
                   int count = !size(!foreach(i, !range(1000), all[i])); }"#,
    );
    assert_eq!(value(&records, "X", "count"), "1000");
}
