//! Statements, branches, and the smart casts that their conditions prove.

use super::*;
use crate::facts::Expr;
use crate::lang::common::extractor::Extractor;
use crate::lang::common::narrowing::{Assumption, Condition, Narrowing};

/// Nobody tests the type of a longer chain of properties.
const MAX_PATH_BYTES: usize = 120;

/// The standard library's functions that return only if their argument is true.
const ASSERTING: [&str; 3] = ["require", "check", "assertTrue"];

/// The standard library's functions that never return.
const FAILING: [&str; 4] = ["error", "fail", "TODO", "exitProcess"];

/// What a variable held before any smart cast.
pub fn uncast(facts: &Builder, mut value: ExprId) -> ExprId {
    while let Expr::Operation { operator, operands } = facts.expr(value)
        && operator == Operator::Cast
    {
        value = facts.items(operands)[0];
    }
    value
}

fn leaves(node: Option<Node<'_>>) -> bool {
    node.is_some_and(|node| match node.kind() {
        Kind::JumpExpression => true,
        Kind::ControlStructureBody | Kind::Statements => leaves(node.last()),
        Kind::CallExpression => node.first().is_some_and(|callee| FAILING.contains(&callee.text())),
        _ => false,
    })
}

fn is_path(node: Node<'_>) -> bool {
    let is_of_path = |character: char| character.is_alphanumeric() || "_.?@".contains(character);
    node.text().len() <= MAX_PATH_BYTES && node.text().chars().all(is_of_path)
}

impl Narrowing for Extract<'_> {
    fn condition(node: Node<'_>) -> Condition<'_, Kind> {
        match node.kind() {
            Kind::ParenthesizedExpression => Condition::Parenthesized(node.first()),
            Kind::PrefixExpression if node.has_token("!") => Condition::Not(node.first()),
            Kind::ConjunctionExpression => Condition::And([node.first(), node.last()]),
            Kind::DisjunctionExpression => Condition::Or([node.first(), node.last()]),
            _ => Condition::Test,
        }
    }

    fn assume_test(&mut self, test: Node<'_>, assumption: Assumption) {
        if test.is(Kind::CheckExpression)
            && test.has_token("is")
            && let Some(subject) = test.first()
        {
            self.assume_type(subject, test, assumption.holds);
        }
    }
}

