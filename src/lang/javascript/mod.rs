//! JavaScript and TypeScript, with JSX, JSDoc, `package.json` and `tsconfig.json`.
//!
//! What a file exports is bound in its scope [`EXPORTS`]: `default`, renamed exports, re-exports and
//! all that CommonJS assigns. A declaration that is exported under its own name is only flagged.

pub mod components;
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
use crate::facts::{
    Builder, ExprId, Extent, Flags, FrameId, FrameKind, Hoisting, SymbolId, SymbolKind, Visibility,
};
use operators::Operator;

/// On a function: what holds it has a declared type, which says how it may be called.
const TYPED_APART: Flags = Flags::own(0);

/// A reader for the files that play a part in Next.js by their names.
macro_rules! next_part {
    ($part:ident, $language:literal, $read:ident, $($pattern:literal)*) => {
        source($language, &[$($pattern),*], |text, facts| {
            $read(text, facts);
            frameworks::next::register(facts, frameworks::next::Part::$part);
        })
    };
}

pub const READERS: &[Reader] = &[
    next_part!(Page, "javascript", read_javascript, "page.js" "page.jsx"),
    next_part!(Page, "typescript", read_tsx, "page.tsx"),
    next_part!(Handlers, "javascript", read_javascript, "route.js" "route.jsx"),
    next_part!(Handlers, "typescript", read_typescript, "route.ts"),
    next_part!(Handlers, "typescript", read_tsx, "route.tsx"),
    next_part!(Layout, "javascript", read_javascript,
        "layout.js" "layout.jsx" "template.js" "template.jsx" "loading.js" "loading.jsx" "error.js" "error.jsx"
        "global-error.js" "global-error.jsx" "not-found.js" "not-found.jsx" "default.js" "default.jsx"),
    next_part!(Layout, "typescript", read_tsx,
        "layout.tsx" "template.tsx" "loading.tsx" "error.tsx" "global-error.tsx" "not-found.tsx" "default.tsx"),
    source("javascript", &["*.js", "*.jsx", "*.mjs", "*.cjs"], read_javascript),
    source("typescript", &["*.d.ts", "*.d.mts", "*.d.cts"], |text, facts| {
        read(&TYPESCRIPT, text, facts, Typing::Ambient)
    }),
    source("typescript", &["*.ts", "*.mts", "*.cts"], read_typescript),
    source("typescript", &["*.tsx"], read_tsx),
    Reader {
        is_manifest: true,
        ..source("javascript", &["package.json"], extract::manifests::read_package)
    },
    Reader {
        is_manifest: true,
        ..source(
            "typescript",
            &["tsconfig*.json", "jsconfig*.json", "*.tsconfig.json"],
            extract::manifests::read_config,
        )
    },
    Reader {
        is_manifest: true,
        ..source("typescript", &extract::manifests::DENO_FILES, extract::manifests::read_deno)
    },
    Reader {
        is_manifest: true,
        ..source(
            "javascript",
            &[".babelrc", ".babelrc.json", "babel.config.json"],
            extract::aliases::read_babel,
        )
    },
];

const fn source(
    language: &'static str,
    patterns: &'static [&'static str],
    read: fn(&str, &mut Builder),
) -> Reader {
    Reader {
        language,
        patterns,
        is_manifest: false,
        rules: &rules::JavaScript,
        notation: &Notation::BRACES,
        read,
    }
}

vocabulary! {
    kinds: AbstractClassDeclaration AbstractMethodSignature AccessibilityModifier AmbientDeclaration Arguments Array
        ArrayPattern ArrayType ArrowFunction AsExpression Asserts AssertsAnnotation AssignmentExpression
        AssignmentPattern AugmentedAssignmentExpression AwaitExpression BinaryExpression BreakStatement CallExpression
        CallSignature Class ClassDeclaration ClassHeritage ClassStaticBlock ComputedPropertyName ConditionalType
        ConstructSignature ConstructorType ContinueStatement Decorator DoStatement EnumAssignment EnumDeclaration
        ExportClause ExportStatement ExpressionStatement ExtendsClause ExtendsTypeClause False FieldDefinition
        ForInStatement ForStatement FunctionDeclaration FunctionExpression FunctionSignature FunctionType
        GeneratorFunction GeneratorFunctionDeclaration GenericType Identifier IfStatement ImplementsClause Import
        ImportAlias ImportClause ImportRequireClause ImportStatement IndexSignature IndexTypeQuery InferType
        InstantiationExpression InterfaceDeclaration InternalModule IntersectionType JsxAttribute JsxClosingElement
        JsxExpression JsxOpeningElement JsxSelfClosingElement LexicalDeclaration LiteralType LookupType
        MappedTypeClause MemberExpression MethodDefinition MethodSignature Module NamedImports NamespaceExport
        NamespaceImport NestedIdentifier NestedTypeIdentifier NewExpression NonNullExpression Null Number Object
        ObjectAssignmentPattern ObjectPattern ObjectType OptionalParameter OverrideModifier Pair PairPattern
        ParenthesizedExpression PredefinedType PrivatePropertyIdentifier PropertyIdentifier PropertySignature
        PublicFieldDefinition Regex RequiredParameter RestPattern RestType ReturnStatement SatisfiesExpression
        SequenceExpression ShorthandPropertyIdentifier ShorthandPropertyIdentifierPattern SpreadElement
        StatementBlock String SubscriptExpression Super SwitchStatement TemplateLiteralType TemplateString
        TernaryExpression This ThisType ThrowStatement True TryStatement TupleType TypeAliasDeclaration
        TypeAnnotation TypeArguments TypeAssertion TypeIdentifier TypePredicate TypeQuery UnaryExpression Undefined
        UnionType UpdateExpression UsingDeclaration VariableDeclaration VariableDeclarator WhileStatement
        YieldExpression;
    fields: Alias Alternative Argument Arguments Attribute Body Condition Consequence Constraint Constructor
        Declaration Finalizer Function Handler Increment Index Initializer Key Left Name Object Parameter Parameters
        Pattern Property ReturnType Right Source Type TypeArguments TypeParameters Value;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["arrow_function", "function_expression", "generator_function"]),
    (
        Shape::Function,
        &["function_declaration", "generator_function_declaration", "method_definition"],
    ),
    (Shape::Dot, &["optional_chain"]),
    (Shape::Entry, &["pair"]),
    (Shape::MarkupAttribute, &["jsx_attribute"]),
];

