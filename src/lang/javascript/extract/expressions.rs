//! Expressions, JSX included.

use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Invocation, MAX_LITERAL_BYTES};
use crate::lang::common::narrowing::Narrowing;

/// A longer array is a sequence of like things, not a record.
const MAX_TUPLE_FIELDS: usize = 4;

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        let argument = without_parentheses(argument);
        if is_function(argument) {
            let parameters = argument
                .field(Field::Parameter)
                .into_iter()
                .chain(argument.children_in(Field::Parameters));
            // An arrow with no parameters learns nothing from its callee, and may teach it its result.
            let count = parameters.count();
            return (count > 0 || !argument.is(Kind::ArrowFunction))
                .then(|| self.facts.closure_shape(count));
        }
        let holds_callbacks = match argument.kind() {
            Kind::Object => argument.children().any(objects::is_method),
            Kind::TernaryExpression => argument.children().any(is_function),
            _ => false,
        };
        holds_callbacks.then_some(ExprId::UNKNOWN)
    }

    fn inspect_argument(&mut self, argument: Node<'_>, expected: ExprId) {
        self.inspect_keys(argument, expected);
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::ShorthandPropertyIdentifier => self.identifier(node),
            Kind::MemberExpression => self.member(node),
            Kind::CallExpression => self.call(node),
            Kind::NewExpression => {
                let class = self.value(node.field(Field::Constructor));
                let class = self.with_type_arguments(class, node);
                self.invoke(Invocation::Construct, class, node.children_in(Field::Arguments))
            }
            Kind::This => self.facts.narrowed("this").unwrap_or(self.routine.this.value),
            Kind::Super => match self.routine.this {
                Receiver { is_static: true, base, .. } => base,
                Receiver { owner, .. } => {
                    owner.some().map_or(ExprId::UNKNOWN, |owner| self.facts.add(Expr::Super(owner)))
                }
            },
            Kind::String if self.typing == Typing::Documented => self.facts.builtin("String", &[]),
            Kind::True | Kind::False => self.facts.builtin("Boolean", &[]),
            Kind::String | Kind::Number | Kind::Null | Kind::Undefined | Kind::Regex => {
                self.literal(node)
            }
            Kind::TemplateString => {
                self.walk(node);
                self.facts.builtin("String", &[])
            }
            Kind::ArrowFunction | Kind::FunctionExpression | Kind::GeneratorFunction => {
                self.function_value(node, expected)
            }
            Kind::Class => self.class(node, None),
            Kind::Object => self.object(node, expected),
            Kind::Array => self.array(node, expected),
            Kind::SpreadElement => {
                let spread = self.value(node.first());
                self.facts.add(Expr::Spread(spread))
            }
            Kind::ParenthesizedExpression => {
                let inner =
                    node.first().map_or(ExprId::UNKNOWN, |inner| self.value_as(inner, expected));
                self.documented_cast(node).known().unwrap_or(inner)
            }
            Kind::NonNullExpression => self.non_null(node),
            Kind::SequenceExpression | Kind::JsxExpression | Kind::ComputedPropertyName => {
                node.children().fold(ExprId::UNKNOWN, |_, inner| self.value_as(inner, expected))
            }
            Kind::AsExpression | Kind::SatisfiesExpression | Kind::TypeAssertion => self.cast(node),
            Kind::InstantiationExpression => {
                let generic = self.value(node.first());
                self.with_type_arguments(generic, node)
            }
            Kind::SubscriptExpression => self.subscript(node),
            Kind::AssignmentExpression | Kind::AugmentedAssignmentExpression => {
                self.assignment(node)
            }
            Kind::UpdateExpression => {
                node.children().for_each(|operand| self.write(operand));
                self.facts.builtin("Number", &[])
            }
            Kind::UnaryExpression => {
                self.walk(node);
                match node.operator() {
                    "void" => self.facts.nothing(),
                    "typeof" => self.facts.builtin("String", &[]),
                    "!" | "delete" => self.facts.builtin("Boolean", &[]),
                    _ => self.facts.builtin("Number", &[]),
                }
            }
            Kind::BinaryExpression => self.binary(node, expected),
            Kind::TernaryExpression => {
                let condition = node.field(Field::Condition);
                self.value(condition);
                let arms = [(true, Field::Consequence), (false, Field::Alternative)];
                let choices = arms
                    .map(|(holds, arm)| self.assuming(condition, holds, node.field(arm), expected));
                self.facts.either(&choices)
            }
            Kind::AwaitExpression => {
                let awaited = self.value(node.first());
                self.facts.operation(Operator::Await, &[awaited])
            }
            Kind::YieldExpression => {
                let value = self.value(node.first());
                let value = if node.has_token("*") {
                    self.facts.operation(Operator::Element, &[value])
                } else {
                    value
                };
                self.routine.yields.push(value);
                ExprId::UNKNOWN
            }
            Kind::JsxOpeningElement | Kind::JsxSelfClosingElement | Kind::JsxClosingElement => {
                self.tag(node)
            }
            Kind::TypeAnnotation | Kind::TypeArguments | Kind::TypeIdentifier => {
                self.annotation(node)
            }
            // This is also how the code inside a syntax error is reached.
            _ => {
                self.statements(node.children());
                ExprId::UNKNOWN
            }
        }
    }
}

