//! What an answer must admit about the files that it rests on.

use serde::Serialize;

use super::rank::{Standing, standing};
use crate::answer::page::{Page, counted};
use crate::facts::{Facts, Problem, ProblemKind};
use crate::index::View;
use crate::resolve::{FileId, Files};

/// Text shows this many and counts the rest.
const SHOWN: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Warnings(Vec<String>);

impl Warnings {
    pub fn add(&mut self, warning: String) {
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn rest_on(&mut self, path: &str, facts: &Facts) {
        let problems = facts.problems();
        if let Some(problem) =
            problems.iter().find(|problem| problem.kind.skips_file()).or(problems.first())
        {
            self.add(describe(path, problem));
        }
    }

    pub fn rest_on_files(&mut self, view: &View, files: impl IntoIterator<Item = FileId>) {
        let mut last = None;
        for file in files {
            if last.replace(file) != Some(file)
                && let Some(facts) = view.facts(file)
            {
                self.rest_on(view.path(file), facts);
            }
        }
    }

    /// For an answer about the edges of `file`, which any manifest of its language may decide.
    pub fn rest_on_manifests(&mut self, view: &View, file: FileId) {
        let family = |file| view.dialect(file).family();
        for (manifest, problem) in
            broken_manifests(view).filter(|&(manifest, _)| family(manifest) == family(file))
        {
            self.add(describe(view.path(manifest), &problem));
        }
    }

    pub fn write(&self, page: &mut Page) {
        for warning in self.0.iter().take(SHOWN) {
            page.row(format_args!("warning: {warning}"));
        }
        if self.0.len() > SHOWN {
            page.row(format_args!(
                "warning: problems in {}; see `status`",
                counted(self.0.len() - SHOWN, "more file")
            ));
        }
    }
}

/// For text that is shown or searched without its facts. A few bytes may fit several encodings.
pub fn guessed_encoding(path: &str) -> String {
    format!("{path} {}", ProblemKind::Encoding.describe())
}

/// `shop/cart.py did not parse cleanly (line 12)`
pub fn describe(path: &str, problem: &Problem) -> String {
    let what = problem.kind.describe();
    match problem.line.get() {
        _ if problem.kind.skips_file() => format!("{path} {what}, so it is skipped"),
        0 => format!("{path} {what}"),
        line => format!("{path} {what} (line {line})"),
    }
}

/// Those among tests are left out, since most are broken on purpose. `status` lists them.
fn broken_manifests(view: &View) -> impl Iterator<Item = (FileId, Problem)> {
    let is_ours =
        |file| view.dialect(file).is_manifest() && standing(view.path(file)) == Standing::Product;
    view.problems()
        .iter()
        .copied()
        .filter(move |&(file, problem)| problem.kind == ProblemKind::Manifest && is_ours(file))
}

/// For an answer about edges in any language.
pub fn manifest_warnings(view: &View) -> impl Iterator<Item = String> {
    broken_manifests(view).map(|(file, problem)| describe(view.path(file), &problem))
}
