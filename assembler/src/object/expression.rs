//! Expressions on symbols, and their values.

use std::cell::Cell;

use super::section::{Layout, Position, Sections};
use super::symbols::{Definition, SymbolId, Symbols};
use crate::instruction::ExpressionId;

/// These bound the work on a symbol that is defined by others, and perhaps by itself.
const MAX_STEPS: u32 = 4096;
const MAX_DEPTH: u32 = 300;

#[derive(Clone, Copy)]
pub enum Expression {
    Number(i64),
    Symbol(SymbolId),
    Unary(Unary, ExpressionId),
    Binary(Binary, ExpressionId, ExpressionId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    And,
    Xor,
    Add,
    Subtract,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Both,
    Either,
}

#[derive(Default)]
pub struct Expressions(Vec<Expression>);

/// One address less another, and a constant.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub constant: i64,
}

/// Why an expression has no value.
pub type Problem = &'static str;

const NOT_LINEAR: Problem =
    "an address can only have a number added to it, or another address subtracted";

impl Unary {
    pub fn of(self, x: i64) -> i64 {
        match self {
            Self::Negate => x.wrapping_neg(),
            Self::Complement => !x,
            Self::Not => (x == 0).into(),
        }
    }
}

impl Binary {
    pub fn of(self, x: i64, y: i64) -> Result<i64, Problem> {
        // As in GNU's assembler, a comparison that holds gives all ones.
        let truth = |holds: bool| -i64::from(holds);
        let amount = u32::try_from(y).unwrap_or(u32::MAX);
        Ok(match self {
            Self::Divide | Self::Remainder if y == 0 => return Err("this divides by zero"),
            Self::Multiply => x.wrapping_mul(y),
            Self::Divide => x.wrapping_div(y),
            Self::Remainder => x.wrapping_rem(y),
            Self::ShiftLeft => x.unbounded_shl(amount),
            Self::ShiftRight => x.cast_unsigned().unbounded_shr(amount).cast_signed(),
            Self::Or => x | y,
            Self::And => x & y,
            Self::Xor => x ^ y,
            Self::Add => x.wrapping_add(y),
            Self::Subtract => x.wrapping_sub(y),
            Self::Equal => truth(x == y),
            Self::Unequal => truth(x != y),
            Self::Less => truth(x < y),
            Self::AtMost => truth(x <= y),
            Self::Greater => truth(x > y),
            Self::AtLeast => truth(x >= y),
            Self::Both => (x != 0 && y != 0).into(),
            Self::Either => (x != 0 || y != 0).into(),
        })
    }
}

impl Expressions {
    #[inline]
    pub fn add(&mut self, expression: Expression) -> ExpressionId {
        self.0.push(expression);
        ExpressionId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, id: ExpressionId) -> Expression {
        self.0[id.0 as usize]
    }

    pub fn difference(&mut self, plus: SymbolId, minus: SymbolId) -> ExpressionId {
        let [plus, minus] = [plus, minus].map(|symbol| self.add(Expression::Symbol(symbol)));
        self.add(Expression::Binary(Binary::Subtract, plus, minus))
    }
}

impl Value {
    fn number(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub fn constant(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.constant)
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, constant: self.constant.wrapping_neg() }
    }
}

/// What tells how far apart two labels are.
#[derive(Clone, Copy)]
pub enum Distances<'d> {
    /// Only where no branch, alignment or the like lies between them.
    SoFar(&'d Sections),
    LaidOut(&'d Layout),
}

pub struct Evaluator<'e> {
    expressions: &'e Expressions,
    pub symbols: &'e Symbols,
    distances: Distances<'e>,
    steps: Cell<u32>,
}

impl<'e> Evaluator<'e> {
    pub fn new(
        expressions: &'e Expressions,
        symbols: &'e Symbols,
        distances: Distances<'e>,
    ) -> Self {
        Self { expressions, symbols, distances, steps: Cell::new(0) }
    }

