//! What would mend a use of a name that does not exist.

use crate::facts::Posting;
use crate::index::View;
use crate::query::support::matching::Pattern;
use crate::query::support::rank::standing;
use crate::query::support::source::Source;
use crate::resolve::{FileId, Files};

const LONGEST_IMPORT: usize = 100;

/// So many files that mention a name are searched for its import.
const MOST_IMPORTERS: usize = 20;

pub fn advice(view: &View, file: FileId, name: &str, is_bare: bool) -> Option<String> {
    let near = || {
        let names = Pattern::new(name).nearest_in(view);
        names.into_iter().find(|&it| it != name).map(|it| format!("the nearest name is {it}"))
    };
    is_bare.then(|| import(view, file, name)).flatten().or_else(near)
}

/// How another file imports the name, or else where it is defined.
fn import(view: &View, file: FileId, name: &str) -> Option<String> {
    let others = |posting| {
        let mut files = view.posted(posting, name);
        files.retain(|&it| {
            it != file
                && view.is_readable(it)
                && view.dialect(it).family() == view.dialect(file).family()
        });
        files.sort_by_key(|&it| standing(view.path(it)));
        files.into_iter().take(MOST_IMPORTERS)
    };

    let imported = others(Posting::Mentions).find_map(|other| {
        let facts = view.facts(other)?;
        let import = facts.imports_named(facts.find_name(name)?).next()?;
        let line =
            Some(import.start_line.get()).filter(|_| import.start_line == import.end_line)?;
        let text = Source::of(view, other).ok()?.lines(line..=line, LONGEST_IMPORT).next()?.text;
        Some(format!("{} has `{}`", view.path(other), text.trim()))
    });
    let defined = || {
        others(Posting::Defines).find_map(|other| {
            let facts = view.facts(other)?;
            let mut symbols = facts.symbols_named(facts.find_name(name)?);
            symbols
                .any(|(_, it)| it.parent.some().is_none())
                .then(|| format!("it could be imported from {}", view.path(other)))
        })
    };
    imported.or_else(defined)
}
