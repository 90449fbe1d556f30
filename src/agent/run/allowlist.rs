//! Decides whether a command may run.
//!
//! Invariant: nothing in the worktree or in the repository's configuration has a say.

use std::path::Path;

use super::runners::{self, Runner};
use crate::answer::page::{joined, word};
use crate::disk::canonical;
use crate::error::{Error, Result};
use crate::git::user_settings;
use crate::index::Workspace;

const SETTING: &str = "codegraph.runAllow";
pub const ALLOWING_VARIABLE: &str = "CODEGRAPH_RUN_ALLOW";

/// The words with which a command may start. `|` separates the choices for one word.
const BUILT_IN: &[&str] = &[
    "pytest|vitest|jest|tsc|eslint|phpunit|pest",
    "python|python3 -m pytest",
    "npx vitest|jest|tsc|eslint",
    "php artisan test",
    "go test|build|vet",
    "cargo test|build|check|clippy",
    "npm|pnpm|yarn test",
    "npm|pnpm|yarn run test|build|lint|typecheck",
];

const SHELL_OPERATORS: &[&str] =
    &["|", "||", "|&", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&>"];

/// The words of a command, at least one. Models often give them as one text, which is then split.
pub(super) fn words(command: &[&str]) -> Result<Vec<String>> {
    let words = match command {
        [text] => split(text)?,
        _ => command.iter().map(|&word| word.to_owned()).collect(),
    };
    if words.first().is_none_or(String::is_empty) {
        return Err(
            Error::new("the command is empty").hint("name a program, as in `run -- pytest -x`")
        );
    }
    match words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
        Some(operator) => Err(Error::new(format!("`{operator}` needs a shell, and there is none"))
            .hint("give one command; both of its output streams are read and shortened")),
        None => Ok(words),
    }
}

/// Splits at spaces outside quotes. Nothing is expanded, and a backslash is an ordinary character.
fn split(text: &str) -> Result<Vec<String>> {
    let (mut words, mut open, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match quote {
            Some(mark) if character == mark => quote = None,
            None if character.is_whitespace() => words.extend(open.take()),
            None if matches!(character, '\'' | '"') => {
                quote = Some(character);
                open.get_or_insert_default();
            }
            _ => open.get_or_insert_default().push(character),
        }
    }
    match quote {
        Some(mark) => Err(Error::new(format!("the quote {mark} is not closed in `{text}`"))),
        None => Ok(words.into_iter().chain(open).collect()),
    }
}

pub(super) fn admit(workspace: &Workspace, words: &[String]) -> Result<()> {
    let is_built_in = is_built_in(words);
    if is_built_in && check_arguments(workspace, words, &[]).is_ok() {
        return Ok(());
    }
    let variable = std::env::var(ALLOWING_VARIABLE).unwrap_or_default();
    let entries = user_settings(workspace.root(), SETTING)?;
    let entries = entries.iter().map(String::as_str).chain(variable.split(';')).map(|entry| {
        split(entry).map_err(|error| {
            error.hint(format!("correct that entry of {SETTING} or {ALLOWING_VARIABLE}"))
        })
    });
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let starts_command = |entry: &&Vec<String>| {
        (1..=words.len()).contains(&entry.len())
            && entry.iter().zip(words).all(|(wanted, word)| wanted == "*" || wanted == word)
    };
    match entries.iter().filter(starts_command).max_by_key(|entry| entry.len()) {
        Some(entry) => check_arguments(workspace, words, entry),
        None if is_built_in => check_arguments(workspace, words, &[]),
        None => Err(Error::new(format!("`{}` is not on the allowlist", spelled(words)))
            .hint(format!("a command may start with: {}", BUILT_IN.join(", ")))
            .hint(how_to_allow(words))),
    }
}

fn is_built_in(words: &[String]) -> bool {
    let program = match words[0].strip_prefix("./").unwrap_or(&words[0]).rsplit_once('/') {
        Some((home, name)) if runners::homes_of(name).contains(&home) => name,
        _ => &words[0],
    };
    BUILT_IN.iter().any(|entry| {
        let mut words = std::iter::once(program).chain(words[1..].iter().map(String::as_str));
        entry.split(' ').all(|choices| {
            words.next().is_some_and(|word| choices.split('|').any(|choice| choice == word))
        })
    })
}

/// What the user's `entry` spells out is allowed, whatever it is.
fn check_arguments(workspace: &Workspace, words: &[String], entry: &[String]) -> Result<()> {
    let Some((start, runner)) = Runner::in_command(words) else { return Ok(()) };
    for at in (start + 1..words.len()).filter(|&at| entry.get(at) != Some(&words[at])) {
        let reason = if runner.refuses(&words[start + 1..], at - start - 1) {
            "could make the runner start another program"
        } else if leads_outside(workspace, &words[at]) {
            "leads outside the root"
        } else {
            continue;
        };
        return Err(Error::new(format!("the argument `{}` is refused: it {reason}", words[at]))
            .hint("leave it out")
            .hint(how_to_allow(words)));
    }
    Ok(())
}

/// Whether an argument, or the value in it, is a path to somewhere else.
fn leads_outside(workspace: &Workspace, argument: &str) -> bool {
    let attached =
        argument.get(2..).filter(|_| argument.starts_with('-') && !argument.starts_with("--"));
    argument.split(['=', ',']).chain(attached).any(|value| {
        let path = workspace.locate(value.split("::").next().unwrap_or(value));
        // A pattern such as `/api/users` only looks like a path: not even its first directory exists.
        let Some(existing) = path.ancestors().find_map(|part| canonical(part).ok()) else {
            return false;
        };
        let is_path = existing.parent().is_some() || path.exists();
        is_path && !existing.starts_with(workspace.root()) && existing != Path::new("/dev/null")
    })
}

fn spelled(words: &[String]) -> String {
    joined(words.iter().map(|each| word(each)), " ")
}

fn how_to_allow(words: &[String]) -> String {
    format!("the user can allow it: git config --global --add {SETTING} {}", word(&spelled(words)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_text_is_split_at_spaces_outside_quotes() {
        assert_eq!(
            words(&[r#" pytest -k 'a or "b"' --x="" '' a\b $HOME"#]).unwrap(),
            ["pytest", "-k", r#"a or "b""#, "--x=", "", r"a\b", "$HOME"]
        );
        assert_eq!(words(&["pytest", "-k", "a or b"]).unwrap(), ["pytest", "-k", "a or b"]);
    }
}
