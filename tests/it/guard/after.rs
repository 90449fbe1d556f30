//! The hook after an edit and at the end of a turn.

use super::*;

const PAY: &str = "class Cart:\n    def total(self): ...\ndef pay(cart: Cart):\n    cart.total()\n";

fn indexed() -> Repo {
    let repo = Repo::with(&[("pay.py", PAY), ("old.py", PAY)]);
    repo.index();
    repo
}

/// What it prints, which is never an error.
fn hook(repo: &Repo, client: &str, payload: impl ToString) -> String {
    let mut command = repo.command(BINARY);
    let outcome =
        feed(command.env_remove("CLAUDE_PROJECT_DIR").args(["after-edit", client]), payload);
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
    outcome.stdout
}

fn event(repo: &Repo, name: &str) -> Value {
    let mut payload = file(repo, "Edit", "pay.py");
    payload["hook_event_name"] = json!(name);
    payload
}

fn slip(repo: &Repo, path: &str, name: &str) {
    repo.write(path, PAY.replace("cart.total", &format!("cart.{name}")));
}

#[test]
fn a_break_is_told_once_after_the_edit_and_once_at_the_end() {
    let repo = indexed();
    let told = |name| hook(&repo, "claude", event(&repo, name));
    assert_eq!(told("PostToolUse"), "");

    slip(&repo, "pay.py", "totals");
    assert!(told("PostToolUse").contains("totals does not exist"));
    repo.write("pay.py", format!("\n\n{}", PAY.replace("cart.total", "cart.totals")));
    assert_eq!(told("PostToolUse"), "");

    // The session's own commit hides nothing.
    repo.commit();
    let mut again = event(&repo, "Stop");
    again["stop_hook_active"] = json!(true);
    assert_eq!(hook(&repo, "claude", again), "");
    assert!(told("Stop").contains("still leave 1 reference broken"));
    assert_eq!(told("Stop"), "");

    repo.write("pay.py", PAY);
    assert_eq!(told("PostToolUse"), "");
    slip(&repo, "pay.py", "totals");
    assert!(told("PostToolUse").contains("totals"));
}

#[test]
fn what_was_broken_before_the_session_is_not_the_agents() {
    for is_guarded in [true, false] {
        let repo = indexed();
        slip(&repo, "old.py", "inherited");
        if is_guarded {
            feed(&mut guard(&repo, &["claude"]), event(&repo, "PreToolUse")).success();
        }

        slip(&repo, "pay.py", "totals");
        for name in ["PostToolUse", "Stop"] {
            let told = hook(&repo, "claude", event(&repo, name));
            assert!(told.contains("totals") && !told.contains("inherited"), "{told}");
        }
    }
}

#[test]
fn it_is_silent_with_no_index_and_on_any_input() {
    let repo = Repo::with(&[("pay.py", PAY)]);
    slip(&repo, "pay.py", "totals");
    assert_eq!(hook(&repo, "claude", event(&repo, "PostToolUse")), "");
    assert!(!repo.path(".git/codegraph").exists());

    for (client, payload) in
        [("claude", ""), ("claude", "[1"), ("nobody", "{}"), ("gemini", "null")]
    {
        assert_eq!(hook(&repo, client, payload), "");
    }
}

#[test]
fn many_breaks_stay_short_and_a_scope_hides_its_files() {
    let repo = indexed();
    let user = format!("from pay import pay\ndef {SECRET}():\n    pay(None)\n");
    (0..40)
        .for_each(|number| repo.write(&format!("user_{number}.py"), user.replace(SECRET, "use")));
    repo.write("vault.py", user);
    repo.commit();
    repo.write(".consurg.yaml", "working_set: [pay.py, 'user_*.py']\n");

    repo.write("pay.py", PAY.replace("def pay", "def settle"));
    let reply: Value =
        serde_json::from_str(&hook(&repo, "claude", event(&repo, "PostToolUse"))).unwrap();
    let told = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(told.contains("80 references broken") && told.len() < 1000, "{told}");
    assert!(!told.contains("vault") && !told.contains(SECRET), "{told}");
}

#[test]
fn each_client_is_answered_in_its_own_form() {
    let repo = indexed();
    slip(&repo, "pay.py", "totals");
    for (client, after, end) in [
        ("codex", ("PostToolUse", "/hookSpecificOutput/additionalContext"), ("Stop", "/reason")),
        (
            "gemini",
            ("AfterTool", "/hookSpecificOutput/additionalContext"),
            ("AfterAgent", "/reason"),
        ),
        ("cursor", ("postToolUse", "/additional_context"), ("stop", "/followup_message")),
        ("vscode", ("PostToolUse", "/additionalContext"), ("Stop", "/hookSpecificOutput/reason")),
    ] {
        for (name, pointer) in [after, end] {
            let mut payload = event(&repo, name);
            payload["session_id"] = json!(client);
            let reply: Value = serde_json::from_str(&hook(&repo, client, payload)).unwrap();
            assert!(
                reply.pointer(pointer).unwrap().as_str().unwrap().contains("totals"),
                "{reply}"
            );
            assert!(name != after.0 || reply.get("decision").is_none(), "{reply}");
        }
    }
}
