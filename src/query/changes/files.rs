//! What a change did to whole files: their syntax, and the modules that they import.

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use crate::error::Result;
use crate::facts::{Facts, Passage, Posting, ProblemKind, StrayKey, SymbolId};
use crate::index::View;
use crate::lang::text::decode;
use crate::query::support::facts_of;
use crate::query::support::rank::{Standing, standing};
use crate::query::support::source::Sources;
use crate::resolve::{self, FileId, Files, Target, paths};

pub fn slips(comparison: &Comparison<'_>) -> Result<Vec<Break>> {
    let new = comparison.new.unscoped();
    let (mut sources, mut breaks) = (Sources::new(new), Vec::new());
    let mut files: Vec<_> = comparison.files.iter().filter_map(|file| file.2).collect();
    files.retain(|&file| standing(new.path(file)) != Standing::Foreign);

    for &file in &files {
        if let Some((line, reason, is_proven)) = syntax_error(comparison, file)? {
            let top = Target { file, symbol: SymbolId::NONE };
            let found = Break::at(&mut sources, top, line, "", Fault::Syntax, reason.to_owned())?;
            breaks.push(Break { is_proven, ..found });
        }
    }

    // An import that binds no name is found only by the word in its specifier.
    for (path, ..) in comparison.files.iter().filter(|file| file.2.is_none()) {
        let stem = paths::file_name(path).split('.').next().unwrap_or(path);
        for word in [stem, paths::file_name(paths::parent(path))] {
            files.extend(new.posted(Posting::Strays, StrayKey::of_imported(word).as_str()));
            files.extend(new.posted(Posting::Mentions, word));
        }
    }
    files.sort_by_key(|file| file.0);
    files.dedup();
    for file in files.into_iter().filter(|&file| !new.dialect(file).is_text()) {
        breaks.extend(lost_modules(comparison, &mut sources, file)?);
    }
    Ok(breaks)
}

fn first_error(facts: &Facts) -> Option<u32> {
    let error = facts
        .problems()
        .iter()
        .find(|it| matches!(it.kind, ProblemKind::Syntax | ProblemKind::Manifest));
    error.map(|problem| problem.line.get().max(1))
}

/// Its line, its reason and whether it is certain. A grammar may lack what a language has.
fn syntax_error(
    comparison: &Comparison<'_>,
    file: FileId,
) -> Result<Option<(u32, &'static str, bool)>> {
    let (old, new) = comparison.unscoped();
    let facts = facts_of(new, file)?;
    let Some(line) = first_error(facts) else { return Ok(None) };
    let earlier = comparison.earlier(file);
    let (text, before) = (text_of(new, Some(file))?, text_of(old, earlier)?);

    if let Some(line) = conflict_marker(&text).filter(|_| conflict_marker(&before).is_none()) {
        return Ok(Some((line, "a conflict is not resolved", true)));
    }
    // A test's input may be broken on purpose.
    let is_meant = earlier.is_none() && standing(new.path(file)) != Standing::Product;
    let was_clean = earlier.is_none_or(|it| old.facts(it).and_then(first_error).is_none());
    if is_meant || new.dialect(file).is_markup() {
        return Ok(None);
    }

    let is_unpaired = || {
        let now = surplus(new, file, &text);
        now != [0; 3] && earlier.is_some_and(|it| surplus(old, it, &before) == [0; 3])
    };
    if is_unpaired() {
        return Ok(Some((line, "its brackets no longer pair up", true)));
    }

    let is_proven =
        new.dialect(file).is_manifest() || new.rules(facts).absence().has_complete_grammar;
    let reason = if is_proven {
        "this is no valid syntax"
    } else {
        "this does not parse, though our grammar may be at fault"
    };
    Ok(was_clean.then_some((line, reason, is_proven && earlier.is_some())))
}

fn text_of(view: &View, file: Option<FileId>) -> Result<String> {
    let has_text = |file: &FileId| view.facts(*file).is_some_and(|facts| facts.line_count() > 0);
    let bytes =
        file.filter(has_text).map(|file| view.source(file)).transpose()?.unwrap_or_default();
    Ok(decode(&bytes).map(|decoded| decoded.text.into_owned()).unwrap_or_default())
}

fn conflict_marker(text: &str) -> Option<u32> {
    let start = text.lines().position(|line| line.starts_with("<<<<<<< "))?;
    text.lines().skip(start).any(|line| line.starts_with(">>>>>>> ")).then_some(start as u32 + 1)
}

/// For each kind of bracket in code, how many more open than close.
fn surplus(view: &View, file: FileId, text: &str) -> [i32; 3] {
    const BRACKETS: &str = "([{)]}";
    let found: Vec<_> =
        text.char_indices().filter_map(|(at, it)| Some((at, BRACKETS.find(it)?))).collect();
    let offsets: Vec<_> = found.iter().map(|&(at, _)| at).collect();

    let mut surplus = [0; 3];
    for (&(_, bracket), passage) in found.iter().zip(view.dialect(file).passages(text, &offsets)) {
        surplus[bracket % 3] +=
            i32::from(passage == Passage::Code) * if bracket < 3 { 1 } else { -1 };
    }
    surplus
}

fn lost_modules(
    comparison: &Comparison<'_>,
    sources: &mut Sources<'_>,
    file: FileId,
) -> Result<Vec<Break>> {
    let (old, new) = comparison.unscoped();
    let mut unmet = resolve::unmet_imports(new, file);
    if unmet.is_empty() {
        return Ok(Vec::new());
    }

    let before =
        comparison.earlier(file).map(|it| resolve::unmet_imports(old, it)).unwrap_or_default();
    unmet.retain(|(_, specifier, path)| {
        before.iter().all(|it| it.1 != *specifier) && !new.may_have_entry(path)
    });
    unmet.dedup_by_key(|(import, ..)| import.start_line);

    let breaks = unmet.into_iter().map(|(import, specifier, path)| {
        // A build may make a folder, but hardly a file among the sources that nothing ignores.
        let is_proven = old.may_have_entry(&path)
            || new.has_directory(paths::parent(&path)) && new.is_of_worktree();
        let (top, reason) =
            (Target { file, symbol: SymbolId::NONE }, format!("there is no module {specifier}"));
        let found =
            Break::at(sources, top, import.start_line.get(), &specifier, Fault::Dangling, reason)?;
        Ok(Break { is_proven, ..found })
    });
    breaks.collect()
}
