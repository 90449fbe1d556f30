//! Syntax trees as extractors see them.
//!
//! One iterative pass copies tree-sitter's tree into a flat array, with each node's kind and
//! field turned into a language's own enums. Extractors then descend that array freely: a step
//! costs an index instead of a call into the parser, and its depth is bounded by [`MAX_DEPTH`].

mod abridging;
mod amendments;
mod comparisons;
mod internals;
mod moves;
mod node;
mod parser;
mod passages;
mod repair;
mod shapes;
mod tree;

use std::sync::OnceLock;

use abridging::Surplus;
pub use abridging::abridged;
pub use amendments::{Amendment, Filler};
pub use node::Node;
pub use parser::run_parser;
pub use shapes::{Shape, Shapes};
pub use tree::Tree;

use crate::facts::{Builder, ProblemKind};

/// Nodes that nest deeper are left out, and the file says so.
pub const MAX_DEPTH: usize = 2000;

/// What one level of an extractor's recursion may need in an unoptimised build.
const STACK_BYTES_PER_LEVEL: usize = 16 << 10;

/// The node kinds or the field names that an extractor tells apart. Made by [`vocabulary!`].
pub trait Vocabulary: Copy + Eq + Send + Sync + 'static {
    /// Everything that the extractor has no name for.
    const OTHER: Self;
    /// Each variant with its name in camel case; the grammar's is the same in snake case.
    const NAMES: &[(&str, Self)];
}

/// The node kinds of one language family.
pub trait Kinds: Vocabulary {
    type Field: Vocabulary;
}

macro_rules! vocabulary {
    (kinds: $($kind:ident)*; fields: $($field:ident)*;) => {
        $crate::lang::common::syntax::vocabulary!(@enum Kind $($kind)*);
        $crate::lang::common::syntax::vocabulary!(@enum Field $($field)*);

        impl $crate::lang::common::syntax::Kinds for Kind {
            type Field = Field;
        }

        pub type Node<'t> = $crate::lang::common::syntax::Node<'t, Kind>;
    };
    (@enum $name:ident $($variant:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "the grammar chose the names")]
        pub enum $name {
            Other,
            $($variant),*
        }

        impl $crate::lang::common::syntax::Vocabulary for $name {
            const OTHER: Self = Self::Other;
            const NAMES: &[(&str, Self)] = &[$((stringify!($variant), Self::$variant)),*];
        }
    };
}
pub(crate) use vocabulary;

/// A tree-sitter grammar, read in one vocabulary. It costs nothing until it is used.
pub struct Grammar<K: Kinds> {
    language: fn() -> tree_sitter::Language,
    shapes: Shapes,
    amendments: &'static [Amendment],
    rereads_comments: bool,
    tables: OnceLock<Tables<K>>,
}

struct Tables<K: Kinds> {
    language: tree_sitter::Language,
    /// By tree-sitter's kind id.
    kinds: Vec<KindEntry<K>>,
    /// By tree-sitter's field id.
    fields: Vec<K::Field>,
}

#[derive(Clone, Copy)]
struct KindEntry<K> {
    kind: K,
    named: bool,
    comment: bool,
    quoting: passages::Quoting,
}

impl<K: Kinds> Grammar<K> {
    pub const fn new(language: fn() -> tree_sitter::Language, shapes: Shapes) -> Self {
        Self::amended(language, shapes, &[])
    }

    pub const fn amended(
        language: fn() -> tree_sitter::Language,
        shapes: Shapes,
        amendments: &'static [Amendment],
    ) -> Self {
        Self { language, shapes, amendments, rereads_comments: false, tables: OnceLock::new() }
    }

    /// See [`abridging::abridge_comments`].
    pub const fn rereading_comments(mut self) -> Self {
        self.rereads_comments = true;
        self
    }

    /// For readers that go by offsets alone.
    fn parse(&self, source: &[u8]) -> Option<tree_sitter::Tree> {
        self.parse_with(source, Surplus::Joined)
    }

    fn parse_with(&self, source: &[u8], comments: Surplus) -> Option<tree_sitter::Tree> {
        let mut shown = abridged(source);
        if self.rereads_comments {
            abridging::abridge_comments(&mut shown, comments);
        }
        run_parser(&self.tables().language, &shown)
    }

