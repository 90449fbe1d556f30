//! `edit-context`

use std::collections::HashSet;

use expect_test::expect;

use super::{CART, shop, transcript};
use crate::repo::Repo;

/// The shop, with a cart that is too long to be given whole.
fn long_shop() -> Repo {
    let repo = shop();
    repo.write(
        "shop/cart.py",
        format!("{CART}\n\ndef report(cart):\n{}", "    print(cart)\n".repeat(300)),
    );
    repo
}

#[test]
fn a_long_file_is_cut_down_to_what_the_edit_needs() {
    expect![[r#"
        $ edit-context Cart.total
        shop/cart.py:11-12 method Cart.total: 3 callers in 3 files, 1 uncertain, overrides 0, overridden by 2
        10|    # The price with tax.
        11|    def total(self, country):
        12|        return self.subtotal() * (1 + vat(country))
        ## Callees
        14|    def subtotal(self):
        15|        return sum(self.items[: self.limit])
        shop/tax.py:4-6 def rate(country)
        ## Callers
        shop/cart.py
         in GiftCart.total, line 20
        19|    def total(self, country):
        20|        return super().total(country) + 1
        shop/checkout.py
         in pay, line 5
        4|def pay(cart: Cart):
        5|    return cart.total("de")
        tests/test_cart.py
         in test_total, line 6 (scoped)
        4|def test_total():
        5|    cart = Cart([1])
        6|    assert cart.total("") == 1
        ## Uncertain: only the name matches
        shop/checkout.py
         in guess
        9|    return thing.total("fr")
        ## Overridden by
        shop/cart.py:19-20 method GiftCart.total
        shop/cart.py:24-25 method FreeCart.total
        ## File skeleton
        1|from .tax import rate as vat
        4|class Cart:
        5|    limit = 10
        8|        self.items = items
        18|class GiftCart(Cart):
        23|class FreeCart(Cart):
        ## Other signatures
        7-8 def Cart.__init__(self, items)
        28-328 def report(cart)
        ## Members of other types
        FreeCart: 24 total
        style: indent by 4 spaces
    "#]]
    .assert_eq(&transcript(&long_shop(), &["edit-context Cart.total"]));
}

#[test]
fn the_members_of_unrelated_types_are_only_named() {
    let answer = long_shop().ok(&["edit-context", "FreeCart.total"]);
    assert!(answer.contains(" 14-15 def subtotal(self)\n"), "{answer}");
    assert!(answer.contains("## Members of other types\nGiftCart: 19 total\n"), "{answer}");
}

#[test]
fn a_short_file_is_given_whole_with_its_callers() {
    expect![[r#"
        $ edit-context rate
        shop/tax.py:4-6 function rate: 1 caller, 0 uncertain, 1 import
        ## Whole file
        1|RATE = 0.2
        2|
        3|
        4|def rate(country):
        5|    """The tax rate of a country."""
        6|    return RATE if country else 0
        ## Callers
        shop/cart.py
         in Cart.total, line 12
        11|    def total(self, country):
        12|        return self.subtotal() * (1 + vat(country))
    "#]]
    .assert_eq(&transcript(&shop(), &["edit-context rate"]));
}

#[test]
fn a_tight_budget_keeps_the_body_and_says_what_was_cut() {
    expect![[r#"
        $ edit-context Cart.total --budget 200
        shop/cart.py:11-12 method Cart.total: 3 callers in 3 files, 1 uncertain, overrides 0, overridden by 2
        10|    # The price with tax.
        11|    def total(self, country):
        12|        return self.subtotal() * (1 + vat(country))
        ## Callers
        shop/cart.py:20
        shop/checkout.py:5
        tests/test_cart.py:6 (scoped)
        ## Uncertain: only the name matches
        shop/checkout.py
         in guess
        9|    return thing.total("fr")
        ## Overridden by
        shop/cart.py:19-20 method GiftCart.total
        shop/cart.py:24-25 method FreeCart.total
        cut: 3 source windows; see `refs shop/cart.py::Cart.total`
        cut: 2 callees; raise --budget
        cut: 11 other declarations; see `outline shop/cart.py`
        $ edit-context report --budget 120
        shop/cart.py:28-328 function report: 0 callers, 0 uncertain
        28|def report(cart):
        29|    print(cart)
        30|    print(cart)
        31|    print(cart)
        32|    print(cart)
        33|    print(cart)
        34|    print(cart)
        35|    print(cart)
        36|    print(cart)
        37|    print(cart)
        38|    print(cart)
        39|    print(cart)
        cut: 289 lines; see `lines shop/cart.py 40 328`
        cut: 10 other declarations; see `outline shop/cart.py`
    "#]]
    .assert_eq(&transcript(
        &long_shop(),
        &["edit-context Cart.total --budget 200", "edit-context report --budget 120"],
    ));
}

#[test]
fn no_line_is_printed_twice() {
    let body: String = (0..6)
        .map(|n| format!("def f{n}():\n    return f{}() + f{} + LIMIT\n", (n + 1) % 6, (n + 5) % 6))
        .collect();
    for padding in [0, 300] {
        let repo = Repo::with(&[("a.py", &format!("LIMIT = 1\n{body}{}", "\n".repeat(padding)))]);
        let answer = repo.ok(&["edit-context", "f2"]);
        let numbers: Vec<_> = answer
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .map(|(number, _)| number)
            .collect();
        assert!(numbers.len() >= 7, "{answer}");
        assert_eq!(numbers.iter().collect::<HashSet<_>>().len(), numbers.len(), "{answer}");
    }
}

#[test]
fn a_name_that_a_system_header_may_declare_is_not_called_undefined() {
    let repo = Repo::with(&[
        ("a.c", "#include <unistd.h>\nint spawn(void) { return fork(); }\n"),
        ("a.go", "package a\nfunc start() { fork() }\n"),
    ]);
    assert!(!repo.ok(&["edit-context", "spawn"]).contains("warning"));
    assert!(repo.ok(&["edit-context", "start"]).contains("names that nothing defines: fork (2)"));
}
