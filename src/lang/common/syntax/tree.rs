//! The flat copy of a parse tree.

use std::borrow::Cow;
use std::ops::Range;

use super::internals::{Listed, list_nodes};
use super::passages::Quoting;
use super::*;
use crate::facts::{Position, Quoted};
use crate::lang::common::strays::is_directive;

pub struct Tree<'s, K: Kinds> {
    pub(super) source: Cow<'s, str>,
    /// In preorder. Comments and tokens that the parser made up are left out.
    pub(super) nodes: Vec<Entry<K>>,
    pub(super) comments: Vec<Range<usize>>,
    pub(super) quoted: Quoted,
    pub(super) line_starts: Vec<u32>,
    /// Each with its byte offset.
    pub(super) problems: Vec<(ProblemKind, usize)>,
    /// For a fragment, where its second line starts in the file.
    origin: Option<Position>,
    depth: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<K: Kinds> {
    pub kind: K,
    pub field: K::Field,
    pub named: bool,
    pub start: u32,
    pub end: u32,
    /// The index of the first node that is not below this one.
    pub after: u32,
}

/// A node whose children are being copied.
struct Open {
    index: usize,
    /// See [`Listed::after`].
    after: u32,
    /// The end of its last child that was kept.
    last_end: u32,
}

impl<'s, K: Kinds> Tree<'s, K> {
    /// `None` if the parser runs out of steps.
    pub(super) fn parse(grammar: &Grammar<K>, source: Cow<'s, str>) -> Option<Self> {
        let parsed = grammar.parse(source.as_bytes())?;
        Some(Self::new(grammar, source, parsed))
    }

    /// The same, where the parser is shown other bytes of the same length.
    pub(super) fn parse_as(
        grammar: &Grammar<K>,
        source: Cow<'s, str>,
        shown: &[u8],
    ) -> Option<Self> {
        Some(Self::new(grammar, source, grammar.parse(shown)?))
    }

    fn new(grammar: &Grammar<K>, source: Cow<'s, str>, parsed: tree_sitter::Tree) -> Self {
        let (listed, has_errors) = (list_nodes(&parsed), parsed.root_node().has_error());
        drop(parsed);

        let line_ends =
            memchr::memchr_iter(b'\n', source.as_bytes()).map(|offset| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(line_ends).collect();
        let nodes = Vec::with_capacity(listed.len());
        let mut tree = Self {
            source,
            nodes,
            comments: Vec::new(),
            quoted: Quoted::default(),
            line_starts,
            problems: Vec::new(),
            origin: None,
            depth: 0,
        };
        tree.copy(&listed, grammar.tables());

        // The error may be a missing token that the grammar hides.
        if has_errors && tree.problems.is_empty() {
            tree.problems.push((ProblemKind::Syntax, 0));
        }
        tree
    }

    /// Parses `text`, which stands at `at` in a file, between two pieces of one line each that make
    /// it a whole program. This is how code in strings, comments and macros is read.
    pub fn fragment(
        grammar: &Grammar<K>,
        around: (&str, &str),
        text: &str,
        at: Position,
    ) -> Option<Self> {
        let tree = Self::parse(grammar, format!("{}\n{text}\n{}", around.0, around.1).into())?;
        Some(Self { origin: Some(at), ..tree })
    }

    pub fn is_clean(&self) -> bool {
        self.problems.is_empty()
    }

    /// Hands the root to `visit`, on a stack that is large enough to recurse to the deepest node.
    pub fn descend<T>(&self, visit: impl FnOnce(Node<'_, K>) -> T) -> T {
        let needed = (self.depth + 16) * STACK_BYTES_PER_LEVEL;
        stacker::maybe_grow(needed, needed * 2, || visit(Node::root(self)))
    }

    /// The index of the line that holds `offset`, from 0.
    pub(super) fn line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= offset) - 1
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let index = self.line_index(offset);
        let column = offset as u32 - self.line_starts[index];
        match self.origin {
            None => Position { line: index as u32 + 1, column },
            Some(origin) if index <= 1 => {
                Position { line: origin.line, column: origin.column + column }
            }
            Some(origin) => Position { line: origin.line + index as u32 - 1, column },
        }
    }

    fn copy(&mut self, listed: &[Listed], tables: &Tables<K>) {
        let error =
            KindEntry { kind: K::OTHER, named: true, comment: false, quoting: Quoting::Text };
        let (mut open, mut quotes) = (Vec::<Open>::new(), passages::Quotes::default());

        let mut next = 0;
        while let Some(node) = listed.get(next as usize) {
            let KindEntry { kind, named, comment, quoting } =
                tables.kinds.get(usize::from(node.kind)).copied().unwrap_or(error);
            let (start, end) = (node.start, node.end);
            let range = start as usize..end as usize;

            if node.is_missing || node.is_error() {
                self.problems.push((ProblemKind::Syntax, range.start));
            }
            if comment && self.source.get(range.start..).is_some_and(is_directive) {
                self.quoted.texts.push(range.clone());
            }
            quotes.enter(quoting, range.clone(), &mut self.quoted);

            if comment {
                self.comments.push(range);
            } else if open.len() == MAX_DEPTH {
                self.problems.push((ProblemKind::TooDeep, range.start));
            } else if !(node.is_missing || named && node.is_extra && !node.is_error()) {
                // Tokens are found by their text.
                let field =
                    if named { tables.fields[usize::from(node.field)] } else { K::Field::OTHER };
                let index = self.nodes.len();
                self.nodes.push(Entry { kind, field, named, start, end, after: index as u32 + 1 });

                if node.after > next + 1 {
                    open.push(Open { index, after: node.after, last_end: start });
                    self.depth = self.depth.max(open.len());
                    next += 1;
                    continue;
                }
                if let Some(parent) = open.last_mut().filter(|_| end > start) {
                    parent.last_end = end;
                }
            }

            next = node.after;
            while let Some(done) = open.pop_if(|it| it.after == next) {
                let end = self.close(done.index, done.last_end);
                if let Some(parent) = open.last_mut() {
                    parent.last_end = end;
                }
            }
        }
    }

    /// Ends a node. Grammars attach the comments that follow a block to it; they are no part of it.
    fn close(&mut self, index: usize, last_child_end: u32) -> u32 {
        let after = self.nodes.len() as u32;
        let entry = &mut self.nodes[index];
        entry.after = after;
        if self.comments.last().is_some_and(|comment| comment.start >= last_child_end as usize) {
            entry.end = last_child_end;
        }
        entry.end
    }
}
