//! Measures speed and memory against baselines from the same run, and prints a Markdown table.
//!
//!     cargo bench --bench speed [-- REPOSITORY SYMBOL]
//!
//! It works in a private clone: of REPOSITORY, or else of the Django corpus. It exits with 1 if a
//! row misses its target. To add a row, write a function like those in `ROWS`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use rayon::prelude::*;

const BINARY: &str = env!("CARGO_BIN_EXE_git-codegraph");

/// Makes this program the baseline of the cold index, so that both are whole processes.
const PARSE_ONLY: &str = "--parse-only";

const COLD_RUNS: usize = 5;
const WARM_RUNS: usize = 31;

/// Each leaves the clone indexed, with no uncommitted change.
const ROWS: [fn(&Bench) -> Vec<Row>; 4] = [cold_index, restored_cache, warm_queries, one_file_commit];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let scratch = tempfile::tempdir().expect("a temporary directory");
    let root = scratch.path().join("clone");
    let symbol = match arguments.as_slice() {
        [flag] if flag == PARSE_ONLY => {
            parse_only();
            return ExitCode::SUCCESS;
        }
        [] => {
            let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/accuracy/corpus");
            measure(Command::new(corpus).args(["django", "--clone"]).arg(&root));
            "ModelAdmin.save_model"
        }
        [repository, symbol] => {
            measure(Command::new("git").args(["clone", "-q", repository]).arg(&root));
            symbol
        }
        _ => {
            eprintln!("usage: cargo bench --bench speed [-- REPOSITORY SYMBOL]");
            return ExitCode::from(2);
        }
    };
    let bench = Bench { root, symbol: symbol.to_owned() };
    // Git hashes each file that is as new as its index, which would flatter us.
    std::thread::sleep(Duration::from_millis(1100));
    measure(&mut bench.git(&["status"]));

    println!("{} source files, {} threads\n", source_files(&bench.root).len(), rayon::current_num_threads());
    println!("| Measure | Result | Baseline | Comparison | Target | Met |\n|---|---|---|---|---|---|");
    let rows = ROWS.iter().flat_map(|rows| rows(&bench));
    let missed = rows.inspect(|row| println!("{row}")).filter(|row| !row.is_met).count();
    ExitCode::from(u8::from(missed > 0))
}

fn cold_index(bench: &Bench) -> Vec<Row> {
    let mut peak_megabytes = 0.0_f64;
    let index = || {
        // Objects left by an earlier run would spare this one some writing.
        let fresh = tempfile::tempdir_in(bench.root.parent().unwrap()).unwrap();
        measure(Command::new("git").args(["clone", "-q"]).arg(&bench.root).arg(fresh.path()));
        let cost = measure(bench.codegraph(&["index"]).current_dir(&fresh));
        peak_megabytes = peak_megabytes.max(cost.peak_megabytes);
        cost
    };
    let parse = || measure(Command::new(std::env::current_exe().unwrap()).arg(PARSE_ONLY).current_dir(&bench.root));
    let times = medians(COLD_RUNS, index, parse);
    measure(&mut bench.codegraph(&["index"]));
    vec![
        Row::ratio("Cold index", "bare parsing", times, 2.0),
        Row::memory("Peak memory of the cold index", peak_megabytes, 500.0),
    ]
}

fn restored_cache(bench: &Bench) -> Vec<Row> {
    let restore = || {
        fs::remove_dir_all(bench.root.join(".git/codegraph")).unwrap();
        measure(&mut bench.codegraph(&["index"]))
    };
    let times = medians(COLD_RUNS, restore, || measure(&mut bench.codegraph(&["index", "--force"])));
    vec![Row::ratio("Rebuilding the cache from git", "`index --force`", times, 0.25)]
}

fn warm_queries(bench: &Bench) -> Vec<Row> {
    let row = |command| {
        let times = medians(WARM_RUNS, || measure(&mut bench.codegraph(&[command, &bench.symbol])), || bench.status());
        Row::over_status(&format!("Warm `{command}`"), times, 25.0)
    };
    ["edit-context", "refs", "search"].map(row).into()
}

