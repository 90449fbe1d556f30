//! Runs tests and linters, and keeps only what failed.
//!
//! Invariant: the verdict comes from the exit status. What is read from the output can take a pass
//! away, and never grants one.

mod allowlist;
mod findings;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod log;
mod masking;
mod places;
mod process;
mod readers;
mod report;
mod runners;
mod withheld;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

pub use allowlist::ALLOWING_VARIABLE;

use crate::disk::program_at;
use crate::error::{Error, Result};
use crate::index::Workspace;
use crate::query::support::Cancellation;
use findings::Findings;
use log::{Excerpt, Log};
use report::Report;
use runners::Runner;
use withheld::Withheld;

pub struct Request<'a> {
    /// The program and its arguments, or one text that holds them all.
    pub command: &'a [&'a str],
    pub timeout: Duration,
    /// Looks on the `PATH`.
    pub find_program: fn(&str) -> Option<PathBuf>,
}

pub fn run(
    workspace: &Workspace,
    request: &Request<'_>,
    cancellation: &Cancellation,
) -> Result<Report> {
    let words = allowlist::words(request.command)?;
    allowlist::admit(workspace, &words)?;
    let runner = Runner::in_command(&words).map(|(_, runner)| runner);
    let mut command = Command::new(program(workspace, &words[0], request)?);
    command.args(&words[1..]).current_dir(workspace.locate(""));
    command.envs(runner.iter().flat_map(|runner| runner.variables).copied());
    if words[0] == "npx" {
        // With no terminal to ask at, it would download whatever is not installed.
        command.env("npm_config_yes", "false");
    }

    let log = Log::create()?;
    let ending = process::run(command, log.writer()?, request.timeout, cancellation)?;
    let log = log.keep(cancellation)?;

    let mut readers = runner.map_or_else(readers::all, |runner| (runner.readers)());
    readers.extend(readers::one::<readers::Alarms>());
    let (mut findings, mut excerpt) = (Findings::default(), Excerpt::default());
    let withheld = Withheld::in_log(workspace, &words, &log, cancellation)?;
    log::for_each_line(&log, cancellation, |line| {
        let line = &*withheld.apply(line);
        readers.iter_mut().for_each(|reader| reader.read(line, &mut findings));
        excerpt.add(line);
    })?;
    readers.iter_mut().for_each(|reader| reader.finish(&mut findings));
    places::resolve(workspace, &mut findings);
    Ok(Report::new(ending, &log, findings, excerpt))
}

/// A runner that is not on the `PATH` may be installed in the project.
fn program(workspace: &Workspace, name: &str, request: &Request<'_>) -> Result<PathBuf> {
    if name.contains(std::path::is_separator) {
        let path = workspace.locate(name);
        return Ok(program_at(&path).unwrap_or(path));
    }
    let installed = || {
        let homes = runners::homes_of(name);
        let mut candidates = places::directories(workspace)
            .into_iter()
            .flat_map(|directory| homes.iter().map(move |home| directory.join(home).join(name)));
        candidates.find_map(|path| program_at(&path))
    };
    (request.find_program)(name).or_else(installed).ok_or_else(|| {
        Error::new(format!("there is no program `{name}` on the PATH"))
            .hint("install it, or put it on the PATH")
    })
}
