//! A scope for a part of a task, which never allows more than the whole does.

use std::collections::BTreeSet;
use std::path::Path;

use super::paths::files_below;
use super::pattern::Pattern;
use super::{Scope, Tier, literal};
use crate::error::{Error, Result};

impl Scope {
    /// A scope of only these paths, each at the tier that it has here.
    ///
    /// A directory or a pattern stands for those of its files that this scope allows. The result lists
    /// plain paths, so it cannot allow more than this scope does.
    ///
    /// # Errors
    ///
    /// If this scope allows nothing of one of the paths.
    pub fn narrow(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut allowed = BTreeSet::new();
        for path in paths {
            let (path, mut found) = (path.as_ref(), self.meant_by(path.as_ref()));
            found.retain(|path| self.tier_of(path) > Tier::Blocked);
            if found.is_empty() {
                let path = path.strip_prefix(&self.root).unwrap_or(path);
                return Err(Error::new(format!(
                    "{} is outside the scope `{}`",
                    path.display(),
                    self.name
                ))
                .hint("a narrower scope can hold only what this one allows"));
            }
            allowed.extend(found);
        }
        let name = format!("{}/child", self.name);
        let mut child = Self {
            name,
            original_count: None,
            unused_keys: Vec::new(),
            lists: Default::default(),
            ..self.clone()
        };
        for (tier, list) in Tier::LISTED.into_iter().zip(&mut child.lists) {
            for path in allowed.iter().filter(|path| self.tier_of(path) == tier) {
                list.push(
                    Pattern::parse(&literal(path))
                        .map_err(|why| Error::new(format!("{path:?} {why}")))?,
                );
            }
        }
        Ok(child)
    }

    /// The path itself and the files below it that have a higher tier, or else the files that it matches.
    fn meant_by(&self, typed: &Path) -> Vec<String> {
        let Some(path) = self.relative(typed) else { return Vec::new() };
        let files = |directory: &Path| files_below(directory).filter_map(|file| self.inside(&file));
        let on_disk = self.root.join(&path);
        if on_disk.exists() || !path.contains(['*', '?', '{']) {
            let own = self.tier_of(&path);
            return files(&on_disk).filter(|file| self.tier_of(file) > own).chain([path]).collect();
        }
        let Ok(pattern) = Pattern::parse(&path) else { return Vec::new() };
        files(&self.root).filter(|file| pattern.matches(file)).collect()
    }
}
