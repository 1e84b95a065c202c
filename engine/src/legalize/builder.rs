//! The builder: the legalizer's parts at work on one function, and the ways an operation can end.

use std::fmt::Display;

use tablewright_ir::{Error, Function, Module, Op, Operation, Result, SymbolId, Type, Value};

use super::legality::{Legality, Query};
use super::output::Output;
use super::promises::Promises;
use super::rewriter::Rewriter;
use super::{FrameNeeds, Lowering, Task};
use crate::tables::Tables;
use crate::tables::rewrites::Rewrite;

/// The most values that a legalized function may have. Eight operands count as one more.
const MAX_SIZE: usize = 1 << 22;

/// The parts that outlive a function.
pub(super) struct Parts {
    legality: Legality,
    rewriter: Rewriter,
    pub out: Output,
    pub frame: FrameNeeds,
}

impl Parts {
    /// The target's rewrites are tried before the `standard` ones.
    pub fn new(tables: &'static Tables, standard: &'static [Rewrite]) -> Self {
        let legality = Legality::new(tables);
        let rewrites = tables.rewrites.iter().chain(standard).collect();
        let rewriter = Rewriter::new(rewrites, legality.widest_integer());
        Self { legality, rewriter, out: Output::default(), frame: FrameNeeds::default() }
    }
}

/// Which operations the target is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Offers {
    All,
    /// The target has handed back an operation of this kind.
    AllBut(Op),
}

/// Builds legal code from operations on any type. Pointers are integers here.
///
/// Its methods do not fail. After [`refuse`](Self::refuse) they go on giving values of the right
/// type, and the error is reported once the current instruction is done.
pub struct Builder<'a> {
    module: &'a Module,
    symbol: SymbolId,
    source: &'a Function,
    pub(super) target: &'a dyn Lowering,
    pub(super) tables: &'static Tables,
    pub(super) legality: &'a mut Legality,
    pub(super) rewriter: &'a mut Rewriter,
    pub(super) out: &'a mut Output,
    pub(super) frame: &'a mut FrameNeeds,
    pub(super) promises: Promises,
    offers: Offers,
    /// Whether the source has an `alloca` of run-time size, once that has been asked.
    grows_stack: Option<bool>,
    error: Option<Error>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(task: Task<'a>, source: &'a Function, parts: &'a mut Parts) -> Self {
        let Task { module, symbol, target, predicates } = task;
        let Parts { legality, rewriter, out, frame } = parts;
        *frame = FrameNeeds::default();
        legality.assume(predicates);
        rewriter.begin();
        out.begin(source, legality.boolean_extension(), legality.tables.cpu.is_some());
        out.current_line = module.symbols[symbol].line;
        Self {
            module,
            symbol,
            source,
            target,
            tables: legality.tables,
            legality,
            rewriter,
            out,
            frame,
            promises: Promises::default(),
            offers: Offers::All,
            grows_stack: None,
            error: None,
        }
    }

    /// The module being compiled.
    pub fn module(&self) -> &'a Module {
        self.module
    }

    /// The function being compiled.
    pub fn symbol(&self) -> SymbolId {
        self.symbol
    }

    /// The function as it was before legalization.
    pub fn source(&self) -> &'a Function {
        self.source
    }

    /// Whether the target keeps this narrow integer sign-extended in its registers.
    pub(super) fn prefers_sign(&self, ty: Type) -> bool {
        self.tables.cpu.is_some_and(|cpu| cpu.sign_extended.contains(&ty))
    }

    /// Whether the source has an `alloca` of run-time size.
    pub(super) fn grows_stack(&mut self) -> bool {
        *self.grows_stack.get_or_insert_with(|| self.source.has(Op::Alloca))
    }

    /// Stops the compilation, because the target cannot do `what`.
    pub fn refuse(&mut self, what: impl Display) {
        self.fail(format_args!("{what} is not supported on this target"));
    }

    /// Stops the compilation with this message.
    #[cold]
    pub fn fail(&mut self, message: impl Display) {
        let line = self.out.current_line;
        self.error.get_or_insert_with(|| Error::new(line, message));
    }

    /// Whether the compilation has been stopped, so that a long expansion can give up.
    #[inline]
    pub(super) fn has_failed(&mut self) -> bool {
        self.require_room(0);
        self.error.is_some()
    }

    /// Stops the compilation unless the function can have this many more operands.
    #[inline]
    pub(super) fn require_room(&mut self, operands: usize) {
        if self.out.value_count() + (self.out.operand_count() + operands) / 8 > MAX_SIZE {
            self.fail(format_args!("this function expands past the limit of {MAX_SIZE} values"));
        }
    }

    #[inline]
    pub(super) fn check(&mut self) -> Result<()> {
        if self.has_failed() { self.error.take().map_or(Ok(()), Err) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn without_pointers(&self, ty: Type) -> Type {
        self.module.layout.without_pointers(ty)
    }

    /// Whether a general rule selects the operation on these operands.
    #[inline]
    pub(super) fn accepts(&mut self, operation: Operation, args: &[Value]) -> bool {
        let mut query = Query::new(operation, &[]);
        if let (Some(&first), Some(&last)) = (args.first(), args.last()) {
            query.first_operand = self.ty(first);
            query.last_operand = self.ty(last);
            query.operands = args.len() as u8;
        }
        self.legality.allows(query)
    }

    /// Lets the target lower an operation in its own way.
    #[inline]
    pub(super) fn offer(&mut self, operation: Operation, args: &[Value]) -> Option<Value> {
        if self.offers == Offers::AllBut(operation.op) {
            return None;
        }
        self.target.lower(self, operation, args)
    }

    pub(super) fn target_lowers_wide_atomics(&self, ty: Type) -> bool {
        self.target.lowers_wide_atomics(ty)
    }

    /// Builds something, and does not show the target the operations of one kind in it.
    pub(super) fn without_offering(
        &mut self,
        op: Op,
        build: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let outer = std::mem::replace(&mut self.offers, Offers::AllBut(op));
        let value = build(self);
        self.offers = outer;
        value
    }

    /// Places an operation on legal types if a general rule selects it, or else offers it.
    #[inline]
    pub(super) fn native(&mut self, operation: Operation, args: &[Value]) -> Option<Value> {
        if self.accepts(operation, args) {
            Some(self.out.place(operation, args))
        } else {
            self.offer(operation, args)
        }
    }

    /// The last resort. If the types are legal a special rule may still match; if none does, the
    /// selector says which came nearest, which is a better error than could be given here.
    pub(super) fn leave_to_selector(&mut self, operation: Operation, args: &[Value]) -> Value {
        let types = args.iter().map(|&arg| self.ty(arg)).chain([operation.ty]);
        let Some(ty) = types.filter(|&ty| ty != Type::VOID).find(|&ty| !self.is_legal_type(ty))
        else {
            return self.out.place(operation, args);
        };
        let written = self.rewriter.outermost_on(ty).unwrap_or(operation.op);
        self.refuse(format_args!("`{}` of {ty}", written.name()));
        self.undef(operation.ty)
    }
}
