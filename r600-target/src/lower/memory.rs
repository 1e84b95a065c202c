//! Where a kernel's variables are. Only those that its code names get a place.

use rustc_hash::FxHashMap;
use tablewright_engine::ir::{Attr, Function, Line, Module, SymbolId, Value};

use super::Frame;
use crate::generated::space;

#[derive(Clone, Default)]
pub struct Memory {
    pub frame: Frame,
    pub lds_offsets: FxHashMap<SymbolId, u64>,
    pub lds_bytes: u32,
}

impl Memory {
    pub fn lay_out(&mut self, module: &Module, function: &Function, line: Line) {
        self.frame.reset(line);
        self.lds_offsets.clear();
        self.lds_bytes = 0;
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            self.place_operands(module, function, inst);
        }
    }

    #[inline]
    fn place_operands(&mut self, module: &Module, function: &Function, user: Value) {
        for &operand in function.args(user) {
            let operation = &function[operand];
            if operation.ty.space() == Some(space::Private) {
                self.frame.note_use();
            }
            match operation.attr {
                Attr::Slot(slot) => self.frame.place(function, slot),
                Attr::Symbol(symbol) => self.place_variable(module, symbol),
                _ if function.block_of(operand).is_none() && !function.args(operand).is_empty() => {
                    self.place_in_constant(module, function, operand);
                }
                _ => {}
            }
        }
    }

    #[cold]
    fn place_in_constant(&mut self, module: &Module, function: &Function, constant: Value) {
        self.place_operands(module, function, constant);
    }

    fn place_variable(&mut self, module: &Module, named: SymbolId) {
        let (id, _) = module.resolve_alias(named);
        let Some(variable) = module.variable(id) else { return };
        if module.symbols[id].space == space::Local && !self.lds_offsets.contains_key(&id) {
            let start = u64::from(self.lds_bytes).next_multiple_of(variable.align.bytes().max(4));
            self.lds_offsets.insert(id, start);
            let end = start.saturating_add(module.size_of(variable.ty));
            self.lds_bytes = end.try_into().unwrap_or(u32::MAX);
        }
    }
}
