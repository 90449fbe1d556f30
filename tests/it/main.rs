//! End-to-end tests: the real binary on real git repositories.

mod answers;
mod damage;
mod debugging;
mod docs;
mod encodings;
mod formats;
mod freshness;
mod godot;
mod guard;
mod histories;
#[cfg(unix)]
mod hooks;
mod integrations;
mod languages;
mod layers;
mod mcp;
mod notes;
#[cfg(unix)]
mod outputs;
#[cfg(target_os = "linux")]
mod read_only;
mod repo;
mod repositories;
mod retention;
mod rewrites;
mod run;
mod saved_forms;
mod scopes;
mod secrets;
mod sharing;
mod storage;
#[cfg(unix)]
mod suggestions;
mod surface;
#[cfg(unix)]
mod terminal;
mod warnings;
mod wire;
mod worktrees;
