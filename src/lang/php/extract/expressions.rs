//! Expressions.

use super::callables::plain_text;
use super::types::{is_name, last_segment};
use super::*;
use crate::facts::{Expr, Role};
use crate::lang::common::extractor::{Extractor, Invocation, MAX_LITERAL_BYTES};
use crate::lang::common::narrowing::Narrowing;

/// A literal with more entries is a collection of like things, not a record.
const MAX_RECORD_ENTRIES: usize = 8;

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        use Kind::*;
        match node.kind() {
            VariableName => self.variable(node.text()),
            Name | QualifiedName | RelativeName => self.named(node, CONSTANT, Role::Read),
            Null | Boolean | Integer | Float => self.nothing,
            String | EncapsedString => self.string(node),
            ParenthesizedExpression | ErrorSuppressionExpression | ByRef => {
                self.value_expecting(node.first(), expected)
            }
            Argument => {
                let value = self.value_expecting(node.last(), expected);
                node.field(Field::Name)
                    .map_or(value, |name| self.facts.keyword(name.text(), name.position(), value))
            }
            VariadicUnpacking => {
                let items = self.value(node.first());
                self.facts.add(Expr::Spread(items))
            }
            MemberAccessExpression
            | NullsafeMemberAccessExpression
            | ScopedPropertyAccessExpression => {
                let value = self.member_access(node, Space::Value, Role::Read);
                self.as_narrowed(node, value)
            }
            MemberCallExpression | NullsafeMemberCallExpression | ScopedCallExpression => {
                self.routing(node, |this| this.method_call(node))
            }
            IncludeExpression
            | IncludeOnceExpression
            | RequireExpression
            | RequireOnceExpression => {
                self.register_include(node);
                self.walk(node)
            }
            FunctionCallExpression => self.function_call(node),
            ClassConstantAccessExpression => self.class_constant(node),
            ObjectCreationExpression => self.creation(node),
            AnonymousFunction | ArrowFunction => self.closure(node, expected),
            AssignmentExpression
            | ReferenceAssignmentExpression
            | AugmentedAssignmentExpression => self.assignment(node),
            UpdateExpression => {
                node.children().for_each(|target| _ = self.written(target));
                self.nothing
            }
            BinaryExpression => self.binary(node),
            ConditionalExpression => {
                let condition = node.field(Field::Condition);
                let tested = self.value(condition);
                let then = node.field(Field::Body).map_or(tested, |then| {
                    self.assuming(condition, true, Some(then), ExprId::UNKNOWN)
                });
                let otherwise = self.assuming(
                    condition,
                    false,
                    node.field(Field::Alternative),
                    ExprId::UNKNOWN,
                );
                self.facts.either(&[then, otherwise])
            }
            MatchExpression => self.match_expression(node),
            ArrayCreationExpression => self.array(node),
            SubscriptExpression => {
                let container = self.value(node.first());
                let key = node.children().nth(1).map_or(ExprId::UNKNOWN, |key| self.key(key));
                container
                    .known()
                    .map_or(container, |_| self.facts.operation(Operator::Index, &[container, key]))
            }
            CloneExpression => {
                let operands = self.values(node.field(Field::Arguments).unwrap_or(node).children());
                operands.first().copied().unwrap_or_default()
            }
            CastExpression => {
                let value = self.value(node.field(Field::Value));
                let element = self.facts.operation(Operator::Element, &[value]);
                match node.field(Field::Type).map_or("", Node::text) {
                    "array" => self.array_of(element),
                    "object" => ExprId::UNKNOWN,
                    _ => self.nothing,
                }
            }
            YieldExpression => {
                let item = match node.child(ArrayElementInitializer) {
                    Some(entry) => self.values(entry.children()).pop().unwrap_or_default(),
                    None => {
                        let inner = self.value(node.first());
                        self.facts.operation(Operator::Element, &[inner])
                    }
                };
                self.routine.yielded.push(item);
                ExprId::UNKNOWN
            }
            ThrowExpression | UnaryOpExpression => {
                self.walk(node);
                self.nothing
            }
            _ => {
                self.statement(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        let closure = argument
            .last()
            .filter(|last| matches!(last.kind(), Kind::AnonymousFunction | Kind::ArrowFunction))?;
        let shape = self.facts.closure_shape(closure.children_in(Field::Parameters).count());
        Some(argument.field(Field::Name).map_or(shape, |name| self.facts.named(name.text(), shape)))
    }
}

impl Extract<'_> {
    /// The member in `$a->b`, `$a->b()`, `A::$b` or `A::b()`.
    pub fn member_access(&mut self, node: Node<'_>, space: Space, role: Role) -> ExprId {
        let receiver = match node.field(Field::Scope) {
            Some(class) => self.class_named(class),
            None => self.value(node.field(Field::Object)),
        };
        let written = node.field(Field::Name);
        let name = match written {
            Some(name)
                if node.is(Kind::ScopedPropertyAccessExpression) && name.is(Kind::VariableName) =>
            {
                name.first()
            }
            // In `$a->{B}`, the name is the value of a constant.
            _ => written.filter(|name| name.is(Kind::Name) && !node.has_token("{")),
        };
        match name {
            Some(name) => self.facts.refer_to_member(receiver, name, space, role),
            None => {
                self.value(written);
                ExprId::UNKNOWN
            }
        }
    }

    fn method_call(&mut self, node: Node<'_>) -> ExprId {
        let callee = self.member_access(node, Space::Call, Role::Read);
        let result = self.call(callee, node);
        self.assertion(node.field(Field::Name).map_or("", Node::text), node);
        let result = self.register_call(node, result);
        self.as_narrowed(node, result)
    }

    /// `f(...)` calls nothing: it is the function as a value.
    fn call(&mut self, callee: ExprId, node: Node<'_>) -> ExprId {
        let arguments = node.children_in(Field::Arguments);
        if arguments.clone().any(|argument| argument.is(Kind::VariadicPlaceholder)) {
            return self.facts.inferred(callee);
        }
        self.invoke(Invocation::Call, callee, arguments)
    }

    fn function_call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field(Field::Function) else { return self.walk(node) };
        if !is_name(function) {
            let callee = self.value(function);
            return self.call(callee, node);
        }
        let (name, mut arguments) =
            (last_segment(function).text(), node.children_in(Field::Arguments).map(Node::last));
        if name == "define"
            && let Some(constant) = arguments.next().flatten().and_then(callables::identifier_in)
        {
            self.defined_constant(node, constant, arguments.next().flatten());
            return self.nothing;
        }
        let callee = self.named(function, Space::Call, Role::Read);
        let result = self.call(callee, node);
        self.functions_in_strings(node, result);
        self.assertion(name, node);
        self.register_call(node, result)
    }

    fn class_constant(&mut self, node: Node<'_>) -> ExprId {
        let (Some(holder), Some(name)) = (node.first(), node.children().nth(1)) else {
            return self.walk(node);
        };
        let class = self.class_named(holder);
        if name.first().is_some() || node.has_token("{") {
            self.walk(name)
        } else if !name.text().eq_ignore_ascii_case("class") {
            self.facts.refer_to_member(class, name, CONSTANT, Role::Read)
        } else if is_name(holder) || holder.is(Kind::RelativeScope) {
            class
        } else {
            self.facts.add(Expr::TypeOf(class))
        }
    }

    fn creation(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.first() else { return ExprId::UNKNOWN };
        if written.is(Kind::AnonymousClass) {
            return self.anonymous_class(written);
        }
        let arguments = node.child(Kind::Arguments).into_iter().flat_map(Node::children);
        let Some(class) =
            self.class.id.some().filter(|_| matches!(written.text(), "self" | "static"))
        else {
            let class = self.class_named(written);
            return self.invoke(Invocation::Construct, class, arguments);
        };
        let own = self.facts.add(Expr::Symbol(class));
        self.facts.refer_at(written, own, Role::Implicit);
        self.invoke(Invocation::Construct, own, arguments);
        self.relative_object(written.text()).unwrap_or_default()
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        let first = self.value(left);
        match node.operator() {
            "&&" | "and" => _ = self.assuming(left, true, right, ExprId::UNKNOWN),
            "||" | "or" => _ = self.assuming(left, false, right, ExprId::UNKNOWN),
            "instanceof" => _ = right.map(|class| self.class_named(class)),
            // The sum of two arrays holds what either does.
            "??" | "+" => {
                let second = self.value(right);
                return self.facts.either(&[first, second]);
            }
            "|>" => {
                let function = self.value(right);
                return self.facts.call(function, &[first]);
            }
            _ => _ = self.value(right),
        }
        self.nothing
    }

    fn match_expression(&mut self, node: Node<'_>) -> ExprId {
        let subject = node.field(Field::Condition);
        self.value(subject);
        let tests_truth = subject.is_some_and(|subject| subject.text() == "(true)");
        let mut results = Vec::new();
        for arm in node.children_in(Field::Body) {
            let labels = arm.children_in(Field::ConditionalExpressions);
            let is_one_test = self.values(labels.clone()).len() == 1 && tests_truth;
            let test = labels.last().filter(|_| is_one_test);
            results.push(self.assuming(
                test,
                true,
                arm.field(Field::ReturnExpression),
                ExprId::UNKNOWN,
            ));
        }
        self.facts.sample(&results)
    }

    /// The key of an array's entry, which is a text if it is written out.
    pub fn key(&mut self, node: Node<'_>) -> ExprId {
        let value = self.value(node);
        let written = if node.is(Kind::Integer) { Some(node.text()) } else { plain_text(node) };
        written
            .filter(|text| text.len() <= MAX_LITERAL_BYTES)
            .map_or(value, |text| self.facts.literal_text(text))
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let (mut items, mut entries) = (Vec::new(), Some(Vec::new()));
        for entry in node.children() {
            let key = entry.first().filter(|_| entry.has_token("=>")).map(|key| self.key(key));
            let item = self.value(entry.last());
            let (item, entry) = match (key.map(|key| self.facts.expr(key)), self.facts.expr(item)) {
                (_, Expr::Spread(inner)) => {
                    (self.facts.operation(Operator::Element, &[inner]), None)
                }
                (Some(Expr::Text(name)), _) => {
                    (item, Some(self.facts.add(Expr::Named { name, value: item })))
                }
                (key, _) => (item, key.is_none().then_some(item)),
            };
            items.push(item);
            entries = entries.filter(|entries| entries.len() < MAX_RECORD_ENTRIES).zip(entry).map(
                |(mut entries, entry)| {
                    entries.push(entry);
                    entries
                },
            );
        }
        if let Some(callable) = self.callable_array(node, &items) {
            return callable;
        }
        match entries {
            _ if items.iter().all(|&item| item == self.nothing) => self.array_of(self.nothing),
            Some(entries) => self.facts.tuple(&entries),
            None => {
                let item = self.facts.sample(&items);
                self.array_of(item)
            }
        }
    }
}
