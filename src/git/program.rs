//! Runs the `git` program, for what gix lacks: transport, reftable, and revisions as users write them.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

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
        command
            .arg("--git-dir")
            .arg(&self.git_directory)
            .args(["-c", "core.fsmonitor=false"])
            .args(arguments);
        // These may be relative to the directory that we were started in.
        command.current_dir(&self.root).env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
        Git { command, input: None }
    }

    /// The commit that a user's revision names.
    pub fn resolve(&self, revision: &str) -> Result<Id> {
        let parse = |text: &str| {
            self.git(&["rev-parse", "--quiet", "--verify", "--end-of-options", text]).id()
        };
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

    /// `None` if the two have no history in common.
    pub fn common_ancestor(&self, one: Id, other: Id) -> Result<Option<Id>> {
        self.git(&["merge-base", &one.to_string(), &other.to_string()]).id()
    }

    pub fn merge_base(&self, one: Id, other: Id) -> Result<Id> {
        self.common_ancestor(one, other)?.ok_or_else(|| {
            Error::new(format!(
                "the commits {one} and {other} have no common ancestor in this clone"
            ))
            .hint("if the clone is shallow, run `git fetch --unshallow`")
        })
    }
}

impl Git {
    pub fn input(self, input: String) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Adds an argument.
    pub fn path(mut self, path: &Path) -> Self {
        self.command.arg(path);
        self
    }

    pub fn variable(mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// What it printed and, if it failed, what it had to say.
    pub fn outcome(self) -> Result<(String, Option<String>)> {
        let mut text = String::new();
        let complaint = self.run(|line| text.extend([&String::from_utf8_lossy(line), "\n"]))?;
        Ok((text, complaint))
    }

    /// What it printed, if it succeeded. `doing` completes "cannot …".
    pub fn text(self, doing: &str) -> Result<String> {
        let mut text = String::new();
        self.for_each_line(doing, |line| text.extend([&String::from_utf8_lossy(line), "\n"]))?;
        Ok(text)
    }

    /// The one id that it printed, if it succeeded.
    pub fn id(self) -> Result<Option<Id>> {
        let mut id = None;
        let complaint = self.run(|line| id = Id::from_hex(line))?;
        Ok(id.filter(|_| complaint.is_none()))
    }

    /// Visits the ids that it prints, one to a line, without holding them all.
    pub fn for_each_id(self, doing: &str, mut visit: impl FnMut(Id)) -> Result<()> {
        self.for_each_line(doing, |line| Id::from_hex(line).into_iter().for_each(&mut visit))
    }

    fn for_each_line(self, doing: &str, visit: impl FnMut(&[u8])) -> Result<()> {
        self.run(visit)?
            .map_or(Ok(()), |complaint| Err(Error::new(format!("cannot {doing}: {complaint}"))))
    }

    /// Returns what git had to say, on one line, if it failed.
    fn run(mut self, mut visit: impl FnMut(&[u8])) -> Result<Option<String>> {
        let stdin = if self.input.is_some() { Stdio::piped() } else { Stdio::null() };
        let started =
            self.command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child =
            started.cannot(|| "run git").map_err(|error| error.hint("put git on the PATH"))?;
        let (stdout, mut stderr) =
            child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let mut complaint = Vec::new();
        let read = std::thread::scope(|scope| {
            if let Some((mut stdin, input)) = child.stdin.take().zip(self.input) {
                // If git stops reading, its exit status tells why.
                scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
            }
            scope.spawn(|| stderr.read_to_end(&mut complaint).ok());
            BufReader::new(stdout).split(b'\n').try_for_each(|line| line.map(|line| visit(&line)))
        });
        let status = child.wait().and_then(|status| read.map(|()| status)).cannot(|| "run git")?;
        let words =
            || String::from_utf8_lossy(&complaint).split_whitespace().collect::<Vec<_>>().join(" ");
        Ok((!status.success()).then(words))
    }
}

/// Input for git, one item to a line.
pub(super) fn lines_of(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!("{item}\n")).collect()
}
