//! Reads expressions, with the operators and the precedence of GNU's assembler.

use super::cursor::Cursor;
use super::labels::NumberedLabels;
use crate::error::{Fault, Outcome};
use crate::instruction::ExpressionId;
use crate::object::{Assembly, Binary, Definition, Expression, SymbolId, Unary};
use crate::words::is_word;

const MAX_NESTING: u32 = 64;

/// Longer spellings come before those that they start with. A higher level binds more tightly.
const OPERATORS: [(&str, Binary, u8); 19] = [
    ("+", Binary::Add, 3),
    ("-", Binary::Subtract, 3),
    ("*", Binary::Multiply, 5),
    ("/", Binary::Divide, 5),
    ("%", Binary::Remainder, 5),
    ("<<", Binary::ShiftLeft, 5),
    (">>", Binary::ShiftRight, 5),
    ("&&", Binary::Both, 1),
    ("||", Binary::Either, 0),
    ("|", Binary::Or, 4),
    ("&", Binary::And, 4),
    ("^", Binary::Xor, 4),
    ("==", Binary::Equal, 2),
    ("!=", Binary::Unequal, 2),
    ("<>", Binary::Unequal, 2),
    ("<=", Binary::AtMost, 2),
    (">=", Binary::AtLeast, 2),
    ("<", Binary::Less, 2),
    (">", Binary::Greater, 2),
];

/// What an expression can name.
pub struct Scope {
    pub assembly: Assembly,
    pub numbered: NumberedLabels,
    /// How many times expressions have named a symbol.
    pub names_read: u64,
}

/// Most expressions are numbers, and take no room.
#[derive(Clone, Copy)]
pub enum Parsed {
    Number(i64),
    Unknown(ExpressionId),
}

fn surely_ends_expression(byte: u8) -> bool {
    matches!(byte, b',' | b'(' | b'\n')
}

/// Reads an expression that is just a short decimal number, as nearly all are.
#[inline]
fn lone_number(cursor: &mut Cursor<'_>) -> Option<i64> {
    let mut after = *cursor;
    let sign = if after.eat_exactly("-") { -1 } else { 1 };
    let digits = after.take_while(|byte| byte.is_ascii_digit());
    let is_decimal = matches!(digits, [b'0'] | [b'1'..=b'9', ..]);
    let is_short = digits.len() <= i64::MAX.ilog10() as usize;
    (is_decimal && is_short && surely_ends_expression(after.peek())).then(|| {
        *cursor = after;
        sign * digits.iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0'))
    })
}

impl Scope {
    #[inline]
    pub fn expression(&mut self, cursor: &mut Cursor<'_>) -> Outcome<Parsed> {
        if let Some(number) = lone_number(cursor) {
            return Ok(Parsed::Number(number));
        }
        Ok(match self.operations(cursor, 0, 0)? {
            Parsed::Unknown(id) => {
                self.assembly.constant(id).map_or(Parsed::Unknown(id), Parsed::Number)
            }
            number => number,
        })
    }

    /// An expression, to be worked out later.
    pub fn stored(&mut self, cursor: &mut Cursor<'_>) -> Outcome<ExpressionId> {
        self.expression(cursor).map(|parsed| self.store(parsed))
    }

    /// An expression whose value must be known here, and within a range.
    pub fn number_within(
        &mut self,
        cursor: &mut Cursor<'_>,
        least: i64,
        most: i64,
    ) -> Outcome<i64> {
        cursor.skip_space();
        let at = cursor.offset();
        match self.expression(cursor)? {
            Parsed::Number(number) if (least..=most).contains(&number) => Ok(number),
            Parsed::Number(number) => Err(Fault::new(
                at,
                format!("expected a number from {least} to {most}, found {number}"),
            )),
            Parsed::Unknown(_) => Err(Fault::new(at, "the value of this must be known here")),
        }
    }

    pub fn count(&mut self, cursor: &mut Cursor<'_>) -> Outcome<u64> {
        self.number_within(cursor, 0, i64::MAX).map(i64::cast_unsigned)
    }

    pub fn symbol(&mut self, cursor: &mut Cursor<'_>) -> Outcome<SymbolId> {
        Ok(self.assembly.symbols.named(&cursor.symbol()?))
    }

    pub fn store(&mut self, parsed: Parsed) -> ExpressionId {
        match parsed {
            Parsed::Number(number) => self.assembly.expressions.add(Expression::Number(number)),
            Parsed::Unknown(id) => id,
        }
    }

