//! The README's examples run, and the pages name only commands, options and places that exist.

use std::path::Path;

use regex::Regex;

#[cfg(unix)]
use crate::repo::{BINARY, Outcome};
use crate::repo::{Repo, own_files};

const README: &str = include_str!("../../README.md");

fn pages() -> Vec<(String, String)> {
    own_files("docs", "md")
        .into_iter()
        .chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|path| {
            let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
            (path.to_owned(), text.unwrap())
        }))
        .collect()
}

fn captures<'t>(pattern: &str, text: &'t str) -> Vec<&'t str> {
    Regex::new(pattern)
        .unwrap()
        .captures_iter(text)
        .map(|found| found.get(1).unwrap().as_str())
        .collect()
}

/// The code in the last column of the table whose header ends in `heading`.
fn last_column<'t>(page: &'t str, heading: &str) -> Vec<&'t str> {
    let rows = page
        .lines()
        .skip_while(|row| !row.ends_with(heading))
        .skip(2)
        .take_while(|row| row.starts_with('|'));
    let code: Vec<_> =
        rows.flat_map(|row| captures("`([a-z][^`]*)`", row.rsplit('|').nth(1).unwrap())).collect();
    assert!(code.len() > 20, "there is no table of commands under {heading}");
    code
}

/// What follows `git codegraph` in code, up to a comment, a pipe or the end of a substitution.
fn spelled_out(page: &str) -> Vec<&str> {
    captures(r"(?m)(?:`|^\$ |^ *|\$\()git codegraph ([a-z][^`#|)\n]*)", page)
}

#[test]
#[cfg(unix)]
fn every_example_of_the_readme_runs() {
    let origin = Repo::empty();
    own_files("fixtures/shop", "py").iter().for_each(|(path, text)| origin.write(path, text));
    origin.commit();
    let repo = origin.cloned(&[]);
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let shell = |script: &str| {
        let mut shell = repo.command("sh");
        shell.args(["-c", script]).env("PATH", &path);
        Outcome::of(shell.env("CODEGRAPH_RUN_ALLOW", "git version"))
    };
    let run = |example: &str| {
        let filled = example.replace("CMD", "git version").replace("NAME", "tax_on");
        shell(&format!("git codegraph {filled}"))
    };

    for step in captures(r"(?s)```console\n\$ (.*?)```", README)[0].split("\n$ ") {
        let (command, answer) = step.split_once('\n').unwrap_or((step, ""));
        assert_eq!(shell(command).success().trim_end(), answer.trim_end());
    }
    repo.git(&["checkout", "-q", "."]);

    for example in
        last_column(README, "Run `git codegraph` |").into_iter().chain(spelled_out(README))
    {
        let outcome = run(example);
        // The symbol is in use, which `check` says with its status.
        assert_eq!(
            outcome.code,
            Some(example.starts_with("check ").into()),
            "{example}: {outcome:#?}"
        );
    }
}

#[test]
fn the_pages_name_only_commands_and_options_that_exist() {
    let (repo, pages) = (Repo::plain(), pages());
    let replacements = last_column(include_str!("../../docs/migrating.md"), "Ours |");
    let mut helps = std::collections::BTreeMap::new();
    for line in pages.iter().flat_map(|(_, page)| spelled_out(page)).chain(replacements) {
        let ours = line.split(" -- ").next().unwrap();
        let command = ours.split(' ').next().unwrap();
        let help = helps.entry(command).or_insert_with(|| repo.ok(&[command, "-h"]));
        let known = captures(r"\s(--?[a-zA-Z][a-z-]*)", help);
        for option in captures(r"[\s\[](--?[a-zA-Z][a-z-]*)", ours) {
            assert!(known.contains(&option), "`{command}` has no {option}, which `{line}` names");
        }
    }
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked() {
    let (root, mut broken) = (Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
    for (path, page) in pages() {
        assert!(
            path == "README.md" || README.contains(&format!("({path})")),
            "the README does not list {path}"
        );
        for link in captures(r"\]\(([^):]+)\)", &page) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                root.join(&path)
            } else {
                root.join(&path).with_file_name(file)
            };
            let has_anchor = |text: String| {
                let slug = |title: &str| {
                    title.to_lowercase().replace(['`', ',', '\''], "").replace(' ', "-")
                };
                captures("(?m)^#+ (.*)", &text).into_iter().any(|title| slug(title) == anchor)
            };
            if !target.exists()
                || !anchor.is_empty() && !std::fs::read_to_string(target).is_ok_and(has_anchor)
            {
                broken.push(format!("{path}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
