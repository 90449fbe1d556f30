//! From the syntax of Rust to facts. Nothing here sees another file.

pub mod attributes;
pub mod definitions;
pub mod expressions;
pub mod helpers;
pub mod imports;
pub mod macros;
pub mod patterns;
pub mod types;

use super::*;
