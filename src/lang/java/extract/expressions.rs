//! Expressions.

use super::definitions::parameter_name;
use super::types::is_type;
use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Invocation};

fn lambda_parameters(lambda: Node<'_>) -> Vec<Node<'_>> {
    match lambda.field(Field::Parameters) {
        Some(only) if only.is(Kind::Identifier) => vec![only],
        list => list.into_iter().flat_map(Node::children).collect(),
    }
}

fn literal_type(node: Node<'_>) -> Option<&'static str> {
    use Kind::*;
    Some(match node.kind() {
        DecimalIntegerLiteral | HexIntegerLiteral | OctalIntegerLiteral | BinaryIntegerLiteral => {
            if node.text().ends_with(['l', 'L']) {
                "long"
            } else {
                "int"
            }
        }
        DecimalFloatingPointLiteral | HexFloatingPointLiteral => {
            if node.text().ends_with(['f', 'F']) { "float" } else { "double" }
        }
        CharacterLiteral => "char",
        True | False => "boolean",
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
            Kind::Identifier => self.facts.refer_to_variable(node, Space::Value, Role::Read),
            Kind::StringLiteral => self.string,
            Kind::NullLiteral => self.facts.nothing(),
            Kind::This => {
                self.class.some().map_or(ExprId::UNKNOWN, |class| self.facts.add(Expr::This(class)))
            }
            Kind::Super => self
                .class
                .some()
                .map_or(ExprId::UNKNOWN, |class| self.facts.add(Expr::Super(class))),
            Kind::ParenthesizedExpression => self.value_expecting(node.first(), expected),
            Kind::FieldAccess => self.field_access(node, Space::Value),
            Kind::MethodInvocation => self.method_call(node),
            Kind::ObjectCreationExpression => self.creation(node),
            Kind::ExplicitConstructorInvocation => self.constructor_call(node),
            Kind::LambdaExpression => self.lambda(node, expected),
            Kind::MethodReference => self.method_reference(node, expected),
            Kind::SwitchExpression => self.switch(node, expected),
            Kind::BinaryExpression => self.binary(node),
            Kind::UnaryExpression if node.operator() == "!" => {
                self.walk(node);
                self.facts.builtin("boolean", &[])
            }
            Kind::UnaryExpression => {
                let operand = self.value(node.first());
                self.facts.operation(Operator::Arithmetic, &[operand])
            }
            Kind::UpdateExpression => self.written(node.first()),
            Kind::AssignmentExpression => {
                let target = self.written(node.field(Field::Left));
                self.value_expecting(node.field(Field::Right), target);
                target
            }
            Kind::TernaryExpression => {
                self.value(node.field(Field::Condition));
                let branches = [Field::Consequence, Field::Alternative];
                let branches =
                    branches.map(|branch| self.value_expecting(node.field(branch), expected));
                self.facts.one_of(&branches)
            }
            Kind::CastExpression => {
                let types = self.values(node.fields(Field::Type));
                let cast = self.facts.both(&types);
                self.value_expecting(node.field(Field::Value), cast);
                cast
            }
            Kind::InstanceofExpression => {
                let subject = self.value(node.field(Field::Left));
                let tested = self.of_type(node.field(Field::Right));
                node.fields(Field::Name)
                    .for_each(|name| self.facts.declare(name.text(), tested, subject));
                node.fields(Field::Pattern).for_each(|pattern| self.pattern(pattern, subject));
                self.facts.builtin("boolean", &[])
            }
            Kind::ArrayAccess => {
                let array = self.value(node.field(Field::Array));
                self.value(node.field(Field::Index));
                self.facts.operation(Operator::Element, &[array])
            }
            Kind::ArrayCreationExpression => {
                let element = self.of_type(node.field(Field::Type));
                let array = self.with_dimensions(element, node);
                self.value_expecting(node.field(Field::Value), array);
                array
            }
            Kind::ArrayInitializer => {
                let element = self.facts.operation(Operator::Element, &[expected]);
                node.children().for_each(|item| _ = self.value_as(item, element));
                expected
            }
            Kind::ClassLiteral => {
                let instance = self.of_type(node.first());
                self.facts.builtin("Class", &[instance])
            }
            _ if is_type(node) => self.of_type(node),
            _ => match literal_type(node) {
                Some(name) => self.facts.builtin(name, &[]),
                None => {
                    self.statement(node);
                    ExprId::UNKNOWN
                }
            },
        }
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        match argument.kind() {
            Kind::LambdaExpression => {
                Some(self.facts.closure_shape(lambda_parameters(argument).len()))
            }
            Kind::MethodReference => Some(ExprId::UNKNOWN),
            _ => None,
        }
    }
}

impl Extract<'_> {
    fn written(&mut self, target: Option<Node<'_>>) -> ExprId {
        let value = self.value(target);
        if target
            .is_some_and(|target| matches!(target.kind(), Kind::Identifier | Kind::FieldAccess))
        {
            self.facts.set_role(value, Role::Write);
        }
        value
    }

    /// What stands before a dot: a variable, or else a type, or else a package.
    fn qualifier(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier => self.facts.refer_to_variable(node, Space::Any, Role::Read),
            Kind::FieldAccess => self.field_access(node, Space::Any),
            _ if is_type(node) => self.class_named(node),
            _ => self.value(node),
        }
    }

    /// The receiver of `a.b`, `a.b()` or `a::b`, which may be `Base.super`.
    fn receiver(&mut self, node: Node<'_>, object: Node<'_>) -> ExprId {
        let receiver = self.qualifier(object);
        let is_qualified_super = !object.is(Kind::Super) && node.child(Kind::Super).is_some();
        if is_qualified_super {
            self.facts.operation(Operator::Super, &[receiver])
        } else {
            receiver
        }
    }

    fn field_access(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let (Some(object), Some(name)) = (node.field(Field::Object), node.field(Field::Field))
        else {
            return self.walk(node);
        };
        let receiver = self.receiver(node, object);
        match name.text() {
            "this" => self.facts.instance(receiver),
            "super" => self.facts.operation(Operator::Super, &[receiver]),
            _ => self.facts.refer_to_member(receiver, name, space, Role::Read),
        }
    }

    fn method_call(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field(Field::Name) else { return self.walk(node) };
        let callee = match node.field(Field::Object).map(|object| self.receiver(node, object)) {
            Some(receiver) => self.facts.refer_to_member(receiver, name, Space::Call, Role::Call),
            None => self.facts.refer_to_name(name, Space::Call, Role::Call),
        };
        let callee = self.applied(callee, node.field(Field::TypeArguments));
        let call = self.invoke(Invocation::Call, callee, node.children_in(Field::Arguments));

        let receiver = node.field(Field::Object).map_or("", Node::text);
        if let Some(first) = node.children_in(Field::Arguments).next() {
            frameworks::spring::called(self.facts, receiver, name.text(), call, first);
        }
        call
    }

    fn creation(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field(Field::Type) else { return self.walk(node) };
        self.annotations(node);
        let class = match node.first().filter(|_| node.has_token(".")) {
            // In `outer.new Inner()`, the class is a member of the object.
            Some(outer) => {
                let outer = self.value(outer);
                let name = written.first().unwrap_or(written);
                let inner = self.facts.refer_to_member(outer, name, Space::Type, Role::Type);
                self.applied(inner, written.child(Kind::TypeArguments))
            }
            None => self.class_named(written),
        };
        let object = self.invoke(Invocation::Construct, class, node.children_in(Field::Arguments));
        let Some(body) = node.child(Kind::ClassBody) else { return object };
        let base = self.facts.instance(class);
        self.anonymous_class(base, body)
    }

    fn constructor_call(&mut self, node: Node<'_>) -> ExprId {
        let Some(keyword) = node.field(Field::Constructor) else { return self.walk(node) };
        self.value(node.field(Field::Object));
        let object = self.value(keyword);
        let constructors = self.facts.operation(Operator::Constructors, &[object]);
        self.facts.refer_at(keyword, constructors, Role::Implicit);
        self.invoke(Invocation::Call, constructors, node.children_in(Field::Arguments))
    }

    fn lambda(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let mut parameters = Vec::new();
            for (index, parameter) in lambda_parameters(node).into_iter().enumerate() {
                let name = parameter_name(parameter).unwrap_or(parameter);
                let (_, declared) = this.parameter(parameter, name);
                let given = this.facts.parameter_of(expected, index);
                this.facts.declare(name.text(), declared, given);
                parameters.push(declared);
            }
            let wanted = this.facts.operation(Operator::Result, &[expected]);
            let outer = std::mem::replace(&mut this.returns, Exits::expecting(wanted));
            let body = node.field(Field::Body);
            let value = this.value_expecting(body, wanted);
            let returned = std::mem::replace(&mut this.returns, outer).values;
            let result = match body.filter(|body| body.is(Kind::Block)) {
                None => value,
                Some(block)
                    if returned.is_empty() && block.child(Kind::ThrowStatement).is_none() =>
                {
                    this.facts.builtin("void", &[])
                }
                Some(_) => this.facts.one_of(&returned),
            };
            this.facts.function(&parameters, result)
        })
    }

    fn method_reference(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (Some(object), Some(name)) = (node.first(), node.parts().last()) else {
            return ExprId::UNKNOWN;
        };
        let receiver = self.receiver(node, object);
        self.value(node.child(Kind::TypeArguments));
        let text = self.facts.literal_text(name.text());
        let method = self.facts.operation(Operator::MethodReference, &[receiver, text, expected]);
        self.facts.refer_at(
            name,
            method,
            if name.text() == "new" { Role::Implicit } else { Role::Read },
        )
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let operands = [Field::Left, Field::Right].map(|side| self.value(node.field(side)));
        match node.operator() {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => {
                self.facts.builtin("boolean", &[])
            }
            "+" if operands.contains(&self.string) => self.string,
            "<<" | ">>" | ">>>" => self.facts.operation(Operator::Arithmetic, &operands[..1]),
            _ => self.facts.operation(Operator::Arithmetic, &operands),
        }
    }
}
