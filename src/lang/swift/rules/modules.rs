//! Which module a file belongs to, and what it can see of the others.
//!
//! A target of a package is a module. All files outside targets are taken for one more, since what an
//! Xcode project makes of them is not read.

use super::Memo;
use crate::facts::{Expr, Posting, SymbolKind, Visibility};
use crate::lang::swift::extract::manifests;
use crate::lang::swift::{TESTABLE, keys};
use crate::resolve::*;

/// The folders of a package in which each folder is a target of its name.
const TARGET_FOLDERS: [&str; 6] = ["Sources", "Source", "Tests", "Plugins", "src", "srcs"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Unit<'a> {
    pub name: &'a str,
    folder: &'a str,
}

impl Unit<'_> {
    const LOOSE: Self = Self { name: "", folder: "" };
}

pub fn of<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> Unit<'a> {
    of_folder(r, file.directory(), file)
}

fn of_folder<'a>(r: &Resolver<'a>, folder: &'a str, from: &'a Source<'a>) -> Unit<'a> {
    let found = r.memo_values(Key::text(Memo::Module, folder, ""), || {
        let mut packages: Vec<_> = r.posted(Posting::Key, keys::PACKAGE, from).collect();
        packages.retain(|package| paths::below(folder, package.directory()).is_some());
        let nearest = packages.iter().map(|package| package.directory()).max();
        packages.retain(|package| Some(package.directory()) == nearest);
        let unit = listed(r, &packages, folder).or_else(|| conventional(r, nearest?, folder));
        unit.map(|unit| vec![Value::Text(unit.name), Value::Text(unit.folder)]).unwrap_or_default()
    });
    match *found {
        [Value::Text(name), Value::Text(folder)] => Unit { name, folder },
        _ => Unit::LOOSE,
    }
}

fn listed<'a>(r: &Resolver<'a>, packages: &[&'a Source<'a>], folder: &str) -> Option<Unit<'a>> {
    let targets = packages.iter().flat_map(|package| {
        package.facts.values_of(manifests::TARGET).filter_map(|target| {
            let (name, path) = target.split_once(':')?;
            Some((name, paths::follow(package.directory(), path)?))
        })
    });
    let (name, path) = targets
        .filter(|(_, path)| paths::below(folder, path).is_some())
        .max_by_key(|(_, path)| path.len())?;
    Some(Unit { name, folder: r.text(&path) })
}

fn conventional<'a>(r: &Resolver<'a>, package: &str, folder: &'a str) -> Option<Unit<'a>> {
    let mut steps = paths::below(folder, package)?.split('/');
    let (group, name) =
        (steps.next().filter(|group| TARGET_FOLDERS.contains(group))?, steps.next()?);
    Some(Unit { name, folder: r.text(&paths::join(&paths::join(package, group), name)) })
}

/// The modules that a file imports, each with whether it does so for testing.
pub fn imports<'a>(file: &'a Source<'a>) -> impl Iterator<Item = (&'a str, bool)> {
    file.facts.imports().iter().filter_map(|import| match file.facts.expr(import.target) {
        Expr::Module { specifier } => {
            Some((file.facts.name(specifier), import.flags.has(TESTABLE)))
        }
        _ => None,
    })
}

/// The names of the modules that lead to `module` through imports of the kind that `key` finds.
fn leading_to<'a>(
    r: &Resolver<'a>,
    module: &'a str,
    key: fn(&str) -> String,
    from: &'a Source<'a>,
) -> &'a [Value<'a>] {
    r.memo_values(Key::text(Memo::Importers, r.text(&key(module)), ""), || {
        let (mut found, mut next) = (Vec::new(), 0);
        let mut current = Some(module);
        while let Some(name) = current {
            for file in r.files.posted(Posting::Key, &key(name)) {
                let importer = of_folder(r, paths::parent(r.files.path(file)), from).name;
                if !found.contains(&importer) {
                    found.push(importer);
                }
            }
            current = found.get(next).copied();
            next += 1;
        }
        found.into_iter().map(Value::Text).collect()
    })
}

/// Whether `from` is in, or imports, one of these modules.
fn touches<'a>(r: &Resolver<'a>, from: &'a Source<'a>, modules: &[Value<'a>]) -> bool {
    imports(from)
        .map(|(name, _)| name)
        .chain([of(r, from).name])
        .any(|name| modules.contains(&Value::Text(name)))
}

/// Whether `from` imports the module of `file` itself, and if so whether for testing.
fn imported<'a>(r: &Resolver<'a>, file: &'a Source<'a>, from: &'a Source<'a>) -> Option<bool> {
    let unit = of(r, file);
    // A framework that no manifest declares tends to have a folder of its name.
    let is_it = |name| {
        if unit == Unit::LOOSE {
            file.path.split('/').any(|step| step == name)
        } else {
            unit.name == name
        }
    };
    imports(from).filter(|&(name, _)| is_it(name)).map(|(_, is_for_testing)| is_for_testing).max()
}

pub fn is_same<'a>(r: &Resolver<'a>, one: &'a Source<'a>, other: &'a Source<'a>) -> bool {
    one.origin == other.origin
        && (one.directory() == other.directory() || of(r, one) == of(r, other))
}

/// The stubs ask on behalf of code in any file, so they see all.
fn permits<'a>(r: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
    match def.symbol().visibility {
        _ if def.file == from || def.is_stub() || from.is_stub() => true,
        Visibility::Private => false,
        Visibility::Public => true,
        _ => is_same(r, def.file, from) || imported(r, def.file, from) == Some(true),
    }
}

pub fn is_global_visible<'a>(r: &Resolver<'a>, def: Def<'a>, from: &'a Source<'a>) -> bool {
    let is_test =
        |file: &Source<'a>| file.directory().split('/').any(|folder| folder.ends_with("Tests"));
    let is_test_helper = of(r, def.file) == Unit::LOOSE && is_test(def.file) && !is_test(from);
    !is_test_helper && permits(r, def, from) && is_reached(r, def.file, from, keys::exports)
}

/// An extension is seen throughout each module of which any file imports it, however indirectly.
pub fn is_member_visible<'a>(r: &Resolver<'a>, member: Def<'a>, from: &'a Source<'a>) -> bool {
    let is_added = member.parent().is_some_and(|holder| holder.kind() == SymbolKind::Extension);
    permits(r, member, from)
        && (!is_added
            || member.is_stub()
            || from.is_stub()
            || is_reached(r, member.file, from, keys::imports))
}

fn is_reached<'a>(
    r: &Resolver<'a>,
    file: &'a Source<'a>,
    from: &'a Source<'a>,
    key: fn(&str) -> String,
) -> bool {
    is_same(r, file, from)
        || imported(r, file, from).is_some()
        || touches(r, from, leading_to(r, of(r, file).name, key, from))
}
