//! Steps along the call graph, which the resolver gives only as references.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rank::{Standing, standing};
use super::routes::RouteNames;
use super::{facts_of, triggers, visible};
use crate::error::Result;
use crate::facts::{Expr, Facts, Flags, NameId, Reference, Role, SymbolId, SymbolKind};
use crate::index::{View, WITHHELD, Withheld};
use crate::resolve::{
    self, Confidence, FileId, Files, Link, Meaning, Reach, Searches, Target, Use, Uses,
};

/// The uses of a symbol, each once.
pub fn uses_of(shown: &View, target: Target, reach: Reach) -> Uses {
    let mut uses = sites_of(shown, target, reach);
    for sites in [&mut uses.direct, &mut uses.uncertain] {
        let closers = sites.extract_if(.., |site| site.reference.role == Role::Close);
        uses.closers.extend(closers);
    }
    uses
}

/// The same with closing tags. A call through `super` is not dispatched, so it reaches no other override.
pub fn sites_of(shown: &View, target: Target, reach: Reach) -> Uses {
    sites_among(&Searches::default(), shown, target, reach)
}

/// The same, as one of many searches.
pub fn sites_among(searches: &Searches, shown: &View, target: Target, reach: Reach) -> Uses {
    let view = shown.unscoped();
    let mut uses = searches.uses(view, target, reach);
    let is_elsewhere = |(site, linked): &mut (Use, Target)| {
        *linked != target
            && view.facts(site.file).is_some_and(|facts| is_through_super(facts, site.reference))
    };
    let elsewhere: Vec<_> = uses.indirect.extract_if(.., is_elsewhere).collect();
    uses.others.extend(elsewhere);
    triggers::add_triggers(view, target, &mut uses);
    visible::withhold_uses(shown, target, &mut uses);
    uses
}

/// Whether a use lies in the symbol's own body, so that a deletion takes it along.
pub fn is_recursion(facts: &Facts, target: Target, site: &Use) -> bool {
    site.file == target.file
        && lies_within(facts, target.symbol, site.reference.within, site.reference.line)
}

/// Whether a reference on `line` that stands `within` one symbol is part of `outer`. Other code may share its first
/// and its last line.
pub fn lies_within(facts: &Facts, outer: SymbolId, within: SymbolId, line: u32) -> bool {
    let symbol = facts.symbol(outer);
    let is_on_inner_line = !symbol.is(Flags::ASSIGNED)
        && symbol.start_line.get() < line
        && line < symbol.end_line.get();
    within == outer
        || is_on_inner_line
        || facts.ancestors(within).any(|(around, _)| around == outer)
}

pub fn is_through_super(facts: &Facts, reference: Reference) -> bool {
    matches!(named_by(facts, reference), Expr::Member { of, .. } if matches!(facts.expr(of), Expr::Super(_)))
}

/// The name or member that a reference spells, without the call around it.
pub fn named_by(facts: &Facts, reference: Reference) -> Expr {
    match facts.expr(reference.expr) {
        Expr::Call { callee, .. } => facts.expr(callee),
        other => other,
    }
}

/// Whether the symbol, or the top level of the file, is test code.
pub fn is_test(view: &View, target: Target) -> bool {
    standing(view.path(target.file)) == Standing::Test
        || view.facts(target.file).is_some_and(|facts| facts.symbol(target.symbol).is(Flags::TEST))
}

/// Whether it is a test itself, as opposed to a helper of tests.
pub fn is_run_by_runner(view: &View, target: Target) -> bool {
    let Some(facts) = view.facts(target.file) else { return false };
    let symbol = facts.symbol(target.symbol);
    let is_named_so =
        facts.name(symbol.name).get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test"));
    symbol.kind == SymbolKind::Test || is_test(view, target) && is_named_so
}

/// Lines whose calls are wanted, and the symbol that they are credited to.
pub struct Body {
    pub owner: Target,
    pub lines: RangeInclusive<u32>,
}

impl Body {
    pub fn of(view: &View, owner: Target) -> Result<Self> {
        let symbol = facts_of(view, owner.file)?.symbol(owner.symbol);
        Ok(Self { owner, lines: symbol.start_line.get()..=symbol.end_line.get() })
    }
}

#[derive(Clone, Copy)]
pub struct Call {
    pub caller: Target,
    pub callee: Target,
    pub site: Use,
    /// What the site is linked to, if the callee is an override of that or its constructor.
    pub through: Option<Target>,
}

