//! What `rename` changes, leaves and refuses. In a sample, `§` is the name that changes, and `«a|b»` is any other change.

use std::fs;

use expect_test::expect;
use regex::Regex;

use crate::repo::Repo;

fn side(sample: &str, name: &str, group: &str) -> String {
    Regex::new(r"«([^|]*)\|([^»]*)»").unwrap().replace_all(sample, group).replace('§', name)
}

fn assert_holds(repo: &Repo, files: &[(&str, &str)], name: &str, group: &str) {
    for (path, sample) in files {
        assert_eq!(
            fs::read_to_string(repo.path(path)).unwrap(),
            side(sample, name, group),
            "{path}"
        );
    }
}

/// Also applies the dry run's patch, and renames back. Returns the answer.
#[track_caller]
fn renamed(selector: &str, [old, new]: [&str; 2], code: i32, files: &[(&str, &str)]) -> String {
    let repo = Repo::empty();
    files.iter().for_each(|(path, sample)| repo.write(path, side(sample, old, "$1")));
    repo.commit();
    let [forward, back] = [old, new].map(|name| selector.replace('§', name));

    let dry = repo.run(&["rename", "--dry-run", &forward, new]);
    assert_eq!(dry.code, Some(code), "{dry:#?}");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    repo.write("../patch", dry.stdout);
    repo.git(&["apply", "../patch"]);
    assert_holds(&repo, files, new, "$2");
    repo.git(&["checkout", "-q", "."]);

    let done = repo.run(&["rename", &forward, new]);
    assert_eq!(done.code, Some(code), "{done:#?}");
    assert_holds(&repo, files, new, "$2");

    let undone = repo.run(&["rename", &back, old]);
    assert_eq!(repo.git(&["diff"]), "", "{undone:#?}");
    done.stdout
}

#[track_caller]
fn assert_refused(selector: &str, new: &str, cause: &str, files: &[(&str, &str)]) {
    let repo = Repo::with(files);
    repo.assert_fails(&["rename", selector, new], 2, cause);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

const NAMES: [&str; 2] = ["total", "amount"];
const TYPES: [&str; 2] = ["Cart", "Basket"];

#[test]
fn a_function_changes_with_its_imports_and_exports_and_an_alias_stays() {
    let answer = renamed(
        "shop/tax.py::§",
        NAMES,
        0,
        &[
            ("shop/__init__.py", "from .tax import § as §\n__all__ = ['§']\n"),
            ("shop/tax.py", "# The total with tax.\ndef §(n):\n    return n and §(n - 1)\n"),
            (
                "pay.py",
                "import shop\nfrom shop import § as due\n\ndef pay(total):\n    print('no total is due', total)\n    return due(1) + shop.§(total)\n",
            ),
            ("other.py", "def total(): ...\ntotal()\n"),
        ],
    );
    expect![[r#"
        renamed function total to amount: 7 places in 3 files; complete; it is public, so code elsewhere may use it
        changed pay.py, shop/__init__.py, shop/tax.py
        ## Left in comments and other text
        pay.py:5
        shop/tax.py:1
    "#]].assert_eq(&answer);
}

#[test]
fn a_method_changes_with_all_that_one_object_may_have_under_its_name() {
    renamed(
        "Gift.§",
        NAMES,
        0,
        &[(
            "a.py",
            "class Cart:\n    def §(self): ...\nclass Gift(Cart):\n    def §(self): return super().§()\n\
         class Free(Cart):\n    def §(self): ...\nclass Mixin:\n    def §(self): ...\nclass Both(Mixin, Free): ...\n\
         class Bill:\n    def total(self): ...\ndef pay(cart: Cart, bill: Bill):\n    cart.§() + bill.total()\n",
        )],
    );
}

#[test]
fn a_field_changes_with_the_keywords_that_set_it_and_a_parameter_stays() {
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[(
            "a.py",
            "from dataclasses import dataclass\n@dataclass\nclass Cart:\n    §: int\ndef show(total): ...\n\
         def make(total):\n    show(total=Cart(§=total).§)\n",
        )],
    );
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[(
            "a.py",
            "class Cart:\n    def __init__(self, total):\n        self.§ = total\nclass Gift(Cart):\n    def wrap(self):\n        self.§ = 1\nCart(total=1).§\n",
        )],
    );
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[("a.kt", "data class Cart(val §: Int)\nfun make(total: Int): Int = Cart(§ = total).§\n")],
    );
}

