//! Python, with its stubs and manifests.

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
use crate::facts::{Builder, ExprId, FrameId, Hoisting, SymbolId};
use operators::Operator;

pub const READERS: &[Reader] = &[
    Reader {
        language: "python",
        patterns: &["*.py", "*.pyw"],
        is_manifest: false,
        rules: &rules::Python,
        notation: &Notation::INDENTED,
        read: |source, facts| read(source, facts, Form::Module),
    },
    Reader {
        language: "python",
        patterns: &["*.pyi"],
        is_manifest: false,
        rules: &rules::Python,
        notation: &Notation::INDENTED,
        read: |source, facts| read(source, facts, Form::Stub),
    },
    Reader {
        language: "python",
        patterns: &["pyproject.toml"],
        is_manifest: true,
        rules: &rules::Python,
        notation: &Notation::INDENTED,
        read: rules::modules::read_pyproject,
    },
];

/// The files that say no more than what a project requires.
pub const REQUIREMENT_READERS: &[Reader] = &[
    requirements(
        &["requirements*.txt", "*requirements.txt"],
        rules::dependencies::read_requirements,
    ),
    requirements(&["Pipfile"], rules::dependencies::read_pipfile),
    requirements(&["setup.cfg"], rules::dependencies::read_setup_cfg),
];

/// The files of other kinds that hold Python, or use its objects.
pub const EMBEDDING_READERS: &[Reader] = &[
    embedding("notebook", &["*.ipynb"], extract::notebooks::read),
    embedding("template", &["*.html", "*.jinja", "*.jinja2", "*.j2"], frameworks::templates::read),
];

const fn embedding(
    language: &'static str,
    patterns: &'static [&'static str],
    read: fn(&str, &mut Builder),
) -> Reader {
    Reader {
        language,
        is_manifest: false,
        notation: &Notation::MARKUP,
        ..requirements(patterns, read)
    }
}

const fn requirements(patterns: &'static [&'static str], read: fn(&str, &mut Builder)) -> Reader {
    Reader {
        language: "python",
        patterns,
        is_manifest: true,
        rules: &rules::Python,
        notation: &Notation::INDENTED,
        read,
    }
}

vocabulary! {
    kinds: AliasedImport ArgumentList AsPattern AsPatternTarget AssertStatement Assignment Attribute
        AugmentedAssignment Await BinaryOperator Block BooleanOperator BreakStatement Call CaseClause CasePattern
        ClassDefinition ClassPattern ComparisonOperator ConcatenatedString ConditionalExpression ConstrainedType
        ContinueStatement DecoratedDefinition Decorator DefaultParameter DictPattern Dictionary DictionaryComprehension
        DictionarySplat DictionarySplatPattern DottedName ElifClause Ellipsis ElseClause ExceptClause ExpressionList
        ExpressionStatement False FinallyClause Float ForInClause ForStatement FunctionDefinition
        FutureImportStatement GeneratorExpression GenericType GlobalStatement Identifier IfClause IfStatement
        ImportFromStatement ImportStatement Integer Interpolation KeywordArgument KeywordPattern KeywordSeparator
        Lambda List ListComprehension ListPattern ListSplat ListSplatPattern MatchStatement MemberType
        NamedExpression None NonlocalStatement NotOperator Pair Parameters ParenthesizedExpression PatternList
        RaiseStatement ReturnStatement Set SetComprehension Slice SplatPattern String StringContent Subscript True TryStatement
        Tuple TuplePattern Type TypeAliasStatement TypeParameter TypedDefaultParameter TypedParameter UnionPattern
        UnionType WhileStatement WildcardImport WithClause WithStatement Yield;
    fields: Alias Alternative Arguments Attribute Body Condition Consequence Definition Function Guard Key Left
        ModuleName Name Object Parameters ReturnType Right Subject Subscript Superclasses Type TypeParameters Value;
}

