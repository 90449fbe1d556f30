//! `scope`

use std::path::{Path, PathBuf};

use super::{Call, Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet};
use crate::agent::guard;
use crate::error::{Error, Result};
use crate::index::{ViewOptions, Workspace};
use crate::query::scope::trace::{self, Proposal};
use crate::query::scope::{Status, conflicts, export, map, why};
use crate::scope::{Editor, FILE_NAME, Scope, Tier, is_forced, literal};

const ACTIONS: &[&str] = &[
    "init",
    "add",
    "remove",
    "on",
    "off",
    "status",
    "map",
    "why",
    "export",
    "narrow",
    "conflicts",
    "trace",
    "diff",
    "wrap",
];
const TIERS: &[&str] = &[
    Tier::ReadWrite.label(),
    Tier::ReadOnly.label(),
    Tier::Signatures.label(),
    Tier::Existence.label(),
];

/// What `diff` compares with unless it is told: the first of these that exists.
const BASES: [&str; 3] = ["origin/HEAD", "main", "master"];
const DEFAULT_DEPTH: u32 = 2;

const ACTION: Parameter =
    Parameter::operand("action", "ACTION", Kind::Choice(ACTIONS), "What to do, by default status")
        .optional();
const OPERANDS: Parameter =
    Parameter::operand("operands", "ARG", Kind::Texts, "What the action takes").optional();
const TIER: Parameter = Parameter::option(
    "tier",
    "tier",
    "TIER",
    Kind::Choice(TIERS),
    "For add, by default read-write",
);
const DEPTH: Parameter = Parameter::option(
    "depth",
    "depth",
    "N",
    Kind::Count,
    "For trace and diff: how far to follow what is used; default: 2",
);
const APPLY: Parameter =
    Parameter::flag("apply", "For trace and diff: replace the scope's patterns");
const PATHS: Parameter =
    Parameter::operand("paths", "PATH", Kind::Texts, "Give only the tier of these").optional();

pub(super) const OPERATION: Operation = Operation {
    command: "scope",
    summary: "Limit the files that a task may see and change",
    details: "`init [NAME]` starts `.consurg.yaml`, `add PATTERN…` and `remove PATTERN…` edit it, and `on` and `off` \
              switch it. `status` lists its patterns, `map [DIR]` the files by tier, and `why PATH…` what decides. \
              `trace FILE|SYM…` proposes a scope through the graph, and `diff [BASE]` one from a branch's changes. \
              `export claude|cursor|aider|generic` prints it for another tool, `narrow PATH…` prints a part of it, and \
              `conflicts FILE…` finds what two scopes may both write. `wrap -- CMD` enforces it for one command. \
              A scope is a guard rail, not a sandbox.",
    tool: None,
    parameters: &[ACTION, OPERANDS, TIER, DEPTH, APPLY],
    budget: Some(4000),
    run,
};

pub(super) const TOOL: Operation = Operation {
    command: "scope status",
    summary: "Which files this task may change, read, or know only by their signatures",
    details: "",
    tool: Some(Tool { name: "get_scope", set: ToolSet::Workflow, effect: Effect::Reads }),
    parameters: &[PATHS],
    budget: Some(4000),
    run: |call| match (current(call.workspace)?, call.arguments.texts(PATHS)) {
        (Some(scope), paths) if !paths.is_empty() => {
            call.reply(&why(call.workspace, &scope, &paths))
        }
        (scope, _) => call.reply(&Status::of(scope.as_ref())),
    },
};

