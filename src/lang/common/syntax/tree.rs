//! The flat copy of a parse tree.

use std::borrow::Cow;
use std::ops::Range;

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

impl<'s, K: Kinds> Tree<'s, K> {
    /// `None` if the parser runs out of steps.
    pub(super) fn parse(grammar: &Grammar<K>, source: Cow<'s, str>) -> Option<Self> {
        let parsed = grammar.parse(source.as_bytes())?;
        Some(Self::new(grammar, source, &parsed))
    }

    /// The same, where the parser is shown other bytes of the same length.
    pub(super) fn parse_as(
        grammar: &Grammar<K>,
        source: Cow<'s, str>,
        shown: &[u8],
    ) -> Option<Self> {
        Some(Self::new(grammar, source, &grammar.parse(shown)?))
    }

    fn new(grammar: &Grammar<K>, source: Cow<'s, str>, parsed: &tree_sitter::Tree) -> Self {
        let line_ends =
            memchr::memchr_iter(b'\n', source.as_bytes()).map(|offset| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(line_ends).collect();
        let nodes = Vec::with_capacity(parsed.root_node().descendant_count());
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
        tree.copy(parsed, grammar.tables());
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

    fn copy(&mut self, parsed: &tree_sitter::Tree, tables: &Tables<K>) {
        let has_errors = parsed.root_node().has_error();
        let mut cursor = parsed.walk();
        // Each open node, with the end of its last child that was kept.
        let mut open: Vec<(usize, u32)> = Vec::new();
        let mut quotes = passages::Quotes::default();
        loop {
            let node = cursor.node();
            let error =
                KindEntry { kind: K::OTHER, named: true, comment: false, quoting: Quoting::Text };
            let KindEntry { kind, named, comment, quoting } =
                tables.kinds.get(usize::from(node.kind_id())).copied().unwrap_or(error);
            let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
            let missing = has_errors && node.is_missing();
            if missing || has_errors && node.is_error() {
                self.problems.push((ProblemKind::Syntax, start as usize));
            }
            if comment && self.source.get(start as usize..).is_some_and(is_directive) {
                self.quoted.texts.push(start as usize..end as usize);
            }
            quotes.enter(quoting, start as usize..end as usize, &mut self.quoted);
            if comment {
                self.comments.push(start as usize..end as usize);
            } else if open.len() == MAX_DEPTH {
                self.problems.push((ProblemKind::TooDeep, start as usize));
            } else if !(missing || named && node.is_extra() && !node.is_error()) {
                // Tokens are found by their text, and asking for a field is slow.
                let field = named
                    .then(|| cursor.field_id())
                    .flatten()
                    .map_or(K::Field::OTHER, |id| tables.fields[usize::from(id.get())]);
                self.nodes.push(Entry {
                    kind,
                    field,
                    named,
                    start,
                    end,
                    after: self.nodes.len() as u32 + 1,
                });
                if cursor.goto_first_child() {
                    open.push((self.nodes.len() - 1, start));
                    self.depth = self.depth.max(open.len());
                    continue;
                }
                if let Some((_, last_end)) = open.last_mut().filter(|_| end > start) {
                    *last_end = end;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some((index, last_end)) = open.pop() else { return };
                cursor.goto_parent();
                let end = self.close(index, last_end);
                match open.last_mut() {
                    Some((_, last_end)) => *last_end = end,
                    None if has_errors && self.problems.is_empty() => {
                        return self.problems.push((ProblemKind::Syntax, 0));
                    }
                    None => return,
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
