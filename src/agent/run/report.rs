//! The answer to a run, and its text.

use std::path::Path;
use std::process::ExitStatus;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::findings::{Failure, Findings, Place};
use super::log::Excerpt;
use super::process::{Ending, MOST_OUTPUT_BYTES, Stop};
use crate::answer::page::{Page, counted, joined};
use crate::answer::{Answer, Budget, escaped, tokens};
use crate::error::Result;

/// As `timeout` has it.
const STOPPED: u8 = 124;

/// Of a longer output, details are given only while the answer stays under this share of its tokens.
const LONG_BYTES: usize = 4000;
const PERCENT_KEPT: usize = 19;

/// What the log's path counts against that share. Its name is random, and must not decide what is shown.
const LOG_TOKENS: usize = 24;

/// So many lines of a message count as its assertion, and the others as details.
const ASSERTION_LINES: usize = 8;

/// So many last lines of a run that was stopped tell where it was, and are no details either.
const LAST_WORDS: usize = 5;

#[derive(Serialize)]
pub struct Report {
    passed: bool,
    exit_status: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    seconds: f64,
    log: String,
    log_lines: usize,
    summary: Vec<String>,
    failure_count: usize,
    failures: Vec<Failure>,
    warning_count: usize,
    warnings: Vec<Failure>,
    /// All of it, if it is short.
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Vec<String>>,
    /// Empty if the rest explains how it ended.
    head: Vec<String>,
    tail: Vec<String>,
    #[serde(skip)]
    signal: Option<i32>,
    #[serde(skip)]
    lists_warnings: bool,
    #[serde(skip)]
    output_tokens: usize,
    #[serde(skip)]
    is_long: bool,
}

/// Tests that failed for one cause, or the places of one complaint.
type Group<'a> = Vec<&'a Failure>;

/// What gives way when an answer does not fit.
#[derive(Clone, Copy, PartialEq)]
enum Yielding {
    Details,
    /// There are no details.
    Assertions,
    /// The details first.
    Both,
}

