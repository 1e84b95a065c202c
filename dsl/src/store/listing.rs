//! Whole records as `llvm-tblgen --print-records` writes them.
//!
//! Neighbours in a listing mostly have the same superclasses and fields, and many of the same
//! values. Whatever the printer's buffer still holds is copied from there, and not worked out again.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::LayoutId;
use super::lineage::LineageId;
use super::{Body, FieldInfo, Printer, RecordId, Term};

/// Prints records, and notes the [position](Printer::position) of each part that may recur.
pub struct Listing<'p, 'a> {
    printer: &'p mut Printer<'a>,
    superclasses: FxHashMap<LineageId, Range<usize>>,
    /// The last line that was worked out for each slot of a layout.
    lines: FxHashMap<LayoutId, Vec<Line>>,
}

/// A field as it was printed.
#[derive(Clone, Copy)]
struct Line {
    value: Term,
    start: usize,
    value_start: usize,
    end: usize,
}

impl<'p, 'a> Listing<'p, 'a> {
    pub fn new(printer: &'p mut Printer<'a>) -> Self {
        Self { printer, superclasses: FxHashMap::default(), lines: FxHashMap::default() }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.printer.text(text);
        self
    }

    /// Prints all that follows the keyword `class` or `def`.
    pub fn record(&mut self, id: RecordId) {
        if self.printer.is_full() {
            return;
        }
        let body = &self.printer.store.records[id].body;
        self.heading(id);
        self.text(" {").superclasses(body);
        self.text("\n").fields(body);
        self.text("}\n");
    }

    fn heading(&mut self, id: RecordId) {
        let store = self.printer.store;
        self.text(store.name_of(id));
        let signature = store.records[id].signature.as_ref();
        if let Some(signature) = signature.filter(|it| !it.parameters.is_empty()) {
            self.printer.text("<").separated(&signature.parameters, |printer, parameter| {
                let value = parameter.default;
                printer.declaration(parameter.ty, parameter.qualified, value).term(value);
            });
            self.text(">");
        }
    }

    fn superclasses(&mut self, body: &Body) {
        let printer = &mut *self.printer;
        let store = printer.store;
        if let Some(last) = self.superclasses.get(&body.lineage)
            && printer.holds(last.start)
        {
            return printer.repeat(last.clone());
        }
        let start = printer.position();
        for (index, &class) in store.lineages.superclasses(body).iter().enumerate() {
            printer.text(if index == 0 { "\t// " } else { " " }).text(store.name_of(class));
        }
        self.superclasses.insert(body.lineage, start..printer.position());
    }

    /// Those that are declared with `field` come first.
    fn fields(&mut self, body: &Body) {
        let fields = self.printer.store.layouts.fields(body);
        let lines = self.lines.entry(body.layout).or_default();
        lines.resize(lines.len().max(fields.len()), Line::NONE);
        let has_keywords = fields.iter().any(|field| field.has_keyword);
        for &has_keyword in if has_keywords { &[true, false][..] } else { &[false] } {
            for ((field, &value), line) in fields.iter().zip(&body.values).zip(&mut *lines) {
                if field.has_keyword == has_keyword && !self.printer.is_full() {
                    line.print(field, value, self.printer);
                }
            }
        }
    }
}

impl Line {
    const NONE: Self = Self { value: Term::ABSENT, start: 0, value_start: 0, end: 0 };

    /// Prints the field again, perhaps with another value.
    #[inline]
    fn print(&mut self, field: &FieldInfo, value: Term, printer: &mut Printer<'_>) {
        let is_held = self.value != Term::ABSENT && printer.holds(self.start);
        if is_held && self.value == value {
            return printer.repeat(self.start..self.end);
        }
        let start = printer.position();
        if is_held && self.value.is_code() == value.is_code() {
            printer.repeat(self.start..self.value_start);
        } else {
            printer.text(if field.has_keyword { "  field " } else { "  " });
            printer.declaration(field.ty, field.name, value);
        }
        let value_start = printer.position();
        printer.term(value).text(";\n");
        *self = Self { value, start, value_start, end: printer.position() };
    }
}
