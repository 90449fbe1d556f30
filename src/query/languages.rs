//! Which languages are supported and how well, and how many files of each there are. It needs no index.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::Workspace;
use crate::lang::Dialect;
use crate::lang::generic::{Grammars, language_of};

#[derive(Serialize)]
pub struct Languages {
    /// Sorted by support, and then by name.
    languages: Vec<Language>,
    /// Where grammars are installed.
    directory: Option<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Language {
    name: &'static str,
    support: Support,
    /// Without manifests.
    files: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Support {
    BuiltIn,
    Installed,
    Installable,
}

impl Support {
    fn heading(self) -> &'static str {
        match self {
            Self::BuiltIn => "Built in: symbols, imports and resolved references",
            Self::Installed => "Installed: outline, show, search and name_only references",
            Self::Installable => {
                "Rough outlines only, until `git codegraph languages install NAME`"
            }
        }
    }
}

pub fn languages(workspace: &Workspace) -> Result<Languages> {
    let grammars = Grammars::installed();
    let built_in = Dialect::built_in().filter(|dialect| !dialect.is_manifest());
    let installed = grammars.all().iter().copied().map(Dialect::Installed);
    let key = |dialect: Dialect| {
        (
            if dialect.is_built_in() { Support::BuiltIn } else { Support::Installed },
            dialect.language(),
        )
    };
    let mut counts: BTreeMap<_, usize> =
        built_in.chain(installed).map(|dialect| (key(dialect), 0)).collect();
    for path in workspace.all_files()?.paths {
        let of_script = || {
            Dialect::may_be_script(&path)
                .then(|| Dialect::of_script(&workspace.read(&path).ok()?))?
        };
        let found = match grammars.dialect_of(&path).or_else(of_script) {
            Some(dialect) => (!dialect.is_manifest()).then(|| key(dialect)),
            None => language_of(&path).map(|name| (Support::Installable, name)),
        };
        found.into_iter().for_each(|found| *counts.entry(found).or_default() += 1);
    }
    let broken = grammars.all().iter().filter(|grammar| !grammar.can_be_loaded());
    Ok(Languages {
        languages: counts
            .into_iter()
            .map(|((support, name), files)| Language { name, support, files })
            .collect(),
        directory: Grammars::directory().map(|directory| directory.display().to_string()),
        warnings: broken.map(|grammar| grammar.complaint()).collect(),
    })
}

impl Answer for Languages {
    fn text(&self, budget: Budget) -> Result<String> {
        let count =
            |support| self.languages.iter().filter(|language| language.support == support).count();
        let entry = |Language { name, files, .. }: &Language| match files {
            0 => (*name).to_owned(),
            _ => format!("{name} ({})", counted(*files, "file")),
        };
        budget.fit(|page| {
            page.row(format_args!(
                "{} built in, {} installed, {} more that files here could use",
                counted(count(Support::BuiltIn), "language"),
                count(Support::Installed),
                count(Support::Installable)
            ));
            self.warnings.iter().for_each(|warning| page.row(format_args!("warning: {warning}")));
            for group in self.languages.chunk_by(|a, b| a.support == b.support) {
                page.section(group[0].support.heading());
                page.row(joined(group.iter().map(entry), ", "));
            }
            page.section("Any other text");
            page.row("`outline` gives Markdown's headings, and rough sections of the rest");
        })
    }
}
