//! Who uses a symbol. Every site that spells its name is listed or counted.

use serde::Serialize;

use super::support::Since;
use super::support::doubt::Doubts;
use super::support::graph::uses_of;
use super::support::installed::select_anywhere;
use super::support::listing::Listing;
use super::support::sites::{INTERACTIVE_REACH, Shown, Sites, warn_of_gaps};
use super::support::source::Sources;
use super::support::warnings::Warnings;
use crate::answer::page::{Page, counted};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::{View, Workspace};
use crate::resolve::Reach;

/// A name that is spelled on more lines than this is a common word, and most of them are not about the symbol.
const SPELLED_SOURCES: usize = 30;

/// Of such a word, the text of this many shows what they are like.
const SPELLED_EXAMPLES: usize = 5;

pub struct Request<'a> {
    pub symbol: &'a str,
    /// Examine every file, however common the name.
    pub all: bool,
    pub budget: Budget,
}

#[derive(Serialize)]
pub struct Refs<'v> {
    symbol: Listing,
    uses: Sites<'v>,
    indirect: Sites<'v>,
    uncertain: Sites<'v>,
    /// How many sites of the same name mean another symbol, or something outside the repository.
    others: usize,
    outside: usize,
    files_left: usize,
    #[serde(flatten)]
    doubts: Doubts,
    warnings: Warnings,
}

pub fn refs<'v>(
    workspace: &Workspace,
    view: &'v View,
    request: &Request<'_>,
    since: Option<&Since<'_>>,
) -> Result<Refs<'v>> {
    let target = select_anywhere(workspace, view, request.symbol)?.target;
    let reach = if request.all || since.is_some() { Reach::All } else { INTERACTIVE_REACH };
    let mut found = uses_of(view, target, reach);
    let doubts = Doubts::beside(view, target, &found, reach)?;
    since.map(|since| since.narrow(view, &mut found)).transpose()?;

    let mut sources = Sources::new(view);
    let mut sites = |uses: Vec<_>| {
        Sites::new(&mut sources, target.file, uses, 0, request.budget.most_lines() / 4)
    };
    let uses = sites(found.direct.iter().map(|&site| (site, None)).collect())?;
    let indirect =
        sites(found.indirect.iter().map(|&(site, through)| (site, Some(through))).collect())?;
    let uncertain = sites(found.uncertain.iter().map(|&site| (site, None)).collect())?;
    let mut warnings = Warnings::default();
    warn_of_gaps(&mut warnings, view, target, &found)?;
    warnings.rest_on_files(view, [&uses, &indirect, &uncertain].into_iter().flat_map(Sites::files));
    Ok(Refs {
        symbol: Listing::of(view, target)?,
        uses,
        indirect,
        uncertain,
        others: found.others.len(),
        outside: found.outside.len(),
        files_left: found.files_left,
        doubts,
        warnings,
    })
}

impl Refs<'_> {
    fn layout(&self, page: &mut Page) {
        let sections = [
            ("Uses", "use", &self.uses),
            ("Indirect: may reach it at run time", "indirect use", &self.indirect),
            ("Uncertain: only the name matches", "uncertain site", &self.uncertain),
        ];
        let anchors = sections.map(|(_, noun, sites)| page.take_items(sites.len(), noun));
        let spelled = page.take_items(self.doubts.spelled.len(), "spelled line");
        let sources = anchors.map(|anchors| page.take(anchors));
        let spelled_sources =
            page.take(spelled.min(if self.doubts.spelled.len() > SPELLED_SOURCES {
                SPELLED_EXAMPLES
            } else {
                SPELLED_SOURCES
            }));

        let mut totals = vec![self.uses.totals("use")];
        totals
            .extend((self.indirect.len() > 0).then(|| format!("{} indirect", self.indirect.len())));
        totals.push(format!("{} uncertain", self.uncertain.len()));
        totals.extend(self.doubts.total());
        totals.extend(
            (self.others > 0).then(|| format!("{} of other symbols with this name", self.others)),
        );
        totals.extend(
            (self.outside > 0).then(|| format!("{} of names outside the repository", self.outside)),
        );
        page.row(format_args!("{}: {}", self.symbol.anchor(), totals.join(", ")));
        self.doubts.write_reasons(page);
        self.warnings.write(page);

        for (index, (heading, _, sites)) in sections.into_iter().enumerate() {
            page.section(heading);
            sites.write(page, Shown { anchors: anchors[index], sources: sources[index] });
        }
        self.doubts.write_spelled(page, spelled, spelled_sources);

        let bare = anchors.iter().sum::<usize>() - sources.iter().sum::<usize>();
        page.leave_out_part("source", bare, "site");
        if let files @ 1.. = self.doubts.spelled_files_left {
            page.more(format_args!("{} may spell it", counted(files, "further file")), "add --all");
        }
    }
}

impl Answer for Refs<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }
}
