//! `rename` loses nothing: only the name's bytes change, in all files or in none.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::mcp::{call, connect};
use crate::repo::{BINARY, Repo};

const DEFINITION: (&str, &str) = ("a.py", "def total(): ...\n");

/// One file in each form that users save, with this name in it.
#[cfg(unix)]
fn saved_forms(name: &str) -> Vec<(&'static str, Vec<u8>)> {
    let text = |lead: &str, end: &str| {
        format!("{lead}from a import {name}{end}s = 'café'; {name}(){end}{name}()")
    };
    let wide = |order: fn(u16) -> [u8; 2]| {
        text("\u{feff}", "\r\n").encode_utf16().flat_map(order).collect()
    };
    let latin = |lead| text(lead, "\n").chars().map(|letter| letter as u8).collect();
    let japanese = format!("# coding: shift_jis\nfrom a import {name}\ns = '表示'; {name}()\n");
    vec![
        ("marked.py", text("\u{feff}", "\n").into()),
        ("windows \"ü\".py", text("", "\r\n").into()),
        ("classic.py", text("", "\r").into()),
        ("mixed.py", text("# a\r\n# b\r", "\n").into()),
        ("little.py", wide(u16::to_le_bytes)),
        ("big.py", wide(u16::to_be_bytes)),
        ("declared.py", latin("# coding: latin-1\n")),
        ("guessed.py", latin("# déjà vu\n")),
        ("japanese.py", encoding_rs::SHIFT_JIS.encode(&japanese).0.into()),
        ("secret.py", text("password = 'hunter2-Zx81-QQ7v'\n", "\n").into()),
    ]
}

#[cfg(unix)]
#[test]
fn only_the_bytes_of_the_name_change_in_the_files_and_in_the_patch() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Repo::with(&[DEFINITION]);
    saved_forms("total").iter().for_each(|(path, bytes)| repo.write(path, bytes));
    fs::set_permissions(repo.path("marked.py"), fs::Permissions::from_mode(0o750)).unwrap();
    repo.commit();
    let assert_named = |name| {
        saved_forms(name).iter().for_each(|(path, bytes)| {
            assert_eq!(&fs::read(repo.path(path)).unwrap(), bytes, "{path}")
        });
    };

    let index = fs::read(repo.path(".git/index")).unwrap();
    repo.ok(&["rename", "total", "amount_due"]);
    assert_named("amount_due");
    assert_eq!(fs::read(repo.path(".git/index")).unwrap(), index);
    assert_eq!(repo.path("marked.py").metadata().unwrap().permissions().mode() & 0o777, 0o750);

    let patch = repo.ok(&["rename", "--dry-run", "amount_due", "total"]);
    assert!(!patch.contains("hunter2"), "{patch}");
    repo.write("../patch", patch);
    repo.git(&["apply", "../patch"]);
    assert_named("total");

    repo.assert_fails(&["rename", "total", "сумма"], 2, "cannot hold");
    assert_named("total");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_no_file_changed() {
    let large = format!("from a import total\n{}", "# padding\n".repeat(4000));
    let repo = Repo::with(&[DEFINITION, ("b.py", &large)]);
    repo.index();
    let limited = |trap: &str| {
        let script = format!("{trap} ulimit -c 0; ulimit -f 16; exec \"$0\" rename total amount");
        crate::repo::Outcome::of(repo.command("sh").args(["-c", &script, BINARY]))
    };

    let failed = limited("trap '' XFSZ;");
    assert!(
        failed.stderr.contains("cannot write b.py")
            && failed.stderr.contains("no file was changed"),
        "{failed:#?}"
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    assert_eq!(limited("").code, None);
    assert_eq!(repo.git(&["diff"]), "");
    assert!(repo.ok(&["rename", "total", "amount"]).contains("was cut off, and is undone now"));
    assert_eq!(repo.git(&["status", "--porcelain"]), " M a.py\n M b.py\n");
}

#[test]
fn after_a_kill_midway_the_next_call_says_so_and_uncommitted_work_survives() {
    let paths: Vec<_> = (0..1500).map(|number| format!("b{number:04}.py")).collect();
    let count = |repo: &Repo, text: &str| {
        paths.iter().filter(|path| fs::read_to_string(repo.path(path)).unwrap() == text).count()
    };
    let [old, new] =
        ["total", "amount"].map(|name| format!("from a import {name}\nuncommitted = 1\n"));

    // The kill may come too late.
    let killed = (0..5).find_map(|_| {
        let repo = Repo::with(&[DEFINITION]);
        paths.iter().for_each(|path| repo.write(path, &old));
        let mut process = repo
            .command(BINARY)
            .args(["rename", "total", "amount"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while fs::read_to_string(repo.path("a.py")).unwrap() == DEFINITION.1
            && process.try_wait().unwrap().is_none()
        {}
        process.kill().unwrap();
        process.wait().unwrap();
        (count(&repo, &new) < paths.len()).then_some(repo)
    });
    let repo = killed.expect("one kill in five comes midway");

    assert!(repo.ok(&["refs", "amount"]).contains("the rename of total to amount has not ended"));
    assert!(repo.ok(&["rename", "total", "amount"]).contains("was cut off, and is undone now"));
    assert_eq!(count(&repo, &new), paths.len());
    assert_eq!(fs::read_dir(repo.root()).unwrap().count(), paths.len() + 2);
    assert!(!repo.ok(&["refs", "amount"]).contains("has not ended"));
}

#[tokio::test]
async fn the_tool_writes_and_says_that_it_does() {
    let repo = Repo::with(&[DEFINITION, ("b.py", "from a import total\n")]);
    let client = connect(&repo, &["--tools", "core,workflow"]).await;
    let tools = client.list_all_tools().await.unwrap();
    let hints = tools
        .iter()
        .find(|tool| tool.name == "rename_symbol")
        .unwrap()
        .annotations
        .clone()
        .unwrap();
    assert_eq!(hints.read_only_hint, Some(false));

    let answer =
        call(&client, "rename_symbol", json!({ "symbol": "total", "new_name": "amount" })).await;
    assert!(
        answer
            .unwrap()
            .starts_with("renamed function total to amount: 2 places in 2 files; complete")
    );
    let uses = call(&client, "find_references", json!({ "symbol": "amount" })).await.unwrap();
    assert!(uses.contains("from a import amount"), "{uses}");
}
