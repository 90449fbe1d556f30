//! What may run, and how it is stopped.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::json;

use super::{binary, install, log_of, run, steady, with_runner};
use crate::repo::{Outcome, Repo};

/// Every program that these tests name is a script that prints its arguments.
fn echoing() -> Repo {
    let repo = Repo::empty();
    for program in
        "pytest python3 vitest jest tsc eslint phpunit php go cargo npm npx make uv".split(' ')
    {
        install(&repo, &format!("../bin/{program}"), r#"touch "$TMPDIR/ran"; printf '<%s>' "$@""#);
    }
    repo
}

#[track_caller]
fn assert_refused(repo: &Repo, command: &str, complaint: &str) {
    fs::remove_file(repo.path("../ran")).ok();
    let outcome = run(repo, &[], &[command]);
    assert!(
        outcome.code == Some(2) && outcome.stderr.contains(complaint),
        "{command}: {outcome:#?}"
    );
    assert!(!repo.path("../ran").exists(), "{command}");
}

fn allow(repo: &Repo, entry: &str) {
    fs::create_dir_all(repo.path("../home")).unwrap();
    repo.git(&["config", "--global", "--add", "codegraph.runAllow", entry]);
}

#[test]
fn arguments_reach_the_runner_untouched() {
    let answer =
        run(&echoing(), &[], &["pytest", "-k", "a or b", "$(id)", "*", "--json", "--", "a;b", ""])
            .success();
    assert_eq!(steady(&answer), "ok: exit 0\n<-k><a or b><$(id)><*><--json><--><a;b><>\n");
}

#[test]
fn everyday_commands_are_allowed() {
    let repo = echoing();
    for command in [
        "pytest -xq -rp -kpay -p no:cacheprovider --cov=. tests/a.py::b",
        "python3 -m pytest --co",
        "npx vitest run --reporter=verbose -t /api/users",
        "jest --config jest.e2e.js --runInBand --testPathPatterns={a,b}",
        "tsc -p tsconfig.json --noEmit",
        "eslint --fix --parser-options=ecmaVersion:2024 .",
        "phpunit -d memory_limit=1G --filter total --process-isolation",
        "php artisan test --parallel",
        "go test -run /member -count=1 -o /dev/null ./...",
        "cargo clippy -pCore --all-targets -- -D warnings",
        "cargo test -- --nocapture",
        "npm test -w shop -- --coverage",
        "npm run lint",
    ] {
        assert!(run(&repo, &[], &[command]).success().starts_with("ok"));
    }
}

#[test]
fn other_programs_and_shell_syntax_are_refused() {
    let repo = echoing();
    install(&repo, "pytest", r#"touch "$TMPDIR/ran""#);
    for command in [
        "make",
        "./pytest",
        "../bin/pytest",
        "python3 -c pass",
        "go run .",
        "cargo run",
        "npm run deploy",
    ] {
        assert_refused(&repo, command, "is not on the allowlist");
    }
    for command in [
        "npx -p other jest",
        "npx jest@other",
        "A=1 pytest",
        "vendor/bin/../../pytest",
        "cargo +a test",
    ] {
        assert_refused(&repo, command, "git config --global --add codegraph.runAllow");
    }
    assert_refused(&repo, "pytest | make", "needs a shell");
    assert_refused(&repo, "pytest -k 'open", "is not closed");
    assert_refused(&repo, " ", "the command is empty");
    repo.assert_fails(&["run"], 2, "either a command or --changed");
}

#[test]
fn arguments_that_start_other_programs_are_refused() {
    let repo = echoing();
    for command in [
        "pytest -p plugin",
        "pytest -xvpplugin",
        "python3 -m pytest -o addopts=-pplugin",
        "pytest -c other.ini",
        "pytest --pyargs other",
        "pytest @arguments",
        "vitest --poolOptions.forks.execArgv=--import=a",
        "vitest --reporter=data:text/javascript,1",
        "npx jest --global-setup a.js",
        r#"jest --config '{"runner":"a"}'"#,
        "eslint --parser=a",
        "phpunit --boot a.php",
        "php artisan test -d auto_prepend_file=a.php",
        "go test -exec make",
        "go build --toolexec=make",
        "go test -ldflags=-extld=make",
        "cargo test --config a.toml",
        "cargo build -qZunstable-options",
        "cargo clippy -- -C linker=make",
        "npm test --script-sh=make",
        "npm run lint --node-options=a",
        "npm test -- --globalSetup=a.js",
    ] {
        assert_refused(&repo, command, "could make the runner start another program");
    }
    repo.write("../outside/a.py", "");
    std::os::unix::fs::symlink("../outside", repo.path("link")).unwrap();
    let absolute = format!("jest -c{}", repo.path("../outside/a.py").display());
    for command in [
        "pytest ../outside/a.py::b",
        "pytest link",
        "cargo test --manifest-path=../Cargo.toml",
        &absolute,
    ] {
        assert_refused(&repo, command, "leads outside the root");
    }
}

#[test]
fn the_user_widens_the_allowlist() {
    let repo = echoing();
    allow(&repo, "make test");
    allow(&repo, "uv run *");
    allow(&repo, "pytest -p mine");
    for command in ["make test V=1", "uv run pytest -x", "pytest -p mine -x"] {
        run(&repo, &[], &[command]).success();
    }
    assert_refused(&repo, "make install", "is not on the allowlist");
    assert_refused(&repo, "uv run pytest -p other", "is refused");
    assert_refused(&repo, "pytest -p mine -p other", "is refused");
    Outcome::of(
        binary(&repo).env("CODEGRAPH_RUN_ALLOW", "a; make all;").args(["run", "--", "make", "all"]),
    )
    .success();
    repo.write("../system", "[codegraph]\nrunAllow = make lint\n");
    let mut command = binary(&repo);
    command.env_remove("GIT_CONFIG_NOSYSTEM").env("GIT_CONFIG_SYSTEM", repo.path("../system"));
    Outcome::of(command.args(["run", "--", "make", "lint"])).success();
}

#[test]
fn the_repository_cannot_widen_the_allowlist() {
    let repo = echoing();
    allow(&repo, "");
    for file in [".gitconfig", "../elsewhere"] {
        repo.write(file, "[codegraph]\nrunAllow = make\n");
    }
    repo.git(&["config", "codegraph.runAllow", "make"]);
    repo.git(&["config", "include.path", "../../elsewhere"]);
    repo.git(&["config", "extensions.worktreeConfig", "true"]);
    repo.git(&["config", "--worktree", "codegraph.runAllow", "make"]);
    repo.git(&["config", "--global", "include.path", repo.path(".gitconfig").to_str().unwrap()]);
    assert_eq!(repo.git(&["config", "--get-all", "codegraph.runAllow"]).matches("make").count(), 4);
    assert_refused(&repo, "make", "is not on the allowlist");
}

#[test]
fn a_runner_is_found_in_the_project_but_never_through_a_relative_path_entry() {
    let repo = Repo::with(&[("tests/a.php", "")]);
    install(&repo, "pest", "echo impostor");
    let pest = || {
        Outcome::of(binary(&repo).env("PATH", ".:..").args(["-C", "tests", "run", "--", "pest"]))
    };
    assert!(pest().stderr.contains("there is no program `pest`"));
    install(&repo, "vendor/bin/pest", "echo installed");
    assert!(pest().success().ends_with("installed\n"));
    assert!(run(&repo, &[], &["./vendor/bin/pest"]).success().ends_with("installed\n"));
}

/// A runner with a child that ignores signals. Both hold `../alive` open, so that it ends only when they are gone.
fn lingering(last: &str) -> Repo {
    let repo = with_runner(&format!(
        "exec 3>../alive; trap '' INT TERM; sleep 600 & echo started; echo >&3; {last}"
    ));
    Outcome::of(repo.command("mkfifo").arg("../alive")).success();
    repo
}

/// Calls `stop` once the runner has started, and returns when all of its processes are gone.
fn outlive(repo: &Repo, stop: impl FnOnce()) {
    let mut alive = BufReader::new(fs::File::open(repo.path("../alive")).unwrap());
    assert_eq!(alive.read_line(&mut String::new()).unwrap(), 1);
    stop();
    assert_eq!(alive.read_to_end(&mut Vec::new()).unwrap(), 0);
}

#[test]
fn nothing_outlives_a_timeout_or_the_end_of_the_runner() {
    for (last, code, answer) in [
        ("wait", 124, "FAILED: timed out and was killed\nstarted\n"),
        ("exit", 0, "ok: exit 0\nstarted\n"),
    ] {
        let repo = lingering(last);
        std::thread::scope(|scope| {
            scope.spawn(|| outlive(&repo, || ()));
            let outcome =
                run(&repo, &["--timeout", if code == 0 { "300" } else { "3" }], &["pytest"]);
            assert_eq!((outcome.code, steady(&outcome.stdout).as_str()), (Some(code), answer));
        });
    }
}

#[test]
fn nothing_outlives_our_own_death() {
    let repo = lingering("wait");
    let mut process = binary(&repo).args(["run", "--", "pytest"]).spawn().unwrap();
    outlive(&repo, || process.kill().unwrap());
    process.wait().unwrap();
}

#[test]
fn nothing_outlives_a_cancelled_call() {
    let repo = lingering("wait");
    let mut server = binary(&repo);
    let mut server = server
        .args(["serve", "--tools", "workflow"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut send = |mut message: serde_json::Value| {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    };
    let client = json!({ "name": "test", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    send(json!({ "id": 1, "method": "initialize", "params": hello }));
    send(json!({ "method": "notifications/initialized" }));
    let call = json!({ "name": "run_compact", "arguments": { "command": ["pytest"], "timeout_seconds": 9000 } });
    send(json!({ "id": 2, "method": "tools/call", "params": call }));
    outlive(&repo, || {
        send(json!({ "method": "notifications/cancelled", "params": { "requestId": 2 } }))
    });
    assert!(server.try_wait().unwrap().is_none());
    drop(input);
    server.wait().unwrap();
}

#[test]
fn endless_output_is_stopped() {
    let repo = with_runner("exec cat /dev/zero");
    let outcome = run(&repo, &[], &["pytest"]);
    assert!(
        outcome.code == Some(124) && outcome.stdout.starts_with("FAILED: killed for printing"),
        "{outcome:?}"
    );
    assert_eq!(log_of(&outcome.stdout).metadata().unwrap().len(), 128 << 20);
}

#[tokio::test]
async fn the_tool_runs_a_command_that_cannot_read_the_protocol() {
    let repo = with_runner(r#"cat; printf '<%s>' "$@"; exit 1"#);
    let mut server = binary(&repo);
    server.args(["serve", "--tools", "workflow"]);
    let client =
        ().serve(TokioChildProcess::new(tokio::process::Command::from(server)).unwrap())
            .await
            .unwrap();
    for (command, is_error, text) in [
        (json!(["pytest", "-k", "a or b"]), false, "FAILED: exit 1\n<-k><a or b>\n"),
        (json!("pytest -k 'a or b'"), false, "FAILED: exit 1\n<-k><a or b>\n"),
        (json!(["make"]), true, "error: `make` is not on the allowlist\n"),
    ] {
        let arguments = json!({ "command": command }).as_object().unwrap().clone();
        let result = client
            .call_tool(CallToolRequestParams::new("run_compact").with_arguments(arguments))
            .await
            .unwrap();
        let answer = steady(&result.content[0].as_text().unwrap().text);
        assert!(answer.starts_with(text) && result.is_error == Some(is_error), "{answer}");
    }
}
