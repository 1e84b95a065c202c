//! Aliases, rules, and the templates that they are made of.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::kinds::{Kinds, modifier_id};
use super::pools::Pools;
use crate::analysis::Analysis;
use crate::encoding::{Alias, Arg, Rule, Template};
use crate::generate::code_blocks::method_name;
use crate::generate::runs::Run;
use crate::generate::tokens::{int, number};
use crate::model::{CodeId, Id, InstructionId};

pub struct RuleWriter<'w, 'a> {
    pub analysis: &'w Analysis<'a>,
    pub target: &'w Ident,
    pub kinds: Kinds<'w, 'a>,
    pub pools: Pools,
}

impl<'a> RuleWriter<'_, 'a> {
    pub fn alias(&mut self, alias: &Alias<'a>) -> TokenStream {
        let text = self.pools.text(&alias.text);
        let variables = self.kinds.list(&alias.variables);
        let needs = self.kinds.needs(alias.needs);
        let result = self.template(&alias.result);
        quote!(Alias { text: #text, variables: #variables, needs: #needs, result: #result })
    }

    pub fn rules(&mut self, rules: &[Rule<'a>]) -> Run {
        let rows: Vec<_> = rules.iter().map(|rule| self.rule(rule)).collect();
        self.pools.rules.add(rows)
    }

    fn rule(&mut self, rule: &Rule<'a>) -> TokenStream {
        let variables = self.kinds.list(&rule.variables);
        let from = self.args(&rule.from);
        let needs = self.kinds.needs(rule.needs);
        let to: Vec<_> = rule.to.iter().map(|template| self.template(template)).collect();
        let to = self.pools.templates.add(to);
        let is_exact = rule.is_exact;
        quote!(Rule { variables: #variables, from: #from, needs: #needs, to: #to, is_exact: #is_exact })
    }

    pub fn template(&mut self, template: &Template<'a>) -> TokenStream {
        let opcode = opcode(self.analysis, template.instruction);
        let args = self.args(&template.args);
        quote!(Template { opcode: #opcode, args: #args })
    }

    fn args(&mut self, args: &[Arg<'a>]) -> Run {
        let args = args.iter().map(|arg| self.arg(arg)).collect();
        self.pools.args(args)
    }

    /// The function that a `Computed` has become.
    pub fn function(&self, code: CodeId) -> TokenStream {
        let target = self.target;
        let name = method_name(&self.analysis.model, code);
        quote!(super::#target::#name)
    }

    fn arg(&self, arg: &Arg<'a>) -> TokenStream {
        let (variant, fields) = match arg {
            &Arg::Variable(variable) => (quote!(Variable), vec![quote_number(variable)]),
            Arg::Register(register) => (quote!(Register), vec![quote_number(register.index())]),
            &Arg::Number(number) => (quote!(Number), vec![int(number)]),
            Arg::Computed(code, of) => {
                (quote!(Computed), vec![self.function(*code), self.inner(of)])
            }
            Arg::Modified(modifier, of) => {
                (quote!(Modified), vec![modifier_id(*modifier), self.inner(of)])
            }
            Arg::Start => (quote!(Edge), vec![quote!(Edge::Start)]),
            Arg::End => (quote!(Edge), vec![quote!(Edge::End)]),
            Arg::Ignored => return quote!(Arg::Ignored),
        };
        quote!(Arg::#variant(#(#fields),*))
    }

    fn inner(&self, arg: &Arg<'a>) -> TokenStream {
        let arg = self.arg(arg);
        quote!(&#arg)
    }
}

fn quote_number(value: usize) -> TokenStream {
    let value = number(value);
    quote!(#value)
}

pub fn opcode(analysis: &Analysis<'_>, id: InstructionId) -> Literal {
    number(
        analysis.numbering.opcodes[id].expect("the target's own instructions have opcodes").index(),
    )
}
