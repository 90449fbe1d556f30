//! What `changes` proves of new code, and what it leaves alone. An empty break means that nothing is broken.

use expect_test::expect;

use super::changes::assert_breaks;
use super::transcript;
use crate::repo::Repo;

const CARGO: (&str, &str) = ("Cargo.toml", "[package]\nname = 'm'\nedition = '2021'\n");
const GO_MOD: (&str, &str) = ("go.mod", "module m\n");

#[test]
fn an_invented_name_is_a_break_where_nothing_unseen_can_provide_it() {
    let python = |class: &str| {
        format!("{class}\n    def total(self): ...\ndef pay(cart: Cart):\n    cart.total()\n")
    };
    let [plain, mapping, foreign, dynamic, twice] = [
        "class Cart:",
        "class Cart(dict):",
        "import orm\nclass Cart(orm.Model):",
        "class Cart:\n    def __getattr__(self, name): ...",
        "class Cart:\n    def totals(self): ...\nclass Cart:",
    ]
    .map(python);
    let typo = ("cart.total()", "cart.totals()");

    let go = "package a\ntype Cart struct{}\nfunc (c Cart) total() {}\nfunc pay(cart Cart) { cart.total() }\n";
    let rust = "#[derive(Clone, Debug)]\nstruct Cart;\nimpl Cart { fn total(&self) {} }\nfn pay(cart: Cart) { cart.total(); }\n";
    let [iterator, colored] = ["impl Iterator for Cart {}", "use owo_colors::OwoColorize;"]
        .map(|addition| format!("{rust}{addition}\n"));
    let guessed = "class Cart:\n    def total(self): ...\ndef pay(cart):\n    cart.total()\n";
    let either = guessed.replace("(cart):", "(given):\n    cart = given or Cart()");
    let platform = [
        ("a.ts", "export const file = Deno.open()\n"),
        ("deno.d.ts", "declare namespace Deno {\n  export function open(): void\n}\n"),
    ];
    let java = "class Cart implements Comparable<Cart> {\n  void total() {}\n  void pay(Cart cart) { cart.total(); }\n}\n";
    let sharp = "using System;\nclass Cart : IDisposable {\n  void total() {}\n  void pay(Cart cart) { cart.total(); }\n}\n";
    let extended = format!("using Fluent;\n{sharp}");
    let script =
        "export class Cart { total() {} }\nexport function pay(cart: Cart) {\n  cart.total()\n}\n";
    assert_breaks(&[
        (&[("a.py", &plain)], typo, "a.py:4 totals dangling"),
        (&[("a.py", &mapping)], typo, "a.py:4 totals dangling"),
        (&[("a.py", &mapping)], (typo.0, "cart.popitem()"), ""),
        (&[("a.py", &foreign)], typo, ""),
        (&[("a.py", &dynamic)], typo, ""),
        (&[("a.py", &twice)], typo, ""),
        (&[("a.py", &plain)], (typo.0, "cart.totals()  # type: ignore"), ""),
        (&[("a.py", &plain)], (typo.0, "hasattr(cart, 'extra') and cart.extra"), ""),
        (&[("a.py", &plain)], (typo.0, "json.dumps(cart)"), "a.py:4 json dangling"),
        (&[("a.py", &plain)], (typo.0, "raise KeyError(divmod(1, 2))"), ""),
        (&[("a.go", go), GO_MOD], typo, "a.go:4 totals dangling"),
        (&[("a.go", go), GO_MOD], (typo.0, "tally(cart)"), "a.go:4 tally dangling"),
        (&[("src/lib.rs", rust), CARGO], typo, "src/lib.rs:4 totals dangling"),
        (&[("src/lib.rs", rust), CARGO], (typo.0, "cart.clone()"), ""),
        (&[("src/lib.rs", rust), CARGO], (typo.0, "other::case!(some_name, cart)"), ""),
        (&[("src/lib.rs", &iterator), CARGO], (typo.0, "cart.take_while(|_| true)"), ""),
        (&[("src/lib.rs", &iterator), CARGO], (typo.0, "cart.is_sorted()"), ""),
        (&[("src/lib.rs", &colored), CARGO], (typo.0, "cart.red()"), ""),
        (&[("a.py", guessed)], typo, ""),
        (&[("a.py", &either)], typo, ""),
        (
            &[("src/lib.rs", "mod a {\n    other::make!(Made);\n}\n"), CARGO],
            ("mod", "use a::Made;\nmod"),
            "",
        ),
        (
            &[("src/lib.rs", "mod a {\n    #[derive(Builder)]\n    pub struct Cart;\n}\n"), CARGO],
            ("mod", "use a::CartBuilder;\nmod"),
            "",
        ),
        (&[("src/lib.rs", rust), CARGO], (typo.0, "[cart].map(|each| _ = drop(each))"), ""),
        (
            &[("a.ts", "import { extend } from 'lib'\nextend({\n  render() { return 1 },\n})\n")],
            ("1", "this.options"),
            "",
        ),
        (&[("a.go", go), GO_MOD], (typo.0, "cart = Cart{tax: 1}"), "a.go:4 tax dangling"),
        (&platform, ("open", "stat"), ""),
        (&[("Cart.java", java)], typo, "Cart.java:3 totals dangling"),
        (&[("Cart.java", java)], (typo.0, "tally()"), "Cart.java:3 tally dangling"),
        (&[("Cart.java", java)], (typo.0, "cart.hashCode()"), ""),
        (&[("Cart.cs", sharp)], typo, "Cart.cs:4 totals dangling"),
        (&[("Cart.cs", sharp)], (typo.0, "Tally()"), "Cart.cs:4 Tally dangling"),
        (&[("Cart.cs", sharp)], ("void total", "void sum"), "Cart.cs:4 total dangling"),
        (&[("Cart.cs", &extended)], (typo.0, "cart.Should()"), ""),
        (&[("a.ts", script)], typo, "a.ts:3 totals dangling"),
        (&[("a.ts", script)], (typo.0, "(cart as any).totals()"), ""),
        (&[("a.ts", script)], (typo.0, "structuredClone(new Blob())"), ""),
    ]);
}

