//! Matches paths against a stack of files in the syntax of `.gitignore`.

use std::sync::OnceLock;

use gix::bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Case {
    #[default]
    Exact,
    Folded,
}

/// The rules of one directory, on top of those of the directories around it.
pub struct Ignores<'a> {
    /// The nearest enclosing level that has rules.
    outer: Option<&'a Ignores<'a>>,
    /// How many bytes of a path name the directory, its slash included.
    prefix_len: usize,
    text: &'a [u8],
    /// Most scans match nothing against most rules, so they are parsed on first use.
    patterns: OnceLock<gix::ignore::Search>,
    case: Case,
    digest: u64,
}

impl<'a> Ignores<'a> {
    /// Rules that apply from the root.
    pub fn new(text: &'a [u8], case: Case) -> Self {
        let digest = xxh3_64_with_seed(text, case as u64);
        Self { outer: None, prefix_len: 0, text, patterns: OnceLock::new(), case, digest }
    }

    /// Adds the rules of the directory `prefix`, which is empty or ends in a slash.
    pub fn enter<'b>(&'b self, prefix: &str, text: &'b [u8]) -> Ignores<'b> {
        Ignores {
            outer: if self.text.is_empty() { self.outer } else { Some(self) },
            prefix_len: prefix.len(),
            text,
            patterns: OnceLock::new(),
            case: self.case,
            digest: xxh3_64_with_seed(text, self.digest),
        }
    }

    /// For one directory, equal digests mean equal rules.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Whether the rules exclude an entry of this directory, given by its path from the root.
    pub fn excludes(&self, path: &[u8], is_directory: bool) -> bool {
        let case = match self.case {
            Case::Exact => gix::glob::pattern::Case::Sensitive,
            Case::Folded => gix::glob::pattern::Case::Fold,
        };
        let mut levels = std::iter::successors(Some(self), |level| level.outer)
            .filter(|level| !level.text.is_empty());
        let verdict = levels.find_map(|level| {
            let inner_path = path[level.prefix_len..].as_bstr();
            let found = level.patterns().pattern_matching_relative_path(
                inner_path,
                Some(is_directory),
                case,
            )?;
            Some(!found.pattern.is_negative())
        });
        verdict == Some(true)
    }

    fn patterns(&self) -> &gix::ignore::Search {
        self.patterns.get_or_init(|| {
            let mut patterns = gix::ignore::Search::default();
            let syntax = gix::ignore::search::Ignore { support_precious: false };
            patterns
                .add_patterns_buffer(self.text, "", None, syntax)
                .expect("only a root's path can be refused");
            patterns
        })
    }
}
