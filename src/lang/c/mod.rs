//! C and C++, which are one family: either may include the other's headers.
//!
//! No build configuration is read and no macro is expanded. A file is lexed, cleared of what the
//! grammars cannot read (see [`draft`]), and parsed once.

mod extract;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, Flags, Space, SymbolId, Visibility};
use extract::draft::Draft;
use extract::tokens::Token;
use operators::Operator;

const fn reader(
    language: &'static str,
    patterns: &'static [&'static str],
    read: fn(&str, &mut Builder),
) -> Reader {
    Reader {
        language,
        patterns,
        is_manifest: false,
        rules: &rules::C,
        notation: &Notation::BRACES,
        read,
    }
}

pub const READERS: &[Reader] = &[
    reader("c", &["*.c"], |source, facts| read(source, facts, false, Visibility::Internal)),
    reader("c", &["*.h"], |source, facts| read(source, facts, false, Visibility::Public)),
    reader("cpp", &["*.cc", "*.cpp", "*.cxx", "*.c++"], |source, facts| {
        read(source, facts, true, Visibility::Internal)
    }),
    reader("cpp", CPP_HEADERS, |source, facts| read(source, facts, true, Visibility::Public)),
];

const CPP_HEADERS: &[&str] =
    &["*.hpp", "*.hh", "*.hxx", "*.h++", "*.inl", "*.ipp", "*.tpp", "*.tcc", "*.txx"];

vocabulary! {
    kinds: AbstractArrayDeclarator AbstractFunctionDeclarator AbstractParenthesizedDeclarator AbstractPointerDeclarator
        AbstractReferenceDeclarator AccessSpecifier AliasDeclaration ArgumentList ArrayDeclarator AssignmentExpression
        AttributedDeclarator BaseClassClause BinaryExpression BitfieldClause CallExpression CastExpression CatchClause
        CharLiteral ClassSpecifier CommaExpression CompoundLiteralExpression CompoundStatement ConcatenatedString
        ConceptDefinition ConditionalExpression Declaration DeclarationList Decltype DefaultMethodClause
        DeleteMethodClause DependentName DependentType DestructorName EnumSpecifier Enumerator False FieldDeclaration
        FieldDesignator FieldExpression FieldIdentifier FieldInitializerList ForRangeLoop ForStatement
        FriendDeclaration FunctionDeclarator FunctionDefinition Identifier IfStatement InitDeclarator InitializerList
        InitializerPair LambdaCaptureInitializer LambdaExpression LinkageSpecification NamespaceAliasDefinition
        NamespaceDefinition NamespaceIdentifier NestedNamespaceSpecifier NewExpression Null NumberLiteral OperatorCast
        OperatorName OptionalParameterDeclaration OptionalTypeParameterDeclaration ParameterDeclaration
        ParameterPackExpansion ParenthesizedDeclarator ParenthesizedExpression PlaceholderTypeSpecifier
        PointerDeclarator PointerExpression PointerTypeDeclarator PrimitiveType QualifiedIdentifier RawStringLiteral
        RefQualifier ReferenceDeclarator ReturnStatement SizedTypeSpecifier SizeofExpression StorageClassSpecifier
        StringLiteral StructSpecifier StructuredBindingDeclarator SubscriptExpression SwitchStatement
        TemplateDeclaration TemplateFunction TemplateInstantiation TemplateMethod TemplateTemplateParameterDeclaration
        TemplateType This TrailingReturnType True TryStatement TypeDefinition TypeDescriptor TypeIdentifier
        TypeQualifier UnaryExpression UnionSpecifier UpdateExpression UsingDeclaration VariadicDeclarator
        VariadicParameterDeclaration VirtualSpecifier WhileStatement;
    fields: Alternative Argument Arguments Base Body Captures Condition Consequence Declarator DefaultType DefaultValue
        Designator Field Function Initializer Left Name Parameters Placement Right Scope Size Type Value;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["lambda_expression"]),
    (Shape::Function, &["function_definition"]),
    (Shape::Block, &["compound_statement"]),
    (Shape::Chain, &["attribute"]),
    (Shape::Entry, &["field_initializer", "initializer_pair"]),
];

static C_GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_c::LANGUAGE.into(), SHAPES);
static CPP_GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_cpp::LANGUAGE.into(), SHAPES);

/// On a type of C: only its keyword leads to it, as in `struct cart`.
const TAG_ONLY: Flags = Flags::own(0);
/// On a method: its own declaration says `virtual`.
const VIRTUAL: Flags = Flags::own(1);
/// On a constructor or a conversion operator: it converts nothing unasked.
const EXPLICIT: Flags = Flags::own(2);

/// The prelude's name for `T*` and `T[]`.
const POINTER: &str = "Pointer$";
/// The prelude's name for `const T`.
const CONST: &str = "Const$";

/// The space of a name behind `struct`, `union`, `enum` or `class`.
const TAG: Space = Space::Generic;
/// The space of a name before `::`.
const QUALIFIER: Space = Space::Provided;

/// The setting of a file that was read as C++.
const IS_CPP: &str = "c++";

/// `reach` is the visibility of the types and macros that the file defines.
fn read(source: &str, facts: &mut Builder, is_cpp: bool, reach: Visibility) {
    let tokens = extract::tokens::lex(source);
    if !facts.probes.is_empty() {
        return extract::tokens::answer(&tokens, &mut facts.probes);
    }
    let mut draft = Draft::new(source, is_cpp);
    let (code, directives) = extract::directives::separate(&tokens, &mut draft);
    draft.is_cpp = is_cpp || extract::tokens::shows_cpp(&code);
    extract::body_macros::blank(&code, &mut draft);
    let text = draft.finish();
    let grammar = if draft.is_cpp { &CPP_GRAMMAR } else { &C_GRAMMAR };
    grammar.read(up_to_last(&code, &text), facts, |root, facts| {
        if draft.is_cpp {
            facts.setting(IS_CPP, "");
        }
        let mut extract = Extract {
            facts,
            draft: &draft,
            is_cpp: draft.is_cpp,
            reach,
            next_loose: 0,
            class: SymbolId::NONE,
            access: Visibility::Public,
            in_body: false,
            is_const: false,
            is_unnamed_namespace: false,
            result: ExprId::UNKNOWN,
            returned: ExprId::UNKNOWN,
        };
        extract.directives(source, &directives);
        extract.items(root);
        extract.loose_names_before(None);
    });
    facts.quoted = Some(rules::unseen::quoted(&code, &directives));
}

/// A header may be megabytes of directives, and the parser would wade through their blanks.
fn up_to_last<'t>(code: &[Token<'_>], text: &'t str) -> &'t str {
    let (head, tail) = text.split_at(code.last().map_or(0, Token::end));

    // A comment that is never closed hides code, which is for the parser to report.
    let is_closed = tail.rsplit_once("/*").is_none_or(|(_, comment)| comment.contains("*/"));
    if is_closed { head } else { text }
}

struct Extract<'f> {
    facts: &'f mut Builder,
    draft: &'f Draft<'f>,
    is_cpp: bool,
    reach: Visibility,
    /// The first of the draft's loose names that has not been read.
    next_loose: usize,
    /// The innermost class, or the extension around a member that is defined outside its class.
    class: SymbolId,
    access: Visibility,
    /// Whether variables are locals here.
    in_body: bool,
    /// Whether `this` points to a constant.
    is_const: bool,
    is_unnamed_namespace: bool,
    /// The declared result of the function that is being read.
    result: ExprId,
    /// What its last `return` gave.
    returned: ExprId,
}
