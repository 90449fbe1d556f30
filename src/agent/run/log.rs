//! The private file that holds all of a run's output, and the only way by which that output is read.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use tempfile::NamedTempFile;

use crate::error::{Context, Result};
use crate::query::page::joined;
use crate::query::secrets::{MASK, key_material, masked};
use crate::query::{Cancellation, escaped, tokens};

const PREFIX: &str = "codegraph-run-";
const LOGS_KEPT: usize = 50;

/// How many bytes of a line are read, and how many are shown.
const LONGEST_LINE: usize = 8 << 10;
const WIDTH: usize = 400;

const LONGEST_KEY: usize = 32 << 10;

/// Output of up to this many bytes is shown as it is.
const SHORT_BYTES: usize = 1200;
const HEAD_LINES: usize = 15;
const TAIL_LINES: usize = 45;
const SAMPLE_BYTES: usize = 64 << 10;

/// Colours, movements of the cursor, and the marks around a link.
static TERMINAL_CODES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|\(B)").expect("the pattern is valid")
});

/// Only its owner can read it. It is deleted on drop, unless it is kept.
pub(super) struct Log(NamedTempFile);

impl Log {
    pub fn create() -> Result<Self> {
        let file = tempfile::Builder::new().prefix(PREFIX).suffix(".log").tempfile();
        let file = file.cannot(|| "create the log");
        file.map(Self).map_err(|error| error.hint("set TMPDIR to a directory that you can write to"))
    }

    pub fn writer(&self) -> Result<File> {
        self.0.as_file().try_clone().cannot(|| "open the log")
    }

    /// Returns its path, and deletes this user's oldest logs.
    pub fn keep(self) -> Result<PathBuf> {
        let (file, path) = self.0.keep().cannot(|| "keep the log")?;
        let user = file.metadata().ok().map(|status| owner(&status));
        let entries = path.parent().and_then(|directory| fs::read_dir(directory).ok()).into_iter().flatten().flatten();
        let mut others: Vec<_> = entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.path() != path)
            .filter_map(|entry| {
                let status = entry.metadata().ok().filter(|status| Some(owner(status)) == user)?;
                Some((status.modified().ok()?, entry.path()))
            })
            .collect();
        others.sort();
        others.iter().rev().skip(LOGS_KEPT - 1).for_each(|(_, old)| drop(fs::remove_file(old)));
        Ok(path)
    }
}

#[cfg(unix)]
fn owner(status: &fs::Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::uid(status)
}

/// Each user has a temporary directory of their own.
#[cfg(not(unix))]
fn owner(_: &fs::Metadata) -> u32 {
    0
}

/// Visits the lines as a terminal would leave them, with the material of private keys masked.
pub(super) fn for_each_line(log: &Path, cancellation: &Cancellation, mut visit: impl FnMut(&str)) -> Result<()> {
    let reading = || format!("read {}", log.display());
    let mut file = BufReader::new(File::open(log).cannot(reading)?);
    // No single line reveals a key, so those from its opening mark on are held back.
    let (mut bytes, mut key) = (Vec::new(), String::new());
    while file.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes).cannot(reading)? > 0 {
        cancellation.heed()?;
        if bytes.pop_if(|last| *last == b'\n').is_none() {
            file.skip_until(b'\n').cannot(reading)?;
        }
        let text = String::from_utf8_lossy(&bytes);
        let last = text.trim_end_matches('\r').rsplit('\r').next().unwrap_or("");
        let line = &*if last.contains('\x1b') { TERMINAL_CODES.replace_all(last, "") } else { Cow::Borrowed(last) };
        if key.is_empty() && !line.contains("PRIVATE KEY") {
            visit(line);
        } else {
            key.extend([line, "\n"]);
            if line.rfind("END ") > line.rfind("BEGIN ") || key.len() > LONGEST_KEY {
                without_keys(std::mem::take(&mut key)).lines().for_each(&mut visit);
            }
        }
        bytes.clear();
    }
    without_keys(key).lines().for_each(visit);
    Ok(())
}

fn without_keys(mut text: String) -> String {
    key_material(&text).into_iter().rev().for_each(|material| text.replace_range(material, MASK));
    text
}

/// A line of output as an answer may hold it.
pub(super) fn shown(line: &str) -> String {
    clipped(line, WIDTH)
}

fn clipped(line: &str, width: usize) -> String {
    // A secret is found before the line is clipped, so that no part of one is left.
    let mut kept = masked(line);
    let is_clipped = kept.len() > width;
    if is_clipped {
        // Both ends stay, since they hold the two sides of a comparison.
        let middle = kept.floor_char_boundary(width / 2)..kept.ceil_char_boundary(kept.len() - width / 2);
        kept.to_mut().replace_range(middle, " ... ");
    }
    let note = match (kept.contains(MASK), is_clipped) {
        (false, false) => "",
        (true, false) => "  [secret masked]",
        (false, true) => "  [clipped]",
        (true, true) => "  [secret masked; clipped]",
    };
    joined(kept.split('\t').map(escaped), "\t") + note
}

/// The beginning and the end of an output, and its size.
#[derive(Default)]
pub(super) struct Excerpt {
    pub lines: usize,
    pub bytes: usize,
    head: Vec<String>,
    tail: VecDeque<String>,
    sample: String,
}

impl Excerpt {
    pub fn add(&mut self, line: &str) {
        self.lines += 1;
        self.bytes += line.len() + 1;
        if self.sample.len() < SAMPLE_BYTES {
            self.sample.extend([line, "\n"]);
        }
        if self.head.len() < HEAD_LINES {
            self.head.push(line.to_owned());
            return;
        }
        if self.tail.len() == TAIL_LINES {
            self.tail.pop_front();
        }
        self.tail.push_back(line.to_owned());
    }

    /// All of it, if it is short.
    pub fn whole(&self) -> Option<Vec<String>> {
        (self.bytes <= SHORT_BYTES).then(|| self.sample.lines().map(|line| clipped(line, SHORT_BYTES)).collect())
    }

    /// The head and the tail, which have no line in common.
    pub fn ends(&self) -> (Vec<String>, Vec<String>) {
        let mut head: Vec<_> = self.head.iter().chain(&self.tail).map(|line| shown(line)).collect();
        let tail = head.split_off(head.len() * HEAD_LINES / (HEAD_LINES + TAIL_LINES));
        (head, tail)
    }

    /// About how many tokens all of it has.
    pub fn tokens(&self) -> usize {
        tokens::estimate(&self.sample) * self.bytes / self.sample.len().max(1)
    }
}
