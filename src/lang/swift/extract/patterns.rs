//! Patterns, and the conditions that bind names.

use super::types::{is_type, type_in};
use super::*;
use crate::facts::Space;

impl Extract<'_> {
    /// The conditions of an `if`, a `guard` or a `while`.
    pub fn conditions(&mut self, parts: &[Node<'_>]) {
        for condition in split_at_commas(parts) {
            let is_case = is_token(condition[0], "case");
            if !is_case && !condition[0].is(Kind::ValueBindingPattern) {
                self.values(condition.iter().copied().filter(|part| !part.is_token()));
                continue;
            }
            let mut pattern =
                condition.split(|&part| is_token(part, "=")).next().unwrap_or(condition);
            let mut declared = ExprId::UNKNOWN;
            if let [before @ .., annotation] = pattern
                && annotation.is(Kind::TypeAnnotation)
            {
                (pattern, declared) = (before, self.of_type(type_in(*annotation)));
            }
            // `if let name` unwraps what that name meant before.
            if let (None, Some(&name)) = (after(condition, "="), pattern.last()) {
                let form = crate::facts::Abbreviation::of_value(" = ", "");
                self.facts.shorthand(name.text(), name.position(), [0, 0], form);
            }
            let value =
                self.value_expecting(after(condition, "=").or(pattern.last().copied()), declared);
            let value =
                if is_case { value } else { self.facts.operation(Operator::Unwrap, &[value]) };
            let subject = declared.known().unwrap_or_else(|| self.facts.inferred(value));
            self.pattern(pattern, subject, false);
        }
    }

    /// Matches `subject` against a pattern. `binds` says whether a bare name in it declares a variable.
    pub fn pattern(&mut self, parts: &[Node<'_>], subject: ExprId, binds: bool) {
        match *parts {
            [] => {}
            [first, ref rest @ ..] if is_token(first, "case") => self.pattern(rest, subject, false),
            [first, ref rest @ ..] if first.is(Kind::ValueBindingPattern) => {
                self.pattern(rest, subject, true)
            }
            [ref rest @ .., last] if is_token(last, "?") => {
                let unwrapped = self.facts.operation(Operator::Unwrap, &[subject]);
                self.pattern(rest, unwrapped, binds);
            }
            [ref rest @ .., keyword, written]
                if is_token(keyword, "as") || is_token(keyword, "is") =>
            {
                let cast = self.of_type(written);
                self.pattern(rest, cast, binds);
            }
            [only] if only.is(Kind::Pattern) || only.is(Kind::SwitchPattern) => {
                self.pattern(&only.parts().collect::<Vec<_>>(), subject, binds);
            }
            [name]
                if name.is(Kind::SimpleIdentifier)
                    && (binds || name.is_field(Field::BoundIdentifier)) =>
            {
                self.facts.declare(unquoted(name), subject, ExprId::UNKNOWN);
            }
            [open, ..] if is_token(open, "(") => {
                let items: Vec<_> = split_at_commas(parenthesized(parts)).collect();
                for (index, item) in items.iter().enumerate() {
                    let part = if items.len() == 1 { subject } else { self.part(subject, index) };
                    self.pattern(split_label(item).1, part, binds);
                }
            }
            [dot, name, ref payload @ ..] if is_token(dot, ".") => {
                let class = self.facts.operation(Operator::Implied, &[subject]);
                self.case_pattern(class, name, payload, binds);
            }
            [class, _, name, ref payload @ ..] if is_type(class) => {
                let class = self.value(class);
                self.case_pattern(class, name, payload, binds);
            }
            _ => parts.iter().for_each(|&part| _ = self.value_as(part, subject)),
        }
    }

    fn case_pattern(&mut self, class: ExprId, name: Node<'_>, payload: &[Node<'_>], binds: bool) {
        let case = self.refer(Some(class), name, Space::Value, Role::Read);
        let items: Vec<_> = split_at_commas(parenthesized(payload)).collect();
        for (index, item) in items.iter().enumerate() {
            let value = self.numbered(Operator::Payload, case, &[index, items.len()]);
            self.pattern(split_label(item).1, value, binds);
        }
    }
}
