//! The directives that say what a symbol is, and who can see it.

use std::fmt::Write;

use tablewright_ir::{Definition, Error, Linkage, Module, Result, Symbol, SymbolId, Visibility};

use crate::Unit;
use crate::machine::write_symbol;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Function,
    Object,
}

/// Writes a directive whose first operand is the symbol.
pub(super) fn directive(
    name: &str,
    symbol: &Symbol,
    rest: impl std::fmt::Display,
    out: &mut String,
) {
    out.extend(["\t", name, "\t"]);
    write_symbol(symbol, out);
    _ = writeln!(out, "{rest}");
}

pub(super) fn declare(symbol: &Symbol, kind: Kind, out: &mut String) {
    match symbol.linkage {
        Linkage::Internal | Linkage::Common => {}
        Linkage::Weak | Linkage::WeakOdr | Linkage::LinkOnceOdr => {
            directive(".weak", symbol, "", out)
        }
        _ => directive(".globl", symbol, "", out),
    }
    restrict(symbol, out);
    match kind {
        Kind::Function => directive(".type", symbol, ",@function", out),
        Kind::Object => directive(".type", symbol, ",@object", out),
    }
}

fn restrict(symbol: &Symbol, out: &mut String) {
    match symbol.visibility {
        Visibility::Hidden => directive(".hidden", symbol, "", out),
        Visibility::Protected => directive(".protected", symbol, "", out),
        _ => {}
    }
}

pub(super) fn define(symbol: &Symbol, out: &mut String) {
    write_symbol(symbol, out);
    out.push_str(":\n");
}

pub(super) fn end_function(symbol: &Symbol, out: &mut String) {
    out.push_str("\t.size\t");
    write_symbol(symbol, out);
    out.push_str(", .-");
    write_symbol(symbol, out);
    out.push('\n');
}

/// Makes a symbol another name for the address of `target`, plus some bytes.
pub(super) fn equate(
    module: &Module,
    symbol: &Symbol,
    target: SymbolId,
    addend: i64,
    out: &mut String,
) {
    out.push_str("\t.set\t");
    write_symbol(symbol, out);
    out.push_str(", ");
    write_symbol(&module.symbols[target], out);
    if addend != 0 {
        _ = write!(out, "{addend:+}");
    }
    out.push('\n');
}

/// Says what the output assumes of the symbols that other modules define.
pub fn imports(unit: &Unit<'_>, out: &mut String) -> Result<()> {
    for (_, symbol) in unit.module.symbols.iter().filter(|&(id, _)| unit.is_referenced(id)) {
        require_writable(symbol)?;
        if symbol.is_import() {
            if symbol.linkage == Linkage::Weak {
                directive(".weak", symbol, "", out);
            }
            restrict(symbol, out);
        }
    }
    Ok(())
}

fn require_writable(symbol: &Symbol) -> Result<()> {
    let is_like_label = symbol
        .name
        .strip_prefix(".L")
        .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    let problem = match &symbol.definition {
        Definition::Label(_) => return Ok(()),
        _ if is_like_label => "has a name of the kind that the compiler gives its own labels",
        _ if symbol.name.contains('\0') => {
            "has a zero byte in its name, which an object file cannot hold"
        }
        _ => return Ok(()),
    };
    Err(Error::new(symbol.line, format_args!("`@{}` {problem}", symbol.name.escape_debug())))
}
