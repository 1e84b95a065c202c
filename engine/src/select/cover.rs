//! Covers a function with rules, walking backwards so that a value that every user has folded
//! needs no rule of its own.

use tablewright_ir::{Attr, Block, EntityRef, Function, Op, Operation, Result};
use tablewright_ir::{Type, TypeKind, Value};

use super::liveness::is_observable;
use super::matcher::Matcher;
use super::{Context, Jumps, Layout, mismatch, registers};
use crate::Matched;
use crate::buffers::refill;
use crate::machine::Operand;
use crate::tables::{Opcode, RuleId, Source};

/// One piece of the machine code to come.
#[derive(Clone, Copy)]
pub(super) enum Tile {
    Rule(Match),
    Phi(Value),
    InlineAsm(Value),
    /// An instruction of a `Cpu` that is a `COPY`, whatever its rules are.
    Copy(Value),
    /// What follows in the block is its terminator.
    Terminator(Block),
    EndOfBlock(Block),
}

/// A rule that applies.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub root: Value,
    pub rule: RuleId,
    /// Where the operands of its instructions start among the machine function's. Those that are to
    /// be registers do not have them yet.
    pub first_operand: u32,
}

/// How an instruction takes a matched value. What it cannot take as it stands goes in a register.
#[derive(Clone, Copy)]
enum Form {
    Register,
    RegisterOrImmediate,
    Direct,
}

#[derive(Default)]
pub(super) struct Cover {
    /// The tiles, last first.
    pub tiles: Vec<Tile>,
    /// For each block in order, the `br` that ends it, unless it falls through or has none.
    jumps: Vec<Option<Value>>,
    /// Whether each value is wanted in a register.
    is_wanted: Vec<bool>,
    matcher: Matcher,
}

impl Cover {
    /// Decides on the unconditional jumps. A pattern sees only a conditional branch's first
    /// target, so the way to its second is made a `br` of its own, in no block.
    pub(super) fn plan_jumps(&mut self, function: &mut Function, layout: Layout<'_>) {
        self.jumps.clear();
        for (position, &block) in layout.order.iter().enumerate() {
            let next = layout.order.get(position + 1).filter(|_| layout.jumps == Jumps::Needed);
            let target = function.successors(block).next_back();
            let target = target.filter(|to| Some(to) != next && layout.jumps != Jumps::Deferred);
            self.jumps.push(function.last(block).zip(target).map(|(terminator, target)| {
                if function[terminator].op == Op::Br {
                    return terminator;
                }
                function.current_line = function.line(terminator);
                function.add(Operation::new(Op::Br, Type::VOID), &[function.label(target)])
            }));
        }
    }

    /// Appends the rules' operands to `operands`, where their instructions will have them.
    pub(super) fn choose_rules(
        &mut self,
        context: Context<'_>,
        order: &[Block],
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        let function = context.function;
        self.tiles.clear();
        refill(&mut self.is_wanted, function.value_count(), false);
        // A value that goes round a loop is met before the phi that wants it.
        for &phi in &context.liveness.phis {
            function.incoming(phi).for_each(|(source, _)| self.want(function, source));
        }
        // Going on past a failure finds the first in the text, which is the one to report.
        let mut unmatched = None;
        for (position, &block) in order.iter().enumerate().rev() {
            self.tiles.push(Tile::EndOfBlock(block));
            if let Some(jump) = self.jumps[position] {
                unmatched = self.add_rule(&context, jump, operands).err().or(unmatched);
            }
            let mut next = function.last(block);
            while let Some(inst) = next {
                unmatched = self.add_tile(&context, inst, operands).err().or(unmatched);
                if function[inst].op.is_terminator() {
                    self.tiles.push(Tile::Terminator(block));
                }
                next = function.previous(inst);
            }
        }
        unmatched
            .map_or(Ok(()), |first| Err(mismatch::explain(&context, first, function.line(first))))
    }

    /// Fails with the instruction if no rule selects it.
    #[inline]
    fn add_tile(
        &mut self,
        context: &Context<'_>,
        inst: Value,
        operands: &mut Vec<Operand>,
    ) -> Result<(), Value> {
        let operation = &context.function[inst];
        match operation.op {
            Op::Br | Op::Result => {}
            _ if !self.is_wanted[inst.index()]
                && !is_observable(context.unit.module, operation) => {}
            Op::Phi => self.tiles.push(Tile::Phi(inst)),
            Op::InlineAsm => {
                context
                    .function
                    .args(inst)
                    .iter()
                    .for_each(|&arg| self.want(context.function, arg));
                self.tiles.push(Tile::InlineAsm(inst));
            }
            Op::Unreachable if context.tables.cpu.is_some() && context.root(inst).is_none() => {}
            _ if registers::is_copy(context, inst) => {
                let args = context.function.args(inst);
                args.iter().for_each(|&arg| self.want(context.function, arg));
                self.tiles.push(Tile::Copy(inst));
            }
            _ => self.add_rule(context, inst, operands)?,
        }
        Ok(())
    }

