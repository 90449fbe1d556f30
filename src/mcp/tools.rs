//! What a client is told: tool definitions and instructions. Every word is paid for in each session.

use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::ops::{Effect, Kind, Operation, Parameter, Tool};

pub(super) const PROJECT_PATH: &str = "project_path";

pub(super) fn instructions(offered: &[(&Tool, &Operation)]) -> String {
    let renamed = offered.iter().filter(|(tool, operation)| tool.name != operation.command);
    let names: String =
        renamed.map(|(tool, operation)| format!("`{}` is {}, ", operation.command, tool.name)).collect();
    format!(
        "A code graph of this repository that is always up to date with the files on disk. It answers in far fewer \
         tokens than reading or searching files: find a symbol or outline a file, get its edit context, then edit from \
         the numbered lines, which are exact after the number and tab. Any path:start-end in an answer selects a symbol. \
         (scoped) marks a link that rests on an inferred type. {PROJECT_PATH} is only for a nested repository. \
         Answers name follow-up calls as commands: {names}--budget is budget_tokens."
    )
}

pub(super) fn definition(tool: &Tool, operation: &Operation) -> model::Tool {
    let mut properties: JsonObject =
        operation.all_parameters().map(|parameter| (parameter.name.to_owned(), schema(parameter))).collect();
    properties.insert(PROJECT_PATH.to_owned(), json!({ "type": "string" }));
    let required: Vec<_> =
        operation.parameters.iter().filter(|parameter| parameter.is_required).map(|parameter| parameter.name).collect();
    let mut input =
        JsonObject::from_iter([("type".to_owned(), "object".into()), ("properties".to_owned(), properties.into())]);
    if !required.is_empty() {
        input.insert("required".to_owned(), required.into());
    }
    let annotations =
        ToolAnnotations::new().read_only(tool.effect == Effect::Reads).destructive(false).idempotent(true);
    model::Tool::new(tool.name, operation.summary, input).with_annotations(annotations.open_world(false))
}

/// Plain types only: some clients reject unions and formats.
fn schema(parameter: Parameter) -> Value {
    let mut schema = match parameter.kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Texts => json!({ "type": "array", "items": { "type": "string" } }),
        Kind::Count => json!({ "type": "integer" }),
        Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
    };
    schema["description"] = parameter.help.into();
    if let Some(default) = parameter.default {
        schema["default"] = default.into();
    }
    schema
}
