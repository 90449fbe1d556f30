//! What `isinstance` and `match` show about a variable.

use super::statements::Assigned;
use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Branches, Extractor};
use crate::lang::common::narrowing::{Assumption, Condition, Narrowing};

impl Narrowing for Extract<'_> {
    fn condition(node: Node<'_>) -> Condition<'_, Kind> {
        let operands = || [node.field(Field::Left), node.field(Field::Right)];
        match node.kind() {
            Kind::ParenthesizedExpression => Condition::Parenthesized(node.first()),
            Kind::NotOperator => Condition::Not(node.first()),
            Kind::BooleanOperator if node.has_token("and") => Condition::And(operands()),
            Kind::BooleanOperator => Condition::Or(operands()),
            _ => Condition::Test,
        }
    }

    fn assume_test(&mut self, test: Node<'_>, assumption: Assumption) {
        if !assumption.holds || !test.is(Kind::Call) {
            return;
        }
        let function = last_name(test);
        if !matches!(function, "isinstance" | "issubclass") {
            return;
        }

        let mut arguments = test.children_in(Field::Arguments);
        let (Some(subject), Some(class)) = (arguments.next(), arguments.next()) else { return };
        let is_computed =
            class.descendants().any(|part| matches!(part.kind(), Kind::Lambda | Kind::Call));
        if !is_path(subject) || is_computed {
            return;
        }

        let object = self.annotation(class);
        let to =
            if function == "issubclass" { self.facts.add(Expr::TypeOf(object)) } else { object };
        self.narrow(subject, to);
    }
}

impl Extract<'_> {
    fn narrow(&mut self, subject: Node<'_>, to: ExprId) {
        let value = self.value(subject);
        let narrowed = self.facts.add(Expr::Narrowed { value, to });
        self.facts.narrow(subject.text(), narrowed);
    }

    pub fn pattern_match(&mut self, node: Node<'_>) {
        let subjects = self.values(node.fields(Field::Subject));
        let subject = if let [only] = subjects[..] { only } else { self.facts.tuple(&subjects) };
        let mut branches = Branches::default();
        branches.may_skip();
        for case in node.children_in(Field::Body).filter(|case| case.is(Kind::CaseClause)) {
            let fork = self.facts.fork();
            let matched: Vec<_> = case
                .children_of(Kind::CasePattern)
                .map(|pattern| self.pattern(pattern, subject))
                .collect();
            let path =
                node.field(Field::Subject).filter(|path| is_path(*path) && subjects.len() == 1);
            if let (Some(path), &[to]) = (path, &matched[..])
                && to != subject
            {
                self.narrow(path, to);
            }
            let guard = case.field(Field::Guard).and_then(Node::first);
            self.value(guard);
            self.assume(guard, true);
            let flow = self.block(case.field(Field::Consequence));
            branches.end_arm(self.facts, fork, flow);
        }
        branches.join(self.facts);
    }

    /// Binds the captures of a pattern, and returns what is known of a value that matched it.
    fn pattern(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        let mut children = node.children();
        match node.kind() {
            Kind::CasePattern => {
                children.next().map_or(subject, |inner| self.pattern(inner, subject))
            }
            Kind::DottedName if children.clone().count() > 1 => {
                self.dotted(node, Role::Read);
                subject
            }
            Kind::DottedName | Kind::SplatPattern => {
                self.bind(
                    node.first(),
                    Assigned::new(
                        node,
                        if node.is(Kind::DottedName) { subject } else { ExprId::UNKNOWN },
                    ),
                );
                subject
            }
            Kind::AsPattern => {
                let matched = children.next().map_or(subject, |inner| self.pattern(inner, subject));
                self.bind(children.last(), Assigned::new(node, matched));
                matched
            }
            Kind::UnionPattern => {
                let choices: Vec<_> =
                    children.map(|choice| self.pattern(choice, subject)).collect();
                self.facts.either(&choices)
            }
            Kind::ClassPattern => {
                let class =
                    children.next().map_or(ExprId::UNKNOWN, |name| self.dotted(name, Role::Type));
                let object = self.facts.instance(class);
                for argument in children {
                    let is_keyword =
                        argument.descendants().take(3).any(|part| part.is(Kind::KeywordPattern));
                    self.pattern(argument, if is_keyword { object } else { ExprId::UNKNOWN });
                }
                object
            }
            Kind::KeywordPattern => {
                let field = children.next().map_or(ExprId::UNKNOWN, |name| {
                    self.facts.refer_to_member(subject, name, Space::Value, Role::Read)
                });
                children.next().map_or(field, |inner| self.pattern(inner, field))
            }
            Kind::ListPattern | Kind::TuplePattern | Kind::DictPattern => {
                for (index, part) in children.enumerate() {
                    let item = if node.is(Kind::DictPattern) {
                        ExprId::UNKNOWN
                    } else {
                        self.facts.nth(subject, index)
                    };
                    self.pattern(part, item);
                }
                subject
            }
            _ => subject,
        }
    }

    fn dotted(&mut self, node: Node<'_>, role: Role) -> ExprId {
        let mut names = node.children();
        let first = names.next().map_or(ExprId::UNKNOWN, |first| {
            self.facts.refer_to_variable(first, Space::Value, role)
        });
        names.fold(first, |object, name| {
            self.facts.refer_to_member(object, name, Space::Value, role)
        })
    }
}

/// Whether this is `a` or `a.b.c`, which can be read again with no effect.
fn is_path(node: Node<'_>) -> bool {
    node.descendants()
        .all(|part| part.is_token() || matches!(part.kind(), Kind::Identifier | Kind::Attribute))
}
