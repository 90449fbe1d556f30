//! The shortest chains of calls from one symbol to another.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::support::facts_of;
use super::support::graph::{Body, Call, Forward, bodies_of, is_test, qualified_name};
use super::support::listing::Listing;
use super::support::selector::select;
use super::support::sites::{Shown, Sites};
use super::support::source::Sources;
use super::support::warnings::Warnings;
use crate::answer::page::{Page, counted};
use crate::answer::{Answer, Budget};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::{Error, Result};
use crate::index::{View, Workspace};
use crate::resolve::{self, Confidence, Files, Target, Use};

/// More paths of the same length are only counted.
const MOST_PATHS: usize = 3;
const MOST_UNCERTAIN: usize = 5;

pub struct Request<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub depth: u32,
}

#[derive(Serialize)]
pub struct Flow<'v> {
    from: Listing,
    to: Listing,
    depth: u32,
    /// How many shortest paths there are, of which `paths` holds the surest.
    total: usize,
    paths: Vec<Vec<Hop<'v>>>,
    /// How many symbols the search reached, and how many of their calls it could not follow.
    reached: usize,
    undecided: usize,
    /// Whether the search ran out of depth rather than of symbols.
    depth_exhausted: bool,
    /// If there is no path, those undecided or guessed calls that may mean `to`.
    uncertain: Sites<'v>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Hop<'v> {
    /// Of the call.
    path: &'v str,
    line: u32,
    confidence: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<&'v str>,
    source: Vec<Line>,
    callee: Listing,
}

/// How a symbol is reached in the fewest steps.
struct Arrival {
    distance: u32,
    /// One for each caller.
    calls: Vec<Call>,
    paths: usize,
}

#[derive(Default)]
struct Search {
    arrivals: FxHashMap<Target, Arrival>,
    goals: Vec<Target>,
    undecided: Vec<Use>,
    /// The calls that were followed on a guess, and so may lead elsewhere.
    guessed: Vec<Use>,
    depth_exhausted: bool,
}

pub fn flow<'v>(workspace: &Workspace, view: &'v View, request: &Request<'_>) -> Result<Flow<'v>> {
    let (from, to) = (select(workspace, view, request.from)?, select(workspace, view, request.to)?);
    if to.variants.contains(&from.target) {
        return Err(Error::new("both selectors name the same symbol")
            .hint("`impact` lists what it calls and what calls it"));
    }
    let search = Search::run(view, from.target, &to.variants, request.depth)?;
    let (mut sources, mut warnings) = (Sources::new(view), Warnings::default());
    warnings.rest_on_files(view, [from.target.file, to.target.file]);
    let mut paths = Vec::new();
    for calls in search.paths() {
        warnings.rest_on_files(view, calls.iter().map(|call| call.site.file));
        paths.push(calls.iter().map(|call| Hop::new(&mut sources, call)).collect::<Result<_>>()?);
    }
    let goal = Listing::of(view, to.target)?;
    let doubtful = search.undecided.iter().chain(&search.guessed).filter(|_| paths.is_empty());
    let near_misses = doubtful
        .filter(|site| may_mean(view, site, &goal.name, &to.variants))
        .map(|&site| (site, None));
    let uncertain = Sites::new(&mut sources, from.target.file, near_misses, 0, MOST_UNCERTAIN)?;
    Ok(Flow {
        from: Listing::of(view, from.target)?,
        to: goal,
        depth: request.depth,
        total: search
            .goals
            .iter()
            .fold(0, |total, goal| search.arrivals[goal].paths.saturating_add(total)),
        paths,
        reached: search.arrivals.len() - 1,
        undecided: search.undecided.len(),
        depth_exhausted: search.depth_exhausted,
        uncertain,
        warnings,
    })
}

/// Whether a site spells the goal's name, or has it under another from an import that could not be followed.
fn may_mean(view: &View, site: &Use, name: &str, goals: &[Target]) -> bool {
    view.facts(site.file).is_some_and(|facts| facts.name(site.reference.name) == name)
        || resolve::possible_targets(view.unscoped(), &[(site.file, site.reference)])
            .iter()
            .any(|it| goals.contains(it))
}

impl Search {
    fn run(view: &View, start: Target, goals: &[Target], depth: u32) -> Result<Self> {
        // A test's subclass is no way from one piece of the product to another.
        let admits_tests = is_test(view, start) || is_test(view, goals[0]);
        let mut search = Self::default();
        search.arrivals.insert(start, Arrival { distance: 0, calls: Vec::new(), paths: 1 });
        let (mut forward, mut bodies) = (Forward::new(view), vec![Body::of(view, start)?]);
        for distance in 1..=depth {
            let mut calls = forward.calls(&bodies)?;
            search.undecided.extend(calls.undecided.iter().map(|&(_, site)| site));
            let sites =
                calls.decided.iter().filter(|call| call.through.is_none()).map(|call| call.site);
            let guessed = sites.filter(|site| site.confidence == Confidence::Guessed);
            search
                .guessed
                .extend(guessed.map(|site| Use { confidence: Confidence::NameOnly, ..site }));

            calls.decided.retain(|call| {
                admits_tests || call.through.is_none() || !is_test(view, call.callee)
            });
            calls.decided.sort_by_key(|call| (call.through.is_some(), call.site.confidence));
            let new: Vec<_> = calls
                .decided
                .into_iter()
                .filter_map(|call| search.arrive(call, distance))
                .collect();
            for &symbol in &new {
                let around = facts_of(view, symbol.file)?
                    .ancestors(symbol.symbol)
                    .filter(|(_, outer)| outer.kind.is_type());
                let mut owners = around.map(|(outer, _)| Target { symbol: outer, ..symbol });
                if goals.contains(&symbol) || owners.any(|owner| goals.contains(&owner)) {
                    search.goals.push(symbol);
                }
            }
            bodies = bodies_of(view, new)?;
            if !search.goals.is_empty() || bodies.is_empty() {
                return Ok(search);
            }
        }
        Ok(Self { depth_exhausted: true, ..search })
    }

