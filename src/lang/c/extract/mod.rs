//! From the syntax of C and C++ to facts. Nothing here sees another file.

pub mod body_macros;
pub mod declarations;
pub mod definitions;
pub mod directives;
pub mod draft;
pub mod expressions;
pub mod functions;
pub mod head_macros;
pub mod macros;
pub mod preparation;
pub mod statements;
pub mod tokens;
pub mod types;

use super::*;
