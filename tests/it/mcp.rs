//! The server, as a real MCP client sees it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::repo::{BINARY, Repo};

type Client = RunningService<RoleClient, ()>;

fn project() -> Repo {
    Repo::with(&[("a.py", "class A:\n    def f(self): ...\n\n\ndef g(a: A):\n    a.f()\n")])
}

pub async fn connect(repo: &Repo, options: &[&str]) -> Client {
    let mut command = repo.command(BINARY);
    command.arg("serve").args(options);
    ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap()
}

/// The text of the answer, or of the error.
pub async fn call(client: &Client, tool: &'static str, arguments: Value) -> Result<String, String> {
    let request =
        CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
    let result = client.call_tool(request).await.unwrap();
    assert!(result.content.len() == 1 && result.structured_content.is_none());
    let text = result.content[0].as_text().unwrap().text.clone();
    if result.is_error == Some(true) { Err(text) } else { Ok(text) }
}

#[tokio::test]
async fn tools_answer_with_the_text_of_their_commands() {
    let repo = project();
    let client = connect(&repo, &["--tools", "all"]).await;
    for (tool, arguments, command) in [
        ("get_edit_context", json!({ "symbol": "f" }), "edit-context f"),
        ("check_rename_or_delete", json!({ "symbol": "f" }), "check f"),
        ("search_symbols", json!({ "kind": "method" }), "search --kind method"),
        ("outline", json!({ "path": "a.py" }), "outline a.py"),
        ("read_symbol", json!({ "symbols": ["f", "g"] }), "show f g"),
        (
            "get_lines",
            json!({ "path": "a.py", "start_line": 1, "end_line": "2" }),
            "lines a.py 1 2",
        ),
        ("find_references", json!({ "symbol": "f", "budget_tokens": 500 }), "refs f --budget 500"),
        ("get_symbol_impact", json!({ "symbol": "f", "depth": 1 }), "impact f --depth 1"),
        ("inspect_symbol", json!({ "symbol": "f" }), "inspect f"),
        ("find_implementations", json!({ "symbol": "A" }), "impls A"),
        ("find_flow", json!({ "from": "g", "to": "f" }), "flow g f"),
        ("ask", json!({ "question": "class", "mode": "index" }), "ask class --mode index"),
        (
            "search_text",
            json!({ "pattern": "A.F", "ignore_case": true, "globs": "*.py" }),
            "grep -i A.F -g *.py",
        ),
        ("analyze_changes", json!({}), "changes"),
        ("symbol_history", json!({ "symbol": "f", "at": "HEAD" }), "log f --at HEAD"),
        ("find_conflicts", json!({ "ours": "HEAD", "theirs": "main" }), "conflicts HEAD main"),
        ("index_project", json!({}), "index"),
        ("index_status", json!({}), "status"),
    ] {
        let answer = call(&client, tool, arguments).await.unwrap();
        assert_eq!(answer, repo.run(&command.split(' ').collect::<Vec<_>>()).stdout, "{tool}");
    }
}

#[tokio::test]
async fn only_the_core_set_is_offered_by_default() {
    let repo = project();
    let client = connect(&repo, &[]).await;
    let tools = client.list_all_tools().await.unwrap();
    let offers = |name| tools.iter().any(|tool| tool.name == name);
    assert!(offers("get_edit_context") && !offers("index_project"));
    assert!(client.call_tool(CallToolRequestParams::new("index_project")).await.is_err());
}

