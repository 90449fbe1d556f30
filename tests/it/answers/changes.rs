//! `changes` and `conflicts`.

use expect_test::expect;

use super::{CART, CHECKOUT, TAX, shop, transcript};
use crate::repo::Repo;

/// Each broken reference as `path:line name fault`, once the exit status is seen to agree.
#[track_caller]
fn broken(repo: &Repo, command: &[&str]) -> Vec<String> {
    let outcome = repo.run(&[command, &["--json"]].concat());
    let answer: serde_json::Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let sites = answer["broken"].as_array().unwrap().iter();
    let sites: Vec<_> = sites
        .map(|site| {
            format!("{}:{} {} {}", site["path"], site["line"], site["name"], site["fault"])
                .replace('"', "")
        })
        .collect();
    assert_eq!(outcome.code, Some(i32::from(!sites.is_empty())));
    sites
}

const CHECK: &[&str] = &["changes", "--check"];

#[test]
fn every_kind_of_change_is_named_and_ordered_by_risk() {
    let repo = shop();
    let cart = CART
        .replace("def subtotal(", "def net(")
        .replace("def __init__(self, items)", "def __init__(self, items, owner)");
    let (cart, free) = cart.split_once("class FreeCart").unwrap();
    repo.write("shop/cart.py", cart);
    repo.write("shop/free.py", format!("from .cart import Cart\n\n\nclass FreeCart{free}"));
    repo.write("shop/tax.py", TAX.replace("else 0", "else 0.0") + "\n\ndef _round(price): ...\n");
    repo.write(
        "shop/checkout.py",
        CHECKOUT.replace("def guess(thing):\n    return thing.total(\"fr\")\n", ""),
    );
    expect![[r#"
        $ changes
        worktree against HEAD: 6 symbols changed in 4 source files, 3 references broken, 2 public names removed
        ## Broken
        shop/cart.py
         in Cart.total: Cart.subtotal is now Cart.net
        12|        return self.subtotal() * (1 + vat(country))
        shop/checkout.py
         in main: the arguments no longer fit Cart.__init__
        11|    pay(Cart([1]))
        tests/test_cart.py
         in test_total: the arguments no longer fit Cart.__init__
        5|    cart = Cart([1])
        ## High risk
        shop/cart.py:7-8 constructor Cart.__init__: signature; breaks 2 references, 2 uses not touched
         was: def __init__(self, items)
         now: def __init__(self, items, owner)
         not touched: shop/checkout.py:11; tests/test_cart.py:5
        shop/cart.py:14-15 method Cart.net: renamed from subtotal; breaks 1 reference, removes public API
        shop/checkout.py:8-9 function guess: removed; removes public API
        ## Medium risk
        shop/tax.py:4-6 function rate: body; 1 use not touched
         not touched: shop/cart.py:12
        ## Low risk
        shop/free.py:4-6 class FreeCart: moved from shop/cart.py
        shop/tax.py:9-9 function _round: added
        ## Tests to run
        tests/test_cart.py: test_total
        $ pytest tests/test_cart.py::test_total
        $ changes --staged --check
        staged against HEAD: 0 symbols changed in 0 source files, 0 references broken
    "#]]
    .assert_eq(&transcript(&repo, &["changes", "changes --staged --check"]));
}

/// A manifest, a file that defines the function `price` and the method `total`, and one that uses both.
const LANGUAGES: [[(&str, &str); 3]; 7] = [
    [
        ("pyproject.toml", ""),
        ("lib.py", "def price(n): return n\nclass Cart:\n    def total(self, n): return n\n"),
        ("use.py", "import lib\ndef pay(cart: lib.Cart):\n    lib.price(1)\n    cart.total(1)\n"),
    ],
    [
        ("package.json", "{}"),
        (
            "lib.ts",
            "export function price(n: number) { return n }\nexport class Cart { total(n: number) { return n } }\n",
        ),
        (
            "use.ts",
            "import * as lib from './lib'\nfunction pay(cart: lib.Cart) {\n  lib.price(1)\n  cart.total(1)\n}\n",
        ),
    ],
    [
        ("package.json", "{}"),
        (
            "lib.js",
            "export function price(n) { return n }\nexport class Cart { total(n) { return n } }\n",
        ),
        (
            "use.js",
            "import * as lib from './lib.js'\nfunction pay() {\n  lib.price(1)\n  new lib.Cart().total(1)\n}\n",
        ),
    ],
    [
        ("go.mod", "module shop\n"),
        (
            "lib.go",
            "package shop\nfunc price(n int) int { return n }\ntype Cart struct{}\nfunc (c Cart) total(n int) int { return n }\n",
        ),
        ("use.go", "package shop\nfunc pay(cart Cart) {\n\tprice(1)\n\tcart.total(1)\n}\n"),
    ],
    [
        ("Cargo.toml", "[package]\nname = \"shop\"\n"),
        (
            "src/lib.rs",
            "mod pay;\npub fn price(n: u8) -> u8 { n }\npub struct Cart;\nimpl Cart { fn total(&self, n: u8) -> u8 { n } }\n",
        ),
        (
            "src/pay.rs",
            "use crate::Cart;\nfn pay(cart: Cart) {\n    crate::price(1);\n    cart.total(1);\n}\n",
        ),
    ],
    [
        ("pom.xml", "<project/>"),
        (
            "Cart.java",
            "class Cart {\n  static int price(int n) { return n; }\n  int total(int n) { return -n; }\n}\n",
        ),
        (
            "Use.java",
            "class Use {\n  void pay(Cart cart) {\n    Cart.price(1);\n    cart.total(1);\n  }\n}\n",
        ),
    ],
    [
        ("Shop.csproj", "<Project/>"),
        (
            "Cart.cs",
            "class Cart {\n  public static int price(int n) { return n; }\n  public int total(int n) { return -n; }\n}\n",
        ),
        (
            "Use.cs",
            "class Use {\n  void pay(Cart cart) {\n    Cart.price(1);\n    cart.total(1);\n  }\n}\n",
        ),
    ],
];

#[test]
fn leftover_callers_are_found_in_each_language() {
    for files @ [_, (library, source), (user, usage)] in LANGUAGES {
        let repo = Repo::with(&files);
        let expected =
            |fault| [format!("{user}:3 price {fault}"), format!("{user}:4 total {fault}")];
        let rename = |text: &str| text.replace("price", "cost").replace("total", "sum_up");

        repo.write(library, rename(source));
        assert_eq!(broken(&repo, CHECK), expected("dangling"), "renamed");
        repo.write(
            library,
            rename(source)
                .replace(" n }", " n + 1 }")
                .replace("n;", "n + 1;")
                .replace("return n\n", "return 0\n"),
        );
        assert_eq!(broken(&repo, CHECK), expected("dangling"), "renamed and rewritten");
        repo.write(user, rename(usage));
        assert_eq!(broken(&repo, CHECK), [""; 0], "{user}");

        let parameter = ["n: number", "n: u8", "int n", "n int", "n"]
            .into_iter()
            .find(|each| source.contains(each))
            .unwrap();
        let second = parameter
            .replace("n:", "m:")
            .replace(" n", " m")
            .replace("n int", "m int")
            .replace("mumber", "number");
        let second = if parameter == "n" { "m" } else { &second };
        repo.write(
            library,
            source.replace(&format!("{parameter})"), &format!("{parameter}, {second})")),
        );
        repo.write(user, usage);
        assert_eq!(broken(&repo, CHECK), expected("arguments"));
        repo.write(user, usage.replace("(1)", "(1, 2)"));
        assert_eq!(broken(&repo, CHECK), [""; 0], "{user}");
    }
}

#[test]
fn imports_bases_and_files_break_what_rests_on_them() {
    let files = [
        ("pkg/__init__.py", "from .core import make\n"),
        ("pkg/core.py", "def make(): ...\nclass Base:\n    def run(self): ...\n"),
        ("pkg/job.py", "from .core import Base\nclass Job(Base): ...\n"),
        ("app.py", "from pkg import make as build\nfrom pkg.job import Job\nJob().run()\n"),
        ("util.ts", "export const pad = () => 1\n"),
        ("page.ts", "import { pad } from './util'\n"),
    ];
    let repo = Repo::with(&files);
    let after = |edit: &dyn Fn()| {
        repo.git(&["reset", "-q", "--hard"]);
        edit();
        broken(&repo, CHECK)
    };
    assert_eq!(after(&|| repo.write("pkg/__init__.py", ""))[0], "app.py:1 make dangling");
    assert_eq!(after(&|| repo.write("pkg/job.py", "class Job: ...\n")), ["app.py:3 run dangling"]);
    assert_eq!(
        after(&|| repo.write("pkg/job.py", "class Job(Base): ...\n")),
        ["pkg/job.py:1 Base dangling"]
    );
    assert_eq!(after(&|| _ = repo.git(&["mv", "util.ts", "text.ts"])), ["page.ts:1 pad dangling"]);
    // The name now comes from outside the repository, which breaks nothing.
    assert_eq!(after(&|| repo.write("pkg/core.py", "from jobs import Base, make\n")), [""; 0]);
}

/// The files, an edit of the first (nothing to replace deletes it), and the first break.
pub(super) type Case<'a> = (&'a [(&'a str, &'a str)], (&'a str, &'a str), &'a str);

pub(super) fn assert_breaks(cases: &[Case<'_>]) {
    let first_break = |&(files, (old, new), _): &Case<'_>| {
        let (repo, (path, source)) = (Repo::with(files), files[0]);
        assert!(source.contains(old));
        if old.is_empty() {
            _ = repo.git(&["rm", "-q", path])
        } else {
            repo.write(path, source.replacen(old, new, 1))
        }
        broken(&repo, CHECK).into_iter().next().unwrap_or_default()
    };
    let wrong =
        cases.iter().map(|case| (first_break(case), case)).filter(|(found, case)| found != case.2);
    let wrong: Vec<_> = wrong.map(|(found, case)| format!("{found:?} for {case:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_lost_wildcard_breaks_the_files_that_it_served() {
    let python = [
        ("all.py", "from near import *\n"),
        ("near.py", "from far import *\n"),
        ("far.py", "def f(): ...\n"),
        ("other.py", "def g(): ...\n"),
        ("u.py", "from all import f\nf()\n"),
    ];
    let script = [
        ("all.ts", "export * from './far'\n"),
        ("far.ts", "export function f() {}\n"),
        ("other.ts", "export function g() {}\n"),
        ("u.ts", "import * as all from './all'\nall.f()\n"),
    ];
    let module = [
        ("all.py", "from near import *\n"),
        ("near.py", "import far\n__all__ = ['far']\n"),
        ("far.py", "def f(): ...\n"),
        ("u.py", "import all\nall.far.f()\n"),
    ];
    let c = [
        ("near.h", "#include \"far.h\"\n"),
        ("all.h", "#include \"near.h\"\n"),
        ("far.h", "#define F 1\n"),
        ("u.c", "#include \"all.h\"\nint g(void) { return F; }\n"),
    ];
    assert_breaks(&[
        (&python, ("from near import *", "pass"), "u.py:1 f dangling"),
        (&python, ("near", "other"), "u.py:1 f dangling"),
        (&python, ("near", "far"), ""),
        (&module, ("from near import *", "pass"), "u.py:2 f dangling"),
        (&script, ("far", "other"), "u.ts:2 f dangling"),
        (&c, ("#include \"far.h\"", " "), "u.c:2 F dangling"),
    ]);

    let repo = Repo::with(&python);
    repo.write("u.py", "from all import f as g\n");
    repo.write("v.py", "from u import g\ng()\n");
    repo.commit();
    repo.write("all.py", "");
    assert!(broken(&repo, CHECK).contains(&"v.py:2 g dangling".to_owned()));
}

#[test]
fn a_lost_module_namespace_or_import_breaks_its_uses() {
    const DELETE: (&str, &str) = ("", "");
    let (cargo, module) = (("Cargo.toml", "[package]\nname = 'm'\n"), ("go.mod", "module m\n"));
    let go = [
        ("a/a.go", "package a\nfunc F() {}\n"),
        ("u.go", "package u\nimport \"m/a\"\nfunc G() { a.F() }\n"),
        module,
    ];
    let rust =
        [("src/lib.rs", "mod a;\nfn u() { a::f() }\n"), ("src/a.rs", "pub fn f() {}\n"), cargo];
    let paths = r#"{"compilerOptions": {"paths": {"lib": ["./a.ts"]}}}"#;
    assert_breaks(&[
        (&[("a.py", "def z(): ...\n"), ("u.py", "import a\na.z()\n")], DELETE, "u.py:2 z dangling"),
        (
            &[("a.ts", "export function z() {}\n"), ("u.ts", "import * as a from './a'\na.z()\n")],
            DELETE,
            "u.ts:1 ./a dangling",
        ),
        (&go, DELETE, "u.go:3 F dangling"),
        (&[module, go[0], go[1]], ("module m", "module other"), "u.go:3 F dangling"),
        (&rust, ("mod a;", ""), "src/lib.rs:2 f dangling"),
        (&[rust[1], rust[0], cargo], DELETE, "src/lib.rs:2 f dangling"),
        (
            &[
                ("A.cs", "namespace P; public class A {}"),
                ("B.cs", "using P; namespace Q; class B : A {}"),
            ],
            ("P;", "Z;"),
            "B.cs:1 A dangling",
        ),
        (
            &[
                ("tsconfig.json", paths),
                ("a.ts", "export function f() {}"),
                ("u.ts", "import { f } from 'lib'"),
            ],
            ("lib", "other"),
            "u.ts:1 f dangling",
        ),
        (
            &[("a.ts", "export default function f() {}"), ("u.ts", "import g from './a'\ng()\n")],
            ("default ", ""),
            "u.ts:1 g dangling",
        ),
        (&[("u.py", "import os\nos.getcwd()\n")], ("import os", ""), "u.py:2 os dangling"),
        (
            &[("u.ts", "import { join } from 'path'\njoin()\n")],
            ("import { join } from 'path'", ""),
            "u.ts:2 join dangling",
        ),
        (
            &[("u.go", "package u\nimport \"fmt\"\nfunc G() { fmt.Println() }\n"), module],
            ("import \"fmt\"", ""),
            "u.go:3 fmt dangling",
        ),
        // Each of these still has a meaning.
        (
            &[("A.java", "import java.util.*;\nclass A { @Deprecated int n; }")],
            ("import java.util.*;", ""),
            "",
        ),
        (&[("u.py", "from io import open\nopen('a')\n")], ("from io import open", ""), ""),
        (
            &[("u.py", "from a import z\nz()\n"), ("a.py", "def z(): ...\n")],
            ("from a", "from elsewhere"),
            "",
        ),
        (
            &[("u.py", "import a\na.z()\n"), ("a.py", "def z(): ...\n")],
            ("import a", "import elsewhere as a"),
            "",
        ),
    ]);
}

#[test]
fn calls_constructions_and_overrides_must_still_fit() {
    let java = "class A { void run() {} }\nclass B extends A { @Override void run() {} }\n";
    let rust = "trait T { fn run(&self); }\nstruct S;\nimpl T for S { fn run(&self) {} }\n";
    let python =
        "class A:\n    def run(self): return 1\nclass B(A):\n    def run(self): return 2\n";
    assert_breaks(&[
        (&[("u.py", "def f(): ...\nf()\n")], ("\nf()", "\nf(1)"), "u.py:2 f arguments"),
        (
            &[("a.py", "class E:\n    pass\n"), ("u.py", "from a import E\nE()\n")],
            ("pass", "def __init__(self, q): ..."),
            "u.py:2 E arguments",
        ),
        (
            &[("R.java", "record R(int x) {}"), ("U.java", "class U { Object r = new R(1); }")],
            ("int x", "int x, int y"),
            "U.java:1 R arguments",
        ),
        (
            &[("R.cs", "record R(int x);"), ("U.cs", "class U { object r = new R(1); }")],
            ("int x", "int x, int y"),
            "U.cs:1 R arguments",
        ),
        (&[("A.java", java)], ("void run", "void go"), "A.java:2 run override"),
        (&[("A.java", java)], ("void run() {}", ""), "A.java:2 run override"),
        (&[("src/lib.rs", rust)], ("fn run", "fn go"), "src/lib.rs:3 run override"),
        (&[("src/lib.rs", rust)], ("S { fn run", "S { fn go"), "src/lib.rs:3 go override"),
        (&[("a.py", python)], ("def run", "def go"), "a.py:4 run override"),
        (&[("a.py", python)], ("def run(self): return 1", "pass"), ""),
        (&[("A.cs", "class A { void F(int a, int b) { } }")], ("{ }", "{ F(a: 1, 2); }"), ""),
    ]);
}

#[test]
fn ranges_mean_what_they_do_for_git_diff() {
    let repo = shop();
    repo.git(&["switch", "-qc", "topic"]);
    repo.write("topic.py", "def on_topic(): ...\n");
    repo.commit();
    repo.git(&["switch", "-q", "main"]);
    repo.write("main.py", "class OnMain: ...\n");
    repo.commit();
    repo.write("staged.py", "STAGED = 1\n");
    repo.git(&["add", "."]);
    repo.write("new.py", "NEW = 2\n");
    let commands = [
        "main..topic",
        "main...topic",
        "topic",
        "--since topic",
        "--staged",
        "nowhere",
        "main..topic --staged",
    ];
    let commands = commands.map(|arguments| format!("changes {arguments}"));
    expect![[r#"
        $ changes main..topic
        main..topic: 2 symbols changed in 2 source files, 0 references broken, 1 public name removed
        ## High risk
        main.py:1-1 class OnMain: removed; removes public API
        ## Low risk
        topic.py:1-1 function on_topic: added
        $ changes main...topic
        main...topic: 1 symbol changed in 1 source file, 0 references broken
        ## Low risk
        topic.py:1-1 function on_topic: added
        $ changes topic
        worktree against topic: 4 symbols changed in 4 source files, 0 references broken, 1 public name removed
        ## High risk
        topic.py:1-1 function on_topic: removed; removes public API
        ## Low risk
        main.py:1-1 class OnMain: added
        new.py:1-1 constant NEW: added
        staged.py:1-1 constant STAGED: added
        $ changes --since topic
        worktree against its merge base with topic: 3 symbols changed in 3 source files, 0 references broken
        ## Low risk
        main.py:1-1 class OnMain: added
        new.py:1-1 constant NEW: added
        staged.py:1-1 constant STAGED: added
        $ changes --staged
        staged against HEAD: 1 symbol changed in 1 source file, 0 references broken
        ## Low risk
        staged.py:1-1 constant STAGED: added
        $ changes nowhere
        error: "nowhere" names no commit in this repository
        hint: name a branch, a tag or a commit; if only the remote has it, run `git fetch` first
        [exit 2]
        $ changes main..topic --staged
        error: these arguments name more than two things to compare
        hint: give BASE..HEAD alone, or one of BASE and --since, with or without --staged
        [exit 2]
    "#]]
    .assert_eq(&transcript(&repo, &commands.each_ref().map(String::as_str)));

    let unborn = Repo::empty();
    unborn.write("a.py", "def first(): ...\n");
    assert!(unborn.ok(&["changes"]).contains("function first: added"));
}

#[test]
fn a_clean_merge_that_breaks_is_found_and_writes_nothing() {
    let repo = shop();
    repo.git(&["switch", "-qc", "rename"]);
    repo.write("shop/tax.py", TAX.replace("def rate", "def tax_rate"));
    repo.write(
        "shop/cart.py",
        CART.replace("import rate", "import tax_rate")
            .replace("subtotal(self)", "subtotal(self, net)")
            .replace("subtotal()", "subtotal(1)"),
    );
    repo.write("shop/checkout.py", CHECKOUT.replace("def pay", "def refund(): ...\n\n\ndef pay"));
    repo.commit();
    repo.git(&["switch", "-q", "main"]);
    repo.write(
        "shop/quote.py",
        "from . import cart, tax\n\n\ndef quote():\n    cart.Cart([]).subtotal()\n    return tax.rate('de')\n",
    );
    repo.write("shop/checkout.py", format!("{CHECKOUT}\n\ndef refund(order): ...\n"));
    repo.commit();
    repo.git(&["switch", "-qc", "clash", "main~"]);
    repo.write("shop/tax.py", TAX.replace("(country)", "(land)"));
    repo.commit();

    let objects = repo.paths_in(".git/objects");
    let commands = [
        "conflicts main rename",
        "conflicts main main~",
        "conflicts clash rename",
        "conflicts main nowhere",
    ];
    expect![[r#"
        $ conflicts main rename
        merging main and rename: 2 references broken, 2 duplicate definitions, 0 files in conflict for git
        ## Broken, at the lines of the merged files
        shop/quote.py
         in quote: the arguments no longer fit Cart.subtotal
        5|    cart.Cart([]).subtotal()
         in quote: rate is now tax_rate
        6|    return tax.rate('de')
        ## Defined by both sides
        shop/checkout.py:4-4 function refund
        shop/checkout.py:19-19 function refund
        [exit 1]
        $ conflicts main main~
        merging main and main~: 0 references broken, 0 duplicate definitions, 0 files in conflict for git
        $ conflicts clash rename
        merging clash and rename: 0 references broken, 0 duplicate definitions, 1 file in conflict for git
        ## In conflict for git, and not examined
        shop/tax.py
        [exit 1]
        $ conflicts main nowhere
        error: "nowhere" names no commit in this repository
        hint: name a branch, a tag or a commit; if only the remote has it, run `git fetch` first
        [exit 2]
    "#]]
    .assert_eq(&transcript(&repo, &commands));
    assert_eq!(
        broken(&repo, &["conflicts", "rename", "main"]),
        broken(&repo, &["conflicts", "main", "rename"])
    );
    assert_eq!(repo.paths_in(".git/objects"), objects);
}
