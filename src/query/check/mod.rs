//! Everything that a rename or a deletion would break.
//!
//! The graph says what it can of each place that spells the name, and a search of all files finds
//! the places that it does not know. So each line that `git grep -w` finds is in exactly one group.

mod layout;
mod occurrences;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::graph::{named_by, qualified_name, uses_of};
use super::impls::nearest_descendants;
use super::listing::Listing;
use super::page::counted;
use super::rank::standing;
use super::selector::select;
use super::warnings::Warnings;
use super::{facts_of, visible};
use crate::error::Result;
use crate::facts::{Expr, Facts, Flags, NameId, Reference, Role, Symbol, SymbolKind, Visibility};
use crate::index::{View, Workspace};
use crate::resolve::{self, FileId, Files, Reach, Target, Use};
use occurrences::Occurrence;
pub(super) use occurrences::is_document;

/// What a place that spells the name is. A line with several counts as the first of these.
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
            Self::Unresolved | Self::String | Self::Configuration | Self::Unlinked | Self::Binary => Verdict::Uncertain,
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
    let (whole, is_member) = (view.unscoped(), !own.kind.is_type());
    let ancestry = if is_member { resolve::ancestors(whole, target) } else { resolve::Ancestry::default() };
    let (mut uses, variants) = (uses_of(whole, target, Reach::All), resolve::variants(whole, target));
    uses.uncertain.extend(resolve::miscased(whole, &[target]).into_iter().map(|(_, site)| site));
    let known = known(whole, target, &variants, &ancestry, &uses)?;
    let mut found = occurrences::search(&workspace.unscoped(), whole, &symbol.name, &known)?;
    let mut least = found.lines.iter().map(|line| line.group.verdict()).max().unwrap_or(Verdict::Safe);
    let (mut outside, mut is_doubt_withheld) = (ancestry.outside, false);
    if view.is_scoped() {
        least = run_by_framework(whole, &variants, &uses)?.map_or(least, |_| Verdict::InUse);
        is_doubt_withheld = found.screen(view) | duck_typed(whole, target, &uses)?.is_some();
        uses.others.retain(|(site, _)| view.is_readable(site.file));
        uses.indirect.retain(|(site, _)| view.is_readable(site.file));
        outside = if is_member { visible::ancestors(view, target).outside } else { outside };
    }

    let mut doubts = hidden_callers(facts, own, &outside);
    doubts.extend(duck_typed(whole, target, &uses)?);
    if is_doubt_withheld && doubts.is_empty() {
        doubts.push("a file that the scope withholds may use it".to_owned());
    }
    let mut warnings = Warnings::default();
    warnings.rest_on_files(view, found.lines.iter().filter_map(|line| view.find(&line.path)));
    if !warnings.is_empty() {
        doubts.push("a file that holds the word could not be read in full".to_owned());
    }
    warnings.rest_on_manifests(view, target.file);
    if let Some(first) = found.missed.first() {
        doubts.push(format!("{} could not be searched, such as {first}", counted(found.missed.len(), "path")));
    }

    found.lines.sort_by_cached_key(|line| (line.group, line.path != symbol.path, standing(&line.path)));
    let mut groups: Vec<Lines> = Vec::new();
    for line in found.lines {
        if groups.last().is_none_or(|last| last.group != line.group) {
            groups.push(Lines { group: line.group, word_lines: 0, lines: Vec::new() });
        }
        let last = groups.last_mut().expect("one was pushed");
        last.word_lines += usize::from(line.has_word);
        last.lines.push(line);
    }
    least = least.max(if doubts.is_empty() { Verdict::Safe } else { Verdict::Uncertain });
    // Its line counts as the definition's, if that is where a framework takes it from.
    if let Some(wiring) = run_by_framework(view, &variants, &uses)? {
        doubts.insert(0, wiring);
        least = Verdict::InUse;
    }
    let is_public = |symbol: &Symbol| matches!(symbol.visibility, Visibility::Public | Visibility::Protected);
    Ok(Check {
        symbol,
        verdict: least,
        public: is_public(own) && !facts.is_local(target.symbol),
        doubts,
        word_lines: groups.iter().map(|lines| lines.word_lines).sum(),
        groups,
        warnings,
    })
}

