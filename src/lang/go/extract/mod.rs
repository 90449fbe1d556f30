//! From the syntax of Go to facts. Nothing here sees another file.

pub mod builds;
pub mod definitions;
pub mod expressions;
pub mod statements;
pub mod types;

use super::*;