impl Extract<'_> {
    /// Reads anything that is not a plain expression.
    pub fn control(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            Kind::Statements | Kind::ControlStructureBody => {
                let (last, mut value) = (node.last(), None);
                for each in node.children() {
                    value = Some(self.value_as(
                        each,
                        if Some(each) == last { expected } else { ExprId::UNKNOWN },
                    ));
                }
                if let Some(value) = value {
                    return value;
                }
            }
            Kind::IfExpression => return self.conditional(node, expected),
            Kind::WhenExpression => return self.branch(|this| this.when(node, expected)),
            Kind::TryExpression => return self.attempt(node, expected),
            Kind::ElvisExpression => {
                let values =
                    node.children().map(|side| self.branch(|this| this.value_as(side, expected)));
                let values: Vec<_> = values.collect();
                return self.facts.one_of(&values);
            }
            Kind::ConjunctionExpression | Kind::DisjunctionExpression => {
                self.branch(|this| this.junction(node, node.kind()));
                return self.facts.builtin("boolean", &[]);
            }
            Kind::JumpExpression => {
                let wanted = if node.has_token("return") { self.returns } else { ExprId::UNKNOWN };
                self.value_expecting(node.last(), wanted);
                return self.facts.nothing();
            }
            Kind::PropertyDeclaration | Kind::DestructuringDeclaration => self.local(node),
            Kind::FunctionDeclaration => self.function(node),
            Kind::ClassDeclaration | Kind::ObjectDeclaration => self.class(node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::ForStatement => self.branch(|this| this.for_each(node)),
            Kind::WhileStatement => self.branch(|this| {
                this.value(node.first());
                this.assume(node.first(), true);
                this.value(node.child(Kind::ControlStructureBody));
            }),
            Kind::DoWhileStatement => _ = self.branch(|this| this.walk(node)),
            Kind::Annotation => self.annotation(node),
            _ => return self.walk(node),
        }
        self.facts.builtin("void", &[])
    }

    /// Runs `read` in a block, with which its smart casts end.
    pub fn branch<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.inside(self.facts.within, read)
    }

    pub fn local(&mut self, node: Node<'_>) {
        self.annotations(node);
        let variable = node.child(Kind::VariableDeclaration);
        let declared = self.declared_type(variable);
        let initial = self.initial_value(node, declared);
        variable
            .or(node.child(Kind::MultiVariableDeclaration))
            .into_iter()
            .for_each(|it| _ = self.bind(it, initial));
    }

    /// Declares a variable, or those that take a value apart. Returns the declared type.
    pub fn bind(&mut self, pattern: Node<'_>, value: ExprId) -> ExprId {
        if pattern.is(Kind::MultiVariableDeclaration) {
            for (number, part) in (1..).zip(pattern.children()) {
                let number = self.facts.literal_text(&format!("{number}"));
                let component = self.facts.operation(Operator::Component, &[value, number]);
                self.bind(part, component);
            }
            return ExprId::UNKNOWN;
        }
        let declared = self.declared_type(pattern);
        self.facts.declare(
            pattern.child(Kind::SimpleIdentifier).map_or("", name_of),
            declared,
            value,
        );
        declared
    }

    fn for_each(&mut self, node: Node<'_>) {
        self.annotations(node);
        let mut parts = node.children().filter(|part| !part.is(Kind::Annotation));
        let (pattern, sequence) = (parts.next(), self.value(parts.next()));
        let element = self.facts.operation(Operator::Element, &[sequence]);
        pattern.into_iter().for_each(|pattern| _ = self.bind(pattern, element));
        self.values(parts);
    }

    fn attempt(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut values = Vec::new();
        for part in node.children() {
            let value = self.branch(|this| match part.kind() {
                Kind::CatchBlock => {
                    this.annotations(part);
                    this.bind(part, ExprId::UNKNOWN);
                    this.value_expecting(part.child(Kind::Statements), expected)
                }
                _ => this.value_as(part, expected),
            });
            values.extend(Some(value).filter(|_| !part.is(Kind::FinallyBlock)));
        }
        self.facts.one_of(&values)
    }

    fn conditional(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let condition = node.field(Field::Condition);
        self.value(condition);
        let arms =
            [(node.field(Field::Consequence), true), (node.field(Field::Alternative), false)];
        let values = arms.map(|(arm, truth)| {
            self.branch(|this| {
                this.assume(condition, truth);
                this.value_expecting(arm, expected)
            })
        });
        for (_, truth) in arms.into_iter().filter(|&(arm, _)| leaves(arm)) {
            self.assume(condition, !truth);
        }
        if arms[1].0.is_some() {
            self.facts.one_of(&values)
        } else {
            self.facts.builtin("void", &[])
        }
    }

    fn when(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = node.child(Kind::WhenSubject).and_then(|subject| {
            let value = self.value(subject.last());
            let Some(variable) = subject.child(Kind::VariableDeclaration) else {
                return subject.last();
            };
            self.bind(variable, value);
            variable.first()
        });
        let mut values = Vec::new();
        for entry in node.children_of(Kind::WhenEntry) {
            let conditions: Vec<_> =
                entry.children_of(Kind::WhenCondition).filter_map(Node::first).collect();
            self.values(conditions.iter().copied());
            let guard = entry.child(Kind::GuardCondition).and_then(Node::first);
            values.push(self.branch(|this| {
                if let [only] = conditions[..] {
                    this.assume_entry(subject, only, true);
                }
                this.value(guard);
                this.assume(guard, true);
                this.value_expecting(entry.child(Kind::ControlStructureBody), expected)
            }));
            if guard.is_none() {
                conditions
                    .into_iter()
                    .for_each(|condition| self.assume_entry(subject, condition, false));
            }
        }
        self.facts.one_of(&values)
    }

    fn assume_entry(&mut self, subject: Option<Node<'_>>, condition: Node<'_>, truth: bool) {
        match subject {
            Some(subject) if condition.is(Kind::TypeTest) => {
                self.assume_type(subject, condition, truth)
            }
            Some(_) => {}
            None => self.assume(Some(condition), truth),
        }
    }

    /// Each operand of `&&` or `||` is read with what those before it have shown.
    fn junction(&mut self, node: Node<'_>, kind: Kind) {
        if node.is(kind) {
            node.children().for_each(|operand| self.junction(operand, kind));
        } else {
            self.value(node);
            self.assume(Some(node), kind == Kind::ConjunctionExpression);
        }
    }

    fn assume_type(&mut self, subject: Node<'_>, test: Node<'_>, truth: bool) {
        if test.has_token("!") != truth && is_path(subject) {
            let (value, to) = (self.value(subject), self.declared_type(test));
            self.cast(subject, value, to);
        }
    }

    pub fn assume_contract(&mut self, function: &str, suffix: Node<'_>) {
        if ASSERTING.contains(&function) {
            self.assume(
                suffix.child(Kind::ValueArguments).and_then(Node::first).and_then(Node::last),
                true,
            );
        }
    }

    /// Notes that `subject`, which holds `value`, is also a `to` from here on.
    pub fn cast(&mut self, subject: Node<'_>, value: ExprId, to: ExprId) {
        let path = match subject.kind() {
            Kind::ThisExpression => self.receiver_of(subject).map(|receiver| receiver.path.clone()),
            _ => is_path(subject).then(|| subject.text().replace('?', "")),
        };
        if let Some(path) = path {
            let both = self.facts.operation(Operator::Cast, &[value, to]);
            self.facts.narrow(&path, both);
        }
    }

    /// What is known of a property that is not a local, or else its `value`.
    pub fn after_casts(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        if !is_path(node) || self.local_named(node.text()).is_some() {
            return value;
        }
        self.facts.narrowed(&node.text().replace('?', "")).unwrap_or(value)
    }

    pub fn forget_casts(&mut self, target: Node<'_>, held: ExprId) {
        let declared = uncast(self.facts, held);
        if declared != held {
            self.facts.narrow(target.text(), declared);
        }
    }
}
