//! The files by tier. A directory whose files all have one tier takes one row.

use serde::Serialize;

use crate::answer::page::{Page, joined};
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::index::Workspace;
use crate::resolve::paths;
use crate::scope::{Scope, Tier};

#[derive(Serialize)]
pub struct Map {
    #[serde(skip)]
    pub(super) title: String,
    pub(super) tiers: Vec<Group>,
    pub(super) warnings: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Group {
    pub tier: Tier,
    pub files: usize,
    /// A directory ends in a slash. Files that an active scope blocks are only counted.
    pub paths: Vec<String>,
}

pub fn map(workspace: &Workspace, scope: &Scope, directory: Option<&str>) -> Result<Map> {
    let mut files = super::files(workspace, scope)?;
    let top = directory.map(|typed| workspace.confine(typed)).transpose()?.unwrap_or_default();
    files.retain(|(path, _)| paths::below(path, &top).is_some());
    if let Some(typed) = directory.filter(|_| files.is_empty()) {
        return Err(Error::miss(format!("there are no files below {typed}"))
            .hint("`scope why` explains one path"));
    }
    let mut rows = Vec::new();
    collapse(&files, top.len() + usize::from(!top.is_empty()), &mut rows);
    let group = |tier: Tier| {
        let is_named = tier > Tier::Blocked || !scope.is_enforced();
        let paths = rows
            .iter()
            .filter(|row| row.1 == tier && is_named)
            .map(|row| row.0.to_owned())
            .collect();
        Group { tier, files: files.iter().filter(|file| file.1 == tier).count(), paths }
    };
    let title =
        format!("scope `{}` is {}", scope.name, if scope.is_enforced() { "on" } else { "off" });
    Ok(Map {
        title,
        tiers: Tier::LISTED.into_iter().chain([Tier::Blocked]).map(group).collect(),
        warnings: Vec::new(),
    })
}

/// `files` are sorted, and share a directory of `shared` bytes.
fn collapse<'f>(files: &'f [(String, Tier)], shared: usize, rows: &mut Vec<(&'f str, Tier)>) {
    let entry =
        |path: &'f str| path[shared..].find('/').map_or(path, |slash| &path[..=shared + slash]);
    let mut rest = files;
    while let [(first, tier), ..] = rest {
        let (own, others) =
            rest.split_at(rest.iter().take_while(|(path, _)| entry(path) == entry(first)).count());
        match own {
            [_] => rows.push((first, *tier)),
            _ if own.iter().all(|(_, other)| other == tier) => rows.push((entry(first), *tier)),
            _ => collapse(own, entry(first).len(), rows),
        }
        rest = others;
    }
}

impl Map {
    fn layout(&self, page: &mut Page) {
        let shown = page.share_lists(self.tiers.iter().map(|group| &group.paths[..]), "row");
        let counts =
            joined(self.tiers.iter().map(|group| format!("{} {}", group.files, group.tier)), ", ");
        page.row(format_args!("{}; files: {counts}", self.title));
        self.warnings.iter().for_each(|warning| page.row(format_args!("warning: {warning}")));
        for (group, paths) in self.tiers.iter().zip(shown) {
            page.section(group.tier.label());
            paths.iter().for_each(|path| page.row(path));
        }
    }
}

impl Answer for Map {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }
}
