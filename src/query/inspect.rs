//! A briefing on one symbol: what it is, and a glimpse of each of its relations.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::audit::clones::clones_of;
use super::impls::nearest_descendants;
use super::support::doubt::Doubts;
use super::support::facts_of;
use super::support::graph::{Body, Forward, is_test, uses_of};
use super::support::installed::select_anywhere;
use super::support::listing::Listing;
use super::support::sites::{INTERACTIVE_REACH, Shown, Sites, import_lines, warn_of_gaps};
use super::support::source::{Source, Sources};
use super::support::visible;
use super::support::warnings::Warnings;
use crate::answer::page::{Page, counted, path_word};
use crate::answer::{Answer, Budget};
use crate::answer::{CONTEXT_WIDTH, Line};
use crate::error::Result;
use crate::facts::{Role, Symbol, Visibility};
use crate::index::{View, Workspace};
use crate::resolve::{Target, Use};

const PREVIEW: usize = 5;
const DOC_LINES: usize = 12;

#[derive(Serialize)]
pub struct Inspection<'v> {
    symbol: Listing,
    visibility: &'static str,
    /// The first lines of its comment or its docstring.
    doc: Vec<Line>,
    uses: Preview<Sites<'v>>,
    tests: Preview<Sites<'v>>,
    uncertain: Preview<Sites<'v>>,
    imports: usize,
    #[serde(flatten)]
    doubts: Doubts,
    callees: Preview<Vec<Listing>>,
    members: Preview<Vec<Listing>>,
    above: Preview<Vec<Listing>>,
    below: Preview<Vec<Listing>>,
    clones: Preview<Vec<Listing>>,
    /// The bases that are not in the repository, as written.
    outside: Vec<String>,
    #[serde(skip)]
    is_type: bool,
    warnings: Warnings,
}

#[derive(Serialize)]
struct Preview<T> {
    total: usize,
    first: T,
}

pub fn inspect<'v>(
    workspace: &Workspace,
    view: &'v View,
    selector: &str,
) -> Result<Inspection<'v>> {
    let target = select_anywhere(workspace, view, selector)?.target;
    let facts = facts_of(view, target.file)?;
    let symbol = facts.symbol(target.symbol);
    let (mut sources, mut warnings) = (Sources::new(view), Warnings::default());
    let found = uses_of(view, target, INTERACTIVE_REACH);
    warn_of_gaps(&mut warnings, view, target, &found)?;

    let direct = found.direct.iter().map(|&site| (site, None));
    let all = direct.chain(found.indirect.iter().map(|&(site, through)| (site, Some(through))));
    let all = all.filter(|(site, _)| site.reference.role != Role::Import);
    let (tests, uses) = all.partition(|(site, _)| {
        is_test(view, Target { file: site.file, symbol: site.reference.within })
    });
    let mut sites = |sites: Vec<(Use, Option<Target>)>| -> Result<_> {
        let total = sites.len();
        let first = Sites::new(&mut sources, target.file, sites, 0, PREVIEW)?.truncated(PREVIEW);
        warnings.rest_on_files(view, first.files());
        Ok(Preview { total, first })
    };
    let (uses, tests) = (sites(uses)?, sites(tests)?);
    let uncertain = sites(found.uncertain.iter().map(|&site| (site, None)).collect())?;

    let symbols = |targets: Vec<Target>| -> Result<_> {
        let first = targets
            .iter()
            .take(PREVIEW)
            .map(|&target| Listing::of(view, target))
            .collect::<Result<_>>()?;
        Ok(Preview { total: targets.len(), first })
    };
    let is_type = symbol.kind.is_type();
    let bodies = if is_type || target.file.is_installed() {
        Vec::new()
    } else {
        vec![Body::of(view, target)?]
    };
    let mut seen = FxHashSet::default();
    let calls = Forward::new(view).calls(&bodies)?.decided;
    let callees = calls
        .iter()
        .filter(|call| call.through.is_none())
        .map(|call| call.callee)
        .filter(|&callee| seen.insert(callee));
    let mut members: Vec<_> = facts
        .symbols()
        .filter(|(_, member)| member.parent == target.symbol && member.is_listed())
        .collect();
    members.sort_by_key(|(_, member)| member.kind.is_data());
    let ancestry = visible::ancestors(view, target);
    Ok(Inspection {
        symbol: Listing::signed_of(&mut sources, target)?,
        visibility: match symbol.visibility {
            Visibility::Private => "private",
            Visibility::Protected => "protected",
            Visibility::Internal => "internal",
            Visibility::Public => "public",
        },
        doc: doc(symbol, &*sources.get(target.file)?),
        uses,
        tests,
        uncertain,
        imports: import_lines(&found),
        doubts: Doubts::glimpse(view, target, &found)?,
        callees: symbols(callees.collect())?,
        members: symbols(members.iter().map(|&(symbol, _)| Target { symbol, ..target }).collect())?,
        above: symbols(ancestry.relatives.iter().map(|relative| relative.target).collect())?,
        below: symbols(
            nearest_descendants(view, target).iter().map(|relative| relative.target).collect(),
        )?,
        clones: symbols(if target.file.is_installed() {
            Vec::new()
        } else {
            clones_of(view, target)?
        })?,
        outside: ancestry.outside,
        is_type,
        warnings,
    })
}

