//! Symbols ranked for a question in plain words, with no model and no network.

mod best;
mod neighbours;
mod places;
mod question;
mod relevance;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::support::listing::Listing;
use super::support::selector::files_at;
use super::support::source::Sources;
use super::support::warnings::Warnings;
use super::support::{Since, facts_of, require_files};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::index::{View, Workspace};
use crate::lang::common::words::Terms;
use crate::resolve::{FileId, Files, Target};
use best::Best;
use places::Places;
use question::Idea;
use relevance::{Candidate, Relevance};

/// What is left of the score of a test or of vendored code, and of what declares rather than does.
const ASIDE: f32 = 0.5;
const DECLARATION: f32 = 0.8;
/// A longer passage is likelier to be where the work is done.
const SIZE: f32 = 0.04;
/// The factor of the longest passage, which spares the others a logarithm.
const MOST_FOR_SIZE: f32 = 1.0 + SIZE * 11.1;
/// A file's further symbols wait until the other files have had their turn.
const OF_ONE_FILE: usize = 3;
/// So this many are ranked for each one that is listed.
const RANKED_FOR_ONE: usize = 20;

pub struct Request<'a> {
    pub question: &'a str,
    pub has_signatures: bool,
    pub path: Option<&'a str>,
    pub limit: usize,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct Ask {
    /// How many symbols have any word of the question, of which `symbols` holds the best.
    total: usize,
    symbols: Vec<Listing>,
    warnings: Warnings,
    #[serde(skip)]
    has_signatures: bool,
}

pub fn ask(
    workspace: &Workspace,
    view: &View,
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Ask> {
    require_files(view)?;
    let mut terms = Terms::default();
    let ideas = question::ideas(request.question, &mut terms);
    if ideas.is_empty() {
        return Err(Error::new("the question has no word")
            .hint("say what the code does; `grep` finds other text"));
    }

    let files = request.path.map(|path| files_at(workspace, view, path)).transpose()?;
    let limit = request.limit.min(request.budget.most_lines());

    // A question about tests wants them.
    let test = terms.of("test");
    let aside = if ideas.iter().any(|idea| idea.typed == Some(test)) { DECLARATION } else { ASIDE };
    let ranking = Ranking { ideas: &ideas, files: files.map(FxHashSet::from_iter), since, aside };
    let (total, mut best) = ranking.best(view, limit.saturating_mul(RANKED_FOR_ONE))?;
    take_turns(&mut best);
    best.truncate(limit);

    let (mut sources, mut warnings) = (Sources::new(view), Warnings::default());
    warnings.rest_on_files(view, best.iter().map(|target| target.file));
    let symbols = best.into_iter().map(|target| match target.symbol.some() {
        None => Ok(Listing::of_file(view.path(target.file), facts_of(view, target.file)?)),
        Some(_) if request.has_signatures => Listing::signed_of(&mut sources, target),
        Some(_) => Listing::of(view, target),
    });
    let symbols = symbols.collect::<Result<_>>()?;
    Ok(Ask { total, symbols, warnings, has_signatures: request.has_signatures })
}

struct Ranking<'a> {
    ideas: &'a [Idea],
    /// `None` for all.
    files: Option<FxHashSet<FileId>>,
    since: Option<&'a Since<'a>>,
    /// What is left of the score of a test or of vendored code.
    aside: f32,
}

impl Ranking<'_> {
    /// How many passages have any word of the question, and the best `count` of them.
    fn best(&self, view: &View, count: usize) -> Result<(usize, Vec<Target>)> {
        let places = view.derived(|| Places::of(view));
        let parts = view.with_lexicon(|lexicon| {
            self.best_by_part(view, &Relevance::new(lexicon, &places, self.ideas)?, count)
        })?;

        let total = parts.iter().map(|(total, _)| total).sum();
        let best = Best::of_all(count, parts.into_iter().map(|(_, best)| best));
        Ok((total, best.into_iter().map(|(_, target, ())| target).collect()))
    }

    /// The same for each part of the lexicon. `None` if that is damaged.
    fn best_by_part(
        &self,
        view: &View,
        relevance: &Relevance<'_>,
        count: usize,
    ) -> Option<Vec<(usize, Best<()>)>> {
        let (followed, unit) = neighbours::followed(relevance)?;
        let support = neighbours::support(view, followed);

        relevance.fold(
            |file| self.files.as_ref().is_none_or(|files| files.contains(&file)),
            || (0, Best::new(count)),
            |(total, best), each| {
                if self.since.is_none_or(|since| since.has_symbol(each.target)) {
                    *total += 1;
                    let support = support.get(&each.target).unwrap_or(&0.0);
                    self.offer(best, &each, each.own / unit + each.setting + support);
                }
            },
        )
    }

    fn offer(&self, best: &mut Best<()>, candidate: &Candidate, evidence: f32) {
        if evidence * MOST_FOR_SIZE < best.floor {
            return;
        }

        let for_place = if candidate.is_aside { self.aside } else { 1.0 };
        let for_sort = if candidate.is_declaration { DECLARATION } else { 1.0 };
        let for_size = 1.0 + SIZE * f32::from(candidate.words).ln_1p();
        best.offer(evidence * (for_place * for_sort) * for_size, candidate.target, ());
    }
}

/// Reorders a ranking so that no file has more than [`OF_ONE_FILE`] before the others have had theirs.
fn take_turns(best: &mut [Target]) {
    let mut earlier = FxHashMap::<FileId, usize>::default();
    best.sort_by_cached_key(|target| {
        *earlier.entry(target.file).and_modify(|count| *count += 1).or_default() / OF_ONE_FILE
    });
}

impl Answer for Ask {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| {
            let shown = page.take_list(&self.symbols, "symbol");
            let signed = if self.has_signatures { shown.len() } else { 0 };
            let signatures = page.take_details(signed, "signature");

            match self.total {
                0 => page.row(
                    "no symbol has a word of the question; `grep` searches the other files too",
                ),
                total => page.row(format_args!(
                    "the best {} of {}, by words alone",
                    self.symbols.len(),
                    counted(total, "symbol")
                )),
            }
            self.warnings.write(page);
            for (index, symbol) in shown.iter().enumerate() {
                page.row(symbol.row(index < signatures));
            }
        })
    }

    fn is_negative(&self) -> bool {
        self.total == 0
    }
}
