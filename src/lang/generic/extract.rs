//! Reads a file with a grammar of which only the customary names of nodes are known.

use std::ops::Range;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::definitions::Definition;
use super::grammars::Grammar;
use crate::facts::{
    Builder, Expr, Extent, FrameId, Passage, Position, ProblemKind, Role, Space, SymbolId,
    SymbolKind,
};
use crate::lang::common::syntax::{abridged, run_parser};

/// Definitions that nest deeper are left out.
const MAX_NESTING: usize = 64;

/// A parse tree in preorder.
pub(super) struct Nodes<'t> {
    pub source: &'t str,
    pub all: Vec<Node<'t>>,
}

pub(super) struct Node<'t> {
    /// Empty for a token.
    pub kind: &'t str,
    pub field: &'t str,
    pub bytes: Range<usize>,
    pub start: Position,
    pub parent: usize,
    /// The index of the first node that is not below this one.
    pub after: usize,
}

impl Grammar {
    pub(in crate::lang) fn read(&self, source: &str, facts: &mut Builder) {
        read(self.load().as_ref(), source, facts);
    }
}

pub(super) fn read(language: Option<&tree_sitter::Language>, source: &str, facts: &mut Builder) {
    let shown = abridged(source.as_bytes());
    let Some(tree) = language.and_then(|language| run_parser(language, &shown)) else {
        return facts.problem(ProblemKind::TooComplex, 0);
    };
    let nodes = Nodes::of(&tree, source, facts);
    if facts.probes.is_empty() {
        return nodes.extract(facts);
    }
    facts.probes.iter_mut().for_each(|(offset, passage)| *passage = nodes.passage_at(*offset));
}

impl<'t> Nodes<'t> {
    fn of(tree: &'t tree_sitter::Tree, source: &'t str, facts: &mut Builder) -> Self {
        let (mut all, mut cursor, mut parent) = (Vec::<Node<'t>>::new(), tree.walk(), 0);
        loop {
            let node = cursor.node();
            let start = Position {
                line: node.start_position().row as u32 + 1,
                column: node.start_position().column as u32,
            };
            if node.is_error() || node.is_missing() {
                facts.problem(ProblemKind::Syntax, start.line);
            }
            let (kind, field) =
                if node.is_named() { (node.kind(), cursor.field_name()) } else { ("", None) };
            let (field, after) = (field.unwrap_or(""), all.len() + 1);
            all.push(Node { kind, field, bytes: node.byte_range(), start, parent, after });
            if !kind.contains("comment") && cursor.goto_first_child() {
                parent = all.len() - 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Self { source, all };
                }
                all[parent].after = all.len();
                parent = all[parent].parent;
            }
        }
    }

