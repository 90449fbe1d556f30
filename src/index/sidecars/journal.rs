//! Changes many of the user's files at once, or none of them.
//!
//! The new version of each file is first written beside it, and then takes its place by a rename. A
//! journal lists the changed bytes meanwhile, so that the next run can tell how far a killed one came.
//!
//! Invariant: a file is replaced only while it has exactly the bytes that the change was made for.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::disk::{self, NewFile};
use crate::error::{Context, Error, Result};
use crate::index::cache::location::{self, Location};
use crate::index::{View, Workspace};
use crate::lang::text::{Splice, spliced};

/// Ends the name of a file's new version until that takes its place.
const STAGED: &str = ".codegraph-new";

/// What is to become of one file.
pub struct Rewrite {
    /// From the root.
    pub path: String,
    pub before: Vec<u8>,
    pub splices: Vec<Splice>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// As in "the rename of a to b".
    subject: String,
    /// Whether all new versions were written, so that one which is gone has taken its file's place.
    is_staged: bool,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    /// Of the file before and after.
    checksums: [u64; 2],
    splices: Vec<Splice>,
}

/// The right to change a worktree, which one process has at a time.
pub struct Journal {
    root: PathBuf,
    file: PathBuf,
    /// Those that earlier runs may have left, in a sandbox or outside one.
    earlier: Vec<PathBuf>,
    _lock: File,
}

fn name_for(root: &Path) -> String {
    format!("journal-{}", location::name_for(root))
}

fn journals(root: &Path, location: &Location) -> Vec<PathBuf> {
    location.readable().map(|directory| directory.with_file_name(name_for(root))).collect()
}

fn read(journal: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(journal).ok()?).ok()
}

impl Workspace {
    pub fn journal(&self) -> Result<Journal> {
        let location = Location::choose(self.root(), self.recall()?.as_deref())?;
        let directory = location.writable().and_then(Path::parent).ok_or_else(|| {
            Error::new("there is no place for the journal that would let a failed write be undone")
                .hint("set XDG_CACHE_HOME to a directory that you can write to, or use --dry-run")
        })?;

        let (root, name) = (self.root().to_owned(), name_for(self.root()));
        let _lock = location::lock(directory, &format!("{name}.lock"))?;
        Ok(Journal { file: directory.join(name), earlier: journals(&root, &location), root, _lock })
    }
}

impl View {
    /// A warning, if a change to many files was begun and has not ended.
    pub fn unfinished_rewrite(&self, root: &Path) -> Option<String> {
        let mut journals = journals(root, self.cache().location()).into_iter();
        let record = journals.find_map(|journal| read(&journal)).filter(|it| it.is_staged)?;
        Some(format!(
            "{} has not ended, so only some files have it; if it was killed, the next `rename` undoes it",
            record.subject
        ))
    }
}

impl Journal {
    pub fn write(&self, subject: &str, rewrites: &[Rewrite]) -> Result<()> {
        let mut record = self.stage(subject, rewrites)?;
        record.is_staged = true;

        let swap_all = || record.entries.iter().try_for_each(|entry| self.swap(entry));
        match self.save(&record).and_then(|()| swap_all()) {
            Ok(()) => self.close(&record, &self.file),
            Err(error) => Err(self.abandon(&record, error)),
        }
    }

    /// Writes the journal, and each new version beside its file.
    fn stage(&self, subject: &str, rewrites: &[Rewrite]) -> Result<Record> {
        let afters: Vec<_> = rewrites.iter().map(|it| spliced(&it.before, &it.splices)).collect();
        let entries = rewrites.iter().zip(&afters).map(|(rewrite, after)| Entry {
            path: rewrite.path.clone(),
            checksums: [xxh3_64(&rewrite.before), xxh3_64(after)],
            splices: rewrite.splices.clone(),
        });
        let record =
            Record { subject: subject.to_owned(), is_staged: false, entries: entries.collect() };

        let stage = |(entry, after): (&Entry, &Vec<u8>)| {
            let (path, file) = (&entry.path, self.root.join(&entry.path));
            let status = file.symlink_metadata().cannot(|| format!("change {path}"))?;
            if !status.is_file() || status.permissions().readonly() {
                return Err(Error::new(format!("{path} is read-only or no regular file")));
            }
            self.require_unchanged(entry)?;
            disk::write_like(&self.staged(entry), after, &status).cannot(|| format!("write {path}"))
        };
        match self
            .save(&record)
            .and_then(|()| record.entries.iter().zip(&afters).try_for_each(stage))
        {
            Ok(()) => Ok(record),
            Err(error) => Err(self.abandon(&record, error)),
        }
    }

