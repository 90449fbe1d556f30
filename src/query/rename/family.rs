//! The symbols that change their name together, and the sites that spell it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Holders, Subject};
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
    generated: BTreeMap<String, String>,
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
        names.extend(family.generated.keys().cloned().chain([subject.word().to_owned()]));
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
        let mut defined = FxHashMap::default();
        let mut files: Vec<_> = self.sites.iter().map(|site| site.file).collect();
        files.dedup();
        for file in files {
            let facts = facts_of(subject.view, file)?;
            for symbol in
                facts.find_name(subject.old).into_iter().flat_map(|it| facts.symbols_named(it))
            {
                if symbol.1.is_listed() && !facts.name_columns(symbol.0).is_empty() {
                    let at = (file, symbol.1.name_line.get(), symbol.1.name_column.get());
                    defined.insert(at, Target { file, symbol: symbol.0 });
                }
            }
        }

        let mut joining = Vec::new();
        for site in &self.sites {
            let at = Position { line: site.reference.line, column: site.reference.column };
            let is_shorthand =
                holders.of(subject, site.file).is_some_and(|it| it.shorthand_at(at).is_some());
            let there =
                defined.get(&(site.file, at.line, at.column)).copied().filter(|_| !is_shorthand);
            let is_on_member = there.is_some_and(|it| self.has(it));

            if is_on_member && (site.is_explained || takes_outside_name(site)) {
                let own = there.map(|it| subject.describe(it)).unwrap_or_default();
                return Err(subject.refusal(format_args!(
                    "something outside the repository prescribes the name of {own}"
                )));
            }
            if let Some(targets) =
                proved(&site.meaning).filter(|_| is_on_member || self.is_use(subject, site))
            {
                joining.extend(targets.iter().chain(&there));
            }
        }

        let is_called_so = |it: &Target| {
            let name =
                subject.view.facts(it.file).map(|facts| facts.name(facts.symbol(it.symbol).name));
            name.is_some_and(|name| self.new_name(subject, name).is_some())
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
        marked.or_else(|| self.generated.get(name).cloned())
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

/// As a field does that embeds a dependency's type.
fn takes_outside_name(site: &NamedSite) -> bool {
    matches!(site.reference.role, Role::Type | Role::Inherit) && proved(&site.meaning).is_none()
}

/// Reads the member's file with the new name in its definition, and sees what becomes of the hidden symbols there.
fn generated_names(
    subject: &Subject<'_>,
    holders: &mut Holders,
    member: Target,
) -> Result<Vec<(String, String)>> {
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
    Ok(if old.len() == new.len() { old.into_iter().zip(new).collect() } else { Vec::new() })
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
