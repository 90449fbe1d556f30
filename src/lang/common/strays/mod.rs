//! Notes the stray words of a file, after its reader has said what is code.

mod texts;
pub mod words;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Match, Regex, RegexBuilder};
pub use texts::{is_document, may_name_code};
use words::{Sort, Word};

use crate::facts::{Builder, Quoted, Sign, StrayKey};
use crate::lang::Dialect;

/// A name that is looked up this many lines after one was put together is taken to be that one.
const LINES_TO_LOOKUP: u32 = 3;

/// So is one that is put together this many lines below the start of the lookup.
const LINES_OF_ARGUMENTS: u32 = 2;

/// A comment with no space, such as `//export f`, is for a tool.
pub fn is_directive(comment: &str) -> bool {
    comment.strip_prefix("//").is_some_and(|rest| rest.starts_with(char::is_lowercase))
}

pub fn note(dialect: Dialect, text: &str, facts: &mut Builder) {
    let lines = Lines::of(text);
    let mut signs = signs_in(dialect, text, &lines);

    // Where no reader told code from text, any word may be a name.
    let mut words = match facts.quoted.take().filter(|_| !dialect.is_manifest()) {
        Some(mut quoted) => {
            quoted.sort();
            let is_code = |at| !quoted.holds(at) || is_directive(text.get(at..).unwrap_or(""));
            signs.retain(|&(sign, at)| sign == Sign::BuiltNames || is_code(at));

            note_loaded_modules(dialect, text, &quoted, &lines, facts);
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
        let (line, column) = lines.position(word.range.start);
        // A reference in a string may stand at its quote.
        let is_known = [column, column.wrapping_sub(1)]
            .iter()
            .any(|&at| known.binary_search(&(line, at)).is_ok());
        if !is_known || word.sort != Sort::Name || word.text.len() < word.range.len() {
            facts.stray(StrayKey::of(&word.text), line);
        }
    }

    if dialect.rules().traits().is_dynamic {
        facts.note_module_values(|line, column| lines.is_indexed(text, line, column));
    }
}

/// A lookup of a name that is put together can reach only what fits the pieces, and those are noted as words.
fn note_signs(signs: &[(Sign, usize)], words: &[Word<'_>], lines: &Lines, facts: &mut Builder) {
    let built = words.iter().filter(|word| word.sort == Sort::Built);
    let built: BTreeSet<_> = built.map(|word| lines.position(word.range.start).0).collect();

    for &(sign, at) in signs.iter().filter(|(sign, _)| *sign != Sign::BuiltNames) {
        let line = lines.position(at).0;
        let mut near =
            built.range(line.saturating_sub(LINES_TO_LOOKUP)..=line + LINES_OF_ARGUMENTS);
        if !is_lookup(sign) || near.next().is_none() {
            facts.stray(StrayKey::of_sign(sign), line);
        }
    }
}

/// Notes each call that loads a module by its specifier and then uses it as a whole.
fn note_loaded_modules(
    dialect: Dialect,
    text: &str,
    quoted: &Quoted,
    lines: &Lines,
    facts: &mut Builder,
) {
    let is_argument =
        |range: &&Range<usize>| text.as_bytes()[..range.start.min(text.len())].ends_with(b"(");
    let takes_whole = dialect.rules().traits().unseen.takes_whole;

    for range in quoted.texts.iter().filter(is_argument) {
        if takes_whole(text, range.clone()) {
            facts.stray(StrayKey::of_sign(Sign::Modules), lines.position(range.start).0);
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

    let signs = signs_in(dialect, &text, &Lines::of(&text)).into_iter().map(|(sign, _)| sign);
    signs.filter(|&sign| is_lookup(sign) || sign == Sign::BuiltNames).collect()
}

fn is_lookup(sign: Sign) -> bool {
    matches!(sign, Sign::OwnMembers | Sign::AnyMembers | Sign::TopLevel | Sign::Types)
}

/// Each with its offset.
fn signs_in(dialect: Dialect, text: &str, lines: &Lines) -> Vec<(Sign, usize)> {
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
    found.retain(|&(_, at)| !lines.starts_as_comment(text, at));

    // What is known to look into its own object looks into no other.
    let own = found.iter().filter(|(sign, _)| *sign == Sign::OwnMembers);
    let own: BTreeSet<_> = own.map(|&(_, at)| lines.position(at).0).collect();
    found.retain(|&(sign, at)| sign != Sign::AnyMembers || !own.contains(&lines.position(at).0));
    found
}

/// Where each line of a text starts.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(
            [0].into_iter()
                .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1))
                .collect(),
        )
    }

    /// The line from 1 and the column from 0.
    fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start <= offset);
        (line as u32, (offset - self.0[line - 1]) as u32)
    }

    /// Whether a bracket follows the name at this position.
    fn is_indexed(&self, text: &str, line: u32, column: u32) -> bool {
        let start =
            self.0.get((line as usize).wrapping_sub(1)).map_or(0, |start| start + column as usize);
        text.as_bytes().iter().skip(start).find(|&&byte| !words::is_in_word(byte)) == Some(&b'[')
    }

    fn starts_as_comment(&self, text: &str, offset: usize) -> bool {
        let line =
            text.as_bytes()[offset - self.position(offset).1 as usize..offset].trim_ascii_start();
        [&b"// "[..], b"/// ", b"# ", b"* "].iter().any(|mark| line.starts_with(mark))
            && !line.starts_with(b"# define")
    }
}

#[test]
fn the_signs_of_every_language_compile_and_match_nothing_in_an_empty_file() {
    for dialect in Dialect::built_in() {
        assert_eq!(signs_in(dialect, "", &Lines::of("")), []);
    }
}
