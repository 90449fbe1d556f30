//! Choosing among several `impl` blocks by what a call passes and where it stands.

use super::hierarchy::{self, may_be_same, name_of, our_type};
use super::members;
use crate::facts::{Expr, Flags, Space, SymbolKind};
use crate::lang::rust::FOR_REFERENCE;
use crate::resolve::{Arguments, Def, Hit, Lookup, Query, Resolver, Site, Value, prefer};

pub fn refine<'a>(r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
    match by_first_argument(r, found, site).or_else(|| found) {
        Lookup::Several(twins) => {
            let is_foreign = |twin: &Lookup<'a>| match *twin {
                Lookup::Other(value) => !matches!(value, Value::Module(_)),
                _ => twin.hits().iter().any(|hit| !hit.def.is_ours()),
            };
            match twins.iter().filter(|twin| is_foreign(twin)).count() {
                0 => r.several(twins.iter().map(|&twin| among_blocks(r, twin, site))),
                // The build decides whether this is ours at all.
                foreign if foreign < twins.len() => Lookup::Unknown,
                _ => found,
            }
        }
        found => among_blocks(r, found, site),
    }
}

fn among_blocks<'a>(r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
    let Lookup::Symbols(hits) = found else { return found };
    let is_in_block = |hit: &Hit<'a>| {
        hit.def.parent().is_some_and(|holder| holder.kind() == SymbolKind::Extension)
    };
    if hits.iter().all(|hit| !hit.def.is_ours()) || !hits.iter().any(is_in_block) {
        return found;
    }
    if names_its_trait(site) {
        return declaration(r, hits).hits().first().map_or(found, |&hit| r.symbols([hit]));
    }

    let mut hits = hits.to_vec();
    if let Some(surrounding) = surrounding_trait(r, site, hits[0].def.name()) {
        prefer(&mut hits, |&hit| {
            trait_behind(r, hit).is_some_and(|found| hierarchy::is_same_trait(found, surrounding))
        });
        if is_derived(r, hits[0], surrounding) {
            return Lookup::Other(Value::Unknown);
        }
    }

    if let Some(arguments) = site.arguments {
        let fits: Vec<_> = hits.iter().map(|&hit| (hit, takes(r, hit, arguments))).collect();
        let best = fits.iter().map(|&(_, fit)| fit).max();
        match (best, may_have_unseen_blocks(r, &hits)) {
            (Some(Match::No), true) => return Lookup::Other(Value::Unknown),
            (Some(Match::Maybe), true) => return Lookup::Unknown,
            _ => {}
        }
        hits = fits.into_iter().filter(|&(_, fit)| Some(fit) == best).map(|(hit, _)| hit).collect();
    }

    // The block for a type comes before that for a reference to it.
    prefer(&mut hits, |hit| !hit.def.parent().is_some_and(|block| block.is(FOR_REFERENCE)));
    if hits.iter().all(|&hit| are_twins(r, hit, hits[0])) {
        r.symbols(hits)
    } else {
        declaration(r, &hits)
    }
}

/// Foreign code has implementations of its own traits for its own types, which we cannot see.
fn may_have_unseen_blocks<'a>(r: &Resolver<'a>, hits: &[Hit<'a>]) -> bool {
    let is_foreign = |value| our_type(value).is_none();
    hits[0].receiver.is_some_and(|&receiver| is_foreign(r.instance_or_same(receiver)))
        && hits.iter().all(|&hit| trait_behind(r, hit).is_some_and(is_foreign))
}

/// Whether a site is `<Type as Trait>::Item`, which is the trait's item whatever the type.
fn names_its_trait(site: Site<'_>) -> bool {
    let facts = site.file.facts;
    let Expr::Member { space: Space::Type, of, .. } = facts.expr(site.named) else { return false };
    let Expr::Named { value, .. } = facts.expr(of) else { return false };
    matches!(facts.expr(value), Expr::Tuple(pair) if !facts.list(pair).iter().any(|&part| matches!(facts.expr(part), Expr::This(_))))
}

/// `Trait::method(&value)` is a method call on `value`.
fn by_first_argument<'a>(r: &Resolver<'a>, found: Lookup<'a>, site: Site<'a>) -> Lookup<'a> {
    let (Expr::Member { name, of, .. }, Some(arguments)) =
        (site.file.facts.expr(site.named), site.arguments)
    else {
        return Lookup::Missing;
    };
    let viewed = match r.value(site.file, of) {
        Value::Type(&viewed @ Value::Object(def, _)) if def.kind() == SymbolKind::Trait => viewed,
        viewed @ Value::Foreign(path)
            if !path.is_instance && crate::lang::rust::is_capitalised(path.name) =>
        {
            viewed
        }
        _ => return Lookup::Missing,
    };
    if arguments.exprs.is_empty() || found.hits().iter().any(|hit| hit.def.is(Flags::STATIC)) {
        return Lookup::Missing;
    }
    let query = Query { name: site.file.facts.name(name), space: Space::Call, from: site.file };
    let receiver = r.aside(|| arguments.value(r, 0));
    let implemented = members::implementation(r, receiver, viewed, query);
    match implemented.hits() {
        [hit, ..] if !hit.def.is(Flags::STATIC) => {
            arguments.value(r, 0);
            implemented
        }
        _ if receiver == Value::Unknown
            && our_type(viewed).is_none()
            && has_implementations(r, viewed, query) =>
        {
            Lookup::Unknown
        }
        _ => Lookup::Missing,
    }
}

