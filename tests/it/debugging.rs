//! The log, and the hidden command that prints facts and steps.

use expect_test::expect;

use crate::repo::{BINARY, Outcome, Repo};

const CART: &str = "class Cart:\n    def total(self, tax=0):\n        return tax\n";
const PAY: &str = "from cart import Cart\ncart = Cart()\nprint(cart.total('net'))\n";

fn shop() -> Repo {
    Repo::with(&[("cart.py", CART), ("pay.py", PAY)])
}

fn logged(repo: &Repo, filter: &str, arguments: &[&str]) -> Outcome {
    Outcome::of(repo.command(BINARY).env("CODEGRAPH_LOG", filter).args(arguments))
}

#[test]
fn the_log_tells_the_stages_that_the_filter_admits_and_no_name() {
    let (repo, question) = (shop(), ["refs", "total"]);
    let all = logged(&repo, "trace", &question);
    for stage in ["call{command=\"refs\"}", ":scan:", "parse{files=2}", ":store:", ":layout:"] {
        assert!(all.stderr.contains(stage), "no {stage} in {all:#?}");
    }
    assert!(!all.stderr.contains("cart") && !all.stderr.contains("total"), "{all:#?}");

    let silent = logged(&repo, "", &question);
    assert_eq!((&silent.stdout, silent.stderr.as_str()), (&all.stdout, ""));

    let index = logged(&repo, "git_codegraph::index=debug", &question).stderr;
    assert!(index.contains("update:scan:") && !index.contains("layout"), "{index}");

    let misspelt = logged(&repo, "git_codegraph=loud", &question);
    assert!(misspelt.stderr.starts_with("warning: CODEGRAPH_LOG is ignored"), "{misspelt:#?}");
    assert_eq!(misspelt.success(), all.stdout);
}

#[test]
fn debug_prints_the_facts_of_a_file_and_no_help_lists_it() {
    let repo = shop();
    expect![[""]].assert_eq(&(repo.ok(&["debug", "cart.py"]) + &repo.ok(&["debug", "pay.py"])));
    repo.assert_fails(&["debug", "gone.py"], 1, "there is no file");

    for listing in [&["-h"][..], &["manual"], &["completions", "fish"]] {
        assert!(!repo.ok(listing).contains("a file's facts"), "{listing:?}");
    }
}

#[test]
fn debug_prints_the_steps_by_which_a_reference_resolves() {
    let repo = shop();
    let steps = repo.ok(&["debug", "pay.py:3:14"]);
    expect![[""]].assert_eq(&steps);
    assert_eq!(logged(&repo, "trace", &["debug", "pay.py:3:14"]).success(), steps);

    assert!(repo.ok(&["debug", "pay.py:3"]).starts_with("pay.py:3: 3 references\n"));
    repo.assert_fails(&["debug", "cart.py:3"], 1, "there is no reference");
    repo.assert_fails(&["debug", "pay.py:0"], 2, "there is no line 0");
}

#[test]
fn debug_shows_no_secret() {
    let secret = "Xk29fLq8Zr41mWp7";
    let script =
        format!("import db from 'https://admin:{secret}@example.com/db.js'\ndb.open('{secret}')\n");
    let repo = Repo::with(&[("a.js", &script)]);

    for place in ["a.js", "a.js:2"] {
        let text = repo.ok(&["debug", place]) + &repo.ok(&["debug", place, "--json"]);
        assert!(text.contains("db.open(Text)") && !text.contains(secret), "{text}");
    }
}