#[cfg_attr(windows, ignore = "it makes a symlink")]
#[tokio::test]
async fn bad_arguments_are_explained_and_the_server_lives_on() {
    let repo = project();
    repo.write("../outside.txt", "private\n");
    assert!(repo.command("ln").args(["-s", "../outside.txt", "link"]).status().unwrap().success());
    let client = connect(&repo, &[]).await;
    for (tool, arguments, cause) in [
        ("get_edit_context", json!({}), "`symbol` is missing"),
        ("get_edit_context", json!({ "symbol": "f", "depth": 1 }), "unknown argument `depth`"),
        ("get_edit_context", json!({ "symbol": "f", "budget_tokens": 0 }), "a whole number from 1"),
        ("get_edit_context", json!({ "symbol": "nothing" }), "no symbol matches"),
        ("get_edit_context", json!({ "symbol": "f", "project_path": ".." }), "outside"),
        ("get_lines", json!({ "path": "a.py", "start_line": 3, "end_line": 1 }), "reversed"),
        ("outline", json!({ "path": "../home" }), "outside the root"),
        ("search_text", json!({ "pattern": "f(" }), "unclosed group"),
        (
            "get_lines",
            json!({ "path": "link", "start_line": 1, "end_line": 1 }),
            "outside the root",
        ),
    ] {
        let error = call(&client, tool, arguments).await.unwrap_err();
        assert!(error.contains(cause) && error.contains("error: "), "{error}");
    }
    repo.write("b.py", "def saved_just_now(): ...\n");
    assert!(
        call(&client, "search_symbols", json!({ "query": "saved" }))
            .await
            .unwrap()
            .contains("b.py:1-1")
    );
}

#[tokio::test]
async fn the_core_definitions_are_short() {
    let tools = connect(&project(), &[]).await.list_all_tools().await.unwrap();
    let tokens = tiktoken_rs::cl100k_base_singleton()
        .count_ordinary(&serde_json::to_string(&tools).unwrap());
    assert!(tokens <= 2000, "{tokens} tokens");
}

#[tokio::test]
async fn several_roots_are_served_and_nothing_else() {
    let (first, second, other) =
        (project(), Repo::with(&[("sub/b.py", "def only_here(): ...\n")]), project());
    let [first_root, second_root, other_root] =
        [&first, &second, &other].map(|repo| repo.root().to_str().unwrap());
    let client = connect(&other, &["--root", first_root, "--root", second_root]).await;
    let search =
        async |project| call(&client, "search_symbols", json!({ "project_path": project })).await;
    assert!(search(Value::Null).await.unwrap().contains("A.f"));
    assert!(search(second_root.into()).await.unwrap().contains("only_here"));
    assert!(search(other_root.into()).await.unwrap_err().contains("outside the served roots"));
    assert!(call(&client, "outline", json!({ "path": other.path("a.py") })).await.is_err());
    second.assert_fails(&["serve", "--root", "sub"], 2, "only a part of the repository");
}

#[tokio::test]
async fn servers_on_one_repository_all_see_each_edit() {
    let repo = project();
    let clients = [connect(&repo, &[]).await, connect(&repo, &[]).await, connect(&repo, &[]).await];
    for round in 0..20 {
        repo.write("b.py", format!("def round_{round:02}(): ...\n"));
        if round % 5 == 0 {
            repo.commit();
        }
        let ask = |client| call(client, "ask", json!({ "question": "round" }));
        let answers = tokio::join!(ask(&clients[0]), ask(&clients[1]), ask(&clients[2]));
        assert!(
            <[_; 3]>::from(answers)
                .iter()
                .all(|answer| answer.as_ref().unwrap().contains(&format!("round_{round:02}")))
        );
    }
    repo.assert_sound(&[]);
}

/// Speaks the protocol by hand, to see what a client library would hide.
struct Wire {
    server: Child,
    messages: Lines<BufReader<ChildStdout>>,
}

impl Wire {
    fn open(repo: &Repo) -> Self {
        Self::with_capabilities(repo, json!({}))
    }

    fn with_capabilities(repo: &Repo, capabilities: Value) -> Self {
        let mut server = repo
            .command(BINARY)
            .args(["serve", "--tools", "core,workflow"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut wire =
            Self { messages: BufReader::new(server.stdout.take().unwrap()).lines(), server };
        let client = json!({ "name": "test", "version": "1" });
        wire.send(
            Some(1),
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client }),
        );
        assert_eq!(wire.receive().unwrap()["result"]["serverInfo"]["name"], "git-codegraph");
        wire.send(None, "notifications/initialized", json!({}));
        wire
    }

