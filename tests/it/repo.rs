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
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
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
        let root = dunce::canonicalize(sandbox.path()).unwrap().join("root");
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

    /// A clone, which has the commits and none of the graph.
    pub fn cloned(&self, options: &[&str]) -> Self {
        let clone = Self::plain();
        clone.git(
            &[&["clone", "-q", "--no-local"], options, &[self.root.to_str().unwrap(), "."]]
                .concat(),
        );
        clone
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
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_"))
        {
            command.env_remove(name);
        }
        command.current_dir(&self.root).env("HOME", &home);
        if cfg!(windows) {
            command.env("USERPROFILE", &home).env("LOCALAPPDATA", home.join("cache"));
        }
        // No answer may depend on what this machine has installed.
        for name in ["VIRTUAL_ENV", "CONDA_PREFIX", "GOPATH", "GOMODCACHE", "RUST_SRC_PATH"] {
            command.env_remove(name);
        }
        command.env("GOROOT", home.join("goroot"));
        command
            .env("XDG_CONFIG_HOME", home.join("config"))
            .env("XDG_CACHE_HOME", home.join("cache"));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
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
        serde_json::from_str(&self.ok(&[arguments, &["--json"]].concat()))
            .expect("the output is JSON")
    }

    /// Runs `index`, and returns how many files it parsed and how many it reused.
    #[track_caller]
    pub fn index(&self) -> (u64, u64) {
        let summary = self.json(&["index"]);
        (summary["parsed"].as_u64().unwrap(), summary["reused"].as_u64().unwrap())
    }

    /// The id of the snapshot of `HEAD`.
    #[track_caller]
    pub fn snapshot(&self) -> String {
        self.json(&["index"])["snapshot"].as_str().unwrap().to_owned()
    }

    /// Every symbol and every edge.
    #[track_caller]
    pub fn export(&self) -> String {
        self.ok(&["export", "symbols"]) + &self.ok(&["export", "edges"])
    }

    /// Asserts that the graph has a symbol of each name in `present`, and of none in `absent`.
    #[track_caller]
    pub fn assert_symbols(&self, present: &[&str], absent: &[&str]) {
        let export = self.ok(&["export", "symbols"]);
        let has = |name: &&str| {
            export.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == *name)
        };
        assert!(
            present.iter().all(has) && !absent.iter().any(has),
            "want {present:?}, not {absent:?}:\n{export}"
        );
    }

    /// Asserts that git finds nothing to say about the objects and refs.
    #[track_caller]
    pub fn assert_sound(&self, options: &[&str]) {
        let fsck = Outcome::of(
            self.command("git").args(["fsck", "--strict", "--no-progress"]).args(options),
        );
        assert_eq!((fsck.code, fsck.stdout.as_str(), fsck.stderr.as_str()), (Some(0), "", ""));
    }

    /// Asserts that the binary exits with `code`, and has `complaint` in its standard error.
    #[track_caller]
    pub fn assert_fails(&self, arguments: &[&str], code: i32, complaint: &str) {
        let outcome = self.run(arguments);
        assert!(outcome.code == Some(code) && outcome.stderr.contains(complaint), "{outcome:#?}");
    }

    /// Kills the binary at points spread over its run, each time in a new repository, and checks what is left.
    pub fn kill_at_many_points(
        arguments: &[&str],
        prepare: impl Fn() -> Self,
        check: impl Fn(&Self),
    ) {
        const POINTS: u32 = 6;
        let (first, started) = (prepare(), std::time::Instant::now());
        first.ok(arguments);
        let whole = started.elapsed();
        for point in 1..=POINTS {
            let repo = prepare();
            let mut process =
                repo.command(BINARY).args(arguments).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(whole * point / (POINTS + 1));
            process.kill().unwrap();
            process.wait().unwrap();
            check(&repo);
            repo.assert_sound(&["--no-dangling"]);
        }
    }

    /// The name of the ref that keeps the snapshots. Empty if there is none.
    pub fn local_ref(&self) -> String {
        self.git(&["for-each-ref", "--format=%(refname)", "refs/codegraph/*/local"])
            .trim()
            .to_owned()
    }

    pub fn blob(&self, name: &str) -> Vec<u8> {
        self.command("git").args(["cat-file", "blob", name]).output().unwrap().stdout
    }

    /// Writes a copy of `tree` in which the file at `path` holds `bytes`, and returns its id.
    pub fn tree_with(&self, tree: &str, path: &str, bytes: &[u8]) -> String {
        let git = |arguments: &[&str]| {
            let mut git = self.command("git");
            Outcome::of(git.env("GIT_INDEX_FILE", self.path("../index")).args(arguments))
                .success()
                .trim()
                .to_owned()
        };
        self.write("../blob", bytes);
        git(&["read-tree", tree]);
        git(&[
            "update-index",
            "--cacheinfo",
            &format!("100644,{},{path}", git(&["hash-object", "-w", "../blob"])),
        ]);
        git(&["write-tree"])
    }

    /// Makes the shard at `path` in the snapshot of `HEAD` hold `bytes`.
    pub fn replace_shard(&self, path: &str, bytes: &[u8]) {
        let path = format!("{}/{path}", self.git(&["rev-parse", "HEAD^{tree}"]).trim());
        let commit = self.git(&[
            "commit-tree",
            "-m",
            "changed",
            &self.tree_with(&self.local_ref(), &path, bytes),
        ]);
        self.git(&["update-ref", &self.local_ref(), commit.trim()]);
    }

    /// Everything below a directory, sorted.
    pub fn paths_in(&self, directory: &str) -> Vec<PathBuf> {
        let walk = ignore::WalkBuilder::new(self.path(directory))
            .standard_filters(false)
            .sort_by_file_path(Ord::cmp)
            .build();
        walk.skip(1).map(|entry| entry.unwrap().into_path()).collect()
    }

    /// Lets the latest changes grow old enough for the stat table to trust their times, and indexes.
    pub fn settle(&self) {
        std::thread::sleep(std::time::Duration::from_millis(70));
        self.index();
    }

    pub fn delete_cache(&self) {
        fs::remove_dir_all(self.path(".git/codegraph")).unwrap();
    }

    /// The files of the cache that have this extension.
    pub fn cache_files(&self, extension: &str) -> Vec<PathBuf> {
        let entries = |directory: PathBuf| {
            fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path())
        };
        let files = entries(self.path(".git/codegraph")).flat_map(entries);
        files.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
    }
}

