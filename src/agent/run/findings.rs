//! What the readers find in an output. However long that is, this takes a bounded amount of memory.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;

use super::log::shown;
use crate::answer::Line;

/// Of a longer message or trace, the middle is left out.
const MESSAGE_LINES: usize = 40;
const TRACE_PLACES: usize = 24;
const LONGEST_PATH: usize = 1024;

const SUMMARY_LINES: usize = 8;

/// Beyond this many bytes in one collection, failures are only counted.
const MOST_BYTES: usize = 8 << 20;

const LIBRARIES: [&str; 5] =
    ["node_modules/", "site-packages/", "dist-packages/", "vendor/", "/rustc/"];

#[derive(Clone, Default, Serialize)]
pub(super) struct Failure {
    /// Of the test. A compiler's or a linter's complaint has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub message: Vec<String>,
    /// The innermost first.
    pub places: Vec<Place>,
    /// How many lines the middle of the message has lost.
    #[serde(skip)]
    pub lost_lines: usize,
    #[serde(skip)]
    is_in_diff: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Place {
    pub path: String,
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(skip)]
    pub source: Option<std::rc::Rc<Line>>,
    /// The import path of a Go package, of which some end is the directory that `path` starts in.
    #[serde(skip)]
    pub package: Option<std::rc::Rc<str>>,
}

impl Failure {
    pub fn of_test(name: &str) -> Self {
        Self { name: Some(shown(name.trim())), ..Self::default() }
    }

    pub fn saying(message: &str) -> Self {
        let mut failure = Self::default();
        failure.say(message);
        failure
    }

    /// Adds a line to the message, unless it is blank, only points, or is one that a diff shows as unchanged.
    pub fn say(&mut self, line: &str) {
        let line = line.trim();
        let is_unchanged = self.is_in_diff && !line.starts_with(['-', '+']);
        if is_unchanged || line.chars().all(|character| matches!(character, '^' | '~' | ' ')) {
            return;
        }
        self.is_in_diff |= ["+ Received", "+++ Actual", "Full diff:"]
            .iter()
            .any(|header| line.starts_with(header));
        if self.message.len() == MESSAGE_LINES {
            self.message.remove(MESSAGE_LINES / 2);
            self.lost_lines += 1;
        }
        self.message.push(shown(line));
    }

    pub fn forget_message(&mut self) {
        (self.message, self.lost_lines, self.is_in_diff) = (Vec::new(), 0, false);
    }

    /// Adds a place, unless it is in a library.
    pub fn at(&mut self, path: &str, line: &str) {
        let path = path.strip_prefix("file://").unwrap_or(path).replace('\\', "/");
        let is_library = LIBRARIES
            .iter()
            .any(|name| path.starts_with(name) || path.contains(&format!("/{name}")));
        let is_file = !is_library
            && !path.starts_with('<')
            && !path.starts_with("node:")
            && path.len() <= LONGEST_PATH;
        let (true, Ok(line)) = (is_file, line.parse()) else { return };
        if self.places.len() == TRACE_PLACES {
            self.places.remove(TRACE_PLACES / 2);
        }
        self.places.push(Place { path, line, symbol: None, source: None, package: None });
    }

    /// What it says and where, which several tests may have in common.
    pub fn cause(&self) -> (&[String], Vec<(&str, u32)>) {
        (&self.message, self.places.iter().map(|place| (place.path.as_str(), place.line)).collect())
    }

    fn bytes(&self) -> usize {
        let texts = self
            .name
            .iter()
            .chain(&self.message)
            .chain(self.places.iter().map(|place| &place.path));
        size_of::<Self>() + texts.map(|text| size_of::<Place>() + text.len()).sum::<usize>()
    }
}

#[derive(Default)]
pub(super) struct Findings {
    /// The runners' own totals.
    pub summary: Vec<String>,
    pub failures: Collection,
    /// The last lines which say that something failed, in whatever format.
    pub alarms: Vec<String>,
    pub warnings: Collection,
    /// If so, nobody asked for the compiler's warnings.
    pub ran_tests: bool,
}

impl Findings {
    pub fn sum_up(&mut self, line: &str) {
        if self.summary.len() == SUMMARY_LINES {
            self.summary.remove(0);
        }
        self.summary.push(shown(&line.split_whitespace().collect::<Vec<_>>().join(" ")));
    }

    pub fn raise_alarm(&mut self, line: &str) {
        if self.alarms.len() == SUMMARY_LINES {
            self.alarms.remove(0);
        }
        self.alarms.push(shown(&line.split_whitespace().collect::<Vec<_>>().join(" ")));
    }

    /// `level` is the word by which compilers tell the two apart.
    pub fn of_level(&mut self, level: &str) -> &mut Collection {
        if level == "warning" { &mut self.warnings } else { &mut self.failures }
    }
}

#[derive(Default)]
pub(super) struct Collection {
    pub kept: Vec<Failure>,
    pub count: usize,
    seen: FxHashSet<u64>,
    bytes: usize,
}

impl Collection {
    /// Runners repeat their failures at the end, and cargo compiles a file once for each target.
    pub fn add(&mut self, failure: impl Into<Option<Failure>>) {
        let Some(failure) = failure.into() else { return };
        let hash = FxBuildHasher.hash_one((&failure.name, failure.cause()));
        if self.seen.contains(&hash) {
            return;
        }
        self.count += 1;
        if self.bytes < MOST_BYTES {
            self.bytes += failure.bytes();
            self.seen.insert(hash);
            self.kept.push(failure);
        }
    }
}

/// What tests have printed, for runners that say only later which of them failed.
#[derive(Default)]
pub(super) struct Undecided {
    tests: FxHashMap<String, Failure>,
    bytes: usize,
}

impl Undecided {
    /// Does nothing once the memory is used up.
    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut Failure)) {
        if self.bytes < MOST_BYTES {
            let mut test = self.take(name);
            change(&mut test);
            self.bytes += name.len() + test.bytes();
            self.tests.insert(name.to_owned(), test);
        }
    }

    pub fn take(&mut self, name: &str) -> Failure {
        let test = self.tests.remove(name).inspect(|test| self.bytes -= name.len() + test.bytes());
        test.unwrap_or_else(|| Failure::of_test(name))
    }
}