    fn send(&mut self, id: Option<u32>, method: &str, parameters: Value) {
        let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": parameters });
        id.into_iter().for_each(|id| message["id"] = id.into());
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Option<Value> {
        self.messages.next().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    /// Asserts that the server ends, and has nothing more to say.
    fn close(mut self) {
        drop(self.server.stdin.take());
        assert_eq!(self.receive(), None);
        assert!(self.server.wait().unwrap().success());
    }
}

/// Git's index is a pipe that nobody writes to, so the first build cannot end.
#[cfg(unix)]
#[test]
fn the_handshake_and_a_cancellation_do_not_wait_for_the_index() {
    let repo = project();
    repo.write(".gitignore", "a.py\n");
    std::fs::remove_file(repo.path(".git/index")).unwrap();
    assert!(repo.command("mkfifo").arg(".git/index").status().unwrap().success());
    let mut wire = Wire::open(&repo);
    wire.send(Some(2), "tools/call", json!({ "name": "search_symbols" }));
    wire.send(None, "notifications/cancelled", json!({ "requestId": 2 }));
    wire.send(Some(3), "ping", json!({}));
    assert_eq!(wire.receive().unwrap()["id"], 3);
    assert_eq!(repo.git(&["for-each-ref", "refs/codegraph"]), "");
    wire.close();
}

#[test]
fn a_call_that_waits_for_the_index_reports_progress() {
    let repo = Repo::empty();
    (0..300).for_each(|n| {
        repo.write(
            &format!("m{n}.py"),
            format!("def f{n}(a):\n{}", "    a = g(a, [1, 2])\n".repeat(300)),
        )
    });
    let mut wire = Wire::open(&repo);
    wire.send(
        Some(2),
        "tools/call",
        json!({ "name": "search_symbols", "_meta": { "progressToken": "t" } }),
    );
    let notes = std::iter::from_fn(|| wire.receive()).take_while(|message| message["id"] != 2);
    let done: Vec<_> = notes.map(|note| note["params"]["progress"].as_f64().unwrap()).collect();
    assert!(!done.is_empty() && done.is_sorted_by(|a, b| a < b), "{done:?}");
    wire.close();
}

#[cfg(unix)]
#[test]
fn a_long_run_reports_progress() {
    let repo = project();
    repo.write("../home/.gitconfig", "[codegraph]\nrunAllow = sleep 5\n");
    let mut wire = Wire::open(&repo);
    let call = json!({ "name": "run_compact", "arguments": { "command": ["sleep", "5"] }, "_meta": { "progressToken": "t" } });
    wire.send(Some(2), "tools/call", call);

    let notes = std::iter::from_fn(|| wire.receive()).take_while(|message| message["id"] != 2);
    let beats =
        notes.filter(|note| note["params"]["message"].as_str().unwrap().starts_with("Running"));
    let counts: Vec<_> = beats.map(|note| note["params"]["progress"].as_f64().unwrap()).collect();
    assert!(counts.len() >= 2 && counts.is_sorted_by(|a, b| a < b), "{counts:?}");
    wire.close();
}

#[test]
fn a_request_over_a_limit_is_refused_and_the_server_lives_on() {
    let repo = project();
    let mut wire = Wire::open(&repo);
    let mut search = |id: u32, query: String| {
        let call = json!({ "name": "search_symbols", "arguments": { "query": query } });
        let message = json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": call });
        writeln!(wire.server.stdin.as_mut().unwrap(), "{message}").unwrap();
        wire.receive().filter(|reply| reply["id"] == id).unwrap()
    };
    assert_eq!(search(2, "x".repeat(16 << 20))["error"]["code"], -32600);
    assert!(
        search(3, "x".repeat(513 << 10))
            .to_string()
            .contains("`query` is over the limit of 512 KiB")
    );
    assert!(search(4, "g".to_owned()).to_string().contains("a.py:5-6"));
    wire.close();
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_calls_at_once_are_answered_by_a_few_threads() {
    let repo = project();
    let mut wire = Wire::open(&repo);
    let threads = format!("/proc/{}/task", wire.server.id());

    let call = json!({ "name": "search_symbols", "arguments": { "query": "a" } });
    let requests = (2..1002).map(|id| {
        format!(
            "{}\n",
            json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": call })
        )
    });
    wire.server.stdin.as_mut().unwrap().write_all(requests.collect::<String>().as_bytes()).unwrap();

    let most = (0..1000).map(|_| {
        assert_eq!(wire.receive().unwrap()["result"]["isError"], false);
        std::fs::read_dir(&threads).unwrap().count()
    });
    let (most, cores) = (most.max().unwrap(), std::thread::available_parallelism().unwrap().get());
    assert!(most <= 24 + cores, "{most}");
    wire.close();
}

#[test]
fn the_hooks_and_an_idle_server_derive_the_words_that_a_question_needs() {
    let repo = crate::repo::project(70);
    repo.index();
    assert_eq!(repo.cache_files("words").len(), 0);

    repo.ok(&["watch", "--once"]);
    let prepared = repo.cache_files("words");
    repo.run(&["ask", "function"]);
    assert_eq!((prepared.len(), &prepared), (2, &repo.cache_files("words")));

    repo.delete_cache();
    let wire = Wire::open(&repo);
    let is_prepared = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        repo.cache_files("words").len() == prepared.len()
    });
    assert!(is_prepared);
    wire.close();
}

#[test]
fn a_folder_that_the_client_offers_is_served_while_it_does() {
    let (repo, added) = (project(), Repo::with(&[("sub/b.py", "def only_here(): ...\n")]));
    let mut wire = Wire::with_capabilities(&repo, json!({ "roots": {} }));

    let mut finds = |offered: &std::path::Path| {
        let arguments = json!({ "project_path": added.path("sub") });
        wire.send(
            Some(2),
            "tools/call",
            json!({ "name": "search_symbols", "arguments": arguments }),
        );
        let request = wire.receive().unwrap();
        assert_eq!(request["method"], "roots/list");

        let path = offered.to_str().unwrap().replace('\\', "/").replace('o', "%6F");
        let roots =
            json!({ "roots": [{ "uri": format!("file:///{}", path.trim_start_matches('/')) }] });
        let reply = json!({ "jsonrpc": "2.0", "id": request["id"], "result": roots });
        writeln!(wire.server.stdin.as_mut().unwrap(), "{reply}").unwrap();
        wire.receive().unwrap().to_string().contains("only_here")
    };
    assert_eq!(
        [added.root(), &added.path("sub"), repo.root()].map(&mut finds),
        [true, false, false]
    );

    repo.write(".consurg.yaml", "version: 1\nactive: true\nexplorer: true\nworking_set: [a.py]\n");
    assert!(!finds(added.root()));
    wire.close();
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_outlives_segments_that_were_cut_short_and_then_deleted() {
    let repo = crate::repo::project(30);
    let client = connect(&repo, &[]).await;
    let find = async |name: &str| {
        repo.write("new.py", crate::repo::function(name));
        call(&client, "search_symbols", json!({ "query": name }))
            .await
            .unwrap()
            .contains("1 symbol")
    };
    assert!(find("first").await && find("second").await);

    for path in repo.cache_files("segment") {
        std::fs::write(&path, "").and_then(|()| std::fs::remove_file(path)).unwrap();
    }
    assert!(find("third").await);
}

#[tokio::test]
async fn a_file_over_the_size_limit_is_searched_as_it_is_now() {
    let repo = Repo::with(&[("a.py", "def moor(): ...\ndef berth(): ...\n")]);
    let client = connect(&repo, &[]).await;

    for (spelled, absent) in [("moor", "berth"), ("berth", "moor")] {
        repo.write("huge.py", format!("{}{spelled}()\n", format!("{:1023}\n", "#").repeat(9000)));
        // The server remembers nothing of a file that has only just changed.
        std::thread::sleep(std::time::Duration::from_millis(100));

        for name in [absent, absent, spelled, absent] {
            let answer = call(&client, "find_references", json!({ "symbol": name })).await.unwrap();
            assert_eq!(answer.contains("huge.py\n9001"), name == spelled, "{answer}");
        }
    }
}
