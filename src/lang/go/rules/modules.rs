//! From an import path to a directory, through `go.mod`, `go.work` and `vendor`.

use std::cmp::Reverse;

use super::{Memo, names};
use crate::facts::{Builder, Posting, ProblemKind};
use crate::lang::go::environment;
use crate::resolve::{Key, Module, Resolver, Root, Source, Value, paths};

/// A setting: the path of the module.
const MODULE: &str = "module";
/// A setting: the directory of one of a workspace's modules.
const USE: &str = "use";
/// A setting: a module's path, a space, and the directory that stands in for it.
pub const REPLACE: &str = "replace";
/// A setting: the path of a module that this one depends on.
const REQUIRE: &str = "require";

/// A setting: a module's path and its version, with the module that replaces it between them if one does.
pub const VERSION: &str = "version";

/// What the paths of the standard library start with, and cgo's package.
const STANDARD: &str = "C archive bufio builtin bytes cmp compress container context crypto database debug embed \
    encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect \
    regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak";

/// Starts the [`Module::Path`] of a package outside the repository, as it starts no directory's.
pub const OUTSIDE: char = '\0';

/// The parts of `host/owner/repository`.
const REPOSITORY_PATH_PARTS: usize = 3;

fn key(module: &str) -> String {
    format!("module:{module}")
}

pub fn read_module(source: &str, facts: &mut Builder) {
    let Some(directives) = directives(source, facts) else { return };
    let Some(&[_, module]) = directives.iter().find(|words| words[0] == MODULE).map(Vec::as_slice)
    else {
        // An empty `go.mod` is the usual way to keep a directory out of the module around it.
        if !directives.is_empty() {
            facts.problem(ProblemKind::Manifest, 0);
        }
        return;
    };
    facts.setting(MODULE, module);
    facts.post(Posting::Key, &key(module));
    note_directories(&directives, facts);
}

pub fn read_workspace(source: &str, facts: &mut Builder) {
    if let Some(directives) = directives(source, facts) {
        note_directories(&directives, facts);
    }
}

fn note_directories(directives: &[Vec<&str>], facts: &mut Builder) {
    for words in directives {
        match words[..] {
            [USE, directory] => facts.setting(USE, directory),
            [REQUIRE, module, ref version @ ..] => {
                facts.setting(REQUIRE, module);
                facts.setting(VERSION, &format!("{module} {}", version.join(" ")));
            }
            [REPLACE, module, .., "=>", other, version] => {
                facts.setting(VERSION, &format!("{module} {other} {version}"));
            }
            [REPLACE, module, .., "=>", directory] if directory.starts_with('.') => {
                facts.setting(REPLACE, &format!("{module} {directory}"));
            }
            _ => {}
        }
    }
}

/// The words of each directive, with a block's verb before each of its lines. `None` if the file is broken.
fn directives<'s>(source: &'s str, facts: &mut Builder) -> Option<Vec<Vec<&'s str>>> {
    let (mut directives, mut block) = (Vec::new(), None);
    let broken_line = (1..).zip(source.lines()).find_map(|(number, line)| {
        let Some(words) = words(line) else { return Some(number) };
        match (&words[..], block) {
            ([] | [_, "(", ")"], _) => {}
            ([verb, "("], None) => block = Some((*verb, number)),
            ([")"], Some(_)) => block = None,
            _ if words.contains(&"(") || words.contains(&")") => return Some(number),
            (_, Some((verb, _))) => directives.push([&[verb], &words[..]].concat()),
            ([verb, _, ..], None) if verb.bytes().all(|byte| byte.is_ascii_lowercase()) => {
                directives.push(words)
            }
            _ => return Some(number),
        }
        None
    });
    match broken_line.or(block.map(|(_, opened)| opened)) {
        Some(line) => facts.problem(ProblemKind::Manifest, line),
        None => return Some(directives),
    }
    None
}

/// `None` if a quotation does not end.
fn words(line: &str) -> Option<Vec<&str>> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
        let (word, after) = match first {
            '"' | '`' => rest[1..].split_once(first)?,
            '(' | ')' => rest.split_at(1),
            _ => {
                let end = rest
                    .find(|letter: char| letter.is_whitespace() || "()".contains(letter))
                    .unwrap_or(rest.len());
                rest.split_at(rest[..end].find("//").unwrap_or(end))
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    Some(words)
}

/// The name that a package most likely has: `yaml` for `example.com/go-yaml.v2` and `example.com/yaml/v3`.
pub fn suggested_name(path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok_and(|major| major > 1))
    };
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let mut words = last.strip_prefix("go-").unwrap_or(last).split(['.', '-']);
    words.find(|word| !word.is_empty()).unwrap_or("_")
}

pub fn find<'a>(r: &Resolver<'a>, from: &'a Source<'a>, path: &'a str) -> Value<'a> {
    r.memo_value(Key::text(Memo::Package, from.directory(), path), || {
        let is_outside = || from.is_installed() || is_outside(r, from, path);
        let own = || {
            from.is_ours()
                || r.installed_roots(from)
                    .iter()
                    .all(|it| paths::below(from.path, &it.folder).is_none())
        };
        let directory = own().then(|| directory_of(r, from, path)).flatten();
        let directory = directory.or_else(|| is_outside().then(|| format!("{OUTSIDE}{path}")));
        directory
            .map_or(Value::Unknown, |directory| Value::Module(Module::Path(r.text(&directory))))
    })
}

