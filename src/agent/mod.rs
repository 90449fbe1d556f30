//! What keeps an agent on the short path.

pub mod guard;
pub mod run;
pub mod wire;

/// The argument by which any of our MCP tools is told which worktree or repository to ask.
pub const PROJECT_PATH: &str = "project_path";
