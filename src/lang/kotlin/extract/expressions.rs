//! Expressions, and the functions that operators stand for.

use super::calls::lambda_parameters;
use super::types::{is_type, type_in};
use super::*;
use crate::facts::{Expr, Role};
use crate::lang::common::extractor::Extractor;

fn literal_type(node: Node<'_>) -> Option<&'static str> {
    Some(match node.kind() {
        Kind::IntegerLiteral | Kind::HexLiteral | Kind::BinLiteral => "int",
        Kind::LongLiteral => "long",
        Kind::UnsignedLiteral if node.text().ends_with('L') => "ULong",
        Kind::UnsignedLiteral => "UInt",
        Kind::RealLiteral if node.text().ends_with(['f', 'F']) => "float",
        Kind::RealLiteral => "double",
        Kind::CharacterLiteral => "char",
        Kind::BooleanLiteral => "boolean",
        _ => return None,
    })
}

fn binary_function(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        ".." => "rangeTo",
        "..<" => "rangeUntil",
        _ => return None,
    })
}

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::InterpolatedIdentifier if node.text() == "this" => ExprId::UNKNOWN,
            Kind::SimpleIdentifier | Kind::InterpolatedIdentifier => {
                let value = self.variable(None, node, Role::Read);
                self.after_casts(node, value)
            }
            Kind::StringLiteral => {
                self.walk(node);
                self.string
            }
            Kind::NullLiteral => self.facts.nothing(),
            Kind::ThisExpression => self.this(node),
            Kind::SuperExpression => self.base(node),
            Kind::ParenthesizedExpression => self.value_expecting(node.first(), expected),
            Kind::NavigationExpression | Kind::IndexingExpression => {
                let receiver = self.value(node.first());
                let value =
                    node.last().map_or(receiver, |suffix| self.suffix(receiver, suffix, expected));
                self.after_casts(node, value)
            }
            Kind::CallableReference => {
                let receiver = node
                    .child(Kind::TypeIdentifier)
                    .map(|name| self.variable(None, name, Role::Read));
                self.callable_reference(receiver, node, expected)
            }
            Kind::CallExpression => self.call(node),
            Kind::InfixExpression => self.infix(node),
            Kind::LambdaLiteral => self.lambda(node, "", expected),
            Kind::AnonymousFunction => self.anonymous_function(node),
            Kind::ObjectLiteral => self.anonymous_class(node, None),
            Kind::AdditiveExpression | Kind::MultiplicativeExpression | Kind::RangeExpression => {
                self.binary(node)
            }
            Kind::PrefixExpression | Kind::PostfixExpression => self.unary(node, expected),
            Kind::Assignment => self.assignment(node),
            Kind::SpreadExpression => {
                let array = self.value(node.first());
                self.facts.add(Expr::Spread(array))
            }
            Kind::AsExpression => {
                let (value, to) = (self.value(node.first()), self.declared_type(node));
                if let Some(subject) = node.first().filter(|_| node.has_token("as")) {
                    self.cast(subject, value, to);
                }
                self.facts.add(Expr::Narrowed { value: ExprId::UNKNOWN, to })
            }
            Kind::CheckExpression | Kind::ComparisonExpression | Kind::EqualityExpression => {
                let operands = self.values(node.children());
                if let (Some(operator), &[element, collection]) = (node.token("in"), &operands[..])
                {
                    self.operator_call(operator, collection, "contains", &[element]);
                }
                self.facts.builtin("boolean", &[])
            }
            _ if is_type(node) => self.of_type(node),
            _ => match literal_type(node) {
                Some(name) => self.facts.builtin(name, &[]),
                None => self.control(node, expected),
            },
        }
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        let is_reference = |suffix: Node<'_>| suffix.has_token("::") && !suffix.has_token("class");
        match argument.kind() {
            Kind::LambdaLiteral => {
                Some(self.facts.closure_shape(lambda_parameters(argument).count()))
            }
            Kind::CallableReference if is_reference(argument) => Some(ExprId::UNKNOWN),
            Kind::NavigationExpression if argument.last().is_some_and(is_reference) => {
                Some(ExprId::UNKNOWN)
            }
            _ => None,
        }
    }
}

