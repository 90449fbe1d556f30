//! Expressions.

use super::functions::lambda_parameters;
use super::*;
use crate::facts::{Calculation, Space};
use crate::lang::common::extractor::Extractor;

fn literal_type(node: Node<'_>) -> Option<&'static str> {
    let (text, suffix) = (node.text(), |letters: &[char]| node.text().contains(letters));
    Some(match node.kind() {
        Kind::BooleanLiteral => "Boolean",
        Kind::CharacterLiteral => "Char",
        Kind::IntegerLiteral => match (suffix(&['u', 'U']), suffix(&['l', 'L'])) {
            (true, true) => "UInt64",
            (true, false) => "UInt32",
            (false, true) => "Int64",
            _ if text == "0" => ZERO,
            _ if !suffix(&['x', 'X', 'b', 'B', '_']) && text.parse::<u32>().is_err() => "Int64",
            _ => INTEGER,
        },
        Kind::RealLiteral if suffix(&['f', 'F']) => "Single",
        Kind::RealLiteral if suffix(&['m', 'M']) => "Decimal",
        Kind::RealLiteral => "Double",
        _ => return None,
    })
}

/// Whether an expression has no type but the one that its context asks for.
fn is_target_typed(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::ImplicitObjectCreationExpression | Kind::CollectionExpression)
}

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier
            | Kind::GenericName
            | Kind::MemberAccessExpression
            | Kind::MemberBindingExpression
            | Kind::QualifiedName => self.reference(node, Space::Value),
            Kind::PredefinedType
            | Kind::AliasQualifiedName
            | Kind::ArrayType
            | Kind::NullableType
            | Kind::PointerType
            | Kind::TupleType => self.type_name(node, Space::Type),
            Kind::Argument => self.argument(node, expected),
            Kind::InvocationExpression => self.invocation(node),
            Kind::StringLiteral | Kind::VerbatimStringLiteral | Kind::RawStringLiteral => {
                self.string
            }
            Kind::InterpolatedStringExpression => {
                self.walk(node);
                self.string
            }
            Kind::NullLiteral => self.facts.nothing(),
            Kind::ThrowExpression => {
                self.walk(node);
                self.facts.operation(Operator::Never, &[])
            }
            Kind::ParenthesizedExpression
            | Kind::ArrowExpressionClause
            | Kind::CheckedExpression
            | Kind::RefExpression
            | Kind::CollectionElement
            | Kind::ExpressionElement => {
                self.value_expecting(node.parts().find(|&part| is_operand(part)), expected)
            }
            Kind::ObjectCreationExpression | Kind::ImplicitObjectCreationExpression => {
                self.creation(node, expected)
            }
            Kind::InitializerExpression | Kind::CollectionExpression => {
                self.initializer(node, expected);
                expected
            }
            Kind::LambdaExpression | Kind::AnonymousMethodExpression => self.lambda(node, expected),
            Kind::DeclarationExpression => self.declaration(node, expected),
            Kind::AssignmentExpression => self.assignment(node),
            Kind::BinaryExpression => self.binary(node, expected),
            Kind::PrefixUnaryExpression | Kind::PostfixUnaryExpression => {
                self.unary(node, expected)
            }
            Kind::SwitchExpression => self.switch_expression(node, expected),
            Kind::QueryExpression => self.in_block(|this| this.query(node)),
            Kind::TupleExpression | Kind::AnonymousObjectCreationExpression => {
                self.tuple(node, expected)
            }
            _ => self.rarer_value(node, expected),
        }
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        let value = if argument.is(Kind::Argument) { argument.last()? } else { argument };
        let stand_in = match value.kind() {
            Kind::LambdaExpression => self.facts.closure_shape(lambda_parameters(value).len()),
            Kind::DeclarationExpression if value.child(Kind::ImplicitType).is_some() => {
                ExprId::UNKNOWN
            }
            _ if is_target_typed(value) => ExprId::UNKNOWN,
            _ => return None,
        };
        Some(if argument.is(Kind::Argument) { self.passed(argument, stand_in) } else { stand_in })
    }
}

/// `this` and `base` are tokens.
fn is_operand(part: Node<'_>) -> bool {
    !part.is_token() || matches!(part.text(), "this" | "base")
}

