//! End-to-end tests: the real binary on real git repositories.

mod answers;
mod damage;
mod freshness;
mod godot;
mod histories;
#[cfg(unix)]
mod hooks;
mod languages;
mod mcp;
mod repo;
mod repositories;
mod retention;
mod sharing;
mod storage;
