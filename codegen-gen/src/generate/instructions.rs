//! The table of instructions.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::layout::Lines;
use super::pool::Pool;
use super::runs::{Runs, Texts};
use super::tokens::{number, option, slice};
use crate::analysis::Analysis;
use crate::behavior::InstFlags;
use crate::encoding::{Kind, Writing};
use crate::model::{
    ClassId, Fields, Instruction, InstructionId, Model, OperandRange, Piece, RegisterId,
};
use crate::rust::names;

#[derive(Clone, PartialEq, Eq, Hash)]
struct OperandInfo {
    class: Option<ClassId>,
    /// The position of the result that shares its register.
    tied_to: Option<usize>,
}

impl ToTokens for OperandInfo {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let class = option(self.class);
        let tied_to = option(self.tied_to.map(number));
        tokens.extend(quote!(OperandInfo { class: #class, tied_to: #tied_to }));
    }
}

struct InstructionRows<'r, 'a> {
    analysis: &'r Analysis<'a>,
    texts: &'r mut Texts,
    operands: Runs<Vec<OperandInfo>>,
    pieces: Runs,
    flags: Pool<InstFlags>,
    registers: Runs<Vec<RegisterId>>,
    printed: Pool<OperandRange>,
}

pub fn write_instructions(analysis: &Analysis<'_>, texts: &mut Texts, lines: &mut Lines) {
    let mut rows = InstructionRows {
        analysis,
        texts,
        operands: Runs::default(),
        pieces: Runs::default(),
        flags: Pool::new("FLAGS", quote!(InstFlags)),
        registers: Runs::default(),
        printed: Pool::new("PRINT", quote!(Piece)),
    };
    let ids = analysis.numbering.instructions.values();
    lines.table("INSTRUCTIONS", quote!(InstRow), ids.map(|&id| rows.row(id)));
    rows.operands.define("OPERANDS", quote!(OperandInfo), lines);
    rows.pieces.define("PIECES", quote!(Piece), lines);
    rows.flags.define(lines);
    rows.registers.define("IMPLICIT", quote!(PhysReg), lines);
    rows.printed.define(lines);
    let Analysis { behavior, cpu, .. } = analysis;
    let clobbers = match cpu {
        Some(cpu) => {
            let steps = cpu.recipes.copies.iter().flat_map(|recipe| &recipe.steps);
            slice(steps.flat_map(|step| &behavior.implicit[step.instruction].defs))
        }
        None => slice(&behavior.copies.clobbers),
    };
    let takes_numbers = cpu.is_none() && behavior.copies.takes_numbers;
    lines.line(quote!(
        const COPIES: CopyInfo = CopyInfo { clobbers: #clobbers, takes_numbers: #takes_numbers };
    ));
}

impl InstructionRows<'_, '_> {
    fn row(&mut self, id: InstructionId) -> TokenStream {
        let Analysis { model, behavior, .. } = self.analysis;
        let instruction = &model.instructions[id];
        let name = self.texts.of(instruction.record.name());
        let mut operands = operand_infos(model, instruction);
        let mut flags = behavior.flags[id];
        let later = later_defaults(self.analysis, id).len();
        if later > 0 {
            operands.truncate(operands.len() - later);
            flags |= InstFlags::UNPRINTABLE;
        }
        let operands = self.operands.of(operands);
        let result_count = number(instruction.operands.result_count);
        let flags = self.flags.name(flags, |flags| {
            let names = flags.iter_names().map(|(name, _)| names::ident(name));
            quote!(InstFlags::empty() #(.union(InstFlags::#names))*)
        });
        let target_flags = instruction.record.int("TSFlags").unwrap_or(0);
        let target_flags = Literal::u64_unsuffixed(target_flags.cast_unsigned());
        let uses = self.registers.of(behavior.implicit[id].uses.to_vec());
        let defs = self.registers.of(behavior.implicit[id].defs.to_vec());
        let asm = instruction.asm.iter().map(|piece| match *piece {
            Piece::Text(ref text) => {
                let text = self.texts.of(text);
                quote!(Text(#text))
            }
            Piece::Operand(range) if is_spelled(self.analysis, id, range) => {
                let position = number(range.first);
                quote!(Piece::Spelled(#position))
            }
            Piece::Operand(range) => {
                self.printed.name(range, |_| printed(self.analysis, range)).into_token_stream()
            }
        });
        let asm = self.pieces.add(asm);
        quote!(InstRow {
            name: #name, operands: #operands, defs: #result_count, flags: #flags,
            target_flags: #target_flags, implicit_uses: #uses, implicit_defs: #defs,
            asm: #asm
        })
    }
}

fn operand_infos(model: &Model<'_>, instruction: &Instruction<'_>) -> Vec<OperandInfo> {
    let operands = &model.operands;
    let kinds = instruction.operands.machine_operands(operands).map(|(_, kind)| kind);
    let untied = kinds.map(|kind| OperandInfo { class: operands.kinds[kind].class, tied_to: None });
    let mut infos: Vec<_> = untied.collect();
    for tie in &instruction.ties {
        infos[tie.input].tied_to = Some(tie.result);
    }
    infos
}

/// The defaults of the operands that selection leaves out of an instruction, the last one first.
pub fn later_defaults(Analysis { model, cpu, .. }: &Analysis<'_>, id: InstructionId) -> Vec<i64> {
    let operands = model.instructions[id].operands.all.iter().rev();
    let records = operands.map(|operand| model.operands.kinds[operand.kind].record);
    records
        .take_while(|it| cpu.is_none() && it.is_a("FilledLater"))
        .map_while(|it| it.int("Usual"))
        .collect()
}

/// Whether the assembler writes an operand's numbers in a way of their own.
fn is_spelled(analysis: &Analysis<'_>, id: InstructionId, range: OperandRange) -> bool {
    let kind = analysis.isa.as_ref().map(|isa| isa.forms[id].kinds[range.first]);
    let Some(Kind::Number(numbers)) = kind else { return false };
    let is_plain = numbers.writing() == Writing::Decimal && numbers.spellings().is_empty();
    !is_plain && analysis.model.operands.kinds[range.kind].print_method.is_none()
}

/// The engine's `Piece` that prints an operand.
fn printed(analysis: &Analysis<'_>, range: OperandRange) -> TokenStream {
    let kind = &analysis.model.operands.kinds[range.kind];
    let name = kind.print_method.map(names::method);
    let first = number(range.first);
    let count = number(kind.width());
    match analysis.numbering.print_methods.iter().find(|(_, it)| Some(&it.name) == name.as_ref()) {
        None => quote!(Piece::Operand(#first)),
        Some((hook, _)) => quote!(Piece::Method { method: #hook, first: #first, count: #count }),
    }
}
