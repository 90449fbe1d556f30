//! Annotations, lowered to some value of the type that they write.

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::syntax::Tree;

/// A longer string in an annotation is a description, not a forward reference.
const MAX_QUOTED_BYTES: usize = 1000;

/// Whether a subscript outside an annotation writes a type, as the right side of an alias does.
pub fn is_typing_form(node: Node<'_>) -> bool {
    matches!(
        last_name(node),
        "Optional"
            | "Union"
            | "Callable"
            | "Type"
            | "Annotated"
            | "Tuple"
            | "List"
            | "Dict"
            | "Set"
    )
}

impl Extract<'_> {
    pub fn annotation_as_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let value = self.annotation(node);
        self.facts.add(Expr::TypeOf(value))
    }

    pub fn annotation<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        match node.kind() {
            Kind::Type | Kind::ParenthesizedExpression | Kind::ExpressionStatement => {
                self.annotation(node.first())
            }
            Kind::None => self.facts.nothing(),
            Kind::String => self.quoted(node),
            Kind::UnionType | Kind::BinaryOperator | Kind::Tuple => {
                let choices = self.annotations(node.children());
                self.facts.either(&choices)
            }
            Kind::Subscript => self.generic(node, node.fields(Field::Subscript).collect()),
            Kind::GenericType => self.generic(
                node,
                node.children_of(Kind::TypeParameter).flat_map(Node::children).collect(),
            ),
            _ => {
                let class = self.type_name(node);
                match (last_name(node), self.class.some()) {
                    ("Any" | "Final" | "ClassVar" | "Callable", _) => ExprId::UNKNOWN,
                    ("Self", Some(class)) => self.facts.add(Expr::This(class)),
                    _ => self.facts.instance(class),
                }
            }
        }
    }

    fn annotations<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Vec<ExprId> {
        nodes.map(|node| self.annotation(node)).collect()
    }

    fn type_name(&mut self, node: Node<'_>) -> ExprId {
        match (node.kind(), node.first(), node.last()) {
            (Kind::Identifier, ..) => self.facts.refer_to_variable(node, Space::Value, Role::Type),
            (Kind::Type, Some(inner), _) => self.type_name(inner),
            (Kind::Attribute | Kind::MemberType, Some(object), Some(name)) => {
                let object = self.type_name(object);
                self.facts.refer_to_member(object, name, Space::Value, Role::Type)
            }
            _ => self.value(node),
        }
    }

    fn generic(&mut self, node: Node<'_>, arguments: Vec<Node<'_>>) -> ExprId {
        let arguments: Vec<_> = arguments
            .into_iter()
            .map(|argument| {
                if argument.is(Kind::Type) {
                    argument.first().unwrap_or(argument)
                } else {
                    argument
                }
            })
            .collect();
        let generic = node.first().map_or(ExprId::UNKNOWN, |generic| self.type_name(generic));
        let (first, rest) = (arguments.first().copied(), arguments.iter().copied().skip(1));
        match last_name(node) {
            "Literal" => {
                let values = self.values(arguments.into_iter());
                self.facts.either(&values)
            }
            "Optional" | "Union" => {
                let choices = self.annotations(arguments.into_iter());
                self.facts.either(&choices)
            }
            "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "ReadOnly"
            | "InitVar" => {
                self.values(rest);
                self.annotation(first)
            }
            "Type" | "type" => self.annotation_as_type(first),
            "Callable" => {
                let listed = first.filter(|first| first.is(Kind::List));
                self.annotation(first.filter(|_| listed.is_none()));
                let parameters = self.annotations(listed.into_iter().flat_map(Node::children));
                let result = self.annotation(rest.last());
                self.facts.function(&parameters, result)
            }
            "Tuple" | "tuple" if !arguments.iter().any(|argument| argument.is(Kind::Ellipsis)) => {
                let items = self.annotations(arguments.into_iter());
                self.facts.tuple(&items)
            }
            _ => {
                let arguments = self.annotations(arguments.into_iter());
                let class = self.facts.apply(generic, &arguments);
                self.facts.instance(class)
            }
        }
    }

    fn quoted(&mut self, node: Node<'_>) -> ExprId {
        let content = plain_string(node).filter(|content| content.text().len() <= MAX_QUOTED_BYTES);
        let tree = content.and_then(|content| {
            Tree::fragment(&GRAMMAR, ("(", ")"), content.text(), content.position())
        });
        tree.filter(Tree::is_clean)
            .map_or(ExprId::UNKNOWN, |tree| tree.descend(|root| self.annotation(root.first())))
    }
}
