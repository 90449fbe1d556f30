//! Patterns, and the statements that bind them.

use super::*;
use crate::facts::{Role, Space};
use crate::lang::common::extractor::Extractor;

impl Extract<'_> {
    pub fn let_declaration(&mut self, node: Node<'_>) {
        let (written, initialiser) = (node.field(Field::Type), node.field(Field::Value));
        let declared = self.declared(written);
        let initial = initialiser.map_or(ExprId::UNKNOWN, |value| self.value_as(value, declared));
        self.value(node.field(Field::Alternative));
        let value = match written {
            Some(written) if has_holes(written) => {
                self.facts.operation(Operator::Complete, &[declared, initial])
            }
            Some(_) => declared,
            None => self.facts.inferred(initial),
        };
        if written.is_none_or(has_holes) && initialiser.is_some_and(may_be_empty) {
            self.untyped.insert(value);
        }
        self.pattern(node.field(Field::Pattern), value);
    }

    /// Binds the variables of a pattern that matches `value`.
    pub fn pattern<'t>(&mut self, node: impl Into<Option<Node<'t>>>, value: ExprId) {
        let Some(node) = node.into() else { return };
        match node.kind() {
            Kind::Identifier if !is_capitalised(node.text()) => {
                self.facts.declare(node.text(), value, ExprId::UNKNOWN)
            }
            Kind::Identifier | Kind::ScopedIdentifier => {
                self.path(node, Space::Value, Role::Read);
            }
            Kind::RangePattern | Kind::ConstBlock => drop(self.walk(node)),
            Kind::MacroInvocation => drop(self.value(node)),
            Kind::TuplePattern if !node.has_token(",") && elements(node).count() == 1 => {
                self.pattern(node.first(), value)
            }
            Kind::TuplePattern => self.positions(elements(node), value),
            Kind::TupleStructPattern => {
                let fields = self.fields_of(node, Space::Call, value);
                self.positions(elements(node).skip(1), fields);
            }
            Kind::StructPattern => {
                let fields = self.fields_of(node, Space::Type, value);
                for field in node.children_of(Kind::FieldPattern) {
                    let Some(name) = field.field(Field::Name) else { continue };
                    let value = self.facts.refer_to_member(fields, name, Space::Value, Role::Read);
                    match field.has_token(":") {
                        true => self.pattern(field.field(Field::Pattern), value),
                        false => {
                            let binding_mode = (field.text().len() - name.text().len()) as u32;
                            let form = crate::facts::Abbreviation::ENTRY;
                            self.facts.shorthand(
                                name.text(),
                                name.position(),
                                [binding_mode, 0],
                                form,
                            );
                            self.facts.declare(name.text(), value, ExprId::UNKNOWN)
                        }
                    }
                }
            }
            Kind::SlicePattern => {
                let element = self.facts.operation(Operator::Element, &[value]);
                for part in node.children() {
                    self.pattern(
                        part,
                        if part.child(Kind::RemainingFieldPattern).is_some() {
                            value
                        } else {
                            element
                        },
                    );
                }
            }
            // `&`, `mut`, `ref`, `@` and `|` hand the same value on.
            _ => node
                .children()
                .filter(|part| !part.is_field(Field::Condition))
                .for_each(|part| self.pattern(part, value)),
        }
    }

    /// `value` as the struct or the variant that a pattern names.
    fn fields_of(&mut self, pattern: Node<'_>, space: Space, value: ExprId) -> ExprId {
        let named = pattern
            .field(Field::Type)
            .map_or(ExprId::UNKNOWN, |path| self.path(path, space, Role::Read));
        self.facts.operation(Operator::Fields, &[named, value])
    }

    fn positions<'t>(&mut self, parts: impl Iterator<Item = Node<'t>> + Clone, whole: ExprId) {
        let (count, mut from_end) = (parts.clone().count() as isize, false);
        for (index, part) in (0..).zip(parts) {
            from_end |= part.is(Kind::RemainingFieldPattern);
            let value =
                self.position(whole, &(if from_end { index - count } else { index }).to_string());
            self.pattern(part, value);
        }
    }

    /// A numbered field. A negative number counts from the end.
    pub fn position(&mut self, whole: ExprId, number: &str) -> ExprId {
        whole.known().map_or(whole, |whole| {
            let number = self.facts.literal_text(number);
            self.facts.operation(Operator::Position, &[whole, number])
        })
    }

    /// Lets a statement that puts `given` into a local tell what its initialiser left open.
    pub fn learn(&mut self, local: Node<'_>, operator: Operator, given: &[ExprId]) {
        let name = self.facts.intern(local.text());
        let Some(held) = self.facts.local(name) else { return };
        if given.iter().all(|value| value.known().is_some())
            && (held.known().is_none() || self.untyped.remove(&held))
        {
            let value = self.facts.operation(operator, &[&[held], given].concat());
            let value = self.facts.inferred(value);
            self.facts.narrow(local.text(), value);
        }
    }
}

fn has_holes(written: Node<'_>) -> bool {
    written.descendants().any(|part| part.text() == "_")
}

/// Whether an initialiser may say nothing of the type's arguments.
fn may_be_empty(initialiser: Node<'_>) -> bool {
    match initialiser.field(Field::Function) {
        Some(callee) => matches!(last_name(callee).text(), "new" | "default" | "with_capacity"),
        None => matches!(initialiser.text(), "None" | "vec![]"),
    }
}
