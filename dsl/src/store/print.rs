//! Types and values as `llvm-tblgen --print-records` writes them.

use std::fmt::{self, Write};
use std::ops::Range;

use super::{Op, Store, Term, Type, TypeId, View};
use crate::symbols::Symbol;

/// Shared values can print far larger than they are stored, so the text is never held whole.
pub struct Printer<'a> {
    pub(super) store: &'a Store,
    pub out: String,
    /// How many bytes have gone to the sink.
    flushed: usize,
    /// Past this many bytes the text goes to the sink or, without one, further values are left out.
    most: usize,
    sink: Option<&'a mut dyn Write>,
}

impl<'a> Printer<'a> {
    pub fn new(store: &'a Store, most: usize, sink: Option<&'a mut dyn Write>) -> Self {
        Self { store, out: String::new(), flushed: 0, most, sink }
    }

    /// Prints to a sink through a buffer.
    pub fn stream(
        store: &'a Store,
        sink: &'a mut dyn Write,
        print: impl FnOnce(&mut Self),
    ) -> fmt::Result {
        let mut printer = Self::new(store, 1 << 16, Some(sink));
        print(&mut printer);
        printer.flush()
    }

    /// After the sink has failed once, it is not written to again.
    #[cold]
    fn flush(&mut self) -> fmt::Result {
        let sink = self.sink.take().ok_or(fmt::Error)?;
        sink.write_str(&self.out)?;
        self.flushed += self.out.len();
        self.out.clear();
        self.sink = Some(sink);
        Ok(())
    }

    #[inline]
    pub(super) fn is_full(&mut self) -> bool {
        self.out.len() > self.most && self.flush().is_err()
    }

    /// How many bytes have been printed.
    #[inline]
    pub(super) fn position(&self) -> usize {
        self.flushed + self.out.len()
    }

    /// Whether the text from this position on is still in the buffer.
    #[inline]
    pub(super) fn holds(&self, position: usize) -> bool {
        position >= self.flushed
    }

    /// Prints again what it still holds.
    #[inline]
    pub(super) fn repeat(&mut self, positions: Range<usize>) {
        self.out.extend_from_within(positions.start - self.flushed..positions.end - self.flushed);
    }
}

impl Printer<'_> {
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Writes a string without its quotes.
    #[inline]
    fn name(&mut self, name: Term) -> &mut Self {
        self.text(&self.store.symbols[name.symbol()])
    }

    #[inline]
    fn number(&mut self, value: i64) -> &mut Self {
        match value {
            0..=9 => self.out.push(char::from(b'0' + value as u8)),
            _ => self.out.push_str(itoa::Buffer::new().format(value)),
        }
        self
    }

    #[inline]
    pub(super) fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        print: impl Fn(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
    }

    /// What comes before the value of a field or a template argument.
    pub(super) fn declaration(&mut self, ty: TypeId, name: Symbol, value: Term) -> &mut Self {
        if value.is_code() {
            self.text("code")
        } else {
            self.ty(ty)
        };
        self.text(" ").name(Term::string(name)).text(" = ")
    }

    pub(super) fn ty(&mut self, ty: TypeId) -> &mut Self {
        let store = self.store;
        match store.types.view(ty) {
            Type::Bit => self.text("bit"),
            Type::Bits(width) => self.text("bits<").number(width as i64).text(">"),
            Type::Int => self.text("int"),
            Type::String => self.text("string"),
            Type::Dag => self.text("dag"),
            Type::List(element) => self.text("list<").ty(element).text(">"),
            Type::Record(&[class]) => self.text(store.name_of(class)),
            Type::Record(classes) => {
                self.text("{").separated(classes, |printer, &class| {
                    printer.text(store.name_of(class));
                });
                self.text("}")
            }
        }
    }

    pub fn term(&mut self, term: Term) -> &mut Self {
        if self.is_full() {
            return self;
        }
        match term.view() {
            View::Unset => self.text("?"),
            View::Bit(value) => self.number(value as i64),
            View::SmallInt(value) => self.number(value),
            View::SmallBits { width, value } => {
                self.text("{ ").separated((0..width).rev(), |printer, index| {
                    printer.number((value >> index & 1) as i64);
                });
                self.text(" }")
            }
            View::String(_) => self.text("\"").name(term).text("\""),
            View::Code(_) => self.text("[{").name(term).text("}]"),
            View::Def(id) => self.text(self.store.name_of(id)),
            View::Node => self.node(term),
        }
    }

    fn terms<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> &mut Self {
        self.separated(terms, |printer, &term| {
            printer.term(term);
        });
        self
    }

    fn node(&mut self, term: Term) -> &mut Self {
        let store = self.store;
        let node = &store.nodes[term];
        let operands = store.nodes.operands(term);
        match (node.op, operands) {
            (Op::WideInt, _) => self.number(store.nodes.as_int(term).unwrap_or_default()),
            (Op::Bits, _) => self.text("{ ").terms(operands.iter().rev()).text(" }"),
            (Op::List, _) => self.text("[").terms(operands).text("]"),
            (Op::Dag, _) => self.dag(operands),
            (op, _) if op.is_variable() || op == Op::AnonymousName => self.name(operands[0]),
            (Op::BitOf, &[value, index]) => self.term(value).text("{").term(index).text("}"),
            (Op::FieldOf, &[value, name]) => self.term(value).text(".").name(name),
            (Op::Element | Op::Slice, &[list, index]) => {
                self.term(list).text("[").term(index).text("]")
            }
            (Op::InclusiveRange, &[first, last]) => self.term(first).text("...").term(last),
            (Op::Instance, _) => self.ty(node.ty).text("<").pairs(operands).text(">"),
            (Op::Deferred, _) => self.term(operands[0]),
            (op, _) => self.text(op.bang_name()).bang_operands(op, node.ty, operands).text(")"),
        }
    }

    fn bang_operands(&mut self, op: Op, ty: TypeId, operands: &[Term]) -> &mut Self {
        match (op, operands) {
            (Op::Cast | Op::GetDagArg, _) => self.text("<").ty(ty).text(">(").terms(operands),
            (Op::IsA | Op::Exists | Op::Instances, &[value, ty]) => {
                self.text("<").ty(TypeId::from_operand(ty)).text(">(").term(value)
            }
            (Op::Cond, _) => self.text("(").pairs(operands),
            (Op::Foreach | Op::Filter | Op::Sort, [name, rest @ ..]) => {
                self.text("(").name(*name).text(", ").terms(rest)
            }
            (Op::Foldl, &[start, list, total, element, body]) => {
                self.text("(").terms(&[start, list]).text(", ").name(total);
                self.text(", ").name(element).text(", ").term(body)
            }
            _ => self.text("(").terms(operands),
        }
    }

    fn pairs(&mut self, operands: &[Term]) -> &mut Self {
        self.separated(operands.as_chunks().0, |printer, &[key, value]| {
            printer.term(key).text(": ").term(value);
        });
        self
    }

    fn dag(&mut self, parts: &[Term]) -> &mut Self {
        for (index, &[value, name]) in parts.as_chunks().0.iter().enumerate() {
            self.text(["(", " ", ", "][index.min(2)]).term(value);
            if !name.is_unset() {
                self.text(":$").name(name);
            }
        }
        self.text(")")
    }
}
