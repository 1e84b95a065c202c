//! What the target can do, as read from its register classes and general rules.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use tablewright_ir::{Attr, Extension, Op, Operation, Type};

use crate::buffers::refill;
use crate::tables::{Capability, FusedCapability, Predicates, Tables};

const RECENT_ANSWERS: usize = 256;

/// How an integer type is held in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// In one, as it is.
    Legal,
    /// In the low bits of this wider type.
    Within(Type),
    /// As two halves of this type.
    Halves(Type),
}

/// Whether one value can hold the bits of a constant of this type.
pub(super) fn fits_a_constant(ty: Type) -> bool {
    ty.bits() <= u128::BITS
}

/// An operation, with as much about its operands and results as tells its forms apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub operation: Operation,
    pub first_operand: Type,
    pub last_operand: Type,
    pub operands: u8,
    pub results: u8,
}

impl Query {
    /// The question for an operation with one result, or none if its type is void.
    pub fn new(operation: Operation, operands: &[Type]) -> Self {
        Self {
            operation,
            first_operand: operands.first().copied().unwrap_or_default(),
            last_operand: operands.last().copied().unwrap_or_default(),
            operands: operands.len() as u8,
            results: (operation.ty != Type::VOID).into(),
        }
    }

    /// Its place among the recent answers.
    #[inline]
    fn way(&self) -> usize {
        let Operation { op, ty, attr, .. } = self.operation;
        let detail = match attr {
            Attr::Cond(cond) => cond as u8,
            Attr::Access(access) => access.space.0 as u8 ^ access.narrow_bits,
            _ => 0,
        };
        FxBuildHasher.hash_one((u16::from_le_bytes([op as u8, detail]), ty, self.first_operand))
            as usize
            % RECENT_ANSWERS
    }

    fn fits(&self, tables: &Tables, capability: &Capability) -> bool {
        let ty = if self.results == 0 { self.first_operand } else { self.operation.ty };
        let (operands, tests) = (&tables[capability.operands], &tables[capability.tests]);
        capability.ty == ty
            && capability.results == self.results
            && operands.len() == usize::from(self.operands)
            && operands.first().is_none_or(|&first| first == self.first_operand)
            && operands.last().is_none_or(|&last| last == self.last_operand)
            && tests.iter().all(|test| test.passes(&self.operation))
    }
}

/// Remembers the answers for one target and one set of predicates.
pub(super) struct Legality {
    pub tables: &'static Tables,
    predicates: Predicates,
    /// The legal integer types other than `i1`, narrowest first.
    pub integers: SmallVec<[Type; 4]>,
    /// The types that the processor's registers hold.
    types: SmallVec<[Type; 12]>,
    /// The type of a comparison's result in a register.
    pub boolean: Type,
    /// The types that some general rule compares.
    compared: SmallVec<[Type; 8]>,
    fused: Vec<&'static FusedCapability>,
    answers: FxHashMap<Query, bool>,
    /// The latest of those, by a cheaper hash: most queries are asked again and again.
    recent: Vec<Option<(Query, bool)>>,
}

impl Legality {
    pub fn new(tables: &'static Tables) -> Self {
        let types = tables.legal_types.iter().map(|&(ty, _)| ty);
        let mut integers: SmallVec<_> = types.filter(|ty| ty.is_int() && *ty != Type::I1).collect();
        integers.sort();
        let boolean = match integers.first() {
            Some(&narrowest) if tables.class_of(Type::I1).is_none() => narrowest,
            _ => Type::I1,
        };
        Self {
            tables,
            predicates: Predicates::default(),
            integers,
            types: SmallVec::new(),
            boolean,
            compared: SmallVec::new(),
            fused: Vec::new(),
            answers: FxHashMap::default(),
            recent: Vec::new(),
        }
    }

