//! The two operands whose text no record can state.

use std::fmt::Write;

use tablewright_engine::assembler::{Notation, Written};

use crate::code::Window;

pub const ADDRESS_SIGN: &str = "@";

/// The cache locks a constant buffer in lines of this many entries.
const LINE_ENTRIES: i64 = 16;

/// A table's address, as `@table`; or a number as both an integer and a float: `1073741824(2.000000e+00)`.
pub struct Literal;

/// `CB0:0-32`, or nothing. Bits that lock no plain range of entries are written as a number.
pub struct CacheWindow;

impl Notation for Literal {
    fn read<'t>(&self, text: &'t str) -> Option<(Written<'t>, &'t str)> {
        if let Some(address) = text.strip_prefix(ADDRESS_SIGN) {
            let (expression, rest) = address.split_at(expression_length(address));
            return Some((Written::Expression(expression), rest));
        }
        let (digits, rest) = text.split_once('(')?;
        let number: i64 = digits.parse().ok()?;
        let number = u32::try_from(number).map_or(number, |bits| bits.cast_signed().into());
        Some((Written::Number(number), rest.split_once(')')?.1))
    }

    fn write(&self, operand: Written<'_>, out: &mut String) {
        match operand {
            Written::Number(bits) => write_bits(bits, out),
            Written::Expression(address) => out.extend([ADDRESS_SIGN, address]),
        }
    }
}

/// It goes on to a comma or a comment that is not in quotes.
fn expression_length(text: &str) -> usize {
    let mut is_quoted = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => drop(bytes.next()),
            b',' | b';' if !is_quoted => return at,
            _ => {}
        }
    }
    text.len()
}

impl CacheWindow {
    /// The operand that locks a window.
    pub fn of(window: Window) -> i64 {
        let first = i64::from(window.first);
        Self::pack(window.buffer.into(), first, first + i64::from(Window::ENTRIES))
            .expect("a window is whole lines")
    }

    fn pack(buffer: i64, first: i64, end: i64) -> Option<i64> {
        let lines = (end - first) / LINE_ENTRIES;
        let is_whole = (first | end) % LINE_ENTRIES == 0 && buffer < 16 && matches!(lines, 1 | 2);
        is_whole.then_some((first / LINE_ENTRIES) << 6 | lines << 4 | buffer)
    }
}

impl Notation for CacheWindow {
    fn read<'t>(&self, text: &'t str) -> Option<(Written<'t>, &'t str)> {
        let (inside, rest) = text.split_at(text.find(']')?);
        let number = |digits: &str| digits.trim().parse::<u16>().ok().map(i64::from);
        let bits = match inside.strip_prefix("CB").and_then(|window| window.split_once(':')) {
            Some((buffer, entries)) => {
                let (first, end) = entries.split_once('-')?;
                Self::pack(number(buffer)?, number(first)?, number(end)?)?
            }
            None if inside.is_empty() => 0,
            None => number(inside)?,
        };
        Some((Written::Number(bits), rest))
    }

    fn write(&self, operand: Written<'_>, out: &mut String) {
        _ = match operand {
            Written::Number(0) => Ok(()),
            Written::Number(bits) if let lines @ (1 | 2) = bits >> 4 & 3 => {
                let first = (bits >> 6) * LINE_ENTRIES;
                write!(out, "CB{}:{first}-{}", bits & 15, first + lines * LINE_ENTRIES)
            }
            Written::Number(bits) => write!(out, "{bits}"),
            Written::Expression(text) => out.write_str(text),
        };
    }
}

pub fn write_bits(bits: i64, out: &mut String) {
    // Zero is common, since it pads an odd number of literals.
    if bits == 0 {
        return out.push_str("0(0.000000e+00)");
    }
    out.push_str(itoa::Buffer::new().format(bits));
    out.push('(');
    scientific(f32::from_bits(bits as u32), out);
    out.push(')');
}

/// C's `%e`. Literals are a fifth of the output, and `write!` would take longer over them than the
/// rest of the printing.
fn scientific(value: f32, out: &mut String) {
    if value.is_nan() {
        return out.push_str("nan");
    }
    if value.is_sign_negative() {
        out.push('-');
    }
    if value.is_infinite() {
        return out.push_str("INF");
    }
    let (digits, exponent) = seven_digits(value.abs().into());
    let mut buffer = itoa::Buffer::new();
    // A leading 1 keeps the zeros after it.
    let text = buffer.format((10_000_000 + digits) * 100 + exponent.unsigned_abs());
    out.push_str(&text[1..2]);
    out.push('.');
    out.push_str(&text[2..8]);
    out.push_str(if exponent < 0 { "e-" } else { "e+" });
    out.push_str(&text[8..10]);
}

fn seven_digits(value: f64) -> (u32, i32) {
    if value == 0.0 {
        return (0, 0);
    }
    // 1233 / 4096 is just under log10(2), so the estimate is right or one too low.
    let estimate = (((value.to_bits() >> 52) as i32 - 1023) * 1233) >> 12;
    let digits = |exponent: i32| match 6 - exponent {
        shift @ 0.. => (value * 10_f64.powi(shift)).round_ties_even() as u32,
        shift => (value / 10_f64.powi(-shift)).round_ties_even() as u32,
    };
    match digits(estimate) {
        10_000_000.. => (digits(estimate + 1), estimate + 1),
        digits => (digits, estimate),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_are_written_as_c_writes_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [0.0, 1.0, 10.0, 9.999_999, 1e-45, f32::MAX, 16_777_215.0, 0.001];
        let values = edges.into_iter().chain((0..20_000).map(|_| f32::from_bits(random.u32(..))));
        for value in values.filter(|value| value.is_finite()) {
            let mut text = String::new();
            super::scientific(value, &mut text);
            let reference = format!("{value:.6e}");
            let (digits, exponent) = reference.split_once('e').unwrap();
            assert_eq!(text, format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap()));
        }
    }
}
