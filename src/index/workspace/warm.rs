//! Keeps the last view of a long-lived workspace, and hands it out while it can follow what has changed.

use std::fs;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::fill::Sources;
use super::view::View;
use crate::error::Result;
use crate::git::{Id, Repository, WorktreeSettings};
use crate::index::scan::stamp::{identity, status_digest};
use crate::index::scan::watcher::Watcher;

pub struct Warm {
    pub watcher: Watcher,
    kept: Mutex<Option<(Moment, View)>>,
}

/// All that a view depends on. The worktree is watched, and the little that lies outside it is read anew.
pub struct Moment {
    generation: u64,
    unwatched: Unwatched,
}

#[derive(PartialEq)]
struct Unwatched {
    /// No event tells that a directory above the root was renamed, and another put in its place.
    root: Option<(u64, Option<SystemTime>)>,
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
    pub fn moment(&self, sources: Sources<'_>) -> Result<Option<Moment>> {
        let Sources { root, repository, grammars } = sources;
        let Some(generation) = self.watcher.generation(grammars) else { return Ok(None) };

        let git_index = repository.and_then(|it| fs::metadata(it.index_file()).ok());
        let unwatched = Unwatched {
            root: fs::metadata(root).ok().as_ref().map(identity),
            head: repository.map(Repository::head).transpose()?.flatten(),
            git_index: git_index.as_ref().map(status_digest),
            settings: repository.map(Repository::worktree_settings),
            grammars: grammars.digest(),
            dependencies: repository.and_then(|it| it.setting(crate::index::installed::SETTING)),
        };
        Ok(Some(Moment { generation, unwatched }))
    }

    /// What a scan would give now, if the kept view can be made that. Calls that come together wait for the first.
    pub fn view(&self, sources: Sources<'_>) -> Result<Option<View>> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(((then, view), now)) = kept.take().zip(self.moment(sources)?) else {
            return Ok(None);
        };

        let is_comparable = then.unwatched == now.unwatched && !view.is_outdated();
        let touched = self.watcher.touched_since(then.generation).filter(|_| is_comparable);
        let view = touched.and_then(|touched| view.after_saves(sources, &touched));

        *kept = view.as_ref().and_then(View::reused).map(|view| (now, view));
        Ok(view)
    }

    pub fn keep(&self, before_scan: Moment, view: &View) {
        *self.kept.lock().unwrap_or_else(PoisonError::into_inner) =
            view.reused().map(|view| (before_scan, view));
    }
}
