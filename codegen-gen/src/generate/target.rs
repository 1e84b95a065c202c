//! The tables of address spaces, processors and costs, and `TABLES`, which holds them all.

use std::collections::BTreeSet;

use quote::quote;
use rustc_hash::FxHashMap;
use tablewright_dsl::{Record, RecordId};

use super::layout::Lines;
use super::tokens::{engine_type, features, number_in, op, option, slice, space};
use crate::analysis::Analysis;
use crate::model::{Fields, Model, TUNING};
use crate::rules::Extension;
use crate::rust::names;

const SPACE_BITS: [(&str, &str); 8] = [
    ("flat", "IsFlat"),
    ("stack", "IsStack"),
    ("kernel_arguments", "HoldsKernelArguments"),
    ("initializable", "AllowsInitializers"),
    ("read_only", "IsReadOnly"),
    ("volatile", "HasVolatile"),
    ("divergent_loads", "HasDivergentLoads"),
    ("atomic_sum_flushes", "AtomicSumFlushes"),
];

/// The fields of the engine's `Tables` that hold the table of the same name.
const TABLE_FIELDS: [&str; 17] = [
    "instructions",
    "copies",
    "registers",
    "classes",
    "legal_types",
    "nodes",
    "spaces",
    "predicates",
    "predicate_sets",
    "processors",
    "costs",
    "operations",
    "fused",
    "rewrites",
    "matcher",
    "rules",
    "patterns",
];

/// The same for its `Pools`.
const POOL_FIELDS: [&str; 13] = [
    "text",
    "operands",
    "implicit",
    "parts",
    "pieces",
    "emits",
    "defs",
    "uses",
    "node_types",
    "starts",
    "capabilities",
    "types",
    "tests",
];

pub fn write_spaces(model: &Model<'_>, lines: &mut Lines) {
    let all: Vec<_> = model.spaces().collect();
    let overlaps = overlaps(&all);
    let rows = all.iter().map(|&record| {
        let number = space(record);
        let name = record.text("Name");
        let bits = SPACE_BITS.map(|(name, field)| {
            let name = names::ident(name);
            let bit = record.is_set(field);
            quote!(#name: #bit)
        });
        let overlaps =
            slice(overlaps.get(&record.id()).into_iter().flatten().map(|&at| space(all[at])));
        let align = number_in(record, "MaxRequiredAlignment");
        quote!(SpaceInfo {
            space: #number, name: #name, #(#bits,)* overlaps: #overlaps, max_required_align: #align
        })
    });
    lines.table("SPACES", quote!(SpaceInfo), rows);
}

/// For each space, the positions of those that it lists in `Overlaps`, or that list it.
fn overlaps(spaces: &[Record<'_>]) -> FxHashMap<RecordId, BTreeSet<usize>> {
    let positions: FxHashMap<_, _> = spaces.iter().map(|space| space.id()).zip(0..).collect();
    let mut overlaps = FxHashMap::<_, BTreeSet<_>>::default();
    for (position, &space) in spaces.iter().enumerate() {
        for other in space.defs("Overlaps") {
            overlaps.entry(space.id()).or_default().extend(positions.get(&other.id()));
            overlaps.entry(other.id()).or_default().insert(position);
        }
    }
    overlaps
}

pub fn write_predicates(analysis: &Analysis<'_>, lines: &mut Lines) {
    let rows = analysis.numbering.conditions.iter().map(|(_, code)| {
        let record = analysis.model.codes.all[code].record;
        let name = record.name();
        let description = match record.text("Description") {
            "" if record.is_anonymous() => record.text("CondString"),
            "" => name,
            description => description,
        };
        quote!(PredicateInfo { name: #name, description: #description })
    });
    lines.table("PREDICATES", quote!(PredicateInfo), rows);
}

pub fn write_processors(model: &Model<'_>, lines: &mut Lines) {
    let rows = model.records.defs_of("Processor").map(|processor| {
        let name = processor.text("Name");
        let features = features(model.features.implied(processor.defs("Features")));
        quote!(Processor { name: #name, features: #features })
    });
    lines.table("PROCESSORS", quote!(Processor), rows);
}

pub fn write_costs(model: &Model<'_>, lines: &mut Lines) {
    let mut rows = Vec::new();
    for record in model.records.defs_of("OperationCost") {
        let cost = number_in(record, "Cost");
        let operations = record.defs("Operations").into_iter();
        for operation in operations.filter_map(|node| model.operation_of(node)) {
            let op = op(model, operation);
            for ty in model.types.union_of(&record.defs("Types")).iter() {
                let ty = engine_type(model, ty);
                rows.push(quote!(Cost { op: #op, ty: #ty, cost: #cost }));
            }
        }
    }
    lines.table("COSTS", quote!(Cost), rows);
}

/// `TABLES` itself.
pub fn write_summary(analysis: &Analysis<'_>, target: Record<'_>, lines: &mut Lines) {
    let model = &analysis.model;
    let name = target.name();
    let booleans = if model.has_all_ones_for_true() { Extension::Sign } else { Extension::Zero };
    let diverge = target.is_set("BranchesDiverge");
    let tuning = TUNING.map(|(name, field)| {
        let name = names::ident(name);
        let value = number_in(target, field);
        quote!(#name: #value)
    });
    lines.line(quote!(#[doc = " Everything that the engine knows of this target."]));
    lines.initializer(quote!(pub static TABLES: Tables = Tables), |lines| {
        lines.row(quote!(name: #name));
        lines.row(quote!(booleans: #booleans));
        lines.row(quote!(tuning: Tuning { branches_diverge: #diverge, #(#tuning),* }));
        let spell = quote!(super::write_number);
        let spell = option(analysis.isa.as_ref().map(|_| spell));
        lines.row(quote!(spell: #spell));
        let cpu = option(analysis.cpu.as_ref().map(|_| quote!(&super::generated_cpu::CPU)));
        lines.row(quote!(cpu: #cpu));
        let holding = |field: &str| {
            let (field, table) = (names::ident(field), names::ident(&field.to_uppercase()));
            quote!(#field: #table)
        };
        TABLE_FIELDS.into_iter().for_each(|field| lines.row(holding(field)));
        let pools = POOL_FIELDS.map(holding);
        lines.row(quote!(pools: Pools { #(#pools),* }));
    });
}
