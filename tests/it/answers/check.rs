//! `check`

use expect_test::expect;

use super::{shop, transcript};
use crate::repo::Repo;

#[test]
fn every_line_that_git_grep_finds_is_in_one_group() {
    let repo = shop();
    let odd = r#"from .cart import Cart, FreeCart


def describe(cart: Cart):
    """Prints the total."""
    getattr(cart, "total")()
    print(f"{cart.total('')}")
    FreeCart([]).total("")
    # A total, but no subtotal.
    print(total=1)


class Invoice:
    def total(self): ...
"#;
    repo.write("shop/odd.py", odd);
    repo.write("templates/cart.html", "{{ cart.total }}\n");
    repo.write("README.md", "Call `total`.\n");
    repo.write("blob.bin", "\0 total total");
    repo.write("kept/out.py", "total\n");
    repo.write(".codegraphignore", "kept/\n");
    repo.write("forced.log", "total\n");
    repo.commit();
    repo.write(".gitignore", "*.log\n");
    repo.write("ignored.log", "total\n");
    expect![[r#"
        $ check Cart.total
        shop/cart.py:11-12 method Cart.total: in use; it is public, so code elsewhere may use it
        the word is on 19 lines: 1 defining it, 2 overriding it, 5 using it, 1 using a relative, 1 unresolved, 3 in other files, 1 unlinked, 3 in comments or documents, 1 of other symbols, 1 in binary files
        ## Overridden by
        shop/cart.py:19 GiftCart.total, 24 FreeCart.total
        ## Uses
        shop/cart.py
        20|        return super().total(country) + 1
        shop/checkout.py
        5|    return cart.total("de")
        shop/odd.py
        6|    getattr(cart, "total")()
        7|    print(f"{cart.total('')}")
        tests/test_cart.py
        6|    assert cart.total("") == 1
        ## Uses of a base, an override, its type or its event
        shop/odd.py
        8|    FreeCart([]).total("")
        ## Unresolved: only the name matches
        shop/checkout.py
        9|    return thing.total("fr")
        ## In templates, schemas, configuration and other files
        forced.log
        1|total
        kept/out.py
        1|total
        templates/cart.html
        1|{{ cart.total }}
        ## Unlinked: locals, keys, keyword arguments
        shop/odd.py
        10|    print(total=1)
        ## In comments and documents
        README.md
        1|Call `total`.
        shop/odd.py
        5|    """Prints the total."""
        9|    # A total, but no subtotal.
        ## Other symbols of this name
        shop/odd.py:14
        ## Binary files
        blob.bin
        [exit 1]
    "#]].assert_eq(&transcript(&repo, &["check Cart.total"]));
    for (symbol, word) in
        [("Cart.total", "total"), ("FreeCart.total", "total"), ("rate", "rate"), ("Cart", "Cart")]
    {
        let check: serde_json::Value =
            serde_json::from_str(&repo.run(&["check", symbol, "--json"]).stdout).unwrap();
        assert_eq!(
            check["word_lines"],
            repo.git(&["grep", "-w", word]).lines().count(),
            "{symbol}"
        );
    }
}

#[test]
fn uses_under_another_name_are_listed_too() {
    expect![[r#"
        $ check rate
        shop/tax.py:4-6 function rate: in use; it is public, so code elsewhere may use it
        the word is on 3 lines: 1 defining it, 1 importing it, 1 in comments or documents; it is also used without the word on 1 line
        ## Uses
        shop/cart.py
        12|        return self.subtotal() * (1 + vat(country))
        ## Imports and re-exports
        shop/cart.py
        1|from .tax import rate as vat
        ## In comments and documents
        shop/tax.py
        5|    """The tax rate of a country."""
        [exit 1]
    "#]].assert_eq(&transcript(&shop(), &["check rate"]));
}

#[test]
fn only_a_symbol_with_nothing_left_is_safe() {
    let source = r#"import json
from web import app


def _alone(n):
    return _alone(n - 1)


def public(): ...


# See _noted.
def _noted(): ...


def _named(): ...


globals()["_named"]()


@app.route("/")
def _routed(): ...


class Encoder(json.JSONEncoder):
    def default(self, value): ...


class Plain:
    def __enter__(self): ...

    @staticmethod
    def _helper(): ...
"#;
    let repo = Repo::with(&[("a.py", source)]);
    let commands =
        ["_alone", "public", "_noted", "_named", "_routed", "default", "__enter__", "_helper"]
            .map(|name| format!("check {name}"));
    expect![[r#"
        $ check _alone
        a.py:5-6 function _alone: safe to rename or delete in this repository
        the word is on 2 lines: 1 defining it, 1 in its own body
        ## In its own body
        a.py
        6|    return _alone(n - 1)
        $ check public
        a.py:9-9 function public: safe to rename or delete in this repository
        the word is on 1 line: 1 defining it
        $ check _noted
        a.py:13-13 function _noted: no code here uses it, but comments or documents mention it
        the word is on 2 lines: 1 defining it, 1 in comments or documents
        ## In comments and documents
        a.py
        12|# See _noted.
        $ check _named
        a.py:16-16 function _named: uncertain, no use is proven but some may exist
        the word is on 2 lines: 1 defining it, 1 in strings
        ## In strings
        a.py
        19|globals()["_named"]()
        [exit 1]
        $ check _routed
        a.py:22-23 function _routed: in use
        the word is on 1 line: 1 defining it; it is also used without the word on 1 line
        note: it runs for GET / (flask)
        note: it is decorated with `route`, which may register it
        ## Uses
        a.py
        22|@app.route("/")
        [exit 1]
        $ check default
        a.py:27-27 method Encoder.default: uncertain, no use is proven but some may exist
        the word is on 1 line: 1 defining it
        note: it may override a member of a base outside the repository: JSONEncoder
        [exit 1]
        $ check __enter__
        a.py:31-31 method Plain.__enter__: uncertain, no use is proven but some may exist
        the word is on 1 line: 1 defining it
        note: the language calls it without spelling its name
        [exit 1]
        $ check _helper
        a.py:33-34 method Plain._helper: safe to rename or delete in this repository
        the word is on 1 line: 1 defining it
    "#]]
    .assert_eq(&transcript(&repo, &commands.each_ref().map(String::as_str)));
    repo.write("broken.py", "x = (\n# _alone\n");
    assert_eq!(repo.run(&["check", "_alone"]).code, Some(1));
}

#[test]
fn an_inferred_or_structural_link_to_a_namesake_proves_nothing() {
    let python = "class A:\n    def hit(self): ...\nclass B:\n    def hit(self): ...\n";
    for (path, source, verdict) in [
        ("a.py", format!("{python}def u(x=None):\n    x = x or A()\n    x.hit()\n"), "uncertain"),
        (
            "a.py",
            format!(
                "from typing import Protocol\n{}def u(x: A):\n    x.hit()\n",
                python.replace("A:", "A(Protocol):")
            ),
            "uncertain",
        ),
        (
            "a.ts",
            "class B { hit() {} }\ninterface I { hit(): void }\nfunction u(i: I) { i.hit() }\n"
                .to_owned(),
            "uncertain",
        ),
        ("a.py", format!("{python}def u(x: A):\n    x.hit()\n"), "safe"),
    ] {
        let answer = Repo::with(&[(path, &source)]).run(&["check", "B.hit", "--json"]).stdout;
        assert!(answer.contains(&format!("\"verdict\":\"{verdict}\"")), "{source}{answer}");
    }
}

#[test]
fn another_spelling_that_the_language_accepts_is_a_doubt() {
    let repo = Repo::with(&[
        ("lib.php", "<?php\nfunction sendMail() {}\nfunction user() {}\n"),
        ("index.php", "<?php\nrequire 'lib.php';\nsendmail(new User);\n"),
        ("Page.java", "public class Page {\n    public String getTitle() { return null; }\n}\n"),
        ("use.kt", "fun show(source: org.feeds.Source) = source.pages.map { it.title }\n"),
    ]);
    expect![[r#"
        $ check sendMail
        lib.php:2-2 function sendMail: uncertain, no use is proven but some may exist; it is public, so code elsewhere may use it
        the word is on 1 line: 1 defining it; it is also used without the word on 1 line
        ## Unresolved: only the name matches
        index.php
        3|sendmail(new User);
        [exit 1]
        $ check user
        lib.php:3-3 function user: safe to rename or delete in this repository; it is public, so code elsewhere may use it
        the word is on 1 line: 1 defining it
        $ check getTitle
        Page.java:2-2 method Page.getTitle: uncertain, no use is proven but some may exist; it is public, so code elsewhere may use it
        the word is on 1 line: 1 defining it; it is also used without the word on 1 line
        ## Unresolved: only the name matches
        use.kt
        1|fun show(source: org.feeds.Source) = source.pages.map { it.title }
        [exit 1]
    "#]].assert_eq(&transcript(&repo, &["check sendMail", "check user", "check getTitle"]));
}
