//! One run of an operation: what a front gives it, and what it gives back.

use super::{Arguments, BUDGET, Operation};
use crate::error::{Error, Result};
use crate::index::{Progress, View, ViewOptions, Workspace};
use crate::query::{Answer, Budget, escaped};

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
}

pub struct Reply {
    pub output: String,
    /// See [`Answer::is_negative`].
    pub is_negative: bool,
    /// What happened to the index on the way, for the log.
    pub notices: Vec<String>,
}

impl Call<'_> {
    pub fn run(&self) -> Result<Reply> {
        (self.operation.run)(self)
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
        self.with_view_as(ViewOptions::default(), query)
    }

    pub(super) fn with_view_as(
        &self,
        options: ViewOptions<'_>,
        query: impl Fn(&View) -> Result<Reply>,
    ) -> Result<Reply> {
        self.workspace.with_view(&ViewOptions { progress: self.progress, ..options }, |view| {
            let notices = view.warnings().iter().map(|warning| format!("warning: {}", escaped(warning))).collect();
            Ok(Reply { notices, ..query(view)? })
        })
    }
}

/// An error as every front shows it.
pub fn report(error: &Error) -> String {
    let hints = error.hints().iter().map(|hint| format!("hint: {}\n", escaped(hint)));
    std::iter::once(format!("error: {}\n", escaped(error.message()))).chain(hints).collect()
}
