//! Adds our server to Codex's TOML settings, and takes it out.
//!
//! The parser only locates and checks. Its printer would change line endings, so edits are made on the text.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, Item, Table};

use super::clients::TOOL_SECONDS;
use super::files::Draft;
use super::{PROGRAM, SERVER, text};
use crate::agent::run::ALLOWING_VARIABLE;
use crate::error::Result;
use crate::scope::FORCING_VARIABLE;

const SERVERS: &str = "mcp_servers";

pub struct Server {
    pub arguments: Vec<String>,
}

impl Server {
    /// What the file has in its place, as far as it says what to run.
    pub fn current(&self, draft: &Draft) -> Result<Option<Value>> {
        let document = parse(draft)?;
        Ok(ours(&document).map(|server| {
            let words = server.get("args").and_then(Item::as_array).into_iter().flatten().map(|word| word.as_str());
            let arguments: Vec<_> = words.collect();
            serde_json::json!({ "command": server.get("command").and_then(Item::as_str), "args": arguments })
        }))
    }

    pub fn value(&self) -> Value {
        serde_json::json!({ "command": PROGRAM, "args": self.arguments })
    }

    pub fn table(&self) -> String {
        format!("[{SERVERS}.{SERVER}]\n{}", self.fields().join("\n"))
    }

    pub fn add(&self, draft: &mut Draft) -> Result<()> {
        let document = parse(draft)?;
        let servers = document.get(SERVERS);
        let start = servers.and_then(Item::span).map_or(0, |span| span.start);
        match servers {
            // No header may extend an inline table.
            Some(Item::Value(toml_edit::Value::InlineTable(others))) => {
                let comma = if others.is_empty() { "" } else { "," };
                draft.text.insert_str(start + 1, &format!("{}{comma}", self.inline()));
            }
            None | Some(Item::Table(_)) => text::append(&mut draft.text, &self.table()),
            Some(_) => return Err(draft.unparsable(start, format!("`{SERVERS}` must be a table"))),
        }
        parse(draft).map(drop)
    }

    pub fn remove(&self, draft: &mut Draft) -> Result<()> {
        let document = parse(draft)?;
        let Some(server) = ours(&document) else { return Ok(()) };
        let mut sections = server.as_table().map(sections).unwrap_or_default();
        sections.sort_by_key(|section| section.start);
        for section in sections.into_iter().rev() {
            let rest = draft.text[section.end..].lines().next().map_or(0, str::len);
            text::cut(&mut draft.text, section.start..section.end + rest);
        }
        if !server.is_table() {
            draft.text =
                draft.text.replace(&format!("{},", self.inline()), "").replace(&self.inline(), "");
        }
        if ours(&parse(draft)?).is_some() {
            let start = server.span().map_or(0, |span| span.start);
            return Err(draft.unparsable(
                start,
                format!("`{SERVERS}.{SERVER}` was rewritten, so remove it by hand"),
            ));
        }
        Ok(())
    }

    /// Codex passes a server only the variables that are named, and gives up on a tool before `run` would.
    fn fields(&self) -> [String; 4] {
        [
            format!("command = \"{PROGRAM}\""),
            format!("args = [\"{}\"]", self.arguments.join("\", \"")),
            format!("env_vars = [\"{}\", \"{ALLOWING_VARIABLE}\"]", FORCING_VARIABLE.0),
            format!("tool_timeout_sec = {TOOL_SECONDS}"),
        ]
    }

    fn inline(&self) -> String {
        format!(" {SERVER} = {{ {} }}", self.fields().join(", "))
    }
}

fn parse(draft: &Draft) -> Result<Document<String>> {
    draft.require_utf8()?;
    Document::parse(draft.text.clone()).map_err(|error| {
        draft.unparsable(
            error.span().map_or(0, |span| span.start),
            format!("this is not TOML: {}", error.message()),
        )
    })
}

fn ours(document: &Document<String>) -> Option<&Item> {
    document.get(SERVERS)?.get(SERVER)
}

/// From each header to its last value, for a table and those inside it.
fn sections(table: &Table) -> Vec<Range<usize>> {
    let ends = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end));
    let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
    let own = header.map(|header| header.start..ends.max().unwrap_or(header.end));
    own.into_iter()
        .chain(table.iter().filter_map(|(_, item)| item.as_table()).flat_map(sections))
        .collect()
}
