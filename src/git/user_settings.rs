//! The settings that only the user can have made, for what a repository must not decide for itself.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::disk::canonical;
use crate::error::{Context, Error, Result};

/// Every value of `key` in the system's and the user's git configuration, as they apply at `root`.
///
/// A file inside `root` does not count, even where the user's configuration includes it.
pub fn user_settings(root: &Path, key: &str) -> Result<Vec<String>> {
    const NO_SUCH_KEY: i32 = 1;
    let mut git = Command::new("git");
    git.arg("-C").arg(root).args([
        "config",
        "--null",
        "--show-scope",
        "--show-origin",
        "--get-all",
        key,
    ]);
    let output = git.stdin(Stdio::null()).output();
    let output = output.cannot(|| "run git").map_err(|error| error.hint("put git on the PATH"))?;
    if !matches!(output.status.code(), Some(0 | NO_SUCH_KEY)) {
        return Err(Error::new(format!(
            "cannot read {key}: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    let is_outside =
        |file: &str| canonical(&root.join(file)).is_ok_and(|file| !file.starts_with(root));
    let text = String::from_utf8_lossy(&output.stdout);
    let fields: Vec<_> = text.split('\0').collect();
    let own = fields.as_chunks::<3>().0.iter().filter(|[scope, origin, _]| {
        matches!(*scope, "system" | "global")
            && origin.strip_prefix("file:").is_some_and(is_outside)
    });
    Ok(own.map(|[.., value]| (*value).to_owned()).collect())
}
