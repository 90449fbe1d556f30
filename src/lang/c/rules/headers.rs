//! Which header an include means, with no knowledge of the build's search path.
//!
//! A header is looked for beside the file, then in each folder above it and that folder's `include`, and last by
//! the end of its path. Most files include the same thousand headers, so all resolvers of a view share the results.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::includes::{is_header, serves, specifiers};
use super::standard;
use crate::lang::Dialect;
use crate::resolve::{FileId, Files, OfPaths, Resolver, Saves, paths};

/// The versions of a header for different platforms tend to include the same common ones.
const SAMPLED_VERSIONS: usize = 4;

pub enum Header {
    One(FileId),
    Outside,
    /// Some of those that may be meant.
    Versions(Vec<FileId>),
}

/// What one file includes.
#[derive(Default)]
pub struct Included {
    pub certain: Box<[FileId]>,
    /// Some versions of the headers that cannot be told from their namesakes.
    pub versions: Box<[FileId]>,
}

pub struct Headers {
    /// By the hash of a file's name, the last file that has it.
    last_named: FxHashMap<u64, FileId>,
    /// By file, the one before it with the same hash.
    earlier_namesake: Vec<Option<FileId>>,
    included: Vec<OnceLock<Box<Included>>>,
}

/// A file, after what precedes a given end of its path: nothing, or a slash last.
type Root<'f> = (&'f str, FileId);

/// What the path of a header ends in, wherever it lies.
fn end_of(specifier: &str) -> &str {
    specifier[1..].trim_start_matches("./").trim_start_matches("../")
}

fn hash_of_name(path: &str) -> u64 {
    xxh3_64(&path.as_bytes()[memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1)..])
}

impl OfPaths for Headers {
    fn follow(&mut self, saves: &Saves) {
        for file in &saves.files {
            self.included.get_mut(file.0 as usize).map(OnceLock::take);
        }
    }
}

impl Headers {
    pub fn of(r: &Resolver<'_>) -> Arc<Self> {
        r.files.shared().unwrap_or(&r.own).of_paths(|| {
            let files = r.files.under("");
            let count = files.iter().map(|file| file.0 as usize + 1).max().unwrap_or(0);
            let mut last_named = FxHashMap::with_capacity_and_hasher(count, Default::default());
            let mut earlier_namesake = vec![None; count];
            for file in files {
                earlier_namesake[file.0 as usize] =
                    last_named.insert(hash_of_name(r.files.path(file)), file);
            }
            Self {
                last_named,
                earlier_namesake,
                included: (0..count).map(|_| OnceLock::new()).collect(),
            }
        })
    }

    /// `None` for a file that the view does not list.
    pub fn included(&self, files: &dyn Files, file: FileId) -> Option<&Included> {
        Some(self.included.get(file.0 as usize)?.get_or_init(|| {
            let (mut certain, mut versions, directory) =
                (Vec::new(), Vec::new(), paths::parent(files.path(file)));
            for (_, specifier) in files.facts(file).into_iter().flat_map(specifiers) {
                match self.find(files, directory, specifier) {
                    Header::One(header) => certain.push(header),
                    Header::Versions(some) => versions.extend(some),
                    Header::Outside => {}
                }
            }
            Box::new(Included { certain: certain.into(), versions: versions.into() })
        }))
    }

    /// The specifier starts with its quote or bracket.
    pub fn find(&self, files: &dyn Files, directory: &str, specifier: &str) -> Header {
        let roots = self.roots(files, end_of(specifier));
        if let Some(header) = Self::nearby(files, directory, specifier, &roots) {
            return Header::One(header);
        }

        let upper = paths::with_upper_case_extension(specifier);
        let upper = upper.as_deref().map(|upper| (upper, self.roots(files, end_of(upper))));
        if let Some((upper, roots)) = &upper
            && let Some(header) = Self::nearby(files, directory, upper, roots)
        {
            return Header::One(header);
        }

        match (Self::by_end(directory, specifier, &roots), upper) {
            (Header::Outside, Some((upper, roots))) if !standard::has_header(&specifier[1..]) => {
                Self::by_end(directory, upper, &roots)
            }
            (found, _) => found,
        }
    }

    fn nearby(
        files: &dyn Files,
        directory: &str,
        specifier: &str,
        roots: &[Root<'_>],
    ) -> Option<FileId> {
        let (wanted, is_quoted) = (&specifier[1..], specifier.starts_with('"'));

        // The known roots spare building a path for each folder, where the path is as it is spelled.
        let is_literal = is_literal(files, wanted);
        let at = |above: &str, inner: &str| {
            let file = if is_literal {
                roots.iter().find(|(root, _)| paths::below(root, above) == Some(inner))?.1
            } else {
                let path = paths::follow(&paths::join(above, inner.trim_end_matches('/')), wanted)?;
                files.find(&files.symlinks().follow(&path).unwrap_or(path))?
            };
            Dialect::of_path(files.path(file)).is_some_and(|it| it.family() == "c").then_some(file)
        };

        if is_quoted && let Some(beside) = at(directory, "") {
            return Some(beside);
        }

        // `<time.h>` is not the `time.h` that happens to lie beside the file.
        let is_plain = !is_quoted && !wanted.contains('/');
        paths::ancestors(directory)
            .find_map(|root| at(root, "include/").or_else(|| at(root, "").filter(|_| !is_plain)))
    }

    fn by_end(directory: &str, specifier: &str, roots: &[Root<'_>]) -> Header {
        let end = end_of(specifier);
        let is_standard =
            specifier.starts_with('<') && !roots.is_empty() && standard::has_header(end);
        let ranked = roots.iter().filter(|_| is_header(end)).filter_map(|&(root, file)| {
            let is_served = serves(root, directory);
            (is_served || !is_standard)
                .then(|| ((paths::nearness(directory, root), is_served), file))
        });
        let best = ranked.clone().map(|(rank, _)| rank).max();
        let best = ranked.filter(|&(rank, _)| Some(rank) == best).map(|(_, file)| file);
        match best.take(SAMPLED_VERSIONS).collect::<Vec<_>>() {
            none if none.is_empty() => Header::Outside,
            one if one.len() == 1 => Header::One(one[0]),
            versions => Header::Versions(versions),
        }
    }

    /// The files whose paths have this end, in their order.
    fn roots<'f>(&self, files: &'f dyn Files, end: &str) -> Vec<Root<'f>> {
        let last = self.last_named.get(&hash_of_name(end)).copied();
        let namesakes = std::iter::successors(last, |file| self.earlier_namesake[file.0 as usize]);
        let roots = namesakes.filter_map(|file| Some((files.path(file).strip_suffix(end)?, file)));
        let mut roots: Vec<_> =
            roots.filter(|(root, _)| root.is_empty() || root.ends_with('/')).collect();
        roots.reverse();
        roots
    }
}

/// Whether each step of a path is a name, and none of them may be a link.
fn is_literal(files: &dyn Files, path: &str) -> bool {
    let is_relative =
        path.contains('\\') || path.split('/').any(|step| matches!(step, "" | "." | ".."));
    !is_relative && !path.split('/').chain(["include"]).any(|step| files.symlinks().has_named(step))
}
