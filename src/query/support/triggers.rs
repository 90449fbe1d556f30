//! The steps of the call graph that no call makes: from an event to its listeners, and from a route to its middleware.

use super::facts_of;
use crate::error::Result;
use crate::facts::{NameId, Reference, RegistrationKind, Role, Span, SymbolKind};
use crate::index::View;
use crate::resolve::{self, Confidence, FileId, Files, Meaning, Reach, Target, Use, Uses};

/// What runs when an event is emitted or a route is requested, beside the route's own lines.
#[derive(Default)]
pub struct Triggered {
    pub code: Vec<(FileId, Span)>,
    /// Sites that wait for the event, so that the symbol around them goes on.
    pub waiting: Vec<Use>,
}

pub fn triggered(view: &View, target: Target) -> Result<Triggered> {
    let mut triggered = Triggered::default();
    match facts_of(view, target.file)?.symbol(target.symbol).kind {
        SymbolKind::Route => {
            let route = resolve::routes(view, &[target.file])
                .into_iter()
                .find(|route| route.target == target);
            triggered.code = route.map(|route| route.middleware).unwrap_or_default();
        }
        SymbolKind::Event => {
            for site in sites(view, target, Role::Listen) {
                let registrations = facts_of(view, site.file)?.registrations().iter();
                let mut own = registrations
                    .filter(|registration| {
                        registration.kind == RegistrationKind::Subscription
                            && registration.subject == site.reference.expr
                    })
                    .peekable();
                triggered.waiting.extend(own.peek().is_none().then_some(site));
                let new: Vec<_> = own
                    .map(|registration| (site.file, registration.span))
                    .filter(|code| !triggered.code.contains(code))
                    .collect();
                triggered.code.extend(new);
            }
        }
        _ => {}
    }
    Ok(triggered)
}

fn sites(view: &View, event: Target, role: Role) -> impl Iterator<Item = Use> {
    resolve::uses(view, event, Reach::All)
        .direct
        .into_iter()
        .filter(move |site| site.reference.role == role)
}

/// Adds, as indirect uses, the emitters of the events that `target` listens to and the routes that it is middleware of.
pub fn add_triggers(view: &View, target: Target, uses: &mut Uses) {
    let runs =
        view.facts(target.file).is_some_and(|facts| !facts.symbol(target.symbol).kind.is_data());
    let (mut events, mut middleware) = (Vec::new(), Vec::new());
    for site in
        uses.direct.iter().chain(uses.indirect.iter().map(|(site, _)| site)).filter(|_| runs)
    {
        let registrations = view.facts(site.file).map_or(&[][..], |facts| facts.registrations());
        for registration in
            registrations.iter().filter(|registration| registration.span.holds(&site.reference))
        {
            match registration.kind {
                RegistrationKind::Subscription => {
                    let is_subject = |reference: &Reference| {
                        reference.origin != NameId::NONE && reference.expr == registration.subject
                    };
                    for link in resolve::links(view, site.file, is_subject)
                        .into_iter()
                        .filter(|link| link.reference.role == Role::Listen)
                        .take(1)
                    {
                        if let Meaning::Linked { targets, confidence } = link.meaning {
                            events.extend(
                                targets
                                    .into_iter()
                                    .map(|event| (event, confidence.max(site.confidence))),
                            );
                        }
                    }
                }
                RegistrationKind::Middleware
                | RegistrationKind::OrderedMiddleware
                | RegistrationKind::FolderMiddleware => {
                    middleware.push(((site.file, registration.span), *site))
                }
                _ => {}
            }
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    for (event, least) in events.into_iter().filter(|&(event, _)| seen.insert(event)) {
        let emitters = sites(view, event, Role::Emit)
            .map(|site| Use { confidence: site.confidence.max(least), ..site });
        uses.indirect.extend(emitters.map(|site| (site, event)));
    }
    if middleware.is_empty() {
        return;
    }
    for route in resolve::routes(view, &resolve::files_with_routes(view)) {
        let registered = middleware.iter().find(|(code, _)| route.middleware.contains(code));
        let use_by = |(_, site): &(_, Use)| request(view, route.target, site.confidence);
        uses.indirect.extend(registered.and_then(use_by).map(|site| (site, target)));
    }
}

/// The place of a route, as a site that uses something.
fn request(view: &View, route: Target, confidence: Confidence) -> Option<Use> {
    let facts = view.facts(route.file)?;
    let symbol = facts.symbol(route.symbol);
    let own = facts
        .references()
        .find(|reference| reference.within == route.symbol && reference.origin != NameId::NONE);
    let reference = Reference {
        is_compared: false,
        line: symbol.name_line.get(),
        column: symbol.name_column.get(),
        name: symbol.name,
        written_len: Some(0),
        role: Role::Implicit,
        expr: crate::facts::ExprId::UNKNOWN,
        within: route.symbol,
        origin: own.map_or(NameId::NONE, |own| own.origin),
    };
    Some(Use { file: route.file, reference, confidence })
}