impl Extract<'_> {
    pub fn is_local(&mut self, node: Node<'_>) -> bool {
        node.is(Kind::Identifier) && {
            let name = self.facts.intern(node.text());
            self.facts.local(name).is_some()
        }
    }

    fn identifier(&mut self, node: Node<'_>) -> ExprId {
        if node.text() == "exports" && self.is_exports_object(node) {
            return self.own_exports();
        }
        if let Some(module) = self.inline_import(node) {
            return module;
        }
        if let Some(owner) = self.template_owner.known().filter(|_| !self.is_local(node)) {
            return self.facts.refer_to_member(owner, node, Space::Value, Role::Read);
        }

        let value = self.facts.refer_to_variable(node, Space::Value, Role::Read);
        if matches!(self.facts.expr(value), Expr::Name { .. }) {
            self.facts.narrowed(node.text()).unwrap_or(value)
        } else {
            value
        }
    }

    fn member(&mut self, node: Node<'_>) -> ExprId {
        if self.is_exports_object(node) {
            return self.own_exports();
        }
        let member = self.plain_member(node);
        self.facts.narrowed(node.text()).unwrap_or(member)
    }

    /// A member, with no regard to what tests have shown about it.
    pub fn plain_member(&mut self, node: Node<'_>) -> ExprId {
        let object = self.value(node.field(Field::Object));
        match node.field(Field::Property) {
            Some(name) if name.text() == "constructor" => self.facts.add(Expr::TypeOf(object)),
            Some(name) => self.facts.refer_to_member(object, name, Space::Value, Role::Read),
            None => ExprId::UNKNOWN,
        }
    }

    pub fn literal(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::String if node.text().len() <= MAX_LITERAL_BYTES => {
                self.facts.literal_text(unquoted(node))
            }
            Kind::String => self.facts.builtin("String", &[]),
            // As types, these tell the alternatives of a union apart just as strings do.
            Kind::True | Kind::False => self.facts.literal_text(node.text()),
            Kind::Null | Kind::Undefined => self.facts.nothing(),
            Kind::Regex => self.facts.builtin("RegExp", &[]),
            _ => self.facts.builtin("Number", &[]),
        }
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(list)) =
            (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return self.walk(node);
        };
        if let Some(module) = self.imported_module(node) {
            return match function.kind() {
                Kind::Import => self.facts.builtin("Promise", &[module]),
                _ => self.facts.member(module, WHOLE_EXPORT, Space::Any),
            };
        }
        if function.is(Kind::Super) {
            let base = self.routine.this.base;
            if base.known().is_some() {
                let class = self.facts.add(self.facts.expr(base));
                self.facts.refer_at(function, class, Role::Implicit);
            }
            let base = self.facts.add(self.facts.expr(base));
            return self.invoke(Invocation::Construct, base, list.children());
        }
        if let Some(value) = self.object_plumbing(function, list) {
            return value;
        }
        // The grammar reads `await f<T>(x)` as a call of `await f`.
        let is_awaited = function.is(Kind::AwaitExpression);
        let callee = self.value(if is_awaited { function.first() } else { Some(function) });
        let callee = self.with_type_arguments(callee, node);
        let result = if list.is(Kind::Arguments) {
            let result = self.invoke(Invocation::Call, callee, list.children());
            self.register_call(node, result)
        } else {
            self.walk(list);
            let parts = self.facts.add(Expr::Spread(ExprId::UNKNOWN));
            self.facts.call(callee, &[parts])
        };
        if is_awaited { self.facts.operation(Operator::Await, &[result]) } else { result }
    }

    /// The grammar reads `a - b!` as `(a - b)!`, so what follows belongs to the last operand.
    fn non_null(&mut self, node: Node<'_>) -> ExprId {
        let value = self.value(node.first());
        let is_operation =
            |node: &Node<'_>| matches!(node.kind(), Kind::BinaryExpression | Kind::UnaryExpression);
        let operands = std::iter::successors(node.first(), |outer| {
            outer.last().filter(|_| is_operation(outer))
        });
        match operands.skip(1).last() {
            Some(last) => self.value(Some(last).filter(|&last| is_path(last))),
            None => value,
        }
    }

    fn array(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let expected = expected
            .known()
            .map_or(expected, |expected| self.facts.operation(Operator::Element, &[expected]));
        let mut items = Vec::new();
        for item in node.children() {
            let value = self.value_as(item, expected);
            items.push(match self.facts.expr(value) {
                Expr::Spread(sequence) => self.facts.operation(Operator::Element, &[sequence]),
                _ => value,
            });
        }
        if (2..=MAX_TUPLE_FIELDS).contains(&items.len())
            && node.child(Kind::SpreadElement).is_none()
        {
            return self.facts.tuple(&items);
        }
        let item = self.facts.sample(&items);
        self.facts.builtin("Array", &[item])
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let (first, second) = (node.first(), node.children().nth(1));
        let (operand, annotation) =
            if node.is(Kind::TypeAssertion) { (second, first) } else { (first, second) };
        let target = annotation.map_or(ExprId::UNKNOWN, |annotation| self.annotation(annotation));
        let value = operand.map_or(ExprId::UNKNOWN, |operand| self.value_as(operand, target));
        match target.known() {
            _ if node.is(Kind::SatisfiesExpression) || annotation.is_none() => value,
            Some(target) => self.facts.add(self.facts.expr(target)),
            // A cast to `any` is made to reach what the type hides, so the type is only a hint.
            None => self.facts.inferred(value),
        }
    }

    fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let object = self.value(node.field(Field::Object));
        let Some(index) = node.field(Field::Index) else { return ExprId::UNKNOWN };
        if let Ok(position) = index.text().parse::<u8>() {
            return self.facts.nth(object, position.into());
        }
        self.inspect_selector(index, object);
        let key = if index.is(Kind::String) { self.literal(index) } else { self.value(index) };
        object
            .known()
            .map_or(object, |object| self.facts.operation(Operator::Index, &[object, key]))
    }

    fn binary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        let first = self.value(left);
        if self.template_owner.known().is_some() && node.operator() == "|" {
            return right.map_or(first, |pipe| self.pipe(first, pipe));
        }

        match node.operator() {
            "&&" => self.assuming(left, true, right, expected),
            "||" | "??" => {
                let second =
                    self.assuming(left.filter(|_| node.operator() == "||"), false, right, expected);
                // `options || {}` holds the options, or nothing that matters.
                let is_empty = right.is_some_and(|right| {
                    matches!(right.kind(), Kind::Object | Kind::Array) && right.first().is_none()
                });
                if is_empty { first } else { self.facts.either(&[first, second]) }
            }
            operator => {
                self.value(right);
                let is_test = operator.contains(['=', 'n']) || matches!(operator, "<" | ">");
                let is_text =
                    |it: &Node<'_>| matches!(it.kind(), Kind::String | Kind::TemplateString);
                let result = self.facts.builtin(if is_test { "Boolean" } else { "Number" }, &[]);
                if operator != "+" {
                    return result;
                }

                let joined = self.facts.builtin("String", &[]);
                let is_joined = left.iter().chain(&right).any(is_text);
                if is_joined { joined } else { self.facts.either(&[joined, result]) }
            }
        }
    }

    fn tag(&mut self, node: Node<'_>) -> ExprId {
        // A name in lower case is an element of the platform.
        let is_component = |name: &Node<'_>| {
            name.is(Kind::MemberExpression)
                || name.is(Kind::Identifier) && !name.text().starts_with(char::is_lowercase)
        };
        let name = node.field(Field::Name).filter(is_component);
        let component = self.value(name);
        if node.is(Kind::JsxClosingElement) {
            self.facts.set_role(component, Role::Close);
        } else {
            self.facts.set_role(component, Role::Call);
            self.facts.attribute_to(frameworks::REACT, component);
        }
        self.with_type_arguments(ExprId::UNKNOWN, node);
        let properties = self.facts.parameter_of(component, 0);
        for attribute in node.fields(Field::Attribute) {
            let is_prop = |it: &Node<'_>| {
                it.is(Kind::PropertyIdentifier) && !matches!(it.text(), "key" | "ref")
            };
            if let Some(prop) = attribute.first().filter(is_prop).filter(|_| name.is_some()) {
                let text = self.facts.literal_text(prop.text());
                let member = self.facts.operation(Operator::Prop, &[component, text]);
                self.facts.refer_at(prop, member, Role::Write);
            }

            match attribute
                .first()
                .zip(attribute.children().nth(1))
                .filter(|_| attribute.is(Kind::JsxAttribute))
            {
                Some((name, value)) => {
                    let expected = self.expected_member(properties, name.text());
                    self.value_as(value, expected)
                }
                None => self.walk(attribute),
            };
        }
        ExprId::UNKNOWN
    }

    pub fn expected_member(&mut self, expected: ExprId, name: &str) -> ExprId {
        expected
            .known()
            .map_or(expected, |expected| self.facts.member(expected, name, Space::Value))
    }
}
