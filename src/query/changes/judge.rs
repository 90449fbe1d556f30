//! Decides whether a reference that is not sound now is the fault of the change.
//!
//! A false alarm stops a commit, and the resolver cannot follow everything. So a site counts only if it
//! was sound before, or if the change took away the very thing that it spells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use super::matching::Difference;
use crate::answer::CONTEXT_WIDTH;
use crate::error::Result;
use crate::facts::{Expr, Facts, Import, NameId, Posting, Reference, Role, SymbolKind};
use crate::index::View;
use crate::query::support::facts_of;
use crate::query::support::graph::{is_test, named_by, qualified_name};
use crate::query::support::source::Sources;
use crate::resolve::{self, Confidence, FileId, Files, Health, Target};

const LONGEST_PATH: usize = 16;

pub struct Judge<'c> {
    /// The names that the change imports anew from outside, where they may take a lost symbol's place.
    imported: FxHashSet<&'c str>,
    comparison: &'c Comparison<'c>,
    sources: Sources<'c>,
    /// Positions of differences: by the newer symbol, and by a name that is gone.
    by_new: FxHashMap<Target, usize>,
    by_name: FxHashMap<(&'static str, &'c str), usize>,
}

/// A site that is in doubt.
struct Suspect<'s> {
    file: FileId,
    facts: &'s Facts,
    site: Reference,
    is_untouched: bool,
    /// The sites of the older file that spell its name: in the same symbol if it had any there, or else all.
    before: Vec<Health>,
    is_same_place: bool,
    /// Whether the older file imported that name.
    was_imported: bool,
}

impl Suspect<'_> {
    fn links_before(&self) -> impl Iterator<Item = (Target, Confidence)> {
        self.before.iter().filter_map(|health| match *health {
            Health::Linked(target, confidence) if confidence != Confidence::Guessed => {
                Some((target, confidence))
            }
            _ => None,
        })
    }

    fn was_proven(&self) -> bool {
        self.was_sound()
            && self.links_before().all(|(_, confidence)| confidence == Confidence::Exact)
    }

    fn is_bare(&self) -> bool {
        matches!(named_by(self.facts, self.site), Expr::Name { .. })
    }

    /// The name with which the path to it starts: `a` for `a.b.name`.
    fn root_name(&self) -> &str {
        let mut expr = named_by(self.facts, self.site);
        for _ in 0..LONGEST_PATH {
            match expr {
                Expr::Member { of, .. } | Expr::Apply { generic: of, .. } => {
                    expr = self.facts.expr(of)
                }
                Expr::Name { name, .. } => return self.facts.name(name),
                _ => break,
            }
        }
        self.facts.name(self.site.name)
    }

    fn was_sound(&self) -> bool {
        !self.before.is_empty() && self.links_before().count() == self.before.len()
    }
}

impl<'c> Judge<'c> {
    pub fn new(comparison: &'c Comparison<'c>) -> Result<Self> {
        let (imported, by_new, by_name) = Default::default();
        let mut judge = Self {
            comparison,
            sources: Sources::new(comparison.new.unscoped()),
            imported,
            by_new,
            by_name,
        };
        let (old, new) = comparison.unscoped();
        for file in comparison.files.iter().filter_map(|file| file.2) {
            let facts = facts_of(new, file)?;
            let is_edited = |import: &&Import| {
                (import.start_line.get()..=import.end_line.get())
                    .any(|line| comparison.has_edited(file, line))
            };
            let edited = facts.imports().iter().filter(is_edited);
            judge.imported.extend(
                resolve::foreign_imports(new, file, edited)
                    .into_iter()
                    .map(|import| facts.name(import.name)),
            );
        }
        for (index, difference) in comparison.differences.iter().enumerate() {
            judge.by_new.extend(difference.new.map(|new| (new, index)));
            if let Some(was) = difference.old.filter(|_| difference.is_gone()) {
                let facts = facts_of(old, was.file)?;
                let name = facts.name(facts.symbol(was.symbol).name);
                // While other types have a member of that name, a new site may mean one of those.
                if difference.is_renamed
                    || !is_member(old, was)
                    || new.posted(Posting::Defines, name).is_empty()
                {
                    judge.by_name.entry((old.dialect(was.file).family(), name)).or_insert(index);
                }
            }
        }
        Ok(judge)
    }

