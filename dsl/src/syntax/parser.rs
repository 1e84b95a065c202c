//! Takes each statement's outline, and joins the nodes of its parse and the lexer's tokens into a tree.

use std::ops::Range;
use std::path::PathBuf;

use super::directive::Preprocessor;
use super::expected::SyntaxError;
use super::files::Files;
use super::lexer::{Filled, Lexer};
use super::outline::{Outline, Token};
use super::parses::{Event, Parses};
use super::recovery::Recovery;
use super::tree::{Node, Syntax};
use super::{Input, InputOptions, Sinks};
use crate::diagnostic::Diagnostic;
use crate::source::Sources;
use crate::symbols::Symbol;

#[derive(Clone)]
pub(crate) struct Parser {
    pub(super) lexer: Lexer,
    outline: Outline,
    parses: Parses,
    recovery: Recovery,
    /// The last statement's tokens, within the outline.
    used: Range<usize>,
    nodes: Vec<Node>,
    /// The nodes whose ends are still to come.
    open: Vec<usize>,
}

/// How far [`Parser::advance`] came.
pub(crate) enum Parsed {
    /// [`Parser::statement`] has it. What did not parse within it is a `broken` node.
    Statement,
    /// See [`Parser::pause_before`].
    Paused,
    End,
}

impl Parser {
    pub fn new(
        input: Input<'_>,
        options: &InputOptions,
        sources: &mut Sources,
    ) -> Result<Self, Diagnostic> {
        let preprocessor = Preprocessor::new(&options.defines)?;
        let mut files = Files::default();
        let main = files.main(input, options, sources)?;
        Ok(Self::with_lexer(Lexer::new(files, main, preprocessor)))
    }

    pub(super) fn with_lexer(lexer: Lexer) -> Self {
        Self {
            lexer,
            outline: Outline::default(),
            parses: Parses::default(),
            recovery: Recovery::default(),
            used: 0..0,
            nodes: Vec::new(),
            open: Vec::new(),
        }
    }

    /// Pauses once, before this file is first included.
    pub fn pause_before(&mut self, file: PathBuf) {
        self.lexer.pause_before = Some(file);
    }

    /// Parses the next top-level statement. Only a limit is an error: see [`Self::take_errors`].
    pub fn advance(
        &mut self,
        options: &InputOptions,
        sinks: &mut Sinks<'_>,
    ) -> Result<Parsed, Diagnostic> {
        if self.outline.first >= self.outline.end() {
            self.outline.discard_parsed();
            if self.lexer.fill(&mut self.outline, options, sinks)? == Filled::Paused {
                self.outline.pause();
                return Ok(Parsed::Paused);
            }
        }
        let first = self.outline.first;
        if first == self.outline.tokens.len() {
            return Ok(Parsed::End);
        }
        loop {
            let tokens = &self.outline.tokens[first..];
            let text = &self.outline.text[tokens[0].offset as usize..];
            match self.parses.statement(text) {
                Ok(events) => {
                    self.nodes.clear();
                    let count = build_tree(events, tokens, &mut self.nodes, &mut self.open);
                    self.used = first..first + count;
                    self.outline.first = self.used.end;
                    self.recovery.note_parsed(self.nodes[0].rule);
                    return Ok(Parsed::Statement);
                }
                Err(error) => {
                    let error = SyntaxError::new(&error, tokens);
                    self.recovery.repair(&mut self.outline, &error, sinks.sources)?;
                }
            }
        }
    }

    /// Whether the lexer has met text that is no token, or an include that it could not follow.
    pub fn has_met_faults(&self) -> bool {
        !self.outline.faults.is_empty()
    }

    pub fn statement(&self) -> Syntax<'_> {
        Syntax { nodes: &self.nodes }
    }

    pub(super) fn statement_tokens(&self) -> &[Token] {
        &self.outline.tokens[self.used.clone()]
    }

    /// The errors that the parser has recovered from since it was last asked.
    pub fn take_errors(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.recovery.errors)
    }
}

/// Returns the number of tokens used.
fn build_tree(
    events: &[Event],
    tokens: &[Token],
    nodes: &mut Vec<Node>,
    open: &mut Vec<usize>,
) -> usize {
    let origin = tokens[0].offset;
    let mut next = 0;
    for event in events {
        while next < tokens.len() && tokens[next].offset < origin + event.offset {
            if let Token { leaf: Some(rule), span, text, .. } = tokens[next] {
                nodes.push(Node { rule, descendants: 0, span, text });
            }
            next += 1;
        }
        if let Some(rule) = event.starts {
            open.push(nodes.len());
            nodes.push(Node { rule, descendants: 0, span: tokens[next].span, text: Symbol::EMPTY });
        } else if let Some(index) = open.pop() {
            nodes[index].descendants = (nodes.len() - index - 1) as u32;
            nodes[index].span = nodes[index].span.through(tokens[next - 1].span);
        }
    }
    next
}
