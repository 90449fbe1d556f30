//! Every operation against a repository in which all that the scope withholds holds a marker.

use std::fs;

use expect_test::expect;
use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use super::{FILE, session, words};
use crate::repo::{BINARY, Repo};

/// In any letter case. No question spells it, so no answer can echo it.
const MARKER: &str = "zq";

const SCOPE: &str =
    "scope: task\nworking_set: [open, '*.out', '*.scip']\nsignatures: [signed]\nvisible: [seen]\n";

const CART: &str = "\
from flask import Blueprint
from dark import Base, helper
from signed.api import Client, fetch

pages = Blueprint('pages', __name__)

class Cart(Base):
    def total(self, tax):
        self.inherited(tax)
        return helper(fetch(tax, Client()))

@pages.route('/cart')
def page():
    return Cart().total(1)

def _lonely(value):
    return value

def _named():
    return 1

def _unused():
    return 2
";

const API: &str = "\
'''zq module'''
import zq_import
LIMIT: int = 'zq value'

class Client:  # zq comment
    '''zq doc'''
    def __init__(self):
        self.zq_field = 1
    def short(self): return 'zq short'

def fetch(
    url,  # zq comment
    client: Client,
):
    from open.cart import Cart, _lonely
    def zq_inner(zq_local):
        return Cart().total(zq_local)
    return zq_inner(_lonely(url))
";

const DARK: &str = "\
from flask import Flask
from open.cart import Cart, pages, _lonely

zq_app = Flask('zq')
zq_app.register_blueprint(pages, url_prefix='/zq_prefix')

class ZqBase(ZqOutside):
    def total(self, zq_tax): return 0
    def inherited(self, zq_tax): return 0

class ZqCart(Cart):
    def total(self, zq_tax): return _lonely('zq')

def zq_helper(zq_value):
    return Cart().total(zq_value)

def pagezq(zq_thing):
    zq_thing.total(getattr(zq_thing, '_named'))
";

/// Functions that are long enough to count as clones.
fn cloned(name: &str) -> String {
    let branches: String =
        (0..9).map(|n| format!("    if a > {n}:\n        a = a * b + {n}\n")).collect();
    format!("\ndef {name}(a, b):\n{branches}    return a\n")
}

