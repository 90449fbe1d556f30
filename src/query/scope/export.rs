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
    let text = match format {
        "claude" => claude(scope),
        "cursor" => cursor(scope),
        "aider" => aider(workspace, scope)?,
        "generic" => generic(scope),
        _ => {
            return Err(Error::new(format!("there is no format `{format}`"))
                .hint("the formats are claude, cursor, aider and generic"));
        }
    };
    Ok(Exported { text })
}

fn claude(scope: &Scope) -> String {
    let headings =
        ["Read and change", "Read, but do not change", "Use only the signatures", "Do not open"];
    let mut text = format!("# Scope: {}\n{}", escaped(&scope.name), reason(scope, "\n"));

    for (tier, heading) in Tier::LISTED.into_iter().zip(headings) {
        let list = lines(scope, tier, |pattern| format!("- {}", code(pattern)));
        if !list.is_empty() {
            text += &format!("\n## {heading}\n\n{list}");
        }
    }
    format!("{text}\n{}\n", other_files(scope))
}

fn cursor(scope: &Scope) -> String {
    let keys = ["allow", "read-only", "signature", "visible"];
    let mut text = format!("# Scope: {}\n{}", escaped(&scope.name), reason(scope, "# "));

    for (tier, key) in Tier::LISTED.into_iter().zip(keys) {
        text += &lines(scope, tier, |pattern| format!("{key}: {pattern}"));
    }
    format!("{text}# {}\n", other_files(scope))
}

fn generic(scope: &Scope) -> String {
    let mut text = format!("[SCOPE: {}]\n{}", escaped(&scope.name), reason(scope, ""));

    for (tier, number) in Tier::LISTED.into_iter().zip([4, 3, 2, 1]) {
        let list = lines(scope, tier, |pattern| format!("  {pattern}"));
        let list = if list.is_empty() { "  (none)\n" } else { &list };
        text += &format!("Tier {number} - {}:\n{list}", tier.label().to_uppercase());
    }
    format!("{text}{}\n", other_files(scope))
}

/// The scope's reason as one line behind `lead`, or nothing if it has none.
fn reason(scope: &Scope, lead: &str) -> String {
    let reason = joined(scope.reason.lines().map(escaped), " ");
    if reason.is_empty() { reason } else { format!("{lead}{reason}\n") }
}

/// One line for each pattern of a tier.
fn lines(scope: &Scope, tier: Tier, line: impl Fn(&str) -> String) -> String {
    scope.patterns(tier).map(|pattern| line(&escaped(pattern)) + "\n").collect()
}

fn other_files(scope: &Scope) -> &'static str {
    if scope.is_explorer {
        "Any other file may be read, but not changed. Ask the user if the task needs more."
    } else {
        "Leave every other file alone. Ask the user if the task needs more."
    }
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
