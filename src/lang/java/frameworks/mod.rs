//! The frameworks and generators of the JVM.

mod lombok;
pub mod mybatis;
pub mod spring;
#[cfg(test)]
mod tests;

use crate::lang::common::embedded::closing_bracket;

/// An annotation, read from its text, which Java and Kotlin write almost alike.
#[derive(Clone, Copy)]
struct Annotation<'t> {
    name: &'t str,
    /// What stands between its parentheses.
    arguments: &'t str,
}

impl<'t> Annotation<'t> {
    fn new(text: &'t str) -> Option<Self> {
        let text = text.strip_prefix('@')?.trim_end();
        let (name, arguments) = text.split_once('(').unwrap_or((text, ")"));
        let name = name.trim_end().rsplit('.').next()?;
        Some(Self { name, arguments: arguments.strip_suffix(')')? })
    }

    /// The items of the argument of this name. Those with no name are the `value`.
    fn values(self, key: &str) -> Vec<&'t str> {
        let mut values = Vec::new();
        for argument in split_outside_brackets(self.arguments, b',') {
            let (own_key, value) = match split_outside_brackets(argument, b'=')[..] {
                [own_key, value] => (own_key, value),
                _ => ("value", argument),
            };
            let list = value.strip_prefix(['{', '[']).and_then(|it| it.strip_suffix(['}', ']']));
            if own_key == key {
                values.extend(split_outside_brackets(list.unwrap_or(value), b','));
            }
        }
        values
    }
}

/// The parts that are not empty, trimmed.
fn split_outside_brackets(text: &str, separator: u8) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'(' | b'[' | b'{' => at = closing_bracket(text, at).unwrap_or(text.len()),
            b'"' => at += text[at + 1..].find('"').map_or(text.len(), |length| length + 1),
            _ if byte == separator => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}
