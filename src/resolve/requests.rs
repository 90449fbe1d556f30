//! The route that answers a URL, whichever languages the two are written in.

use std::cmp::Reverse;

use super::identity::Identity;
use super::*;
use crate::facts::{Expr, ExprId, Posting, Reference, keys};

/// A client on this machine may spell the host of the repository's own server.
const OWN_HOSTS: [&str; 4] = ["localhost", "127.0.0.1", "testserver", "www.example.com"];

/// Every route of a view, under each of its names.
struct RouteTable(Vec<Entry>);

struct Entry {
    target: Target,
    method: String,
    segments: Vec<Segment>,
}

#[derive(PartialEq)]
enum Segment {
    Word(String),
    Parameter,
    /// It takes any number of segments.
    Rest,
}

impl RouteTable {
    fn new(files: &dyn Files) -> Self {
        let mut entries = Vec::new();
        let (mut serving, pages) =
            (files_with_routes(files), files.posted(Posting::Key, keys::PAGES));
        serving.retain(|file| !pages.contains(file));

        for Route { target, names, .. } in routes(files, &serving) {
            for (method, path) in names.iter().filter_map(|name| name.split_once(' ')) {
                let segments = segments(path).into_iter().map(Segment::new).collect();
                entries.push(Entry { target, method: method.to_owned(), segments });
            }
        }
        Self(entries)
    }
}

/// A slash inside brackets, as in `(?P<id>[^/]+)`, ends no segment. Rails' `(/:page)` is left out.
fn segments(path: &str) -> Vec<&str> {
    let mut depth = 0_i32;
    let parts = path.split("(/").next().unwrap_or(path).split(|letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == '/' && depth <= 0
    });
    parts.map(|part| part.trim_matches(['^', '$', '?'])).filter(|part| !part.is_empty()).collect()
}

impl Segment {
    fn new(text: &str) -> Self {
        if text.starts_with('*') || text.contains("...") || text.starts_with("<path:") {
            Self::Rest
        } else if text.contains([':', '{', '<', '[', '(']) || text.contains(UNKNOWN_PIECE) {
            Self::Parameter
        } else {
            Self::Word(text.to_owned())
        }
    }
}

/// What a client asks for.
struct Url<'u> {
    /// `None` for one that is computed.
    segments: Vec<Option<&'u str>>,
    /// Whether it starts with a base that is computed.
    has_base: bool,
}

impl<'u> Url<'u> {
    /// `None` if it leads to another host.
    fn new(text: &'u str) -> Option<Self> {
        let mut path = text.split(['?', '#']).next()?;
        if let Some((_, rest)) = path.split_once("://") {
            let (host, rest) = rest.split_once('/')?;
            OWN_HOSTS.contains(&host.split(':').next()?).then_some(())?;
            path = rest;
        }

        let own = path.trim_start_matches(UNKNOWN_PIECE);
        // What is added to the last word is a query.
        let bare = own.trim_end_matches(UNKNOWN_PIECE);
        let words = if bare.ends_with('/') { own } else { bare }.split('/');
        let known = |word: &'u str| Some(word).filter(|word| !word.contains(UNKNOWN_PIECE));
        let segments = words.filter(|word| !word.is_empty()).map(known).collect();
        Some(Self { segments, has_base: own.len() < path.len() })
    }

    /// How many words it shares with a route, if it fits that.
    fn shared_words(&self, route: &[Segment]) -> Option<usize> {
        let is_open = route.last() == Some(&Segment::Rest) && route.len() < self.segments.len();
        if route.len() != self.segments.len() && !is_open {
            return None;
        }

        route.iter().zip(&self.segments).try_fold(0, |count, pair| match pair {
            (Segment::Word(word), &asked) => (asked == Some(word)).then_some(count + 1),
            _ => Some(count),
        })
    }

    /// The better the route fits, the greater. One that takes any URL says nothing.
    fn fit(&self, route: &[Segment]) -> Option<(bool, usize)> {
        let whole = self.shared_words(route).filter(|&count| count > 0 || route.is_empty());
        // A client may have been given the first segments as its base.
        let behind_base = || {
            let (base, own) = route.split_at(route.len().checked_sub(self.segments.len())?);
            let is_word = |segment: &Segment| matches!(segment, Segment::Word(_));
            let is_fixed = self.has_base || base.iter().all(is_word);
            self.shared_words(own).filter(|_| is_fixed && own.first().is_some_and(is_word))
        };

        match whole {
            Some(count) if !self.has_base => Some((true, count)),
            _ => behind_base().map(|count| (false, count)),
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn requested(&self, file: &'a Source<'a>, method: &str, path: ExprId) -> Lookup<'a> {
        let Expr::Tuple(pieces) = file.facts.expr(path) else { return Lookup::Unknown };
        let text = |&piece: &ExprId| match self.identity(file, piece) {
            Some(Identity::Text(text)) => text,
            _ => UNKNOWN_PIECE,
        };
        let text: String = self.aside(|| file.facts.list(pieces).iter().map(text).collect());

        let routes = Url::new(&text).map(|url| self.best_routes(file, method, &url));
        self.infer();
        let found = |route| self.symbols(self.def(route).map(Hit::from));
        self.several(routes.into_iter().flatten().map(found))
            .or_else(|| Lookup::Other(Value::Unknown))
    }

    /// The routes between which only the unknown method of a request decides.
    pub(super) fn possible_routes(&self, file: &'a Source<'a>, request: Reference) -> Vec<Target> {
        let Some((Lookup::Several(routes), _)) = self.ask(|| self.lookup(file, request.expr))
        else {
            return Vec::new();
        };
        routes.iter().flat_map(|it| it.hits()).filter_map(|hit| hit.def.target()).collect()
    }

    /// Of several that fit equally well there is none, unless only the request's unknown method tells them apart.
    fn best_routes(&self, from: &Source<'a>, method: &str, url: &Url<'_>) -> Vec<Target> {
        let table = self.files.shared().unwrap_or(&self.own).get(|| RouteTable::new(self.files));
        let takes_method =
            |entry: &&Entry| entry.method == method || entry.method == "ANY" || method == "ANY";

        let ranked = table.0.iter().filter(takes_method).filter_map(|entry| {
            let (is_whole, words) = url.fit(&entry.segments)?;
            let nearness = paths::nearness(from.path, self.files.path(entry.target.file));
            let length = Reverse(entry.segments.len());
            Some(((is_whole, words, length, entry.method == method, nearness), entry.target))
        });
        let ranked: Vec<_> = ranked.collect();

        let Some(best) = ranked.iter().map(|(rank, _)| *rank).max() else { return Vec::new() };
        let mut routes: Vec<_> = ranked.iter().filter(|it| it.0 == best).map(|it| it.1).collect();
        routes.dedup();
        if !best.0 && !url.has_base {
            self.guess();
        }
        if routes.len() > 1 && method != "ANY" { Vec::new() } else { routes }
    }
}