    fn tables(&self) -> &Tables<K> {
        self.tables.get_or_init(|| {
            let language = (self.language)();
            let kinds = (0..language.node_kind_count() as u16).map(|id| {
                let named = language.node_kind_is_named(id);
                let name = language.node_kind_for_id(id).filter(|_| named).unwrap_or("");
                KindEntry {
                    kind: variant_named(name),
                    named,
                    comment: name.ends_with("comment"),
                    quoting: passages::Quoting::of(name),
                }
            });
            let fields = (0..=language.field_count() as u16)
                .map(|id| variant_named(language.field_name_for_id(id).unwrap_or("")));
            let (kinds, fields) = (kinds.collect(), fields.collect());
            Tables { language: internals::with_full_rows(language), kinds, fields }
        })
    }

    /// Parses a whole file, notes its problems in `facts`, and hands the root to `extract`.
    pub fn read(
        &self,
        source: &str,
        facts: &mut Builder,
        extract: impl FnOnce(Node<'_, K>, &mut Builder),
    ) {
        if let Some(moves) = &mut facts.moves {
            let tree = self.parse_with(source.as_bytes(), Surplus::Blanked);
            return moves::answer(tree, self.shapes, source, moves);
        }
        if !facts.probes.is_empty() {
            return passages::answer(self.parse(source.as_bytes()), &mut facts.probes);
        }
        let Some(mut tree) = Tree::parse(self, source.into()) else {
            return facts.problem(ProblemKind::TooComplex, 0);
        };
        if !tree.is_clean()
            && let Some(amended) = amendments::amend(source, self.amendments)
            && let Some(better) = Tree::parse_as(self, source.into(), &amended)
            && better.problems.len() <= tree.problems.len()
        {
            tree = better;
        }

        // A repair moves the text, so these are taken before it.
        facts.quoted = Some(std::mem::take(&mut tree.quoted));
        let tree = match repair::close_brackets(&tree) {
            Some(repair) => {
                facts.problem(ProblemKind::Syntax, repair.line);
                Tree::parse(self, repair.source.into()).unwrap_or(tree)
            }
            None => tree,
        };
        for &(kind, offset) in &tree.problems {
            facts.problem(kind, tree.position(offset).line);
        }
        tree.descend(|root| {
            extract(root, facts);
            facts.only_compare(&comparisons::compared_names(root));
        });
    }
}

fn variant_named<V: Vocabulary>(snake_case: &str) -> V {
    let letters = || snake_case.bytes().filter(|&byte| byte != b'_');
    let len = letters().count();
    let same = |camel_case: &str| {
        camel_case.len() == len
            && camel_case.bytes().map(|byte| byte.to_ascii_lowercase()).eq(letters())
    };
    V::NAMES.iter().find(|(name, _)| same(name)).map_or(V::OTHER, |&(_, variant)| variant)
}

/// Fails if a kind or field of the vocabulary or the shapes is in none of the grammars, as after a
/// misspelling or a grammar's upgrade.
#[cfg(test)]
pub fn assert_vocabulary_is_known<K: Kinds>(grammars: &[&Grammar<K>]) {
    let tables = || grammars.iter().map(|grammar| grammar.tables());
    let kinds = K::NAMES.iter().filter(|(_, kind)| {
        !tables().flat_map(|tables| &tables.kinds).any(|entry| entry.kind == *kind)
    });
    let fields = K::Field::NAMES
        .iter()
        .filter(|(_, field)| !tables().any(|tables| tables.fields.contains(field)));
    let mut unknown: Vec<_> =
        kinds.map(|(name, _)| name).chain(fields.map(|(name, _)| name)).collect();

    let shaped = grammars.iter().flat_map(|grammar| grammar.shapes).flat_map(|(_, kinds)| *kinds);
    unknown.extend(shaped.filter(|kind| {
        grammars.iter().all(|grammar| (grammar.language)().id_for_node_kind(kind, true) == 0)
    }));
    assert!(unknown.is_empty(), "not in the grammar: {unknown:?}");
}
