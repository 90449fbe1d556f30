//! PHP, with `composer.json`.

pub mod environment;
mod extract;
mod frameworks;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Reader;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, FrameId, NameId, Space, SymbolId};
use operators::Operator;

const FAMILY: &str = "php";

pub const READERS: &[Reader] = &[
    Reader {
        language: "blade",
        patterns: &["*.blade.php"],
        is_manifest: false,
        rules: &rules::Php,
        notation: &Notation::MARKUP,
        read: |text, facts| frameworks::blade::program(text).read(facts, read),
    },
    Reader {
        language: "php",
        patterns: &["*.php", "*.phtml"],
        is_manifest: false,
        rules: &rules::Php,
        notation: &NOTATION,
        read,
    },
    Reader {
        language: "php",
        patterns: &["composer.json"],
        is_manifest: true,
        rules: &rules::Php,
        notation: &NOTATION,
        read: rules::modules::read,
    },
];

const NOTATION: Notation = Notation { has_hash_comments: true, ..Notation::BRACES };

vocabulary! {
    kinds: AnonymousClass AnonymousFunction AnonymousFunctionUseClause Argument Arguments ArrayCreationExpression
        ArrayElementInitializer ArrowFunction AssignmentExpression Attribute AugmentedAssignmentExpression BaseClause
        BinaryExpression Boolean BreakStatement ByRef CaseStatement CastExpression CatchClause
        ClassConstantAccessExpression ClassDeclaration ClassInterfaceClause CloneExpression ColonBlock
        CompoundStatement ConditionalExpression ConstDeclaration ConstElement ContinueStatement DeclareStatement
        DefaultStatement DisjunctiveNormalFormType DoStatement ElseClause EncapsedString EnumCase EnumDeclaration
        ErrorSuppressionExpression ExitStatement ExpressionStatement FinallyClause Float ForStatement ForeachStatement
        FunctionCallExpression FunctionDefinition GlobalDeclaration GotoStatement IfStatement IncludeExpression
        IncludeOnceExpression Integer InterfaceDeclaration IntersectionType ListLiteral MatchExpression
        MemberAccessExpression MemberCallExpression MethodDeclaration Name NamedLabelStatement NamedType
        NamespaceDefinition NamespaceName NamespaceUseClause NamespaceUseDeclaration Null
        NullsafeMemberAccessExpression NullsafeMemberCallExpression ObjectCreationExpression OptionalType Pair
        ParenthesizedExpression PrimitiveType PropertyDeclaration PropertyElement PropertyHookList
        PropertyPromotionParameter QualifiedName ReferenceAssignmentExpression RelativeName RelativeScope
        RequireExpression RequireOnceExpression ReturnStatement ScopedCallExpression ScopedPropertyAccessExpression
        StaticModifier StaticVariableDeclaration String SubscriptExpression SwitchStatement ThrowExpression
        TraitDeclaration TryStatement TypeList UnaryOpExpression UnionType UpdateExpression UseAsClause UseDeclaration
        UseList VariableName VariadicParameter VariadicPlaceholder VariadicUnpacking VisibilityModifier WhileStatement
        YieldExpression;
    fields: Alias Alternative Arguments Attributes Body Condition ConditionalExpressions DefaultValue Function Left
        Name Object Parameters ReturnExpression ReturnType Right Scope Type Update Value;
}

const SHAPES: Shapes = &[
    (Shape::Name, &["name", "variable_name"]),
    (Shape::Closure, &["anonymous_function", "anonymous_function_use_clause", "arrow_function"]),
    (Shape::Function, &["function_definition", "method_declaration"]),
    (Shape::Block, &["compound_statement"]),
    (Shape::Attributes, &["attribute_list"]),
    (Shape::Chain, &["attribute"]),
    (Shape::Entry, &["pair"]),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), SHAPES);

/// The prelude's name for an array. Its one type argument is that of the values.
const ARRAY: &str = "__Array";

/// Constants have names of their own, apart from those of properties, functions and classes.
const CONSTANT: Space = Space::Macro;

/// On a method of a model: a query may call it, and gives it itself.
const SCOPE: crate::facts::Flags = crate::facts::Flags::own(0);

/// The hidden member that holds what a class names with `@mixin`.
const MIXINS: &str = "@mixin";

fn read(source: &str, facts: &mut Builder) {
    GRAMMAR.read(source, facts, |root, facts| {
        let hints =
            root.all_comments().filter(|(text, _)| text.starts_with("/*") && text.contains("var "));
        let mut extract = Extract {
            hints: hints.map(|(text, at)| ((at.line, at.column), text.to_owned())).collect(),
            nothing: facts.nothing(),
            facts,
            namespace: FrameId::FILE,
            aliases: FxHashMap::default(),
            class: Class::NONE,
            properties: FxHashMap::default(),
            routine: Routine::default(),
            routing: frameworks::Routing::default(),
            doc_names: Vec::new(),
        };
        extract.enter_namespace("", root);
        extract.block(root);
        extract.facts.define_tests(root, frameworks::pest::as_test);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// The value of `null` and of every scalar: none of them has members.
    nothing: ExprId,
    /// Where functions and classes are bound, however deep their declarations stand.
    namespace: FrameId,
    /// The dotted name behind each class or namespace that `use` has imported.
    aliases: FxHashMap<String, String>,
    class: Class,
    /// By class and name. A method or a constant may have the same name.
    properties: FxHashMap<(SymbolId, NameId), SymbolId>,
    routine: Routine,
    routing: frameworks::Routing,
    /// The templates and type aliases that doc comments have declared, innermost last.
    doc_names: Vec<(String, ExprId)>,
    /// By line and column, the comments that may give a variable a type and are not used up yet.
    hints: BTreeMap<(u32, u32), String>,
}

/// The innermost class.
#[derive(Clone, Copy)]
struct Class {
    id: SymbolId,
    /// Whether it extends, implements or uses anything, and so may inherit documented types.
    has_bases: bool,
}

impl Class {
    const NONE: Self = Self { id: SymbolId::NONE, has_bases: false };
}

/// The function that is being read, or the code outside all functions.
#[derive(Default)]
struct Routine {
    /// The scopes whose variables it sees, ending with its own. Only an arrow function has several.
    frames: Vec<FrameId>,
    returned: Vec<ExprId>,
    yielded: Vec<ExprId>,
    /// The assignments of the blocks that are being read, and those that a `break` or a `continue` took
    /// out of their blocks.
    assigned: Vec<(String, ExprId)>,
    escaped: Vec<(String, ExprId)>,
    /// What `@var` says of the variables that the current statement assigns.
    hinted: Vec<(String, ExprId)>,
}
