//! SCIP, the format in which compilers' indexers tell what each name means.

mod export;
mod import;

pub use export::export;
pub use import::read;
