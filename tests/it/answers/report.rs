//! The architecture as text, Markdown and a drawing. `tests/check-page` looks at the web page.

use std::fs;

use expect_test::expect;

use super::{shop, transcript};
use crate::repo::Repo;

fn tangled() -> Repo {
    let main = "from flask import Flask
from core.orders import place
app = Flask(__name__)

@app.post('/orders')
def order():
    place()

if __name__ == '__main__':
    app.run()
";
    Repo::with(&[
        ("pyproject.toml", "[project]\nname = 'store'\n"),
        ("main.py", main),
        ("core/__init__.py", ""),
        (
            "core/orders.py",
            "from .stock import take, Item\n\ndef place():\n    take(Item())\n    take(Item())\n",
        ),
        (
            "core/stock.py",
            "from .orders import place\n\nclass Item: ...\n\ndef take(item):\n    place()\n",
        ),
        ("tests/test_orders.py", "from core.stock import take\n\ndef test_take():\n    take(1)\n"),
    ])
}

#[test]
fn the_report_has_modules_hubs_cycles_and_ways_in_without_the_tests() {
    expect![[r#"
        $ report
        .: 4 files, 21 lines, 5 symbols (python 100%); 1 file of tests, generated or vendored left out
        ## Modules
        . (pyproject.toml): 4 files, 21 lines
        ## Clusters
        21 lines: main.py, core/stock.py, core/orders.py
        ## Most used by other files
        core/orders.py:3-5 function place: 2 uses in 2 files
        core/stock.py:3-3 class Item: 2 uses in 1 file
        core/stock.py:5-6 function take: 2 uses in 1 file
        ## Cycles
        2 files (core/orders.py, core/stock.py); break core/stock.py -> core/orders.py
        ## Strongest coupling
        core/orders.py -> core/stock.py: 4 references
        core/stock.py -> core/orders.py: 1 reference
        main.py -> core/orders.py: 1 reference
        ## Entry points
        programs: main.py
        routes: POST /orders
        $ report core --top 1
        core: 3 files, 11 lines, 3 symbols (python 100%)
        ## Modules
        . (pyproject.toml): 3 files, 11 lines
        ## Clusters
        11 lines: core/stock.py, core/orders.py
        ## Most used by other files
        core/stock.py:3-3 class Item: 2 uses in 1 file
        ## Cycles
        2 files (core/orders.py, core/stock.py); break core/stock.py -> core/orders.py
        ## Strongest coupling: 1 of 2
        core/orders.py -> core/stock.py: 4 references
        $ report nowhere
        error: there is no file or directory nowhere
        [exit 1]
    "#]]
    .assert_eq(&transcript(&tangled(), &["report", "report core --top 1", "report nowhere"]));
}

#[test]
fn an_empty_repository_has_an_empty_report() {
    let commands = ["report", "audit", "savings", "export dot", "report --write --html page.html"];
    expect![[r#"
        $ report
        0 files: there are no source files in a supported language here
        $ audit
        .: 0 proven unused, 0 perhaps unused, 0 unused files, 0 needlessly exported, 0 unused but public API, 0 complex functions, 0 clone groups
        $ savings
        nothing is logged, and there is no source file to measure
        $ export dot
        digraph {
          rankdir=LR
          node [shape=box]
        }
        $ report --write --html page.html
        wrote ROOT/GRAPH_REPORT.md
        wrote ROOT/page.html
    "#]].assert_eq(&transcript(&Repo::empty(), &commands));
}

#[test]
fn a_repeated_report_follows_an_edit() {
    let repo = tangled();
    assert_eq!(repo.ok(&["report"]), repo.ok(&["report"]));
    repo.write("core/stock.py", "class Item: ...\n\ndef take(item): ...\n");
    assert!(!repo.ok(&["report"]).contains("Cycles"));
}

#[test]
fn the_saved_report_outlasts_moved_lines_and_its_own_presence() {
    let repo = tangled();
    let saved = || {
        repo.ok(&["report", "--write"]);
        fs::read_to_string(repo.path("GRAPH_REPORT.md")).unwrap()
    };
    let first = saved();
    expect![[r#"
        # Architecture

        Written by `git codegraph report --write`.

        `.`: 4 files, about 20 lines (python 100%); 1 file of tests, generated or vendored left out

        ## Modules

        - `.` (`pyproject.toml`): 4 files, about 20 lines

        ## Clusters

        - about 20 lines: `core/orders.py`, `core/stock.py`, `main.py`

        ## Most used by other files

        - `place` in `core/orders.py`: 2 files
        - `Item` in `core/stock.py`: 1 file
        - `take` in `core/stock.py`: 1 file

        ## Cycles

        - 2 files (`core/orders.py`, `core/stock.py`); break `core/stock.py` -> `core/orders.py`

        ## Strongest coupling

        - `core/orders.py` -> `core/stock.py`
        - `core/stock.py` -> `core/orders.py`
        - `main.py` -> `core/orders.py`

        ## Entry points

        - programs: `main.py`
        - routes: `POST /orders`
    "#]]
    .assert_eq(&first);
    repo.write(
        "core/orders.py",
        format!("# Orders.\n{}", fs::read_to_string(repo.path("core/orders.py")).unwrap()),
    );
    repo.commit();
    assert_eq!(saved(), first);
}

#[test]
fn dot_draws_the_parts_or_a_neighbourhood() {
    expect![[r#"
        $ export dot
        digraph {
          rankdir=LR
          node [shape=box]
          subgraph cluster_0 { n1 [label="shop/cart.py"] n2 [label="shop/checkout.py"] n3 [label="shop/tax.py"] }
          subgraph alone_1 { n0 [label="shop/__init__.py"] }
          n1 -> n3 [label=1]
          n2 -> n1 [label=3]
        }
        $ export dot Cart.subtotal
        digraph {
          rankdir=LR
          node [shape=box]
          n1_4 [label="Cart.total\nshop/cart.py"]
          n1_5 [label="Cart.subtotal\nshop/cart.py" style=bold]
          n1_4 -> n1_5
        }
    "#]]
    .assert_eq(&transcript(&shop(), &["export dot", "export dot Cart.subtotal"]));
}

#[test]
#[cfg(unix)]
fn names_like_markup_stay_text() {
    let name = "</script>`x`\"<b>/a.js";
    let repo = Repo::with(&[
        (name, "export function f() {}\n"),
        ("b.js", &format!("import {{f}} from './{name}';\nf();\n")),
    ]);
    repo.ok(&["report", "--write", "--html", "page.html"]);
    let read = |path| fs::read_to_string(repo.path(path)).unwrap();
    assert_eq!(read("page.html").matches("</script>").count(), 2);
    assert!(
        read("GRAPH_REPORT.md").contains(&format!("`` {name} ``")),
        "{}",
        read("GRAPH_REPORT.md")
    );
    assert!(repo.ok(&["export", "dot"]).contains(r#"`x`\"<b>"#));
}

#[test]
fn a_deep_folder_is_named_once_and_a_bundle_is_no_part_of_the_product() {
    let bundle: String = (0..200).map(|number| format!("function f{number}(){{}}")).collect();
    let repo = Repo::with(&[
        ("game/project.godot", ""),
        ("game/src/actors/player.gd", "class_name Player\nfunc jump(): pass\n"),
        ("game/src/actors/player.gd.uid", "uid://b1\n"),
        ("game/src/actors/level.gd", "func start(player: Player): player.jump()\n"),
        ("public/app.js", &bundle),
    ]);
    expect![[r#"
        .: 2 files, 3 lines, 3 symbols (gdscript 100%); 1 file of tests, generated or vendored left out; paths leave out game/src/actors/
        ## Modules
        game (project.godot): 2 files, 3 lines
        ## Clusters
        3 lines: player.gd, level.gd
        ## Most used by other files
        player.gd:1-2 class Player: 2 uses in 1 file
        ## Strongest coupling
        level.gd -> player.gd: 2 references
    "#]].assert_eq(&repo.ok(&["report"]));
}