    pub fn text(&self, index: usize) -> &'t str {
        self.source.get(self.all[index].bytes.clone()).unwrap_or("")
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        let within = move |child: usize| (child < self.all[index].after).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.all[child].after))
    }

    pub fn is_leaf(&self, index: usize) -> bool {
        self.all[index].after == index + 1
    }

    /// Whether it is a leaf that spells a name, as opposed to a keyword, a literal or an operator.
    pub fn is_name(&self, index: usize) -> bool {
        let (kind, text) = (self.all[index].kind, self.text(index));
        self.is_leaf(index)
            && !kind.is_empty()
            && text.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !text.contains(char::is_whitespace)
            && passage_of(kind) == Passage::Code
            && kind != text
            && !["modifier", "keyword", "operator", "boolean", "builtin", "ERROR"]
                .iter()
                .any(|word| kind.contains(word))
    }

    fn passage_at(&self, offset: usize) -> Passage {
        let mut index =
            self.all.partition_point(|node| node.bytes.start <= offset).saturating_sub(1);
        if self.all[index].bytes.contains(&offset) && self.is_name(index) {
            return Passage::Code;
        }
        while index > 0
            && !(self.all[index].bytes.contains(&offset)
                && passage_of(self.all[index].kind) != Passage::Code)
        {
            index = self.all[index].parent;
        }
        if index == 0 { Passage::Code } else { passage_of(self.all[index].kind) }
    }

    fn extract(&self, facts: &mut Builder) {
        let lines = Lines(memchr::memchr_iter(b'\n', self.source.as_bytes()).collect());
        // The definitions around the current node, each with the index at which it ends.
        let mut open: Vec<(SymbolId, usize)> = Vec::new();
        let mut defining = FxHashSet::default();
        for index in 1..self.all.len() {
            while open.pop_if(|(_, after)| *after <= index).is_some() {}
            facts.within = open.last().map_or(SymbolId::NONE, |&(id, _)| id);
            let is_in_code = open.iter().any(|&(id, _)| !holds_members(facts.symbol(id).kind));
            let is_local =
                || is_in_code || self.all[self.all[index].parent].kind.ends_with("block");
            let found =
                self.definition(index).filter(|found| !(found.kind.is_data() && is_local()));
            if let Some(found) = found.filter(|found| defining.insert(found.name)) {
                if open.len() == MAX_NESTING {
                    facts.problem(ProblemKind::TooDeep, self.all[index].start.line);
                    continue;
                }
                open.push((self.define(&found, &lines, facts), self.all[found.last].after));
            } else if self.is_name(index) && !defining.contains(&index) {
                let name = facts.intern(self.text(index));
                let expr = facts.add(Expr::Name { space: Space::Any, name, frame: FrameId::FILE });
                facts.refer(
                    name,
                    self.all[index].start,
                    expr,
                    if self.is_called(index) { Role::Call } else { Role::Read },
                );
            }
        }
    }

    fn is_called(&self, index: usize) -> bool {
        let Node { parent, ref bytes, .. } = self.all[index];
        let is_call = |kind: &str| {
            ["call", "appl", "command_name", "invocation"].iter().any(|word| kind.contains(word))
        };
        self.source.as_bytes().get(bytes.end) == Some(&b'(')
            || parent + 1 == index && is_call(self.all[parent].kind)
    }

    fn define(&self, found: &Definition, lines: &Lines, facts: &mut Builder) -> SymbolId {
        let extent = self.extent(found, lines);
        let mut around = facts.within.some();
        if let Some(owner) = found.owner {
            let extent = Extent { name: self.all[owner].start, ..extent };
            around =
                Some(facts.define(FrameId::NONE, self.text(owner), SymbolKind::Extension, extent));
        }
        let is_member = around.is_some_and(|around| facts.symbol(around).kind.is_nominal());
        let kind = match found.kind {
            SymbolKind::Function if is_member => SymbolKind::Method,
            SymbolKind::Variable if is_member => SymbolKind::Field,
            kind => kind,
        };
        let frame = around.map_or(FrameId::FILE, |around| facts.members_of(around));
        facts.define(frame, self.text(found.name), kind, extent)
    }

    fn extent(&self, found: &Definition, lines: &Lines) -> Extent {
        let (first, name) = (&self.all[found.first], &self.all[found.name]);
        let bytes =
            |start: usize, end: usize| self.source.as_bytes().get(start..end).unwrap_or(&[]);
        let end =
            bytes(0, self.all[found.last].bytes.end).trim_ascii_end().len().max(name.bytes.end);
        let header_end = lines.end_of(name.start.line).map_or(end, |line_end| line_end.min(end));
        let mut comment_line = first.start.line;
        for above in
            self.all[..found.first].iter().rev().filter(|node| node.bytes.start < first.bytes.start)
        {
            let starts_line = || {
                bytes(above.bytes.start - above.start.column as usize, above.bytes.start)
                    .trim_ascii()
                    .is_empty()
            };
            if !above.kind.contains("comment")
                || lines.at(above.bytes.end) + 1 < comment_line
                || !starts_line()
            {
                break;
            }
            comment_line = above.start.line;
        }
        let before_name = xxh3_64(bytes(first.bytes.start, name.bytes.start));
        Extent {
            name: name.start,
            comment_line,
            start_line: first.start.line,
            signature_end_line: name.start.line,
            end_line: lines.at(end),
            signature_hash: xxh3_64_with_seed(bytes(name.bytes.end, header_end), before_name)
                as u32,
            body_hash: xxh3_64(bytes(header_end, end)) as u32,
            ..Extent::at(name.start)
        }
    }
}

/// The offsets of a text's line feeds.
struct Lines(Vec<usize>);

impl Lines {
    /// The line of the last byte before `end`.
    fn at(&self, end: usize) -> u32 {
        self.0.partition_point(|&feed| feed + 1 < end) as u32 + 1
    }

    fn end_of(&self, line: u32) -> Option<usize> {
        self.0.get(line as usize - 1).copied()
    }
}

fn holds_members(kind: SymbolKind) -> bool {
    kind.is_type() || kind == SymbolKind::Module
}

fn passage_of(kind: &str) -> Passage {
    if kind.contains("comment") {
        Passage::Comment
    } else if ["string", "str_lit", "content", "text", "heredoc", "regex"]
        .iter()
        .any(|word| kind.contains(word))
    {
        Passage::String
    } else {
        Passage::Code
    }
}
