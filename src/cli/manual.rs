//! The man page and the shells' completions, both made from the grammar of the command line.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use clap::{Arg, Command};
use clap_complete::Shell;

use super::command::command;
use crate::error::{Context, Error, Result};
use crate::ops::output;

const PROGRAM: &str = env!("CARGO_PKG_NAME");
const TITLE: &str = ".TH GIT-CODEGRAPH 1";

/// Git's own completion calls this function for `git codegraph`, with the words of the whole line.
const THROUGH_GIT_IN_BASH: &str = r#"
_git_codegraph() {
    local at=${__git_cmd_idx:-1}
    local COMP_CWORD=$((COMP_CWORD - at)) COMP_WORDS=(git-codegraph "${COMP_WORDS[@]:at+1}")
    _git-codegraph git-codegraph "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD-1]}"
}
"#;

pub(super) fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    // The generator for bash takes a hyphen in the program's name for the start of a subcommand.
    let name = if shell == Shell::Bash { "gitcodegraph" } else { PROGRAM };
    clap_complete::generate(shell, &mut command().name(name), name, &mut script);
    let script = String::from_utf8_lossy(&script).replace(name, PROGRAM);
    if shell == Shell::Bash { script + THROUGH_GIT_IN_BASH } else { script }
}

/// One page for all commands, since git asks `man` for only one name.
pub(super) fn page() -> String {
    let root = command();
    let mut page =
        format!("{TITLE} \"\" \"{PROGRAM} {}\"\n.nh\n.ad l\n", env!("CARGO_PKG_VERSION"));
    page += &format!(".SH NAME\n{} \\- {}\n", roff(PROGRAM), roff(env!("CARGO_PKG_DESCRIPTION")));
    page += ".SH SYNOPSIS\n.B git codegraph\n[\\-C DIR] COMMAND [ARGUMENTS]\n.SH OPTIONS\n";
    root.get_arguments().for_each(|argument| describe(argument, &mut page));
    page += ".SH COMMANDS\n";
    root.get_subcommands().for_each(|command| section(command, &mut page));
    page + ".SH EXIT STATUS\n0 for an answer, 1 for a miss or a fault that was found, and 2 for an error.\n"
}

fn section(command: &Command, page: &mut String) {
    let texts = [command.get_about(), command.get_after_long_help()].into_iter().flatten();
    let text = texts.map(ToString::to_string).collect::<Vec<_>>().join(". ");
    write!(page, ".SS {}\n{}\n", roff(&usage(command)), roff(&text))
        .expect("writing to a string cannot fail");
    command.get_arguments().for_each(|argument| describe(argument, page));
}

fn describe(argument: &Arg, page: &mut String) {
    write!(page, ".TP\n\\fB{}\\fR\n{}\n", roff(&spelling(argument)), roff(&meaning(argument)))
        .expect("writing to a string cannot fail");
}

/// The first character keeps a line from being read as a request.
fn roff(text: &str) -> String {
    format!(
        "\\&{}",
        text.replace('\\', "\\e").replace('-', "\\-").replace('`', "").replace('\n', " ")
    )
}

/// The command with its operands and options, apart from those that all have.
pub(super) fn usage(command: &Command) -> String {
    let spelled = |argument: &Arg| match argument.is_required_set() {
        _ if argument.is_last_set() => format!(" -- {}", spelling(argument)),
        true => format!(" {}", spelling(argument)),
        false => format!(" [{}]", spelling(argument)),
    };
    let mut own: Vec<_> = command
        .get_arguments()
        .filter(|argument| argument.get_id() != super::command::JSON)
        .collect();
    own.sort_by_key(|argument| argument.is_last_set());
    format!(
        "git codegraph {}{}",
        command.get_name(),
        own.into_iter().map(spelled).collect::<String>()
    )
}

pub(super) fn spelling(argument: &Arg) -> String {
    let placeholder = argument.get_value_names().map(|names| names[0].to_string());
    let repeat = if matches!(argument.get_action(), clap::ArgAction::Append) { "..." } else { "" };
    let name = argument
        .get_long()
        .map(|long| format!("--{long}"))
        .or(argument.get_short().map(|letter| format!("-{letter}")));
    name.into_iter().chain(placeholder).collect::<Vec<_>>().join(" ") + repeat
}

pub(super) fn meaning(argument: &Arg) -> String {
    let mut meaning = argument.get_help().map(ToString::to_string).unwrap_or_default();
    let choices: Vec<_> = argument
        .get_possible_values()
        .iter()
        .map(|value| format!("`{}`", value.get_name()))
        .collect();
    if !choices.is_empty() {
        meaning += &format!(": {}", choices.join(", "));
    }
    if let [default] = argument.get_default_values() {
        meaning += &format!(" [default: {}]", default.display());
    }
    meaning
}

/// Saves the page where `man` looks for the programs of a directory on the `PATH`. That is beside the link to the
/// program, if it is installed through one.
pub(super) fn install() -> Result<PathBuf> {
    let program = crate::ops::find_program(PROGRAM).ok_or_else(|| {
        Error::new(format!("{PROGRAM} is not on the PATH"))
            .hint("add its directory, since git needs that too")
    })?;
    let directory = program.ancestors().nth(2).unwrap_or(&program).join("share/man/man1");
    let path = directory.join(format!("{PROGRAM}.1"));
    fs::create_dir_all(&directory)
        .cannot(|| format!("write {}", path.display()))
        .and_then(|()| {
            output::write(&path, page().as_bytes(), |head| head.starts_with(TITLE.as_bytes()))
        })
        .map_err(|error| {
            error.hint(
                "save the output of `git codegraph manual` in a directory that `manpath` lists",
            )
        })?;
    Ok(path)
}
