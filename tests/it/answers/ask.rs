//! `ask`.

use expect_test::expect;

use super::transcript;
use crate::repo::Repo;

fn service() -> Repo {
    Repo::with(&[
        ("app/files.py", "def remove_dir(path):\n    ...\n\n\ndef read_config(path):\n    ...\n"),
        (
            "app/billing.py",
            "# Works out what the customer owes.\ndef settle(order):\n    ...\n\n\ndef 计算总价():\n    ...\n",
        ),
        ("app/net.py", "def backoff(attempt):\n    ...\n\n\ndef fetch_page(url):\n    ...\n"),
        ("app/pool.py", "def drain(workers):\n    ...\n\n\ndef lease(workers):\n    ...\n"),
        (
            "tests/test_pool.py",
            "from app.pool import lease\n\n\ndef test_starved_workers():\n    lease(1)\n",
        ),
        ("run.py", "import sys\n\nprint('starting the nightly export', sys.argv)\n"),
    ])
}

#[track_caller]
fn best(repo: &Repo, question: &str) -> String {
    repo.json(&["ask", question])["symbols"][0]["selector"].as_str().unwrap().to_owned()
}

#[test]
fn names_comments_synonyms_and_tests_lead_to_the_symbol() {
    let repo = service();
    assert_eq!(best(&repo, "where are configs read?"), "app/files.py::read_config");
    assert_eq!(best(&repo, "what do customers owe"), "app/billing.py::settle");
    assert_eq!(best(&repo, "get rid of a folder"), "app/files.py::remove_dir");
    assert_eq!(best(&repo, "fetchpage"), "app/net.py::fetch_page");
    assert_eq!(best(&repo, "总价在哪里"), "app/billing.py::计算总价");
    assert_eq!(best(&repo, "the nightly export"), "run.py:1-3");
    assert_eq!(best(&repo, "page"), "app/net.py::fetch_page");
    let symbols = repo.json(&["ask", "starved workers", "--path", "app"]);
    assert_eq!(symbols["symbols"][0]["name"], "lease");
    expect![[r#"
        $ ask owes
        the best 1 of 1 symbol, by words alone
        app/billing.py:2-3 def settle(order)
        $ ask owes --mode index
        the best 1 of 1 symbol, by words alone
        app/billing.py:2-3 function settle
        $ ask zebra
        no symbol has a word of the question; `grep` searches the other files too
        [exit 1]
        $ ask ?
        error: the question has no word
        hint: say what the code does; `grep` finds other text
        [exit 2]
    "#]]
    .assert_eq(&transcript(&repo, &["ask owes", "ask owes --mode index", "ask zebra", "ask ?"]));
}

#[test]
fn the_words_follow_edits_and_survive_damage() {
    let repo = service();
    let answer = |repo: &Repo| repo.ok(&["ask", "read the page of the customer's invoice"]);
    for round in 0..24 {
        repo.write(
            &format!("app/new{}.py", round % 3),
            format!("def invoice_{round}(page):\n    ...\n"),
        );
        assert!(answer(&repo).contains(&format!("invoice_{round}(")));
    }
    assert!(repo.cache_files("words").len() <= 12);
    repo.commit();
    let fresh = answer(&repo.cloned(&[]));
    assert_eq!(answer(&repo), fresh);
    for damage in [|bytes: &mut Vec<u8>| bytes[1] ^= 1, |bytes: &mut Vec<u8>| bytes.truncate(9)] {
        for path in repo.cache_files("words") {
            let mut bytes = std::fs::read(&path).unwrap();
            damage(&mut bytes);
            std::fs::write(path, bytes).unwrap();
        }
        assert_eq!(answer(&repo), fresh);
    }
}
