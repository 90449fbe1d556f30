//! What a query reads: the facts of the worktree as it is now, mapped from a disposable cache.
//!
//! Segments hold blocks by content and know no paths. A [`View`] joins the paths that a scan of the
//! worktree found to those blocks, so branches, worktrees, renames and uncommitted edits all share them.
//!
//! Invariant: the cache only saves time. Whatever is missing from it, or fails its checksum, is made
//! again from shards or from source before an answer is given.

mod cache;
mod content;
mod fill;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod glance;
mod import;
mod lexicon;
mod listing;
mod location;
mod mask;
mod memo;
mod notes;
mod opened;
mod pages;
mod passages;
mod precise;
mod revision;
mod scan;
mod screen;
mod segment;
mod sharing;
mod sieve;
mod stamp;
mod state;
mod terms;
#[cfg(test)]
mod tests;
mod update;
mod upgrade;
mod upkeep;
mod usage;
mod view;
mod warm;
mod watcher;
mod workspace;
mod worktree;

pub use fill::Progress;
pub use lexicon::{Held, Lexicon, Part};
pub use listing::AllFiles;
pub use mask::WITHHELD;
pub use memo::Reads;
pub use passages::Sort;
pub use precise::Sites as PreciseSites;
pub use screen::Withheld;
pub use sharing::{Coverage, Transfer, Verified};
pub use sieve::Clue;
pub use upkeep::Collected;
pub use usage::Usage;
pub use view::View;
pub use workspace::{ParsedFile, ViewOptions, Workspace};
