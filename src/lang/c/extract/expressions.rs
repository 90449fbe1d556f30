//! Expressions.

use super::types::{is_tagged, segments};
use super::*;
use crate::facts::{Calculation, Expr, Role};
use crate::lang::common::extractor::{Extractor, Invocation};

fn number_type(literal: &str) -> &'static str {
    let literal = literal.to_ascii_lowercase();
    let is_hex = literal.trim_start_matches('-').starts_with("0x");
    if literal.contains('.') || !is_hex && literal.contains('e') {
        return if literal.ends_with('f') { "float" } else { "double" };
    }
    match (literal.contains('u'), literal.matches('l').count()) {
        (false, 0) => "int",
        (false, 1) => "long",
        (false, _) => "long long",
        (true, 0) => "unsigned int",
        (true, 1) => "unsigned long",
        (true, _) => "unsigned long long",
    }
}

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        use Kind::*;
        match node.kind() {
            Identifier | QualifiedIdentifier | TemplateFunction => {
                self.path(node, Space::Value, Role::Read)
            }
            FieldExpression => self.field(node, Space::Value),
            // The parser lost what it is a member of.
            FieldIdentifier => {
                self.facts.refer_to_member(ExprId::UNKNOWN, node, Space::Value, Role::Read)
            }
            CallExpression => self.call(node),
            NumberLiteral => self.facts.builtin(number_type(node.text()), &[]),
            CharLiteral => self.facts.builtin("char", &[]),
            StringLiteral | RawStringLiteral | ConcatenatedString => self.string(),
            True | False | Null => {
                if node.text().starts_with(char::is_uppercase) {
                    self.facts.refer_to_name(node, Space::Value, Role::Read);
                }
                if node.is(Null) { self.facts.nothing() } else { self.facts.builtin("bool", &[]) }
            }
            This => {
                let object = self
                    .class
                    .some()
                    .map_or(ExprId::UNKNOWN, |class| self.facts.add(Expr::This(class)));
                let object = if self.is_const { self.constant(object) } else { object };
                self.pointer(object)
            }
            ParenthesizedExpression => self.value_expecting(node.first(), expected),
            CommaExpression => self.values(node.children()).pop().unwrap_or_default(),
            PointerExpression => {
                let operand = self.value(node.first());
                if node.operator() == "&" {
                    self.pointer(operand)
                } else {
                    self.facts.operation(Operator::Dereference, &[operand])
                }
            }
            SubscriptExpression => {
                let operands = self.values(node.children());
                self.facts.operation(Operator::Index, &operands[..operands.len().min(1)])
            }
            BinaryExpression | UnaryExpression => {
                let operands = self.values(node.children());
                match node.operator() {
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "!" | "and" | "or"
                    | "not" => self.facts.builtin("bool", &[]),
                    sign => self.facts.operation(Calculation::of_sign(sign), &operands),
                }
            }
            UpdateExpression => self.written(node.first()),
            AssignmentExpression => {
                let target = self.written(node.field(Field::Left));
                self.value_expecting(node.field(Field::Right), target);
                target
            }
            ConditionalExpression => {
                self.value(node.field(Field::Condition));
                let branches = [Field::Consequence, Field::Alternative]
                    .map(|branch| self.value(node.field(branch)));
                self.facts.one_of(&branches)
            }
            CastExpression => {
                let cast = self.value(node.field(Field::Type));
                self.value_expecting(node.field(Field::Value), cast);
                cast
            }
            CompoundLiteralExpression => {
                let object = self.value(node.field(Field::Type));
                self.initialise(object, node.field(Field::Value));
                object
            }
            NewExpression => self.creation(node),
            InitializerList => {
                self.initialiser_list(node, expected);
                expected
            }
            SizeofExpression => {
                self.walk(node);
                self.facts.builtin("size_t", &[])
            }
            LambdaExpression => self.lambda(node),
            ParameterPackExpansion => {
                let pack = self.value(node.first());
                self.facts.add(Expr::Spread(pack))
            }
            TypeDescriptor | TypeIdentifier | TemplateType | PrimitiveType | SizedTypeSpecifier
            | Decltype | DependentType => self.of_type(node),
            _ if is_tagged(node) => self.of_type(node),
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        (argument.is(Kind::InitializerList) && !self.is_argument_list(argument))
            .then_some(ExprId::UNKNOWN)
    }
}