#[test]
fn syntax_and_modules_break_only_if_the_change_broke_them() {
    let (python, script) =
        ("def f():\n    return g(1)\ndef g(n): ...\n", "export const a = Math.abs(1)\n");
    let conflict = "<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\ndef f";
    let package = [("p/a.py", "x = 1\n"), ("p/__init__.py", "")];
    assert_breaks(&[
        (&[("a.py", python)], ("g(1)", "g((1)"), "a.py:2  syntax"),
        (&[("a.py", python)], ("def f", conflict), "a.py:1  syntax"),
        (&[("a.py", "def f(:\nx = 1\n")], ("x = 1", "x = 2"), ""),
        (&[("a.ts", script)], ("abs(1)", "abs((1)"), "a.ts:1  syntax"),
        (&[("side.ts", script), ("a.ts", "import './side'\n")], ("", ""), "a.ts:1 ./side dangling"),
        (&[("a.ts", script)], ("export", "import './none'\nexport"), "a.ts:1 ./none dangling"),
        (&[("a.ts", script), ("a.css", "")], ("export", "import './a.css'\nexport"), ""),
        (&package, ("x = 1", "import p.none"), "p/a.py:1 p.none dangling"),
        (&package, ("x = 1", "import requests"), ""),
    ]);
}

#[test]
fn a_name_that_loses_its_binding_or_its_import_is_a_break() {
    let python = [("a.py", "def f(user):\n    return user.name\n")];
    let script =
        [("a.ts", "export function f(user: string, fetch: any) {\n  return user\n  fetch()\n}\n")];
    let go = [("a.go", "package a\nfunc f(user int) int {\n\treturn user\n}\n"), GO_MOD];
    let java = [("A.java", "import java.util.List;\nclass A {\n  List<String> names;\n}\n")];
    let rust = [
        (
            "src/lib.rs",
            "use std::collections::HashMap;\nfn f() {\n    HashMap::<u8, u8>::new();\n}\n",
        ),
        CARGO,
    ];
    assert_breaks(&[
        (&python, ("f(user)", "f(account)"), "a.py:2 user dangling"),
        (&python, ("return user.name", "global kept\n    kept = user\n    return kept"), ""),
        (&python, ("return user.name", "any(bad := it for it in user)\n    return bad"), ""),
        (&script, ("f(user", "f(account"), "a.ts:2 user dangling"),
        (&script, (", fetch: any", ""), ""),
        (&go, ("f(user", "f(account"), "a.go:3 user dangling"),
        (&java, ("import java.util.List;", "//"), "A.java:3 List dangling"),
        (&java, ("util.List", "util.*"), ""),
        (&java, ("List<String>", "Set<String>"), "A.java:3 Set dangling"),
        (&java, ("List<String>", "java.util.Set<String>"), ""),
        (&rust, ("use std::collections::HashMap;", "//"), "src/lib.rs:3 HashMap dangling"),
        (&rust, ("HashMap::<u8, u8>::new()", "other::quote!(Arc::new(1))"), ""),
    ]);
}

