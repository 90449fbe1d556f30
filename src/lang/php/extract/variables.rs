//! Variables and assignments. A variable belongs to its whole function, and has no type but that of
//! its last value.

use super::docs::Doc;
use super::*;
use crate::facts::{Position, Role};
use crate::lang::common::extractor::Extractor;

/// The name of the property in `$this->name`, `self::$name` or `static::$name`.
fn own_property(target: Node<'_>) -> Option<Node<'_>> {
    let name = target.field(Field::Name)?;
    match (target.kind(), target.first()?.text()) {
        (Kind::MemberAccessExpression, "$this") => Some(name).filter(|name| name.is(Kind::Name)),
        (Kind::ScopedPropertyAccessExpression, "self" | "static") => name.child(Kind::Name),
        _ => None,
    }
}

impl Extract<'_> {
    pub fn variable(&mut self, name: &str) -> ExprId {
        if name == "$this" {
            return self.facts.narrowed(name).unwrap_or_else(|| self.this());
        }
        let is_visible =
            self.routine.frames.iter().rev().any(|&frame| self.facts.has_local(frame, name));
        let name = self.facts.intern(name);
        self.facts.local(name).filter(|_| is_visible).unwrap_or_default()
    }

    /// From here on the variable holds exactly `value`.
    pub fn set_variable(&mut self, name: &str, value: ExprId) {
        let own = self.routine.frames.last().copied().unwrap_or(self.namespace);
        if name == "$this" || self.facts.has_local(own, name) {
            self.facts.narrow(name, value);
        } else {
            self.facts.declare_in(own, name, value, ExprId::UNKNOWN);
        }
    }

    /// Applies the `@var` comments between the line `since` and a statement.
    pub fn take_hints(&mut self, since: u32, statement: Node<'_>) {
        let (start, end) = ((since, 0), (statement.position().line, statement.position().column));
        while let Some(((line, column), text)) =
            self.hints.extract_if(start.min(end)..end, |_, _| true).next()
        {
            for (name, value) in
                self.tagged_variables(&Doc::new(&text, Position { line, column }), "var")
            {
                let assignment =
                    statement.first().filter(|inner| inner.is(Kind::AssignmentExpression));
                let assigned =
                    assignment.and_then(Node::first).filter(|target| target.is(Kind::VariableName));
                if name.is_empty() {
                    self.routine
                        .hinted
                        .extend(assigned.map(|target| (target.text().to_owned(), value)));
                } else if self.routine.hinted.iter().all(|(earlier, _)| *earlier != name) {
                    // In `$a = $a->next()`, the comment speaks of the new value alone.
                    if assigned.is_none_or(|target| target.text() != name) {
                        self.set_variable(&name, value);
                    }
                    self.routine.hinted.push((name, value));
                }
            }
        }
    }

    pub fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let value = self.value(node.field(Field::Right));
        let Some(target) = node.field(Field::Left) else { return value };
        if !node.is(Kind::AugmentedAssignmentExpression) {
            self.bind(target, value);
            return self.facts.inferred(value);
        }
        let before = self.written(target);
        if node.operator() != "??=" {
            return self.facts.inferred(before);
        }
        let after = self.facts.either(&[before, value]);
        self.bind(target, if target.is(Kind::VariableName) { after } else { value });
        self.facts.inferred(after)
    }

    /// Reads something that is changed in place.
    pub fn written(&mut self, target: Node<'_>) -> ExprId {
        if !matches!(
            target.kind(),
            Kind::MemberAccessExpression | Kind::ScopedPropertyAccessExpression
        ) {
            return self.value(target);
        }
        self.member_access(target, Space::Value, Role::Write)
    }

    /// Gives a value to what stands on the left of an assignment.
    pub fn bind(&mut self, target: Node<'_>, value: ExprId) {
        match target.kind() {
            Kind::VariableName => {
                let hinted = self
                    .routine
                    .hinted
                    .iter()
                    .find(|(name, _)| name == target.text())
                    .map(|&(_, hint)| hint);
                let value = hinted.unwrap_or_else(|| self.facts.inferred(value));
                self.set_variable(target.text(), value);
                self.routine.assigned.push((target.text().to_owned(), value));
            }
            Kind::ByRef => target.children().for_each(|inner| self.bind(inner, value)),
            Kind::ListLiteral => self.destructure(target, value),
            Kind::SubscriptExpression => self.store_element(target, value),
            _ => {
                let declared = self.written(target);
                if self.facts.narrowed(target.text()).is_some() {
                    self.facts.narrow(target.text(), declared);
                }
                if let Some(name) = own_property(target) {
                    self.assign_property(target, name, value);
                }
            }
        }
    }

    fn destructure(&mut self, list: Node<'_>, whole: ExprId) {
        let (mut position, mut key, mut parts) = (0, None, list.parts().peekable());
        while let Some(part) = parts.next() {
            if part.is_token() {
                position += usize::from(part.text() == ",");
            } else if parts.peek().is_some_and(|next| next.text() == "=>") {
                key = Some(self.key(part));
            } else {
                let key =
                    key.take().unwrap_or_else(|| self.facts.literal_text(&position.to_string()));
                let item = self.facts.operation(Operator::Index, &[whole, key]);
                self.bind(part, item);
            }
        }
    }

    /// `$items[] = $item` shows what an array holds.
    fn store_element(&mut self, target: Node<'_>, value: ExprId) {
        let Some(container) = target.first() else { return };
        let before = self.value(container);
        target.children().skip(1).for_each(|key| _ = self.key(key));
        if container.is(Kind::VariableName) && container.text() != "$this" {
            let after = self.facts.operation(Operator::WithElement, &[before, value]);
            self.set_variable(container.text(), after);
        } else if let Some(name) = own_property(container) {
            let array = self.array_of(value);
            self.assign_property(target, name, array);
        }
    }
}
