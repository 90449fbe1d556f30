//! From the syntax of Kotlin to facts. Nothing here sees another file.

pub mod calls;
pub mod definitions;
pub mod expressions;
pub mod functions;
pub mod preparation;
pub mod statements;
pub mod types;

use super::*;
