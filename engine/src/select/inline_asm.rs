//! Inline assembly: its constraints say where each operand goes.

use smallvec::SmallVec;
use tablewright_ir::{Attr, Error, Op, Result, Value};

use super::cover::direct;
use super::emit::Emitter;
use super::matcher::result_count;
use crate::constraints::{Codes, Constraints, Role};
use crate::machine::{Marks, Operand};
use crate::tables::{ClassId, Opcode};

impl Emitter<'_, '_> {
    pub(super) fn inline_asm(&mut self, inst: Value) -> Result<()> {
        let (function, tables) = (self.context.function, self.context.tables);
        self.line = function.line(inst);
        let Attr::Asm(asm) = function[inst].attr else { return Err(self.mismatched_asm()) };
        let constraints = Constraints::of(&self.context.unit.module.asms[asm].constraints);
        let Constraints { results, arguments, clobbers, .. } = &constraints;
        let is_unserved =
            |codes: &&Codes<'_>| codes.is_indirect() && codes.memory(tables).is_none();
        if let Some(&indirect) = arguments.iter().find(is_unserved) {
            return Err(self.bad_constraint(indirect, "is not supported: it names memory"));
        }
        if (results.len(), arguments.len())
            != (result_count(&self.context, inst), function.args(inst).len())
        {
            return Err(self.mismatched_asm());
        }
        for (&codes, result) in results.iter().zip(function.results(inst)) {
            let class = self.constraint_class(codes, result)?;
            let named = codes.fixed_register(tables).map(Operand::from);
            self.buffers
                .operands
                .push(named.unwrap_or_else(|| self.code.new_register(class).into()));
        }
        self.buffers.operands.push(Operand::Asm(asm));
        for (&codes, &input) in arguments.iter().zip(function.args(inst)) {
            let operand = self.asm_input(&constraints, codes, input)?;
            self.buffers.operands.push(operand);
        }
        let clobbered = clobbers.iter().filter_map(|codes| codes.register(tables));
        self.buffers.operands.extend(clobbered.map(Operand::Clobbered));
        let outputs = SmallVec::<[_; 8]>::from_slice(&self.buffers.operands[..results.len()]);
        self.finish_instruction(Opcode::INLINEASM);
        if results.iter().any(|codes| codes.is_early_clobber()) {
            self.mark_last(Marks::EARLY_CLOBBER);
        }
        for (output, result) in outputs.into_iter().zip(function.results(inst)) {
            let class = self.class_of(result)?;
            let register = match output {
                Operand::Virtual(register) => self.in_class(register, class),
                named => self.copy(named, class),
            };
            self.define(result, register);
        }
        Ok(())
    }

    fn asm_input(
        &mut self,
        all: &Constraints<'_>,
        codes: Codes<'_>,
        input: Value,
    ) -> Result<Operand> {
        let tables = self.context.tables;
        let place = match all.tie(codes) {
            Some(Role::Result(output)) => self.buffers.operands[output],
            // The value is in the output's memory by now, and this is that address.
            Some(Role::Argument(_)) => return Ok(self.register(input)?.into()),
            None if codes.is_indirect() => return Ok(self.register(input)?.into()),
            None if let Some(constant) = self.asm_constant(input)
                && codes.takes(tables, constant) =>
            {
                return Ok(constant);
            }
            None => {
                let class = self.constraint_class(codes, input)?;
                let Some(named) = codes.fixed_register(tables) else {
                    let register = self.register(input)?;
                    return Ok(self.in_class(register, class).into());
                };
                named.into()
            }
        };
        // C names a register with no value to read what it holds, which may be a thread's pointer.
        if place.as_physical().is_some() && self.context.function[input].op == Op::Undef {
            self.code.emit(Opcode::IMPLICIT_DEF, self.line, &[place]);
            return Ok(place);
        }
        let source = self.register(input)?;
        self.code.emit(Opcode::COPY, self.line, &[place, source.into()]);
        Ok(place)
    }

    fn asm_constant(&self, input: Value) -> Option<Operand> {
        let function = self.context.function;
        if self.context.tables.cpu.is_none() {
            return direct(function, input);
        }
        match Operand::address_of(function, input) {
            Some(address) => address.slot().is_none().then_some(address),
            None => direct(function, input),
        }
    }

    /// The class for the first of a constraint's alternatives that the target knows.
    fn constraint_class(&self, codes: Codes<'_>, value: Value) -> Result<ClassId> {
        let ty = self.context.ty(value);
        let class =
            codes.alternatives().find_map(|code| self.context.target.constraint_class(code, ty));
        class.ok_or_else(|| match codes.takes_constants(self.context.tables) {
            true if self.asm_constant(value).is_some() => {
                self.bad_constraint(codes, "does not take this constant")
            }
            true => self.bad_constraint(codes, "needs a constant"),
            false => self.bad_constraint(codes, &format!("cannot hold `{ty}` on this target")),
        })
    }

    fn bad_constraint(&self, Codes(constraint): Codes<'_>, why: &str) -> Error {
        Error::new(self.line, format_args!("the inline assembly constraint `{constraint}` {why}"))
    }

    fn mismatched_asm(&self) -> Error {
        Error::new(self.line, "the inline assembly needs one register's worth for each constraint")
    }
}
