//! Java, with the manifests of Maven and Gradle.

mod extract;
pub(super) mod frameworks;
mod operators;
pub(super) mod rules;
#[cfg(test)]
mod tests;

pub(super) use rules::Java;
pub(super) use rules::names::{absent_from, in_package, is_accessible, merged, unseen_in};

use super::Reader;
use super::common::extractor::Exits;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, Flags, SymbolId};
use operators::Operator;

pub(super) const FAMILY: &str = "java";

pub const READERS: &[Reader] = &[
    Reader {
        language: "java",
        patterns: &["*.java"],
        is_manifest: false,
        rules: &rules::Java,
        notation: &Notation::BRACES,
        read,
    },
    Reader {
        language: "java",
        patterns: &["pom.xml"],
        is_manifest: true,
        rules: &rules::Java,
        notation: &Notation::BRACES,
        read: extract::manifests::read_maven,
    },
    Reader {
        language: "java",
        patterns: &["build.gradle", "build.gradle.kts"],
        is_manifest: true,
        rules: &rules::Java,
        notation: &Notation::BRACES,
        read: extract::manifests::read_gradle,
    },
    Reader {
        language: "java",
        patterns: &["generatorConfig*.xml"],
        is_manifest: true,
        rules: &rules::Java,
        notation: &Notation::BRACES,
        read: frameworks::mybatis::read_generator,
    },
    Reader {
        language: "mybatis",
        patterns: &["*Mapper.xml", "*Dao.xml"],
        is_manifest: false,
        rules: &rules::Java,
        notation: &Notation::MARKUP,
        read: frameworks::mybatis::read_mapper,
    },
];

vocabulary! {
    kinds: AnnotatedType Annotation AnnotationTypeDeclaration AnnotationTypeElementDeclaration ArrayAccess
        ArrayCreationExpression ArrayInitializer ArrayType AssignmentExpression Asterisk BinaryExpression
        BinaryIntegerLiteral Block BooleanType BreakStatement CastExpression CatchClause CatchFormalParameter CatchType
        CharacterLiteral ClassBody ClassDeclaration ClassLiteral CompactConstructorDeclaration ConstantDeclaration
        ConstructorBody ConstructorDeclaration ContinueStatement DecimalFloatingPointLiteral DecimalIntegerLiteral
        ElementValuePair EnhancedForStatement EnumBodyDeclarations EnumConstant
        EnumDeclaration ExplicitConstructorInvocation ExpressionStatement ExtendsInterfaces False FieldAccess
        FieldDeclaration FloatingPointType ForStatement FormalParameter GenericType HexFloatingPointLiteral
        HexIntegerLiteral Identifier IfStatement ImportDeclaration InstanceofExpression IntegralType
        InterfaceDeclaration LabeledStatement LambdaExpression LocalVariableDeclaration MarkerAnnotation
        MethodDeclaration MethodInvocation MethodReference Modifiers ModuleDeclaration NullLiteral
        ObjectCreationExpression OctalIntegerLiteral PackageDeclaration ParenthesizedExpression
        ProvidesModuleDirective RecordDeclaration RecordPattern RecordPatternBody RecordPatternComponent Resource
        ReturnStatement ScopedIdentifier ScopedTypeIdentifier SpreadParameter StringLiteral Super SuperInterfaces
        Superclass SwitchExpression SwitchLabel SwitchRule TernaryExpression This ThrowStatement Throws True
        TryWithResourcesStatement TypeArguments TypeBound TypeIdentifier TypePattern UnaryExpression UpdateExpression
        UsesModuleDirective VariableDeclarator VoidType WhileStatement Wildcard YieldStatement;
    fields: Alternative Arguments Array Body Condition Consequence Constructor Declarator Dimensions Element Field
        Index Key Left Name Object Parameters Pattern Permits Right Type TypeArguments TypeParameters Value;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["lambda_expression"]),
    (
        Shape::Function,
        &["compact_constructor_declaration", "constructor_declaration", "method_declaration"],
    ),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_java_orchard::LANGUAGE.into(), SHAPES);

/// On an import: it brings static members.
const STATIC_IMPORT: Flags = Flags::own(0);
/// On a class of Kotlin: it is an `object`, and so its own only instance.
pub const SINGLETON: Flags = Flags::own(1);
/// On a singleton: the name of the class around it leads to its members.
pub const COMPANION: Flags = Flags::own(2);
/// On a class of Kotlin: it is constructed through an object of the class around it.
pub const INNER: Flags = Flags::own(3);
/// On a declaration of Kotlin: all platforms see it. It and its `actual` ones are `PARTIAL`.
pub const EXPECTED: Flags = Flags::own(4);

/// On a type: its mappings describe the requests that it sends, and are no routes.
const HTTP_CLIENT: Flags = Flags::own(5);

/// The prelude's name for `T[]`, which no class can hide.
pub(super) const ARRAY: &str = "Array$";

/// The annotations that make a method a test.
pub(super) const TEST_ANNOTATIONS: [&str; 5] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];

fn read(source: &str, facts: &mut Builder) {
    GRAMMAR.read(source, facts, |root, facts| {
        let string = facts.builtin("String", &[]);
        let mut extract = Extract {
            facts,
            string,
            has_lombok: source.contains("lombok."),
            class: SymbolId::NONE,
            returns: Exits::default(),
            yields: Exits::default(),
        };
        extract.compilation_unit(root);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// The value of every string literal.
    string: ExprId,
    has_lombok: bool,
    /// The innermost class.
    class: SymbolId,
    returns: Exits,
    yields: Exits,
}
