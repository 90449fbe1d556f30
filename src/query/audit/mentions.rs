//! Finds the places where a name stands without the graph knowing of it: strings, templates, settings, macros.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::index::{View, WITHHELD, Workspace};
use crate::lang::common::strays::{is_directive, is_document};
use crate::lang::text::decode;
use crate::query::support::doubt::is_our_report;
use crate::query::support::facts_of;
use crate::query::support::texts::Texts;
use crate::resolve::Target;
use crate::scope::Tier;

/// For each symbol that has one, the first such place as `path:line`. Also the paths that could not be searched.
pub(super) fn unexplained(
    workspace: &Workspace,
    shown: &View,
    symbols: impl Iterator<Item = Target>,
) -> Result<(FxHashMap<Target, String>, Vec<String>)> {
    let view = shown.unscoped();
    let mut by_name: FxHashMap<&str, Vec<Target>> = FxHashMap::default();
    for target in symbols {
        let facts = facts_of(view, target.file)?;
        by_name
            .entry(
                facts
                    .name(facts.symbol(target.symbol).name)
                    .trim_matches(|letter| !is_in_word(letter)),
            )
            .or_default()
            .push(target);
    }
    if by_name.is_empty() {
        return Ok(Default::default());
    }
    let texts = Texts::new(workspace, view)?;
    let paths: Vec<_> = texts.paths().into_iter().filter(|path| !is_document(path)).collect();
    let searched = paths
        .par_iter()
        .map(|path| search(&texts, view, path, &by_name))
        .collect::<Result<Vec<_>>>()?;
    let (mut places, mut missed) = (FxHashMap::default(), texts.missed().to_vec());
    let is_withheld = |path: &str| shown.tier_at(path) < Tier::ReadOnly;
    for (path, found) in paths.iter().zip(searched) {
        missed.extend(found.is_none().then(|| (*path).to_owned()));
        for (target, line) in found.into_iter().flatten() {
            places.entry(target).or_insert_with(|| {
                if is_withheld(path) { WITHHELD.to_owned() } else { format!("{path}:{line}") }
            });
        }
    }
    missed.iter_mut().filter(|path| is_withheld(path)).for_each(|path| WITHHELD.clone_into(path));
    Ok((places, missed))
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// `None` if the file cannot be read.
fn search(
    texts: &Texts<'_>,
    view: &View,
    path: &str,
    by_name: &FxHashMap<&str, Vec<Target>>,
) -> Result<Option<Vec<(Target, u32)>>> {
    let Some(bytes) = texts.read(path)? else { return Ok(None) };
    let Some(decoded) = decode(&bytes).filter(|_| !is_our_report(&bytes)) else {
        return Ok(Some(Vec::new()));
    };
    let mut spots = Vec::new();
    for (line, text) in (1..).zip(decoded.text.lines()) {
        for word in text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()) {
            let column = (word.as_ptr().addr() - text.as_ptr().addr()) as u32;
            spots.extend(by_name.get(word).map(|targets| (line, column, targets, text)));
        }
    }
    let Some(file) = texts.indexed(path).filter(|_| !spots.is_empty()) else {
        return Ok(Some(
            spots
                .into_iter()
                .flat_map(|(line, _, targets, _)| targets.iter().map(move |&target| (target, line)))
                .collect(),
        ));
    };
    let facts = facts_of(view, file)?;
    let definitions = facts
        .symbols()
        .filter(|(_, symbol)| !symbol.is_named_by_string())
        .map(|(_, symbol)| (symbol.name_line.get(), symbol.name_column.get()));
    let known: FxHashSet<_> = definitions
        .chain(facts.references().map(|reference| (reference.line, reference.column)))
        .collect();
    let mut found = Vec::new();
    for (line, _, targets, text) in spots.into_iter().filter(|&(line, column, ..)| {
        !known.contains(&(line, column)) && !known.contains(&(line, column.wrapping_sub(1)))
    }) {
        let is_own = |target: &Target| {
            let symbol = facts.symbol(target.symbol);
            target.file == file
                && (symbol.comment_line.get()..=symbol.end_line.get()).contains(&line)
                && !is_directive(text)
        };
        found.extend(targets.iter().filter(|target| !is_own(target)).map(|&target| (target, line)));
    }
    Ok(Some(found))
}
