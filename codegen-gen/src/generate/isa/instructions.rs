//! The table of instructions with their encodings, and the decoders' trees.

use std::cmp::Reverse;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::rules::{RuleWriter, opcode};
use crate::analysis::Analysis;
use crate::encoding::{Encoding, Field, Isa, Node};
use crate::generate::layout::Lines;
use crate::generate::pool::Pool;
use crate::generate::runs::Runs;
use crate::generate::tokens::{int, number, option, slice};
use crate::model::{Id, InstructionId, RegisterId, Table};

/// The parts of encodings that many instructions share.
struct Fields<'f> {
    lists: Runs<&'f [Field]>,
    registers: Pool<&'f [Option<RegisterId>]>,
}

pub fn write_instructions<'a>(isa: &Isa<'a>, writer: &mut RuleWriter<'_, 'a>, lines: &mut Lines) {
    let Analysis { model, numbering, .. } = writer.analysis;
    let mut fields =
        Fields { lists: Runs::default(), registers: Pool::new("DECODED", quote!(&[u16])) };
    let printed_as = printed_aliases(isa);
    let rows = numbering.instructions.values().map(|&id| {
        let instruction = &model.instructions[id];
        let form = &isa.forms[id];
        let name = writer.pools.texts.of(instruction.record.name());
        let text = writer.pools.text(&form.text);
        let kinds = writer.kinds.list(&form.kinds);
        let ties = writer.pools.ties.add(instruction.ties.iter().map(|tie| {
            let [input, result] = [tie.input, tie.result].map(number);
            quote!((#input, #result))
        }));
        let needs = writer.kinds.needs(form.needs);
        let encoding = option(form.encoding.as_ref().map(|it| fields.encoding(it)));
        let printed_as = writer.pools.positions.add(printed_as[id].iter().map(|&alias| number(alias)));
        let compressions = writer.rules(&isa.rules[id].compressions);
        let expansions = writer.rules(&isa.rules[id].expansions);
        let relaxations = writer.rules(&isa.rules[id].relaxations);
        quote!(InstRow {
            name: #name, text: #text, kinds: #kinds, ties: #ties, needs: #needs, encoding: #encoding,
            printed_as: #printed_as, compressions: #compressions, expansions: #expansions,
            relaxations: #relaxations
        })
    });
    lines.table("INSTRUCTIONS", quote!(InstRow), rows);
    fields.lists.define("FIELDS", quote!(Field), lines);
    fields.registers.define(lines);
}

/// The positions of each instruction's aliases, best first. Among equals, one that fixes more is better.
fn printed_aliases(isa: &Isa<'_>) -> Table<InstructionId, Vec<usize>> {
    let mut ranked: Vec<_> =
        isa.aliases.iter().enumerate().filter(|(_, it)| it.priority > 0).collect();
    ranked.sort_by_key(|(_, alias)| (Reverse(alias.priority), alias.variables.len()));
    let mut printed = isa.forms.map(|_| Vec::new());
    for (position, alias) in ranked {
        printed[alias.result.instruction].push(position);
    }
    printed
}

impl<'f> Fields<'f> {
    fn encoding(&mut self, encoding: &'f Encoding) -> TokenStream {
        let size = number(encoding.size);
        let [mask, bits] = [encoding.fixed_mask, encoding.fixed_bits].map(Literal::u128_unsuffixed);
        let Self { lists, registers } = self;
        let fields = lists.share(&encoding.fields, |&fields| {
            fields.iter().map(|field| field_tokens(field, registers)).collect()
        });
        let has_repeats = encoding.fields.iter().any(Field::has_repeats);
        quote!(Encoding {
            size: #size, fixed_mask: #mask, fixed_bits: #bits, fields: #fields,
            has_repeats: #has_repeats
        })
    }
}

fn field_tokens<'f>(
    field: &'f Field,
    registers: &mut Pool<&'f [Option<RegisterId>]>,
) -> TokenStream {
    let runs = slice(field.runs.iter().map(|run| {
        let [from, to, length] = [run.from, run.to, run.length].map(Literal::u32_unsuffixed);
        quote!(BitRun { from: #from, to: #to, length: #length })
    }));
    let implied = int(field.implied);
    let sign = option(field.sign.map(Literal::u32_unsuffixed));
    let registers = registers.name(&field.registers, |all| {
        slice(all.iter().map(|register| number(register.map_or(u16::MAX.into(), Id::index))))
    });
    quote!(Field { runs: #runs, implied: #implied, sign: #sign, registers: #registers })
}

pub fn write_decoders(isa: &Isa<'_>, writer: &mut RuleWriter<'_, '_>, lines: &mut Lines) {
    let RuleWriter { analysis, pools, .. } = writer;
    let rows = isa.decoders.iter().map(|(namespace, nodes)| {
        let nodes = slice(nodes.iter().map(|node| match *node {
            Node::Switch { shift, width, first } => {
                let [shift, width] = [shift, width].map(Literal::u32_unsuffixed);
                let first = number(first);
                quote!(Node::Switch { shift: #shift, width: #width, first: #first })
            }
            Node::Candidates(ref candidates) => {
                let opcodes =
                    pools.positions.add(candidates.iter().map(|&id| opcode(analysis, id)));
                quote!(Node::Candidates(#opcodes))
            }
        }));
        quote!(Decoder { namespace: #namespace, nodes: #nodes })
    });
    lines.table("DECODERS", quote!(Decoder), rows);
}
