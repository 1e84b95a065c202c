//! The ELF files that are written and read.

use object::read::elf::ElfFile64;
use object::{
    Endianness, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SymbolKind,
    elf,
};
use tablewright_engine::assembler::Style;

use crate::assembler;

fn program() -> Vec<u8> {
    assembler().assemble(include_str!("program.s")).unwrap()
}

/// The bytes of a section, and the type, symbol and addend of each of its relocations.
pub fn section(elf: &[u8], name: &str) -> (Vec<u8>, Vec<(u32, String, i64)>) {
    let file = ElfFile64::<Endianness>::parse(elf).unwrap();
    let section = file.section_by_name(name).unwrap();
    let relocations = section.relocations().map(|(_, it)| match (it.flags(), it.target()) {
        (RelocationFlags::Elf { r_type }, RelocationTarget::Symbol(symbol)) => {
            let symbol = file.symbol_by_index(symbol).unwrap();
            // A label that the assembler made up is known by its place.
            let name = match symbol.name().unwrap() {
                made_up if made_up.starts_with(".L0 ") => symbol.address().to_string(),
                name => name.to_owned(),
            };
            (r_type, name, it.addend())
        }
        other => panic!("{other:?}"),
    });
    (section.data().unwrap().to_vec(), relocations.collect())
}

#[test]
fn an_object_has_the_relocations_and_the_flags_of_the_abi() {
    let program = program();
    let types: Vec<_> = section(&program, ".text").1.iter().map(|it| it.0).collect();
    let pair = [elf::R_RISCV_PCREL_HI20, elf::R_RISCV_PCREL_LO12_I];
    let thread = [elf::R_RISCV_TPREL_HI20, elf::R_RISCV_TPREL_ADD, elf::R_RISCV_TPREL_LO12_S];
    assert_eq!(types, [&pair[..], &[elf::R_RISCV_CALL_PLT], &thread, &pair].concat());
    let (bytes, relocations) = section(&program, ".rodata");
    assert_eq!(
        relocations,
        [(elf::R_RISCV_64, "main".into(), 4), (elf::R_RISCV_32_PCREL, ".Ldone".into(), 8)]
    );
    assert_eq!(usize::from(bytes[12]), section(&program, ".text").0.len());
    let flags = elf::EF_RISCV_RVC | elf::EF_RISCV_FLOAT_ABI_DOUBLE;
    assert_eq!(program[48..52], flags.to_le_bytes());
}

#[test]
fn an_object_survives_its_text() {
    let program = program();
    for style in [Style::Aliases, Style::NoAliases] {
        let again =
            assembler().assemble(assembler().disassemble(&program, style).unwrap()).unwrap();
        for name in [".text", ".rodata", ".rodata.str1.1", ".eh_frame", ".riscv.attributes"] {
            assert_eq!(section(&again, name), section(&program, name), "{name}");
        }
    }
}

fn text_of(source: &str) -> String {
    assembler().disassemble(&assembler().assemble(source).unwrap(), Style::Aliases).unwrap()
}

#[track_caller]
fn kind_of(elf: &[u8], name: &str) -> SymbolKind {
    ElfFile64::<Endianness>::parse(elf).unwrap().symbol_by_name(name).unwrap().kind()
}

#[test]
fn the_name_of_a_section_is_its_start() {
    let source = ".data; .word .debug_abbrev + 1, .other; .section .debug_abbrev; .byte 0, 0";
    let object = assembler().assemble(source).unwrap();
    assert_eq!(kind_of(&object, ".debug_abbrev"), SymbolKind::Section);
    assert_eq!(kind_of(&object, ".other"), SymbolKind::Unknown);
    assert_eq!(section(&object, ".data").1[0], (elf::R_RISCV_32, ".debug_abbrev".into(), 1));
}

#[test]
fn a_part_of_a_symbol_is_of_its_kind() {
    let source = ".data; .type all, @object; all: .quad 0; part = all + 4; start = .data";
    let object = assembler().assemble(source).unwrap();
    assert_eq!(kind_of(&object, "part"), SymbolKind::Data);
    assert_eq!(kind_of(&object, "start"), SymbolKind::Unknown);
}

#[test]
fn code_is_aligned_though_no_directive_says_so() {
    let object = assembler().assemble("nop").unwrap();
    let file = ElfFile64::<Endianness>::parse(&*object).unwrap();
    assert_eq!(file.section_by_name(".text").unwrap().align(), 2);
}

#[test]
fn an_indirect_function_is_left_to_the_linker() {
    for definition in ["f: ret", "chooser: ret; f = chooser"] {
        let source = format!(".type f, @gnu_indirect_function; {definition}; j f");
        for source in [text_of(&source), source] {
            let relocations = section(&assembler().assemble(&source).unwrap(), ".text").1;
            assert_eq!(relocations, [(elf::R_RISCV_JAL, "f".into(), 0)], "{source}");
        }
    }
}

#[test]
fn the_relocations_of_one_place_keep_their_order() {
    let relax = ".reloc .-4, R_RISCV_RELAX, a";
    let source =
        format!("lui a0, %hi(a); {relax}; .reloc ., R_RISCV_NONE, a; lw a0, %lo(a)(a0); {relax}");
    let again = assembler().assemble(text_of(&source)).unwrap();
    let types: Vec<_> = section(&again, ".text").1.iter().map(|it| it.0).collect();
    assert_eq!(types[..2], [elf::R_RISCV_HI20, elf::R_RISCV_RELAX]);
    assert_eq!(types[2..], [elf::R_RISCV_NONE, elf::R_RISCV_LO12_I, elf::R_RISCV_RELAX]);
}

