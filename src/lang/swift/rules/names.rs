//! What a bare name means.

use super::{Memo, hierarchy, members, modules};
use crate::facts::{Flags, FrameId, FrameKind, Posting, Space, SymbolKind};
use crate::lang::swift::{is_capitalized, keys};
use crate::resolve::*;

/// The modules of the platform by whose names code tells their declarations from its own.
const PLATFORM_MODULES: &str = "AVFoundation AppKit Combine CoreData CoreFoundation CoreGraphics CoreLocation CryptoKit \
    Darwin Dispatch Foundation FoundationEssentials Glibc MapKit Musl Network ObjectiveC Observation Security StoreKit \
    Swift SwiftData SwiftUI Testing UIKit WebKit WinSDK XCTest _Concurrency os";

pub fn simple<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    // A base that we cannot see into may hold any name, but what we can see comes first.
    let (mut unseen, mut is_static) = (None, false);
    for place in place.chain().filter(|place| place.kind() != FrameKind::File) {
        let found = match place.owner().filter(|_| place.kind() == FrameKind::Members) {
            None => {
                is_static |= place.owner().is_some_and(|owner| owner.is(Flags::STATIC));
                r.symbols(r.defined_in(place, query).map(Hit::from))
            }
            Some(holder) => {
                let own = hierarchy::own_value(r, holder);
                // From a nested type, no instance of the outer one is at hand.
                let receiver =
                    if std::mem::replace(&mut is_static, true) { r.type_of(own) } else { own };
                unseen.get_or_insert(receiver);
                members::declared(r, receiver, query)
            }
        };
        if found != Lookup::Missing {
            return found;
        }
    }
    global(r, query).or_else(|| {
        let is_module = query.name == "Swift"
            || query.name == modules::of(r, query.from).name
            || modules::imports(query.from).any(|(name, _)| name == query.name);
        match unseen {
            _ if is_module && query.space != Space::Call => {
                Lookup::Other(Value::Module(Module::Path(query.name)))
            }
            Some(receiver) if !is_capitalized(query.name) => r.member(receiver, query),
            _ => Lookup::Missing,
        }
        .or_else(|| unbound(r, query))
    })
}

/// A name that nothing in sight declares is the platform's, unless the module of a file was misjudged.
fn unbound<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let is_member = |def: Def<'a>| def.symbol().frame != FrameId::FILE;
    let mut namesakes = r.defs_named(query.name, query.from).peekable();
    if namesakes.peek().is_some() && namesakes.all(is_member) && is_capitalized(query.name) {
        Lookup::Other(r.foreign(query.name))
    } else {
        Lookup::Missing
    }
}

fn top_level<'a>(r: &Resolver<'a>, query: Query<'a>) -> impl Iterator<Item = Def<'a>> {
    r.posted(Posting::Key, &keys::top_level(query.name), query.from)
        .flat_map(move |file| r.defined_in(file.top(), query))
}

/// What the module of the asking file declares hides what it imports, and that hides the standard library.
pub fn global<'a>(r: &Resolver<'a>, query: Query<'a>) -> Lookup<'a> {
    let standard = || r.symbols(r.defined_in(r.prelude(query.from).top(), query).map(Hit::from));
    if query.from.is_stub() {
        return standard();
    }
    r.memo_inside(Memo::Global, Module::Path(""), query, || {
        let visible =
            top_level(r, query).filter(|&def| modules::is_global_visible(r, def, query.from));
        match nearest(r, visible.collect(), query.from) {
            Lookup::Symbols(ours) if ours[0].def.kind().is_callable() => {
                r.symbols(ours.iter().chain(standard().hits()).copied())
            }
            found => found.or_else(standard),
        }
    })
}

/// What follows the name of a module.
pub fn qualified<'a>(r: &Resolver<'a>, module: &'a str, query: Query<'a>) -> Lookup<'a> {
    let is_inside = |def: &Def<'a>| match modules::of(r, def.file).name {
        "" => def.file.path.split('/').any(|step| step == module),
        name => name == module,
    };
    // Only an Xcode project knows the name of a module that no manifest declares.
    let may_be_loose = || {
        !PLATFORM_MODULES.split(' ').any(|name| name == module)
            && top_level(r, query).any(|def| modules::of(r, def.file).name.is_empty())
    };
    nearest(r, top_level(r, query).filter(is_inside).collect(), query.from)
        .or_else(|| if may_be_loose() { Lookup::Unknown } else { Lookup::Missing })
        .or_else(|| global(r, Query { from: r.prelude(query.from), ..query }))
        .or_else(|| Lookup::Other(r.foreign(query.name)))
}

/// All the functions, or the one type or variable that `from` means.
fn nearest<'a>(r: &Resolver<'a>, mut defs: Vec<Def<'a>>, from: &'a Source<'a>) -> Lookup<'a> {
    let rank = |def: &Def<'a>| {
        (
            def.file == from,
            modules::is_same(r, def.file, from),
            paths::nearness(def.file.path, from.path),
        )
    };
    defs.sort_by_key(|def| std::cmp::Reverse(rank(def)));
    let Some(&best) = defs.first() else { return Lookup::Missing };
    if best.kind().is_callable() || best.kind() == SymbolKind::Macro {
        return r.symbols(defs.into_iter().filter(|def| def.kind() == best.kind()).map(Hit::from));
    }
    match defs.iter().find(|other| other.file != best.file) {
        Some(rival) if rank(rival) == rank(&best) && !is_twin(r, best, *rival) => {
            return Lookup::Unknown;
        }
        Some(rival) if best.file != from && rank(rival).1 == rank(&best).1 => r.infer(),
        _ => {}
    }
    r.symbols([best.into()])
}

/// One target declares a name twice only under opposite conditions.
fn is_twin<'a>(r: &Resolver<'a>, one: Def<'a>, other: Def<'a>) -> bool {
    modules::is_same(r, one.file, other.file) && !modules::of(r, one.file).name.is_empty()
}
