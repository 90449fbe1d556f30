//! The text of an impact: a section for each direction and distance, grouped by file.

use std::fmt::Write;

use super::{Impact, Reached};
use crate::answer::page::{Page, counted, joined, path_word};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::resolve::Confidence;

/// Each list has this many served early, so that a long one cannot starve the others.
const FEW: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Callers,
    Tests,
    Callees,
}

impl Answer for Impact<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }
}

impl Impact<'_> {
    fn layout(&self, page: &mut Page) {
        let lists = [&self.callers, &self.tests, &self.callees];
        let edited = page.take(if self.region.is_some() { self.symbols.len() } else { 0 });
        let mut shown = lists.map(|list| page.take(list.len().min(FEW)));
        let unresolved = page.take(self.unresolved.len());
        let spelled = page.take(self.doubts.spelled.len().min(FEW));
        let clones = page.take(self.clones.len());
        let direct = lists.map(|list| list.partition_point(|reached| reached.distance == 1));
        shown[0] += page.take(direct[0].saturating_sub(shown[0]));
        let mut windows = page.take(shown[0].min(direct[0]).min(FEW));
        for (shown, direct) in shown.iter_mut().zip(direct).skip(1) {
            *shown += page.take(direct.saturating_sub(*shown));
        }
        for (shown, list) in shown.iter_mut().zip(lists) {
            *shown += page.take(list.len() - *shown);
        }
        windows += page.take(shown[0] - windows);

        page.row(self.totals());
        self.doubts.write_reasons(page);
        self.warnings.write(page);
        if unresolved > 0 {
            page.row(format_args!(
                "warning: could not tell what these calls in it mean: {}",
                self.unresolved[..unresolved].join(", ")
            ));
        }
        page.section("Edited");
        self.symbols[..edited].iter().for_each(|symbol| {
            page.row(format_args!(" {} {}", symbol.span(), symbol.qualified_name))
        });
        page.section("Clones, which may need the same edit");
        self.clones[..clones].iter().for_each(|clone| page.row(clone.anchor()));
        self.write(page, Direction::Callers, &self.callers[..shown[0]], windows);
        self.doubts.write_spelled(page, spelled, 0);
        self.write(page, Direction::Tests, &self.tests[..shown[1]], 0);
        self.write(page, Direction::Callees, &self.callees[..shown[2]], 0);

        if self.region.is_some() {
            page.leave_out(self.symbols.len() - edited, "edited symbol");
        }
        page.leave_out(self.callers.len() - shown[0], "caller");
        page.leave_out(self.tests.len() - shown[1], "test");
        page.leave_out(self.callees.len() - shown[2], "callee");
        page.leave_out(self.clones.len() - clones, "clone");
        page.leave_out(shown[0] - windows, "source window");
        page.leave_out(self.unresolved.len() - unresolved, "unresolved name");

        if let Some(first) = self.symbols.first() {
            self.doubts.write_rest(page, spelled, &path_word(&first.selector));
        }
    }

    fn totals(&self) -> String {
        let subject = match &self.region {
            Some(region) => format!("{region} touches {}", counted(self.symbols.len(), "symbol")),
            None => self.symbols[0].anchor().to_string(),
        };
        let (callers, tests) =
            (counted(self.callers.len(), "caller"), counted(self.tests.len(), "test"));
        let uncertain = match self.uncertain {
            count if count == 0 || self.follows_uncertain => {
                counted(count, "uncertain site").to_string()
            }
            count => format!("{} not followed (--uncertain)", counted(count, "uncertain site")),
        };
        let spelled = self.doubts.total().map(|total| format!(", {total}")).unwrap_or_default();
        format!(
            "{subject}: {callers}, {tests}, {} within distance {}; {uncertain}{spelled}",
            counted(self.callees.len(), "callee"),
            self.depth
        )
    }

    /// The first `windows` come with their source.
    fn write(&self, page: &mut Page, direction: Direction, list: &[Reached<'_>], windows: usize) {
        let mut last = (0, "");
        for (index, reached) in list.iter().enumerate() {
            if reached.distance != last.0 {
                let heading = match direction {
                    Direction::Callers => "Callers",
                    Direction::Tests => "Tests",
                    Direction::Callees => "Callees",
                };
                page.section(if reached.distance == 1 {
                    heading.to_owned()
                } else {
                    format!("{heading} at distance {}", reached.distance)
                });
            }
            if std::mem::replace(&mut last, (reached.distance, reached.path)) != last {
                page.row(reached.path);
            }
            page.row(reached.row(direction, reached.distance > 1 || self.symbols.len() > 1));
            if index < windows {
                page.source(reached.path, &reached.source);
            }
        }
    }
}

impl Reached<'_> {
    fn row(&self, direction: Direction, names_via: bool) -> String {
        let mut row = self.symbol.as_ref().map_or(" top level".to_owned(), |symbol| {
            format!(" {} {}", symbol.span(), symbol.qualified_name)
        });
        let mut add = |lead: &str, text: &str| {
            write!(row, "{lead}{text}").expect("writing to a string cannot fail")
        };
        if direction != Direction::Callees {
            add(", line ", &joined(&self.lines, ", "));
        }
        if let Some(via) = self.via.as_ref().filter(|_| names_via) {
            add(if direction == Direction::Callees { " <- " } else { " -> " }, via);
        }
        if let Some(through) = &self.through {
            add(", through ", through);
        }
        if self.confidence != Confidence::Exact.label() {
            add(" ", &format!("({})", self.confidence));
        }
        row
    }
}
