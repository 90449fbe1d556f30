//! Notes the stray words of a file, after its reader has said what is code.

mod texts;
pub mod words;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Match, Regex, RegexBuilder};
pub use texts::{is_document, may_name_code};
use words::{Sort, Word};

use crate::facts::{Builder, Position, Quoted, Sign, StrayKey};
use crate::lang::Dialect;
use crate::lang::text::LineStarts;

/// A name that is looked up this many lines after one was put together is taken to be that one.
const LINES_TO_LOOKUP: u32 = 3;

/// So is one that is put together this many lines below the start of the lookup.
const LINES_OF_ARGUMENTS: u32 = 2;

/// A comment with no space, such as `//export f`, is for a tool.
pub fn is_directive(comment: &str) -> bool {
    comment.strip_prefix("//").is_some_and(|rest| rest.starts_with(char::is_lowercase))
}

pub fn note(dialect: Dialect, text: &str, facts: &mut Builder) {
    let lines = LineStarts::of(text);
    let mut signs = signs_in(dialect, text, &lines);

    // Where no reader told code from text, any word may be a name.
    let mut words = match facts.quoted.take().filter(|_| !dialect.is_manifest()) {
        Some(mut quoted) => {
            quoted.sort();
            let is_code = |at| !quoted.holds(at) || is_directive(text.get(at..).unwrap_or(""));
            signs.retain(|&(sign, at)| sign == Sign::BuiltNames || is_code(at));

            note_loaded_modules(dialect, text, &quoted, &lines, facts);
            note_imported_paths(text, &quoted, &lines, facts);
            in_source(text, &quoted, facts)
        }
        None if matches!(dialect, Dialect::Document) => in_document(text),
        None => all_in(text, 0..text.len()),
    };

    // A string is often put together, and seldom into a name that is then looked up.
    words.retain(|word| !signs.is_empty() || !matches!(word.sort, Sort::Built | Sort::Folder));
    note_signs(&signs, &words, &lines, facts);

    let known = facts.known_positions();
    for word in words {
        let Position { line, column } = lines.position(word.range.start);
        // A reference in a string may stand at its quote.
        let is_known = [column, column.wrapping_sub(1)]
            .iter()
            .any(|&at| known.binary_search(&(line, at)).is_ok());
        if !is_known || word.sort != Sort::Name || word.text.len() < word.range.len() {
            facts.stray(StrayKey::of(&word.text), line);
        }
    }

    if dialect.rules().traits().is_dynamic {
        facts
            .note_module_values(|line, column| is_indexed(text, &lines, Position { line, column }));
    }
}

/// A lookup of a name that is put together can reach only what fits the pieces, and those are noted as words.
fn note_signs(
    signs: &[(Sign, usize)],
    words: &[Word<'_>],
    lines: &LineStarts,
    facts: &mut Builder,
) {
    let built = words.iter().filter(|word| word.sort == Sort::Built);
    let built: BTreeSet<_> = built.map(|word| lines.position(word.range.start).line).collect();

    for &(sign, at) in signs.iter().filter(|(sign, _)| *sign != Sign::BuiltNames) {
        let line = lines.position(at).line;
        let mut near =
            built.range(line.saturating_sub(LINES_TO_LOOKUP)..=line + LINES_OF_ARGUMENTS);
        if !is_lookup(sign) || near.next().is_none() {
            facts.stray(StrayKey::of_sign(sign), line);
        }
    }
}

/// An import of a data file, or one that binds no name, is found by nothing else.
fn note_imported_paths(text: &str, quoted: &Quoted, lines: &LineStarts, facts: &mut Builder) {
    let specifiers = facts.specifiers();
    let imported = quoted.texts.iter().filter_map(|range| {
        let path = text.get(range.clone())?.trim_matches(['"', '\'', '`']);
        (path.starts_with(['.', '@', '~', '#']) && specifiers.contains(path))
            .then(|| (StrayKey::of_imported(path), lines.position(range.start).line))
    });

    for (key, line) in imported.collect::<Vec<_>>() {
        facts.stray(key, line);
    }
}

/// Notes each call that loads a module by its specifier and then uses it as a whole.
fn note_loaded_modules(
    dialect: Dialect,
    text: &str,
    quoted: &Quoted,
    lines: &LineStarts,
    facts: &mut Builder,
) {
    let is_argument =
        |range: &&Range<usize>| text.as_bytes()[..range.start.min(text.len())].ends_with(b"(");
    let Some(takes_whole) = dialect.rules().traits().unseen.takes_whole else { return };

    for range in quoted.texts.iter().filter(is_argument) {
        if takes_whole(text, range.clone()) {
            facts.stray(StrayKey::of_sign(Sign::Modules), lines.position(range.start).line);
        }
    }
}

fn in_document(text: &str) -> Vec<Word<'_>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if line.contains("{{") || line.contains("{%") || line.trim_start().starts_with(">>> ") {
            found.extend(all_in(text, start..start + line.len()));
        }
        start += line.len();
    }
    found
}

fn all_in(text: &str, range: Range<usize>) -> Vec<Word<'_>> {
    let mut found = Vec::new();
    words::for_each(text, range, |word| found.push(word));
    found
}

