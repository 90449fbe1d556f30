//! Symbols by name, best match first.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::support::installed;
use super::support::listing::Listing;
use super::support::matching::{Fit, Pattern};
use super::support::rank::{Standing, standing};
use super::support::routes::{self, RouteNames};
use super::support::selector::{files_at, split_path};
use super::support::source::Sources;
use super::support::visible;
use super::support::warnings::Warnings;
use super::support::{Since, facts_of, require_files};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::facts::{Facts, Symbol, SymbolId};
use crate::index::{View, Workspace};
use crate::resolve::{FileId, Files, Target};

/// Fewer are searched sooner than another thread wakes.
const FILES_FOR_A_THREAD: usize = 16;

pub struct Request<'a> {
    /// A part of a name, perhaps behind a part of its owner's name or a path. Empty for all symbols.
    pub query: &'a str,
    pub kind: Option<&'a str>,
    pub path: Option<&'a str>,
    pub limit: usize,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct Search<'v> {
    /// How many symbols match, of which `symbols` holds the best.
    total: usize,
    symbols: Vec<Listing>,
    /// Near names, when nothing matches.
    suggestions: Vec<&'v str>,
    warnings: Warnings,
}

pub fn search<'v>(
    workspace: &Workspace,
    view: &'v View,
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Search<'v>> {
    require_files(view)?;
    let (path, text) = split_path(request.query.trim());
    let text = text.replace("::", ".");
    let query = Query::new(&text);

    // Under a scope, to count the files that define a match would tell which names they hold.
    let within = files_at_all(workspace, view, path.into_iter().chain(request.path))?;
    let is_narrowed = within.is_some() || since.is_some();
    let files = within.or_else(|| (query.is_for_all || view.is_scoped()).then(|| view.files()));
    let route_names = match &files {
        Some(files) => RouteNames::of(view, files).into(),
        None => RouteNames::all(view),
    };
    let finder = Finder { view, query, kind: request.kind, since, files, route_names, is_narrowed };

    // A query that spells a name is no abbreviation.
    let mut matches = finder.matches(Fit::Substring)?;
    if matches.iter().all(|found| found.rank.fit > Fit::Respelled) {
        matches.extend(finder.matches(Fit::Initials)?);
    }
    if matches.is_empty()
        && !finder.is_narrowed
        && let Some(found) = in_dependency(view, request)?
    {
        return Ok(found);
    }

    let total = matches.len();
    keep_best(&mut matches, request.limit.min(request.budget.most_lines()));

    let (mut warnings, mut suggestions) = (Warnings::default(), Vec::new());
    warnings.rest_on_files(view, matches.iter().map(|found| found.target.file));
    if total == 0 && since.is_none() {
        suggestions = finder.query.name.nearest_in(view);
        if let broken @ 1.. = view.problems().len() {
            let files = counted(broken, "file");
            warnings.add(format!("{files} could not be read in full; see `status`"));
        }
    }

    let mut sources = Sources::new(view);
    let symbols = matches.iter().map(|found| finder.listing(found, &mut sources));
    let symbols = symbols.collect::<Result<_>>()?;
    Ok(Search { total, symbols, suggestions, warnings })
}

/// For `package.part` or `package.Type.part`. A name alone never means a dependency's.
fn in_dependency<'v>(view: &View, request: &Request<'_>) -> Result<Option<Search<'v>>> {
    let text = request.query.trim().replace("::", ".");
    let Some((owner, part)) = text.rsplit_once('.') else { return Ok(None) };
    let Some(offered) = installed::named(view, owner, true) else { return Ok(None) };

    let (pattern, mut scratch, mut matches) = (Pattern::new(part), String::new(), Vec::new());
    for target in offered.inside {
        let facts = facts_of(view, target.file)?;
        let symbol = facts.symbol(target.symbol);
        let fit = pattern.fit(facts.name(symbol.name), Fit::Substring, &mut scratch);
        let is_of_kind = request.kind.is_none_or(|kind| kind == symbol.kind.label());
        matches.extend(fit.filter(|_| is_of_kind).map(|fit| (fit, target)));
    }
    matches.sort_by_key(|&(fit, _)| fit);

    let (mut sources, total) = (Sources::new(view), matches.len());
    let shown = matches.iter().take(request.limit.min(request.budget.most_lines()));
    let symbols = shown.map(|it| Listing::signed_of(&mut sources, it.1)).collect::<Result<_>>()?;
    Ok(Some(Search { total, symbols, suggestions: Vec::new(), warnings: Warnings::default() }))
}

