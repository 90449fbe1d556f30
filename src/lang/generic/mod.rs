//! The long tail: languages with no extractor of their own.
//!
//! With a grammar from tree-sitter-language-pack, a file has definitions and the names that it spells,
//! and none of those is ever linked. With none, it has no facts, only a [`rough`] outline.
//!
//! Invariant: what is installed differs between machines, so these facts never reach a snapshot.

mod definitions;
mod extract;
mod grammars;
mod installation;
mod keywords;
pub mod rough;
mod rules;
#[cfg(test)]
mod tests;

pub use grammars::{Grammar, Grammars, language_of};
pub use installation::{install, remove};
pub use rules::TEXT_RULES;