/// The string in triple quotes with which the body opens, or else the comment above the symbol.
fn doc(symbol: &Symbol, source: &Source) -> Vec<Line> {
    let body = symbol.signature_end_line.get() + 1..=symbol.end_line.get();
    let mut lines: Vec<_> = source.lines(body, CONTEXT_WIDTH).take(DOC_LINES).collect();
    let opens = |quotes: &&str| {
        lines.first().is_some_and(|first| {
            first.text.trim_start().trim_start_matches('r').starts_with(quotes)
        })
    };
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(opens) {
        let closing = lines
            .iter()
            .enumerate()
            .position(|(index, line)| line.text.matches(quotes).count() > usize::from(index == 0));
        lines.truncate(closing.map_or(DOC_LINES, |last| last + 1));
    } else {
        let comment = symbol.comment_line.get()..=symbol.start_line.get().saturating_sub(1);
        lines = source.lines(comment, CONTEXT_WIDTH).take(DOC_LINES).collect();
    }
    lines.retain(|line| line.text.contains(char::is_alphanumeric));
    lines
}

impl Inspection<'_> {
    fn layout(&self, page: &mut Page) {
        let (selector, path) = (path_word(&self.symbol.selector), path_word(&self.symbol.path));
        let sites = [("Uses", &self.uses), ("Tests", &self.tests), ("Uncertain", &self.uncertain)];
        let (above, below) =
            if self.is_type { ("Supertypes", "Subtypes") } else { ("Overrides", "Overridden by") };
        let symbols = [
            ("Callees", &self.callees, format!("impact {selector}")),
            ("Members", &self.members, format!("outline {path}")),
            (above, &self.above, format!("impls {selector}")),
            (below, &self.below, format!("impls {selector}")),
            ("Clones", &self.clones, "audit --only clones --json".to_owned()),
        ];
        let (signed, doc) = (page.take(1) > 0, page.take(self.doc.len()));
        let totals = sites
            .iter()
            .map(|(_, sites)| sites.total)
            .chain(symbols.iter().map(|(_, symbols, _)| symbols.total));
        let rows = page.share(totals.map(|total| total.min(PREVIEW)));
        let spelled = page.take(self.doubts.spelled.len().min(PREVIEW));
        let sources = page.share(rows[..sites.len()].iter().copied());

        page.row(format_args!("{}: {}", self.symbol.anchor(), self.totals()));
        self.doubts.write_reasons(page);
        self.warnings.write(page);
        if signed {
            page.row(self.symbol.declaration(&self.symbol.name, true));
        }
        page.source(&self.symbol.path, &self.doc[..doc]);
        if !self.outside.is_empty() {
            page.row(format_args!("bases outside the repository: {}", self.outside.join(", ")));
        }
        let mut hidden = Vec::new();
        let mut section = |page: &mut Page, title: &str, rows: usize, total: usize, call: &str| {
            hidden.extend((rows < total.min(PREVIEW)).then(|| title.to_lowercase()));
            page.section(if rows < total {
                format!("{title}: {rows} of {total}; see `{call}`")
            } else {
                title.to_owned()
            });
        };
        for (index, (title, Preview { total, first })) in sites.into_iter().enumerate() {
            section(page, title, rows[index], *total, &format!("refs {selector}"));
            first.write(page, Shown { anchors: rows[index], sources: sources[index] });
        }
        self.doubts.write_spelled(page, spelled, 0);
        for ((title, Preview { total, first }, call), &rows) in
            symbols.iter().zip(&rows[sites.len()..])
        {
            section(page, title, rows, *total, call);
            first[..rows].iter().for_each(|symbol| page.row(symbol.anchor()));
        }
        let is_bare = !signed || doc < self.doc.len() || sources != rows[..sites.len()];
        hidden.extend(is_bare.then(|| "source".to_owned()));
        if !hidden.is_empty() {
            page.leave_out_described(format_args!("rows of {}", hidden.join(", ")));
        }
        self.doubts.write_rest(page, spelled, &selector);
    }

    fn totals(&self) -> String {
        let mut totals =
            vec![self.visibility.to_owned(), counted(self.uses.total, "use").to_string()];
        totals.extend([
            format!("{} in tests", self.tests.total),
            format!("{} uncertain", self.uncertain.total),
        ]);
        totals.extend(self.doubts.total());
        let (above, below) =
            if self.is_type { ("supertype", "subtype") } else { ("overridden member", "override") };
        let counts = [
            (self.imports, "import"),
            (self.callees.total, "callee"),
            (self.members.total, "member"),
            (self.above.total, above),
            (self.below.total, below),
            (self.clones.total, "clone"),
        ];
        totals.extend(
            counts
                .into_iter()
                .filter(|&(count, _)| count > 0)
                .map(|(count, noun)| counted(count, noun).to_string()),
        );
        totals.join(", ")
    }
}

impl Answer for Inspection<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }
}
