//! Enforces a scope for one command.
//!
//! The scope is forced by the environment, which the command's hooks and servers inherit. No file is
//! changed, so nothing is left behind however the command ends.

use std::path::PathBuf;
use std::process::Command;

use crate::error::{Context, Error, Result};
use crate::index::Workspace;
use crate::scope::{FORCING_VARIABLE, Scope};

/// Returns the command's exit status. On Unix the command replaces this process, and so gets its signals too.
pub fn wrap(
    workspace: &Workspace,
    command: &[&str],
    find_program: fn(&str) -> Option<PathBuf>,
) -> Result<u8> {
    let [program, arguments @ ..] = command else {
        return Err(Error::new("there is no command to run").hint("write `scope wrap -- COMMAND…`"));
    };
    let directory = workspace.locate("");
    let file = Scope::find(&directory).ok_or_else(|| {
        Error::new("there is no scope to enforce")
            .hint("`scope init`, `scope add` or `scope trace --apply` starts one")
    })?;
    Scope::load(file)?;

    // Windows itself looks only for an `.exe`, and npm installs a client as a `.cmd`.
    let shim = find_program(program).filter(|_| cfg!(windows));
    let mut child = Command::new(shim.unwrap_or_else(|| program.into()));
    child.args(arguments).current_dir(directory).env(FORCING_VARIABLE.0, FORCING_VARIABLE.1);
    run(&mut child).cannot(|| format!("run `{program}`"))
}

#[cfg(unix)]
fn run(command: &mut Command) -> std::io::Result<u8> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn run(command: &mut Command) -> std::io::Result<u8> {
    Ok(command.status()?.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX))
}
