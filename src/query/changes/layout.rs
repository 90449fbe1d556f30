//! The text of `changes`.

use super::{Change, Changes, Risk, breaks};
use crate::answer::cut::first_of;
use crate::answer::page::{Page, counted, joined};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::query::support::doubt;

/// These many of each come before the budget is spent on the rest.
const FIRST_BREAKS: usize = 20;
const FIRST_CHANGES: usize = 15;
const FIRST_TEST_FILES: usize = 8;

const CALLERS_IN_A_ROW: usize = 8;
const TESTS_IN_A_ROW: usize = 4;
const FILES_IN_A_ROW: usize = 8;
const LONGEST_COMMAND: usize = 300;

impl Changes {
    fn layout(&self, page: &mut Page) {
        let lengths = [self.broken.len(), self.changes.len(), self.tests.len()];
        let first = page.share(
            [FIRST_BREAKS, FIRST_CHANGES, FIRST_TEST_FILES]
                .into_iter()
                .zip(lengths)
                .map(|(most, all)| most.min(all)),
        );
        let first_details = page.share([first[0], first[1]]);
        let [broken, changes, tests] =
            [0, 1, 2].map(|list| first[list] + page.take(lengths[list] - first[list]));
        let doubtful = page.take(self.doubtful.len().min(FIRST_BREAKS));
        let commands = page.take(self.test_commands.len());
        let other_files = page.take(usize::from(!self.other_files.is_empty()));
        let sources = first_details[0] + page.take(broken - first_details[0]);
        let details = first_details[1] + page.take(changes - first_details[1]);

        let public = self.changes.iter().filter(|change| change.removes_public_api).count();
        page.row(format_args!(
            "{}: {} changed in {}, {} broken{}",
            self.compared,
            counted(self.changes.len(), "symbol"),
            counted(self.files, "source file"),
            counted(self.broken.len(), "reference"),
            if public > 0 {
                format!(", {} removed", counted(public, "public name"))
            } else {
                String::new()
            },
        ));
        self.warnings.write(page);
        page.section("Broken");
        breaks::write(page, &self.broken, broken, sources);
        page.section("Perhaps broken");
        breaks::write(page, &self.doubtful, doubtful, doubtful);

        let mut written = 0;
        for run in self.changes[..changes].chunk_by(|a, b| a.risk == b.risk) {
            page.section(match run[0].risk {
                Risk::High => "High risk",
                Risk::Medium => "Medium risk",
                Risk::Low => "Low risk",
            });
            for change in run {
                change.write(page, written < details);
                written += 1;
            }
        }
        page.section("Changed without a symbol");
        (other_files > 0).then(|| page.row(first_of(self.other_files.iter(), FILES_IN_A_ROW)));

        page.section("Tests to run");
        let tests = if self.reaches_most_tests { tests.min(FIRST_TEST_FILES) } else { tests };
        if self.reaches_most_tests {
            page.row(format_args!(
                "most of the suite, in {}; the nearest:",
                counted(self.tests.len(), "file")
            ));
        }
        for file in &self.tests[..tests] {
            let names = first_of(file.names.iter(), TESTS_IN_A_ROW);
            page.row(format_args!(
                "{}{}{names}",
                file.path,
                if names.is_empty() { "" } else { ": " }
            ));
        }

        for command in self.test_commands[..commands].iter().filter(|_| !self.reaches_most_tests) {
            let line = command.to_string();
            page.row(format_args!(
                "$ {}",
                if line.len() <= LONGEST_COMMAND { &line } else { "git codegraph run --changed" }
            ));
        }

        page.leave_out(self.doubtful.len() - doubtful, "doubt");
        page.leave_out(self.broken.len() - broken, "broken reference");
        page.leave_out(self.changes.len() - changes, "symbol");
        page.leave_out(
            if self.reaches_most_tests { 0 } else { self.tests.len() - tests },
            "test file",
        );
        if !page.is_cut() && (sources < broken || details < changes) {
            page.leave_out_described("details");
        }
    }
}

impl Change {
    fn write(&self, page: &mut Page, is_detailed: bool) {
        let Some(symbol) = self.after.as_ref().or(self.before.as_ref()) else { return };
        let before = self.before.as_ref().unwrap_or(symbol);
        let kinds = self.kinds.iter().map(|&kind| match kind {
            "renamed" => format!("renamed from {}", before.name),
            "moved" if before.path == symbol.path => {
                format!("moved from {}", before.qualified_name)
            }
            "moved" if before.owner() == symbol.owner() => format!("moved from {}", before.path),
            "moved" => format!("moved from {}", before.selector),
            other => other.to_owned(),
        });
        let separator = if self.reason.is_empty() { "" } else { "; " };
        page.row(format_args!(
            "{}: {}{separator}{}",
            symbol.anchor(),
            joined(kinds, ", "),
            self.reason
        ));
        if !is_detailed {
            return;
        }
        let [was, now] =
            [before, symbol].map(|side| side.declaration(&side.name, true).to_string());
        if self.kinds.contains(&"signature") && was != now {
            page.row(format_args!(" was: {was}"));
            page.row(format_args!(" now: {now}"));
        }
        if let Some(callers @ [_, ..]) = self.untouched_callers.as_deref() {
            let files =
                callers[..callers.len().min(CALLERS_IN_A_ROW)].chunk_by(|a, b| a.path == b.path);
            let places = files.map(|file| {
                format!("{}:{}", file[0].path, joined(file.iter().map(|caller| caller.line), ", "))
            });
            let more = (callers.len() > CALLERS_IN_A_ROW)
                .then(|| format!("+{}, see `refs`", callers.len() - CALLERS_IN_A_ROW));
            page.row(format_args!(" not touched: {}", joined(places.chain(more), "; ")));
        }
        if let spelled @ [_, ..] = &self.doubts.spelled[..] {
            let (shown, rest) = spelled.split_at(spelled.len().min(CALLERS_IN_A_ROW));
            let more = if rest.is_empty() {
                String::new()
            } else {
                format!("; +{}, see `grep`", rest.len())
            };
            page.row(format_args!(" spelled at: {}{more}", doubt::places(shown)));
        }
        if let Some(doubt) = self.doubts.unseen.first() {
            page.row(format_args!(" note: {}", doubt.reason));
        }
    }
}

impl Answer for Changes {
    fn text(&self, budget: Budget) -> Result<String> {
        budget.fit(|page| self.layout(page))
    }

    fn is_negative(&self) -> bool {
        self.fails_check
    }
}
