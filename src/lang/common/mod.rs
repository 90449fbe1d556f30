//! What the languages share. Nothing here asks which of them it serves.
pub mod ecosystem;
pub mod embedded;
pub mod extractor;
pub mod headers;
pub mod manifest;
pub mod namespaces;
pub mod narrowing;
pub mod operators;
pub mod projects;
pub mod registrations;
pub mod strays;
pub mod syntax;
pub mod words;
