//! Writes an instruction as text.

use std::fmt::Write;

use crate::instruction::{Instruction, Operand, Operands, Register, Symbolic};
use crate::rules::{Unknowns, Values, bind};
use crate::tables::{Features, Form, Kind, Numbers, Piece, Tables, Written};

/// Gives the text of an expression.
pub type Expressions<'e> = &'e dyn Fn(Symbolic) -> &'e str;

pub struct Printer<'p> {
    pub tables: &'static Tables,
    pub expressions: Expressions<'p>,
    pub out: &'p mut String,
}

impl Printer<'_> {
    /// By the best alias that fits, if one does.
    pub fn by_alias(&mut self, features: Features, instruction: &Instruction) {
        let tables = self.tables;
        let aliases = tables.instruction(instruction.opcode).printed_as.iter();
        let mut aliases = aliases.map(|&alias| &tables.aliases[usize::from(alias)]);
        let found = aliases.find_map(|alias| {
            let (args, kinds) = (alias.result.args.get(tables), alias.variables.get(tables));
            let bound = bind(args, kinds, &instruction.operands, Unknowns::Refused)?;
            let values: Operands =
                (0..kinds.len() as u8).map(|it| bound.of(it)).collect::<Option<_>>()?;
            features.meet(alias.needs).then_some((alias.text.get(tables), kinds, values))
        });
        match found {
            Some((text, kinds, values)) => self.pieces(text, kinds, &values),
            None => self.plainly(instruction),
        }
    }

    pub fn plainly(&mut self, instruction: &Instruction) {
        let info = self.tables.instruction(instruction.opcode);
        self.pieces(info.text, info.kinds, &instruction.operands);
    }

    #[inline]
    fn pieces(&mut self, text: &[Piece], kinds: &[&Kind], operands: &[Operand]) {
        for piece in text {
            match *piece {
                Piece::Text(text) => self.out.push_str(text.get(self.tables)),
                Piece::Operand(at) => {
                    self.operand(kinds[usize::from(at)], operands[usize::from(at)])
                }
            }
        }
    }

    #[inline]
    pub fn operand(&mut self, kind: &Kind, operand: Operand) {
        match (operand, kind) {
            (Operand::Register(register), _) => {
                self.out.push_str(self.tables.register_name(register));
            }
            (Operand::Number(number), Kind::Number(numbers)) => {
                write_number(numbers, number, self.out)
            }
            (Operand::Number(number), _) => write_decimal(number, self.out),
            (Operand::Symbolic(symbolic), _) => self.symbolic(kind, symbolic),
        }
    }

    fn symbolic(&mut self, kind: &Kind, symbolic: Symbolic) {
        let text = (self.expressions)(symbolic);
        match (kind, symbolic.modifier) {
            (_, Some(modifier)) => {
                self.out.extend([self.tables.modifier(modifier).spelling, "(", text, ")"]);
            }
            (Kind::Number(Numbers { form: Form::Custom(notation), .. }), _) => {
                notation.write(Written::Expression(text), self.out);
            }
            _ => self.out.push_str(text),
        }
    }
}

#[inline]
pub fn write_number(numbers: &Numbers, number: i64, out: &mut String) {
    match (numbers.spelling(number), numbers.form) {
        (Some(spelling), _) => out.push_str(spelling),
        (None, Form::Custom(notation)) => notation.write(Written::Number(number), out),
        (None, Form::Hexadecimal) => {
            let sign = if number < 0 { "-" } else { "" };
            _ = write!(out, "{sign}{:#x}", number.unsigned_abs());
        }
        (None, Form::Decimal | Form::Never | Form::Address) => write_decimal(number, out),
    }
}

#[inline]
pub fn write_decimal(number: i64, out: &mut String) {
    out.push_str(itoa::Buffer::new().format(number));
}

/// What an operand takes, in words that complete "`addi` takes ...".
pub fn describe(tables: &Tables, kind: &Kind) -> String {
    match kind {
        Kind::Register(class) => {
            let names = class.members.iter().map(|&it| tables.register_name(Register(it)));
            match class.members {
                [_] => listed(names),
                _ => format!("a register of {} ({})", class.name, listed(names)),
            }
        }
        Kind::Number(numbers) => describe_numbers(numbers),
        Kind::Ignored => "anything".to_owned(),
    }
}

fn describe_numbers(numbers: &Numbers) -> String {
    let Numbers { least, most, step, excluded, .. } = *numbers;
    let mut spellings: Vec<_> =
        numbers.spellings.iter().filter(|(text, _)| !text.trim().is_empty()).collect();
    spellings.sort_by_key(|(_, value)| value);
    let spellings = listed(spellings.iter().map(|(text, _)| text.trim()));
    let mut words = match numbers.form {
        Form::Address => return "a symbol".to_owned(),
        Form::Never if spellings.is_empty() => return "nothing".to_owned(),
        Form::Never => return spellings,
        _ if numbers.pc_bias.is_some() => format!("a target from {least} to {most} bytes away"),
        _ if least == most => return least.to_string(),
        _ if (least, most) == (i64::MIN, i64::MAX) => "an immediate".to_owned(),
        _ => format!("an immediate from {least} to {most}"),
    };
    if step > 1 {
        words += &format!(" in steps of {step}");
    }
    if !excluded.is_empty() {
        let excluded: Vec<_> = excluded.iter().map(i64::to_string).collect();
        words += &format!(" other than {}", excluded.join(" and "));
    }
    if spellings.is_empty() { words } else { format!("{words}, or {spellings}") }
}

/// The ways in which an operand takes a part of an address.
pub fn describe_modifiers(tables: &Tables, numbers: &Numbers) -> Option<String> {
    let spellings =
        numbers.fixups.iter().filter_map(|it| Some(tables.modifier(it.modifier?).spelling));
    let forms: Vec<_> =
        spellings.filter(|it| !it.is_empty()).map(|it| format!("{it}(symbol)")).collect();
    (!forms.is_empty()).then(|| listed(forms.iter().map(String::as_str)))
}

/// "`a`, `b` or `c`", or the ends of a long list.
pub fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    const LONGEST: usize = 8;
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    match &names[..] {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] if names.len() <= LONGEST => format!("{} or {last}", rest.join(", ")),
        [.., last] => format!("{}, ..., {last}", names[..3].join(", ")),
    }
}
