//! The fields of every JSON answer, as a sample repository brings them out.

use serde_json::Value;

use super::Facts;
use crate::repo::{BINARY, Outcome, Repo};

/// Objects that many answers share, each known by fields that only it has. They are listed once.
const SHARED: [(&str, &[&str]); 3] = [
    ("<symbol>", &["selector", "qualified_name"]),
    ("<site>", &["column", "role"]),
    ("<line>", &["line", "text"]),
];
const SYMBOL_FIELDS: [&str; 9] = [
    "selector",
    "path",
    "name",
    "qualified_name",
    "kind",
    "start_line",
    "name_line",
    "end_line",
    "signature",
];

/// These print no answer.
const SILENT: [&str; 5] = ["serve", "guard", "after-edit", "manual", "completions"];

const CART: &str = r#"from elsewhere import Model
from .tax import rate

LIMIT = 9


class Base(Model):
    def total(self, country): ...


class Cart(Base):
    size = 1

    def total(self, country):
        """With tax."""
        missing(self.size.unknown.total())
        return self.size * rate(country)

    def clear(self): ...


class Gift(Cart):
    def total(self, country):
        return super().total(country)


class Other:
    def close(self): ...
"#;

const TAX: &str = r#"from .cart import Cart
PASSWORD = "hunter22"


def rate(country):
    return country


def twice(country):
    return rate(country) * 2


def old(): ...
def _idle(): ...
def _named(): ...
NAME = "_named"
"#;

const APP: &str = r#"from flask import Flask
from shop.cart import Base, Cart
from shop.tax import old, rate

app = Flask(__name__)


@app.route("/pay")
def pay(cart: Cart, base: Base, thing):
    thing.total("fr")
    base.total("de")
    rate(old())
    return cart.total("de")


if __name__ == "__main__":
    app.run()
"#;

const EVENTS: &str = "import { EventEmitter } from 'events';
const bus = new EventEmitter();
export function save() { bus.emit('saved'); }
export function heard() {}
bus.on('saved', heard);
";

fn sample() -> Repo {
    let branching = |name: &str| {
        let arms: String =
            (0..9).map(|n| format!("    if value == {n}:\n        return value * {n}\n")).collect();
        format!("def {name}(value):\n{arms}\n")
    };
    let long = CART.to_owned() + &"\n".repeat(300) + &branching("pick") + &branching("choose");
    Repo::with(&[
        ("pyproject.toml", "[project]\nname = \"shop\"\n"),
        ("shop/__init__.py", ""),
        ("shop/cart.py", &long),
        ("shop/tax.py", TAX),
        ("shop/broken.py", "def broken(:\n    rate\n"),
        ("app.py", APP),
        (
            "tests/test_cart.py",
            "from shop.cart import Cart\ndef test_total():\n    Cart().total('de')\n",
        ),
        ("web/package.json", r#"{"name": "web", "main": "index.ts", "bin": "events.ts"}"#),
        ("web/events.ts", EVENTS),
        (
            "web/index.ts",
            "export function offered(): void;\nexport function offered(a?: string) {}\noffered.name;\nexport function spare() {}\n",
        ),
        ("game/project.godot", "[autoload]\nState=\"*res://state.gd\"\n"),
        ("game/state.gd", "func reset():\n\tpass\n"),
        ("README.md", "# Shop\nIt has a total.\n"),
        ("build.lua", "function build()\nend\n"),
        ("logo.bin", "\0 total"),
    ])
}

struct Session {
    repo: Repo,
    facts: Facts,
}

impl Session {
    /// Each command, less `--json`, may follow the name of its answer and a colon. That name is by default its first word.
    fn ask(&mut self, questions: &[&str]) {
        for question in questions {
            let (answer, words) = question
                .split_once(": ")
                .unwrap_or((question.split(' ').next().unwrap(), question));
            let (command, rest) = words.split_once(' ').unwrap_or((words, ""));
            let mut binary = self.repo.command(BINARY);
            binary
                .args([command, "--json"])
                .args(rest.split_whitespace())
                .env("CODEGRAPH_RUN_ALLOW", "git");
            let outcome = Outcome::of(&mut binary);
            let json = serde_json::from_str(&outcome.stdout)
                .unwrap_or_else(|_| panic!("{question}: {outcome:#?}"));
            self.record(&format!("{answer} "), &json);
        }
    }

    fn record(&mut self, path: &str, value: &Value) {
        let shape =
            SHARED.iter().find(|(_, marks)| marks.iter().all(|mark| value.get(mark).is_some()));
        let kind = match value {
            Value::Null => ": null",
            Value::Bool(_) => ": boolean",
            Value::Number(_) => ": number",
            Value::String(_) => ": string",
            Value::Array(items) => {
                items.iter().for_each(|item| self.record(&format!("{path}[]"), item));
                ": array"
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    let owner = shape.filter(|(shape, _)| {
                        *shape != "<symbol>" || SYMBOL_FIELDS.contains(&name.as_str())
                    });
                    let owner = owner.map_or(path.to_owned(), |(shape, _)| format!("{shape} "));
                    self.record(&format!("{owner}.{name}"), field);
                }
                let Some((shape, _)) = shape else { return };
                &format!(": {shape}")
            }
        };
        self.facts.insert(format!("json {}{kind}", path.trim_end()));
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        self.repo
            .write(path, std::fs::read_to_string(self.repo.path(path)).unwrap().replace(from, to));
    }
}