    /// `earlier` is the older version of the file, with its sites of the same names.
    pub fn file(
        &mut self,
        file: FileId,
        sites: &[(Reference, Health)],
        earlier: Option<(&Facts, &[(Reference, Health)])>,
    ) -> Result<Vec<Break>> {
        let new = self.comparison.new.unscoped();
        let mut by_name = FxHashMap::<&str, FxHashMap<_, Vec<Health>>>::default();
        for (facts, (site, health)) in
            earlier.iter().flat_map(|&(facts, sites)| sites.iter().map(move |site| (facts, site)))
        {
            let known = by_name
                .entry(facts.name(site.name))
                .or_default()
                .entry(facts.name_around(site))
                .or_default();
            known.extend(Some(*health).filter(|health| !known.contains(health)));
        }
        let (facts, mut breaks) = (facts_of(new, file)?, Vec::new());
        for &(site, health) in sites {
            let (name, within) = (facts.name(site.name), facts.name_around(&site));
            let (places, is_untouched) =
                (by_name.get(name), !self.comparison.has_edited(file, site.line));
            let here = places.and_then(|places| places.get(&within));
            let before = here.cloned().unwrap_or_else(|| {
                places.iter().flat_map(|places| places.values().flatten().copied()).collect()
            });
            let imports_it = |facts: &Facts| {
                facts.find_name(name).is_some_and(|name| facts.imports_named(name).next().is_some())
            };
            let was_imported = earlier.is_some_and(|(facts, _)| imports_it(facts));
            let suspect = Suspect {
                file,
                facts,
                site,
                is_untouched,
                before,
                is_same_place: here.is_some(),
                was_imported,
            };
            let verdict = match health {
                Health::Miscalled(callee, how) => {
                    self.miscalled(&suspect, callee, how)?.map(|cause| (Fault::Arguments, cause))
                }
                Health::Missing => self.missing(&suspect)?.map(|cause| (Fault::Dangling, cause)),
                _ => self.lost(&suspect, health).map(|cause| (Fault::Dangling, cause)),
            };
            let Some((fault, cause)) = verdict else { continue };
            let around = Target { file, symbol: site.within };
            breaks.push(Break {
                path: new.path(file).to_owned(),
                line: site.line,
                name: name.to_owned(),
                fault,
                within: within.map(|_| qualified_name(new, around)).transpose()?,
                reason: self.reason(name, health, cause)?,
                source: self.sources.get(file)?.lines(site.line..=site.line, CONTEXT_WIDTH).next(),
                cause,
                site: around,
            });
        }
        Ok(breaks)
    }

    /// The difference that took away what the site led to.
    fn gone(&self, suspect: &Suspect<'_>) -> Option<usize> {
        let causes =
            suspect.links_before().filter_map(|(target, _)| self.comparison.position_of(target));
        causes.filter(|&index| self.comparison.differences[index].is_gone()).min()
    }

