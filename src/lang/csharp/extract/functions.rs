//! Parameters, bodies, lambdas and calls.

use super::members::initializer;
use super::*;
use crate::facts::{Flags, Parameter, Space};
use crate::lang::common::extractor::{Extractor, Invocation};

pub struct Written<'t> {
    pub whole: Node<'t>,
    pub name: Node<'t>,
    declared: Option<Node<'t>>,
    is_rest: bool,
}

/// The grammar puts the type and the name of a `params` parameter directly in the list.
pub fn parameter_nodes(list: Node<'_>) -> Vec<Written<'_>> {
    let written = |whole| match Node::kind(whole) {
        Kind::Parameter => Some(Written {
            whole,
            name: whole.field(Field::Name)?,
            declared: whole.field(Field::Type),
            is_rest: has_modifier(whole, "params"),
        }),
        Kind::ImplicitParameter => {
            Some(Written { whole, name: whole, declared: None, is_rest: false })
        }
        _ if whole.is_field(Field::Name) => {
            Some(Written { whole, name: whole, declared: list.field(Field::Type), is_rest: true })
        }
        _ => None,
    };
    list.children().filter_map(written).collect()
}

pub fn lambda_parameters(lambda: Node<'_>) -> Vec<Written<'_>> {
    parameter_nodes(lambda.child(Kind::ParameterList).unwrap_or(lambda))
        .into_iter()
        .filter(|each| !each.is_rest)
        .collect()
}

pub fn is_by_reference(node: Node<'_>) -> bool {
    has_modifier(node, "out") || has_modifier(node, "ref") && !has_modifier(node, "readonly")
}

impl Extract<'_> {
    /// Declares parameters as locals, and returns them as callers see them.
    pub fn parameters(&mut self, list: Option<Node<'_>>) -> Vec<Parameter> {
        let Some(list) = list else { return Vec::new() };
        self.attributes(list);
        let parameters =
            parameter_nodes(list).into_iter().map(|Written { whole, name, declared, is_rest }| {
                self.attributes(whole);
                let (held, default, is_receiver) =
                    (self.of_type(declared), initializer(whole), has_modifier(whole, "this"));
                self.value_expecting(default, held);
                self.declare(name, held, ExprId::UNKNOWN);
                let passed = match () {
                    () if is_rest => self.facts.operation(Operator::Element, &[held]),
                    () if is_by_reference(whole) && !is_receiver => {
                        self.facts.builtin(REFERENCE, &[held])
                    }
                    () => held,
                };
                let flags = Flags::REST.when(is_rest)
                    | Flags::OPTIONAL.when(default.is_some())
                    | Flags::RECEIVER.when(is_receiver);
                self.facts.parameter(name.text().trim_start_matches('@'), passed, flags)
            });
        parameters.collect()
    }

    /// Reads a block or an expression that gives `expected`, and returns what it gives.
    pub fn body(&mut self, body: Option<Node<'_>>, expected: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.returns, Exits::expecting(expected));
        let value = self.value_expecting(body, expected);
        let returned = std::mem::replace(&mut self.returns, outer).values;
        match body.filter(|body| body.is(Kind::Block)) {
            None => value,
            Some(block) if returned.is_empty() && block.child(Kind::ThrowStatement).is_none() => {
                self.facts.builtin("void", &[])
            }
            Some(_) => self.facts.one_of(&returned),
        }
    }

    pub fn lambda(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            this.attributes(node);
            this.of_type(node.field(Field::Type));
            let mut parameters = Vec::new();
            for (index, parameter) in lambda_parameters(node).into_iter().enumerate() {
                let declared = this.of_type(parameter.declared);
                let given = this.facts.parameter_of(expected, index);
                let given = this.facts.operation(Operator::Referent, &[given]);
                this.declare(parameter.name, declared, given);
                parameters.push(if is_by_reference(parameter.whole) {
                    ExprId::UNKNOWN
                } else {
                    declared
                });
            }
            let is_async = has_modifier(node, "async");
            let wanted = this.facts.operation(Operator::Result, &[expected]);
            let wanted =
                if is_async { this.facts.operation(Operator::Await, &[wanted]) } else { wanted };
            let result = this.body(node.last(), wanted);
            let result =
                if is_async { this.facts.operation(Operator::Task, &[result]) } else { result };
            // `delegate { ... }` takes any parameters.
            let has_parameters =
                node.is(Kind::LambdaExpression) || node.child(Kind::ParameterList).is_some();
            if has_parameters { this.facts.function(&parameters, result) } else { ExprId::UNKNOWN }
        })
    }

    pub fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field(Field::Function) else { return self.walk(node) };
        if function.text() == "nameof" {
            self.values(node.children_in(Field::Arguments).filter_map(Node::last));
            return self.string;
        }
        let callee = self.reference(function, Space::Call);
        let value = self.invoke(Invocation::Call, callee, node.children_in(Field::Arguments));
        self.register_call(node, callee, value)
    }

    /// An argument with the name and the `ref` that it is passed with.
    pub fn passed(&mut self, argument: Node<'_>, value: ExprId) -> ExprId {
        let value =
            if is_by_reference(argument) { self.facts.builtin(REFERENCE, &[value]) } else { value };
        argument.field(Field::Name).map_or(value, |name| {
            self.facts.keyword(name.text().trim_start_matches('@'), name.position(), value)
        })
    }

    pub fn creation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let class = match (node.field(Field::Type), node.token("new")) {
            (Some(written), _) => self.type_name(written, Space::Type),
            (None, Some(keyword)) => {
                let class = self.facts.operation(Operator::TypeOf, &[expected]);
                self.facts.refer_at(keyword, class, Role::Implicit)
            }
            (None, None) => ExprId::UNKNOWN,
        };
        let arguments = node.child(Kind::ArgumentList).into_iter().flat_map(Node::children);
        let object = self.invoke(Invocation::Construct, class, arguments);
        self.value_expecting(node.child(Kind::InitializerExpression), object);
        object
    }

    /// The braces after `new`: members of `object` that are set, or items that are added to it.
    pub fn initializer(&mut self, node: Node<'_>, object: ExprId) {
        let element = self.facts.operation(Operator::Element, &[object]);
        for item in node.children() {
            match (
                item.field(Field::Left).filter(|_| item.is(Kind::AssignmentExpression)),
                item.field(Field::Right),
            ) {
                (Some(name), value) if name.is(Kind::Identifier) => {
                    let member = self.simple_name(Some(object), name, Space::Value, Role::Write);
                    self.value_expecting(value, member);
                }
                (Some(index), value) if index.is(Kind::ElementBindingExpression) => {
                    let member = self.index(object, index);
                    self.value_expecting(value, member);
                }
                // Inner braces hold the arguments of one call of `Add`.
                _ if item.is(Kind::InitializerExpression) => {
                    let add = self.facts.member(object, "Add", Space::Call);
                    self.invoke(Invocation::Call, add, item.children());
                }
                _ => _ = self.value_as(item, element),
            }
        }
    }

    pub fn index(&mut self, container: ExprId, arguments: Node<'_>) -> ExprId {
        let operands: Vec<_> =
            [container].into_iter().chain(self.values(arguments.children())).collect();
        let is_slice = arguments
            .first()
            .and_then(Node::last)
            .is_some_and(|index| index.is(Kind::RangeExpression));
        if is_slice { container } else { self.facts.operation(Operator::Index, &operands) }
    }
}
