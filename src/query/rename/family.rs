//! The symbols that change their name together, and the sites that spell it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Holders, Subject, name_of};
use crate::error::Result;
use crate::facts::{Facts, Flags, Position, Role, Symbol};
use crate::index::Proposed;
use crate::lang::text::{spliced, splices};
use crate::query::support::doubt::{Leads, leads};
use crate::query::support::facts_of;
use crate::resolve::{self, Confidence, Files, Meaning, NamedSite, Target};

#[derive(Default)]
pub(super) struct Family {
    /// The one that was asked for is first.
    pub members: Vec<Target>,
    known: FxHashSet<Target>,
    pub leads: Leads,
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
        family.admit(before, &[subject.target]);

        let mut names = resolve::spellings(before, subject.target);
        family.add_generated(subject, holders)?;
        let (word, naming) = (subject.word(), subject.naming);
        names.extend(family.generated.keys().cloned().chain([word.to_owned()]));
        names.extend(naming.sigils.split_whitespace().map(|sigil| format!("{sigil}{word}")));
        names.extend(naming.endings.contains('=').then(|| format!("{word}=")));
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        family.sites = resolve::sites_named(before, subject.traits.family, &names);

        while let joining @ [_, ..] = &family.joining(subject, holders)?[..] {
            family.admit(before, joining);
        }
        family.leads = leads(subject.view, &family.members);

        let used =
            family.sites.iter().filter(|site| family.is_use(subject, site)).map(|site| site.file);
        for file in used.chain(family.members.iter().map(|member| member.file)) {
            holders.load(subject, file)?;
        }
        Ok(family)
    }

    fn admit(&mut self, files: &dyn Files, joining: &[Target]) {
        let namesakes = resolve::namesakes(files, joining).into_iter();
        self.members.extend(namesakes.filter(|&member| self.known.insert(member)));
    }

    fn add_generated(&mut self, subject: &Subject<'_>, holders: &mut Holders) -> Result<()> {
        let mut by_file = FxHashMap::default();
        for &member in &self.members {
            let facts = facts_of(subject.view, member.file)?;
            let symbol = facts.symbol(member.symbol);
            let hidden = by_file.entry(member.file).or_insert_with(|| hidden_names(facts));
            let Some(old) = hidden.get(&name_position(symbol)) else { continue };

            if facts.name(symbol.name) == subject.old
                && old.iter().any(|&name| !self.generated.contains_key(name))
            {
                self.generated.extend(generated_names(subject, holders, member, old)?);
            }
        }
        Ok(())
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
            let by_position: FxHashMap<_, _> =
                named.iter().rev().map(|&(target, it)| (name_position(it), target)).collect();

            for sites in sites.chunk_by(|a, b| position(a) == position(b)) {
                let at = position(&sites[0]);
                if holders.of(subject, file).is_some_and(|it| it.shorthand_at(at).is_some()) {
                    let used = sites.iter().filter(|site| self.is_use(subject, site));
                    joining.extend(used.filter_map(|site| proved(&site.meaning)).flatten());
                    continue;
                }

                let there = by_position.get(&(at.line, at.column)).copied();
                let member = there.filter(|&it| self.has(it));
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
                joining.extend(there);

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
    old: &[&str],
) -> Result<Vec<(String, Option<String>)>> {
    let symbol = facts_of(subject.view, member.file)?.symbol(member.symbol);
    let text = holders.load(subject, member.file)?;
    let at = Position { line: symbol.name_line.get(), column: symbol.name_column.get() };
    let start = text.offset(at)
        + text.line(at.line)[at.column as usize..].find(subject.word()).unwrap_or(0);
    let edit = [(start..start + subject.word().len(), subject.new_word())];
    let Some(splices) = splices(&text.bytes, &edit) else { return Ok(Vec::new()) };

    let block = subject.view.dialect(member.file).extract(&spliced(&text.bytes, &splices));
    let facts = Facts::open(&block).expect("a new block is sound");
    let new = hidden_names(facts).remove(&name_position(facts.symbol(member.symbol)));
    let new = new.filter(|new| new.len() == old.len());

    let paired = |(at, &old): (usize, &&str)| (old.into(), new.as_ref().map(|new| new[at].into()));
    Ok(old.iter().enumerate().map(paired).collect())
}

/// By the line and the column at which they stand.
fn hidden_names(facts: &Facts) -> FxHashMap<(u32, u32), Vec<&str>> {
    let mut names = FxHashMap::<_, Vec<_>>::default();
    for (_, symbol) in facts.symbols() {
        if symbol.is(Flags::HIDDEN) && !facts.name(symbol.name).is_empty() {
            names.entry(name_position(symbol)).or_default().push(facts.name(symbol.name));
        }
    }
    names
}

fn name_position(symbol: &Symbol) -> (u32, u32) {
    (symbol.name_line.get(), symbol.name_column.get())
}
