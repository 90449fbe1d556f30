//! Kotlin, in Java's family: the two share their packages, their projects and the types of Java's stubs.
//!
//! What a name means depends on the receivers around it and on its arguments, so the extractor writes
//! each use as an operation that holds them all. `uses` writes those, and `search` answers them.

mod extract;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::headers::Notation;
use super::common::syntax::{Amendment, Filler, Grammar, Shape, Shapes, vocabulary};
use super::java::rules::interop;
use crate::facts::{Builder, ExprId, FrameId, Position, SymbolId};
use operators::Operator;

pub const READERS: &[Reader] = &[Reader {
    language: "kotlin",
    patterns: &["*.kt", "*.kts"],
    is_manifest: false,
    rules: &rules::Kotlin,
    notation: &Notation::BRACES,
    read,
}];

vocabulary! {
    kinds: AdditiveExpression AnnotatedLambda Annotation AnonymousFunction AnonymousInitializer AsExpression Assignment
        BinLiteral BindingPatternKind BooleanLiteral CallExpression CallSuffix CallableReference CatchBlock
        CharacterLiteral CheckExpression ClassBody ClassDeclaration ClassParameter CompanionObject ComparisonExpression
        ConjunctionExpression ConstructorDelegationCall ConstructorInvocation ControlStructureBody DelegationSpecifier
        DestructuringDeclaration DirectlyAssignableExpression DisjunctionExpression DoWhileStatement ElvisExpression
        EnumClassBody EnumEntry EqualityExpression ExplicitDelegation FileAnnotation FinallyBlock ForStatement
        FunctionBody FunctionDeclaration FunctionType FunctionTypeParameters FunctionValueParameters Getter
        GuardCondition HexLiteral Identifier IfExpression ImportAlias ImportHeader ImportList IndexingExpression
        IndexingSuffix InfixExpression IntegerLiteral InterpolatedIdentifier JumpExpression Label LambdaLiteral
        LambdaParameters LongLiteral Modifiers MultiVariableDeclaration MultiplicativeExpression NavigationExpression
        NavigationSuffix NotNullableType NullLiteral NullableType ObjectDeclaration ObjectLiteral PackageHeader
        Parameter ParameterModifiers ParameterWithOptionalType ParenthesizedExpression ParenthesizedType
        PostfixExpression PrefixExpression PrimaryConstructor PropertyDeclaration PropertyDelegate RangeExpression
        RealLiteral ReceiverType SecondaryConstructor Setter SimpleIdentifier SpreadExpression Statements StringLiteral
        SuperExpression ThisExpression TryExpression TypeAlias TypeArguments TypeConstraints TypeIdentifier
        TypeModifiers TypeParameterModifiers TypeParameters TypeTest UnsignedLiteral UseSiteTarget UserType
        ValueArgument ValueArguments VariableDeclaration WhenCondition WhenEntry WhenExpression WhenSubject
        WhileStatement WildcardImport;
    fields: Alternative Condition Consequence;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["anonymous_function", "lambda_literal"]),
    (Shape::Function, &["function_declaration", "property_declaration"]),
    (Shape::Accessors, &["getter"]),
    (Shape::Block, &["statements"]),
    (Shape::Arguments, &["value_arguments"]),
    (Shape::CallSuffix, &["call_suffix"]),
    (Shape::Chain, &["navigation_expression"]),
    (Shape::Comparison, &["comparison_expression"]),
];

const AMENDMENTS: &[Amendment] = &[Amendment {
    pattern: r"(?m)^[ \t]*(context\(\s*\w+\s*:(?:[^()]|\([^()]*\))*\))",
    with: Filler::Comment,
}];

static GRAMMAR: Grammar<Kind> =
    Grammar::amended(|| tree_sitter_kotlin_sg::LANGUAGE.into(), SHAPES, AMENDMENTS);

fn read(source: &str, facts: &mut Builder) {
    // Probes are offsets into the source as it stands.
    let amended = facts.probes.is_empty().then(|| extract::preparation::amend(source));
    GRAMMAR.read(amended.as_deref().unwrap_or(source), facts, |root, facts| {
        let (string, absent) = (facts.builtin("String", &[]), facts.tuple(&[]));
        let mut extract = Extract {
            facts,
            string,
            absent,
            class: SymbolId::NONE,
            initializers: FrameId::FILE,
            receivers: Vec::new(),
            returns: ExprId::UNKNOWN,
        };
        extract.source_file(root);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// The value of every string literal.
    string: ExprId,
    /// An operand that a use does not have.
    absent: ExprId,
    /// The innermost class.
    class: SymbolId,
    /// Where the parameters of its primary constructor are visible.
    initializers: FrameId,
    /// Outermost first.
    receivers: Vec<extract::calls::Receiver>,
    /// What the innermost function is declared to return.
    returns: ExprId,
}

/// The name that an identifier spells, without its backticks.
fn name_of(identifier: Node<'_>) -> &str {
    identifier.text().trim_matches('`')
}

fn position_of(identifier: Node<'_>) -> Position {
    let at = identifier.position();
    Position { column: at.column + u32::from(identifier.text().starts_with('`')), ..at }
}

fn modifiers(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declaration.child(Kind::Modifiers).into_iter().flat_map(Node::children)
}

fn has_modifier(declaration: Node<'_>, word: &str) -> bool {
    modifiers(declaration).any(|modifier| modifier.text() == word)
}
