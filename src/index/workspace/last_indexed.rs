//! A look at the index as it was last left, for a caller that cannot wait for an update.
//!
//! What it gives is true of the worktree now, since each file is checked. What came since the last update is missed.

use crate::facts::{Facts, Posting};
use crate::index::Workspace;
use crate::index::cache::Cache;
use crate::index::cache::location::Location;
use crate::index::cache::state::State;
use crate::index::scan::content::{Content, read_within_limit};
use crate::store::Key;

pub struct LastIndexed<'w> {
    workspace: &'w Workspace,
    cache: Cache,
    state: std::cell::OnceCell<State>,
}

/// A file as the last scan found it.
pub struct Glimpsed {
    pub path: String,
    key: Key,
    checksum: u64,
}

impl Workspace {
    /// `None` if there is no index. It takes no lock and scans nothing.
    pub fn last_indexed(&self) -> Option<LastIndexed<'_>> {
        let repository = self.recall().ok()?;
        Location::all(self.root(), repository.as_deref()).find(|directory| directory.exists())?;
        let cache = Cache::at(Location::choose(self.root(), repository.as_deref()).ok()?).ok()?;
        Some(LastIndexed { workspace: self, cache, state: Default::default() })
    }
}

impl LastIndexed<'_> {
    /// The files that had a listed symbol of this name, sorted by path.
    pub fn defining(&self, name: &str) -> Vec<Glimpsed> {
        let posted = self.cache.segments().iter().flat_map(|segment| {
            segment
                .posted(Posting::Defines, name)
                .filter_map(|slot| Some(segment.entries().get(usize::from(slot))?.key))
        });
        let (keys, mut found): (Vec<_>, _) = (posted.collect(), Vec::new());
        if keys.is_empty() {
            return found;
        }
        let state =
            self.state.get_or_init(|| State::load(self.cache.location(), self.workspace.root()));
        let mut pending = vec![(String::new(), &state.table.root)];
        while let Some((prefix, directory)) = pending.pop() {
            found.extend(directory.files.iter().filter_map(|file| {
                let content = file.content.as_ref()?;
                let key = *keys.iter().find(|key| content.is_checkout_of(key.blob))?;
                Some(Glimpsed {
                    path: format!("{prefix}{}", file.name),
                    key,
                    checksum: content.checksum,
                })
            }));
            pending.extend(
                directory
                    .directories
                    .iter()
                    .map(|inner| (format!("{prefix}{}/", inner.name), inner)),
            );
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        found
    }

    /// Gives `read` the facts of the file as it is now. `None` if it is gone.
    pub fn with_facts<T>(&self, file: &Glimpsed, read: impl FnOnce(&Facts) -> T) -> Option<T> {
        let path = Some(self.workspace.root().join(&file.path)).filter(|path| path.is_file())?;
        let is_same = Content::checksum(read_within_limit(&path).ok()?.as_deref()) == file.checksum;
        let place = self.cache.place(&file.key).filter(|_| is_same);
        match place
            .and_then(|place| self.cache.segments()[place.segment as usize].facts(place.slot))
        {
            Some(facts) => Some(read(facts)),
            None => Some(read(self.workspace.parse(&file.path).ok()??.facts())),
        }
    }
}
