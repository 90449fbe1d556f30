//! Long files and searches, with no scope.

use super::*;

#[test]
fn a_long_file_is_outlined_with_calls_that_work_and_no_index() {
    let repo = shop();
    let text = assert_denied(
        &repo,
        file(&repo, "Read", "src/long.py"),
        "src/long.py has 302 lines, over the 300",
    );
    assert!(text.contains(
        "`git codegraph show src/long.py::NAME` or `git codegraph lines src/long.py START END`"
    ));
    assert_eq!(assert_denied(&repo, bash(&repo, "cd src && cat long.py"), "step_300"), text);
    assert_passes(&repo, call(&repo, "Grep", json!({ "pattern": "step_300" })));
    assert!(!repo.path(".git/codegraph").exists());
    assert!(text.ends_with(repo.ok(&["outline", "src/long.py"]).trim_end()), "{text}");

    let mut elsewhere = file(&repo, "Read", "src/long.py");
    elsewhere["cwd"] = json!(repo.path(".."));
    let quote = if cfg!(windows) { "'" } else { "" };
    let call = format!("git codegraph -C {quote}{}{quote} show", repo.root().display());
    assert_denied(&repo, elsewhere, &call);
}

#[test]
fn ranges_short_files_and_what_is_no_source_pass() {
    let repo = shop();
    repo.write("edge.py", module(300));
    repo.write("notes.txt", module(400));
    repo.write("package.json", format!("{{{}}}", "\n".repeat(400)));
    for path in ["edge.py", "notes.txt", "package.json", "src"] {
        assert_passes(&repo, file(&repo, "Read", path));
    }
    assert_passes(&repo, call(&repo, "Read", json!({ "file_path": "src/long.py", "limit": 2000 })));
    assert_passes(&repo, call(&repo, "Read", json!({ "file_path": "src/long.py", "offset": 40 })));
    for command in ["head -50 src/long.py", "cat src/long.py | wc -l", "cat src/long.py > copy.py"]
    {
        assert_passes(&repo, bash(&repo, command));
    }
    repo.write("edge.py", module(300) + "last = 1");
    assert_denied(&repo, file(&repo, "Read", "edge.py"), "301 lines");
}

#[test]
fn the_limit_is_a_setting() {
    let repo = shop();
    repo.git(&["config", "codegraph.guardLines", "2"]);
    assert_denied(&repo, file(&repo, "Read", "src/cart.py"), "over the 2 ");
    for limit in ["302", "0"] {
        repo.git(&["config", "codegraph.guardLines", limit]);
        assert_passes(&repo, file(&repo, "Read", "src/long.py"));
    }
    repo.git(&["config", "codegraph.guardLines", "many"]);
    assert_denied(&repo, file(&repo, "Read", "src/long.py"), "`many` is no whole number");
}

#[test]
fn a_denial_fits_what_clients_show() {
    let repo = shop();
    (0..5).for_each(|number| repo.write(&format!("huge{number}.py"), module(6000)));
    for command in ["cat huge0.py", "cat huge*.py"] {
        assert!(
            assert_denied(&repo, bash(&repo, command), "outline huge0.py` has more").len() < 10_000
        );
    }
}

#[test]
fn a_search_for_a_name_is_told_where_it_is_defined_now() {
    let repo = shop();
    let advice = |payload: Value| {
        let reply = feed(&mut guard(&repo, &[]), payload).success();
        let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
        assert!(reply["hookSpecificOutput"]["permissionDecision"].is_null());
        reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
    };
    let total = || call(&repo, "Grep", json!({ "pattern": r"def total\(", "path": "src" }));
    assert_eq!(advice(total()), "");
    repo.index();
    assert_eq!(
        advice(total()),
        "`total` is defined here, and `git codegraph refs total` lists its uses:\nsrc/cart.py:2-3 method Cart.total"
    );
    let unlock = || bash(&repo, r"grep -rn 'unlock\|Cart.total' src | head");
    assert!(advice(unlock()).contains("vault/keys.py:1-2 function unlock\n`Cart.total`"));
    assert_eq!(advice(bash(&repo, "make | grep total")), "");
    assert_eq!(advice(bash(&repo, "rg 'grand total'")), "");
    let after = json!({ "hook_event_name": "AfterTool", "tool_name": "grep_search", "tool_input": { "pattern": "Cart" } });
    assert!(advice(after).ends_with("src/cart.py:1-3 class Cart"));

    repo.write(".consurg.yaml", SCOPE);
    assert!(advice(unlock()).starts_with("`Cart.total`") && !advice(unlock()).contains("vault"));
    repo.write("src/cart.py", "\n\ndef total():\n    pass\n");
    assert!(advice(total()).ends_with("src/cart.py:3-4 function total"));
    std::fs::remove_file(repo.path("src/cart.py")).unwrap();
    assert_eq!(advice(total()), "");
}

#[test]
fn definitions_in_the_product_come_before_those_in_tests_and_vendored_code() {
    let paths = ["views/latest.py", "spec/a.py", "third_party/a.py"];
    let repo = Repo::with(&paths.map(|path| (path, "def price():\n    pass\n")));
    repo.index();

    let reply = feed(&mut guard(&repo, &[]), bash(&repo, "grep -rn price .")).success();
    let rows = paths.map(|path| format!("{path}:1-2 function price"));
    assert!(reply.contains(&rows.join(r"\n")), "{reply}");
}