/// The branch `side` conflicts with `main`, and the worktree breaks withheld callers.
fn planted() -> Repo {
    let moved = "\ndef moved(a):\n    b = a + 1\n    return b * 2\n";
    let repo = Repo::with(&[
        ("open/cart.py", &(CART.to_owned() + &cloned("twin"))),
        ("signed/api.py", &(API.to_owned() + &cloned("signed_twin"))),
        ("signed/notes.md", "# zq total\n"),
        ("signed/package.json", "{\"name\": \"zq\"}"),
        ("seen/list.py", "from open.cart import Cart\n\ndef zq_seen():\n    Cart().total('zq')\n"),
        ("dark/__init__.py", "from dark.zq import ZqBase as Base, zq_helper as helper\n"),
        ("dark/zq.py", &(DARK.to_owned() + &cloned("zq_twin") + moved)),
        ("dark/zq_broken.py", "def zq(:\n    total(\n"),
        ("dark/zq.cfg", "total = zq\n"),
        ("dark/zq.bin", "\0 total zq"),
        ("tests/test_zq.py", "from open.cart import Cart\n\ndef test_zq():\n    Cart().total(1)\n"),
    ]);
    repo.git(&["checkout", "-qb", "side"]);
    repo.write("dark/zq.cfg", "total = zq side\n");
    repo.write("dark/zq_new.py", "from open.cart import twin\n\ndef zq_new():\n    twin(1, 2)\n");
    repo.commit();
    repo.git(&["checkout", "-q", "main"]);
    repo.write("dark/zq.cfg", "total = zq main\n");
    repo.write("dark/zq.py", DARK.to_owned() + &cloned("zq_twin"));
    repo.write("open/cart.py", CART.to_owned() + &cloned("double") + moved);
    repo.commit();
    let edited = CART
        .replace("_lonely(value)", "_lonely(value, more)")
        .replace("helper(fetch(tax, Client()))", "helper(fetch(tax, Client()), 2)");
    repo.write("open/cart.py", edited + &cloned("double") + moved);
    repo.write("signed/api.py", API.replace("zq_inner", "zq_renamed") + &cloned("signed_twin"));
    for path in ["signed/api.py", "signed/notes.md", "seen/list.py", "dark/zq.py"] {
        repo.ok(&["note", "set", path, "--text", "zq note"]);
    }
    repo.git(&["init", "-q", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", "../remote"]);
    repo.write("dark/zq_untracked.py", "def zq_untracked(): ...\n");
    repo
}

const SYMBOLS: &[&str] = &[
    "open/cart.py::Cart.total",
    "total",
    "Cart",
    "_lonely",
    "_named",
    "page",
    "pagez",
    "/cart",
    "moved",
    "double",
    "fetch",
    "Client",
    "LIMIT",
    "inherited",
    "Cart.inherited",
    "signed/api.py:17",
    "signed/api.py:1-30",
    "seen/list.py:3",
    "list.py:3",
];
const PATHS: &[&str] = &[
    ".",
    "open",
    "signed",
    "seen",
    "dark",
    "signed/api.py",
    "signed/notes.md",
    "signed/package.json",
    "seen/list.py",
];

/// `SYM` and `PATH` stand for each of those above.
const QUESTIONS: &[&str] = &[
    "edit-context SYM",
    "check SYM",
    "rename SYM other --dry-run",
    "rename SYM inherited --dry-run",
    "show SYM",
    "refs SYM",
    "impact SYM --uncertain",
    "inspect SYM",
    "impls SYM",
    "log SYM",
    "flow page SYM",
    "flow SYM _lonely",
    "dataflow SYM",
    "dataflow SYM --back",
    "export dot SYM",
    "search SYM",
    "outline PATH",
    "outline PATH --at side",
    "lines PATH 1 99",
    "grep . PATH --context 9",
    "debug PATH",
    "debug PATH:3",
    "debug open/cart.py",
    "debug open/cart.py:9",
    "debug open/cart.py:10",
    "report PATH",
    "audit PATH --limit 99",
    "dataflow Cart.total.tax",
    "dataflow _lonely.value --back",
    "dataflow fetch.nothing",
    "search --limit 999",
    "search --kind route",
    "search --since side",
    "outline signed/api.py --since side",
    "refs Cart --since side",
    "refs Cart --at side",
    "check Cart --at side",
    "grep . --at side",
    "grep . --since side",
    "ask total --limit 99",
    "ask helper --at side",
    "changes",
    "changes --staged",
    "changes main~..side",
    "changes --since side",
    "conflicts main side",
    "export symbols",
    "export edges",
    "export dot",
    "export scip index.scip",
    "import index.scip",
    "refs Cart",
    "import --drop",
    "report --html page.out",
    "index",
    "status",
    "languages",
    "providers",
    "savings --reset",
    "verify --all",
    "scope map",
    "scope trace Cart",
    "scope diff side",
    "scope export aider",
    "scope narrow PATH",
    "scope why PATH",
    "note get PATH",
    "note get PATH --at side",
    "note append PATH --text more",
    "note",
    "doctor",
    "wire claude --dry-run",
    "watch --once",
    "push",
    "fetch",
    "gc",
    "install-hooks --uninstall",
];

/// These tell nothing of the files, or have tests of their own under a scope.
const SILENT: &[&str] = &["serve", "help", "completions", "manual", "guard", "after-edit", "run"];

fn questions() -> Vec<String> {
    let each = |question: &&str| match [("SYM", SYMBOLS), ("PATH", PATHS)]
        .iter()
        .find(|(hole, _)| question.contains(hole))
    {
        Some((hole, fillers)) => {
            fillers.iter().map(|filler| question.replace(hole, filler)).collect()
        }
        None => vec![(*question).to_owned()],
    };
    QUESTIONS.iter().flat_map(each).collect()
}

fn leaks(text: &str) -> bool {
    text.to_lowercase().contains(MARKER)
}

/// What was printed or written, as text and as JSON.
fn told(repo: &Repo, question: &str) -> String {
    let printed = session(repo, &[question, &format!("{question} --json")]);
    let written = words(question)
        .into_iter()
        .filter(|word| word.ends_with(".out") || word.ends_with(".scip"));
    let written: String = written
        .map(|file| String::from_utf8_lossy(&fs::read(repo.path(file)).unwrap()).into_owned())
        .collect();
    // The name of the temporary directory is random.
    (printed + &written).replace(repo.root().parent().unwrap().to_str().unwrap(), "")
}

#[test]
fn no_command_tells_what_the_scope_withholds() {
    let repo = planted();
    let help = repo.ok(&["--help"]);
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for command in commands.filter_map(|line| line.split_whitespace().next()) {
        let is_asked = QUESTIONS.iter().any(|question| words(question)[0] == command);
        assert!(is_asked || SILENT.contains(&command), "`{command}` is not tried under a scope");
    }
    // These also leave remembered answers behind.
    repo.settle();
    for question in [
        "refs Cart",
        "log moved",
        "debug signed/api.py",
        "debug open/cart.py:10",
        "changes",
        "conflicts main side",
        "report .",
        "audit . --limit 99",
        "status",
        "note get seen/list.py",
    ] {
        assert!(leaks(&told(&repo, question)), "with no scope, `{question}` meets no marker");
    }
    repo.write(FILE, SCOPE);
    let is_wrong = |answer: &String| {
        leaks(answer) || ["damaged", "panicked", "Usage:"].iter().any(|sign| answer.contains(sign))
    };
    let wrong: Vec<_> =
        questions().iter().map(|question| told(&repo, question)).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[tokio::test]
async fn a_warm_server_obeys_the_scope_from_its_next_call() {
    let repo = planted();
    // The scope lies above the worktree, so that the server keeps its view when the scope changes.
    let set_scope = |text: &str| repo.write("../.consurg.yaml", text);
    let mut command = tokio::process::Command::from(repo.command(BINARY));
    command.args(["serve", "--tools", "all"]);
    let client = ().serve(TokioChildProcess::new(command).unwrap()).await.unwrap();
    let call = async |tool: &str, arguments: Value| {
        let request = CallToolRequestParams::new(tool.to_owned())
            .with_arguments(arguments.as_object().unwrap().clone());
        let text =
            client.call_tool(request).await.unwrap().content[0].as_text().unwrap().text.clone();
        text.replace(repo.root().parent().unwrap().to_str().unwrap(), "")
    };
    assert!(leaks(&call("find_references", json!({ "symbol": "Cart" })).await));
    assert!(leaks(&call("get_architecture_map", json!({})).await));

    set_scope("working_set: [root/open]\nsignatures: [root/signed]\nvisible: [root/seen]\n");
    for tool in
        client.list_all_tools().await.unwrap().into_iter().filter(|tool| tool.name != "run_compact")
    {
        for (symbol, path) in SYMBOLS.iter().zip(PATHS.iter().cycle()) {
            let mut arguments = json!({
                "symbol": symbol, "symbols": [symbol], "from": "page", "to": symbol, "source": symbol, "query": symbol,
                "question": symbol, "pattern": ".", "path": path, "start_line": 1, "end_line": 99, "ours": "main",
                "theirs": "side", "new_name": "other", "dry_run": true, "project_path": "open",
            });
            arguments
                .as_object_mut()
                .unwrap()
                .retain(|name, _| tool.input_schema["properties"].get(name).is_some());
            let answer = call(&tool.name, arguments.clone()).await;
            let required =
                tool.input_schema.get("required").and_then(Value::as_array).into_iter().flatten();
            assert!(
                required.into_iter().all(|name| arguments.get(name.as_str().unwrap()).is_some()),
                "{}",
                tool.name
            );
            assert!(!leaks(&answer), "{} {arguments}: {answer}", tool.name);
        }
    }
    assert!(call("get_scope", json!({})).await.contains("## signatures\nroot/signed\n"));
    assert!(
        call("get_scope", json!({ "paths": ["seen/list.py"] }))
            .await
            .starts_with("seen/list.py: existence")
    );

    set_scope("working_set: [");
    assert!(
        call("read_symbol", json!({ "symbols": ["page"] })).await.contains("nothing is allowed")
    );
    set_scope("active: false");
    assert!(leaks(&call("get_architecture_map", json!({})).await));
}

#[test]
fn an_answer_counts_what_is_withheld_and_is_never_safe_for_its_sake() {
    let repo = planted();
    repo.write(FILE, SCOPE);
    let questions = [
        "refs _lonely",
        "check _lonely",
        "check _named",
        "check _unused",
        "impls Cart",
        "impact Cart.total",
        "changes --check",
        "conflicts main side",
        "audit --only unused",
        "grep nowhere",
    ];
    expect![[r#"
        $ refs _lonely
        open/cart.py:16-17 function _lonely: 0 uses, 0 uncertain; the scope withholds 4 uses
        $ check _lonely
        open/cart.py:16-17 function _lonely: in use; the scope withholds 4 uses
        the word is on 1 line: 1 defining it
        exit 1
        $ check _named
        open/cart.py:19-20 function _named: uncertain, no use is proven but some may exist; the scope withholds 1 line
        the word is on 1 line: 1 defining it
        exit 1
        $ check _unused
        open/cart.py:22-23 function _unused: safe to rename or delete in this repository
        the word is on 1 line: 1 defining it
        $ impls Cart
        open/cart.py:7-10 class Cart: 0 supertypes, 0 subtypes; the scope withholds 2 relatives
        ## Supertypes
        outside the repository: (withheld)
        $ impact Cart.total
        open/cart.py:8-10 method Cart.total: 2 callers, 0 tests, 3 callees within distance 2; 0 uncertain sites; the scope withholds 5 uses, 2 definitions, 2 lines, the bodies in 1 file
        ## Callers
        open/cart.py
         12-14 page, line 14
        12	@pages.route('/cart')
        13	def page():
        14	    return Cart().total(1)
        16	def _lonely(value, more):
        ## Callers at distance 2
        open/cart.py
         12-12 GET /cart, line 12 -> page
        ## Callees
        signed/api.py
         5-9 Client
         7-8 Client.__init__, through Client
         11-18 fetch
        $ changes --check
        worktree against HEAD: 3 symbols changed in 2 source files, 1 reference broken; the scope withholds 2 broken references, 18 uses, 1 changed file
        ## Broken
        open/cart.py
         in Cart.total: the arguments do not fit (withheld)
        10	        return helper(fetch(tax, Client()), 2)
        ## High risk
        open/cart.py:16-17 function _lonely: signature; breaks 2 references, 2 uses not touched
         was: def _lonely(value)
         now: def _lonely(value, more)
        ## Medium risk
        open/cart.py:8-10 method Cart.total: body; 5 uses not touched
         not touched: open/cart.py:14
        ## Low risk
        signed/api.py:11-18 function fetch: body
        exit 1
        $ conflicts main side
        merging main and side: 0 references broken, 0 duplicate definitions, 0 files in conflict for git; the scope withholds 2 broken references, 2 changed files, 1 file
        exit 1
        $ audit --only unused
        .: 5 proven unused, 2 perhaps unused, 0 unused files, 0 needlessly exported; the scope withholds 7 files, the bodies in 1 file
        ## Proven unused
        open/cart.py:25-44 function double
        signed/api.py:20-39 function signed_twin
        open/cart.py:46-48 function moved
        open/cart.py:22-23 function _unused
        signed/api.py:3-3 constant LIMIT
        ## Perhaps unused
        open/cart.py:19-20 function _named: a site that could not be decided has its name
        signed/api.py:9-9 method Client.short: open/cart.py:10 hands on its type, so code outside the repository may call it
        $ grep nowhere
        0 matching lines in 0 files; the scope withholds 10 files, the bodies in 3 files
        exit 1
    "#]].assert_eq(&session(&repo, &questions));
    assert_eq!(repo.json(&["refs", "_lonely"])["withheld"], json!({ "uses": 4 }));
    let cut = repo.ok(&words("refs Cart --budget 70"));
    assert!(
        cut.contains("withholds")
            && tiktoken_rs::cl100k_base_singleton().count_ordinary(&cut) <= 70,
        "{cut}"
    );
}

#[test]
fn each_tier_gives_what_it_says() {
    let repo = planted();
    repo.write(FILE, SCOPE);
    let questions = [
        "outline .",
        "outline signed/api.py",
        "lines signed/api.py 1 99",
        "show fetch",
        "outline signed/notes.md",
        "outline seen/list.py",
        "lines open/../dark/__init__.py 1 1",
        "show helper",
    ];
    expect![[r#"
        $ outline .
        ./: 0 files, and 2 in subdirectories; the scope withholds 7 files
        open/ 1 file: cart.py
        signed/ 1 file: api.py
        seen/ has files of which only the paths are shown
        signed/ has files of which only the paths are shown
        $ outline signed/api.py
        signed/api.py: 6 symbols in 39 lines; the scope withholds the bodies in 1 file
        3 LIMIT
        5-9 class Client
         7-8 def __init__(self)
         9-9 def short(self)
        11-18 def fetch(url, client: Client)
        20-39 def signed_twin(a, b)
        $ lines signed/api.py 1 99
        signed/api.py:1-39 of 39 lines; the scope withholds the bodies in 1 file
        3	LIMIT: int  [signature only]
        5	class Client  [signature only]
        7	    def __init__(self):
        9	    def short(self)  [signature only]
        11	def fetch(
        12	    url,  [signature only]
        13	    client: Client,
        14	):
        20	def signed_twin(a, b):
        $ show fetch
        signed/api.py:11-18 function fetch; the scope withholds the bodies in 1 file
        11	def fetch(
        12	    url,  [signature only]
        13	    client: Client,
        14	):
        $ outline signed/notes.md
        error: the scope `task` shows only the signatures of signed/notes.md
        hint: if the task needs more, tell the user which file and why
        exit 2
        $ outline seen/list.py
        error: the scope `task` shows only that seen/list.py exists
        hint: if the task needs more, tell the user which file and why
        exit 2
        $ lines open/../dark/__init__.py 1 1
        error: the scope `task` blocks open/../dark/__init__.py
        hint: if the task needs more, tell the user which file and why
        exit 2
        $ show helper
        error: no symbol matches `helper`
        hint: `search` finds symbols by a part of their name
        hint: a scope is on and may withhold it; see `scope status`
        exit 1
    "#]]
    .assert_eq(&session(&repo, &questions));
}

#[cfg(unix)]
#[test]
fn a_symlink_is_no_way_around_the_scope() {
    let repo = planted();
    repo.write(FILE, SCOPE);
    std::os::unix::fs::symlink("../dark/zq.py", repo.path("open/link.py")).unwrap();
    for question in [
        "lines open/link.py 1 9",
        "outline open/link.py",
        "show open/link.py:7",
        "grep . open/link.py",
        "scope why open/link.py",
    ] {
        let answer = told(&repo, question);
        assert!(!leaks(&answer) && answer.contains("block"), "{answer}");
    }
}

#[test]
fn signatures_lack_the_bodies_and_values_that_share_their_lines() {
    let repo = Repo::with(&[
        (
            "a.ts",
            "export const key = 'zq', other = zq;\nexport const add = (a: number): number => a + zq;\n\
                  const wrapped = wrap(() => { const zq = 1; });\nconst table = { zq: 1 };\n\
                  export class A<T = string> { size = zq; get(a = 1): T { return zq; } }\ntype Id = string | number; // zq\n\
                  describe('zq', () => { function zq() {} });\n",
        ),
        (
            "a.rs",
            "pub const KEY: &'static str = \"zq\";\nimpl<'a> A<'a> {\n    pub fn get(&self) -> &'a str { zq() } // zq\n}\n\
                  enum E { A(u8), B = ZQ }\nmacro_rules! m { () => { zq } }\n",
        ),
        (
            "a.go",
            "package a\n\nconst Key = \"zq\"\n\ntype T struct {\n\tName string `json:\"zq\"`\n}\n\nfunc (t T) Get() int { return zq }\n",
        ),
        ("A.java", "enum A {\n  ONE(\"zq\");\n  int size = zq;\n  int get() { return zq; }\n}\n"),
        (
            "A.cs",
            "class A {\n  public int Size => zq;\n  public int Count { get; } = zq;\n  A(int a) : base(zq) {}\n  int Get() => zq;\n}\n",
        ),
        (
            "a.php",
            "<?php\nconst KEY = 'zq';\ndefine('OTHER', 'zq');\nfunction get($a) { return zq(); } # zq\n",
        ),
        ("a.rb", "KEY = 'zq'\ndef get(a) = zq\ndef put(a); zq; end\ndef take(a) zq end\n"),
        (
            "a.c",
            "#define KEY zq\n#define MAX(a, b) (zq)\nint size = zq;\nint get(void) { return zq; }\n",
        ),
        (
            "a.kt",
            "val key = \"zq\"\nval late by lazy { zq }\nfun get(a: Int): Int = zq\nclass B : A(zq)\n",
        ),
    ]);
    repo.write(FILE, "signatures: ['*']");
    let files = ["a.ts", "a.rs", "a.go", "A.java", "A.cs", "a.php", "a.rb", "a.c", "a.kt"];
    let lines = |file| repo.run(&["lines", file, "1", "9"]).stdout;
    let all = files.map(lines).concat() + &repo.ok(&["search", "--limit", "99"]);
    assert!(!leaks(&all), "{all}");
    expect![[r#"
        a.ts:1-7 of 7 lines; the scope withholds the bodies in 1 file
        1	export const key; other  [signature only]
        2	export const add = (a: number): number  [signature only]
        3	const wrapped  [signature only]
        4	const table  [signature only]
        5	export class A<T = string>; size; get(a = 1): T  [signature only]
        6	type Id = string | number  [signature only]
        a.rs:1-6 of 6 lines; the scope withholds the bodies in 1 file
        1	pub const KEY: &'static str  [signature only]
        2	impl<'a> A<'a> {
        3	    pub fn get(&self) -> &'a str  [signature only]
        5	enum E; A(u8), B  [signature only]
        6	macro_rules! m  [signature only]
        a.go:1-9 of 9 lines; the scope withholds the bodies in 1 file
        3	const Key  [signature only]
        5	type T struct {
        6		Name string  [signature only]
        9	func (t T) Get() int  [signature only]
    "#]]
    .assert_eq(&files[..3].iter().map(|file| lines(file)).collect::<String>());
}
