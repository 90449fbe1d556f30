//! Extension members: static methods that are called as if they were the receiver's own.

use super::{Memo, names};
use crate::facts::{Flags, NameId};
use crate::lang::common::namespaces;
use crate::lang::common::projects::{self, Reach};
use crate::lang::csharp::STATIC_EXTENSION;
use crate::resolve::*;

/// The extensions of this name that the asking file can see and that may take `receiver`.
pub fn applicable<'a>(r: &Resolver<'a>, receiver: Value<'a>, query: Query<'a>) -> Vec<Hit<'a>> {
    if matches!(receiver, Value::Super(_)) {
        return Vec::new();
    }
    if let Value::Type(&object) = receiver {
        let extends =
            |def: &Def<'a>| r.declared_bases(*def).iter().any(|&it| may_be_same(it, object));
        let statics = visible(r, query).filter(|def| def.is(STATIC_EXTENSION));
        return statics.filter(extends).map(Hit::from).collect();
    }

    let fit = |def: Def<'a>| {
        r.aside(|| r.fit(receiver, r.value(def.file, def.parameters()[0].value), query.from))
    };
    let mut fitting: Vec<_> = visible(r, query)
        .filter(|&def| is_extension(def))
        .map(|def| (def, fit(def)))
        .filter(|&(_, fit)| fit != Fit::No)
        .collect();
    // The receiver is never converted, and an extension that surely takes it is likelier than one that may.
    fitting.retain(|&(_, fit)| fit != Fit::Converted);
    if fitting.iter().any(|&(_, fit)| fit > Fit::Maybe) {
        fitting.retain(|&(_, fit)| fit > Fit::Maybe);
    } else if !fitting.is_empty() {
        r.infer();
    }
    let receiver = Some(r.alloc(receiver));
    fitting.into_iter().map(|(def, _)| Hit { def, bindings: &[], receiver }).collect()
}

/// With no type for the receiver, a name that only the repository's extensions bear still means one of them.
pub fn of_unknown_receiver<'a>(r: &Resolver<'a>, query: Query<'a>) -> Option<Lookup<'a>> {
    let is_theirs_alone = r.defs_named(query.name, query.from).all(is_extension)
        && r.prelude(query.from).defs_named(query.name).next().is_none();
    is_theirs_alone.then(|| r.symbols(applicable(r, Value::Unknown, query)).found())?
}

fn is_extension(def: Def<'_>) -> bool {
    def.parameters().first().is_some_and(|first| first.flags.has(Flags::RECEIVER))
}

fn visible<'a>(r: &Resolver<'a>, query: Query<'a>) -> impl Iterator<Item = Def<'a>> {
    let from = query.from;
    r.memo_defs(Key::text(Memo::ExtensionMembers, from.path, query.name), move || {
        let is_visible = |def: &Def<'a>| {
            let opened = opened(r, from);
            let class = def
                .parent()
                .map(|class| Value::Type(r.alloc(Value::Object(r.canonical(class), &[]))));
            (opened.contains(&Value::Module(Module::Path(namespaces::around(def.place()))))
                || class.is_some_and(|class| opened.contains(&class)))
                && names::is_accessible(r, *def, from)
                && projects::reach(r, from, def.file) != Reach::None
        };
        let ours = r
            .defs_named(query.name, from)
            .filter(|&def| is_extension(def) || def.is(STATIC_EXTENSION))
            .filter(is_visible);
        ours.chain(r.prelude(from).defs_named(query.name).filter(|&def| is_extension(def)))
            .collect()
    })
}

/// The namespaces that a file is in or uses, and the types whose static members it uses.
fn opened<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> &'a [Value<'a>] {
    r.memo_values(Key::text(Memo::OpenedNamespaces, "", file.path), || {
        let mut opened = Vec::new();
        for place in file.facts.frames().map(|(frame, _)| Place { file, frame }) {
            let Some(path) = namespaces::at(place) else { continue };
            opened.push(Value::Module(Module::Path(path)));
            let usings = names::usings_at(r, place)
                .into_iter()
                .filter(|(_, import)| import.name == NameId::NONE);
            opened.extend(usings.map(|(file, import)| r.aside(|| r.value(file, import.target))));
        }
        opened
    })
}
