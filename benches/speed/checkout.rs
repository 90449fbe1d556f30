//! A throwaway clone, and the cost of processes that run in it.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::corpus::Corpus;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-codegraph");

pub const WARM_RUNS: usize = 31;

pub struct Checkout {
    directory: TempDir,
    pub corpus: &'static Corpus,
    /// The milliseconds of a cold index, once one was measured here.
    pub cold_index: Cell<Option<f64>>,
}

impl Checkout {
    pub fn empty(corpus: &'static Corpus) -> Self {
        Self {
            directory: tempfile::tempdir().expect("a temporary directory"),
            corpus,
            cold_index: Cell::default(),
        }
    }

    pub fn of(origin: &Self, options: &[&str]) -> Self {
        let clone = Self::empty(origin.corpus);
        measure(clone.git(&["clone", "-q"]).args(options).arg(origin.root()).arg("."));
        clone
    }

    /// Git hashes each file that is as new as its index, which would flatter us.
    pub fn settled(self) -> Self {
        measure(&mut Command::new("sync"));
        std::thread::sleep(Duration::from_millis(1100));
        self.status();
        self
    }

    pub fn root(&self) -> &Path {
        self.directory.path()
    }

    /// Hooks find the binary, and neither the user's settings nor git's own upkeep take part.
    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.root())
            .env("PATH", path)
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        let settings =
            [("user.name", "Bench"), ("user.email", "bench@example.invalid"), ("gc.auto", "0")];
        for (number, (key, value)) in settings.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{number}"), key)
                .env(format!("GIT_CONFIG_VALUE_{number}"), value);
        }
        command.env("GIT_CONFIG_COUNT", settings.len().to_string());
        command
    }

    pub fn git(&self, arguments: &[&str]) -> Command {
        self.command("git", arguments)
    }

    pub fn codegraph(&self, arguments: &[&str]) -> Cost {
        measure(&mut self.command(BINARY, arguments))
    }

    /// Runs a command with `--json`, and returns one field of its answer.
    pub fn field(&self, arguments: &[&str], name: &str) -> serde_json::Value {
        let answer = output(self.command(BINARY, arguments).arg("--json"));
        serde_json::from_slice::<serde_json::Value>(&answer).unwrap()[name].take()
    }

    pub fn status(&self) -> Cost {
        measure(&mut self.git(&["status"]))
    }

    /// Adds a function to a file and commits it. Returns the cost of `git commit`.
    pub fn commit_edit(&self, path: &Path, options: &[&str]) -> Cost {
        edit(path);
        measure(self.git(options).args(["commit", "-qam", "Edit"]))
    }

    /// Makes the next index a cold one: no cache, and none of the graph's objects.
    pub fn forget_index(&self) {
        self.codegraph(&["gc", "--all"]);
    }
}

/// Adds a function to a file.
pub fn edit(path: &Path) {
    let old = fs::read(path).unwrap();
    let added = function(path, &format!("edited_{}", old.len()));
    fs::write(path, [old, added.into()].concat()).unwrap();
}

/// An empty function, in the language of a file.
pub fn function(path: &Path, name: &str) -> String {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("py") => format!("\ndef {name}():\n    pass\n"),
        Some("c") => format!("\nvoid {name}(void) {{}}\n"),
        _ => format!("\nfunction {name}() {{}}\n"),
    }
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub peak_megabytes: f64,
}

/// Runs a process, which must succeed.
#[expect(clippy::zombie_processes, reason = "`wait4` reaps it, and also tells its peak memory")]
pub fn measure(command: &mut Command) -> Cost {
    let started = Instant::now();
    let child = command
        .stdout(Stdio::null())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    let milliseconds = started.elapsed().as_secs_f64() * 1e3;
    assert!(reaped > 0 && status == 0, "{command:?} failed");
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Cost { milliseconds, peak_megabytes: usage.ru_maxrss as f64 * unit / 1e6 }
}

/// What a process prints, which must succeed.
pub fn output(command: &mut Command) -> Vec<u8> {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    output.stdout
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 50)
}

pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

/// The median of each figure of a round. A measure and its baseline share a round, so that noise hits both alike.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|figure| median(rounds.iter().map(|round| round[figure])))
}
