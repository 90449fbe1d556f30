//! From the syntax of GDScript to facts. Nothing here sees another file.

pub mod calls;
pub mod definitions;
pub mod expressions;
pub mod scenes;
pub mod sections;
pub mod statements;

use super::*;
