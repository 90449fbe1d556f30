//! Everything that a rename or a deletion would break.
//!
//! The graph says what it can of each place that spells the name, and a search of all files finds
//! the places that it does not know. So each line that `git grep -w` finds is in exactly one group.

mod layout;
mod occurrences;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::impls::nearest_descendants;
use super::support::doubt::{Doubt, Doubter, Kind, Need};
use super::support::facts_of;
use super::support::graph::{is_recursion, qualified_name, sites_of};
use super::support::listing::Listing;
use super::support::rank::standing;
use super::support::selector::select;
use super::support::warnings::Warnings;
use crate::error::Result;
use crate::facts::{NameId, Role, Symbol, SymbolKind, Visibility};
use crate::index::{View, Workspace};
use crate::resolve::{self, FileId, Files, Reach, Target, Use};
use occurrences::Occurrence;

/// What a place that spells the name is. A line with several counts as the one with the gravest verdict, and
/// among those as the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Group {
    Definition,
    /// The definition of a member that it overrides.
    Above,
    Below,
    Use,
    /// Linked to a base's member, an override, the type whose constructor it is, or an event that it listens to.
    Related,
    Import,
    /// A use in its own body, which a deletion takes with it.
    Recursion,
    Unresolved,
    /// Under a name that is derived from its own, such as that of a generated getter.
    Derived,
    String,
    /// In a file that is neither source nor a document: a template, a scene, a schema, settings.
    Configuration,
    /// Code that is no reference: a local, a key, a keyword argument, the body of a macro.
    Unlinked,
    /// In a comment or a document.
    Comment,
    Other,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Safe,
    /// Only comments and documents would go stale.
    Mentioned,
    Uncertain,
    InUse,
}

impl Group {
    fn verdict(self) -> Verdict {
        match self {
            Self::Above | Self::Below | Self::Use | Self::Related | Self::Import => Verdict::InUse,
            Self::Unresolved
            | Self::Derived
            | Self::String
            | Self::Configuration
            | Self::Unlinked
            | Self::Binary => Verdict::Uncertain,
            Self::Comment => Verdict::Mentioned,
            Self::Definition | Self::Recursion | Self::Other => Verdict::Safe,
        }
    }
}

