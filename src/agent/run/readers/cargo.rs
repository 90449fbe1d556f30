//! cargo: the complaints of the compiler and of clippy, and the standard test harness.

use super::{MOST_WAITING, Reader, parts};
use crate::agent::run::findings::{Failure, Findings, Undecided};

#[derive(Default)]
pub struct Cargo {
    compiler: Compiler,
    tests: Undecided,
    failed: Vec<String>,
    /// The test whose output is being printed.
    current: Option<(String, Part)>,
    /// Whether that output was captured, and so goes on over blank lines.
    is_captured: bool,
    /// Whether the names of the failed tests may follow.
    is_in_list: bool,
    /// How many passed, failed and were ignored.
    totals: Option<[u64; 3]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Printed,
    Panic,
    Backtrace,
    /// In a backtrace, after the closure with which the harness calls a test.
    Harness,
}

impl Reader for Cargo {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let panic = pattern!(r"thread '(.+?)'(?: \(\d+\))? panicked at (.+):(\d+):\d+:$");
        if let Some(counts) = parts::<3>(
            pattern!(r"^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored"),
            line,
        ) {
            for (total, count) in self.totals.get_or_insert_default().iter_mut().zip(counts) {
                *total = total.saturating_add(count.parse().unwrap_or(0));
            }
            self.hand_over(findings);
        } else if line == "failures:" || line == "successes:" {
            (self.current, self.is_captured, self.is_in_list) = (None, false, line == "failures:");
        } else if let Some([name]) = parts(pattern!(r"^---- (.+) stdout ----$"), line) {
            (self.current, self.is_captured, self.is_in_list) =
                (Some((name.to_owned(), Part::Printed)), true, false);
        } else if let Some(name) = line.strip_prefix("    ").filter(|_| self.is_in_list) {
            self.fail(name, findings);
        } else if let Some([thread, path, number]) = parts(panic, line) {
            let (name, part) = self
                .current
                .take()
                .filter(|_| self.is_captured)
                .unwrap_or_else(|| (thread.to_owned(), Part::Printed));
            self.tests.change(&name, |test| {
                if part == Part::Printed {
                    test.forget_message();
                }
                test.at(path, number);
            });
            self.current = Some((name, Part::Panic));
        } else if self.is_captured {
            self.read_output(line);
        } else if let Some([name, rest]) =
            parts(pattern!(r"^test (.+?)(?: - should panic)? \.\.\. ?(.*)$"), line)
        {
            self.current = None;
            match rest {
                "FAILED" => self.fail(name, findings),
                "ok" => drop(self.tests.take(name)),
                _ if rest.starts_with("Error: ") => self.tests.change(name, |test| test.say(rest)),
                _ => {}
            }
        } else if let Some([name]) =
            parts(pattern!(r"^thread '(.+?)'.* has overflowed its stack$"), line)
        {
            self.tests.change(name, |test| test.say("it has overflowed its stack"));
            self.fail(name, findings);
        } else if self.current.is_some() && !["", "ok", "FAILED"].contains(&line) {
            self.read_output(line);
        } else {
            self.current = None;
            self.compiler.read(line, findings);
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        self.hand_over(findings);
        self.compiler.finish(findings);
        if self.totals.is_some() || findings.failures.count > 0 {
            findings.summary.retain(|line| !line.starts_with("Finished"));
        }
        if let Some([passed, failed, ignored]) = self.totals {
            findings.sum_up(&format!("tests: {failed} failed, {passed} passed, {ignored} ignored"));
            findings.ran_tests = true;
        }
    }
}

impl Cargo {
    fn fail(&mut self, name: &str, findings: &mut Findings) {
        if !self.failed.iter().any(|failed| failed == name) {
            if self.failed.len() == MOST_WAITING {
                findings.failures.add(self.tests.take(&self.failed.remove(0)));
            }
            self.failed.push(name.to_owned());
        }
    }

    fn read_output(&mut self, line: &str) {
        let Some((name, part)) = &mut self.current else { return };
        if line.eq_ignore_ascii_case("stack backtrace:") {
            *part = Part::Backtrace;
        } else if matches!(part, Part::Backtrace | Part::Harness) {
            if line.ends_with(&format!("{name}::{{{{closure}}}}")) {
                *part = Part::Harness;
            } else if let Some([path, number]) = parts(pattern!(r"^\s+at (.+):(\d+):\d+$"), line) {
                if *part == Part::Backtrace {
                    self.tests.change(name, |test| test.at(path, number));
                }
            } else {
                *part = Part::Backtrace;
            }
        } else if !line.starts_with("note: run with `RUST_BACKTRACE") {
            self.tests.change(name, |test| {
                if let Some([path, number]) =
                    parts(pattern!(r"did not panic as expected at (.+):(\d+):\d+$"), line)
                {
                    test.at(path, number);
                }
                test.say(line);
            });
        }
    }

    fn hand_over(&mut self, findings: &mut Findings) {
        for name in self.failed.drain(..) {
            let mut test = self.tests.take(&name);
            if let Some([path, number]) = parts(pattern!(r"^(.+?) - .*\(line (\d+)\)"), &name) {
                test.at(path, number);
            }
            findings.failures.add(test);
        }
        (self.tests, self.current, self.is_captured, self.is_in_list) = Default::default();
    }
}

#[derive(Default)]
struct Compiler {
    /// With its level.
    open: Option<(String, Failure)>,
    /// Any program may print `error:`, so one with no place counts only after cargo has shown itself.
    is_cargo: bool,
}

impl Reader for Compiler {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let header = pattern!(r"^(?:(\S+\.rs):(\d+):\d+: )?(error|warning)(?:\[(\w+)\])?: (.*)$");
        if let Some([path, number, level, code, text]) = parts(header, line) {
            self.finish(findings);
            if text.starts_with("could not compile") {
                findings.sum_up(text);
            } else if !pattern!(r"generated \d+ warning|^build failed|^aborting due|^\d+ targets? failed|to rerun pass")
                .is_match(text)
            {
                let mut failure = Failure::saying(&format!("{}: {text}", if code.is_empty() { level } else { code }));
                failure.at(path, number);
                self.open = Some((level.to_owned(), failure));
            }
        } else if pattern!(r"^ +(Compiling|Checking|Finished|Running|Doc-tests) ").is_match(line) {
            self.finish(findings);
            self.is_cargo = true;
            if line.trim_start().starts_with("Finished `") {
                findings.sum_up(line);
            }
        } else if line == "Caused by:" {
            // It follows a blank line. If the error above was only advice, a test program has crashed.
            self.open.get_or_insert_with(|| ("error".to_owned(), Failure::default()));
        } else if let Some((_, failure)) = &mut self.open {
            let remark = pattern!(
                r"^\s*\|[\s|_-]*\^[\^-]* +(\S.*)|^\s*(?:= )?((?:help|note): .*)|^\s*\d+ ([+~] .*)"
            );
            if let Some([path, number]) = parts(pattern!(r"^\s*--> (.+):(\d+):\d+$"), line) {
                if failure.places.is_empty() {
                    failure.at(path, number);
                }
            } else if failure.places.is_empty() {
                failure.say(line);
            } else if line.is_empty() {
                self.finish(findings);
            } else if let Some(remark) = parts::<3>(remark, line)
                && !pattern!(
                    r"for further information|implied by|to override|on by default|originates in"
                )
                .is_match(line)
            {
                failure.say(&remark.concat());
            }
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        if let Some((level, failure)) = self.open.take()
            && !failure.message.is_empty()
            && (self.is_cargo || !failure.places.is_empty())
        {
            findings.of_level(&level).add(failure);
        }
    }
}
