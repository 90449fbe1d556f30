//! Symbols ranked for a question, an issue or a trace, with no model and no network.

mod best;
mod candidates;
mod digest;
mod frames;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
pub mod measured;
mod mentions;
mod names;
mod neighbours;
mod order;
mod places;
mod precedents;
mod question;
mod reading;
mod reasons;
mod relevance;
mod shortlist;
mod signals;
mod text;

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::support::listing::Listing;
use super::support::selector::files_at;
use super::support::source::Sources;
use super::support::warnings::Warnings;
use super::support::{Since, facts_of, require_files};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget, CONTEXT_WIDTH, Line};
use crate::error::{Error, Result};
use crate::index::{View, Workspace};
use crate::resolve::{Files, Target};
use candidates::{Found, Search};
use question::Idea;
use reasons::Reasons;
use text::Text;

/// So many of the first rows come with their source, unless they are far less likely than the best.
const WITH_SOURCE: usize = 3;
const LEAST_LIKELIHOOD: f32 = 0.2;
/// Of a longer symbol, so many lines are shown around the one that has most of the text.
const MOST_LINES: u32 = 24;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Index,
    Signatures,
    Source,
}

pub struct Request<'a> {
    pub question: &'a str,
    pub detail: Detail,
    pub path: Option<&'a str>,
    pub limit: usize,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct Ask {
    /// How many symbols have a word of the question or another reason, of which `symbols` holds the best.
    total: usize,
    symbols: Vec<Row>,
    warnings: Warnings,
    #[serde(skip)]
    detail: Detail,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    listing: Listing,
    why: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    source: Vec<Line>,
}

pub fn ask(
    workspace: &Workspace,
    view: &View,
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Ask> {
    let digest = digest::digest(request.question);
    let text = Text::of(digest.lines);
    let ideas = question::ideas(&text);
    let Found { total, candidates } = search(workspace, view, &text, &ideas, request, since)?;
    let mut best = order::ordered(candidates, text.is_report());
    best.truncate(request.limit.min(request.budget.most_lines()));

    let mut warnings = Warnings::default();
    digest.warning.into_iter().for_each(|warning| warnings.add(warning));
    warnings.rest_on_files(view, best.iter().map(|(_, candidate)| candidate.target.file));

    let _stage = tracing::debug_span!("rows").entered();
    let (mut sources, mut reasons) = (Sources::new(view), Reasons::new(view, &text, &ideas));
    let mut symbols = Vec::new();
    for (score, candidate) in &best {
        let target = candidate.target;
        let listing = match target.symbol.some() {
            Some(_) if request.detail > Detail::Index => Listing::signed_of(&mut sources, target)?,
            _ => listing(view, target)?,
        };

        let is_likely = symbols.is_empty() || score.exp() >= LEAST_LIKELIHOOD;
        let mut source = Vec::new();
        if request.detail == Detail::Source && symbols.len() < WITH_SOURCE && is_likely {
            let file = sources.get(target.file)?;
            let ranges = excerpt(&listing, candidate.focus);
            source.extend(ranges.into_iter().flat_map(|range| file.lines(range, CONTEXT_WIDTH)));
        }
        symbols.push(Row { listing, why: reasons.of(candidate)?, source });
    }
    Ok(Ask { total, symbols, warnings, detail: request.detail })
}

/// All the lines of a short symbol. Of a long one, that of its name and those around `focus`.
fn excerpt(symbol: &Listing, focus: Option<u32>) -> Vec<RangeInclusive<u32>> {
    let Listing { start_line, name_line, end_line, .. } = *symbol;
    let latest = (end_line + 1).saturating_sub(MOST_LINES);
    let first = focus.unwrap_or(0).saturating_sub(MOST_LINES / 3).min(latest).max(start_line);

    let name = (name_line < first).then_some(name_line..=name_line);
    name.into_iter().chain([first..=end_line.min(first + MOST_LINES - 1)]).collect()
}

fn listing(view: &View, target: Target) -> Result<Listing> {
    match target.symbol.some() {
        Some(_) => Listing::of(view, target),
        None => Ok(Listing::of_file(view.path(target.file), facts_of(view, target.file)?)),
    }
}

fn search(
    workspace: &Workspace,
    view: &View,
    text: &Text<'_>,
    ideas: &[Idea],
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Found> {
    if text.lines.is_empty() {
        return Err(Error::new("the question is empty")
            .hint("give a question, an issue or a stack trace, as the argument or on stdin"));
    }
    if ideas.is_empty() {
        return Err(Error::new("the question has no word")
            .hint("say what the code does; `grep` finds other text"));
    }
    require_files(view)?;

    let files = request.path.map(|path| files_at(workspace, view, path)).transpose()?;
    let files = files.map(FxHashSet::from_iter);
    let admits = &|target: Target| {
        files.as_ref().is_none_or(|files| files.contains(&target.file))
            && since.is_none_or(|since| since.has_symbol(target))
    };
    let count = request.limit.min(request.budget.most_lines());
    Search { view, text, ideas, admits, count }.run()
}

impl Row {
    fn is_excerpt(&self) -> bool {
        (1..=self.listing.end_line - self.listing.start_line).contains(&(self.source.len() as u32))
    }
}

impl Answer for Ask {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.symbols, "symbol");
            let signed = if self.detail > Detail::Index { shown.len() } else { 0 };
            let signatures = page.take_details(signed, "signature");
            let mut with_source =
                page.take(shown.iter().filter(|it| !it.source.is_empty()).count());

            match self.total {
                0 => page.row(
                    "no symbol has a word of the question; `grep` searches the other files too",
                ),
                total => page.row(format_args!(
                    "the likeliest {} of {}, a guess for the [reasons] given",
                    self.symbols.len(),
                    counted(total, "symbol")
                )),
            }
            self.warnings.write(page);

            let (mut excerpts, mut without_source) = (0, 0);
            for (index, row) in shown.iter().enumerate() {
                let has_source = !row.source.is_empty() && with_source > 0;
                let is_signed = index < signatures && !has_source;
                page.row(format_args!("{}  [{}]", row.listing.row(is_signed), row.why));
                if has_source {
                    page.source(&row.listing.path, &row.source);
                    with_source -= 1;
                    excerpts += usize::from(row.is_excerpt());
                } else {
                    without_source += usize::from(!row.source.is_empty());
                }
            }

            page.leave_out_part("source", without_source, "symbol");
            if excerpts > 0 {
                page.more(
                    format_args!("the rest of {}", counted(excerpts, "long symbol")),
                    "use `show`",
                );
            }
        })
    }

    fn is_negative(&self) -> bool {
        self.total == 0
    }
}