#[test]
fn a_parameter_that_bears_the_name_changes_with_its_uses() {
    renamed(
        "conftest.py::§",
        NAMES,
        0,
        &[
            ("conftest.py", "import pytest\n@pytest.fixture\ndef §(): return 1\n"),
            ("test_a.py", "def test_a(§):\n    assert dict(total=§), [][1:§]\n"),
        ],
    );
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[(
            "a.ts",
            "export class Cart {\n  constructor(private §: number) { console.log(§, { «total|total: amount» }) }\n  get() { return this.§ }\n}\n",
        )],
    );
    renamed(
        "Cart::§",
        NAMES,
        0,
        &[(
            "a.php",
            "<?php\nclass Cart {\n  function __construct(private int $§) { echo $§; }\n  function get($total) { return $this->§ + $total; }\n}\nnew Cart(§: 1);\n",
        )],
    );
}

#[test]
fn a_shorthand_keeps_its_meaning() {
    renamed(
        "a.ts::§",
        NAMES,
        0,
        &[
            ("a.ts", "export function §() {}\nexport const api = { «total|total: amount» }\n"),
            ("b.ts", "import { §, api } from './a'\nexport { § as due }\n§(); api.total()\n"),
        ],
    );
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[(
            "a.ts",
            "export interface Cart { §: number }\nfunction pay({ «total|amount: total» = 0 }: Cart): Cart { return { «total|amount: total» } }\n\
         pay({ §: 1 })['§']\nconst long = (total: number): Cart => ({ §: total })\ntype Sum = Pick<Cart, '§'>\n",
        )],
    );
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[(
            "src/lib.rs",
            "pub struct Cart { §: u8 }\nfn make(total: u8) -> Vec<Cart> { vec![Cart { «total|amount: total» }, Cart { §: total }] }\n\
         fn read(cart: &Cart) -> &u8 { let Cart { «ref total|amount: ref total» } = *cart; total }\n",
        )],
    );
    renamed(
        "src/lib.rs::§@2",
        NAMES,
        0,
        &[(
            "src/lib.rs",
            "struct Cart { total: fn() }\nfn §() {}\nconst CART: Cart = Cart { «total|total: amount» };\n",
        )],
    );
    renamed("a.rb::§", NAMES, 0, &[("a.rb", "def §\n  1\nend\nputs(«total:|total: amount»)\n")]);
    renamed(
        "a.js::§",
        NAMES,
        0,
        &[
            ("a.js", "function §() {}\nmodule.exports = { § }\n"),
            ("b.js", "const { § } = require('./a')\n§(); require('./a').§()\n"),
        ],
    );
}

#[test]
fn templates_change_too() {
    renamed(
        "A.svelte::§",
        NAMES,
        0,
        &[(
            "A.svelte",
            "<script>\n  let § = 1\n</script>\n<p «{total}|total={amount}» class:«total|total={amount}»>{§}</p>\n",
        )],
    );
    renamed(
        "A.vue::§",
        ["netTotal", "netAmount"],
        0,
        &[(
            "A.vue",
            "<script setup>\nconst § = 1\n</script>\n<template><p :«net-total|net-total=\"netAmount\"»>{{ § }}</p></template>\n",
        )],
    );
    renamed(
        "a.tsx::§",
        TYPES,
        0,
        &[("a.tsx", "export function §() { return null }\nconst a = <§>Cart</§>\n")],
    );
}