fn in_source<'t>(text: &'t str, quoted: &Quoted, facts: &Builder) -> Vec<Word<'t>> {
    let (specifiers, mut found, mut done) = (facts.specifiers(), Vec::new(), 0);

    for range in &quoted.texts {
        let content = text.get(range.clone()).unwrap_or("").trim_matches(['"', '\'', '`']);
        // With a query, as in `./a.js?raw`, a bundler loads the file in some other way than as a module.
        let is_import = specifiers.contains(content) && !content.contains('?');
        let is_kept = |word: &Word<'_>| {
            (word.sort != Sort::Phrase || is_directive(content))
                && !quoted.is_interpolated(word.range.start)
        };

        if range.end > done && !is_import {
            words::for_each(text, range.start.max(done)..range.end, |word| {
                found.extend(Some(word).filter(is_kept))
            });
        }
        done = done.max(range.end);
    }

    found.extend(joined_names(text, quoted));
    found
}

/// The pieces of keywords such as `owner__name=`, which are code and no references.
fn joined_names<'t>(text: &'t str, quoted: &Quoted) -> Vec<Word<'t>> {
    let (bytes, mut found, mut done) = (text.as_bytes(), Vec::new(), 0);
    for at in memchr::memmem::find_iter(bytes, b"__") {
        if at < done {
            continue;
        }
        let start =
            at - bytes[done..at].iter().rev().take_while(|&&byte| words::is_in_word(byte)).count();
        done = at + bytes[at..].iter().take_while(|&&byte| words::is_in_word(byte)).count();

        if start < at
            && !quoted.holds(at)
            && matches!(bytes[done..], [b'=', ..] | [b' ', b'=', b' ', ..])
        {
            found.extend(all_in(text, start..done));
        }
    }
    found
}

/// The ways in which a name that is put together on a line may be looked up. `lines_from` gives the text from a line on.
pub fn lookups<'t, I: Iterator<Item = &'t str>>(
    dialect: Dialect,
    line: u32,
    lines_from: impl Fn(u32) -> I,
) -> Vec<Sign> {
    let first = line.saturating_sub(LINES_OF_ARGUMENTS).max(1);
    let text = lines_from(first)
        .take((line - first + LINES_TO_LOOKUP + 1) as usize)
        .collect::<Vec<_>>()
        .join("\n");

    let signs = signs_in(dialect, &text, &LineStarts::of(&text)).into_iter().map(|(sign, _)| sign);
    signs.filter(|&sign| is_lookup(sign) || sign == Sign::BuiltNames).collect()
}

fn is_lookup(sign: Sign) -> bool {
    matches!(sign, Sign::OwnMembers | Sign::AnyMembers | Sign::TopLevel | Sign::Types)
}

/// Each with its offset.
fn signs_in(dialect: Dialect, text: &str, lines: &LineStarts) -> Vec<(Sign, usize)> {
    static COMPILED: [OnceLock<Vec<(Sign, Regex)>>; 256] = [const { OnceLock::new() }; 256];
    if !dialect.is_built_in() || dialect.is_manifest() {
        return Vec::new();
    }

    let compile = |&(sign, pattern): &(Sign, &str)| {
        (
            sign,
            RegexBuilder::new(pattern)
                .unicode(false)
                .build()
                .expect("a test compiles every language's signs"),
        )
    };
    let signs = dialect.rules().traits().unseen.signs;
    let compiled =
        COMPILED[usize::from(dialect.number())].get_or_init(|| signs.iter().map(compile).collect());

    let mut found = Vec::new();
    for (sign, regex) in compiled {
        // A match may start with what precedes the call, even on the line above.
        let start =
            |each: Match<'_>| each.start() + usize::from(each.as_bytes().starts_with(b"\n"));
        found.extend(regex.find_iter(text.as_bytes()).map(|each| (*sign, start(each))));
    }
    found.retain(|&(_, at)| !starts_as_comment(text, lines, at));

    // What is known to look into its own object looks into no other.
    let own = found.iter().filter(|(sign, _)| *sign == Sign::OwnMembers);
    let own: BTreeSet<_> = own.map(|&(_, at)| lines.position(at).line).collect();
    found.retain(|&(sign, at)| sign != Sign::AnyMembers || !own.contains(&lines.position(at).line));
    found
}

/// Whether a bracket follows the name at this position.
fn is_indexed(text: &str, lines: &LineStarts, at: Position) -> bool {
    let mut rest = text.as_bytes().iter().skip(lines.offset(at).unwrap_or(0));
    rest.find(|&&byte| !words::is_in_word(byte)) == Some(&b'[')
}

fn starts_as_comment(text: &str, lines: &LineStarts, offset: usize) -> bool {
    let start = offset - lines.position(offset).column as usize;
    let line = text.as_bytes()[start..offset].trim_ascii_start();
    [&b"// "[..], b"/// ", b"# ", b"* "].iter().any(|mark| line.starts_with(mark))
        && !line.starts_with(b"# define")
}

#[test]
fn the_signs_of_every_language_compile_and_match_nothing_in_an_empty_file() {
    for dialect in Dialect::built_in() {
        assert_eq!(signs_in(dialect, "", &LineStarts::of("")), []);
    }
}
