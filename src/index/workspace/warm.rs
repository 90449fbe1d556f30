//! Keeps the last view of a long-lived workspace for as long as nothing that it rests on changes.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::fill::Sources;
use super::view::View;
use crate::error::Result;
use crate::git::{Id, Repository, WorktreeSettings};
use crate::index::scan::stamp::status_digest;
use crate::index::scan::watcher::Watcher;

pub struct Warm {
    pub watcher: Watcher,
    kept: Mutex<Option<(Circumstances, Arc<View>)>>,
}

/// All that a view depends on. The worktree is watched, and the little that lies outside it is read anew.
#[derive(PartialEq)]
pub struct Circumstances {
    generation: u64,
    /// No event tells that a directory above the root was renamed, and another put in its place.
    root: Option<u64>,
    head: Option<Id>,
    /// Git replaces its index by renaming a new file, which gives another status.
    git_index: Option<u64>,
    settings: Option<WorktreeSettings>,
    grammars: u64,
    dependencies: Option<String>,
}

impl Warm {
    pub fn start() -> Self {
        Self { watcher: Watcher::start(), kept: Mutex::new(None) }
    }

    /// Must be taken before the scan whose view is to be kept. `None` if nothing can be vouched for.
    pub fn circumstances(&self, sources: Sources<'_>) -> Result<Option<Circumstances>> {
        let Sources { root, repository, grammars } = sources;
        let Some(generation) = self.watcher.generation(grammars) else { return Ok(None) };
        let digest = |path: &Path| fs::metadata(path).ok().map(|status| status_digest(&status));
        Ok(Some(Circumstances {
            generation,
            root: digest(root),
            head: repository.map(Repository::head).transpose()?.flatten(),
            git_index: repository.and_then(|repository| digest(repository.index_file())),
            settings: repository.map(Repository::worktree_settings),
            grammars: grammars.digest(),
            dependencies: repository.and_then(|it| it.setting(crate::index::installed::SETTING)),
        }))
    }

    /// The kept view, if it is what a scan would give now.
    pub fn view(&self, now: Option<&Circumstances>) -> Option<Arc<View>> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(then, view)| {
            Some(&*then) != now
                || view.is_outdated()
                || !view.overlay().is_current()
                || !view.dependencies().is_unchanged()
                || !view.cache().is_intact()
        });
        kept.as_ref().map(|(_, view)| Arc::clone(view))
    }

    pub fn keep(&self, before_scan: Circumstances, view: View) {
        *self.kept.lock().unwrap_or_else(PoisonError::into_inner) =
            view.reused().map(|view| (before_scan, view.into()));
    }
}
