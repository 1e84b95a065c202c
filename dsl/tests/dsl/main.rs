//! Tests of the TableGen language, through the public API.

mod deserialize;
mod errors;
mod files;
mod generate;
mod grammar;
mod language;
mod layers;
mod library;
mod limits;
mod newer_syntax;
mod properties;
mod recovery;
mod reuse;

use tablewright_dsl::{Loader, Records};

fn loader() -> Loader {
    Loader::new().warn_of_unused_arguments(false)
}

#[track_caller]
fn load(source: &str) -> Records {
    loader().load_str("test.td", source).unwrap()
}

/// The rendered diagnostics of a load that must fail.
#[track_caller]
fn errors_of(source: &str) -> String {
    loader().load_str("test.td", source).expect_err("the source is wrong").to_string()
}
