//! Stops a call of our tools that would be answered for another worktree than the one that the agent has moved into.
//!
//! The server stays where the session began. Only a hook is told where the agent is now.

use std::path::Path;

use super::payload;
use super::plan::Plan;
use crate::agent::PROJECT_PATH;
use crate::answer::escaped;
use crate::git::Repository;

/// The text of the denial. A full path in the call is taken as meant.
pub fn misdirected(plan: &Plan, cwd: &Path) -> Option<String> {
    let named = plan.own_project.as_ref().filter(|named| named.is_relative())?;
    let start = payload::projects().next().filter(|start| start != cwd)?;
    let around = |directory: &Path| Repository::discover(directory).ok().flatten();

    let (served, here) = (around(&start)?, around(cwd)?);
    let has_moved =
        served.root() != here.root() && served.common_directory() == here.common_directory();
    if !has_moved
        || around(&served.root().join(named)).is_some_and(|asked| asked.root() == here.root())
    {
        return None;
    }

    let (served, here) = (served.root().display(), here.root().display());
    let text = format!(
        "You are in the worktree {here}, and this call would be answered for {served}. \
         Repeat it with {PROJECT_PATH} set to {here}, and pass that in every call."
    );
    Some(escaped(&text).into_owned())
}
