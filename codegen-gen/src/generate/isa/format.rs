//! The tables of registers, processors and relocations, and `TABLES`, which holds all of them.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use tablewright_dsl::{Record, Value};

use super::kinds::needs_tokens;
use super::pools::Pools;
use super::rules::RuleWriter;
use crate::encoding::{Isa, Needs, dwarf_number, spellings_in};
use crate::generate::layout::Lines;
use crate::generate::tokens::{features, int, number_in, option, slice};
use crate::model::{Fields, Model};
use crate::rust::names;

/// The fields of `Tables` that hold the table of the same name.
const TABLE_FIELDS: [&str; 9] = [
    "instructions",
    "aliases",
    "registers",
    "decoders",
    "features",
    "processors",
    "options",
    "modifiers",
    "relocations",
];

/// The same for its `Pools`.
const POOL_FIELDS: [&str; 10] = [
    "text",
    "names",
    "pieces",
    "kinds",
    "ties",
    "positions",
    "fields",
    "rules",
    "templates",
    "args",
];

pub fn write_summary<'a>(isa: &Isa<'a>, writer: &mut RuleWriter<'_, 'a>, lines: &mut Lines) {
    let model = &writer.analysis.model;
    write_registers(model, &mut writer.pools, lines);
    write_processors(model, lines);
    write_options(model, lines);
    write_relocations(writer, lines);
    let name = model.target.map(Record::name);
    let dialect = dialect(isa, writer);
    let elf = elf(isa.settings, writer.analysis.cpu.as_ref().map(|cpu| cpu.record));
    lines.initializer(quote!(pub static TABLES: Tables = Tables), |lines| {
        lines.row(quote!(name: #name));
        let holding = |field: &str| {
            let (field, table) = (names::ident(field), names::ident(&field.to_uppercase()));
            quote!(#field: #table)
        };
        TABLE_FIELDS.into_iter().for_each(|field| lines.row(holding(field)));
        let pools = POOL_FIELDS.map(holding);
        lines.row(quote!(pools: Pools { #(#pools),* }));
        lines.row(quote!(dialect: #dialect));
        lines.row(quote!(elf: #elf));
    });
    lines.gap();
}

fn write_registers(model: &Model<'_>, pools: &mut Pools, lines: &mut Lines) {
    let rows = model.registers.all.values().map(|register| {
        let others =
            register.record.list("AltNames").into_iter().flatten().filter_map(Value::as_str);
        let name = pools.texts.of(register.asm_name);
let others = pools.names.add(others.map(|other| pools.texts.of(other)));
        let encoding = Literal::u16_unsuffixed(register.encoding);
        let dwarf = option(dwarf_number(register.record).map(Literal::u16_unsuffixed));
        quote!(RegisterInfo { name: #name, other_names: #others, encoding: #encoding, dwarf: #dwarf })
    });
    lines.table("REGISTERS", quote!(RegisterInfo), rows);
}

fn write_processors(model: &Model<'_>, lines: &mut Lines) {
    let all = &model.features.all;
    let rows = all.iter().map(|feature| {
        let name = feature.text("Name");
        let description = feature.text("Desc");
        let implied = features(model.features.implied(vec![*feature]));
        let flags = number_in(*feature, "ElfFlags");
        quote!(Feature { name: #name, description: #description, implied: #implied, elf_flags: #flags })
    });
    lines.table("FEATURES", quote!(Feature), rows);
    let rows = model.records.defs_of("Processor").map(|processor| {
        let name = processor.text("Name");
        let features = features(model.features.implied(processor.defs("Features")));
        let flags = number_in(processor, "ElfFlags");
        quote!(Processor { name: #name, features: #features, elf_flags: #flags })
    });
    let mut rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        rows.push(quote!(Processor { name: "generic", features: Features(0), elf_flags: 0 }));
    }
    lines.table("PROCESSORS", quote!(Processor), rows);
}

fn write_options(model: &Model<'_>, lines: &mut Lines) {
    let rows = model.records.defs_of("AsmOption").map(|record| {
        let name = record.text("Name");
        let on = model.features.implied(record.defs("On"));
        let sets = needs_tokens(Needs { on, off: model.features.bits(&record.defs("Off")) });
        quote!(AsmOption { name: #name, sets: #sets })
    });
    lines.table("OPTIONS", quote!(AsmOption), rows);
}

fn write_relocations(writer: &RuleWriter<'_, '_>, lines: &mut Lines) {
    let model = &writer.analysis.model;
    let rows = model.records.defs_of("Modifier").map(|record| {
        let spelling = record.text("Spelling");
        let of_constant = option(model.computations.get(record).map(|code| writer.function(code)));
        quote!(Modifier { spelling: #spelling, of_constant: #of_constant })
    });
    lines.table("MODIFIERS", quote!(Modifier), rows);
    let rows = model.records.defs_of("Relocation").map(|record| {
        let name = record.name();
        let [number, data_bytes] = ["Number", "DataBytes"].map(|it| number_in(record, it));
        let [is_pc_relative, is_thread_local] =
            ["IsPcRelative", "IsThreadLocal"].map(|it| record.is_set(it));
        quote!(Relocation {
            name: #name, number: #number, data_bytes: #data_bytes, is_pc_relative: #is_pc_relative,
            is_thread_local: #is_thread_local
        })
    });
    lines.table("RELOCATIONS", quote!(Relocation), rows);
}

fn dialect<'a>(isa: &Isa<'a>, writer: &mut RuleWriter<'_, 'a>) -> TokenStream {
    let settings = isa.settings;
    let comment = settings.text("CommentString");
    let separator =
        option(settings.text("SeparatorString").bytes().next().map(Literal::u8_unsuffixed));
    let word_bytes = number_in(settings, "WordBytes");
    let [unit, common_unit] = ["AlignmentIsInBytes", "CommonAlignmentIsInBytes"]
        .map(|it| if settings.is_set(it) { quote!(Unit::Bytes) } else { quote!(Unit::Powers) });
    let padding = slice(isa.padding.iter().map(|template| writer.template(template)));
    let [walk, read_architecture] = ["Walker", "ArchitectureReader"].map(|field| {
        let name = Some(settings.text(field)).filter(|name| !name.is_empty()).map(names::ident);
        option(name.map(|name| quote!(super::#name)))
    });
    quote!(Dialect {
        comment: #comment, separator: #separator, word_bytes: #word_bytes,
        alignment_unit: #unit, common_alignment_unit: #common_unit, padding: #padding,
        walk: #walk, read_architecture: #read_architecture
    })
}

fn elf(settings: Record<'_>, cpu: Option<Record<'_>>) -> TokenStream {
    let [machine, address_bytes] = ["ElfMachine", "AddressBytes"].map(|it| number_in(settings, it));
    let [is_big_endian, has_addends] = ["IsBigEndian", "HasAddends"].map(|it| settings.is_set(it));
    let attributes = option(attributes(settings));
    let [stack, link] = ["StackPointer", "ReturnAddress"]
        .map(|it| dwarf_number(settings.def(it).or_else(|| cpu?.def(it))?));
    let frame_registers = option(stack.zip(link).map(|(stack, link)| quote!([#stack, #link])));
    quote!(Elf {
        machine: #machine, address_bytes: #address_bytes, is_big_endian: #is_big_endian,
        has_addends: #has_addends, attributes: #attributes, frame_registers: #frame_registers
    })
}

fn attributes(settings: Record<'_>) -> Option<TokenStream> {
    let vendor = Some(settings.text("AttributeVendor")).filter(|vendor| !vendor.is_empty())?;
    let section_type = number_in(settings, "AttributeSectionType");
    let tags = slice(spellings_in(settings, "AttributeTags").into_iter().map(|(name, tag)| {
        let tag = Literal::u64_unsuffixed(tag.cast_unsigned());
        quote!((#name, #tag))
    }));
    let architecture_tag = option(settings.int("ArchitectureTag").map(int));
    Some(quote!(Attributes {
        vendor: #vendor, section_type: #section_type, tags: #tags, architecture_tag: #architecture_tag
    }))
}
