//! The safe face of `internals.c`, which reads tree-sitter's own structures.

use tree_sitter::ffi::{TSLanguage, TSNode, TSParser};

/// Each process that parses fills the table, at about a millisecond for this size.
const LARGEST_TABLE_BYTES: usize = 3 << 20;

/// What a cursor would tell of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Listed {
    pub start: u32,
    pub end: u32,
    /// The index of the first node that is not below this one.
    pub after: u32,
    pub kind: u16,
    /// 0 for none.
    pub field: u16,
    pub is_extra: bool,
    pub is_missing: bool,
}

impl Listed {
    pub fn is_error(&self) -> bool {
        self.kind == u16::MAX
    }
}

unsafe extern "C" {
    fn codegraph_error_cost(parser: *const TSParser) -> u32;
    fn codegraph_list_nodes(root: TSNode, nodes: *mut Listed, room: u32) -> u32;
    fn codegraph_with_full_rows(language: *const TSLanguage, bytes: usize) -> *const TSLanguage;
}

/// A parser that can be asked about its errors while it runs.
pub(super) struct WatchedParser {
    parser: tree_sitter::Parser,
    raw: *const TSParser,
}

impl WatchedParser {
    pub fn new() -> Self {
        let raw = tree_sitter::Parser::new().into_raw();
        // SAFETY: it was just given up.
        Self { parser: unsafe { tree_sitter::Parser::from_raw(raw) }, raw }
    }

    /// The function gives what the errors of the best reading cost so far: about 600 each, and more for what they skip.
    pub fn split(&mut self) -> (&mut tree_sitter::Parser, impl Fn() -> u32 + use<'_>) {
        let raw = &self.raw;
        // SAFETY: the parser outlives the borrow and stays on this thread, and its stack is whole between steps.
        (&mut self.parser, move || unsafe { codegraph_error_cost(*raw) })
    }
}

/// In preorder. A cursor takes several times as long, as it enters each hidden node anew for each child.
pub(super) fn list_nodes(tree: &tree_sitter::Tree) -> Vec<Listed> {
    let (root, room) = (tree.root_node(), tree.root_node().descendant_count());
    let mut nodes = Vec::with_capacity(room);

    // SAFETY: the tree is only read, and as many nodes as are returned were written, within the room.
    unsafe {
        let count = codegraph_list_nodes(root.into_raw(), nodes.as_mut_ptr(), room as u32);
        nodes.set_len(count as usize);
    }
    nodes
}

/// Most rows of a parse table are stored as lists, which the parser searches at each step. This spreads them out.
///
/// Recovery from an error tries a row's entries in their order, so a grammar is spread out always or never.
pub(super) fn with_full_rows(language: tree_sitter::Language) -> tree_sitter::Language {
    // SAFETY: the result is the language, or a copy that lives for ever, as does what it points to in a built-in grammar.
    unsafe {
        let spread = codegraph_with_full_rows(language.into_raw(), LARGEST_TABLE_BYTES);
        tree_sitter::Language::from_raw(spread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::run_parser;

    fn walk(cursor: &mut tree_sitter::TreeCursor<'_>, nodes: &mut Vec<Listed>) {
        let (node, index) = (cursor.node(), nodes.len());
        nodes.push(Listed {
            start: node.start_byte() as u32,
            end: node.end_byte() as u32,
            after: 0,
            kind: node.kind_id(),
            field: cursor.field_id().map_or(0, |id| id.get()),
            is_extra: node.is_extra(),
            is_missing: node.is_missing(),
        });

        if cursor.goto_first_child() {
            walk(cursor, nodes);
            while cursor.goto_next_sibling() {
                walk(cursor, nodes);
            }
            cursor.goto_parent();
        }
        nodes[index].after = nodes.len() as u32;
    }

    fn samples() -> [(tree_sitter::Language, &'static str); 3] {
        let python = "@shown\nclass Cart(Base):  # a\n    def total(self, *rest) -> int:\n        # b\n\
                      \x20       return [f'{it!r}' for it in rest if it not in self.seen]\n";
        [
            (tree_sitter_python::LANGUAGE.into(), python),
            (tree_sitter_rust::LANGUAGE.into(), include_str!("tree.rs")),
            (tree_sitter_cpp::LANGUAGE.into(), include_str!("internals.c")),
        ]
    }

    #[test]
    fn the_list_is_what_a_cursor_sees_even_in_broken_code() {
        let mut random = fastrand::Rng::with_seed(1);
        for (language, source) in samples() {
            let mut source = source.as_bytes().to_vec();
            while !source.is_empty() {
                let (tree, mut seen) = (run_parser(&language, &source).unwrap(), Vec::new());
                walk(&mut tree.walk(), &mut seen);
                assert_eq!(list_nodes(&tree), seen, "{}", String::from_utf8_lossy(&source));

                let start = random.usize(..source.len());
                source.drain(start..source.len().min(start + 1 + source.len() / 10));
            }
        }
    }

    #[test]
    fn full_rows_say_what_the_lists_do() {
        let mut spread_out = 0;
        for (language, _) in samples() {
            let spread = with_full_rows(language.clone());
            spread_out += usize::from(spread != language);

            for state in 0..language.parse_state_count() as u16 {
                let row = |language: &tree_sitter::Language| {
                    let symbols = language.lookahead_iterator(state).unwrap();
                    let mut row: Vec<_> = symbols
                        .map(|symbol| (symbol, language.next_state(state, symbol)))
                        .collect();
                    row.sort_unstable();
                    row
                };
                assert_eq!(row(&spread), row(&language));
            }
        }
        assert_eq!(spread_out, 2, "that of C++ is too large");
    }
}