#[cfg(unix)]
fn signal(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn signal(_: ExitStatus) -> Option<i32> {
    None
}

impl Report {
    pub(super) fn new(ending: Ending, log: &Path, findings: Findings, excerpt: Excerpt) -> Self {
        let Findings { mut summary, failures, mut alarms, warnings, ran_tests } = findings;
        let signal = signal(ending.status);
        let exit_status = match ending.stopped {
            Some(_) => STOPPED.into(),
            None => ending.status.code().unwrap_or(128 + signal.unwrap_or(0)),
        };

        // Only these lines tell why a run that claims success is not believed.
        let is_only_alarmed = exit_status == 0 && failures.count == 0 && !alarms.is_empty();
        if is_only_alarmed {
            alarms.retain(|line| !summary.contains(line));
            summary.append(&mut alarms);
        }

        let is_explained = match exit_status {
            0 if is_only_alarmed => false,
            0 => !summary.is_empty() || failures.count + warnings.count > 0,
            _ => failures.count > 0 && ending.stopped.is_none() && signal.is_none(),
        };
        let output = excerpt.whole();
        let (head, tail) =
            if is_explained || output.is_some() { Default::default() } else { excerpt.ends() };
        Self {
            passed: exit_status == 0 && failures.count == 0 && !is_only_alarmed,
            exit_status,
            stopped: ending.stopped,
            seconds: ending.duration.as_millis() as f64 / 1000.0,
            log: log.display().to_string(),
            log_lines: excerpt.lines,
            summary,
            lists_warnings: failures.count == 0 && !ran_tests,
            failure_count: failures.count,
            failures: failures.kept,
            warning_count: warnings.count,
            warnings: warnings.kept,
            output,
            head,
            tail,
            signal,
            output_tokens: excerpt.tokens(),
            is_long: excerpt.bytes > LONG_BYTES,
        }
    }

    /// Our own exit status, which is 0 only if the command's is.
    pub fn status(&self) -> u8 {
        u8::try_from(self.exit_status).unwrap_or(u8::MAX)
    }

    fn verdict(&self) -> String {
        let ending = match (self.stopped, self.signal) {
            (Some(Stop::Timeout), _) => "FAILED: timed out and was killed after".to_owned(),
            (Some(Stop::OutputLimit), _) => {
                format!("FAILED: killed for printing {} MiB in", MOST_OUTPUT_BYTES >> 20)
            }
            (None, Some(signal)) => format!("FAILED: ended by signal {signal} after"),
            (None, None) if self.passed => "ok: exit 0 in".to_owned(),
            (None, None) if self.exit_status == 0 => "unclear: exit 0 in".to_owned(),
            (None, None) => format!("FAILED: exit {} in", self.exit_status),
        };
        let counts = [(self.failure_count, "failure"), (self.warning_count, "warning")];
        let counts = counts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| counted(count, noun));
        format!(
            "{ending} {:.1}s{}",
            self.seconds,
            counts.map(|count| format!(", {count}")).collect::<String>()
        )
    }

    fn listed(&self) -> (&[Failure], usize) {
        if self.lists_warnings {
            (&self.warnings, self.warning_count)
        } else {
            (&self.failures, self.failure_count)
        }
    }

    /// A short output as it is, and then the symbols, which it does not tell.
    fn verbatim(&self, output: &[String]) -> Vec<String> {
        let places = self
            .listed()
            .0
            .iter()
            .flat_map(|failure| &failure.places)
            .filter(|place| place.symbol.is_some());
        let symbols =
            by_symbol(places).into_iter().map(|places| escaped(&anchor(&places)).into_owned());
        let mut rows: Vec<_> = symbols.collect();
        if !rows.is_empty() {
            rows.insert(0, "## Symbols".to_owned());
        }
        [&[self.verdict()][..], output, &rows].concat()
    }

    fn groups(&self) -> Vec<Group<'_>> {
        grouped(self.listed().0, |failure| {
            let (message, places) = failure.cause();
            (message, failure.name.as_ref().map(|_| places))
        })
    }

    fn layout(&self, page: &mut Page, groups: &[Group<'_>], yielding: Yielding) {
        let lines = |group: &Group<'_>| group[0].message.len();
        let assertions =
            groups.iter().map(|group| lines(group).min(ASSERTION_LINES).saturating_sub(1));
        // Causes share the room, so that the many tests of one do not crowd out another.
        let names = groups.iter().map(Vec::len);
        let (names, assertions): (Vec<_>, Vec<_>) = match yielding {
            Yielding::Details => (names.collect(), assertions.collect()),
            _ => (page.share(names), page.share(assertions)),
        };
        let detail = |wanted: usize| if yielding == Yielding::Assertions { 0 } else { wanted };
        let (head, tail) = match &self.output {
            Some(output) if groups.is_empty() => (&[][..], &output[..]),
            _ => (&self.head[..], &self.tail[..]),
        };
        // The end says more than the beginning, so it grows twice as fast.
        let ends = page.share([head.len(), tail.len() / 2, tail.len().div_ceil(2)]);
        let least_tail =
            if yielding == Yielding::Details && !groups.is_empty() { LAST_WORDS } else { 0 };
        let sources = page.take(detail(groups.len()));
        let details = page
            .share(groups.iter().map(|group| detail(lines(group).saturating_sub(ASSERTION_LINES))));

        page.row(format_args!("{}; log: {}", self.verdict(), self.log));
        if tail.is_empty() || self.exit_status == 0 && !self.passed {
            self.summary.iter().for_each(|line| page.row(line));
        }
        let unlisted = self.listed().1 - names.iter().sum::<usize>();
        for (index, group) in groups.iter().enumerate() {
            let shown = &group[..names[index]];
            if !shown.is_empty() {
                write_group(page, shown, 1 + assertions[index] + details[index], index < sources);
            }
        }
        page.leave_out(unlisted, if self.lists_warnings { "warning" } else { "failure" });
        page.cut("read the log");

        if !tail.is_empty() {
            if !groups.is_empty() || self.exit_status == 0 && !self.passed {
                page.section("Output");
            }
            let (head, tail) = (
                &head[..ends[0]],
                &tail[tail.len().saturating_sub(least_tail.max(ends[1] + ends[2]))..],
            );
            write_ends(page, head, self.log_lines - head.len() - tail.len(), tail);
        }
    }
}

