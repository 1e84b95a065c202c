//! The symbols that a symbol's definition names.

use crate::{Attr, Callable, Definition, Initializer, Symbol, SymbolId, Variable};

impl Symbol {
    /// Shows `visit` each of them, with repeats.
    pub(crate) fn for_each_reference(&self, mut visit: impl FnMut(SymbolId)) {
        match &self.definition {
            Definition::Function(Callable { body: Some(body), .. }) => {
                for operation in body.operations() {
                    if let Attr::Symbol(symbol) = operation.attr {
                        visit(symbol);
                    }
                }
                body.labels.iter().for_each(|&(label, _)| visit(label));
            }
            Definition::Variable(Variable {
                initializer: Initializer::Data { relocations, .. },
                ..
            }) => {
                for relocation in relocations {
                    visit(relocation.symbol);
                    relocation.minus.map(&mut visit);
                }
            }
            Definition::Alias(symbol, _) | Definition::Label(symbol) => visit(*symbol),
            Definition::Function(_) | Definition::Variable(_) => {}
        }
    }

    /// The symbol that an alias or a `blockaddress` is a place in.
    pub(crate) fn base(&self) -> Option<SymbolId> {
        match self.definition {
            Definition::Alias(symbol, _) | Definition::Label(symbol) => Some(symbol),
            Definition::Function(_) | Definition::Variable(_) => None,
        }
    }

    /// Has it name `new(symbol)` in place of each.
    pub(crate) fn redirect(&mut self, new: impl Fn(SymbolId) -> SymbolId) {
        match &mut self.definition {
            Definition::Function(Callable { body: Some(body), .. }) => {
                for operation in body.operations_mut() {
                    if let Attr::Symbol(symbol) = &mut operation.attr {
                        *symbol = new(*symbol);
                    }
                }
                body.labels.iter_mut().for_each(|(label, _)| *label = new(*label));
            }
            Definition::Variable(Variable {
                initializer: Initializer::Data { relocations, .. },
                ..
            }) => {
                for relocation in relocations {
                    relocation.symbol = new(relocation.symbol);
                    relocation.minus = relocation.minus.map(&new);
                }
            }
            Definition::Alias(symbol, _) | Definition::Label(symbol) => *symbol = new(*symbol),
            Definition::Function(_) | Definition::Variable(_) => {}
        }
    }
}
