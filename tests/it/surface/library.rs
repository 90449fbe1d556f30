//! The public items of the Rust library.

use std::path::Path;
use std::process::ExitCode;

use git_codegraph::{Error, Scope, Tier, WriteConflict};
use regex::Regex;

use super::Facts;
use crate::repo::own_files;

/// These stop compiling if a signature changes, which would break programs that use the library.
const _: () = {
    const fn is_shareable<T: Send + Sync + 'static>() {}
    let _: fn() -> ExitCode = git_codegraph::run;
    let _: fn(&[Scope]) -> Vec<WriteConflict> = git_codegraph::write_conflicts;
    let _: fn(&'static Path) -> Result<Scope, Error> = Scope::load;
    let _: fn(&Scope, &'static str) -> Tier = Scope::tier;
    let _: fn(&Scope, Vec<&'static Path>) -> Result<Scope, Error> = Scope::narrow;
    let _: fn(&Scope) -> String = Scope::to_yaml;
    let _: fn(WriteConflict) -> [usize; 2] = |it| it.scopes;
    let _: fn(WriteConflict) -> ([String; 2], String) = |it| (it.patterns, it.example);
    is_shareable::<(Error, Scope, Tier, WriteConflict)>();
};

/// What `lib.rs` exports, and the public members and the traits of those types, wherever they are written.
pub fn items() -> Facts {
    let regex = |pattern: &str| Regex::new(pattern).unwrap();
    let (word, statement) = (regex(r"\w+"), regex(r"(?m)^pub (?:use \w+::|\w+ )([^;(]*)"));
    // What exists only for the fuzzer is in no build that a user can depend on.
    let root =
        regex(r"(?m)^#\[cfg\(.*fuzzing.*\n.*").replace_all(include_str!("../../../src/lib.rs"), "");
    let lists = statement.captures_iter(&root).map(|found| found.get(1).unwrap().as_str());
    let exported: Vec<_> =
        lists.flat_map(|list| word.find_iter(list)).map(|name| name.as_str()).collect();
    let mut facts: Facts = exported.iter().map(|name| format!("rust {name}")).collect();

    let block = regex(
        r"(?m)^((?:#\[.*\n)*)(?:pub (?:struct|enum)|impl(?: (\S+) for)?) (\w+) \{(\}|(?s:.*?)^\})",
    );
    let (member, derived) = (
        regex(r"(?m)^    (?:pub (?:const )?(?:fn )?(\w+)|([A-Z]\w*)[,( ])"),
        regex(r"derive\((.*)\)"),
    );
    let homes =
        own_files("src", "rs").into_iter().filter(|(path, _)| !path.starts_with("src/lang"));
    for (path, text) in homes {
        for found in block.captures_iter(&text).filter(|found| exported.contains(&&found[3])) {
            let owner = &found[3];
            // Another module may have a private type of the same name.
            let module = path.split(['/', '.']).nth(1).unwrap();
            let is_namesake = !root.contains(&format!("pub use {module}::"))
                && [format!("struct {owner} "), format!("enum {owner} ")]
                    .iter()
                    .any(|head| text.contains(head));
            if is_namesake {
                continue;
            }
            let members =
                member.captures_iter(&found[4]).map(|it| it.get(1).or(it.get(2)).unwrap().as_str());
            facts.extend(members.map(|name| format!("rust {owner}::{name}")));
            let derives =
                derived.captures(&found[1]).map_or("", |list| list.get(1).unwrap().as_str());
            let traits = derives.split(", ").chain(found.get(2).map(|name| name.as_str()));
            let names =
                traits.filter_map(|path| path.rsplit("::").next()).filter(|name| !name.is_empty());
            facts.extend(names.map(|name| format!("rust {owner} is {name}")));
        }
    }
    facts
}
