//! The run time of generated assemblers and disassemblers. It knows no target and no IR.
//!
//! A description with encodings generates an [`Isa`]. Its [`assembler`](Isa::assembler) turns text
//! into ELF objects and back, and encodes and decodes single instructions without text.

mod assembler;
mod codec;
mod disassemble;
mod error;
mod index;
mod instruction;
mod object;
mod pools;
mod print;
mod round_trip;
mod rules;
mod source;
#[doc(hidden)]
pub mod tables;
mod text;
mod words;

pub use assembler::{Assembler, Style};
pub use error::{Error, Errors, Place};
pub use instruction::{Instruction, Opcode, Operand, Register};
pub use tables::{Architecture, Isa, Notation, Written};
