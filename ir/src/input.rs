//! The two forms in which a module comes, which its first bytes tell apart.

use std::borrow::Cow;

use crate::bitcode::{self, is_bitcode};
use crate::meaning::BodyDraft;
use crate::read::{read_text, target_triple};
use crate::{DataLayout, Error, Line, Module, Result, limits};

/// Reads and verifies a module: the text of LLVM 15 to 23, or the bitcode of LLVM 7 to 22. Its data
/// is laid out by its own `target datalayout`, or by `layout` if it has none.
///
/// A function that holds valid IR which no target can compile is not an error. Its body becomes
/// one [`Op::Unsupported`](crate::Op::Unsupported), so that only compiling it fails.
///
/// ```
/// use tablewright_ir::{DataLayout, read};
///
/// let text = "define i32 @twice(i32 %x) {\n  %sum = add i32 %x, %y\n  ret i32 %sum\n}";
/// let error = read(text, DataLayout::new(64)).unwrap_err();
/// assert_eq!(error.to_string(), "line 2: `%y` is not defined");
/// assert!(read(text.replace("%y", "%x"), DataLayout::new(64)).is_ok());
/// ```
pub fn read(input: impl AsRef<[u8]>, layout: DataLayout) -> Result<Module> {
    Reader::new().read(input, layout)
}

/// Reads one module after another. For text, it reuses its working memory.
#[derive(Default)]
pub struct Reader {
    body: BodyDraft,
}

impl Reader {
    /// A reader that has read nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`read()`].
    pub fn read(&mut self, input: impl AsRef<[u8]>, layout: DataLayout) -> Result<Module> {
        let input = input.as_ref();
        check_size(input)?;
        if is_bitcode(input) {
            bitcode::read(input, layout)
        } else {
            read_text(input, layout, &mut self.body)
        }
    }
}

/// The `target triple` of a module in either form, found without reading what follows it.
pub fn triple_of(input: &(impl AsRef<[u8]> + ?Sized)) -> Option<Cow<'_, str>> {
    match input.as_ref() {
        bytes if is_bitcode(bytes) => bitcode::triple(bytes).map(Cow::Owned),
        text => target_triple(text).map(Cow::Borrowed),
    }
}

pub(crate) fn check_size(input: &[u8]) -> Result<()> {
    if input.len() <= limits::TEXT_BYTES {
        return Ok(());
    }
    let limit = limits::TEXT_BYTES >> 20;
    let error = |line, form| {
        Error::new(line, format_args!("the {form} is longer than the limit of {limit} MiB"))
    };
    Err(match is_bitcode(input) {
        true => error(Line::default(), "bitcode"),
        false => error(Line(1), "text").with_column(1),
    })
}
