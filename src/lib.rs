//! A code graph kept in git, which gives coding agents exactly the context that an edit needs.
//!
//! Each module uses only those that `docs/architecture.md` lists above it.

mod agent;
mod cli;
mod error;
mod facts;
mod git;
mod index;
mod lang;
mod mcp;
mod ops;
mod query;
mod resolve;
mod scope;
mod store;

pub use cli::run;
