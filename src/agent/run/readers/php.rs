//! PHPUnit, with PHP's own fatal errors, and Pest, whose format `artisan test` has too.

use super::{Reader, parts};
use crate::agent::run::findings::{Failure, Findings};

#[derive(Default)]
pub struct PhpUnit {
    /// Of the numbered list that is being printed, if it is of any interest.
    level: Option<&'static str>,
    open: Option<Failure>,
}

impl Reader for PhpUnit {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let fatal =
            pattern!(r"^(?:PHP )?(?:Fatal|Parse) error: +(.+) in (.+?)(?::| on line )(\d+)$");
        if let Some([kind]) =
            parts(pattern!(r"^(?:There (?:was|were)|\d+ tests? triggered) \d+ (.+):$"), line)
        {
            self.finish(findings);
            self.level = match kind.trim_end_matches('s') {
                "error" | "failure" | "PHPUnit error" => Some("error"),
                "skipped test" | "incomplete test" | "skipped test suite" => None,
                _ => Some("warning"),
            };
        } else if pattern!(r"^(--|[A-Z]+!|OK, but .*)$").is_match(line) {
            self.finish(findings);
        } else if pattern!(r"^(OK \(\d+ test|Tests: \d+, Assertions: |No tests executed!)")
            .is_match(line)
        {
            self.finish(findings);
            findings.sum_up(line);
        } else if let Some([message, path, number]) = parts(fatal, line) {
            let mut failure = Failure::saying(message);
            failure.at(path, number);
            findings.failures.add(failure);
        } else if let Some(name) = line.strip_prefix(" ✘ ") {
            self.finish(findings);
            self.open = Some(Failure::of_test(name));
        } else if let Some(([name], level)) = parts(pattern!(r"^\d+\) (.+)$"), line).zip(self.level)
        {
            self.finish(findings);
            (self.open, self.level) = (Some(Failure::of_test(name)), Some(level));
        } else if let Some(failure) = &mut self.open {
            // Outside a list, as under `--testdox`, each line of a failure stands behind a bar.
            match line
                .trim_start()
                .strip_prefix(['│', '┐', '├', '╵', '┴'])
                .or(self.level.and(Some(line)))
            {
                Some(text) => match parts(pattern!(r"^\s*(.+\.\w+):(\d+)$"), text) {
                    Some([path, number]) => failure.at(path, number),
                    None => failure.say(text),
                },
                None => self.finish(findings),
            }
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        findings.of_level(self.level.take().unwrap_or("error")).add(self.open.take());
    }
}

#[derive(Default)]
pub struct Pest {
    open: Option<Failure>,
    is_past_message: bool,
}

impl Reader for Pest {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let line = line.trim_end();
        if let Some([name, class]) =
            parts(pattern!(r"^ {2,3}FAILED  (.+?)(?: {2,}([\w\\]+))?$"), line)
        {
            self.finish(findings);
            self.open.insert(Failure::of_test(name)).say(class);
        } else if pattern!(r"^  Tests: +\d+ ").is_match(line) {
            self.finish(findings);
            findings.sum_up(line);
        } else if line.starts_with("  ───") {
            self.finish(findings);
        } else if let Some(failure) = &mut self.open {
            if let Some([path, number]) = parts(pattern!(r"^  (?:at|\d+) +(.+\.\w+):(\d+)$"), line)
            {
                failure.at(path, number);
                self.is_past_message = true;
            } else if !self.is_past_message {
                failure.say(line);
            }
        } else if let Some([class]) = parts(pattern!(r"^   ([\w\\]*(?:Error|Exception))$"), line) {
            // An error outside any test, as from a file that does not parse.
            self.open = Some(Failure::saying(class));
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        findings
            .failures
            .add(self.open.take().filter(|failure| failure.name.is_some() || self.is_past_message));
        self.is_past_message = false;
    }
}
