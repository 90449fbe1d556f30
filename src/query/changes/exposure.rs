//! Where a change may have altered what a name means, so that the rest of the repository need not be resolved.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::matching::Difference;
use crate::error::Result;
use crate::facts::{Facts, Import, NameId, Posting, Reference, RegistrationKind, SymbolKind, keys};
use crate::index::View;
use crate::query::support::facts_of;
use crate::resolve::{self, FileId, Files, paths};

#[derive(Default)]
pub struct Exposure {
    /// Wherever they are spelled.
    names: FxHashSet<String>,
    /// The files of the newer view in which any name may have another meaning.
    files: FxHashSet<FileId>,
    /// The families in all of whose files it may.
    families: FxHashSet<&'static str>,
    /// The files whose messages may have led into such a family.
    senders: Vec<FileId>,
}

impl Exposure {
    pub fn of(comparison: &Comparison<'_>) -> Result<Self> {
        let (old, new) = comparison.unscoped();
        let mut exposure = Self::default();

        for &(_, before, after) in &comparison.files {
            exposure.files.extend(after);
            if let Some(before) = before {
                let is = after.map(|after| facts_of(new, after)).transpose()?;
                exposure.add_file((old, before), (new, is))?;
            }
        }
        for difference in &comparison.differences {
            exposure.names.extend(names_affected_by(difference, old, new)?);
        }

        if !exposure.families.is_empty() {
            let is_exposed =
                |&file: &FileId| exposure.families.contains(new.dialect(file).family());
            exposure.files.extend(new.files().into_iter().filter(is_exposed));

            // Only messages cross from one family into another.
            let receives = |view: &View| {
                let mut files = resolve::files_with_routes(view);
                files.extend(view.posted(Posting::Key, RegistrationKind::Handler.key()));
                files.iter().any(|&file| exposure.families.contains(view.dialect(file).family()))
            };
            if receives(old) || receives(new) {
                exposure.senders = new.posted(Posting::Key, keys::SENDS);
            }
        }
        Ok(exposure)
    }

    /// Of the newer view, in no order and perhaps repeated.
    pub fn files(&self, new: &View) -> Vec<FileId> {
        let spelling = self.names.iter().flat_map(|name| new.posted(Posting::Mentions, name));
        spelling.chain(self.files.iter().chain(&self.senders).copied()).collect()
    }

    pub fn has(&self, file: FileId, facts: &Facts, site: &Reference) -> bool {
        self.files.contains(&file)
            || self.names.contains(facts.name(site.name))
            || !self.senders.is_empty() && resolve::is_sent(facts, site)
    }

    fn add_file(
        &mut self,
        (old, before): (&View, FileId),
        (new, is): (&View, Option<&Facts>),
    ) -> Result<()> {
        let (was, dialect) = (facts_of(old, before)?, old.dialect(before));
        let mut hides_any_name = match is {
            Some(is) => !module_structure(was).is_subset(&module_structure(is)),
            None => dialect.is_manifest(),
        };

        for &(bound, spelled) in bindings(was).difference(&is.map(bindings).unwrap_or_default()) {
            // A default export is used under names of the importer's choice.
            hides_any_name |= dialect.rules().traits().names.nameless_exports.contains(&bound);
            self.names.extend([bound, spelled].map(str::to_owned));
        }

        let lost = lost_wildcards(was, is);
        if !lost.is_empty() && !hides_any_name && !self.families.contains(dialect.family()) {
            let relying = resolve::relying_on(old, before, &lost);
            hides_any_name = relying.is_none();
            self.files
                .extend(relying.into_iter().flatten().filter_map(|it| new.find(old.path(it))));
        }
        self.families.extend(hides_any_name.then(|| dialect.family()));

        // A file that is gone was a module of its name.
        if is.is_none() {
            self.names
                .extend(paths::file_name(old.path(before)).split('.').next().map(str::to_owned));
        }
        Ok(())
    }
}

fn lost_wildcards<'f>(was: &'f Facts, is: Option<&Facts>) -> Vec<&'f Import> {
    let sense = |facts: &Facts, import: &Import| (facts.spelled(import.target), import.visibility);
    let kept: BTreeSet<_> = (is.iter())
        .flat_map(|is| is.imports_named(NameId::NONE).map(|import| sense(is, import)))
        .collect();
    was.imports_named(NameId::NONE).filter(|import| !kept.contains(&sense(was, import))).collect()
}

/// For each import, the name that it binds and the last name of what it leads to.
fn bindings(facts: &Facts) -> FxHashSet<(&str, &str)> {
    let imports = facts.imports().iter();
    imports
        .map(|import| (facts.name(import.name), facts.last_name(import.target).unwrap_or("")))
        .collect()
}

fn names_affected_by(difference: &Difference, old: &View, new: &View) -> Result<Vec<String>> {
    let mut names = Vec::new();

    // A first constructor takes the place of the implicit one.
    if let Difference { old: None, new: Some(added), .. } = *difference
        && facts_of(new, added.file)?.symbol(added.symbol).kind == SymbolKind::Constructor
    {
        names.extend(resolve::spellings(new, added));
    }

    let has_new_interface = difference.is_gone() || difference.has_new_signature;
    let Some(was) = difference.old.filter(|_| has_new_interface) else { return Ok(names) };
    names.extend(resolve::spellings(old, was));

    // A type with another header may have lost a base, and all members of that.
    if difference.has_new_signature && facts_of(old, was.file)?.symbol(was.symbol).kind.is_nominal()
    {
        for base in resolve::ancestors(old, was).relatives {
            let facts = facts_of(old, base.target.file)?;
            let members = facts.symbols().filter(|(_, member)| member.parent == base.target.symbol);
            names.extend(members.map(|(_, member)| facts.name(member.name).to_owned()));
        }
    }
    Ok(names)
}

/// What a file says of where names are found, apart from the names themselves.
fn module_structure(facts: &Facts) -> FxHashSet<(&str, &str)> {
    let modules = facts.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Module);
    modules.map(|(_, module)| ("", facts.name(module.name))).chain(facts.settings()).collect()
}
