//! Resolves the names that a text spells, such as `Cart.total` or `add_tax()`, to the symbols that they may mean.

use rustc_hash::FxHashSet;

use super::places::Places;
use super::signals::{Evidence, Signal};
use super::text::{Text, Zone};
use crate::facts::{Facts, Flags, Posting, SymbolId};
use crate::index::View;
use crate::lang::common::words::{is_in_name, words};
use crate::resolve::{FileId, Files, Target};

const MOST_NAMES: usize = 400;
/// A name that more files define says nothing without its qualifier.
const MOST_FILES: usize = 40;

/// A name, and the one that stands before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Mention<'t> {
    qualifier: Option<&'t str>,
    name: &'t str,
}

pub fn gather(view: &View, places: &Places, text: &Text<'_>, evidence: &mut Evidence) {
    for (zones, of_symbol, of_file) in [
        (&[Zone::Title][..], Signal::NamedInTitle, Signal::FileNamedInTitle),
        (&[Zone::Prose, Zone::Error], Signal::NamedInProse, Signal::FileNamedInProse),
        (&[Zone::Code], Signal::NamedInCode, Signal::FileNamedInCode),
    ] {
        let mut seen = FxHashSet::default();
        let spelled = zones.iter().flat_map(|&zone| text.zone(zone)).flat_map(mentions);
        for mention in spelled.filter(|&mention| seen.insert(mention)).take(MOST_NAMES) {
            let meant = definitions(view, places, mention);
            let mut files: Vec<_> = meant.iter().map(|target| target.file).collect();
            files.dedup();

            for &target in &meant {
                evidence.of_symbol(target).raise(of_symbol, (meant.len() as f32).powf(-0.5));
            }
            // Each further name closes a part of the gap to 1.
            for &file in &files {
                let known = &mut evidence.of_file(file)[of_file];
                *known += (1.0 - *known) * 0.6 / files.len() as f32;
            }
        }
    }
}

/// Those words of a line that are written as code is, since any plain word is the name of something.
fn mentions(line: &str) -> Vec<Mention<'_>> {
    let (mut found, mut previous, mut end) = (Vec::new(), None, 0);
    for name in line.split(|character| !is_in_name(character)).filter(|name| !name.is_empty()) {
        let start = name.as_ptr().addr() - line.as_ptr().addr();
        let (before, after) = (&line[end..start], &line[start + name.len()..]);
        let qualifier = previous.filter(|_| [".", "::", "->", "#", "()."].contains(&before));

        let is_proper = name.starts_with(char::is_uppercase) && !before.ends_with(". ");
        let is_code = qualifier.is_some()
            || before.ends_with(['`', '.', '@'])
            || after.starts_with(['(', '`'])
            || name.contains('_')
            || name.is_ascii() && words(name).len() > 1;
        if (name.len() > 1 || qualifier.is_some())
            && (is_code || is_proper && (end > 0 || after.starts_with('.')))
        {
            found.push(Mention { qualifier, name });
        }
        (previous, end) = (Some(name), start + name.len());
    }
    found
}

/// Those of the product, by file. If the qualifier fits any, only those.
fn definitions(view: &View, places: &Places, mention: Mention<'_>) -> Vec<Target> {
    let mut files = view.posted(Posting::Defines, mention.name);
    files.retain(|&file| {
        places.is_aside.get(file.0 as usize) == Some(&false) && view.is_readable(file)
    });
    let is_common = files.len() > MOST_FILES;
    if is_common {
        let owners = mention.qualifier.map(|name| view.posted(Posting::Defines, name));
        files.retain(|file| owners.iter().flatten().any(|owner| owner == file));
    }

    let (mut all, mut qualified) = (Vec::new(), Vec::new());
    for (file, facts) in files.into_iter().filter_map(|file| Some((file, view.facts(file)?))) {
        for symbol in defined(facts, mention.name) {
            all.push(Target { file, symbol });
            if mention.qualifier.is_some_and(|name| qualifies(name, view, file, facts, symbol)) {
                qualified.push(Target { file, symbol });
            }
        }
    }
    if qualified.is_empty() && !is_common { all } else { qualified }
}

pub fn defined<'f>(facts: &'f Facts, name: &str) -> impl Iterator<Item = SymbolId> + use<'f> {
    let named = facts.find_name(name).into_iter().flat_map(|name| facts.symbols_named(name));
    named.filter(|(_, symbol)| symbol.is_listed() && !symbol.is(Flags::TEST)).map(|(id, _)| id)
}

/// Whether `name` is the symbol's owner, an object that is called after the owner, or else its module.
fn qualifies(name: &str, view: &View, file: FileId, facts: &Facts, symbol: SymbolId) -> bool {
    match facts.ancestors(symbol).next() {
        Some((_, owner)) => facts.name(owner.name).eq_ignore_ascii_case(name),
        None => view.path(file).split(['/', '.']).any(|part| part == name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_look_like_code_are_names() {
        let found =
            mentions("When a Cart calls cart.total or `pay`, add_tax and round() fail. Why?");
        let names: Vec<_> = found.iter().map(|mention| (mention.qualifier, mention.name)).collect();
        let bare = |name| (None, name);
        assert_eq!(
            names,
            [bare("Cart"), (Some("cart"), "total"), bare("pay"), bare("add_tax"), bare("round")]
        );
    }
}