fn has_implementations<'a>(r: &Resolver<'a>, viewed: Value<'a>, query: Query<'a>) -> bool {
    let key = crate::facts::keys::inherits(name_of(viewed));
    r.posted(crate::facts::Posting::Key, &key, query.from).next().is_some()
}

fn trait_behind<'a>(r: &Resolver<'a>, hit: Hit<'a>) -> Option<Value<'a>> {
    let holder = hit.def.parent()?;
    if holder.kind() == SymbolKind::Trait {
        Some(Value::Object(holder, &[]))
    } else {
        hierarchy::trait_of(r, holder)
    }
}

/// The trait whose method of this name is being implemented around a site. In `fn fmt` of `Debug`,
/// `self.0.fmt(f)` is `Debug`'s.
fn surrounding_trait<'a>(r: &Resolver<'a>, site: Site<'a>, name: &str) -> Option<Value<'a>> {
    let is_method_call = match site.file.facts.expr(site.named) {
        Expr::Member { of, .. } => matches!(r.value(site.file, of), Value::Object(..)),
        _ => false,
    };
    hierarchy::trait_of(
        r,
        site.within.filter(|method| is_method_call && method.name() == name)?.parent()?,
    )
}

/// Whether a hit is another trait's, while its receiver derives the one that is wanted.
fn is_derived<'a>(r: &Resolver<'a>, hit: Hit<'a>, wanted: Value<'a>) -> bool {
    let derives = |&receiver| {
        hierarchy::given_traits(r, receiver)
            .into_iter()
            .any(|given| hierarchy::is_same_trait(given, wanted))
    };
    trait_behind(r, hit).is_some_and(|found| !hierarchy::is_same_trait(found, wanted))
        && hit.receiver.is_some_and(derives)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    No,
    Maybe,
    Yes,
}

/// Whether the arguments have the types that tell one `impl` of a generic trait from the others.
fn takes<'a>(r: &Resolver<'a>, hit: Hit<'a>, arguments: Arguments<'a>) -> Match {
    if hit.passed_parameters().len() != arguments.exprs.len() {
        return Match::No;
    }
    let telling = trait_behind(r, hit).map_or(&[][..], hierarchy::arguments_of);
    let each = hit.passed_parameters().iter().enumerate().filter_map(|(index, parameter)| {
        let declared = Some(r.value(hit.def.file, parameter.value))
            .filter(|declared| telling.contains(declared))?;
        Some(match arguments.value(r, index) {
            given if !may_be_same(declared, given) => Match::No,
            Value::Tuple(_) => Match::Yes,
            given if name_of(given).is_empty() || name_of(given) != name_of(declared) => {
                Match::Maybe
            }
            _ => Match::Yes,
        })
    });
    each.min().unwrap_or(Match::Yes)
}

/// Whether only `cfg` can choose between two items, since their blocks have the same header.
fn are_twins<'a>(r: &Resolver<'a>, one: Hit<'a>, other: Hit<'a>) -> bool {
    let (Some(mine), Some(theirs)) = (one.def.parent(), other.def.parent()) else { return false };
    let same_trait = match (trait_behind(r, one), trait_behind(r, other)) {
        (Some(one), Some(other)) => name_of(one) == name_of(other) && may_be_same(one, other),
        (one, other) => one == other,
    };
    mine == theirs || same_trait && may_be_same(r.this(mine), r.this(theirs))
}

/// The item of the one trait that all of these implement.
fn declaration<'a>(r: &Resolver<'a>, hits: &[Hit<'a>]) -> Lookup<'a> {
    let declared = |&hit: &Hit<'a>| trait_behind(r, hit).and_then(our_type);
    let only =
        declared(&hits[0]).filter(|&first| hits.iter().all(|hit| declared(hit) == Some(first)));
    let query = Query { name: hits[0].def.name(), space: Space::Any, from: hits[0].def.file };
    let items =
        only.and_then(Def::members).into_iter().flat_map(|members| r.defined_in(members, query));
    r.symbols(items.map(Hit::from)).or_else(|| Lookup::Unknown)
}
