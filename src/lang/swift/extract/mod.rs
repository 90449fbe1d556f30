//! From the syntax of Swift to facts. Nothing here sees another file.

pub mod calls;
pub mod definitions;
pub mod expressions;
pub mod manifests;
pub mod members;
pub mod patterns;
pub mod pieces;
pub mod preparation;
pub mod statements;
pub mod types;

use super::*;
