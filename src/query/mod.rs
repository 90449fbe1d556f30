//! The questions, one to a file: each turns a request into plain data that can be printed.
//!
//! An answer serialises as its JSON and lays itself out as text within a budget. Queries change
//! nothing, and the order of everything in an answer depends on the source alone.

pub mod ask;
pub mod audit;
mod budget;
mod cancellation;
pub mod changes;
pub mod check;
pub mod conflicts;
pub mod dataflow;
mod doubt;
pub mod edit_context;
mod edits;
mod escape;
pub mod export;
pub mod flow;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod graph;
pub mod grep;
pub mod impact;
pub mod impls;
pub mod inspect;
pub mod languages;
pub mod lines;
mod listing;
pub mod log;
mod matching;
pub mod note;
pub mod outline;
pub(crate) mod page;
mod rank;
pub mod refs;
pub mod report;
mod rough;
mod routes;
pub mod savings;
pub mod scip;
pub mod scope;
pub mod search;
mod selector;
pub mod show;
mod signatures;
mod since;
mod sites;
pub mod source;
pub mod status;
mod texts;
pub mod tokens;
mod visible;
mod warnings;
pub mod whole;
mod wiring;

pub use budget::Budget;
pub use cancellation::Cancellation;
pub use escape::escaped;
pub use since::Since;
pub use warnings::{WARNINGS_FIELD, manifest_warnings};

use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::index::View;
use crate::resolve::{FileId, Files};

/// The result of a query. Its serialised form is what `--json` prints.
pub trait Answer: serde::Serialize {
    /// Opens with one line of totals. Usually a call of [`Budget::fit`].
    fn text(&self, budget: Budget) -> Result<String>;

    /// How many tokens an agent would have read in its place, where there is a fair thing to compare with.
    fn baseline(&self) -> Option<usize> {
        None
    }

    /// Whether its text is for other programs, and so has no line of totals and no place for a warning.
    fn is_data(&self) -> bool {
        false
    }

    /// Whether nothing matched or a check found problems, which the exit status reports.
    fn is_negative(&self) -> bool {
        false
    }
}

/// The error makes the workspace rebuild its cache and ask again, so users rarely see it.
fn facts_of(view: &View, file: FileId) -> Result<&Facts> {
    view.facts(file).ok_or_else(|| {
        Error::new(format!("the stored facts of {} are damaged", view.path(file))).hint("run `index --force`")
    })
}

/// An empty view would otherwise pass for an ordinary miss.
fn require_files(view: &View) -> Result<()> {
    if view.summary().files > 0 {
        return Ok(());
    }
    Err(Error::miss("there are no source files in a supported language here")
        .hint("check the directory, .gitignore and .codegraphignore"))
}
