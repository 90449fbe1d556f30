//! Keeps what a scope withholds out of an output. Runners quote the source of any file that a failure passes through.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::log;
use super::places::Finder;
use crate::error::Result;
use crate::index::Workspace;
use crate::lang::text::decode;
use crate::query::support::Cancellation;
use crate::scope::Tier;
use crate::secrets::masked;

const NOTE: &str = "[withheld by the scope]";

/// A shorter line, such as a closing bracket, tells nothing.
const SHORTEST_QUOTE: usize = 6;

/// How many words may stand before a quoted line, as in `> 12 |` or `E`.
const MARGIN_WORDS: usize = 4;

static PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[^\s:'"`()<>,=]*\.\w+"#).expect("the pattern is valid"));

/// A numbered line of source, which the runner may have cut or changed.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*[>➜]?\s*\d+(\s*[|▕]| [-+~] |: )").expect("the pattern is valid")
});

#[derive(Default)]
pub(super) struct Withheld {
    /// By the output's spelling, the files that it names and that may not be read.
    files: FxHashMap<String, Tier>,
    /// The hashes of their lines.
    lines: FxHashSet<u64>,
}

impl Withheld {
    pub fn in_log(
        workspace: &Workspace,
        words: &[String],
        log: &Path,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let mut withheld = Self::default();
        if workspace.gate().is_some() {
            let finder = Finder::new(workspace);
            let mut note = |line: &str| withheld.note_files(workspace, &finder, line);
            words.iter().for_each(|word| note(word));
            log::for_each_line(log, cancellation, note)?;
        }
        Ok(withheld)
    }

    fn note_files(&mut self, workspace: &Workspace, finder: &Finder, line: &str) {
        for spelled in PATH.find_iter(line).map(|found| found.as_str()) {
            if self.files.contains_key(spelled) {
                continue;
            }
            let Some(path) = finder.find(None, spelled) else { continue };
            let tier = workspace.tier(&path);
            if tier < Tier::ReadOnly {
                self.files.insert(spelled.to_owned(), tier);
                let bytes = workspace.unscoped().read(&path).unwrap_or_default();
                let text = decode(&bytes).map(|decoded| decoded.text).unwrap_or_default();
                let quotable =
                    text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_QUOTE);
                // The log has a line as it is after masking.
                self.lines.extend(quotable.map(|line| xxh3_64(masked(line).as_bytes())));
            }
        }
    }

    /// `line` with no quotation from those files, and no name of a blocked one.
    pub fn apply<'l>(&self, line: &'l str) -> Cow<'l, str> {
        if self.files.is_empty() {
            return Cow::Borrowed(line);
        }
        let trimmed = line.trim_end();
        let starts = std::iter::successors(Some(trimmed.trim_start()), |rest| {
            Some(rest.split_once(char::is_whitespace)?.1.trim_start())
        });
        let quotation = starts
            .take(MARGIN_WORDS + 1)
            .find(|rest| self.lines.contains(&xxh3_64(rest.as_bytes())));
        let margin = NUMBERED
            .find(line)
            .map(|margin| margin.end())
            .or(quotation.map(|rest| trimmed.len() - rest.len()));
        match margin {
            Some(end) => Cow::Owned(format!("{} {NOTE}", &line[..end])),
            None => {
                PATH.replace_all(line, |found: &Captures<'_>| match found[0].rsplit_once('.') {
                    // Readers know a place by its extension.
                    Some((_, extension)) if self.files.get(&found[0]) == Some(&Tier::Blocked) => {
                        format!("<blocked>.{extension}")
                    }
                    _ => found[0].to_owned(),
                })
            }
        }
    }
}
