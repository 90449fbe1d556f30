//! Names that the disk takes for one and the same, though it spells them otherwise than git's index does.
//!
//! macOS and Windows ignore case, and macOS also whether an accent is a character of its own.

use std::borrow::Cow;

use gix::utils::str::precompose;
use rustc_hash::FxHashMap;

use super::{Repository, Tracked};

/// What git found the disk to ignore when it made the repository.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spelling {
    ignores_case: bool,
    precomposes: bool,
}

impl Repository {
    pub fn spelling(&self) -> Spelling {
        let local = self.inner.to_thread_local();
        let is_on = |key| local.config_snapshot().boolean(key) == Some(true);
        Spelling {
            ignores_case: is_on("core.ignoreCase"),
            precomposes: is_on("core.precomposeUnicode"),
        }
    }
}

impl Spelling {
    pub fn is_exact(self) -> bool {
        self == Self::default()
    }

    pub fn digest(self) -> u64 {
        u64::from(self.ignores_case) << 1 | u64::from(self.precomposes) << 2
    }

    /// Those of the `names` in the directory `prefix` that git spells otherwise, each with git's spelling: the one in
    /// its index, or else the one that it would add. `prefix` is empty or ends in a slash.
    pub fn respellings<'n>(
        self,
        tracked: &Tracked,
        prefix: &str,
        names: &[&'n str],
    ) -> Vec<(&'n str, String)> {
        let known = tracked.names_in(prefix);
        let by_form: FxHashMap<_, _> = known.iter().map(|&name| (self.form(name), name)).collect();

        let unknown = names.iter().copied().filter(|name| !known.contains(name));
        let respelled = unknown.map(|name| match by_form.get(&self.form(name)) {
            Some(&known) => (name, known.to_owned()),
            None => (name, self.composed(name).into_owned()),
        });
        respelled
            .filter(|(name, other)| name != other && !names.contains(&other.as_str()))
            .collect()
    }

    fn composed(self, name: &str) -> Cow<'_, str> {
        if self.precomposes { precompose(name.into()) } else { name.into() }
    }

    /// The same for all spellings of a name.
    fn form(self, name: &str) -> String {
        let composed = self.composed(name);
        if self.ignores_case { composed.to_lowercase() } else { composed.into_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_spelled_as_gits_settings_have_it() {
        let directory = tempfile::tempdir().unwrap();
        let git = |arguments: &[&str]| {
            let mut git = std::process::Command::new("git");
            assert!(git.args(arguments).current_dir(&directory).status().unwrap().success());
        };
        git(&["init", "-q"]);
        for path in
            ["src/Cart.py", "src/Lib/a.py", "src/Lib/b.py", "src/caf\u{e9}.py", "src/tax.py"]
        {
            let path = directory.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        git(&["add", "."]);

        let respelled = |ignores_case, precomposes| {
            git(&["config", "core.ignoreCase", ignores_case]);
            git(&["config", "core.precomposeUnicode", precomposes]);
            let repository = Repository::discover(directory.path()).unwrap().unwrap();
            let names = ["cart.py", "lib", "cafe\u{301}.py", "ne\u{301}.py", "tax.py", "TAX.py"];
            let found =
                repository.spelling().respellings(&repository.tracked().unwrap(), "src/", &names);
            found.into_iter().map(|(_, name)| name).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(respelled("false", "false"), "");
        assert_eq!(respelled("true", "false"), "Cart.py Lib");
        assert_eq!(respelled("false", "true"), "caf\u{e9}.py n\u{e9}.py");
        assert_eq!(respelled("true", "true"), "Cart.py Lib caf\u{e9}.py n\u{e9}.py");
    }
}
