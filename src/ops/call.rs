//! One run of an operation: what a front gives it, and what it gives back.

use std::path::PathBuf;

use super::{
    AT, Arguments, BUDGET, Caveats, InTools, Operation, Parameter, SINCE, ToolSet, output,
};
use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget, escaped};
use crate::error::{Error, Result};
use crate::index::{Progress, Reads, View, ViewOptions, Withheld, Workspace};
use crate::query::savings;
use crate::query::support::{Cancellation, Since, manifest_warnings};
use crate::scope::Tier;

/// These set up or enforce the scope, or answer nothing about the files, so they work whatever it says.
const ABOVE_THE_SCOPE: &[&str] = &["scope", "guard", "wire", "doctor", "install-hooks", "watch"];

/// Their subject is the index, so what happened to it on the way bears on their answer.
const ABOUT_THE_INDEX: &[&str] = &["index", "fetch"];

/// They follow edges through any part of the graph, so every broken manifest bears on their answer.
const ACROSS_THE_GRAPH: &[&str] =
    &["report", "audit", "changes", "conflicts", "flow", "dataflow", "impls", "export"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Front {
    CommandLine,
    Mcp,
}

pub struct Call<'a> {
    pub operation: &'a Operation,
    pub workspace: &'a Workspace,
    pub arguments: Arguments,
    pub format: Format,
    pub front: Front,
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    pub cancellation: &'a Cancellation,
    pub caveats: Caveats,
}

#[derive(Default)]
pub struct Reply {
    pub output: String,
    /// See [`Answer::is_negative`].
    pub is_negative: bool,
    /// For the log: what happened to the index on the way, and the warnings for which a stream of data has no place.
    pub notices: Vec<String>,
    /// Warnings that `output` has too, for a log that somebody else reads.
    pub echoes: Vec<String>,
    /// Another program's exit status, to be passed on.
    pub status: Option<u8>,
    /// See [`Answer::baseline`].
    pub baseline: Option<usize>,
}

impl Reply {
    fn with_warnings(mut self, warnings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.notices.extend(warnings.into_iter().map(as_notice));
        self.notices.dedup();
        self
    }
}

fn as_notice(warning: impl AsRef<str>) -> String {
    format!("warning: {}", escaped(warning.as_ref()))
}

