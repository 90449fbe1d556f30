//! What an event on one path means for a view.

use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::Path;

use crate::git::{Repository, WorktreeSettings};
use crate::index::View;
use crate::index::scan::content::{Content, read_within_limit};
use crate::index::scan::rules::is_plainly_chosen;
use crate::index::scan::stamp::Status;
use crate::index::scan::{chooses_files, dialect_of, may_have_facts};
use crate::index::workspace::file::{File, Origin};
use crate::index::workspace::fill::Sources;
use crate::lang::Dialect;
use crate::resolve::{FileId, Files, paths};

pub(super) enum Touch {
    /// Such as an editor's temporary file, which is gone again.
    Immaterial,
    Saved(FileId, File),
    Created(File),
    Deleted(FileId),
}

impl View {
    /// `None` if it takes a scan to tell.
    pub(super) fn touch(&self, sources: Sources<'_>, on_disk: &Path) -> Option<Touch> {
        let path = on_disk.strip_prefix(sources.root).ok()?.to_str()?;
        let name = paths::file_name(path);
        let has_one_spelling = sources.repository.is_none_or(|it| it.spelling().is_exact());
        if chooses_files(name) || !has_one_spelling {
            return None;
        }

        let known = self.find(path).or_else(|| self.find_text(path));
        let may_be_noted = self.symlinks().has_named(name) || !self.warnings().is_empty();
        match (known, on_disk.symlink_metadata()) {
            (_, Err(error)) if error.kind() != ErrorKind::NotFound => None,
            (Some(id), Ok(status)) => self.saved(sources, id, &status),
            // A sparse checkout shows the committed file instead.
            (Some(id), Err(_)) => (!settings(sources).is_sparse).then_some(Touch::Deleted(id)),

            (None, _) if may_be_noted => None,
            (None, Err(_)) => Some(Touch::Immaterial),
            (None, Ok(status)) if status.is_file() && !may_have_facts(path, sources.grammars) => {
                Some(Touch::Immaterial)
            }
            (None, Ok(status)) => created(sources, path, &status),
        }
    }

    fn saved(&self, sources: Sources<'_>, id: FileId, status: &Metadata) -> Option<Touch> {
        let known = &self.all.files[id.0 as usize];
        let Origin::Worktree { checksum, .. } = known.origin else { return None };
        let bytes = read(sources, &known.path, status)?;
        if Content::checksum(bytes.as_deref()) == checksum {
            return Some(Touch::Immaterial);
        }

        let (content, dialect) = identify(sources, &known.path, bytes.as_deref())?;
        (dialect.number() == known.dialect.number())
            .then(|| Touch::Saved(id, known.saved_as(content)))
    }
}

fn created(sources: Sources<'_>, path: &str, status: &Metadata) -> Option<Touch> {
    // Only a listing knows which of the entries of `HEAD` count.
    let is_in_head = sources.repository.map_or(Some(false), |it| is_in_head(it, path))?;
    if is_in_head || !is_plainly_chosen(sources.root, &settings(sources), path) {
        return None;
    }

    let (content, dialect) = identify(sources, path, read(sources, path, status)?.as_deref())?;
    Some(Touch::Created(File::on_disk(path.to_owned(), dialect, content, None)))
}

fn settings(sources: Sources<'_>) -> WorktreeSettings {
    sources.repository.map(Repository::worktree_settings).unwrap_or_default()
}

fn is_in_head(repository: &Repository, path: &str) -> Option<bool> {
    let Some(head) = repository.head().ok()? else { return Some(false) };
    let objects = repository.objects();
    Some(objects.entry(objects.tree_of(head).ok()?, path).ok()?.is_some())
}

/// See [`read_within_limit`]. A file with further names needs a watch of its own, which a scan sets.
fn read(sources: Sources<'_>, path: &str, status: &Metadata) -> Option<Option<Vec<u8>>> {
    let is_plain = status.is_file() && !Status::from(status).has_other_names;
    is_plain.then(|| read_within_limit(&sources.root.join(path)).ok())?
}

fn identify(sources: Sources<'_>, path: &str, bytes: Option<&[u8]>) -> Option<(Content, Dialect)> {
    let hash = sources.repository.map(Repository::hash).unwrap_or_default();
    let content = Content::of(bytes, hash).ok()?;

    let split = path.split_at(path.len() - paths::file_name(path).len());
    let dialect = dialect_of(split, Some(content), sources.grammars)?;
    dialect.broken_grammar().is_none().then_some((content, dialect))
}
