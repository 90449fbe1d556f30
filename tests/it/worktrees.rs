//! A server answers for every worktree of its repository, and never for the wrong one in silence.

use serde_json::{Value, json};

use crate::mcp::{call, connect};
use crate::repo::{Repo, function};

const WARNING: &str = "if you work in another, pass its full path as project_path";

fn project() -> Repo {
    Repo::with(&[("src/a.py", &function("shared")), ("vault/keys.py", &function("unlock"))])
}

/// Returns its full path. It has a function `only_there`.
fn add_worktree(repo: &Repo, path: &str) -> Value {
    repo.git(&["worktree", "add", "-q", "--detach", path]);
    repo.write(&format!("{path}/src/b.py"), function("only_there"));
    json!(dunce::canonicalize(repo.path(path)).unwrap())
}

#[tokio::test]
async fn any_worktree_is_served_for_as_long_as_it_is_one() {
    let repo = project();
    let client = connect(&repo, &[]).await;
    let search = async |project: &Value| {
        call(&client, "search_symbols", json!({ "project_path": project })).await
    };

    for path in ["../linked", ".claude/worktrees/task", "../linked"] {
        let full = add_worktree(&repo, path);
        for named in [&full, &json!(path), &json!(format!("{path}/src"))] {
            let answer = search(named).await.unwrap();
            assert!(
                answer.contains("only_there") && !answer.contains("warning"),
                "{named}: {answer}"
            );
        }

        repo.write(&format!("{path}/src/b.py"), function("edited"));
        let changes =
            call(&client, "analyze_changes", json!({ "project_path": full })).await.unwrap();
        assert!(changes.contains("edited"), "{changes}");

        repo.git(&["worktree", "remove", "--force", path]);
        assert!(search(&full).await.unwrap_err().contains("outside the served roots"));
    }
}

#[tokio::test]
async fn a_server_in_a_linked_worktree_reaches_the_main_one_and_nothing_else() {
    let repo = project();
    let (linked, stale) =
        (add_worktree(&repo, ".claude/worktrees/task"), add_worktree(&repo, "../stale"));
    std::fs::remove_file(repo.path("../stale/.git")).unwrap();
    let client = connect(&repo, &["--root", linked.as_str().unwrap()]).await;
    let search = async |project: Value| {
        call(&client, "search_symbols", json!({ "project_path": project })).await
    };

    let main = search(json!(repo.root())).await.unwrap();
    assert!(main.contains("shared") && !main.contains("only_there"), "{main}");
    assert!(search(json!("src")).await.unwrap().contains("only_there"));
    for refused in [stale, json!(repo.path(".git")), json!(repo.path(".."))] {
        assert!(search(refused).await.unwrap_err().contains("outside the served roots"));
    }
}

#[tokio::test]
async fn an_answer_says_which_worktree_it_is_for_unless_the_call_did() {
    let repo = project();
    let client = connect(&repo, &["--tools", "all"]).await;
    let calls = [
        ("analyze_changes", json!({})),
        ("get_architecture_map", json!({})),
        ("index_status", json!({})),
        ("get_edit_context", json!({ "symbol": "shared", "project_path": "." })),
        ("get_edit_context", json!({ "symbol": "only_there" })),
        ("get_lines", json!({ "path": "src/a.py", "start_line": 1, "end_line": 1 })),
    ];
    let warnings = async |tool, arguments| {
        call(&client, tool, arguments).await.unwrap_or_else(|error| error).matches(WARNING).count()
    };
    for (tool, arguments) in calls.clone() {
        assert_eq!(warnings(tool, arguments).await, 0, "{tool}");
    }

    add_worktree(&repo, "../linked");
    for (tool, mut arguments) in calls {
        assert_eq!(warnings(tool, arguments.clone()).await, 1, "{tool}");
        arguments["project_path"] = json!(repo.root());
        assert_eq!(warnings(tool, arguments).await, 0, "{tool}");
    }
}

#[tokio::test]
async fn a_scope_holds_for_the_same_paths_in_each_worktree() {
    for path in ["../linked", ".claude/worktrees/task"] {
        let repo = project();
        let arguments = json!({ "project_path": add_worktree(&repo, path) });
        let client = connect(&repo, &[]).await;
        let shown = async || {
            let answer = call(&client, "search_symbols", arguments.clone()).await.unwrap();
            ["shared", "only_there", "unlock"].map(|name| answer.contains(name))
        };

        repo.write(".consurg.yaml", "version: 1\nworking_set: ['src/*.py']\n");
        assert_eq!(shown().await, [true, true, false], "{path}");

        repo.write(
            &format!("{path}/.consurg.yaml"),
            "version: 1\nworking_set: [src/b.py, vault]\n",
        );
        assert_eq!(shown().await, [false, true, false], "{path}");

        std::fs::remove_file(repo.path(".consurg.yaml")).unwrap();
        assert_eq!(shown().await, [false, true, true], "{path}");
    }
}
