//! What a client keeps outside the project and has its model use: plans, memory, and output too long to show.
//!
//! Transcripts and settings lie beside these and are not listed, since they hold what a scope withholds.

use std::path::{Path, PathBuf};

use crate::disk::resolve;
use crate::scope::Tier::{self, ReadOnly, ReadWrite};

/// Where a client's files start.
#[derive(Clone, Copy)]
enum Base {
    /// The directory that this variable names, or else that one in the home directory.
    Settings(&'static str, &'static str),
    Temporary,
}

const CLAUDE: Base = Base::Settings("CLAUDE_CONFIG_DIR", ".claude");
const CODEX: Base = Base::Settings("CODEX_HOME", ".codex");
const COPILOT: Base = Base::Settings("COPILOT_HOME", ".copilot");
const DATA: Base = Base::Settings("XDG_DATA_HOME", ".local/share");
const HOME: Base = Base::Settings("HOME", "");

/// A name that ends in `*` stands for any that starts so.
const PLACES: &[(Base, &str, Tier)] = &[
    (CLAUDE, "plans", ReadWrite),
    (CLAUDE, "projects/*/memory", ReadWrite),
    (CLAUDE, "agent-memory", ReadWrite),
    (CLAUDE, "projects/*/*/tool-results", ReadOnly),
    (Base::Temporary, "claude*/*/*/tasks", ReadOnly),
    (Base::Temporary, "claude*/*/*/scratchpad", ReadWrite),
    (CODEX, "memories", ReadWrite),
    (HOME, ".gemini/tmp/*/plans", ReadWrite),
    (HOME, ".gemini/tmp/*/*/plans", ReadWrite),
    (HOME, ".gemini/tmp/*/memory", ReadWrite),
    (HOME, ".gemini/tmp/*/tool-outputs", ReadOnly),
    (HOME, ".cursor/plans", ReadWrite),
    (HOME, ".cursor/projects/*/agent-tools", ReadOnly),
    (HOME, ".cursor/projects/*/terminals", ReadOnly),
    (COPILOT, "session-state/*/plan.md", ReadWrite),
    (COPILOT, "session-state/*/files", ReadWrite),
    (DATA, "opencode/plans", ReadWrite),
    (DATA, "opencode/tool-output", ReadOnly),
];

/// `resolved` has no symlink, so none in these places leads out of them.
pub fn tier(resolved: &Path) -> Tier {
    let holds = |base: Base, pattern: &str| {
        base.directories().iter().any(|directory| {
            resolved.strip_prefix(resolve(directory)).is_ok_and(|below| lies_in(below, pattern))
        })
    };
    let found = PLACES.iter().find(|&&(base, pattern, _)| holds(base, pattern));
    found.map_or(Tier::Blocked, |&(.., tier)| tier)
}

fn lies_in(path: &Path, pattern: &str) -> bool {
    let mut names = path.iter().map(|name| name.to_string_lossy());
    pattern.split('/').all(|wanted| {
        names.next().is_some_and(|name| match wanted.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == wanted,
        })
    })
}

impl Base {
    fn directories(self) -> Vec<PathBuf> {
        match self {
            Self::Settings(variable, usual) => {
                let named = std::env::var_os(variable).map(PathBuf::from);
                let usual = || Some(std::env::home_dir()?.join(usual));
                named.filter(|path| path.is_absolute()).or_else(usual).into_iter().collect()
            }
            // On macOS the two differ, and Claude Code takes the second.
            Self::Temporary => vec![std::env::temp_dir(), "/tmp".into()],
        }
    }
}
