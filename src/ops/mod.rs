//! The one table of operations. Commands, MCP tools and the reference page all derive from it.
//!
//! To add an operation, write a file with its [`Operation`] and add it to [`OPERATIONS`].

mod ask;
mod audit;
mod call;
mod caveats;
mod changes;
mod check;
mod conflicts;
mod dataflow;
mod debug;
mod doctor;
mod edit_context;
mod export;
mod fetch;
mod flow;
mod gc;
mod grep;
pub mod guard;
mod impact;
mod impls;
mod import;
mod index;
mod inspect;
mod install_hooks;
mod languages;
mod lines;
mod log;
mod note;
mod outline;
pub mod output;
mod parameter;
mod providers;
mod push;
mod refs;
mod rename;
mod report;
mod run;
mod savings;
mod scope;
mod search;
mod show;
mod status;
mod verify;
mod watch;
mod wire;

pub use call::{Call, Format, Front, Reply, describe};
pub use caveats::Caveats;
pub use parameter::{Arguments, InTools, Kind, MAX_TEXT_BYTES, Parameter, Spelling};

use crate::error::Result;

/// In the order in which help and tool lists show them.
pub static OPERATIONS: &[Operation] = &[
    edit_context::OPERATION,
    check::OPERATION,
    rename::OPERATION,
    search::OPERATION,
    ask::OPERATION,
    outline::OPERATION,
    show::OPERATION,
    lines::OPERATION,
    grep::OPERATION,
    refs::OPERATION,
    impact::OPERATION,
    changes::OPERATION,
    report::OPERATION,
    inspect::OPERATION,
    impls::OPERATION,
    flow::OPERATION,
    dataflow::OPERATION,
    audit::OPERATION,
    log::OPERATION,
    conflicts::OPERATION,
    run::OPERATION,
    scope::OPERATION,
    scope::TOOL,
    index::OPERATION,
    status::OPERATION,
    languages::OPERATION,
    note::OPERATION,
    note::FILE_TOOL,
    note::PROJECT_TOOL,
    savings::OPERATION,
    export::OPERATION,
    export::SCIP_TOOL,
    import::OPERATION,
    providers::OPERATION,
    push::OPERATION,
    fetch::OPERATION,
    verify::OPERATION,
    gc::OPERATION,
    watch::OPERATION,
    install_hooks::OPERATION,
    guard::OPERATION,
    guard::AFTER_EDIT,
    wire::OPERATION,
    doctor::OPERATION,
];

/// Commands that no help, page or completion lists, and that are no promise.
pub static HIDDEN_OPERATIONS: &[Operation] = &[debug::OPERATION, ask::SIGNALS];

pub struct Operation {
    /// With a space, it is a tool alone, and this is how the command line does the same.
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
    Workflow,
    Admin,
}

/// What a client may assume about a tool. Keeping the index fresh counts as no change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// It writes, but only what can be derived again, and to the same end each time.
    Rebuilds,
    /// It changes what the user keeps, or runs the repository's code.
    Changes,
}

impl ToolSet {
    pub const ALL: [Self; 4] = [Self::Core, Self::Analysis, Self::Workflow, Self::Admin];

    pub fn name(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Analysis => "analysis",
            Self::Workflow => "workflow",
            Self::Admin => "admin",
        }
    }
}

impl Operation {
    pub fn is_command(&self) -> bool {
        !self.command.contains(' ')
    }

    /// Its own parameters, and the budget if it has one.
    pub fn all_parameters(&self) -> impl Iterator<Item = Parameter> {
        self.parameters.iter().copied().chain(self.budget.map(|tokens| BUDGET.default(tokens)))
    }
}

/// Relative entries of the `PATH` are skipped, since they would let the repository choose.
pub fn find_program(name: &str) -> Option<std::path::PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let path = std::env::var_os("PATH")?;
    let directories = std::env::split_paths(&path).filter(|directory| directory.is_absolute());
    directories
        .flat_map(|directory| {
            suffixes.iter().map(move |suffix| directory.join(format!("{name}{suffix}")))
        })
        .find(|program| program.is_file())
}

const BUDGET: Parameter = Parameter::option(
    "budget_tokens",
    "budget",
    "TOKENS",
    Kind::Count,
    "Most tokens in the answer",
)
.evident();
const PATH_FILTER: Parameter =
    Parameter::option("path", "path", "PATH", Kind::Text, "Only in this file or directory")
        .evident();
const AT: Parameter =
    Parameter::option("at", "at", "REV", Kind::Text, "Answer for this commit, with no checkout")
        .evident();
const SINCE: Parameter = Parameter::option(
    "since",
    "since",
    "REV",
    Kind::Text,
    "Only what changed since the merge base with REV",
)
.evident();
const SYMBOL: Parameter =
    Parameter::operand("symbol", "SYM", Kind::Text, "name, Class.method, path::name or path:LINE");