const SHAPES: Shapes = &[
    (Shape::Closure, &["lambda"]),
    (Shape::Function, &["function_definition"]),
    (Shape::Chain, &["attribute"]),
    (Shape::Entry, &["pair"]),
    (Shape::Comparison, &["comparison_operator", "not_operator"]),
    (Shape::AssignmentWithValue, &["named_expression"]),
    (Shape::BindingWithAs, &["as_pattern"]),
];

const AMENDMENTS: &[Amendment] = &[
    // The default of a type parameter is shown as the other side of a union.
    Amendment {
        pattern: r"\b(?:class|def|type) +\w+\[(?:[^\[\]=]|\[[^\[\]]*\])*(=)",
        with: Filler::Repeated(b'|'),
    },
    // Inside brackets, the grammar takes a line that is indented less after an operator for the end of the block.
    Amendment {
        pattern: r"(?m)^[^#\n]*[(\[{](?:[^#\n()\[\]{}]|[(\[][^#\n()\[\]]*[)\]])*(?:[-+*/%&|^=.<>]|\b(?:and|or|not|in|is|if|else))[ \r]*(\n)",
        with: Filler::Joint,
    },
];

static GRAMMAR: Grammar<Kind> =
    Grammar::amended(|| tree_sitter_python::LANGUAGE.into(), SHAPES, AMENDMENTS)
        .rereading_comments();

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Module,
    Stub,
    /// Its cells are not laid out as one program.
    Notebook,
}

fn read(source: &str, facts: &mut Builder, form: Form) {
    facts.set_hoisting(Hoisting::Yes);
    GRAMMAR.read(source, facts, |root, facts| {
        if source.contains("setuptools") || source.contains("distutils") {
            rules::dependencies::read_setup_call(root, facts);
        }
        let changes = [
            "sys.path.insert",
            "sys.path.append",
            "sys.path.extend",
            "sys.path[",
            "sys.path =",
            "sys.path +=",
        ];
        if source.contains("sys.path") && changes.iter().any(|change| source.contains(change)) {
            facts.setting(rules::modules::CHANGES_PATH, "");
        }
        let frameworks = frameworks::Frameworks::new(source);
        let mut extract = Extract {
            facts,
            is_stub: form == Form::Stub,
            routine: Routine::new(FrameId::FILE),
            class: SymbolId::NONE,
            assigned_globals: Vec::new(),
            frameworks,
        };
        extract.block(root);
        extract.define_globals(root);
        extract.finish_urls();
        if form != Form::Notebook {
            extract::validity::note_errors(root, facts);
        }
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    is_stub: bool,
    routine: Routine,
    /// The innermost class.
    class: SymbolId,
    assigned_globals: Vec<String>,
    frameworks: frameworks::Frameworks,
}

/// A module, a class body or a function: the unit that Python scopes names to.
struct Routine {
    frame: FrameId,
    is_function: bool,
    /// The names that `global` and `nonlocal` hand to an outer frame.
    outer_names: Vec<String>,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
}

impl Routine {
    fn new(frame: FrameId) -> Self {
        Self {
            frame,
            is_function: false,
            outer_names: Vec::new(),
            returns: Vec::new(),
            yields: Vec::new(),
        }
    }
}

/// The last name of `a.b.c`, `a.b.c(...)` or `a.b.c[...]`, by which the forms of `typing` and
/// well-known decorators are recognised however their module was imported.
fn last_name<'t>(node: Node<'t>) -> &'t str {
    let inner = match node.kind() {
        Kind::Identifier => return node.text(),
        Kind::Attribute | Kind::MemberType => node.last(),
        Kind::Call | Kind::Subscript | Kind::GenericType | Kind::Type | Kind::Decorator => {
            node.first()
        }
        _ => None,
    };
    inner.map_or("", last_name)
}

/// The content of a string with no interpolation.
fn plain_string(node: Node<'_>) -> Option<Node<'_>> {
    node.child(Kind::StringContent)
        .filter(|_| node.is(Kind::String) && node.child(Kind::Interpolation).is_none())
}
