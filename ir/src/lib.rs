//! Tablewright's SSA form, its readers of LLVM IR text and bitcode, and a linker.
//! It knows no target.
//!
//! A [`Module`] holds symbols, and a [`Function`] for each one that has a body. Everything that a
//! function computes or names is a [`Value`]: an [`Operation`] applied to other values.
//!
//! A module comes from [`read()`] or from a [`ModuleBuilder`]. Either way it has been verified.
//! A [`Reader`] is faster for many small texts.

mod access;
mod attributes;
mod bitcode;
mod build;
mod cfg;
mod cond;
mod dominators;
mod error;
mod float;
mod function;
mod input;
mod intrinsic;
pub mod limits;
mod link;
mod loops;
mod meaning;
mod module;
mod op;
mod operation;
mod origin;
mod placement;
mod print;
mod prune;
mod read;
mod references;
mod source;
mod types;
mod verify;
mod wide;

pub use access::{Access, Align, Extension, Ordering, Scope};
pub use attributes::{
    Convention, DenormalMode, Denormals, Flush, FunctionAttributes, Inlining, LaunchBounds, Stage,
};
pub use bitcode::is_bitcode;
pub use build::{FunctionBuilder, ModuleBuilder};
pub use cond::Cond;
pub use error::{Error, Line, Result};
pub use float::FloatFormat;
pub use function::{Block, Function, Value};
pub use input::{Reader, read, triple_of};
pub use link::{Library, link};
pub use meaning::DataLayout;
pub use module::{
    Initializer, Linkage, Module, Parameter, Signature, SignatureId, Symbol, SymbolId, Variable,
    Visibility,
};
pub use op::Op;
pub use operation::{Attr, Flags, Operation};
pub use read::target_triple;
pub use types::{AddrSpace, Type, TypeKind};
// What only the engine, the built-in targets and generated code need. It may change in any release.
#[doc(hidden)]
pub use {
    cfg::Cfg,
    cranelift_entity::packed_option::PackedOption,
    cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap, entity_impl},
    dominators::Dominators,
    function::{Lifetime, Slot, SlotId},
    loops::{Loop, Loops},
    module::{
        AsmId, Callable, Definition, Handle, InlineAsm, Relocation, ThreadModel, UnsupportedId,
    },
    op::Effects,
    operation::NodeId,
    print::Listing,
    source::{FileId, Location, LocationId, SourceMap, SubprogramId},
    types::{Aggregate, Shape, Types},
    verify::{Verifier, verify},
};
