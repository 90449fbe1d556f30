//! What an edit of a symbol or of a region can affect, and what it rests on, by distance.

mod layout;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::audit::clones::clones_of;
use super::support::doubt::{Doubter, Doubts, Need};
use super::support::facts_of;
use super::support::graph::{
    Body, Forward, bodies_of, is_run_by_runner, is_test, qualified_name, uses_of,
};
use super::support::listing::Listing;
use super::support::rank::standing;
use super::support::selector::{Selector, Wanted, files_at, select};
use super::support::sites::{INTERACTIVE_REACH, warn_of_gaps};
use super::support::source::Sources;
use super::support::warnings::Warnings;
use crate::answer::Budget;
use crate::answer::page::{counted, path_word};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::{Error, Result};
use crate::facts::{Facts, Flags, Role, Symbol, SymbolId};
use crate::index::{View, Workspace};
use crate::resolve::{Confidence, Files, Target, Use};

/// At each distance, the callers of this many symbols are looked for. The answer counts the rest.
const MOST_FOLLOWED: usize = 60;
/// Lines either side of a direct call.
const CALLER_CONTEXT: u32 = 2;

pub struct Request<'a> {
    /// A symbol, or `path:START-END`.
    pub symbol: &'a str,
    pub depth: u32,
    /// Also follow sites where only the name matches.
    pub uncertain: bool,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct Impact<'v> {
    /// The lines that were asked about, unless they are one symbol's.
    region: Option<String>,
    /// What the edit touches.
    symbols: Vec<Listing>,
    depth: u32,
    callers: Vec<Reached<'v>>,
    /// The callers that are test code.
    tests: Vec<Reached<'v>>,
    callees: Vec<Reached<'v>>,
    /// For a region, the functions with the same shape as one that it touches.
    clones: Vec<Listing>,
    /// How many sites that may call a symbol on the way are undecided.
    uncertain: usize,
    /// Of the edited symbols.
    #[serde(flatten)]
    doubts: Doubts,
    /// The undecided calls of the edited lines, as `name (line)`.
    unresolved: Vec<String>,
    #[serde(skip)]
    follows_uncertain: bool,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Reached<'v> {
    path: &'v str,
    /// `None` for the top level of the file.
    symbol: Option<Listing>,
    distance: u32,
    /// The symbol that is one step nearer to the edit.
    via: Option<String>,
    /// Of the calls: a caller's are in itself, a callee's in `via`.
    lines: Vec<u32>,
    /// Of the least certain step on the way.
    confidence: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    source: Vec<Line>,
}

/// The first step by which a symbol was reached.
struct Step {
    symbol: Target,
    distance: u32,
    via: Target,
    through: Option<Target>,
    confidence: Confidence,
    lines: Vec<u32>,
}

/// A breadth-first walk in one direction.
#[derive(Default)]
struct Walk {
    steps: Vec<Step>,
    /// The position in `steps`, or `None` for what is edited.
    seen: FxHashMap<Target, Option<usize>>,
}

pub fn impact<'v>(
    workspace: &Workspace,
    view: &'v View,
    request: &Request<'_>,
) -> Result<Impact<'v>> {
    let (region, roots, body) = edited(workspace, view, request.symbol)?;
    let mut warnings = Warnings::default();
    warnings.rest_on_files(view, [body.owner.file]);
    let (callers, uncertain, doubts) = callers(view, &roots, request, &mut warnings)?;
    let (callees, unresolved) = callees(view, &roots, body, request.depth)?;
    warnings.rest_on_files(view, callers.iter().chain(&callees).map(|step| step.symbol.file));

    let (tests, callers): (Vec<_>, _) =
        callers.into_iter().partition(|step| is_test(view, step.symbol));
    let mut sources = Sources::new(view);
    let mut describe = |steps: Vec<Step>, context: Option<u32>| -> Result<Vec<_>> {
        let mut most_lines = request.budget.most_lines() / 2;
        steps
            .into_iter()
            .map(|step| step.describe(&mut sources, context, &mut most_lines))
            .collect()
    };
    let mut clones = Vec::new();
    for &root in roots.iter().filter(|_| region.is_some()) {
        let others = clones_of(view, root)?.into_iter().filter(|clone| !roots.contains(clone));
        clones.extend(others.map(|clone| Listing::of(view, clone)).collect::<Result<Vec<_>>>()?);
    }
    Ok(Impact {
        clones,
        region,
        symbols: roots.iter().map(|&root| Listing::of(view, root)).collect::<Result<_>>()?,
        depth: request.depth,
        callers: describe(callers, Some(CALLER_CONTEXT))?,
        tests: describe(tests, None)?,
        callees: describe(callees, None)?,
        uncertain,
        doubts,
        unresolved,
        follows_uncertain: request.uncertain,
        warnings,
    })
}

