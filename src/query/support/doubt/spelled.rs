//! The lines that spell a symbol's name, or a name derived from it, where the graph has no edge.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::strays::{self, Text};
use super::{Doubt, Doubter, Doubts, Inquiry, Need, names};
use crate::answer::Line;
use crate::facts::{Facts, Posting, Reference, StrayKey};
use crate::index::{View, Withheld};
use crate::lang::common::strays::is_directive;
use crate::lang::common::strays::words::{Sort, is_in_word};
use crate::query::support::rank::{Standing, standing};
use crate::query::support::source::Source;
use crate::resolve::{self, FileId, Files, Health, paths};

/// How many bytes are shown of a line.
const WIDTH: usize = 160;

#[derive(Serialize)]
pub struct Spelled {
    pub path: String,
    pub line: u32,
    /// The name as it stands there, unless it is the symbol's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived: Option<String>,
    pub source: Option<Line>,
}

/// A name to look for.
struct Spelling {
    text: String,
    is_derived: bool,
    /// See [`resolve::Derivation::is_called`].
    is_called: bool,
}

impl Spelling {
    fn is_ordinary(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_lowercase())
    }

    /// An ordinary word next to a slash is a part of a path, an address or a tag.
    fn stands_on(&self, line: u32, text: &Text) -> bool {
        text.find(line, Sort::Name, &self.text, |line, word| {
            !self.is_ordinary()
                || !line[..word.range.start].ends_with('/')
                    && !line[word.range.end..].starts_with('/')
        })
    }
}

/// Where the lines of one file were found.
struct Found<'s> {
    file: FileId,
    lines: Vec<(u32, &'s Spelling)>,
    bytes: Option<Vec<u8>>,
}

/// What is looked for and where. After a rename, that is in another view than the symbol's.
pub(super) struct Search<'a> {
    doubter: &'a Doubter<'a>,
    view: &'a View,
    /// The symbol's own name is first. There are none if nothing can name it.
    spellings: Vec<Spelling>,
    path: &'a str,
    /// The symbol's own lines.
    own: Option<(FileId, RangeInclusive<u32>)>,
    family: &'static str,
    /// Whether other languages can call it.
    is_linkable: bool,
    is_private: bool,
    /// Whether the oversized files outside its folder can be passed over.
    stays_near: bool,
    is_thorough: bool,
}

impl<'v> Inquiry<'_, 'v> {
    /// `home` is the symbol's file, if the view of `doubter` has the symbol.
    pub(super) fn search_in<'a>(&self, doubter: &'a Doubter<'a>, home: Option<FileId>) -> Search<'a>
    where
        'v: 'a,
    {
        Search {
            doubter,
            view: doubter.shown.unscoped(),
            spellings: if self.can_be_named() { self.spellings() } else { Vec::new() },
            path: self.path(),
            own: home
                .map(|file| (file, self.symbol.comment_line.get()..=self.symbol.end_line.get())),
            family: self.traits.family,
            is_linkable: self.unseen.is_linkable && !self.is_member(),
            is_private: self.is_private(),
            stays_near: self.is_private() && !self.is_offered() && !self.is_thorough,
            is_thorough: self.is_thorough,
        }
    }

    fn spellings(&self) -> Vec<Spelling> {
        // A word has no sigil, and no mark such as that of `valid?`.
        let own =
            self.name.trim_matches(|letter: char| letter.is_ascii() && !is_in_word(letter as u8));
        let mut spellings =
            vec![Spelling { text: own.to_owned(), is_derived: false, is_called: true }];
        let owner = self.parent().map_or("", |parent| self.facts.name(parent.name));

        for derivation in
            self.unseen.derivations.iter().filter(|derivation| (derivation.of)(self.symbol.kind))
        {
            let derived = names::derived(derivation, own, owner);
            let derived = derived.filter(|text| spellings.iter().all(|known| known.text != *text));
            if let Some(text) = derived.filter(|_| !derivation.needs_mark || self.is_marked()) {
                spellings.push(Spelling {
                    text,
                    is_derived: true,
                    is_called: derivation.is_called,
                });
            }
        }
        spellings.retain(|spelling| !spelling.text.is_empty());
        spellings
    }
}