impl Extract<'_> {
    fn written(&mut self, target: Option<Node<'_>>) -> ExprId {
        let value = self.value(target);
        if matches!(self.facts.expr(value), Expr::Name { .. } | Expr::Member { .. }) {
            self.facts.set_role(value, Role::Write);
        }
        value
    }

    fn field(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let mut object = self.value(node.field(Field::Argument));
        let Some(name) = node.field(Field::Field) else { return ExprId::UNKNOWN };
        if node.operator() == "->" {
            object = self.facts.operation(Operator::Arrow, &[object]);
        }
        match name.kind() {
            Kind::FieldIdentifier => self.facts.refer_to_member(object, name, space, Role::Read),
            // In `object.Base::name`, the class says where to look.
            Kind::QualifiedIdentifier => self.path(name, space, Role::Read),
            _ => segments(name).pop().map_or(ExprId::UNKNOWN, |last| {
                self.segment(Some(object), last, space, Role::Read)
            }),
        }
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(mut function) = node.field(Field::Function) else { return self.walk(node) };
        while let Some(inner) =
            function.first().filter(|_| function.is(Kind::ParenthesizedExpression))
        {
            function = inner;
        }
        let arguments = node.children_in(Field::Arguments);
        let is_cast = |name: Node<'_>| {
            matches!(
                name.text(),
                "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast"
            )
        };
        let callee = match function.kind() {
            Kind::TemplateFunction if function.field(Field::Name).is_some_and(is_cast) => {
                self.values(arguments);
                return self.value(function.children_in(Field::Arguments).next());
            }
            Kind::PrimitiveType => {
                self.values(arguments);
                return self.of_type(function);
            }
            Kind::Identifier | Kind::QualifiedIdentifier | Kind::TemplateFunction => {
                self.path(function, Space::Call, Role::Call)
            }
            Kind::FieldExpression => self.field(function, Space::Call),
            _ => self.value(function),
        };
        self.invoke(Invocation::Call, callee, arguments)
    }

    fn creation(&mut self, node: Node<'_>) -> ExprId {
        self.value(node.field(Field::Placement));
        self.value(node.field(Field::Declarator));
        let object = self.base_type(node);
        match (node.field(Field::Arguments), self.facts.expr(object)) {
            (None, Expr::Instance(class)) => _ = self.facts.construct(class, &[]),
            (arguments, _) => _ = self.initialise(object, arguments),
        }
        self.pointer(object)
    }

    fn lambda(&mut self, node: Node<'_>) -> ExprId {
        self.in_block(|this| {
            for capture in node.children_in(Field::Captures) {
                let value = this.value(capture.field(Field::Right).unwrap_or(capture));
                if let Some(name) = capture
                    .field(Field::Left)
                    .filter(|_| capture.is(Kind::LambdaCaptureInitializer))
                {
                    this.facts.declare(name.text(), ExprId::UNKNOWN, value);
                }
            }
            let declarator = node.field(Field::Declarator);
            let parameters =
                declarator.map(|declarator| this.parameters(declarator)).unwrap_or_default();
            let parameters: Vec<_> = parameters.iter().map(|parameter| parameter.value).collect();
            let result = declarator
                .and_then(|declarator| this.trailing_result(declarator))
                .unwrap_or_default();
            let returned = this.as_body(result, |this| _ = this.value(node.field(Field::Body)));
            this.facts.function(&parameters, result.known().unwrap_or(returned))
        })
    }
}
