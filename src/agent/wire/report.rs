//! What `wire` did or would do, and what is left to the user.

use serde::Serialize;

use super::{Direction, Role};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;

#[derive(Serialize)]
pub struct Report {
    pub client: String,
    pub unwire: bool,
    pub dry_run: bool,
    pub changed_files: usize,
    pub steps: Vec<Step>,
    /// What in the user's settings keeps the client from using ours.
    pub obstacles: Vec<String>,
    pub notes: Vec<String>,
    /// Those of the notes that `doctor` repeats, each as a message and its fix.
    #[serde(skip)]
    pub hazards: Vec<(String, String)>,
    pub not_enforced: &'static [&'static str],
    pub next: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Step {
    #[serde(rename = "path")]
    pub file: String,
    pub part: Role,
    pub action: Action,
    /// What is added. The user's own text is never shown, since settings hold keys.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Added,
    Present,
    Removed,
    /// The user wrote or changed it.
    Kept,
    /// Other clients still want it.
    Shared,
}

impl Report {
    pub(super) fn new(client: &str, direction: Direction) -> Self {
        Self {
            client: client.to_owned(),
            unwire: direction == Direction::Unwire,
            dry_run: true,
            changed_files: 0,
            steps: Vec::new(),
            obstacles: Vec::new(),
            notes: Vec::new(),
            hazards: Vec::new(),
            not_enforced: &[],
            next: None,
        }
    }

    /// A hook on several events is one step.
    pub(super) fn add(&mut self, mut step: Step) {
        if step.action != Action::Added {
            step.text.clear();
        }
        match self.steps.last_mut() {
            Some(last)
                if (&last.file, last.part, last.action) == (&step.file, step.part, step.action) =>
            {
                last.text = format!("{}\n{}", last.text, step.text).trim().to_owned();
            }
            _ => self.steps.push(step),
        }
    }

    pub(super) fn add_hazard(&mut self, message: String, fix: String) {
        self.notes.push(format!("{message}; {fix}"));
        self.hazards.push((message, fix));
    }

    fn headline(&self) -> String {
        let (client, files) = (&self.client, counted(self.changed_files, "file"));
        let verb = if self.unwire { "unwire" } else { "wire" };
        match (self.changed_files, self.dry_run) {
            (0, _) if self.unwire => format!("{client}: nothing to unwire"),
            (0, _) => format!("{client} is already wired"),
            (_, true) => format!("would {verb} {client}: {files} to change"),
            (_, false) => format!("{verb}d {client}: {files} changed"),
        }
    }
}

impl Answer for Report {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            page.row(self.headline());
            for Step { file, part, action, text } in &self.steps {
                let (verb, reason) = match action {
                    Action::Added => (if self.dry_run { "would add" } else { "added" }, ""),
                    Action::Removed => (if self.dry_run { "would remove" } else { "removed" }, ""),
                    Action::Present => ("has", ""),
                    Action::Kept => ("keeps", ", which you wrote or changed"),
                    Action::Shared => ("keeps", " for other clients"),
                };
                page.row(format_args!("{file}: {verb} {}{reason}", part.name()));
                text.lines()
                    .filter(|_| self.dry_run)
                    .for_each(|line| page.row(format!("    {line}").trim_end()));
            }
            self.obstacles
                .iter()
                .for_each(|obstacle| page.row(format_args!("warning: {obstacle}")));
            self.notes.iter().for_each(|note| page.row(format_args!("note: {note}")));
            self.not_enforced
                .iter()
                .for_each(|limit| page.row(format_args!("not enforced: {limit}")));
            self.next.iter().for_each(|next| page.row(format_args!("next: {next}")));
        })
    }
}
