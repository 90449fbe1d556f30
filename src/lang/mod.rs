//! Turns one blob into facts, and gives the resolver each language's rules.
//!
//! Invariant: facts depend only on the bytes, the dialect and [`EXTRACTOR_VERSION`]. Extraction
//! cannot fail: broken source gives fewer facts and a problem.

mod c;
pub mod common;
mod csharp;
#[cfg(test)]
mod fixture;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
pub mod generic;
mod go;
mod godot;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod scripts;
mod swift;
pub mod text;

use std::sync::{LazyLock, OnceLock};

pub use common::syntax::run_parser;

use crate::facts::{Builder, Facts, Inspection, Move, Passage, Posting, ProblemKind, keys};
use crate::resolve::{Rules, paths};
use common::headers::Notation;

/// Changes whenever the same bytes may give other facts: a new layout, grammar or extraction rule.
pub const EXTRACTOR_VERSION: u32 = 3;

/// A larger file is skipped.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// Facts store a dialect as its position here, so reordering needs a new [`EXTRACTOR_VERSION`].
/// The first whose pattern matches a file's name reads it.
const FAMILIES: &[&[Reader]] = &[
    python::READERS,
    javascript::READERS,
    go::READERS,
    rust::READERS,
    java::READERS,
    csharp::READERS,
    php::READERS,
    godot::READERS,
    c::READERS,
    swift::READERS,
    kotlin::READERS,
    ruby::READERS,
    javascript::components::READERS,
    python::REQUIREMENT_READERS,
    python::EMBEDDING_READERS,
];

/// The languages whose installed dependencies are read.
pub const ECOSYSTEMS: [&dyn common::ecosystem::Ecosystem; 5] = [
    &python::environment::Python,
    &javascript::environment::Node,
    &go::environment::Go,
    &rust::environment::Cargo,
    &php::environment::Composer,
];

/// A language that shares an extension with another, and takes the files of that one that it recognises.
struct Claim {
    language: &'static str,
    from: &'static str,
    recognises: fn(&str) -> bool,
}

const CLAIMS: [Claim; 1] = [Claim {
    language: "angular",
    from: "template",
    recognises: javascript::components::angular::is_template,
}];

/// How one dialect is recognised and read.
struct Reader {
    language: &'static str,
    /// Whole file names, or names with one `*` for any text. Case does not matter.
    patterns: &'static [&'static str],
    is_manifest: bool,
    rules: &'static dyn Rules,
    notation: &'static Notation,
    read: fn(&str, &mut Builder),
}

/// One way of reading a file: `.ts` is not `.tsx`, and `Cargo.toml` is not any TOML file.
#[derive(Clone, Copy)]
pub enum Dialect {
    /// By its position in [`FAMILIES`].
    BuiltIn(u8),
    Installed(&'static generic::Grammar),
    /// A file that no language reads, such as a template. Its only facts are its stray words.
    Text,
    /// The same, where only the lines with a template's tags or a prompt count.
    Document,
}

/// The number that all installed dialects share.
const INSTALLED: u8 = u8::MAX;
const TEXT: u8 = INSTALLED - 1;
const DOCUMENT: u8 = INSTALLED - 2;

/// A damaged block may hold any number, and is then read by the first dialect's rules.
fn reader(number: u8) -> &'static Reader {
    readers().nth(number.into()).unwrap_or(&FAMILIES[0][0])
}

fn readers() -> impl Iterator<Item = &'static Reader> {
    FAMILIES.iter().copied().flatten()
}

/// One of a [`Reader`]'s patterns.
#[derive(Clone, Copy)]
struct Pattern {
    dialect: u8,
    /// What precedes the `*`, if there is one.
    start: Option<&'static str>,
    end: &'static str,
}

/// By the last byte of a name, the patterns that may match it, in order. Every query asks about every file.
static PATTERNS: LazyLock<[Vec<Pattern>; 256]> = LazyLock::new(|| {
    let mut table = [const { Vec::new() }; 256];
    for (dialect, reader) in (0..).zip(readers()) {
        for whole in reader.patterns {
            let (start, end) =
                whole.split_once('*').map_or((None, *whole), |(start, end)| (Some(start), end));
            let last = end.bytes().last().map(|byte| usize::from(byte.to_ascii_lowercase()));
            let lists = &mut table[last.map_or(0..=255, |last| last..=last)];
            lists.iter_mut().for_each(|list| list.push(Pattern { dialect, start, end }));
        }
    }
    table
});

