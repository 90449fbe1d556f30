//! Building the index: from nothing, from git's objects, and after a commit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::checkout::{COLD_RUNS, Checkout, WARM_RUNS, measure, medians, output};
use crate::row::Row;

/// Makes this program the baseline of the cold index, so that both are whole processes.
pub const PARSE_ONLY: &str = "--parse-only";

pub fn cold(clone: &Checkout) -> Vec<Row> {
    let mut peak_megabytes = 0.0_f64;
    let [index, parse, edges, restore] = medians(COLD_RUNS, || {
        clone.forget_index();
        let index = clone.codegraph(&["index"]);
        peak_megabytes = peak_megabytes.max(index.peak_megabytes);
        let parse = measure(Command::new(std::env::current_exe().unwrap()).arg(PARSE_ONLY).current_dir(clone.root()));
        let edges = clone.codegraph(&["export", "edges"]);
        fs::remove_dir_all(clone.root().join(".git/codegraph")).unwrap();
        [index, parse, edges, clone.codegraph(&["index"])].map(|cost| cost.milliseconds)
    });
    vec![
        Row::ratio("Cold index", "bare parsing", [index, parse], "ms", 2.0),
        Row::at_most("Peak memory of the cold index", peak_megabytes, "MB", 500.0),
        Row::ratio("`export edges`", "cold index", [edges, index], "ms", 1.0),
        Row::ratio("Rebuilding the cache from git", "cold index", [restore, index], "ms", 1.0 / 3.0),
    ]
}

pub fn commit(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    let mut files = files_to_edit(clone.root());
    let times = medians(WARM_RUNS, || {
        clone.commit_edit(&files.next().unwrap(), &[]);
        [clone.codegraph(&["index"]), clone.status()].map(|cost| cost.milliseconds)
    });
    measure(&mut clone.git(&["worktree", "add", "-q", "--detach", "linked"]));
    let parsed = clone.field(&["-C", "linked", "status"], "parsed").as_f64().unwrap();
    vec![
        Row::excess("Indexing a one-file commit", "`git status`", times, 40.0),
        Row::at_most("Files parsed by the first query in a new worktree", parsed, "", 0.0),
    ]
}

impl Checkout {
    /// Makes the next index a cold one: no cache, and none of the graph's objects.
    pub fn forget_index(&self) {
        self.codegraph(&["gc", "--all"]);
    }
}

/// Files of the library itself, in a seeded random order, for ever.
pub fn files_to_edit(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut files: Vec<_> = source_files(root).into_iter().map(|(path, _)| path).collect();
    files.retain(|path| path.starts_with(root.join("django")) && path.extension().is_some_and(|found| found == "py"));
    fastrand::Rng::with_seed(1).shuffle(&mut files);
    files.into_iter().cycle()
}

pub fn source_files(root: &Path) -> Vec<(PathBuf, tree_sitter::Language)> {
    let listed = output(Command::new("git").args(["ls-files", "-z"]).current_dir(root));
    let with_grammar = |path: PathBuf| {
        let grammar = match path.extension()?.to_str()? {
            "py" | "pyi" => tree_sitter_python::LANGUAGE,
            "js" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
            _ => return None,
        };
        path.symlink_metadata().ok()?.is_file().then(|| (path, grammar.into()))
    };
    String::from_utf8_lossy(&listed).split('\0').map(|path| root.join(path)).filter_map(with_grammar).collect()
}

/// Reads and parses every source file, and does nothing with the trees.
pub fn parse_only() {
    source_files(Path::new(".")).into_iter().par_bridge().for_each_init(
        tree_sitter::Parser::new,
        |parser, (path, grammar)| {
            parser.set_language(&grammar).unwrap();
            std::hint::black_box(parser.parse(fs::read(path).unwrap(), None).unwrap());
        },
    );
}
