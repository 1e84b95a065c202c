//! The complex patterns and print methods that the `.td` files name.

use tablewright_engine::ir::{EntityRef, FloatFormat, Signature, SignatureId};
use tablewright_engine::machine::{Operand, Printer};
use tablewright_engine::{Matched, Node};

use crate::abi::ParamName;
use crate::address::base_of;
use crate::generated::Description;
use crate::module::names::{LABEL_PREFIX, SLOT_PREFIX};
use crate::qualifiers::Qualifiers;
use crate::{Ptx, choice};

impl Description for Ptx {
    fn select_base(&self, base: Node<'_>, access: Node<'_>) -> Option<[Matched; 1]> {
        Some([base_of(base, access)])
    }

    fn select_register_base(&self, base: Node<'_>, access: Node<'_>) -> Option<[Matched; 1]> {
        self.select_base(base, access).filter(|it| matches!(it, [Matched::Register(_)]))
    }

    fn select_named_base(&self, base: Node<'_>, access: Node<'_>) -> Option<[Matched; 1]> {
        self.select_base(base, access).filter(|it| matches!(it, [Matched::Fixed(_)]))
    }

    fn select_base_and_qualifiers(&self, base: Node<'_>, access: Node<'_>) -> Option<[Matched; 2]> {
        Some([base_of(base, access), Matched::Fixed(self.qualifiers(access.operation()).operand())])
    }

    fn select_register(&self, node: Node<'_>, _: Node<'_>) -> Option<[Matched; 1]> {
        Some([Matched::Register(node.value())])
    }

    fn print_mem_operand(&self, [base, offset]: [Operand; 2], printer: &mut Printer<'_>) {
        self.print_base([base], printer);
        self.print_offset([offset], printer);
    }

    fn print_base(&self, [base]: [Operand; 1], printer: &mut Printer<'_>) {
        match base {
            // An absolute address is always in a register, so a number stands for a parameter.
            Operand::Int(_) => self.print_param_operand([base], printer),
            _ => self.write_operand(base, printer),
        }
    }

    fn print_offset(&self, [offset]: [Operand; 1], printer: &mut Printer<'_>) {
        print_unless_zero("+", offset, printer);
    }

    fn print_part_offset(&self, [part]: [Operand; 1], printer: &mut Printer<'_>) {
        print_unless_zero("_", part, printer);
    }

    fn print_qualifiers(&self, [qualifiers]: [Operand; 1], printer: &mut Printer<'_>) {
        Qualifiers::print(qualifiers, printer);
    }

    fn print_choice(&self, [picked]: [Operand; 1], printer: &mut Printer<'_>) {
        printer.text(choice::text(number(picked)));
    }

    fn print_unsigned16(&self, [int]: [Operand; 1], printer: &mut Printer<'_>) {
        printer.int(number(int) & 0xffff);
    }

    fn print_param_operand(&self, [name]: [Operand; 1], printer: &mut Printer<'_>) {
        ParamName::from_number(number(name)).write(printer.out);
    }

    fn print_call_declarations(&self, [id]: [Operand; 1], printer: &mut Printer<'_>) {
        self.write_call_declarations(printer.module, signature(id, printer), printer.out);
    }

    fn print_call_result(&self, [id]: [Operand; 1], printer: &mut Printer<'_>) {
        self.write_call_result(printer.module, signature(id, printer), printer.out);
    }

    fn print_call_arguments(&self, [id]: [Operand; 1], printer: &mut Printer<'_>) {
        self.write_call_arguments(printer.module, signature(id, printer), printer.out);
    }

    fn print_call_prototype(&self, [id]: [Operand; 1], printer: &mut Printer<'_>) {
        self.write_prototype(printer.module, signature(id, printer), printer.out);
    }
}

impl Ptx {
    #[inline]
    pub(crate) fn write_operand(&self, operand: Operand, printer: &mut Printer<'_>) {
        match operand {
            Operand::Virtual(register) => printer.virtual_register(register),
            _ => self.write_constant(operand, printer),
        }
    }

    #[inline(never)]
    fn write_constant(&self, operand: Operand, printer: &mut Printer<'_>) {
        match operand {
            Operand::Int(int) => printer.int(int),
            Operand::Float(format, bits) => {
                printer.text(match format {
                    FloatFormat::Single => "0f",
                    FloatFormat::Double => "0d",
                    _ => "0x",
                });
                printer.hex(bits, format.bits() / 4);
            }
            Operand::Block(block) => {
                printer.text(LABEL_PREFIX);
                printer.int(block.index() as i64);
            }
            Operand::Slot(slot) => {
                printer.text(SLOT_PREFIX);
                printer.int(slot.index() as i64);
            }
            Operand::Symbol(symbol) => printer.text(self.names.get(printer.module, symbol)),
            _ => printer.plain_operand(operand),
        }
    }
}

fn number(operand: Operand) -> i64 {
    operand.as_int().expect("the pattern matched a number")
}

fn signature<'a>(id: Operand, printer: &Printer<'a>) -> &'a Signature {
    &printer.module.signatures[SignatureId::new(number(id) as usize)]
}

fn print_unless_zero(separator: &str, int: Operand, printer: &mut Printer<'_>) {
    if int != Operand::Int(0) {
        printer.text(separator);
        printer.int(number(int));
    }
}
