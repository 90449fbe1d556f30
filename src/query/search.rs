//! Symbols by name, best match first.

use rayon::prelude::*;
use serde::Serialize;

use super::support::listing::Listing;
use super::support::matching::{Fit, Pattern};
use super::support::rank::standing;
use super::support::routes::{self, RouteNames};
use super::support::selector::{files_at, split_path};
use super::support::source::Sources;
use super::support::visible;
use super::support::warnings::Warnings;
use super::support::{Since, facts_of, require_files};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::{View, Workspace};
use crate::resolve::{FileId, Files, Target};

/// Fewer are searched sooner than another thread wakes.
const FILES_FOR_A_THREAD: usize = 16;

/// Stands for all names of a file, and sorts before any of them.
const WHOLE_FILE: &str = "";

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
    let (path, query) = split_path(request.query.trim());
    let query = query.replace("::", ".");
    let is_route = query.contains('/');
    let (owner, name) = query.rsplit_once('.').filter(|_| !is_route).unwrap_or(("", &query));
    let (owner, pattern) = (owner.to_lowercase(), Pattern::new(name));
    // The name of an event may hold dots.
    let whole = Pattern::new(&query);
    let mut chosen =
        path.or(request.path).map(|path| files_at(workspace, view, path)).transpose()?;
    if let (Some(files), Some(_), Some(also)) = (&mut chosen, path, request.path) {
        let also = files_at(workspace, view, also)?;
        files.retain(|file| also.binary_search_by_key(&file.0, |other| other.0).is_ok());
    }
    // Under a scope, to count the files that define a match would tell which names they hold.
    let chosen = chosen.or_else(|| (name.is_empty() || view.is_scoped()).then(|| view.files()));

    // One event is listed once, unless only some of the files that know it are searched.
    let path_is_free = path.or(request.path).is_none() && since.is_none();
    let route_names = chosen
        .as_ref()
        .map_or_else(|| RouteNames::all(view), |files| RouteNames::of(view, files).into());
    let fit_of_route = |name: &str, worst: Fit, scratch: &mut String| {
        whole
            .fit(name, worst, scratch)
            .or_else(|| (is_route && routes::contains(name, &query)).then_some(Fit::Substring))
    };
    let matches_in = |file: FileId, names: &[&str], worst: Fit| -> Result<Vec<_>> {
        let (path, facts, mut scratch) = (view.path(file), facts_of(view, file)?, String::new());
        let standing = standing(path);
        let symbols: Vec<_> = match names {
            [WHOLE_FILE, ..] => facts.symbols().collect(),
            _ => names
                .iter()
                .filter_map(|name| facts.find_name(name))
                .flat_map(|name| facts.symbols_named(name))
                .collect(),
        };
        let listed = symbols.into_iter().filter(|(_, symbol)| {
            symbol.is_listed() && request.kind.is_none_or(|kind| kind == symbol.kind.label())
        });
        let changed = listed.filter(|&(symbol, _)| {
            since.is_none_or(|since| since.has_symbol(Target { file, symbol }))
        });
        let matches = changed.filter_map(|(id, symbol)| {
            let target = Target { file, symbol: id };
            let (fit, found) = match route_names.get(target) {
                Some(names) => names
                    .iter()
                    .filter_map(|name| {
                        Some((fit_of_route(name, worst, &mut scratch)?, name.as_str()))
                    })
                    .min()?,
                None => {
                    let (found, pattern) = (
                        facts.name(symbol.name),
                        if symbol.is_named_by_string() { &whole } else { &pattern },
                    );
                    (pattern.fit(found, worst, &mut scratch)?, found)
                }
            };
            if symbol.is_named_channel()
                && path_is_free
                && visible::variants(view, target)[0] != target
            {
                return None;
            }
            let is_other_owner = if owner.is_empty() || symbol.is_named_by_string() {
                false
            } else {
                let qualifier = facts.qualified_name(symbol.parent.some()?).to_lowercase();
                qualifier.contains(&owner).then_some(qualifier != owner)?
            };
            let length = if name.is_empty() { 0 } else { found.len() };
            let is_minor = facts.is_local(id) || symbol.is_named_by_string() && !is_route;
            let rank =
                (fit, is_other_owner, standing, is_minor, symbol.kind.is_data(), length, path, id);
            Some((rank, target, found))
        });
        Ok(matches.collect())
    };
    let matches_down_to = |worst: Fit| -> Result<Vec<_>> {
        let (mut places, mut scratch) = (Vec::new(), String::new());
        if let Some(files) = &chosen {
            places.extend(files.iter().map(|&file| (WHOLE_FILE, file)));
        } else {
            let patterns = if owner.is_empty() { &[&pattern][..] } else { &[&pattern, &whole] };
            places = view.defined(&pattern.clue(worst).or(whole.clue(worst)), |name, scratch| {
                patterns.iter().any(|pattern| pattern.fit(name, worst, scratch).is_some())
            });
            let routed =
                route_names.files_with(|name| fit_of_route(name, worst, &mut scratch).is_some());
            places.extend(routed.map(|file| (WHOLE_FILE, file)));
        }
        places.retain(|&(_, file)| since.is_none_or(|since| since.has_file(file)));
        places.sort_unstable_by_key(|&(name, file)| (file.0, name));
        let files: Vec<_> = places.chunk_by(|a, b| a.1 == b.1).collect();
        let found = files.par_iter().with_min_len(FILES_FOR_A_THREAD).map(|places| {
            matches_in(
                places[0].1,
                &places.iter().map(|&(name, _)| name).collect::<Vec<_>>(),
                worst,
            )
        });
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    };
    // A query that spells a name is no abbreviation.
    let mut matches = matches_down_to(Fit::Substring)?;
    if matches.iter().all(|&((fit, ..), ..)| fit > Fit::Respelled) {
        matches = matches_down_to(Fit::Initials)?;
    }
    let shown = request.limit.min(request.budget.most_lines()).min(matches.len());
    if shown < matches.len() {
        matches.select_nth_unstable_by_key(shown, |&(rank, ..)| rank);
    }
    matches[..shown].sort_unstable_by_key(|&(rank, ..)| rank);

    let best = matches[..shown].iter();
    let mut sources = Sources::new(view);
    let mut warnings = Warnings::default();
    warnings.rest_on_files(view, best.clone().map(|(_, target, _)| target.file));
    let mut suggestions = Vec::new();
    if matches.is_empty() && since.is_none() {
        suggestions = pattern.nearest_in(view);
        if let broken @ 1.. = view.problems().len() {
            warnings.add(format!(
                "{} could not be read in full; see `status`",
                counted(broken, "file")
            ));
        }
    }
    let listing = |&(_, target, name): &(_, Target, &str)| match route_names.get(target) {
        Some(_) => {
            Ok(Listing::new(view.path(target.file), facts_of(view, target.file)?, target.symbol)
                .called(name))
        }
        None => Listing::signed_of(&mut sources, target),
    };
    let symbols = best.map(listing).collect::<Result<_>>()?;
    Ok(Search { total: matches.len(), symbols, suggestions, warnings })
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