    /// Returns the callee if it is met for the first time.
    fn arrive(&mut self, call: Call, distance: u32) -> Option<Target> {
        let paths = self.arrivals[&call.caller].paths;
        let arrival = self.arrivals.entry(call.callee).or_insert(Arrival {
            distance,
            calls: Vec::new(),
            paths: 0,
        });
        if arrival.distance < distance
            || arrival.calls.iter().any(|known| known.caller == call.caller)
        {
            return None;
        }
        arrival.calls.push(call);
        arrival.paths = arrival.paths.saturating_add(paths);
        (arrival.calls.len() == 1).then_some(call.callee)
    }

    fn paths(&self) -> Vec<Vec<Call>> {
        let mut paths: Vec<_> = self.goals.iter().map(|&goal| (goal, Vec::new())).collect();
        for _ in 0..self.goals.first().map_or(0, |goal| self.arrivals[goal].distance) {
            let longer = paths.iter().flat_map(|(first, rest): &(Target, Vec<Call>)| {
                self.arrivals[first]
                    .calls
                    .iter()
                    .map(move |&call| (call.caller, [&[call], &rest[..]].concat()))
            });
            paths = longer.take(MOST_PATHS).collect();
        }
        paths.into_iter().map(|(_, calls)| calls).collect()
    }
}

impl<'v> Hop<'v> {
    fn new(sources: &mut Sources<'v>, call: &Call) -> Result<Self> {
        let (view, line) = (sources.view, call.site.reference.line);
        Ok(Self {
            path: view.path(call.site.file),
            line,
            confidence: call.site.confidence.label(),
            through: call.through.map(|through| qualified_name(view, through)).transpose()?,
            origin: facts_of(view, call.site.file)?.origin(&call.site.reference),
            source: sources.get(call.site.file)?.lines(line..=line, CONTEXT_WIDTH).collect(),
            callee: Listing::of(view, call.callee)?,
        })
    }
}

impl Flow<'_> {
    fn write_paths(&self, page: &mut Page) {
        let (steps, all) = (self.paths[0].len(), self.paths.iter().map(Vec::len).sum::<usize>());
        let (first, first_sources) = (page.take_items(steps, "hop"), page.take(steps));
        let hops = first + page.take_items(all - steps, "hop");
        let sources = first_sources + page.take(all - steps);
        let (from, to) = (self.from.anchor(), self.to.anchor());
        page.row(format_args!(
            "{from} reaches {to} in {}, by {}",
            counted(steps, "call"),
            counted(self.total, "path")
        ));
        self.warnings.write(page);
        for (index, hop) in self.paths.iter().flatten().enumerate().take(hops) {
            if index % steps == 0 && self.total > 1 {
                page.section(format!("Path {}", index / steps + 1));
            }
            let through =
                hop.through.as_ref().map_or(String::new(), |name| format!(", through {name}"));
            let origin = hop.origin.map_or(String::new(), |origin| format!(", {origin}"));
            page.row(format_args!(
                "{}:{} -> {} ({}{origin}{through})",
                hop.path, hop.line, hop.callee.qualified_name, hop.confidence
            ));
            if index < sources {
                page.source(hop.path, &hop.source);
            }
        }

        if !page.is_cut() {
            page.leave_out_part("source", all - sources, "hop");
        }
        if self.total > self.paths.len() {
            page.more(
                counted(self.total - self.paths.len(), "path"),
                "ask for the flow to or from a symbol on the way",
            );
        }
    }

    fn write_miss(&self, page: &mut Page) {
        let anchors = page.take_items(self.uncertain.len(), "uncertain site");
        let sources = page.take(anchors);
        let within = if self.depth_exhausted {
            format!(" within --depth {}", self.depth)
        } else {
            String::new()
        };
        let (reached, undecided) =
            (counted(self.reached, "symbol"), counted(self.undecided, "call"));
        page.row(format_args!(
            "no resolved path{within} from {} to {}: reached {reached}, could not follow {undecided}",
            self.from.anchor(),
            self.to.anchor()
        ));
        self.warnings.write(page);
        page.section("Uncertain: reached calls where only the name matches");
        self.uncertain.write(page, Shown { anchors, sources });
    }
}

impl Answer for Flow<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            if self.paths.is_empty() { self.write_miss(page) } else { self.write_paths(page) }
        })
    }

    fn is_negative(&self) -> bool {
        self.paths.is_empty()
    }
}