fn run(call: &Call<'_>) -> Result<Reply> {
    let (workspace, operands) = (call.workspace, call.arguments.texts(OPERANDS));
    let action = call.arguments.optional_text(ACTION).unwrap_or("status");
    for (option, actions) in
        [(TIER, &["add"][..]), (DEPTH, &["trace", "diff"]), (APPLY, &["trace", "diff"])]
    {
        if call.arguments.has(option) && !actions.contains(&action) {
            return Err(Error::new(format!(
                "--{} is only for `scope {}`",
                option.name,
                actions.join("` and `scope ")
            )));
        }
    }
    let scope = || current(workspace)?.ok_or_else(no_scope);
    let depth = call.arguments.optional_count(DEPTH).unwrap_or(DEFAULT_DEPTH);
    match (action, &operands[..]) {
        ("init", [] | [_]) => init(call, operands.first().copied()),
        ("add", [_, ..]) => add(call, &operands),
        ("remove", [_, ..]) => remove(call, &operands),
        ("on" | "off", []) => {
            let mut editor = editor(&nearest(workspace).ok_or_else(no_scope)?, None)?;
            editor.set_active(action == "on")?;
            call.reply(&Status::after_edit(&editor.save()?, Vec::new()))
        }
        ("status", []) => call.reply(&Status::of(current(workspace)?.as_ref())),
        ("map", [] | [_]) => {
            call.reply(&map::map(workspace, &scope()?, operands.first().copied())?)
        }
        ("why", [_, ..]) => call.reply(&why(workspace, &scope()?, &operands)),
        ("export", [format]) => call.reply(&export::export(workspace, &scope()?, format)?),
        ("narrow", [_, ..]) => call.reply(&export::yaml(
            &scope()?.narrow(operands.iter().map(|path| workspace.locate(path)))?,
        )),
        ("conflicts", [_, _, ..]) => {
            let load = |path: PathBuf| {
                Scope::load(if path.is_dir() { path.join(FILE_NAME) } else { path })
            };
            let scopes = operands
                .iter()
                .map(|path| load(workspace.locate(path)))
                .collect::<Result<Vec<_>>>()?;
            call.reply(&conflicts(operands.iter().map(|&path| path.to_owned()).collect(), &scopes))
        }
        ("trace", [_, ..]) => propose(call, || {
            // The hints of a selector name files and symbols, whatever the scope.
            let traced = workspace
                .with_view(&options(call), |view| trace::trace(workspace, view, &operands, depth));
            traced.map_err(|error| match workspace.scoped() {
                Ok(None) => error,
                _ => if error.is_miss() {
                    Error::miss(error.message())
                } else {
                    Error::new(error.message())
                }
                .hint("after `scope off`, the candidates are listed"),
            })
        }),
        ("diff", [] | [_]) => propose(call, || {
            let earlier = workspace.at_merge_base(
                operands.first().map_or_else(|| base(workspace), |&base| Ok(base))?,
            )?;
            workspace.with_view(&options(call), |view| {
                earlier.with_view(&options(call), |old| {
                    trace::diff(workspace, view, &earlier, old, depth)
                })
            })
        }),
        ("wrap", [_, ..]) => Ok(Reply {
            status: Some(guard::wrap(workspace, &operands, super::find_program)?),
            ..Reply::default()
        }),
        _ => Err(usage(action)),
    }
}

fn usage(action: &str) -> Error {
    let operands = match action {
        "init" => " [NAME]",
        "add" | "remove" => " PATTERN…",
        "map" => " [DIR]",
        "why" | "narrow" => " PATH…",
        "export" => " claude|cursor|aider|generic",
        "conflicts" => " FILE FILE…",
        "trace" => " FILE|SYM…",
        "diff" => " [BASE]",
        "wrap" => " -- COMMAND…",
        _ => "",
    };
    Error::new(format!("these arguments do not fit `scope {action}`"))
        .hint(format!("write `scope {action}{operands}`"))
}

fn options<'c>(call: &Call<'c>) -> ViewOptions<'c> {
    ViewOptions { progress: call.progress, ..Default::default() }
}

fn no_scope() -> Error {
    Error::miss("there is no scope here")
        .hint("`scope init`, `scope add` or `scope trace --apply` starts one")
}

fn nearest(workspace: &Workspace) -> Option<PathBuf> {
    workspace.scope_directories().find_map(Scope::find)
}

/// The scope that is enforced, or else the nearest.
fn current(workspace: &Workspace) -> Result<Option<Scope>> {
    match workspace.scoped()?.as_ref().and_then(Workspace::gate) {
        Some(gate) => Ok(Some(gate.scope.clone())),
        None => nearest(workspace).map(Scope::load).transpose(),
    }
}

fn editor(file: &Path, name: Option<&str>) -> Result<Editor> {
    if is_forced() {
        return Err(Error::new("a command under `scope wrap` cannot change its scope")
            .hint("tell the user which file the task needs and why"));
    }
    Editor::open(file, name)
}

/// Of the nearest scope, or of a new one in the root.
fn any_editor(workspace: &Workspace) -> Result<Editor> {
    editor(&nearest(workspace).unwrap_or_else(|| workspace.root().join(FILE_NAME)), None)
}

fn init(call: &Call<'_>, name: Option<&str>) -> Result<Reply> {
    let file = call.workspace.root().join(FILE_NAME);
    if file.metadata().is_ok_and(|status| status.len() > 0) {
        return Err(Error::new(format!("{} exists", file.display()))
            .hint("`scope add` extends it; delete it to start anew"));
    }
    call.reply(&Status::after_edit(&editor(&file, name)?.save()?, Vec::new()))
}

