//! Joins a file to its note by way of its content, and the project to its own.
//!
//! A note can tell what a body holds, so a scope shows it only with the whole file.

use crate::error::Result;
use crate::git::{Id, Repository};
use crate::index::cache::location::{Location, lock};
use crate::index::scan::content::Content;
use crate::index::workspace::Workspace;
use crate::index::workspace::view::View;
use crate::resolve::Files;
use crate::scope::Tier;
use crate::store::{NoteChange, Notes};

/// Spares writers the rounds that they would lose to each other. Nothing is lost without it.
const NOTES_LOCK: &str = "notes.lock";

impl Workspace {
    /// The note on the file at `path` as it is now, or with no path the project's. Empty if there is none.
    pub fn note(&self, path: Option<&str>) -> Result<String> {
        let repository = self.repository()?;
        Notes::open(&repository)?.text(&self.noted_ids(&repository, path)?)
    }

    /// Like [`Self::note`], for an answer about something else. It is empty outside a repository or the scope.
    pub fn note_in_passing(&self, path: &str) -> Result<String> {
        if self.tier(path) < Tier::ReadOnly {
            return Ok(String::new());
        }
        in_passing(self.discover()?.as_deref(), || self.read(path))
    }

    /// Returns the text before and after.
    pub fn change_note(&self, path: Option<&str>, change: NoteChange<'_>) -> Result<[String; 2]> {
        let repository = self.repository()?;
        let ids = self.noted_ids(&repository, path)?;
        let _turn = match Location::in_git(&repository)
            .and_then(|cache| lock(&cache.directory, NOTES_LOCK))
        {
            Err(error) if !repository.is_trusted() => return Err(error),
            turn => turn.ok(),
        };
        // The id with LF is found from every checkout, so it is the one unless git stores the CRs too.
        let home = if repository.objects().has(ids[0]) { ids[0] } else { ids[ids.len() - 1] };
        Notes::change(&repository, &ids, home, change)
    }

    /// The project's notes are on the empty tree, which every repository has and no file can be.
    fn noted_ids(&self, repository: &Repository, path: Option<&str>) -> Result<Vec<Id>> {
        match path {
            Some(path) => ids_of(repository, &self.read(path)?),
            None => Ok(vec![repository.empty_tree()?.1]),
        }
    }
}

impl View {
    /// Like [`Workspace::note_in_passing`], without opening the repository again.
    pub fn note_in_passing(&self, path: &str) -> Result<String> {
        let Some(file) = self.find(path).filter(|&file| self.is_readable(file)) else {
            return Ok(String::new());
        };
        in_passing(self.repository(), || self.source(file))
    }
}

/// Where no note was ever written, this only looks for one ref.
fn in_passing(
    repository: Option<&Repository>,
    read: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<String> {
    let Some(repository) = repository else { return Ok(String::new()) };
    let notes = Notes::open(repository)?;
    if notes.were_never_written() {
        Ok(String::new())
    } else {
        notes.text(&ids_of(repository, &read()?)?)
    }
}

fn ids_of(repository: &Repository, bytes: &[u8]) -> Result<Vec<Id>> {
    Ok(Content::of(Some(bytes), repository.hash())?.blobs().collect())
}
