//! Routes by their full names, which no single file holds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::visible;
use crate::index::View;
use crate::resolve::{self, FileId, Remembered, Route, Target, Traced};

/// The full names of the routes of some files.
#[derive(Default)]
pub struct RouteNames(FxHashMap<Target, Vec<String>>);

impl RouteNames {
    pub fn of(view: &View, files: &[FileId]) -> Self {
        Self::named(visible::routes(view, files))
    }

    fn named(routes: Vec<Route>) -> Self {
        Self(routes.into_iter().map(|route| (route.target, route.names)).collect())
    }

    pub fn in_file(view: &View, file: FileId) -> Arc<Self> {
        let known = view.derived(Remembered::<FileId, Self>::default);
        known.get(file, || Self::of(view, &[file]).into())
    }

    pub fn all(view: &View) -> Arc<Self> {
        let known = view.derived_from_paths(Traced::<(), Arc<Self>>::default);
        known.get((), &view.readable(), |files| {
            Self::named(resolve::routes(files, &resolve::files_with_routes(files))).into()
        })
    }

    /// The file of each route that has a name which `keep` admits.
    pub fn files_with(&self, mut keep: impl FnMut(&str) -> bool) -> impl Iterator<Item = FileId> {
        self.0
            .iter()
            .filter(move |(_, names)| names.iter().any(|name| keep(name)))
            .map(|(route, _)| route.file)
    }

    /// `None` for any other symbol. Empty for what only looks like a route.
    pub fn get(&self, target: Target) -> Option<&[String]> {
        self.0.get(&target).map(Vec::as_slice)
    }
}

/// Whether the user means a route: `GET /users` or `/users`, but not the path of a file.
pub fn is_route(text: &str) -> bool {
    let path = text
        .split_once(' ')
        .filter(|(method, _)| method.bytes().all(|byte| byte.is_ascii_alphabetic()));
    path.map_or(text, |(_, path)| path.trim_start()).starts_with('/')
}

/// The routes that `text` names. The spelling of parameters, a final slash and the method matter only
/// where they tell routes apart.
pub fn named(view: &View, text: &str, files: Option<&[FileId]>) -> Vec<Target> {
    let all = visible::routes(view, files.unwrap_or(&resolve::files_with_routes(view)));
    let (method, path) = split(text);
    let takes = |own: &str| method.is_empty() || own == "ANY" || own.eq_ignore_ascii_case(method);
    let own_name = |route: &Route| super::graph::stored_name(view, route.target);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == text, &|name| takes(split(name).0) && split(name).1 == path, &|name| {
            takes(split(name).0) && shape(split(name).1) == shape(path)
        }];
    let matching = |test: &dyn Fn(&Route) -> bool| {
        Some(all.iter().filter(|route| test(route)).map(|route| route.target).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    // The outline of one file, which needs no index, shows a route without the prefixes of other files.
    let by_own_name = || matching(&|route| !route.names.is_empty() && own_name(route) == text);
    let by_full_name =
        |test: &&dyn Fn(&str) -> bool| matching(&|route| route.names.iter().any(|name| test(name)));
    by_full_name(&tests[0])
        .or_else(by_own_name)
        .or_else(|| tests[1..].iter().find_map(by_full_name))
        .unwrap_or_default()
}

fn split(name: &str) -> (&str, &str) {
    name.split_once(' ')
        .filter(|_| !name.starts_with('/'))
        .map_or(("", name), |(method, path)| (method, path.trim_start()))
}

/// Whether a route's name holds `part`, however each spells its parameters.
pub fn contains(name: &str, part: &str) -> bool {
    let ((own_method, path), (method, part)) = (split(name), split(part));
    (method.is_empty() || own_method == "ANY" || own_method.eq_ignore_ascii_case(method))
        && shape(path).contains(&shape(part))
}

/// A path with every parameter as `:`, and without what is built at run time.
fn shape(path: &str) -> String {
    let is_parameter = |segment: &str| segment.starts_with([':', '{', '<', '[', '(']);
    let path = resolve::tidy_path(&path.replace(resolve::UNKNOWN_PIECE, ""));
    let segments: Vec<_> = path
        .trim_end_matches('/')
        .split('/')
        .map(|segment| if is_parameter(segment) { ":" } else { segment })
        .collect();
    segments.join("/")
}
