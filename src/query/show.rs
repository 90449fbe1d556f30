//! The source of symbols, each with the comment above it.

use serde::Serialize;

use super::lines::{self, Lines};
use super::support::facts_of;
use super::support::installed::select_anywhere;
use super::support::listing::Listing;
use super::support::selector::{Selector, Wanted, confine};
use super::support::source::{Source, Sources};
use super::support::warnings::Warnings;
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::facts::{Facts, SymbolId};
use crate::index::{View, Workspace};
use crate::resolve::Files;
use crate::scope::Tier;

pub struct Request<'a> {
    pub symbols: &'a [&'a str],
    pub budget: Budget,
}

#[derive(Default, Serialize)]
pub struct Show {
    excerpts: Vec<Excerpt>,
    warnings: Warnings,
}

#[derive(Serialize)]
pub(super) struct Excerpt {
    /// `None` for a range that was asked for as such.
    pub symbol: Option<Listing>,
    #[serde(flatten)]
    pub lines: Lines,
}

impl Excerpt {
    pub fn of(path: &str, facts: &Facts, id: SymbolId, source: &Source, budget: Budget) -> Self {
        let (start, end) = (facts.symbol(id).comment_line.get(), facts.symbol(id).end_line.get());
        Self {
            symbol: Some(Listing::new(path, facts, id)),
            lines: Lines::new(path.to_owned(), source, start, end, budget),
        }
    }
}

/// Answers with no index if each selector names a file and one thing in it.
pub fn show_from_files(workspace: &Workspace, request: &Request<'_>) -> Result<Option<Show>> {
    let mut show = Show::default();
    for text in request.symbols {
        if !show.add_from_file(workspace, text, request.budget)? {
            return Ok(None);
        }
    }
    Ok(Some(show))
}

pub fn show(workspace: &Workspace, view: &View, request: &Request<'_>) -> Result<Show> {
    let mut show = Show::default();
    let mut sources = Sources::new(view);
    for text in request.symbols {
        if show.add_from_file(workspace, text, request.budget)? {
            continue;
        }
        for target in select_anywhere(workspace, view, text)?.matched {
            let (path, facts) = (view.path(target.file), facts_of(view, target.file)?);
            show.warnings.rest_on(path, facts);
            show.excerpts.push(Excerpt::of(
                path,
                facts,
                target.symbol,
                &*sources.get(target.file)?,
                request.budget,
            ));
        }
    }
    Ok(show)
}

impl Show {
    /// Whether the selector's file alone could answer.
    fn add_from_file(&mut self, workspace: &Workspace, text: &str, budget: Budget) -> Result<bool> {
        let selector = Selector::parse(text)?;
        let Some(typed) = selector.path else { return Ok(false) };
        let path = confine(workspace, typed)?;
        if !workspace.is_file(&path) {
            return Ok(false);
        }
        if let Wanted::Range(start, end) = selector.wanted {
            let mut lines =
                lines::lines(workspace, &lines::Request { path: typed, start, end, budget })?;
            lines.warnings.drain(..).for_each(|warning| self.warnings.add(warning));
            self.excerpts.push(Excerpt { symbol: None, lines });
            return Ok(true);
        }
        if workspace.tier(&path) == Tier::Signatures {
            return Ok(false);
        }
        let Some(file) = workspace.parse(&path)? else { return Ok(false) };
        let [id] = selector.matches_in(file.facts())[..] else { return Ok(false) };
        self.warnings.rest_on(&path, file.facts());
        self.excerpts.push(Excerpt::of(
            &path,
            file.facts(),
            id,
            &Source::new(&path, file.source())?,
            budget,
        ));
        Ok(true)
    }
}

impl Answer for Show {
    fn baseline(&self) -> Option<usize> {
        let files: rustc_hash::FxHashMap<_, _> = self
            .excerpts
            .iter()
            .map(|excerpt| (&excerpt.lines.path, excerpt.lines.file_tokens))
            .collect();
        Some(files.values().sum())
    }

    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let anchors = page.take(self.excerpts.len() - 1) + 1;
            // All excerpts grow together, so that a long one does not crowd out the short ones.
            let heights =
                page.share(self.excerpts.iter().map(|excerpt| excerpt.lines.source.len()));
            if self.excerpts.len() > 1 {
                page.row(counted(self.excerpts.len(), "excerpt"));
            }
            for (index, Excerpt { symbol, lines }) in self.excerpts[..anchors].iter().enumerate() {
                page.row(
                    symbol
                        .as_ref()
                        .map_or_else(|| lines.title(), |symbol| symbol.anchor().to_string()),
                );
                if index == 0 {
                    self.warnings.write(page);
                }
                if page.has_line(&lines.path, lines.start_line)
                    || page.has_line(&lines.path, lines.end_line)
                {
                    page.row("(lines shown above are not repeated)");
                }
                lines.write(page, heights[index]);
            }

            // Only now, since each excerpt tells its own cut with the call that gives the rest.
            page.leave_out(self.excerpts.len() - anchors, "excerpt");
        })
    }
}
