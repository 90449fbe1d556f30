//! Expands words as a shell would: quotes, variables that the script set, braces and wildcards.
//!
//! On the way a word is a pattern, in which a backslash protects the next character.

use std::path::Path;

use globset::GlobBuilder;
use tree_sitter::Node;

use super::{MOST_BYTES, Shell, TOO_LARGE, children, text};
use crate::disk::locate;

/// Stands for what only a run would tell. No path holds it.
pub const UNKNOWN: char = '\0';

const MOST_ALTERNATIVES: usize = 1000;
const MOST_MATCHES: usize = 20_000;

impl Shell<'_> {
    /// Commands inside them are followed too.
    pub(super) fn words(&mut self, nodes: &[Node<'_>], source: &str) -> Vec<String> {
        // The grammar splits some words, as it does one that a line continuation runs through.
        let pieces = nodes
            .chunk_by(|a, b| matches!(source.get(a.end_byte()..b.start_byte()), Some("" | "\\\n")));
        let mut words = Vec::new();
        for pieces in pieces {
            let pattern: String =
                pieces.iter().map(|&piece| self.pattern(piece, source, false)).collect();
            let parts = pattern.split(SPLIT).filter(|part| !part.is_empty() || pattern.is_empty());
            let Some(alternatives) = parts.map(braces).collect::<Option<Vec<_>>>() else {
                self.refuse(TOO_LARGE);
                words.push(UNKNOWN.to_string());
                continue;
            };
            for alternative in alternatives.into_iter().flatten() {
                let found = matches(&self.cwd, &alternative);
                if found.len() >= MOST_MATCHES {
                    self.refuse("names too many files to be checked. Name fewer");
                }
                words.extend(if found.is_empty() {
                    vec![unprotected(&alternative)]
                } else {
                    found
                });
            }
        }
        words
    }

    /// Where no wildcard is expanded.
    pub(super) fn plain_word(&mut self, node: Node<'_>, source: &str) -> String {
        unprotected(&self.pattern(node, source, true))
    }

    fn pattern(&mut self, node: Node<'_>, source: &str, is_quoted: bool) -> String {
        let (spelled, mut pattern) = (text(node, source), String::new());
        self.nested(|shell| {
            pattern = match node.kind() {
                "command_name" | "concatenation" => children(node)
                    .into_iter()
                    .map(|part| shell.pattern(part, source, is_quoted))
                    .collect(),
                "string" => shell.quoted(node, source),
                "raw_string" => {
                    protected(spelled.get(1..spelled.len().saturating_sub(1)).unwrap_or_default())
                }
                "ansi_c_string" => {
                    protected(spelled.get(2..spelled.len().saturating_sub(1)).unwrap_or_default())
                }
                "simple_expansion" | "expansion" => {
                    shell.compound(node, source, false);
                    // In a string, the grammar counts the spaces before an expansion to it.
                    let (space, name) = spelled.split_once('$').unwrap_or_default();
                    let value = shell.variable(name.trim_matches(['{', '}']));
                    let value = if is_quoted {
                        protected(&value)
                    } else {
                        value.replace(char::is_whitespace, SPLIT)
                    };
                    format!("{space}{value}")
                }
                "command_substitution" if matches!(spelled, "$(pwd)" | "`pwd`") => {
                    protected(&shell.variable("PWD"))
                }
                "command_substitution"
                | "process_substitution"
                | "arithmetic_expansion"
                | "array" => {
                    shell.compound(node, source, false);
                    UNKNOWN.to_string()
                }
                _ => match spelled
                    .strip_prefix('~')
                    .filter(|rest| rest.is_empty() || rest.starts_with('/'))
                {
                    Some(rest) => protected(&shell.variable("HOME")) + rest,
                    None => spelled.to_owned(),
                },
            }
        });
        pattern
    }

    fn quoted(&mut self, node: Node<'_>, source: &str) -> String {
        let literal = |from: usize, to: usize| {
            let text = source.get(from..to).unwrap_or_default();
            protected(&text.replace("\\\"", "\"").replace("\\$", "$").replace("\\\\", "\\"))
        };
        let (mut pattern, mut done) = (String::new(), node.start_byte() + 1);
        for part in children(node).into_iter().filter(|part| part.kind() != "string_content") {
            pattern += &literal(done, part.start_byte());
            pattern += &self.pattern(part, source, true);
            done = part.end_byte();
        }
        pattern + &literal(done, node.end_byte().saturating_sub(1))
    }

    fn variable(&self, name: &str) -> String {
        let known = self.variables.get(name).cloned().or_else(|| match name {
            "PWD" => Some(self.cwd.to_string_lossy().into_owned()),
            _ if name.is_empty()
                || name.contains(|letter: char| !letter.is_alphanumeric() && letter != '_') =>
            {
                None
            }
            // The hook and the agent's shell have the same parent.
            _ => std::env::var(name).ok(),
        });
        known.filter(|value| value.len() <= LONGEST_VALUE).unwrap_or_else(|| UNKNOWN.to_string())
    }
}

