//! The compiled grammars that tree-sitter-language-pack publishes, in the cache that its own programs use.
//!
//! Its crate would do the same, but downloads the sources of all grammars whenever it is built.
//!
//! Invariant: only [`download`] uses the network, and no library is loaded from where others can write.

mod archive;
mod names;

use std::path::PathBuf;

pub use archive::{download, remove_archive};
pub use names::{has_language, language_of_file, library_file_name};
use tree_sitter::{LANGUAGE_VERSION, Language, MIN_COMPATIBLE_LANGUAGE_VERSION};

use crate::disk::is_guarded;

const VERSION: &str = "1.23.1";

/// Where the libraries lie.
pub fn directory() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = |folder| Some(std::env::home_dir()?.join(folder));
    let caches =
        variable("TREE_SITTER_LANGUAGE_PACK_CACHE_DIR").or_else(|| match std::env::consts::OS {
            "macos" => in_home("Library/Caches"),
            "windows" => variable("LOCALAPPDATA"),
            _ => variable("XDG_CACHE_HOME")
                .filter(|path| path.is_absolute())
                .or_else(|| in_home(".cache")),
        })?;
    Some(caches.join("tree-sitter-language-pack").join(format!("v{VERSION}")).join("libs"))
}

/// Sorted.
pub fn installed() -> Vec<&'static str> {
    let entries = directory().and_then(|directory| directory.read_dir().ok()).into_iter().flatten();
    let files: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names::all().filter(|name| files.contains(&library_file_name(name).into())).collect()
}

/// The library stays loaded for the life of the process.
pub fn load(name: &str) -> Option<Language> {
    type Constructor = unsafe extern "C" fn() -> *const tree_sitter::ffi::TSLanguage;
    let directory = directory().filter(|directory| is_guarded(directory))?;

    // SAFETY: the user installed this library as a grammar, and every grammar exports such a function. What that
    // returns lies in the library, which is never unloaded.
    let language = unsafe {
        let library = libloading::Library::new(directory.join(library_file_name(name))).ok()?;
        let library = std::mem::ManuallyDrop::new(library);
        let raw = library.get::<Constructor>(names::symbol(name).as_bytes()).ok()?();
        (!raw.is_null()).then(|| Language::from_raw(raw))?
    };

    let known = MIN_COMPATIBLE_LANGUAGE_VERSION..=LANGUAGE_VERSION;
    known.contains(&language.abi_version()).then_some(language)
}
