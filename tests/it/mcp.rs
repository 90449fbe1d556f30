//! The server, as a real MCP client sees it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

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

async fn connect(repo: &Repo, options: &[&str]) -> Client {
    let mut command = repo.command(BINARY);
    command.arg("serve").args(options);
    ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap()
}

/// The text of the answer, or of the error.
async fn call(client: &Client, tool: &'static str, arguments: Value) -> Result<String, String> {
    let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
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
        ("get_lines", json!({ "path": "a.py", "start_line": 1, "end_line": "2" }), "lines a.py 1 2"),
        ("find_references", json!({ "symbol": "f", "budget_tokens": 500 }), "refs f --budget 500"),
        ("get_symbol_impact", json!({ "symbol": "f", "depth": 1 }), "impact f --depth 1"),
        ("inspect_symbol", json!({ "symbol": "f" }), "inspect f"),
        ("find_implementations", json!({ "symbol": "A" }), "impls A"),
        ("find_flow", json!({ "from": "g", "to": "f" }), "flow g f"),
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

#[tokio::test]
async fn bad_arguments_are_explained_and_the_server_lives_on() {
    let repo = project();
    let client = connect(&repo, &[]).await;
    for (tool, arguments, cause) in [
        ("get_edit_context", json!({}), "`symbol` is missing"),
        ("get_edit_context", json!({ "symbol": "f", "depth": 1 }), "unknown argument `depth`"),
        ("get_edit_context", json!({ "symbol": "f", "budget_tokens": 0 }), "a whole number from 1"),
        ("get_edit_context", json!({ "symbol": "nothing" }), "no symbol matches"),
        ("get_edit_context", json!({ "symbol": "f", "project_path": ".." }), "outside"),
        ("get_lines", json!({ "path": "a.py", "start_line": 3, "end_line": 1 }), "reversed"),
        ("outline", json!({ "path": "../home" }), "outside the root"),
    ] {
        let error = call(&client, tool, arguments).await.unwrap_err();
        assert!(error.contains(cause) && error.contains("error: "), "{error}");
    }
    repo.write("b.py", "def saved_just_now(): ...\n");
    assert!(call(&client, "search_symbols", json!({ "query": "saved" })).await.unwrap().contains("b.py:1-1"));
}

/// Git's index is a pipe that nobody writes to, so the first build cannot end.
#[cfg(unix)]
#[test]
fn the_handshake_does_not_wait_for_the_index_and_closing_stdin_ends_the_server() {
    let repo = project();
    repo.write(".gitignore", "a.py\n");
    std::fs::remove_file(repo.path(".git/index")).unwrap();
    assert!(repo.command("mkfifo").arg(".git/index").status().unwrap().success());
    let mut server = repo.command(BINARY).arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut stdout) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let parameters = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    writeln!(stdin, "{}", json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": parameters })).unwrap();
    let reply: Value = serde_json::from_str(&stdout.next().unwrap().unwrap()).unwrap();
    assert_eq!(reply["result"]["serverInfo"]["name"], "git-codegraph");
    assert_eq!(repo.git(&["for-each-ref", "refs/codegraph"]), "");
    drop(stdin);
    assert!(stdout.next().is_none());
    assert!(server.wait().unwrap().success());
}