#[test]
fn overloads_prototypes_and_generated_accessors_change() {
    renamed(
        "a.c::§",
        NAMES,
        0,
        &[
            ("a.h", "int §(void);\n"),
            ("a.c", "#include \"a.h\"\nint §(void) { return 1; }\n"),
            ("b.c", "#include \"a.h\"\nint main(void) { return §(); }\n"),
        ],
    );
    renamed(
        "A.java::§@2",
        NAMES,
        0,
        &[(
            "A.java",
            "class A {\n  int §() { return §(1); }\n  int §(int total) { return total; }\n}\nclass B extends A { @Override int §(int n) { return 0; } }\n",
        )],
    );
    renamed(
        "A.§",
        NAMES,
        0,
        &[(
            "A.java",
            "import lombok.Data;\n@Data class A { private int §; }\nclass B { void f(A a) { a.set«Total|Amount»(a.get«Total|Amount»()); } }\n",
        )],
    );
    renamed(
        "a.cpp::§@1",
        TYPES,
        0,
        &[("a.cpp", "struct § {\n  §();\n  ~§();\n};\n§::§() {}\n§::~§() {}\n§ one;\n")],
    );
    renamed(
        "a.cs::§",
        ["CartAttribute", "BasketAttribute"],
        0,
        &[("a.cs", "class § : System.Attribute {}\n[«Cart|Basket»] class A {}\n")],
    );
}

#[test]
fn go_changes_implicit_implementations_and_embedded_fields() {
    let module = ("go.mod", "module example.com/shop\n");
    renamed(
        "Cart.§",
        NAMES,
        0,
        &[
            module,
            (
                "a.go",
                "package shop\ntype Priced interface { §() int }\ntype Cart struct{}\nfunc (Cart) §() int { return 1 }\nfunc pay(p Priced) int { return p.§() }\n",
            ),
        ],
    );
    renamed(
        "a.go::§@2",
        TYPES,
        0,
        &[
            module,
            (
                "a.go",
                "package shop\ntype § struct{}\ntype Gift struct{ § }\nfunc wrap(g Gift) Gift { return Gift{§: g.§} }\n",
            ),
        ],
    );
}

#[test]
fn rust_changes_a_trait_with_its_implementations() {
    renamed(
        "Priced.§",
        ["Unit", "Money"],
        0,
        &[(
            "src/lib.rs",
            "pub trait Priced { type §; fn one() -> Self::§; }\nimpl Priced for u8 { type § = u8; fn one() -> Self::§ { 1 } }\n",
        )],
    );
}

