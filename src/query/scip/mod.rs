//! SCIP, the format in which compilers' indexers tell what each name means.

mod export;
mod import;

pub use export::{export, is_ours};
pub use import::read;