#[test]
fn an_entry_of_a_merged_section_gets_its_own_label() {
    let text = text_of(
        r#".section .strings, "aMS", @progbits, 1; .asciz "first", "second"
           .data; .quad .strings + 6"#,
    );
    assert!(text.contains("_6:\n\t.asciz\t\"second\"") && text.ends_with("_6\n"), "{text}");
}

#[test]
fn what_text_cannot_say_is_not_said_otherwise() {
    let object =
        assembler().assemble(".section .a, \"aG\", @progbits, g, comdat; .byte 1").unwrap();
    let file = ElfFile64::<Endianness>::parse(&*object).unwrap();
    let (start, _) = file.section_by_name(".group").unwrap().file_range().unwrap();
    let mut plain_group = object.clone();
    plain_group[start as usize] = 0;
    let text = |elf| assembler().disassemble(elf, Style::Aliases);
    assert!(text(&object).unwrap().contains("comdat"));
    assert!(!text(&plain_group).unwrap().contains("comdat"));
    let packed = assembler().assemble(format!(".section .a, \"\", @{}", elf::SHT_CREL)).unwrap();
    assert!(text(&packed).unwrap_err().message.contains("is compressed"));
}

/// This takes about a minute if the work on one part grows with the number of parts.
#[test]
fn many_sections_symbols_and_letters_take_linear_time() {
    let each = |line: fn(usize) -> String| (0..30_000).map(line).collect::<String>();
    text_of(&each(|n| format!(".section .text.{n}; .type f{n}, @function; f{n}: ret\n")));
    text_of(
        &(each(|n| format!(".globl a{n}; .type a{n}, @object; a{n}:\n"))
            + "1:"
            + &each(|_| "j 1b\n".into())),
    );
    text_of(".type s, @object; .size s, 500000; s: .fill 500000, 1, 'a'");
}

#[test]
fn gaps_between_the_numbers_of_files_do_not_repeat_a_name() {
    let source = format!(".file 1000 \"{}\"", "n".repeat(10_000));
    assert!(assembler().assemble(source).unwrap().len() < 50_000);
}

#[test]
fn a_long_name_that_is_used_often_is_an_error() {
    let source = format!(".data; a = {}\n{}", "n".repeat(1 << 20), ".quad a\n".repeat(300));
    let object = assembler().assemble(source).unwrap();
    let error = assembler().disassemble(&object, Style::Aliases).map(drop).unwrap_err();
    assert!(error.message.contains("limit of 256 MiB"), "{error}");
}

#[test]
fn any_bytes_disassemble_to_text_that_gives_them_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<_> = (0..20_001).map(|_| random.u8(..)).collect();
    let text: String = bytes.iter().map(|byte| format!(".byte {byte}\n")).collect();
    let text =
        assembler().disassemble(&assembler().assemble(text).unwrap(), Style::Aliases).unwrap();
    assert!(text.contains("<invalid>"));
    assert_eq!(section(&assembler().assemble(text).unwrap(), ".text").0, bytes);
}

#[test]
fn a_broken_file_is_an_error_and_never_a_panic() {
    assert!(text_of(".bss; a: .zero 8; .reloc a, R_RISCV_64, b").contains("R_RISCV_64, b"));
    let program = program();
    for length in (0..program.len()).step_by(7) {
        assembler().disassemble(&program[..length], Style::Aliases).unwrap_err();
    }
    let mut random = fastrand::Rng::with_seed(1);
    let outcomes = (0..3000).map(|_| {
        let mut damaged = program.clone();
        damaged[random.usize(..program.len())] = random.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap();
        assembler().disassemble(&damaged, Style::Aliases).is_ok()
    });
    assert!((100..3000).contains(&outcomes.filter(|&is_read| is_read).count()));
}

#[test]
fn a_call_is_shortened_where_that_is_allowed_and_its_distance_is_known() {
    let far = "00000097 000080e7";
    let cases = [
        ("f: call f", far),
        (".option relax; f: call f", "000000ef"),
        (".option relax; f: call t0, f", "000002ef"),
        (".option relax; f: tail f", "a001"),
        (".option relax; call f; .zero 0xffffa; f:", "7ffff0ef"),
        (".option relax; call f; .zero 0xffffc; f:", far),
        (".option relax; tail f; .zero 0x100000; f:", "00000317 00030067"),
        (".option relax; call elsewhere", far),
        (".option relax; f: call f+1", far),
        (".option relax; .globl f; f: call f", far),
        (".option relax; call f; .section .text.other; f:", far),
        (".option relax; .option exact; f: call f", far),
        (".option relax; .option norelax; f: call f", far),
    ];
    for (source, expected) in cases {
        assert_eq!(crate::words(source), expected, "{source}");
        let relocations = section(&assembler().assemble(source).unwrap(), ".text").1;
        let types: Vec<_> = relocations.iter().map(|it| it.0).collect();
        let is_far = expected.contains(' ');
        assert_eq!(types, if is_far { &[elf::R_RISCV_CALL_PLT][..] } else { &[] }, "{source}");
    }
}

#[test]
fn branches_that_differ_only_in_their_labels_have_their_own_targets() {
    // The comment keeps the last line far enough from the end to be looked up too.
    let source = ".Lnear: beqz a0, .Lnear\nbeqz a0, .Lfar\nbeqz a0, .Lnear+2\n.set .Lsix, 6\n\
        beqz a0, .Lsix\nbeqz a0, .Lnear\n.zero 5000\n.Lfar: # and that is the end of the text";
    let unlike = source.replace(".L", "L");
    assert_eq!(crate::words(source), crate::words(&unlike));
}