    #[inline]
    pub fn evaluate(&self, id: ExpressionId) -> Result<Value, Problem> {
        // Nearly all are just a label.
        if let Expression::Symbol(symbol) = self.expressions.get(id)
            && !matches!(self.symbols[symbol].definition, Definition::Value(..))
        {
            return Ok(Value { plus: Some(symbol), ..Value::default() });
        }
        self.steps.set(0);
        self.value(id, 0)
    }

    /// Where a symbol is and what is added to that, if it stands for a place in this object.
    #[inline]
    pub fn place(&self, symbol: SymbolId) -> Option<(Position, i64)> {
        if let Definition::Label(position) = self.symbols[symbol].definition {
            return Some((position, 0));
        }
        self.steps.set(0);
        self.place_at(symbol, 0)
    }

    fn place_at(&self, symbol: SymbolId, depth: u32) -> Option<(Position, i64)> {
        let mut added = 0_i64;
        let mut symbol = symbol;
        loop {
            match self.symbols[symbol].definition {
                Definition::Label(position) => return Some((position, added)),
                Definition::Value(expression, _) => {
                    let value = self.value(expression, depth + 1).ok()?;
                    symbol = value.plus.filter(|_| value.minus.is_none())?;
                    added = added.wrapping_add(value.constant);
                }
                Definition::None | Definition::Common { .. } => return None,
            }
        }
    }

    fn value(&self, id: ExpressionId, depth: u32) -> Result<Value, Problem> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_STEPS || depth > MAX_DEPTH {
            return Err("this expression is too large, or a symbol in it is defined by itself");
        }
        let operand = |id| self.value(id, depth + 1);
        let number = |id| operand(id)?.constant().ok_or(NOT_LINEAR);
        match self.expressions.get(id) {
            Expression::Number(number) => Ok(Value::number(number)),
            Expression::Symbol(id) => {
                let symbol = &self.symbols[id];
                let itself = Value { plus: Some(id), ..Value::default() };
                let Definition::Value(expression, _) = symbol.definition else { return Ok(itself) };
                // Another object may define a global address in its place.
                let value = operand(expression)?;
                Ok(if symbol.is_settled() || value.constant().is_some() { value } else { itself })
            }
            Expression::Unary(Unary::Negate, x) => Ok(operand(x)?.negated()),
            Expression::Unary(op, x) => Ok(Value::number(op.of(number(x)?))),
            Expression::Binary(Binary::Add, x, y) => self.sum(operand(x)?, operand(y)?, depth),
            Expression::Binary(Binary::Subtract, x, y) => {
                self.sum(operand(x)?, operand(y)?.negated(), depth)
            }
            Expression::Binary(op, x, y) => op.of(number(x)?, number(y)?).map(Value::number),
        }
    }

    fn sum(&self, x: Value, y: Value, depth: u32) -> Result<Value, Problem> {
        let mut constant = x.constant.wrapping_add(y.constant);
        let mut pluses = [x.plus, y.plus];
        let mut minuses = [x.minus, y.minus];
        for (plus, minus) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let pair = pluses[plus].zip(minuses[minus]);
            if let Some(distance) = pair.and_then(|(to, from)| self.distance(to, from, depth)) {
                constant = constant.wrapping_add(distance);
                pluses[plus] = None;
                minuses[minus] = None;
            }
        }
        let only = |[first, second]: [Option<SymbolId>; 2]| match first.and(second) {
            Some(_) => Err(NOT_LINEAR),
            None => Ok(first.or(second)),
        };
        Ok(Value { plus: only(pluses)?, minus: only(minuses)?, constant })
    }

    fn distance(&self, to: SymbolId, from: SymbolId, depth: u32) -> Option<i64> {
        if to == from {
            return Some(0);
        }
        let (to, past_to) = self.place_at(to, depth)?;
        let (from, past_from) = self.place_at(from, depth)?;
        let between = match self.distances {
            _ if to.section != from.section => return None,
            Distances::LaidOut(layout) => {
                layout.address(to).wrapping_sub(layout.address(from)).cast_signed()
            }
            Distances::SoFar(sections) => sections.known_distance(to, from)?,
        };
        Some(between.wrapping_add(past_to).wrapping_sub(past_from))
    }
}
