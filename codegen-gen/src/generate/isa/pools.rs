//! The assembler's `Pools`, which hold the lists and strings of its large tables.

use proc_macro2::TokenStream;
use quote::quote;

use crate::encoding::Text;
use crate::generate::layout::Lines;
use crate::generate::runs::{Run, Runs, Texts};
use crate::generate::tokens::number;
use crate::model::Piece;

/// Those of kinds and of fields are written with their items.
#[derive(Default)]
pub struct Pools {
    pub texts: Texts,
    pub names: Runs,
    pub ties: Runs,
    pub positions: Runs,
    pub rules: Runs,
    pub templates: Runs,
    pieces: Runs,
    /// Some hold pointers, so lists that read the same are kept once.
    args: Runs<String>,
}

impl Pools {
    pub fn text(&mut self, text: &Text<'_>) -> Run {
        self.pieces.add(text.iter().map(|piece| match *piece {
            Piece::Text(ref text) => {
                let text = self.texts.of(text);
                quote!(Text(#text))
            }
            Piece::Operand(position) => {
                let position = number(position);
                quote!(Operand(#position))
            }
        }))
    }

    pub fn args(&mut self, args: Vec<TokenStream>) -> Run {
        self.args.share(quote!(#(#args),*).to_string(), |_| args)
    }

    pub fn define(self, lines: &mut Lines) {
        self.texts.define(lines);
        self.names.define("NAMES", quote!(Run<str>), lines);
        self.ties.define("TIES", quote!((u8, u8)), lines);
        self.positions.define("POSITIONS", quote!(u16), lines);
        self.rules.define("RULES", quote!(Rule), lines);
        self.templates.define("TEMPLATES", quote!(Template), lines);
        self.pieces.define("PIECES", quote!(Piece), lines);
        self.args.define("ARGS", quote!(Arg), lines);
    }
}
