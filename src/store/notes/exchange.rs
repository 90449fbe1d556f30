//! Merges notes with a remote's, and publishes the result.

use std::collections::BTreeSet;

use super::{NOTES_REF, Notes, SIGNATURE, blobs_at, text_of};
use crate::error::{Error, Result};
use crate::git::{Direction, Id, NoteBlobs, Packing, Remote, Repository};
use crate::store::REF_PREFIX;
use crate::store::shared::{ATTEMPTS, RIVAL_PAUSE, refused, remote_prefix, restless};

#[derive(Default, serde::Serialize)]
pub struct Exchanged {
    pub remote: String,
    #[serde(rename = "ref")]
    pub name: String,
    /// How many notes were added, changed or removed here.
    pub received: usize,
    /// The same for the remote.
    pub sent: usize,
    /// How many had changed on both sides, and now hold the lines of both.
    pub combined: usize,
    #[serde(skip)]
    pub remote_had_notes: bool,
}

impl Notes<'_> {
    /// Merges the remote's notes into ours. A push then gives it the result.
    pub fn exchange(
        repository: &Repository,
        remote: Option<&str>,
        direction: Direction,
    ) -> Result<Exchanged> {
        let remote = repository.remote(remote, direction)?;
        let name = match remote_prefix(repository)? {
            prefix if prefix == REF_PREFIX => NOTES_REF.to_owned(),
            prefix => format!("{prefix}/notes"),
        };
        let mut exchanged =
            Exchanged { remote: remote.name.clone(), name: name.clone(), ..Exchanged::default() };
        let mut theirs = download(repository, &remote, &name)?;
        for _ in 0..ATTEMPTS {
            exchanged.remote_had_notes = theirs.is_some();
            let tip = absorb(repository, theirs, &mut exchanged)?;
            let Some(tip) = tip.filter(|&tip| direction == Direction::Push && Some(tip) != theirs)
            else {
                return Ok(exchanged);
            };
            let Err(refusal) = remote.upload(&name, tip, theirs) else {
                return Ok(Exchanged { sent: differences(repository, theirs, tip)?, ..exchanged });
            };
            std::thread::sleep(RIVAL_PAUSE);
            if std::mem::replace(&mut theirs, download(repository, &remote, &name)?) == theirs {
                return Err(refused(refusal));
            }
        }
        Err(restless(&name, &remote))
    }
}

/// The remote's commit, once this clone has all of it.
fn download(repository: &Repository, remote: &Remote<'_>, name: &str) -> Result<Option<Id>> {
    let directory = name.rsplit_once('/').map_or(name, |(directory, _)| directory);
    let (ours, mut earlier) = (Notes::open(repository)?.tip, None);
    for _ in 0..ATTEMPTS {
        let tip = remote.refs(directory)?.get(name).copied();
        let Some(commit) = tip.filter(|_| tip != ours) else { return Ok(tip) };
        remote.download(name, ours)?;
        if repository.objects().tree_of(commit).is_ok() {
            return Ok(tip);
        }
        // It may have been replaced since it was listed.
        if earlier.replace(commit) == tip {
            return Err(Error::new(format!("{name} on {} is not a commit", remote.name))
                .hint("delete that ref there, and run `git codegraph push --notes`"));
        }
    }
    Err(restless(name, remote))
}

/// Makes our ref a descendant of `theirs`, and returns its commit.
fn absorb(
    repository: &Repository,
    theirs: Option<Id>,
    exchanged: &mut Exchanged,
) -> Result<Option<Id>> {
    loop {
        let ours = Notes::open(repository)?.tip;
        let Some(theirs) = theirs else { return Ok(ours) };
        let base = ours.map(|ours| repository.common_ancestor(ours, theirs)).transpose()?.flatten();
        let (commit, combined) = match ours {
            _ if base == Some(theirs) => return Ok(ours),
            Some(ours) if base != Some(ours) => merge(repository, base, ours, theirs)?,
            _ => (theirs, 0),
        };
        let received = differences(repository, ours, commit)?;
        if repository.swap_reference(NOTES_REF, ours, commit)? {
            exchanged.received += received;
            exchanged.combined += combined;
            return Ok(Some(commit));
        }
    }
}

/// Returns the commit, and how many notes both sides had changed. A change wins over a removal.
fn merge(repository: &Repository, base: Option<Id>, ours: Id, theirs: Id) -> Result<(Id, usize)> {
    let objects = &repository.objects();
    let sides = [
        blobs_at(objects, Some(theirs))?,
        blobs_at(objects, base)?,
        blobs_at(objects, Some(ours))?,
    ];
    let (mut merged, mut combined) = (NoteBlobs::new(), 0);
    for &object in sides.iter().flat_map(NoteBlobs::keys).collect::<BTreeSet<_>>() {
        let blob = match sides.each_ref().map(|side| side.get(&object).copied()) {
            [theirs, base, ours] if theirs == base || theirs == ours => ours,
            [theirs, base, ours] if ours == base => theirs,
            [Some(theirs), base, Some(ours)] => {
                let base = base.map(|base| text_of(objects, base)).transpose()?.unwrap_or_default();
                let text = repository.unite_lines(
                    &text_of(objects, theirs)?,
                    &base,
                    &text_of(objects, ours)?,
                )?;
                combined += 1;
                Some(repository.writer(Packing::Loose)?.blob(text.as_bytes())?)
            }
            [theirs, _, ours] => theirs.or(ours),
        };
        merged.extend(blob.map(|blob| (object, blob)));
    }
    Ok((
        repository.commit_notes(&merged, &[ours, theirs], &format!("Notes merged {SIGNATURE}"))?,
        combined,
    ))
}

fn differences(repository: &Repository, old: Option<Id>, new: Id) -> Result<usize> {
    let objects = &repository.objects();
    let (old, new) = (blobs_at(objects, old)?, blobs_at(objects, Some(new))?);
    let removed = old.keys().filter(|&object| !new.contains_key(object)).count();
    Ok(removed + new.iter().filter(|&(object, blob)| old.get(object) != Some(blob)).count())
}
