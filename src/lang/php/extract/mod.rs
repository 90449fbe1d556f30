//! From the syntax of PHP to facts. Nothing here sees another file.

pub mod callables;
pub mod classes;
pub mod doc_types;
pub mod docs;
pub mod expressions;
pub mod functions;
pub mod narrowing;
pub mod statements;
pub mod types;
pub mod variables;

use super::*;
