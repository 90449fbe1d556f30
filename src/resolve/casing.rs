//! Names that a language accepts in any case. Lookup goes by their exact spelling, so no edge leads from the others.

use rustc_hash::FxHashMap;

use super::*;
use crate::facts::{Expr, Reference};

/// The sites that lead nowhere, and may mean one of `targets` in another case. This reads every file of their language.
pub fn miscased(files: &dyn Files, targets: &[Target]) -> Vec<(Target, Use)> {
    let mut by_name = FxHashMap::<String, Vec<Target>>::default();
    Resolver::with(files, |r| {
        for def in targets.iter().filter_map(|&target| r.def(target)) {
            if def.file.rules.traits().names.ignores_case && !def.kind().is_data() {
                by_name.entry(def.name().to_ascii_lowercase()).or_default().extend(def.target());
            }
        }
    });
    if by_name.is_empty() {
        return Vec::new();
    }
    let found = forward::map_files(files, &files.under(""), |r, id| {
        let Some(file) = r.source(id).filter(|file| file.rules.traits().names.ignores_case) else {
            return Vec::new();
        };
        let mut sites = Vec::new();
        for reference in file.facts.references() {
            let targets = by_name
                .get(&file.facts.name(reference.name).to_ascii_lowercase())
                .into_iter()
                .flatten();
            let meant = targets.filter(|&&target| {
                r.def(target).is_some_and(|def| r.miscases(file, reference, def))
            });
            sites.extend(meant.map(|&target| {
                (target, Use { file: id, reference, confidence: Confidence::NameOnly })
            }));
        }
        sites
    });
    found.into_iter().flatten().collect()
}

impl<'a> Resolver<'a> {
    fn miscases(&self, file: &'a Source<'a>, reference: Reference, def: Def<'a>) -> bool {
        let named = match file.facts.expr(reference.expr) {
            Expr::Call { callee, .. } | Expr::Construct { class: callee, .. } => {
                file.facts.expr(callee)
            }
            other => other,
        };
        file.facts.name(reference.name) != def.name()
            && matches!(named, Expr::Name { space, .. } | Expr::Member { space, .. } if file.rules.accepts(space, def))
            && !matches!(self.meaning(file, reference), Meaning::Linked { .. })
    }
}
