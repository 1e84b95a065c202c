//! Types. Scalars and vectors describe themselves; only aggregates need the module's table.

use std::fmt;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::{Align, FloatFormat};

/// An address space, by LLVM's number for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddrSpace(pub u16);

/// A type, packed into a word: four bits of tag, twelve of lane count, sixteen of detail.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

/// A [`Type`], unpacked for matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// No value.
    Void,
    /// A block, as the operand of a branch or a phi.
    Label,
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatFormat),
    /// A pointer.
    Pointer(AddrSpace),
    /// This many lanes of an integer, float or pointer type.
    Vector(Type, u32),
    /// A struct or an array.
    Aggregate(AggregateId),
}

const TAG_SHIFT: u32 = 28;
const LANES_SHIFT: u32 = 16;
const LANES_MASK: u32 = Type::MAX_LANES << LANES_SHIFT;
/// A float's detail is its format, above its width.
const FORMAT_SHIFT: u32 = 8;
const LABEL: u32 = 1;
const INT: u32 = 2;
const FLOAT: u32 = 3;
const POINTER: u32 = 4;
const AGGREGATE: u32 = 5;

#[expect(missing_docs, reason = "the names are LLVM's")]
impl Type {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(LABEL << TAG_SHIFT);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const I128: Self = Self::int(128);
    pub const F16: Self = Self::float(FloatFormat::Half);
    pub const BF16: Self = Self::float(FloatFormat::BFloat);
    pub const F32: Self = Self::float(FloatFormat::Single);
    pub const F64: Self = Self::float(FloatFormat::Double);
    /// `fp128`.
    pub const F128: Self = Self::float(FloatFormat::Quad);
}

impl Type {
    /// The most lanes that a vector may have.
    pub const MAX_LANES: u32 = (1 << 12) - 1;
    /// The widest integer that can be named. [`INT_BITS`](crate::limits::INT_BITS) is the widest
    /// that can be computed on.
    pub const MAX_INT_BITS: u32 = u16::MAX as u32;

    /// An integer type of at most [`Self::MAX_INT_BITS`].
    pub const fn int(bits: u32) -> Self {
        assert!(bits <= Self::MAX_INT_BITS);
        Self(INT << TAG_SHIFT | bits)
    }

    /// A floating-point type.
    pub const fn float(format: FloatFormat) -> Self {
        Self(FLOAT << TAG_SHIFT | (format as u32) << FORMAT_SHIFT | format.bits())
    }

    /// A pointer type.
    pub const fn pointer(space: AddrSpace) -> Self {
        Self(POINTER << TAG_SHIFT | space.0 as u32)
    }

    /// A vector of this scalar type, with from 1 to [`Self::MAX_LANES`] lanes.
    pub const fn vector(self, lanes: u32) -> Self {
        assert!(lanes >= 1 && lanes <= Self::MAX_LANES);
        Self(self.0 & !LANES_MASK | lanes << LANES_SHIFT)
    }

    /// Unpacks the type.
    #[inline]
    pub fn kind(self) -> TypeKind {
        match self.tag() {
            AGGREGATE => TypeKind::Aggregate(AggregateId(self.0 & !(AGGREGATE << TAG_SHIFT))),
            _ if self.is_vector() => TypeKind::Vector(self.element(), self.lanes()),
            INT => TypeKind::Int(self.detail()),
            FLOAT => TypeKind::Float(FloatFormat::ALL[(self.detail() >> FORMAT_SHIFT) as usize]),
            POINTER => TypeKind::Pointer(AddrSpace(self.0 as u16)),
            LABEL => TypeKind::Label,
            _ => TypeKind::Void,
        }
    }

    const fn tag(self) -> u32 {
        self.0 >> TAG_SHIFT
    }

    const fn detail(self) -> u32 {
        self.0 as u16 as u32
    }

    /// Whether this is a scalar integer.
    pub const fn is_int(self) -> bool {
        self.0 >> LANES_SHIFT == INT << (TAG_SHIFT - LANES_SHIFT)
    }

    /// Whether this is a scalar integer that is too wide for [`Op::Int`](crate::Op::Int).
    pub(crate) const fn is_wide_int(self) -> bool {
        self.is_int() && self.detail() > u128::BITS
    }

    /// Whether a value or an object can have this type.
    pub(crate) fn is_value(self) -> bool {
        self != Self::VOID && self != Self::LABEL
    }

    /// Whether this is a scalar float.
    pub const fn is_float(self) -> bool {
        self.0 >> LANES_SHIFT == FLOAT << (TAG_SHIFT - LANES_SHIFT)
    }

    /// Whether this is a scalar pointer.
    pub const fn is_pointer(self) -> bool {
        self.0 >> LANES_SHIFT == POINTER << (TAG_SHIFT - LANES_SHIFT)
    }

    /// Whether this is a vector.
    pub const fn is_vector(self) -> bool {
        !self.is_aggregate() && self.0 & LANES_MASK != 0
    }

    /// Whether this is a struct or an array.
    pub const fn is_aggregate(self) -> bool {
        self.tag() == AGGREGATE
    }

    /// The type of a vector's lanes. Any other type is its own element.
    pub const fn element(self) -> Self {
        if self.is_vector() { Self(self.0 & !LANES_MASK) } else { self }
    }

