//! From the syntax of Ruby to facts. Nothing here sees another file.

pub mod blocks;
pub mod calls;
pub mod definitions;
pub mod expressions;
pub mod macros;
pub mod variables;

use super::*;
