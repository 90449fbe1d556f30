//! What users wrote about files and about the project, as git notes.
//!
//! Invariant: notes cannot be rebuilt, so their ref only ever moves to a descendant, and only from the
//! commit that the change was made to. The content that a note is about is never stored with it.

mod exchange;

pub use exchange::Exchanged;

use crate::error::{Error, Result};
use crate::git::{Blob, Id, NoteBlobs, Objects, Packing, Repository};
use crate::lang::MAX_FILE_BYTES;
use crate::lang::text::decode;

const NOTES_REF: &str = "refs/notes/codegraph";

/// No change makes a note longer than this. A merge may, since it drops nothing.
const MAX_NOTE_BYTES: usize = 256 << 10;

/// How the message of each of our commits ends.
const SIGNATURE: &str = "by 'git codegraph'";
const PRUNED_BY_GIT: &str = "Notes removed by 'git notes prune'";

#[derive(Clone, Copy)]
pub enum NoteChange<'a> {
    Set(&'a str),
    Append(&'a str),
    Remove,
}

/// The notes as they were at one moment.
pub struct Notes<'a> {
    repository: &'a Repository,
    tip: Option<Id>,
}

impl<'a> Notes<'a> {
    pub fn open(repository: &'a Repository) -> Result<Self> {
        Ok(Self { repository, tip: repository.reference(NOTES_REF).map_err(damaged)? })
    }

    pub fn were_never_written(&self) -> bool {
        self.tip.is_none()
    }

    /// The note on a content that has these ids. It ends in a line feed, and is empty if there is none.
    pub fn text(&self, ids: &[Id]) -> Result<String> {
        let Some(tip) = self.tip else { return Ok(String::new()) };
        let objects = &self.repository.objects();
        let read = || -> Result<String> {
            let (pruned, mut blobs) = (pruned(objects, tip)?, Vec::new());
            for id in ids {
                blobs.extend(objects.note(tip, *id)?.or(pruned.get(id).copied()));
            }
            blobs.dedup();
            blobs.into_iter().map(|blob| text_of(objects, blob)).collect()
        };
        read().map_err(damaged)
    }

    /// Changes the note on a content that has these ids, and returns its text before and after.
    ///
    /// A note stays on the last id that has one, and a new one goes on `home`.
    pub fn change(
        repository: &'a Repository,
        ids: &[Id],
        home: Id,
        change: NoteChange<'_>,
    ) -> Result<[String; 2]> {
        // A round is lost only to a writer who succeeds.
        loop {
            let notes = Self::open(repository)?;
            let before = notes.text(ids)?;
            let (after, verb) = match change {
                NoteChange::Set(text) => (as_lines(text), "set"),
                NoteChange::Append(text) => (before.clone() + &as_lines(text), "appended to"),
                NoteChange::Remove => (String::new(), "removed"),
            };
            if after == before {
                return Ok([before, after]);
            }
            if after.len() > MAX_NOTE_BYTES {
                return Err(Error::new(format!(
                    "the note would be over the limit of {} KiB",
                    MAX_NOTE_BYTES >> 10
                ))
                .hint("nothing was changed; set a shorter text"));
            }
            let mut blobs = blobs_at(&repository.objects(), notes.tip).map_err(damaged)?;
            let home = ids.iter().copied().rfind(|id| blobs.contains_key(id)).unwrap_or(home);
            blobs.retain(|id, _| !ids.contains(id));
            if !after.is_empty() {
                blobs.insert(home, repository.writer(Packing::Loose)?.blob(after.as_bytes())?);
            }
            let commit = repository.commit_notes(
                &blobs,
                notes.tip.as_slice(),
                &format!("Note {verb} {SIGNATURE}"),
            )?;
            if repository.swap_reference(NOTES_REF, notes.tip, commit)? {
                return Ok([before, after]);
            }
        }
    }
}

fn blobs_at(objects: &Objects, commit: Option<Id>) -> Result<NoteBlobs> {
    let Some(commit) = commit else { return Ok(NoteBlobs::new()) };
    let mut blobs = pruned(objects, commit)?;
    blobs.extend(objects.notes(commit)?);
    Ok(blobs)
}

/// What `git notes prune` dropped since our last commit. It takes a note on uncommitted content, here or in
/// a teammate's clone, for garbage. So those notes still count, and our next commit has them again.
fn pruned(objects: &Objects, tip: Id) -> Result<NoteBlobs> {
    let mut dropped = NoteBlobs::new();
    for commit in objects.first_parents(tip) {
        let message = objects.message(commit)?;
        if message.trim_end().ends_with(SIGNATURE) {
            break;
        }
        if let Some(parent) =
            objects.first_parents(commit).nth(1).filter(|_| message.trim_end() == PRUNED_BY_GIT)
        {
            let kept = objects.notes(commit)?;
            for (object, blob) in
                objects.notes(parent)?.into_iter().filter(|(object, _)| !kept.contains_key(object))
            {
                dropped.entry(object).or_insert(blob);
            }
        }
    }
    Ok(dropped)
}

/// Plain git stores whatever bytes it is given.
fn text_of(objects: &Objects, blob: Id) -> Result<String> {
    match objects.blob(blob, MAX_FILE_BYTES)? {
        Blob::Bytes(bytes) => Ok(as_lines(
            &decode(&bytes).map_or_else(|| String::from_utf8_lossy(&bytes), |decoded| decoded.text),
        )),
        Blob::TooLarge => {
            Err(Error::new(format!("the note {blob} is over {} MiB", MAX_FILE_BYTES >> 20)))
        }
        Blob::Missing => Err(Error::new(format!("this clone lacks the note {blob}"))),
    }
}

/// Text that git can merge: with no NUL, and each line ended by a line feed.
fn as_lines(text: &str) -> String {
    let text =
        text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n").replace('\r', "\n");
    if text.is_empty() { text } else { text.replace('\0', "\u{fffd}") + "\n" }
}

fn damaged(error: Error) -> Error {
    error.hint(format!("`git reflog {NOTES_REF}` lists earlier states of the notes, and `git update-ref` restores one"))
}
