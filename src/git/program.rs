//! Runs the `git` program, for what gix lacks: transport, reftable, and revisions as users write them.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use super::{Id, Repository};
use crate::error::{Context, Error, Result};

/// One run of git that downloads nothing unasked, takes no optional lock and runs no hook.
pub(super) struct Git {
    command: Command,
    input: Option<String>,
}

impl Repository {
    pub(super) fn git(&self, arguments: &[&str]) -> Git {
        // Hooks are the repository's code, which we never run.
        self.git_with_hooks(&[&["-c", "core.hooksPath=/dev/null"], arguments].concat())
    }

    /// Only for commands that run no hook anyway.
    pub(super) fn git_with_hooks(&self, arguments: &[&str]) -> Git {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(&self.git_directory).args(["-c", "core.fsmonitor=false"]).args(arguments);
        // These may be relative to the directory that we were started in.
        command.current_dir(&self.root).env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
        Git { command, input: None }
    }

    /// The commit that a user's revision names.
    pub fn resolve(&self, revision: &str) -> Result<Id> {
        let parse = |text: &str| self.git(&["rev-parse", "--quiet", "--verify", "--end-of-options", text]).id();
        // Peeled in a second step, since `:/text` would take the suffix for a part of its pattern.
        let named = if revision.contains('\0') { None } else { parse(revision)? };
        let commit = match named {
            Some(id) if self.objects().tree_of(id).is_ok() => Some(id),
            Some(id) => parse(&format!("{id}^{{commit}}"))?,
            None => None,
        };
        commit.ok_or_else(|| {
            Error::new(format!("{revision:?} names no commit in this repository"))
                .hint("name a branch, a tag or a commit; if only the remote has it, run `git fetch` first")
        })
    }

    pub fn merge_base(&self, one: Id, other: Id) -> Result<Id> {
        self.git(&["merge-base", &one.to_string(), &other.to_string()]).id()?.ok_or_else(|| {
            Error::new(format!("the commits {one} and {other} have no common ancestor in this clone"))
                .hint("if the clone is shallow, run `git fetch --unshallow`")
        })
    }
}

impl Git {
    pub fn input(self, input: String) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Whatever its exit status.
    pub fn output(mut self) -> Result<Output> {
        let stdin = if self.input.is_some() { Stdio::piped() } else { Stdio::null() };
        let started = self.command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.cannot(|| "run git").map_err(|error| error.hint("put git on the PATH"))?;
        std::thread::scope(|scope| {
            if let Some((mut stdin, input)) = child.stdin.take().zip(self.input) {
                // If git stops reading, its exit status tells why.
                scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
            }
            child.wait_with_output().cannot(|| "run git")
        })
    }

    /// What it printed, if it succeeded. `doing` completes "cannot …".
    pub fn text(self, doing: &str) -> Result<String> {
        let output = self.output()?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = complaint.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Err(Error::new(format!("cannot {doing}: {}", lines.join(" "))))
    }

    /// The one id that it printed, if any.
    pub fn id(self) -> Result<Option<Id>> {
        let output = self.output()?;
        Ok(Id::from_hex(output.stdout.trim_ascii()).filter(|_| output.status.success()))
    }
}
