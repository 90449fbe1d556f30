//! From the syntax of Java to facts. Nothing here sees another file.

pub mod definitions;
pub mod expressions;
pub mod manifests;
pub mod statements;
pub mod types;

use super::*;
