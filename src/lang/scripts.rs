//! Files with no extension, whose first line names their interpreter.

use super::Dialect;
use super::text::decode;
use crate::resolve::paths;

/// Each without its version, and with a file name of its dialect.
const INTERPRETERS: [(&str, &str); 14] = [
    ("python", "a.py"),
    ("pypy", "a.py"),
    ("uv", "a.py"),
    ("node", "a.js"),
    ("nodejs", "a.js"),
    ("deno", "a.ts"),
    ("bun", "a.ts"),
    ("tsx", "a.ts"),
    ("ts-node", "a.ts"),
    ("php", "a.php"),
    ("ruby", "a.rb"),
    ("jruby", "a.rb"),
    ("swift", "a.swift"),
    ("kotlin", "a.kt"),
];

/// Linux reads no more of the line either.
const LONGEST_LINE: usize = 256;

impl Dialect {
    pub fn may_be_script(path: &str) -> bool {
        !paths::file_name(path).contains('.')
    }

    /// The dialect that a shebang names.
    pub fn of_script(bytes: &[u8]) -> Option<Self> {
        // In UTF-16, a mark precedes it.
        bytes.iter().take(4).any(|&byte| byte == b'#').then_some(())?;
        let start = decode(&bytes[..bytes.len().min(LONGEST_LINE)])?.text;
        let mut words =
            start.lines().next()?.strip_prefix("#!")?.split_whitespace().map(paths::file_name);
        let program = words.find(|word| {
            !["env", "npx"].contains(word) && !word.starts_with('-') && !word.contains('=')
        })?;
        let program =
            program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        INTERPRETERS
            .iter()
            .find(|(known, _)| *known == program)
            .and_then(|(_, name)| Self::of_path(name))
    }
}

#[test]
fn a_shebang_names_its_language_through_env_and_versions() {
    let language = |line: &str| Dialect::of_script(line.as_bytes()).map(Dialect::language);
    assert_eq!(language("#!/usr/bin/python3.11 -u\r\n"), Some("python"));
    assert_eq!(language("\u{feff}#! /usr/bin/env -S A=1 npx tsx --watch"), Some("typescript"));
    assert_eq!(
        [language("#!/bin/sh\npython"), language("# python"), language("#!"), language("")],
        [None; 4]
    );
}
