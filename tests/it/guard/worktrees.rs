//! An agent that has moved into a worktree is told to name it.

use serde_json::json;

use super::{call, feed, guard, reason, shop};

#[test]
fn a_call_that_would_go_to_the_wrong_worktree_is_denied() {
    let repo = shop();
    repo.git(&["init", "-q", "nested"]);
    let judge = |cwd: &str, project_path: &str| {
        let mut payload =
            call(&repo, "mcp__codegraph__analyze_changes", json!({ "project_path": project_path }));
        payload["cwd"] = json!(repo.path(cwd));
        reason(feed(guard(&repo, &["claude"]).env("CLAUDE_PROJECT_DIR", repo.root()), payload))
    };

    for path in [".claude/worktrees/task", "../linked"] {
        repo.git(&["worktree", "add", "-q", "--detach", path]);
        let (full, inside) = (dunce::canonicalize(repo.path(path)).unwrap(), format!("{path}/src"));
        for (cwd, named) in [(path, ""), (&inside, ""), (path, ".")] {
            let denial = judge(cwd, named).unwrap();
            assert!(
                denial.contains(&format!("project_path set to {},", full.display())),
                "{denial}"
            );
        }
        for named in [path, full.to_str().unwrap(), repo.root().to_str().unwrap()] {
            assert_eq!(judge(path, named), None, "{named}");
        }
    }
    for cwd in [".", "src", "nested", ".."] {
        assert_eq!(judge(cwd, ""), None, "{cwd}");
    }
}
