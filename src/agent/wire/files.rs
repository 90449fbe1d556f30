//! The files that one command edits: drafts in memory, which are then written all or not at all.
//!
//! Unwiring removes whatever it leaves empty. So wiring notes what was empty before, and the entries that
//! the user had made already. Most projects have nothing of the kind, and then there is no journal.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Project, text};
use crate::disk::{self, NewFile, resolve};
use crate::error::{Context, Error, Result};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The key under which a file or directory is noted that was there, but empty.
const EMPTY: &str = "empty";

/// What was found at each place of a file, and is to be left there.
pub type Found = BTreeMap<String, String>;

pub struct Draft {
    /// As messages name it.
    pub name: String,
    /// Empty if there is no file. It has no byte-order mark.
    pub text: String,
    pub found: Found,
    /// For a new file.
    pub is_executable: bool,
    /// With symlinks resolved, so that they stay.
    target: PathBuf,
    bytes: Option<Vec<u8>>,
    original: String,
    /// If not, each character stands for one byte.
    is_utf8: bool,
}

impl Draft {
    fn read(target: PathBuf, name: String, found: Found) -> Result<Self> {
        let bytes = read(&target).cannot(|| format!("read {name}"))?;
        let whole = bytes.as_deref().unwrap_or_default();
        let body = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
        if body.contains(&0) || body.starts_with(b"\xff\xfe") || body.starts_with(b"\xfe\xff") {
            return Err(
                Error::new(format!("{name} is UTF-16, or no text")).hint("save it as UTF-8")
            );
        }
        let decoded = str::from_utf8(body).ok();
        let text =
            decoded.map_or_else(|| body.iter().copied().map(char::from).collect(), str::to_owned);
        let is_utf8 = decoded.is_some();
        // What was noted about a file that has gone since means nothing.
        let found = if bytes.is_some() { found } else { Found::new() };
        Ok(Self {
            name,
            original: text.clone(),
            text,
            found,
            is_executable: false,
            target,
            bytes,
            is_utf8,
        })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    pub fn has_byte_order_mark(&self) -> bool {
        self.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(BYTE_ORDER_MARK))
    }

    pub fn require_utf8(&self) -> Result<()> {
        match self.text.find(|letter: char| !letter.is_ascii()).filter(|_| !self.is_utf8) {
            Some(at) => Err(self.unparsable(at, "this is not UTF-8")),
            None => Ok(()),
        }
    }

    pub fn unparsable(&self, offset: usize, cause: impl Display) -> Error {
        Error::new(format!("{}:{}: {cause}", self.name, text::line_of(&self.text, offset)))
            .hint("repair the file and try again; no file was changed")
    }

    /// What the file is to hold. It is `None` if the file is to go.
    fn finish(&mut self) -> Option<Vec<u8>> {
        if self.text.is_empty() {
            self.found.remove(EMPTY)?;
        } else if self.original.is_empty() && self.exists() {
            self.found.insert(EMPTY.to_owned(), String::new());
        }
        let mut bytes =
            if self.has_byte_order_mark() { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
        match self.is_utf8 {
            true => bytes.extend(self.text.bytes()),
            false => bytes.extend(self.text.chars().map(|letter| letter as u8)),
        }
        Some(bytes)
    }
}

struct Journal {
    file: PathBuf,
    bytes: Option<Vec<u8>>,
    /// By path.
    entries: BTreeMap<String, Found>,
}

struct Change {
    target: PathBuf,
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
    is_executable: bool,
}

pub struct Files<'p> {
    project: &'p Project,
    drafts: Vec<Draft>,
    journals: Vec<Journal>,
}

