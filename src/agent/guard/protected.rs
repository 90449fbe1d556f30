//! The files that keep a scope in force. No tier and no approval lets an agent write them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::disk::resolve;
use crate::scope::{FILE_NAME, FORCING_VARIABLE};

/// Where clients keep their hooks and servers, or the switches that turn those off.
const SETTINGS: &[&str] = &[
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude.json",
    ".mcp.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".github/hooks",
    ".github/mcp.json",
    ".github/copilot",
    ".copilot/hooks",
    ".copilot/settings.json",
    ".copilot/mcp-config.json",
    ".devin/hooks.v1.json",
    ".devin/config.json",
    ".devin/config.local.json",
    ".devin/mcp_config.json",
    ".config/devin",
    ".vscode/settings.json",
    ".vscode/mcp.json",
    ".windsurf/hooks.json",
    ".codeium/windsurf",
    ".clinerules/hooks",
    ".cline/hooks",
    "cline_mcp_settings.json",
    "claude_desktop_config.json",
    ".opencode/plugin",
    ".opencode/plugins",
    ".config/opencode",
    "opencode.json",
    "opencode.jsonc",
    ".pk-agent/hooks.json",
];

/// Whether `path` is or lies in such a file, at any depth. Letter case is ignored, as some disks do.
pub fn is_named(path: &Path) -> bool {
    let path = format!("{}/", path.to_string_lossy().to_ascii_lowercase().replace('\\', "/"));
    SETTINGS.iter().chain(&[FILE_NAME, ".git"]).any(|name| path.contains(&format!("/{name}/")))
}

/// Those files, as they lie in the directory of one scope.
pub struct Protection {
    root: PathBuf,
    /// With symlinks resolved.
    files: OnceCell<Vec<PathBuf>>,
}

impl Protection {
    pub fn of(root: &Path) -> Self {
        Self { root: root.to_owned(), files: OnceCell::new() }
    }

    /// Like [`is_named`], and also for what such a name links to, and for a directory that would replace one.
    pub fn covers(&self, typed: &Path, resolved: &Path) -> bool {
        let find = || {
            SETTINGS.iter().chain(&[FILE_NAME]).map(|name| resolve(&self.root.join(name))).collect()
        };
        let is_hit = |file: &PathBuf| {
            resolved.starts_with(file) || file.parent() == Some(resolved) && resolved != self.root
        };
        is_named(typed) || is_named(resolved) || self.files.get_or_init(find).iter().any(is_hit)
    }
}

/// The first of their names in a text whose meaning is unknown, such as a script in another language.
pub fn mentioned_in(text: &str) -> Option<&'static str> {
    SETTINGS
        .iter()
        .chain(&[FILE_NAME, FORCING_VARIABLE.0])
        .copied()
        .find(|name| text.contains(name))
}