#[test]
fn python_is_judged_by_its_own_syntax_where_the_grammar_differs() {
    let python = [("a.py", "def f(a, b):\n    if a:\n        print(a)\n    return a + b\n")];
    assert_breaks(&[
        (&python, ("        print(a)\n", ""), "a.py:2  syntax"),
        (&python, ("    return", "      a = 1\n    return"), "a.py:4  syntax"),
        (&python, ("if a:", "try:"), "a.py:2  syntax"),
        (&python, ("f(a, b)", "f(a=1, b)"), "a.py:1  syntax"),
        (&python, ("f(a, b)", "f(a=1, *, b)"), ""),
        (&python, ("print(a)", "print(a); print(b)"), ""),
        (&python, ("a + b", "(a +\n  b)"), ""),
    ]);
}

#[test]
fn an_interface_and_its_implementations_must_keep_up() {
    let java = [
        ("Shape.java", "interface Shape {\n  int area();\n}\n"),
        ("Square.java", "class Square implements Shape {\n  public int area() { return 1; }\n}\n"),
    ];
    let go = [
        ("shape.go", "package a\ntype Shape interface {\n\tArea() int\n}\n"),
        ("square.go", "package a\ntype Square struct{}\nfunc (Square) Area() int { return 1 }\n"),
        GO_MOD,
        ("use.go", "package a\nfunc New() Shape { return Square{} }\n"),
    ];
    let script = [(
        "a.ts",
        "interface Shape {\n  area(): number\n}\nclass Square implements Shape {\n  area() { return 1 }\n}\n",
    )];
    let classes = "from abc import ABC, abstractmethod\nclass Shape(ABC):\n    pass\nclass Square(Shape): ...\n";
    let (made, abstract_) =
        (format!("{classes}Square()\n"), ("pass", "@abstractmethod\n    def area(self): ..."));
    assert_breaks(&[
        (&[("a.py", &made)], abstract_, "a.py:5 Square override"),
        (&[("a.py", classes)], abstract_, ""),
        (&java, ("int area();", "int area();\n  int sides();"), "Square.java:1 Square override"),
        (&java, ("int area();", "int area();\n  default int sides() { return 0; }"), ""),
        (&[java[1], java[0]], ("area()", "area(int scale)"), "Square.java:1 Square override"),
        (&go, ("Area() int", "Area() int\n\tSides() int"), "square.go:2 Square override"),
        (
            &[go[1], go[0], go[2], go[3]],
            ("Area()", "Area(scale int)"),
            "square.go:2 Square override",
        ),
        // Nothing takes the one for the other.
        (&go[..3], ("Area() int", "Area() int\n\tSides() int"), ""),
        (
            &[
                go[0],
                go[1],
                go[2],
                (
                    "use.go",
                    "package a\nimport \"far\"\nfunc f(s Square) far.Shape { return nil }\n",
                ),
            ],
            ("Area() int", "Area() int\n\tSides() int"),
            "",
        ),
        (
            &script,
            ("area(): number", "area(): number\n  sides(): number"),
            "a.ts:5 Square override",
        ),
        (&script, ("area(): number", "area(): number\n  sides?(): number"), ""),
    ]);
}

