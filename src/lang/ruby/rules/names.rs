//! The full names of classes and modules, their parts, and the lookup of constants.
//!
//! A constant that the repository does not define is a foreign value that bears its full name. So a
//! namespace that only an autoloader makes, or that a dependency owns, can hold classes of ours.

use super::{Memo, hierarchy};
use crate::facts::{Flags, Posting, Space, SymbolKind};
use crate::lang::common::projects;
use crate::lang::ruby::extract::calls;
use crate::resolve::*;

/// How many files are followed from one `require` to the next.
const MAX_LOADED: usize = 64;

/// The class that holds the constants and the methods at the top of a file.
pub const ROOT: &str = "Object";

/// Files that define the constant `name` in something whose own name is `holder`.
pub fn constant_key(holder: &str, name: &str) -> String {
    format!("constant:{}:{name}", if holder == ROOT { "" } else { holder })
}

/// Files that declare something in `holder::name`.
pub fn namespace_key(holder: &str, name: &str) -> String {
    format!("qualifier:{}:{name}", if holder == ROOT { "" } else { holder })
}

/// Files with a part of this name that has methods, variables or bases.
pub fn content_key(name: &str) -> String {
    format!("content:{name}")
}

fn last_step(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path)
}

fn join<'a>(r: &Resolver<'a>, path: &str, name: &'a str) -> &'a str {
    if path == ROOT { name } else { r.text(&format!("{path}::{name}")) }
}

pub fn is_module_or_class(def: Def<'_>) -> bool {
    matches!(def.kind(), SymbolKind::Class | SymbolKind::Module | SymbolKind::Extension)
}

/// The full name of what a part belongs to. A class with no name gets one that no code can spell.
pub fn path_of<'a>(r: &Resolver<'a>, part: Def<'a>) -> &'a str {
    let path = r.memo_value(Key::symbol(Memo::Path, part), || {
        let stated = || r.aside(|| r.value(part.file, part.symbol().value));
        let path = match part.kind() {
            _ if part.name().is_empty() => None,
            SymbolKind::Extension => path_of_value(r, stated()),
            _ if part.symbol().value.known().is_none() => {
                Some(join(r, path_at(r, part.place()), part.name()))
            }
            _ => path_of_value(r, stated()).map(|holder| join(r, holder, part.name())),
        };
        Value::Text(
            path.unwrap_or_else(|| r.text(&format!("{}#{}", part.file.path, part.id.index()))),
        )
    });
    if let Value::Text(path) = path { path } else { "#" }
}

fn path_of_value<'a>(r: &Resolver<'a>, value: Value<'a>) -> Option<&'a str> {
    match r.instance_or_same(value) {
        Value::Object(def, _) | Value::Parameter(def) => Some(path_of(r, def)),
        Value::Foreign(foreign) => Some(foreign.name),
        _ => None,
    }
}

fn path_at<'a>(r: &Resolver<'a>, place: Place<'a>) -> &'a str {
    place.owner().map_or(ROOT, |owner| path_of(r, owner))
}

/// The parts that hold the methods, the variables and the bases of a class or a module.
pub fn parts<'a>(r: &Resolver<'a>, def: Def<'a>) -> impl Iterator<Item = Def<'a>> + Clone {
    let path = path_of(r, def);
    r.memo_defs(Key::text(Memo::Parts, "", path), move || {
        if def.name().is_empty() {
            return vec![def];
        }
        let files =
            r.posted(Posting::Key, &content_key(def.name()), def.file).chain([r.prelude(def.file)]);
        let named = files.flat_map(|file| file.defs_named(def.name()));
        let mut parts: Vec<_> =
            named.filter(|&part| is_module_or_class(part) && path_of(r, part) == path).collect();
        parts.sort_by_key(|&part| rank(part));
        parts
    })
}

