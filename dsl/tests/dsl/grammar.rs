//! Turns `grammar.pest` into `grammar.rs`, which is checked in so that users build no generator.
//!
//! pest reads, validates and optimizes the grammar, and runs the parser. Its own generator would
//! write several times as much, most of it to skip spacing that the lexer has already removed.
//!
//! To word an error, pest must have tried every rule that could have come next, but nearly all input
//! has no error. So each function is generic over `TRY_ALL`, and without it tries only what the next
//! byte allows.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use pest_meta::ast::RuleType;
use pest_meta::optimizer::{OptimizedExpr as Expr, OptimizedRule};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

#[test]
fn the_checked_in_parser_is_fresh() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax");
    let fresh = parser_source(&fs::read_to_string(folder.join("grammar.pest")).unwrap());
    let path = folder.join("grammar.rs");
    if fs::read_to_string(&path).unwrap().replace("\r\n", "\n") != fresh {
        fs::write(&path, fresh).unwrap();
        panic!("grammar.rs was stale and has been written again; run the tests once more");
    }
}

fn parser_source(grammar: &str) -> String {
    let (_, rules) = pest_meta::parse_and_optimize(grammar).unwrap_or_else(|errors| {
        panic!("{}", errors.iter().map(|error| format!("{error}\n")).collect::<String>())
    });
    let names = rules.iter().map(|rule| format_ident!("{}", rule.name));
    let functions = rules.iter().map(|rule| Grammar(&rules).function(rule));
    let file = quote! {
        #![doc = " @generated from grammar.pest by `cargo test -p tablewright-dsl grammar`. Do not edit."]
        #![allow(dead_code)]

        type State<'i> = Box<pest::ParserState<'i, Rule>>;
        type Parsed<'i> = pest::ParseResult<State<'i>>;

        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule { #(#names),* }

        #[doc = " The next byte, or 0 at the end."]
        #[inline(always)]
        fn peek(state: &State<'_>) -> u8 {
            let here = state.position();
            let bytes = here.span(here).get_input().as_bytes();
            if here.pos() < bytes.len() { bytes[here.pos()] } else { 0 }
        }

        #[doc = " Several times quicker than matching a string."]
        #[inline(always)]
        fn byte(state: State<'_>, wanted: u8) -> Parsed<'_> {
            if peek(&state) == wanted { state.skip(1) } else { Err(state) }
        }

        #(#functions)*
    };
    prettyplease::unparse(&syn::parse2(file).unwrap())
}

#[derive(Clone, Copy)]
struct Grammar<'a>(&'a [OptimizedRule]);

impl<'a> Grammar<'a> {
    fn function(self, rule: &OptimizedRule) -> TokenStream {
        assert!(!matches!(&*rule.name, "WHITESPACE" | "COMMENT"), "the lexer skips spacing");
        let name = format_ident!("{}", rule.name);
        let body = match rule.ty {
            RuleType::Silent => self.call(&rule.expr),
            RuleType::Normal => {
                let parser = self.parser(&rule.expr);
                quote!(state.rule(Rule::#name, #parser))
            }
            atomic => unimplemented!("{atomic:?} rules"),
        };
        quote!(pub fn #name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> { #body })
    }

    /// A function or closure that parses `expr`.
    fn parser(self, expr: &Expr) -> TokenStream {
        if let Expr::Ident(rule) = expr {
            let rule = format_ident!("{rule}");
            return quote!(#rule::<TRY_ALL>);
        }
        let call = self.call(expr);
        quote!(|state| #call)
    }

    /// An expression that parses `expr` from `state`.
    fn call(self, expr: &Expr) -> TokenStream {
        let lookahead = |must_match: bool, inner: &Expr| {
            let inner = self.parser(inner);
            quote!(state.lookahead(#must_match, #inner))
        };
        match expr {
            Expr::Str(text) if let &[byte] = text.as_bytes() => {
                let byte = Literal::byte_character(byte);
                quote!(byte(state, #byte))
            }
            Expr::Str(text) => quote!(state.match_string(#text)),
            Expr::Ident(_) => {
                let rule = self.parser(expr);
                quote!(#rule(state))
            }
            Expr::Opt(inner) => {
                let parser = self.parser(inner);
                self.if_possible(inner, quote!(state.optional(#parser)), quote!(Ok(state)))
            }
            Expr::Rep(inner) => {
                let attempt = self.attempt(inner);
                quote!(state.repeat(|state| #attempt))
            }
            Expr::PosPred(inner) => lookahead(true, inner),
            Expr::NegPred(inner) => {
                self.if_possible(inner, lookahead(false, inner), quote!(Ok(state)))
            }
            Expr::Choice(first, rest) => self.then_alternatives(self.attempt(first), rest),
            Expr::Seq(first, rest) => {
                let steps = self.then_steps(self.call(first), rest);
                // pest saves its state for a sequence, in case a later step fails.
                if cannot_fail(rest) { steps } else { quote!(state.sequence(|state| #steps)) }
            }
            other => unimplemented!("the expression {other}"),
        }
    }

    /// As [`Self::call`], for what often fails.
    fn attempt(self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Str(_) => self.call(expr),
            _ => self.if_possible(expr, self.call(expr), quote!(Err(state))),
        }
    }

    /// Gives `otherwise` where the next byte shows that `expr` would fail.
    fn if_possible(self, expr: &Expr, then: TokenStream, otherwise: TokenStream) -> TokenStream {
        let Some(bytes) = self.first_bytes(expr) else { return then };
        let bytes = bytes.into_iter().map(Literal::byte_character);
        quote!(if TRY_ALL || matches!(peek(&state), #(#bytes)|*) { #then } else { #otherwise })
    }

    /// The bytes that `expr` may start with, unless it may match before any byte.
    fn first_bytes(self, expr: &Expr) -> Option<BTreeSet<u8>> {
        let either = |first, second| Some(&self.first_bytes(first)? | &self.first_bytes(second)?);
        match expr {
            Expr::Str(text) => Some([text.bytes().next()?].into()),
            Expr::Ident(name) => self.first_bytes(self.definition(name)),
            Expr::PosPred(inner) => self.first_bytes(inner),
            Expr::Choice(first, rest) => either(first, rest),
            Expr::Seq(first, rest) => match &**first {
                Expr::Opt(inner) | Expr::Rep(inner) => either(inner, rest),
                Expr::NegPred(_) => self.first_bytes(rest),
                first => self.first_bytes(first),
            },
            _ => None,
        }
    }

    fn definition(self, name: &str) -> &'a Expr {
        &self.0.iter().find(|rule| rule.name == name).expect("no built-in rule is used").expr
    }

    // pest nests choices and sequences to the right. These two write each as one chain of calls.

    fn then_alternatives(self, chain: TokenStream, rest: &Expr) -> TokenStream {
        if let Expr::Choice(next, rest) = rest {
            return self.then_alternatives(self.then_alternatives(chain, next), rest);
        }
        let alternative = self.attempt(rest);
        quote!(#chain.or_else(|state| #alternative))
    }

    fn then_steps(self, chain: TokenStream, rest: &Expr) -> TokenStream {
        if let Expr::Seq(next, rest) = rest {
            return self.then_steps(self.then_steps(chain, next), rest);
        }
        let step = self.parser(rest);
        quote!(#chain.and_then(#step))
    }
}

fn cannot_fail(expr: &Expr) -> bool {
    match expr {
        Expr::Seq(first, rest) => cannot_fail(first) && cannot_fail(rest),
        _ => matches!(expr, Expr::Opt(_) | Expr::Rep(_)),
    }
}
