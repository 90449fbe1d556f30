//! Expressions.

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Flow};
use crate::lang::common::narrowing::Narrowing;

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    /// A lambda's parameters have only the types that they declare.
    fn placeholder(&mut self, _: Node<'_>) -> Option<ExprId> {
        None
    }

    fn value_as(&mut self, node: Node<'_>, _: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier => match node.text() {
                "self" => self.facts.add(Expr::This(self.class)),
                "super" => self.facts.add(Expr::Super(self.class)),
                _ => self.facts.refer_to_variable(node, Space::Value, Role::Read),
            },
            Kind::Attribute => self.chain(node.first(), node),
            Kind::Call => self.call(node),
            Kind::BaseCall => {
                let above = self.facts.add(Expr::Super(self.class));
                self.method_call(Some(above), node)
            }
            Kind::GetNode => {
                let this = self.facts.add(Expr::This(self.class));
                self.node_from(this, &node.text().trim_start_matches('$').replace(['"', '\''], ""))
            }
            Kind::Subscript => {
                let container = self.value(node.first());
                self.index(container, node)
            }
            Kind::Assignment | Kind::AugmentedAssignment => self.assignment(node),
            Kind::BinaryOperator => self.binary(node),
            Kind::ParenthesizedExpression => self.value(node.first()),
            Kind::ConditionalExpression => {
                self.value(node.field(Field::Condition));
                let choices =
                    [self.value(node.field(Field::Left)), self.value(node.field(Field::Right))];
                self.facts.either(&choices)
            }
            Kind::AwaitExpression => {
                let awaited = self.value(node.first());
                if !matches!(self.facts.expr(awaited), Expr::Name { .. } | Expr::Member { .. }) {
                    return awaited;
                }
                self.facts.listen(ORIGIN, awaited, None);
                ExprId::UNKNOWN
            }
            Kind::Lambda => self.lambda(node),
            Kind::Body => {
                self.block(Some(node));
                ExprId::UNKNOWN
            }
            Kind::Array => {
                let items = self.values(node.children());
                let item = self.facts.sample(&items);
                self.facts.builtin("Array", &[item])
            }
            // In `{a = 1}` the key is a string.
            Kind::Pair if node.has_token("=") => self.value(node.field(Field::Value)),
            Kind::PatternBinding => {
                self.facts.declare(
                    node.first().map_or("", Node::text),
                    ExprId::UNKNOWN,
                    ExprId::UNKNOWN,
                );
                ExprId::UNKNOWN
            }
            Kind::Annotation => self.value(node.field(Field::Arguments)),
            Kind::Dictionary => {
                self.walk(node);
                self.facts.builtin("Dictionary", &[])
            }
            Kind::String | Kind::StringName => self.facts.builtin("String", &[]),
            Kind::Integer | Kind::Float => self.facts.builtin("float", &[]),
            Kind::Null => self.facts.nothing(),
            _ => self.walk(node),
        }
    }
}

impl Extract<'_> {
    pub fn node_from(&mut self, object: ExprId, path: &str) -> ExprId {
        let path = self.facts.literal_text(path);
        self.facts.operation(Operator::Node, &[path, object])
    }

    fn index(&mut self, container: ExprId, subscript: Node<'_>) -> ExprId {
        self.value(subscript.field(Field::Arguments));
        self.facts.operation(Operator::Index, &[container])
    }

    /// The members that `attribute` lists after its first child, taken from `head`.
    fn chain(&mut self, head: Option<Node<'_>>, attribute: Node<'_>) -> ExprId {
        // The grammar reads `a + b.c().d` as `(a + b.c()).d`.
        if let Some(operation) =
            head.filter(|head| matches!(head.kind(), Kind::BinaryOperator | Kind::UnaryOperator))
        {
            self.value(operation.field(Field::Left));
            let last = self.chain(operation.last(), attribute);
            return if operation.operator() == "as" {
                self.facts.instance(last)
            } else {
                ExprId::UNKNOWN
            };
        }
        let mut object = self.value(head);
        for step in attribute.children().skip(1) {
            object = match (step.kind(), step.first()) {
                (Kind::Identifier, _) => {
                    self.facts.refer_to_member(object, step, Space::Value, Role::Read)
                }
                (Kind::AttributeCall, _) => self.method_call(Some(object), step),
                (Kind::AttributeSubscript, Some(name)) => {
                    let container =
                        self.facts.refer_to_member(object, name, Space::Value, Role::Read);
                    self.index(container, step)
                }
                _ => self.walk(step),
            };
        }
        object
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        let first = self.value(left);
        match node.operator() {
            "as" => {
                let class = self.annotation(right);
                return self.facts.operation(Operator::Declared, &[class, first]);
            }
            "is" => _ = self.annotation(right),
            operator @ ("and" | "&&" | "or" | "||") => self.maybe(|this| {
                this.assume(left, matches!(operator, "and" | "&&"));
                this.value(right);
                Flow::Leaves
            }),
            _ => _ = self.value(right),
        }
        if matches!(node.operator(), "+" | "-" | "*" | "/" | "%") {
            self.facts.operation(Operator::Arithmetic, &[first])
        } else {
            ExprId::UNKNOWN
        }
    }

    /// A lambda gets copies of the locals, so what it assigns stays inside.
    fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let outer = std::mem::take(&mut self.returned);
        self.inside(self.facts.within, |this| {
            this.parameters(node.field(Field::Parameters));
            this.annotation(node.field(Field::ReturnType));
            this.value(node.field(Field::Body));
        });
        self.returned = outer;
        self.facts.builtin("Callable", &[])
    }
}