    #[inline]
    fn add_rule(
        &mut self,
        context: &Context<'_>,
        root: Value,
        operands: &mut Vec<Operand>,
    ) -> Result<(), Value> {
        let found = self.match_rule(context, root, operands).ok_or(root)?;
        self.tiles.push(Tile::Rule(found));
        Ok(())
    }

    pub(super) fn has_rule(&mut self, context: &Context<'_>, root: Value) -> bool {
        self.matcher.find(context, root).is_some()
    }

    /// Finds the best rule for `root`, and appends the operands of its instructions, or the one that
    /// it forwards.
    pub(super) fn match_rule(
        &mut self,
        context: &Context<'_>,
        root: Value,
        operands: &mut Vec<Operand>,
    ) -> Option<Match> {
        let id = self.matcher.find(context, root)?;
        let rule = &context.tables.rules[id.0 as usize];
        let first_operand = operands.len() as u32;
        for emit in &context.tables[rule.emits] {
            (0..emit.defs.len()).for_each(|_| operands.push(Operand::Undef));
            let uses = context.tables[emit.uses].iter();
            operands.extend(uses.map(|source| self.operand(context, source, emit.opcode)));
        }
        if let Some(slot) = rule.forwards {
            operands.push(self.operand(context, &Source::Register(slot), Opcode::COPY));
        }
        Some(Match { root, rule: id, first_operand })
    }

    #[inline(always)]
    fn operand(&mut self, context: &Context<'_>, source: &Source, user: Opcode) -> Operand {
        let function = context.function;
        let (slot, form) = match *source {
            Source::Register(slot) => (slot, Form::Register),
            Source::RegisterOrImmediate(slot) => (slot, Form::RegisterOrImmediate),
            Source::Direct(slot) => (slot, Form::Direct),
            Source::Cond(slot) => {
                return function[self.matcher.value(slot)]
                    .cond()
                    .map_or(Operand::Undef, Operand::Cond);
            }
            Source::Transform(slot, hook) => {
                return context.target.transform(hook, context.node(self.matcher.value(slot)));
            }
            Source::Temporary(number) => return Operand::Temporary(number),
            Source::Int(int) => return Operand::Int(int),
            Source::FixedCond(cond) => return Operand::Cond(cond),
            Source::Physical(register) => return Operand::Physical(register),
            Source::SubReg(index) => return Operand::SubReg(index),
        };
        let (value, form) = match self.matcher.complex_operand(slot) {
            None => (self.matcher.value(slot), form),
            Some(Matched::Register(value)) => (value, Form::Register),
            Some(Matched::RegisterOrImmediate(value)) => (value, Form::RegisterOrImmediate),
            Some(Matched::Fixed(operand)) => return operand,
        };
        match (form, function[value].op) {
            (Form::RegisterOrImmediate, _) if let Some(operand) = number(function, value) => {
                operand
            }
            (Form::Direct, _) if let Some(operand) = direct(function, value) => operand,
            (_, Op::Undef) if user == Opcode::REG_SEQUENCE => Operand::Undef,
            _ => {
                self.want(function, value);
                Operand::OfValue(value)
            }
        }
    }

    #[inline]
    fn want(&mut self, function: &Function, value: Value) {
        let producer =
            if function[value].op == Op::Result { function.args(value)[0] } else { value };
        self.is_wanted[producer.index()] = true;
    }
}

/// A constant of at most 64 bits, as an immediate.
#[inline]
pub(super) fn number(function: &Function, value: Value) -> Option<Operand> {
    function.bits(value).and_then(|bits| immediate(function[value].ty, bits))
}

fn immediate(ty: Type, bits: u128) -> Option<Operand> {
    match ty.kind() {
        TypeKind::Int(1) => Some(Operand::Int(bits as i64)),
        TypeKind::Int(_) => ty.signed(bits).try_into().ok().map(Operand::Int),
        TypeKind::Float(format) => bits.try_into().ok().map(|bits| Operand::Float(format, bits)),
        _ => None,
    }
}

/// A constant, symbol, stack slot or label, as an operand.
#[inline]
pub(super) fn direct(function: &Function, value: Value) -> Option<Operand> {
    match function[value].attr {
        Attr::Symbol(symbol) => Some(Operand::Symbol(symbol)),
        Attr::Slot(slot) => Some(Operand::Slot(slot)),
        Attr::Block(block) => Some(Operand::Block(block)),
        Attr::JumpTable(_) | Attr::Routine(_) => Operand::address_of(function, value),
        _ => number(function, value),
    }
}
