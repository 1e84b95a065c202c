//! The tables of registers and of their classes.

use proc_macro2::Literal;
use quote::quote;
use rustc_hash::FxHashSet;

use super::layout::Lines;
use super::runs::{Runs, Texts};
use super::tokens::{engine_type, predicates, slice};
use crate::analysis::Analysis;
use crate::model::{ClassId, Fields, Model};

pub fn write_registers(model: &Model<'_>, texts: &mut Texts, lines: &mut Lines) {
    let mut all_parts = <Runs>::default();
    let rows = model.registers.all.values().map(|register| {
        let name = texts.of(register.asm_name);
        let encoding = Literal::u16_unsuffixed(register.encoding);
        let parts =
            all_parts.add(register.parts.iter().map(|(index, part)| quote!((#index, #part))));
        quote!(RegisterRow { asm_name: #name, encoding: #encoding, sub_registers: #parts })
    });
    lines.table("REGISTERS", quote!(RegisterRow), rows);
    all_parts.define("PARTS", quote!((SubRegIndex, PhysReg)), lines);
}

pub fn write_classes(Analysis { model, numbering, cpu, .. }: &Analysis<'_>, lines: &mut Lines) {
    let classes = &model.registers.classes;
    let sets = classes.map(|class| FxHashSet::from_iter(class.members.iter().copied()));
    let rows = classes.iter().map(|(id, class)| {
        let name = class.record.name();
        let prefix = class.record.text("VirtualPrefix");
        let types = slice(class.types.iter().map(|ty| engine_type(model, ty)));
        let members = slice(&class.members);
        let is_outer = |&other: &ClassId| {
            other != id && !sets[id].is_empty() && sets[id].is_subset(&sets[other])
        };
        let outer = slice(classes.ids().filter(is_outer));
        let is_allocatable = class.is_allocatable;
        let conditions = cpu.as_ref().map(|_| model.conditions_of(class.record));
        let predicates = predicates(numbering, &conditions.unwrap_or_default());
        quote!(ClassInfo {
            name: #name, virtual_prefix: #prefix, types: #types, members: #members,
            super_classes: #outer, is_allocatable: #is_allocatable, predicates: #predicates
        })
    });
    lines.table("CLASSES", quote!(ClassInfo), rows);
    let rows = model.types.legal.iter().filter_map(|ty| {
        let class = model.registers.class_for(ty)?;
        let ty = engine_type(model, ty);
        Some(quote!((#ty, #class)))
    });
    lines.table("LEGAL_TYPES", quote!((Type, ClassId)), rows);
}
