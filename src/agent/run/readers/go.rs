//! `go test`, with or without `-v`, and the complaints of the compiler and of `go vet`.

use std::rc::Rc;

use super::{MOST_WAITING, Reader, parts};
use crate::agent::run::findings::{Failure, Findings, Undecided};

#[derive(Default)]
pub struct Go {
    tests: Undecided,
    /// The test to which indented lines belong.
    current: Option<String>,
    failed: Vec<String>,
    panic: Option<Panic>,
    complaint: Option<Failure>,
    /// What else the package has printed, in case that is all there is to explain its failure.
    other: Failure,
    follows_failure: bool,
    packages_passed: usize,
    packages_failed: usize,
}

#[derive(PartialEq)]
enum Panic {
    Message,
    Stacks,
}

impl Reader for Go {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        if let Some(complaint) = self.complaint.as_mut().filter(|_| line.starts_with('\t')) {
            return complaint.say(line);
        }
        findings.failures.add(self.complaint.take());
        let follows_failure = std::mem::take(&mut self.follows_failure);
        if let Some([verdict, package, rest]) = parts(pattern!(r"^(ok|FAIL) *\t(\S+)(.*)$"), line) {
            self.end_package(verdict, package, rest, findings);
        } else if let Some([name]) = parts(pattern!(r"^=== (?:RUN|CONT|NAME|PAUSE) +(.*)$"), line) {
            self.current = Some(name.to_owned());
        } else if let Some([verdict, name]) =
            parts(pattern!(r"^\s*--- (FAIL|PASS|SKIP): (\S+)"), line)
        {
            self.follows_failure = verdict == "FAIL";
            self.current = self.follows_failure.then(|| name.to_owned());
            if self.follows_failure {
                self.fail(name, findings)
            } else {
                drop(self.tests.take(name))
            }
        } else if self.panic.is_none()
            && (line.starts_with("panic: ") || line.starts_with("fatal error: "))
        {
            let name = self
                .current
                .take()
                .filter(|_| follows_failure)
                .unwrap_or_else(|| "panic".to_owned());
            self.tests
                .change(&name, |test| test.say(line.split(" [recovered").next().unwrap_or(line)));
            if !follows_failure {
                self.fail(&name, findings);
            }
            (self.current, self.panic) = (Some(name), Some(Panic::Message));
        } else if let Some((panic, name)) = self.panic.as_mut().zip(self.current.as_ref()) {
            if line.starts_with("goroutine ") {
                *panic = Panic::Stacks;
            } else if *panic == Panic::Message {
                self.tests.change(name, |test| test.say(line));
            } else if let Some([path, number]) = parts(pattern!(r"^\t(.+\.go):(\d+)"), line) {
                self.tests.change(name, |test| test.at(path, number));
            }
        } else if let Some([path, number, text]) =
            parts(pattern!(r"^(?:vet: )?(\S+\.go):(\d+):\d+: (.*)$"), line)
        {
            self.complaint.insert(Failure::saying(text)).at(path, number);
        } else if let Some(name) = self.current.as_ref().filter(|_| line.starts_with("    ")) {
            self.tests.change(name, |test| {
                match parts(pattern!(r"^\s+(\S+\.go):(\d+):(.*)$"), line) {
                    Some([path, number, text]) => {
                        test.at(path, number);
                        test.say(text);
                    }
                    None => test.say(line),
                }
            });
        } else if line != "FAIL" {
            self.other.say(line);
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        findings.failures.add(self.complaint.take());
        self.hand_over(None, findings);
        if self.packages_passed + self.packages_failed > 0 {
            findings.sum_up(&format!(
                "packages: {} failed, {} passed",
                self.packages_failed, self.packages_passed
            ));
        }
    }
}

impl Go {
    fn fail(&mut self, name: &str, findings: &mut Findings) {
        if self.failed.len() == MOST_WAITING {
            self.hand_over(None, findings);
        }
        self.failed.push(name.to_owned());
    }

    fn end_package(&mut self, verdict: &str, package: &str, rest: &str, findings: &mut Findings) {
        let mut other = std::mem::take(&mut self.other);
        if verdict == "ok" {
            self.packages_passed += 1;
            self.failed.clear();
            if rest.contains("[no tests to run]") && findings.summary.is_empty() {
                findings.sum_up("some packages had no tests to run");
            }
        } else {
            self.packages_failed += 1;
            if rest.contains("[build failed]") && findings.failures.count > 0 {
                findings.sum_up(&format!("{package}{rest}"));
            } else if self.failed.is_empty() {
                other.name = Failure::of_test(package).name;
                findings.failures.add(other);
            }
        }
        self.hand_over(Some(package.into()), findings);
        (self.tests, self.current, self.panic) = Default::default();
    }

    fn hand_over(&mut self, package: Option<Rc<str>>, findings: &mut Findings) {
        let failed = std::mem::take(&mut self.failed);
        for (index, name) in failed.iter().enumerate() {
            let mut test = self.tests.take(name);
            // A test fails with its subtests, which are named right after it.
            let is_subtest = |next: &String| {
                next.strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with('/'))
            };
            if !(test.message.is_empty() && failed.get(index + 1).is_some_and(is_subtest)) {
                test.places.iter_mut().for_each(|place| place.package.clone_from(&package));
                findings.failures.add(test);
            }
        }
    }
}
