//! `search`

use super::{AT, Effect, Kind, Operation, PATH_FILTER, Parameter, SINCE, Tool, ToolSet};
use crate::query::search::{Request, search};

const KINDS: &[&str] = &[
    "module",
    "class",
    "struct",
    "interface",
    "trait",
    "enum",
    "type",
    "function",
    "method",
    "constructor",
    "macro",
    "property",
    "field",
    "variant",
    "constant",
    "variable",
    "route",
    "test",
    "event",
];

const QUERY: Parameter =
    Parameter::operand("query", "QUERY", Kind::Text, "Part of a name, or Class.part").optional();
const KIND: Parameter =
    Parameter::option("kind", "kind", "KIND", Kind::Choice(KINDS), "Only this kind");
const LIMIT: Parameter =
    Parameter::option("limit", "limit", "N", Kind::Count, "Most symbols").default(20);

pub(super) const OPERATION: Operation = Operation {
    command: "search",
    summary: "Find symbols by name, with their places and signatures",
    details: "Exact names come first, then other spellings, prefixes, substrings and initials (`gOC` for \
              `get_or_create`), unless the query is a name. Within each, tests and vendored code come last. With no \
              query, every symbol matches.",
    tool: Some(Tool { name: "search_symbols", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[QUERY, KIND, PATH_FILTER, LIMIT, SINCE, AT],
    budget: Some(2000),
    run: |call| {
        let request = Request {
            query: call.arguments.text(QUERY),
            kind: call.arguments.optional_text(KIND),
            path: call.arguments.optional_text(PATH_FILTER),
            limit: call.arguments.count(LIMIT) as usize,
            budget: call.budget(),
        };
        call.with_changes(|view, since| call.reply(&search(call.workspace, view, &request, since)?))
    },
};
