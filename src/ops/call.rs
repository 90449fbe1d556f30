//! One run of an operation: what a front gives it, and what it gives back.

use super::{AT, Arguments, BUDGET, Operation, SINCE};
use crate::error::{Error, Result};
use crate::index::{Progress, View, ViewOptions, Workspace};
use crate::query::{Answer, Budget, Cancellation, Since, escaped};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

pub struct Call<'a> {
    pub operation: &'a Operation,
    pub workspace: &'a Workspace,
    pub arguments: Arguments,
    pub format: Format,
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    pub cancellation: &'a Cancellation,
}

pub struct Reply {
    pub output: String,
    /// See [`Answer::is_negative`].
    pub is_negative: bool,
    /// What happened to the index on the way, for the log.
    pub notices: Vec<String>,
}

impl Reply {
    pub(super) fn with_warnings(mut self, warnings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.notices.extend(warnings.into_iter().map(|warning| format!("warning: {}", escaped(warning.as_ref()))));
        self.notices.dedup();
        self
    }
}

impl Call<'_> {
    pub fn run(self) -> Result<Reply> {
        let Some(revision) = self.arguments.optional_text(AT) else { return (self.operation.run)(&self) };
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

    pub(super) fn reply(&self, answer: &impl Answer) -> Result<Reply> {
        let output = match self.format {
            Format::Text => answer.text(self.budget())?,
            Format::Json => self.budget().fit_json(answer)?,
        };
        Ok(Reply { output, is_negative: answer.is_negative(), notices: Vec::new() })
    }

    /// Runs `query` on an index that is up to date. It may run twice.
    pub(super) fn with_view(&self, query: impl Fn(&View) -> Result<Reply>) -> Result<Reply> {
        self.with_view_of(self.workspace, query)
    }

    /// Like [`Self::with_view`], with what changed if `--since` is given.
    pub(super) fn with_changes(&self, query: impl Fn(&View, Option<&Since<'_>>) -> Result<Reply>) -> Result<Reply> {
        let Some(revision) = self.arguments.optional_text(SINCE) else {
            return self.with_view(|view| query(view, None));
        };
        let earlier = self.workspace.at_merge_base(revision)?;
        self.with_view(|view| self.with_view_of(&earlier, |old| query(view, Some(&Since::new(&earlier, old, view)?))))
    }

    pub(super) fn with_view_of(&self, workspace: &Workspace, query: impl Fn(&View) -> Result<Reply>) -> Result<Reply> {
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
            Ok(query(view)?.with_warnings(view.warnings()))
        })
    }
}

/// An error as every front shows it.
pub fn report(error: &Error) -> String {
    let hints = error.hints().iter().map(|hint| format!("hint: {}\n", escaped(hint)));
    std::iter::once(format!("error: {}\n", escaped(error.message()))).chain(hints).collect()
}
