//! Expressions, lowered to what their types depend on.

use super::*;
use crate::facts::{Calculation, Expr, Role, Space};
use crate::lang::common::extractor::{Extractor, Invocation};

/// All arms of a conditional have one type, and this many of them will show it.
const SAMPLED_ARMS: usize = 4;

impl Extractor for Extract<'_> {
    type Kind = Kind;

    fn facts(&mut self) -> &mut Builder {
        self.facts
    }

    fn placeholder(&mut self, argument: Node<'_>) -> Option<ExprId> {
        match argument.kind() {
            Kind::ClosureExpression => {
                Some(self.facts.closure_shape(closure_parameters(argument).count()))
            }
            Kind::ReferenceExpression => self.placeholder(argument.field(Field::Value)?),
            _ => argument
                .field(Field::Function)
                .is_some_and(takes_type_from_context)
                .then_some(ExprId::UNKNOWN),
        }
    }

    fn value_as(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::ScopedIdentifier | Kind::GenericFunction => {
                self.named_value(node, Space::Value)
            }
            Kind::FieldExpression => self.field(node, Role::Read),
            Kind::CallExpression => self.call(node, expected),
            Kind::MacroInvocation => self.macro_call(node),
            Kind::StructExpression => self.struct_literal(node),
            Kind::ClosureExpression => self.closure(node, node.field(Field::Body), expected),
            // The grammar reads `|it| _ = f(it)` as an assignment to `|it| _`.
            Kind::AssignmentExpression
                if let Some(left) =
                    node.field(Field::Left).filter(|it| it.is(Kind::ClosureExpression)) =>
            {
                self.closure(left, node.field(Field::Right), expected)
            }
            Kind::Block => self.in_block(|this| this.statements(node, expected)),
            Kind::ParenthesizedExpression
            | Kind::UnsafeBlock
            | Kind::ConstBlock
            | Kind::ElseClause
            | Kind::ReferenceExpression => {
                node.last().map_or(ExprId::UNKNOWN, |inner| self.value_as(inner, expected))
            }
            Kind::AsyncBlock => {
                let output = self.returning(ExprId::UNKNOWN, node.last());
                self.future(output)
            }
            Kind::IfExpression => {
                let consequence = self.in_block(|this| {
                    this.value(node.field(Field::Condition));
                    node.field(Field::Consequence).map(|block| this.value_as(block, expected))
                });
                let alternative =
                    node.field(Field::Alternative).map(|block| self.value_as(block, expected));
                self.common([consequence, alternative].into_iter().flatten().collect())
            }
            Kind::MatchExpression => self.match_expression(node, expected),
            Kind::WhileExpression => self.in_block(|this| this.walk(node)),
            Kind::LoopExpression => {
                let outer = std::mem::take(&mut self.breaks);
                self.value(node.field(Field::Body));
                let breaks = std::mem::replace(&mut self.breaks, outer);
                self.common(breaks)
            }
            Kind::ForExpression => {
                let element = self.operation(Operator::Element, node.field(Field::Value));
                let element = self.facts.inferred(element);
                self.in_block(|this| {
                    this.pattern(node.field(Field::Pattern), element);
                    this.value(node.field(Field::Body));
                });
                ExprId::UNKNOWN
            }
            Kind::LetCondition => {
                let value = self.value(node.field(Field::Value));
                let value = self.facts.inferred(value);
                self.pattern(node.field(Field::Pattern), value);
                ExprId::UNKNOWN
            }
            Kind::BreakExpression => {
                let value = self.value(node.last());
                self.breaks.extend(value.known().filter(|_| node.child(Kind::Label).is_none()));
                ExprId::UNKNOWN
            }
            Kind::ReturnExpression => {
                node.first().map(|value| self.value_as(value, self.result));
                ExprId::UNKNOWN
            }
            Kind::AssignmentExpression | Kind::CompoundAssignmentExpr => self.assignment(node),
            Kind::AwaitExpression => self.operation(Operator::Await, node.first()),
            Kind::TryExpression => self.operation(Operator::Try, node.first()),
            Kind::UnaryExpression => match node.first() {
                // `self` is nearly always a reference, which is already erased.
                Some(operand) if node.operator() == "*" && operand.text() != "self" => {
                    self.operation(Operator::Deref, Some(operand))
                }
                operand => self.value(operand),
            },
            Kind::BinaryExpression => {
                let left = self.value(node.field(Field::Left));
                self.value(node.field(Field::Right));
                match node.operator() {
                    "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => {
                        self.facts.builtin("bool", &[])
                    }
                    operator => {
                        let calculation = Calculation::of_sign(operator);
                        left.known().map_or(left, |left| self.facts.operation(calculation, &[left]))
                    }
                }
            }
            Kind::IndexExpression => {
                let operands = self.values(node.children());
                self.facts.operation(Operator::Index, &operands)
            }
            Kind::RangeExpression => {
                let bounds = self.values(node.children());
                let bound = self.common(bounds);
                self.facts.builtin("Range", &[bound])
            }
            Kind::TypeCastExpression => {
                let (value, target) =
                    (self.value(node.field(Field::Value)), self.declared(node.field(Field::Type)));
                self.facts.operation(Operator::Cast, &[target, value])
            }
            Kind::TupleExpression | Kind::UnitExpression => {
                let parts = self.values(elements(node));
                self.facts.tuple(&parts)
            }
            Kind::ArrayExpression => {
                let items =
                    self.values(elements(node).filter(|item| !item.is_field(Field::Length)));
                self.value(node.field(Field::Length));
                let element = self.common(items);
                self.facts.builtin("array", &[element])
            }
            Kind::StringLiteral | Kind::RawStringLiteral if node.text().starts_with('b') => {
                let byte = self.facts.builtin("u8", &[]);
                self.facts.builtin("array", &[byte])
            }
            Kind::StringLiteral | Kind::RawStringLiteral => self.facts.builtin("str", &[]),
            Kind::BooleanLiteral => self.facts.builtin("bool", &[]),
            Kind::CharLiteral => {
                self.facts.builtin(if node.text().starts_with('b') { "u8" } else { "char" }, &[])
            }
            Kind::IntegerLiteral | Kind::FloatLiteral => match node.text().rfind(['u', 'i']) {
                Some(suffix) => self.facts.builtin(&node.text()[suffix..], &[]),
                None => self.opaque(),
            },
            Kind::Label | Kind::Lifetime | Kind::AttributeItem | Kind::EmptyStatement => {
                ExprId::UNKNOWN
            }
            Kind::TypeIdentifier | Kind::ScopedTypeIdentifier | Kind::GenericType => {
                self.declared(node)
            }
            _ if node.text() == "self" => {
                let name = self.facts.intern("self");
                self.facts.local(name).unwrap_or(ExprId::UNKNOWN)
            }
            // What the parser could not place may hold whole items.
            _ => {
                self.statements(node, ExprId::UNKNOWN);
                ExprId::UNKNOWN
            }
        }
    }
}

