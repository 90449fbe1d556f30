//! What is kept beside the graph and is no part of it.
pub mod answers;
pub mod expansions;
pub mod journal;
pub mod notes;
pub mod sessions;
pub mod usage;