impl Pattern {
    fn matches(&self, name: &[u8]) -> bool {
        let Some(start) = self.start else { return name.eq_ignore_ascii_case(self.end.as_bytes()) };
        name.len() >= start.len() + self.end.len()
            && name[name.len() - self.end.len()..].eq_ignore_ascii_case(self.end.as_bytes())
            && name[..start.len()].eq_ignore_ascii_case(start.as_bytes())
    }
}

impl Dialect {
    pub fn built_in() -> impl Iterator<Item = Self> {
        (0..readers().count() as u8).map(Self::BuiltIn)
    }

    /// The built-in dialect of a file, which depends only on its own name. See [`generic::Grammars::dialect_of`].
    pub fn of_path(path: &str) -> Option<Self> {
        let name = paths::file_name(path).as_bytes();
        let candidates = &PATTERNS[usize::from(name.last()?.to_ascii_lowercase())];
        candidates
            .iter()
            .find(|pattern| pattern.matches(name))
            .map(|pattern| Self::BuiltIn(pattern.dialect))
    }

    pub fn of_facts(facts: &Facts) -> Self {
        let grammar = Some(facts)
            .filter(|facts| facts.dialect() == INSTALLED)
            .and_then(generic::Grammar::of_facts);
        grammar.map_or(Self::of_number(facts.dialect()), Self::Installed)
    }

    /// The reverse of [`Self::number`], for a dialect that is not installed.
    pub fn of_number(number: u8) -> Self {
        match number {
            TEXT => Self::Text,
            DOCUMENT => Self::Document,
            _ => Self::BuiltIn(number),
        }
    }

    /// What [`Facts::dialect`] returns for this dialect.
    pub fn number(self) -> u8 {
        match self {
            Self::BuiltIn(number) => number,
            Self::Installed(_) => INSTALLED,
            Self::Text => TEXT,
            Self::Document => DOCUMENT,
        }
    }

    /// Tells the installed dialects apart, and is 0 for the others.
    pub fn grammar_digest(self) -> u32 {
        if let Self::Installed(grammar) = self { grammar.digest } else { 0 }
    }

    /// Only such facts are the same on every machine, and so may be stored in git.
    pub fn is_built_in(self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }

    /// Its grammar, if that is installed and cannot be loaded. Nothing may be extracted with it then.
    pub fn broken_grammar(self) -> Option<&'static generic::Grammar> {
        if let Self::Installed(grammar) = self {
            Some(grammar).filter(|it| !it.can_be_loaded())
        } else {
            None
        }
    }

    /// The name that users know the language by, in lower case.
    pub fn language(self) -> &'static str {
        match self {
            Self::BuiltIn(number) => reader(number).language,
            Self::Installed(grammar) => grammar.name,
            Self::Text | Self::Document => "text",
        }
    }

    /// Names resolve only within a family.
    pub fn family(self) -> &'static str {
        self.rules().traits().family
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Document)
    }

    /// Whether it is mostly other text than code, as a page or a schema is.
    pub fn is_markup(self) -> bool {
        self.is_text() || self.notation().is_markup
    }

    pub fn is_manifest(self) -> bool {
        matches!(self, Self::BuiltIn(number) if reader(number).is_manifest)
    }

    pub fn rules(self) -> &'static dyn Rules {
        match self {
            Self::BuiltIn(number) => reader(number).rules,
            Self::Installed(grammar) => grammar.rules(),
            Self::Text | Self::Document => &generic::TEXT_RULES,
        }
    }

    pub fn notation(self) -> &'static Notation {
        if let Self::BuiltIn(number) = self { reader(number).notation } else { &Notation::BRACES }
    }

    /// Whether a file of this dialect may have these facts.
    pub fn may_give(self, facts: &Facts) -> bool {
        facts.dialect() == self.number()
            || self.claimants().any(|(other, _)| other.number() == facts.dialect())
    }

    fn claimants(self) -> impl Iterator<Item = (Self, &'static Claim)> {
        let claims = CLAIMS.iter().filter(move |claim| claim.from == self.language());
        claims.filter_map(|claim| {
            Some((Self::built_in().find(|it| it.language() == claim.language)?, claim))
        })
    }

    fn for_text(self, text: &str) -> Self {
        let taken = self.claimants().find(|(_, claim)| (claim.recognises)(text));
        taken.map_or(self, |(other, _)| other)
    }

    fn builder(self, line_count: u32) -> Builder {
        let mut facts = Builder::new(self.number(), line_count);
        if let Self::Installed(grammar) = self {
            grammar.sign(&mut facts);
        }
        facts
    }

    fn read(self, text: &str, facts: &mut Builder) {
        match self {
            Self::BuiltIn(number) => (reader(number).read)(text, facts),
            Self::Installed(grammar) => grammar.read(text, facts),
            Self::Text | Self::Document => {}
        }
    }

    /// Returns a block for [`Facts::open`].
    pub fn extract(self, bytes: &[u8]) -> Vec<u8> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return self.skipped(ProblemKind::TooLarge);
        }
        let Some(decoded) = text::decode(bytes) else { return self.skipped(ProblemKind::Binary) };
        self.describe(&decoded, None).finish()
    }

    /// The block of a file with the keys that spell `word`, and what else is known of that word.
    pub fn inspect(self, decoded: &text::Decoded<'_>, word: &str) -> (Vec<u8>, Inspection) {
        let mut facts = self.describe(decoded, Some(Inspection::of(word)));
        let inspection = facts.end_inspection();
        (facts.finish(), inspection)
    }

    fn describe(self, decoded: &text::Decoded<'_>, inspection: Option<Inspection>) -> Builder {
        let dialect = self.for_text(&decoded.text);
        let mut facts = dialect.builder(text::line_count(decoded.text.as_bytes()) as u32);
        facts.inspection = inspection;
        if let Some(line) = decoded.invalid_line {
            facts.problem(ProblemKind::Encoding, line);
        }
        dialect.read(&decoded.text, &mut facts);
        if self.is_built_in() && says_it_is_generated(&decoded.text) {
            facts.post(Posting::Key, keys::MACHINE_WRITTEN);
        }
        common::strays::note(self, &decoded.text, &mut facts);
        facts.measure_names(&decoded.text);
        facts.note_strings(&decoded.text);
        facts
    }

    /// What stands at each byte offset of a decoded text. Facts do not say, so this parses it.
    pub fn passages(self, text: &str, offsets: &[usize]) -> Vec<Passage> {
        if offsets.is_empty() {
            return Vec::new();
        }
        let mut builder = self.builder(0);
        builder.probes = offsets.iter().map(|&offset| (offset, Passage::Code)).collect();
        self.for_text(text).read(text, &mut builder);
        builder.probes.into_iter().map(|(_, passage)| passage).collect()
    }

    /// How values move through a decoded text. Facts do not say, so this parses it.
    pub fn moves(self, text: &str) -> Vec<Move> {
        let mut builder = self.builder(0);
        builder.moves = Some(Vec::new());
        self.read(text, &mut builder);
        builder.moves.unwrap_or_default()
    }

    /// The block of a file that is not read, such as one over [`MAX_FILE_BYTES`].
    pub fn skipped(self, reason: ProblemKind) -> Vec<u8> {
        let mut facts = self.builder(0);
        facts.problem(reason, 0);
        facts.finish()
    }
}

/// Whether a comment before its code has one of the marks that generators leave.
fn says_it_is_generated(text: &str) -> bool {
    const MARKS: [&str; 6] = [
        "Code generated ",
        "@generated",
        "<auto-generated",
        "is auto-generated",
        "automatically generated",
        "Generated by ",
    ];
    let is_comment = |line: &&str| line.is_empty() || line.starts_with(['/', '#', '*', '<']);
    let head = text[..text.floor_char_boundary(2000)].lines().map(str::trim_start);
    head.take_while(is_comment).any(|line| MARKS.iter().any(|mark| line.contains(mark)))
}

/// A language's stubs of its standard library, extracted when first needed.
struct Prelude {
    /// A file name that selects the dialect.
    name: &'static str,
    source: &'static str,
    facts: OnceLock<&'static Facts>,
}

impl Prelude {
    const fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, source, facts: OnceLock::new() }
    }

    fn facts(&self) -> &'static Facts {
        self.facts.get_or_init(|| {
            let dialect =
                Dialect::of_path(self.name).expect("a prelude is named after its dialect");
            Facts::open(dialect.extract(self.source.as_bytes()).leak())
                .expect("a new block is sound")
        })
    }
}

#[cfg(test)]
mod tests;
