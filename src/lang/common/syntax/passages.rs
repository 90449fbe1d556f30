//! Tells code from strings and comments, by the names that all grammars give their nodes.

use std::ops::Range;

use crate::facts::{Passage, Quoted};

fn is_string(kind: &str) -> bool {
    kind.contains("string") || kind.contains("regex") || kind.ends_with("_text")
}

/// What a kind of node means for the words inside it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    None,
    /// They are no references.
    Text,
    /// They are code again.
    Hole,
    /// A string that is all of it is documentation.
    Statement,
    /// It loads a file for the names that it defines, which are then spelled where they are used.
    Inclusion,
}

impl Quoting {
    pub fn of(kind: &str) -> Self {
        match kind {
            "expression_statement" => Self::Statement,
            "require_expression"
            | "require_once_expression"
            | "include_expression"
            | "include_once_expression" => Self::Inclusion,
            "interpolation"
            | "template_substitution"
            | "interpolated_expression"
            | "interpolated_identifier" => Self::Hole,
            "heredoc" | "heredoc_body" | "nowdoc" | "simple_symbol" | "delimited_symbol"
            | "symbol_array" => Self::Text,
            "macro_rule" | "text" | "node_path" | "get_node" => Self::Text,
            _ if is_string(kind) && kind != "jsx_text" && !kind.contains("regex") => Self::Text,
            _ => Self::None,
        }
    }
}

/// Gathers the quoted parts of a tree whose nodes it is shown in preorder.
#[derive(Default)]
pub(super) struct Quotes {
    statement: Range<usize>,
    ignored_end: usize,
}

impl Quotes {
    pub fn enter(&mut self, quoting: Quoting, node: Range<usize>, quoted: &mut Quoted) {
        match quoting {
            Quoting::None => {}
            Quoting::Statement => self.statement = node,
            Quoting::Inclusion => self.ignored_end = node.end,
            Quoting::Text if node == self.statement => self.ignored_end = node.end,
            _ if node.start < self.ignored_end => {}
            Quoting::Text => quoted.texts.push(node),
            Quoting::Hole => quoted.holes.push(node),
        }
    }
}

/// Fills in what stands at each offset. If the parser gives up, all is taken for code.
pub(super) fn answer(tree: Option<tree_sitter::Tree>, probes: &mut [(usize, Passage)]) {
    if let Some(tree) = tree {
        for (offset, passage) in probes {
            *passage = passage_at(&tree, *offset);
        }
    }
}

fn passage_at(tree: &tree_sitter::Tree, offset: usize) -> Passage {
    let mut cursor = tree.walk();
    let (mut passage, mut is_whole_statement) = (Passage::Code, false);
    let (mut is_label, mut is_among_tokens) = (false, false);
    // A child that merely ends after the offset does not hold it.
    while cursor.goto_first_child_for_byte(offset).is_some() && cursor.node().start_byte() <= offset
    {
        let node = cursor.node();
        let kind = if node.is_named() { node.kind() } else { "" };
        if kind.ends_with("comment") {
            return Passage::Comment;
        }
        // A name inside a string is interpolated.
        if kind.ends_with("identifier") || matches!(kind, "variable_name" | "label_name") {
            return if is_label || holds_labels(kind) { Passage::Label } else { Passage::Code };
        }
        let is_keyword = !node.is_named() && node.kind().starts_with(char::is_alphabetic);
        if is_keyword && passage == Passage::Code && !is_among_tokens {
            return Passage::Label;
        }
        is_among_tokens = kind.starts_with("token_") || node.is_error();

        // A declarator only wraps the name, and a package's is made of several.
        is_label = holds_labels(kind) || is_label && kind.ends_with("declarator");
        if kind.starts_with("package_") {
            return Passage::Label;
        }
        if passage == Passage::Code && (is_string(kind) || kind.starts_with("char")) {
            // A string that nothing uses is documentation.
            passage = if is_whole_statement { Passage::Comment } else { Passage::String };
        }
        is_whole_statement = kind == "expression_statement" && node.named_child_count() == 1;
    }
    passage
}

/// Whether a name directly in such a node can mean no symbol, unless it is a reference.
fn holds_labels(kind: &str) -> bool {
    ["parameter", "label", "lifetime"].iter().any(|it| kind.contains(it))
        || matches!(kind, "statement_identifier" | "mod_item")
        || kind.starts_with("jsx_") && kind != "jsx_expression"
}
