//! This module under the names of the pack's crate, by which `lang::generic` calls it.

use std::path::PathBuf;

pub use super::{
    has_language, installed as downloaded_languages, language_of_file as detect_language_from_path,
    remove_archive as clean_cache,
};
use crate::error::Result;

pub mod registry {
    pub use super::super::library_file_name;
}

pub fn cache_dir() -> std::result::Result<std::ffi::OsString, ()> {
    super::directory().map(PathBuf::into_os_string).ok_or(())
}

pub fn has_parser(name: &str) -> bool {
    has_language(name)
}

pub fn get_language(name: &str) -> std::result::Result<tree_sitter::Language, ()> {
    super::load(name).ok_or(())
}

pub fn download(names: &[&str]) -> Result<()> {
    names.iter().copied().try_for_each(super::download)
}

pub struct DownloadManager(PathBuf);

impl DownloadManager {
    pub fn with_cache_dir(_: &str, directory: PathBuf) -> Self {
        Self(directory)
    }

    pub fn lib_path(&self, name: &str) -> PathBuf {
        self.0.join(super::library_file_name(name))
    }
}
