//! `install-hooks`

use super::{Operation, Parameter};
use crate::answer::{Answer, Budget, escaped};
use crate::error::Result;

const UNINSTALL: Parameter =
    Parameter::flag("uninstall", "Remove them, and restore the hooks that were there");

pub(super) const OPERATION: Operation = Operation {
    command: "install-hooks",
    summary: "Index in the background after each commit, checkout, merge and rebase",
    details: "Existing hooks keep working, and `core.hooksPath` is honoured. Answers are the same without hooks.",
    tool: None,
    parameters: &[UNINSTALL],
    budget: None,
    run: |call| {
        let (hooks, installed) =
            (call.workspace.repository()?.hooks()?, !call.arguments.flag(UNINSTALL));
        let changed = if installed { hooks.install()? } else { hooks.uninstall()? };
        let is_idle = installed && super::find_program(env!("CARGO_PKG_NAME")).is_none();
        let warning =
            is_idle.then(|| "the hooks do nothing until git-codegraph is on the PATH".to_owned());
        call.warned_reply(
            &Changed { directory: hooks.directory.display().to_string(), installed, changed },
            warning,
        )
    },
};

#[derive(serde::Serialize)]
struct Changed {
    directory: String,
    installed: bool,
    changed: Vec<&'static str>,
}

impl Answer for Changed {
    fn text(&self, _: Budget) -> Result<String> {
        let (directory, names) = (escaped(&self.directory), self.changed.join(", "));
        Ok(match (self.installed, self.changed.is_empty()) {
            (true, false) => format!("installed in {directory}: {names}\n"),
            (true, true) => format!("the hooks are already installed in {directory}\n"),
            (false, false) => format!("removed from {directory}: {names}\n"),
            (false, true) => format!("no hooks of ours are installed in {directory}\n"),
        })
    }
}
