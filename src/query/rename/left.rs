//! What still holds the old name after the edits, and whether it may be a use.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::loose::Judge;
use super::moves::Move;
use super::proof::Lost;
use super::texts::{Text, offsets};
use super::{Edited, Family, Holders, Subject, name_of};
use crate::answer::Line;
use crate::error::Result;
use crate::facts::{Flags, KEY, Passage, Position, SymbolKind, Visibility, is_of_inspection};
use crate::index::{Proposed, Withheld};
use crate::lang::text::{Decoded, LineStarts, decode};
use crate::query::support::doubt::{Doubt, Doubter, Need, Spelled, in_case};
use crate::query::support::facts_of;
use crate::query::support::source::Source;
use crate::resolve::{self, Case, Confidence, Files, Meaning, NamedSite, Reach, Target};
use crate::scope::Tier;

/// How many bytes are shown of a line.
const WIDTH: usize = 160;

/// Named as the groups of `check` are. A line with several counts as the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Group {
    Unresolved,
    /// Another type has a member of this name, and a value may be of both types.
    Lookalike,
    Derived,
    Unlinked,
    String,
    Configuration,
    /// It names a file that must be moved.
    File,
    Comment,
    Binary,
}

#[derive(Serialize)]
pub(super) struct Left {
    pub path: String,
    /// 0 for a binary file.
    pub line: u32,
    pub group: Group,
    pub may_be_use: bool,
    /// As it is after the rename.
    pub source: Option<Line>,
}

#[derive(Default)]
pub(super) struct Findings {
    /// By path and line: whether it is harmless, and its group.
    lines: BTreeMap<(String, u32), (bool, Group)>,
    unseen: Vec<Doubt>,
    pub cautions: Vec<String>,
}

struct Search<'a> {
    subject: &'a Subject<'a>,
    before: &'a Proposed<'a>,
    family: &'a Family,
    holders: &'a Holders,
    edited: FxHashMap<&'a str, &'a Edited<'a>>,
    judge: Judge<'a>,
    /// Each column at which an inspection found a key or a selecting string.
    keys: FxHashSet<(&'a str, u32, u32)>,
    findings: Findings,
}

