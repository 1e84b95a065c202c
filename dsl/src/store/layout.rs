//! The names and types of records' fields, shared between records.
//!
//! A layout is a list that only grows, and a record uses as much of it as it has values. So a class,
//! its first subclass and all their defs share one list, which is copied only where they diverge.

use rustc_hash::FxHashMap;

use super::{Body, Term, TypeId};
use crate::id_index::{IdIndex, mix};
use crate::symbols::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FieldInfo {
    pub name: Symbol,
    pub ty: TypeId,
    /// Declared with `field`, and so allowed to stay unresolved.
    pub has_keyword: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LayoutId(u32);

#[derive(Clone, Default)]
struct Layout {
    fields: Vec<FieldInfo>,
    slots: IdIndex,
}

impl Layout {
    fn push(&mut self, field: FieldInfo) {
        self.slots.push(mix(0, field.name.0.into()));
        self.fields.push(field);
    }
}

#[derive(Clone)]
pub struct Layouts {
    layouts: Vec<Layout>,
    /// The copy made when this field followed this many of a layout's fields.
    forks: FxHashMap<(LayoutId, usize, FieldInfo), LayoutId>,
    total_fields: usize,
}

impl Default for Layouts {
    fn default() -> Self {
        Self { layouts: vec![Layout::default()], forks: FxHashMap::default(), total_fields: 0 }
    }
}

impl Layouts {
    #[inline]
    pub fn fields(&self, body: &Body) -> &[FieldInfo] {
        &self.layouts[body.layout.0 as usize].fields[..body.values.len()]
    }

    #[inline]
    pub fn slot(&self, body: &Body, name: Symbol) -> Option<usize> {
        let layout = &self.layouts.as_slice()[body.layout.0 as usize];
        // Distinct names have distinct hashes, nearly always.
        let is_match = |slot| layout.fields.as_slice()[slot as usize].name.0 == name.0;
        match layout.slots.find(mix(0, name.0.into()), is_match) {
            Some(slot) if (slot as usize) < body.values.len() => Some(slot as usize),
            _ => None,
        }
    }

    #[inline]
    pub fn field_type(&self, body: &Body, name: Symbol) -> Option<TypeId> {
        Some(self.fields(body)[self.slot(body, name)?].ty)
    }

    #[inline]
    pub fn value(&self, body: &Body, name: Symbol) -> Option<Term> {
        Some(body.values[self.slot(body, name)?])
    }

    /// Adds a field whose name the body lacks.
    pub fn push(&mut self, body: &mut Body, field: FieldInfo, value: Term) {
        let used = body.values.len();
        let layout = &mut self.layouts[body.layout.0 as usize];
        match layout.fields.get(used) {
            None => {
                layout.push(field);
                self.total_fields += 1;
            }
            Some(&next) if next == field => {}
            Some(_) => body.layout = self.fork(body.layout, used, field),
        }
        body.values.push(value);
    }

    fn fork(&mut self, from: LayoutId, used: usize, field: FieldInfo) -> LayoutId {
        *self.forks.entry((from, used, field)).or_insert_with(|| {
            let mut fork = Layout::default();
            for &shared in self.layouts[from.0 as usize].fields[..used].iter().chain([&field]) {
                fork.push(shared);
            }
            self.total_fields += used + 1;
            self.layouts.push(fork);
            LayoutId(self.layouts.len() as u32 - 1)
        })
    }

    pub fn bytes(&self) -> usize {
        self.total_fields * (size_of::<FieldInfo>() + 2 * size_of::<u64>())
    }
}
