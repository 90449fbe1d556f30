//! From the syntax of Python to facts. Nothing here sees another file.

pub mod definitions;
pub mod expressions;
pub mod narrowing;
pub mod notebooks;
pub mod statements;
pub mod types;
pub mod validity;

use super::*;
