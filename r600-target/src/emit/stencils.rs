//! The lines of an ALU clause, from stencils that have holes for the registers.
//!
//! An ALU instruction has up to thirteen fields, and a kernel uses few of their combinations. So the
//! generated printer writes each combination once, and its line is copied from then on.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tablewright_engine::machine::{Operand, Printer};
use tablewright_engine::tables::PhysReg;

use super::int;
use super::snippet::Snippet;
use crate::R600;
use crate::generated::{Inst, TABLES, class};
use crate::isa::{self, Traits};

/// A back end that is used for module after module forgets its literals beyond this many lines.
const MOST_LITERAL_LINES: usize = 1 << 14;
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
    parts: Vec<(Snippet, Option<u8>)>,
    /// By register. Each is empty until it is needed.
    names: Vec<Snippet>,
    /// The lines of literals that are numbers.
    literals: FxHashMap<[i64; 2], String>,
    /// What has been written since the last flush.
    text: Vec<u8>,
}

impl Stencils {
    #[inline]
    pub fn instruction(
        &mut self,
        target: &R600,
        form: Form,
        registers: Registers,
        printer: &Printer,
    ) {
        let known = self.by_form.get(&form).cloned();
        let parts = known.unwrap_or_else(|| self.cut(target, form, printer));
        for (text, hole) in &self.parts[parts] {
            text.append_to(&mut self.text);
            if let Some(hole) = *hole {
                let register = registers[usize::from(hole)];
                let name = &mut self.names[usize::from(register.0)];
                if name.is_empty() {
                    *name = Snippet::new(TABLES.register(register).asm_name.as_bytes());
                }
                name.append_to(&mut self.text);
            }
        }
    }

    pub fn literals(&mut self, target: &R600, pair: [Operand; 2], printer: &Printer) {
        let print = || line(target, Inst::LITERALS, &pair, printer);
        let [Operand::Int(first), Operand::Int(second)] = pair else {
            return self.text.extend(print().bytes());
        };
        if self.literals.len() > MOST_LITERAL_LINES {
            self.literals.clear();
        }
        let known = self.literals.entry([first, second]).or_insert_with(print);
        self.text.extend_from_slice(known.as_bytes());
    }

    pub fn flush(&mut self, printer: &mut Printer) {
        printer.text(str::from_utf8(&self.text).expect("it is made of whole lines"));
        self.text.clear();
    }

    /// Prints the form with registers that no instruction names, and cuts those out.
    #[cold]
    fn cut(&mut self, target: &R600, form: Form, printer: &Printer) -> Range<usize> {
        let stand_ins: Registers = std::array::from_fn(|at| isa::members(class::R600_CReg32)[at]);
        let line = line(target, form.opcode, &form.operands(stand_ins), printer);
        let names = stand_ins.map(|register| TABLES.register(register).asm_name.as_bytes());
        let first = self.parts.len();
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            let hole_at = |at: usize| {
                names.iter().position(|name| name.iter().eq(rest[at..].iter().take(name.len())))
            };
            let most = rest.len().min(Snippet::BYTES);
            let length = (0..most).find(|&at| hole_at(at).is_some()).unwrap_or(most);
            let hole = hole_at(length);
            self.parts.push((Snippet::new(&rest[..length]), hole.map(|hole| hole as u8)));
            rest = &rest[length + hole.map_or(0, |hole| names[hole].len())..];
        }
        self.names.resize(TABLES.registers.len(), Snippet::default());
        self.by_form.insert(form, first..self.parts.len());
        first..self.parts.len()
    }
}

/// What the generated printer makes of an instruction.
fn line(target: &R600, opcode: Inst, operands: &[Operand], printer: &Printer) -> String {
    const USUAL_BYTES: usize = 64;
    let mut line = String::with_capacity(USUAL_BYTES);
    line.push('\t');
    Printer::new(printer.module, printer.code, &mut line).with_operands(target, opcode, operands);
    line.push('\n');
    line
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
