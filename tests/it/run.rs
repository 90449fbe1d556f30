//! `run`, on the output of the real runners and on scripts that misbehave.
#![cfg(unix)]

mod guards;
mod outputs;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::repo::{BINARY, Outcome, Repo};

/// Puts a script at `path`, which starts at the root. `../bin` is first on the `PATH`.
fn install(repo: &Repo, path: &str, script: &str) {
    // Were it written here, a process that another test starts at that moment would keep it busy.
    repo.write("../script", format!("#!/bin/sh\n{script}\n"));
    fs::create_dir_all(repo.path(path).parent().unwrap()).unwrap();
    Outcome::of(repo.command("cp").args(["../script", path])).success();
    fs::set_permissions(repo.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A repository in which `pytest` is this script.
fn with_runner(script: &str) -> Repo {
    let repo = Repo::empty();
    install(&repo, "../bin/pytest", script);
    repo
}

fn binary(repo: &Repo) -> Command {
    let (sandbox, mut command) = (repo.root().parent().unwrap(), repo.command(BINARY));
    let inherited = std::env::var_os("PATH").unwrap();
    let path = std::iter::once(sandbox.join("bin")).chain(std::env::split_paths(&inherited));
    command
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("TMPDIR", sandbox)
        .env_remove("CODEGRAPH_RUN_ALLOW");
    command
}

fn run(repo: &Repo, options: &[&str], command: &[&str]) -> Outcome {
    Outcome::of(binary(repo).arg("run").args(options).arg("--").args(command))
}

fn log_of(answer: &str) -> PathBuf {
    answer.lines().next().unwrap().split_once("; log: ").unwrap().1.into()
}

/// Without the duration and the name of the log.
fn steady(answer: &str) -> String {
    regex::Regex::new(r" (in|after) [\d.]+s(.*?)(; log: .*)?\n")
        .unwrap()
        .replace(answer, "$2\n")
        .into_owned()
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/run")
}

fn project(runner: &str) -> Repo {
    let repo = Repo::empty();
    Outcome::of(repo.command("cp").arg("-R").arg(fixtures().join(runner).join(".")).arg("."))
        .success();
    repo
}
