//! Reads an instruction by trying each way that its mnemonic is written.

use super::cursor::{Cursor, ends_line};
use super::expected::{Expected, Miss, Misses};
use super::expression::{Parsed, Scope};
use crate::assembler::Assembler;
use crate::codec::copy_ties;
use crate::error::{Fault, Outcome};
use crate::index::{Index, Means, Spelling};
use crate::instruction::{Instruction, ModifierId, Operand, Operands, Symbolic, zeros};
use crate::object::check_part;
use crate::rules::Unknowns;
use crate::tables::{Features, Form, Kind, Notation, Numbers, Piece, Tables, Written};
use crate::words::is_in_mnemonic;

#[inline]
pub fn read(
    assembler: Assembler,
    features: Features,
    scope: &mut Scope,
    cursor: &mut Cursor<'_>,
) -> Outcome<Instruction> {
    let tables = assembler.tables();
    let index = assembler.index();
    let start = *cursor;
    let mut reader = Reader { tables, index, scope };
    let mut misses = Misses::default();
    let mut operands = Operands::new();
    let open_ended = index.open_ended.iter().filter(|it| it.may_start_with(start.peek()));
    for spelling in index.spellings(start.rest()).iter().chain(open_ended) {
        *cursor = start;
        misses.add(match reader.operands(spelling, cursor, &mut operands) {
            Ok(()) if features.meet(*spelling.needs) => {
                return meaning(tables, spelling, operands, start);
            }
            Ok(()) => Miss { cursor: *cursor, expected: Expected::Features(spelling.needs) },
            Err(miss) => miss,
        });
    }
    Err(misses.explain(assembler, features, start))
}

#[inline]
fn meaning(
    tables: &Tables,
    spelling: &Spelling,
    mut operands: Operands,
    start: Cursor<'_>,
) -> Outcome<Instruction> {
    match spelling.means {
        Means::Instruction(opcode) => {
            copy_ties(tables.instruction(opcode), &mut operands);
            Ok(Instruction { opcode, operands })
        }
        Means::Alias(alias) => {
            let unknown = || Fault::new(start.offset(), "the operands of this must be known here");
            let instruction = alias.result.fill_alone(tables, &operands[..]).ok_or_else(unknown)?;
            check_part(tables, &instruction, start.offset()).map(|()| instruction)
        }
    }
}

struct Reader<'r> {
    tables: &'static Tables,
    index: &'static Index,
    scope: &'r mut Scope,
}