    /// Answers from now on for a function of which these predicates hold.
    pub fn assume(&mut self, predicates: Predicates) {
        if predicates == self.predicates && !self.recent.is_empty() {
            return;
        }
        let tables = self.tables;
        self.predicates = predicates;
        let is_present = |class| predicates.contains(tables.class(class).predicates);
        let legal = tables.legal_types.iter().filter(|&&(_, class)| is_present(class));
        self.types = legal.map(|&(ty, _)| ty).collect();
        self.answers.clear();
        refill(&mut self.recent, RECENT_ANSWERS, None);
        let comparisons = tables.capabilities(Op::Cmp).iter();
        let comparisons = comparisons.filter(|it| predicates.contains(it.predicates));
        self.compared = comparisons.map(|it| tables[it.operands][0]).collect();
        self.compared.sort();
        self.compared.dedup();
        self.fused.clear();
        self.fused.extend(tables.fused.iter().filter(|it| predicates.contains(it.predicates)));
    }

    pub fn holds(&self, predicates: Predicates) -> bool {
        self.predicates.contains(predicates)
    }

    #[inline]
    pub fn holds_type(&self, ty: Type) -> bool {
        self.types.contains(&ty)
    }

    /// How a register holds true: as -1 or as 1.
    pub fn boolean_extension(&self) -> Extension {
        if self.tables.booleans == Extension::Sign { Extension::Sign } else { Extension::Zero }
    }

    /// How an integer type is held.
    #[inline]
    pub fn form(&self, ty: Type) -> Form {
        match self.integers.iter().find(|legal| **legal >= ty) {
            _ if ty == self.boolean => Form::Legal,
            Some(&legal) if legal == ty => Form::Legal,
            Some(&wider) => Form::Within(wider),
            None if ty.bits().is_power_of_two() => Form::Halves(Type::int(ty.bits() / 2)),
            None => Form::Within(Type::int(ty.bits().next_power_of_two())),
        }
    }

    /// The type of the register that holds a scalar. An integer wider than any stays as it is.
    pub fn register_type(&self, ty: Type) -> Type {
        if self.holds_type(ty) {
            return ty;
        }
        let int = Type::int(ty.bits());
        if let Form::Within(wider) = self.form(int) { wider } else { int }
    }

    /// The legal integer types of more than `bits` bits, narrowest first.
    pub fn integers_above(&self, bits: u32) -> impl Iterator<Item = Type> + Clone + use<> {
        self.integers.clone().into_iter().filter(move |ty| ty.bits() > bits)
    }

    pub fn widest_integer(&self) -> Type {
        self.integers.last().copied().unwrap_or(Type::I1)
    }

    /// Whether a general rule selects the operation on operands of these types.
    #[inline]
    pub fn supports(&mut self, operation: Operation, operands: &[Type]) -> bool {
        self.allows(Query::new(operation, operands))
    }

    /// Whether a general rule selects `op` with `arity` operands and a result, all of type `ty`.
    pub fn has(&mut self, op: Op, ty: Type, arity: usize) -> bool {
        self.supports(Operation::new(op, ty), &[ty; 3][..arity])
    }

    /// Whether a general rule compares this type, by any condition.
    pub fn compares(&self, ty: Type) -> bool {
        self.compared.contains(&ty)
    }

    /// Whether some rule for a select, or for a branch, takes a comparison along with it.
    pub fn has_fused(&self, user: Op) -> bool {
        self.fused.iter().any(|fused| fused.user == user)
    }

    /// Whether a rule takes this select or branch along with this comparison of any two values.
    pub fn fuses(&self, user: Operation, comparison: Operation, compared: Type) -> bool {
        self.fused.iter().any(|fused| {
            (fused.user, fused.ty, fused.compared) == (user.op, user.ty, compared)
                && fused.boolean == comparison.ty
                && fused.cond.is_none_or(|cond| comparison.cond() == Some(cond))
        })
    }

    #[inline]
    pub fn allows(&mut self, query: Query) -> bool {
        match &self.recent[query.way()] {
            Some((recent, allowed)) if *recent == query => *allowed,
            _ => self.look_up(query),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, query: Query) -> bool {
        let Self { tables, predicates, .. } = *self;
        let allowed = *self.answers.entry(query).or_insert_with(|| {
            let capabilities =
                tables.root(&query.operation).map_or(&[][..], |it| &tables[it.capabilities]);
            capabilities
                .iter()
                .any(|it| predicates.contains(it.predicates) && query.fits(tables, it))
        });
        self.recent[query.way()] = Some((query, allowed));
        allowed
    }
}