impl Search<'_> {
    /// Completes the reasons with the lines, but for those that are `listed` already.
    pub fn run(&self, unseen: Vec<Doubt>, mut listed: FxHashSet<(FileId, u32)>) -> Doubts {
        let mut files = self.files();
        let left = files.split_off(files.len().min(self.doubter.need.most_files()));
        let mut found: Vec<_> =
            files.par_iter().with_min_len(4).map(|&file| self.search(file)).collect();
        found.extend(self.search_unparsed());

        let spelled_files_left =
            left.into_iter().filter(|&file| self.doubter.shown.admits(file)).count();
        let mut doubts = Doubts { unseen, spelled: Vec::new(), spelled_files_left };

        // A file that the parser gave up on is found both ways.
        for mut found in found {
            found.lines.retain(|&(line, _)| listed.insert((found.file, line)));
            self.show(found, &mut doubts);
        }

        doubts.unseen.sort_by_key(|doubt| doubt.kind);
        doubts.unseen.dedup_by(|a, b| a.reason == b.reason);
        doubts
    }

    /// The first line that it would find, as a sentence.
    pub fn first(&self) -> Option<String> {
        let found = self.files().into_iter().map(|file| self.search(file));
        let mut found = found.chain(std::iter::once_with(|| self.search_unparsed()).flatten());
        let (file, (line, spelling)) =
            found.find_map(|found| Some((found.file, *found.lines.first()?)))?;

        let path = self.view.path(file);
        Some(match spelling {
            _ if !self.doubter.shown.is_readable(file) => Doubt::withheld().reason,
            Spelling { text, is_derived: true, .. } => {
                format!("`{text}` at {path}:{line} may stand for it")
            }
            Spelling { .. } => format!("its name is also at {path}:{line}"),
        })
    }

    fn files(&self) -> Vec<FileId> {
        let mut files: Vec<_> =
            self.spellings.iter().flat_map(|spelling| self.candidates(spelling)).collect();
        strays::rank(self.view, self.path, &mut files);
        files.dedup();
        files
    }

    fn candidates(&self, spelling: &Spelling) -> Vec<FileId> {
        let mut files = self.view.posted(Posting::Strays, StrayKey::of(&spelling.text).as_str());
        files.retain(|&file| self.counts_in(file, spelling));

        let mentioning = self.view.posted(Posting::Mentions, &spelling.text).into_iter();
        files.extend(mentioning.filter(|&file| self.may_be_referred_to(file, spelling)));
        files
    }

    /// An ordinary word, such as the `name` of `getName`, is in the strings of every program and every library.
    fn counts_in(&self, file: FileId, spelling: &Spelling) -> bool {
        !spelling.is_ordinary()
            || self.view.dialect(file).is_markup()
            || spelling.is_called
                && standing(self.view.path(file)) <= standing(self.path).max(Standing::Test)
    }

    /// Whether a reference there that leads nowhere may mean the symbol, although the resolver does not try it.
    fn may_be_referred_to(&self, file: FileId, spelling: &Spelling) -> bool {
        let dialect = self.view.dialect(file);
        if dialect.family() == self.family {
            return spelling.is_derived && self.counts_in(file, spelling);
        }

        // Nothing is known of what the language of an installed grammar can call.
        !spelling.is_derived && !self.is_private && (self.is_linkable || !dialect.is_built_in())
    }

    fn search(&self, file: FileId) -> Found<'_> {
        let bytes = self.view.source(file).ok();
        let (text, mut lines) = (bytes.as_deref().map(Text::new), Vec::new());

        for spelling in self.spellings.iter().filter(|spelling| self.counts_in(file, spelling)) {
            // Where the clone lacks the text, the hash must do.
            let is_there = |&line: &u32| {
                text.as_ref().is_none_or(|text| {
                    spelling.stands_on(line, text) && !self.is_own(file, line, text)
                })
            };
            let stray =
                strays::lines_with(self.view, file, StrayKey::of(&spelling.text)).filter(is_there);
            lines.extend(stray.map(|line| (line, spelling)));

            if self.may_be_referred_to(file, spelling) {
                lines.extend(
                    loose_references(self.view, file, spelling)
                        .into_iter()
                        .map(|line| (line, spelling)),
                );
            }
        }

        lines.sort_by_key(|&(line, _)| line);
        lines.dedup_by_key(|&mut (line, _)| line);
        Found { file, lines, bytes }
    }

    /// What the symbol says of itself goes with it, unless it tells a tool to export it.
    fn is_own(&self, file: FileId, line: u32, text: &Text) -> bool {
        self.own.as_ref().is_some_and(|(home, lines)| *home == file && lines.contains(&line))
            && !text.lines_from(line).next().is_some_and(is_directive)
    }

    fn search_unparsed(&self) -> Vec<Found<'_>> {
        let mut found = Vec::new();
        for unparsed in &self.doubter.out_of_sight(self.is_thorough).unparsed {
            let file = unparsed.file;
            let is_near = paths::below(self.view.path(file), paths::parent(self.path)).is_some();
            if self.stays_near && !is_near {
                continue;
            }

            let is_there = |spelling: &&Spelling| unparsed.holds(self.view, &spelling.text);
            let spellings: Vec<_> = self.spellings.iter().filter(is_there).collect();
            let Some(bytes) = spellings.first().and_then(|_| unparsed.bytes(self.view)) else {
                continue;
            };

            let (text, mut lines) = (Text::new(bytes), Vec::new());
            for spelling in spellings {
                let own = text
                    .search(&spelling.text)
                    .into_iter()
                    .filter(|&line| spelling.stands_on(line, &text));
                lines.extend(own.map(|line| (line, spelling)));
            }
            found.push(Found { file, lines, bytes: Some(bytes.to_vec()) });
        }
        found
    }

    fn show(&self, Found { file, lines, bytes }: Found<'_>, doubts: &mut Doubts) {
        let (path, shown) = (self.view.path(file), self.doubter.shown);
        if lines.is_empty() {
            return;
        }
        if !shown.is_readable(file) {
            lines.iter().for_each(|&(line, _)| shown.withhold(Withheld::Lines, (path, line)));
            return doubts
                .unseen
                .extend((self.doubter.need == Need::Verdict).then(Doubt::withheld));
        }

        let bytes = bytes.filter(|_| doubts.spelled.len() < self.doubter.need.most_sources());
        let source = bytes.and_then(|bytes| Source::new(path, &bytes).ok());
        doubts.spelled.extend(lines.into_iter().map(|(line, spelling)| Spelled {
            path: path.to_owned(),
            line,
            derived: spelling.is_derived.then(|| spelling.text.clone()),
            source: source.as_ref().and_then(|source| source.lines(line..=line, WIDTH).next()),
        }));
    }
}

/// The lines of the references with that name that are not known to mean something else.
fn loose_references(view: &View, file: FileId, spelling: &Spelling) -> Vec<u32> {
    let has_name =
        |_, facts: &Facts, reference: &Reference| facts.name(reference.name) == spelling.text;
    let is_loose = |(_, health): &(Reference, Health)| match health {
        Health::Linked(..) | Health::Miscalled(..) | Health::Hidden(_) => false,
        Health::Missing | Health::Undecided => true,
        Health::Outside => spelling.is_called || !spelling.is_ordinary(),
    };
    let judged = resolve::health(view, &[file], has_name).into_iter().flatten();
    judged.filter(is_loose).map(|(reference, _)| reference.line).collect()
}
