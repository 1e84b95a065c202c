//! The symbols of an object.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut, Range};

use hashbrown::HashTable;
use object::elf;
use rustc_hash::FxBuildHasher;

use super::section::Position;
use crate::error::{Fault, Offset, Outcome, quoted};
use crate::instruction::ExpressionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

#[derive(Clone, Copy, Default)]
pub enum Definition {
    #[default]
    None,
    Label(Position),
    Value(ExpressionId, Offset),
    Common {
        size: u64,
        alignment: u64,
    },
}

#[derive(Default)]
pub struct Symbol {
    pub definition: Definition,
    /// These three are ELF's `STB_`, `STV_` and `STT_` numbers.
    pub binding: Option<u8>,
    pub visibility: u8,
    pub kind: u8,
    pub size: Option<(ExpressionId, Offset)>,
}

#[derive(Default)]
pub struct Symbols {
    all: Vec<Symbol>,
    /// Where each symbol's name is in `text`, if it has one.
    names: Vec<Option<Range<u32>>>,
    text: Vec<u8>,
    /// Each with its hash, so that the table grows without reading the names.
    by_name: HashTable<(u32, SymbolId)>,
}

impl Symbol {
    /// Whether no other object can name it, or define it in its place.
    pub fn is_local(&self) -> bool {
        match self.binding {
            Some(binding) => binding == elf::STB_LOCAL,
            None => matches!(self.definition, Definition::Label(_) | Definition::Value(..)),
        }
    }

    /// Whether it stands for just what this object defines it as. An indirect function stands for
    /// what its definition returns.
    pub fn is_settled(&self) -> bool {
        self.is_local() && self.kind != elf::STT_GNU_IFUNC
    }
}

/// Whether a symbol of this name is left out of the object, unless a relocation needs it.
pub fn is_temporary(name: &[u8]) -> bool {
    name.starts_with(b".L")
}

impl Symbols {
    #[inline]
    pub fn named(&mut self, name: &[u8]) -> SymbolId {
        let hash = hash_of(name);
        if let Some(known) = self.find_hashed(name, hash) {
            return known;
        }
        let id = self.temporary();
        self.names[id.0 as usize] =
            Some(self.text.len() as u32..(self.text.len() + name.len()) as u32);
        self.text.extend_from_slice(name);
        self.by_name.insert_unique(spread(hash), (hash, id), |&(hash, _)| spread(hash));
        id
    }

    pub fn find(&self, name: &[u8]) -> Option<SymbolId> {
        self.find_hashed(name, hash_of(name))
    }

    #[inline]
    fn find_hashed(&self, name: &[u8], hash: u32) -> Option<SymbolId> {
        self.by_name
            .find(spread(hash), |&(other, id)| other == hash && self.name(id) == name)
            .map(|&(_, id)| id)
    }

    /// Moves a symbol's name and attributes to a new one. What named the old one keeps its value.
    pub fn supersede(&mut self, old: SymbolId) -> SymbolId {
        let new = self.temporary();
        let hash = spread(hash_of(self.name(old)));
        self.by_name.find_mut(hash, |&(_, id)| id == old).expect("it has a name").1 = new;
        self.names.swap(old.0 as usize, new.0 as usize);
        self.all.swap(old.0 as usize, new.0 as usize);
        self[old].definition = std::mem::take(&mut self[new].definition);
        new
    }

    /// A new symbol, which no name leads to.
    pub fn temporary(&mut self) -> SymbolId {
        self.all.push(Symbol::default());
        self.names.push(None);
        SymbolId(self.all.len() as u32 - 1)
    }

    pub fn has_name(&self, id: SymbolId) -> bool {
        self.names[id.0 as usize].is_some()
    }

    /// What an object calls it.
    #[inline]
    pub fn name(&self, id: SymbolId) -> &[u8] {
        let range = self.names[id.0 as usize].as_ref();
        range.map_or(b".L0 ", |range| &self.text[range.start as usize..range.end as usize])
    }

    pub fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.all.len() as u32).map(SymbolId)
    }

    pub fn define(&mut self, id: SymbolId, definition: Definition, at: Offset) -> Outcome {
        if !matches!(self[id].definition, Definition::None) {
            return Err(Fault::new(at, format!("{} is already defined", quoted(self.name(id)))));
        }
        self[id].definition = definition;
        Ok(())
    }
}

#[inline]
fn hash_of(name: &[u8]) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// The table looks at both ends of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index<SymbolId> for Symbols {
    type Output = Symbol;

    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.all[id.0 as usize]
    }
}
