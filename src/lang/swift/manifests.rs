//! The targets that a `Package.swift` declares. It is read, never run.

use super::*;
use crate::facts::Posting;

/// A target with a folder of its own choosing, as `NAME:PATH`.
pub const TARGET: &str = "target";

pub fn read_targets(facts: &mut Builder, package: Node<'_>) {
    for call in package.descendants().filter(|node| node.is(Kind::CallExpression)) {
        let callee = call.first().map_or("", Node::text).rsplit('.').next().unwrap_or("");
        if matches!(callee, "target" | "testTarget" | "executableTarget" | "macro" | "plugin")
            && let (Some(name), Some(path)) = (string_argument(call, "name"), string_argument(call, "path"))
        {
            facts.setting(TARGET, &format!("{name}:{path}"));
        }
    }
    facts.post(Posting::Key, keys::PACKAGE);
}

fn string_argument<'t>(call: Node<'t>, label: &str) -> Option<&'t str> {
    let mut arguments = call.child(Kind::CallSuffix)?.child(Kind::ValueArguments)?.children();
    let argument = arguments.find(|argument| argument.field(Field::Name).is_some_and(|name| name.text() == label))?;
    argument.field(Field::Value)?.text().strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains('\\'))
}
