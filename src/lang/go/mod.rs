//! Go, with `go.mod` and `go.work`.
//!
//! A selector follows pointers by itself, so `*T` is lowered as `T`. A type such as `type Hash []byte`
//! is a `TypeAlias` that has a scope for members; a true alias has none.

pub mod environment;
mod extract;
mod frameworks;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::headers::Notation;
use super::common::syntax::{Amendment, Filler, Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, Flags};
use operators::Operator;

pub const READERS: &[Reader] = &[
    Reader {
        language: "go",
        patterns: &["*.go"],
        is_manifest: false,
        rules: &rules::Go,
        notation: &Notation::BRACES,
        read,
    },
    Reader {
        language: "go",
        patterns: &["go.mod"],
        is_manifest: true,
        rules: &rules::Go,
        notation: &Notation::BRACES,
        read: rules::modules::read_module,
    },
    Reader {
        language: "go",
        patterns: &["go.work"],
        is_manifest: true,
        rules: &rules::Go,
        notation: &Notation::BRACES,
        read: rules::modules::read_workspace,
    },
];

vocabulary! {
    kinds: ArrayType AssignmentStatement BinaryExpression Block CallExpression ChannelType CommunicationCase
        CompositeLiteral ConstDeclaration ConstSpec DecStatement DefaultCase ExpressionCase ExpressionList ExpressionSwitchStatement
        False FieldDeclaration FloatLiteral ForStatement FuncLiteral FunctionDeclaration FunctionType GenericType
        Identifier IfStatement ImaginaryLiteral ImplicitLengthArrayType ImportDeclaration ImportSpec IncStatement
        IndexExpression IntLiteral InterfaceType InterpretedStringLiteral Iota KeyedElement LiteralElement LiteralValue
        MapType MethodDeclaration MethodElem NegatedType Nil PackageClause PackageIdentifier ParameterList
        ParenthesizedExpression ParenthesizedType PointerType QualifiedType RangeClause RawStringLiteral
        ReceiveStatement RuneLiteral SelectorExpression ShortVarDeclaration SliceExpression SliceType StructType True
        TypeAlias TypeAssertionExpression TypeCase TypeConstraint TypeConversionExpression TypeDeclaration TypeElem
        TypeIdentifier TypeInstantiationExpression TypeSwitchStatement UnaryExpression VarDeclaration VarSpecList
        VariadicArgument VariadicParameterDeclaration;
    fields: Alias Arguments Body Element Field Function Initializer Key Left Length Name Operand Parameters Path
        Receiver Result Right Type TypeArguments TypeParameters Value;
}

/// The prelude's names for the types that Go writes with syntax. An array is a slice here.
const SLICE: &str = "_slice";
const MAP: &str = "_map";
const CHANNEL: &str = "_channel";

const SHAPES: Shapes = &[
    (Shape::Closure, &["func_literal"]),
    (Shape::Function, &["function_declaration", "method_declaration"]),
    (Shape::Block, &["statement_list"]),
    (Shape::Entry, &["keyed_element"]),
];

/// The grammar expects a type in `new(…)`, unless the function has another name.
const AMENDMENTS: &[Amendment] = &[Amendment {
    pattern: r#"\b(new)\((?:[\w.]+\s*[-+*/({<>=!]|["'`\d!&-])"#,
    with: Filler::Repeated(b'_'),
}];

static GRAMMAR: Grammar<Kind> =
    Grammar::amended(|| tree_sitter_go::LANGUAGE.into(), SHAPES, AMENDMENTS);

/// On an import: it gives no name, so the one that it binds is a guess from its path.
const GUESSED_NAME: Flags = Flags::own(0);

fn read(source: &str, facts: &mut Builder) {
    use super::common::extractor::Extractor;
    GRAMMAR.read(source, facts, |root, facts| {
        extract::builds::read_constraint(root, facts);
        Extract { facts, has_tests: false, router: None }.walk(root);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// Whether the file imports `testing` or belongs to an external test package.
    has_tests: bool,
    /// The name of the library of routers that the file imports.
    router: Option<&'static str>,
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
