//! Steps along the call graph, which the resolver gives only as references.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts_of;
use super::rank::{Standing, standing};
use crate::error::Result;
use crate::facts::{Expr, Facts, Flags, Reference, Role, SymbolKind};
use crate::index::View;
use crate::resolve::{self, Confidence, FileId, Files, Meaning, Reach, Target, Use, Uses};

/// The uses of a symbol. A call through `super` is not dispatched, so it reaches no other override.
pub(super) fn uses_of(view: &View, target: Target, reach: Reach) -> Uses {
    let mut uses = resolve::uses(view, target, reach);
    let is_elsewhere = |(site, linked): &mut (Use, Target)| {
        *linked != target && view.facts(site.file).is_some_and(|facts| is_through_super(facts, site.reference))
    };
    let elsewhere: Vec<_> = uses.indirect.extract_if(.., is_elsewhere).collect();
    uses.others.extend(elsewhere);
    uses
}

fn is_through_super(facts: &Facts, reference: Reference) -> bool {
    matches!(named_by(facts, reference), Expr::Member { of, .. } if matches!(facts.expr(of), Expr::Super(_)))
}

/// The name or member that a reference spells, without the call around it.
pub(super) fn named_by(facts: &Facts, reference: Reference) -> Expr {
    match facts.expr(reference.expr) {
        Expr::Call { callee, .. } => facts.expr(callee),
        other => other,
    }
}

/// Whether the symbol, or the top level of the file, is test code.
pub(super) fn is_test(view: &View, target: Target) -> bool {
    standing(view.path(target.file)) == Standing::Test
        || view.facts(target.file).is_some_and(|facts| facts.symbol(target.symbol).is(Flags::TEST))
}

/// Whether it is a test itself, as opposed to a helper of tests.
pub(super) fn is_run_by_runner(view: &View, target: Target) -> bool {
    let Some(facts) = view.facts(target.file) else { return false };
    let symbol = facts.symbol(target.symbol);
    let is_named_so = facts.name(symbol.name).get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test"));
    is_test(view, target) && is_named_so
}

/// Lines whose calls are wanted, and the symbol that they are credited to.
pub(super) struct Body {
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
pub(super) struct Call {
    pub caller: Target,
    pub callee: Target,
    pub site: Use,
    /// What the site is linked to, if the callee is an override of that or its constructor.
    pub through: Option<Target>,
}

#[derive(Default)]
pub(super) struct Calls {
    /// In the order of the bodies, and of the source.
    pub decided: Vec<Call>,
    /// Each with its caller.
    pub undecided: Vec<(Target, Use)>,
}

/// Finds what bodies call, and remembers what each callee may dispatch to.
pub(super) struct Forward<'v> {
    view: &'v View,
    dispatch: FxHashMap<Target, Vec<Target>>,
}

impl<'v> Forward<'v> {
    pub fn new(view: &'v View) -> Self {
        Self { view, dispatch: FxHashMap::default() }
    }

    /// A function that is passed as a value counts as called, and so does a property that is read.
    pub fn calls(&mut self, bodies: &[Body]) -> Result<Calls> {
        let view = self.view;
        let by_file = bodies.par_chunk_by(|a, b| a.owner.file == b.owner.file);
        let found =
            by_file.map(|bodies| linked_calls(view, bodies[0].owner.file, bodies)).collect::<Result<Vec<_>>>()?;
        let callees = found.iter().flat_map(|calls| &calls.decided).map(|call| call.callee);
        let new: FxHashSet<_> = callees.filter(|callee| !self.dispatch.contains_key(callee)).collect();
        let dispatch = new.into_par_iter().map(|callee| Ok((callee, dispatch_of(view, callee)?)));
        self.dispatch.extend(dispatch.collect::<Result<Vec<_>>>()?);

        let mut all = Calls::default();
        for Calls { decided, undecided } in found {
            all.undecided.extend(undecided);
            for call in decided {
                all.decided.push(call);
                if !is_through_super(facts_of(view, call.site.file)?, call.site.reference) {
                    let reached = self.dispatch[&call.callee].iter();
                    all.decided.extend(reached.map(|&callee| Call { callee, through: Some(call.callee), ..call }));
                }
            }
        }
        Ok(all)
    }
}

fn linked_calls(view: &View, file: FileId, bodies: &[Body]) -> Result<Calls> {
    let may_call = |reference: &Reference| {
        !matches!(reference.role, Role::Import | Role::Type | Role::Inherit)
            && bodies.iter().any(|body| body.lines.contains(&reference.line))
    };
    let links = resolve::links(view, file, may_call);
    let mut calls = Calls::default();
    for body in bodies {
        for link in links.iter().filter(|link| body.lines.contains(&link.reference.line)) {
            let site = |confidence| Use { file, reference: link.reference, confidence };
            let is_call = !matches!(link.reference.role, Role::Read | Role::Write);
            match &link.meaning {
                Meaning::Linked { targets, confidence } => {
                    for &callee in targets {
                        let kind = facts_of(view, callee.file)?.symbol(callee.symbol).kind;
                        if is_call && kind != SymbolKind::Module || kind.is_callable() || kind == SymbolKind::Property {
                            calls.decided.push(Call {
                                caller: body.owner,
                                callee,
                                site: site(*confidence),
                                through: None,
                            });
                        }
                    }
                }
                Meaning::NameOnly if is_call => calls.undecided.push((body.owner, site(Confidence::NameOnly))),
                _ => {}
            }
        }
    }
    Ok(calls)
}

/// What else may run when `callee` is called: its overrides, or the constructor of a type.
fn dispatch_of(view: &View, callee: Target) -> Result<Vec<Target>> {
    let symbol = facts_of(view, callee.file)?.symbol(callee.symbol);
    let targets = |relatives: Vec<resolve::Relative>| relatives.into_iter().map(|relative| relative.target);
    if matches!(symbol.kind, SymbolKind::Method | SymbolKind::Property) {
        return Ok(targets(resolve::descendants(view, callee)).collect());
    }
    if !symbol.kind.is_nominal() {
        return Ok(Vec::new());
    }
    for owner in std::iter::once(callee).chain(targets(resolve::ancestors(view, callee).relatives)) {
        let facts = facts_of(view, owner.file)?;
        let members = facts.symbols().filter(|(_, member)| member.parent == owner.symbol && member.is_listed());
        let mut constructors: Vec<_> = members.filter(|(_, member)| member.kind == SymbolKind::Constructor).collect();
        if !constructors.is_empty() {
            // One that bears its type's name is chosen by the arguments, and the site is linked to it already.
            constructors
                .retain(|(_, member)| member.name != facts.symbol(owner.symbol).name && !member.is(Flags::BODILESS));
            return Ok(constructors.into_iter().map(|(symbol, _)| Target { symbol, ..owner }).collect());
        }
    }
    Ok(Vec::new())
}

/// The bodies that run when these symbols are called, grouped by file. Calling a type runs only its constructor.
pub(super) fn bodies_of(view: &View, callees: impl IntoIterator<Item = Target>) -> Result<Vec<Body>> {
    let mut bodies = Vec::new();
    for callee in callees {
        if !facts_of(view, callee.file)?.symbol(callee.symbol).kind.is_type() {
            bodies.push(Body::of(view, callee)?);
        }
    }
    bodies.sort_by_key(|body| (view.path(body.owner.file), body.owner.symbol));
    Ok(bodies)
}

pub(super) fn qualified_name(view: &View, target: Target) -> Result<String> {
    Ok(facts_of(view, target.file)?.qualified_name(target.symbol))
}