impl Extract<'_> {
    fn rarer_value(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut operands = node.parts().filter(|&part| is_operand(part));
        let (first, second) = (operands.next(), operands.next());
        match node.kind() {
            Kind::ConditionalExpression => {
                self.value(first);
                let branches =
                    [second, operands.next()].map(|branch| self.value_expecting(branch, expected));
                self.facts.one_of(&branches)
            }
            Kind::ConditionalAccessExpression => {
                let condition = self.value(first);
                let present = self.facts.operation(Operator::Present, &[condition]);
                let outer = std::mem::replace(&mut self.conditional, present);
                let value = self.value(second);
                self.conditional = outer;
                self.facts.operation(Operator::Nullable, &[value])
            }
            Kind::ElementAccessExpression => {
                let container = self.value(first);
                second.map_or(ExprId::UNKNOWN, |arguments| self.index(container, arguments))
            }
            Kind::ElementBindingExpression => self.index(self.conditional, node),
            Kind::CastExpression => {
                let cast = self.of_type(first);
                self.value_expecting(second, cast);
                cast
            }
            Kind::AsExpression => {
                self.value(first);
                self.of_type(second)
            }
            Kind::IsExpression | Kind::IsPatternExpression => {
                let subject = self.value(first);
                second.into_iter().for_each(|pattern| self.pattern(pattern, subject));
                self.facts.builtin("Boolean", &[])
            }
            Kind::AwaitExpression => {
                let task = self.value(first);
                self.facts.operation(Operator::Await, &[task])
            }
            Kind::DefaultExpression => self.of_type(first),
            Kind::TypeofExpression | Kind::SizeofExpression => {
                self.of_type(first);
                self.facts
                    .builtin(if node.is(Kind::TypeofExpression) { "Type" } else { "Int32" }, &[])
            }
            Kind::ArrayCreationExpression | Kind::StackallocExpression => {
                let array = self.of_type(first);
                self.value_expecting(second, array);
                array
            }
            Kind::ImplicitArrayCreationExpression => {
                let items = self.values(
                    first.into_iter().flat_map(Node::parts).filter(|&part| is_operand(part)),
                );
                let element = self.facts.one_of(&items);
                self.facts.builtin(ARRAY, &[element])
            }
            Kind::WithExpression => {
                let record = self.value(first);
                for change in node.children().filter(|&change| Some(change) != first) {
                    let member = change.first().map(|name| {
                        self.simple_name(Some(record), name, Space::Value, Role::Write)
                    });
                    self.value_expecting(change.children().nth(1), member.unwrap_or_default());
                }
                record
            }
            _ if node.is_token() => match (node.text(), self.class.some()) {
                ("this", Some(class)) => self.facts.add(Expr::This(class)),
                ("base", Some(class)) => self.facts.add(Expr::Super(class)),
                _ => ExprId::UNKNOWN,
            },
            _ => match literal_type(node) {
                Some(name) => self.facts.builtin(name, &[]),
                None => {
                    self.statement(node);
                    ExprId::UNKNOWN
                }
            },
        }
    }

    pub fn local(&mut self, name: Node<'_>) -> Option<ExprId> {
        let name = self.facts.intern(name.text().trim_start_matches('@'));
        self.facts.local(name)
    }

    /// A name or a member, which is called or read according to `space`.
    pub fn reference(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let name = node.field(Field::Name);
        match (node.kind(), name) {
            (Kind::Identifier, _) if node.text() == "_" => self.local(node).unwrap_or_default(),
            (Kind::Identifier, _) => {
                self.local(node).unwrap_or_else(|| self.simple_name(None, node, space, Role::Read))
            }
            (Kind::GenericName, _) => self.simple_name(None, node, space, Role::Type),
            (Kind::MemberBindingExpression, Some(name)) => {
                self.simple_name(Some(self.conditional), name, space, Role::Read)
            }
            (Kind::MemberAccessExpression | Kind::QualifiedName, Some(name)) => {
                let outer = node
                    .parts()
                    .next()
                    .map_or(ExprId::UNKNOWN, |outer| self.qualifier(outer, name));
                let outer = if node.has_token("->") {
                    self.facts.operation(Operator::Element, &[outer])
                } else {
                    outer
                };
                self.simple_name(Some(outer), name, space, Role::Read)
            }
            _ => self.value(node),
        }
    }

    /// In `Color.Red`, a property `Color` of the type `Color` gives way to the type if the member is static.
    fn qualifier(&mut self, node: Node<'_>, member: Node<'_>) -> ExprId {
        if !node.is(Kind::Identifier)
            || !node.text().starts_with(char::is_uppercase)
            || self.local(node).is_some()
        {
            return self.value(node);
        }
        let name = self.facts.name(node.text(), Space::Value);
        let member = self.facts.literal_text(super::types::split_generic(member).0.text());
        let qualifier = self.facts.operation(Operator::Qualifier, &[name, member]);
        self.facts.refer_at(node, qualifier, Role::Read)
    }

    fn argument(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let written = node.parts().last();
        let expected = if node.has_token("out") {
            self.facts.operation(Operator::Referent, &[expected])
        } else {
            expected
        };
        let value = self.value_expecting(written, expected);
        if node.has_token("out") {
            self.mark_written(written, value);
        }
        // What the callee expects must not count as evidence for that callee.
        self.passed(
            node,
            if written.is_some_and(is_target_typed) { ExprId::UNKNOWN } else { value },
        )
    }

    fn mark_written(&mut self, target: Option<Node<'_>>, value: ExprId) {
        if target.is_some_and(|target| {
            matches!(target.kind(), Kind::Identifier | Kind::MemberAccessExpression)
        }) {
            self.facts.set_role(value, Role::Write);
        }
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.parts().next(), node.parts().last());
        if left.is_some_and(|left| {
            matches!(left.kind(), Kind::TupleExpression | Kind::DeclarationExpression)
        }) {
            let value = self.value(right);
            self.value_expecting(left, value);
            return value;
        }
        let target = self.value(left);
        self.mark_written(left, target);
        self.value_expecting(right, target);
        if let Some(handler) = right.filter(|_| node.has_token("+=")) {
            self.register_addition(target, handler);
        }
        target
    }

    fn binary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (operator, left) =
            (node.parts().nth(1).map_or("", Node::text), self.value(node.parts().next()));
        let wanted =
            if operator == "??" { expected.known().unwrap_or(left) } else { ExprId::UNKNOWN };
        let right = self.value_expecting(node.parts().nth(2), wanted);
        match operator {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => {
                self.facts.builtin("Boolean", &[])
            }
            "+" if left == self.string || right == self.string => self.string,
            "??" => {
                let present = self.facts.operation(Operator::Present, &[left]);
                self.facts.one_of(&[present, right])
            }
            _ => self.facts.operation(Calculation::of_sign(operator), &[left, right]),
        }
    }

    fn unary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let operand = node.parts().find(|&part| is_operand(part));
        let operator = node.parts().find(|&part| !is_operand(part)).map_or("", Node::text);
        let value = self.value_expecting(operand, expected);
        match operator {
            "!" if node.is(Kind::PostfixUnaryExpression) => value,
            "!" => self.facts.builtin("Boolean", &[]),
            "++" | "--" => {
                self.mark_written(operand, value);
                value
            }
            "*" => self.facts.operation(Operator::Element, &[value]),
            "&" => self.facts.builtin(POINTER, &[value]),
            "^" => self.facts.builtin("Int32", &[]),
            _ => self.facts.operation(Calculation::of_sign(operator), &[value]),
        }
    }

    /// A tuple or an anonymous object. A part with no name of its own takes that of its expression.
    fn tuple(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (mut parts, mut label) = (Vec::new(), None);
        let mut items = node.parts().peekable();
        while let Some(item) = items.next() {
            if items.next_if(|next| next.is_token() && next.text() == "=").is_some() {
                label = Some(item);
            } else if is_operand(item) {
                let is_element = item.is(Kind::Argument);
                let written = if is_element { item.parts().last().unwrap_or(item) } else { item };
                let wanted = self.part(expected, parts.len());
                let value = self.value_as(written, wanted);
                let own = if written.is(Kind::Identifier) {
                    Some(written)
                } else {
                    written.field(Field::Name)
                };
                let label = label.take().or(item.field(Field::Name).filter(|_| is_element));
                let is_on_one_line =
                    |own: &Node<'_>| own.position().line == written.position().line;
                if let Some(own) = own
                    .filter(|it| label.is_none() && it.is(Kind::Identifier) && is_on_one_line(it))
                {
                    let form = crate::facts::Abbreviation::of_value(
                        if is_element { ": " } else { " = " },
                        "",
                    );
                    let receiver = own.position().column - written.position().column;
                    self.facts.shorthand(own.text(), own.position(), [receiver, 0], form);
                }
                let name = label.or(own);
                parts.push(name.map_or(value, |name| self.facts.named(name.text(), value)));
            }
        }
        self.facts.tuple(&parts)
    }
}