    fn swap(&self, entry: &Entry) -> Result<()> {
        self.require_unchanged(entry)?;
        fs::rename(self.staged(entry), self.root.join(&entry.path))
            .cannot(|| format!("replace {}", entry.path))
    }

    fn require_unchanged(&self, entry: &Entry) -> Result<()> {
        match self.side_of(entry) {
            Some((0, _)) => Ok(()),
            _ => Err(Error::new(format!("{} changed since it was read", entry.path))),
        }
    }

    /// Whether the file is as before or as after, with its bytes. `None` if somebody has edited it.
    fn side_of(&self, entry: &Entry) -> Option<(usize, Vec<u8>)> {
        let bytes = fs::read(self.root.join(&entry.path)).ok()?;
        let checksum = xxh3_64(&bytes);
        Some((entry.checksums.iter().position(|&it| it == checksum)?, bytes))
    }

    fn abandon(&self, record: &Record, error: Error) -> Error {
        let undone = record.entries.iter().try_for_each(|entry| self.turn(entry, 0));
        match undone.and_then(|()| self.close(record, &self.file)) {
            Ok(()) => error.hint("no file was changed; ask again once that is mended"),
            Err(cause) => error.hint(format!("{cause}; the next `rename` undoes the rest")),
        }
    }

    /// Takes a file to its state before, or after, if it is in the other one.
    fn turn(&self, entry: &Entry, to: usize) -> Result<()> {
        let Some((_, bytes)) = self.side_of(entry).filter(|(side, _)| *side != to) else {
            return Ok(());
        };
        let splices =
            if to == 0 { Splice::reversed(&entry.splices) } else { entry.splices.clone() };
        disk::replace(&self.root.join(&entry.path), &spliced(&bytes, &splices), NewFile::Data)
            .cannot(|| format!("restore {}", entry.path))
    }

    /// Ends what a killed run began, and says how.
    pub fn recover(&self) -> Result<Option<String>> {
        let found = self.earlier.iter().find_map(|journal| Some((journal, read(journal)?)));
        let Some((journal, record)) = found else { return Ok(None) };

        // An edit that was made on top of the change cannot be taken apart from it.
        let edited =
            record.entries.iter().filter(|it| record.is_staged && self.side_of(it).is_none());
        let (after, before): (Vec<_>, Vec<_>) =
            edited.partition(|entry| !self.staged(entry).exists());
        let must_finish = !after.is_empty();

        if record.is_staged {
            record.entries.iter().try_for_each(|entry| self.turn(entry, must_finish.into()))?;
        }
        self.close(&record, journal)?;

        let (subject, paths) =
            (&record.subject, Vec::from_iter(before.iter().map(|it| it.path.as_str())));
        Ok(Some(match (must_finish, paths.is_empty()) {
            (false, _) => format!("{subject} was cut off, and is undone now"),
            (true, true) => format!("{subject} was cut off, and is finished now"),
            (true, false) => format!(
                "{subject} was cut off, and is finished now except in what was edited since: {}",
                paths.join(", ")
            ),
        }))
    }

    fn staged(&self, entry: &Entry) -> PathBuf {
        // Its own name may be as long as the system allows.
        let name = format!(".{:016x}{STAGED}", xxh3_64(entry.path.as_bytes()));
        self.root.join(&entry.path).with_file_name(name)
    }