impl Call<'_> {
    pub fn run(self) -> Result<Reply> {
        let (operation, workspace) = (self.operation, self.workspace);
        let _stage = tracing::info_span!("call", command = operation.command).entered();

        let is_refused = |parameter: &&Parameter| {
            parameter.in_tools == InTools::Refused
                && self.front == Front::Mcp
                && self.arguments.has(**parameter)
        };
        if let Some(refused) = operation.parameters.iter().find(is_refused) {
            return Err(Error::new(format!("`{}` is only for the command line", refused.name))
                .hint(format!("ask the user to run `git codegraph {}`", operation.command)));
        }
        let reply = self.run_in_scope()?;
        if operation.tool.as_ref().is_some_and(|tool| tool.set != ToolSet::Admin) {
            // The answer matters more than the count of its tokens.
            workspace
                .usage_log()
                .map(|log| {
                    log.add(|| savings::usage(operation.command, &reply.output, reply.baseline))
                })
                .ok();
        }
        Ok(reply)
    }

    /// The scope is read for each call, so that a change to it holds from the next one.
    fn run_in_scope(self) -> Result<Reply> {
        let scoped = if self.is_among(ABOVE_THE_SCOPE) { None } else { self.workspace.scoped()? };
        let Some(workspace) = &scoped else { return self.run_at_revision() };
        Call { workspace, ..self }.run_at_revision().map_err(|error| match error.is_miss() {
            true => error.hint("a scope is on and may withhold it; see `scope status`"),
            false => error,
        })
    }

    fn is_among(&self, commands: &[&str]) -> bool {
        self.operation.command.split(' ').next().is_some_and(|word| commands.contains(&word))
    }

    fn run_at_revision(self) -> Result<Reply> {
        let Some(revision) = self.arguments.optional_text(AT) else {
            return (self.operation.run)(&self);
        };
        let workspace = &self.workspace.at(self.workspace.repository()?.resolve(revision)?)?;
        (self.operation.run)(&Call { workspace, ..self })
    }

    /// Programs read JSON, so it is whole unless a budget is given.
    pub(super) fn budget(&self) -> Budget {
        let default = self.operation.budget.filter(|_| self.format == Format::Text);
        self.arguments
            .optional_count(BUDGET)
            .or(default)
            .map_or(Budget::UNLIMITED, |tokens| Budget::of_tokens(tokens as usize))
    }

    /// For a question about `name` that found no symbol or file: what a dependency's module of that name offers.
    pub(super) fn or_package(
        &self,
        view: &View,
        name: &str,
        reply: Result<Reply>,
    ) -> Result<Reply> {
        if reply.as_ref().is_err_and(Error::is_miss)
            && let Some(offer) = crate::query::package::offer(view, name, self.budget())?
        {
            return self.reply(&offer);
        }
        reply
    }

    /// Every answer passes here, and gains what the scope withheld and the warnings of the call.
    pub(super) fn reply(&self, answer: &impl Answer) -> Result<Reply> {
        let _stage = tracing::debug_span!("layout").entered();
        let budget = self.budget();
        let withheld = self.workspace.gate().map(|gate| gate.withheld()).unwrap_or_default();
        let note = (!withheld.is_empty()).then(|| {
            format!("the scope withholds {}", joined(withheld.iter().map(count_of), ", "))
        });
        let is_plain = note.is_none() && self.caveats.is_empty();

        let (mut notices, mut echoes) = (Vec::new(), self.caveats.all());
        let output = match self.format {
            Format::Text if is_plain => answer.text(budget)?,
            Format::Json if is_plain => budget.fit_json(answer)?,
            Format::Text if answer.is_data() => {
                notices.extend(note.into_iter().chain(echoes.drain(..)));
                answer.text(budget)?
            }
            Format::Text => self.caveats.text(
                answer,
                &note.map(|note| format!("; {note}")).unwrap_or_default(),
                budget,
            )?,
            Format::Json => {
                let mut json = serde_json::json!(answer);
                if let Some(fields) = json.as_object_mut() {
                    fields
                        .extend(note.map(|_| ("withheld".to_owned(), serde_json::json!(withheld))));
                    self.caveats.add_to(fields);
                }
                budget.fit_json(&json)?
            }
        };

        let (is_negative, baseline) = (answer.is_negative(), answer.baseline());
        let echoes = echoes.iter().map(as_notice).collect();
        Ok(Reply { output, is_negative, echoes, baseline, ..Reply::default() }
            .with_warnings(notices))
    }

    /// Like [`Self::reply`], with one more warning if there is one.
    pub(super) fn warned_reply(
        &self,
        answer: &impl Answer,
        warning: Option<String>,
    ) -> Result<Reply> {
        self.caveats.during(warning.as_slice(), || self.reply(answer))
    }

    /// The reply to a question about the whole graph, which is kept until something that it reads changes.
    pub(super) fn remembered(
        &self,
        view: &View,
        reads: Reads,
        answer: impl FnOnce() -> Result<Reply>,
    ) -> Result<Reply> {
        let (command, here) = (self.operation.command, self.workspace.locate(""));
        let (is_json, warnings) = (self.format == Format::Json, self.caveats.all());
        let question =
            format!("{command} {is_json} {} {here:?} {warnings:?}", self.arguments.spelled());
        Ok(Reply {
            output: view.remembered(self.workspace, &question, reads, || Ok(answer()?.output))?,
            echoes: warnings.iter().map(as_notice).collect(),
            ..Reply::default()
        })
    }

    /// Writes a file, and returns its path. A tool may name only one inside the root. See [`output::write`].
    pub(super) fn write(
        &self,
        typed: &str,
        bytes: &[u8],
        is_ours: fn(&[u8]) -> bool,
    ) -> Result<String> {
        let path = self.file(typed)?;
        if let Some(gate) =
            self.workspace.gate().filter(|gate| gate.scope.tier(&path) < Tier::ReadWrite)
        {
            return Err(gate.denial(typed, Tier::ReadOnly));
        }
        output::write(&path, bytes, is_ours)?;
        Ok(path.display().to_string())
    }

    /// Where a user's path to a file that is no source leads.
    pub(super) fn file(&self, typed: &str) -> Result<PathBuf> {
        Ok(match self.front {
            Front::CommandLine => self.workspace.locate(typed),
            Front::Mcp => self.workspace.root().join(self.workspace.confine(typed)?),
        })
    }

    /// Runs `query` on an index that is up to date. It may run twice.
    pub(super) fn with_view(&self, query: impl Fn(&View) -> Result<Reply>) -> Result<Reply> {
        self.with_view_of(self.workspace, query)
    }

    /// Like [`Self::with_view`], with what changed if `--since` is given.
    pub(super) fn with_changes(
        &self,
        query: impl Fn(&View, Option<&Since<'_>>) -> Result<Reply>,
    ) -> Result<Reply> {
        let Some(revision) = self.arguments.optional_text(SINCE) else {
            return self.with_view(|view| query(view, None));
        };
        let earlier = self.workspace.at_merge_base(revision)?;
        self.with_view(|view| {
            self.with_view_of(&earlier, |old| query(view, Some(&Since::new(&earlier, old, view)?)))
        })
    }

    pub(super) fn with_view_of(
        &self,
        workspace: &Workspace,
        query: impl Fn(&View) -> Result<Reply>,
    ) -> Result<Reply> {
        self.with_view_as(workspace, ViewOptions::default(), query)
    }

    pub(super) fn with_view_as(
        &self,
        workspace: &Workspace,
        options: ViewOptions<'_>,
        query: impl Fn(&View) -> Result<Reply>,
    ) -> Result<Reply> {
        workspace.with_view(&ViewOptions { progress: self.progress, ..options }, |view| {
            // Indexing is not given up, since the next call needs it too.
            self.cancellation.heed()?;
            let _stage = tracing::debug_span!("query").entered();

            let bearing = if self.is_among(ABOUT_THE_INDEX) {
                view.warnings().len()
            } else {
                view.summary().gaps
            };
            let (gaps, notices) = view.warnings().split_at(bearing.min(view.warnings().len()));
            let mut warnings = gaps.to_vec();
            warnings.extend(view.unfinished_rewrite(workspace.root()));
            if self.is_among(ACROSS_THE_GRAPH) {
                warnings.extend(manifest_warnings(view));
            }
            Ok(self.caveats.during(&warnings, || query(view))?.with_warnings(notices))
        })
    }
}

fn count_of((&sort, &count): (&Withheld, &usize)) -> String {
    format!(
        "{}{}",
        if sort == Withheld::FileBodies { "the bodies in " } else { "" },
        counted(count, sort.noun())
    )
}

#[derive(serde::Serialize)]
pub(super) struct Written {
    /// The paths of the files.
    pub written: Vec<String>,
}

impl Answer for Written {
    fn text(&self, _: Budget) -> Result<String> {
        Ok(self.written.iter().map(|path| format!("wrote {}\n", escaped(path))).collect())
    }
}

/// An error as every front shows it.
pub fn describe(error: &Error) -> String {
    let hints = error.hints().iter().map(|hint| format!("hint: {}\n", escaped(hint)));
    std::iter::once(format!("error: {}\n", escaped(error.message()))).chain(hints).collect()
}
