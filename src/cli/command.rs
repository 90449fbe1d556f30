//! The grammar of the command line, derived from the table of operations.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Map, Value};

use crate::ops::{HIDDEN_OPERATIONS, Kind, OPERATIONS, Operation, Parameter, Spelling, ToolSet};

pub(super) const DIRECTORY: &str = "directory";
pub(super) const JSON: &str = "json";
pub(super) const ROOTS: &str = "root";
pub(super) const TOOLS: &str = "tools";
pub(super) const INSTALL: &str = "install";
pub(super) const SHELL: &str = "shell";
pub(super) const ALL_TOOLS: &str = "all";

pub(super) fn command() -> Command {
    let directory =
        Arg::new(DIRECTORY).short('C').visible_short_alias('p').value_name("DIR").global(true);
    Command::new("git-codegraph")
        .bin_name("git codegraph")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(
            directory
                .value_parser(value_parser!(PathBuf))
                .display_order(100)
                .help("Run as if started in this directory"),
        )
        .subcommands(OPERATIONS.iter().filter(|operation| operation.is_command()).map(subcommand))
        .subcommands([serve(), manual(), completions()])
}

/// All that may be typed. [`command`] is what is documented.
pub(super) fn with_hidden() -> Command {
    command()
        .subcommands(HIDDEN_OPERATIONS.iter().map(|operation| subcommand(operation).hide(true)))
}

fn subcommand(operation: &Operation) -> Command {
    Command::new(operation.command)
        .about(operation.summary)
        .after_long_help(operation.details)
        .args(operation.all_parameters().map(argument))
        .arg(Arg::new(JSON).long(JSON).action(ArgAction::SetTrue).help("Print the answer as JSON"))
}

fn serve() -> Command {
    let sets =
        PossibleValuesParser::new(ToolSet::ALL.map(ToolSet::name).into_iter().chain([ALL_TOOLS]));
    let tools =
        Arg::new(TOOLS).long(TOOLS).value_name("SETS").value_delimiter(',').value_parser(sets);
    let roots = Arg::new(ROOTS).long(ROOTS).value_name("DIR").action(ArgAction::Append);
    Command::new("serve")
        .about("Serve the commands as MCP tools on stdin and stdout")
        .after_long_help(
            "With no `--root` it serves the repository around the current directory. It exits when stdin closes.",
        )
        .arg(
            roots
                .value_parser(value_parser!(PathBuf))
                .help("A repository or plain directory to serve; the first is the default"),
        )
        .arg(tools.default_value(ToolSet::Core.name()).help("The sets of tools to offer, separated by commas"))
}

fn manual() -> Command {
    let install = Arg::new(INSTALL).long(INSTALL).action(ArgAction::SetTrue);
    Command::new("manual")
        .about("Print the man page, or install it so that `git codegraph --help` works")
        .after_long_help(
            "It goes into `share/man`, beside the directory in which the PATH has the program.",
        )
        .arg(install.help("Save it where `man` looks"))
}

fn completions() -> Command {
    let shell =
        Arg::new(SHELL).value_name("SHELL").required(true).value_parser(["bash", "zsh", "fish"]);
    Command::new("completions")
        .about("Print a shell's completion script")
        .after_long_help("It completes `git-codegraph`, and `git codegraph` where git's own completion is loaded.")
        .arg(shell.help("The shell"))
}

fn argument(parameter: Parameter) -> Arg {
    let help = parameter.default.map_or(parameter.help.to_owned(), |count| {
        format!("{} [default: {count}]", parameter.help)
    });
    let is_required = parameter.is_required && !parameter.is_whole_text;
    let argument = Arg::new(parameter.name).required(is_required).short(parameter.short).help(help);
    let (argument, placeholder) = match parameter.spelling {
        Spelling::Operand { placeholder } => (argument, placeholder),
        Spelling::Option { long, placeholder } => (argument.long(long), placeholder),
        Spelling::Trailing { placeholder } => (argument.last(true).num_args(1..), placeholder),
    };
    match parameter.kind {
        Kind::Flag => return argument.action(ArgAction::SetTrue),
        Kind::Text => argument,
        Kind::Texts => argument.action(ArgAction::Append),
        Kind::Count => argument.allow_negative_numbers(true).value_parser(count),
        Kind::Number => argument.value_parser(value_parser!(u64)),
        Kind::Choice(choices) => argument.value_parser(PossibleValuesParser::new(choices)),
    }
    .value_name(placeholder)
}

/// Checked here as well as in the table, so that the message spells the argument as it was typed.
fn count(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number from 1")
}

/// What was typed, in the form that a tool call has.
pub(super) fn arguments(operation: &Operation, matches: &ArgMatches) -> Map<String, Value> {
    let value = |Parameter { name, kind, .. }| match kind {
        Kind::Flag => matches.get_flag(name).into(),
        Kind::Text | Kind::Choice(_) => matches.get_one::<String>(name).cloned().into(),
        Kind::Texts => {
            matches.get_many::<String>(name).map(|texts| texts.cloned().collect::<Value>()).into()
        }
        Kind::Count | Kind::Number => matches.get_one::<u64>(name).copied().into(),
    };
    operation
        .all_parameters()
        .map(|parameter| (parameter.name.to_owned(), value(parameter)))
        .collect()
}
