//! The report as an answer, and as Markdown. Both are made from the same rows.

use std::fmt::Write;

use super::entries::Event;
use super::{Cycle, Dependency, Hub, Module, Report, Unit};
use crate::answer::cut::first_of;
use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;

/// How many names share a row before the rest are counted.
const NAMES_IN_A_ROW: usize = 6;
/// The same for the members of a cycle, and for the edges that would break it.
const OF_A_CYCLE: usize = 3;

struct Section {
    heading: String,
    rows: Vec<String>,
}

/// How a row writes a name that comes from the repository.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    /// In code spans, and with no line numbers, which every edit would change.
    Markdown,
}

impl Style {
    fn name(self, name: &str) -> String {
        if self == Self::Plain {
            return name.to_owned();
        }
        let name = escaped(name);
        let fence =
            "`".repeat(name.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) + 1);
        let pad = if fence.len() > 1 { " " } else { "" };
        format!("{fence}{pad}{name}{pad}{fence}")
    }

    fn names<'n>(self, names: impl Iterator<Item = &'n String>, most: usize) -> String {
        let mut names: Vec<_> = names.collect();

        // Two parts of like size would swap places with every edit.
        if self == Self::Markdown {
            let shown = most.min(names.len());
            names[..shown].sort();
        }
        first_of(names.into_iter().map(|name| self.name(name)), most)
    }

    /// Sizes change with every commit, so a file that is committed gives only their first digit or two.
    fn lines(self, lines: usize) -> String {
        let step = 10usize.pow(lines.max(1).ilog10().saturating_sub(1).max(1));
        match self {
            Self::Markdown if lines >= step => {
                format!("about {} lines", (lines + step / 2) / step * step)
            }
            _ => counted(lines, "line").to_string(),
        }
    }
}

impl Report<'_> {
    fn totals(&self, style: Style) -> String {
        if self.files + self.other_files == 0 {
            return "0 files: there are no source files in a supported language here".to_owned();
        }
        let share = |lines: usize| (lines * 100 + self.lines / 2) / self.lines.max(1);
        let languages = self.languages.iter().filter(|language| share(language.lines) > 0);
        let languages = joined(
            languages.map(|language| format!("{} {}%", language.name, share(language.lines))),
            ", ",
        );
        let symbols = if style == Style::Plain {
            format!(", {}", counted(self.symbols, "symbol"))
        } else {
            String::new()
        };
        let (files, lines) = (counted(self.files, "file"), style.lines(self.lines));
        let others =
            Some(self.other_files).filter(|&count| count > 0).map(|count| counted(count, "file"));
        let others = others.map_or(String::new(), |files| {
            format!("; {files} of tests, generated or vendored left out")
        });
        let stem = if self.stem.is_empty() {
            String::new()
        } else {
            format!("; paths leave out {}", style.name(self.stem))
        };
        format!("{}: {files}, {lines}{symbols} ({languages}){others}{stem}", style.name(&self.path))
    }

    fn sections(&self, style: Style) -> Vec<Section> {
        let modules = self.modules.iter().map(|module| module.row(style));
        let clusters = self.units.chunk_by(|a, b| a.cluster == b.cluster);
        let clusters =
            clusters.filter(|units| units.len() > 1).map(|units| cluster_row(units, style));
        let hubs = self.hubs.iter().map(|hub| hub.row(style));
        let coupling = self.dependencies.iter().map(|edge| edge.row(style));
        let events = self.entries.events.iter().map(|event| event.row(style));

        let few = self.top.div_ceil(3);
        vec![
            self.section("Modules", few, modules.collect()),
            self.section("Clusters", few, clusters.collect()),
            self.section("Most used by other files", self.top, hubs.collect()),
            self.section("Cycles", few, self.cycles(style)),
            self.section("Strongest coupling", few, coupling.collect()),
            self.section("Entry points", usize::MAX, self.ways_in(style)),
            self.section("Busiest events", few, events.collect()),
        ]
    }

    fn section(&self, title: &str, most: usize, rows: Vec<String>) -> Section {
        let heading = if rows.len() > most {
            format!("{title}: {most} of {}", rows.len())
        } else {
            title.to_owned()
        };
        let rows = rows.iter().take(most).map(|row| row.replace(self.stem, "")).collect();
        Section { heading, rows }
    }

    fn cycles(&self, style: Style) -> Vec<String> {
        // Where units are single files, their cycles are told as those of imports.
        let of_units = self.unit_cycles.iter().filter(|cycle| {
            self.import_cycles.is_empty()
                || cycle.members.iter().any(|name| name.ends_with(['/', '*']))
        });

        let of_files = self.import_cycles.iter().map(|cycle| cycle.row("file", style));
        of_units.map(|cycle| cycle.row("part", style)).chain(of_files).collect()
    }

    fn ways_in(&self, style: Style) -> Vec<String> {
        let entries = &self.entries;
        let ways = [
            ("programs", entries.entry_points.iter().collect::<Vec<_>>()),
            ("routes", entries.routes.iter().map(|route| &route.name).collect()),
            ("autoloads", entries.autoloads.iter().collect()),
        ];

        let most = self.top * 2 / 3 + 1;
        let ways = ways.into_iter().filter(|(_, names)| !names.is_empty());
        ways.map(|(title, names)| format!("{title}: {}", style.names(names.into_iter(), most)))
            .collect()
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("{MARKDOWN_HEAD}\n\n{}\n", self.totals(Style::Markdown));
        for Section { heading, rows } in
            self.sections(Style::Markdown).iter().filter(|section| !section.rows.is_empty())
        {
            write!(
                text,
                "\n## {heading}\n\n{}",
                joined(rows.iter().map(|row| format!("- {row}\n")), "")
            )
            .expect("writing to a string cannot fail");
        }
        text
    }
}

