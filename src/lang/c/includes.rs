//! Which headers a file includes, with no knowledge of the build's search path.
//!
//! A header is looked for beside the file, then in each folder above it and that folder's
//! `include`, and last by the end of its path. Each file's closure is computed once.

use rustc_hash::FxHashSet;

use super::platform;
use crate::facts::{Expr, NameId, Posting, SymbolId};
use crate::lang::Dialect;
use crate::lang::projects::{as_sources, as_value};
use crate::resolve::*;

/// Includes beyond this many files are not followed.
const MAX_CLOSURE: usize = 4000;

/// With more files than this under one name, it is cheaper to ask those that are included.
const MAX_POSTED: usize = 48;

/// The versions of a header for different platforms tend to include the same common ones.
const SAMPLED_VERSIONS: usize = 4;

/// Files that include a header of this name, from any folder.
pub fn key(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    format!("include:{stem}{}", extension.to_ascii_lowercase())
}

pub fn is_header(path: &str) -> bool {
    super::CPP_HEADERS.iter().chain(&["*.h"]).any(|pattern| paths::without_ending(path, &pattern[1..]).is_some())
}

/// Whether a specifier, which starts with its quote or bracket, is that of an include.
pub fn is_include(specifier: &str) -> bool {
    specifier.starts_with(['"', '<'])
}

/// The header, `Nothing` for one outside the repository, or a tuple of some of those that may be meant.
pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    let (directory, wanted) = (from.directory(), &specifier[1..]);
    r.memo_value(Key::Text("c include", directory, specifier), || {
        let at = |directory: &str| {
            r.source_at(&paths::follow(directory, wanted)?).filter(|file| Dialect::of_facts(file.facts).family() == "c")
        };
        let beside = specifier.starts_with('"').then(|| at(directory)).flatten();
        // `<time.h>` is not the `time.h` that happens to lie beside the file.
        let is_plain = specifier.starts_with('<') && !wanted.contains('/');
        let above = || {
            paths::ancestors(directory)
                .find_map(|root| at(&paths::join(root, "include")).or_else(|| at(root).filter(|_| !is_plain)))
        };
        let in_upper_case = || Some(by_suffix(r, directory, &paths::with_upper_case_extension(specifier)?));
        match beside.or_else(above).map_or_else(|| by_suffix(r, directory, specifier), as_value) {
            Value::Nothing if !platform::has_header(wanted) => in_upper_case().unwrap_or(Value::Nothing),
            found => found,
        }
    })
}

fn by_suffix<'a>(r: &Resolver<'a>, directory: &str, specifier: &str) -> Value<'a> {
    let text = |value: &Value<'a>| if let Value::Text(path) = *value { path } else { "" };
    let headers = r.memo_values(Key::Text("c headers", "", ""), || {
        let mut headers: Vec<_> =
            r.files.under("").into_iter().map(|id| r.files.path(id)).filter(|path| is_header(path)).collect();
        headers.sort_by_cached_key(|path| paths::file_name(path));
        headers.into_iter().map(Value::Text).collect()
    });
    let wanted = specifier[1..].trim_start_matches("./").trim_start_matches("../");
    let is_standard = specifier.starts_with('<') && platform::has_header(wanted);
    let name = paths::file_name(wanted);
    let named = headers[headers.partition_point(|header| paths::file_name(text(header)) < name)..].iter().map(text);
    let roots = named.take_while(|path| paths::file_name(path) == name).filter_map(|path| {
        let root = path.strip_suffix(wanted).filter(|root| root.is_empty() || root.ends_with('/'))?;
        let is_served = serves(root, directory);
        (is_served || !is_standard).then(|| ((paths::nearness(directory, root), is_served), path))
    });
    let ranked: Vec<_> = roots.collect();
    let best = ranked.iter().map(|&(rank, _)| rank).max();
    match ranked.iter().filter(|&&(rank, _)| Some(rank) == best).collect::<Vec<_>>()[..] {
        [] => Value::Nothing,
        [(_, only)] => r.source_at(only).map_or(Value::Nothing, as_value),
        ref versions => {
            let sample: Vec<_> = versions
                .iter()
                .take(SAMPLED_VERSIONS)
                .filter_map(|(_, path)| r.source_at(path))
                .map(as_value)
                .collect();
            Value::Tuple(r.slice(&sample))
        }
    }
}

/// Whether the headers at `path` are meant for the code in `directory`. An `include` folder serves the one that holds it.
pub fn serves(path: &str, directory: &str) -> bool {
    let served = path.find("include/").map_or(paths::parent(path), |end| path[..end].trim_end_matches('/'));
    paths::below(directory, served).is_some()
}

/// Each include with its line.
fn specifiers<'a>(file: &'a Source<'a>) -> impl Iterator<Item = (u32, &'a str)> {
    let modules = file.facts.imports_named(NameId::NONE).filter_map(|import| match file.facts.expr(import.target) {
        Expr::Module { specifier } => Some((import.start_line.get(), file.facts.name(specifier))),
        _ => None,
    });
    modules.filter(|(_, specifier)| is_include(specifier))
}