/// The `class` or `module` statements of one full name, the principal one first.
pub fn declarations<'a>(r: &Resolver<'a>, def: Def<'a>) -> Vec<Def<'a>> {
    let path = path_of(r, def);
    let all = r.memo_defs(Key::text(Memo::Declarations, "", path), || {
        let named = r.defs_named(def.name(), def.file);
        let mut all: Vec<_> =
            named.filter(|&other| other.is(Flags::PARTIAL) && path_of(r, other) == path).collect();
        all.sort_by_cached_key(|&part| rank(part));
        all
    });
    let all: Vec<_> = all.collect();
    if def.is_stub() || all.is_empty() { vec![def] } else { all }
}

/// The principal part is outside the tests, in the file that is named after it, and not empty.
fn rank(part: Def<'_>) -> impl Ord {
    let stem = paths::without_ending(paths::file_name(part.file.path), ".rb").unwrap_or("");
    let is_home = stem.replace(['_', '-'], "").eq_ignore_ascii_case(part.name());
    let has_content = part.file.facts.is_posted(Posting::Key, &content_key(part.name()));
    (
        is_test(part.file),
        !is_home,
        !has_content,
        part.file.path.matches('/').count(),
        part.file.path,
        part.id,
    )
}

pub fn is_test(file: &Source<'_>) -> bool {
    ["_test.rb", "_spec.rb"].iter().any(|ending| paths::without_ending(file.path, ending).is_some())
        || file
            .directory()
            .split('/')
            .take_while(|step| *step != "lib")
            .any(|step| matches!(step, "test" | "tests" | "spec"))
}

/// A class or a module as an object's type, the same whichever of its parts is asked about.
pub fn object<'a>(r: &Resolver<'a>, part: Def<'a>) -> Value<'a> {
    if part.kind() == SymbolKind::Extension {
        return r.this(part);
    }
    r.memo_value(Key::symbol(Memo::Object, part), || {
        let core = r
            .prelude(part.file)
            .defs_named(part.name())
            .find(|&core| path_of(r, core) == path_of(r, part));
        Value::Object(core.unwrap_or_else(|| r.canonical(part)), &[])
    })
}

/// A constant that the class or module with this full name itself holds.
fn own<'a>(r: &Resolver<'a>, path: &'a str, query: Query<'a>) -> Lookup<'a> {
    let held = r.memo_defs(Key::text(Memo::Constants, path, query.name), || {
        let core = r.prelude(query.from).defs_named(query.name).find(|_| path == ROOT);
        let full = join(r, path, query.name);
        let is_held = |def: &Def<'a>| match def.kind() {
            SymbolKind::Constant => path_at(r, def.place()) == path,
            _ => def.is(Flags::PARTIAL) && def.symbol().is_listed() && path_of(r, *def) == full,
        };
        let files = r.posted(Posting::Key, &constant_key(last_step(path), query.name), query.from);
        let mut defs =
            files.flat_map(|file| file.defs_named(query.name)).filter(is_held).peekable();
        match (core, defs.peek().copied()) {
            (Some(core), _) => vec![core],
            (_, Some(first)) if first.is(Flags::PARTIAL) => vec![r.canonical(first)],
            _ => defs.collect(),
        }
    });
    choose(r, held.collect(), query.from)
        .map_or(Lookup::Unknown, |def| r.symbols(def.map(Hit::from)))
        .or_else(|| {
            let is_implied = r
                .posted(Posting::Key, &namespace_key(last_step(path), query.name), query.from)
                .next()
                .is_some();
            if is_implied {
                Lookup::Other(r.foreign(join(r, path, query.name)))
            } else {
                Lookup::Missing
            }
        })
}

