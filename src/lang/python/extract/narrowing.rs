//! What `isinstance` and `match` show about a variable.

use super::statements::Assigned;
use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::common::extractor::{Branches, Extractor};

/// In a long chain of `elif`, only the first conditions are held against the later arms.
const MAX_EARLIER_CONDITIONS: usize = 4;

impl Extract<'_> {
    /// Goes on as if `condition`, which has been read already, came out as `holds`.
    pub fn assume(&mut self, condition: Option<Node<'_>>, holds: bool) {
        let Some(condition) = condition else { return };
        match condition.kind() {
            Kind::ParenthesizedExpression => self.assume(condition.first(), holds),
            Kind::NotOperator => self.assume(condition.first(), !holds),
            Kind::BooleanOperator if condition.has_token("and") == holds => {
                condition.children().for_each(|part| self.assume(Some(part), holds))
            }
            Kind::Call if holds => {
                let mut arguments = condition.children_in(Field::Arguments);
                let (Some(subject), Some(class)) =
                    (arguments.next().filter(|subject| is_path(*subject)), arguments.next())
                else {
                    return;
                };
                let test = last_name(condition);
                if matches!(test, "isinstance" | "issubclass")
                    && class
                        .descendants()
                        .all(|part| !matches!(part.kind(), Kind::Lambda | Kind::Call))
                {
                    let to = self.annotation(class);
                    let to =
                        if test == "issubclass" { self.facts.add(Expr::TypeOf(to)) } else { to };
                    self.narrow(subject, to);
                }
            }
            _ => {}
        }
    }

    pub fn assume_none(&mut self, conditions: &[Node<'_>]) {
        conditions
            .iter()
            .take(MAX_EARLIER_CONDITIONS)
            .for_each(|&condition| self.assume(Some(condition), false));
    }

    /// The value of `node` where `condition` came out as `holds`.
    pub fn assuming(
        &mut self,
        condition: Option<Node<'_>>,
        holds: bool,
        node: Option<Node<'_>>,
    ) -> ExprId {
        let fork = self.facts.fork();
        self.assume(condition, holds);
        let assumed = fork..self.facts.fork();
        let value = self.value(node);
        self.facts.forget(assumed);
        value
    }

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