/// The region if `text` is one, the symbols that an edit touches, and the edited lines.
fn edited(
    workspace: &Workspace,
    view: &View,
    text: &str,
) -> Result<(Option<String>, Vec<Target>, Body)> {
    if let Selector { path: Some(path), wanted: Wanted::Range(start, end) } = Selector::parse(text)?
        && let [file] = files_at(workspace, view, path)?[..]
    {
        let (path, facts) = (view.path(file), facts_of(view, file)?);
        if start > facts.line_count() {
            return Err(Error::new(format!("{path} has no line {start}"))
                .hint(format!("it ends at line {}", facts.line_count())));
        }
        let spans_it =
            |symbol: &Symbol| (symbol.start_line.get(), symbol.end_line.get()) == (start, end);
        if !facts.symbols().any(|(_, symbol)| symbol.is_listed() && spans_it(symbol)) {
            let end = end.min(facts.line_count());
            let roots = touched(facts, start, end)
                .into_iter()
                .map(|symbol| Target { file, symbol })
                .collect();
            let body = Body { owner: Target { file, symbol: SymbolId::NONE }, lines: start..=end };
            return Ok((Some(format!("{path}:{start}-{end}")), roots, body));
        }
    }
    let target = select(workspace, view, text)?.target;
    Ok((None, vec![target], Body::of(view, target)?))
}

/// The symbols with lines in the range. A type counts for its header, or where none of its members does.
fn touched(facts: &Facts, start: u32, end: u32) -> Vec<SymbolId> {
    let overlaps = |symbol: &Symbol, last: u32| symbol.start_line.get() <= end && start <= last;
    let mut found: Vec<_> = facts.symbols().collect();
    found.retain(|&(id, symbol)| {
        symbol.is_listed()
            && !symbol.is(Flags::ASSIGNED)
            && overlaps(symbol, symbol.end_line.get())
            && !facts.is_confined(id)
    });
    let outer: FxHashSet<_> =
        found.iter().flat_map(|&(id, _)| facts.ancestors(id)).map(|(id, _)| id).collect();
    found.retain(|(id, symbol)| {
        !outer.contains(id) || overlaps(symbol, symbol.signature_end_line.get())
    });
    found.into_iter().map(|(id, _)| id).collect()
}

fn callers(
    view: &View,
    roots: &[Target],
    request: &Request<'_>,
    warnings: &mut Warnings,
) -> Result<(Vec<Step>, usize, Doubts)> {
    let (mut walk, mut frontier) = (Walk::from(roots), roots.to_vec());
    let (mut uncertain, mut doubts) = (FxHashSet::default(), Doubts::default());
    let doubter = Doubter::new(view, Need::Gaps(INTERACTIVE_REACH));

    for distance in 1..=request.depth {
        if frontier.len() > MOST_FOLLOWED {
            let (left, next) = (
                counted(frontier.len() - MOST_FOLLOWED, "symbol"),
                Listing::of(view, frontier[MOST_FOLLOWED])?,
            );
            warnings.add(format!(
                "the callers of {left} at distance {} were not looked for; see `impact {}` and so on",
                distance - 1,
                path_word(&next.selector)
            ));
            frontier.truncate(MOST_FOLLOWED);
        }
        let found: Vec<_> =
            frontier.par_iter().map(|&target| uses_of(view, target, INTERACTIVE_REACH)).collect();
        let mut sites = Vec::new();
        for (&via, uses) in frontier.iter().zip(&found) {
            if distance == 1 || uses.files_left > 0 {
                warn_of_gaps(warnings, view, via, uses)?;
            }
            if distance == 1 {
                let name = (roots.len() > 1).then(|| qualified_name(view, via)).transpose()?;
                doubts.add(doubter.doubts(via, uses)?, name.as_deref());
            }
            uncertain.extend(
                uses.uncertain
                    .iter()
                    .map(|site| (site.file, site.reference.line, site.reference.column)),
            );
            let undecided = uses.uncertain.iter().filter(|_| request.uncertain);
            sites.extend(uses.direct.iter().chain(undecided).map(|&site| (site, via, None)));
            sites.extend(uses.indirect.iter().map(|&(site, through)| {
                (site, via, Some(through).filter(|&through| through != via))
            }));
        }
        // Those who listen to an event on the way do not lead to it.
        sites.retain(|(site, ..)| {
            site.reference.role != Role::Import
                && (distance == 1 || site.reference.role != Role::Listen)
        });
        let caller = |site: Use| Target { file: site.file, symbol: site.reference.within };
        frontier = walk.advance(
            view,
            distance,
            sites.into_iter().map(|(site, via, through)| (caller(site), site, via, through)),
        );
        // Nothing calls the top level of a file, and only a runner calls a test. Its helpers do have callers.
        frontier
            .retain(|&caller| caller.symbol.some().is_some() && !is_run_by_runner(view, caller));
        if frontier.is_empty() {
            break;
        }
    }
    Ok((walk.steps, uncertain.len(), doubts))
}

