//! `refs`, `impls`, `impact`, `flow` and `inspect`.

use std::collections::BTreeSet;

use expect_test::expect;

use super::{shop, transcript};
use crate::repo::Repo;

#[test]
fn refs_keeps_proven_indirect_and_uncertain_uses_apart() {
    expect![[r#"
        $ refs rate
        shop/tax.py:4-6 function rate: 3 uses, 0 uncertain
        ## Uses
        shop/cart.py
         at top level
        1|from .tax import rate as vat
         in Cart.total
        12|        return self.subtotal() * (1 + vat(country))
        $ refs Cart.total
        shop/cart.py:11-12 method Cart.total: 3 uses in 3 files, 1 uncertain
        ## Uses
        shop/cart.py
         in GiftCart.total
        20|        return super().total(country) + 1
        shop/checkout.py
         in pay
        5|    return cart.total("de")
        tests/test_cart.py
         in test_total (scoped)
        6|    assert cart.total("") == 1
        ## Uncertain: only the name matches
        shop/checkout.py
         in guess
        9|    return thing.total("fr")
        $ refs FreeCart.total
        shop/cart.py:24-25 method FreeCart.total: 0 uses, 2 indirect, 1 uncertain, 1 of other symbols with this name
        ## Indirect: may reach it at run time
        shop/checkout.py
         in pay, through Cart.total
        5|    return cart.total("de")
        tests/test_cart.py
         in test_total, through Cart.total (scoped)
        6|    assert cart.total("") == 1
        ## Uncertain: only the name matches
        shop/checkout.py
         in guess
        9|    return thing.total("fr")
        $ refs main
        shop/checkout.py:12-13 function main: 0 uses, 0 uncertain
    "#]]
    .assert_eq(&transcript(&shop(), &["refs rate", "refs Cart.total", "refs FreeCart.total", "refs main"]));
}

#[test]
fn refs_finds_exactly_the_sites_that_the_export_links() {
    let repo = shop();
    let (symbols, edges) =
        (repo.json(&["search", "--limit", "99"]), repo.json(&["export", "edges"]));
    let mut compared = 0;
    for symbol in symbols["symbols"].as_array().unwrap() {
        let leads_here = |edge: &&serde_json::Value| {
            (&edge["def_path"], &edge["def_line"]) == (&symbol["path"], &symbol["name_line"])
        };
        let forward = edges["edges"].as_array().unwrap().iter().filter(leads_here);
        let forward: BTreeSet<_> = forward
            .map(|edge| format!("{} {} {}", edge["ref_path"], edge["ref_line"], edge["ref_column"]))
            .collect();
        let refs = repo.json(&["refs", "--all", symbol["selector"].as_str().unwrap()]);
        let backward = refs["uses"]
            .as_array()
            .unwrap()
            .iter()
            .map(|site| format!("{} {} {}", site["path"], site["line"], site["column"]));
        assert_eq!(backward.collect::<BTreeSet<_>>(), forward, "{symbol}");
        compared += forward.len();
    }
    assert!(compared > 15);
}

#[test]
fn a_very_common_name_says_how_many_files_are_left() {
    let repo = Repo::with(&[("base.py", "def f(): ...\n")]);
    (0..410).for_each(|number| {
        repo.write(&format!("m{number}.py"), format!("import base\nbase.f({number})\n"))
    });
    assert!(
        repo.ok(&["refs", "f"]).contains(
            "10 more files with this name were not examined; see `refs base.py::f --all`"
        )
    );
    assert_eq!(repo.json(&["refs", "f", "--all"])["uses"].as_array().unwrap().len(), 410);
    assert!(repo.run(&["check", "f"]).stdout.contains("410 using it"));
}

#[test]
fn impls_goes_both_ways_and_all_the_way() {
    let repo = shop();
    repo.write(
        "shop/more.py",
        "import abc\nfrom .cart import GiftCart\n\nclass Big(GiftCart, abc.ABC):\n    def total(self): ...\n",
    );
    expect![[r#"
        $ impls Cart
        shop/cart.py:4-15 class Cart: 0 supertypes, 3 subtypes
        ## Subtypes
        shop/cart.py:18-20 class GiftCart
        shop/cart.py:23-25 class FreeCart
        shop/more.py:4-5 class Big (distance 2)
        $ impls Big
        shop/more.py:4-5 class Big: 2 supertypes, 0 subtypes
        ## Supertypes
        shop/cart.py:18-20 class GiftCart
        shop/cart.py:4-15 class Cart (distance 2)
        outside the repository: ABC
        $ impls GiftCart.total
        shop/cart.py:19-20 method GiftCart.total: overrides 1, overridden by 1
        ## Overrides
        shop/cart.py:11-12 method Cart.total
        ## Overridden by
        shop/more.py:5-5 method Big.total
    "#]]
    .assert_eq(&transcript(&repo, &["impls Cart", "impls Big", "impls GiftCart.total"]));
}

#[test]
fn impact_lists_callers_tests_and_callees_by_distance() {
    expect![[r#"
        $ impact Cart.subtotal
        shop/cart.py:14-15 method Cart.subtotal: 3 callers, 1 test, 0 callees within distance 2; 1 uncertain site not followed (--uncertain)
        ## Callers
        shop/cart.py
         11-12 Cart.total, line 12
        10|    # The price with tax.
        11|    def total(self, country):
        12|        return self.subtotal() * (1 + vat(country))
        14|    def subtotal(self):
        ## Callers at distance 2
        shop/cart.py
         19-20 GiftCart.total, line 20 -> Cart.total
        20|        return super().total(country) + 1
        shop/checkout.py
         4-5 pay, line 5 -> Cart.total
        5|    return cart.total("de")
        ## Tests at distance 2
        tests/test_cart.py
         4-6 test_total, line 6 -> Cart.total (scoped)
        $ impact pay
        shop/checkout.py:4-5 function pay: 1 caller, 0 tests, 5 callees within distance 2; 0 uncertain sites
        ## Callers
        shop/checkout.py
         12-13 main, line 13
        12|def main():
        13|    pay(Cart([1]))
        ## Callees
        shop/cart.py
         11-12 Cart.total
         19-20 GiftCart.total, through Cart.total
         24-25 FreeCart.total, through Cart.total
        ## Callees at distance 2
        shop/cart.py
         14-15 Cart.subtotal <- Cart.total
        shop/tax.py
         4-6 rate <- Cart.total
        $ impact FreeCart.total --uncertain
        shop/cart.py:24-25 method FreeCart.total: 3 callers, 1 test, 0 callees within distance 2; 1 uncertain site
        ## Callers
        shop/checkout.py
         4-5 pay, line 5, through Cart.total
        4|def pay(cart: Cart):
        5|    return cart.total("de")
         8-9 guess, line 9 (name_only)
        8|def guess(thing):
        9|    return thing.total("fr")
        ## Callers at distance 2
        shop/checkout.py
         12-13 main, line 13 -> pay
        13|    pay(Cart([1]))
        ## Tests
        tests/test_cart.py
         4-6 test_total, line 6, through Cart.total (scoped)
    "#]]
        .assert_eq(&transcript(&shop(), &["impact Cart.subtotal", "impact pay", "impact FreeCart.total --uncertain"]));
}

#[test]
fn the_impact_of_a_region_has_the_callees_of_its_lines_alone() {
    let commands =
        ["impact shop/checkout.py:9-13 --depth 1", "impact shop/cart.py:11-11 --depth 1"];
    expect![[r#"
        $ impact shop/checkout.py:9-13 --depth 1
        shop/checkout.py:9-13 touches 2 symbols: 0 callers, 0 tests, 3 callees within distance 1; 0 uncertain sites
        warning: could not tell what these calls in it mean: total (9)
        ## Edited
         8-9 guess
         12-13 main
        ## Callees
        shop/cart.py
         4-15 Cart
         7-8 Cart.__init__, through Cart
        shop/checkout.py
         4-5 pay
        $ impact shop/cart.py:11-11 --depth 1
        shop/cart.py:11-11 touches 1 symbol: 2 callers, 1 test, 0 callees within distance 1; 1 uncertain site not followed (--uncertain)
        ## Edited
         11-12 Cart.total
        ## Callers
        shop/cart.py
         19-20 GiftCart.total, line 20
        18|class GiftCart(Cart):
        19|    def total(self, country):
        20|        return super().total(country) + 1
        shop/checkout.py
         4-5 pay, line 5
        4|def pay(cart: Cart):
        5|    return cart.total("de")
        ## Tests
        tests/test_cart.py
         4-6 test_total, line 6 (scoped)
    "#]].assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn flow_gives_the_shortest_paths_and_owns_up_to_a_miss() {
    let commands = [
        "flow main rate",
        "flow main FreeCart.total",
        "flow main Cart.__init__",
        "flow main rate --depth 2",
        "flow guess Cart.total",
        "flow GiftCart.total FreeCart.total",
    ];
    expect![[r#"
        $ flow main rate
        shop/checkout.py:12-13 function main reaches shop/tax.py:4-6 function rate in 3 calls, by 1 path
        shop/checkout.py:13 -> pay (exact)
        13|    pay(Cart([1]))
        shop/checkout.py:5 -> Cart.total (exact)
        5|    return cart.total("de")
        shop/cart.py:12 -> rate (exact)
        12|        return self.subtotal() * (1 + vat(country))
        $ flow main FreeCart.total
        shop/checkout.py:12-13 function main reaches shop/cart.py:24-25 method FreeCart.total in 2 calls, by 1 path
        shop/checkout.py:13 -> pay (exact)
        13|    pay(Cart([1]))
        shop/checkout.py:5 -> FreeCart.total (exact, through Cart.total)
        5|    return cart.total("de")
        $ flow main Cart.__init__
        shop/checkout.py:12-13 function main reaches shop/cart.py:7-8 constructor Cart.__init__ in 1 call, by 1 path
        shop/checkout.py:13 -> Cart.__init__ (exact, through Cart)
        13|    pay(Cart([1]))
        $ flow main rate --depth 2
        no resolved path within --depth 2 from shop/checkout.py:12-13 function main to shop/tax.py:4-6 function rate: reached 6 symbols, could not follow 0 calls
        [exit 1]
        $ flow guess Cart.total
        no resolved path from shop/checkout.py:8-9 function guess to shop/cart.py:11-12 method Cart.total: reached 0 symbols, could not follow 1 call
        ## Uncertain: reached calls where only the name matches
        shop/checkout.py
         in guess
        9|    return thing.total("fr")
        [exit 1]
        $ flow GiftCart.total FreeCart.total
        no resolved path from shop/cart.py:19-20 method GiftCart.total to shop/cart.py:24-25 method FreeCart.total: reached 3 symbols, could not follow 0 calls
        [exit 1]
    "#]].assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn flow_counts_the_paths_through_a_lattice_with_cycles() {
    let level =
        |n: u32| format!("def a{n}(): a{0}(); b{0}(); a0()\ndef b{n}(): a{0}(); b{0}()\n", n + 1);
    let repo = Repo::with(&[("a.py", &(0..31).map(level).collect::<String>())]);
    let flow = repo.json(&["flow", "a0", "a30", "--depth", "99"]);
    assert_eq!(flow["total"], 1 << 29);
    assert_eq!(flow["paths"][2].as_array().unwrap().len(), 30);
}

#[test]
fn inspect_previews_each_relation() {
    let repo = shop();
    repo.write("shop/many.py", format!("from .tax import rate\n{}", "rate(1)\n".repeat(7)));
    expect![[r#"
        $ inspect rate
        shop/tax.py:4-6 function rate: public, 8 uses, 0 in tests, 0 uncertain, 2 imports
        def rate(country)
        5|    """The tax rate of a country."""
        ## Uses: 5 of 8; see `refs shop/tax.py::rate`
        shop/cart.py
         in Cart.total
        12|        return self.subtotal() * (1 + vat(country))
        shop/many.py
         at top level
        2|rate(1)
        3|rate(1)
        4|rate(1)
        5|rate(1)
        $ inspect Cart.total
        shop/cart.py:11-12 method Cart.total: public, 2 uses, 1 in tests, 1 uncertain, 2 callees, 2 overrides
        def total(self, country)
        10|    # The price with tax.
        ## Uses
        shop/cart.py
         in GiftCart.total
        20|        return super().total(country) + 1
        shop/checkout.py
         in pay
        5|    return cart.total("de")
        ## Tests
        tests/test_cart.py
         in test_total (scoped)
        6|    assert cart.total("") == 1
        ## Uncertain
        shop/checkout.py
         in guess
        9|    return thing.total("fr")
        ## Callees
        shop/cart.py:14-15 method Cart.subtotal
        shop/tax.py:4-6 function rate
        ## Overridden by
        shop/cart.py:19-20 method GiftCart.total
        shop/cart.py:24-25 method FreeCart.total
        $ inspect Cart
        shop/cart.py:4-15 class Cart: public, 4 uses, 1 in tests, 0 uncertain, 2 imports, 5 members, 2 subtypes
        class Cart
        ## Uses
        shop/cart.py
         in GiftCart
        18|class GiftCart(Cart):
         in FreeCart
        23|class FreeCart(Cart):
        shop/checkout.py
         in pay
        4|def pay(cart: Cart):
         in main
        13|    pay(Cart([1]))
        ## Tests
        tests/test_cart.py
         in test_total
        5|    cart = Cart([1])
        ## Members
        shop/cart.py:7-8 constructor Cart.__init__
        shop/cart.py:11-12 method Cart.total
        shop/cart.py:14-15 method Cart.subtotal
        shop/cart.py:5-5 field Cart.limit
        shop/cart.py:8-8 field Cart.items
        ## Subtypes
        shop/cart.py:18-20 class GiftCart
        shop/cart.py:23-25 class FreeCart
    "#]]
    .assert_eq(&transcript(&repo, &["inspect rate", "inspect Cart.total", "inspect Cart"]));
}

#[test]
fn a_function_that_is_only_compared_is_not_called() {
    let python = "def purge(): ...\ndef goal(): ...\nclass Job:\n    @property\n    def size(self): goal()\n\
        def compares(f): return f == purge or f not in [purge] or (purge) is not f\n\
        def loops():\n    for f in [purge]: f()\n\
        def binds(x):\n    if (f := purge) != x: f()\n\
        def reads(job: Job): return job.size == 1\n";
    let script = "function drop() {}\n\
        function tests(f) { switch (f) { case drop: return f === drop || [drop].includes(f); } }\n\
        function passes(f) { return f(drop) === 1; }\n";
    let c = "void wipe(void) {}\nint points(void (*f)(void)) { return f == &wipe || wipe != f; }\n";
    let repo = Repo::with(&[("a.py", python), ("b.js", script), ("c.c", c)]);

    for (from, to) in [("compares", "purge"), ("tests", "drop"), ("points", "wipe")] {
        assert!(repo.ok(&["refs", to]).contains(from), "{from} still uses {to}");
        assert_eq!(repo.run(&["flow", from, to]).code, Some(1), "{from} does not call {to}");
    }
    for (from, to) in
        [("loops", "purge"), ("binds", "purge"), ("reads", "goal"), ("passes", "drop")]
    {
        repo.ok(&["flow", from, to]);
    }
}

#[test]
fn a_guess_is_marked_and_leaves_the_site_open_for_namesakes() {
    let source = "class Cart:\n    def total(self): ...\nclass Invoice:\n    def total(self): ...\n\
        def show(cart):\n    cart.total()\n";
    let repo = Repo::with(&[("shop.py", source)]);
    let commands = [
        "refs Cart.total",
        "refs Invoice.total",
        "flow show Cart.total",
        "flow show Invoice.total",
    ];
    expect![[r#"
        $ refs Cart.total
        shop.py:2-2 method Cart.total: 1 use, 0 uncertain
        ## Uses
        shop.py
         in show (guessed)
        6|    cart.total()
        $ refs Invoice.total
        shop.py:4-4 method Invoice.total: 0 uses, 1 uncertain
        ## Uncertain: only the name matches
        shop.py
         in show
        6|    cart.total()
        $ flow show Cart.total
        shop.py:5-6 function show reaches shop.py:2-2 method Cart.total in 1 call, by 1 path
        shop.py:6 -> Cart.total (guessed)
        6|    cart.total()
        $ flow show Invoice.total
        no resolved path from shop.py:5-6 function show to shop.py:4-4 method Invoice.total: reached 1 symbol, could not follow 0 calls
        ## Uncertain: reached calls where only the name matches
        shop.py
         in show
        6|    cart.total()
        [exit 1]
    "#]].assert_eq(&transcript(&repo, &commands));
    assert!(repo.json(&["refs", "Cart.total"]).to_string().contains(r#""confidence":"guessed""#));
}
