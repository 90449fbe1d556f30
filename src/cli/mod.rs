//! The command line: a thin front over the table of operations.
//!
//! Answers go to stdout with their warnings, and all else to stderr. The exit status is 0 for an answer, 1 for a miss and
//! 2 for an error. Nothing is set up that the command at hand does not use.

mod colour;
mod command;
mod logging;
mod manual;
mod piped;
mod progress;
#[cfg(test)]
mod reference;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;
use clap::builder::styling::Style;
use same_file::Handle;

use crate::agent::guard::MISUSED;
use crate::error::{Context, Result};
use crate::index::Workspace;
use crate::mcp;
use crate::ops::{
    self, Arguments, Call, Caveats, Effect, Format, Front, HIDDEN_OPERATIONS, OPERATIONS,
    Operation, ToolSet,
};
use crate::query::support::Cancellation;

const NEGATIVE: u8 = 1;
const FAILED: u8 = 2;

/// Runs `git codegraph` with the arguments of this process, and returns its exit status.
pub fn run() -> ExitCode {
    logging::start();

    let matches = match command::with_hidden().try_get_matches() {
        Ok(matches) => matches,
        // A client takes the usual status of a usage error for a denial of every call.
        Err(error) if error.use_stderr() && is_guard() => {
            error.print().ok();
            return ExitCode::from(MISUSED);
        }
        Err(error) => error.exit(),
    };
    let (name, matches) = matches.subcommand().expect("a command is required");
    let directory =
        matches.get_one::<PathBuf>(command::DIRECTORY).map_or(Path::new("."), PathBuf::as_path);
    let mut operations = OPERATIONS.iter().chain(HIDDEN_OPERATIONS);
    let outcome = match operations.find(|operation| operation.command == name) {
        Some(operation) => answer(operation, directory, matches),
        None if name == "serve" => serve(directory, matches),
        None => help(name, matches).and_then(|text| print(&text)).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        complain(&ops::describe(&error));
        ExitCode::from(if error.is_miss() { NEGATIVE } else { FAILED })
    })
}

fn is_guard() -> bool {
    let matches = command::command().ignore_errors(true).try_get_matches();
    matches.is_ok_and(|matches| matches.subcommand_name().is_some_and(ops::guard::is_hook))
}

fn answer(operation: &Operation, directory: &Path, matches: &ArgMatches) -> Result<ExitCode> {
    let mut given = command::arguments(operation, matches);
    piped::fill(operation, &mut given)?;
    let arguments = Arguments::check(operation, &given)?;
    if ops::guard::is_hook(operation.command)
        && let Some(response) = ops::guard::hook(operation.command, &arguments, directory)
    {
        complain(&response.stderr);
        std::io::stdout().write_all(response.stdout.as_bytes()).ok();
        return Ok(ExitCode::from(response.status));
    }
    let format = if matches.get_flag(command::JSON) { Format::Json } else { Format::Text };
    let workspace = open(operation, directory)?;
    let reply = {
        let bar = progress::Bar::default();
        let (progress, cancellation) = (&|progress| bar.show(progress), &Cancellation::default());
        Call {
            operation,
            workspace: &workspace,
            arguments,
            format,
            front: Front::CommandLine,
            progress: Some(progress),
            cancellation,
            caveats: Caveats::default(),
        }
        .run()?
    };
    let echoes = reply.echoes.iter().filter(|_| !has_one_reader());
    echoes.chain(&reply.notices).for_each(|notice| complain(&format!("{notice}\n")));
    // What has no budget is for other programs.
    let is_painted = format == Format::Text
        && operation.budget.is_some()
        && colour::is_wanted(&std::io::stdout());
    print(&if is_painted {
        colour::painted(&reply.output, Style::new().bold())
    } else {
        reply.output
    })?;
    Ok(ExitCode::from(reply.status.unwrap_or(if reply.is_negative { NEGATIVE } else { 0 })))
}

fn open(operation: &Operation, directory: &Path) -> Result<Workspace> {
    // The others may run for long, or change the repository's settings and packs themselves.
    let is_question = operation.tool.as_ref().is_some_and(|tool| tool.effect != Effect::Changes);
    let opened =
        if is_question { Workspace::open_once(directory) } else { Workspace::open(directory) };

    opened.map_err(|error| match directory.to_str().map(str::parse::<u32>) {
        Some(Ok(lines)) => error.hint(format!(
            "-C names a directory, as it does for git; for lines of context, write --context {lines}"
        )),
        _ => error,
    })
}

/// Whether stdout and stderr lead to the same terminal, pipe or file.
fn has_one_reader() -> bool {
    matches!((Handle::stdout(), Handle::stderr()), (Ok(stdout), Ok(stderr)) if stdout == stderr)
}

fn serve(directory: &Path, matches: &ArgMatches) -> Result<ExitCode> {
    let names: Vec<&String> = matches.get_many(command::TOOLS).into_iter().flatten().collect();
    let is_wanted =
        |set: &ToolSet| names.iter().any(|&name| name == set.name() || name == command::ALL_TOOLS);
    let roots: Vec<PathBuf> =
        matches.get_many(command::ROOTS).into_iter().flatten().cloned().collect();
    mcp::serve(directory, &roots, &ToolSet::ALL.into_iter().filter(is_wanted).collect::<Vec<_>>())?;
    Ok(ExitCode::SUCCESS)
}

fn help(name: &str, matches: &ArgMatches) -> Result<String> {
    Ok(match name {
        "manual" if matches.get_flag(command::INSTALL) => {
            format!("wrote {}\n", manual::install()?.display())
        }
        "manual" => manual::page(),
        _ => {
            let shell =
                matches.get_one::<String>(command::SHELL).and_then(|shell| shell.parse().ok());
            manual::completions(shell.expect("the grammar allows only known shells"))
        }
    })
}

/// A reader that has had enough, such as `head`, is no failure.
fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot(|| "write the answer"),
    }
}

/// With stderr closed there is nobody left to tell, which is no reason to panic as `eprint!` would.
fn complain(text: &str) {
    let painted =
        colour::is_wanted(&std::io::stderr()).then(|| colour::painted(text, Style::new()));
    std::io::stderr().write_all(painted.as_deref().unwrap_or(text).as_bytes()).ok();
}