/// The one that `from` means among definitions of one name: its own, then that of a file that it requires,
/// then the nearest. Only tests see what tests define. `None` if it cannot be told.
pub fn choose<'a>(
    r: &Resolver<'a>,
    mut defs: Vec<Def<'a>>,
    from: &'a Source<'a>,
) -> Option<Option<Def<'a>>> {
    defs.retain(|def| !is_test(def.file) || is_test(from));
    // Within a file, the last definition replaces the others.
    defs.reverse();
    defs.dedup_by_key(|def| def.file);
    if let Some(&own) = defs.iter().find(|def| def.file == from || defs.len() == 1) {
        return Some(Some(own));
    }
    let standing = |def: &Def<'a>| {
        (
            !is_test(def.file),
            required(r, from).any(|file| file == def.file),
            paths::nearness(def.file.directory(), from.directory()),
        )
    };
    let Some(best) = defs.iter().map(standing).max() else { return Some(None) };
    defs.retain(|def| standing(def) == best);
    r.infer();
    (defs.len() == 1).then(|| Some(defs[0]))
}

fn required<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> impl Iterator<Item = &'a Source<'a>> {
    projects::as_sources(
        r.collect(file.facts.imports().iter().map(|import| r.value(file, import.target))),
    )
}

/// Whether `from` requires `file`, directly or through the first few files that it loads.
pub fn is_loaded<'a>(r: &Resolver<'a>, file: &'a Source<'a>, from: &'a Source<'a>) -> bool {
    let loaded = r.memo_values(Key::text(Memo::LoadedFiles, "", from.path), || {
        let (mut found, mut next) = (vec![from], 0);
        while let Some(&loading) = found.get(next).filter(|_| found.len() < MAX_LOADED) {
            next += 1;
            let new: Vec<_> = required(r, loading).filter(|file| !found.contains(file)).collect();
            found.extend(new);
        }
        found.into_iter().map(projects::as_value).collect()
    });
    loaded.contains(&projects::as_value(file))
}

/// A bare constant: in the statements around it, in the ancestors of the innermost, then at the top.
pub fn lexical<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    let nesting = || place.chain().filter_map(Place::owner);
    let inherited = |line: &dyn Fn(Def<'a>) -> &'a [Value<'a>]| {
        let is_defined = r.defs_named(query.name, query.from).next().is_some();
        nesting()
            .next()
            .filter(|_| is_defined)
            .map_or(Lookup::Missing, |class| in_ancestors(r, line(class), query))
    };
    let everywhere = || inherited(&|class| hierarchy::of_objects(r, class));
    Lookup::first(nesting().map(|owner| own(r, path_of(r, owner), query)))
        .or_else(|| {
            // The mixins of a class cannot be asked while they are being found.
            if query.space == Space::Type {
                inherited(&|class| hierarchy::above(r, class))
            } else {
                everywhere()
            }
        })
        .or_else(|| own(r, ROOT, query))
        .or_else(everywhere)
        .or_else(|| {
            // A mixin that is not in sight may bring in a namesake.
            let may_be_ours =
                query.space != Space::Type && r.defs_named(query.name, query.from).next().is_some();
            if may_be_ours { Lookup::Unknown } else { Lookup::Missing }
        })
}

fn in_ancestors<'a>(r: &Resolver<'a>, ancestors: &[Value<'a>], query: Query<'a>) -> Lookup<'a> {
    let paths = ancestors
        .iter()
        .filter_map(|&ancestor| path_of_value(r, ancestor))
        .filter(|&path| path != ROOT);
    Lookup::first(paths.map(|path| own(r, path, query)))
}

/// The `B` of `A::B`.
pub fn qualified<'a>(r: &Resolver<'a>, holder: Value<'a>, query: Query<'a>) -> Lookup<'a> {
    let Some(path) = path_of_value(r, holder).filter(|_| calls::is_constant(query.name)) else {
        return Lookup::Unknown;
    };
    own(r, path, query).or_else(|| match r.instance_or_same(holder) {
        Value::Object(def, _) | Value::Parameter(def) if def.is_known_in_full() => {
            let ancestors = hierarchy::of_objects(r, def);
            let is_open = !ancestors.iter().all(|ancestor| matches!(ancestor, Value::Object(..)));
            in_ancestors(r, ancestors, query)
                .or_else(|| if is_open { Lookup::Unknown } else { Lookup::Missing })
        }
        _ => Lookup::Other(r.foreign(join(r, path, query.name))),
    })
}
