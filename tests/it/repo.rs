//! Makes real git repositories in temporary directories and runs the binary in them.
//!
//! Neither git nor the binary sees the configuration, the cache or the repository of whoever runs
//! the tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-codegraph");

pub struct Repo {
    /// Holds the root and the home directory, and is deleted on drop.
    sandbox: TempDir,
    root: PathBuf,
}

/// What a finished process left behind.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.stdin(Stdio::null()).output().expect("the program starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// The standard output of a process that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }
}

impl Repo {
    /// An empty directory that is no repository.
    pub fn plain() -> Self {
        let sandbox = TempDir::new().unwrap();
        let root = sandbox.path().canonicalize().unwrap().join("root");
        fs::create_dir(&root).unwrap();
        Self { sandbox, root }
    }

    /// A repository with no commit.
    pub fn empty() -> Self {
        let repo = Self::plain();
        repo.git(&["init", "-q", "-b", "main"]);
        repo
    }

    /// A repository with one commit of these paths and contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::empty();
        for (path, content) in files {
            repo.write(path, content);
        }
        repo.commit();
        repo
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Commits everything that is not ignored, and returns the commit's id.
    pub fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "change"]);
        self.git(&["rev-parse", "HEAD"]).trim().to_owned()
    }

    /// A command for `program` that starts in the root and sees only the sandbox.
    pub fn command(&self, program: &str) -> Command {
        let home = self.sandbox.path().join("home");
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.current_dir(&self.root).env("HOME", &home);
        command.env("XDG_CONFIG_HOME", home.join("config")).env("XDG_CACHE_HOME", home.join("cache"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
    }

    /// Runs git, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        Outcome::of(self.command("git").args(arguments)).success()
    }

    /// Runs the binary, whatever comes of it.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(BINARY).args(arguments))
    }

    /// Runs the binary, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        self.run(arguments).success()
    }

    /// Like [`Self::ok`], with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[arguments, &["--json"]].concat())).expect("the output is JSON")
    }
}
