//! Ruby.
//!
//! A class or a module is known by its full name, such as `Shop::Cart`, and any number of files may
//! add to it. Each declaration is one part of it.

mod extract;
mod frameworks;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::extractor::Extractor;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, FrameId, Position, SymbolId, Visibility};
use operators::Operator;

pub const READERS: &[Reader] = &[
    Reader {
        language: "ruby",
        patterns: &["*.rb", "*.rake", "*.gemspec", "*.ru", "Rakefile", "Gemfile"],
        is_manifest: false,
        rules: &rules::Ruby,
        notation: &NOTATION,
        read: |text, facts| read(text, facts, "Object"),
    },
    Reader {
        language: "ruby",
        patterns: &["*.jbuilder", "*.builder"],
        is_manifest: false,
        rules: &rules::Ruby,
        notation: &NOTATION,
        read: |text, facts| read(text, facts, frameworks::views::CONTEXT),
    },
    Reader {
        language: "erb",
        patterns: &["*.erb"],
        is_manifest: false,
        rules: &rules::Ruby,
        notation: &Notation::MARKUP,
        read: |text, facts| {
            let program = frameworks::views::program(text);
            program.read(facts, |code, facts| read(code, facts, frameworks::views::CONTEXT))
        },
    },
];

const NOTATION: Notation =
    Notation { has_hash_comments: true, ends_after_parameters: true, ..Notation::BRACES };

vocabulary! {
    kinds: Alias Array AsPattern Assignment BareSymbol Begin Binary Block BlockArgument BlockBody BlockParameter
        BodyStatement Break Call Case CaseMatch ChainedString Class ClassVariable Conditional Constant DelimitedSymbol
        DestructuredLeftAssignment DestructuredParameter Do DoBlock ElementReference Else Elsif Ensure
        ExpressionReferencePattern False Float For ForwardArgument ForwardParameter GlobalVariable Hash HashKeySymbol
        HashSplatArgument HashSplatParameter HeredocBeginning Identifier If IfModifier InClause InstanceVariable
        Integer Interpolation KeywordParameter KeywordPattern Lambda LeftAssignmentList MatchPattern Method Module Next
        Nil OperatorAssignment OptionalParameter Pair ParenthesizedStatements Range Regex Rescue RescueModifier
        RestAssignment Return RightAssignmentList ScopeResolution SimpleSymbol SingletonClass SingletonMethod
        SplatArgument SplatParameter String StringArray StringContent Super SymbolArray TestPattern Then True Unary
        Undef Unless UnlessModifier Until UntilModifier VariableReferencePattern When While WhileModifier Yield;
    fields: Alias Alternative Arguments Block Body Condition Consequence Exceptions Guard Key Left Method Name Object
        Parameters Pattern Receiver Right Scope Superclass Value Variable;
}

const SHAPES: Shapes = &[
    (Shape::Name, &["class_variable", "constant", "global_variable", "instance_variable"]),
    (Shape::Closure, &["do_block", "lambda"]),
    (Shape::TrailingClosure, &["block"]),
    (Shape::BareFunction, &["method", "singleton_method"]),
    (Shape::Block, &["body_statement", "else", "then"]),
    (Shape::Entry, &["pair"]),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into(), SHAPES);

