//! Expressions.

use super::statements::Assigned;
use super::*;
use crate::facts::{Calculation, Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Invocation};
use crate::lang::common::narrowing::Narrowing;

/// A longer tuple is a sequence of like things, not a record.
const MAX_TUPLE_FIELDS: usize = 8;

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        let name = argument.field(Field::Name).filter(|_| argument.is(Kind::KeywordArgument));
        let value = if name.is_some() { argument.field(Field::Value)? } else { argument };
        let shape = value
            .is(Kind::Lambda)
            .then(|| self.facts.closure_shape(value.children_in(Field::Parameters).count()))?;
        Some(name.map_or(shape, |name| self.facts.named(name.text(), shape)))
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier => {
                let value = self.facts.refer_to_variable(node, Space::Value, Role::Read);
                if matches!(self.facts.expr(value), Expr::Name { .. }) {
                    self.facts.narrowed(node.text()).unwrap_or(value)
                } else {
                    value
                }
            }
            Kind::Attribute => self.attribute(node),
            Kind::Call => self.call(node),
            Kind::String => self.string(node),
            Kind::ConcatenatedString => {
                self.walk(node);
                self.facts.builtin("str", &[])
            }
            Kind::Integer => self.facts.builtin("int", &[]),
            Kind::Float => self.facts.builtin("float", &[]),
            Kind::True | Kind::False | Kind::NotOperator | Kind::ComparisonOperator => {
                self.walk(node);
                self.facts.builtin("bool", &[])
            }
            Kind::None => self.facts.nothing(),
            Kind::KeywordArgument => {
                let value = node
                    .field(Field::Value)
                    .map_or(ExprId::UNKNOWN, |value| self.value_as(value, expected));
                let name = node.field(Field::Name).map_or("", Node::text);
                self.facts.keyword(name, node.position(), value)
            }
            Kind::ListSplat | Kind::DictionarySplat => {
                self.walk(node);
                self.facts.add(Expr::Spread(ExprId::UNKNOWN))
            }
            Kind::ParenthesizedExpression => {
                node.first().map_or(ExprId::UNKNOWN, |inner| self.value_as(inner, expected))
            }
            Kind::Assignment | Kind::AugmentedAssignment => self.assignment(node),
            Kind::NamedExpression => {
                let value = self.value(node.field(Field::Value));
                self.bind(node.field(Field::Name), Assigned::new(node, value));
                value
            }
            Kind::Subscript if types::is_typing_form(node) => self.annotation_as_type(Some(node)),
            Kind::Subscript => {
                let operands = self.values(node.children());
                let is_slice = node.child(Kind::Slice).is_some();
                self.facts
                    .operation(if is_slice { Operator::Slice } else { Operator::Index }, &operands)
            }
            Kind::Tuple | Kind::ExpressionList => {
                let items = self.values(node.children());
                if items.len() > MAX_TUPLE_FIELDS {
                    self.collection("tuple", &items)
                } else {
                    self.facts.tuple(&items)
                }
            }
            Kind::List | Kind::Set => {
                let items = self.values(node.children());
                self.collection(if node.is(Kind::List) { "list" } else { "set" }, &items)
            }
            Kind::Dictionary => self.dictionary(node),
            Kind::ListComprehension => self.comprehension(node, "list"),
            Kind::SetComprehension => self.comprehension(node, "set"),
            Kind::DictionaryComprehension => self.comprehension(node, "dict"),
            Kind::GeneratorExpression => self.comprehension(node, "Iterator"),
            Kind::Lambda => self.lambda(node, expected),
            Kind::Await => {
                let awaited = self.value(node.first());
                self.facts.operation(Operator::Await, &[awaited])
            }
            Kind::Yield => {
                let value = self.value(node.first());
                let value = if node.has_token("from") {
                    self.facts.operation(Operator::Element, &[value])
                } else {
                    value
                };
                self.routine.yields.push(value);
                ExprId::UNKNOWN
            }
            Kind::BooleanOperator => {
                let (left, is_and) = (node.field(Field::Left), node.has_token("and"));
                let first = self.value(left);
                let second = self.assuming(left, is_and, node.field(Field::Right), ExprId::UNKNOWN);
                if is_and { second } else { self.facts.either(&[first, second]) }
            }
            Kind::ConditionalExpression => {
                let mut parts = node.children();
                let (yes, condition, no) = (parts.next(), parts.next(), parts.next());
                self.value(condition);
                let choices = [(true, yes), (false, no)]
                    .map(|(holds, arm)| self.assuming(condition, holds, arm, ExprId::UNKNOWN));
                self.facts.either(&choices)
            }
            Kind::BinaryOperator => {
                let operands = self.values(node.children());
                self.facts.operation(Calculation::of_sign(node.operator()), &operands)
            }
            Kind::Type => self.annotation(node),
            Kind::Block
            | Kind::FunctionDefinition
            | Kind::ClassDefinition
            | Kind::DecoratedDefinition => {
                self.statement(node);
                ExprId::UNKNOWN
            }
            _ => self.walk(node),
        }
    }
}

