//! What a query reads: the facts of the worktree as it is now, mapped from a disposable cache.
//!
//! Segments hold blocks by content and know no paths. A [`View`] joins the paths that a scan of the
//! worktree found to those blocks, so branches, worktrees, renames and uncommitted edits all share them.
//!
//! Invariant: the cache only saves time. Whatever is missing from it, or fails its checksum, is made
//! again from shards or from source before an answer is given.

mod admin;
mod cache;
mod installed;
mod scan;
mod scoped;
mod sidecars;
mod words;
mod workspace;
pub use admin::maintenance::Collected;
pub use admin::sharing::{Coverage, Transfer, Verified};
#[cfg(any(fuzzing, test))]
pub use cache::fuzz;
pub use cache::trigrams::Clue;
pub use scoped::Withheld;
pub use sidecars::answers::Reads;
pub use sidecars::expansions::Expansion;
pub use sidecars::journal::Rewrite;
pub use sidecars::usage::Usage;
pub use words::history::History;
pub use words::passages::{LONGEST_LINE, Occurrence, Passage, Sort};
pub use words::{Held, Lexicon, Part};
pub use workspace::dependencies::Installation;
pub use workspace::fill::Progress;
pub use workspace::listing::AllFiles;
pub use workspace::precise::Sites as PreciseSites;
pub use workspace::proposed::Proposed;
pub use workspace::restriction::WITHHELD;
pub use workspace::view::View;
pub use workspace::{ParsedFile, ViewOptions, Workspace};
