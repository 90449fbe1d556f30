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

#[test]
fn the_changed_tests_are_run_and_no_others() {
    let tests = "#[test]\nfn rates() { assert_eq!(rate(), 1); }\n#[test]\nfn fails_always() { panic!(); }\n";
    let source = format!("pub fn rate() -> u8 {{ 1 }}\n{tests}");
    let manifest = "[package]\nname = 'tax'\nedition = '2021'\n";
    let repo = Repo::with(&[("tax/Cargo.toml", manifest), ("tax/src/lib.rs", &source)]);
    let run_changed = || {
        let mut command = binary(&repo);
        // The sandbox has another home than the toolchain.
        let home = |name, folder| {
            std::env::var_os(name).map_or(std::env::home_dir().unwrap().join(folder), PathBuf::from)
        };
        command
            .env("RUSTUP_HOME", home("RUSTUP_HOME", ".rustup"))
            .env("CARGO_TARGET_DIR", repo.path("../target"));
        Outcome::of(command.args(["run", "--changed"]))
    };
    assert!(run_changed().stderr.contains("no test of a known runner"));

    repo.write("tax/src/lib.rs", source.replace("{ 1 }", "{ 2 }"));
    let Outcome { code, stdout, stderr } = run_changed();
    assert!(
        code == Some(101) && stdout.contains("rates") && !stdout.contains("fails_always"),
        "{stdout}{stderr}"
    );
}
