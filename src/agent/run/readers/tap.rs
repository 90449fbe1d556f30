//! The Test Anything Protocol, as `node --test` writes it into a pipe.

use super::alarms::is_expected;
use super::{Reader, parts};
use crate::agent::run::findings::{Failure, Findings};

#[derive(Default)]
pub struct Tap {
    open: Option<Failure>,
    /// The field of the failure's YAML that is being read, and its indentation.
    field: Option<(String, usize)>,
    /// Where the test is declared, for a failure with no stack.
    location: Option<(String, String)>,
}

impl Reader for Tap {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let (text, indentation) = (line.trim(), line.len() - line.trim_start().len());
        if let Some((failure, (field, _))) = self.open.as_mut().zip(self.field.as_ref())
            && self.field.as_ref().is_some_and(|(_, outer)| indentation > *outer || text.is_empty())
        {
            match (field.as_str(), parts(pattern!(r"^(?:.*? \()?(.+):(\d+):\d+\)?$"), text)) {
                ("error" | "message", _) => failure.say(text),
                ("stack", Some([path, number])) => failure.at(path, number),
                _ => {}
            }
            return;
        }

        if let Some([name]) = parts(pattern!(r"^not ok \d+(?: -)? ?(.*)$"), text) {
            self.finish(findings);
            self.open = (!is_expected(text))
                .then(|| Failure::of_test(if name.is_empty() { text } else { name }));
        } else if let Some([field, value]) = parts(pattern!(r"^(\w+):(?: '?(.*?)'?)?$"), text) {
            self.read_field(field, value, indentation);
        } else if text != "---" {
            self.finish(findings);
            if pattern!(r"^# (tests|pass|fail) +\d+$").is_match(line) {
                findings.sum_up(&line[2..]);
            }
        }
    }

    fn finish(&mut self, findings: &mut Findings) {
        if let Some((failure, (path, number))) = self.open.as_mut().zip(self.location.take())
            && failure.places.is_empty()
        {
            failure.at(&path, &number);
        }
        findings.failures.add(self.open.take());
        self.field = None;
    }
}

impl Tap {
    fn read_field(&mut self, field: &str, value: &str, indentation: usize) {
        let Some(failure) = &mut self.open else { return };
        self.field = Some((field.to_owned(), indentation));
        match (field, parts(pattern!(r"^(.+):(\d+):\d+$"), value)) {
            // A suite only repeats what its tests have said.
            ("failureType", _) if value == "subtestsFailed" => self.open = None,
            ("error" | "message", _) if !value.starts_with(['|', '>']) => failure.say(value),
            ("location", Some([path, number])) => {
                self.location = Some((path.to_owned(), number.to_owned()))
            }
            _ => {}
        }
    }
}