/// `this` is the prelude's class of `self` at the top of the file.
fn read(source: &str, facts: &mut Builder, this: &str) {
    GRAMMAR.read(source, facts, |root, facts| {
        let routine = Routine::new(FrameId::FILE, SymbolId::NONE, facts.builtin(this, &[]));
        let lines = if source.contains("<<") { source.lines().collect() } else { Vec::new() };
        let mut extract =
            Extract { facts, lines, heredoc_end: 0, routine, results: Results::default() };
        extract.in_block(|this| this.walk(root));
        extract.facts.define_tests(root, frameworks::as_test);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// Of a file that may have here documents, whose bodies are no part of the syntax tree.
    lines: Vec<&'f str>,
    /// The line that ends the latest here document.
    heredoc_end: usize,
    routine: Routine,
    results: Results,
}

/// What the code being read means by `self`, and where its definitions go.
#[derive(Clone, Copy)]
struct Routine {
    /// The innermost `class` or `module` statement, which holds constants. A block does not change it.
    nesting: FrameId,
    /// The part that `def` adds to, or `NONE` at the top of the file.
    owner: SymbolId,
    /// The side of it that `def` adds to.
    defines_on: Side,
    this: ExprId,
    /// The side that instance variables belong to.
    state_on: Side,
    /// The method that `super` goes on from. Where there is none, calls may declare things.
    method: Option<SymbolId>,
    visibility: Visibility,
    defines_module_functions: bool,
    /// Whether this code runs in the classes that include the owner.
    is_for_includer: bool,
}

impl Routine {
    fn new(nesting: FrameId, owner: SymbolId, this: ExprId) -> Self {
        Self {
            nesting,
            owner,
            defines_on: Side::Instance,
            this,
            state_on: Side::Class,
            method: None,
            visibility: Visibility::Public,
            defines_module_functions: false,
            is_for_includer: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Instance,
    Class,
}

/// What the method being read has handed out so far.
#[derive(Default)]
struct Results {
    returned: Vec<ExprId>,
    yielded: Vec<ExprId>,
}

/// How a class or a module takes in another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Superclass,
    Include,
    Prepend,
    Extend,
    /// The classes that include the module are extended with the other.
    ExtendIncluder,
}

impl Relation {
    const ALL: [Self; 5] =
        [Self::Superclass, Self::Include, Self::Prepend, Self::Extend, Self::ExtendIncluder];

    /// A base is stored as a construction of it with this word as the argument.
    fn word(self) -> &'static str {
        ["superclass", "include", "prepend", "extend", "extend includer"][self as usize]
    }

    fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|relation| relation.word() == word)
    }
}

/// A name, whether it is written bare, as a symbol or as a string.
#[derive(Clone, Copy)]
struct Word<'t> {
    text: &'t str,
    at: Position,
}

impl<'t> Word<'t> {
    fn bare(node: Node<'t>) -> Self {
        Self { text: node.text(), at: node.position() }
    }

    /// The text of a symbol or a string with no interpolation.
    fn quoted(node: Node<'t>) -> Option<Self> {
        match node.kind() {
            Kind::SimpleSymbol => {
                let at = node.position();
                Some(Self {
                    text: node.text().get(1..)?,
                    at: Position { column: at.column + 1, ..at },
                })
            }
            Kind::String | Kind::DelimitedSymbol | Kind::BareSymbol
                if node.children().count() == 1 =>
            {
                node.child(Kind::StringContent).map(Self::bare)
            }
            _ => None,
        }
    }

    /// Those of one literal, or of an array of them.
    fn all_in(node: Node<'t>) -> impl Iterator<Item = Self> {
        let items =
            node.children().filter(move |_| matches!(node.kind(), Kind::Array | Kind::SymbolArray));
        std::iter::once(node).chain(items).filter_map(Self::quoted)
    }
}

fn is_self(node: Node<'_>) -> bool {
    node.text() == "self"
}

/// The `C` of `A::B::C`, if the node is a constant.
fn constant_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        Kind::Constant => Some(node),
        Kind::ScopeResolution => node.field(Field::Name),
        _ => None,
    }
}

/// Whether a list of words that are set apart by white space has this one.
fn lists(words: &str, word: &str) -> bool {
    let is_gap = |at: usize| words.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace);
    !word.is_empty()
        && words
            .match_indices(word)
            .any(|(at, _)| is_gap(at.wrapping_sub(1)) && is_gap(at + word.len()))
}

/// `line_item` as `LineItem`.
fn camel_case(name: &str) -> String {
    let capitalised = name.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    capitalised.collect()
}

/// The singular of a regular English plural.
fn singular(name: &str) -> String {
    let endings = [
        ("people", "person"),
        ("children", "child"),
        ("statuses", "status"),
        ("ies", "y"),
        ("sses", "ss"),
        ("shes", "sh"),
        ("ches", "ch"),
        ("xes", "x"),
        ("s", ""),
    ];
    let replaced = endings
        .iter()
        .find_map(|(plural, ending)| Some([name.strip_suffix(plural)?, ending].concat()));
    replaced.unwrap_or_else(|| name.to_owned())
}
