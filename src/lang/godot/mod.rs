//! GDScript, scenes, resources and `project.godot`.

mod extract;
mod operators;
mod rules;
#[cfg(test)]
mod tests;

use super::Reader;
use super::common::headers::Notation;
use super::common::syntax::{Grammar, Shape, Shapes, vocabulary};
use crate::facts::{Builder, ExprId, Position, SymbolId};
use operators::Operator;

pub const READERS: &[Reader] = &[
    Reader {
        language: "gdscript",
        patterns: &["*.gd"],
        is_manifest: false,
        rules: &rules::Godot,
        notation: &Notation::INDENTED,
        read,
    },
    Reader {
        language: "godot-scene",
        patterns: &["*.tscn", "*.tres"],
        is_manifest: false,
        rules: &rules::Godot,
        notation: &Notation::BRACES,
        read: extract::scenes::read,
    },
    Reader {
        language: "gdscript",
        patterns: &[rules::modules::FILE_NAME],
        is_manifest: true,
        rules: &rules::Godot,
        notation: &Notation::INDENTED,
        read: rules::modules::read,
    },
    Reader {
        language: "gdscript",
        patterns: &["*.gd.uid"],
        is_manifest: true,
        rules: &rules::Godot,
        notation: &Notation::INDENTED,
        read: |source, facts| rules::modules::declare_uid(facts, source.trim()),
    },
];

/// The origin of what signals and scenes join.
const ORIGIN: &str = "godot";

vocabulary! {
    kinds: Annotation Annotations Array Assignment Attribute AttributeCall AttributeSubscript AugmentedAssignment
        AwaitExpression BaseCall BinaryOperator Body BreakStatement Call ClassDefinition ClassNameStatement
        ConditionalExpression ConstStatement ConstructorDefinition ContinueStatement Dictionary EnumDefinition
        ExportVariableStatement ExtendsStatement Float ForStatement FunctionDefinition GetBody GetNode Getter Identifier
        IfStatement Integer Lambda MatchStatement NodePath Null OnreadyVariableStatement Pair ParenthesizedExpression
        PatternBinding PatternSection ReturnStatement SetBody Setter SignalStatement StaticKeyword String StringName
        Subscript Type UnaryOperator VariableStatement VariadicParameter WhileStatement Parameters;
    fields: Alternative Arguments Body Condition Extends Left Name Parameters ReturnType Right Setget Type Value;
}

const SHAPES: Shapes = &[
    (Shape::Name, &["name"]),
    (Shape::Closure, &["lambda"]),
    (Shape::Function, &["constructor_definition", "function_definition"]),
    (Shape::Chain, &["attribute"]),
    (Shape::Entry, &["pair"]),
    (Shape::AssigningSign, &["inferred_type"]),
];

static GRAMMAR: Grammar<Kind> = Grammar::new(|| tree_sitter_gdscript::LANGUAGE.into(), SHAPES);

fn read(source: &str, facts: &mut Builder) {
    // The grammar does not know `$%Name`, which means the same as `%Name`.
    GRAMMAR.read(&source.replace("$%", " %"), facts, |root, facts| {
        Extract { facts, class: SymbolId::NONE, function: SymbolId::NONE, returned: Vec::new() }
            .script(root);
    });
}

struct Extract<'f> {
    facts: &'f mut Builder,
    /// The innermost class.
    class: SymbolId,
    /// The method being read, or `NONE`.
    function: SymbolId,
    returned: Vec<ExprId>,
}

/// The text of a string, and where it starts.
#[derive(Clone, Copy)]
struct Literal<'t> {
    text: &'t str,
    at: Position,
}

impl<'t> Literal<'t> {
    fn of(node: Node<'t>) -> Option<Self> {
        let whole = matches!(node.kind(), Kind::String | Kind::StringName | Kind::NodePath)
            .then(|| node.text())?;
        let inner = whole.trim_start_matches(['&', '^', '@', 'r']).trim_start_matches(['"', '\'']);
        Some(
            Self { text: whole, at: node.position() }
                .after(whole.len() - inner.len())
                .with(inner.trim_end_matches(['"', '\''])),
        )
    }

    /// What follows the first `offset` bytes.
    fn after(self, offset: usize) -> Self {
        Self {
            text: &self.text[offset..],
            at: Position { column: self.at.column + offset as u32, ..self.at },
        }
    }

    fn with(self, text: &'t str) -> Self {
        Self { text, ..self }
    }
}
