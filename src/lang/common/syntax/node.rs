//! A handle on one node of a [`Tree`].

use std::hash::Hasher;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::tree::Entry;
use super::*;
use crate::facts::{Extent, Position};

/// Shorter bodies are alike by chance.
const LEAST_CLONE_TOKENS: usize = 35;

fn is_branching(token: &[u8]) -> bool {
    matches!(
        token,
        b"if"
            | b"elif"
            | b"elsif"
            | b"elseif"
            | b"unless"
            | b"guard"
            | b"for"
            | b"foreach"
            | b"while"
            | b"until"
            | b"case"
            | b"when"
            | b"match"
            | b"catch"
            | b"except"
            | b"rescue"
            | b"&&"
            | b"||"
            | b"and"
            | b"or"
    )
}

#[derive(Clone, Copy)]
pub struct Node<'t, K: Kinds> {
    tree: &'t Tree<'t, K>,
    index: u32,
}

impl<K: Kinds> PartialEq for Node<'_, K> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t, K: Kinds> Node<'t, K> {
    pub(super) fn root(tree: &'t Tree<'t, K>) -> Self {
        Self { tree, index: 0 }
    }

    fn entry(self) -> &'t Entry<K> {
        &self.tree.nodes[self.index as usize]
    }

    /// `OTHER` for a token, an error, and a kind that the vocabulary lacks.
    pub fn kind(self) -> K {
        self.entry().kind
    }

    pub fn is(self, kind: K) -> bool {
        self.kind() == kind
    }

    /// Whether its parent holds it in this field.
    pub fn is_field(self, field: K::Field) -> bool {
        self.entry().field == field
    }

    pub fn is_token(self) -> bool {
        !self.entry().named
    }

    fn range(self) -> std::ops::Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'t str {
        self.tree.source.get(self.range()).unwrap_or("")
    }

    pub fn position(self) -> Position {
        self.tree.position(self.range().start)
    }

    /// The position just after it.
    pub fn end_position(self) -> Position {
        self.tree.position(self.range().end)
    }

    /// The first and the last line.
    pub fn lines(self) -> (u32, u32) {
        (self.position().line, self.last_line_before(self.range().end))
    }

    /// The line of the last character before `offset` that is not white space.
    fn last_line_before(self, offset: usize) -> u32 {
        let before = self.tree.source.as_bytes()[..offset].trim_ascii_end();
        self.tree.position(before.len().saturating_sub(1).max(self.range().start)).line
    }

    /// Children and tokens alike.
    pub fn parts(self) -> impl Iterator<Item = Self> + Clone + use<'t, K> {
        let at =
            move |index| (index < self.entry().after).then_some(Self { tree: self.tree, index });
        std::iter::successors(at(self.index + 1), move |part| at(part.entry().after))
    }

    /// The children that are not tokens.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone + use<'t, K> {
        self.parts().filter(|part| !part.is_token())
    }

    /// This node and everything below it, tokens included, in the order of the source.
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'t, K> {
        (self.index..self.entry().after).map(move |index| Self { tree: self.tree, index })
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn last(self) -> Option<Self> {
        self.children().last()
    }

    pub fn child(self, kind: K) -> Option<Self> {
        self.children_of(kind).next()
    }

    pub fn children_of(self, kind: K) -> impl Iterator<Item = Self> + Clone + use<'t, K> {
        self.parts().filter(move |part| part.is(kind))
    }

    pub fn field(self, field: K::Field) -> Option<Self> {
        self.fields(field).next()
    }

    pub fn fields(self, field: K::Field) -> impl Iterator<Item = Self> + Clone + use<'t, K> {
        self.parts().filter(move |part| part.is_field(field))
    }

    /// The children of the child in `field`, if there is one.
    pub fn children_in(self, field: K::Field) -> impl Iterator<Item = Self> + Clone + use<'t, K> {
        self.field(field).into_iter().flat_map(Self::children)
    }

    pub fn token(self, text: &str) -> Option<Self> {
        self.parts().find(|part| part.is_token() && part.text() == text)
    }

    pub fn has_token(self, text: &str) -> bool {
        self.token(text).is_some()
    }

    /// The text of the first token, which is the operator of an operation.
    pub fn operator(self) -> &'t str {
        self.parts().find(|part| part.is_token()).map_or("", Self::text)
    }

    /// The comments that end on the line above this node, or before it on its own line, and those
    /// that adjoin them, nearest first. A comment that trails other code is that code's.
    pub fn comments_above(self) -> impl Iterator<Item = (&'t str, Position)> + use<'t, K> {
        let (tree, mut start) = (self.tree, self.range().start);
        let earlier =
            &tree.comments[..tree.comments.partition_point(|comment| comment.start < start)];
        earlier.iter().rev().map_while(move |comment| {
            let text = tree.source.get(comment.clone())?.trim_end();
            let gap = tree.source.get(comment.start + text.len()..start)?;
            let adjoins = gap.bytes().all(|byte| byte.is_ascii_whitespace())
                && gap.matches('\n').count() <= 1;
            let before = &tree.source.as_bytes()
                [tree.line_starts[tree.line_index(comment.start)] as usize..comment.start];
            start = comment.start;
            (adjoins && (!gap.contains('\n') || before.iter().all(u8::is_ascii_whitespace)))
                .then(|| (text, tree.position(comment.start)))
        })
    }

    /// Every comment of the tree.
    pub fn all_comments(self) -> impl Iterator<Item = (&'t str, Position)> + use<'t, K> {
        let tree = self.tree;
        tree.comments.iter().map(|comment| {
            (tree.source.get(comment.clone()).unwrap_or(""), tree.position(comment.start))
        })
    }

    /// A hash of its tokens and its structure in which all names and literals are alike, or 0 if it is short, and
    /// how many of its tokens branch.
    fn shape(self) -> (u32, u8) {
        let (mut hasher, mut tokens, mut branches) = (rustc_hash::FxHasher::default(), 0, 0u8);
        let source = self.tree.source.as_bytes();
        for (index, entry) in
            (self.index..).zip(&self.tree.nodes[self.index as usize..self.entry().after as usize])
        {
            tokens += usize::from(entry.after == index + 1);
            if entry.named {
                hasher.write_u32(entry.after - index);
            } else {
                let text = source.get(entry.start as usize..entry.end as usize).unwrap_or(&[]);
                hasher.write(text);
                branches = branches.saturating_add(u8::from(is_branching(text)));
            }
        }
        (if tokens < LEAST_CLONE_TOKENS { 0 } else { (hasher.finish() as u32).max(1) }, branches)
    }

    /// Where the definition that is this node stands.
    pub fn extent(self, name: Self, body: Option<Self>) -> Extent {
        self.extent_from(self, name, body)
    }

    /// The same, for a definition whose attributes or keywords start at the earlier node `first`.
    pub fn extent_from(self, first: Self, name: Self, body: Option<Self>) -> Extent {
        let bytes =
            |start: usize, end: usize| self.tree.source.as_bytes().get(start..end).unwrap_or(&[]);
        let (start_line, end_line, end) = (first.position().line, self.lines().1, self.range().end);
        let body_start = body.map_or(end, |body| body.range().start);
        let signature_end_line = match body {
            None => end_line,
            Some(body) => {
                // Comments may stand between the header and the body; the header's last token ends it.
                let tokens = self.tree.nodes
                    [first.index as usize..body.index.max(first.index) as usize]
                    .iter()
                    .rev();
                let header_end =
                    tokens.map(|entry| entry.end as usize).find(|&end| end <= body_start);
                first.last_line_before(header_end.unwrap_or(body_start))
            }
        };
        let before_name = xxh3_64(bytes(first.range().start, name.range().start));
        let (shape_hash, branches) = body.map_or((0, 0), Self::shape);
        Extent {
            shape_hash,
            branches,
            name: name.position(),
            comment_line: first.comments_above().last().map_or(start_line, |(_, at)| at.line),
            start_line,
            signature_end_line: signature_end_line.max(name.position().line).min(end_line),
            end_line,
            signature_hash: xxh3_64_with_seed(
                bytes(name.range().end, body_start).trim_ascii_end(),
                before_name,
            ) as u32,
            body_hash: body.map_or(0, |_| xxh3_64(bytes(body_start, end)) as u32),
        }
    }
}
