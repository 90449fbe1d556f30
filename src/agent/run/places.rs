//! Turns the places that a runner prints into files of the worktree, with their symbols. It needs no index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::findings::{Findings, Place};
use super::log::shown;
use crate::answer::CONTEXT_WIDTH;
use crate::facts::SymbolId;
use crate::index::Workspace;
use crate::query::support::source::Source;
use crate::scope::Tier;

/// Leaves each failure the innermost and the outermost of its places in the worktree: where it was raised, and the line
/// of the test. One that has none there keeps the first that was printed.
pub(super) fn resolve(workspace: &Workspace, findings: &mut Findings) {
    let finder = Finder::new(workspace);
    let mut known = FxHashMap::default();
    let mut by_file = BTreeMap::<String, Vec<&mut Place>>::new();
    for failure in findings.failures.kept.iter_mut().chain(&mut findings.warnings.kept) {
        let inside = failure.places.iter().filter_map(|place| {
            let file = known.entry((place.package.clone(), place.path.clone()));
            let path = file
                .or_insert_with(|| finder.find(place.package.as_deref(), &place.path))
                .clone()?;
            Some(Place { path, ..place.clone() })
        });
        let mut inside: Vec<_> = inside.collect();
        if inside.is_empty() {
            failure.places.truncate(1);
            failure.places.iter_mut().for_each(|place| place.path = shown(&place.path));
            continue;
        }
        inside.retain(|place| workspace.tier(&place.path) > Tier::Blocked);
        if inside.len() > 2 {
            inside.drain(1..inside.len() - 1);
        }
        inside.dedup_by(|outer, inner| outer.path == inner.path && outer.line == inner.line);
        failure.places = inside;
        for place in &mut failure.places {
            by_file.entry(place.path.clone()).or_default().push(place);
        }
    }
    for (path, places) in by_file {
        // A file that cannot be read or parsed costs the failure its symbol, and nothing else.
        let tier = workspace.tier(&path);
        let Some(Ok(Some(file))) = (tier >= Tier::Signatures).then(|| finder.whole.parse(&path))
        else {
            continue;
        };
        let (facts, source) = (
            file.facts(),
            Source::new(&path, file.source()).ok().filter(|_| tier >= Tier::ReadOnly),
        );
        let around = facts.enclosing_by_line();
        for place in places {
            let symbol = around.get(place.line as usize).filter(|_| place.line > 0);
            // A signature does not tell what is declared in its body.
            let is_shown = |id: &SymbolId| tier >= Tier::ReadOnly || !facts.is_local(*id);
            let nearest = |id: SymbolId| {
                std::iter::once(id).chain(facts.ancestors(id).map(|(id, _)| id)).find(is_shown)
            };
            place.symbol = symbol.map(|id| {
                id.some()
                    .and_then(nearest)
                    .map_or("(top level)".to_owned(), |id| facts.qualified_name(id))
            });
            let line = source
                .as_ref()
                .and_then(|source| source.lines(place.line..=place.line, CONTEXT_WIDTH).next());
            place.source = line.map(Rc::new);
        }
    }
}

/// The directory of the run, and those above it up to the root.
pub(super) fn directories(workspace: &Workspace) -> Vec<PathBuf> {
    let here = workspace.locate("");
    here.ancestors()
        .take_while(|directory| directory.starts_with(workspace.root()))
        .map(Path::to_owned)
        .collect()
}

/// Finds the file that a runner means, whatever the scope says of it.
pub(super) struct Finder {
    whole: Workspace,
    directories: Vec<PathBuf>,
}

impl Finder {
    pub fn new(workspace: &Workspace) -> Self {
        Self { whole: workspace.unscoped(), directories: directories(workspace) }
    }

    /// A runner's paths start at its own idea of the project, which may lie above the directory of the run.
    pub fn find(&self, package: Option<&str>, printed: &str) -> Option<String> {
        let package: Vec<_> = package.iter().flat_map(|package| package.split('/')).collect();
        let paths = (0..=package.len())
            .map(|start| package[start..].iter().collect::<PathBuf>().join(printed));
        paths
            .flat_map(|path| self.directories.iter().map(move |directory| directory.join(&path)))
            .filter(|file| file.is_file())
            .find_map(|file| self.whole.confine(file.to_str()?).ok())
    }
}
