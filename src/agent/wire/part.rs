//! One thing that a client is given, whatever the format of its file.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::clients::NEVER_FAILS;
use super::files::{Draft, Files};
use super::json::{Entry, Identity};
use super::{PROGRAM, SERVER, toml};
use crate::error::{Error, Result};

pub struct Part {
    pub role: Role,
    /// Where it may be, the usual place first. A relative path starts at the root.
    pub files: Vec<PathBuf>,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Server,
    Hook,
    /// For a client that takes advice only after a call.
    AfterHook,
    EditHook,
    EndHook,
    Rules,
    Trust,
}

pub enum Content {
    Json(Entry),
    Toml(toml::Server),
    /// A whole file, and the digest of what an earlier version wrote there.
    Script {
        text: String,
        earlier: Option<u64>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Absent,
    Exact,
    /// It is as an earlier version wrote it.
    Earlier,
    /// It runs our program, but not as we would write it.
    Altered,
    /// It names our program by a path where there is none.
    Stale,
    /// Something else has its name.
    Foreign,
}

impl State {
    pub fn is_ours(self) -> bool {
        matches!(self, Self::Exact | Self::Earlier | Self::Altered | Self::Stale)
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Server => "the server",
            Self::Hook => "the hook",
            Self::AfterHook => "the hook after searches",
            Self::EditHook => "the hook after edits",
            Self::EndHook => "the hook at the end of a turn",
            Self::Rules => "the rules",
            Self::Trust => "the trust in this folder",
        }
    }
}

impl Part {
    /// The file that has it, or else the one to put it in.
    pub fn locate(&self, files: &mut Files<'_>) -> Result<(PathBuf, State)> {
        let mut places = Vec::new();
        for file in &self.files {
            let draft = files.open(file)?;
            let state = self.state(draft)?;
            let is_usable = if self.is_script() { state == State::Absent } else { draft.exists() };
            places.push(((!state.is_ours(), !is_usable), file.clone(), state));
        }
        let (_, file, state) =
            places.into_iter().min_by_key(|(rank, ..)| *rank).expect("a part has a file");
        Ok((file, state))
    }

    pub fn is_script(&self) -> bool {
        matches!(self.content, Content::Script { .. })
    }

    /// Whether its file lies outside the project.
    pub fn is_for_user(&self) -> bool {
        self.files[0].is_absolute()
    }

    fn state(&self, draft: &Draft) -> Result<State> {
        let (current, wanted) = match &self.content {
            Content::Json(entry) => (entry.current(draft)?, entry.value.clone()),
            Content::Toml(server) => (server.current(draft)?, server.value()),
            // Git may have converted the line endings.
            Content::Script { text: script, .. } => (
                draft.exists().then(|| draft.text.replace("\r\n", "\n").into()),
                script.as_str().into(),
            ),
        };
        let Some(current) = current else { return Ok(State::Absent) };
        let is_gone = |program: &str| self.is_for_user() && !std::path::Path::new(program).exists();
        Ok(match current["command"].as_str() {
            _ if current == wanted => State::Exact,
            Some(program) if is_gone(program) && current["args"] == wanted["args"] => State::Stale,
            _ if self.is_earlier(&current) => State::Earlier,
            _ if runs_us(&current) => State::Altered,
            _ => State::Foreign,
        })
    }

    fn is_earlier(&self, current: &Value) -> bool {
        match &self.content {
            Content::Json(entry) => entry.earlier.as_deref() == Some(current),
            Content::Toml(_) => false,
            Content::Script { earlier, .. } => {
                current.as_str().is_some_and(|text| Some(xxh3_64(text.as_bytes())) == *earlier)
            }
        }
    }

    /// Whether the user's own version of this hook lacks the ending that ours has.
    pub fn may_fail(&self, draft: &Draft) -> Result<bool> {
        let Content::Json(entry) = &self.content else { return Ok(false) };
        let never_fails = |hook: &Value| hook.to_string().contains(NEVER_FAILS);
        Ok(never_fails(&entry.value) && entry.current(draft)?.is_some_and(|it| !never_fails(&it)))
    }

    pub fn add(&self, draft: &mut Draft) -> Result<()> {
        match &self.content {
            Content::Json(entry) => entry.add(draft)?,
            Content::Toml(server) => server.add(draft)?,
            Content::Script { text: script, .. } => {
                (draft.text, draft.is_executable) = (script.clone(), script.starts_with("#!"))
            }
        }
        Ok(())
    }

    pub fn remove(&self, draft: &mut Draft) -> Result<()> {
        match &self.content {
            Content::Json(entry) => entry.remove(draft)?,
            Content::Toml(server) => server.remove(draft)?,
            Content::Script { .. } => draft.text.clear(),
        }
        Ok(())
    }

    /// Tells it from the other parts in its file, those of other projects included.
    pub fn key(&self) -> String {
        match &self.content {
            Content::Json(
                entry @ Entry { identity: Identity::Key(name) | Identity::Command(name), .. },
            ) => {
                format!("{}/{name}", entry.place(entry.path.len()))
            }
            Content::Json(entry) => entry.value.to_string(),
            Content::Toml(_) | Content::Script { .. } => SERVER.to_owned(),
        }
    }

    /// As a file with nothing else would have it.
    pub fn preview(&self) -> String {
        match &self.content {
            Content::Json(entry) => entry.alone().to_string(),
            Content::Toml(server) => server.table(),
            Content::Script { text: script, .. } => script.clone(),
        }
    }

    pub fn obstacle(&self, draft: &Draft) -> Error {
        let error = match self.is_script() {
            true => Error::new(format!(
                "{} is a script of yours, and the hook needs its name",
                draft.name
            )),
            false => {
                Error::new(format!("{} has another program as the server `{SERVER}`", draft.name))
            }
        };
        error.hint("rename or remove it and try again; no file was changed")
    }
}

/// As `git-codegraph` or as `git codegraph`.
fn runs_us(entry: &Value) -> bool {
    let text = entry.to_string();
    text.contains(PROGRAM)
        || text.contains("git codegraph")
        || text.contains("\"git\"") && text.contains(SERVER)
}
