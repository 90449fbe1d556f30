//! Statements. A variable keeps the type that it was declared with, so control flow does not matter.

use super::*;
use crate::facts::Role;
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    pub fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::PackageClause => self.package(node),
            Kind::ImportDeclaration => self.imports(node),
            Kind::TypeDeclaration => self.type_declaration(node),
            Kind::ConstDeclaration | Kind::VarDeclaration => self.variables(node),
            Kind::Block
            | Kind::IfStatement
            | Kind::ForStatement
            | Kind::ExpressionSwitchStatement
            | Kind::ExpressionCase
            | Kind::DefaultCase
            | Kind::CommunicationCase => _ = self.in_block(|this| this.walk(node)),
            Kind::TypeSwitchStatement => self.in_block(|this| this.type_switch(node)),
            Kind::ShortVarDeclaration | Kind::AssignmentStatement | Kind::ReceiveStatement => {
                let values = self.assigned_values(
                    node.field(Field::Right),
                    node.children_in(Field::Left).count(),
                );
                self.bind(node, &values);
            }
            Kind::RangeClause => {
                let sequence = self.value(node.field(Field::Right));
                let values = [Operator::Key, Operator::Element]
                    .map(|part| self.facts.operation(part, &[sequence]));
                self.bind(node, &values);
            }
            Kind::IncStatement | Kind::DecStatement => _ = self.named(node.first(), Role::Write),
            _ => _ = self.walk(node),
        }
    }

    /// Reads the right side of an assignment, and returns what it gives to each of `count` targets.
    pub fn assigned_values(&mut self, right: Option<Node<'_>>, count: usize) -> Vec<ExprId> {
        let Some(right) = right else { return Vec::new() };
        let only = if right.is(Kind::ExpressionList) {
            right.first().filter(|_| right.children().count() == 1)
        } else {
            Some(right)
        };
        let Some(mut only) = only else { return self.values(right.children()) };
        while let Some(inner) = only.first().filter(|_| only.is(Kind::ParenthesizedExpression)) {
            only = inner;
        }
        let value = self.value(only);
        match only.kind() {
            _ if count <= 1 => vec![value],
            Kind::IndexExpression | Kind::TypeAssertionExpression | Kind::UnaryExpression => {
                vec![value, self.facts.builtin("bool", &[])]
            }
            _ => (0..count).map(|index| self.facts.nth(value, index)).collect(),
        }
    }

    fn bind(&mut self, statement: Node<'_>, values: &[ExprId]) {
        let declares = statement.has_token(":=");
        for (index, target) in statement.children_in(Field::Left).enumerate() {
            if !declares {
                self.named(target, Role::Write);
            } else if !self.facts.has_local(self.facts.frame, target.text()) {
                self.facts.declare(
                    target.text(),
                    ExprId::UNKNOWN,
                    values.get(index).copied().unwrap_or(ExprId::UNKNOWN),
                );
            }
        }
    }

    /// The variable has a clause's type where that lists exactly one, and the subject's elsewhere.
    fn type_switch(&mut self, node: Node<'_>) {
        self.value(node.field(Field::Initializer));
        let subject = self.value(node.field(Field::Value));
        let variable = node.children_in(Field::Alias).next();
        for clause in node
            .children()
            .filter(|child| matches!(child.kind(), Kind::TypeCase | Kind::DefaultCase))
        {
            let listed = || clause.children().filter(|child| child.is_field(Field::Type));
            let types: Vec<_> = listed().map(|written| self.typed(written)).collect();
            let declared = match types[..] {
                [only] if listed().all(|written| written.text() != "nil") => only,
                _ => subject,
            };
            self.in_block(|this| {
                if let Some(variable) = variable {
                    this.facts.declare(variable.text(), declared, ExprId::UNKNOWN);
                }
                this.values(clause.children().filter(|child| !child.is_field(Field::Type)));
            });
        }
    }
}
