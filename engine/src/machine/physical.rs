//! Keeps what the engine adds from coming between an instruction that writes a physical register
//! and one that reads it.
//!
//! A register carries a value between the instructions of one rule, and from one of the target's
//! nodes to a later one in the block, or to the block's branch. Constants and copies move to before
//! such a span. If something that stays in it writes the register, that is an error.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};
use tablewright_ir::{Error, Result};

use super::{MachineFunction, MachineInst, Marks, Operand, VirtReg};
use crate::tables::{InstFlags, Opcode, PhysReg, Tables};

/// The way of a value through a physical register. Positions are in the block.
struct Span {
    register: PhysReg,
    writer: usize,
    reader: usize,
    is_within_rule: bool,
    overwriter: Option<usize>,
}

/// Where a register was last written.
#[derive(Clone, Copy, Default)]
struct Writes {
    /// By anything, if only in passing.
    any: Option<usize>,
    /// By something other than a constant, or a copy that writes it in passing.
    deliberate: Option<usize>,
    by_node: Option<usize>,
}

/// Moves constants and copies out of the spans of physical registers.
pub(crate) fn protect(code: &mut MachineFunction) -> Result<()> {
    if !code.writes_implicitly {
        return Ok(());
    }
    for position in 0..code.blocks.len() {
        let block = code.blocks[position].insts.clone();
        let mut all = spans(code, &code.insts[block.clone()]);
        all.retain(|span| span.is_within_rule || span.overwriter.is_some());
        if all.is_empty() {
            continue;
        }
        for range in merged(all) {
            hoist(code, block.start + range.start()..=block.start + range.end());
        }
        let insts = &code.insts[block];
        spans(code, insts).iter().try_for_each(|span| require_intact(code, insts, span))?;
    }
    Ok(())
}

fn spans(code: &MachineFunction, insts: &[MachineInst]) -> Vec<Span> {
    let mut writes = FxHashMap::<PhysReg, Writes>::default();
    let mut spans = Vec::new();
    let mut rule_start = 0;
    for (position, &inst) in insts.iter().enumerate() {
        if inst.marks.contains(Marks::STARTS_RULE) {
            rule_start = position;
        }
        let info = code.info(inst);
        for register in physical(code.uses(inst)).chain(info.implicit_uses().iter().copied()) {
            for_each_unit(code.tables, register, &mut |unit| {
                let last = writes.get(&unit).copied().unwrap_or_default();
                let own = last.deliberate.filter(|&writer| writer >= rule_start);
                let handed = last.by_node.filter(|&writer| hands_over(code, insts[writer], inst));
                if let Some(writer) = own.or(handed) {
                    spans.push(Span {
                        register,
                        writer,
                        reader: position,
                        is_within_rule: own.is_some(),
                        overwriter: last.any.filter(|&last| last > writer),
                    });
                }
            });
        }
        let mut note = |register, is_deliberate: bool| {
            for_each_unit(code.tables, register, &mut |unit| {
                let last = writes.entry(unit).or_default();
                last.any = Some(position);
                if is_deliberate {
                    last.deliberate = Some(position);
                }
                if is_deliberate && inst.marks.contains(Marks::OF_NODE) {
                    last.by_node = Some(position);
                }
            });
        };
        if inst.opcode == Opcode::COPY {
            code.tables.copies.clobbers.iter().for_each(|&register| note(register, false));
        }
        for register in physical(code.defs(inst)).chain(info.implicit_defs().iter().copied()) {
            note(register, !inst.marks.contains(Marks::CONSTANT));
        }
    }
    spans
}

/// Whether `reader` wants what `writer`, of a node before it, left in a register. A call or a return
/// may list registers that hold nothing this time, and that an earlier call only destroyed.
fn hands_over(code: &MachineFunction, writer: MachineInst, reader: MachineInst) -> bool {
    let is_leftover = code.info(writer).flags.contains(InstFlags::CALL)
        && code.info(reader).flags.intersects(InstFlags::CALL | InstFlags::RETURN);
    reader.marks.intersects(Marks::OF_NODE | Marks::ENDS_BLOCK) && !is_leftover
}

fn physical(operands: &[Operand]) -> impl Iterator<Item = PhysReg> {
    operands.iter().filter_map(|operand| match *operand {
        Operand::Physical(register) => Some(register),
        _ => None,
    })
}

/// Visits a register's smallest parts. Two registers overlap if they share one.
fn for_each_unit(tables: &'static Tables, register: PhysReg, visit: &mut impl FnMut(PhysReg)) {
    if tables.register(register).sub_registers.is_empty() {
        return visit(register);
    }
    // Parts may share parts, so that there are very many ways down to one unit.
    let mut seen = FxHashSet::default();
    let mut pending = vec![register];
    while let Some(register) = pending.pop() {
        match tables.register(register).sub_registers {
            [] => visit(register),
            parts => {
                let parts = parts.iter().rev().map(|&(_, part)| part);
                pending.extend(parts.filter(|&part| seen.insert(part)));
            }
        }
    }
}

/// The stretches that overlapping spans cover. Just before each, none of them is open.
fn merged(mut spans: Vec<Span>) -> Vec<RangeInclusive<usize>> {
    spans.sort_unstable_by_key(|span| span.writer);
    let mut ranges: Vec<RangeInclusive<usize>> = Vec::new();
    for Span { writer, reader, .. } in spans {
        match ranges.last_mut() {
            Some(last) if writer <= *last.end() => *last = *last.start()..=reader.max(*last.end()),
            _ => ranges.push(writer..=reader),
        }
    }
    ranges
}

/// Moves the constants and copies of a stretch to its front, as far as their operands allow.
fn hoist(code: &mut MachineFunction, range: RangeInclusive<usize>) {
    let (mut moved, mut stayed) = (Vec::new(), Vec::new());
    let mut written = FxHashSet::<VirtReg>::default();
    let mut named = FxHashSet::<VirtReg>::default();
    for &inst in &code.insts[range.clone()] {
        let is_filler = (inst.opcode == Opcode::COPY || inst.marks.contains(Marks::CONSTANT))
            && physical(code.operands(inst)).next().is_none();
        let is_free = virtuals(code.uses(inst)).all(|register| !written.contains(&register))
            && virtuals(code.defs(inst)).all(|register| !named.contains(&register));
        if is_filler && is_free {
            moved.push(inst);
        } else {
            stayed.push(inst);
            written.extend(virtuals(code.defs(inst)));
            named.extend(virtuals(code.operands(inst)));
        }
    }
    moved.append(&mut stayed);
    code.insts[range].copy_from_slice(&moved);
}

fn virtuals(operands: &[Operand]) -> impl Iterator<Item = VirtReg> {
    operands.iter().filter_map(|operand| operand.as_virtual())
}

fn require_intact(code: &MachineFunction, insts: &[MachineInst], span: &Span) -> Result<()> {
    let Some(overwriter) = span.overwriter else { return Ok(()) };
    let register = code.tables.register(span.register).asm_name;
    let [writer, reader] = [span.writer, span.reader].map(|at| code.info(insts[at]).name());
    let culprit = match insts[overwriter].opcode {
        Opcode::COPY => "a copy".to_owned(),
        _ => format!("`{}`", code.info(insts[overwriter]).name()),
    };
    let error = Error::new(
        insts[span.reader].line,
        format_args!("{culprit} would overwrite `{register}` between `{writer}` and `{reader}`"),
    );
    let line = insts[overwriter].line.0;
    Err(error.with_note(format_args!("it is for line {line}, and cannot go before `{writer}`")))
}
