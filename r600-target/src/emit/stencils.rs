//! The lines of ALU instructions, with holes for their registers.
//!
//! Such an instruction has up to thirteen fields, and a kernel uses few of their combinations. So the
//! generated printer writes each combination once, and its line is copied from then on.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tablewright_engine::machine::{Operand, Printer};
use tablewright_engine::tables::PhysReg;

use super::int;
use crate::R600;
use crate::generated::{Inst, TABLES, class};
use crate::isa::{self, Traits};

/// The value of `Updates` that says so.
const UPDATES_MASK: i64 = 1;

/// All of an ALU instruction but its registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub opcode: Inst,
    pub is_last: bool,
    pub bank_swizzle: u8,
    pub updates_mask: bool,
    pub writes: bool,
    /// Two bits for each source: whether it is negated, and above that whether it is made absolute.
    pub modifiers: u8,
}

/// The registers of the destination and of the sources. One that is missing may be any.
pub type Registers = [PhysReg; 4];

#[derive(Default)]
pub struct Stencils {
    /// Each is a range of `parts`.
    by_form: FxHashMap<Form, Range<usize>>,
    /// Some text, and the position among the [`Registers`] of the one that follows it.
    parts: Vec<(Box<str>, Option<usize>)>,
}

impl Stencils {
    #[inline]
    pub fn write(&mut self, target: &R600, form: Form, registers: Registers, to: &mut Printer) {
        let known = self.by_form.get(&form).cloned();
        let parts = known.unwrap_or_else(|| self.cut(target, form, to));
        for (text, hole) in &self.parts[parts] {
            to.out.push_str(text);
            if let Some(hole) = *hole {
                to.out.push_str(TABLES.register(registers[hole]).asm_name);
            }
        }
    }

    /// Prints the form with registers that no instruction names, and cuts those out.
    #[cold]
    fn cut(&mut self, target: &R600, form: Form, printer: &Printer) -> Range<usize> {
        let stand_ins: Registers = std::array::from_fn(|at| isa::members(class::R600_CReg32)[at]);
        let mut line = String::from("\t");
        Printer::new(printer.module, printer.code, &mut line).with_operands(
            target,
            form.opcode,
            &form.operands(stand_ins),
        );
        line.push('\n');
        let names = stand_ins.map(|register| TABLES.register(register).asm_name);
        let first = self.parts.len();
        let mut rest = line.as_str();
        while let Some((at, hole)) = (0..rest.len()).find_map(|at| {
            let is_here = |name: &&str| name.bytes().eq(rest.bytes().skip(at).take(name.len()));
            Some((at, names.iter().position(is_here)?))
        }) {
            self.parts.push((rest[..at].into(), Some(hole)));
            rest = &rest[at + names[hole].len()..];
        }
        self.parts.push((rest.into(), None));
        self.by_form.insert(form, first..self.parts.len());
        first..self.parts.len()
    }
}

impl Form {
    /// In the order of `GroupInst` in Groups.td.
    fn operands(self, registers: Registers) -> Vec<Operand> {
        let Self { opcode, is_last, bank_swizzle, updates_mask, writes, modifiers } = self;
        let first = usize::from(TABLES.instruction(opcode.opcode()).defs == 0);
        let sources = Traits::of(opcode).source_count();
        let registers = registers[first..=sources].iter().map(|&register| register.into());
        let updates = if updates_mask { UPDATES_MASK } else { 0 };
        let fields = [is_last.into(), bank_swizzle.into(), updates, writes.into(), 0, 0, 0];
        let modifiers = (0..2 * sources).map(|bit| int(modifiers >> bit & 1));
        registers.chain(fields.map(Operand::Int)).chain(modifiers).collect()
    }
}
