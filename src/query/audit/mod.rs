//! What could be deleted, what is risky to change, and what stands twice.

pub(super) mod clones;
mod files;
mod hotspots;
mod layout;
mod mentions;
mod unused;

use serde::Serialize;

use super::support::warnings::Warnings;
use super::support::whole::{Region, Whole};
use crate::error::Result;
use crate::index::Workspace;

/// The lists that can be asked for alone. Without that, the public API is only counted.
pub const PARTS: &[&str] =
    &["unused", "proven", "uncertain", "files", "exports", "public", "hotspots", "clones"];

pub struct Request<'a> {
    /// One of [`PARTS`].
    pub only: Option<&'a str>,
    /// Of each list.
    pub limit: usize,
}

#[derive(Serialize)]
pub struct Audit {
    path: String,
    /// Nothing in the repository can use these.
    #[serde(skip_serializing_if = "Option::is_none")]
    proven: Option<List<unused::Finding>>,
    /// No use is known, but each has a reason to doubt that there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    uncertain: Option<List<unused::Finding>>,
    /// The paths of the files that nothing here uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<List<String>>,
    /// Exported, but used only in their own file.
    #[serde(skip_serializing_if = "Option::is_none")]
    exports: Option<List<unused::Finding>>,
    /// Unused here, but part of a library's API.
    #[serde(skip_serializing_if = "Option::is_none")]
    public: Option<List<unused::Finding>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hotspots: Option<List<hotspots::Hotspot>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clones: Option<List<clones::Group>>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct List<T> {
    total: usize,
    items: Vec<T>,
}

impl<T> List<T> {
    /// Describes the first `limit` of `all`.
    fn new<A>(all: Vec<A>, limit: usize, describe: impl FnMut(A) -> Result<T>) -> Result<Self> {
        Ok(Self {
            total: all.len(),
            items: all.into_iter().take(limit).map(describe).collect::<Result<_>>()?,
        })
    }
}

pub fn audit(
    workspace: &Workspace,
    whole: &Whole<'_>,
    region: &Region,
    request: &Request<'_>,
) -> Result<Audit> {
    let (view, limit, mut warnings) = (whole.view, request.limit, Warnings::default());
    let wants = |parts: &[&str]| request.only.is_none_or(|only| parts.contains(&only));
    let wants_unused = wants(&["unused", "proven", "uncertain", "files", "exports", "public"]);
    let found = if wants_unused {
        unused::find(workspace, whole, region)?
    } else {
        unused::Found::default()
    };
    let list = |parts: &[&str], all, limit| {
        wants(parts)
            .then(|| List::new(all, limit, |each| unused::Finding::new(view, each)))
            .transpose()
    };
    Ok(Audit {
        path: region.title().to_owned(),
        files: wants(&["unused", "files"])
            .then(|| List::new(files::find(whole, &found)?, limit, Ok))
            .transpose()?,
        proven: list(&["unused", "proven"], found.proven, limit)?,
        uncertain: list(&["unused", "uncertain"], found.uncertain, limit)?,
        exports: list(&["unused", "exports"], found.exports, limit)?,
        public: list(&["public"], found.public, if request.only.is_some() { limit } else { 0 })?,
        hotspots: wants(&["hotspots"])
            .then(|| hotspots::find(workspace, whole, region, limit, &mut warnings))
            .transpose()?,
        clones: wants(&["clones"]).then(|| clones::groups(view, region, limit)).transpose()?,
        warnings,
    })
}
