//! Reads and moves refs. gix does not know the reftable format, so there the `git` program does.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use super::{Id, Repository, failure};
use crate::error::{Context, Error, Result};

/// Git holds the lock of a ref for moments, so one that lasts through all these pauses has no owner.
const LOCK_PAUSE: Duration = Duration::from_millis(20);
const LOCK_PAUSES: u32 = 50;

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
            return Ok(Id::from_hex(self.run(&["rev-parse", "--quiet", "--verify", name])?.stdout.trim_ascii()));
        }
        let local = self.inner.to_thread_local();
        let found = local.try_find_reference(name).map_err(|error| failure(&format!("read {name}"), &error))?;
        Ok(found.and_then(|reference| reference.try_id()).map(|id| Id::of(&id)))
    }

    /// Points a ref at a commit. The caller keeps other writers of this ref away.
    pub fn set_reference(&self, name: &str, commit: Id) -> Result<()> {
        if !self.has_reftable {
            return write_loose_ref(&self.common_directory.join(name), commit).cannot(|| format!("update {name}"));
        }
        let output = self.run(&["update-ref", name, &commit.to_string()])?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::new(format!("cannot update {name}: {}", String::from_utf8_lossy(&output.stderr).trim())))
    }

    fn run(&self, arguments: &[&str]) -> Result<Output> {
        let mut git = Command::new("git");
        // Hooks are the repository's code, which a query never runs.
        git.arg("--git-dir").arg(self.inner.git_dir()).args(["-c", "core.hooksPath=/dev/null"]).args(arguments);
        git.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null()).output().cannot(|| "run git")
    }
}

/// Follows git's protocol for one ref. A gix transaction can also lock `packed-refs`, and that lock,
/// left behind by a kill, would fail the user's own commands.
fn write_loose_ref(path: &Path, commit: Id) -> io::Result<()> {
    let lock_path = path.with_added_extension("lock");
    let take_lock = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::create_new(&lock_path)
    };
    let mut pauses = 0;
    let mut lock = loop {
        match take_lock() {
            // `git pack-refs` takes the lock too, and removes directories that it finds empty.
            Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) => {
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
    let written = lock.write_all(format!("{commit}\n").as_bytes()).and_then(|()| fs::rename(&lock_path, path));
    written.inspect_err(|_| drop(fs::remove_file(&lock_path)))
}
