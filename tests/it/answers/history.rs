//! `--at`, `--since` and `log`.

use expect_test::expect;

use super::{CART, CHECKOUT, TAX, shop, transcript};
use crate::repo::Repo;

#[test]
fn every_query_answers_at_a_commit_as_its_checkout_would() {
    let repo = shop();
    repo.write("notes.md", "Call total for the price.\n");
    let commit = repo.commit();
    let commands = [
        "edit-context Cart.total",
        "check Cart.total",
        "search total",
        "ask price",
        "outline shop",
        "outline shop/cart.py",
        "show shop/tax.py::rate",
        "lines notes.md 1 9",
        "grep total",
        "refs Cart.total",
        "impact rate",
        "inspect Cart",
        "impls Cart",
        "flow main rate",
        "log rate",
        "export edges",
    ];
    let answers = |repo: &Repo, options: &[&str]| {
        commands.map(|command| {
            repo.run(&[&command.split(' ').collect::<Vec<_>>(), options].concat()).stdout
        })
    };
    let checked_out = answers(&repo, &[]);
    assert!(checked_out.iter().all(|answer| !answer.is_empty()));
    repo.git(&["rm", "-qr", "shop", "notes.md"]);
    repo.commit();
    repo.write("shop/cart.py", "def total(): ...\n");
    assert_eq!(answers(&repo, &["--at", "HEAD~"]), checked_out);
    assert_eq!(answers(&repo.cloned(&["--bare"]), &["--at", &commit]), checked_out);
    repo.assert_fails(&["search", "--at", "nowhere"], 2, "names no commit");
    Repo::plain().assert_fails(&["search", "--at", "HEAD"], 2, "not in a git repository");
}

#[test]
fn since_keeps_what_this_branch_changed_down_to_the_symbol() {
    let repo = shop();
    repo.write("notes.md", "total one\n");
    repo.commit();
    repo.git(&["branch", "topic"]);
    repo.write("shop/tax.py", TAX.replace("else 0", "else 0  # total"));
    repo.commit();
    repo.git(&["switch", "-q", "topic"]);
    repo.write("shop/cart.py", CART.replace("return 0", "return 0.0"));
    repo.commit();
    repo.write(
        "shop/checkout.py",
        CHECKOUT.replace("def pay(cart: Cart)", "def pay(cart: Cart, tip=0)"),
    );
    repo.write("notes.md", "total one\ntotal two\n");
    let commands = [
        "search",
        "ask total",
        "outline shop",
        "outline shop/cart.py",
        "grep total",
        "refs Cart.total",
        "search --at HEAD",
    ];
    let commands = commands.map(|command| format!("{command} --since main"));
    expect![[r#"
        $ search --since main
        3 symbols found
        shop/cart.py:23-25 class FreeCart(Cart)
        shop/cart.py:24-25 def FreeCart.total(self, country)
        shop/checkout.py:4-5 def pay(cart: Cart, tip=0)
        $ ask total --since main
        the likeliest 2 of 2 symbols, a guess for the [reasons] given
        shop/cart.py:24-25 method FreeCart.total  [has total]
        24|    def total(self, country):
        25|        return 0.0
        shop/checkout.py:4-5 function pay  [uses Cart.total; has total]
        4|def pay(cart: Cart, tip=0):
        5|    return cart.total("de")
        $ outline shop --since main
        shop/: 2 files, and 0 in subdirectories
        cart.py 25 lines: FreeCart
        checkout.py 13 lines: pay
        $ outline shop/cart.py --since main
        shop/cart.py: 2 symbols in 25 lines
        23-25 class FreeCart(Cart)
         24-25 def total(self, country)
        $ grep total --since main
        3 matching lines in 3 files
        shop/cart.py
         in FreeCart.total 24-25
        24|    def total(self, country):
        shop/checkout.py
         in pay 4-5
        5|    return cart.total("de")
        notes.md
        2|total two
        $ refs Cart.total --since main
        shop/cart.py:11-12 method Cart.total: 1 use, 0 uncertain
        ## Uses
        shop/checkout.py
         in pay
        5|    return cart.total("de")
        $ search --at HEAD --since main
        2 symbols found
        shop/cart.py:23-25 class FreeCart(Cart)
        shop/cart.py:24-25 def FreeCart.total(self, country)
    "#]]
    .assert_eq(&transcript(&repo, &commands.each_ref().map(String::as_str)));
}

#[test]
fn log_follows_a_symbol_through_moves_renames_and_merges() {
    let repo = Repo::empty();
    let commit = |subject: &str, files: &[(&str, &str)]| {
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo.git(&["add", "-A"]);
        repo.git(&["commit", "-qm", subject, "--date", "2020-01-02T12:00:00"]);
    };
    let (padding, last) = ("\n".repeat(9), "def fee(order):\n    base = 2\n    return base\n");
    commit("Add", &[("a.py", "def cost():\n    base = 1\n    return base\n")]);
    commit("Only a neighbour", &[("a.py", "X = 1\ndef cost():\n    base = 1\n    return base\n")]);
    commit(
        "Take the order",
        &[("a.py", "X = 1\ndef cost(order):\n    base = 1\n    return base\n")],
    );
    commit(
        "Split",
        &[("a.py", "X = 1\n"), ("b.py", "def cost(order):\n    base = 1\n    return base\n")],
    );
    commit(
        "Move the file",
        &[
            ("b.py", ""),
            ("c/d.py", &format!("def cost(order):\n    base = 1\n    return base\n{padding}")),
        ],
    );
    repo.git(&["switch", "-qc", "topic"]);
    commit("Raise it", &[("c/d.py", &(last.replace("fee", "cost") + &padding))]);
    repo.git(&["switch", "-q", "main"]);
    commit(
        "Another neighbour",
        &[(
            "c/d.py",
            &format!("def cost(order):\n    base = 1\n    return base\n{padding}Y = 1\n"),
        )],
    );
    repo.git(&["merge", "-q", "--no-edit", "topic"]);
    commit("Rename", &[("c/d.py", last)]);
    repo.write("c/d.py", last.replace('2', "3"));

    let text = transcript(&repo, &["log fee", "log fee --limit 1 --at HEAD"])
        + &transcript(&repo.cloned(&["--depth", "1"]), &["log fee"]);
    let ids = repo.git(&["log", "--format=%h", "--abbrev=10"]);
    expect![[r#"
        $ log fee
        c/d.py:1-3 function fee: 6 commits
        not committed [body]
        ID 2020-01-02 Test: Rename [renamed; was c/d.py::cost]
        ID 2020-01-02 Test: Raise it [body]
        ID 2020-01-02 Test: Move the file [moved; was b.py::cost]
        ID 2020-01-02 Test: Split [moved; was a.py::cost]
        ID 2020-01-02 Test: Take the order [signature]
        ID 2020-01-02 Test: Add [added]
        $ log fee --limit 1 --at HEAD
        c/d.py:1-3 function fee: 1 commit
        ID 2020-01-02 Test: Rename [renamed; was c/d.py::cost]
        more: older commits; raise --limit
        $ log fee
        c/d.py:1-3 function fee: 0 commits
        warning: this clone is shallow, so the history ends early; run `git fetch --unshallow`
    "#]]
    .assert_eq(&ids.lines().fold(text, |text, id| text.replace(id, "ID")));
}
