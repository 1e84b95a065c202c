//! The tables of the assembler.

mod format;
mod instructions;
mod kinds;
mod pools;
mod rules;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::layout::Lines;
use super::tokens::engine;
use crate::analysis::Analysis;
use crate::encoding::Isa;
use kinds::Kinds;
use pools::Pools;
use rules::RuleWriter;

/// The items that join the tables to the target's Rust.
pub fn isa_items() -> TokenStream {
    let engine = engine();
    quote! {
        /// The encodings, the syntax and the object format of the instructions.
        pub static ISA: #engine::assembler::Isa = #engine::assembler::Isa::new(&generated_isa::TABLES);

        fn write_number(opcode: #engine::tables::Opcode, position: u8, number: i64, out: &mut ::std::string::String) {
            ISA.write_number(#engine::assembler::Opcode(opcode.0), position, number, out);
        }

        #[allow(dead_code)]
        fn write_instruction(statement: #engine::tables::cpu::Statement<'_>, out: &mut ::std::string::String)
            -> ::core::result::Result<bool, ::std::string::String>
        {
            statement.write(&ISA, out)
        }

        impl From<Inst> for #engine::assembler::Opcode {
            fn from(inst: Inst) -> Self {
                Self(inst.opcode().0)
            }
        }

        impl From<#engine::assembler::Opcode> for Inst {
            fn from(opcode: #engine::assembler::Opcode) -> Self {
                ALL_INSTS[usize::from(opcode.0)]
            }
        }
    }
}

pub fn write_isa<'a>(analysis: &Analysis<'a>, isa: &Isa<'a>, target: &Ident, lines: &mut Lines) {
    lines.line(quote!(#[rustfmt::skip]));
    lines.line(quote!(#[allow(dead_code, unused_imports, clippy::all)]));
    lines.block(quote!(mod generated_isa), |lines| {
        lines.line(quote!(
            use tablewright_engine::assembler::tables::{Piece::*, *};
        ));
        lines.gap();
        let mut writer = RuleWriter {
            analysis,
            target,
            kinds: Kinds::new(&analysis.model),
            pools: Pools::default(),
        };
        instructions::write_instructions(isa, &mut writer, lines);
        instructions::write_decoders(isa, &mut writer, lines);
        lines.table("ALIASES", quote!(Alias), isa.aliases.iter().map(|it| writer.alias(it)));
        format::write_summary(isa, &mut writer, lines);
        writer.kinds.define(lines);
        writer.pools.define(lines);
    });
}
