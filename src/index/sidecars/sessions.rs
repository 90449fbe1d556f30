//! What the hooks have told each of an agent's sessions.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::index::Workspace;
use crate::index::cache::files_with_extension;
use crate::index::cache::location::Location;

const EXTENSION: &str = "session";
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

impl Workspace {
    /// Where a session's memory lies. `None` if there is no index yet, which no hook may wait for.
    pub fn session_file(&self, session: &str) -> Option<PathBuf> {
        let repository = self.recall().ok()?;
        Location::all(self.root(), repository.as_deref()).find(|directory| directory.exists())?;
        let location = Location::choose(self.root(), repository.as_deref()).ok()?;
        let directory = location.writable()?;
        files_with_extension(directory, "segment").first()?;

        let name = xxh3_64(format!("{} {session}", self.root().display()).as_bytes());
        let file = directory.join(format!("{name:016x}.{EXTENSION}"));
        if !file.exists() {
            let age = |path: &PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
            let mut ended = files_with_extension(directory, EXTENSION);
            ended.retain(|path| age(path).is_some_and(|age| age > LIFETIME));
            ended.iter().for_each(|path| drop(fs::remove_file(path)));
        }
        Some(file)
    }
}
