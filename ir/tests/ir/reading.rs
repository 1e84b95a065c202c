//! Text in; a listing or an error out.

use std::fmt::Write;

use tablewright_ir::{Attr, DataLayout, Line, Op, Reader, Verifier, target_triple, verify};

use crate::{VALID, invalid_modules, mutant, read};

#[test]
fn valid_modules() {
    for &(name, text) in VALID {
        let module = read(text).unwrap_or_else(|error| panic!("{name}.ll: {error}"));
        verify(&module).unwrap();
        insta::assert_snapshot!(name, module, name);
    }
}

#[test]
fn errors() {
    let mut report = String::new();
    for text in invalid_modules() {
        let error = read(&text).expect_err(&text);
        let line = text.lines().nth(error.line().0 as usize - 1).unwrap();
        let column = error.column().unwrap() as usize;
        writeln!(report, "{error}\n    {line}\n    {:>column$}", "^").unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_reader_is_as_good_as_new_wherever_its_last_text_ended() {
    let mut reader = Reader::new();
    let mut random = fastrand::Rng::with_seed(1);
    let in_a_phi = "define i32 @f() {\n br label %1\n1:\n %2 = phi i32 [ 7, %0 ], [";
    for &(name, text) in VALID {
        let clean = read(text).unwrap().to_string();
        let starts = (0..20).map(|_| &text.as_bytes()[..random.usize(..text.len())]);
        for start in starts.chain([in_a_phi.as_bytes()]) {
            assert_eq!(reader.read(start, DataLayout::new(64)).err(), read(start).err());
            assert_eq!(
                reader.read(text, DataLayout::new(64)).unwrap().to_string(),
                clean,
                "{name}"
            );
        }
    }
}

#[test]
fn files_as_people_save_them_read_the_same() {
    for &(name, text) in VALID {
        let clean = read(text).unwrap().to_string();
        let variants = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            text.replace("\n  ", "\n\t"),
            text.replace('\n', " ; déjà vu \"\n"),
            text.trim_end().into(),
        ];
        for variant in variants {
            assert_eq!(read(&variant).unwrap().to_string(), clean, "{name}");
        }
        let latin1_comment = [b"; d\xe9j\xe0 vu\n", text.as_bytes()].concat();
        assert_eq!(read(latin1_comment).unwrap().to_string(), clean, "{name}");
    }
}

#[test]
fn other_formats_are_named() {
    assert!(read(b"BC\xc0\xde\x35\x14").unwrap_err().message().contains("the bitcode at bit 48"));
    assert!(read(b"\xff\xfe;\0").unwrap_err().message().contains("UTF-16"));
}

#[test]
fn a_refusal_keeps_its_line_and_those_after_it() {
    let text = "define void @f() {\n  ret void\n  resume i8 0 ; \"}\n}\n/*\n*/ declare void @g()";
    let module = read(text).unwrap();
    let body = module.body(module.find("f").unwrap()).unwrap();
    let refusal = body.values().find(|&value| matches!(body[value].attr, Attr::Unsupported(_)));
    assert_eq!(body.line(refusal.unwrap()), Line(3));
    assert_eq!(module.symbols[module.find("g").unwrap()].line, Line(6));
}

#[test]
fn forms_that_only_older_versions_accept() {
    let text = "@g = global [1x i32] zeroinitializer, !\\23note !0
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        define i32 @f(i32 %x) {
          call void @llvm.dbg.value(metadata i32 %x, metadata !0, metadata !DIExpression())
          %zeros = call i32 @llvm.ctlz.i32(i32 %x)
          call void @llvm.memset.p0.i32(ptr @g, i8 0, i32 %zeros, i32 4, i1 true)
          %p = load ptr, ptr getelementptr inbounds ({ [2 x ptr] }, ptr @g, i32 0, inrange i32 0, i32 1)
          ret i32 select (i1 icmp ne (ptr @g, ptr null), i32 zext (i8 1 to i32), i32 lshr (i32 8, i32 1))
        }
        !0 = !{}";
    insta::assert_snapshot!(read(text).unwrap());
}

#[test]
fn the_header_gives_the_triple_and_the_module_its_flags() {
    assert_eq!(
        target_triple("\u{feff}target datalayout = \"e\"\r\ntarget triple=\"r600--\""),
        Some("r600--")
    );
    assert_eq!(target_triple("; target triple = \"r600\"\n@g = global i8 0"), None);
    assert_eq!(target_triple("@g = global i8 0\ntarget triple = \"nvptx\""), Some("nvptx"));
    let module = read("!llvm.module.flags = !{!0}\n!0 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}");
    assert_eq!(module.unwrap().flags, [("nvvm-reflect-ftz".into(), 1)]);
}

#[test]
fn every_half_and_many_floats_narrow_exactly() {
    let mut random = fastrand::Rng::with_seed(3);
    let half = |bits: u32| match (bits >> 10, f64::from(bits & 0x3ff)) {
        (0, fraction) => fraction / 2f64.powi(24),
        (exponent, fraction) => (1024.0 + fraction) * 2f64.powi(exponent as i32 - 25),
    };
    let halves = (0..0x7c00).map(|bits| ("half", half(bits), bits));
    let floats = (0..2000).map(|_| random.u32(..0x7f80_0000) >> random.u32(..12));
    let all: Vec<_> =
        halves.chain(floats.map(|bits| ("float", f32::from_bits(bits).into(), bits))).collect();
    let stores: String = all
        .iter()
        .map(|(ty, value, _)| format!("store {ty} {:#x}, ptr %p\n", value.to_bits()))
        .collect();
    let module = read(format!("define void @f(ptr %p) {{\n{stores}ret void }}")).unwrap();
    let body = module.body(module.find("f").unwrap()).unwrap();
    let stored = body
        .values()
        .filter(|&inst| body[inst].op == Op::Store)
        .map(|store| body.bits(body.args(store)[0]));
    assert!(stored.eq(all.iter().map(|&(_, _, bits)| Some(bits.into()))));
}

#[test]
fn damaged_text_gives_a_located_error_or_a_sound_module() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..3000 {
        let text = mutant(&mut random);
        let length = if round % 4 == 0 { random.usize(..text.len()) } else { text.len() };
        match read(&text.as_bytes()[..length]) {
            Ok(module) => verify(&module).expect(&text),
            Err(error) => assert!(error.line().0 > 0 && error.column().is_some(), "{text}"),
        }
    }
}

#[test]
fn the_check_between_passes_notices_a_lost_instruction() {
    let module = read("define i8 @f(i8 %x) {\n%y = add i8 %x, 1\nret i8 %y\n}").unwrap();
    let mut body = module.body(module.find("f").unwrap()).unwrap().clone();
    let add = body.values().find(|&value| body[value].op == Op::Add).unwrap();
    let mut verifier = Verifier::default();
    body.remove(add);
    assert_eq!(verifier.function(&module, &body).unwrap_err().line(), Line(3));
    body.replace(add, body.params()[0]);
    assert_eq!(verifier.function(&module, &body), Ok(()));
}
