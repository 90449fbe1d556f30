//! The keys and the strings that name a member, which only an inspection records.

use super::*;
use crate::facts::{KEY, SELECTOR};

impl Extract<'_> {
    /// Ties the keys of the literals in `node` to the type that is expected of it.
    pub fn inspect_keys(&mut self, node: Node<'_>, expected: ExprId) {
        if !self.facts.inspects(node.text()) {
            return;
        }

        match node.kind() {
            Kind::Object => node.children().for_each(|entry| self.inspect_entry(entry, expected)),
            Kind::Array => {
                let element =
                    expected.known().map(|it| self.facts.operation(Operator::Element, &[it]));
                node.children()
                    .for_each(|item| self.inspect_keys(item, element.unwrap_or(expected)));
            }
            Kind::ParenthesizedExpression | Kind::TernaryExpression | Kind::BinaryExpression => {
                node.children().for_each(|operand| self.inspect_keys(operand, expected))
            }
            _ => {}
        }
    }

    fn inspect_entry(&mut self, entry: Node<'_>, expected: ExprId) {
        let key = match entry.kind() {
            Kind::SpreadElement => {
                return entry.children().for_each(|it| self.inspect_keys(it, expected));
            }
            Kind::ShorthandPropertyIdentifier => Some(entry),
            _ => entry.field(Field::Key).or(entry.field(Field::Name)),
        };
        let Some(key) = key else { return };
        self.facts.key(KEY, unquoted(key), key.position(), expected);

        if let Some(value) = entry.field(Field::Value) {
            let expected = self.expected_member(expected, unquoted(key));
            self.inspect_keys(value, expected);
        }
    }

    /// Ties a string, or each of a union of them, to the member of `holder` that it selects.
    pub fn inspect_selector(&mut self, selector: Node<'_>, holder: ExprId) {
        match selector.kind() {
            _ if holder.known().is_none() || !self.facts.inspects(selector.text()) => {}
            Kind::String => {
                self.facts.key(SELECTOR, unquoted(selector), selector.position(), holder)
            }
            Kind::LiteralType | Kind::UnionType => {
                selector.children().for_each(|part| self.inspect_selector(part, holder))
            }
            _ => {}
        }
    }
}