#[derive(Default)]
pub struct Calls {
    /// In the order of the bodies, and of the source.
    pub decided: Vec<Call>,
    /// Each with its caller.
    pub undecided: Vec<(Target, Use)>,
}

/// Finds what bodies call, and remembers what each callee may dispatch to.
pub struct Forward<'v> {
    view: &'v View,
    dispatch: FxHashMap<Target, Vec<Target>>,
}

impl<'v> Forward<'v> {
    pub fn new(view: &'v View) -> Self {
        Self { view, dispatch: FxHashMap::default() }
    }

    /// A function that is passed as a value counts as called, unlike one that is only compared. So does a property
    /// that is read.
    pub fn calls(&mut self, bodies: &[Body]) -> Result<Calls> {
        let view = self.view.unscoped();
        let by_file = bodies.par_chunk_by(|a, b| a.owner.file == b.owner.file);
        let mut found =
            by_file.map(|bodies| calls_in_bodies(view, bodies)).collect::<Result<Vec<_>>>()?;
        for body in bodies {
            found.push(triggered_calls(view, body.owner)?);
        }
        let callees = found.iter().flat_map(|calls| &calls.decided).map(|call| call.callee);
        let new: FxHashSet<_> =
            callees.filter(|callee| !self.dispatch.contains_key(callee)).collect();
        let dispatch = new.into_par_iter().map(|callee| Ok((callee, dispatch_of(view, callee)?)));
        self.dispatch.extend(dispatch.collect::<Result<Vec<_>>>()?);

        let mut all = Calls::default();
        for Calls { decided, undecided } in found {
            all.undecided.extend(undecided);
            for call in decided {
                all.decided.push(call);
                if !is_through_super(facts_of(view, call.site.file)?, call.site.reference) {
                    let reached = self.dispatch[&call.callee].iter();
                    all.decided.extend(reached.map(|&callee| Call {
                        callee,
                        through: Some(call.callee),
                        ..call
                    }));
                }
            }
        }
        Ok(all.shown_in(self.view))
    }
}

fn may_call(reference: &Reference) -> bool {
    // A framework that is given a class makes its objects.
    !matches!(
        reference.role,
        Role::Import | Role::Type | Role::Inherit | Role::Listen | Role::Close
    ) || reference.role == Role::Type && reference.origin != NameId::NONE
}

/// The bodies are those of one file.
fn calls_in_bodies(view: &View, bodies: &[Body]) -> Result<Calls> {
    let file = bodies[0].owner.file;
    let facts = facts_of(view, file)?;
    let is_wanted = |reference: &Reference| {
        may_call(reference) && bodies.iter().any(|body| body.lines.contains(&reference.line))
    };
    let links = resolve::links(view, file, is_wanted);
    let mut calls = Calls::default();
    for body in
        bodies.iter().filter(|body| facts.symbol(body.owner.symbol).kind != SymbolKind::Event)
    {
        // The way from a decorator to the function below it is no call by that function.
        let is_way_in = |link: &Link| {
            link.reference.role == Role::Implicit
                && facts.expr(link.reference.expr) == Expr::Symbol(body.owner.symbol)
        };
        // Several routes may share a line.
        let is_of_twin = |link: &Link| {
            let is_route = |symbol| facts.symbol(symbol).kind == SymbolKind::Route;
            link.reference.within != body.owner.symbol
                && is_route(body.owner.symbol)
                && link.reference.role == Role::Implicit
                && is_route(link.reference.within)
        };
        for link in links.iter().filter(|link| {
            body.lines.contains(&link.reference.line) && !is_way_in(link) && !is_of_twin(link)
        }) {
            calls.add(view, body.owner, file, link)?;
        }
    }
    Ok(calls)
}

/// What an event or a route runs outside its own lines.
fn triggered_calls(view: &View, caller: Target) -> Result<Calls> {
    let (triggered, mut calls) = (triggers::triggered(view, caller)?, Calls::default());
    for (file, span) in triggered.code {
        for link in
            resolve::links(view, file, |reference| may_call(reference) && span.holds(reference))
        {
            calls.add(view, caller, file, &link)?;
        }
    }
    for site in triggered.waiting {
        let callee = site.reference.within.some().map(|symbol| Target { file: site.file, symbol });
        calls.decided.extend(callee.map(|callee| Call { caller, callee, site, through: None }));
    }
    Ok(calls)
}