fn direct<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> &'a [Value<'a>] {
    r.memo_values(Key::Symbol("c includes", file.def(SymbolId::NONE)), || {
        specifiers(file).map(|(_, specifier)| find(r, file, specifier)).collect()
    })
}

/// The headers that are included below a line, each with the line that does it.
pub fn after_line<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
    line: u32,
) -> impl Iterator<Item = (u32, &'a Source<'a>)> {
    specifiers(file).filter(move |&(own, _)| own > line).filter_map(move |(own, specifier)| {
        match find(r, file, specifier) {
            Value::Module(Module::Scope(header)) => Some((own, header.file)),
            _ => None,
        }
    })
}

fn order(value: &Value<'_>) -> Option<u32> {
    as_sources(std::slice::from_ref(value)).next()?.id.map(|id| id.0)
}

/// The file and all that it includes, sorted for searching. `Unknown` comes first if there may be more.
fn closure<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> &'a [Value<'a>] {
    r.memo_values(Key::Symbol("c closure", file.def(SymbolId::NONE)), || {
        let (mut found, mut seen, mut next, mut is_open) = (vec![file], FxHashSet::from_iter([file]), 0, false);
        while let Some(&including) = found.get(next).filter(|_| found.len() < MAX_CLOSURE) {
            next += 1;
            let included = direct(r, including);
            for header in included {
                let Value::Tuple(versions) = header else { continue };
                is_open = true;
                let common = as_sources(versions).flat_map(|version| as_sources(direct(r, version)));
                found.extend(common.filter(|header| serves(header.path, including.directory()) && seen.insert(header)));
            }
            found.extend(as_sources(included).filter(|header| seen.insert(header)));
        }
        is_open |= next < found.len();
        found.sort_unstable_by_key(|file| file.id.map(|id| id.0));
        is_open.then_some(Value::Unknown).into_iter().chain(found.into_iter().map(as_value)).collect()
    })
}

/// Whether the file includes a header that could not be told from its namesakes.
pub fn is_open<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
    closure(r, file).first() == Some(&Value::Unknown)
}

pub fn includes_directly<'a>(r: &Resolver<'a>, from: &'a Source<'a>, header: &'a Source<'a>) -> bool {
    direct(r, from).contains(&as_value(header))
}

pub fn sees<'a>(r: &Resolver<'a>, from: &'a Source<'a>, other: &'a Source<'a>) -> bool {
    from == other
        || includes_directly(r, from, other)
        || closure(r, from).binary_search_by_key(&other.id.map(|id| id.0), order).is_ok()
}

/// The files of the family that are posted under a name, unless they are too many to be loaded.
pub fn few_posted<'a>(
    r: &Resolver<'a>,
    posting: Posting,
    name: &str,
    from: &'a Source<'a>,
) -> Option<impl Iterator<Item = &'a Source<'a>> + Clone + use<'a>> {
    let what = if posting == Posting::Key { "c keyed" } else { "c defining" };
    let files = r.memo_values(Key::Text(what, r.text(name), ""), || {
        let posted = r.files.posted(posting, name);
        if posted.len() > MAX_POSTED {
            return vec![Value::Unknown];
        }
        let files = posted.into_iter().filter_map(|id| r.source(id));
        files.filter(|file| file.rules.traits().family == from.rules.traits().family).map(as_value).collect()
    });
    (files != [Value::Unknown]).then(|| as_sources(files))
}

/// The files that `from` sees among those that are posted under a name, in the order of their paths.
pub fn visible<'a>(r: &Resolver<'a>, posting: Posting, name: &str, from: &'a Source<'a>) -> Vec<&'a Source<'a>> {
    let mut files: Vec<_> = match few_posted(r, posting, name, from) {
        Some(files) => files.filter(|file| sees(r, from, file)).collect(),
        None => as_sources(closure(r, from)).filter(|file| file.facts.is_posted(posting, name)).collect(),
    };
    files.sort_unstable_by_key(|file| file.path);
    files
}

/// The nearest file that includes this one, and so may provide what it does not include itself.
pub fn includer<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a Source<'a>> {
    let found = r.memo_values(Key::Symbol("c includer", file.def(SymbolId::NONE)), || {
        let mut candidates = r.files.posted(Posting::Key, &key(file.path));
        candidates.sort_by_cached_key(|&id| std::cmp::Reverse(paths::nearness(file.path, r.files.path(id))));
        let mut candidates = candidates.into_iter().take(MAX_POSTED).filter_map(|id| r.source(id));
        candidates
            .find(|other| includes_directly(r, other, file) && !sees(r, file, other))
            .map(as_value)
            .into_iter()
            .collect()
    });
    as_sources(found).next()
}