fn one_file_commit(bench: &Bench) -> Vec<Row> {
    let files = source_files(&bench.root);
    let mut edited = files.iter().cycle().step_by(files.len() / WARM_RUNS + 1);
    let index = || {
        let (path, _) = edited.next().expect("the repository has source files");
        fs::write(path, [fs::read(path).unwrap(), b"\nedited\n".to_vec()].concat()).unwrap();
        measure(&mut bench.git(&[
            "-c",
            "user.name=Bench",
            "-c",
            "user.email=bench@example.invalid",
            "commit",
            "-qam",
            "Edit",
        ]));
        measure(&mut bench.codegraph(&["index"]))
    };
    vec![Row::over_status("Indexing a one-file commit", medians(WARM_RUNS, index, || bench.status()), 25.0)]
}

struct Bench {
    root: PathBuf,
    symbol: String,
}

impl Bench {
    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.root);
        command
    }

    fn codegraph(&self, arguments: &[&str]) -> Command {
        self.command(BINARY, arguments)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        self.command("git", arguments)
    }

    fn status(&self) -> Cost {
        measure(&mut self.git(&["status"]))
    }
}

fn source_files(root: &Path) -> Vec<(PathBuf, tree_sitter::Language)> {
    let listed = Command::new("git").args(["ls-files", "-z"]).current_dir(root).output().expect("git runs").stdout;
    let with_grammar = |path: PathBuf| {
        let grammar = match path.extension()?.to_str()? {
            "py" | "pyi" => tree_sitter_python::LANGUAGE,
            "js" | "jsx" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
            "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
            _ => return None,
        };
        path.symlink_metadata().ok()?.is_file().then(|| (path, grammar.into()))
    };
    String::from_utf8_lossy(&listed).split('\0').map(|path| root.join(path)).filter_map(with_grammar).collect()
}

/// Reads and parses every source file, and does nothing with the trees.
fn parse_only() {
    source_files(Path::new(".")).into_iter().par_bridge().for_each_init(
        tree_sitter::Parser::new,
        |parser, (path, grammar)| {
            parser.set_language(&grammar).unwrap();
            std::hint::black_box(parser.parse(fs::read(path).unwrap(), None).unwrap());
        },
    );
}

struct Cost {
    milliseconds: f64,
    peak_megabytes: f64,
}

/// Runs a process, which must succeed.
#[expect(clippy::zombie_processes, reason = "`wait4` reaps it, and also tells its peak memory")]
fn measure(command: &mut Command) -> Cost {
    let started = Instant::now();
    let child = command.stdout(Stdio::null()).spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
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

/// The median times of a measure and its baseline. They take turns, so that noise hits both alike.
fn medians(runs: usize, mut ours: impl FnMut() -> Cost, mut baseline: impl FnMut() -> Cost) -> [f64; 2] {
    let times: (Vec<_>, Vec<_>) = (0..runs).map(|_| (ours().milliseconds, baseline().milliseconds)).unzip();
    <[_; 2]>::from(times).map(|mut times| *times.select_nth_unstable_by(runs / 2, f64::total_cmp).1)
}

struct Row {
    cells: [String; 5],
    is_met: bool,
}

impl Row {
    fn ratio(name: &str, baseline_name: &str, [ours, baseline]: [f64; 2], limit: f64) -> Self {
        let (result, base) = (format!("{ours:.0} ms"), format!("{baseline_name}, {baseline:.0} ms"));
        let cells = [name.to_owned(), result, base, format!("{:.2}x", ours / baseline), format!("{limit}x")];
        Self { cells, is_met: ours <= limit * baseline }
    }

    fn over_status(name: &str, [ours, status]: [f64; 2], limit: f64) -> Self {
        let (result, base) = (format!("{ours:.1} ms"), format!("`git status`, {status:.1} ms"));
        let cells = [name.to_owned(), result, base, format!("{:+.1} ms", ours - status), format!("+{limit} ms")];
        Self { cells, is_met: ours <= status + limit }
    }

    fn memory(name: &str, megabytes: f64, limit: f64) -> Self {
        let cells =
            [name.to_owned(), format!("{megabytes:.0} MB"), String::new(), String::new(), format!("{limit} MB")];
        Self { cells, is_met: megabytes < limit }
    }
}

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "| {} | {} |", self.cells.join(" | "), if self.is_met { "yes" } else { "no" })
    }
}
