//! What the questions share: selecting symbols, walking the graph, showing source, and doubting what was found.

pub mod cancellation;
pub mod doubt;
pub mod edits;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
pub mod graph;
pub mod installed;
pub mod listing;
pub mod matching;
pub mod pairing;
pub mod rank;
pub mod routes;
pub mod selector;
pub mod signatures;
pub mod since;
pub mod sites;
pub mod source;
pub mod texts;
pub mod triggers;
pub mod visible;
pub mod warnings;
pub mod whole;

pub use cancellation::Cancellation;
pub use since::Since;
pub use warnings::manifest_warnings;

use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::index::View;
use crate::resolve::{FileId, Files};

/// The error makes the workspace rebuild its cache and ask again, so users rarely see it.
pub fn facts_of(view: &View, file: FileId) -> Result<&Facts> {
    view.facts(file).ok_or_else(|| {
        Error::new(format!("the stored facts of {} are damaged", view.path(file)))
            .hint("run `index --force`")
    })
}

/// An empty view would otherwise pass for an ordinary miss.
pub fn require_files(view: &View) -> Result<()> {
    if view.summary().files > 0 {
        return Ok(());
    }
    Err(Error::miss("there are no source files in a supported language here")
        .hint("check the directory, .gitignore and .codegraphignore"))
}