impl Calls {
    fn shown_in(mut self, view: &View) -> Self {
        if view.is_scoped() {
            self.undecided.retain(|(_, site)| view.admits(site.file));
            self.decided.retain(|call| {
                view.admits(call.site.file)
                    && visible::admits(view, call.callee, Withheld::Definitions)
            });
            self.decided.iter_mut().for_each(|call| {
                call.through = call.through.filter(|&through| view.shows(through))
            });
        }
        self
    }

    fn add(&mut self, view: &View, caller: Target, file: FileId, link: &Link) -> Result<()> {
        let site = |confidence| Use { file, reference: link.reference, confidence };
        let is_call =
            !matches!(link.reference.role, Role::Read | Role::Write | Role::Listen | Role::Type);
        match &link.meaning {
            Meaning::Linked { targets, confidence } => {
                for &callee in targets {
                    let kind = facts_of(view, callee.file)?.symbol(callee.symbol).kind;
                    let is_made = link.reference.origin != NameId::NONE
                        && (kind.is_nominal()
                            || link.reference.role == Role::Type && kind.is_data());
                    if is_call && kind != SymbolKind::Module
                        || kind.is_callable() && !link.reference.is_compared
                        || kind == SymbolKind::Property
                        || is_made
                    {
                        self.decided.push(Call {
                            caller,
                            callee,
                            site: site(*confidence),
                            through: None,
                        });
                    }
                }
            }
            Meaning::NameOnly if is_call => {
                self.undecided.push((caller, site(Confidence::NameOnly)))
            }
            _ => {}
        }
        Ok(())
    }
}

/// What else may run when `callee` is called: its overrides, or the constructor of a type.
pub fn dispatch_of(view: &View, callee: Target) -> Result<Vec<Target>> {
    let symbol = facts_of(view, callee.file)?.symbol(callee.symbol);
    let targets =
        |relatives: Vec<resolve::Relative>| relatives.into_iter().map(|relative| relative.target);
    if matches!(symbol.kind, SymbolKind::Method | SymbolKind::Property) {
        return Ok(targets(visible::descendants(view, callee)).collect());
    }
    if !symbol.kind.is_nominal() {
        return Ok(Vec::new());
    }
    for owner in std::iter::once(callee).chain(targets(visible::ancestors(view, callee).relatives))
    {
        let facts = facts_of(view, owner.file)?;
        let members = facts
            .symbols()
            .filter(|(_, member)| member.parent == owner.symbol && member.is_listed());
        let mut constructors: Vec<_> =
            members.filter(|(_, member)| member.kind == SymbolKind::Constructor).collect();
        if !constructors.is_empty() {
            // One that bears its type's name is chosen by the arguments, and the site is linked to it already.
            constructors.retain(|(_, member)| {
                member.name != facts.symbol(owner.symbol).name && !member.is(Flags::BODILESS)
            });
            return Ok(constructors
                .into_iter()
                .map(|(symbol, _)| Target { symbol, ..owner })
                .collect());
        }
    }
    Ok(Vec::new())
}

/// The bodies that run when these symbols are called, grouped by file. Calling a type runs only its constructor.
pub fn bodies_of(view: &View, callees: impl IntoIterator<Item = Target>) -> Result<Vec<Body>> {
    let mut bodies = Vec::new();
    for callee in callees {
        if !facts_of(view, callee.file)?.symbol(callee.symbol).kind.is_type() {
            bodies.push(Body::of(view, callee)?);
        }
    }
    bodies.sort_by_key(|body| (view.path(body.owner.file), body.owner.symbol));
    Ok(bodies)
}

/// For a route, this is the first of its full names.
pub fn qualified_name(view: &View, target: Target) -> Result<String> {
    if !view.shows(target) {
        return Ok(WITHHELD.to_owned());
    }
    let facts = facts_of(view, target.file)?;
    let is_route = facts.symbol(target.symbol).kind == SymbolKind::Route;
    let full = is_route
        .then(|| RouteNames::in_file(view, target.file).get(target)?.first().cloned())
        .flatten();
    Ok(full.unwrap_or_else(|| facts.qualified_name(target.symbol)))
}

pub fn stored_name(view: &View, target: Target) -> &str {
    view.facts(target.file).map_or("", |facts| facts.name(facts.symbol(target.symbol).name))
}
