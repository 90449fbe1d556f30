//! The edits as a patch.

use super::Edited;
use crate::error::Result;
use crate::git::patch;
use crate::index::Workspace;
use crate::query::support::source::Source;

pub(super) fn of(workspace: &Workspace, edited: &[Edited<'_>]) -> Result<String> {
    let hash = workspace.repository().map(|repository| repository.hash()).unwrap_or_default();
    let of_file = |file: &Edited<'_>| match readable(file) {
        Some(patch) => Ok(patch),
        None => patch::of_bytes(&file.text.path, hash, &file.text.bytes, &file.splices),
    };
    edited.iter().map(of_file).collect()
}

/// Lines must be exact to apply, so there are none where an answer would mask, escape or recode one.
fn readable(file: &Edited<'_>) -> Option<String> {
    let (path, after) = (&file.text.path, file.after());
    let (before, after) = (str::from_utf8(&file.text.bytes).ok()?, str::from_utf8(&after).ok()?);
    let source = Source::new(path, &file.text.bytes).ok()?;

    let hunks = patch::hunks(before, after).into_iter();
    let mut shown =
        hunks.flat_map(|hunk| source.lines(hunk.start as u32 + 1..=hunk.end as u32, usize::MAX));
    let is_plain = before.matches('\r').count() == before.matches("\r\n").count()
        && shown.all(|line| line.altered.is_none());
    is_plain.then(|| patch::of_lines(path, before, after))
}
