//! Files that nothing uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::unused::Found;
use crate::error::Result;
use crate::facts::{Role, SymbolKind};
use crate::query::support::doubt::FILE_IS_UNUSED;
use crate::query::support::facts_of;
use crate::query::support::whole::Whole;
use crate::resolve::{self, FileId, Files, Target};

/// The paths of the files that no other imports or uses, and in which each outermost symbol is
/// unused with no other doubt than that, or serves only such symbols.
pub(super) fn find(whole: &Whole<'_>, found: &Found) -> Result<Vec<String>> {
    let view = whole.view.unscoped();
    let is_clear = |doubt: &Option<String>| doubt.as_ref().is_none_or(|it| it == FILE_IS_UNUSED);
    let unused = found.proven.iter().chain(&found.uncertain).filter(|(_, doubt)| is_clear(doubt));
    let unused: FxHashSet<_> = unused.map(|&(target, _)| target).collect();

    let mut files: FxHashMap<FileId, FxHashSet<Target>> =
        unused.iter().map(|target| (target.file, FxHashSet::default())).collect();
    for edge in whole.edges.iter().chain(&whole.withheld) {
        // Code at the top of a file runs, and a framework may be what reaches a symbol.
        let is_run = edge.from.symbol.some().is_none() && edge.role == Role::Call;
        if edge.from.file != edge.to.file || edge.role == Role::Implicit || is_run {
            files.remove(&edge.to.file);
        } else if let Some(served) = files.get_mut(&edge.to.file) {
            served.insert(edge.to);
        }
    }
    if files.is_empty() {
        return Ok(Vec::new());
    }
    for imported in resolve::imported_files(view, &view.files()).into_iter().flatten() {
        files.remove(&imported);
    }

    let mut paths = Vec::new();
    for (file, served) in files {
        let facts = facts_of(view, file)?;
        let is_outermost = |id| facts.ancestors(id).all(|(_, it)| it.kind == SymbolKind::Module);
        let mut symbols = facts.symbols().filter(|&(id, symbol)| {
            symbol.is_listed() && symbol.kind != SymbolKind::Module && is_outermost(id)
        });
        let is_dead = symbols.all(|(symbol, _)| {
            unused.contains(&Target { file, symbol }) || served.contains(&Target { file, symbol })
        });
        paths.extend((is_dead && !facts.starts_program()).then(|| view.path(file).to_owned()));
    }
    paths.sort_unstable();
    Ok(paths)
}
