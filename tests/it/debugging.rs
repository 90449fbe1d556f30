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
    expect![[r#"
        cart.py: 2 symbols, 0 references
        ## Symbols
        1-3 class Cart; in frame 0; Public
        2-3 method Cart.total(self: ? {RECEIVER}, tax: ? {OPTIONAL}) = Inferred(Operation(Own(1), Text, Symbol(Cart.total))); in frame 1; Public {INFERRED}
        ## Frames
        0 File
        1 Members of Cart; in frame 0
        pay.py: 1 symbol, 5 references
        ## Symbols
        2-2 variable cart = Cart(); in frame 0; Public {INFERRED}
        ## Frames
        0 File
        ## Imports
        1 Cart = Module(cart).Cart; in frame 0; Public
        ## References
        1:18 import Cart = Module(cart).Cart
        2:8 call Cart = Cart()
        3:1 call print = print(cart.total(Instance(Builtin(str))))
        3:7 read cart = cart
        3:12 call total = cart.total(Instance(Builtin(str)))
    "#]].assert_eq(&(repo.ok(&["debug", "cart.py"]) + &repo.ok(&["debug", "pay.py"])));
    repo.assert_fails(&["debug", "gone.py"], 1, "there is no file");

    for listing in [&["-h"][..], &["manual"], &["completions", "fish"]] {
        assert!(!repo.ok(listing).contains("a file's facts"), "{listing:?}");
    }
}

#[test]
fn debug_prints_the_steps_by_which_a_reference_resolves() {
    let repo = shop();
    let steps = repo.ok(&["debug", "pay.py:3:14"]);
    expect![[r#"
        pay.py:3: 1 reference
        ## 3:12 call total = cart.total(Instance(Builtin(str)))
        pay.py: look up cart -> pay.py::cart (exact)
        pay.py: evaluate Module(cart) -> Module(cart.py) (exact)
        pay.py: look up Module(cart).Cart -> cart.py::Cart (exact)
        pay.py: look up Cart -> cart.py::Cart (exact)
        pay.py: evaluate Cart -> Type(Object(cart.py::Cart)) (exact)
        pay.py: evaluate Cart() -> Object(cart.py::Cart) (exact)
        pay.py: evaluate cart -> Object(cart.py::Cart) (scoped)
        pay.py: look up cart.total -> cart.py::Cart.total (scoped)
        => cart.py::Cart.total (scoped)
    "#]]
    .assert_eq(&steps);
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
        assert!(text.contains("db.open(") && !text.contains(secret), "{text}");
    }
}