    /// The number of a vector's lanes, or 1.
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { (self.0 & LANES_MASK) >> LANES_SHIFT } else { 1 }
    }

    /// The scalar `element`, or a vector of it with this type's lanes.
    pub const fn with_element(self, element: Self) -> Self {
        if self.is_vector() { element.vector(self.lanes()) } else { element }
    }

    /// The space that a pointer, or a vector of pointers, points into.
    pub const fn space(self) -> Option<AddrSpace> {
        if self.tag() == POINTER { Some(AddrSpace(self.0 as u16)) } else { None }
    }

    /// The width of an integer, a float or a vector of them. Other types answer 0: see
    /// [`DataLayout`](crate::DataLayout).
    #[inline]
    pub const fn bits(self) -> u32 {
        let lanes = (self.0 & LANES_MASK) >> LANES_SHIFT;
        let lanes = if lanes == 0 { 1 } else { lanes };
        match self.tag() {
            INT => self.detail() * lanes,
            FLOAT => (self.detail() & ((1 << FORMAT_SHIFT) - 1)) * lanes,
            _ => 0,
        }
    }

    /// All the bits of a scalar of at most 128, set.
    #[inline]
    pub const fn mask(self) -> u128 {
        if self.bits() >= 128 { u128::MAX } else { (1 << self.bits()) - 1 }
    }

    /// Reads a constant of this integer type as a signed number.
    #[inline]
    pub const fn signed(self, bits: u128) -> i128 {
        let unused = 128u32.saturating_sub(self.bits()) % 128;
        (bits << unused) as i128 >> unused
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Label => f.write_str("label"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float(format) => f.write_str(format.name()),
            TypeKind::Pointer(AddrSpace(0)) => f.write_str("ptr"),
            TypeKind::Pointer(AddrSpace(space)) => write!(f, "ptr addrspace({space})"),
            TypeKind::Vector(element, lanes) => write!(f, "<{lanes} x {element}>"),
            TypeKind::Aggregate(id) => write!(f, "%aggregate.{}", id.index()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An entry of [`Types`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AggregateId(u32);
entity_impl!(AggregateId, "aggregate");

/// What an aggregate is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A number of elements of one type.
    Array(Type, u64),
    /// Fields, each at its alignment unless the struct is packed.
    Struct {
        /// The type of each field.
        fields: Box<[Type]>,
        /// Whether padding is left out.
        packed: bool,
    },
    /// A type with no known contents, such as `token` or an opaque struct, by its spelling.
    Opaque(Box<str>),
}

/// A struct or an array, laid out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aggregate {
    /// What it is made of.
    pub shape: Shape,
    /// Its size in bytes, with trailing padding.
    pub size: u64,
    /// Its alignment.
    pub align: Align,
    /// The offset of each field of a struct.
    pub offsets: Box<[u64]>,
    /// How many scalars a value of this type holds, saturating.
    pub scalars: u64,
    /// How deeply aggregates nest here, counting this one.
    pub depth: u32,
    /// Whether no part of it is opaque.
    pub(crate) is_sized: bool,
}

impl Aggregate {
    /// The number of fields or elements.
    pub fn member_count(&self) -> u64 {
        match &self.shape {
            Shape::Array(_, count) => *count,
            Shape::Struct { fields, .. } => fields.len() as u64,
            Shape::Opaque(_) => 0,
        }
    }

    /// The type and offset of a field or element.
    pub fn member(&self, index: u64) -> Option<(Type, u64)> {
        match &self.shape {
            _ if index >= self.member_count() => None,
            Shape::Array(element, count) => Some((*element, self.size / count * index)),
            Shape::Struct { fields, .. } => {
                Some((fields[index as usize], self.offsets[index as usize]))
            }
            Shape::Opaque(_) => None,
        }
    }

    /// The type and offset of each field or element.
    pub fn members(&self) -> impl Iterator<Item = (Type, u64)> {
        (0..).map_while(|index| self.member(index))
    }
}

/// A module's aggregate types. Equal shapes are one type, whatever their names were.
#[derive(Clone, Debug, Default)]
pub struct Types {
    aggregates: PrimaryMap<AggregateId, Aggregate>,
    by_shape: FxHashMap<Shape, AggregateId>,
}

impl Types {
    /// The layout of a struct or array type.
    pub fn get(&self, ty: Type) -> Option<&Aggregate> {
        match ty.kind() {
            TypeKind::Aggregate(id) => self.aggregates.get(id),
            _ => None,
        }
    }

    /// Whether no part of this type is opaque.
    #[inline]
    pub(crate) fn is_sized(&self, ty: Type) -> bool {
        !ty.is_aggregate() || self.get(ty).is_some_and(|aggregate| aggregate.is_sized)
    }

    /// How many scalars a value of this type holds.
    pub fn scalars(&self, ty: Type) -> u64 {
        self.get(ty).map_or(u64::from(ty.lanes()), |aggregate| aggregate.scalars)
    }

    pub(crate) fn find(&self, shape: &Shape) -> Option<Type> {
        self.by_shape.get(shape).map(|id| Type(AGGREGATE << TAG_SHIFT | id.0))
    }

    pub(crate) fn add(&mut self, aggregate: Aggregate) -> Type {
        self.by_shape.insert(aggregate.shape.clone(), self.aggregates.next_key());
        Type(AGGREGATE << TAG_SHIFT | self.aggregates.push(aggregate).0)
    }
}