const AMENDMENTS: &[Amendment] = &[
    // An ampersand in the text or an attribute of JSX, where it starts no entity.
    Amendment { pattern: r"(&+)[^<>{}();=]*</", with: Filler::Repeated(b'_') },
    Amendment { pattern: r#"\w="([^"\n]*&[^"\n]*)""#, with: Filler::Repeated(b'_') },
    // Modifiers that change nothing about names.
    Amendment {
        pattern: r"[<,]\s*(in out|in|out) +\w+\s*(?:[,>=]|extends )",
        with: Filler::Repeated(b' '),
    },
    Amendment { pattern: r"\bexport\s+(type)\s*\*", with: Filler::Repeated(b' ') },
    Amendment { pattern: r"\bimport\s+(defer)\s*\*", with: Filler::Repeated(b' ') },
    // An import in a type, before or among type arguments, is shown as a name.
    Amendment {
        pattern: r#"\b(import\(["'][^"'\n]*["']\))(?:(?:\.\w+)+<|>\()"#,
        with: Filler::Repeated(b'_'),
    },
    // With no semicolon before it, a member that starts with `<` or `in` seems to go on with the last.
    Amendment {
        pattern: r#"[\w)\]>}'"][ \t]*\n(?:\s*(?://[^\n]*|/\*(?:[^*]|\*[^/])*\*/))*\s*([ \t])(?:<(?:\n|\w+(?:, |>\(| extends | = ))|in(?:stanceof)?(?:[_\d$]\w*)?\??:)"#,
        with: Filler::Repeated(b';'),
    },
];

static JAVASCRIPT: Grammar<Kind> =
    Grammar::amended(|| tree_sitter_javascript::LANGUAGE.into(), SHAPES, AMENDMENTS);
static TYPESCRIPT: Grammar<Kind> =
    Grammar::amended(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), SHAPES, AMENDMENTS);
static TSX: Grammar<Kind> =
    Grammar::amended(|| tree_sitter_typescript::LANGUAGE_TSX.into(), SHAPES, AMENDMENTS);

/// The scope that every source file makes first.
const EXPORTS: FrameId = FrameId::new(1);

/// The export that stands for the whole module: `module.exports = …` or `export = …`.
const WHOLE_EXPORT: &str = "export=";

/// Hidden members, under names that no identifier can have.
const CALL_SIGNATURE: &str = "()";
const CONSTRUCT_SIGNATURE: &str = "new()";
const INDEX_SIGNATURE: &str = "[]";

/// Where a file's types come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing {
    /// From JSDoc comments. Assignments declare members.
    Documented,
    Annotated,
    /// Declarations only, all of them exported.
    Ambient,
}

fn read_typescript(source: &str, facts: &mut Builder) {
    read(&TYPESCRIPT, source, facts, Typing::Annotated);
}

fn read_tsx(source: &str, facts: &mut Builder) {
    read(&TSX, source, facts, Typing::Annotated);
}

fn read_javascript(source: &str, facts: &mut Builder) {
    // Flow's annotations are close enough to TypeScript's for its grammar to read them.
    let head = &source.as_bytes()[..source.len().min(1000)];
    match memchr::memmem::find(head, b"@flow") {
        Some(_) => read(&TSX, source, facts, Typing::Annotated),
        None => read(&JAVASCRIPT, source, facts, Typing::Documented),
    }
}