pub(super) fn find(
    subject: &Subject<'_>,
    before: &Proposed<'_>,
    family: &Family,
    holders: &Holders,
    edited: &[Edited<'_>],
    moves: &[Move],
) -> Result<Findings> {
    let owners = family.members.iter().filter_map(|&member| resolve::owner(subject.view, member));
    let owners = owners.filter_map(|owner| name_of(subject.view, owner));
    let is_published = subject.symbol.kind == SymbolKind::Variant;
    let judge = Judge {
        subject,
        family,
        moves,
        owners: owners.collect(),
        is_published,
        spelled: FxHashSet::default(),
    };

    let by_path = edited.iter().map(|it| (it.text.path.as_str(), it)).collect();
    let (keys, findings) = Default::default();
    let mut search =
        Search { subject, before, family, holders, edited: by_path, judge, keys, findings };

    search.ask_doubts()?;
    family.sites.iter().for_each(|site| search.sort_site(site));
    search.add_namesakes()?;
    search.add_attributes()?;
    search.sort_spots();

    let mut findings = search.findings;
    holders.binaries.iter().for_each(|path| findings.add(path, 0, Group::Binary, false));
    findings.unseen.extend(Doubt::missed(&holders.missed).map(|it| it.gated(subject.shown)));
    Ok(findings)
}

impl<'a> Search<'a> {
    fn is_edited(&self, path: &str, at: Position) -> bool {
        self.edited.get(path).is_some_and(|edited| edited.covers(at))
    }

    fn ask_doubts(&mut self) -> Result<()> {
        let (subject, family) = (self.subject, self.family);
        let uses: Vec<_> =
            family.sites.iter().filter(|site| family.is_use(subject, site)).collect();
        let doubter = Doubter::new(subject.shown, Need::Verdict);

        let found = doubter.of_renaming(
            &family.members,
            &family.leads,
            &subject.new,
            &uses,
            &family.sites,
            self.before,
        )?;
        self.judge.is_published |= found.is_marked;
        (self.findings.unseen, self.findings.cautions) = (found.doubts, found.cautions);

        let spelled = Doubter::new(subject.view, Need::Verdict).spelled(subject.target)?;
        spelled.into_iter().for_each(|line| self.sort_spelled(line));
        Ok(())
    }

    /// A line on which the word stands by itself is judged with its spots, and any other here.
    fn sort_spelled(&mut self, Spelled { path, line, derived, source }: Spelled) {
        let subject = self.subject;
        let spots = self.holders.texts.get(&path).into_iter().flat_map(|text| &text.spots);
        let spots: Vec<_> = spots.filter(|spot| spot.at.line == line).collect();
        let is_foreign = subject
            .view
            .find(&path)
            .is_some_and(|it| subject.view.dialect(it).family() != subject.traits.family);
        let is_called = is_foreign && (spots.is_empty() || spots.iter().any(|spot| spot.is_known));

        let is_renamed = |name: &str| {
            let mut edits = self
                .edited
                .get(path.as_str())
                .into_iter()
                .flat_map(|it| it.edits.iter().map(move |edit| (it, edit)));
            edits.any(|(file, edit)| {
                edit.line == line && file.text.written(line, edit.columns.clone()).starts_with(name)
            })
        };
        let group = match &derived {
            None if !spots.is_empty()
                && spots.iter().all(|spot| self.is_edited(&path, spot.at)) =>
            {
                return;
            }
            Some(name) if is_renamed(name) => return,
            Some(_) => Group::Derived,
            None if !spots.is_empty() && !is_called => {
                self.judge.spelled.insert((path, line));
                return;
            }
            None => Group::Unlinked,
        };

        let text = source.map(|it| it.text).unwrap_or_default();
        let (before, after) =
            text.split_once(derived.as_deref().unwrap_or(subject.word())).unwrap_or_default();
        if self.judge.may_be_quoted(before, after) || is_called && subject.traits.unseen.is_linkable
        {
            self.findings.add(&path, line, group, true);
        }
    }

    fn sort_site(&mut self, site: &NamedSite) {
        let (subject, family, reference) = (self.subject, self.family, site.reference);
        let Some(facts) = self.before.facts(site.file) else { return };
        let (path, name) = (subject.view.path(site.file), facts.name(reference.name));
        let (at, columns) = (
            Position { line: reference.line, column: reference.column },
            facts.reference_columns(&reference),
        );

        let key = facts.origin(&reference).filter(|&origin| is_of_inspection(origin));
        self.keys.extend(key.iter().flat_map(|_| columns.clone()).map(|it| (path, at.line, it)));

        // The key of a definition is asked about with that definition.
        let text = self.holders.of(subject, site.file);
        let is_defined_there =
            self.is_edited(path, at) && text.is_some_and(|it| it.shorthand_at(at).is_none());

        let is_undecided = match site.meaning {
            _ if !family.depends_on_old(subject, name) => false,
            _ if site.is_of_double && family.is_of_members => true,
            Meaning::Linked { confidence: Confidence::Guessed, .. } => true,
            Meaning::Linked { .. } => site.is_shared && family.is_meant(site),
            _ if key.is_some() => {
                !site.is_explained && !is_defined_there && self.may_be_keyed(key == Some(KEY))
            }
            Meaning::NameOnly => !is_defined_there,
            Meaning::Dangling | Meaning::Outside => false,
        };
        let is_plain = |text: &&Text| text.written(at.line, columns.clone()) == subject.word();
        let may_stand = || match text.filter(is_plain).map(|text| text.around(at, columns.len())) {
            Some((before, after)) => self.judge.may_stand(site.file, before, after),
            None => resolve::is_in_sight(subject.view, site.file, &family.members),
        };

        if is_undecided && may_stand() && resolve::may_be_meant(self.before, site, &family.members)
        {
            self.findings.add(path, at.line, Group::Unresolved, true);
        }
    }

    /// Whether a key of an unknown object, or a string that selects from one, could mean a member of the family.
    fn may_be_keyed(&self, is_key: bool) -> bool {
        let symbol = self.subject.symbol;
        let holds_value = symbol.kind.is_data() || symbol.kind == SymbolKind::Property;
        !is_key
            || self.family.is_of_members
                && symbol.visibility != Visibility::Private
                && (holds_value && !symbol.is(Flags::ASSIGNED) || self.subject.naming.is_structural)
    }

    /// The sites that spell it in another case, and the members that it may stand in for.
    fn add_namesakes(&mut self) -> Result<()> {
        let (view, members) = (self.subject.view, &self.family.members);
        for (_, site) in resolve::miscased(view, members) {
            self.findings.add(view.path(site.file), site.reference.line, Group::Unresolved, true);
        }

        for other in resolve::lookalikes(self.before, members) {
            let line = facts_of(view, other.file)?.symbol(other.symbol).name_line.get();
            self.findings.add(view.path(other.file), line, Group::Lookalike, true);
        }
        Ok(())
    }

    /// What a component takes is named by an attribute in the files that use it, and not always linked.
    fn add_attributes(&mut self) -> Result<()> {
        let (subject, file) = (self.subject, self.subject.target.file);
        let is_taken = self.family.is_of_members || subject.symbol.is(Flags::EXPORTED);
        if !is_taken || subject.symbol.kind.is_type() {
            return Ok(());
        }

        // A component's template stands for its constructor, under a name that no code can spell.
        let facts = facts_of(subject.view, file)?;
        let templates = facts.symbols().filter(|(_, it)| {
            it.kind == SymbolKind::Constructor
                && !subject.naming.is_valid(facts.name(it.name), it.kind)
        });
        let components = templates.map(|(_, template)| Target { file, symbol: template.parent });
        let uses = components
            .flat_map(|component| resolve::uses(subject.view, component, Reach::All).direct);

        for user in FxHashSet::from_iter(uses.map(|site| site.file)) {
            let (path, bytes) = (subject.view.path(user), subject.view.source(user)?);
            let Some(Decoded { text, .. }) = decode(&bytes) else { continue };
            let lines = LineStarts::of(&text);

            for form in [subject.word().to_owned(), in_case(subject.word(), Case::Kebab)] {
                for at in offsets(&text, &form, subject.naming) {
                    let is_attribute = text[..at].ends_with([' ', '\t', '\n', ':', '{'])
                        && text[at + form.len()..].starts_with(['=', ' ', '\n', '>', '/', '}']);
                    let is_in_tag = text[..at].rfind('<') > text[..at].rfind(">\n");
                    if is_attribute && is_in_tag && !self.is_edited(path, lines.position(at)) {
                        self.findings.add(path, lines.position(at).line, Group::Unresolved, true);
                    }
                }
            }
        }
        Ok(())
    }

    fn sort_spots(&mut self) {
        for text in self.holders.texts.values() {
            let has_unsure_locals =
                self.edited.get(text.path.as_str()).is_some_and(|it| it.has_unsure_locals);

            for spot in text.spots.iter().filter(|spot| !spot.is_known) {
                let sorted = match spot.passage {
                    _ if self.keys.contains(&(&text.path, spot.at.line, spot.at.column)) => None,
                    _ if self.is_edited(&text.path, spot.at) => None,
                    Passage::Code | Passage::Label if has_unsure_locals => {
                        Some((Group::Unlinked, true))
                    }
                    _ => self.judge.judge(text, spot),
                };
                if let Some((group, may_be_use)) = sorted {
                    self.findings.add(&text.path, spot.at.line, group, may_be_use);
                }
            }
        }
    }
}

impl Findings {
    fn add(&mut self, path: &str, line: u32, group: Group, may_be_use: bool) {
        let found = (!may_be_use, group);
        let known = self.lines.entry((path.to_owned(), line)).or_insert(found);
        *known = found.min(*known);
    }

    /// An edge may be lost only through something that the answer tells its reader to change.
    pub fn add_lost(&mut self, subject: &Subject<'_>, lost: &[Lost]) -> Result<()> {
        for Lost { file, line, .. } in lost.iter().filter(|it| it.is_derived) {
            // That a framework takes it from its definition by its name is said once.
            let is_said = |it: &Doubt| {
                it.path.as_deref() == Some(subject.view.path(*file)) && it.line == Some(*line)
            };
            if self.unseen.iter().any(is_said) {
                continue;
            }
            self.add(subject.view.path(*file), *line, Group::Derived, true);
        }

        match lost.first().filter(|_| {
            self.unseen.is_empty() && self.lines.values().all(|&(is_harmless, _)| is_harmless)
        }) {
            Some(Lost { file, line, .. }) => Err(subject
                .refusal(format_args!(
                    "{} would no longer lead where it does",
                    subject.place(*file, *line)
                ))
                .hint("no file was changed; `check` lists the lines that depend on it")),
            None => Ok(()),
        }
    }

    /// The lines that the scope shows, those that may be uses first, and the doubts.
    pub fn finish(
        mut self,
        subject: &Subject<'_>,
        holders: &Holders,
        edited: &[Edited<'_>],
    ) -> (Vec<Left>, Vec<Doubt>) {
        let (mut left, mut source) = (Vec::<Left>::new(), None);
        let edited: FxHashMap<_, _> = edited.iter().map(|it| (&it.text.path, it)).collect();
        for ((path, line), (is_harmless, group)) in self.lines {
            if subject.shown.tier_at(&path) < Tier::ReadOnly {
                subject.shown.withhold(Withheld::Lines, (&path, line));
                self.unseen.extend((!is_harmless).then(Doubt::withheld));
                continue;
            }

            if left.last().is_none_or(|last| last.path != path) {
                let indexed = || {
                    subject
                        .view
                        .source(subject.view.find(&path).or(subject.view.find_text(&path))?)
                        .ok()
                };
                let bytes = edited
                    .get(&path)
                    .map(|it| it.after())
                    .or_else(|| Some(holders.texts.get(&path)?.bytes.clone()));
                source = bytes.or_else(indexed).and_then(|bytes| Source::new(&path, &bytes).ok());
            }
            let source = source.as_ref().and_then(|it| it.lines(line..=line, WIDTH).next());
            left.push(Left { path, line, group, may_be_use: !is_harmless, source });
        }

        left.sort_by_key(|line| {
            (!line.may_be_use, line.group == Group::Lookalike, line.group != Group::File)
        });
        let mut said = FxHashSet::default();
        self.unseen.sort_by_key(|doubt| doubt.kind);
        self.unseen.retain(|doubt| said.insert(doubt.reason.clone()));
        (left, self.unseen)
    }
}
