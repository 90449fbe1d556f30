//! From a reference to its definition.

mod edges;
mod files;

pub use edges::{Ancestry, Confidence, Link, Meaning, Reach, Relative, Target, Use, Uses};
pub use files::{FileId, Files};

pub trait Rules: Sync {}
