//! From the syntax of C# to facts. Nothing here sees another file.

pub mod definitions;
pub mod expressions;
pub mod functions;
pub mod manifests;
pub mod members;
pub mod patterns;
pub mod preparation;
pub mod statements;
pub mod types;

use super::*;
