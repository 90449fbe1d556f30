//! Which grammars lie in the pack's cache, and which files they read. Nothing here downloads.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::rules::NamesOnly;
use crate::facts::{Builder, Facts};
use crate::grammar_pack as pack;
use crate::lang::Dialect;
use crate::resolve::{Rules, paths};

/// The setting by which facts name their grammar.
const LANGUAGE: &str = "language";

/// The pack goes by extensions alone.
const WHOLE_NAMES: &[(&str, &str)] = &[
    ("BUILD", "starlark"),
    ("BUILD.bazel", "starlark"),
    ("CMakeLists.txt", "cmake"),
    ("GNUmakefile", "make"),
    ("Jenkinsfile", "groovy"),
    ("Makefile", "make"),
    ("justfile", "just"),
];

/// Documents, data and settings define nothing. Other programs share the pack's cache, and may have put these there.
const WITHOUT_DEFINITIONS: &str = "asciidoc bibtex csv desktop diff djot dockerfile dotenv editorconfig gitattributes \
    gitignore gomod gosum hjson html ini json json5 markdown markdown_inline nginx org pem po properties psv rst rtf \
    toml tsv vimdoc xml yaml";

/// A loaded library stays for the life of the process, and so does this description of it.
pub struct Grammar {
    pub name: &'static str,
    pub(super) library: PathBuf,
    /// Tells this grammar, in this version of the pack, from all others. Never 0.
    pub(in crate::lang) digest: u32,
    rules: NamesOnly,
}

static MET: Mutex<Vec<&'static Grammar>> = Mutex::new(Vec::new());

impl Grammar {
    fn in_directory(directory: &Path, name: &str) -> Option<&'static Self> {
        let library = directory.join(pack::library_file_name(name));
        let size = library.metadata().ok()?.len();
        let digest = xxh3_64_with_seed(library.as_os_str().as_encoded_bytes(), size) as u32 | 1;
        let mut met = MET.lock().unwrap_or_else(PoisonError::into_inner);
        let known = met.iter().copied().find(|known| known.digest == digest && known.name == name);
        Some(known.unwrap_or_else(|| {
            let name = &*name.to_owned().leak();
            *met.push_mut(Box::leak(Box::new(Self {
                name,
                library,
                digest,
                rules: NamesOnly::of(name),
            })))
        }))
    }

    pub(in crate::lang) fn sign(&self, facts: &mut Builder) {
        facts.setting(LANGUAGE, self.name);
    }

    /// The one that signed these facts.
    pub(in crate::lang) fn of_facts(facts: &Facts) -> Option<&'static Self> {
        let name = facts.setting(LANGUAGE)?;
        MET.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .rev()
            .copied()
            .find(|known| known.name == name)
    }

    pub(in crate::lang) fn rules(&'static self) -> &'static dyn Rules {
        &self.rules
    }

    pub(super) fn load(&self) -> Option<tree_sitter::Language> {
        // The second call would download what the first could not load. The first also refuses a cache that
        // other users can write to.
        pack::load(self.name)
    }

    pub fn can_be_loaded(&self) -> bool {
        self.load().is_some()
    }

    /// What to tell if it cannot.
    pub fn complaint(&self) -> String {
        format!(
            "the grammar of {0} cannot be loaded, since it is damaged or others can write to its directory; \
             run `git codegraph languages remove {0}` and install it again",
            self.name
        )
    }
}

/// The grammars that were installed at one moment, sorted by name.
#[derive(Default)]
pub struct Grammars(Vec<&'static Grammar>);

impl Grammars {
    /// Loads none of them. If there are none, it costs one system call.
    pub fn installed() -> Self {
        let Some(directory) = Self::directory().filter(|directory| directory.is_dir()) else {
            return Self::default();
        };
        let names = pack::installed();
        let wanted = names.iter().filter(|name| has_definitions(name) && !is_built_in(name));
        Self(wanted.filter_map(|name| Grammar::in_directory(&directory, name)).collect())
    }

    pub fn directory() -> Option<PathBuf> {
        pack::directory()
    }

    pub fn all(&self) -> &[&'static Grammar] {
        &self.0
    }

    /// 0 if there are none.
    pub fn digest(&self) -> u64 {
        self.0.iter().fold(0, |digest, grammar| digest ^ xxh3_64(&grammar.digest.to_le_bytes()))
    }

    /// The dialect of a file, built in or installed.
    pub fn dialect_of(&self, path: &str) -> Option<Dialect> {
        Dialect::of_path(path).or_else(|| {
            let language = Some(path).filter(|_| !self.0.is_empty()).and_then(detected)?;
            self.0.iter().copied().find(|grammar| grammar.name == language).map(Dialect::Installed)
        })
    }
}

/// The grammar that would give facts to a file which no built-in dialect reads.
pub fn language_of(path: &str) -> Option<&'static str> {
    detected(path).filter(|name| {
        has_definitions(name) && !is_built_in(name) && Dialect::of_path(path).is_none()
    })
}

fn detected(path: &str) -> Option<&'static str> {
    let name = paths::file_name(path);
    let whole = WHOLE_NAMES.iter().find(|(whole, _)| *whole == name);
    whole.map(|&(_, language)| language).or_else(|| pack::language_of_file(name))
}

pub(super) fn has_definitions(language: &str) -> bool {
    WITHOUT_DEFINITIONS.split(' ').all(|other| other != language)
}

pub(super) fn is_built_in(language: &str) -> bool {
    // The pack has names of its own for dialects that are read here as part of another language.
    ["tsx", "godot_resource"].contains(&language)
        || crate::lang::readers().any(|reader| reader.language == language)
}
