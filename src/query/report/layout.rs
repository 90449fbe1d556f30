//! The report as an answer, and as Markdown. Both are made from the same rows.

use std::fmt::Write;

use super::{Cycle, Report};
use crate::answer::cut::first_of;
use crate::answer::page::{counted, joined};
use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;

/// How many names share a row before the rest are counted.
const NAMES_IN_A_ROW: usize = 6;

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
        let (few, entries) = (self.top.div_ceil(3), &self.entries);
        let section = |title: &str, most: usize, mut rows: Vec<String>| {
            let heading = if rows.len() > most {
                format!("{title}: {most} of {}", rows.len())
            } else {
                title.to_owned()
            };
            rows.truncate(most);
            rows.iter_mut().for_each(|row| *row = row.replace(self.stem, ""));
            Section { heading, rows }
        };
        let modules = self.modules.iter().map(|module| {
            let manifests =
                joined(module.manifests.iter().take(2).map(|name| style.name(name)), ", ");
            format!(
                "{} ({manifests}): {}, {}",
                style.name(module.path),
                counted(module.files, "file"),
                style.lines(module.lines)
            )
        });
        let clusters =
            self.units.chunk_by(|a, b| a.cluster == b.cluster).filter(|units| units.len() > 1).map(
                |units| {
                    format!(
                        "{}: {}",
                        style.lines(units.iter().map(|unit| unit.lines).sum()),
                        style.names(units.iter().map(|unit| &unit.name), NAMES_IN_A_ROW)
                    )
                },
            );
        let hubs = self.hubs.iter().map(|hub| match style {
            Style::Plain => {
                format!(
                    "{}: {} in {}",
                    hub.symbol.anchor(),
                    counted(hub.uses, "use"),
                    counted(hub.files, "file")
                )
            }
            Style::Markdown => format!(
                "{} in {}: {}",
                style.name(&hub.symbol.qualified_name),
                style.name(&hub.symbol.path),
                counted(hub.files, "file")
            ),
        });
        let cycle = |noun: &str, cycle: &Cycle| {
            let breaks = cycle
                .breaks
                .iter()
                .take(3)
                .map(|edge| format!("{} -> {}", style.name(&edge.from), style.name(&edge.to)));
            let more = (cycle.breaks.len() > 3).then(|| format!("+{}", cycle.breaks.len() - 3));
            format!(
                "{} ({}); break {}",
                counted(cycle.members.len(), noun),
                style.names(cycle.members.iter(), 3),
                joined(breaks.chain(more), ", ")
            )
        };
        // Where units are single files, their cycles have been told.
        let unit_cycles = self.unit_cycles.iter().filter(|cycle| {
            self.import_cycles.is_empty()
                || cycle.members.iter().any(|name| name.ends_with(['/', '*']))
        });
        let cycles = unit_cycles
            .map(|each| cycle("part", each))
            .chain(self.import_cycles.iter().map(|each| cycle("file", each)));
        let coupling = self.dependencies.iter().map(|edge| {
            let count = if style == Style::Plain {
                format!(": {}", counted(edge.count, "reference"))
            } else {
                String::new()
            };
            format!("{} -> {}{count}", style.name(&edge.from), style.name(&edge.to))
        });
        let events = entries.events.iter().map(|event| {
            let (name, path) =
                (style.name(&event.symbol.qualified_name), style.name(&event.symbol.path));
            format!(
                "{name} ({path}): {}, {}",
                counted(event.emitters, "emitter"),
                counted(event.listeners, "listener")
            )
        });
        let ways_in = [
            ("programs", entries.entry_points.iter().collect::<Vec<_>>()),
            ("routes", entries.routes.iter().map(|route| &route.name).collect()),
            ("autoloads", entries.autoloads.iter().collect()),
        ];
        let ways_in = ways_in.into_iter().filter(|(_, names)| !names.is_empty());
        let ways_in = ways_in.map(|(title, names)| {
            format!("{title}: {}", style.names(names.into_iter(), self.top * 2 / 3 + 1))
        });
        vec![
            section("Modules", few, modules.collect()),
            section("Clusters", few, clusters.collect()),
            section("Most used by other files", self.top, hubs.collect()),
            section("Cycles", few, cycles.collect()),
            section("Strongest coupling", few, coupling.collect()),
            section("Entry points", usize::MAX, ways_in.collect()),
            section("Busiest events", few, events.collect()),
        ]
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
