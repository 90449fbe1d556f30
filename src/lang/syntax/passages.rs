//! Tells code from strings and comments, by the names that all grammars give their nodes.

use crate::facts::Passage;

/// Fills in what stands at each offset. If the parser gives up, all is taken for code.
pub(super) fn answer(language: &tree_sitter::Language, source: &str, probes: &mut [(usize, Passage)]) {
    if let Some(tree) = super::tree::run_parser(language, source.as_bytes()) {
        for (offset, passage) in probes {
            *passage = passage_at(&tree, *offset);
        }
    }
}

fn passage_at(tree: &tree_sitter::Tree, offset: usize) -> Passage {
    let mut cursor = tree.walk();
    let (mut passage, mut is_whole_statement) = (Passage::Code, false);
    // A child that merely ends after the offset does not hold it.
    while cursor.goto_first_child_for_byte(offset).is_some() && cursor.node().start_byte() <= offset {
        let node = cursor.node();
        let kind = if node.is_named() { node.kind() } else { "" };
        if kind.ends_with("comment") {
            return Passage::Comment;
        }
        if kind.ends_with("identifier") {
            // A name inside a string is interpolated.
            return Passage::Code;
        }
        if passage == Passage::Code && (kind.contains("string") || kind.contains("regex") || kind.ends_with("_text")) {
            // A string that nothing uses is documentation.
            passage = if is_whole_statement { Passage::Comment } else { Passage::String };
        }
        is_whole_statement = kind == "expression_statement" && node.named_child_count() == 1;
    }
    passage
}
