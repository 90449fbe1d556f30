//! Questions about commits: which touched a file, and what merging two would give.

use std::sync::Arc;

use super::tree::Unwritten;
use super::{Id, Repository, failure};
use crate::error::{Context, Error, Result};

pub struct Commit {
    pub id: Id,
    pub parents: Vec<Id>,
    /// When it was authored, as `2031-12-24`.
    pub date: String,
    pub author: String,
    pub subject: String,
}

pub struct Merge {
    /// The repository, able to read the merged files too.
    pub repository: Repository,
    pub tree: Id,
    /// The files that git could not merge.
    pub conflicts: Vec<String>,
}

impl Repository {
    /// From `start` back, each commit before its parents.
    pub fn commits_touching(&self, start: Id, path: &str) -> Result<Vec<Commit>> {
        let (format, start) = ("--format=%H%x00%as%x00%aN%x00%s", start.to_string());
        let arguments = [
            "--literal-pathspecs",
            "rev-list",
            "--topo-order",
            "--no-commit-header",
            format,
            &start,
            "--",
            path,
        ];
        let (listed, objects) = (self.git(&arguments).text("read the history")?, self.objects());
        let commit = |line: &str| {
            let [id, date, author, subject] =
                line.splitn(4, '\0').collect::<Vec<_>>().try_into().ok()?;
            let id = Id::from_hex(id.as_bytes())?;
            Some(Commit {
                id,
                parents: objects.parents(id),
                date: date.into(),
                author: author.into(),
                subject: subject.into(),
            })
        };
        Ok(listed.lines().filter_map(commit).collect())
    }

    /// By path, how many of the latest `count` commits changed a file. Merges do not count.
    pub fn churn(&self, start: Id, count: usize) -> Result<rustc_hash::FxHashMap<String, usize>> {
        let commits = self
            .git(&["rev-list", "--no-merges", &format!("--max-count={count}"), &start.to_string()])
            .text("read the history")?;
        let diff = self.git(&[
            "diff-tree",
            "--stdin",
            "--root",
            "-r",
            "-z",
            "--name-only",
            "--no-commit-id",
            "--no-renames",
        ]);
        let mut counts = rustc_hash::FxHashMap::default();
        for path in diff.input(commits).text("read the history")?.split('\0') {
            *counts.entry(path.to_owned()).or_default() += 1;
        }
        Ok(counts)
    }

    pub fn is_shallow(&self) -> bool {
        self.common_directory.join("shallow").exists()
    }

    /// Git writes the result into a directory of our own, so the repository gains no object.
    pub fn merge(&self, one: Id, other: Id) -> Result<Merge> {
        let scratch = tempfile::tempdir().cannot(|| "make a temporary directory for git's merge");
        let scratch = scratch
            .map_err(|error| error.hint("set TMPDIR to a directory that you can write to"))?;
        // A merge driver is a program that the repository's files choose, so each is replaced by git's own.
        let drivers = self
            .git(&["config", "--name-only", "--get-regexp", r"^merge\..*\.driver$"])
            .text("")
            .unwrap_or_default();
        let settings: Vec<_> =
            drivers.lines().map(|key| format!("{key}=git merge-file %A %O %B")).collect();
        let (one, other) = (one.to_string(), other.to_string());
        let mut arguments: Vec<_> = settings.iter().flat_map(|setting| ["-c", setting]).collect();
        arguments.extend([
            "-c",
            "merge.renormalize=false",
            "merge-tree",
            "--write-tree",
            "-z",
            "--name-only",
            "--no-messages",
            &one,
            &other,
        ]);
        // Unquoted, a colon or a semicolon would end it.
        let objects = self.common_directory.join("objects").into_os_string();
        let escaped = objects.as_encoded_bytes().iter().map(|byte| format!("\\{byte:03o}"));
        let alternate = format!("\"{}\"", escaped.collect::<String>());
        let git = self.git(&arguments).variable("GIT_OBJECT_DIRECTORY", scratch.path());
        let (printed, complaint) =
            git.variable("GIT_ALTERNATE_OBJECT_DIRECTORIES", alternate).outcome()?;
        let mut fields =
            printed.trim_end_matches('\n').split('\0').filter(|field| !field.is_empty());
        let id = fields.next().and_then(|id| Id::from_hex(id.as_bytes())).ok_or_else(|| {
            Error::new(format!("git cannot merge these commits: {}", complaint.unwrap_or_default()))
                .hint("this needs git 2.38 or later, and the files of both commits in this clone")
        })?;

        let written = gix::odb::at_opts(scratch.path(), self.hash.0, [], Default::default())
            .cannot(|| "read the merge")?;
        let mut unwritten = Unwritten::default();
        for id in written.iter().map_err(|error| failure("read the merge", &error))? {
            let (id, mut bytes) = (id.cannot(|| "read the merge")?, Vec::new());
            let object =
                gix::objs::FindExt::find(&written, &id, &mut bytes).cannot(|| "read the merge")?;
            unwritten.insert(Id::of(&id), object.data.to_vec());
        }
        Ok(Merge {
            repository: Self { unwritten: Some(Arc::new(unwritten)), ..self.clone() },
            tree: id,
            conflicts: fields.map(str::to_owned).collect(),
        })
    }
}
