//! Rust, with `Cargo.toml`.
//!
//! References are erased: `&T` is read as `T`, as a method call or a pattern sees it. No build is
//! configured, so a name that `cfg` gives several meanings has all of them.

pub mod environment;
mod extract;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::Reader;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, Flags, SymbolId};
use operators::Operator;

pub const READERS: &[Reader] = &[
    Reader {
        language: "rust",
        patterns: &["*.rs"],
        is_manifest: false,
        rules: &rules::Rust,
        notation: &NOTATION,
        read,
    },
    Reader {
        language: "rust",
        patterns: &["Cargo.toml"],
        is_manifest: true,
        rules: &rules::Rust,
        notation: &NOTATION,
        read: rules::cargo::read,
    },
];

const NOTATION: Notation =
    Notation { has_lifetimes: true, has_variant_fields: true, ..Notation::BRACES };

vocabulary! {
    kinds: AbstractType ArrayExpression ArrayType AssignmentExpression AssociatedType AsyncBlock Attribute
        AttributeItem AwaitExpression BaseFieldInitializer BinaryExpression Block BooleanLiteral BoundedType
        BracketedType BreakExpression CallExpression CharLiteral ClosureExpression CompoundAssignmentExpr ConstBlock
        ConstItem ConstParameter Crate DynamicType ElseClause EmptyStatement EnumItem EnumVariant ExpressionStatement
        ExternCrateDeclaration FieldDeclaration FieldDeclarationList FieldExpression FieldInitializer FieldPattern
        FloatLiteral ForExpression ForeignModItem FunctionItem FunctionModifiers FunctionSignatureItem FunctionType
        GenericFunction GenericType GenericTypeWithTurbofish HigherRankedTraitBound Identifier IfExpression ImplItem
        IndexExpression InnerAttributeItem IntegerLiteral Label LetCondition LetDeclaration Lifetime LoopExpression
        MacroDefinition MacroInvocation MatchArm MatchExpression Metavariable ModItem Parameter
        ParenthesizedExpression PointerType PrimitiveType QualifiedType RangeExpression RangePattern RawStringLiteral
        ReferenceExpression ReferenceType RemainingFieldPattern RemovedTraitBound ReturnExpression ScopedIdentifier
        ScopedTypeIdentifier ScopedUseList SelfParameter ShorthandFieldInitializer SlicePattern StaticItem
        StringContent StringLiteral StructExpression StructItem StructPattern Super TokenTree TraitBounds TraitItem
        TryExpression TupleExpression TuplePattern TupleStructPattern TupleType TypeBinding TypeCastExpression
        TypeIdentifier TypeItem TypeParameter UnaryExpression UnionItem UnitExpression UnitType UnsafeBlock
        UseAsClause UseDeclaration UseList UseWildcard VisibilityModifier WhereClause WhileExpression;
    fields: Alias Alternative Argument Arguments Body Bounds Condition Consequence DefaultType Element Field Function
        Left Length List Macro Name Parameters Path Pattern ReturnType Right Trait Type TypeArguments TypeParameters
        Value;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["closure_expression"]),
    (Shape::Function, &["function_item"]),
    (Shape::Arguments, &["token_tree"]),
    (Shape::Attributes, &["attribute_item", "inner_attribute_item"]),
    (Shape::Chain, &["attribute"]),
    (Shape::Entry, &["base_field_initializer", "field_initializer", "shorthand_field_initializer"]),
    (Shape::MatchOfValue, &["match_expression"]),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), SHAPES);

/// On an import: `cfg` or a macro may leave it out, so another may bind the same name.
const CONDITIONAL: Flags = Flags::own(0);
/// On an import: `cfg` leaves it out of an ordinary build.
const UNUSUAL: Flags = Flags::own(1);
/// On an import: it is an `extern crate`, whose name the whole crate knows.
const EXTERN_CRATE: Flags = Flags::own(2);
/// On a wildcard import: it stands for an `include!`, and so brings private items too.
const INCLUDE: Flags = Flags::own(3);
/// On an `impl` block: it is for a reference to its type.
const FOR_REFERENCE: Flags = Flags::own(4);
/// On a function: other crates know it as a macro.
const PROCEDURAL_MACRO: Flags = Flags::own(5);
/// On a module: `#[macro_use]` makes its macros known in the module around it.
const LIFTS_MACROS: Flags = Flags::own(6);

fn read(source: &str, facts: &mut Builder) {
    GRAMMAR.read(source, facts, |root, facts| {
        let mut extract = Extract {
            facts,
            owner: Owner::NONE,
            result: ExprId::UNKNOWN,
            directory: String::new(),
            macro_depth: 0,
            untyped: FxHashSet::default(),
            breaks: Vec::new(),
        };
        extract.statements(root, ExprId::UNKNOWN);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    owner: Owner,
    /// What the innermost function or closure is declared to return.
    result: ExprId,
    /// Where the inline modules around this place put the files of their submodules.
    directory: String,
    /// How many macro calls surround this place.
    macro_depth: usize,
    /// The values of locals such as `Vec::new()` and `None`, whose types later statements complete.
    untyped: FxHashSet<ExprId>,
    /// The values of the `break`s in the loops that are being read.
    breaks: Vec<ExprId>,
}

/// The innermost type, trait or `impl` block.
#[derive(Clone, Copy)]
struct Owner {
    id: SymbolId,
    /// A value of `Self`.
    this: ExprId,
    /// The trait that an `impl` block implements.
    implements: Option<ExprId>,
}

impl Owner {
    const NONE: Self = Self { id: SymbolId::NONE, this: ExprId::UNKNOWN, implements: None };
}

/// The last name of a path, with or without type arguments.
fn last_name<'t>(node: Node<'t>) -> Node<'t> {
    let inner = match node.kind() {
        Kind::ScopedIdentifier | Kind::ScopedTypeIdentifier => node.field(Field::Name),
        Kind::GenericType | Kind::GenericTypeWithTurbofish | Kind::GenericFunction => node.first(),
        _ => None,
    };
    inner.map_or(node, last_name)
}

/// Types, variants and constants are capitalised, and the compiler warns where they are not. Syntax
/// alone tells a constant in a pattern from a new variable in no other way.
fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// The items of a list, among which the grammar makes `_` a token.
fn elements<'t>(list: Node<'t>) -> impl Iterator<Item = Node<'t>> + Clone {
    list.parts().filter(|part| {
        if part.is_token() { part.text() == "_" } else { !part.is(Kind::AttributeItem) }
    })
}
