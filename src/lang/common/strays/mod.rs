//! Notes the stray words of a file, after its reader has said what is code.

mod texts;
pub mod words;

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Match, Regex, RegexBuilder};
pub use texts::{is_document, may_name_code};
use words::{Sort, Word};

use crate::facts::{Builder, Quoted, Sign, StrayKey};
use crate::lang::Dialect;

/// A name that is looked up this many lines after one was put together is taken to be that one.
const LINES_TO_LOOKUP: u32 = 3;

/// A comment with no space, such as `//export f`, is for a tool.
pub fn is_directive(comment: &str) -> bool {
    comment.strip_prefix("//").is_some_and(|rest| rest.starts_with(char::is_lowercase))
}

pub fn note(dialect: Dialect, text: &str, facts: &mut Builder) {
    let lines = Lines::of(text);
    let mut signs = signs_in(dialect, text, &lines);

    // Where no reader told code from text, any word may be a name.
    let quoted = facts.quoted.take().filter(|_| !dialect.is_manifest());
    let mut words = match quoted {
        Some(mut quoted) => {
            quoted.sort();
            signs.retain(|&(sign, at)| {
                sign == Sign::BuiltNames
                    || !quoted.holds(at)
                    || is_directive(text.get(at..).unwrap_or(""))
            });
            in_source(text, &quoted, facts)
        }
        None => all_in(text, 0..text.len()),
    };
    let mut signs: Vec<_> =
        signs.into_iter().map(|(sign, at)| (sign, lines.position(at).0)).collect();

    // A string often names a module, and seldom one that is then loaded or searched.
    words.retain(|word| !signs.is_empty() || matches!(word.sort, Sort::Name | Sort::Dotted));
    let mut built: Vec<_> = words
        .iter()
        .filter(|word| word.sort == Sort::Built)
        .map(|word| lines.position(word.range.start).0)
        .collect();
    built.sort_unstable();
    signs.retain(|&(sign, line)| {
        let nearest = built[..built.partition_point(|&built| built <= line)].last();
        sign != Sign::BuiltNames
            && !(is_lookup(sign) && nearest.is_some_and(|built| line - built <= LINES_TO_LOOKUP))
    });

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
    signs.into_iter().for_each(|(sign, line)| facts.stray(StrayKey::of_sign(sign), line));

    if dialect.rules().traits().is_dynamic {
        facts.note_module_values();
    }
}

fn all_in(text: &str, range: Range<usize>) -> Vec<Word<'_>> {
    let mut found = Vec::new();
    words::for_each(text, range, |word| found.push(word));
    found
}

fn in_source<'t>(text: &'t str, quoted: &Quoted, facts: &Builder) -> Vec<Word<'t>> {
    let is_code = |word: &Word<'_>| quoted.is_interpolated(word.range.start);

    let (specifiers, mut found, mut done) = (facts.specifiers(), Vec::new(), 0);
    for range in &quoted.texts {
        let content = text.get(range.clone()).unwrap_or("").trim_matches(['"', '\'', '`']);
        if range.end > done && !specifiers.contains(content) {
            words::for_each(text, range.start.max(done)..range.end, |word| {
                found.extend(Some(word).filter(|it| !is_code(it)))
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

        if start < at && !quoted.holds(at) && bytes.get(done) == Some(&b'=') {
            found.extend(all_in(text, start..done));
        }
    }
    found
}

/// The ways in which a name that is put together on the first of these lines may then be looked up.
pub fn lookups<'t>(dialect: Dialect, lines: impl Iterator<Item = &'t str>) -> Vec<Sign> {
    let text = lines.take(LINES_TO_LOOKUP as usize + 1).collect::<Vec<_>>().join("\n");
    let signs = signs_in(dialect, &text, &Lines::of(&text)).into_iter().map(|(sign, _)| sign);
    signs.filter(|&sign| is_lookup(sign) || sign == Sign::BuiltNames).collect()
}

fn is_lookup(sign: Sign) -> bool {
    matches!(sign, Sign::OwnMembers | Sign::AnyMembers | Sign::TopLevel)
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
