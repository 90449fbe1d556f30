//! The tests that a runner is given as a title and a block: `describe("Cart", …)`, `it "adds" do`.

use super::span;
use crate::facts::{Builder, Extent, Flags, FrameId, Span, SymbolId, SymbolKind};
use crate::lang::common::syntax::{Kinds, Node};

const MAX_TITLE_BYTES: usize = 120;

/// A call that declares a test or a group of them.
pub struct TestCall<'t, K: Kinds> {
    pub call: Node<'t, K>,
    pub title: Node<'t, K>,
    pub block: Node<'t, K>,
}

impl Builder {
    /// Runs after a file has been read, so that the tests change nothing about what is declared in them.
    pub fn define_tests<'t, K: Kinds>(
        &mut self,
        root: Node<'t, K>,
        as_test: impl Fn(Node<'t, K>) -> Option<TestCall<'t, K>>,
    ) {
        let (mut tests, mut open) = (Vec::new(), Vec::<(SymbolId, Span)>::new());
        for TestCall { call, title, block } in root.descendants().filter_map(as_test) {
            let text = title.text().trim_matches(['"', '\'', '`']).lines().next().unwrap_or("");
            let text = &text[..text.floor_char_boundary(MAX_TITLE_BYTES)];
            if text.trim().is_empty() {
                continue;
            }

            let whole = span(call);
            open.retain(|(_, outer)| outer.end() >= whole.end());
            let extent = Extent { shape_hash: 0, ..call.extent(title, Some(block)) };
            let id = self.define(FrameId::NONE, text, SymbolKind::Test, extent);
            self.symbol_mut(id).parent = open.last().map_or(SymbolId::NONE, |&(outer, _)| outer);
            self.flag(id, Flags::TEST);

            open.push((id, whole));
            tests.push((id, whole));
        }
        self.hand_references_to(&tests);
    }
}
