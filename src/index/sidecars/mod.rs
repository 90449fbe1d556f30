//! What is kept beside the graph and is no part of it.
pub mod answers;
pub mod notes;
pub mod sessions;
pub mod usage;