/// The files that lie at every one of `paths`. `None` if there is no path.
fn files_at_all<'p>(
    workspace: &Workspace,
    view: &View,
    mut paths: impl Iterator<Item = &'p str>,
) -> Result<Option<Vec<FileId>>> {
    let Some(first) = paths.next() else { return Ok(None) };

    let mut files = files_at(workspace, view, first)?;
    for path in paths {
        let also = files_at(workspace, view, path)?;
        files.retain(|file| also.binary_search_by_key(&file.0, |other| other.0).is_ok());
    }
    Ok(Some(files))
}

/// Leaves the best `count`, in their order.
fn keep_best(matches: &mut Vec<Match<'_>>, count: usize) {
    if count < matches.len() {
        matches.select_nth_unstable_by_key(count, |found| found.rank);
        matches.truncate(count);
    }
    matches.sort_unstable_by_key(|found| found.rank);
}

/// What was typed, without its path.
struct Query<'q> {
    text: &'q str,
    /// In lower case. Empty if any will do.
    owner: String,
    name: Pattern<'q>,
    /// For routes and events, whose names may hold dots.
    whole: Pattern<'q>,
    is_route: bool,
    is_for_all: bool,
}

impl<'q> Query<'q> {
    fn new(text: &'q str) -> Self {
        let is_route = text.contains('/');
        let (owner, name) = text.rsplit_once('.').filter(|_| !is_route).unwrap_or(("", text));
        Self {
            text,
            owner: owner.to_lowercase(),
            name: Pattern::new(name),
            whole: Pattern::new(text),
            is_route,
            is_for_all: name.is_empty(),
        }
    }

    /// Whether a symbol of this name may be found by the search for `worst`, whatever its kind and its owner.
    fn admits(&self, name: &str, worst: Fit, scratch: &mut String) -> bool {
        let mut admits = |pattern: &Pattern<'_>| {
            (worst != Fit::Initials || pattern.may_abbreviate(name))
                && is_sought(pattern.fit(name, worst, scratch), worst)
        };
        admits(&self.name) || !self.owner.is_empty() && admits(&self.whole)
    }

    /// A route also matches where its parameters are spelled in another way.
    fn fit_of_route(&self, name: &str, worst: Fit, scratch: &mut String) -> Option<Fit> {
        match self.whole.fit(name, worst, scratch) {
            None | Some(Fit::Initials) if self.is_route && routes::contains(name, self.text) => {
                Some(Fit::Substring)
            }
            fit => fit,
        }
    }

    /// Whether the symbol's owner holds more than what was typed for it. `None` if it does not hold that.
    fn has_longer_owner(&self, facts: &Facts, symbol: &Symbol) -> Option<bool> {
        if self.owner.is_empty() || symbol.is_named_by_string() {
            return Some(false);
        }
        let owner = facts.qualified_name(symbol.parent.some()?).to_lowercase();
        owner.contains(&self.owner).then_some(owner != self.owner)
    }
}

/// The search for initials follows that for the better fits, and does not find those again.
fn is_sought(fit: Option<Fit>, worst: Fit) -> bool {
    fit.is_some_and(|fit| worst != Fit::Initials || fit == Fit::Initials)
}

struct Match<'a> {
    rank: Rank<'a>,
    target: Target,
    /// For a route, the full name that matched.
    name: &'a str,
}

/// The least is the best. Each field decides where those before it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    fit: Fit,
    has_longer_owner: bool,
    standing: Standing,
    is_minor: bool,
    is_data: bool,
    length: usize,
    path: &'a str,
    id: SymbolId,
}

/// Where a match may be.
struct Place<'a> {
    file: FileId,
    /// `None` for any name.
    name: Option<&'a str>,
}

struct Finder<'a> {
    view: &'a View,
    query: Query<'a>,
    kind: Option<&'a str>,
    since: Option<&'a Since<'a>>,
    /// `None` where the index of names tells which files to read.
    files: Option<Vec<FileId>>,
    route_names: Arc<RouteNames>,
    /// Whether the user has asked for only some of the files.
    is_narrowed: bool,
}

