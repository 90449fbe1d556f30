//! pytest, in each style of traceback.

use super::{Reader, parts};
use crate::agent::run::findings::{Failure, Findings};

#[derive(Default)]
pub struct Pytest {
    section: Section,
    open: Option<Failure>,
    /// The unmarked lines of the open traceback, for those that mark none with `E`: doctests and native ones.
    plain: Failure,
    /// If so, the short summary only repeats them.
    has_tracebacks: bool,
}

#[derive(Default, PartialEq)]
enum Section {
    #[default]
    Other,
    Failures,
    ShortSummary,
}

impl Reader for Pytest {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let totals = pattern!(
            r"^(?:=+ )?((?:\d+ [a-z ]+(?:, \d+ [a-z ]+)*|no tests ran) in [\d.]+s(?: \(.+\))?)(?: =+)?$"
        );
        if let Some([totals]) = parts(totals, line) {
            self.finish(findings);
            findings.sum_up(totals);
            *self = Self::default();
        } else if let Some([title]) = parts(pattern!(r"^={3,} (.+) ={3,}$"), line) {
            self.finish(findings);
            self.section = match title {
                "FAILURES" | "ERRORS" => Section::Failures,
                "short test summary info" => Section::ShortSummary,
                _ => Section::Other,
            };
        } else if self.section == Section::Failures {
            self.read_traceback(line, findings);
        } else if self.section == Section::ShortSummary
            && !self.has_tracebacks
            && let Some([name, message]) =
                parts(pattern!(r"^(?:FAILED|ERROR) ([^\[]+?(?:\[.*?\])?)(?: - (.*))?$"), line)
        {
            let mut failure = Failure::of_test(name);
            failure.say(message);
            findings.failures.add(failure);
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        let plain = std::mem::take(&mut self.plain);
        if let Some(mut failure) = self.open.take() {
            if failure.message.is_empty() {
                (failure.message, failure.lost_lines) = (plain.message, plain.lost_lines);
            }
            failure.places.reverse();
            findings.failures.add(failure);
        }
    }
}

impl Pytest {
    fn read_traceback(&mut self, line: &str, findings: &mut Findings) {
        if let Some([name]) = parts(pattern!(r"^_+ (.*[^_ ].*) _+$"), line) {
            self.finish(findings);
            (self.open, self.has_tracebacks) = (Some(Failure::of_test(name)), true);
        } else if pattern!(r"^-+ (Captured|generated|coverage).* -+$").is_match(line) {
            self.finish(findings);
        }
        let Some(failure) = &mut self.open else { return };
        if let Some([path, number]) =
            parts(pattern!(r#"^(?:E?\s+File "|file )(.+?)"?, line (\d+)"#), line)
        {
            failure.at(path, number);
            self.plain.forget_message();
        } else if let Some(text) = line.strip_prefix("E ") {
            // The first `where` explains the value, and those under it only the steps to that.
            if !pattern!(r"^\s+(\+ {4,}(where|and) |Use -v+ to get more diff)").is_match(text) {
                failure.say(text);
            }
        } else if let Some([path, number]) =
            parts(pattern!(r"^([^\s>][^=]*?\.\w+):(\d+)(?::$|: )"), line)
        {
            failure.at(path, number);
        } else if line.starts_with("During handling of the above")
            || line.starts_with("The above exception was")
        {
            let cause = failure.message.first().cloned().unwrap_or_default();
            failure.forget_message();
            failure.say(&cause);
            failure.places.clear();
        } else if !line.starts_with('_') {
            self.plain.say(line);
        }
    }
}