#[test]
fn a_file_that_must_follow_is_named() {
    let repo = Repo::with(&[
        ("shop/Cart.java", "package shop;\npublic class Cart { public Cart() {} }\n"),
        ("shop/Pay.java", "package shop;\nclass Pay { Cart cart = new Cart(); }\n"),
        ("shop/BUILD", "java_library(srcs = [\"Cart.java\"])\n"),
    ]);
    expect![[r#"
        renamed class Cart to Basket: 4 places in 2 files; complete once its file is moved; it is public, so code elsewhere may use it
        to do: git mv shop/Cart.java shop/Basket.java
        to do: change the file's name at shop/BUILD:1
        changed shop/Cart.java, shop/Pay.java
    "#]].assert_eq(&repo.ok(&["rename", "Cart.Cart", "Basket"]));
    assert!(repo.path("shop/Cart.java").exists());
}

#[test]
fn what_is_not_proved_is_left_and_the_status_says_whether_it_may_be_a_use() {
    let answer = renamed(
        "Cart.§",
        NAMES,
        1,
        &[
            (
                "a.py",
                "class Cart:\n    def §(self): ...\ndef pay(thing):\n    thing.total()  # The total.\n    getattr(Cart(), '§'), getattr(thing, 'total')\n    print('The total is due')\n",
            ),
            ("page.html", "<p>{{ cart.total }}</p>\n"),
            ("README.md", "Call `total`.\n"),
        ],
    );
    expect![[r#"
        renamed method Cart.total to amount: 2 places in 1 file; incomplete: 3 lines may still use the old name; it is public, so code elsewhere may use it
        changed a.py
        ## Left, and may be uses
        a.py
        4	    thing.total()  # The total.
        5	    getattr(Cart(), 'amount'), getattr(thing, 'total')
        page.html
        1	<p>{{ cart.total }}</p>
        ## Left in comments and other text
        README.md:1
        a.py:6
    "#]].assert_eq(&answer);

    let doubted = |selector, files: &[(&str, &str)], reason: &str| {
        let answer = renamed(selector, NAMES, 1, files);
        assert!(answer.contains(reason), "{answer}");
    };
    doubted(
        "A.§",
        &[(
            "a.ts",
            "interface A { §: 1 }\ninterface B { total: 1 }\nexport const f = (a: A): B => a\nf({ §: 1 })\n",
        )],
        "may pass for",
    );
    doubted(
        "A.§",
        &[("a.ts", "interface A { §: 1 }\nconst a = { total: 1 }\nexport const b: A = a\n")],
        "2\tconst a",
    );
    doubted(
        "A.§",
        &[("src/lib.rs", "#[derive(serde::Serialize)]\nstruct A { §: u8 }\n")],
        "store or send",
    );
    doubted("A.§", &[("A.java", "class A { native int §(); }\n")], "no code here implements it");
    doubted(
        "src/lib.rs::§",
        &[("src/lib.rs", "/// ```\n/// shop::total();\n/// ```\npub fn §() {}\n")],
        "shop::total()",
    );
    doubted(
        "src/lib.rs::§",
        &[("src/lib.rs", "fn §() {}\nmacro_rules! m { () => { total() } }\n")],
        "macro_rules",
    );
    doubted(
        "A.§",
        &[(
            "a.py",
            "class A:\n    def §(self): ...\n    def run(self, name): getattr(self, name)()\n",
        )],
        "computed name",
    );
}

#[test]
fn a_name_that_the_language_does_not_allow_is_refused() {
    let files = [("a.py", "class A:\n    def __len__(self): ...\n    def total(self): ...\n")];
    for (new, cause) in [
        ("1st", "no such name in python"),
        ("A.sum", "no such name in python"),
        ("a b", "no such name in python"),
        ("class", "reserved in python"),
        ("total", "its name already"),
        (" ", "empty"),
        ("__sum", "inside each class"),
    ] {
        assert_refused("total", new, cause, &files);
    }
    assert_refused("__len__", "size", "the language calls it by this name", &files);
    renamed("A.§", ["total", "delete"], 0, &[("a.js", "class A { §() {} }\nnew A().§()\n")]);
    renamed("A.#§", NAMES, 0, &[("a.js", "class A { #§ = 1; get() { return this.#§ } }\n")]);
}

#[test]
fn a_name_that_would_collide_or_capture_is_refused() {
    let python =
        |selector, new, cause, source| assert_refused(selector, new, cause, &[("a.py", source)]);
    python(
        "total",
        "amount",
        "collide with amount at a.py:2",
        "def total(): ...\ndef amount(): ...\n",
    );
    python("total", "len", "capture that name at a.py:2", "def total(): ...\nlen([])\n");
    python(
        "total",
        "n",
        "a.py:2 would no longer lead to total",
        "def total(): ...\ndef f(n): total()\n",
    );
    python(
        "total",
        "amount",
        "B.amount at a.py:4",
        "class A:\n    def total(self): ...\nclass B(A):\n    def amount(self): ...\n",
    );
    python(
        "total",
        "keys",
        "would override Mapping.keys",
        "class A(dict):\n    def total(self): ...\n",
    );

    let imported = [
        ("a.ts", "export function total() {}\n"),
        ("b.ts", "import { total } from './a'\nconst amount = 1\n"),
    ];
    assert_refused("total", "amount", "b.ts:2", &imported);
    assert_refused(
        "Cart",
        "cart",
        "a.tsx:2",
        &[("a.tsx", "function Cart() {}\nconst a = <Cart />\n")],
    );

    let go = [
        ("go.mod", "module example.com/shop\n"),
        ("tax/a.go", "package tax\nfunc Total() {}\n"),
        ("tax/b.go", "package tax\nfunc Amount() {}\n"),
        ("main.go", "package main\nimport \"example.com/shop/tax\"\nfunc main() { tax.Total() }\n"),
    ];
    assert_refused("Total", "Amount", "collide with Amount at tax/b.go:2", &go);
    assert_refused("Total", "total", "main.go:3", &go);
}

#[test]
fn a_member_that_overrides_one_outside_the_repository_is_refused() {
    let cause = "outside the repository";
    assert_refused(
        "run",
        "go",
        cause,
        &[("A.java", "class A implements Runnable { @Override public void run() {} }\n")],
    );
    assert_refused(
        "fmt",
        "show",
        cause,
        &[("src/lib.rs", "struct A;\nimpl std::fmt::Display for A { fn fmt(&self) {} }\n")],
    );
    assert_refused(
        "save",
        "keep",
        cause,
        &[(
            "a.py",
            "from django.db.models import Model\nclass A(Model):\n    def save(self): super().save()\n",
        )],
    );
}

#[test]
fn a_base_outside_is_found_behind_any_number_of_overrides() {
    let heirs = (1..200).map(|it| format!("class C{it}(C{}):\n    def save(self): ...\n", it - 1));
    let chain = format!("class C0:\n    def save(self): ...\n{}", String::from_iter(heirs));

    let joined = "from a import C199\nfrom orm import Model\nclass Last(C199, Model): ...\n";
    let repo = Repo::with(&[("a.py", &chain), ("b.py", joined)]);
    let dry = repo.run(&["rename", "--dry-run", "--json", "C0.save", "keep"]);
    assert!(
        dry.code == Some(1) && dry.stdout.contains("b.py:3 joins its type with Model"),
        "{dry:#?}"
    );

    let java = "class A { public void run() {} }
class B extends A { public void run() {} }
class C extends B implements Runnable { public void run() {} }
";
    assert_refused("A.run", "go", "C.run at A.java:3 overrides", &[("A.java", java)]);
}

#[test]
fn a_doubt_about_one_override_is_found_among_many_plain_subclasses() {
    let plain = String::from_iter((0..110).map(|it| format!("class K{it}(A): ...\n")));
    let last =
        "class Z(A):\n    def run(self): ...\n    def go(self, n): return getattr(self, n)()\n";
    let source = format!("class A:\n    def run(self): ...\n{plain}{last}A().run()\n");

    let dry =
        Repo::with(&[("a.py", &source)]).run(&["rename", "--dry-run", "--json", "A.run", "b"]);
    assert!(dry.code == Some(1) && dry.stdout.contains("a.py:115 looks up"), "{dry:#?}");
}

#[test]
fn an_override_is_found_behind_a_variable_that_stands_for_its_base() {
    let base = "class A:\n    def §(self): ...\nBase = A\n";
    let heir = "from a import Base as Root\nclass B(Root):\n    def §(self): ...\n";
    renamed("A.§", NAMES, 0, &[("a.py", base), ("b.py", heir)]);

    let script = "class A { §() {} }\nconst Base = A;\nclass B extends Base { §() {} }\n";
    renamed("A.§", NAMES, 0, &[("a.ts", script)]);
}

#[test]
fn a_name_is_no_choice_if_all_that_have_it_change_together() {
    let python = "from b import Base
class Left(Base):
    def §(self): ...
class Right(Base):
    def §(self): ...
";
    let base = "class Base:\n    def §(self): ...\n";
    renamed("§", NAMES, 0, &[("a.py", python), ("b.py", base)]);
}

#[test]
fn a_file_that_the_scope_does_not_let_it_write_is_refused_and_a_blocked_one_is_not_named() {
    let repo =
        Repo::with(&[("a.py", "def total(): ...\n"), ("hidden.py", "from a import total\n")]);
    repo.ok(&["scope", "add", "a.py"]);
    let outcome = repo.run(&["rename", "total", "amount"]);
    assert!(
        outcome.code == Some(2)
            && outcome.stderr.contains("does not let")
            && !outcome.stderr.contains("hidden"),
        "{outcome:#?}"
    );

    repo.ok(&["scope", "add", "--tier", "read-only", "hidden.py"]);
    repo.assert_fails(&["rename", "total", "amount"], 2, "does not let hidden.py be written");
    assert_eq!(repo.git(&["diff"]), "");
}

#[test]
fn a_name_that_is_implied_elsewhere_changes_or_is_written_out() {
    let ruby = "class A\n  attr_reader :§\n  def initialize(total:)\n    @§ = total\n  end\nend\nclass B < A\n  def bump\n    @§ += 1\n  end\nend\n";
    renamed("a.rb::§", NAMES, 0, &[("a.rb", ruby)]);
    renamed(
        "A.§",
        NAMES,
        0,
        &[("a.rb", "class A\n  def §; 1; end\n  def §=(n); end\nend\nA.new.§ += 1\n")],
    );
    renamed(
        "A.§",
        NAMES,
        0,
        &[(
            "a.swift",
            "struct A {\n  var §: Int?\n  func f() { if let «total|total = amount» { print(total) } }\n}\n",
        )],
    );
    renamed(
        "A.§",
        ["Total", "Amount"],
        0,
        &[(
            "a.cs",
            "class A { public int § { get; set; }\n  int F(A a) => new { «a.Total|Total = a.Amount» }.Total + («a.Total|Total: a.Amount», 2).Total; }\n",
        )],
    );
    renamed(
        "§",
        ["WIDTH", "COLUMNS"],
        0,
        &[("src/main.rs", "const §: usize = 4;\nfn main() { println!(\"{§:>§$}\"); }\n")],
    );
    renamed(
        "a.js::§",
        NAMES,
        0,
        &[
            ("a.js", "export const § = make()\n"),
            ("A.svelte", "<script>\nimport { § } from './a.js'\n</script>\n<p>{$§}</p>\n"),
        ],
    );
    renamed(
        "A.§",
        ["isOn", "active"],
        0,
        &[
            ("A.kt", "package a\n\nclass A(var §: Boolean)\n"),
            (
                "B.java",
                "package a;\nclass B { void f(A a) { a.«setOn|setActive»(a.«isOn|getActive»()); } }\n",
            ),
        ],
    );
    renamed(
        "fast.py::§",
        NAMES,
        0,
        &[
            ("fast.py", "def §(): ...\n"),
            ("a.py", "try:\n    from fast import §\nexcept ImportError:\n    § = None\nprint(§)\n"),
        ],
    );
    renamed(
        "A.§",
        NAMES,
        0,
        &[("A.java", "class A {\n  int §() { return 1; }\n  int §(int n) { return n; }\n}\n")],
    );
}

#[test]
fn what_depends_on_the_name_without_an_edge_makes_it_incomplete() {
    let doubted = |selector, names, files: &[(&str, &str)], reason: &str| {
        let answer = renamed(selector, names, 1, files);
        assert!(answer.contains(reason), "{answer}");
    };
    let child = ("A.svelte", "<script>\nexport let §\n</script>\n<p>{§}</p>\n");
    let parent = ("B.svelte", "<script>import A from './A.svelte'</script>\n<A total=\"1\"/>\n");
    doubted("A.svelte::§", NAMES, &[child, parent], "<A total");

    let child = (
        "A.vue",
        "<script>\nexport default { props: { §: String } }\n</script>\n<template><p/></template>\n",
    );
    let parent = "<script setup>\nimport A from './A.vue'\n</script>\n<template><A net-total=\"1\"/></template>\n";
    doubted("A.vue::§", ["netTotal", "sum"], &[child, ("B.vue", parent)], "<A net-total");

    let filter = "def test(app):\n    @app.template_filter()\n    def §(s): ...\n    assert 'total' in app.filters\n";
    doubted("§", NAMES, &[("test_a.py", filter)], "app.filters");

    let rows =
        "package a\ntype A struct{ id, § int }\ntype B struct{ id, total int }\nvar b = B(A{})\n";
    doubted("A.§", NAMES, &[("go.mod", "module a\n"), ("a.go", rows)], "may pass for");

    let getter = ("A.java", "package a;\npublic class A { public int §() { return 1; } }\n");
    doubted(
        "A.§",
        ["getTotal", "sum"],
        &[getter, ("B.kt", "package a\n\nval n = A().total\n")],
        "A().total",
    );

    let class = "class A:\n    def §(self): ...\n";
    doubted(
        "A.§",
        NAMES,
        &[("a.py", class), ("b.py", "class FakeA:\n    def total(self): ...\n")],
        "b.py",
    );
    doubted(
        "A.§",
        NAMES,
        &[("a.py", class), ("b.py", "from unittest import mock\nmock.Mock().total()\n")],
        "b.py",
    );
    doubted(
        "srv.py::§",
        ["site", "web"],
        &[("srv.py", "def §(): ...\n"), ("Dockerfile", "CMD serve srv:site --port 1\n")],
        "Dockerfile",
    );
    doubted(
        "A.§",
        NAMES,
        &[("a.js", "class A { § = 1 }\nsend(JSON.stringify(new A()))\n")],
        "as data",
    );
    doubted("A.§", NAMES, &[("a.swift", "struct A: Codable { var §: Int }\n")], "Codable");
    doubted(
        "A.§",
        ["OPEN", "NEW"],
        &[("A.java", "enum A { § }\nclass B { A of(String s) { return A.valueOf(s); } }\n")],
        "as data",
    );
}

#[test]
fn a_name_that_the_compiler_or_the_way_back_could_not_take_is_refused() {
    let fallback = "try:\n    from functools import cache\nexcept ImportError:\n    def cache(f): return f\ncache(len)\n";
    assert_refused("cache", "memo", "what a.py:2 imports", &[("a.py", fallback)]);
    assert_refused(
        "total",
        "sum",
        "b.c:1",
        &[("a.c", "int total(void) { return 1; }\n"), ("b.c", "int sum(void) { return 1; }\n")],
    );
    assert_refused(
        "total",
        "Sum",
        "collide",
        &[("a.php", "<?php\nclass A { function total() {} function sum() {} }\n")],
    );
    assert_refused(
        "total",
        "notify",
        "final method",
        &[("A.java", "class A { void total() {} }\n")],
    );
    assert_refused("Total", "A", "the name of its type", &[("a.cs", "class A { int Total; }\n")]);

    let aliased = [
        ("a.js", "export function total() {}\n"),
        ("b.js", "import { total as due } from './a.js'\ndue()\n"),
    ];
    assert_refused("total", "due", "as its alias", &aliased);
}

#[test]
fn a_function_that_is_handed_out_under_a_key_can_be_renamed_back() {
    let store = "function make() {\n  const § = () => 1\n  return { «total|total: amount» }\n}\nmake().total()\n";
    renamed("a.ts::§", NAMES, 0, &[("a.ts", store)]);
}

#[test]
fn a_method_that_a_library_may_call_on_a_handed_object_makes_it_incomplete() {
    let source = "import json, signer\nclass A:\n    def §(self, value): return json.dumps(value)\nA().§(1)\nsigner.Signer(serializer=A())\n";
    assert!(
        renamed("A.§", ["dumps", "write_out"], 1, &[("a.py", source)])
            .contains("hands on its type")
    );
}
