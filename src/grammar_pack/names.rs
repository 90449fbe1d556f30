//! What the pack calls its grammars, and which files each is for.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A line for each grammar of [`super::VERSION`]: its name, after `=` that of its library if it has another, and
/// its extensions.
const LANGUAGES: &str = include_str!("languages.txt");

const ALIASES: [(&str, &str); 6] = [
    ("bazel", "starlark"),
    ("gradle", "groovy"),
    ("ignorefile", "gitignore"),
    ("lisp", "commonlisp"),
    ("makefile", "make"),
    ("shell", "bash"),
];

/// Each name with that of its library, and its extensions.
fn rows() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    LANGUAGES.lines().map(|line| {
        let (names, extensions) = line.split_once(' ').unwrap_or((line, ""));
        let (name, library) = names.split_once('=').unwrap_or((names, names));
        (name, library, extensions)
    })
}

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    rows().map(|(name, ..)| name)
}

fn library_of(name: &str) -> Option<&'static str> {
    static LIBRARIES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let mut libraries: FxHashMap<_, _> =
            rows().map(|(name, library, _)| (name, library)).collect();
        libraries.extend(ALIASES.map(|(alias, name)| (alias, libraries[name])));
        libraries
    });
    LIBRARIES.get(name).copied()
}

pub fn has_language(name: &str) -> bool {
    library_of(name).is_some()
}

/// The function that a grammar's library exports.
pub(super) fn symbol(name: &str) -> String {
    format!("tree_sitter_{}", library_of(name).unwrap_or(name))
}

pub fn library_file_name(name: &str) -> String {
    format!("{DLL_PREFIX}{}{DLL_SUFFIX}", symbol(name))
}

/// The longest extension decides, as in `page.rs.html`.
pub fn language_of_file(file_name: &str) -> Option<&'static str> {
    static BY_EXTENSION: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let pairs = rows().flat_map(|(name, _, extensions)| {
            extensions.split_whitespace().map(move |extension| (extension, name))
        });
        pairs.collect()
    });

    let lower = file_name.to_ascii_lowercase();
    let dots = lower.match_indices('.').filter(|&(at, _)| at > 0);
    dots.map(|(at, _)| &lower[at + 1..]).find_map(|extension| BY_EXTENSION.get(extension).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grammar_is_found_by_its_files_and_its_other_names() {
        let found = ["a.b.EXS", "page.rs.html", "page.html", ".lua", "lua"].map(language_of_file);
        assert_eq!(found, [Some("elixir"), Some("rshtml"), Some("html"), None, None]);
        assert_eq!(["lisp", "nushell"].map(symbol), ["tree_sitter_commonlisp", "tree_sitter_nu"]);
    }
}
