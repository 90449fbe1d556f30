//! Statements that declare locals, and `switch`.

use super::types::is_type;
use super::*;
use crate::facts::{Role, Space};
use crate::lang::common::extractor::Extractor;

/// Whether a condition may bind a pattern's variable when it is false, for the code after its statement.
fn binds_when_false(condition: Option<Node<'_>>) -> bool {
    condition.into_iter().flat_map(Node::descendants).any(|part| {
        let operand = part.first().and_then(Node::first).filter(|_| part.is(Kind::UnaryExpression));
        operand.is_some_and(|operand| {
            matches!(operand.kind(), Kind::InstanceofExpression | Kind::BinaryExpression)
        })
    })
}

impl Extract<'_> {
    /// Reads anything that is not an expression.
    pub fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::ClassDeclaration
            | Kind::InterfaceDeclaration
            | Kind::EnumDeclaration
            | Kind::RecordDeclaration
            | Kind::AnnotationTypeDeclaration => self.type_declaration(node),
            Kind::IfStatement | Kind::WhileStatement
                if binds_when_false(node.field(Field::Condition)) =>
            {
                self.walk(node);
            }
            Kind::IfStatement => {
                self.in_block(|this| {
                    this.values(node.children().filter(|part| !part.is_field(Field::Alternative)))
                });
                self.value(node.field(Field::Alternative));
            }
            Kind::Block
            | Kind::ConstructorBody
            | Kind::ForStatement
            | Kind::WhileStatement
            | Kind::CatchClause => {
                self.in_block(|this| this.walk(node));
            }
            Kind::TryWithResourcesStatement => {
                self.in_block(|this| this.values(node.children().take(2)));
                self.values(node.children().skip(2));
            }
            Kind::LocalVariableDeclaration => {
                self.annotations(node);
                let written = self.of_type(node.field(Field::Type));
                node.fields(Field::Declarator)
                    .for_each(|declarator| self.local(declarator, written));
            }
            Kind::Resource if node.field(Field::Name).is_some() => {
                let written = self.of_type(node.field(Field::Type));
                self.local(node, written);
            }
            Kind::CatchFormalParameter => {
                self.annotations(node);
                let caught =
                    self.values(node.child(Kind::CatchType).into_iter().flat_map(Node::children));
                let common = self.facts.one_of(&caught);
                self.local(node, common);
            }
            Kind::EnhancedForStatement => self.for_each(node),
            Kind::TypePattern | Kind::RecordPattern => self.pattern(node, ExprId::UNKNOWN),
            Kind::ReturnStatement => {
                let value = node.first().map(|value| self.value_as(value, self.returns.expected));
                self.returns.values.extend(value);
            }
            Kind::YieldStatement => self.yield_value(node.first()),
            Kind::LabeledStatement => _ = self.values(node.children().skip(1)),
            Kind::BreakStatement | Kind::ContinueStatement => {}
            Kind::Annotation | Kind::MarkerAnnotation => _ = self.annotation(node),
            _ => _ = self.walk(node),
        }
    }

    fn local(&mut self, declarator: Node<'_>, written: ExprId) {
        let Some(name) = declarator.field(Field::Name) else { return };
        let declared = self.with_dimensions(written, declarator);
        let initial = self.value_expecting(declarator.field(Field::Value), declared);
        self.facts.declare(name.text(), declared, initial);
    }

    fn for_each(&mut self, node: Node<'_>) {
        self.annotations(node);
        let written = self.of_type(node.field(Field::Type));
        let declared = self.with_dimensions(written, node);
        let sequence = self.value(node.field(Field::Value));
        let element = self.facts.operation(Operator::Element, &[sequence]);
        self.in_block(|this| {
            this.facts.declare(node.field(Field::Name).map_or("", Node::text), declared, element);
            this.value(node.field(Field::Body));
        });
    }

    /// Declares the variables of a pattern that is matched against `subject`.
    pub fn pattern(&mut self, node: Node<'_>, subject: ExprId) {
        if let Some(components) = node.child(Kind::RecordPatternBody) {
            let class = node.first().map_or(ExprId::UNKNOWN, |name| self.class_named(name));
            let record = self.facts.instance(class);
            for (index, component) in components.children().enumerate() {
                let position = self.facts.literal_text(&index.to_string());
                let part = self.facts.operation(Operator::Component, &[record, position]);
                self.pattern(component, part);
            }
        } else if matches!(node.kind(), Kind::TypePattern | Kind::RecordPatternComponent) {
            let declared = self.of_type(node.children().find(|&part| is_type(part)));
            self.facts.declare(
                node.child(Kind::Identifier).map_or("", Node::text),
                declared,
                subject,
            );
        }
    }

    fn yield_value(&mut self, node: Option<Node<'_>>) {
        let value = self.value_expecting(node, self.yields.expected);
        self.yields.values.push(value);
    }

    pub fn switch(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = self.value(node.field(Field::Condition));
        let outer = std::mem::replace(&mut self.yields, Exits::expecting(expected));
        self.in_block(|this| {
            for arm in node.children_in(Field::Body) {
                // The groups of an old-style `switch` share their locals.
                if arm.is(Kind::SwitchRule) {
                    this.in_block(|this| this.arm(arm, subject));
                } else {
                    this.arm(arm, subject);
                }
            }
        });
        let yielded = std::mem::replace(&mut self.yields, outer).values;
        self.facts.one_of(&yielded)
    }

    fn arm(&mut self, arm: Node<'_>, subject: ExprId) {
        for part in arm.children() {
            match part.kind() {
                Kind::SwitchLabel => part.children().for_each(|label| self.label(label, subject)),
                Kind::ExpressionStatement if arm.is(Kind::SwitchRule) => {
                    self.yield_value(part.first())
                }
                _ => _ = self.value(part),
            }
        }
    }

    /// A bare name is a constant of the subject's enumeration, if the subject is one.
    fn label(&mut self, label: Node<'_>, subject: ExprId) {
        if !label.is(Kind::Identifier) || label.text() == "default" {
            self.value(label);
            return;
        }
        let name = self.facts.intern(label.text());
        if self.facts.local(name).is_none() {
            let in_frame = self.facts.name(label.text(), Space::Value);
            let constant = self.facts.operation(Operator::Case, &[subject, in_frame]);
            self.facts.refer_at(label, constant, Role::Read);
        }
    }
}
