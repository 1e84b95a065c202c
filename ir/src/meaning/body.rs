//! A function's body while it is being read.

use cranelift_entity::EntityRef;

use super::computation::{is_idle_cast, member_type};
use super::constant::are_same;
use super::draft::ModuleDraft;
use super::fault::{Fault, Refusal};
use super::metadata::{Attachment, Node};
use super::notes::InstructionNote;
use super::parameter::SignatureDraft;
use super::types;
use crate::{
    Attr, Block, Flags, Function, Line, Module, Op, Operation, Result, SymbolId, Type, Types,
    UnsupportedId, Value, Verifier, limits,
};

/// The most scalars in a value that does not count as large.
const SMALL_VALUE: u32 = 16;

/// The function so far. Its memory serves every function, and between them it holds the parts of
/// the constants in initializers.
pub struct BodyDraft {
    pub function: Function,
    /// The block that instructions are added to.
    pub block: Block,
    /// Whose body it is.
    pub symbol: SymbolId,
    /// A stack of the operands that have been gathered for values yet to be added.
    pub operands: Vec<Value>,
    pub(super) notes: Vec<(Value, InstructionNote)>,
    locations: Vec<(Line, Node)>,
    /// Instructions that give their operand unchanged. They stay until it is verified.
    copies: Vec<Value>,
    large_scalars: u64,
    /// How many phis have been added, in all functions.
    phi_count: usize,
    /// For each block, the number of the last phi to name it, and the value named with it.
    phi_entries: Vec<Option<(usize, Value)>>,
    verifier: Verifier,
}

impl Default for BodyDraft {
    fn default() -> Self {
        Self {
            function: Function::default(),
            block: Block::ENTRY,
            symbol: SymbolId::new(0),
            operands: Vec::new(),
            notes: Vec::new(),
            locations: Vec::new(),
            copies: Vec::new(),
            large_scalars: 0,
            phi_count: 0,
            phi_entries: Vec::new(),
            verifier: Verifier::default(),
        }
    }
}

impl BodyDraft {
    /// Forgets the last function or initializer, even one that was left in the middle of a phi.
    pub fn start(&mut self, line: Line) {
        self.function.clear();
        self.function.current_line = line;
        self.operands.clear();
        self.notes.clear();
        self.locations.clear();
        self.copies.clear();
        self.large_scalars = 0;
        self.phi_count += 1;
    }

    /// Checks that a function with this signature can have a body.
    pub fn admit_signature(&mut self, module: &Module, own: &SignatureDraft) -> Result<(), Fault> {
        for param in &own.signature.params {
            self.admit_type(module, param.ty)?;
        }
        if own.signature.result.ty != Type::VOID {
            self.admit_type(module, own.signature.result.ty)?;
        }
        Ok(own.admit()?)
    }

    /// Checks the type of a value, and counts it against the limits on large ones.
    #[inline]
    pub fn admit_type(&mut self, module: &Module, ty: Type) -> Result<(), Fault> {
        let is_small = !ty.is_aggregate() && ty.is_value() && ty.lanes() <= SMALL_VALUE;
        if is_small { Ok(()) } else { self.admit_large_type(module, ty) }
    }

    #[inline(never)]
    fn admit_large_type(&mut self, module: &Module, ty: Type) -> Result<(), Fault> {
        types::check_sized(module, ty)?;
        let scalars = module.types.scalars(ty);
        if scalars > limits::SCALARS_IN_VALUE {
            let limit = limits::SCALARS_IN_VALUE;
            return Err(Refusal::of(format_args!("a value of more than {limit} scalars")).into());
        }
        self.large_scalars += if scalars > SMALL_VALUE.into() { scalars } else { 0 };
        if self.large_scalars > limits::SCALARS_IN_FUNCTION {
            let limit = limits::SCALARS_IN_FUNCTION;
            let construct = format!("a function whose large values hold more than {limit} scalars");
            return Err(Refusal::of(construct).into());
        }
        Ok(())
    }

    /// Adds an instruction to the current block.
    #[inline]
    pub fn emit(&mut self, operation: Operation, operands: &[Value]) -> Value {
        self.function.emit(self.block, operation, operands)
    }

    /// Adds an instruction whose operands are all those gathered.
    pub fn emit_gathered(&mut self, operation: Operation) -> Value {
        let inst = self.function.emit(self.block, operation, &self.operands);
        self.operands.clear();
        inst
    }

    /// Adds a value, in no block, whose operands are those gathered from `first` on.
    #[inline]
    pub fn add_gathered(&mut self, operation: Operation, first: usize) -> Value {
        let value = self.function.add(operation, &self.operands[first..]);
        self.operands.truncate(first);
        value
    }

    /// Makes an instruction of a computation that is in no block.
    #[inline]
    pub fn place(&mut self, value: Value) {
        self.function.append(self.block, value);
        if is_idle_cast(&self.function, value) {
            self.copies.push(value);
        }
    }

