//! Line information, for profilers and sanitizers.

use std::fmt::Write;

use smallvec::SmallVec;
use tablewright_engine::ir::{EntityRef, Line, Location, SourceMap, SubprogramId};
use tablewright_engine::machine::Printer;

use crate::module::names::LABEL_PREFIX;
use crate::{Ptx, Version};

/// The first version that can say where code was inlined.
const TELLS_INLINING: Version = Version(72);

/// The place that the `.loc` directives of a function have got to.
#[derive(Default)]
pub(crate) struct Cursor {
    line: Option<Line>,
    /// The outermost call comes first.
    places: SmallVec<[Location; 4]>,
}

impl Ptx {
    /// Writes the place of what comes next, if that is known and is another.
    #[inline]
    pub(crate) fn write_place(&self, cursor: &mut Cursor, line: Line, printer: &mut Printer<'_>) {
        if !printer.module.source.is_empty() && cursor.line.replace(line) != Some(line) {
            self.write_new_place(cursor, line, printer);
        }
    }

    fn write_new_place(&self, cursor: &mut Cursor, line: Line, printer: &mut Printer<'_>) {
        let depth = if self.versions.has(TELLS_INLINING) { usize::MAX } else { 1 };
        let places = printer.code.places(printer.module, line).take(depth);
        let mut places: SmallVec<[Location; 4]> = places.copied().collect();
        places.reverse();
        if places.is_empty() || places == cursor.places {
            return;
        }
        // `inlined_at` refers to an earlier `.loc`, so each call is stated before what is inside it.
        let stated = places.iter().zip(&cursor.places).take_while(|(new, old)| new == old).count();
        for position in stated.min(places.len() - 1)..places.len() {
            printer.text("\t.loc\t");
            write_numbers(&places[position], printer);
            if let Some(call) = places[..position].last() {
                printer.text(", function_name ");
                write_name_label(places[position].function, printer.out);
                printer.text(", inlined_at ");
                write_numbers(call, printer);
            }
            printer.text("\n");
        }
        cursor.places = places;
    }

    /// Writes the files and the functions that places refer to.
    pub(crate) fn write_sources(&self, source: &SourceMap, out: &mut String) {
        if source.is_empty() {
            return;
        }
        out.push('\n');
        for (file, path) in &source.files {
            _ = write!(out, ".file {} \"", file.index() + 1);
            for &byte in &**path {
                match byte {
                    b'\\' => out.push_str("\\\\"),
                    b' '..=b'~' if byte != b'"' => out.push(byte.into()),
                    _ => _ = write!(out, "\\{byte:03o}"),
                }
            }
            out.push_str("\"\n");
        }
        if self.versions.has(TELLS_INLINING) {
            out.push_str(".section .debug_str\n{\n");
            for (function, name) in &source.functions {
                write_name_label(function, out);
                out.push_str(":\n.b8 ");
                for &byte in &**name {
                    out.extend([itoa::Buffer::new().format(byte), ","]);
                }
                out.push_str("0\n");
            }
            out.push_str("}\n");
        }
    }
}

fn write_numbers(place: &Location, printer: &mut Printer<'_>) {
    printer.int(place.file.index() as i64 + 1);
    for number in [place.line, place.column] {
        printer.text(" ");
        printer.int(number.into());
    }
}

fn write_name_label(function: SubprogramId, out: &mut String) {
    out.extend([LABEL_PREFIX, "_", itoa::Buffer::new().format(function.index())]);
}
