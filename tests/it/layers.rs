//! Dependencies point one way, in the order that `docs/architecture.md` gives.

use regex::Regex;

use crate::repo::own_files;

const PAGE: &str = include_str!("../../docs/architecture.md");

/// The names in the first column of the table of modules.
fn documented_order() -> Vec<&'static str> {
    let section = PAGE.split("\n\n").find(|table| table.starts_with("| Module | Job |")).unwrap();
    let cells = section.lines().filter_map(|row| row.strip_prefix("| ")?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

/// Each file of a module, after the module's name.
fn sources() -> Vec<(String, String, String)> {
    let named = own_files("src", "rs").into_iter().map(|(path, text)| {
        let module = path.split(['/', '.']).nth(1).unwrap().to_owned();
        (module, path, text)
    });
    named.filter(|(module, ..)| module != "lib" && module != "main").collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    let (order, paths) =
        (documented_order(), Regex::new(r"\b(crate::|(?:super::)+)(\w+|\{[^;]*;)").unwrap());
    let mut wrong = Vec::new();
    for (module, path, text) in sources() {
        let own = order.iter().position(|name| *name == module);
        let later = &order
            [own.unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`")) + 1..];
        let to_root = "super::".repeat(path.trim_end_matches("/mod.rs").matches('/').count());
        let from_root = paths
            .captures_iter(&text)
            .filter(|found| &found[1] == "crate::" || found[1] == to_root);
        for found in from_root {
            let mut names =
                found[2].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            wrong.extend(
                names.find(|name| later.contains(name)).map(|name| format!("{path} uses `{name}`")),
            );
        }
    }
    assert!(wrong.is_empty(), "the order is {order:?}, but:\n{}", wrong.join("\n"));
}

/// For each module with a row in the table of folders, the folders in that row.
fn documented_folders() -> Vec<(&'static str, Vec<&'static str>)> {
    let table = PAGE.split("\n\n").find(|table| table.starts_with("| In | Folders |")).unwrap();
    let row = |row: &'static str| {
        let mut names = row.split('`').skip(1).step_by(2);
        Some((names.next()?, names.filter(|name| !["ask", "generic"].contains(name)).collect()))
    };
    table.lines().filter_map(row).collect()
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let mut wrong = Vec::new();
    for (module, folders) in documented_folders() {
        let files = own_files(&format!("src/{module}"), "rs");
        let part = |path: &str| path.split(['/', '.']).nth(2).unwrap().to_owned();
        let mut parts: Vec<_> = files.iter().map(|(path, _)| part(path)).collect();
        parts.retain(|part| !["mod", "fixture", "text", "fuzz"].contains(&part.as_str()));

        for (path, text) in &files {
            let Some(own) = folders.iter().position(|folder| *folder == part(path)) else {
                continue;
            };
            let is_top = path.ends_with(&format!("{module}/{}/mod.rs", folders[own]));
            let starts =
                [format!("crate::{module}::"), "super::".repeat(if is_top { 1 } else { 9 })];

            let later = parts.iter().filter(|part| !folders[..=own].contains(&part.as_str()));
            let is_used =
                |part: &&String| starts.iter().any(|it| text.contains(&format!("{it}{part}::")));
            wrong.extend(later.filter(is_used).take(1).map(|part| format!("{path} uses `{part}`")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_large_library_has_one_home() {
    for (library, home) in [("gix::", "git"), ("rmcp::", "mcp"), ("clap::", "cli")] {
        let mut users: Vec<_> =
            sources().into_iter().filter(|(.., text)| text.contains(library)).collect();
        users.dedup_by(|one, other| one.0 == other.0);
        assert_eq!(
            users.iter().map(|(module, ..)| module).collect::<Vec<_>>(),
            [home],
            "the users of {library}"
        );
    }
}
