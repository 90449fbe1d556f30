//! `gc`

use super::{Operation, Parameter};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::index::Collected;

const ALL: Parameter = Parameter::flag(
    "all",
    "Remove the whole index: refs, objects, cache and this repository's hooks",
);

pub(super) const OPERATION: Operation = Operation {
    command: "gc",
    summary: "Drop the graphs of old commits",
    details: "It keeps those of the last 16 commits of each worktree and of the 16 newest branches. Settings and what \
              was published stay, even with `--all`.",
    tool: None,
    parameters: &[ALL],
    budget: None,
    run: |call| {
        if !call.arguments.flag(ALL) {
            return call.reply(&call.workspace.collect()?);
        }
        if let Ok(repository) = call.workspace.repository() {
            // Hooks that lie elsewhere serve other repositories too.
            let hooks = repository.hooks()?;
            if [repository.root(), repository.common_directory()]
                .iter()
                .any(|own| hooks.directory.starts_with(own))
            {
                hooks.uninstall()?;
            }
        }
        call.reply(&call.workspace.collect_all()?)
    },
};

impl Answer for Collected {
    fn text(&self, _: Budget) -> Result<String> {
        let Self { kept_snapshots, dropped_snapshots, deleted_objects } = self;
        Ok(format!(
            "snapshots: {kept_snapshots} kept, {dropped_snapshots} dropped; objects deleted: {deleted_objects}\n"
        ))
    }
}