fn callees(
    view: &View,
    roots: &[Target],
    body: Body,
    depth: u32,
) -> Result<(Vec<Step>, Vec<String>)> {
    let facts = facts_of(view, body.owner.file)?;
    let (mut walk, mut forward, mut unresolved) =
        (Walk::from(roots), Forward::new(view), Vec::new());
    let mut bodies = vec![body];
    for distance in 1..=depth {
        let calls = forward.calls(&bodies)?;
        if distance == 1 {
            let mut names = FxHashSet::default();
            let first_uses = calls
                .undecided
                .iter()
                .map(|(_, site)| site.reference)
                .filter(|call| names.insert(call.name));
            unresolved.extend(
                first_uses.map(|call| format!("{} ({})", facts.name(call.name), call.line)),
            );
        }
        let sites = calls
            .decided
            .into_iter()
            .map(|call| (call.callee, call.site, call.caller, call.through));
        bodies = bodies_of(view, walk.advance(view, distance, sites))?;
        if bodies.is_empty() {
            break;
        }
    }
    Ok((walk.steps, unresolved))
}

impl Walk {
    fn from(roots: &[Target]) -> Self {
        Self { steps: Vec::new(), seen: roots.iter().map(|&root| (root, None)).collect() }
    }

    /// Takes each site with the symbol that it leads to, the one that it leads from and what it is
    /// linked to. Returns the symbols that are new, the most relevant first.
    fn advance(
        &mut self,
        view: &View,
        distance: u32,
        sites: impl Iterator<Item = (Target, Use, Target, Option<Target>)>,
    ) -> Vec<Target> {
        let so_far = |via| {
            self.seen
                .get(&via)
                .copied()
                .flatten()
                .map_or(Confidence::Exact, |step| self.steps[step].confidence)
        };
        let step = |(symbol, site, via, through): (Target, Use, Target, Option<Target>)| {
            let confidence = site.confidence.max(so_far(via));
            Step { symbol, distance, via, through, confidence, lines: vec![site.reference.line] }
        };
        let mut steps: Vec<_> =
            sites.filter(|(symbol, ..)| !self.seen.contains_key(symbol)).map(step).collect();
        steps.sort_by_cached_key(|step| {
            let path = view.path(step.symbol.file);
            (
                step.confidence == Confidence::NameOnly,
                standing(path),
                path,
                step.symbol.symbol,
                step.confidence,
                step.through.is_some(),
            )
        });
        let first = self.steps.len();
        for step in steps {
            match self.seen.get(&step.symbol).copied().flatten().map(|known| &mut self.steps[known])
            {
                Some(known)
                    if known.via == step.via
                        && step.confidence <= known.confidence.max(Confidence::Guessed) =>
                {
                    known.lines.extend(step.lines);
                }
                Some(_) => {}
                None => {
                    self.seen.insert(step.symbol, Some(self.steps.len()));
                    self.steps.push(step);
                }
            }
        }
        self.steps[first..].iter().map(|step| step.symbol).collect()
    }
}

impl Step {
    /// With `context`, the calls are in the symbol's own file, and their source is read while `most_lines` lasts.
    fn describe<'v>(
        mut self,
        sources: &mut Sources<'v>,
        context: Option<u32>,
        most_lines: &mut usize,
    ) -> Result<Reached<'v>> {
        let view = sources.view;
        self.lines.sort_unstable();
        self.lines.dedup();
        let mut source: Vec<Line> = Vec::new();
        if let Some(context) = context.filter(|_| *most_lines > 0) {
            let (context, file) =
                (if self.distance == 1 { context } else { 0 }, sources.get(self.symbol.file)?);
            for line in &self.lines {
                let start =
                    line.saturating_sub(context).max(source.last().map_or(0, |last| last.line + 1));
                source.extend(
                    file.lines(start..=line + context, CONTEXT_WIDTH)
                        .filter(|line| !line.text.trim().is_empty()),
                );
            }
            *most_lines = most_lines.saturating_sub(source.len());
        }
        let name = |target: Option<Target>| {
            target
                .filter(|target| target.symbol.some().is_some())
                .map(|target| qualified_name(view, target))
        };
        Ok(Reached {
            path: view.path(self.symbol.file),
            symbol: self
                .symbol
                .symbol
                .some()
                .map(|_| Listing::of(view, self.symbol))
                .transpose()?,
            distance: self.distance,
            via: name(Some(self.via)).transpose()?,
            lines: self.lines,
            confidence: self.confidence.label(),
            through: name(self.through).transpose()?,
            source,
        })
    }
}
