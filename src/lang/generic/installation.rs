//! Puts grammars into the pack's cache, and takes them out. [`install`] is the only code here that downloads.

use std::path::{Path, PathBuf};

use super::grammars::{Grammar, Grammars, has_definitions, is_built_in, language_of};
use crate::error::{Context, Error, Result};
use crate::grammar_pack as pack;

/// Returns the grammar, and whether it was not there before.
pub fn install(name: &str) -> Result<(&'static Grammar, bool)> {
    if is_built_in(name) {
        return Err(Error::new(format!("{name} is built in"))
            .hint("its files are indexed with nothing to install"));
    }
    let library = library_of(name)?;
    if !has_definitions(name) {
        return Err(Error::new(format!(
            "{name} files define no symbols, so a grammar would add nothing"
        ))
        .hint("`outline` shows their sections, and `grep` searches them"));
    }
    let is_new = !library.exists();
    pack::download(name).map_err(|cause| {
        let hint = "this command needs the network: check the connection and HTTPS_PROXY, or set \
                    TREE_SITTER_LANGUAGE_PACK_MANIFEST_URL to a mirror";
        let error = Error::new(format!("cannot download the grammar of {name}: {cause}"));
        // The pack has one kind of error for the network and for its own directory.
        if cause.to_string().contains("cache directory") { error } else { error.hint(hint) }
    })?;
    match installed_at(&library) {
        Some(grammar) if grammar.can_be_loaded() => Ok((grammar, is_new)),
        Some(grammar) => Err(Error::new(grammar.complaint())),
        None => Err(Error::new(format!(
            "the pack did not put the grammar of {name} at {}",
            library.display()
        ))),
    }
}

pub fn remove(name: &str) -> Result<&'static Grammar> {
    let grammar = installed_at(&library_of(name)?).ok_or_else(|| {
        Error::miss(format!("the grammar of {name} is not installed"))
            .hint("`git codegraph languages` lists those that are")
    })?;
    std::fs::remove_file(&grammar.library)
        .cannot(|| format!("remove {}", grammar.library.display()))?;
    if pack::installed().is_empty() {
        // The pack keeps the archive of all grammars for the next installation.
        pack::remove_archive().cannot(|| "remove the archive of grammars")?;
    }
    Ok(grammar)
}

fn installed_at(library: &Path) -> Option<&'static Grammar> {
    Grammars::installed().all().iter().copied().find(|grammar| grammar.library == library)
}

/// Where a grammar lies or would lie, also under another of its names.
fn library_of(name: &str) -> Result<PathBuf> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_word || !pack::has_language(name) {
        let lower = name.to_lowercase();
        let meant = language_of(&format!("file.{}", lower.trim_start_matches('.')));
        let meant =
            meant.or(Some(lower.as_str()).filter(|lower| is_word && pack::has_language(lower)));
        let hint = meant.map(|meant| format!("did you mean {meant}?"));
        let error = hint
            .into_iter()
            .fold(Error::new(format!("there is no grammar named {name:?}")), Error::hint);
        return Err(error
            .hint("`git codegraph languages` names those that this repository's files could use"));
    }
    let directory = Grammars::directory().ok_or_else(|| {
        Error::new("there is no place for grammars")
            .hint("set XDG_CACHE_HOME to a directory that you can write to")
    })?;
    Ok(directory.join(pack::library_file_name(name)))
}
