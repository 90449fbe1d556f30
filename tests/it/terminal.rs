//! Colour, closed pipes, the man page and completions.

use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::repo::{BINARY, Outcome, Repo, function, project};

fn shell(repo: &Repo, program: &str, script: &str) -> String {
    let path =
        format!("{}:{}", repo.path("../prefix/bin").display(), std::env::var("PATH").unwrap());
    let mut command = repo.command(program);
    command.args(["-c", script]).env("PATH", path).env("TERM", "xterm").env("MANPAGER", "cat");
    Outcome::of(command.env_remove("NO_COLOR").env_remove("MANPATH").env_remove("CI")).success()
}

fn installed() -> Repo {
    let repo = Repo::with(&[("a.py", &function("f"))]);
    std::fs::create_dir_all(repo.path("../prefix/bin")).unwrap();
    symlink(BINARY, repo.path("../prefix/bin/git-codegraph")).unwrap();
    repo
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_gets_colour_and_it_changes_no_text() {
    let repo = installed();
    let on_terminal = |command: &str| {
        shell(&repo, "sh", &format!("script -qec '{command}' /dev/null")).replace('\r', "")
    };
    let (plain, painted) = (repo.ok(&["show", "f"]), on_terminal("git codegraph show f"));
    assert!(!plain.contains('\x1b') && painted.contains('\x1b'), "{painted:?}");
    assert_eq!(anstream::adapter::strip_str(&painted).to_string(), plain);
    assert_eq!(on_terminal("NO_COLOR=1 git codegraph show f"), plain);
    assert!(!on_terminal("git codegraph show f --json").contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let repo = project(3);
    for arguments in [&["export", "edges"][..], &["manual"], &["completions", "zsh"], &["-h"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = repo
            .command(BINARY)
            .args(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &b""[..]),
            "{arguments:?}"
        );
    }
}

#[test]
fn the_man_page_is_installed_beside_the_program_and_has_every_command() {
    let repo = installed();
    shell(&repo, "sh", "git codegraph manual --install");
    let page =
        std::fs::read_to_string(repo.path("../prefix/share/man/man1/git-codegraph.1")).unwrap();
    let help = repo.ok(&["-h"]);
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = commands
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() > 30);
    for command in commands {
        assert!(
            page.contains(&format!("git codegraph {}", command.replace('-', "\\-"))),
            "{command}"
        );
    }
}

#[test]
fn bash_completes_the_program_and_the_subcommand_of_git() {
    let script = r#"eval "$(git codegraph completions bash)"
        COMP_WORDS=(git-codegraph edit-) COMP_CWORD=1; _git-codegraph git-codegraph edit- git-codegraph; echo "${COMPREPLY[@]}"
        COMP_WORDS=(git codegraph edit-context --bu) COMP_CWORD=3; _git_codegraph; echo "${COMPREPLY[@]}""#;
    assert_eq!(shell(&installed(), "bash", script), "edit-context\n--budget\n");
}