impl Extract<'_> {
    /// A value of which it is only known that its type is not the repository's.
    pub fn opaque(&mut self) -> ExprId {
        self.facts.add(Expr::Builtin(crate::facts::NameId::NONE))
    }

    fn operation(&mut self, operator: Operator, operand: Option<Node<'_>>) -> ExprId {
        let operand = self.value(operand);
        operand.known().map_or(operand, |operand| self.facts.operation(operator, &[operand]))
    }

    /// The one type of several values, each of which may show only a part of it.
    pub fn common(&mut self, mut values: Vec<ExprId>) -> ExprId {
        values.retain(|value| value.known().is_some());
        match values[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.facts.operation(Operator::Merge, &values[..values.len().min(SAMPLED_ARMS)]),
        }
    }

    /// A local, or the item that a path names.
    fn callable(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match node.kind() {
            Kind::Identifier if node.text() != "Self" => {
                self.facts.refer_to_variable(node, space, Role::Read)
            }
            Kind::Identifier | Kind::ScopedIdentifier => self.path(node, space, Role::Read),
            Kind::GenericFunction => {
                let generic =
                    node.first().map_or(ExprId::UNKNOWN, |generic| self.callable(generic, space));
                let arguments = self.type_arguments(node);
                self.facts.apply(generic, &arguments)
            }
            Kind::FieldExpression => {
                match node.field(Field::Field).filter(|name| !name.is(Kind::IntegerLiteral)) {
                    Some(name) => {
                        let receiver = self.value(node.field(Field::Value));
                        self.facts.refer_to_member(receiver, name, Space::Call, Role::Call)
                    }
                    None => self.value(node),
                }
            }
            _ => self.value(node),
        }
    }

    pub fn named_value(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let named = self.callable(node, space);
        // The name of a unit struct is also its value.
        if is_capitalised(last_name(node).text()) {
            self.facts.operation(Operator::Value, &[named])
        } else {
            named
        }
    }

    fn field(&mut self, node: Node<'_>, role: Role) -> ExprId {
        let whole = self.value(node.field(Field::Value));
        match node.field(Field::Field) {
            Some(number) if number.is(Kind::IntegerLiteral) => self.position(whole, number.text()),
            Some(name) => self.facts.refer_to_member(whole, name, Space::Value, role),
            None => ExprId::UNKNOWN,
        }
    }

    fn call(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let Some(function) = node.field(Field::Function) else { return self.walk(node) };
        let callee = match function.field(Field::Path).filter(|_| takes_type_from_context(function))
        {
            Some(path) => {
                let viewed = self.declared_trait(path);
                let qualifier = self.viewed_as(expected, viewed);
                self.facts.refer_to_member(qualifier, last_name(function), Space::Call, Role::Call)
            }
            None => self.callable(function, Space::Call),
        };
        let applied = self.facts.expr(callee);
        let call = self.invoke(
            Invocation::Call,
            callee,
            node.field(Field::Arguments).into_iter().flat_map(elements),
        );
        let method = last_name(function);
        match (method.field(Field::Field).map(Node::text), applied, self.facts.expr(call)) {
            // These make the type that they are given, even of an iterator that we know nothing about.
            (Some("collect"), Expr::Apply { generic, arguments }, _) => {
                let (wanted, items) =
                    (self.facts.items(arguments)[0], self.facts.call(generic, &[]));
                self.facts.operation(Operator::Complete, &[wanted, items])
            }
            (
                Some("push" | "push_back" | "push_front" | "insert"),
                _,
                Expr::Call { arguments, .. },
            ) => {
                if let Some(local) =
                    method.field(Field::Value).filter(|receiver| receiver.is(Kind::Identifier))
                {
                    let given = self.facts.items(arguments).to_vec();
                    self.learn(local, Operator::Fill, &given);
                }
                call
            }
            _ => call,
        }
    }

    fn declared_trait(&mut self, path: Node<'_>) -> ExprId {
        let named = self.path(path, Space::Type, Role::Type);
        self.facts.instance(named)
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some(left) = node.field(Field::Left) else { return self.walk(node) };
        let place = match left.kind() {
            Kind::FieldExpression => self.field(left, Role::Write),
            Kind::Identifier => self.facts.refer_to_variable(left, Space::Value, Role::Write),
            _ => self.value(left),
        };
        let value =
            node.field(Field::Right).map_or(ExprId::UNKNOWN, |right| self.value_as(right, place));
        if left.is(Kind::Identifier) && node.is(Kind::AssignmentExpression) {
            self.learn(left, Operator::Merge, &[value]);
        }
        ExprId::UNKNOWN
    }

    fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let named = node
            .field(Field::Name)
            .map_or(ExprId::UNKNOWN, |path| self.path(path, Space::Type, Role::Call));
        let fields = self.facts.operation(Operator::Fields, &[named]);
        let mut operands = vec![fields];
        for part in node.children_in(Field::Body) {
            let (name, value) = match part.kind() {
                Kind::FieldInitializer => (part.field(Field::Field), part.field(Field::Value)),
                Kind::ShorthandFieldInitializer => {
                    part.last().into_iter().for_each(|name| self.facts.entry_shorthand(name));
                    (part.last(), part.last())
                }
                Kind::BaseFieldInitializer => (None, part.first()),
                _ => continue,
            };
            let name = name.filter(|name| !name.is(Kind::IntegerLiteral));
            let expected = name.map_or(fields, |name| {
                self.facts.refer_to_member(fields, name, Space::Value, Role::Write)
            });
            let value = value.map_or(ExprId::UNKNOWN, |value| self.value_as(value, expected));
            operands.extend(
                name.filter(|_| value.known().is_some())
                    .map(|name| self.facts.named(name.text(), value)),
            );
        }
        self.facts.operation(Operator::Literal, &operands)
    }

    fn closure(&mut self, node: Node<'_>, body: Option<Node<'_>>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let mut parameters = Vec::new();
            for (index, parameter) in closure_parameters(node).enumerate() {
                let is_typed = parameter.is(Kind::Parameter);
                let declared = this.declared(parameter.field(Field::Type).filter(|_| is_typed));
                let value = declared.known().unwrap_or_else(|| {
                    let passed = this.facts.parameter_of(expected, index);
                    passed.known().map_or(passed, |passed| {
                        this.facts.operation(Operator::Parameter, &[passed])
                    })
                });
                this.pattern(
                    if is_typed { parameter.field(Field::Pattern) } else { Some(parameter) },
                    value,
                );
                parameters.push(declared);
            }
            let declared = this.declared(node.field(Field::ReturnType));
            let mut result = this.returning(declared, body);
            if node.has_token("async") {
                result = this.future(result);
            }
            this.facts.function(&parameters, declared.known().unwrap_or(result))
        })
    }

    /// Reads a body that `return` leaves.
    fn returning(&mut self, result: ExprId, body: Option<Node<'_>>) -> ExprId {
        let outer = std::mem::replace(&mut self.result, result);
        let value = body.map_or(ExprId::UNKNOWN, |body| self.value_as(body, result));
        self.result = outer;
        value
    }

    fn match_expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = self.value(node.field(Field::Value));
        let subject = self.facts.inferred(subject);
        let arm = |arm: Node<'_>| {
            if !arm.is(Kind::MatchArm) {
                return self.value(arm);
            }
            self.in_block(|this| {
                let pattern = arm.field(Field::Pattern);
                this.pattern(pattern, subject);
                this.value(pattern.and_then(|pattern| pattern.field(Field::Condition)));
                arm.field(Field::Value)
                    .map_or(ExprId::UNKNOWN, |value| this.value_as(value, expected))
            })
        };
        let arms = node.children_in(Field::Body).map(arm).collect();
        self.common(arms)
    }
}

fn closure_parameters<'t>(closure: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    closure.field(Field::Parameters).into_iter().flat_map(elements)
}

/// Whether a callee names only a standard trait, so that the type wanted of its result picks the `impl`.
fn takes_type_from_context(callee: Node<'_>) -> bool {
    let named = |path| {
        matches!(
            last_name(path).text(),
            "Default" | "From" | "TryFrom" | "FromStr" | "FromIterator"
        )
    };
    callee.is(Kind::ScopedIdentifier) && callee.field(Field::Path).is_some_and(named)
}
