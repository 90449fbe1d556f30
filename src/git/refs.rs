//! Reads and moves refs. gix does not know the reftable format, so there the `git` program does.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use super::{IDENTITY, Id, Repository, failure};
use crate::error::{Context, Result};

/// Git holds the lock of a ref for moments, so one that lasts through all these pauses has no owner.
const LOCK_PAUSE: Duration = Duration::from_millis(20);
const LOCK_PAUSES: u32 = 50;

/// What becomes of the commits that a ref pointed at before.
#[derive(Clone, Copy, PartialEq)]
pub enum Reflog {
    /// They stay reachable for a while, so `git fsck` does not call them dangling.
    Extend,
    /// Git may prune them.
    Restart,
}

impl Repository {
    /// The commit that is checked out; `None` before the first one.
    pub fn head(&self) -> Result<Option<Id>> {
        if self.has_reftable {
            return self.reference("HEAD");
        }
        let local = self.inner.to_thread_local();
        let id = local.head().and_then(|mut head| head.try_peel_to_id());
        Ok(id.map_err(|error| failure("read HEAD", &error))?.map(|id| Id::of(&id)))
    }

    /// The target of a ref, given by its full name.
    pub fn reference(&self, name: &str) -> Result<Option<Id>> {
        if self.has_reftable {
            return self.git(&["rev-parse", "--quiet", "--verify", name]).id();
        }
        let local = self.inner.to_thread_local();
        let found = local
            .try_find_reference(name)
            .map_err(|error| failure(&format!("read {name}"), &error))?;
        Ok(found.and_then(|reference| reference.try_id()).map(|id| Id::of(&id)))
    }

    /// Points a ref at a commit. The caller keeps other writers of this ref away.
    pub fn set_reference(&self, name: &str, commit: Id, reflog: Reflog) -> Result<()> {
        if self.has_reftable {
            self.change(name, &["update-ref", "--create-reflog", name, &commit.to_string()])?;
            return match reflog {
                Reflog::Extend => Ok(()),
                Reflog::Restart => self.change(name, &["reflog", "expire", "--expire=all", name]),
            };
        }
        let previous = if reflog == Reflog::Extend { self.reference(name)? } else { None };
        let previous = previous.map_or(self.hash.0.null(), Id::to_gix);
        let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let log_entry = format!("{previous} {commit} {IDENTITY} {seconds} +0000\tindex\n");
        let write_log = || {
            let path = self.common_directory.join("logs").join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let extends = reflog == Reflog::Extend;
            let mut log = File::options()
                .create(true)
                .write(true)
                .append(extends)
                .truncate(!extends)
                .open(path)?;
            log.write_all(log_entry.as_bytes())
        };
        write_loose_ref(&self.common_directory.join(name), commit, write_log)
            .cannot(|| format!("update {name}"))
    }

    /// Deletes a ref with its reflog.
    pub fn delete_reference(&self, name: &str) -> Result<()> {
        self.change(name, &["update-ref", "--no-deref", "-d", name])?;
        // Git leaves the first two levels of directories, even if they are empty.
        let outer: std::path::PathBuf = name.split('/').take(2).collect();
        for directory in
            [self.common_directory.join(&outer), self.common_directory.join("logs").join(&outer)]
        {
            let _ = fs::remove_dir(directory);
        }
        Ok(())
    }

    /// The refs under `prefix`, by their full names.
    pub fn references(&self, prefix: &str) -> Result<Vec<(String, Id)>> {
        let listed = self
            .git(&["for-each-ref", "--format=%(refname) %(objectname)", prefix])
            .text("list refs")?;
        let rows = listed.lines().filter_map(|line| line.split_once(' '));
        Ok(rows
            .filter_map(|(name, id)| Some((name.to_owned(), Id::from_hex(id.as_bytes())?)))
            .collect())
    }

    /// The commits in a ref's reflog, as far as it can be read.
    pub fn logged(&self, name: &str) -> Vec<Id> {
        let mut commits = Vec::new();
        let _ = self
            .git(&["rev-list", "--walk-reflogs", name, "--"])
            .for_each_id("read a reflog", |id| commits.push(id));
        // The oldest entry also keeps alive what the ref pointed at before it.
        let before = self
            .git(&["rev-parse", "--quiet", "--verify", &format!("{name}@{{{}}}", commits.len())])
            .id();
        commits.extend(before.ok().flatten());
        commits
    }

    /// The tips of the `count` branches with the latest commits.
    pub fn newest_branches(&self, count: usize) -> Result<Vec<Id>> {
        let (count, mut tips) = (format!("--count={count}"), Vec::new());
        let listing = self.git(&[
            "for-each-ref",
            "--sort=-committerdate",
            &count,
            "--format=%(objectname)",
            "refs/heads",
        ]);
        listing.for_each_id("list the branches", |id| tips.push(id))?;
        Ok(tips)
    }

    /// The commits that this worktree and the others have checked out.
    pub fn worktree_heads(&self) -> Result<Vec<Id>> {
        let listed = self.git(&["worktree", "list", "--porcelain"]).text("list the worktrees")?;
        let heads =
            listed.lines().filter_map(|line| Id::from_hex(line.strip_prefix("HEAD ")?.as_bytes()));
        Ok(heads.chain(self.head()?).collect())
    }

    pub fn is_ref_name(name: &str) -> bool {
        name.starts_with("refs/") && gix::validate::reference::name(name.into()).is_ok()
    }

    fn change(&self, name: &str, arguments: &[&str]) -> Result<()> {
        self.git(arguments).text(&format!("update {name}")).map(drop)
    }
}

/// Follows git's protocol for one ref. A gix transaction can also lock `packed-refs`, and that lock,
/// left behind by a kill, would fail the user's own commands.
fn write_loose_ref(
    path: &Path,
    commit: Id,
    write_log: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let lock_path = path.with_added_extension("lock");
    let take_lock = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::create_new(&lock_path)
    };
    let mut pauses = 0;
    let mut lock = loop {
        match take_lock() {
            // `git pack-refs` takes the lock too, and removes directories that it finds empty.
            Err(error)
                if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) =>
            {
                if pauses == LOCK_PAUSES {
                    fs::remove_file(&lock_path)?;
                    break take_lock()?;
                }
                pauses += 1;
                std::thread::sleep(LOCK_PAUSE);
            }
            taken => break taken?,
        }
    };
    let written = lock.write_all(format!("{commit}\n").as_bytes()).and_then(|()| write_log());
    written
        .and_then(|()| fs::rename(&lock_path, path))
        .inspect_err(|_| drop(fs::remove_file(&lock_path)))
}
