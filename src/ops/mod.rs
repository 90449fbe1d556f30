//! The one table of operations. Commands, MCP tools and the reference page all derive from it.
//!
//! To add an operation, write a file with its [`Operation`] and add it to [`OPERATIONS`].

mod ask;
mod call;
mod changes;
mod check;
mod conflicts;
mod edit_context;
mod export;
mod fetch;
mod flow;
mod gc;
mod grep;
mod impact;
mod impls;
mod index;
mod inspect;
mod install_hooks;
mod languages;
mod lines;
mod log;
mod outline;
mod parameter;
mod push;
mod refs;
mod search;
mod show;
mod status;
mod verify;
mod watch;

pub use call::{Call, Format, Reply, report};
pub use parameter::{Arguments, InTools, Kind, Parameter, Spelling};

use crate::error::Result;

/// In the order in which help and tool lists show them.
pub const OPERATIONS: &[Operation] = &[
    edit_context::OPERATION,
    check::OPERATION,
    search::OPERATION,
    ask::OPERATION,
    outline::OPERATION,
    show::OPERATION,
    lines::OPERATION,
    grep::OPERATION,
    refs::OPERATION,
    impact::OPERATION,
    changes::OPERATION,
    inspect::OPERATION,
    impls::OPERATION,
    flow::OPERATION,
    log::OPERATION,
    conflicts::OPERATION,
    index::OPERATION,
    status::OPERATION,
    languages::OPERATION,
    export::OPERATION,
    push::OPERATION,
    fetch::OPERATION,
    verify::OPERATION,
    gc::OPERATION,
    watch::OPERATION,
    install_hooks::OPERATION,
];

pub struct Operation {
    pub command: &'static str,
    /// The command's line of help and the tool's description, so every word costs each agent tokens.
    pub summary: &'static str,
    /// What the long help and the reference page add.
    pub details: &'static str,
    pub tool: Option<Tool>,
    pub parameters: &'static [Parameter],
    /// The default budget in tokens, or `None` for an answer that is never cut.
    pub budget: Option<u32>,
    pub run: fn(&Call<'_>) -> Result<Reply>,
}

pub struct Tool {
    pub name: &'static str,
    pub set: ToolSet,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolSet {
    Core,
    Analysis,
    Admin,
}

/// What a client may assume about a tool. Keeping the index fresh counts as no change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// It writes, but only what can be derived again, and to the same end each time.
    Rebuilds,
}

impl ToolSet {
    pub const ALL: [Self; 3] = [Self::Core, Self::Analysis, Self::Admin];

    pub fn name(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Analysis => "analysis",
            Self::Admin => "admin",
        }
    }
}

impl Operation {
    /// Its own parameters, and the budget if it has one.
    pub fn all_parameters(&self) -> impl Iterator<Item = Parameter> {
        self.parameters.iter().copied().chain(self.budget.map(|tokens| BUDGET.default(tokens)))
    }
}

const BUDGET: Parameter =
    Parameter::option("budget_tokens", "budget", "TOKENS", Kind::Count, "Most tokens in the answer").evident();
const PATH_FILTER: Parameter =
    Parameter::option("path", "path", "PATH", Kind::Text, "Only in this file or directory").evident();
const AT: Parameter =
    Parameter::option("at", "at", "REV", Kind::Text, "Answer for this commit, with no checkout").evident();
const SINCE: Parameter =
    Parameter::option("since", "since", "REV", Kind::Text, "Only what changed since the merge base with REV").evident();
const SYMBOL: Parameter =
    Parameter::operand("symbol", "SYM", Kind::Text, "name, Class.method, path::name or path:LINE");
