//! The private file that holds all of a run's output, and the only way by which that output is read.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use tempfile::NamedTempFile;

use super::masking;
use crate::answer::page::joined;
use crate::answer::{escaped, tokens};
use crate::error::{Context, Result};
use crate::query::support::Cancellation;
use crate::secrets::MASK;

const PREFIX: &str = "codegraph-run-";
const SUFFIX: &str = ".log";
const RANDOM_LETTERS: usize = 6;
const LOGS_KEPT: usize = 50;

/// How many bytes of a line are read, and how many are shown.
const LONGEST_LINE: usize = 8 << 10;
const WIDTH: usize = 400;

/// Output of up to this many bytes is shown as it is.
const SHORT_BYTES: usize = 1200;
const HEAD_LINES: usize = 15;
const TAIL_LINES: usize = 45;
const SAMPLE_BYTES: usize = 64 << 10;

/// Colours, movements of the cursor, and the marks around a link.
static TERMINAL_CODES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|\(B)")
        .expect("the pattern is valid")
});

/// Only its owner can read it. It is deleted on drop, unless it is kept.
pub(super) struct Log {
    /// The output as it came. It has no name, so it goes with this process however that ends.
    unmasked: File,
    masked: NamedTempFile,
}

impl Log {
    pub fn create() -> Result<Self> {
        let create = || {
            let masked = tempfile::Builder::new()
                .prefix(PREFIX)
                .rand_bytes(RANDOM_LETTERS)
                .suffix(SUFFIX)
                .tempfile()?;
            std::io::Result::Ok(Self { unmasked: tempfile::tempfile()?, masked })
        };
        let log = create().cannot(|| "create the log");
        log.map_err(|error| error.hint("set TMPDIR to a directory that you can write to"))
    }

    pub fn writer(&self) -> Result<File> {
        self.unmasked.try_clone().cannot(|| "open the log")
    }

    /// Saves the output without its secrets, returns the path, and deletes this user's oldest logs.
    pub fn keep(mut self, cancellation: &Cancellation) -> Result<PathBuf> {
        self.unmasked.rewind().cannot(|| "read the log")?;
        let mut writer = BufWriter::new(self.masked.as_file());
        masking::copy(BufReader::new(&self.unmasked), &mut writer, cancellation)?;
        writer.flush().cannot(|| "write the log")?;
        drop(writer);

        let (file, path) = self.masked.keep().cannot(|| "keep the log")?;
        let user = file.metadata().ok().map(|status| owner(&status));
        let entries = path
            .parent()
            .and_then(|directory| fs::read_dir(directory).ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut others: Vec<_> = entries
            .filter(|entry| is_log(&entry.file_name().to_string_lossy()) && entry.path() != path)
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

/// The user may have saved one under a longer name.
fn is_log(name: &str) -> bool {
    let random = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
    random.is_some_and(|random| random.len() == RANDOM_LETTERS)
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

/// Visits the lines as a terminal would leave them.
pub(super) fn for_each_line(
    log: &Path,
    cancellation: &Cancellation,
    mut visit: impl FnMut(&str),
) -> Result<()> {
    let reading = || format!("read {}", log.display());
    let mut file = BufReader::new(File::open(log).cannot(reading)?);
    let mut bytes = Vec::new();
    while file.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes).cannot(reading)? > 0
    {
        cancellation.heed()?;
        if bytes.pop_if(|last| *last == b'\n').is_none() {
            file.skip_until(b'\n').cannot(reading)?;
        }
        let text = String::from_utf8_lossy(&bytes);
        visit(&without_terminal_codes(
            text.trim_end_matches('\r').rsplit('\r').next().unwrap_or(""),
        ));
        bytes.clear();
    }
    Ok(())
}

pub(super) fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    if text.contains('\x1b') { TERMINAL_CODES.replace_all(text, "") } else { Cow::Borrowed(text) }
}

/// A line of output as an answer may hold it.
pub(super) fn shown(line: &str) -> String {
    clipped(line, WIDTH)
}

fn clipped(line: &str, width: usize) -> String {
    let mut kept = Cow::Borrowed(line);
    let is_clipped = kept.len() > width;
    if is_clipped {
        // Both ends stay, since they hold the two sides of a comparison.
        let middle =
            kept.floor_char_boundary(width / 2)..kept.ceil_char_boundary(kept.len() - width / 2);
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
        (self.bytes <= SHORT_BYTES)
            .then(|| self.sample.lines().map(|line| clipped(line, SHORT_BYTES)).collect())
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
