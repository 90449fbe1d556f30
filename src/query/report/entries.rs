//! The ways into the product: programs, routes, autoloads and events.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::error::Result;
use crate::facts::{Role, keys};
use crate::query::support::facts_of;
use crate::query::support::listing::Listing;
use crate::query::support::visible;
use crate::query::support::whole::{Region, Whole};
use crate::resolve::{Files, Target};

#[derive(Serialize)]
pub(super) struct Entries {
    /// The paths of the files that start a program.
    pub entry_points: Vec<String>,
    /// Sorted by path.
    pub routes: Vec<Listing>,
    /// Each as `Name=path`.
    pub autoloads: Vec<String>,
    /// The busiest first.
    pub events: Vec<Event>,
}

#[derive(Serialize)]
pub(super) struct Event {
    #[serde(flatten)]
    pub symbol: Listing,
    pub emitters: usize,
    pub listeners: usize,
}

impl Entries {
    pub fn new(whole: &Whole<'_>, region: &Region) -> Result<Self> {
        let view = whole.view;
        let mut entry_points = Vec::new();
        for &file in &region.product {
            if view.is_readable(file) && facts_of(view, file)?.starts_program() {
                entry_points.push(view.path(file).to_owned());
            }
        }
        let mut routes = Vec::new();
        for route in visible::routes(view, &region.product) {
            let (path, facts) = (view.path(route.target.file), facts_of(view, route.target.file)?);
            routes.extend(
                route
                    .names
                    .iter()
                    .map(|name| Listing::new(path, facts, route.target.symbol).called(name)),
            );
        }
        routes.sort_by_cached_key(|route| {
            route.name.split_once(' ').map(|(method, path)| (path.to_owned(), method.to_owned()))
        });
        let mut autoloads = Vec::new();
        for manifest in
            view.under(&region.path).into_iter().filter(|&file| view.dialect(file).is_manifest())
        {
            autoloads
                .extend(facts_of(view, manifest)?.values_of(keys::AUTOLOAD).map(str::to_owned));
        }
        Ok(Self { entry_points, routes, autoloads, events: events(whole, region)? })
    }
}

fn events(whole: &Whole<'_>, region: &Region) -> Result<Vec<Event>> {
    let mut counts: FxHashMap<Target, [usize; 2]> = FxHashMap::default();
    for edge in whole.edges.iter().filter(|edge| {
        matches!(edge.role, Role::Emit | Role::Listen) && region.has_product(whole.view, edge.from)
    }) {
        counts.entry(edge.to).or_default()[usize::from(edge.role == Role::Listen)] += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    // One that nothing here emits is most often the platform's.
    ranked.sort_by_key(|&(event, [emitters, listeners])| {
        (emitters == 0, Reverse(emitters + listeners), event.file.0, event.symbol)
    });
    let event = |(event, [emitters, listeners]): (Target, [usize; 2])| {
        Ok(Event { symbol: Listing::of(whole.view, event)?, emitters, listeners })
    };
    ranked.into_iter().map(event).collect()
}
