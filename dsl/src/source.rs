//! Source files, and places in them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    // All files share one range of offsets.
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// A part of this span, given in bytes from its start and clamped to it.
    #[doc(hidden)]
    pub fn subspan(self, range: Range<usize>) -> Span {
        let end = range.end.min(self.len());
        Span { start: self.start + range.start.min(end) as u32, end: self.start + end as u32 }
    }

    /// Whether another span lies within this one.
    #[doc(hidden)]
    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    pub(crate) fn through(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.end) }
    }
}

/// Where a token starts. It takes half the room of a span, and [`Sources::token`] finds its end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site(u32);

impl Site {
    /// The span of a token whose length is known.
    pub fn span(self, length: usize) -> Span {
        Span { start: self.0, end: self.0 + length as u32 }
    }
}

impl From<Span> for Site {
    fn from(span: Span) -> Self {
        Self(span.start)
    }
}

/// Where a [`Span`] starts. Displays as `FILE:LINE:COLUMN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position<'a> {
    /// The file's name, as it was found.
    pub file: &'a str,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
    /// The whole line, without its ending.
    #[doc(hidden)]
    pub line_text: &'a str,
    /// Where in `line_text` the span starts.
    #[doc(hidden)]
    pub byte_in_line: usize,
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[doc(hidden)]
pub struct SourceFile {
    pub name: String,
    /// Absent for text given in memory.
    pub path: Option<PathBuf>,
    pub text: Cow<'static, str>,
    /// The offset of the first byte.
    pub(crate) base: u32,
    line_starts: OnceLock<Vec<u32>>,
    /// How many characters precede each stride of bytes. Only a long line needs this.
    character_counts: OnceLock<Vec<u32>>,
}

const STRIDE: usize = 256;

#[doc(hidden)]
impl SourceFile {
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.base + range.start as u32, end: self.base + range.end as u32 }
    }

    /// The bytes of this file that `span` covers, as whole characters.
    pub fn range(&self, span: Span) -> Range<usize> {
        let local = |offset: u32| offset.saturating_sub(self.base) as usize;
        self.text.floor_char_boundary(local(span.start))
            ..self.text.ceil_char_boundary(local(span.end))
    }

    /// Where each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line that holds a byte: its number, and its bytes.
    pub fn line(&self, offset: usize) -> (u32, Range<usize>) {
        let starts = self.line_starts();
        let number = starts.partition_point(|&start| start as usize <= offset);
        let end = starts.get(number).map_or(self.text.len(), |&next| next as usize - 1);
        (number as u32, starts[number - 1] as usize..end)
    }

    /// How many characters some bytes hold, in a time that does not grow with their number.
    fn characters(&self, bytes: Range<usize>) -> u32 {
        let text = self.text.as_bytes();
        if bytes.len() <= STRIDE {
            return count_characters(&text[bytes]);
        }
        let counts = self.character_counts.get_or_init(|| {
            let totals = text.chunks(STRIDE).scan(0, |total, stride| {
                *total += count_characters(stride);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let before = |offset: usize| {
            counts[offset / STRIDE] + count_characters(&text[offset - offset % STRIDE..offset])
        };
        before(bytes.end) - before(bytes.start)
    }
}

/// Counts the bytes of UTF-8 that start a character.
fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|byte| !(0x80..0xc0).contains(*byte)).count() as u32
}

/// The text that a load read. Cheap to clone.
#[derive(Clone, Default)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
    includes: Vec<(Span, Span)>,
}

impl Sources {
    /// The files read from disk, each once, in the order they were read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.path.as_deref())
    }

    /// The file, line and column where `span` starts.
    ///
    /// # Panics
    /// May panic if the span is from another load.
    pub fn position(&self, span: Span) -> Position<'_> {
        let file = self.file(span);
        let offset = file.range(span).start;
        let (line, bytes) = file.line(offset);
        let column = file.characters(bytes.start..offset) + 1;
        let byte_in_line = offset - bytes.start;
        Position { file: &file.name, line, column, line_text: &file.text[bytes], byte_in_line }
    }

    /// The text that `span` covers.
    ///
    /// # Panics
    /// May panic if the span is from another load.
    pub fn text(&self, span: Span) -> &str {
        let file = self.file(span);
        &file.text[file.range(span)]
    }

    pub(crate) fn has_file(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name.ends_with(name))
    }

    /// Every file, virtual or not, in the order they were read.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|file| &**file)
    }

    /// Each `include` that was followed, and the start of its file.
    #[doc(hidden)]
    pub fn includes(&self) -> impl Iterator<Item = (Span, Span)> {
        self.includes.iter().copied()
    }

    pub(crate) fn note_include(&mut self, span: Span, file: &SourceFile) {
        self.includes.push((span, file.span(0..0)));
    }

    #[doc(hidden)]
    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[self.files.partition_point(|file| file.base <= span.start) - 1]
    }

    /// The word, bang operator or single character that starts at a site.
    pub(crate) fn token(&self, Site(start): Site) -> Span {
        let rest = self.text(Span { start, end: u32::MAX }).bytes().skip(1);
        Span { start, end: start + 1 + rest.take_while(|&byte| is_word_byte(byte)).count() as u32 }
    }

    /// Adds a file, [`normalized`].
    pub(crate) fn add(
        &mut self,
        name: String,
        path: Option<PathBuf>,
        text: Cow<'static, str>,
    ) -> Arc<SourceFile> {
        let text = normalized(text);
        // The gap gives the end of each file an offset of its own.
        let base = self.files.last().map_or(0, |last| last.base + last.text.len() as u32 + 1);
        let file = Arc::new(SourceFile {
            name,
            path,
            text,
            base,
            line_starts: OnceLock::new(),
            character_counts: OnceLock::new(),
        });
        self.files.push(file.clone());
        file
    }
}

/// Text less its byte-order mark, and with Unix line endings.
pub(crate) fn normalized(mut text: Cow<'_, str>) -> Cow<'_, str> {
    if text.starts_with('\u{feff}') {
        text.to_mut().remove(0);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    text
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files.iter().map(|file| &file.name)).finish()
    }
}

/// Where a word starts in a text, other than within a longer word or a `$name`.
pub fn whole_words(source: &str, word: &str) -> impl Iterator<Item = usize> {
    let bytes = source.as_bytes();
    let joins = move |at: usize| {
        at > 0
            && at < bytes.len()
            && (is_word_byte(bytes[at - 1]) || bytes[at - 1] == b'$')
            && is_word_byte(bytes[at])
    };
    source
        .match_indices(word)
        .map(|(start, _)| start)
        .filter(move |&start| !joins(start) && !joins(start + word.len()))
}

#[inline(always)]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    static IS_WORD_BYTE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD_BYTE[byte as usize]
}
