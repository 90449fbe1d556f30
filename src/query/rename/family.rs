//! The symbols that change their name together, and the sites that spell it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Holders, Subject, name_of};
use crate::error::Result;
use crate::facts::{Facts, Flags, Position, Role, SymbolId};
use crate::index::Proposed;
use crate::lang::text::{spliced, splices};
use crate::query::support::facts_of;
use crate::resolve::{self, Confidence, Files, Meaning, NamedSite, Target};

#[derive(Default)]
pub(super) struct Family {
    /// The one that was asked for is first.
    pub members: Vec<Target>,
    known: FxHashSet<Target>,
    /// The names that tools make of the old one, each with what they make of the new one.
    /// `None` where they make nothing like it.
    generated: BTreeMap<String, Option<String>>,
    /// Every reference with one of its names, whatever it means.
    pub sites: Vec<NamedSite>,
    /// Whether they are members of types.
    pub is_of_members: bool,
}

impl Family {
    pub fn of(subject: &Subject<'_>, before: &Proposed<'_>, holders: &mut Holders) -> Result<Self> {
        let is_of_members =
            facts_of(subject.view, subject.target.file)?.is_member(subject.target.symbol);
        let mut family = Self { is_of_members, ..Self::default() };
        family.admit(before, vec![subject.target]);

        let mut names = resolve::spellings(before, subject.target);
        for member in family.members.clone() {
            family.generated.extend(generated_names(subject, holders, member)?);
        }
        let (word, naming) = (subject.word(), subject.naming);
        names.extend(family.generated.keys().cloned().chain([word.to_owned()]));
        names.extend(naming.sigils.split_whitespace().map(|sigil| format!("{sigil}{word}")));
        names.extend(naming.endings.contains('=').then(|| format!("{word}=")));
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        family.sites = resolve::sites_named(before, subject.traits.family, &names);

        while let joining @ [_, ..] = &family.joining(subject, holders)?[..] {
            family.admit(before, joining.to_vec());
        }

        let used =
            family.sites.iter().filter(|site| family.is_use(subject, site)).map(|site| site.file);
        for file in used.chain(family.members.iter().map(|member| member.file)) {
            holders.load(subject, file)?;
        }
        Ok(family)
    }

    fn admit(&mut self, files: &dyn Files, mut pending: Vec<Target>) {
        while let Some(member) = pending.pop() {
            if !member.file.is_installed() && self.known.insert(member) {
                self.members.push(member);
                pending.extend(resolve::namesakes(files, member));
            }
        }
    }

    /// One written name may mean several symbols, or define one and mean another. Then all change with it.
    fn joining(&self, subject: &Subject<'_>, holders: &Holders) -> Result<Vec<Target>> {
        let mut joining = Vec::new();
        for sites in self.sites.chunk_by(|a, b| a.file == b.file) {
            let (file, facts) = (sites[0].file, facts_of(subject.view, sites[0].file)?);
            let named = facts.symbols().filter(|&(id, it)| {
                it.is_listed()
                    && self.new_name(subject, facts.name(it.name)).is_some()
                    && !facts.name_columns(id).is_empty()
            });
            let named: Vec<_> = named.map(|(symbol, it)| (Target { file, symbol }, it)).collect();

            for sites in sites.chunk_by(|a, b| position(a) == position(b)) {
                let at = position(&sites[0]);
                if holders.of(subject, file).is_some_and(|it| it.shorthand_at(at).is_some()) {
                    let used = sites.iter().filter(|site| self.is_use(subject, site));
                    joining.extend(used.filter_map(|site| proved(&site.meaning)).flatten());
                    continue;
                }

                let there = named.iter().find(|(_, it)| {
                    (it.name_line.get(), it.name_column.get()) == (at.line, at.column)
                });
                let member = there.map(|&(target, _)| target).filter(|&it| self.has(it));
                if let Some(member) = member.filter(|_| sites.iter().any(takes_outside_name)) {
                    let own = subject.describe(member);
                    return Err(subject.refusal(format_args!(
                        "something outside the repository prescribes the name of {own}"
                    )));
                }
                if member.is_none() && !sites.iter().any(|site| self.is_use(subject, site)) {
                    continue;
                }
                joining.extend(sites.iter().filter_map(|site| proved(&site.meaning)).flatten());
                joining.extend(there.map(|&(target, _)| target));

                // A definition may stand in for an import that fails.
                let imports = facts.imports_named(sites[0].reference.name).filter(|it| {
                    subject.traits.is_dynamic
                        && sites[0].reference.role == Role::Import
                        && (it.start_line.get()..=it.end_line.get()).contains(&at.line)
                });
                for import in imports {
                    joining.extend(
                        named
                            .iter()
                            .filter(|(_, it)| it.frame == import.frame)
                            .map(|&(target, _)| target),
                    );
                }
            }
        }

        let is_called_so = |it: &Target| {
            name_of(subject.view, *it).is_some_and(|name| self.new_name(subject, name).is_some())
        };
        joining.retain(|it| !self.has(*it) && !it.file.is_installed() && is_called_so(it));
        Ok(joining)
    }

