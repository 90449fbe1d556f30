//! What a simple or a qualified name means.

use super::interop;
use crate::facts::{FrameKind, NameId, Space, Visibility};
use crate::lang::common::namespaces;
use crate::lang::java::STATIC_IMPORT;
use crate::resolve::*;

/// The packages whose classes the prelude describes.
const STUBBED: [&str; 2] = ["java.", "com.google.common."];

pub fn simple<'a>(r: &Resolver<'a>, place: Place<'a>, query: Query<'a>) -> Lookup<'a> {
    // A base or a package that we cannot see into may hold any name, but what we can see comes first.
    let mut unseen = Lookup::Missing;
    let spaces = if query.space == Space::Any {
        &[Space::Value, Space::Type]
    } else {
        std::slice::from_ref(&query.space)
    };
    let found = Lookup::best(spaces.iter().map(|&space| {
        let query = Query { space, ..query };
        Lookup::first(place.chain().map(|place| in_frame(r, place, query, &mut unseen)))
    }));
    let may_be_type = matches!(query.space, Space::Any | Space::Type);
    let package = || {
        let is_standard = matches!(query.name, "java" | "javax")
            .then_some(Value::Module(Module::Path(query.name)));
        is_standard
            .or_else(|| namespaces::inner(r, "", query.name, query.from))
            .map_or(Lookup::Missing, Lookup::Other)
    };
    match found {
        Lookup::Missing if may_be_type => r
            .in_prelude(Query { space: Space::Type, ..query })
            .or_else(package)
            .or_else(|| match unseen {
                Lookup::Other(_) => Lookup::Other(r.foreign(query.name)),
                _ => unseen,
            }),
        _ => found.or_else(|| unseen),
    }
}

fn in_frame<'a>(
    r: &Resolver<'a>,
    place: Place<'a>,
    query: Query<'a>,
    unseen: &mut Lookup<'a>,
) -> Lookup<'a> {
    match (place.kind(), place.owner()) {
        (FrameKind::Members, Some(class)) => match r.member(r.this(class), query) {
            Lookup::Symbols(hits) => {
                if *unseen != Lookup::Missing && query.space == Space::Call {
                    r.infer();
                }
                let is_open = |hit: &Hit<'a>| is_accessible(hit.def, query.from);
                if hits.iter().all(is_open) {
                    return Lookup::Symbols(hits);
                }
                r.symbols(hits.iter().copied().filter(is_open))
            }
            other => {
                *unseen = unseen.or_else(|| other);
                Lookup::Missing
            }
        },
        (FrameKind::Module, _) => in_unit(r, place, query, unseen),
        _ => r.named_in(place, query),
    }
}

/// The file's own types, then its imports by name, then its package, then its imports on demand.
fn in_unit<'a>(
    r: &Resolver<'a>,
    place: Place<'a>,
    query: Query<'a>,
    unseen: &mut Lookup<'a>,
) -> Lookup<'a> {
    let (file, is_type) = (place.file, query.space == Space::Type);
    let imports = |name| {
        file.facts
            .imports_named(name)
            .filter(move |import| is_type || import.flags.has(STATIC_IMPORT))
    };
    let by_name = || {
        let named = file.facts.find_name(query.name).into_iter().flat_map(imports);
        merged(r, named.map(|import| r.lookup_as(file, import.target, query.space)))
    };
    let in_package =
        || if is_type { class(r, namespaces::around(place), query) } else { Lookup::Missing };
    let on_demand = || {
        let each = imports(NameId::NONE).map(|import| match r.value(file, import.target) {
            Value::Module(Module::Path(path)) => interop::facade_member(r, path, query)
                .unwrap_or_else(|| class(r, path, query).or_else(|| unseen_in(r, path, query))),
            class => r.member(class, query),
        });
        match merged(r, each) {
            found @ (Lookup::Symbols(_) | Lookup::Other(Value::Module(_))) => found,
            other => {
                *unseen = unseen.or_else(|| other);
                Lookup::Missing
            }
        }
    };
    r.symbols(r.defined_in(place, query).map(Hit::from))
        .or_else(by_name)
        .or_else(in_package)
        .or_else(on_demand)
}

/// Several static imports may each bring overloads of one method.
pub fn merged<'a>(r: &Resolver<'a>, results: impl Iterator<Item = Lookup<'a>>) -> Lookup<'a> {
    let (mut hits, mut otherwise) = (Vec::<Hit<'a>>::new(), Lookup::Missing);
    for result in results {
        let new: Vec<_> = result
            .hits()
            .iter()
            .filter(|hit| hits.iter().all(|seen| seen.def != hit.def))
            .collect();
        hits.extend(new);
        let prevails = matches!(result, Lookup::Unknown | Lookup::Other(Value::Module(_)));
        otherwise = if prevails { result } else { otherwise.or_else(|| result) };
    }
    r.symbols(hits).or_else(|| otherwise)
}

fn class<'a>(r: &Resolver<'a>, package: &'a str, query: Query<'a>) -> Lookup<'a> {
    let mut classes = namespaces::definitions(r, package, query.name, query.from);
    classes.retain(|def| def.kind().is_nominal());
    namespaces::choose(r, &classes, query.from).or_else(|| interop::facade(r, package, query))
}

/// What a package that is imported on demand may hold beside the repository's definitions.
pub fn unseen_in<'a>(r: &Resolver<'a>, package: &str, query: Query<'a>) -> Lookup<'a> {
    match namespaces::inner(r, "", package, query.from) {
        Some(_) => Lookup::Missing,
        None => Lookup::Other(r.foreign(query.name)),
    }
}

/// A class or a package inside a package.
pub fn in_package<'a>(r: &Resolver<'a>, package: &'a str, query: Query<'a>) -> Lookup<'a> {
    if let Some(member) = interop::facade_member(r, package, query) {
        return member;
    }
    class(r, package, query).or_else(|| {
        if !query.name.starts_with(char::is_uppercase) {
            return Lookup::Other(Value::Module(Module::Path(
                r.text(&namespaces::join(package, query.name)),
            )));
        }
        let is_stubbed = STUBBED.iter().any(|root| package.starts_with(root));
        let stub = if is_stubbed {
            r.in_prelude(Query { space: Space::Type, ..query })
        } else {
            Lookup::Missing
        };
        stub.or_else(|| absent_from(r, package, query))
    })
}

/// What is missing from one of our packages was deleted, or is generated by the build.
pub fn absent_from<'a>(r: &Resolver<'a>, package: &str, query: Query<'a>) -> Lookup<'a> {
    let is_ours = namespaces::inner(r, "", package, query.from).is_some();
    let is_gone = is_ours && r.defs_named(query.name, query.from).next().is_none();
    if is_gone { Lookup::Missing } else { Lookup::Other(r.foreign(query.name)) }
}

/// A protected member is taken for a public one, since a file may hold any subclass.
pub fn is_accessible<'a>(member: Def<'a>, from: &'a Source<'a>) -> bool {
    match member.symbol().visibility {
        _ if member.is_stub() || member.file == from => true,
        Visibility::Private => false,
        Visibility::Internal => {
            package_of(member.file) == package_of(from) || interop::is_kotlin(member)
        }
        Visibility::Protected | Visibility::Public => true,
    }
}

fn package_of<'a>(file: &'a Source<'a>) -> Option<&'a str> {
    namespaces::of_file(file).and_then(namespaces::at)
}
