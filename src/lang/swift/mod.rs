//! Swift, with the manifests of its package manager.

mod extract;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::extractor::{Exits, Extractor};
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, Expr, ExprId, Flags, FrameId, Role, SymbolId, Visibility};
use operators::Operator;

/// A manifest is told by what it imports, since any source file may be called `Package.swift`.
pub const READERS: &[Reader] = &[Reader {
    language: "swift",
    patterns: &["*.swift"],
    is_manifest: false,
    rules: &rules::Swift,
    notation: &Notation::BRACES,
    read,
}];

vocabulary! {
    kinds: AdditiveExpression ArrayLiteral ArrayType AsExpression Assignment AssociatedtypeDeclaration Attribute
        AvailabilityCondition AwaitExpression BinLiteral BitwiseOperation BooleanLiteral BracketQualifiedType
        CallExpression CallSuffix CaptureList CatchBlock CheckExpression ClassDeclaration ComparisonExpression
        ComputedGetter ComputedProperty ConjunctionExpression ConstructorExpression
        ConstructorSuffix ConsumeExpression ControlTransferStatement DeinitDeclaration DictionaryLiteral DictionaryType
        DirectlyAssignableExpression DisjunctionExpression Else EnumEntry EnumTypeParameters
        EqualityConstraint EqualityExpression ExistentialType ForStatement FullyOpenRange FunctionBody FunctionDeclaration FunctionType
        GuardStatement HexLiteral Identifier IfStatement ImportDeclaration InfixExpression InheritanceSpecifier
        InitDeclaration IntegerLiteral InterpolatedExpression KeyPathExpression LambdaFunctionType
        LambdaFunctionTypeParameters LambdaLiteral LineStringLiteral MacroDeclaration MacroInvocation Metatype Modifiers
        MultiLineStringLiteral MultiplicativeExpression NavigationExpression NavigationSuffix NilCoalescingExpression
        NilLiteral OctLiteral OpaqueType OpenEndRangeExpression OpenStartRangeExpression OperatorDeclaration
        OptionalType Parameter Pattern PostfixExpression PrecedenceGroupDeclaration PrefixExpression
        PropertyDeclaration ProtocolCompositionType ProtocolDeclaration ProtocolFunctionDeclaration
        ProtocolPropertyDeclaration RangeExpression RawStringLiteral RealLiteral SelfExpression
        SimpleIdentifier Statements SubscriptDeclaration SuperExpression SuppressedConstraint SwitchEntry SwitchPattern
        SwitchStatement TernaryExpression ThrowsClause TryExpression TupleExpression TupleType TupleTypeItem
        TypeAnnotation TypeArguments TypeConstraints TypeIdentifier TypeModifiers TypePackExpansion TypeParameter
        TypeParameterPack TypeParameters TypealiasDeclaration UnsafeExpression UserType ValueArgument
        ValueArgumentLabel ValueArguments ValueBindingPattern WhereClause WhileStatement WillsetDidsetBlock;
    fields: Body BoundIdentifier Collection Expr ExternalName Name Value;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["lambda_literal"]),
    (
        Shape::Function,
        &[
            "deinit_declaration",
            "function_declaration",
            "init_declaration",
            "property_declaration",
            "protocol_function_declaration",
            "protocol_property_declaration",
        ],
    ),
    (Shape::Accessors, &["computed_property"]),
    (Shape::LabelledParameter, &["parameter"]),
    (Shape::Block, &["else", "statements"]),
    (Shape::Arguments, &["value_arguments"]),
    (Shape::CallSuffix, &["call_suffix"]),
    (Shape::Chain, &["attribute", "navigation_expression"]),
    (Shape::Comparison, &["comparison_expression"]),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_swift::LANGUAGE.into(), SHAPES);

/// On a function: an attribute tells the compiler to choose another overload if it can.
const DISFAVORED: Flags = Flags::own(0);
/// On a type parameter: it narrows the one of the same name further out.
const REFINEMENT: Flags = Flags::own(1);
/// On an import: it shows the module's internal declarations too.
const TESTABLE: Flags = Flags::own(2);

const INITIALIZER: &str = "init";
const SUBSCRIPT: &str = "subscript";

