//! Statements, and the ways that control takes through them.

use super::*;
use crate::lang::common::extractor::{Branches, Extractor, Flow};
use crate::lang::common::narrowing::Narrowing;

impl Extract<'_> {
    /// Reads the children of a node as statements.
    pub fn block(&mut self, node: Node<'_>) -> Flow {
        let (mut flow, mut since) = (Flow::Continues, node.position().line);
        let first = self.routine.assigned.len();
        for statement in node.children().filter(|child| !child.is_field(Field::Value)) {
            if matches!(statement.kind(), Kind::BreakStatement | Kind::ContinueStatement) {
                let Routine { assigned, escaped, .. } = &mut self.routine;
                escaped.extend(assigned.drain(first.min(assigned.len())..));
            }
            self.take_hints(since, statement);
            if self.statement(statement) == Flow::Leaves {
                flow = Flow::Leaves;
            }
            self.routine.hinted.clear();
            since = statement.lines().1;
        }
        flow
    }

    fn body(&mut self, holder: Node<'_>) -> Flow {
        self.routine.hinted.clear();
        let flows: Vec<_> = holder.fields(Field::Body).map(|body| self.statement(body)).collect();
        Flow::leaves_if(flows.contains(&Flow::Leaves))
    }

    /// Reads anything that is not an expression.
    pub fn statement(&mut self, node: Node<'_>) -> Flow {
        match node.kind() {
            Kind::CompoundStatement | Kind::ColonBlock => return self.block(node),
            Kind::IfStatement => return self.conditional(node),
            Kind::TryStatement => return self.attempt(node),
            Kind::ExpressionStatement => {
                self.value(node.first());
                return Flow::leaves_if(node.first().is_some_and(|inner| {
                    let called = inner.field(Field::Function).unwrap_or(inner);
                    inner.is(Kind::ThrowExpression) || matches!(called.text(), "die" | "exit")
                }));
            }
            Kind::ReturnStatement => {
                let value = node.first().map_or(self.nothing, |value| self.value(value));
                self.routine.returned.push(value);
                return Flow::Leaves;
            }
            Kind::ExitStatement => {
                self.walk(node);
                return Flow::Leaves;
            }
            Kind::BreakStatement | Kind::ContinueStatement | Kind::GotoStatement => {
                return Flow::Leaves;
            }
            Kind::NamespaceDefinition => self.namespace_definition(node),
            Kind::NamespaceUseDeclaration => self.imports(node),
            Kind::ClassDeclaration
            | Kind::InterfaceDeclaration
            | Kind::TraitDeclaration
            | Kind::EnumDeclaration => {
                self.class_declaration(node);
            }
            Kind::FunctionDefinition => self.function_declaration(node),
            Kind::ConstDeclaration => self.constants(node, self.namespace),
            Kind::ForeachStatement => self.for_each(node),
            Kind::WhileStatement | Kind::ForStatement => {
                self.values(
                    node.children().filter(|part| {
                        !part.is_field(Field::Body) && !part.is_field(Field::Update)
                    }),
                );
                self.repeatedly(|this| {
                    this.assume(node.field(Field::Condition), true);
                    this.body(node);
                    this.value(node.field(Field::Update));
                });
            }
            Kind::DoStatement => {
                self.body(node);
                self.value(node.field(Field::Condition));
            }
            Kind::SwitchStatement => self.repeatedly(|this| this.switch(node)),
            Kind::GlobalDeclaration => {
                node.children().for_each(|name| self.bind(name, ExprId::UNKNOWN))
            }
            Kind::StaticVariableDeclaration => {
                let initial = self.value(node.field(Field::Value));
                node.fields(Field::Name).for_each(|name| self.bind(name, initial));
            }
            Kind::DeclareStatement => _ = self.block(node),
            Kind::NamedLabelStatement => {}
            _ => _ = self.walk(node),
        }
        Flow::Continues
    }

    /// Reads a loop or a `switch`. What it assigns before a `break` is still there after it.
    fn repeatedly(&mut self, read: impl FnOnce(&mut Self)) {
        let first = self.routine.escaped.len();
        self.maybe(|this| {
            read(this);
            Flow::Continues
        });
        for (name, value) in self.routine.escaped.split_off(first) {
            let current = self.variable(&name);
            let either = self.facts.either(&[current, value]);
            self.set_variable(&name, either);
        }
    }

    fn conditional(&mut self, node: Node<'_>) -> Flow {
        let arms = std::iter::once(node).chain(node.fields(Field::Alternative));
        self.if_chain(arms.map(|arm| (arm.field(Field::Condition), arm)), Self::body)
    }

    fn switch(&mut self, node: Node<'_>) {
        let subject = node.field(Field::Condition);
        self.value(subject);
        let tests_truth = subject.is_some_and(|subject| subject.text() == "(true)");
        let (mut branches, mut is_entered_from_above) = (Branches::default(), false);
        branches.may_skip();
        for case in node
            .children_in(Field::Body)
            .filter(|case| matches!(case.kind(), Kind::CaseStatement | Kind::DefaultStatement))
        {
            let (fork, label) = (self.facts.fork(), case.field(Field::Value));
            self.value(label);
            self.assume(label.filter(|_| tests_truth && !is_entered_from_above), true);
            is_entered_from_above = self.block(case) == Flow::Continues;
            branches.end_arm(self.facts, fork, Flow::Continues);
        }
        branches.join(self.facts);
    }

    fn attempt(&mut self, node: Node<'_>) -> Flow {
        let mut branches = Branches::default();
        for arm in std::iter::once(node).chain(node.children_of(Kind::CatchClause)) {
            let (fork, caught) = (self.facts.fork(), self.of_type(arm.field(Field::Type)));
            arm.fields(Field::Name).for_each(|name| self.set_variable(name.text(), caught));
            let flow = self.body(arm);
            branches.end_arm(self.facts, fork, flow);
        }
        let flow = branches.join(self.facts);
        node.children_of(Kind::FinallyClause).for_each(|last| _ = self.body(last));
        flow
    }

    fn for_each(&mut self, node: Node<'_>) {
        let mut head = node.children().filter(|part| !part.is_field(Field::Body));
        let sequence = self.value(head.next());
        let element = self.facts.operation(Operator::Element, &[sequence]);
        self.repeatedly(|this| {
            let target = head.next();
            let pair = target.filter(|target| target.is(Kind::Pair));
            pair.and_then(Node::first).into_iter().for_each(|key| this.bind(key, ExprId::UNKNOWN));
            pair.and_then(Node::last)
                .or(target)
                .into_iter()
                .for_each(|item| this.bind(item, element));
            this.body(node);
        });
    }
}
