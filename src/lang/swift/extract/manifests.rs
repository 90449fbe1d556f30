//! The targets that a `Package.swift` declares. It is read, never run.

use super::*;
use crate::facts::Posting;

/// A target with a folder of its own choosing, as `NAME:PATH`.
pub const TARGET: &str = "target";

pub fn read_targets(facts: &mut Builder, package: Node<'_>) {
    for call in package.descendants().filter(|node| node.is(Kind::CallExpression)) {
        let callee = call.first().map_or("", Node::text).rsplit('.').next().unwrap_or("");
        if matches!(callee, "target" | "testTarget" | "executableTarget" | "macro" | "plugin")
            && let (Some(name), Some(path)) = (
                string_argument(call, "name"),
                string_argument(call, "path").or_else(|| assigned_path(package, call)),
            )
        {
            facts.setting(TARGET, &format!("{name}:{path}"));
        }
    }
    facts.post(Posting::Key, keys::PACKAGE);
}

fn string_argument<'t>(call: Node<'t>, label: &str) -> Option<&'t str> {
    let mut arguments = call.child(Kind::CallSuffix)?.child(Kind::ValueArguments)?.children();
    let argument = arguments
        .find(|argument| argument.field(Field::Name).is_some_and(|name| name.text() == label))?;
    plain_string(argument.field(Field::Value)?)
}

/// The path of a target that is kept in a variable and changed afterwards: `core.path = "Sources"`.
fn assigned_path<'t>(package: Node<'t>, target: Node<'t>) -> Option<&'t str> {
    let variable =
        package.children_of(Kind::PropertyDeclaration).find(|each| each.last() == Some(target))?;
    let property = format!("{}.path", variable.child(Kind::Pattern)?.text());
    let mut assignments = package.children_of(Kind::Assignment);
    plain_string(
        assignments
            .find(|each| each.first().is_some_and(|left| left.text() == property))?
            .last()?,
    )
}

fn plain_string<'t>(literal: Node<'t>) -> Option<&'t str> {
    literal.text().strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains('\\'))
}