    /// Adds an instruction that stands for `source` once the body is verified.
    pub(super) fn emit_copy(&mut self, source: Value) -> Value {
        let copy = self.emit(Operation::new(Op::Freeze, self.function[source].ty), &[source]);
        self.copies.push(copy);
        copy
    }

    /// Turns the uses that came before a value's definition into uses of the value. An error
    /// completes a sentence about it.
    pub fn fulfil(&mut self, stand_in: Value, value: Value) -> Result<(), &'static str> {
        // The verifier cannot see this for a stack slot, which is in no block.
        if self.block == Block::ENTRY {
            return Err("is used before it is defined");
        }
        self.function.replace(stand_in, value);
        Ok(())
    }

    /// Gathers an index of `extractvalue` or `insertvalue`, and gives the type that it leads to.
    pub fn gather_index(&mut self, types: &Types, whole: Type, index: u32) -> Result<Type, String> {
        let part = member_type(types, whole, index)?;
        self.operands.push(self.function.constant(Type::I32, index.into()));
        Ok(part)
    }

    /// Gathers a label of the next `indirectbr`, whose block has this symbol for its address.
    pub fn gather_destination(&mut self, symbol: SymbolId, label: Value) {
        let block = self.function.labelled(label);
        self.function.labels.extend(block.map(|block| (symbol, block)));
        self.operands.push(label);
    }

    /// Gathers an entry of the next phi, unless it repeats an earlier one.
    pub fn gather_incoming(&mut self, value: Value, label: Value) -> Result<(), &'static str> {
        let from = self.function.labelled(label).map_or(0, Block::index);
        if self.phi_entries.len() <= from {
            self.phi_entries.resize(self.function.block_count(), None);
        }
        match self.phi_entries[from].replace((self.phi_count, value)) {
            Some((phi, earlier)) if phi == self.phi_count => {
                if !are_same(&self.function, earlier, value) {
                    return Err("this `phi` has two values for one block");
                }
            }
            _ => self.operands.extend([value, label]),
        }
        Ok(())
    }

    /// Adds a phi of the entries that have been gathered.
    pub fn emit_phi(&mut self, ty: Type, flags: Flags) -> Value {
        self.phi_count += 1;
        if self.operands.is_empty() && self.block == Block::ENTRY {
            return self.function.undef(ty);
        }
        self.emit_gathered(Operation::new(Op::Phi, ty).flagged(flags))
    }

    pub fn attach(&mut self, inst: Value, attachment: Attachment) {
        match (attachment, self.function[inst].op) {
            (Attachment::Location(node), _) => {
                self.locations.push((self.function.current_line, node));
            }
            (Attachment::Loop(node), Op::Br | Op::CondBr | Op::Switch) => {
                self.notes.push((inst, InstructionNote::Loop(node)));
            }
            (Attachment::InvariantLoad, Op::Load) => self.function[inst].flags |= Flags::INVARIANT,
            (Attachment::Accuracy(node), _) => {
                self.notes.push((inst, InstructionNote::Accuracy(node)));
            }
            (Attachment::CallAlign(node), Op::Call) => {
                self.notes.push((inst, InstructionNote::CallAlign(node)));
            }
            (Attachment::Weights(node), Op::CondBr) => {
                self.notes.push((inst, InstructionNote::Weights(node)));
            }
            _ => {}
        }
    }

    /// Verifies the body, and gives it to its symbol.
    pub fn finish(&mut self, draft: &mut ModuleDraft) -> Result<()> {
        let symbol = self.symbol;
        self.function.resolve_aliases();
        self.verifier.admit(&draft.module, symbol, &mut self.function)?;
        for &copy in &self.copies {
            if let [source] = *self.function.args(copy) {
                self.function.replace(copy, source);
            }
        }
        self.function.resolve_aliases();
        let notes = self.notes.drain(..).map(|(inst, note)| (symbol, inst, note));
        draft.notes.instructions.extend(notes);
        draft.notes.locations.append(&mut self.locations);
        set_body(&mut draft.module, symbol, self.function.hand_over());
        Ok(())
    }

    /// Gives up the body because of something on the current line.
    pub fn abandon(&mut self, module: &mut Module, refusal: Refusal) {
        let construct = refusal.record_in(module);
        set_body(module, self.symbol, stub(&self.function, construct, self.function.current_line));
    }
}

fn set_body(module: &mut Module, symbol: SymbolId, body: Function) {
    if let Some(callable) = module.callable_mut(symbol) {
        callable.body = Some(Box::new(body));
    }
}

/// What stands for a function that cannot be compiled: its parameters, and the reason.
pub fn stub(function: &Function, construct: UnsupportedId, line: Line) -> Function {
    let mut stub = Function::default();
    stub.current_line = line;
    for &param in function.params() {
        stub.add_param(function[param].ty);
    }
    let entry = stub.add_block();
    let reason = Operation::new(Op::Unsupported, Type::VOID).with(Attr::Unsupported(construct));
    stub.emit(entry, reason, &[]);
    stub.emit(entry, Operation::new(Op::Unreachable, Type::VOID), &[]);
    stub
}
