//! Classes, functions and methods that are named in strings: `'A\B'`, `'A::run'`, `[$a, 'run']`.
//!
//! Such a string may be mere text, so one that leads nowhere is not a broken reference.

use super::docs::is_name_character;
use super::types::dotted;
use super::*;
use crate::facts::{Expr, Position, Role};
use crate::lang::common::extractor::Extractor;
use crate::lang::common::registrations::{LITERAL, is_identifier};
use crate::resolve::*;

/// What stands between the quotes of a string into which nothing is interpolated.
pub fn plain_text(node: Node<'_>) -> Option<&str> {
    let is_plain =
        node.is(Kind::String) || node.is(Kind::EncapsedString) && !node.text().contains('$');
    node.text()
        .get(1..node.text().len().checked_sub(1)?)
        .filter(|_| is_plain && node.text().starts_with(['\'', '"']))
}

/// The inside of a string, if that is one identifier.
pub fn identifier_in(node: Node<'_>) -> Option<Node<'_>> {
    plain_text(node).filter(|text| is_identifier(text)).and(node.first())
}

/// Whether a text is a name such as `A\B`, whose last part starts as those of classes do.
pub fn is_class_name(text: &str) -> bool {
    text.chars().all(|character| is_name_character(character) || character == '\\')
        && text.rsplit('\\').next().is_some_and(|last| last.starts_with(char::is_uppercase))
}

/// Where the text of a string on one line is `offset` bytes in.
pub fn position_in(string: Node<'_>, offset: usize) -> Position {
    Position { column: string.position().column + 1 + offset as u32, ..string.position() }
}

impl Extract<'_> {
    pub fn string(&mut self, node: Node<'_>) -> ExprId {
        let Some(text) = plain_text(node) else {
            self.walk(node);
            return self.nothing;
        };
        match text.split_once("::") {
            Some((class, method)) if is_class_name(class) && is_identifier(method) => {
                let receiver = self.class_in_string(node, class);
                self.method_in_string(receiver, method, position_in(node, class.len() + 2))
            }
            None if text.contains('\\') && is_class_name(text) => self.class_in_string(node, text),
            _ => self.nothing,
        }
    }

    /// The class that a string starts with. No `use` and no namespace apply to it.
    fn class_in_string(&mut self, string: Node<'_>, written: &str) -> ExprId {
        let name = written.rsplit('\\').next().unwrap_or(written);
        let class = self.by_full_name(&dotted(written), Space::Type);
        let class = self.facts.operation(Operator::IfItExists, &[class]);
        let (at, name) = (position_in(string, written.len() - name.len()), self.facts.intern(name));
        self.facts.refer(name, at, class, Role::Type);
        self.facts.inferred(class)
    }

    fn method_in_string(&mut self, receiver: ExprId, name: &str, at: Position) -> ExprId {
        let method = self.facts.member(receiver, name, Space::Call);
        let method = self.facts.operation(Operator::IfItExists, &[method]);
        self.facts.refer_by_text(LITERAL, name, at, method, Role::Read);
        self.facts.inferred(method)
    }

    /// `[$object, 'method']` and `[Class::class, 'method']`, given the values of the two items.
    pub fn callable_array(&mut self, array: Node<'_>, items: &[ExprId]) -> Option<ExprId> {
        let &[receiver, _] = items else { return None };
        let mut entries =
            array.children().map(|entry| entry.first().filter(|_| !entry.has_token("=>")));
        let (first, name) = (entries.next()??, identifier_in(entries.next()??)?);
        let receiver = match plain_text(first) {
            Some(class) if is_class_name(class) => self.class_in_string(first, class),
            _ if first.text() == "__CLASS__" => self.relative_object("self")?,
            _ if receiver == self.nothing || first.is(Kind::ArrayCreationExpression) => {
                return None;
            }
            _ => receiver,
        };
        let method = self.method_in_string(receiver, name.text(), name.position());
        let pair = self.facts.tuple(items);
        Some(self.facts.operation(Operator::CallableOrPair, &[method, pair]))
    }

    /// Each string among the arguments of a function may name another function.
    pub fn functions_in_strings(&mut self, node: Node<'_>, call: ExprId) {
        for (index, argument) in node.children_in(Field::Arguments).enumerate() {
            let Some((string, text)) =
                argument.last().and_then(|last| Some((last, plain_text(last)?)))
            else {
                continue;
            };
            let name = text.rsplit('\\').next().unwrap_or(text);
            if is_identifier(name)
                && !is_class_name(text)
                && text.split('\\').all(|part| part.is_empty() || is_identifier(part))
            {
                let function = self.by_full_name(&dotted(text), Space::Call);
                let expected = self.facts.add(Expr::Expected { call, index: index.into() });
                let function =
                    self.facts.operation(Operator::FunctionInAString, &[function, expected]);
                self.facts.refer_by_text(
                    LITERAL,
                    name,
                    position_in(string, text.len() - name.len()),
                    function,
                    Role::Read,
                );
            }
        }
    }
}

/// What the name in a string means. The operands are that name and, for a function, the type of the
/// parameter that the string is passed for.
pub fn look_up<'a>(r: &Resolver<'a>, operation: Operation<'a>) -> Option<Lookup<'a>> {
    let found = || {
        operation.operands.first().map_or(Lookup::Unknown, |&named| r.lookup(operation.file, named))
    };
    let mere_text = Lookup::Other(Value::Nothing);
    Some(match Operator::from(operation.operator) {
        Operator::IfItExists => {
            r.infer();
            found().or_else(|| mere_text)
        }
        Operator::FunctionInAString if found().hits().iter().all(|hit| !hit.def.is_ours()) => {
            mere_text
        }
        Operator::FunctionInAString => match operation.operand(r, 1) {
            expected
                if expected
                    .choices()
                    .iter()
                    .any(|choice| matches!(choice, Value::Function(..))) =>
            {
                found()
            }
            Value::Unknown | Value::Parameter(_) => Lookup::Unknown,
            _ => mere_text,
        },
        _ => return None,
    })
}