#[test]
fn visibility_fields_arguments_and_results_must_fit() {
    let java = [
        ("Cart.java", "class Cart {\n  public int total() { return 1; }\n}\n"),
        ("Pay.java", "class Pay {\n  int pay(Cart cart) { return cart.total(); }\n}\n"),
    ];
    let data = [(
        "a.py",
        "from dataclasses import dataclass\n@dataclass\nclass Item:\n    price: int\nItem(1)\n",
    )];
    let rust = [
        (
            "src/lib.rs",
            "struct Item {\n    price: u8,\n}\nfn new() -> Item {\n    Item { price: 1 }\n}\n",
        ),
        CARGO,
    ];
    let props = [(
        "a.tsx",
        "interface Props {\n  price: number\n}\nfunction Tag(props: Props) { return null }\nexport const tag = <Tag price={1} />\n",
    )];
    let script = [(
        "a.ts",
        "function scale(by: number, of: number) { return by }\nexport const f = (n: number) =>\n  scale(1, 2)\n",
    )];
    let typed_apart =
        [("a.ts", "const log: (a: string, b?: number) => void = (a, b) => {}\nlog('a', 1)\n")];
    let python = [(
        "a.py",
        "class Cart:\n    def total(self):\n        return 1\ndef pay(cart: Cart):\n    return cart.total() + 1\n",
    )];
    let go = [
        (
            "a.go",
            "package a\nfunc f() int { return 1 }\nfunc g() {\n\tn := f()\n}\nfunc two() (int, int) { return 1, 2 }\nfunc sum(a, b int) {}\n",
        ),
        GO_MOD,
    ];
    let own = [
        (
            "src/lib.rs",
            "struct Item {\n    price: u8,\n}\nimpl Item {\n    fn new() -> Self {\n        Self { price: 1 }\n    }\n}\n",
        ),
        CARGO,
    ];
    let component = [(
        "a.tsx",
        "interface Props {\n  price: number\n}\nconst Tag: FC<Props> = ({ price }) => null\nexport const tag = <Tag price={1} />\n",
    )];
    let literal =
        [("a.ts", "interface Item {\n  price: number\n}\nconst item: Item = { price: 1 }\n")];
    let plain = [("a.js", "function post(url, data) {}\npost('a', 1)\n")];
    let method = [
        ("a.go", "package a\ntype T struct{}\nfunc (T) M(a int) {}\nfunc f(t T) { t.M(1) }\n"),
        GO_MOD,
    ];
    let named = ("price: number", "price: number\n  name: string");
    assert_breaks(&[
        (&own, ("price: u8,", "price: u8,\n    tax: u8,"), "src/lib.rs:7 Self arguments"),
        (&own, ("price: u8,", "price: u8,\n    #[cfg(windows)]\n    tax: u8,"), ""),
        (&component, named, "a.tsx:6 Tag arguments"),
        (&literal, named, "a.ts:5 Item arguments"),
        (&plain, ("data) {}", "data, query) { if (query) url += query }"), ""),
        (&plain, ("data) {}", "data, query) { query.sort() }"), "a.js:2 post arguments"),
        (&plain, ("url, data", "method, url, data"), "a.js:2 post arguments"),
        (&method, ("t.M(1)", "T.M(t, 1)"), ""),
        (&method, ("t.M(1)", "t.M(2, 1)"), "a.go:4 M arguments"),
        (
            &data,
            ("price: int", "price: int\n    import dataclasses\n    _: dataclasses.KW_ONLY"),
            "",
        ),
        (&java, ("public", "private"), "Pay.java:2 total visibility"),
        (&data, ("price: int", "price: int\n    name: str"), "a.py:6 Item arguments"),
        (&data, ("price: int", "price: int\n    name: str = ''"), ""),
        (&rust, ("price: u8,", "price: u8,\n    tax: u8,"), "src/lib.rs:6 Item arguments"),
        (&props, ("price: number", "price: number\n  name: string"), "a.tsx:6 Tag arguments"),
        (&props, ("price: number", "price: number\n  name?: string"), ""),
        (&script, ("scale(1, 2)", "scale(1)"), "a.ts:3 scale arguments"),
        (&script, ("scale(1, 2)", "scale('1', 2)"), "a.ts:3 scale arguments"),
        (&script, ("scale(1, 2)", "scale(n + 1, 2)"), ""),
        (
            &[("src/lib.rs", "fn f(#[cfg(unix)] mode: u8) {}\nfn g() {}\n"), CARGO],
            ("g() {}", "g() { f() }"),
            "",
        ),
        (&typed_apart, ("'a', 1", "'a'"), ""),
        (&python, ("total(self)", "total()"), "a.py:5 total arguments"),
        (&python, ("def total", "async def total"), "a.py:5 total result"),
        (&go, ("f() int { return 1 }", "f() (int, error) { return 1, nil }"), "a.go:4 f result"),
        (&go, ("n := f()", "sum(two())"), ""),
    ]);
}

