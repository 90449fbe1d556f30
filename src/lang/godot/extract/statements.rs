//! Statements, and what their conditions show about variables.

use super::*;
use crate::facts::{Expr, Role};
use crate::lang::common::extractor::{Branches, Extractor, Flow};
use crate::lang::common::narrowing::{Assumption, Condition, Narrowing};

impl Extract<'_> {
    pub fn block(&mut self, body: Option<Node<'_>>) -> Flow {
        let statements = body.into_iter().flat_map(Node::children);
        self.in_block(|this| {
            statements.fold(Flow::Continues, |_, statement| this.statement(statement))
        })
    }

    fn statement(&mut self, node: Node<'_>) -> Flow {
        match node.kind() {
            Kind::VariableStatement | Kind::ConstStatement => {
                let (declared, initial) = self.declaration(node);
                self.facts.declare(
                    node.field(Field::Name).map_or("", Node::text),
                    declared,
                    initial,
                );
            }
            Kind::IfStatement => return self.conditional(node),
            Kind::MatchStatement => self.match_statement(node),
            Kind::ForStatement | Kind::WhileStatement => {
                self.maybe(|this| this.in_block(|this| this.repetition(node)))
            }
            Kind::ReturnStatement => {
                let value = node.first().map(|value| self.value(value));
                self.returned.extend(value);
                return Flow::Leaves;
            }
            Kind::BreakStatement | Kind::ContinueStatement => return Flow::Leaves,
            _ => _ = self.value(node),
        }
        Flow::Continues
    }

    fn repetition(&mut self, node: Node<'_>) -> Flow {
        self.value(node.field(Field::Condition));
        if let Some(variable) = node.field(Field::Left) {
            let (declared, sequence) =
                (self.annotation(node.field(Field::Type)), self.value(node.field(Field::Right)));
            let element = self.facts.operation(Operator::Element, &[sequence]);
            self.facts.declare(variable.text(), declared, element);
        }
        self.block(node.field(Field::Body));
        Flow::Continues
    }

    fn conditional(&mut self, node: Node<'_>) -> Flow {
        let arms = std::iter::once(node).chain(node.fields(Field::Alternative));
        self.if_chain(arms.map(|arm| (arm.field(Field::Condition), arm)), |this, arm| {
            this.block(arm.field(Field::Body))
        })
    }

    fn match_statement(&mut self, node: Node<'_>) {
        self.value(node.field(Field::Value));
        let mut branches = Branches::default();
        for section in
            node.children_in(Field::Body).filter(|section| section.is(Kind::PatternSection))
        {
            let fork = self.facts.fork();
            let flow = self.in_block(|this| {
                this.values(
                    section
                        .children()
                        .filter(|part| !part.is_field(Field::Body) && part.text() != "_"),
                );
                this.block(section.field(Field::Body))
            });
            branches.end_arm(self.facts, fork, flow);
        }
        branches.may_skip();
        branches.join(self.facts);
    }

    pub fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (target, value) = (node.field(Field::Left), self.value(node.field(Field::Right)));
        let name = target.filter(|target| target.is(Kind::Identifier) && node.is(Kind::Assignment));
        if !name.is_some_and(|name| self.facts.assign(name.text(), value)) {
            let written = self.value(target);
            self.facts.set_role(written, Role::Write);
            // What a method assigns to an untyped variable of its own script is one more value for it.
            let members = self.facts.symbol(self.class).members;
            let own = name.and_then(|name| self.facts.defined_in(members, name.text()));
            if let Some(id) = own.filter(|&id| !self.facts.symbol(id).kind.is_callable()) {
                self.facts.widen(id, value);
            }
        }
        ExprId::UNKNOWN
    }
}

impl Narrowing for Extract<'_> {
    fn condition(node: Node<'_>) -> Condition<'_, Kind> {
        let operands = || [node.field(Field::Left), node.field(Field::Right)];
        match (node.kind(), node.operator()) {
            (Kind::ParenthesizedExpression, _) => Condition::Parenthesized(node.first()),
            (Kind::UnaryOperator, "not" | "!") => Condition::Not(node.first()),
            (Kind::BinaryOperator, "and" | "&&") => Condition::And(operands()),
            (Kind::BinaryOperator, "or" | "||") => Condition::Or(operands()),
            _ => Condition::Test,
        }
    }

    /// Takes in what `x is T` shows about a local.
    fn assume_test(&mut self, test: Node<'_>, assumption: Assumption) {
        let is_type_test = test.is(Kind::BinaryOperator) && test.operator() == "is";
        if !is_type_test || assumption.holds == test.has_token("not") {
            return;
        }
        let Some(subject) = test.field(Field::Left).filter(|it| it.is(Kind::Identifier)) else {
            return;
        };

        let name = self.facts.intern(subject.text());
        if let Some(value) = self.facts.local(name) {
            let to = self.annotation(test.field(Field::Right));
            let narrowed = self.facts.add(Expr::Narrowed { value, to });
            self.facts.narrow(subject.text(), narrowed);
        }
    }
}
