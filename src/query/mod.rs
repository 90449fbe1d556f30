//! The questions, one to a file: each turns a request into plain data that can be printed.
//!
//! An answer serialises as its JSON and lays itself out as text within a budget. Queries change
//! nothing, and the order of everything in an answer depends on the source alone.

pub mod ask;
pub mod audit;
pub mod changes;
pub mod check;
pub mod conflicts;
pub mod dataflow;
pub mod debug;
pub mod edit_context;
pub mod export;
pub mod flow;
pub mod grep;
pub mod impact;
pub mod impls;
pub mod inspect;
pub mod languages;
pub mod lines;
pub mod log;
pub mod note;
pub mod outline;
pub mod package;
pub mod refs;
pub mod rename;
pub mod report;
mod rough;
pub mod savings;
pub mod scip;
pub mod scope;
pub mod search;
pub mod show;
pub mod status;
pub mod support;