/// The files below a directory of this package, each with its path from the package's root and its text.
pub fn own_files(directory: &str, extension: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let walk = ignore::WalkBuilder::new(root.join(directory)).sort_by_file_path(Ord::cmp).build();
    let read = |path: PathBuf| {
        (
            path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/"),
            fs::read_to_string(&path).unwrap(),
        )
    };
    let paths = walk.map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(read)
        .collect();
    assert!(!files.is_empty(), "{directory} has no .{extension} file");
    files
}

/// The source of a Python function.
pub fn function(name: &str) -> String {
    format!("def {name}():\n    pass\n")
}

/// A repository of `count` Python files, all different, in which each function calls another file's.
pub fn project(count: usize) -> Repo {
    let repo = Repo::empty();
    add_modules(&repo, count);
    repo.commit();
    repo
}

/// Half the modules share one directory, which splits it into shards, and the others have one each.
pub fn add_modules(repo: &Repo, count: usize) {
    let module = |n: usize| {
        if n.is_multiple_of(2) { format!("wide.m{n}") } else { format!("deep.d{n}.m{n}") }
    };
    for n in 0..count {
        let next = (n + 1) % count;
        let source =
            format!("from {} import f{next}\n\ndef f{n}():\n    f{next}()\n", module(next));
        repo.write(&format!("{}.py", module(n).replace('.', "/")), source);
    }
}
