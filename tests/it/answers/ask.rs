//! `ask`.

use std::fs::File;

use expect_test::expect;
use serde_json::{Value, json};

use super::transcript;
use crate::mcp::{call, connect};
use crate::repo::{BINARY, Repo};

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
        the likeliest 1 of 1 symbol, a guess for the [reasons] given
        app/billing.py:2-3 function settle  [has owes]
        2|def settle(order):
        3|    ...
        $ ask owes --mode signatures
        the likeliest 1 of 1 symbol, a guess for the [reasons] given
        app/billing.py:2-3 def settle(order)  [has owes]
        $ ask owes --mode index
        the likeliest 1 of 1 symbol, a guess for the [reasons] given
        app/billing.py:2-3 function settle  [has owes]
        $ ask zebra
        no symbol has a word of the question; `grep` searches the other files too
        [exit 1]
        $ ask ?
        error: the question has no word
        hint: say what the code does; `grep` finds other text
        [exit 2]
        $ ask
        error: the question is empty
        hint: give a question, an issue or a stack trace, as the argument or on stdin
        [exit 2]
    "#]]
    .assert_eq(&transcript(
        &repo,
        &[
            "ask owes",
            "ask owes --mode signatures",
            "ask owes --mode index",
            "ask zebra",
            "ask ?",
            "ask",
        ],
    ));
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

fn shop() -> Repo {
    let cart = "from shop.tax import rate_of\n\n\nclass Cart:\n    def total(self, country):\n        return self.net * rate_of(country)\n\n    \
                def clear(self):\n        self.net = 0\n";
    let tax = "def rate_of(country):\n    return RATES[country]\n\n\ndef check(code):\n    \
               raise ValueError(f'the voucher {code} has been used up by now')\n";
    let other = "class Wish:\n    def total(self):\n        return 0\n\n\ndef used_voucher(up):\n    return up.now\n";
    Repo::with(&[("shop/cart.py", cart), ("shop/tax.py", tax), ("shop/wish.py", other)])
}

const TRACE: &str = r#"Traceback (most recent call last):
  File "/usr/lib/python3/json/cart.py", line 9, in clear
    go()
  File "/srv/venv/site-packages/shop/cart.py", line 61, in total
    return self.net * rate_of(country)
  File "C:\app\shop\tax.py", line 40, in rate_of
    return RATES[country]
KeyError: 'xx'
"#;

/// The selectors of the rows that give this reason.
fn listed_for(answer: &Value, reason: &str) -> Vec<String> {
    let rows = answer["symbols"].as_array().unwrap().iter();
    let rows = rows.filter(|row| row["why"].as_str().unwrap().contains(reason));
    let mut selectors: Vec<_> =
        rows.map(|row| row["selector"].as_str().unwrap().to_owned()).collect();
    selectors.sort();
    selectors
}