#[test]
fn the_answer_says_what_would_mend_a_slip_and_keeps_doubts_apart() {
    let cart = "import orm\n\nclass Cart:\n    def total(self): ...\n\nclass Row(orm.Model):\n    def save_all(self): ...\n";
    let repo = Repo::with(&[("cart.py", cart), ("log.py", "import json\njson.dumps(1)\n")]);
    let pay = "\ndef pay(cart: Cart, row: Row):\n    row.save_al()\n    return json.dumps(cart.totals())\n";
    repo.write("cart.py", format!("{cart}{pay}"));
    expect![[r#"
        $ changes --check
        worktree against HEAD: 1 symbol changed in 1 source file, 2 references broken
        ## Broken
        cart.py
         in pay: json does not exist; log.py has `import json`
        11|    return json.dumps(cart.totals())
         in pay, line 11: totals does not exist; the nearest name is total
        ## Perhaps broken
        cart.py
         in pay: save_al is found nowhere, though something unseen may provide it; the nearest name is save_all
        10|    row.save_al()
        ## Low risk
        cart.py:9-11 function pay: added
        [exit 1]
    "#]].assert_eq(&transcript(&repo, &["changes --check"]));
}

#[test]
fn reformatting_is_no_change_and_an_optional_parameter_no_high_risk() {
    let pay = "from tax import rate\ndef pay():\n    return rate('fr')\n";
    let repo = Repo::with(&[("tax.py", "def rate(country):\n    return 1\n"), ("pay.py", pay)]);
    repo.write("pay.py", pay.replace("'fr'", "\n        \"fr\",\n    "));
    repo.write("tax.py", "def rate(country, year=None):\n    return 1\n");
    expect![[r#"
        $ changes --check
        worktree against HEAD: 1 symbol changed in 2 source files, 0 references broken
        ## Low risk
        tax.py:1-2 function rate: signature
         was: def rate(country)
         now: def rate(country, year=None)
        ## Changed without a symbol
        pay.py
    "#]]
    .assert_eq(&transcript(&repo, &["changes --check"]));
}

#[test]
fn a_component_that_moves_with_its_default_export_breaks_nothing() {
    let component = |text| format!("const Tags = () => <b>{text}</b>\nexport default Tags\n");
    let repo = Repo::with(&[("old/Tags.tsx", &component("a"))]);
    repo.git(&["rm", "-q", "old/Tags.tsx"]);
    let filler: String = (0..9).map(|n| format!("export const other{n} = {n}\n")).collect();
    repo.write("new/Tags.tsx", filler + &component("a"));
    assert_eq!(repo.json(&["changes"])["broken"], serde_json::json!([]));
}

#[test]
fn a_renamed_member_that_a_library_may_also_have_is_a_doubt() {
    let row = "import orm\nclass Row(orm.Model):\n    def store(self):\n        return 1\n";
    let repo = Repo::with(&[("row.py", row), ("use.py", "from row import Row\nRow().store()\n")]);
    repo.write("row.py", row.replace("store", "keep"));
    let answer = repo.json(&["changes"]);
    let told = [&answer["broken"], &answer["doubtful"]].map(|it| it[0]["path"].as_str());
    assert!(told.contains(&Some("use.py")), "{answer}");
}
