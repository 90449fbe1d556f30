//! Queries answer in a sandbox that leaves the git directory and the home directory read-only.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::repo::{BINARY, Outcome, Repo, function, project};

const QUERIES: [&str; 22] = [
    "edit-context f1",
    "check f1",
    "search f",
    "ask deep",
    "outline wide",
    "outline wide/m0.py",
    "show f1",
    "lines wide/m0.py 1 2",
    "grep def",
    "refs f1",
    "refs f1 --at HEAD",
    "impact f1",
    "impls f1",
    "changes",
    "report",
    "inspect f1",
    "flow f0 f2",
    "audit",
    "log f1",
    "export edges",
    "note get wide/m0.py",
    "conflicts HEAD HEAD",
];

/// A repository in which some directories cannot be written, until this is dropped.
struct Sandbox<'r> {
    repo: &'r Repo,
    closed: &'r [&'r str],
}

const GIT_AND_HOME: &[&str] = &[".git", "../home"];
const EVERYTHING: &[&str] = &[".", "../home", "../tmp"];

impl<'r> Sandbox<'r> {
    fn close(repo: &'r Repo, closed: &'r [&'r str]) -> Self {
        ["../home", "../tmp"]
            .iter()
            .for_each(|directory| fs::create_dir_all(repo.path(directory)).unwrap());
        Outcome::of(repo.command("chmod").args(["-R", "a-w"]).args(closed)).success();

        let sandbox = Self { repo, closed };
        assert_ne!(sandbox.run("touch", ".git/probe").code, Some(0), "the sandbox does not hold");
        sandbox
    }

    fn run(&self, program: &str, arguments: &str) -> Outcome {
        let mut command = self.repo.command(program);
        command.args(arguments.split(' ')).env("TMPDIR", self.repo.path("../tmp"));
        // SAFETY: it makes one system call and allocates nothing.
        Outcome::of(unsafe { command.pre_exec(heed_permissions) })
    }

    fn parsed(&self) -> Value {
        serde_json::from_str::<Value>(&self.run(BINARY, "index --json").success()).unwrap()["parsed"].take()
    }

    fn answers(&self, queries: &[&str]) -> Vec<String> {
        queries.iter().map(|query| format!("{query}: {:#?}", self.run(BINARY, query))).collect()
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        Outcome::of(self.repo.command("chmod").args(["-R", "u+w"]).args(self.closed));
    }
}

/// Takes from root the right to write anywhere. For another user the call fails, and is not needed.
fn heed_permissions() -> std::io::Result<()> {
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    // SAFETY: this option takes a number and touches no memory.
    unsafe { libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) };
    Ok(())
}

fn usual_answers(repo: &Repo, queries: &[&str]) -> Vec<String> {
    queries
        .iter()
        .map(|query| format!("{query}: {:#?}", repo.run(&query.split(' ').collect::<Vec<_>>())))
        .collect()
}

fn temporary_cache(repo: &Repo) -> PathBuf {
    // SAFETY: it has no arguments and cannot fail.
    repo.path(&format!("../tmp/git-codegraph-{}", unsafe { libc::geteuid() }))
}

#[test]
fn every_query_answers_as_usual_with_or_without_a_cache() {
    // Git needs a directory for the merge of the last one.
    for (closed, queries) in
        [(GIT_AND_HOME, &QUERIES[..]), (EVERYTHING, &QUERIES[..QUERIES.len() - 1])]
    {
        for is_indexed in [false, true] {
            let repo = project(4);
            if is_indexed {
                repo.ok(&["ask", "deep"]);
            }
            repo.write("new.py", "from deep.d1.m1 import f1\n\ndef newcomer():\n    f1()\n");

            let answers = Sandbox::close(&repo, closed).answers(queries);
            assert!(answers[0].contains("newcomer"), "{}", answers[0]);
            answers
                .iter()
                .zip(usual_answers(&repo, queries))
                .for_each(|(got, usual)| assert_eq!(*got, usual));
        }
    }
}

#[test]
fn only_what_the_cache_lacks_is_parsed_and_that_once() {
    let repo = project(4);
    repo.write("draft.py", function("draft"));
    repo.index();
    repo.write("new.py", function("newcomer"));

    let sandbox = Sandbox::close(&repo, GIT_AND_HOME);
    assert_eq!([sandbox.parsed(), sandbox.parsed()], [1, 0]);
    assert_eq!(temporary_cache(&repo).metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_temporary_directory_that_others_can_reach_is_not_used() {
    let plant: [fn(&Repo); 2] = [
        |repo| symlink(repo.path("../tmp/open"), temporary_cache(repo)).unwrap(),
        |repo| fs::rename(repo.path("../tmp/open"), temporary_cache(repo)).unwrap(),
    ];
    for plant in plant {
        let repo = project(2);
        let sandbox = Sandbox::close(&repo, GIT_AND_HOME);
        fs::create_dir(repo.path("../tmp/open")).unwrap();
        fs::set_permissions(repo.path("../tmp/open"), PermissionsExt::from_mode(0o777)).unwrap();
        plant(&repo);

        assert_eq!([sandbox.parsed(), sandbox.parsed()], [2, 2]);
        assert_eq!(fs::read_dir(temporary_cache(&repo)).unwrap().count(), 0);
    }
}

#[test]
fn damage_that_cannot_be_deleted_is_passed_over() {
    for closed in [GIT_AND_HOME, EVERYTHING] {
        let (repo, queries) = (project(4), ["ask deep", "refs f1"]);
        let expected = queries.map(|query| repo.ok(&query.split(' ').collect::<Vec<_>>()));
        for file in [repo.cache_files("segment"), repo.cache_files("words")].concat() {
            let mut bytes = fs::read(&file).unwrap();
            bytes[10] ^= 0xff;
            fs::write(file, bytes).unwrap();
        }

        let sandbox = Sandbox::close(&repo, closed);
        assert_eq!(queries.map(|query| sandbox.run(BINARY, query).success()), expected);
    }
}

#[test]
fn what_must_write_says_that_it_cannot() {
    let repo = project(2);
    repo.index();
    let sandbox = Sandbox::close(&repo, EVERYTHING);
    for command in ["gc", "note set wide/m0.py --text new", "conflicts HEAD HEAD"] {
        let outcome = sandbox.run(BINARY, command);
        assert!(
            outcome.code == Some(2) && outcome.stderr.contains("Permission denied"),
            "{command}: {outcome:#?}"
        );
    }
}
