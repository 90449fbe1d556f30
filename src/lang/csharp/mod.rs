//! C#, with the project files of MSBuild.

mod extract;
mod frameworks;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::extractor::Exits;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, Expr, ExprId, Flags, Role, SymbolId};
use operators::Operator;

const FAMILY: &str = "csharp";

pub const READERS: &[Reader] = &[
    Reader {
        language: "csharp",
        patterns: &["*.cs"],
        is_manifest: false,
        rules: &rules::CSharp,
        notation: &Notation::BRACES,
        read,
    },
    Reader {
        language: "csharp",
        patterns: &["*.csproj"],
        is_manifest: true,
        rules: &rules::CSharp,
        notation: &Notation::BRACES,
        read: extract::manifests::read_project,
    },
    Reader {
        language: "csharp",
        patterns: &extract::manifests::SHARED,
        is_manifest: true,
        rules: &rules::CSharp,
        notation: &Notation::BRACES,
        read: extract::manifests::read_shared,
    },
    razor(&["_ViewImports.cshtml", "_Imports.razor"], |text, facts| {
        frameworks::razor::program(text, "global using").read(facts, read)
    }),
    razor(&["*.cshtml", "*.razor"], |text, facts| {
        frameworks::razor::program(text, "using").read(facts, read);
        frameworks::razor::join_code_behind(facts);
    }),
];

const fn razor(patterns: &'static [&'static str], read: fn(&str, &mut Builder)) -> Reader {
    Reader {
        language: "razor",
        patterns,
        is_manifest: false,
        rules: &rules::CSharp,
        notation: &Notation::MARKUP,
        read,
    }
}

vocabulary! {
    kinds: AccessorDeclaration AliasQualifiedName AndPattern AnonymousMethodExpression
        AnonymousObjectCreationExpression Argument ArgumentList ArrayCreationExpression ArrayType ArrowExpressionClause
        AsExpression AssignmentExpression Attribute AttributeArgumentList AttributeList AwaitExpression BaseList
        BinaryExpression Block BooleanLiteral BreakStatement CastExpression CatchClause CatchDeclaration
        CharacterLiteral CheckedExpression ClassDeclaration CollectionElement CollectionExpression
        ConditionalAccessExpression ConditionalExpression ConstantPattern ConstructorDeclaration ConstructorInitializer
        ContinueStatement ConversionOperatorDeclaration DeclarationExpression DeclarationPattern DefaultExpression
        DelegateDeclaration DestructorDeclaration ElementAccessExpression ElementBindingExpression EnumDeclaration
        EnumMemberDeclaration EventDeclaration EventFieldDeclaration ExplicitInterfaceSpecifier ExpressionElement
        ExtensionBody ExtensionDeclaration ExternAliasDirective FieldDeclaration FileScopedNamespaceDeclaration
        FixedStatement ForStatement ForeachStatement FromClause FunctionPointerType GenericName GlobalAttribute
        GlobalStatement GotoStatement GroupClause Identifier ImplicitArrayCreationExpression
        ImplicitObjectCreationExpression ImplicitParameter ImplicitType IndexerDeclaration InitializerExpression
        IntegerLiteral InterfaceDeclaration InterpolatedStringExpression InvocationExpression IsExpression
        IsPatternExpression JoinClause JoinIntoClause LabeledStatement LambdaExpression LetClause ListPattern
        LocalFunctionStatement MemberAccessExpression MemberBindingExpression MethodDeclaration Modifier
        NamespaceDeclaration NegatedPattern NullLiteral NullableType ObjectCreationExpression OperatorDeclaration
        OrPattern Parameter ParameterList ParenthesizedExpression ParenthesizedPattern ParenthesizedVariableDesignation
        PointerType PositionalPatternClause PostfixUnaryExpression PredefinedType PrefixUnaryExpression
        PrimaryConstructorBaseType PropertyDeclaration PropertyPatternClause QualifiedName QueryExpression
        RangeExpression RawStringLiteral RealLiteral ReceiverParameter RecordDeclaration RecursivePattern RefExpression
        RefType ReturnStatement ScopedType SelectClause SizeofExpression SlicePattern StackallocExpression
        StringLiteral StructDeclaration SwitchExpression SwitchStatement ThrowExpression ThrowStatement
        TupleExpression TupleType TypeArgumentList TypeParameterConstraintsClause TypeParameterList TypePattern
        TypeofExpression UnionDeclaration UsingDirective UsingStatement VarPattern VariableDeclaration
        VariableDeclarator VerbatimStringLiteral WhileStatement WithExpression YieldStatement;
    fields: Accessors Alias Alternative Arguments Body Condition Consequence Expression Function Initializer Left Name
        Parameters Pattern Qualifier Rank Returns Right Subscript Type Value;
}

