//! Patterns and deconstruction.

use super::*;
use crate::facts::Space;
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    /// Reads a pattern that is matched against `subject`, and declares its variables.
    pub fn pattern(&mut self, node: Node<'_>, subject: ExprId) {
        match node.kind() {
            Kind::AndPattern
            | Kind::OrPattern
            | Kind::NegatedPattern
            | Kind::ParenthesizedPattern
            | Kind::SlicePattern
            | Kind::ConstantPattern
            | Kind::TypePattern => node.children().for_each(|part| self.pattern(part, subject)),
            Kind::DeclarationPattern
            | Kind::VarPattern
            | Kind::RecursivePattern
            | Kind::ListPattern => {
                self.declaration(node, subject);
            }
            // A bare name is a type or a constant, and never any other member of that name.
            Kind::Identifier if self.local(node).is_none() => {
                let meanings =
                    [Space::Type, Space::Value].map(|space| self.facts.name(node.text(), space));
                let either = self.facts.operation(Operator::TypeOrConstant, &meanings);
                self.facts.refer_at(node, either, Role::Type);
            }
            _ => _ = self.value(node),
        }
    }

    /// A type with what may follow it: a name, names in parentheses, or inner patterns.
    pub fn declaration(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        let declared = self.of_type(node.field(Field::Type));
        let matched = declared.known().unwrap_or(subject);
        for part in node.children().filter(|part| !part.is_field(Field::Type)) {
            match part.kind() {
                Kind::Identifier => self.declare(part, declared, subject),
                Kind::ParenthesizedVariableDesignation => self.designation(part, matched),
                Kind::PositionalPatternClause | Kind::PropertyPatternClause => {
                    self.subpatterns(part, matched)
                }
                _ if node.is(Kind::ListPattern) && !part.is(Kind::SlicePattern) => {
                    let element = self.facts.operation(Operator::Element, &[matched]);
                    self.pattern(part, element);
                }
                _ => self.pattern(part, matched),
            }
        }
        declared
    }

    fn designation(&mut self, node: Node<'_>, whole: ExprId) {
        for (index, name) in node.children().enumerate() {
            let part = self.part(whole, index);
            if name.is(Kind::Identifier) {
                self.declare(name, ExprId::UNKNOWN, part)
            } else {
                self.designation(name, part)
            }
        }
    }

    fn subpatterns(&mut self, clause: Node<'_>, whole: ExprId) {
        for (index, subpattern) in clause.children().enumerate() {
            let path = subpattern
                .first()
                .filter(|_| subpattern.has_token(":") && clause.is(Kind::PropertyPatternClause));
            let part = match path {
                Some(path) => {
                    let names = path.descendants().filter(|name| name.is(Kind::Identifier));
                    names.fold(whole, |outer, name| {
                        self.simple_name(Some(outer), name, Space::Value, Role::Read)
                    })
                }
                None => self.part(whole, index),
            };
            subpattern.last().into_iter().for_each(|pattern| self.pattern(pattern, part));
        }
    }

    /// One of the values that `whole` deconstructs into.
    pub fn part(&mut self, whole: ExprId, index: usize) -> ExprId {
        let Some(whole) = whole.known() else { return whole };
        let parts = self.facts.operation(Operator::Deconstruct, &[whole]);
        self.facts.nth(parts, index)
    }

    pub fn switch_expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = self.value(node.first());
        let results = node.children().skip(1).map(|arm| {
            self.in_block(|this| {
                arm.children()
                    .filter(|&part| Some(part) != arm.last())
                    .for_each(|part| this.pattern(part, subject));
                this.value_expecting(arm.last(), expected)
            })
        });
        let results: Vec<_> = results.collect();
        self.facts.one_of(&results)
    }
}
