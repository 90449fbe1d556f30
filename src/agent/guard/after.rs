//! The hook after an edit and at the end of a turn, which says what the agent has newly broken.
//!
//! Invariant: it never blocks an edit, never fails and never speaks twice of one break at one of these
//! two moments. Whatever goes wrong in here, it prints nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::client::Client;
use super::{Request, Response, Verdict, payload};
use crate::answer::Budget;
use crate::answer::page::counted;
use crate::disk::{self, NewFile};
use crate::index::{ViewOptions, Workspace};
use crate::query::changes::breaks::{self, Break};
use crate::query::changes::comparison::Comparison;

/// After a checkout of another branch, an update may take as long as a first index.
const PATIENCE: Duration = Duration::from_secs(5);

/// Leaves room for what a client wraps it in.
const TOKENS: usize = 250;

const ENDS: [&str; 4] = ["Stop", "SubagentStop", "AfterAgent", "stop"];

/// Breaks are told apart without their lines, which every edit moves.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    /// The commit at which the session began, so that its own commits hide nothing.
    base: String,
    /// Broken before the session's first edit.
    inherited: BTreeSet<u64>,
    told: BTreeSet<u64>,
    told_at_end: BTreeSet<u64>,
}

enum Moment {
    BeforeEdits,
    /// With what the tool was given.
    AfterEdit(String),
    End,
}

pub fn hook(request: &Request<'_>) -> Response {
    let Ok(fields) = payload::decode(request.payload) else { return Response::default() };
    let named = request.client.and_then(|name| Client::named(name).ok());
    let (client, event) = (Client::of(named, &fields), payload::event(&fields));

    let is_end = ENDS.contains(&event);
    let is_again = fields["stop_hook_active"] == true || fields["loop_count"].as_u64() > Some(0);
    let is_aborted = fields["status"].as_str().is_some_and(|status| status != "completed");
    if is_end && (is_again || is_aborted) {
        return Response::default();
    }

    let moment = if is_end { Moment::End } else { Moment::AfterEdit(fields.to_string()) };
    let Some(text) = in_time(&fields, request.directory, moment) else {
        return Response::default();
    };
    let reply = match client {
        // VS Code reads the inner fields of this file's hooks, and Copilot's command line the outer.
        _ if matches!(request.client, Some("vscode" | "copilot")) => {
            let mut reply = if is_end {
                json!({ "decision": "block", "reason": text })
            } else {
                json!({ "additionalContext": text })
            };
            reply["hookSpecificOutput"] = reply.clone();
            reply["hookSpecificOutput"]["hookEventName"] = json!(event);
            reply
        }
        _ if !is_end => return client.respond(&Verdict::Advise(text), event),
        // It shows a block as an error, and this as feedback.
        Client::Claude if request.client == Some("claude") => {
            return client.respond(&Verdict::Advise(text), event);
        }
        Client::Cursor => json!({ "followup_message": text }),
        Client::Gemini => json!({ "decision": "deny", "reason": text }),
        _ => json!({ "decision": "block", "reason": text }),
    };
    Response { stdout: format!("{reply}\n"), ..Response::default() }
}

/// Notes what is broken before a session's first call that may write.
pub(super) fn before_edits(fields: &Value, directory: &Path) {
    if payload::session(fields).is_some() {
        in_time(fields, directory, Moment::BeforeEdits);
    }
}

/// A thread that is late or that panics is left behind, and the process ends without it.
fn in_time(fields: &Value, directory: &Path, moment: Moment) -> Option<String> {
    let home = payload::homes(fields, directory).swap_remove(0);
    let session = payload::session(fields).unwrap_or("").to_owned();
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(news(&home, &session, &moment))).ok()?;
    receiver.recv_timeout(PATIENCE).ok()?
}

fn news(home: &Path, session: &str, moment: &Moment) -> Option<String> {
    let whole = Workspace::open_once(home).ok()?;
    let file = whole.session_file(session)?;
    if matches!(moment, Moment::BeforeEdits) && file.exists() {
        return None;
    }

    // Parallel edits fire the hook at once.
    let _lock = disk::lock_for_edit(file.parent()?);
    let known =
        fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Memory>(&bytes).ok());
    let workspace = whole.scoped().ok()?.unwrap_or(whole);
    let (base, broken) = broken_since(&workspace, known.as_ref().map(|it| it.base.as_str()))?;

    // With no word of how things stood, only what lies in a file that the tool was given is the agent's.
    let is_own = |each: &&Break| matches!(moment, Moment::AfterEdit(input) if each.involves(input));
    let inherited = || broken.iter().filter(|each| !is_own(each)).map(identity).collect();
    let mut memory =
        known.unwrap_or_else(|| Memory { inherited: inherited(), ..Memory::default() });
    memory.base = base;

    let mut own: Vec<_> =
        broken.into_iter().filter(|it| !memory.inherited.contains(&identity(it))).collect();
    let told =
        if matches!(moment, Moment::End) { &mut memory.told_at_end } else { &mut memory.told };
    let before = std::mem::replace(told, own.iter().map(identity).collect());
    own.retain(|each| !before.contains(&identity(each)));
    remember(&file, &memory)?;

    let lead = if matches!(moment, Moment::End) {
        "this session's edits still leave"
    } else {
        "that edit left"
    };
    Some(own).filter(|own| !own.is_empty()).and_then(|own| text(lead, &own))
}

/// Also returns the commit that it compared with: `base`, unless the work has moved to another branch.
fn broken_since(workspace: &Workspace, base: Option<&str>) -> Option<(String, Vec<Break>)> {
    let repository = workspace.repository().ok()?;
    let head = repository.head().ok()??;
    let base = base.and_then(|it| repository.resolve(it).ok());
    let base = base
        .filter(|&it| it == head || repository.merge_base(it, head).ok() == Some(it))
        .unwrap_or(head);

    let (old, options) = (workspace.at(base).ok()?, ViewOptions::default());
    let broken = workspace.with_view(&options, |new| {
        old.with_view(&options, |old| {
            let mut broken = breaks::breaks(&Comparison::new(old, new)?)?;
            breaks::withhold(new, &mut broken);
            Ok(broken)
        })
    });
    Some((base.to_string(), broken.ok()?))
}

fn identity(each: &Break) -> u64 {
    xxh3_64(json!([each.path, each.within, each.name, each.fault]).to_string().as_bytes())
}

fn remember(file: &Path, memory: &Memory) -> Option<()> {
    disk::replace(file, &serde_json::to_vec(memory).ok()?, NewFile::Data).ok()
}

fn text(lead: &str, broken: &[Break]) -> Option<String> {
    let text = Budget::of_tokens(TOKENS).fit(|page| {
        let shown = page.take(broken.len());
        let sources = page.take(shown);

        page.row(format_args!("codegraph: {lead} {} broken", counted(broken.len(), "reference")));
        breaks::write(page, broken, shown, sources);
        page.leave_out(broken.len() - shown, "reference");
        page.cut("see `git codegraph changes`");
    });
    text.ok().map(|text| text.trim_end().to_owned())
}