const SHAPES: Shapes = &[
    (Shape::Name, &["implicit_parameter"]),
    (Shape::Closure, &["anonymous_method_expression", "lambda_expression"]),
    (Shape::Function, &["constructor_declaration", "method_declaration", "property_declaration"]),
    (Shape::BareFunction, &["local_function_statement"]),
    (Shape::Accessors, &["accessor_list"]),
    (Shape::ExpressionBody, &["arrow_expression_clause"]),
    (Shape::Attributes, &["attribute_list"]),
    (Shape::Chain, &["attribute", "conditional_access_expression"]),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), SHAPES);

/// On an import: it brings the static members of a type.
const USING_STATIC: Flags = Flags::own(0);
/// On an import: it holds in every file of its project.
const USING_GLOBAL: Flags = Flags::own(1);
/// On a member: only the interface that qualifies its name leads to it.
const EXPLICIT_IMPLEMENTATION: Flags = Flags::own(2);

/// On a static member of an `extension` block: its only base is the type that it extends.
const STATIC_EXTENSION: Flags = Flags::own(3);

/// The prelude's names for `T[]`, `T*`, `ref T` and `T?`.
const ARRAY: &str = "ArrayOf";
const POINTER: &str = "PointerTo";
const REFERENCE: &str = "ReferenceTo";
const NULLABLE: &str = "Nullable";

/// The prelude's types of `0` and of other `int` literals, which convert further than an `int` does.
const ZERO: &str = "ZeroLiteral";
const INTEGER: &str = "IntegerLiteral";

const INDEXER: &str = "this[]";

/// The key of the files whose usings hold throughout their project.
const GLOBAL_USINGS: &str = "global using";

fn read(source: &str, facts: &mut Builder) {
    let flat = extract::preparation::flatten(source);
    GRAMMAR.read(&flat.source, facts, |root, facts| {
        let string = facts.builtin("String", &[]);
        Extract {
            facts,
            string,
            class: SymbolId::NONE,
            captured: Vec::new(),
            receiver: None,
            conditional: ExprId::UNKNOWN,
            returns: Exits::default(),
        }
        .compilation_unit(root);
    });
    // No use may go unreported, so each word of a branch that could not be parsed is an undecided one.
    for (word, at) in flat.skipped_words {
        let name = facts.intern(word);
        let unknown = facts.add(Expr::Member {
            space: crate::facts::Space::Value,
            name,
            of: ExprId::UNKNOWN,
        });
        facts.refer(name, at, unknown, Role::Read);
    }
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// The value of every string literal.
    string: ExprId,
    /// The innermost type.
    class: SymbolId,
    /// The parameters of that type's primary constructor.
    captured: Vec<crate::facts::Parameter>,
    /// The receiver of the `extension` block that is being read.
    receiver: Option<crate::facts::Parameter>,
    /// What stands before the innermost `?.`.
    conditional: ExprId,
    returns: Exits,
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.parts().any(|part| (part.is(Kind::Modifier) || part.is_token()) && part.text() == word)
}