impl Module<'_> {
    fn row(&self, style: Style) -> String {
        let manifests = joined(self.manifests.iter().take(2).map(|name| style.name(name)), ", ");
        let (files, lines) = (counted(self.files, "file"), style.lines(self.lines));
        format!("{} ({manifests}): {files}, {lines}", style.name(self.path))
    }
}

fn cluster_row(units: &[Unit], style: Style) -> String {
    let lines = style.lines(units.iter().map(|unit| unit.lines).sum());
    format!("{lines}: {}", style.names(units.iter().map(|unit| &unit.name), NAMES_IN_A_ROW))
}

impl Hub {
    fn row(&self, style: Style) -> String {
        let (symbol, files) = (&self.symbol, counted(self.files, "file"));
        match style {
            Style::Plain => {
                format!("{}: {} in {files}", symbol.anchor(), counted(self.uses, "use"))
            }
            Style::Markdown => {
                let name = style.name(&symbol.qualified_name);
                format!("{name} in {}: {files}", style.name(&symbol.path))
            }
        }
    }
}

impl Cycle {
    fn row(&self, noun: &str, style: Style) -> String {
        let members = style.names(self.members.iter(), OF_A_CYCLE);
        let breaks = first_of(self.breaks.iter().map(|edge| edge.arrow(style)), OF_A_CYCLE);
        format!("{} ({members}); break {breaks}", counted(self.members.len(), noun))
    }
}

impl Dependency {
    fn arrow(&self, style: Style) -> String {
        format!("{} -> {}", style.name(&self.from), style.name(&self.to))
    }

    fn row(&self, style: Style) -> String {
        match style {
            Style::Plain => format!("{}: {}", self.arrow(style), counted(self.count, "reference")),
            Style::Markdown => self.arrow(style),
        }
    }
}

impl Event {
    fn row(&self, style: Style) -> String {
        let (name, path) = (style.name(&self.symbol.qualified_name), style.name(&self.symbol.path));
        let emitters = counted(self.emitters, "emitter");
        format!("{name} ({path}): {emitters}, {}", counted(self.listeners, "listener"))
    }
}

const MARKDOWN_HEAD: &str = "# Architecture\n\nWritten by `git codegraph report --write`.";

/// Whether a file that starts this way is one that [`Report::markdown`] wrote. Git may have changed its line ends.
pub fn is_our_markdown(head: &[u8]) -> bool {
    String::from_utf8_lossy(head).replace("\r\n", "\n").starts_with(MARKDOWN_HEAD)
}

impl Answer for Report<'_> {
    fn text(&self, budget: Budget) -> Result<String> {
        let sections = self.sections(Style::Plain);
        budget.fit(|page| {
            let shown = page.share_lists(sections.iter().map(|section| &section.rows[..]), "row");

            page.row(self.totals(Style::Plain));
            self.warnings.write(page);
            for (section, rows) in sections.iter().zip(shown) {
                page.section(section.heading.clone());
                rows.iter().for_each(|row| page.row(row));
            }
        })
    }
}
