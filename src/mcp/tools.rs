//! What a client is told: tool definitions and instructions. Every word is paid for in each session.

use std::path::Path;

use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::agent::PROJECT_PATH;
use crate::ops::{Effect, InTools, Kind, Operation, Parameter, Tool, ToolSet};

pub(super) fn instructions<'p>(
    offered: &[(&Tool, &Operation)],
    roots: impl ExactSizeIterator<Item = &'p Path>,
) -> String {
    let renamed = offered.iter().filter(|(tool, operation)| tool.name != operation.command);
    let names: String = renamed
        .map(|(tool, operation)| format!("`{}` is {}, ", operation.command, tool.name))
        .collect();
    let projects = match roots.len() {
        1 => "is only for another worktree or a nested repository".to_owned(),
        _ => format!(
            "picks a worktree or a root: {}",
            roots.map(|root| root.display().to_string()).collect::<Vec<_>>().join(", ")
        ),
    };
    format!(
        "A code graph that is always up to date with the files on disk, and costs far fewer tokens than reading or \
         searching them. Find the symbol (`ask`, `search`, `outline`), get its `edit-context`, edit from the numbered \
         lines, then call `changes` for what broke and which tests to run. Call `check` before a rename or deletion. \
         A symbol is a name, Class.method, path::name or path:LINE. Lines are exact after the number and tab, unless \
         they end in a [note]. (scoped) marks a link that rests on an inferred type. `at` answers for a commit; `since` \
         keeps what changed since the merge base with one. {PROJECT_PATH} {projects}. \
         Answers name calls as commands: {names}--budget is budget_tokens."
    )
}

pub(super) fn definition(tool: &Tool, operation: &Operation) -> model::Tool {
    let offered = operation
        .all_parameters()
        .filter(|parameter| !matches!(parameter.in_tools, InTools::Absent | InTools::Refused));
    let mut properties: JsonObject =
        offered.map(|parameter| (parameter.name.to_owned(), schema(parameter))).collect();
    properties.insert(PROJECT_PATH.to_owned(), json!({ "type": "string" }));
    let required: Vec<_> = operation
        .parameters
        .iter()
        .filter(|parameter| parameter.is_required)
        .map(|parameter| parameter.name)
        .collect();
    let mut input = JsonObject::from_iter([
        ("type".to_owned(), "object".into()),
        ("properties".to_owned(), properties.into()),
    ]);
    if !required.is_empty() {
        input.insert("required".to_owned(), required.into());
    }
    let annotations = ToolAnnotations::new()
        .read_only(tool.effect == Effect::Reads)
        .destructive(tool.effect == Effect::Changes)
        .idempotent(tool.effect != Effect::Changes);
    let mut definition = model::Tool::new(tool.name, operation.summary, input)
        .with_annotations(annotations.open_world(operation.command == "run"));

    // Otherwise Claude Code hides a tool until the model searches for it, while Read and Grep are at hand.
    if tool.set == ToolSet::Core {
        let always = JsonObject::from_iter([("anthropic/alwaysLoad".to_owned(), true.into())]);
        definition.meta = Some(always.into());
    }
    definition
}

/// Plain types only: some clients reject unions and formats.
fn schema(parameter: Parameter) -> Value {
    let mut schema = match parameter.kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Texts => json!({ "type": "array", "items": { "type": "string" } }),
        Kind::Count | Kind::Number => json!({ "type": "integer" }),
        Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
    };
    if parameter.in_tools == InTools::Described {
        schema["description"] = parameter.help.into();
    }
    if let Some(default) = parameter.default {
        schema["default"] = default.into();
    }
    schema
}