#[derive(Serialize)]
pub struct Check {
    symbol: Listing,
    verdict: Verdict,
    public: bool,
    /// Why something may depend on it that no line shows.
    doubts: Vec<String>,
    /// The same, each with its kind and its place.
    unseen: Vec<Doubt>,
    /// How many lines hold the word. A binary file counts as one.
    word_lines: usize,
    /// Only those that are not empty, in the order of [`Group`].
    groups: Vec<Lines>,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Lines {
    group: Group,
    /// How many of `lines` hold the word. The others use the symbol under another name.
    word_lines: usize,
    lines: Vec<Occurrence>,
}

/// What the graph knows, by file, and then by line and column. An override comes with its name.
type Known = FxHashMap<FileId, FxHashMap<(u32, u32), (Group, Option<String>)>>;

pub fn check(workspace: &Workspace, view: &View, selector: &str) -> Result<Check> {
    let target = select(workspace, view, selector)?.target;
    let symbol = Listing::of(view, target)?;
    let facts = facts_of(view, target.file)?;
    let own = facts.symbol(target.symbol);

    // The verdict rests on every file, whatever the scope shows of them.
    let whole = view.unscoped();
    let ancestry = if own.kind.is_type() {
        resolve::Ancestry::default()
    } else {
        resolve::ancestors(whole, target)
    };
    let (mut uses, variants) =
        (sites_of(whole, target, Reach::All), resolve::variants(whole, target));
    uses.uncertain.extend(resolve::miscased(whole, &[target]).into_iter().map(|(_, site)| site));
    let known = known(whole, target, &variants, &ancestry, &uses)?;
    let doubts = Doubter::new(view, Need::Verdict).doubts(target, &uses)?;
    let mut found = occurrences::search(&workspace.unscoped(), whole, &symbol.name, &known)?;
    found.add(doubts.spelled);

    let mut verdict =
        found.lines.iter().map(|line| line.group.verdict()).max().unwrap_or(Verdict::Safe);
    let mut unseen = doubts.unseen;
    if let Some(wiring) = run_by_framework(view, &variants, &uses)? {
        unseen.insert(0, wiring);
        verdict = Verdict::InUse;
    }
    if found.gate(view) && unseen.iter().all(|doubt| doubt.path.is_some()) {
        unseen.push(Doubt::withheld());
    }

    let mut warnings = Warnings::default();
    let holding = || found.lines.iter().filter_map(|line| view.find(&line.path));
    warnings.rest_on_files(view, holding());
    warnings.rest_on_manifests(view, target.file);
    let is_partial = |&file: &FileId| {
        file != target.file && view.facts(file).is_some_and(|it| !it.problems().is_empty())
    };
    unseen.extend(holding().find(is_partial).map(|file| partly_read(view.path(file))));
    unseen.extend(Doubt::missed(&found.missed));

    let groups = grouped(found.lines, &symbol.path);
    let is_public =
        |symbol: &Symbol| matches!(symbol.visibility, Visibility::Public | Visibility::Protected);
    Ok(Check {
        symbol,
        verdict: verdict.max(if unseen.is_empty() { Verdict::Safe } else { Verdict::Uncertain }),
        public: is_public(own)
            && !facts.is_local(target.symbol)
            && !resolve::is_in_application(view.unscoped(), target.file),
        doubts: unseen.iter().map(|doubt| doubt.reason.clone()).collect(),
        unseen,
        word_lines: groups.iter().map(|lines| lines.word_lines).sum(),
        groups,
        warnings,
    })
}

fn partly_read(path: &str) -> Doubt {
    let reason = "a file that holds the word could not be read in full".to_owned();
    Doubt { kind: Kind::OutOfSight, reason, path: Some(path.to_owned()), line: None }
}

fn grouped(mut lines: Vec<Occurrence>, home: &str) -> Vec<Lines> {
    lines.sort_by_cached_key(|line| (line.group, line.path != home, standing(&line.path)));

    let mut groups: Vec<Lines> = Vec::new();
    for line in lines {
        if groups.last().is_none_or(|last| last.group != line.group) {
            groups.push(Lines { group: line.group, word_lines: 0, lines: Vec::new() });
        }
        let last = groups.last_mut().expect("one was pushed");
        last.word_lines += usize::from(line.has_word);
        last.lines.push(line);
    }
    groups
}

fn known(
    view: &View,
    target: Target,
    variants: &[Target],
    ancestry: &resolve::Ancestry,
    uses: &resolve::Uses,
) -> Result<Known> {
    let mut known = Known::default();
    let facts = facts_of(view, target.file)?;
    let own = facts.symbol(target.symbol);
    let below = if own.kind.is_type() { Vec::new() } else { nearest_descendants(view, target) };
    let above = ancestry.relatives.iter().map(|relative| (relative.target, Group::Above));
    let relatives: Vec<_> =
        above.chain(below.iter().map(|relative| (relative.target, Group::Below))).collect();
    // Each place that spells an undeclared event is a use of it.
    let declared = variants.iter().filter(|_| !own.is_named_channel());
    let mut definitions: Vec<_> = declared.map(|&variant| (variant, Group::Definition)).collect();
    for &(relative, group) in &relatives {
        definitions
            .extend(resolve::variants(view, relative).into_iter().map(|variant| (variant, group)));
    }
    for (definition, group) in definitions {
        let symbol = facts_of(view, definition.file)?.symbol(definition.symbol);
        let name =
            (group != Group::Definition).then(|| qualified_name(view, definition)).transpose()?;
        known
            .entry(definition.file)
            .or_default()
            .insert((symbol.name_line.get(), symbol.name_column.get()), (group, name));
    }

    let family: FxHashSet<_> = relatives.iter().map(|&(relative, _)| relative).collect();
    let mut add = |site: &Use, group| {
        known
            .entry(site.file)
            .or_default()
            .entry((site.reference.line, site.reference.column))
            .or_insert((group, None));
    };
    for site in &uses.direct {
        let group = match site.reference.role {
            Role::Import => Group::Import,
            Role::Emit | Role::Listen => Group::Use,
            _ if is_recursion(facts, target, site) => Group::Recursion,
            _ => Group::Use,
        };
        add(site, group);
    }
    // Where a framework takes it from its definition, that line stays the definition's.
    let is_registered_there = |site: &Use| {
        site.reference.origin != NameId::NONE
            && site.file == target.file
            && site.reference.line == own.name_line.get()
    };
    for (site, linked) in uses.indirect.iter().filter(|(site, _)| !is_registered_there(site)) {
        add(site, if variants.contains(linked) { Group::Use } else { Group::Related });
    }
    uses.others
        .iter()
        .filter(|(_, linked)| family.contains(linked))
        .for_each(|(site, _)| add(site, Group::Related));
    uses.uncertain.iter().for_each(|site| add(site, Group::Unresolved));
    Ok(known)
}

fn run_by_framework(
    shown: &View,
    variants: &[Target],
    uses: &resolve::Uses,
) -> Result<Option<Doubt>> {
    let mut is_withheld = false;
    for (Use { file, reference, .. }, _) in
        uses.indirect.iter().filter(|(_, linked)| variants.contains(linked))
    {
        let (facts, within) =
            (facts_of(shown.unscoped(), *file)?, Target { file: *file, symbol: reference.within });
        let Some(origin) = facts.origin(reference) else { continue };
        if !shown.is_readable(*file) {
            is_withheld = true;
            continue;
        }

        let (path, line) = (shown.path(*file), reference.line);
        let reason = match facts.symbol(within.symbol).kind {
            SymbolKind::Route => {
                format!("it runs for {} ({origin})", qualified_name(shown, within)?)
            }
            _ => format!("{path}:{line} has it run without naming it ({origin})"),
        };
        return Ok(Some(Doubt {
            kind: Kind::Convention,
            reason,
            path: Some(path.to_owned()),
            line: Some(line),
        }));
    }
    Ok(is_withheld.then(Doubt::withheld))
}