fn read(grammar: &Grammar<Kind>, source: &str, facts: &mut Builder, typing: Typing) {
    facts.set_hoisting(Hoisting::Yes);
    facts.new_frame(FrameKind::Exports, FrameId::FILE, SymbolId::NONE);
    grammar.read(source, facts, |root, facts| {
        if source.contains("alias") {
            extract::aliases::read(root, facts);
        }
        let mut extract = Extract::new(facts, typing);
        extract.documented_declarations(root);
        extract.statements(root.children());
        extract.mount_rows(root);
        extract.finish_exports();
        frameworks::next::register_page(extract.facts, source);
        extract.facts.define_tests(root, frameworks::as_test);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    typing: Typing,
    routine: Routine,
    exports: extract::imports::Exports,
    mount_tables: Vec<frameworks::MountTable>,
    /// Where the next object literal starts whose keys are definitions.
    constant_literal: Option<crate::facts::Position>,
    /// In a template whose bare names are members of a component, that component.
    template_owner: ExprId,
}

/// A function, a namespace or the file.
struct Routine {
    /// Where `var` declares.
    frame: FrameId,
    this: Receiver,
    /// The type that `return` must give.
    expected_result: ExprId,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
}

impl Routine {
    fn new(frame: FrameId, this: Receiver) -> Self {
        Self {
            frame,
            this,
            expected_result: ExprId::UNKNOWN,
            returns: Vec::new(),
            yields: Vec::new(),
        }
    }
}

/// What `this` means.
#[derive(Clone, Copy)]
struct Receiver {
    value: ExprId,
    /// The class or constructor function whose member is being read.
    owner: SymbolId,
    is_static: bool,
    /// What the class extends, as a value.
    base: ExprId,
}

impl Receiver {
    const UNKNOWN: Self = Self::of(ExprId::UNKNOWN);

    const fn of(value: ExprId) -> Self {
        Self { value, owner: SymbolId::NONE, is_static: false, base: ExprId::UNKNOWN }
    }
}

/// How a definition is called and where it stands, which for a function or a class that is written
/// as a value is up to the declaration or assignment around it.
#[derive(Clone, Copy)]
struct Naming<'t> {
    name: Node<'t>,
    frame: FrameId,
    /// The node that it starts with, under its comment.
    lead: Node<'t>,
    /// The node that it ends with.
    whole: Node<'t>,
}

impl<'f> Extract<'f> {
    fn new(facts: &'f mut Builder, typing: Typing) -> Self {
        Self {
            facts,
            typing,
            routine: Routine::new(FrameId::FILE, Receiver::UNKNOWN),
            exports: extract::imports::Exports::default(),
            mount_tables: Vec::new(),
            constant_literal: None,
            template_owner: ExprId::UNKNOWN,
        }
    }

    fn define(&mut self, naming: Naming<'_>, kind: SymbolKind, body: Option<Node<'_>>) -> SymbolId {
        let extent = naming.whole.extent_from(naming.lead, naming.name, body);
        let id = self.facts.define(naming.frame, unquoted(naming.name), kind, extent);
        let is_reachable =
            naming.frame.some().is_none_or(|frame| match self.facts.frame_at(frame).kind {
                FrameKind::Members | FrameKind::Exports => true,
                FrameKind::File | FrameKind::Module => self.typing == Typing::Ambient,
                FrameKind::Block => false,
            });
        if !is_reachable {
            self.facts.symbol_mut(id).visibility = Visibility::Private;
        }
        id
    }

    /// Defines something that has no name, such as an object type.
    fn define_anonymous(&mut self, node: Node<'_>, kind: SymbolKind) -> SymbolId {
        self.facts.define(FrameId::NONE, "", kind, Extent::at(node.position()))
    }

    /// Runs `read` as part of `symbol`, in the current scope.
    fn within<T>(&mut self, symbol: SymbolId, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.facts.within, symbol);
        let result = read(self);
        self.facts.within = outer;
        result
    }

    /// Runs `read` in `frame`, and gives the frame back with what it collected.
    fn in_frame<T>(&mut self, routine: Routine, read: impl FnOnce(&mut Self) -> T) -> (T, Routine) {
        let outer = std::mem::replace(&mut self.routine, routine);
        let result = read(self);
        (result, std::mem::replace(&mut self.routine, outer))
    }
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::ArrowFunction | Kind::FunctionExpression | Kind::GeneratorFunction)
}

fn without_parentheses(mut node: Node<'_>) -> Node<'_> {
    while let Some(inner) = node.first().filter(|_| node.is(Kind::ParenthesizedExpression)) {
        node = inner;
    }
    node
}

/// The text of a string literal between its quotes, or of any other node as it is.
fn unquoted<'t>(node: Node<'t>) -> &'t str {
    let text = node.text();
    let is_quoted = matches!(node.kind(), Kind::String | Kind::TemplateString);
    text.get(1..text.len().saturating_sub(1)).filter(|_| is_quoted).unwrap_or(text)
}

/// Whether it is `a`, `this.a.b` or the like.
fn is_path(mut node: Node<'_>) -> bool {
    while let Some(object) = node.field(Field::Object).filter(|_| node.is(Kind::MemberExpression)) {
        node = object;
    }
    matches!(node.kind(), Kind::Identifier | Kind::This)
}