    #[inline]
    fn operations(
        &mut self,
        cursor: &mut Cursor<'_>,
        least_level: u8,
        nesting: u32,
    ) -> Outcome<Parsed> {
        let mut left = self.operand(cursor, nesting)?;
        while !surely_ends_expression(cursor.peek()) && !cursor.ends_statement() {
            let at = cursor.offset();
            let next =
                OPERATORS.iter().find(|(text, ..)| cursor.rest().starts_with(text.as_bytes()));
            let Some(&(text, op, level)) = next.filter(|(.., level)| *level >= least_level) else {
                break;
            };
            cursor.advance(text.len());
            left = match (left, self.operations(cursor, level + 1, nesting)?) {
                (Parsed::Number(x), Parsed::Number(y)) => {
                    Parsed::Number(op.of(x, y).map_err(|problem| Fault::new(at, problem))?)
                }
                (x, y) => {
                    let expression = Expression::Binary(op, self.store(x), self.store(y));
                    Parsed::Unknown(self.assembly.expressions.add(expression))
                }
            };
        }
        Ok(left)
    }

    fn operand(&mut self, cursor: &mut Cursor<'_>, nesting: u32) -> Outcome<Parsed> {
        cursor.skip_space();
        let first = cursor.peek();
        if first.is_ascii_digit() {
            return self.numeral(cursor);
        }
        if nesting == MAX_NESTING {
            return Err(Fault::new(
                cursor.offset(),
                format!("this nests deeper than the limit of {MAX_NESTING}"),
            ));
        }
        if !b"(+-~!'".contains(&first) {
            return self.named(cursor);
        }
        cursor.advance(1);
        let op = match first {
            b'(' => {
                let inner = self.operations(cursor, 0, nesting + 1)?;
                return cursor.require(")").map(|()| inner);
            }
            b'\'' => {
                let byte = cursor.character()?;
                return cursor.require("'").map(|()| Parsed::Number(byte.into()));
            }
            b'+' => return self.operand(cursor, nesting + 1),
            b'-' => Unary::Negate,
            b'~' => Unary::Complement,
            _ => Unary::Not,
        };
        Ok(match self.operand(cursor, nesting + 1)? {
            Parsed::Number(number) => Parsed::Number(op.of(number)),
            Parsed::Unknown(id) => {
                Parsed::Unknown(self.assembly.expressions.add(Expression::Unary(op, id)))
            }
        })
    }

    fn named(&mut self, cursor: &mut Cursor<'_>) -> Outcome<Parsed> {
        self.names_read += 1;
        let before = *cursor;
        let name = cursor.symbol().map_err(|fault| {
            if before.peek() == b'"' { fault } else { before.expected("an expression") }
        })?;
        let is_here = *name == *b"." && before.peek() == b'.';
        let symbol =
            if is_here { self.assembly.mark() } else { self.assembly.symbols.named(&name) };
        // A number takes no room.
        if let Definition::Value(value, _) = self.assembly.symbols[symbol].definition
            && let Expression::Number(number) = self.assembly.expressions.get(value)
        {
            return Ok(Parsed::Number(number));
        }
        Ok(self.address(symbol))
    }

    /// The address of a symbol, unless that has been set to a value.
    #[inline]
    pub fn address_of(&mut self, name: &[u8]) -> Option<ExpressionId> {
        let Assembly { symbols, expressions, .. } = &mut self.assembly;
        let symbol = symbols.named(name);
        (!matches!(symbols[symbol].definition, Definition::Value(..)))
            .then(|| expressions.add(Expression::Symbol(symbol)))
    }

    fn address(&mut self, symbol: SymbolId) -> Parsed {
        Parsed::Unknown(self.assembly.expressions.add(Expression::Symbol(symbol)))
    }

    /// A number, or a label such as `1b`.
    #[inline]
    fn numeral(&mut self, cursor: &mut Cursor<'_>) -> Outcome<Parsed> {
        let at = cursor.offset();
        let word = cursor.take_while(is_word);
        let number = |mut digits: &[u8], radix: u32| {
            // Constants from C's headers have these suffixes.
            while let [rest @ .., b'u' | b'U' | b'l' | b'L'] = digits {
                digits = rest;
            }
            let value = digits.iter().try_fold(0_u64, |value, &digit| {
                value
                    .checked_mul(radix.into())?
                    .checked_add(char::from(digit).to_digit(radix)?.into())
            });
            value.ok_or_else(|| Fault::new(at, "this is not a number of at most 64 bits"))
        };
        let value = match word {
            [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => number(digits, 16)?,
            [b'0', b'b' | b'B', digits @ ..] if !digits.is_empty() => number(digits, 2)?,
            [digits @ .., b'f'] => {
                self.names_read += 1;
                let label = self.numbered.ahead(number(digits, 10)?, &mut self.assembly);
                return Ok(self.address(label));
            }
            [digits @ .., b'b'] => {
                self.names_read += 1;
                let label = self.numbered.behind(number(digits, 10)?);
                return Ok(self
                    .address(label.ok_or_else(|| Fault::new(at, "no such label comes before"))?));
            }
            [b'0', digits @ ..] => number(digits, 8)?,
            digits => number(digits, 10)?,
        };
        Ok(Parsed::Number(value.cast_signed()))
    }
}
