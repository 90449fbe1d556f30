//! Puts the scripts of `git-hooks/` into the directory where git looks for hooks, and takes them out.
//!
//! Invariant: a hook that was there keeps running, and removal restores it byte for byte. A shell
//! script gains a marked block. Any other hook moves to a sibling directory, from where ours calls it:
//! there it keeps its name and its depth, on which hook managers and relative symlinks depend.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Repository;
use crate::disk::{NewFile, canonical, is_executable, replace};
use crate::error::{Context, Error, Result};

const SCRIPTS: [(&str, &str); 4] = [
    ("post-commit", include_str!("../../git-hooks/post-commit")),
    ("post-checkout", include_str!("../../git-hooks/post-checkout")),
    ("post-merge", include_str!("../../git-hooks/post-merge")),
    ("post-rewrite", include_str!("../../git-hooks/post-rewrite")),
];

const BLOCK_START: &str = "# >>> git-codegraph >>>\n";
const BLOCK_END: &str = "# <<< git-codegraph <<<\n";
const SHELLS: [&[u8]; 5] = [b"sh", b"bash", b"dash", b"ksh", b"zsh"];

/// Where moved hooks go, beside the hooks' own directory.
const ASIDE: &str = "hooks-before-codegraph";

const CALL_OF_MOVED_HOOK: &str = r#"moved="$(dirname "$0")/../hooks-before-codegraph/$(basename "$0")"
[ ! -x "$moved" ] || exec "$moved" "$@"
"#;

pub struct Hooks {
    pub directory: PathBuf,
}

impl Repository {
    /// Honours `core.hooksPath`.
    pub fn hooks(&self) -> Result<Hooks> {
        let path =
            self.git_with_hooks(&["rev-parse", "--git-path", "hooks"]).text("find the hooks")?;
        let directory = self.root.join(path.trim_end_matches('\n'));
        Ok(Hooks { directory: canonical(&directory).unwrap_or(directory) })
    }
}

impl Hooks {
    /// Returns the names of the hooks that were not installed yet.
    pub fn install(&self) -> Result<Vec<&'static str>> {
        let created = fs::create_dir_all(&self.directory)
            .cannot(|| format!("create {}", self.directory.display()));
        created.map_err(|error| error.hint("see `git config core.hooksPath`"))?;
        self.change_each(Self::install_one)
    }

    /// Returns the names of the hooks that were installed.
    pub fn uninstall(&self) -> Result<Vec<&'static str>> {
        let removed = self.change_each(Self::uninstall_one)?;
        for entry in fs::read_dir(self.aside()).into_iter().flatten().flatten() {
            if fs::read_link(entry.path())
                .is_ok_and(|target| target == self.link_to(entry.file_name()))
            {
                fs::remove_file(entry.path())
                    .cannot(|| format!("remove {}", entry.path().display()))?;
            }
        }
        // This fails, as it should, if the user has put something there.
        let _ = fs::remove_dir(self.aside());
        Ok(removed)
    }

    fn change_each(
        &self,
        change: fn(&Self, &str, &str) -> io::Result<bool>,
    ) -> Result<Vec<&'static str>> {
        let mut changed = Vec::new();
        for (name, script) in SCRIPTS {
            let failed = |error| {
                Error::new(format!(
                    "cannot change {}: {error}",
                    self.directory.join(name).display()
                ))
            };
            changed.extend(change(self, name, script).map_err(failed)?.then_some(name));
        }
        Ok(changed)
    }

    /// The name of each hook, and whether it runs this program.
    pub fn installed(&self) -> [(&'static str, bool); 4] {
        let runs_us = |text: Vec<u8>| text.contains_str(env!("CARGO_PKG_NAME"));
        SCRIPTS.map(|(name, _)| (name, fs::read(self.directory.join(name)).is_ok_and(runs_us)))
    }

    fn install_one(&self, name: &str, script: &str) -> io::Result<bool> {
        let path = self.directory.join(name);
        let status = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return replace(&path, script.as_bytes(), NewFile::Program).map(|()| true);
            }
            status => status?,
        };
        let old = if status.is_file() { fs::read(&path)? } else { Vec::new() };
        if block_in(&old).is_some() {
            return Ok(false);
        }
        match after_shell_line(&old).filter(|_| is_executable(&path)) {
            // First, since the rest may end in `exit` or `exec`.
            Some(at) => {
                let block = &script.as_bytes()
                    [block_in(script.as_bytes()).expect("each script has a block")];
                replace(&path, &[&old[..at], block, &old[at..]].concat(), NewFile::Program)?;
            }
            None => {
                self.move_aside(name)?;
                replace(&path, [script, CALL_OF_MOVED_HOOK].concat().as_bytes(), NewFile::Program)?;
            }
        }
        Ok(true)
    }

    fn uninstall_one(&self, name: &str, script: &str) -> io::Result<bool> {
        let path = self.directory.join(name);
        if !fs::symlink_metadata(&path).is_ok_and(|status| status.is_file()) {
            return Ok(false);
        }
        let text = fs::read(&path)?;
        let Some(block) = block_in(&text) else { return Ok(false) };
        // Our own lines are recognised without the block, which other versions may word differently.
        let rest = [&text[..block.start], &text[block.end..]].concat();
        let header = &script[..script.find(BLOCK_START).expect("each script has a block")];
        match rest.strip_prefix(header.as_bytes()) {
            Some(b"") => fs::remove_file(&path)?,
            Some(call) if call == CALL_OF_MOVED_HOOK.as_bytes() => {
                match fs::rename(self.aside().join(name), &path) {
                    Err(error) if error.kind() == ErrorKind::NotFound => fs::remove_file(&path)?,
                    moved => moved?,
                }
            }
            _ => replace(&path, &rest, NewFile::Program)?,
        }
        Ok(true)
    }

    fn move_aside(&self, name: &str) -> io::Result<()> {
        let moved = self.aside().join(name);
        fs::create_dir_all(self.aside())?;
        let is_our_link = fs::read_link(&moved).is_ok_and(|target| target == self.link_to(name));
        if fs::symlink_metadata(&moved).is_ok() && !is_our_link {
            return Err(io::Error::other(format!(
                "{} is in the way; move or delete it",
                moved.display()
            )));
        }
        fs::rename(self.directory.join(name), moved)?;
        // A hook may use the files beside it.
        #[cfg(unix)]
        for name in fs::read_dir(&self.directory)?.flatten().map(|entry| entry.file_name()) {
            match std::os::unix::fs::symlink(self.link_to(&name), self.aside().join(&name)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                linked => linked?,
            }
        }
        Ok(())
    }

    fn aside(&self) -> PathBuf {
        self.directory.with_file_name(ASIDE)
    }

    /// The way from the moved hooks to a file that stayed.
    fn link_to(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new("..").join(self.directory.file_name().unwrap_or_default()).join(name)
    }
}

fn block_in(text: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = text.find(BLOCK_START)?;
    Some(start..start + text[start..].find(BLOCK_END)? + BLOCK_END.len())
}

/// Where the second line starts, if the first names a shell.
fn after_shell_line(text: &[u8]) -> Option<usize> {
    let end = text.find_byte(b'\n')?;
    let words = text[..end]
        .strip_prefix(b"#!")?
        .split(|&byte| byte == b' ')
        .filter(|word| !word.is_empty());
    let program =
        words.filter_map(|word| word.rsplit_str("/").next()).find(|&program| program != b"env")?;
    SHELLS.contains(&program).then_some(end + 1)
}