/// What was typed in the current directory, from the directory of the scope.
fn pattern(workspace: &Workspace, scope: &Scope, typed: &str) -> Result<String> {
    let slashed = typed.replace('\\', "/");
    let is_as_meant =
        slashed.contains(['*', '?']) && !Path::new(&slashed).starts_with(scope.root());
    if typed.is_empty() || is_as_meant && workspace.locate("") == scope.root() {
        return Ok(slashed);
    }
    match scope.relative(&workspace.locate(&slashed)) {
        Some(path) => Ok(if path.is_empty() { ".".to_owned() } else { path }),
        None => Err(Error::new(format!("{typed} is outside {}", scope.root().display()))
            .hint("a scope lists only what lies in its own directory")),
    }
}

fn add(call: &Call<'_>, typed: &[&str]) -> Result<Reply> {
    let named = call.arguments.optional_text(TIER).and_then(Tier::named);
    let (mut editor, tier) = (any_editor(call.workspace)?, named.unwrap_or(Tier::ReadWrite));
    let before = editor.scope()?;
    let patterns = typed
        .iter()
        .map(|typed| pattern(call.workspace, &before, typed))
        .collect::<Result<Vec<_>>>()?;
    editor.add(tier, &patterns.iter().map(String::as_str).collect::<Vec<_>>())?;
    if before.original_count.is_none() {
        let original = if before.pattern_count() > 0 { &before } else { &editor.scope()? };
        editor.set_original_count(original.pattern_count())?;
    }
    let scope = editor.save()?;
    let warning = |pattern: &String| match scope.tier_of(pattern) {
        higher if higher > tier => {
            Some(format!("{pattern} stays {higher}, since the highest tier wins; see `scope why`"))
        }
        _ if pattern.contains(['*', '?', '[', '{']) || scope.root().join(pattern).exists() => None,
        _ => Some(format!("{pattern} does not exist yet")),
    };
    call.reply(&Status::after_edit(&scope, patterns.iter().filter_map(warning).collect()))
}

fn remove(call: &Call<'_>, typed: &[&str]) -> Result<Reply> {
    let mut editor = editor(&nearest(call.workspace).ok_or_else(no_scope)?, None)?;
    let before = editor.scope()?;
    for typed in typed {
        if !editor.remove(typed)? && !editor.remove(&pattern(call.workspace, &before, typed)?)? {
            return Err(Error::miss(format!(
                "the scope has no pattern `{typed}`, so nothing was removed"
            ))
            .hint("`scope why` names the pattern that matches a path"));
        }
    }
    call.reply(&Status::after_edit(&editor.save()?, Vec::new()))
}

fn base(workspace: &Workspace) -> Result<&'static str> {
    let repository = workspace.repository()?;
    BASES.into_iter().find(|base| repository.resolve(base).is_ok()).ok_or_else(|| {
        Error::new(format!("there is none of {}", BASES.join(", ")))
            .hint("name the base: `scope diff BRANCH`")
    })
}

fn propose(call: &Call<'_>, find: impl FnOnce() -> Result<Proposal>) -> Result<Reply> {
    let (workspace, proposal) = (call.workspace, find()?);
    if !call.arguments.flag(APPLY) {
        let shown = workspace.scoped()?;
        return call.reply(
            &proposal.answer("proposed (--apply saves it)", shown.as_ref().unwrap_or(workspace)),
        );
    }
    let mut editor = any_editor(workspace)?;
    let before = editor.scope()?;
    let mut listed = Vec::new();
    for (path, &tier) in &proposal.0 {
        let inside = before.inside(&workspace.root().join(path)).ok_or_else(|| {
            Error::new(format!("the task needs files outside {}", before.root().display()))
                .hint("move the scope file to the root of the repository")
        })?;
        listed.push((tier, literal(&inside)));
    }
    editor.retain(|tier, pattern| listed.iter().any(|new| new.0 == tier && new.1 == pattern))?;
    for tier in Tier::LISTED {
        editor.add(
            tier,
            &listed
                .iter()
                .filter(|new| new.0 == tier)
                .map(|new| new.1.as_str())
                .collect::<Vec<_>>(),
        )?;
    }
    editor.set_original_count(listed.len())?;
    let scope = editor.save()?;
    let title =
        format!("saved; scope `{}` is {}", scope.name, if scope.is_active { "on" } else { "off" });
    call.reply(&proposal.answer(&title, workspace))
}
