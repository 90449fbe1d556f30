//! `search`, `outline`, `show` and `lines`, and what holds for every command.

use expect_test::expect;

use super::{shop, transcript};
use crate::repo::Repo;

#[test]
fn search_ranks_filters_and_suggests() {
    let commands = [
        "search total",
        "search gc",
        "search cart --kind class --limit 1",
        "search --path shop/tax.py",
        "search subtoatl",
    ];
    expect![[r#"
        $ search total
        5 symbols found
        shop/cart.py:11-12 def Cart.total(self, country)
        shop/cart.py:19-20 def GiftCart.total(self, country)
        shop/cart.py:24-25 def FreeCart.total(self, country)
        shop/cart.py:14-15 def Cart.subtotal(self)
        tests/test_cart.py:4-6 def test_total()
        $ search gc
        1 symbol found
        shop/cart.py:18-20 class GiftCart(Cart)
        $ search cart --kind class --limit 1
        3 symbols found
        shop/cart.py:4-15 class Cart
        more: 2 symbols; raise --limit, or narrow by --kind or --path
        $ search --path shop/tax.py
        2 symbols found
        shop/tax.py:4-6 def rate(country)
        shop/tax.py:1-1 constant RATE = 0.2
        $ search subtoatl
        0 symbols found
        near names: subtotal
        [exit 1]
    "#]]
    .assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn initials_count_only_where_the_query_is_no_name() {
    let repo = shop();
    repo.write("memory.py", "def GC():\n    pass\n");
    assert_eq!(repo.ok(&["search", "gc"]), "1 symbol found\nmemory.py:1-2 def GC()\n");
    assert!(repo.ok(&["search", "gc", "--kind", "class"]).contains("class GiftCart"));
}

#[test]
fn outlines_map_a_file_and_a_directory() {
    expect![[r#"
        $ outline shop/cart.py
        shop/cart.py: 10 symbols in 25 lines
        4-15 class Cart
         5 limit, 8 items
         7-8 def __init__(self, items)
         11-12 def total(self, country)
         14-15 def subtotal(self)
        18-20 class GiftCart(Cart)
         19-20 def total(self, country)
        23-25 class FreeCart(Cart)
         24-25 def total(self, country)
        $ outline shop
        shop/: 4 files, and 0 in subdirectories
        __init__.py 0 lines
        cart.py 25 lines: Cart, GiftCart, FreeCart
        checkout.py 13 lines: pay, guess, main
        tax.py 6 lines: rate
        $ outline
        ./: 0 files, and 5 in subdirectories
        shop/ 4 files: __init__.py, cart.py, checkout.py, tax.py
        tests/ 1 file: test_cart.py
    "#]]
    .assert_eq(&transcript(&shop(), &["outline shop/cart.py", "outline shop", "outline"]));
}

#[test]
fn a_long_file_gets_signatures_where_they_are_cheap_or_asked_for() {
    let file = |functions, lines| {
        (0..functions)
            .map(|n| format!("def f{n}(a: int):\n{}", "    print(a)\n".repeat(lines)))
            .collect::<String>()
    };
    let repo = Repo::with(&[("dense.py", &file(200, 1)), ("sparse.py", &file(2, 200))]);
    assert!(repo.ok(&["outline", "dense.py"]).contains("without --signatures\n1-2 f0()\n"));
    assert!(
        repo.ok(&["outline", "dense.py", "--signatures"]).contains("lines\n1-2 def f0(a: int)\n")
    );
    assert!(repo.ok(&["outline", "sparse.py"]).contains("lines\n1-201 def f0(a: int)\n"));
}

#[test]
fn source_is_exact_and_ranges_are_clamped() {
    let commands = ["show Cart.total shop.tax.rate checkout.py:5", "lines shop/tax.py 5 99"];
    expect![[r#"
        $ show Cart.total shop.tax.rate checkout.py:5
        3 excerpts
        shop/cart.py:11-12 method Cart.total
        10|    # The price with tax.
        11|    def total(self, country):
        12|        return self.subtotal() * (1 + vat(country))
        shop/tax.py:4-6 function rate
        4|def rate(country):
        5|    """The tax rate of a country."""
        6|    return RATE if country else 0
        shop/checkout.py:4-5 function pay
        4|def pay(cart: Cart):
        5|    return cart.total("de")
        $ lines shop/tax.py 5 99
        shop/tax.py:5-6 of 6 lines
        5|    """The tax rate of a country."""
        6|    return RATE if country else 0
    "#]]
    .assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn reading_a_named_file_needs_no_index() {
    let repo = shop();
    for command in [
        &["outline", "shop/cart.py"][..],
        &["lines", "shop/cart.py", "1", "2"],
        &["show", "shop/tax.py::rate"],
    ] {
        repo.ok(command);
    }
    assert!(repo.cache_files("segment").is_empty() && repo.local_ref().is_empty());
}

#[cfg_attr(windows, ignore = "no file can have such a name")]
#[test]
fn every_printed_selector_and_place_is_accepted_back() {
    let repo = shop();
    repo.write("odd\tname.py", "if x:\n    def twin(): ...\nelse:\n    def twin(): ...\n");
    let found = repo.json(&["search", "--limit", "99"]);
    let symbols = found["symbols"].as_array().unwrap();
    assert!(symbols.len() > 15);
    for symbol in symbols {
        let place = format!(
            "{}:{}-{}",
            symbol["path"].as_str().unwrap(),
            symbol["start_line"],
            symbol["end_line"]
        );
        for selector in [symbol["selector"].as_str().unwrap(), &place] {
            let found = repo.json(&["impls", &selector.replace('\t', r"\t")]);
            assert_eq!(found["symbol"]["selector"], symbol["selector"], "{selector}");
        }
    }
}

#[test]
fn an_edit_is_in_the_next_answer_and_a_broken_file_is_admitted() {
    let repo = shop();
    repo.ok(&["index"]);
    repo.write("shop/tax.py", "def half(:\n    x = [1,\n\n\ndef rate(country):\n    return 1\n");
    for command in ["edit-context", "refs", "check", "impact", "inspect", "impls", "search", "show"]
    {
        let answer = repo.run(&[command, "rate"]).stdout;
        assert!(answer.contains("shop/tax.py:5-6"), "{command}: {answer}");
        assert!(
            answer.contains("warning: shop/tax.py did not parse cleanly"),
            "{command}: {answer}"
        );
    }
    assert!(repo.ok(&["edit-context", "Cart.total"]).contains("shop/tax.py did not parse cleanly"));
    assert!(repo.ok(&["status"]).contains("shop/tax.py did not parse cleanly"));
}

#[cfg_attr(windows, ignore = "no file can have such a name")]
#[test]
fn control_characters_never_reach_the_terminal() {
    let repo = Repo::with(&[("a\u{1b}[31m.py", "def f():\n    return '\u{1b}[2J'\n")]);
    expect![[r#"
        $ show f
        a\u{1b}[31m.py:1-2 function f
        1|def f():
        2|    return '\u{1b}[2J'  [control characters escaped]
    "#]]
    .assert_eq(&transcript(&repo, &["show f"]));
}

#[test]
fn exports_are_tables() {
    let repo = Repo::with(&[(
        "a.py",
        "class A:\n    def f(self): ...\n\ndef g(x):\n    A().f()\n    x.f()\n    print(x)\n",
    )]);
    expect![[r#"
        $ export symbols
        path|name|kind|name_line|start_line|end_line|qualified_name
        a.py|A|class|1|1|2|A
        a.py|f|method|2|2|2|A.f
        a.py|g|function|4|4|7|g
        $ export edges
        ref_path|ref_line|name|def_path|def_line|kind|confidence|role|ref_column|origin
        a.py|5|A|a.py|1|class|exact|call|5|-
        a.py|5|f|a.py|2|method|exact|call|9|-
        a.py|6|f|-|0|-|name_only|call|7|-
    "#]]
    .assert_eq(&transcript(&repo, &["export symbols", "export edges"]));
}

#[test]
fn a_signature_stops_before_its_neighbours_on_the_line() {
    let repo = Repo::with(&[
        ("a.rs", "enum E { A(u32, u8), B }\n"),
        ("a.ts", "class C { f(): { a: 1 } { return g() } static s() {} }\n"),
        (
            "a.rb",
            "class D\n  attr_reader :one, :two,\n    :three\n  belongs_to :user, optional: true\nend\n",
        ),
    ]);
    expect![[r#"
        a.rb: 5 symbols in 5 lines
        1-5 class D
         2-3 attr_reader :one
         2-3 attr_reader :two
         2-3 property three
         4-4 belongs_to :user, optional: true
    "#]]
    .assert_eq(&repo.ok(&["outline", "a.rb"]));
    assert!(repo.ok(&["search", "E.A"]).contains(" variant E.A(u32, u8)\n"));
    assert!(repo.ok(&["search", "C.f"]).contains(" C.f(): { a: 1 }\n"));
}
