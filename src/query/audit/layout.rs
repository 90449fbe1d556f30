//! The text of an audit: its totals, then the first rows of each list.

use super::unused::Finding;
use super::{Audit, List};
use crate::answer::cut::first_of;
use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::Result;

const CLONES_IN_A_ROW: usize = 4;

struct Section {
    /// What `--only` calls it, what the totals do, and its heading.
    words: [&'static str; 3],
    total: usize,
    rows: Vec<String>,
}

fn section<T>(
    words: [&'static str; 3],
    list: Option<&List<T>>,
    row: impl Fn(&T) -> String,
) -> Option<Section> {
    list.map(|list| Section {
        words,
        total: list.total,
        rows: list.items.iter().map(row).collect(),
    })
}

impl Audit {
    fn sections(&self) -> Vec<Section> {
        let finding = |Finding { symbol, doubt }: &Finding| {
            doubt.as_ref().map_or_else(
                || symbol.anchor().to_string(),
                |doubt| format!("{}: {doubt}", symbol.anchor()),
            )
        };
        let sections = [
            section(["proven", "proven unused", "Proven unused"], self.proven.as_ref(), finding),
            section(
                ["uncertain", "perhaps unused", "Perhaps unused"],
                self.uncertain.as_ref(),
                finding,
            ),
            section(
                ["files", "unused file", "Files that nothing here uses"],
                self.files.as_ref(),
                String::clone,
            ),
            section(
                ["exports", "needlessly exported", "Exported, but used only in their own file"],
                self.exports.as_ref(),
                finding,
            ),
            section(
                ["public", "unused but public API", "Public API that nothing here uses"],
                self.public.as_ref(),
                finding,
            ),
            section(["hotspots", "complex function", "Hotspots"], self.hotspots.as_ref(), |spot| {
                let (callers, commits) =
                    (counted(spot.callers, "caller"), counted(spot.commits, "commit"));
                format!(
                    "{}: {} branches, {callers}, {commits}",
                    spot.symbol.anchor(),
                    spot.branches
                )
            }),
            section(["clones", "clone group", "Clones"], self.clones.as_ref(), |group| {
                let places = group
                    .symbols
                    .iter()
                    .map(|each| format!("{}:{} {}", each.path, each.span(), each.qualified_name));
                let likeness = if group.exact { "exact" } else { "renamed" };
                format!("{likeness}: {}", first_of(places, CLONES_IN_A_ROW))
            }),
        ];
        sections.into_iter().flatten().collect()
    }
}

impl Answer for Audit {
    fn text(&self, budget: Budget) -> Result<String> {
        let sections = self.sections();
        budget.fit(|page| {
            let shown = page.share_lists(sections.iter().map(|section| &section.rows[..]), "row");

            let totals =
                sections.iter().map(|Section { words: [part, noun, _], total, .. }| match *part {
                    "files" | "hotspots" | "clones" => counted(*total, noun).to_string(),
                    _ => format!("{total} {noun}"),
                });
            page.row(format_args!("{}: {}", self.path, joined(totals, ", ")));
            self.warnings.write(page);
            for (Section { words: [part, _, heading], total, .. }, rows) in
                sections.iter().zip(shown)
            {
                let count = rows.len();
                page.section(if count < *total {
                    format!(
                        "{heading}: {count} of {total}; see `audit --only {part} --limit {total}`"
                    )
                } else {
                    (*heading).to_owned()
                });
                rows.iter().for_each(|row| page.row(row));
            }
        })
    }
}
