//! Which headers a file sees through its includes. Each file's closure is computed once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Memo;
use super::headers::{Header, Headers};
use crate::facts::{Expr, Facts, NameId, Posting, SymbolId};
use crate::lang::common::projects::{as_sources, as_value};
use crate::resolve::*;

/// Includes beyond this many files are not followed.
const MAX_CLOSURE: usize = 4000;

/// More files than this under one name are not all looked at.
const MAX_POSTED: usize = 48;

/// Files that include a header of this name, from any folder.
pub fn key(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    format!("include:{stem}{}", extension.to_ascii_lowercase())
}

pub fn is_header(path: &str) -> bool {
    crate::lang::c::CPP_HEADERS
        .iter()
        .chain(&["*.h"])
        .any(|pattern| paths::without_ending(path, &pattern[1..]).is_some())
}

/// Whether a specifier, which starts with its quote or bracket, is that of an include.
pub fn is_include(specifier: &str) -> bool {
    specifier.starts_with(['"', '<'])
}

/// The header, `Nothing` for one outside the repository, or a tuple of some of those that may be meant.
pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, specifier: &'a str) -> Value<'a> {
    let value = |header| r.source(header).map(as_value);
    match Headers::of(r).find(r.files, from.directory(), specifier) {
        Header::One(header) => value(header).unwrap_or(Value::Nothing),
        Header::Outside => Value::Nothing,
        Header::Versions(versions) => {
            Value::Tuple(r.slice(&versions.into_iter().filter_map(value).collect::<Vec<_>>()))
        }
    }
}

/// Whether the headers at `path` are meant for the code in `directory`. An `include` folder serves the one that holds it.
pub fn serves(path: &str, directory: &str) -> bool {
    let end = path.as_bytes().array_windows().position(|window| window == b"include/");
    let served = end.map_or_else(|| paths::parent(path), |end| path[..end].trim_end_matches('/'));
    paths::below(directory, served).is_some()
}

/// Each include with its line.
pub fn specifiers(facts: &Facts) -> impl Iterator<Item = (u32, &str)> {
    let modules =
        facts.imports_named(NameId::NONE).filter_map(|import| match facts.expr(import.target) {
            Expr::Module { specifier } => Some((import.start_line.get(), facts.name(specifier))),
            _ => None,
        });
    modules.filter(|(_, specifier)| is_include(specifier))
}

/// The headers that are included below a line, each with the line that does it.
pub fn after_line<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
    line: u32,
) -> impl Iterator<Item = (u32, &'a Source<'a>)> {
    specifiers(file.facts).filter(move |&(own, _)| own > line).filter_map(
        move |(own, specifier)| match find(r, file, specifier) {
            Value::Module(Module::Frame(header)) => Some((own, header.file)),
            _ => None,
        },
    )
}

/// A file and all that it includes.
#[derive(Default)]
struct Closure {
    /// One bit for each file.
    files: Vec<u64>,
    /// Whether there may be more.
    is_open: bool,
}

impl Closure {
    fn of(r: &Resolver<'_>, file: FileId) -> Arc<Self> {
        let known = r.own.get(Mutex::<FxHashMap<FileId, Arc<Self>>>::default);
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(
            known
                .entry(file)
                .or_insert_with(|| Arc::new(Self::walk(r.files, &Headers::of(r), file))),
        )
    }

    fn walk(files: &dyn Files, headers: &Headers, file: FileId) -> Self {
        let (mut closure, mut found, mut next) = (Self::default(), vec![file], 0);
        closure.insert(file);
        while let Some(&including) = found.get(next).filter(|_| found.len() < MAX_CLOSURE) {
            next += 1;
            let Some(included) = headers.included(files, including) else { continue };
            let directory = if included.versions.is_empty() {
                ""
            } else {
                paths::parent(files.path(including))
            };
            for version in
                included.versions.iter().filter_map(|&version| headers.included(files, version))
            {
                let is_served = |header| serves(files.path(header), directory);
                let common = version.certain.iter().copied();
                found.extend(common.filter(|&header| {
                    !closure.has(header) && is_served(header) && closure.insert(header)
                }));
            }
            closure.is_open |= !included.versions.is_empty();
            found.extend(included.certain.iter().filter(|&&header| closure.insert(header)));
        }
        closure.is_open |= next < found.len();
        closure
    }

    fn has(&self, file: FileId) -> bool {
        self.files.get(file.0 as usize / 64).is_some_and(|bits| bits >> (file.0 % 64) & 1 == 1)
    }