    /// `Some` for a break, with its cause if one difference is that.
    fn miscalled(
        &self,
        suspect: &Suspect<'_>,
        callee: Target,
        how: Confidence,
    ) -> Result<Option<Option<usize>>> {
        let ((old, new), differences) = (self.comparison.unscoped(), &self.comparison.differences);
        if suspect.before.iter().any(|health| matches!(health, Health::Miscalled(..))) {
            return Ok(None);
        }
        let cause =
            self.by_new.get(&callee).copied().filter(|&index| !differences[index].is_implied);
        let has_names = match suspect.facts.expr(suspect.site.expr) {
            Expr::Call { arguments, .. } | Expr::Construct { arguments, .. } => suspect
                .facts
                .list(arguments)
                .iter()
                .any(|&each| matches!(suspect.facts.expr(each), Expr::Named { .. })),
            _ => false,
        };
        let shape = |facts: &'c Facts, target: Target| -> Vec<_> {
            let parameters = facts.parameters(facts.symbol(target.symbol)).iter();
            parameters.map(|each| (each.flags, has_names.then(|| facts.name(each.name)))).collect()
        };
        let is_reshaped = match cause.and_then(|index| differences[index].old) {
            Some(was) => {
                shape(facts_of(old, was.file)?, was) != shape(facts_of(new, callee.file)?, callee)
            }
            None => false,
        };
        let fitted = suspect.is_untouched && suspect.is_same_place && suspect.was_sound();
        let (traits, declared) =
            (new.rules(suspect.facts).traits(), facts_of(new, callee.file)?.symbol(callee.symbol));
        // A wrapper or an override may take other arguments, and a test may expect the error.
        let is_passed_around = |facts: &Facts| {
            facts.references().any(|site| {
                site.name == declared.name
                    && site.role == Role::Read
                    && site.within == declared.parent
            })
        };
        let may_differ = || {
            declared.start_line < declared.name_line
                || new.facts(callee.file).is_some_and(is_passed_around)
                || is_test(new, Target { file: suspect.file, symbol: suspect.site.within })
                || !resolve::descendants(new, callee).is_empty()
        };
        let may_be_meant = || traits.calls.ignores_arity || traits.is_dynamic && may_differ();
        let is_written_wrong = !suspect.is_untouched && how == Confidence::Exact && !may_be_meant();
        Ok((is_reshaped || fitted || is_written_wrong).then_some(cause))
    }

    /// `Some` for a break, with its cause if one difference is that.
    fn missing(&self, suspect: &Suspect<'_>) -> Result<Option<Option<usize>>> {
        let ((old, new), differences) = (self.comparison.unscoped(), &self.comparison.differences);
        if suspect.before.contains(&Health::Missing) {
            return Ok(None);
        }
        let traits = new.rules(suspect.facts).traits();
        let name = suspect.facts.name(suspect.site.name);
        // A bare name may be one of the platform's globals, which are not all known.
        if suspect.is_bare()
            && (traits.names.importable_globals.contains(&name)
                || traits.is_dynamic && suspect.before.is_empty())
        {
            return Ok(None);
        }
        let is_new_code = !suspect.is_untouched && !suspect.is_same_place;
        let by_name = self.by_name.get(&(traits.family, name)).copied().filter(|&index| {
            !suspect.is_untouched
                && (suspect.site.role != Role::Import
                    || differences[index].old.is_some_and(|was| !is_member(old, was)))
        });
        let Some(cause) = self.gone(suspect).filter(|_| !is_new_code).or(by_name) else {
            let lost_its_import = suspect.is_bare()
                && suspect.was_imported
                && suspect.facts.imports_named(suspect.site.name).next().is_none();
            return Ok(
                (lost_its_import || suspect.is_untouched && suspect.was_proven()).then_some(None)
            );
        };
        // An interface may only have added to a global of the platform, which is still there.
        let was = differences[cause].old.expect("what is gone has an older side");
        let was_interface =
            facts_of(old, was.file)?.symbol(was.symbol).kind == SymbolKind::Interface;
        let is_global = suspect.site.role != Role::Import
            && suspect.facts.imports_named(suspect.site.name).next().is_none();
        Ok((!(traits.is_dynamic && was_interface && is_global && !differences[cause].is_renamed))
            .then_some(Some(cause)))
    }

    /// For a site that the resolver cannot follow any more, or that now seems to lead outside the repository,
    /// as a module that is gone does. `Some` for a break, with its cause if one difference is that.
    fn lost(&self, suspect: &Suspect<'_>, health: Health) -> Option<Option<usize>> {
        let (old, differences) = (self.comparison.old.unscoped(), &self.comparison.differences);
        let (was, _) = suspect
            .links_before()
            .next()
            .filter(|_| suspect.is_untouched && suspect.is_same_place && suspect.was_sound())?;
        // A namespace may go on outside the repository. The names that were in it tell if it does not.
        let facts = old
            .facts(was.file)
            .filter(|facts| facts.symbol(was.symbol).kind != SymbolKind::Module)?;
        let cause = self.gone(suspect);
        let is_broken = if is_member(old, was) {
            // A member that was merely removed may now come from a base outside.
            health == Health::Undecided && cause.is_some_and(|index| differences[index].is_renamed)
        } else {
            let is_explained = [
                facts.name(facts.symbol(was.symbol).name),
                suspect.facts.name(suspect.site.name),
                suspect.root_name(),
            ]
            .iter()
            .any(|name| self.imported.contains(name))
                || suspect.facts.imports_named(NameId::NONE).any(|import| {
                    self.comparison.has_edited(suspect.file, import.start_line.get())
                });
            suspect.was_proven() && !is_explained
        };
        is_broken.then_some(cause)
    }

    fn reason(&self, name: &str, health: Health, cause: Option<usize>) -> Result<String> {
        let Comparison { old, new, differences, .. } = self.comparison;
        if let Health::Miscalled(callee, _) = health {
            return Ok(format!("the arguments no longer fit {}", qualified_name(new, callee)?));
        }
        let Some(Difference { old: Some(was), new: now, is_renamed, .. }) =
            cause.map(|index| differences[index])
        else {
            return Ok(format!("{name} is no longer found from here"));
        };
        let was = qualified_name(old, was)?;
        Ok(match now {
            None => format!("{was} is removed"),
            Some(now) if is_renamed => format!("{was} is now {}", qualified_name(new, now)?),
            Some(now) => {
                format!("{was} moved to {}::{}", new.path(now.file), qualified_name(new, now)?)
            }
        })
    }
}

fn is_member(view: &View, target: Target) -> bool {
    view.facts(target.file).is_some_and(|facts| {
        facts.ancestors(target.symbol).any(|(_, outer)| outer.kind != SymbolKind::Module)
    })
}
