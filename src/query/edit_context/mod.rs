//! All that is needed to edit one symbol, so that its file need not be read.
//!
//! This file gathers the data, `surroundings` adds the rest of the file, and `layout` decides what
//! a budget shows of it.

mod layout;
mod style;
mod surroundings;

use std::ops::RangeInclusive;

use serde::Serialize;

use super::impls::Family;
use super::lines::Lines;
use super::support::doubt::Doubts;
use super::support::facts_of;
use super::support::graph::uses_of;
use super::support::installed;
use super::support::listing::Listing;
use super::support::selector::{Selected, select};
use super::support::sites::{INTERACTIVE_REACH, Sites, import_lines, warn_of_gaps};
use super::support::source::Sources;
use super::support::visible;
use super::support::warnings::Warnings;
use crate::answer::Budget;
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::Result;
use crate::facts::{Facts, NameId, Reference, Role, SymbolId, SymbolKind};
use crate::index::{View, Workspace};
use crate::resolve::{Confidence, Files, Meaning, Target, Use};
use surroundings::Surroundings;

/// A file with fewer lines is given whole.
const SMALL_FILE_LINES: u32 = 300;
/// A callee in the same file is given in full up to this many lines.
const SHORT_CALLEE_LINES: u32 = 25;
/// How much is given of a long field or constant that the symbol uses.
const MEMBER_LINES: usize = 12;
/// Lines either side of a call.
const CALLER_CONTEXT: u32 = 5;

pub struct Request<'a> {
    pub symbol: &'a str,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct EditContext<'v> {
    symbol: Listing,
    /// Each declaration in this file: more than one for overloads, or a getter and its setter.
    body: Vec<Lines>,
    /// Its declarations in other files.
    declarations: Vec<Listing>,
    #[serde(flatten)]
    used: Used,
    callers: Sites<'v>,
    uncertain: Sites<'v>,
    /// How many lines import it. They are not among `callers`.
    imports: usize,
    #[serde(flatten)]
    doubts: Doubts,
    #[serde(flatten)]
    family: Family,
    #[serde(flatten)]
    surroundings: Surroundings,
    style: Vec<String>,
    /// The whole of a small file.
    file: Option<Vec<Line>>,
    warnings: Warnings,
    #[serde(skip)]
    is_callable: bool,
    #[serde(skip)]
    file_tokens: usize,
}

impl EditContext<'_> {
    pub fn path(&self) -> &str {
        &self.symbol.path
    }
}

/// What the body refers to, in the order of first use.
#[derive(Default, Serialize)]
struct Used {
    /// Fields and constants.
    members: Vec<Definition>,
    /// Functions and types.
    callees: Vec<Definition>,
    /// The functions of installed dependencies.
    library_calls: Vec<Listing>,
    unresolved: Vec<Unresolved>,
}

#[derive(Serialize)]
struct Definition {
    #[serde(flatten)]
    symbol: Listing,
    confidence: &'static str,
    /// Empty where the signature must do.
    source: Vec<Line>,
}

#[derive(Serialize)]
struct Unresolved {
    name: String,
    line: u32,
    /// Nothing has that name, as opposed to something that may or may not be meant.
    undefined: bool,
}

pub fn edit_context<'v>(
    workspace: &Workspace,
    view: &'v View,
    request: &Request<'_>,
) -> Result<EditContext<'v>> {
    let Selected { target, variants, .. } = select(workspace, view, request.symbol)?;
    let (path, facts, budget) =
        (view.path(target.file), facts_of(view, target.file)?, request.budget);
    let mut sources = Sources::new(view);
    let source = sources.get(target.file)?;
    let (here, elsewhere): (Vec<Target>, Vec<_>) =
        variants.iter().partition(|variant| variant.file == target.file);
    let spans = spans_of(facts, &here);

    let mut warnings = Warnings::default();
    let found = uses_of(view, target, INTERACTIVE_REACH);
    warn_of_gaps(&mut warnings, view, target, &found)?;
    let is_import = |site: &Use| site.reference.role == Role::Import;
    let direct = found.direct.iter().filter(|site| !is_import(site)).map(|&site| (site, None));
    let indirect = found
        .indirect
        .iter()
        .filter(|(site, _)| {
            matches!(site.reference.role, Role::Call | Role::Emit)
                || site.reference.origin != NameId::NONE
                || site.reference.role == Role::Implicit
                    && facts.symbol(target.symbol).kind.is_type()
        })
        .map(|&(site, through)| (site, Some(through)));
    let callers = Sites::new(
        &mut sources,
        target.file,
        direct.chain(indirect),
        CALLER_CONTEXT,
        budget.most_lines() / 2,
    )?;
    let uncertain = found.uncertain.iter().map(|&site| (site, None));
    let uncertain = Sites::new(
        &mut sources,
        target.file,
        uncertain,
        0,
        budget.most_lines().min(layout::FEW_UNCERTAIN),
    )?;
    warnings.rest_on_files(view, callers.files().chain(uncertain.files()));

    let kind = facts.symbol(target.symbol).kind;
    Ok(EditContext {
        symbol: Listing::signed_of(&mut sources, target)?,
        body: spans
            .iter()
            .map(|span| Lines::new(path.to_owned(), &source, *span.start(), *span.end(), budget))
            .collect(),
        declarations: elsewhere
            .into_iter()
            .map(|variant| Listing::of(view, variant))
            .collect::<Result<_>>()?,
        used: used(&mut sources, target, &spans, &mut warnings)?,
        callers,
        uncertain,
        imports: import_lines(&found),
        doubts: Doubts::glimpse(view, target, &found)?,
        family: Family::of(view, target, &mut warnings)?,
        surroundings: Surroundings::new(path, facts, &source, target.symbol, &spans),
        style: style::hints(&source, facts),
        file: (source.line_count() < SMALL_FILE_LINES)
            .then(|| source.lines(1..=SMALL_FILE_LINES, budget.widest_line()).collect()),
        warnings,
        file_tokens: source.tokens(),
        is_callable: kind.is_callable() || kind == SymbolKind::Macro,
    })
}