    /// Returns whether it is new.
    fn insert(&mut self, file: FileId) -> bool {
        let (is_new, word) = (!self.has(file), file.0 as usize / 64);
        self.files.resize(self.files.len().max(word + 1), 0);
        self.files[word] |= 1 << (file.0 % 64);
        is_new
    }
}

/// Whether the file includes a header that could not be told from its namesakes.
pub fn is_open<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
    file.id.is_some_and(|file| Closure::of(r, file).is_open)
}

pub fn includes_directly<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    header: &'a Source<'a>,
) -> bool {
    let (Some(from), Some(header)) = (from.id, header.id) else { return false };
    Headers::of(r)
        .included(r.files, from)
        .is_some_and(|included| included.certain.contains(&header))
}

pub fn sees<'a>(r: &Resolver<'a>, from: &'a Source<'a>, other: &'a Source<'a>) -> bool {
    from == other || other.id.is_some_and(|other| !seen_among(r, from, &[other]).is_empty())
}

/// The closure is walked only if a file is left in doubt without it.
fn seen_among(r: &Resolver<'_>, from: &Source<'_>, files: &[FileId]) -> Vec<FileId> {
    let Some(from) = from.id else { return Vec::new() };
    if files.iter().all(|&file| file == from) {
        return files.to_vec();
    }
    let headers = Headers::of(r);
    let direct = headers.included(r.files, from).map_or(&[][..], |included| &included.certain);
    if files.iter().all(|file| *file == from || direct.contains(file)) {
        return files.to_vec();
    }
    let closure = Closure::of(r, from);
    files.iter().copied().filter(|&file| closure.has(file)).collect()
}

/// The files of the family that are posted under a name, unless they are too many to be loaded.
pub fn few_posted<'a>(
    r: &Resolver<'a>,
    posting: Posting,
    name: &str,
    from: &'a Source<'a>,
) -> Option<impl Iterator<Item = &'a Source<'a>> + Clone + use<'a>> {
    let what = if posting == Posting::Key { Memo::KeyedFiles } else { Memo::DefiningFiles };
    let files = r.memo_values(Key::text(what, r.text(name), ""), || {
        let posted = r.posted_ids(posting, name);
        if posted.len() > MAX_POSTED {
            return vec![Value::Unknown];
        }
        let files = posted.iter().filter_map(|&id| r.source(id));
        files
            .filter(|file| file.rules.traits().family == from.rules.traits().family)
            .map(as_value)
            .collect()
    });
    (files != [Value::Unknown]).then(|| as_sources(files))
}

/// The files that `from` sees among those that are posted under a name, in the order of their paths.
pub fn visible<'a>(
    r: &Resolver<'a>,
    posting: Posting,
    name: &str,
    from: &'a Source<'a>,
) -> Vec<&'a Source<'a>> {
    seen_among(r, from, r.posted_ids(posting, name))
        .into_iter()
        .filter_map(|file| r.source(file))
        .collect()
}

/// The nearest file that includes this one, and so may provide what it does not include itself.
pub fn includer<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Option<&'a Source<'a>> {
    let found = r.memo_values(Key::symbol(Memo::Includer, file.def(SymbolId::NONE)), || {
        let mut candidates = r.files.posted(Posting::Key, &key(file.path));
        candidates.sort_by_cached_key(|&id| {
            std::cmp::Reverse(paths::nearness(file.path, r.files.path(id)))
        });
        let mut candidates = candidates.into_iter().take(MAX_POSTED).filter_map(|id| r.source(id));
        candidates
            .find(|other| includes_directly(r, other, file) && !sees(r, file, other))
            .map(as_value)
            .into_iter()
            .collect()
    });
    as_sources(found).next()
}

/// The files that see what this one includes: those that include it, at any distance, and those that may take it for their [`includer`].
pub fn reached_by(r: &Resolver<'_>, file: FileId) -> Option<Vec<FileId>> {
    let headers = Headers::of(r);
    let (mut found, mut seen, mut next) = (vec![file], FxHashSet::from_iter([file]), 0);

    while let Some(&header) = found.get(next) {
        next += 1;
        let includes_it = |&other: &FileId| {
            let included = headers.included(r.files, other);
            included.is_some_and(|it| it.certain.contains(&header) || !it.versions.is_empty())
        };
        let naming = r.files.posted(Posting::Key, &key(r.files.path(header))).into_iter();
        found.extend(naming.filter(includes_it).filter(|&other| seen.insert(other)));
    }

    found.extend(&headers.included(r.files, file)?.certain);
    Some(found)
}
