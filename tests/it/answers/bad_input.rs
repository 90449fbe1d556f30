//! Each mistake gets a message that names the cause and the next step.

use expect_test::expect;

use super::{shop, transcript};
use crate::repo::Repo;

#[test]
fn selectors_that_name_none_or_several() {
    let commands = [
        "edit-context total",
        "refs Cart.totl",
        "check GiftCart.subtotal",
        "impact subtoatl",
        "inspect shop/cart.py",
        "show shop/none.py::f",
        "impls shop/cart.py:2",
        "flow pay pay",
    ];
    expect![[r#"
        $ edit-context total
        error: `total` names 3 symbols; pick one
        hint: shop/cart.py::Cart.total (method)
        hint: shop/cart.py::GiftCart.total (method)
        hint: shop/cart.py::FreeCart.total (method)
        [exit 2]
        $ refs Cart.totl
        error: no symbol matches `Cart.totl`
        hint: did you mean Cart.total?
        [exit 1]
        $ check GiftCart.subtotal
        error: no symbol matches `GiftCart.subtotal`
        hint: GiftCart inherits it: shop/cart.py::Cart.subtotal
        [exit 1]
        $ impact subtoatl
        error: no symbol matches `subtoatl`
        hint: did you mean subtotal?
        [exit 1]
        $ inspect shop/cart.py
        error: no symbol matches `shop/cart.py`
        hint: that is a file; see `outline shop/cart.py`
        [exit 1]
        $ show shop/none.py::f
        error: there is no file or directory shop/none.py
        [exit 1]
        $ impls shop/cart.py:2
        error: no symbol matches `shop/cart.py:2`
        hint: no definition spans that place; see `outline shop/cart.py`
        [exit 1]
        $ flow pay pay
        error: both selectors name the same symbol
        hint: `impact` lists what it calls and what calls it
        [exit 2]
    "#]]
    .assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn ranges_and_budgets() {
    let commands = [
        "lines shop/tax.py 5 2",
        "lines shop/tax.py 50 60",
        "lines shop 1 2",
        "impact shop/tax.py:9-3",
        "impact shop/tax.py:50-60",
        "refs rate --budget 0",
        "refs rate --budget 3",
    ];
    expect![[r#"
        $ lines shop/tax.py 5 2
        error: the range 5-2 is reversed
        hint: give the first line, then the last
        [exit 2]
        $ lines shop/tax.py 50 60
        error: shop/tax.py has no line 50
        hint: it ends at line 6
        [exit 2]
        $ lines shop 1 2
        error: shop is a directory
        hint: `outline` lists its files
        [exit 2]
        $ impact shop/tax.py:9-3
        error: the range 9-3 is reversed
        hint: give the first line, then the last
        [exit 2]
        $ impact shop/tax.py:50-60
        error: shop/tax.py has no line 50
        hint: it ends at line 6
        [exit 2]
        $ refs rate --budget 0
        error: invalid value '0' for '--budget <TOKENS>': it must be a whole number from 1

        For more information, try '--help'.
        [exit 2]
        $ refs rate --budget 3
        error: a budget of 3 is too small for even the totals of this answer
        hint: give it at least 31 tokens
        [exit 2]
    "#]]
    .assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn an_empty_repository() {
    expect![[r#"
        $ index
        0 files: there are no source files in a supported language here
        $ edit-context f
        error: there are no source files in a supported language here
        hint: check the directory, .gitignore and .codegraphignore
        [exit 1]
        $ search
        error: there are no source files in a supported language here
        hint: check the directory, .gitignore and .codegraphignore
        [exit 1]
        $ outline
        error: there are no source files in a supported language here
        hint: check the directory, .gitignore and .codegraphignore
        [exit 1]
    "#]]
    .assert_eq(&transcript(&Repo::empty(), &["index", "edit-context f", "search", "outline"]));
}

#[test]
fn status_lists_what_was_skipped_and_why() {
    let repo = Repo::with(&[("binary.py", "\0\0"), ("good.py", "def f(): ...\n")]);
    repo.write("latin.py", b"x = '\xe9'\n");
    repo.write("huge.py", "x = 1\n".repeat(1_500_000));
    let status = repo.ok(&["status"]);
    expect![[r#"
        binary.py is binary, so it is skipped
        huge.py is over the size limit, so it is skipped
        latin.py is not UTF-8, so its encoding is told from its bytes (line 1)
    "#]]
    .assert_eq(status.split_once("## Problems\n").unwrap().1);
    assert_eq!(repo.run(&["lines", "binary.py", "1", "1"]).stderr, "error: binary.py is binary\n");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_is_read() {
    let repo = shop();
    let outside = repo.root().parent().unwrap().join("outside.py");
    std::fs::write(&outside, "def rate(): return 'private'\n").unwrap();
    std::os::unix::fs::symlink(&outside, repo.path("link.py")).unwrap();
    for path in ["../outside.py", "link.py", outside.to_str().unwrap()] {
        let (symbol, range) = (format!("{path}::rate"), format!("{path}:1-1"));
        for command in [
            &["lines", path, "1", "1"][..],
            &["outline", path],
            &["show", &symbol],
            &["impact", &range],
            &["search", "--path", path],
        ] {
            let outcome = repo.run(command);
            assert!(
                outcome.code == Some(2) && outcome.stderr.contains("is outside the root"),
                "{command:?}: {outcome:?}"
            );
        }
    }
    assert!(!repo.run(&["check", "rate"]).stdout.contains("private"));
}

#[test]
fn a_broken_manifest_is_named_where_edges_rest_on_it() {
    let repo = Repo::with(&[
        ("tsconfig.json", "{\"a\": "),
        ("a.ts", "export function f() {}\nf()\n"),
        ("b.py", "def g(): ...\n"),
    ]);
    let warning = "warning: tsconfig.json is a broken manifest";
    for command in ["refs", "edit-context", "impact", "check"] {
        assert!(repo.run(&[command, "f"]).stdout.contains(warning), "{command}");
    }
    assert!(!repo.ok(&["refs", "g"]).contains(warning));
    let export = repo.run(&["export", "edges"]);
    assert!(export.stderr.contains(warning) && export.stdout.contains("exact"));
}

#[test]
fn a_line_of_a_file_that_exhausts_the_parser_is_counted_once() {
    let junk = format!("{}\nlonely();\n", "/* ".repeat(300_000));
    let repo = Repo::with(&[("A.java", "class A { void lonely() {} }\n"), ("B.java", &junk)]);
    let answer = repo.ok(&["refs", "lonely"]);
    assert!(answer.contains("spelled on 1 other line"), "{answer}");
}
