//! Dependencies point one way, in the order that `docs/architecture.md` gives.

use regex::Regex;

use crate::repo::own_files;

/// The names in the first column of the table of modules.
fn documented_order() -> Vec<&'static str> {
    let page = include_str!("../../docs/architecture.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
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
    let (order, paths) = (documented_order(), Regex::new(r"\b(crate::|(?:super::)+)(\w+|\{[^;]*;)").unwrap());
    let mut wrong = Vec::new();
    for (module, path, text) in sources() {
        let own = order.iter().position(|name| *name == module);
        let later = &order[own.unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`")) + 1..];
        let to_root = "super::".repeat(path.trim_end_matches("/mod.rs").matches('/').count());
        let from_root = paths.captures_iter(&text).filter(|found| &found[1] == "crate::" || found[1] == to_root);
        for found in from_root {
            let mut names = found[2].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            wrong.extend(names.find(|name| later.contains(name)).map(|name| format!("{path} uses `{name}`")));
        }
    }
    assert!(wrong.is_empty(), "the order is {order:?}, but:\n{}", wrong.join("\n"));
}

#[test]
fn each_large_library_has_one_home() {
    for (library, home) in [("gix::", "git"), ("rmcp::", "mcp"), ("clap::", "cli")] {
        let mut users: Vec<_> = sources().into_iter().filter(|(.., text)| text.contains(library)).collect();
        users.dedup_by(|one, other| one.0 == other.0);
        assert_eq!(users.iter().map(|(module, ..)| module).collect::<Vec<_>>(), [home], "the users of {library}");
    }
}