impl Reader<'_> {
    #[inline]
    fn operands<'t>(
        &mut self,
        spelling: &Spelling,
        cursor: &mut Cursor<'t>,
        operands: &mut Operands,
    ) -> Result<(), Miss<'t>> {
        *operands = zeros(spelling.kinds.len());
        let operands = &mut operands[..];
        let mut is_read = 0_u64;
        for piece in spelling.text {
            let position = match *piece {
                Piece::Text(text) => {
                    read_text(text.get(self.tables), cursor)?;
                    continue;
                }
                Piece::Operand(position) => usize::from(position),
            };
            cursor.skip_space();
            let start = *cursor;
            let kind = spelling.kinds[position];
            let operand =
                self.operand(kind, cursor).map_err(|expected| Miss { cursor: start, expected })?;
            if is_read >> position & 1 != 0 && operands[position] != operand {
                return Err(Miss {
                    cursor: start,
                    expected: Expected::Again(kind, operands[position]),
                });
            }
            is_read |= 1 << position;
            operands[position] = operand;
        }
        if cursor.ends_statement() {
            Ok(())
        } else {
            Err(Miss { cursor: *cursor, expected: Expected::End })
        }
    }

    #[inline]
    fn operand(
        &mut self,
        kind: &'static Kind,
        cursor: &mut Cursor<'_>,
    ) -> Result<Operand, Expected> {
        match kind {
            Kind::Register(class) => {
                let found = self.index.register(cursor.rest(), |register| class.contains(register));
                let (register, length) = found.ok_or(Expected::Operand(kind))?;
                cursor.advance(length);
                Ok(register.into())
            }
            Kind::Number(numbers) => {
                if !numbers.spellings.is_empty()
                    && let Some(number) = read_spelling(numbers, cursor)
                {
                    return Ok(number.into());
                }
                let operand = self.number(numbers, cursor).map_err(|fault| match fault {
                    Some(fault) => Expected::Sense(fault),
                    None => Expected::Operand(kind),
                })?;
                if kind.takes(operand, Unknowns::Admitted) {
                    Ok(operand)
                } else {
                    Err(Expected::InRange(kind))
                }
            }
            Kind::Ignored => Ok(Operand::ZERO),
        }
    }

    /// It fails without a fault if what comes next is no expression at all.
    #[inline]
    fn number(
        &mut self,
        numbers: &Numbers,
        cursor: &mut Cursor<'_>,
    ) -> Result<Operand, Option<Fault>> {
        match numbers.form {
            Form::Custom(notation) => return self.in_notation(notation, cursor),
            Form::Never if numbers.fixups.is_empty() => return Err(None),
            _ => {}
        }
        let first = cursor.peek();
        if first.is_ascii_digit() || first == b'-' {
            return Ok(plain(self.scope.expression(cursor)?));
        }
        if let Some(modifier) = self.modifier(cursor) {
            return Ok(self.modified(modifier, cursor)?);
        }
        let mut ahead = *cursor;
        ahead.eat("(");
        let word = ahead.word();
        let is_register = !numbers.takes_addresses() && self.index.is_register(word);
        if is_register || word.is_empty() && !b"(+-~!'\"".contains(&first) {
            return Err(None);
        }
        Ok(plain(self.scope.expression(cursor)?))
    }

    fn modifier(&self, cursor: &mut Cursor<'_>) -> Option<ModifierId> {
        let first = cursor.peek();
        let all = (0..).zip(self.tables.modifiers);
        let mut modifiers = all.filter(|(_, it)| it.spelling.bytes().next() == Some(first));
        modifiers.find_map(|(number, modifier)| {
            let mut after = *cursor;
            (after.eat(modifier.spelling) && after.eat("(")).then(|| {
                *cursor = after;
                ModifierId(number)
            })
        })
    }

    fn modified(&mut self, modifier: ModifierId, cursor: &mut Cursor<'_>) -> Outcome<Operand> {
        let parsed = self.scope.expression(cursor)?;
        cursor.require(")")?;
        Ok(match (parsed, self.tables.modifier(modifier).of_constant) {
            (Parsed::Number(number), Some(compute)) => compute(number).into(),
            _ => Operand::Symbolic(Symbolic {
                expression: self.scope.store(parsed),
                modifier: Some(modifier),
            }),
        })
    }

    fn in_notation(
        &mut self,
        notation: &dyn Notation,
        cursor: &mut Cursor<'_>,
    ) -> Result<Operand, Option<Fault>> {
        let line = { *cursor }.take_while(|byte| !ends_line(byte));
        let line = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (written, rest) = notation.read(line).ok_or(None)?;
        let operand = match written {
            Written::Number(number) => number.into(),
            Written::Expression(text) => {
                let mut inner = *cursor;
                inner.advance(line.find(text).ok_or(None)?);
                let mut inner = inner.limited(text.len());
                let parsed = self.scope.expression(&mut inner)?;
                inner.finish_statement()?;
                plain(parsed)
            }
        };
        cursor.advance(line.len().saturating_sub(rest.len()));
        Ok(operand)
    }
}

fn plain(parsed: Parsed) -> Operand {
    match parsed {
        Parsed::Number(number) => number.into(),
        Parsed::Unknown(expression) => Operand::Symbolic(Symbolic { expression, modifier: None }),
    }
}

/// The longest that fits. Where a symbol could stand, a spelling must not be the start of its name.
#[inline]
fn read_spelling(numbers: &Numbers, cursor: &mut Cursor<'_>) -> Option<i64> {
    let fitting = numbers.spellings.iter().filter_map(|&(text, number)| {
        let mut after = *cursor;
        read_text(text.trim(), &mut after).ok()?;
        (matches!(numbers.form, Form::Never) || !after.is_within_name()).then_some((after, number))
    });
    let (after, number) = fitting.min_by_key(|(after, _)| std::cmp::Reverse(after.offset()))?;
    *cursor = after;
    Some(number)
}

/// Space matters only between the characters of a word, and case does not matter.
#[inline]
fn read_text<'t>(text: &'static str, cursor: &mut Cursor<'t>) -> Result<(), Miss<'t>> {
    if cursor.eat_exactly(text) { Ok(()) } else { read_loosely(text, cursor) }
}

fn read_loosely<'t>(text: &'static str, cursor: &mut Cursor<'t>) -> Result<(), Miss<'t>> {
    let mut token = (*cursor, 0);
    let mut previous = b' ';
    for (position, &byte) in text.as_bytes().iter().enumerate() {
        let fits = if byte.is_ascii_whitespace() {
            !(is_in_mnemonic(previous) && is_in_mnemonic(cursor.peek()))
        } else {
            if !(is_in_mnemonic(previous) && is_in_mnemonic(byte)) {
                cursor.skip_space();
                token = (*cursor, position);
            }
            let fits = cursor.peek().eq_ignore_ascii_case(&byte);
            cursor.advance(fits.into());
            fits
        };
        if !fits {
            return Err(Miss { cursor: token.0, expected: Expected::Text(text, token.1) });
        }
        previous = byte;
    }
    Ok(())
}