    pub fn has(&self, target: Target) -> bool {
        self.known.contains(&target)
    }

    /// Whether the site is proved to mean a member of the family by that member's own name.
    pub fn is_use(&self, subject: &Subject<'_>, site: &NamedSite) -> bool {
        self.is_meant(site) && !site.is_shared && !self.is_through_key(subject, site)
    }

    pub fn is_meant(&self, site: &NamedSite) -> bool {
        proved(&site.meaning).is_some_and(|targets| targets.iter().any(|&target| self.has(target)))
    }

    /// `api.save` reaches a function through the key of `{ save }`, which keeps its name.
    pub fn is_through_key(&self, subject: &Subject<'_>, site: &NamedSite) -> bool {
        subject.naming.is_structural && site.is_of_value && !self.is_of_members
    }

    /// What becomes of a name. `None` for an alias, which stays.
    pub fn new_name(&self, subject: &Subject<'_>, name: &str) -> Option<String> {
        if name == subject.old {
            return Some(subject.new.clone());
        }

        // A destructor, a setter and a variable behind a getter add marks of their own.
        let is_marked = subject.naming.word(name.trim_start_matches('~')) == subject.word();
        let marked = is_marked.then(|| name.replacen(subject.word(), subject.new_word(), 1));
        marked.or_else(|| self.accessor(name))
    }

    /// What becomes of a name that a tool or another language makes of the old one.
    pub fn accessor(&self, name: &str) -> Option<String> {
        self.generated.get(name)?.clone()
    }

    /// Whether a site with this name cannot stay as it is, if it means a member of the family.
    pub fn depends_on_old(&self, subject: &Subject<'_>, name: &str) -> bool {
        self.generated.contains_key(name) || self.new_name(subject, name).is_some()
    }
}

/// A guess rests on names, so it proves nothing about them.
pub(super) fn proved(meaning: &Meaning) -> Option<&[Target]> {
    match meaning {
        Meaning::Linked { targets, confidence } if *confidence != Confidence::Guessed => {
            Some(targets)
        }
        _ => None,
    }
}

fn position(site: &NamedSite) -> Position {
    Position { line: site.reference.line, column: site.reference.column }
}

/// As a field does that embeds a dependency's type, or a key that a dependency's type declares.
fn takes_outside_name(site: &NamedSite) -> bool {
    site.is_explained
        || matches!(site.reference.role, Role::Type | Role::Inherit)
            && proved(&site.meaning).is_none()
}

/// Reads the member's file with the new name in its definition, and sees what becomes of the hidden symbols there.
fn generated_names(
    subject: &Subject<'_>,
    holders: &mut Holders,
    member: Target,
) -> Result<Vec<(String, Option<String>)>> {
    let facts = facts_of(subject.view, member.file)?;
    let (old, symbol) = (hidden_at(facts, member.symbol), facts.symbol(member.symbol));
    if old.is_empty() || facts.name(symbol.name) != subject.old {
        return Ok(Vec::new());
    }

    let text = holders.load(subject, member.file)?;
    let at = Position { line: symbol.name_line.get(), column: symbol.name_column.get() };
    let start = text.offset(at)
        + text.line(at.line)[at.column as usize..].find(subject.word()).unwrap_or(0);
    let edit = [(start..start + subject.word().len(), subject.new_word())];
    let Some(splices) = splices(&text.bytes, &edit) else { return Ok(Vec::new()) };

    let block = subject.view.dialect(member.file).extract(&spliced(&text.bytes, &splices));
    let new = hidden_at(Facts::open(&block).expect("a new block is sound"), member.symbol);
    let is_paired = old.len() == new.len();
    Ok(old
        .into_iter()
        .enumerate()
        .map(|(at, old)| (old, is_paired.then(|| new[at].clone())))
        .collect())
}

fn hidden_at(facts: &Facts, id: SymbolId) -> Vec<String> {
    let own = facts.symbol(id);
    let twins = facts.symbols().filter(|(_, it)| {
        it.is(Flags::HIDDEN) && (it.name_line, it.name_column) == (own.name_line, own.name_column)
    });
    twins
        .map(|(_, twin)| facts.name(twin.name).to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}