impl Extract<'_> {
    fn base(&mut self, node: Node<'_>) -> ExprId {
        match (type_in(node), node.child(Kind::TypeIdentifier), self.class.some()) {
            (Some(named), ..) => self.of_type(named),
            (None, None, Some(class)) => self.facts.add(Expr::Super(class)),
            _ => match self
                .receiver_of(node)
                .map(|receiver| receiver.value)
                .map(|this| self.facts.expr(this))
            {
                Some(Expr::This(class)) => self.facts.add(Expr::Super(class)),
                _ => ExprId::UNKNOWN,
            },
        }
    }

    fn suffix(&mut self, receiver: ExprId, suffix: Node<'_>, expected: ExprId) -> ExprId {
        if suffix.is(Kind::IndexingSuffix) {
            let indexes = self.values(suffix.children());
            return self.operator_call(suffix, receiver, "get", &indexes);
        }
        let receiver = self.applied(receiver, suffix.child(Kind::TypeArguments));
        match suffix.child(Kind::SimpleIdentifier) {
            _ if suffix.has_token("::") => {
                self.callable_reference(Some(receiver), suffix, expected)
            }
            Some(name) => self.variable(Some(receiver), name, Role::Read),
            None => self.walk(suffix),
        }
    }

    fn infix(&mut self, node: Node<'_>) -> ExprId {
        let [left, name, right] = node.children().collect::<Vec<_>>()[..] else {
            return self.walk(node);
        };
        let receiver = self.value(left);
        let shape = self.placeholder(right);
        let mut argument = shape.unwrap_or_else(|| self.value(right));
        let callee = self.callee(Operator::Call, receiver, name, &[argument]);
        if shape.is_some() {
            let expected = self.expected_of(callee, &[argument], 0);
            argument = self.value_as(right, expected);
        }
        self.facts.call(callee, &[argument])
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let operator = node.parts().find(|part| part.is_token());
        let operands = self.values(node.children());
        match (operator, binary_function(node.operator()), &operands[..]) {
            (_, Some("plus"), &[left, _]) if left == self.string => self.string,
            (Some(at), Some(name), &[left, right]) => self.operator_call(at, left, name, &[right]),
            _ => ExprId::UNKNOWN,
        }
    }

    fn unary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.annotations(node);
        let Some(operand) = node.last() else { return ExprId::UNKNOWN };
        let value = self.value_as(operand, expected);
        let name = match node.operator() {
            "++" | "--"
                if matches!(
                    operand.kind(),
                    Kind::SimpleIdentifier | Kind::NavigationExpression
                ) =>
            {
                self.facts.set_role(value, Role::Write);
                return value;
            }
            _ if literal_type(operand).is_some() => return value,
            "!" => return self.facts.builtin("boolean", &[]),
            "-" => "unaryMinus",
            "+" => "unaryPlus",
            _ => return value,
        };
        self.operator_call(node, value, name, &[])
    }

    /// The grammar lists the target as one operand and its suffixes.
    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some(target) = node.child(Kind::DirectlyAssignableExpression) else {
            return self.walk(node);
        };
        let parts: Vec<_> = target.children().collect();
        let Some((&last, before)) = parts.split_last() else { return ExprId::UNKNOWN };
        let mut receiver = None;
        for &part in before {
            receiver = Some(match receiver {
                Some(receiver) => self.suffix(receiver, part, ExprId::UNKNOWN),
                None => self.value(part),
            });
        }
        let name = if receiver.is_some() { last.child(Kind::SimpleIdentifier) } else { Some(last) };
        let held = match (receiver, name) {
            (Some(receiver), _) if last.is(Kind::IndexingSuffix) && node.has_token("=") => {
                let arguments = self.values(last.children().chain(node.last()));
                self.operator_call(last, receiver, "set", &arguments);
                return self.facts.builtin("void", &[]);
            }
            (Some(receiver), _) if last.is(Kind::IndexingSuffix) => {
                self.suffix(receiver, last, ExprId::UNKNOWN)
            }
            (_, Some(name)) if name.is(Kind::SimpleIdentifier) => {
                self.variable(receiver, name, Role::Write)
            }
            _ => self.value(last),
        };
        let assigned = self.value_expecting(node.last(), held);
        match binary_function(node.operator().trim_end_matches('=')) {
            Some(name) => {
                self.operator_call(node, held, &format!("{name}Assign"), &[assigned]);
                self.operator_call(node, held, name, &[assigned]);
            }
            None => self.forget_casts(target, held),
        }
        self.facts.builtin("void", &[])
    }
}