impl<'p> Files<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, drafts: Vec::new(), journals: Vec::new() }
    }

    /// A relative `path` starts at the root. Names that lead to one file share one draft.
    pub fn open(&mut self, path: &Path) -> Result<&mut Draft> {
        let (target, root) = (resolve(&self.project.root.join(path)), &self.project.root);
        if let Some(known) = self.drafts.iter().position(|draft| draft.target == target) {
            return Ok(&mut self.drafts[known]);
        }
        let name = target.strip_prefix(root).unwrap_or(&target).display().to_string();
        // A cloned repository could otherwise have us add lines to any of the user's files.
        let is_in_worktree =
            target.strip_prefix(root).is_ok_and(|inside| !inside.starts_with(".git"));
        if path.is_relative() && !is_in_worktree && target.extension() != path.extension() {
            return Err(Error::new(format!(
                "{} links to {name}, which is another kind of file",
                path.display()
            ))
            .hint("replace the link with a file"));
        }
        let found = self.noted(&target)?.clone();
        self.drafts.push(Draft::read(target, name, found)?);
        Ok(self.drafts.last_mut().expect("one was just added"))
    }

    fn noted(&mut self, path: &Path) -> Result<&mut Found> {
        let inside =
            self.project.git_directory.as_ref().zip(path.strip_prefix(&self.project.root).ok());
        let (file, key) = match inside {
            Some((git_directory, inside)) => (git_directory.join("codegraph-wiring.json"), inside),
            None => (self.project.home()?.join(".git-codegraph-wiring.json"), path),
        };
        if self.journals.iter().all(|journal| journal.file != file) {
            let reading = || format!("read {}", file.display());
            let bytes = read(&file).cannot(reading)?;
            let entries = serde_json::from_slice(bytes.as_deref().unwrap_or(b"{}")).cannot(reading);
            let entries = entries
                .map_err(|error| error.hint("delete it; it only notes what `--unwire` leaves"))?;
            self.journals.push(Journal { file: file.clone(), bytes, entries });
        }
        let journal =
            self.journals.iter_mut().find(|journal| journal.file == file).expect("it is loaded");
        Ok(journal.entries.entry(key.to_string_lossy().into_owned()).or_default())
    }

    /// How many files would change. It fails if one may not.
    pub fn count_changes(&self) -> Result<usize> {
        let changed: Vec<_> =
            self.drafts.iter().filter(|draft| draft.text != draft.original).collect();
        let is_locked = |draft: &&&Draft| {
            draft.target.metadata().is_ok_and(|status| status.permissions().readonly())
        };
        match changed.iter().find(is_locked) {
            Some(Draft { name, .. }) => Err(Error::new(format!("{name} is read-only"))
                .hint("make it writable; no file was changed")),
            None => Ok(changed.len()),
        }
    }

    pub fn write(mut self) -> Result<()> {
        let mut changes = Vec::new();
        for mut draft in std::mem::take(&mut self.drafts) {
            if draft.text != draft.original {
                let (after, is_executable) = (draft.finish(), draft.is_executable);
                changes.push(Change {
                    target: draft.target.clone(),
                    before: draft.bytes,
                    after,
                    is_executable,
                });
            }
            *self.noted(&draft.target)? = draft.found;
        }
        for change in changes.iter().filter(|change| change.before.is_none()) {
            let nearest =
                self.parents(&change.target).into_iter().find(|directory| directory.exists());
            if let Some(directory) = nearest.filter(|directory| is_empty(directory)) {
                self.noted(&directory)?.insert(EMPTY.to_owned(), String::new());
            }
        }
        // The journals come first, so that an interruption loses no note.
        self.write_journals()?;
        let written = self.apply(&changes);
        if written.is_err() {
            self.journals
                .iter()
                .for_each(|journal| drop(put(&journal.file, journal.bytes.as_deref(), false)));
            return written;
        }
        self.write_journals()
    }

    fn apply(&mut self, changes: &[Change]) -> Result<()> {
        for (index, change) in changes.iter().enumerate() {
            let written = put(&change.target, change.after.as_deref(), change.is_executable);
            if let Err(error) = written.cannot(|| format!("write {}", change.target.display())) {
                for done in &changes[..index] {
                    put(&done.target, done.before.as_deref(), done.is_executable)
                        .cannot(|| format!("restore {} ({error})", done.target.display()))?;
                    self.prune(&done.target)?;
                }
                return Err(error.hint("no file was changed"));
            }
        }
        changes.iter().try_for_each(|change| self.prune(&change.target))
    }

    /// Removes the directories around a file that hold nothing now, and were made for it.
    fn prune(&mut self, file: &Path) -> Result<()> {
        for directory in self.parents(file).iter().take_while(|directory| is_empty(directory)) {
            if self.noted(directory)?.remove(EMPTY).is_some() || fs::remove_dir(directory).is_err()
            {
                break;
            }
        }
        Ok(())
    }

    /// From the nearest, up to the root or the home directory.
    fn parents(&self, file: &Path) -> Vec<PathBuf> {
        let ends =
            [Some(self.project.root.clone()), self.project.home().ok().map(|home| resolve(&home))];
        let parents = file.ancestors().skip(1).map(Path::to_owned);
        parents.take_while(|directory| ends.iter().flatten().all(|end| end != directory)).collect()
    }

    fn write_journals(&mut self) -> Result<()> {
        for Journal { file, entries, .. } in &mut self.journals {
            entries.retain(|_, found| !found.is_empty());
            let bytes = (!entries.is_empty())
                .then(|| serde_json::to_vec_pretty(entries).expect("strings serialise"));
            if read(file).ok().as_ref() != Some(&bytes) {
                put(file, bytes.as_deref(), false)
                    .cannot(|| format!("write {}", file.display()))?;
            }
        }
        Ok(())
    }
}

fn is_empty(directory: &Path) -> bool {
    fs::read_dir(directory).is_ok_and(|mut entries| entries.next().is_none())
}

fn read(file: &Path) -> io::Result<Option<Vec<u8>>> {
    match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        // Reading a pipe or a device could block for ever.
        Ok(status) if !status.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => fs::read(file).map(Some),
    }
}

/// With no `bytes` it is deleted.
fn put(file: &Path, bytes: Option<&[u8]>, is_executable: bool) -> io::Result<()> {
    let Some(bytes) = bytes else { return fs::remove_file(file) };
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    disk::replace(file, bytes, if is_executable { NewFile::Program } else { NewFile::Data })
}