pub fn fields() -> Facts {
    let origin = sample().cloned(&["--bare"]);
    let mut session = Session { repo: origin.cloned(&[]), facts: Facts::new() };
    reading(&mut session);
    reviewing(&mut session);
    keeping(&mut session);
    scoping(&mut session);
    for command in
        super::commands(&session.repo).iter().filter(|command| !SILENT.contains(&command.as_str()))
    {
        let is_asked =
            session.facts.iter().any(|fact| fact.split([' ', '/']).nth(1) == Some(command));
        assert!(is_asked, "the answer of `{command}` is not pinned: ask it in {}", file!());
    }
    // That a field can be null is no promise, but that it is there is one.
    let is_typed = |path: &str| {
        let typed = |fact: &String| {
            fact.strip_prefix(path)
                .is_some_and(|rest| rest.starts_with([':', '.']) && rest != ": null")
        };
        session.facts.iter().any(typed)
    };
    session
        .facts
        .iter()
        .filter(|fact| !fact.strip_suffix(": null").is_some_and(is_typed))
        .cloned()
        .collect()
}

fn reading(session: &mut Session) {
    session.ask(&[
        "index",
        "status",
        "languages",
        "providers",
        "note/change: note set shop/cart.py -m cents",
        "note get shop/cart.py",
        "edit-context Cart.total",
        "edit-context rate",
        "edit-context offered",
        "check Cart.total",
        "check rate",
        "rename --dry-run Cart.total amount",
        "rename --dry-run shop/tax.py::rate share",
        "search total",
        "search totol",
        "search --budget 200",
        "ask total",
        "outline shop/cart.py",
        "outline .",
        "outline README.md",
        "outline build.lua",
        "show Cart.total PASSWORD",
        "lines app.py 1 2",
        "grep total",
        "refs Cart.total",
        "refs app.py::pay",
        "impact Cart.total",
        "impact rate",
        "impact shop/cart.py:329-333",
        "inspect Cart.total",
        "inspect Cart",
        "inspect pick",
        "impls Cart",
        "flow app.py::pay Gift.total",
        "flow save heard",
        "flow app.py::pay Other.close",
        "dataflow Cart.total.country",
        "dataflow Cart.total.country --back",
        "dataflow Cart.total.country rate",
        "report",
        "report/files: report --html ../page.html",
        "audit",
        "audit --only public",
        "export/symbols: export symbols",
        "export/edges: export edges",
        "export/dot: export dot",
        "export/scip: export scip ../index.scip",
        "import ../index.scip",
        "import/drop: import --drop",
        "savings",
    ]);
}

fn reviewing(session: &mut Session) {
    session.repo.git(&["checkout", "-q", "-b", "side"]);
    session.edit("shop/tax.py", "def old()", "def fresh()");
    session.edit("shop/tax.py", "return country", "return 0");
    session.edit("shop/tax.py", "PASSWORD", "def both(): ...\nPASSWORD");
    session.edit("README.md", "total", "sum");
    session.ask(&["changes"]);
    session.repo.commit();
    session.ask(&["log fresh"]);
    session.repo.git(&["checkout", "-q", "main"]);
    session.repo.write("more.py", "from shop.tax import old\ndef more():\n    old()\n");
    session.edit("shop/tax.py", "NAME =", "def both(): ...\nNAME =");
    session.edit("README.md", "total", "price");
    session.repo.commit();
    session.ask(&["conflicts main side"]);
}

fn keeping(session: &mut Session) {
    session.repo.write("../short.txt", FAILURES);
    session.repo.write("../long.txt", "line\n".repeat(400));
    session.repo.write("../failures.txt", "line\n".repeat(400) + FAILURES);
    for output in ["short", "long", "failures"] {
        let blob = session.repo.git(&["hash-object", "-w", &format!("../{output}.txt")]);
        session.ask(&[&format!("run -- git cat-file blob {}", blob.trim())]);
    }
    session.ask(&["push --notes", "fetch --notes", "verify --all", "watch --once", "gc"]);
    session.repo.replace_shard("0.facts", b"damaged");
    session.ask(&[
        "verify --all",
        "gc --all",
        "install-hooks",
        "doctor",
        "wire claude --dry-run",
        "wire claude",
    ]);
}

const FAILURES: &str = "shop/tax.py(6,5): error TS2322: No number.\n--- FAIL: TestRate (0.00s)\n    tax_test.go:6: wrong\nFAIL\n";

fn scoping(session: &mut Session) {
    session.ask(&[
        "scope/trace: scope trace rate",
        "scope/diff: scope diff side",
        "scope/init: scope init",
        "scope/add: scope add shop/tax.py",
        "scope/add: scope add --tier existence shop/broken.py",
        "scope/status: scope status",
        "scope/map: scope map",
        "scope/why: scope why shop/tax.py app.py",
        "scope/export: scope export generic",
        "scope/narrow: scope narrow shop/tax.py",
        "scope/conflicts: scope conflicts .consurg.yaml .consurg.yaml",
        "refs rate",
        "outline shop",
    ]);
}