/// The lines of the declarations, each with its comment. Those that all but touch are joined.
fn spans_of(facts: &Facts, declarations: &[Target]) -> Vec<RangeInclusive<u32>> {
    let mut spans: Vec<RangeInclusive<u32>> = Vec::new();
    for symbol in declarations.iter().map(|declaration| facts.symbol(declaration.symbol)) {
        let (start, end) = (symbol.comment_line.get(), symbol.end_line.get());
        match spans.last_mut() {
            Some(last) if start <= last.end() + 3 => *last = *last.start()..=end.max(*last.end()),
            _ => spans.push(start..=end),
        }
    }
    spans
}

fn used(
    sources: &mut Sources<'_>,
    target: Target,
    spans: &[RangeInclusive<u32>],
    warnings: &mut Warnings,
) -> Result<Used> {
    let view = sources.view;
    let facts = facts_of(view, target.file)?;
    let in_body = |line: u32| spans.iter().any(|span| span.contains(&line));
    let mut used = Used::default();
    let (mut seen, mut seen_names) =
        (rustc_hash::FxHashSet::default(), rustc_hash::FxHashSet::default());
    // One line may register several routes.
    let is_other_route =
        |id: SymbolId| id != target.symbol && facts.symbol(id).kind == SymbolKind::Route;
    let is_apart =
        |within| facts.symbol(target.symbol).kind == SymbolKind::Route && is_other_route(within);
    for link in visible::links(view, target.file, |reference| {
        in_body(reference.line) && !is_apart(reference.within)
    }) {
        match link.meaning {
            Meaning::Linked { targets, confidence } => {
                for other in targets.into_iter().filter(|&other| seen.insert(other)) {
                    let symbol = facts_of(view, other.file)?.symbol(other.symbol);
                    if symbol.kind == SymbolKind::Module
                        || other.file == target.file && in_body(symbol.name_line.get())
                    {
                        continue;
                    }
                    warnings.rest_on_files(view, [other.file]);
                    let list =
                        if symbol.kind.is_data() { &mut used.members } else { &mut used.callees };
                    list.push(definition(sources, other, target, confidence)?);
                }
            }
            Meaning::NameOnly | Meaning::Dangling if seen_names.insert(link.reference.name) => {
                let (name, line) =
                    (facts.name(link.reference.name).to_owned(), link.reference.line);
                used.unresolved.push(Unresolved {
                    name,
                    line,
                    undefined: link.meaning == Meaning::Dangling,
                });
            }
            _ => {}
        }
    }

    let is_call = |site: &Reference| site.role == Role::Call && in_body(site.line);
    for link in installed::links(view, &[target.file], is_call).into_iter().flatten() {
        if let Meaning::Linked { targets, .. } = link.meaning
            && seen.insert(targets[0])
        {
            used.library_calls.push(Listing::signed_of(sources, targets[0])?);
        }
    }
    Ok(used)
}

fn definition(
    sources: &mut Sources<'_>,
    used: Target,
    user: Target,
    confidence: Confidence,
) -> Result<Definition> {
    let symbol = facts_of(sources.view, used.file)?.symbol(used.symbol);
    let span = symbol.start_line.get()..=symbol.end_line.get();
    let most = match span.end().saturating_sub(*span.start()) {
        _ if used.file != user.file => 0,
        _ if symbol.kind.is_data() => MEMBER_LINES,
        ..SHORT_CALLEE_LINES => usize::MAX,
        _ => 0,
    };
    let source = sources.get(used.file)?.lines(span, CONTEXT_WIDTH).take(most).collect();
    Ok(Definition {
        symbol: Listing::signed_of(sources, used)?,
        confidence: confidence.label(),
        source,
    })
}