    fn save(&self, record: &Record) -> Result<()> {
        let bytes = serde_json::to_vec(record).expect("a record is plain data");
        disk::replace(&self.file, &bytes, NewFile::Data).cannot(|| "write the journal")
    }

    fn close(&self, record: &Record, journal: &Path) -> Result<()> {
        for file in
            record.entries.iter().map(|entry| self.staged(entry)).chain([journal.to_owned()])
        {
            let removed = fs::remove_file(&file);
            if file.symlink_metadata().is_ok() {
                removed.cannot(|| format!("remove {}", file.display()))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [&str; 3] = ["a.py", "b.py", "c.py"];

    fn journal_in(folder: &Path) -> (Journal, Vec<Rewrite>) {
        let (root, file) = (folder.join("tree"), folder.join("journal"));
        fs::create_dir(&root).unwrap();
        let rewrites = PATHS.map(|path| {
            fs::write(root.join(path), "old(old)").unwrap();
            let splice = |offset| Splice { offset, old: b"old".to_vec(), new: b"newer".to_vec() };
            Rewrite {
                path: path.to_owned(),
                before: b"old(old)".to_vec(),
                splices: vec![splice(0), splice(4)],
            }
        });
        let _lock = File::create(folder.join("lock")).unwrap();
        (Journal { root, earlier: vec![file.clone()], file, _lock }, rewrites.into())
    }

    /// Of all files, so that one which is left behind shows.
    fn contents(journal: &Journal) -> Vec<String> {
        let mut files: Vec<_> =
            fs::read_dir(&journal.root).unwrap().map(|it| it.unwrap().path()).collect();
        files.sort();
        files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    }

    /// Stops as a kill would, after the first file.
    fn killed_midway(folder: &Path) -> Journal {
        let (journal, rewrites) = journal_in(folder);
        let record = Record { is_staged: true, ..journal.stage("it", &rewrites).unwrap() };
        journal.save(&record).unwrap();
        journal.swap(&record.entries[0]).unwrap();
        journal
    }

    #[test]
    fn a_file_that_changed_since_it_was_read_leaves_all_as_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let (journal, rewrites) = journal_in(folder.path());
        fs::write(journal.root.join("c.py"), "mine").unwrap();

        let error = journal.write("it", &rewrites).unwrap_err();
        assert_eq!(error.message(), "c.py changed since it was read");
        assert_eq!(contents(&journal), ["old(old)", "old(old)", "mine"]);
        assert_eq!(journal.recover().unwrap(), None);
    }

    #[test]
    fn a_file_that_changes_during_the_swap_has_the_others_restored() {
        let folder = tempfile::tempdir().unwrap();
        let journal = killed_midway(folder.path());
        let record = read(&journal.file).unwrap();
        fs::write(journal.root.join("b.py"), "mine").unwrap();

        journal.abandon(&record, journal.swap(&record.entries[1]).unwrap_err());
        assert_eq!(contents(&journal), ["old(old)", "mine", "old(old)"]);
    }

    #[test]
    fn a_killed_run_is_undone_and_a_later_edit_stays() {
        let folder = tempfile::tempdir().unwrap();
        let journal = killed_midway(folder.path());
        fs::write(journal.root.join("c.py"), "old(mine)").unwrap();

        assert_eq!(journal.recover().unwrap().unwrap(), "it was cut off, and is undone now");
        assert_eq!(contents(&journal), ["old(old)", "old(old)", "old(mine)"]);
    }

    #[test]
    fn a_killed_run_is_finished_if_an_edit_rests_on_it() {
        let folder = tempfile::tempdir().unwrap();
        let journal = killed_midway(folder.path());
        fs::write(journal.root.join("a.py"), "newer(mine)").unwrap();
        fs::write(journal.root.join("c.py"), "old(mine)").unwrap();

        let said = journal.recover().unwrap().unwrap();
        assert_eq!(
            said,
            "it was cut off, and is finished now except in what was edited since: c.py"
        );
        assert_eq!(contents(&journal), ["newer(mine)", "newer(newer)", "old(mine)"]);
    }
}