/// Marks where the value of an unquoted variable falls into several words.
const SPLIT: &str = "\u{1}";

/// A loop can double a variable in each round.
const LONGEST_VALUE: usize = 1 << 16;

fn protected(text: &str) -> String {
    text.chars()
        .flat_map(|letter| r"\*?[]{},".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

/// Each character with its position, and whether it is protected.
fn letters(pattern: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let mut all = pattern.char_indices();
    std::iter::from_fn(move || match all.next()? {
        (_, '\\') => all.next().map(|(at, letter)| (at, letter, true)),
        (at, letter) => Some((at, letter, false)),
    })
}

fn unprotected(pattern: &str) -> String {
    letters(pattern).map(|(_, letter, _)| letter).collect()
}

/// `None` if there are too many alternatives to check.
fn braces(pattern: &str) -> Option<Vec<String>> {
    let (mut done, mut open) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(pattern) = open.pop() {
        // The brace, the commas and the brace of the first pair that has a comma and holds no other pair.
        let mut marks = Vec::new();
        let is_closed = letters(&pattern).any(|(at, letter, is_protected)| {
            match letter {
                _ if is_protected => {}
                '{' => marks = vec![at],
                ',' if !marks.is_empty() => marks.push(at),
                '}' if marks.len() > 1 => {
                    marks.push(at);
                    return true;
                }
                '}' => marks.clear(),
                _ => {}
            }
            false
        });
        if !is_closed {
            done.push(pattern);
            continue;
        }
        let count = done.len() + open.len() + marks.len() - 1;
        if count > MOST_ALTERNATIVES || count * pattern.len() > MOST_BYTES {
            return None;
        }
        let (before, after) = (&pattern[..marks[0]], &pattern[marks[marks.len() - 1] + 1..]);
        open.extend(
            marks
                .windows(2)
                .rev()
                .map(|pair| format!("{before}{}{after}", &pattern[pair[0] + 1..pair[1]])),
        );
    }
    Some(done)
}

fn is_wild(pattern: &str) -> bool {
    letters(pattern).any(|(_, letter, is_protected)| !is_protected && "*?[".contains(letter))
}

/// Empty if the pattern has no wildcard, or matches nothing.
fn matches(cwd: &Path, pattern: &str) -> Vec<String> {
    if !is_wild(pattern) || pattern.contains(UNKNOWN) {
        return Vec::new();
    }
    let mut found = vec![String::new()];
    for step in pattern.split_inclusive('/') {
        let (name, slash) = step.strip_suffix('/').map_or((step, ""), |name| (name, "/"));
        let glob = is_wild(name)
            .then(|| GlobBuilder::new(name).backslash_escape(true).build().ok())
            .flatten();
        let Some(glob) = glob.map(|glob| glob.compile_matcher()) else {
            found.iter_mut().for_each(|path| path.push_str(&unprotected(step)));
            continue;
        };
        let below = |directory: &String| {
            let entries = std::fs::read_dir(locate(cwd, directory)).into_iter().flatten().flatten();
            let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
            let fitting = names.filter(|entry| {
                glob.is_match(entry) && (!entry.starts_with('.') || name.starts_with('.'))
            });
            fitting.map(|entry| format!("{directory}{entry}{slash}")).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(below).take(MOST_MATCHES).collect();
    }
    found.retain(|path| locate(cwd, path).symlink_metadata().is_ok());
    found.sort();
    found
}
