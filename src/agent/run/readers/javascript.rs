//! vitest, jest, tsc and eslint.

use super::{MOST_WAITING, Reader, parts};
use crate::agent::run::findings::{Failure, Findings};

/// Whether it belongs to an excerpt of source with numbered lines.
fn is_code(line: &str) -> bool {
    pattern!(r"^\s*>?\s*\d*\s*\|( |$)|^\d+:( |$)").is_match(line)
}

#[derive(Default)]
pub struct Vitest {
    is_in_failures: bool,
    /// Tests that failed alike are named one after the other, above one message.
    open: Vec<Failure>,
    is_past_message: bool,
}

impl Reader for Vitest {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        if pattern!(r"^ +(Test Files|Tests|Errors)  (\d+ \w|no tests)").is_match(line) {
            self.finish(findings);
            self.is_in_failures = false;
            findings.sum_up(line);
        } else if line.starts_with('⎯') {
            self.finish(findings);
            let title = line.trim_matches(['⎯', ' ']);
            self.is_in_failures |= title.starts_with("Failed ");
            if pattern!(r"^(Unhandled (Rejection|Error)|Uncaught Exception|Startup Error)$")
                .is_match(title)
            {
                self.open.push(Failure::of_test(title));
            }
        } else if let Some(name) = line.strip_prefix(" FAIL ").filter(|_| self.is_in_failures) {
            if self.open.len() == MOST_WAITING
                || self.open.first().is_some_and(|open| !open.message.is_empty())
            {
                self.finish(findings);
            }
            self.open.push(Failure::of_test(name.split(" [ ").next().unwrap_or(name)));
        } else if self.open.is_empty() {
        } else if let Some([frame, path, number]) =
            parts(pattern!(r"^(?:( ❯ (?:.* )?)|  File: /?)(\S+):(\d+):\d+$"), line)
        {
            // Vite writes the file that it could not parse from the project's root, or else in full.
            let full = frame.is_empty().then(|| format!("/{path}"));
            for failure in &mut self.open {
                std::iter::once(path)
                    .chain(full.as_deref())
                    .for_each(|path| failure.at(path, number));
            }
            self.is_past_message = true;
        } else if !self.is_past_message && !is_code(line) {
            self.open.iter_mut().for_each(|failure| failure.say(line));
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        self.open.drain(..).for_each(|failure| findings.failures.add(failure));
        self.is_past_message = false;
    }
}

#[derive(Default)]
pub struct Jest {
    suite: String,
    open: Option<Failure>,
    is_past_message: bool,
}

impl Reader for Jest {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        if let Some([name]) = parts(pattern!(r"^  ● (\S.*)$"), line) {
            self.finish(findings);
            self.open = match name {
                "Console" => None,
                "Test suite failed to run" => {
                    Some(Failure::of_test(&format!("{} failed to run", self.suite)))
                }
                _ => Some(Failure::of_test(name)),
            };
        } else if !line.is_empty() && !line.starts_with("    ") {
            self.finish(findings);
            if let Some([suite]) = parts(pattern!(r"^ ?FAIL +(.+?)(?: \([\d.]+ m?s.*\))?$"), line) {
                suite.clone_into(&mut self.suite);
            } else if pattern!(r"^(Test Suites|Tests): .*\d+ total$|^Snapshots: .* failed")
                .is_match(line)
            {
                findings.sum_up(line);
            }
        } else if let Some(failure) = &mut self.open {
            if let Some([path, number]) =
                parts(pattern!(r"^\s+at (?:.*? \()?(.+):(\d+):\d+\)?$"), line)
            {
                failure.at(path, number);
                self.is_past_message = true;
            } else if line.trim() == "Details:" {
                // All above it is general advice.
                failure.forget_message();
            } else if !self.is_past_message && !is_code(line) {
                let babel = || parts(pattern!(r"^\s+SyntaxError: (.+?): .* \((\d+):\d+\)$"), line);
                if let Some([path, number]) =
                    parts(pattern!(r"^\s+(.+):(\d+):\d+ - error TS"), line).or_else(babel)
                {
                    failure.at(path, number);
                }
                failure.say(line);
            }
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        findings.failures.add(self.open.take());
        self.is_past_message = false;
    }
}

#[derive(Default)]
pub struct Tsc {
    open: Option<Failure>,
}

impl Reader for Tsc {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        if let Some(failure) = self.open.as_mut().filter(|_| line.starts_with("  ")) {
            return failure.say(line);
        }
        self.finish(findings);
        let complaint =
            pattern!(r"^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+: .*)$");
        if let Some([path, plain, pretty, message]) = parts(complaint, line) {
            self.open
                .insert(Failure::saying(message))
                .at(path, if plain.is_empty() { pretty } else { plain });
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        findings.failures.add(self.open.take());
    }
}

#[derive(Default)]
pub struct Eslint {
    file: String,
}

impl Reader for Eslint {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let complaint = pattern!(r"^ +(\d+):\d+ +(error|warning) +(.+?)(?: {2,}(\S+))?\s*$");
        if pattern!(r"^(/|[A-Za-z]:\\)").is_match(line) {
            line.clone_into(&mut self.file);
        } else if let Some([number, level, text, rule]) =
            parts(complaint, line).filter(|_| !self.file.is_empty())
        {
            let mut failure = Failure::saying(&if rule.is_empty() {
                text.to_owned()
            } else {
                format!("{rule}: {text}")
            });
            failure.at(&self.file, number);
            findings.of_level(level).add(failure);
        } else if pattern!(r"^✖ \d+ problem|potentially fixable with").is_match(line) {
            findings.sum_up(line.trim_start_matches('✖'));
        }
    }

    fn finish(&mut self, _: &mut Findings) {}
}
