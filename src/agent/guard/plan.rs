//! What a tool call would do to files, in terms that no longer depend on the client or the tool.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;
use ignore::types::TypesBuilder;

use crate::scope::Tier;

#[derive(Default)]
pub struct Plan {
    pub accesses: Vec<Access>,
    /// What files are searched for.
    pub patterns: Vec<String>,
    /// The shell commands, as they were given.
    pub scripts: Vec<String>,
    /// Where our own commands would run. Each obeys the scope of its directory.
    pub own_directories: Vec<PathBuf>,
    /// For a call of one of our MCP tools, its `project_path`, which is empty if it has none.
    pub own_project: Option<PathBuf>,
    /// Why no scope allows the call, whatever its tiers, and in which directory. The text completes "this call …".
    pub refusals: Vec<(PathBuf, String)>,
}

#[derive(Clone)]
pub struct Access {
    /// Absolute, with its symlinks and `..` as they were typed.
    pub path: PathBuf,
    pub needs: Tier,
    /// Whether all of the file would be put before the agent.
    pub is_whole: bool,
    pub reach: Reach,
}

/// Which files an access covers if its path is a directory. The default is all.
#[derive(Clone, Default)]
pub struct Reach {
    pub depth: Option<usize>,
    pub skips_ignored: bool,
    pub skips_hidden: bool,
    /// As ripgrep takes them: a `!` excludes.
    pub globs: Vec<String>,
    /// Ripgrep's names for kinds of file.
    pub types: Vec<String>,
}

impl Access {
    pub fn new(path: PathBuf, needs: Tier) -> Self {
        Self { path, needs, is_whole: false, reach: Reach::default() }
    }

    pub fn reaching(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

impl Reach {
    pub fn shallow() -> Self {
        Self { depth: Some(1), ..Self::default() }
    }

    pub fn unignored() -> Self {
        Self { skips_ignored: true, ..Self::default() }
    }

    /// The files, and the directories at the greatest depth. A filter that is not understood lets everything in.
    pub fn entries(&self, directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let mut walk = WalkBuilder::new(directory);
        walk.standard_filters(self.skips_ignored).hidden(self.skips_hidden).max_depth(self.depth);
        let mut globs = OverrideBuilder::new(directory);
        if self.globs.iter().all(|glob| globs.add(glob).is_ok())
            && let Ok(globs) = globs.build()
        {
            walk.overrides(globs);
        }
        if !self.types.is_empty() {
            let mut types = TypesBuilder::new();
            self.types.iter().fold(types.add_defaults(), |types, name| types.select(name));
            if let Ok(types) = types.build() {
                walk.types(types);
            }
        }
        let (skips_git, depth) = (self.skips_ignored, self.depth);
        walk.sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| !skips_git || entry.file_name() != ".git");
        let is_leaf = move |entry: &ignore::DirEntry| {
            entry.depth() > 0
                && (Some(entry.depth()) == depth
                    || entry.file_type().is_some_and(|kind| !kind.is_dir()))
        };
        walk.build().flatten().filter(is_leaf).map(ignore::DirEntry::into_path)
    }
}

/// A path as an agent that works in `cwd` would type it.
pub fn shown(path: &Path, cwd: &Path) -> String {
    match path.strip_prefix(cwd).unwrap_or(path).to_string_lossy() {
        text if text.is_empty() => ".".to_owned(),
        text => text.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}
