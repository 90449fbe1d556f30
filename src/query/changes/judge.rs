//! Decides whether a reference that is not sound now is the fault of the change.
//!
//! A false alarm stops a commit, and the resolver cannot follow everything. So a site counts only if it
//! was sound before, or if the change took away the very thing that it spells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::advice;
use super::breaks::{Break, Fault};
use super::comparison::Comparison;
use super::matching::Difference;
use crate::answer::Line;
use crate::error::Result;
use crate::facts::{Expr, Facts, Import, NameId, Posting, Reference, Role, SymbolKind, keys};
use crate::index::View;
use crate::query::support::facts_of;
use crate::query::support::graph::{is_test, named_by, qualified_name};
use crate::query::support::source::Sources;
use crate::resolve::{self, Absent, Confidence, FileId, Files, Health, Target, paths};

const LONGEST_PATH: usize = 16;

/// A near name is looked for among all names, so only for this many sites.
const MOST_ADVISED: usize = 10;

pub struct Judge<'c> {
    /// The names that the change imports anew from outside, where they may take a lost symbol's place.
    imported: FxHashSet<&'c str>,
    comparison: &'c Comparison<'c>,
    sources: Sources<'c>,
    /// Positions of differences: by the newer symbol, and by a name that is gone.
    by_new: FxHashMap<Target, usize>,
    by_name: FxHashMap<(&'static str, &'c str), usize>,
    advised: usize,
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
    /// Whether there is an older file, and it was read without a problem.
    was_clean: bool,
}

/// How the sites of an older file fared: by their name, and then by the symbol around them.
type Before<'f> = FxHashMap<&'f str, FxHashMap<Option<String>, Vec<Health>>>;

fn by_place<'f>(facts: &'f Facts, sites: &[(Reference, Health)]) -> Before<'f> {
    let mut before = Before::default();
    for (site, health) in sites {
        let places = before.entry(facts.name(site.name)).or_default();
        let known = places.entry(facts.name_around(site)).or_default();
        if !known.contains(health) {
            known.push(*health);
        }
    }
    before
}

