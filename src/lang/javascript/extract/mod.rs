//! From the syntax of JavaScript and TypeScript to facts. Nothing here sees another file.

pub mod aliases;
pub mod assignments;
pub mod classes;
pub mod doc_types;
pub mod docs;
pub mod expressions;
pub mod functions;
pub mod imports;
mod keys;
pub mod manifests;
pub mod namespaces;
pub mod narrowing;
pub mod objects;
pub mod statements;
pub mod types;
pub mod variables;

use super::*;
