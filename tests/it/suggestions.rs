//! A call that an answer suggests works when it is pasted into a shell.

use std::collections::BTreeSet;

use regex::Regex;

use crate::repo::{BINARY, Outcome, Repo};

fn pasted(repo: &Repo, call: &str) -> Outcome {
    Outcome::of(repo.command("sh").args(["-c", &format!(r#""$0" {call}"#), BINARY]))
}

/// The calls that a text suggests and that name `path`.
fn suggested(text: &str, path: &str) -> Vec<String> {
    let calls = Regex::new("`(?:git codegraph )?([a-z]+ [^`]+)`").unwrap();
    let calls = calls
        .captures_iter(text)
        .map(|found| found[1].replace("NAME", "Hub").replace("START END", "1 2"));
    calls.filter(|call| call.contains(path)).collect()
}

fn hub() -> String {
    let methods = (0..60).map(|n| format!("    def m{n}(self):\n        return hub()\n"));
    let heirs =
        (0..60).map(|n| format!("class Heir{n}(Hub):\n    def m0(self):\n        return hub()\n"));
    format!(
        "\n\ndef hub():\n    return 1\nclass Hub:\n{}",
        methods.chain(heirs).collect::<String>()
    )
}

#[test]
fn for_a_path_that_looks_like_an_option_or_a_comment() {
    for path in ["-a.py", "#a.py", "--json/a.py", "#old files/a.py"] {
        let repo = Repo::with(&[(path, &hub())]);
        repo.ok(&["note", "set", &format!("./{path}"), "--text", &"A long note.\n".repeat(80)]);

        let mut text = String::new();
        for call in [
            "edit-context hub --budget 250",
            "edit-context Hub --budget 250",
            "inspect Hub --budget 250",
            "inspect hub --budget 250",
            "show Hub --budget 150",
            &format!("refs './{path}:1'"),
        ] {
            let outcome = pasted(&repo, call);
            text.extend([outcome.stdout, outcome.stderr]);
        }
        let read = serde_json::json!({ "tool_name": "Read", "tool_input": { "file_path": repo.path(path) } });
        repo.write("../payload", read.to_string());
        text += &pasted(&repo, "guard < ../payload").stdout;

        let calls = suggested(&text, path);
        let commands: BTreeSet<_> =
            calls.iter().filter_map(|call| call.split(' ').next()).collect();
        assert_eq!(
            Vec::from_iter(commands),
            ["impls", "lines", "note", "outline", "refs", "show"],
            "{text}"
        );
        for call in calls {
            let outcome = pasted(&repo, &call);
            assert!(
                outcome.code == Some(0) && outcome.stdout.contains(path),
                "{call}: {outcome:#?}"
            );
        }
    }
}

#[test]
fn for_a_name_that_looks_like_an_option() {
    let classes: String =
        (0..14).map(|n| format!("class C{n}\n  def -(other)\n  end\nend\n")).collect();
    let repo = Repo::with(&[("-a.rb", &classes)]);
    let error = repo.run(&["show", "-"]).stderr;

    let candidate = error.lines().nth(1).unwrap().split(' ').nth(1).unwrap();
    assert!(pasted(&repo, &format!("show {candidate}")).success().contains("def -(other)"));
    assert!(pasted(&repo, &suggested(&error, "search")[0]).success().contains("C13"));
}