impl Extract<'_> {
    fn attribute(&mut self, node: Node<'_>) -> ExprId {
        let object = self.value(node.field(Field::Object));
        let Some(name) = node.field(Field::Attribute) else { return ExprId::UNKNOWN };
        if name.text() == "__class__" {
            return self.facts.add(Expr::TypeOf(object));
        }
        let member = self.facts.refer_to_member(object, name, Space::Value, Role::Read);
        self.facts.narrowed(node.text()).unwrap_or(member)
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), list) = (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return self.walk(node);
        };
        let is_generator = list.is_some_and(|list| !list.is(Kind::ArgumentList));
        let arguments = list
            .filter(|_| is_generator)
            .into_iter()
            .chain(node.children_in(Field::Arguments).filter(|_| !is_generator));
        if self.routine.frame == FrameId::FILE {
            self.note_top_level_call(function, list);
        }
        let callee = self.value(function);
        match (last_name(function), arguments.clone().count(), self.class.some()) {
            ("super", _, Some(class)) if function.is(Kind::Identifier) => {
                self.values(arguments);
                self.facts.add(Expr::Super(class))
            }
            ("type", 1, _) if function.is(Kind::Identifier) => {
                let object = self.values(arguments)[0];
                self.facts.add(Expr::TypeOf(object))
            }
            ("cast", 2, _)
                if matches!(
                    function.text().rsplit_once('.'),
                    None | Some(("typing" | "t" | "typing_extensions", _))
                ) =>
            {
                self.facts.call(callee, &[]);
                let target = self.annotation(arguments.clone().next());
                self.value(arguments.last());
                target
            }
            ("cls", _, Some(class)) if matches!(self.facts.expr(callee), Expr::TypeOf(_)) => {
                let class = self.facts.add(Expr::Symbol(class));
                self.facts.refer_at(function, class, Role::Implicit);
                self.invoke(Invocation::Call, callee, arguments)
            }
            ("ForeignKey" | "OneToOneField" | "ManyToManyField", ..) => {
                // A related model may be named by a string.
                let related = arguments.clone().next().and_then(plain_string).map(Node::text);
                let mut values = self.values(arguments);
                if let Some(name) = related {
                    values[0] = self.facts.literal_text(name);
                }
                self.facts.call(callee, &values)
            }
            _ => {
                let value = self.invoke(Invocation::Call, callee, arguments);
                self.register_call(node, value)
            }
        }
    }

    fn string(&mut self, node: Node<'_>) -> ExprId {
        for interpolation in node.children_of(Kind::Interpolation) {
            self.walk(interpolation);
        }
        let is_bytes = node
            .text()
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .any(|prefix| prefix.eq_ignore_ascii_case(&b'b'));
        self.facts.builtin(if is_bytes { "bytes" } else { "str" }, &[])
    }

    fn collection(&mut self, name: &str, items: &[ExprId]) -> ExprId {
        let item = self.facts.sample(items);
        self.facts.builtin(name, &[item])
    }

    fn dictionary(&mut self, node: Node<'_>) -> ExprId {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for entry in node.children() {
            if entry.is(Kind::Pair) {
                keys.push(self.value(entry.field(Field::Key)));
                values.push(self.value(entry.field(Field::Value)));
            } else {
                self.value(entry);
            }
        }
        let arguments = [self.facts.sample(&keys), self.facts.sample(&values)];
        self.facts.builtin("dict", &arguments)
    }
}