fn write_group(page: &mut Page, group: &[&Failure], lines: usize, with_source: bool) {
    let Failure { name, message, lost_lines, .. } = group[0];
    for name in group.iter().filter_map(|failure| failure.name.as_ref()) {
        page.row(format_args!("## {name}"));
    }
    let lines = lines.min(message.len());
    let (mut head, tail) = (&message[..lines.div_ceil(2)], &message[message.len() - lines / 2..]);
    if let (None, [title, rest @ ..]) = (name, head) {
        page.row(format_args!("## {title}"));
        head = rest;
    }
    write_ends(page, head, message.len() + lost_lines - lines, tail);
    let sharing = if name.is_some() { &group[..1] } else { group };
    for (index, places) in
        by_symbol(sharing.iter().flat_map(|failure| &failure.places)).into_iter().enumerate()
    {
        page.row(anchor(&places));
        // One line is enough to show what a repeated complaint means.
        let quoted = if name.is_some() { places.len() } else { usize::from(index == 0) };
        for place in places.iter().take(quoted).filter(|_| with_source) {
            page.source(&place.path, place.source.as_deref());
        }
    }
}

fn write_ends(page: &mut Page, head: &[String], between: usize, tail: &[String]) {
    let gap = (between > 0).then(|| format!("[{} in the log]", counted(between, "more line")));
    head.iter().chain(&gap).chain(tail).for_each(|line| page.row(line.replace('\t', " ")));
}

fn by_symbol<'a>(places: impl IntoIterator<Item = &'a Place>) -> Vec<Vec<&'a Place>> {
    grouped(places, |place| (&place.path, &place.symbol))
}

/// `shop/cart.py:12, 14-16 in Cart.total`
fn anchor(places: &[&Place]) -> String {
    let mut lines: Vec<_> = places.iter().map(|place| place.line).collect();
    lines.sort_unstable();
    lines.dedup();
    let symbol = places[0].symbol.as_ref().map_or(String::new(), |symbol| format!(" in {symbol}"));
    let runs = lines.chunk_by(|line, next| line + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    format!("{}:{}{symbol}", places[0].path, joined(runs, ", "))
}

/// In the order in which each key first appears.
fn grouped<'a, T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let (mut groups, mut indices) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for item in items {
        let index = *indices.entry(key(item)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

impl Answer for Report {
    fn text(&self, budget: Budget) -> Result<String> {
        let holds =
            |rows: &[String]| budget.holds_whole(|page| rows.iter().for_each(|row| page.row(row)));
        if let Some(rows) =
            self.output.as_ref().map(|output| self.verbatim(output)).filter(|rows| holds(rows))
        {
            return Ok(rows.join("\n") + "\n");
        }
        let groups = &self.groups();
        let fit = |budget: Budget, yielding| budget.fit(|page| self.layout(page, groups, yielding));
        if !self.is_long {
            return fit(budget, Yielding::Both);
        }
        // Names and assertions are worth more than the share, and only the budget cuts them.
        let share = (self.output_tokens * PERCENT_KEPT / 100 + tokens::estimate(&self.log))
            .saturating_sub(LOG_TOKENS);
        match fit(Budget::of_tokens(share), Yielding::Details) {
            Ok(text) if holds(&text.lines().map(str::to_owned).collect::<Vec<_>>()) => Ok(text),
            Ok(_) => fit(budget, Yielding::Both),
            Err(_) => fit(budget, Yielding::Assertions),
        }
    }

    fn baseline(&self) -> Option<usize> {
        Some(self.output_tokens)
    }
}