/// The label that a trailing closure is given where it has none.
const TRAILING: &str = "{}";

/// The labels of a last argument that stands for the type that a call's context asks for: nothing, if it asks for none.
const CONTEXT: &str = "->";
const AWAITED_CONTEXT: &str = "await ->";

/// The prelude's type of an argument such as `.red`, whose type argument is that name.
const LEADING_DOT: &str = "LeadingDot";

/// The protocols that ask for no member, so that listing one says nothing about what a member overrides.
const MARKERS: [&str; 2] = ["AnyObject", "Sendable"];

/// The keys under which a file is found.
mod keys {
    /// It is a package's manifest.
    pub const PACKAGE: &str = "swift package";

    pub fn top_level(name: &str) -> String {
        format!("top:{name}")
    }

    pub fn extension_member(name: &str) -> String {
        format!("added:{name}")
    }

    pub fn imports(module: &str) -> String {
        format!("import:{module}")
    }

    pub fn exports(module: &str) -> String {
        format!("export:{module}")
    }
}

fn read(source: &str, facts: &mut Builder) {
    GRAMMAR.read(&extract::preparation::prepare(source), facts, |root, facts| {
        // Statements at the top of a script bind locals, which the scope of a file cannot hold.
        facts.enter_block();
        let top = facts.frame;
        let mut extract = Extract {
            facts,
            top,
            holder: Holder::NONE,
            returns: Exits::default(),
            has_xctest: false,
        };
        extract.walk(root);
        let mut imports = root.children_of(Kind::ImportDeclaration).filter_map(Node::last);
        if imports.any(|module| module.text() == "PackageDescription") {
            extract::manifests::read_targets(facts, root);
        }
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// The block around the whole file.
    top: FrameId,
    holder: Holder,
    returns: Exits,
    has_xctest: bool,
}

/// The innermost type or extension.
struct Holder {
    id: SymbolId,
    /// That of the members which state none.
    visibility: Visibility,
    /// The properties that have a wrapper, whose storage is spelled `_name`.
    wrapped: Vec<String>,
    /// The parameters of a struct's memberwise initialiser.
    stored: Vec<crate::facts::Parameter>,
}

impl Holder {
    const NONE: Self = Self {
        id: SymbolId::NONE,
        visibility: Visibility::Internal,
        wrapped: Vec::new(),
        stored: Vec::new(),
    };
}

/// `` `default` `` and `default` are one name.
fn unquoted<'t>(name: Node<'t>) -> &'t str {
    name.text().trim_matches('`')
}

fn is_token(node: Node<'_>, text: &str) -> bool {
    node.is_token() && node.text() == text
}

/// Whether a name is written as those of types are.
fn is_capitalized(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// The runs of `parts` between the commas that no parentheses enclose. The grammar gives many lists no nodes.
fn split_at_commas<'p, 't>(parts: &'p [Node<'t>]) -> impl Iterator<Item = &'p [Node<'t>]> {
    let mut depth = 0;
    let runs = parts.split(move |&part| {
        depth += i32::from(is_token(part, "(")) - i32::from(is_token(part, ")"));
        depth == 0 && is_token(part, ",")
    });
    runs.filter(|run| !run.is_empty())
}

/// What stands between the first `(` of `parts` and their end, less the `)` there.
fn parenthesized<'p, 't>(parts: &'p [Node<'t>]) -> &'p [Node<'t>] {
    let start =
        parts.iter().position(|&part| is_token(part, "(")).map_or(parts.len(), |open| open + 1);
    let end = parts.iter().rposition(|&part| is_token(part, ")")).unwrap_or(parts.len());
    parts.get(start..end).unwrap_or(&[])
}

/// The label of `label: rest`, if there is one, and the rest.
fn split_label<'p, 't>(parts: &'p [Node<'t>]) -> (Option<Node<'t>>, &'p [Node<'t>]) {
    match parts {
        [label, colon, rest @ ..] if is_token(*colon, ":") => (Some(*label), rest),
        _ => (None, parts),
    }
}

/// The node that follows a token.
fn after<'t>(parts: &[Node<'t>], token: &str) -> Option<Node<'t>> {
    parts.iter().copied().skip_while(|&part| !is_token(part, token)).nth(1)
}
