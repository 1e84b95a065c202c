//! Writes a module as text for GNU's assembler, or any like it, on an ELF system.

mod code;
mod data;
mod lines;
mod sections;
mod symbols;
mod unwind;

pub(super) use code::function;
pub(super) use data::data;
pub(crate) use lines::KnownLines;
pub(super) use symbols::imports;

/// The directive for a number of so many bytes.
fn number_directive(bytes: u64) -> Option<&'static str> {
    match bytes {
        1 => Some("\t.byte\t"),
        2 => Some("\t.2byte\t"),
        4 => Some("\t.4byte\t"),
        8 => Some("\t.8byte\t"),
        _ => None,
    }
}