/// The output and the complaint of a run with this on stdin.
fn piped(repo: &Repo, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    repo.write("../input", input);
    let input = File::open(repo.path("../input")).unwrap();
    let output = repo.command(BINARY).args(arguments).stdin(input).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn frames_are_matched_by_the_end_of_their_path_and_by_their_name() {
    let repo = shop();
    let framed = listed_for(&repo.json(&["ask", TRACE]), "in the stack trace");
    assert_eq!(framed, ["shop/cart.py::Cart.total", "shop/tax.py::rate_of"]);
    assert_eq!(best(&repo, TRACE), "shop/tax.py::rate_of");
}

#[test]
fn the_traces_of_other_runtimes_are_read_alike() {
    let repo = Repo::with(&[
        ("src/main/java/shop/Cart.java", "class Cart {\n  void add() {}\n  void pay() {}\n}\n"),
        ("web/list.js", "function draw() {}\nfunction sort() {}\n"),
        ("store/disk.go", "package store\nfunc Open() {}\nfunc Save() {}\n"),
        ("src/parse.rs", "fn start() {}\nfn finish() {}\n"),
        ("lib/mail.rb", "def queue\nend\ndef deliver\nend\n"),
    ]);
    for (trace, selector) in [
        (
            "java.lang.IllegalStateException: no\n\tat shop.Cart.pay(Cart.java:2)",
            "src/main/java/shop/Cart.java::Cart.pay",
        ),
        ("TypeError: no\n    at sort (/app/web/list.js:1:7)", "web/list.js::sort"),
        (
            "panic: no\nexample.org/m/store.Save(0x1)\n\t/go/m/store/disk.go:88 +0x1d",
            "store/disk.go::Save",
        ),
        ("thread 'main' panicked at src/parse.rs:2:5:\nno", "src/parse.rs::finish"),
        ("It fails\n/app/lib/mail.rb:1:in `deliver'", "lib/mail.rb::deliver"),
    ] {
        assert_eq!(listed_for(&repo.json(&["ask", trace]), "in the stack trace"), [selector]);
    }
}

#[test]
fn names_and_messages_lead_to_their_symbols() {
    let repo = shop();
    let issue = "The sum is wrong\n### Version\nwish 1.2.3\n### What happened?\nWe call `Cart.total` twice.";
    assert_eq!(best(&repo, issue), "shop/cart.py::Cart.total");
    assert!(
        !listed_for(&repo.json(&["ask", issue]), "named")
            .contains(&"shop/wish.py::Wish.total".into())
    );

    let issue = "Cannot pay\nValueError: the voucher 77 has been used up by now";
    assert_eq!(listed_for(&repo.json(&["ask", issue]), "has the message"), ["shop/tax.py::check"]);
}

#[test]
fn a_long_symbol_is_shown_around_its_best_line_and_within_the_budget() {
    let steps = |range: std::ops::Range<u32>| {
        range.map(|at| format!("    step({at})\n")).collect::<String>()
    };
    let source = format!(
        "def run():\n{}    refund(password='Winter2031!')\n{}",
        steps(0..60),
        steps(60..99)
    );
    let repo = Repo::with(&[("job.py", &source)]);

    let answer = repo.ok(&["ask", "refund"]);
    assert!(
        answer.contains("\n1\tdef run():\n54\t") && answer.contains("\n62\t    refund("),
        "{answer}"
    );
    assert!(
        answer.ends_with("more: the rest of 1 long symbol; use `show`\n")
            && !answer.contains("Winter")
    );
    let short = repo.ok(&["ask", "refund", "--budget", "90"]);
    assert!(short.ends_with("cut: the source of 1 symbol; raise --budget\n"), "{short}");
}

#[tokio::test]
async fn a_megabyte_of_log_is_cut_to_its_failure_on_stdin_and_over_mcp() {
    let repo = shop();
    assert_eq!(piped(&repo, &["ask"], TRACE), repo.ok(&["ask", TRACE]));
    assert_eq!(piped(&repo, &["ask", "-"], TRACE), repo.ok(&["ask", TRACE]));
    assert!(piped(&repo, &["ask"], " \n").starts_with("error: the question is empty"));
    assert!(piped(&repo, &["ask"], b"a\0b").starts_with("error: stdin is binary"));
    assert!(
        piped(&repo, &["ask"], vec![b'a'; 17 << 20]).starts_with("error: stdin has over 16 MiB")
    );
    assert!(piped(&repo, &["ask"], "total ".repeat(200_000)).contains("warning: the text is cut"));

    let noise: String =
        (0..15_000).map(|at| format!("2031-01-02 INFO served the wish {at} in time\n")).collect();
    let log = format!("{noise}{TRACE}{noise}");
    let answer = piped(&repo, &["ask"], &log);
    let rows: Vec<_> = answer.lines().collect();
    assert!(
        log.len() > 1 << 20 && rows[1].starts_with("warning: the text is cut to its errors"),
        "{answer}"
    );
    assert!(rows[2].starts_with("shop/tax.py:1-2 function rate_of"), "{answer}");
    assert_eq!(
        call(&connect(&repo, &[]).await, "ask", json!({ "question": log })).await,
        Ok(answer)
    );
}

#[tokio::test]
async fn history_counts_up_to_the_asked_revision_and_not_in_a_shallow_clone() {
    let repo = Repo::with(&[("a.py", "def load(): ...\n"), ("b.py", "def load(): ...\n")]);
    let (question, client) = ("the load flickers", connect(&repo, &[]).await);
    let served = async || call(&client, "ask", json!({ "question": question })).await.unwrap();
    assert!(!served().await.contains("like commit"));

    repo.write("b.py", "def load(): ...\n\n");
    assert!(!served().await.contains("like commit"));
    repo.git(&["commit", "-qam", "Stop the flickering"]);
    let reason = format!("like commit {:.8}", repo.git(&["rev-parse", "HEAD"]));
    assert!(served().await.contains(&reason));
    assert_eq!(best(&repo, question), "b.py::load");
    assert!(!repo.ok(&["ask", question, "--at", "HEAD~"]).contains("like commit"));
    assert!(!repo.cloned(&["--depth", "1"]).ok(&["ask", question]).contains("like commit"));

    // Only a new commit is read, and no text of a message is kept.
    let read = || {
        let run =
            repo.command(BINARY).args(["ask", question]).env("CODEGRAPH_LOG", "debug").output();
        String::from_utf8(run.unwrap().stderr).unwrap()
    };
    assert!(read().contains("commits read=0"));
    repo.commit();
    assert!(read().contains("commits read=1"));
    for path in repo.cache_files("words") {
        assert!(!String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains("flicker"));
    }
}

#[test]
fn no_frame_name_or_commit_leads_beyond_the_scope() {
    let repo = shop();
    repo.write("shop/tax.py", "def rate_of(country): ...\n");
    repo.git(&["commit", "-qam", "Mend the KeyError"]);
    repo.write(".consurg.yaml", "working_set: [shop/cart.py]\n");

    let answer = repo.ok(&["ask", TRACE, "--mode", "index"]);
    assert!(answer.contains("Cart.total  [in the stack trace"), "{answer}");
    assert!(!answer.contains("tax.py") && !answer.contains("like commit"), "{answer}");
}
