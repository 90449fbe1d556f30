//! End-to-end tests: the real binary on real git repositories.

mod answers;
mod mcp;
mod repo;