impl Finder<'_> {
    /// With [`Fit::Initials`], only those that fit in no better way.
    fn matches(&self, worst: Fit) -> Result<Vec<Match<'_>>> {
        let mut places = self.places(worst);
        places.retain(|place| self.since.is_none_or(|since| since.has_file(place.file)));
        places.sort_unstable_by_key(|place| (place.file.0, place.name));

        let by_file: Vec<_> = places.chunk_by(|a, b| a.file == b.file).collect();
        let by_file = by_file.par_iter().with_min_len(FILES_FOR_A_THREAD);
        let found = by_file.map(|places| self.matches_in(places, worst));
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn places(&self, worst: Fit) -> Vec<Place<'_>> {
        if let Some(files) = &self.files {
            return files.iter().map(|&file| Place { file, name: None }).collect();
        }

        let query = &self.query;
        let clue = query.name.clue(worst).or(query.whole.clue(worst));
        let named = self.view.defined(&clue, |name, scratch| query.admits(name, worst, scratch));
        let named = named.into_iter().map(|(name, file)| Place { file, name: Some(name) });

        let mut scratch = String::new();
        let routed = self
            .route_names
            .files_with(|name| is_sought(query.fit_of_route(name, worst, &mut scratch), worst));
        named.chain(routed.map(|file| Place { file, name: None })).collect()
    }

    /// `places` are sorted, and lie in one file.
    fn matches_in(&self, places: &[Place<'_>], worst: Fit) -> Result<Vec<Match<'_>>> {
        let file = places[0].file;
        let (path, facts) = (self.view.path(file), facts_of(self.view, file)?);
        let symbols: Vec<_> = if places[0].name.is_none() {
            facts.symbols().collect()
        } else {
            let names = places.iter().filter_map(|place| facts.find_name(place.name?));
            names.flat_map(|name| facts.symbols_named(name)).collect()
        };

        let (standing, mut scratch, mut matches) = (standing(path), String::new(), Vec::new());
        for (id, symbol) in symbols {
            let target = Target { file, symbol: id };
            if self.is_wanted(target, symbol)
                && let Some((fit, name)) = self.fit(facts, target, worst, &mut scratch)
                && !self.repeats_event(target, symbol)
                && let Some(has_longer_owner) = self.query.has_longer_owner(facts, symbol)
            {
                let rank = Rank {
                    fit,
                    has_longer_owner,
                    standing,
                    is_minor: facts.is_confined(id)
                        || symbol.is_named_by_string() && !self.query.is_route,
                    is_data: symbol.kind.is_data(),
                    length: if self.query.is_for_all { 0 } else { name.len() },
                    path,
                    id,
                };
                matches.push(Match { rank, target, name });
            }
        }
        Ok(matches)
    }

    fn is_wanted(&self, target: Target, symbol: &Symbol) -> bool {
        symbol.is_listed()
            && self.kind.is_none_or(|kind| kind == symbol.kind.label())
            && self.since.is_none_or(|since| since.has_symbol(target))
    }

    /// How well a symbol matches, and under which of its names.
    fn fit<'s>(
        &'s self,
        facts: &'s Facts,
        target: Target,
        worst: Fit,
        scratch: &mut String,
    ) -> Option<(Fit, &'s str)> {
        let (query, symbol) = (&self.query, facts.symbol(target.symbol));
        let (fit, name) = if let Some(names) = self.route_names.get(target) {
            let names = names.iter().map(String::as_str);
            names
                .filter_map(|name| Some((query.fit_of_route(name, worst, scratch)?, name)))
                .min()?
        } else {
            let name = facts.name(symbol.name);
            let pattern = if symbol.is_named_by_string() { &query.whole } else { &query.name };
            (pattern.fit(name, worst, scratch)?, name)
        };
        is_sought(Some(fit), worst).then_some((fit, name))
    }

    /// One event is listed once, unless only some of the files that know it are searched.
    fn repeats_event(&self, target: Target, symbol: &Symbol) -> bool {
        symbol.is_named_channel()
            && !self.is_narrowed
            && visible::variants(self.view, target)[0] != target
    }

    fn listing(&self, found: &Match<'_>, sources: &mut Sources<'_>) -> Result<Listing> {
        let Target { file, symbol } = found.target;
        if self.route_names.get(found.target).is_none() {
            return Listing::signed_of(sources, found.target);
        }
        Ok(Listing::new(self.view.path(file), facts_of(self.view, file)?, symbol)
            .called(found.name))
    }
}

impl Answer for Search<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.symbols, "symbol");
            let signatures = page.take_details(shown.len(), "signature");

            page.row(format_args!("{} found", counted(self.total, "symbol")));
            self.warnings.write(page);
            if !self.suggestions.is_empty() {
                page.row(format_args!("near names: {}", self.suggestions.join(", ")));
            }
            for (index, symbol) in shown.iter().enumerate() {
                page.row(symbol.row(index < signatures));
            }

            let unlisted = self.total - self.symbols.len();
            if page.is_cut() {
                page.leave_out(unlisted, "symbol");
                page.cut("raise --budget, or narrow by --kind or --path");
            } else if unlisted > 0 {
                let remedy = "raise --limit, or narrow by --kind or --path";
                page.more(counted(unlisted, "symbol"), remedy);
            }
        })
    }

    fn is_negative(&self) -> bool {
        self.total == 0
    }
}
