//! The hook that a client runs before each of an agent's tool calls.
//!
//! A payload becomes a [`Plan`] of the files that the call would touch. The scope judges the plan, and
//! what it lets pass may still get advice.
//!
//! Invariant: a failure in here, a panic too, denies the call if a scope is enforced, and lets it through if not.

mod advice;
pub mod after;
mod client;
mod client_files;
mod enforce;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
#[cfg_attr(not(unix), path = "no_link.rs")]
mod link;
mod patch;
mod payload;
mod plan;
mod protected;
#[cfg(unix)]
mod screen;
mod shell;
mod tools;
mod transcript;
mod worktree;
mod wrap;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde_json::json;

pub use client::Response;
#[cfg(not(unix))]
pub use link::watch;
pub use payload::MAX_PAYLOAD_BYTES;
#[cfg(unix)]
pub use screen::watch;
pub use wrap::wrap;

use crate::error::{Error, Result};
use crate::scope::{Scope, Tier};
use client::Client;
use enforce::Scopes;
use link::Link;
use payload::Payload;
use plan::Plan;

/// A status that clients report and do not take for a denial.
pub const MISUSED: u8 = 1;

/// What a panic is reported as.
const BUG: &str = "it met a bug of its own";

enum Verdict {
    Pass,
    /// The call goes ahead, and the agent is told this too.
    Advise(String),
    Deny(String),
    /// The tool runs with this input in place of its own, and the agent is told why.
    Replace(serde_json::Value, String),
}

pub struct Request<'a> {
    /// As `wire` names it, or `None` to go by the payload.
    pub client: Option<&'a str>,
    pub payload: &'a [u8],
    /// Stands in for a working directory that the payload lacks.
    pub directory: &'a Path,
    /// The names of our MCP tools, which obey the scope by themselves.
    pub own_tools: &'a [&'a str],
}

pub fn hook(request: &Request<'_>) -> Response {
    let mut json = payload::decode(request.payload);
    json.iter_mut().for_each(transcript::restore_directory);
    let named = request.client.map(Client::named).transpose();
    let fields = json.as_ref().unwrap_or(&serde_json::Value::Null);
    let client = Client::of(named.as_ref().ok().copied().flatten(), fields);
    let homes = payload::homes(fields, request.directory);
    let event = payload::event(fields).to_owned();
    let session = json!({ "session_id": payload::session(fields) });

    let (verdict, failure) = contained(&homes, || {
        judge(&Payload::of(json?, &homes[0])?, client, &homes, &session, request)
    });
    let mut response = client.respond(&verdict, &event);
    if let Some(failure) = failure {
        response.stderr +=
            &format!("warning: the guard let this call through: {}\n", text_of(&failure));
    }
    if let Err(error) = named {
        response.stderr += &format!("error: {}\n", text_of(&error));
        // With any other status, a client would not read the reply.
        if matches!(verdict, Verdict::Pass) {
            response.status = MISUSED;
        }
    }
    response
}

/// Also returns a failure that let the call through.
fn contained(
    homes: &[PathBuf],
    judge: impl FnOnce() -> Result<Verdict>,
) -> (Verdict, Option<Error>) {
    let outcome = catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(|_| Err(Error::new(BUG)));
    let is_free = || homes.iter().all(|home| matches!(Scope::enforced(home), Ok(None)));
    match outcome {
        Ok(verdict) => (verdict, None),
        Err(error) if catch_unwind(is_free).unwrap_or(false) => (Verdict::Pass, Some(error)),
        Err(error) => (
            Verdict::Deny(format!(
                "A scope is on, and the guard cannot judge this call: {}",
                text_of(&error)
            )),
            None,
        ),
    }
}

fn judge(
    payload: &Payload,
    client: Client,
    homes: &[PathBuf],
    session: &serde_json::Value,
    request: &Request<'_>,
) -> Result<Verdict> {
    let plan = tools::plan(payload, request.own_tools);
    let mut scopes = Scopes::around(homes);
    let coordinates = |scopes: &mut Scopes| {
        let found = client
            .takes_advice(payload.is_after)
            .then(|| advice::coordinates(&plan, &payload.cwd, scopes));
        found.flatten().map_or(Verdict::Pass, Verdict::Advise)
    };
    if payload.is_after {
        return Ok(coordinates(&mut scopes));
    }
    let mut link =
        Link::to_screen(homes.iter().chain(plan.accesses.first().map(|access| &access.path)));
    let checked = enforce::check(&plan, payload, &mut scopes, link.as_mut());
    let (verdict, outcome) = match checked
        .and_then(|()| worktree::misdirected(&plan, &payload.cwd).map_or(Ok(()), Err))
    {
        Err(text) => (Verdict::Deny(text), "denied"),
        Ok(()) => match advice::outlines(&plan, &payload.cwd) {
            Some(text) => (client.instead_of(&plan, text), "outlined"),
            None => (coordinates(&mut scopes), "allowed"),
        },
    };
    if !plan.scripts.is_empty() || plan.accesses.iter().any(|it| it.needs == Tier::ReadWrite) {
        after::before_edits(session, &payload.cwd);
    }
    if let Some(link) = &mut link {
        link.log(&payload.tool, &subject(&plan, &payload.cwd), outcome);
    }
    Ok(verdict)
}

/// What the access log says of a call.
fn subject(plan: &Plan, cwd: &Path) -> String {
    let paths = plan.accesses.iter().map(|access| plan::shown(&access.path, cwd));
    let parts: Vec<_> =
        if plan.scripts.is_empty() { paths.collect() } else { plan.scripts.clone() };
    parts.join("; ")
}

fn text_of(error: &Error) -> String {
    let parts = std::iter::once(error.message()).chain(error.hints().iter().map(String::as_str));
    parts.map(crate::answer::escaped).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_denies_only_under_a_scope() {
        let directory = tempfile::tempdir().unwrap();
        let explode = || contained(&[directory.path().to_owned()], || panic!("out of range"));
        assert!(matches!(explode(), (Verdict::Pass, Some(_))));
        std::fs::write(
            directory.path().join(crate::scope::FILE_NAME),
            "version: 1\nworking_set: ['*']\n",
        )
        .unwrap();
        assert!(matches!(explode(), (Verdict::Deny(_), None)));
    }
}
