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
        ("core/orders.py", "from .stock import take, Item\n\ndef place():\n    take(Item())\n    take(Item())\n"),
        ("core/stock.py", "from .orders import place\n\nclass Item: ...\n\ndef take(item):\n    place()\n"),
        ("tests/test_orders.py", "from core.stock import take\n\ndef test_take():\n    take(1)\n"),
    ])
}

#[test]
fn the_report_has_modules_hubs_cycles_and_ways_in_without_the_tests() {
    expect![[""]].assert_eq(&transcript(&tangled(), &["report", "report core --top 1", "report nowhere"]));
}

#[test]
fn an_empty_repository_has_an_empty_report() {
    let commands = ["report", "audit", "savings", "export dot", "report --write --html page.html"];
    expect![[""]].assert_eq(&transcript(&Repo::empty(), &commands));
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
    expect![[""]].assert_eq(&first);
    repo.write("core/orders.py", format!("# Orders.\n{}", fs::read_to_string(repo.path("core/orders.py")).unwrap()));
    repo.commit();
    assert_eq!(saved(), first);
}

#[test]
fn dot_draws_the_parts_or_a_neighbourhood() {
    expect![[""]].assert_eq(&transcript(&shop(), &["export dot", "export dot Cart.subtotal"]));
}

#[test]
#[cfg(unix)]
fn names_like_markup_stay_text() {
    let name = "</script>`x`\"<b>/a.js";
    let repo =
        Repo::with(&[(name, "export function f() {}\n"), ("b.js", &format!("import {{f}} from './{name}';\nf();\n"))]);
    repo.ok(&["report", "--write", "--html", "page.html"]);
    let read = |path| fs::read_to_string(repo.path(path)).unwrap();
    assert_eq!(read("page.html").matches("</script>").count(), 2);
    assert!(read("GRAPH_REPORT.md").contains(&format!("`` {name} ``")), "{}", read("GRAPH_REPORT.md"));
    assert!(repo.ok(&["export", "dot"]).contains(r#"`x`\"<b>"#));
}
