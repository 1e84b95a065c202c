//! The little that a `Cpu` leaves to Rust, and the [`Target`] that the engine makes of it.

use tablewright_ir::{DataLayout, Error, Line, Operation, Result, Type, Value};

use super::write;
use crate::constraints::Codes;
use crate::machine::{MachineFunction, Operand, Printer};
use crate::tables::cpu::CpuInfo;
use crate::tables::{ClassId, Features};
use crate::{Builder, Hooks, Lowering, Target, Unit};

/// A back end whose description has a `Cpu` record. Implement this in place of [`Target`] and
/// [`Lowering`]. No method is required.
pub trait Cpu: Hooks + Clone + Send {
    /// The features of the processor, for a description that has encodings. By default they are
    /// those of its first `Processor`.
    fn features(&self) -> Features {
        self.tables().processors.first().map(|processor| processor.features).unwrap_or_default()
    }

    /// Looks the module over, and writes the directives that open it.
    fn open_module(&mut self, _unit: &Unit<'_>, _out: &mut String) -> Result<()> {
        Ok(())
    }

    /// Writes inline assembly's `${0:modifier}`, or answers that it has no such modifier. The
    /// engine knows `c` and `n`.
    fn print_asm_operand(
        &self,
        _operand: Operand,
        _modifier: &str,
        _printer: &mut Printer<'_>,
    ) -> bool {
        false
    }

    /// As [`Lowering::lower`].
    fn lower_operation(
        &self,
        _builder: &mut Builder<'_>,
        _operation: Operation,
        _operands: &[Value],
    ) -> Option<Value> {
        None
    }
}

fn info(cpu: &impl Cpu) -> &'static CpuInfo {
    cpu.tables().cpu.expect("the description of a type that implements `Cpu` has a `Cpu` record")
}

impl<T: Cpu> Lowering for T {
    fn lower_parameter(&self, _: &mut Builder<'_>, _: usize) -> Value {
        unreachable!("a `Cpu`'s parameters follow its calling convention")
    }

    fn lower(
        &self,
        builder: &mut Builder<'_>,
        operation: Operation,
        operands: &[Value],
    ) -> Option<Value> {
        self.lower_operation(builder, operation, operands)
    }
}

impl<T: Cpu> Target for T {
    fn data_layout(&self) -> DataLayout {
        info(self).layout()
    }

    fn begin_module(&mut self, unit: &Unit<'_>, out: &mut String) -> Result<()> {
        let stated = Some(info(self).data_layout).filter(|text| !text.is_empty());
        if let Some(Err(problem)) = stated.map(str::parse::<DataLayout>) {
            return Err(Error::new(
                Line::default(),
                format_args!("the `DataLayout` of the `Cpu` is wrong: {problem}"),
            ));
        }
        self.open_module(unit, out)?;
        for (_, line) in &unit.module.module_asm {
            out.extend([line, "\n"]);
        }
        Ok(())
    }

    fn emit_function(
        &mut self,
        unit: &Unit<'_>,
        code: &mut MachineFunction,
        out: &mut String,
    ) -> Result<()> {
        let mut known = std::mem::take(&mut code.known_lines);
        known.prepare(self.features());
        let outcome =
            write::function(self, info(self), &mut known, Printer::new(unit.module, code, out));
        code.known_lines = known;
        outcome
    }

    fn declare_symbols(&mut self, unit: &Unit<'_>, out: &mut String) -> Result<()> {
        write::imports(unit, out)
    }

    fn end_module(&mut self, unit: &Unit<'_>, out: &mut String) -> Result<()> {
        write::data(unit, info(self), out)
    }

    fn print_modified_operand(
        &self,
        operand: Operand,
        modifier: &str,
        printer: &mut Printer<'_>,
    ) -> bool {
        match (modifier, operand) {
            _ if self.print_asm_operand(operand, modifier, printer) => {}
            ("c", Operand::Int(_) | Operand::Address { .. }) => printer.plain_operand(operand),
            ("n", Operand::Int(number)) => printer.int(number.wrapping_neg()),
            _ => return false,
        }
        true
    }

    fn constraint_class(&self, constraint: &str, ty: Type) -> Option<ClassId> {
        Codes(constraint).class(self.tables(), ty)
    }
}
