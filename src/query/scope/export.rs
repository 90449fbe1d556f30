//! A scope as text for tools that do not read its file. It advises a model and enforces nothing.

use serde::Serialize;

use crate::answer::page::{joined, path_word};
use crate::answer::{Answer, Budget, escaped};
use crate::error::{Error, Result};
use crate::index::Workspace;
use crate::scope::{Scope, Tier};

#[derive(Serialize)]
pub struct Exported {
    text: String,
}

impl Answer for Exported {
    fn is_data(&self) -> bool {
        true
    }

    fn text(&self, _: Budget) -> Result<String> {
        Ok(self.text.clone())
    }
}

/// As a scope file.
pub fn yaml(scope: &Scope) -> Exported {
    Exported { text: scope.to_yaml() }
}

pub fn export(workspace: &Workspace, scope: &Scope, format: &str) -> Result<Exported> {
    let (name, reason) = (escaped(&scope.name), joined(scope.reason.lines().map(escaped), " "));
    let reason =
        |lead: &str| if reason.is_empty() { String::new() } else { format!("{lead}{reason}\n") };
    let lines = |tier, line: &dyn Fn(&str) -> String| -> String {
        scope.patterns(tier).map(|pattern| line(&escaped(pattern)) + "\n").collect()
    };
    let rest = match scope.is_explorer {
        true => "Any other file may be read, but not changed. Ask the user if the task needs more.",
        false => "Leave every other file alone. Ask the user if the task needs more.",
    };
    let text = match format {
        "claude" => {
            let headings = [
                "Read and change",
                "Read, but do not change",
                "Use only the signatures",
                "Do not open",
            ];
            let section =
                |(tier, heading)| match lines(tier, &|pattern| format!("- {}", code(pattern))) {
                    list if list.is_empty() => list,
                    list => format!("\n## {heading}\n\n{list}"),
                };
            let sections: String = Tier::LISTED.into_iter().zip(headings).map(section).collect();
            format!("# Scope: {name}\n{}{sections}\n{rest}\n", reason("\n"))
        }
        "cursor" => {
            let keys = Tier::LISTED.into_iter().zip(["allow", "read-only", "signature", "visible"]);
            let rules: String = keys
                .map(|(tier, key)| lines(tier, &|pattern| format!("{key}: {pattern}")))
                .collect();
            format!("# Scope: {name}\n{}{rules}# {rest}\n", reason("# "))
        }
        "aider" => aider(workspace, scope)?,
        "generic" => {
            let block = |(tier, number): (Tier, u8)| {
                let list = lines(tier, &|pattern| format!("  {pattern}"));
                let list = if list.is_empty() { "  (none)\n" } else { &list };
                format!("Tier {number} - {}:\n{list}", tier.label().to_uppercase())
            };
            let blocks: String = Tier::LISTED.into_iter().zip([4, 3, 2, 1]).map(block).collect();
            format!("[SCOPE: {name}]\n{}{blocks}{rest}\n", reason(""))
        }
        _ => {
            return Err(Error::new(format!("there is no format `{format}`"))
                .hint("the formats are claude, cursor, aider and generic"));
        }
    };
    Ok(Exported { text })
}

/// A span of code in Markdown, fenced by more backticks than it holds.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.matches('`').count() + 1);
    let space = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Aider takes files, not patterns, and loads each whole. So what an explorer merely may read is left out.
fn aider(workspace: &Workspace, scope: &Scope) -> Result<String> {
    let mut listed = scope.clone();
    listed.is_explorer = false;
    let files = super::files(workspace, &listed)?;
    let options = |option: &'static str, tier| {
        let paths = files.iter().filter(move |file| file.1 == tier).map(|(path, _)| path);
        paths.map(move |path| format!("{option} {}", path_word(path)))
    };
    Ok(joined(options("--file", Tier::ReadWrite).chain(options("--read", Tier::ReadOnly)), " ")
        + "\n")
}
