//! Runs the grammar on outlines, and remembers how the short ones parsed.
//!
//! An outline has no names or literals in it, so most statements have that of an earlier one.

use std::ops::Range;

use pest::error::Error;
use rustc_hash::FxHashMap;

use super::grammar::{self, Rule};

/// Longer outlines seldom recur.
const LONGEST_KEPT: usize = 128;
/// Beyond this many events, all parses are forgotten.
const MOST_EVENTS_KEPT: usize = 1 << 16;

/// The start or the end of a node.
#[derive(Clone, Copy)]
pub(super) struct Event {
    /// The kind of node that starts. Without one, the innermost node ends.
    pub starts: Option<Rule>,
    /// Where it is in the outline.
    pub offset: u32,
}

#[derive(Clone, Default)]
pub(super) struct Parses {
    /// Where the events of each outline are.
    known: FxHashMap<Box<str>, Range<usize>>,
    events: Vec<Event>,
    /// How many of those belong to known outlines. The rest are of the last parse.
    kept: usize,
}

impl Parses {
    /// Parses the statement that an outline starts with.
    pub fn statement(&mut self, outline: &str) -> Result<&[Event], Error<Rule>> {
        let is_short = outline.len() <= LONGEST_KEPT;
        if is_short && let Some(known) = self.known.get(outline) {
            return Ok(&self.events[known.clone()]);
        }
        // Only an error needs the rules that cannot match to be tried, so that it can name them.
        let pairs = pest::state(outline, grammar::statement::<false>)
            .or_else(|_| pest::state(outline, grammar::statement::<true>))?;
        if self.kept > MOST_EVENTS_KEPT {
            *self = Self::default();
        }
        let start = self.kept;
        self.events.truncate(start);
        self.events.extend(pairs.tokens().map(|token| match token {
            pest::Token::Start { rule, pos } => {
                Event { starts: Some(rule), offset: pos.pos() as u32 }
            }
            pest::Token::End { pos, .. } => Event { starts: None, offset: pos.pos() as u32 },
        }));
        if is_short {
            self.kept = self.events.len();
            self.known.insert(outline.into(), start..self.kept);
        }
        Ok(&self.events[start..])
    }
}