/// Where a package outside the repository is installed. The module with the longest path has it.
pub fn installed<'a>(r: &Resolver<'a>, from: &Source<'a>, path: &str) -> Option<&'a str> {
    let inside = |root: &'a Root| match &root.notes[..] {
        [(_, imported)] => Some((paths::below(path, imported)?, root)),
        _ => Some((path, root)).filter(|_| root.kind == environment::STANDARD),
    };
    let (rest, root) =
        r.installed_roots(from).iter().filter_map(inside).min_by_key(|it| it.0.len())?;
    r.directory_at(&paths::join(&root.folder, rest)).map(|directory| r.text(&directory))
}

fn is_outside<'a>(r: &Resolver<'a>, from: &'a Source<'a>, path: &str) -> bool {
    let manifest = r.nearest_file(from.directory(), "go.mod");
    let required = manifest.into_iter().flat_map(|manifest| manifest.facts.values_of(REQUIRE));
    STANDARD.split(' ').chain(required).any(|module| paths::below(path, module).is_some())
}

fn directory_of<'a>(r: &Resolver<'a>, from: &'a Source<'a>, path: &'a str) -> Option<String> {
    let real = |directory: String| r.directory_at(&directory);
    if path.starts_with('.') {
        return paths::follow(from.directory(), path).and_then(real);
    }
    let own = r
        .nearest_file(from.directory(), "go.mod")
        .filter(|manifest| manifest.facts.setting(MODULE).is_some());
    let vendored = || {
        let mut directories = paths::ancestors(from.directory())
            .map(|above| paths::join(above, &format!("vendor/{path}")));
        directories.find_map(real)
    };
    let declared = modules_in_build(r, from, own).into_iter().filter_map(|(module, root)| {
        // The standard library's module has a name that import paths leave out.
        let rest = paths::below(path, if module == "std" { "" } else { module })?;
        Some((rest.len(), real(paths::join(&root, rest))?))
    });
    declared
        .min_by_key(|(rest, _)| *rest)
        .map(|(_, directory)| directory)
        .or_else(vendored)
        .or_else(|| {
            let guessed = in_any_module(r, from, path)
                .or_else(|| own.is_none().then(|| without_modules(r, from, path))?);
            guessed.inspect(|_| r.infer())
        })
}

/// The modules of the repository that a build of `from` uses, each with its directory. The first of a name counts.
fn modules_in_build<'a>(
    r: &Resolver<'a>,
    from: &'a Source<'a>,
    own: Option<&'a Source<'a>>,
) -> Vec<(&'a str, String)> {
    let workspace = r.nearest_file(from.directory(), "go.work");
    let used = workspace.into_iter().flat_map(|workspace| {
        let directories = workspace
            .facts
            .values_of(USE)
            .filter_map(|used| paths::follow(workspace.directory(), used));
        directories.filter_map(|directory| r.source_at(&paths::join(&directory, "go.mod")))
    });
    let mut main: Vec<_> = used.collect();
    // A module that the workspace does not list is built alone.
    let workspace = workspace.filter(|_| own.is_none_or(|own| main.contains(&own)));
    main.retain(|_| workspace.is_some());
    main.splice(0..0, own);
    let named = main.iter().filter_map(|manifest| {
        Some((manifest.facts.setting(MODULE)?, manifest.directory().to_owned()))
    });
    let replaced = workspace.iter().chain(&main).flat_map(|manifest| {
        manifest.facts.values_of(REPLACE).filter_map(|replacement| {
            let (module, directory) = replacement.split_once(' ')?;
            Some((module, paths::follow(manifest.directory(), directory)?))
        })
    });
    named.chain(replaced).collect()
}

/// A module that requires a published version of its sibling still depends on the sibling's source.
fn in_any_module<'a>(r: &Resolver<'a>, from: &'a Source<'a>, path: &str) -> Option<String> {
    paths::ancestors(path).find_map(|module| {
        let manifests = r.posted(Posting::Key, &key(module), from);
        let nearest = manifests.min_by_key(|manifest| {
            Reverse(paths::nearness(manifest.directory(), from.directory()))
        })?;
        r.directory_at(&paths::join(nearest.directory(), paths::below(path, module)?))
    })
}

/// With no `go.mod`, the repository either holds a `GOPATH` or lies in one under a path that it does not state.
fn without_modules<'a>(r: &Resolver<'a>, from: &'a Source<'a>, path: &str) -> Option<String> {
    let sources =
        paths::ancestors(from.directory()).filter(|above| paths::file_name(above) == "src");
    let is_hosted = path.split('/').next().is_some_and(|host| host.contains('.'));
    let parts: Vec<_> = path.split('/').collect();
    let below_root =
        parts.get(REPOSITORY_PATH_PARTS..).filter(|_| is_hosted).map(|rest| rest.join("/"));
    let mut directories = sources.map(|root| paths::join(root, path)).chain(below_root);
    directories.find(|directory| names::is_named(r, directory, suggested_name(path)))
}
