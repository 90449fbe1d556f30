//! What is indexed, what it took, and which files could not be read in full.

use std::collections::BTreeMap;

use serde::Serialize;

use super::support::warnings::describe;
use crate::answer::cut::first_of;
use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::{Installation, View, Workspace};
use crate::resolve::Files;
use crate::scope::Tier;

/// So many environments and missing packages are named, and the rest are counted.
const NAMED: usize = 5;

#[derive(Serialize)]
pub struct Totals<'v> {
    files: usize,
    symbols: usize,
    /// By this very call.
    parsed: usize,
    reused: usize,
    uncommitted: usize,
    skipped: usize,
    /// Indexed, but with a problem.
    incomplete: usize,
    commit: Option<&'v str>,
    snapshot: Option<&'v str>,
}

#[derive(Serialize)]
pub struct Status<'v> {
    #[serde(flatten)]
    totals: Totals<'v>,
    root: String,
    cache: String,
    languages: BTreeMap<&'static str, usize>,
    /// How many files have imported edges that still apply.
    precise_files: usize,
    #[serde(skip)]
    precise: Option<String>,
    /// Their files are not indexed.
    submodules: Vec<String>,
    /// `None` if they are turned off.
    dependencies: Option<Vec<Installation>>,
    problems: Vec<Problem<'v>>,
    warnings: &'v [String],
}

#[derive(Serialize)]
struct Problem<'v> {
    path: &'v str,
    line: Option<u32>,
    skipped: bool,
    message: String,
}

pub fn totals(view: &View) -> Totals<'_> {
    let (summary, problems) = (view.summary(), view.problems());
    let skipped = problems.iter().filter(|(_, problem)| problem.kind.skips_file()).count();
    Totals {
        files: summary.files,
        symbols: view.symbol_count(),
        parsed: summary.parsed,
        reused: summary.reused,
        uncommitted: summary.uncommitted,
        skipped,
        incomplete: problems.len() - skipped,
        commit: summary.commit.as_deref(),
        snapshot: summary.snapshot.as_deref(),
    }
}

pub fn status<'v>(workspace: &Workspace, view: &'v View) -> Status<'v> {
    let mut languages = BTreeMap::new();
    for dialect in view.files().into_iter().map(|file| view.dialect(file)) {
        *languages
            .entry(if dialect.is_manifest() { "manifest" } else { dialect.language() })
            .or_default() += 1;
    }
    let problems = view.problems().iter().copied().map(|(file, problem)| Problem {
        path: view.path(file),
        line: Some(problem.line.get()).filter(|&line| line > 0),
        skipped: problem.kind.skips_file(),
        message: describe(view.path(file), &problem),
    });
    let mut problems: Vec<_> = problems.collect();
    problems.sort_by_key(|problem| !problem.skipped);
    let (precise_files, precise) = match view.precise_files() {
        Ok((0, _)) => (0, None),
        Ok((imported, current)) => (
            current,
            Some(format!(
                "imported for {}, of which {current} are unchanged",
                counted(imported, "file")
            )),
        ),
        Err(error) => (0, Some(format!("{error}; {}", error.hints().join("; ")))),
    };
    Status {
        dependencies: view.installations(),
        precise_files,
        precise,
        totals: totals(view),
        root: workspace.root().display().to_string(),
        cache: view.summary().cache.display().to_string(),
        languages,
        submodules: view
            .submodules()
            .into_iter()
            .filter(|folder| view.tier_at(folder) > Tier::Blocked)
            .collect(),
        problems,
        warnings: view.warnings(),
    }
}

/// `python: in .venv; not installed: httpx, rich`
pub fn installation(Installation { language, environments, missing }: &Installation) -> String {
    let found = if environments.is_empty() {
        "none found".to_owned()
    } else {
        format!("in {}", first_of(environments.iter(), NAMED))
    };
    match missing.len() {
        0 => format!("{language}: {found}"),
        _ => format!("{language}: {found}; not installed: {}", first_of(missing.iter(), NAMED)),
    }
}

impl Totals<'_> {
    fn line(&self) -> String {
        if self.files == 0 {
            return "0 files: there are no source files in a supported language here".to_owned();
        }
        let counts = [
            (self.uncommitted, "uncommitted"),
            (self.skipped, "skipped"),
            (self.incomplete, "incomplete"),
        ];
        let notable = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, label)| format!(", {count} {label}"));
        let (symbols, files) = (counted(self.symbols, "symbol"), counted(self.files, "file"));
        format!(
            "{symbols} in {files}: {} parsed, {} reused{}",
            self.parsed,
            self.reused,
            joined(notable, "")
        )
    }
}

impl Answer for Totals<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        let pointer = if self.skipped + self.incomplete > 0 { "; see `status`" } else { "" };
        budget.fit(|page| page.row(format_args!("{}{pointer}", self.line())))
    }
}

impl Answer for Status<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        let languages = joined(
            self.languages.iter().map(|(language, files)| format!("{language} {files}")),
            ", ",
        );
        let submodules = self.submodules.join(", ");
        let details = [
            ("languages", Some(languages.as_str()).filter(|list| !list.is_empty())),
            ("submodules, not indexed", Some(submodules.as_str()).filter(|list| !list.is_empty())),
            ("precise edges", self.precise.as_deref()),
            ("root", Some(&self.root)),
            ("commit", self.totals.commit),
            ("snapshot", self.totals.snapshot),
            ("cache", Some(&self.cache)),
        ];
        let mut rows: Vec<_> = details
            .iter()
            .filter_map(|&(label, value)| Some(format!("{label}: {}", value?)))
            .collect();
        rows.extend(self.dependencies.is_none().then(|| "dependencies: turned off".to_owned()));
        rows.extend(
            self.dependencies
                .iter()
                .flatten()
                .map(|it| format!("dependencies of {}", installation(it))),
        );
        rows.extend(self.warnings.iter().map(|warning| format!("warning: {warning}")));
        budget.fit(|page| {
            let details = page.take_list(&rows, "row");
            let problems = page.take_list(&self.problems, "row");

            page.row(self.totals.line());
            details.iter().for_each(|row| page.row(row));
            page.section("Problems");
            problems.iter().for_each(|problem| page.row(&problem.message));
        })
    }
}