fn known(
    view: &View,
    target: Target,
    variants: &[Target],
    ancestry: &resolve::Ancestry,
    uses: &resolve::Uses,
) -> Result<Known> {
    let mut known = Known::default();
    let own = facts_of(view, target.file)?.symbol(target.symbol);
    let below = if own.kind.is_type() { Vec::new() } else { nearest_descendants(view, target) };
    let above = ancestry.relatives.iter().map(|relative| (relative.target, Group::Above));
    let relatives: Vec<_> = above.chain(below.iter().map(|relative| (relative.target, Group::Below))).collect();
    // Each place that spells an undeclared event is a use of it.
    let declared = variants.iter().filter(|_| !own.is_named_channel());
    let mut definitions: Vec<_> = declared.map(|&variant| (variant, Group::Definition)).collect();
    for &(relative, group) in &relatives {
        definitions.extend(resolve::variants(view, relative).into_iter().map(|variant| (variant, group)));
    }
    for (definition, group) in definitions {
        let symbol = facts_of(view, definition.file)?.symbol(definition.symbol);
        let name = (group != Group::Definition).then(|| qualified_name(view, definition)).transpose()?;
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
        let is_inside =
            site.file == target.file && (own.start_line.get()..=own.end_line.get()).contains(&site.reference.line);
        let group = match site.reference.role {
            Role::Import => Group::Import,
            Role::Emit | Role::Listen => Group::Use,
            _ if is_inside && (site.reference.within == target.symbol || own.start_line != own.end_line) => {
                Group::Recursion
            }
            _ => Group::Use,
        };
        add(site, group);
    }
    uses.indirect
        .iter()
        .for_each(|(site, linked)| add(site, if variants.contains(linked) { Group::Use } else { Group::Related }));
    uses.others.iter().filter(|(_, linked)| family.contains(linked)).for_each(|(site, _)| add(site, Group::Related));
    uses.uncertain.iter().for_each(|site| add(site, Group::Unresolved));
    Ok(known)
}

fn run_by_framework(view: &View, variants: &[Target], uses: &resolve::Uses) -> Result<Option<String>> {
    for (Use { file, reference, .. }, _) in uses.indirect.iter().filter(|(_, linked)| variants.contains(linked)) {
        let (facts, within) = (facts_of(view, *file)?, Target { file: *file, symbol: reference.within });
        let Some(origin) = facts.origin(reference) else { continue };
        return Ok(Some(match facts.symbol(within.symbol).kind {
            SymbolKind::Route => format!("it runs for {} ({origin})", qualified_name(view, within)?),
            _ => format!("{}:{} has it run without naming it ({origin})", view.path(*file), reference.line),
        }));
    }
    Ok(None)
}

/// In a dynamic language, a use of another type's member may get an object of this one's type at run time,
/// unless a class is declared for it.
fn duck_typed(view: &View, target: Target, uses: &resolve::Uses) -> Result<Option<String>> {
    let owner =
        |target: Target| facts_of(view, target.file).map(|facts| facts.symbol(facts.symbol(target.symbol).parent));
    let rules = view.rules(facts_of(view, target.file)?);
    if !rules.traits().is_dynamic || !owner(target)?.kind.is_nominal() {
        return Ok(None);
    }
    let mut sites = Vec::new();
    for (site, linked) in &uses.others {
        let (other, facts) = (owner(*linked)?, facts_of(view, linked.file)?);
        let is_structural = other.kind == SymbolKind::Interface
            || other.is(Flags::HIDDEN)
            || facts.list(other.bases).iter().any(|&base| facts.last_name(base) == Some(rules.traits().protocol_base));
        let is_own = matches!(named_by(facts_of(view, site.file)?, site.reference), Expr::Member { of, .. }
            if matches!(facts_of(view, site.file)?.expr(of), Expr::This(_) | Expr::Super(_)));
        if facts.symbol(linked.symbol).parent.some().is_some()
            && !is_own
            && (is_structural || site.confidence == resolve::Confidence::Scoped)
        {
            sites.push(site);
        }
    }
    Ok(sites.first().map(|first| {
        let (count, path) = (counted(sites.len(), "use"), view.path(first.file));
        format!(
            "only an inferred or structural type ties {count} to another symbol, such as {path}:{}",
            first.reference.line
        )
    }))
}

pub(super) fn hidden_callers(facts: &Facts, symbol: &Symbol, outside_bases: &[String]) -> Vec<String> {
    let mut doubts = Vec::new();
    if !outside_bases.is_empty() {
        let verb = if symbol.is(Flags::OVERRIDE) { "overrides" } else { "may override" };
        doubts.push(format!("it {verb} a member of a base outside the repository: {}", outside_bases.join(", ")));
    }
    if symbol.is(Flags::IMPLICIT) {
        doubts.push("the language calls it without spelling its name".to_owned());
    }
    if symbol.kind == SymbolKind::Route {
        doubts.push("clients request it by its path".to_owned());
    }
    if symbol.is(Flags::TEST | Flags::PROVIDER) {
        doubts.push("a test runner may call it".to_owned());
    }
    // A built-in decorator, which no import or definition brings in, registers nothing.
    let may_register = |reference: &Reference| {
        let is_brought_in =
            [reference.name, NameId::NONE].into_iter().any(|name| facts.imports_named(name).next().is_some());
        is_brought_in
            || facts.symbols_named(reference.name).next().is_some()
            || matches!(named_by(facts, *reference), Expr::Member { .. })
    };
    let header = symbol.start_line.get()..=symbol.name_line.get();
    let mut decorators =
        facts.references().filter(|reference| reference.role == Role::Decorate && header.contains(&reference.line));
    if let Some(decorator) = decorators.find(may_register) {
        doubts.push(format!("it is decorated with `{}`, which may register it", facts.name(decorator.name)));
    }
    doubts
}
