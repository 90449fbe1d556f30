//! Statements and their control flow.

use super::variables::Binder;
use super::*;
use crate::lang::common::extractor::{Branches, Extractor, Flow};
use crate::lang::common::narrowing::Narrowing;

impl Extract<'_> {
    pub fn statements<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Flow {
        // Functions are hoisted, so the statements after a `return` still matter.
        nodes.fold(Flow::Continues, |flow, node| {
            Flow::leaves_if((self.statement(node) == Flow::Leaves) | (flow == Flow::Leaves))
        })
    }

    pub fn statement(&mut self, node: Node<'_>) -> Flow {
        match node.kind() {
            Kind::StatementBlock => return self.in_block(|this| this.statements(node.children())),
            Kind::ExpressionStatement => match node.first() {
                Some(inner) if inner.is(Kind::InternalModule) => self.declaration(inner, node),
                inner => _ = self.value(inner),
            },
            Kind::ReturnStatement => {
                if let Some(result) = node.first() {
                    let result = self.value_as(result, self.routine.expected_result);
                    self.routine.returns.push(result);
                }
                return Flow::Leaves;
            }
            Kind::ThrowStatement | Kind::BreakStatement | Kind::ContinueStatement => {
                self.value(node.first().filter(|_| node.is(Kind::ThrowStatement)));
                return Flow::Leaves;
            }
            Kind::IfStatement => return self.conditional(node),
            Kind::SwitchStatement => self.in_block(|this| this.switch(node)),
            Kind::TryStatement => self.attempt(node),
            Kind::ForStatement | Kind::WhileStatement | Kind::DoStatement => {
                self.in_block(|this| this.repeat(node))
            }
            Kind::ForInStatement => self.in_block(|this| this.iterate(node)),
            Kind::ImportStatement => self.import(node),
            Kind::ExportStatement => self.export(node),
            _ => self.declaration(node, node),
        }
        Flow::Continues
    }

    /// `lead` is where the declaration starts, with its `export` or `declare`.
    pub fn declaration(&mut self, node: Node<'_>, lead: Node<'_>) {
        match node.kind() {
            Kind::LexicalDeclaration | Kind::VariableDeclaration | Kind::UsingDeclaration => {
                self.variables(node, lead)
            }
            Kind::FunctionDeclaration
            | Kind::GeneratorFunctionDeclaration
            | Kind::FunctionSignature => {
                self.function_declaration(node, lead);
            }
            Kind::ClassDeclaration | Kind::AbstractClassDeclaration => {
                let name = node.field(Field::Name).map(|name| Naming {
                    name,
                    frame: self.facts.frame,
                    lead,
                    whole: node,
                });
                self.class(node, name);
            }
            Kind::InterfaceDeclaration => self.interface(node, lead),
            Kind::TypeAliasDeclaration => self.type_alias(node, lead),
            Kind::EnumDeclaration => self.enumeration(node, lead),
            Kind::InternalModule | Kind::Module => self.namespace(node, lead),
            Kind::AmbientDeclaration => self.ambient(node, lead),
            Kind::ImportAlias => self.import_alias(node),
            _ => _ = self.value(node),
        }
    }

    fn optional_statement(&mut self, node: Option<Node<'_>>) -> Flow {
        node.map_or(Flow::Continues, |node| self.statement(node))
    }

    fn conditional(&mut self, node: Node<'_>) -> Flow {
        let then = (node.field(Field::Condition), node.field(Field::Consequence));
        let otherwise = (None, node.field(Field::Alternative).and_then(Node::first));
        self.if_chain([then, otherwise], Self::optional_statement)
    }

    fn switch(&mut self, node: Node<'_>) {
        let subject = node.field(Field::Value).map(without_parentheses);
        self.value(subject);
        let (mut branches, mut labels) = (Branches::default(), Vec::new());
        branches.may_skip();
        for case in node.children_in(Field::Body) {
            let label = case.field(Field::Value);
            self.value(label);
            labels.push(label);
            if case.field(Field::Body).is_none() {
                continue;
            }
            let fork = self.facts.fork();
            if let Some((subject, labels)) =
                subject.zip(labels.iter().copied().collect::<Option<Vec<_>>>())
            {
                self.assume_equal(subject, &labels, true);
            }
            if self.statements(case.fields(Field::Body)) == Flow::Leaves {
                labels.clear();
            }
            // A `break` leaves the arm but not the switch.
            branches.end_arm(self.facts, fork, Flow::Continues);
        }
        branches.join(self.facts);
    }

    fn attempt(&mut self, node: Node<'_>) {
        self.optional_statement(node.field(Field::Body));
        if let Some(handler) = node.field(Field::Handler) {
            self.maybe(|this| {
                this.in_block(|this| {
                    this.bind(
                        handler.field(Field::Parameter),
                        ExprId::UNKNOWN,
                        Binder::local(this.facts.frame),
                    );
                    this.optional_statement(handler.field(Field::Body))
                })
            });
        }
        self.optional_statement(
            node.field(Field::Finalizer).and_then(|clause| clause.field(Field::Body)),
        );
    }

    fn repeat(&mut self, node: Node<'_>) {
        self.optional_statement(node.field(Field::Initializer));
        let condition = node.field(Field::Condition);
        self.optional_statement(condition);
        self.maybe(|this| {
            this.assume(condition.filter(|_| !node.is(Kind::DoStatement)), true);
            this.optional_statement(node.field(Field::Body));
            this.value(node.field(Field::Increment));
            Flow::Continues
        });
    }

    fn iterate(&mut self, node: Node<'_>) {
        let sequence = self.value(node.field(Field::Right));
        let item = match (node.has_token("of"), node.has_token("await")) {
            (false, _) => self.facts.builtin("String", &[]),
            (true, false) => self.facts.operation(Operator::Element, &[sequence]),
            (true, true) => {
                let element = self.facts.operation(Operator::Element, &[sequence]);
                self.facts.operation(Operator::Await, &[element])
            }
        };
        let binder = if node.has_token("var") && self.routine.frame != FrameId::FILE {
            Binder::local(self.routine.frame)
        } else if ["var", "let", "const", "using"].iter().any(|keyword| node.has_token(keyword)) {
            Binder::local(self.facts.frame)
        } else {
            Binder::Assignment
        };
        self.bind(node.field(Field::Left), item, binder);
        self.maybe(|this| {
            this.optional_statement(node.field(Field::Body));
            Flow::Continues
        });
    }
}
