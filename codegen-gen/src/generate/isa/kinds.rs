//! What operands take, and which features instructions need.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use tablewright_dsl::Record;

use crate::encoding::{Kind, Needs, Numbers, Writing};
use crate::generate::layout::Lines;
use crate::generate::pool::Pool;
use crate::generate::runs::{Run, Runs};
use crate::generate::tokens::{int, number, option, slice};
use crate::model::{ClassId, Fields, Id, Model};
use crate::rust::names;

pub struct Kinds<'k, 'a> {
    model: &'k Model<'a>,
    kinds: Pool<Kind<'a>>,
    lists: Runs<Vec<Kind<'a>>>,
    needs: Pool<Needs>,
}

impl<'k, 'a> Kinds<'k, 'a> {
    pub fn new(model: &'k Model<'a>) -> Self {
        Self {
            model,
            kinds: Pool::new("KIND", quote!(&Kind)),
            lists: Runs::default(),
            needs: Pool::new("NEEDS", quote!(Needs)),
        }
    }

    pub fn list(&mut self, list: &[Kind<'a>]) -> Run {
        let Self { model, kinds, lists, .. } = self;
        lists.share(list.to_vec(), |list| {
            list.iter().map(|&kind| kinds.name(kind, |&kind| kind_tokens(model, kind))).collect()
        })
    }

    pub fn needs(&mut self, needs: Needs) -> Ident {
        self.needs.name(needs, |&needs| needs_tokens(needs))
    }

    pub fn define(self, lines: &mut Lines) {
        self.kinds.define(lines);
        self.lists.define("KINDS", quote!(&Kind), lines);
        self.needs.define(lines);
    }
}

pub fn needs_tokens(Needs { on, off }: Needs) -> TokenStream {
    let [on, off] = [on, off].map(Literal::u128_unsuffixed);
    quote!(Needs { on: #on, off: #off })
}

/// The run time's `ModifierId`.
pub fn modifier_id(modifier: Record<'_>) -> TokenStream {
    let position = position_among("Modifier", modifier);
    quote!(ModifierId(#position))
}

fn position_among(class: &str, record: Record<'_>) -> Literal {
    let position = record.records().defs_of(class).position(|it| it == record);
    number(position.expect("the field that names it is of that class"))
}

fn kind_tokens(model: &Model<'_>, kind: Kind<'_>) -> TokenStream {
    match kind {
        Kind::Register(class) => class_tokens(model, class),
        Kind::Number(numbers) => numbers_tokens(numbers),
        Kind::Ignored => quote!(&Kind::Ignored),
    }
}

fn class_tokens(model: &Model<'_>, id: ClassId) -> TokenStream {
    let class = &model.registers.classes[id];
    let name = class.record.name();
    let members = || class.members.iter().map(|member| member.index());
    let mut has = vec![0_u64; members().max().map_or(0, |last| last / 64 + 1)];
    members().for_each(|member| has[member / 64] |= 1 << (member % 64));
    let members = slice(members().map(number));
    let has = slice(has.into_iter().map(Literal::u64_unsuffixed));
    quote!(&Kind::Register(Class { name: #name, members: #members, has: #has }))
}

fn numbers_tokens(numbers: Numbers<'_>) -> TokenStream {
    let [least, most, step] = [numbers.least, numbers.most, numbers.step].map(int);
    let excluded = slice(numbers.excluded().into_iter().map(int));
    let form = match numbers.writing() {
        Writing::Decimal => quote!(Form::Decimal),
        Writing::Hexadecimal => quote!(Form::Hexadecimal),
        Writing::Never => quote!(Form::Never),
        Writing::Address => quote!(Form::Address),
        Writing::Notation(name) => {
            let name = names::ident(name);
            quote!(Form::Custom(&super::#name))
        }
    };
    let spellings = slice(numbers.spellings().into_iter().map(|(text, number)| {
        let number = int(number);
        quote!((#text, #number))
    }));
    let pc_bias = option(numbers.pc_bias().map(int));
    let fixups = slice(numbers.relocations().into_iter().map(|record| {
        let modifier = option(record.def("Modifier").map(modifier_id));
        let relocation = position_among("Relocation", record);
        quote!(Fixup { modifier: #modifier, relocation: #relocation })
    }));
    quote!(&Kind::Number(Numbers {
        least: #least, most: #most, step: #step, excluded: #excluded, form: #form,
        spellings: #spellings, pc_bias: #pc_bias, fixups: #fixups
    }))
}