impl Suspect<'_> {
    fn has_named_arguments(&self) -> bool {
        let (Expr::Call { arguments, .. } | Expr::Construct { arguments, .. }) =
            self.facts.expr(self.site.expr)
        else {
            return false;
        };
        self.facts
            .list(arguments)
            .iter()
            .any(|&each| matches!(self.facts.expr(each), Expr::Named { .. }))
    }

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
        let named = match named_by(self.facts, self.site) {
            Expr::Apply { generic, .. } => self.facts.expr(generic),
            other => other,
        };
        matches!(named, Expr::Name { .. })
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

    /// A local variable is no site, so a line that had none of this name spelled one.
    fn was_local(&self) -> bool {
        self.is_untouched
            && self.is_bare()
            && self.before.is_empty()
            && self.was_clean
            && self.facts.problems().is_empty()
            && self.facts.origin(&self.site).is_none()
            && self.facts.name(self.site.name).starts_with(char::is_lowercase)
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
            advised: 0,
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
        let facts = facts_of(self.comparison.new.unscoped(), file)?;
        let before = earlier.map(|(facts, sites)| by_place(facts, sites)).unwrap_or_default();

        let mut breaks = Vec::new();
        for &(site, health) in sites {
            let name = facts.name(site.name);
            let places = before.get(name);
            let here = places.and_then(|places| places.get(&facts.name_around(&site)));
            let anywhere = places.into_iter().flat_map(|places| places.values().flatten().copied());

            let suspect = Suspect {
                file,
                facts,
                site,
                is_untouched: !self.comparison.has_edited(file, site.line),
                before: here.cloned().unwrap_or_else(|| anywhere.collect()),
                is_same_place: here.is_some(),
                was_imported: earlier.is_some_and(|(facts, _)| imports(facts, name)),
                was_clean: earlier.is_some_and(|(facts, _)| facts.problems().is_empty()),
            };
            breaks.extend(self.verdict(&suspect, health)?);
        }
        Ok(breaks)
    }

    /// `None` if the change is not at fault.
    fn verdict(&mut self, suspect: &Suspect<'_>, health: Health) -> Result<Option<Break>> {
        let (fault, blame) = match health {
            Health::Miscalled(callee, how) => {
                (Fault::Arguments, self.miscalled(suspect, callee, how)?)
            }
            Health::Hidden(_)
                if suspect.before.iter().any(|it| matches!(it, Health::Hidden(_))) =>
            {
                return Ok(None);
            }
            Health::Hidden(target) => (Fault::Visibility, Some(self.by_new.get(&target).copied())),
            Health::Missing => (Fault::Dangling, self.missing(suspect)?),
            _ => (Fault::Dangling, self.lost(suspect, health)),
        };

        if blame.is_some() && !suspect.is_untouched && self.is_waived(suspect) {
            return Ok(None);
        }

        let Suspect { file, facts, site, .. } = *suspect;
        let (name, around) = (facts.name(site.name), Target { file, symbol: site.within });
        let (reason, is_proven) = match blame {
            Some(cause) => {
                (self.reason(name, health, cause)?, !self.is_tolerated(suspect, health, cause)?)
            }
            None if let Some(cause) = self.renamed_under(suspect, health) => {
                let reason = self.reason(name, health, Some(cause))?;
                (format!("{reason}, though a base outside may have the old name"), false)
            }
            None => match self.invented(suspect, health) {
                Some(found) => found,
                None => return Ok(None),
            },
        };
        let found = Break::at(&mut self.sources, around, site.line, name, fault, reason)?;
        Ok(Some(Break { cause: blame.flatten(), is_proven, ..found }))
    }

    /// Where nothing counts arguments, a new last parameter is optional if the body can do without its value.
    fn is_tolerated(
        &mut self,
        suspect: &Suspect<'_>,
        health: Health,
        cause: Option<usize>,
    ) -> Result<bool> {
        let (old, new) = self.comparison.unscoped();
        let was = cause.and_then(|cause| self.comparison.differences[cause].old);
        let (Health::Miscalled(callee, _), Some(was)) = (health, was) else { return Ok(false) };
        if !new.rules(suspect.facts).traits().calls.ignores_arity
            || !may_be_meant(new, suspect, callee)?
        {
            return Ok(false);
        }

        let symbol = facts_of(new, callee.file)?.symbol(callee.symbol);
        let source = self.sources.get(callee.file)?;
        let lines = source.lines(symbol.name_line.get()..=symbol.end_line.get(), usize::MAX);
        let text: String = lines.map(|it| it.text + "\n").collect();

        let (before, after) = (parameter_names(old, was)?, parameter_names(new, callee)?);
        let added = after.strip_prefix(&before[..]).unwrap_or_default();
        Ok(!added.is_empty() && added.iter().all(|name| is_tested_or_passed_on(&text, name)))
    }

    /// The renaming of the member that an untouched site led to, and that now seems to lie outside.
    fn renamed_under(&self, suspect: &Suspect<'_>, health: Health) -> Option<usize> {
        let is_left = health == Health::Outside && suspect.is_untouched && suspect.was_sound();
        self.gone(suspect).filter(|&cause| {
            let difference = self.comparison.differences[cause];
            is_left
                && difference.is_renamed
                && difference.old.is_some_and(|it| is_member(self.comparison.old.unscoped(), it))
        })
    }

    /// For a new use of a name that is not found: the reason, and whether the name is certain not to exist.
    fn invented(&mut self, suspect: &Suspect<'_>, health: Health) -> Option<(String, bool)> {
        let (old, new) = self.comparison.unscoped();
        let Suspect { file, facts, site, .. } = *suspect;
        let name = facts.name(site.name);
        let was_so = suspect.before.iter().any(|it| !matches!(it, Health::Linked(..)));
        if suspect.is_untouched
            || matches!(health, Health::Miscalled(..))
            || was_so
            || site.role == Role::Implicit
            || site.role == Role::Write
                && !suspect.is_bare()
                && new.rules(facts).traits().is_dynamic
        {
            return None;
        }

        // A name that code used before, and that nothing defines, comes from somewhere unseen.
        let is_in = |view: &View, posting| !view.posted(posting, name).is_empty();
        let is_undefined = !is_in(new, Posting::Defines);
        let is_provided =
            is_undefined && is_in(old, Posting::Mentions) && !is_in(old, Posting::Defines);
        let is_unheard_of =
            matches!(site.role, Role::Call | Role::Decorate) && is_undefined && !is_provided;
        if health != Health::Missing && !is_unheard_of || is_provided && !suspect.is_bare() {
            return None;
        }

        let is_proven = match resolve::absence_of(new, file, site, health) {
            Absent::Certainly if self.is_waived(suspect) => return None,
            Absent::Certainly => true,
            Absent::Perhaps if is_unheard_of && !self.is_waived(suspect) => false,
            _ => return None,
        };

        self.advised += 1;
        let advice = (self.advised <= MOST_ADVISED)
            .then(|| advice(self.comparison.new, suspect.file, name, suspect.is_bare()));
        let claim = if is_proven {
            "does not exist"
        } else {
            "is found nowhere, though something unseen may provide it"
        };
        Some((
            format!(
                "{name} {claim}{}",
                advice.flatten().map_or(String::new(), |it| format!("; {it}"))
            ),
            is_proven,
        ))
    }

    fn is_waived(&mut self, suspect: &Suspect<'_>) -> bool {
        let (waivers, line) =
            (self.sources.view.rules(suspect.facts).absence().waivers, suspect.site.line);
        self.sources.get(suspect.file).is_ok_and(|source| {
            let mut lines = source.lines(line.saturating_sub(1).max(1)..=line, usize::MAX);
            let applies = |it: &Line| {
                it.line == line
                    || it.text.ends_with(':')
                    || it.text.trim_start().starts_with(['/', '{'])
            };
            lines.any(|it| applies(&it) && waivers.iter().any(|waiver| it.text.contains(waiver)))
        })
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
        if let Some(was) = cause.and_then(|index| differences[index].old)
            && is_reshaped((old, was), (new, callee), suspect.has_named_arguments())?
        {
            return Ok(Some(cause));
        }

        let is_broken = if suspect.is_untouched {
            suspect.is_same_place && suspect.was_sound()
        } else {
            how == Confidence::Exact && !may_be_meant(new, suspect, callee)?
        };
        Ok(is_broken.then_some(cause))
    }

    /// `Some` for a break, with its cause if one difference is that.
    fn missing(&self, suspect: &Suspect<'_>) -> Result<Option<Option<usize>>> {
        let ((old, new), differences) = (self.comparison.unscoped(), &self.comparison.differences);
        if suspect.before.contains(&Health::Missing) {
            return Ok(None);
        }
        let traits = new.rules(suspect.facts).traits();
        let name = suspect.facts.name(suspect.site.name);
        let absence = new.rules(suspect.facts).absence();
        if absence.of_former_locals && suspect.was_local() && !(absence.is_builtin)(name) {
            return Ok(Some(None));
        }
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
                && suspect.site.role != Role::Implicit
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
        let (cause, site_name) = (self.gone(suspect), suspect.facts.name(suspect.site.name));
        let is_lost_by_renaming =
            health == Health::Undecided && cause.is_some_and(|index| differences[index].is_renamed);
        let is_broken = if is_member(old, was) {
            // A member that was merely removed may now come from a base outside. But no base has the name
            // that a tool made of it.
            let is_generated = facts.is_posted(Posting::Key, &keys::generated(site_name));
            let is_absent = || {
                let new = self.comparison.new.unscoped();
                resolve::absence_of(new, suspect.file, suspect.site, health) == Absent::Certainly
            };
            is_lost_by_renaming || cause.is_some() && (is_generated || is_absent())
        } else {
            let is_explained =
                [facts.name(facts.symbol(was.symbol).name), site_name, suspect.root_name()]
                    .iter()
                    .any(|name| self.imported.contains(name))
                    || suspect.facts.imports_named(NameId::NONE).any(|import| {
                        self.comparison.has_edited(suspect.file, import.start_line.get())
                    });
            (suspect.was_proven() || is_lost_by_renaming) && !is_explained
        };
        is_broken.then_some(cause)
    }

    fn reason(&self, name: &str, health: Health, cause: Option<usize>) -> Result<String> {
        let Comparison { old, new, differences, .. } = self.comparison;
        if let Health::Miscalled(callee, _) = health {
            let verb = if cause.is_some_and(|it| differences[it].old.is_some()) {
                "no longer"
            } else {
                "do not"
            };
            return Ok(format!("the arguments {verb} fit {}", qualified_name(new, callee)?));
        }
        if let Health::Hidden(target) = health {
            return Ok(format!("{} is private", qualified_name(new, target)?));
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

fn imports(facts: &Facts, name: &str) -> bool {
    facts.find_name(name).is_some_and(|name| facts.imports_named(name).next().is_some())
}

/// Whether a function's text has a parameter, after its declaration, as anything but an operand or a receiver.
fn is_tested_or_passed_on(function: &str, parameter: &str) -> bool {
    let is_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let around = function
        .match_indices(parameter)
        .map(|(at, it)| (&function[..at], &function[at + it.len()..]));
    let words =
        around.filter(|(before, after)| !before.ends_with(is_word) && !after.starts_with(is_word));

    words.skip(1).any(|(before, after)| {
        !before.trim_end().ends_with(['+', '-', '*', '/', '.'])
            && !after.trim_start().starts_with(['+', '-', '*', '/', '.', '(', '['])
    })
}

fn parameter_names(view: &View, function: Target) -> Result<Vec<&str>> {
    let facts = facts_of(view, function.file)?;
    let parameters = facts.parameters(facts.symbol(function.symbol));
    Ok(parameters.iter().map(|it| facts.name(it.name)).collect())
}

/// Whether a function takes other arguments than it did. Their names matter only to a call that spells some.
fn is_reshaped(
    (old, was): (&View, Target),
    (new, now): (&View, Target),
    has_names: bool,
) -> Result<bool> {
    let (old, new) = (facts_of(old, was.file)?, facts_of(new, now.file)?);
    let (was, now) =
        (old.parameters(old.symbol(was.symbol)), new.parameters(new.symbol(now.symbol)));

    Ok(was.len() != now.len()
        || was.iter().zip(now).any(|(was, now)| {
            was.flags != now.flags || has_names && old.name(was.name) != new.name(now.name)
        }))
}

/// Whether arguments that do not fit the callee's declaration may still be what their author meant.
fn may_be_meant(view: &View, suspect: &Suspect<'_>, callee: Target) -> Result<bool> {
    let traits = view.rules(suspect.facts).traits();
    if traits.calls.ignores_arity {
        let is_typed = |file| paths::has_extension(view.path(file), traits.calls.checked_in);
        return Ok(!is_typed(suspect.file) || !is_typed(callee.file));
    }
    if !traits.is_dynamic {
        return Ok(false);
    }

    let facts = facts_of(view, callee.file)?;
    let declared = facts.symbol(callee.symbol);
    let is_decorated = declared.start_line < declared.name_line;
    let is_passed_around = facts.references().any(|site| {
        site.name == declared.name && site.role == Role::Read && site.within == declared.parent
    });

    // A wrapper or an override may take other arguments, and a test may expect the error.
    Ok(is_decorated
        || is_passed_around
        || is_test(view, Target { file: suspect.file, symbol: suspect.site.within })
        || !resolve::descendants(view, callee).is_empty())
}

fn is_member(view: &View, target: Target) -> bool {
    view.facts(target.file).is_some_and(|facts| {
        facts.ancestors(target.symbol).any(|(_, outer)| outer.kind != SymbolKind::Module)
    })
}
