//! Installed dependencies, laid out as their package managers do.

use expect_test::expect;
use serde_json::json;

use super::transcript;
use crate::mcp::{call, connect};
use crate::repo::{BINARY, Outcome, Repo};

const SITE: &str = ".venv/lib/python3.12/site-packages";

const WIRE: &str = "class Reply:\n    def json(self): ...\n\n\
    class Client:\n    def get(self, url: str) -> Reply:\n        return Reply()\n    def close(self): ...\n";

const SHOP: &str = "import wire\n\nclass Order:\n    def json(self): ...\n\n\
    class Own(wire.Client):\n    def close(self): ...\n    def idle(self): ...\n\n\
    def fetch():\n    return wire.Client().get('/').json()\n\n\
    def stop(client: wire.Client):\n    client.close()\n";

/// `files` lie below `folder`.
fn write_all(repo: &Repo, folder: &str, files: &[(&str, &str)]) {
    files.iter().for_each(|(path, text)| repo.write(&format!("{folder}/{path}"), text));
}

fn shop() -> Repo {
    Repo::with(&[
        (".gitignore", ".venv\n"),
        ("requirements.txt", "wire\nrich\n"),
        ("shop.py", SHOP),
    ])
}

fn install_wire(repo: &Repo, site: &str) {
    let files = [
        ("wire/__init__.py", "from ._client import Client\n"),
        ("wire/_client.py", WIRE),
        ("wire-1.2.dist-info/RECORD", ""),
    ];
    write_all(repo, site, &files);
}

/// Each edge into a dependency, as its name and its target.
fn edges(table: &str) -> String {
    let row = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        format!("{} {}:{}\n", cells[2], cells[3], cells[4])
    };
    table.lines().skip(1).map(row).collect()
}

fn edges_of(repo: &Repo) -> String {
    edges(&repo.ok(&["export", "dependencies"]))
}

#[test]
fn types_flow_through_a_package_and_its_symbols_can_be_asked_for() {
    let repo = shop();
    let (before, snapshot) = (transcript(&repo, &["refs Order.json"]), repo.snapshot());
    install_wire(&repo, SITE);

    let commands = [
        "refs Order.json",
        "refs Own.close",
        "check Own.idle",
        "show wire.Client.get",
        "refs wire@1.2/wire/_client.py::Client.get",
        "lines wire@1.2/wire/_client.py 1 1",
        "outline wire",
        "search wire.Client.cl",
        "search Client",
        "edit-context fetch",
    ];
    expect![[r#"
        $ refs Order.json
        shop.py:4-4 method Order.json: 0 uses, 1 uncertain
        ## Uncertain: only the name matches
        shop.py
         in fetch
        11|    return wire.Client().get('/').json()
        $ refs Order.json
        shop.py:4-4 method Order.json: 0 uses, 0 uncertain, 1 of names outside the repository
        $ refs Own.close
        shop.py:7-7 method Own.close: 0 uses, 1 uncertain
        note: it overrides wire@1.2/wire/_client.py::Client.close
        ## Uncertain: only the name matches
        shop.py
         in stop
        14|    client.close()
        $ check Own.idle
        shop.py:8-8 method Own.idle: safe to rename or delete in this repository; it is public, so code elsewhere may use it
        the word is on 1 line: 1 defining it
        $ show wire.Client.get
        wire@1.2/wire/_client.py:5-6 method Client.get
        5|    def get(self, url: str) -> Reply:
        6|        return Reply()
        $ refs wire@1.2/wire/_client.py::Client.get
        wire@1.2/wire/_client.py:5-6 method Client.get: 1 use, 0 uncertain
        ## Uses
        shop.py
         in fetch
        11|    return wire.Client().get('/').json()
        $ lines wire@1.2/wire/_client.py 1 1
        wire@1.2/wire/_client.py:1-1 of 7 lines
        1|class Reply:
        $ outline wire
        wire: 1 symbol
        wire@1.2/wire/_client.py
         4-7 class Client
        $ search wire.Client.cl
        1 symbol found
        wire@1.2/wire/_client.py:7-7 def Client.close(self): ...
        $ search Client
        0 symbols found
        [exit 1]
        $ edit-context fetch
        shop.py:10-11 function fetch: 0 callers, 0 uncertain
        note: nothing here uses its file, so something may load that by its path
        ## Whole file
        1|import wire
        2|
        3|class Order:
        4|    def json(self): ...
        5|
        6|class Own(wire.Client):
        7|    def close(self): ...
        8|    def idle(self): ...
        9|
        10|def fetch():
        11|    return wire.Client().get('/').json()
        12|
        13|def stop(client: wire.Client):
        14|    client.close()
        ## Library calls
        wire@1.2: class Client
        wire@1.2: def Client.get(self, url: str) -> Reply
        wire@1.2: def Reply.json(self): ...
    "#]].assert_eq(&(before + &transcript(&repo, &commands)));
    assert!(
        repo.ok(&["status"]).contains("dependencies of python: in .venv; not installed: rich\n")
    );
    assert!(repo.run(&["doctor"]).stdout.contains("not installed: rich"));

    repo.ok(&["index", "--force"]);
    assert_eq!(repo.snapshot(), snapshot);
}

#[test]
fn a_member_is_known_to_override_nothing_only_where_that_can_be_seen() {
    let repo = shop();
    install_wire(&repo, SITE);
    let is_safe =
        |more: &[&str]| repo.run(&[&["check", "Own.idle"], more].concat()).code == Some(0);
    assert!(is_safe(&[]) && !is_safe(&["--at", "HEAD"]));

    for body in ["getattr(self, name)()", "elsewhere.drive(self)"] {
        let base = format!("{WIRE}    def run(self, name): {body}\n");
        repo.write(&format!("{SITE}/wire/_client.py"), base);
        assert!(!is_safe(&[]), "{body}");
    }
}

#[test]
fn the_setting_names_an_environment_or_turns_all_off() {
    let repo = shop();
    install_wire(&repo, "../elsewhere/lib/python3.12/site-packages");
    assert_eq!(edges_of(&repo), "");

    repo.git(&["config", "codegraph.dependencies", "../elsewhere"]);
    assert!(edges_of(&repo).contains("get wire@1.2/wire/_client.py:5"));

    install_wire(&repo, SITE);
    repo.git(&["config", "codegraph.dependencies", "off"]);
    assert_eq!(edges_of(&repo), "");
    assert!(repo.ok(&["status"]).contains("dependencies: turned off"));
}

#[tokio::test]
async fn a_running_server_sees_an_install_and_an_upgrade() {
    let repo = shop();
    let client = connect(&repo, &[]).await;
    let show =
        async || call(&client, "read_symbol", json!({ "symbols": ["wire.Client.get"] })).await;
    repo.write(&format!("{SITE}/other.py"), "");
    repo.settle();
    assert!(show().await.is_err());

    install_wire(&repo, SITE);
    repo.settle();
    assert!(show().await.unwrap().starts_with("wire@1.2/"));

    let info = |version| repo.path(&format!("{SITE}/wire-{version}.dist-info"));
    std::fs::rename(info("1.2"), info("2.0")).unwrap();
    assert!(show().await.unwrap().starts_with("wire@2.0/"));
}

#[test]
fn stubs_the_standard_library_and_editable_installs_are_found() {
    let source = "import logging, kit, tool\nlogging.getLogger()\nkit.make().spin()\ntool.run()\n";
    let repo = Repo::with(&[(".gitignore", ".venv\n"), ("a.py", source)]);
    let sandbox = repo.root().parent().unwrap().display();
    let standard = [
        ("os.py", ""),
        ("encodings/__init__.py", ""),
        ("logging/__init__.py", "def getLogger(): ...\n"),
    ];
    write_all(&repo, "../python/lib/python3.12", &standard);
    write_all(&repo, "../tool", &[("pyproject.toml", ""), ("src/tool.py", "def run(): ...\n")]);
    repo.write(".venv/pyvenv.cfg", format!("home = {sandbox}/python/bin\nversion = 3.12.4\n"));

    let origin =
        json!({ "url": format!("file://{sandbox}/tool"), "dir_info": { "editable": true } });
    let files = [
        ("kit/__init__.py", "def make(): return unknown()\n"),
        ("kit-stubs/__init__.pyi", "class Top:\n    def spin(self): ...\ndef make() -> Top: ...\n"),
        ("kit-3.dist-info/RECORD", ""),
        ("types_kit-3.dist-info/RECORD", "kit-stubs/__init__.pyi,,\n"),
        ("__editable__.tool-0.1.pth", ""),
        ("tool-0.1.dist-info/direct_url.json", &origin.to_string()),
    ];
    write_all(&repo, SITE, &files);
    expect![[r#"
        getLogger python@3.12.4/logging/__init__.py:1
        make kit@3/kit/__init__.py:1
        spin types_kit@3/kit-stubs/__init__.pyi:2
        run tool@0.1/tool.py:1
    "#]]
    .assert_eq(&edges_of(&repo));

    // What the repository brings along is no word of its user.
    repo.git(&["add", "--force", &format!("{SITE}/tool-0.1.dist-info")]);
    assert!(!edges_of(&repo).contains("tool@"));
}

#[cfg(unix)]
#[test]
fn a_repository_cannot_point_at_other_files() {
    use std::os::unix::fs::symlink;

    let repo = Repo::with(&[
        (".gitignore", ".venv\nnode_modules\n"),
        ("a.py", "import private, linked\nprivate.key()\nlinked.key()\n"),
        (
            "a.ts",
            "import { key } from 'linked';\nimport { key as other } from 'climbing';\nkey(other);\n",
        ),
    ]);
    write_all(
        &repo,
        "../private",
        &[("private.py", "def key(): ...\n"), ("index.d.ts", "export function key();\n")],
    );
    let private = repo.path("../private");
    repo.write(&format!("{SITE}/a.pth"), format!("{}\n", private.display()));
    repo.write("node_modules/climbing/package.json", r#"{"types": "../../../private/index.d.ts"}"#);
    symlink(private.join("private.py"), repo.path(&format!("{SITE}/linked.py"))).unwrap();
    symlink(&private, repo.path("node_modules/linked")).unwrap();

    assert_eq!(edges_of(&repo), "");
    for path in
        ["climbing@/../../../private/index.d.ts", "linked@/index.d.ts", "site-packages@/a.pth"]
    {
        assert_ne!(repo.run(&["lines", path, "1", "1"]).code, Some(0), "{path}");
    }
}

#[test]
fn a_scope_hides_the_packages_in_the_folders_that_it_hides() {
    let repo = shop();
    install_wire(&repo, SITE);
    repo.write(".consurg.yaml", "version: 1\nworking_set: [shop.py]\n");

    assert!(!repo.ok(&["edit-context", "fetch"]).contains("wire@"));
    assert_ne!(repo.run(&["show", "wire.Client.get"]).code, Some(0));
    assert_ne!(repo.run(&["lines", "wire@1.2/wire/_client.py", "1", "1"]).code, Some(0));
}

#[cfg(unix)]
#[test]
fn node_modules_are_read_as_typescript_does_however_broken() {
    let source = "import { ask } from 'query/react';\nimport pad from 'pad';\nimport { a } from 'circle';\n\
        import { b } from 'half';\nimport { readFile } from 'node:fs';\n\
        class Own { total() {} }\nask(() => new Own()).data.total();\n\
        pad(readFile, a.x, b);\nnew Response().json();\n";
    let repo = Repo::with(&[(".gitignore", "node_modules\n"), ("a.ts", source)]);
    let exports = r#"{"version": "5.0.0", "exports": {"./react": {"import": {"types": "./r.d.mts", "default": "./r.mjs"}}}}"#;
    let store = "node_modules/.pnpm/query@5.0.0/node_modules";
    let files = [
        ("query/package.json", exports),
        (
            "query/r.d.mts",
            "import { Result } from 'core';\nexport function ask<T>(run: () => T): Result<T>;\n",
        ),
        ("core/package.json", r#"{"version": "1.0.0", "main": "main.js"}"#),
        ("core/main.d.ts", "export interface Result<T> { data: T }\n"),
    ];
    write_all(&repo, store, &files);
    std::os::unix::fs::symlink(
        repo.path(&format!("{store}/query")),
        repo.path("node_modules/query"),
    )
    .unwrap();

    let files = [
        ("pad/index.js", "module.exports = function () {};\n"),
        ("@types/pad/package.json", r#"{"version": "2.0.0"}"#),
        ("@types/pad/index.d.ts", "declare function pad(): void;\nexport = pad;\n"),
        ("@types/node/package.json", r#"{"version": "22.0.0"}"#),
        (
            "@types/node/fs.d.ts",
            "declare module 'fs' { export function readFile(); }\ndeclare module 'node:fs' { export * from 'fs'; }\n",
        ),
        ("typescript/package.json", r#"{"version": "5.9.3"}"#),
        (
            "typescript/lib/lib.dom.d.ts",
            "interface Response { json(): any }\ndeclare var Response: { new (): Response };\n",
        ),
        ("circle/index.d.ts", "export * from './other';\n"),
        ("circle/other.d.ts", "export * from '.';\nexport { a } from '.';\n"),
        ("half/package.json", "{\"types\": "),
    ];
    write_all(&repo, "node_modules", &files);

    expect![[r#"
        ask query@5.0.0/r.d.mts:2
        pad @types/pad@2.0.0/index.d.ts:1
        readFile @types/node@22.0.0/fs.d.ts:1
        ask query@5.0.0/r.d.mts:2
        data core@1.0.0/main.d.ts:1
        pad @types/pad@2.0.0/index.d.ts:1
        readFile @types/node@22.0.0/fs.d.ts:1
        Response typescript@5.9.3/lib/lib.dom.d.ts:2
        json typescript@5.9.3/lib/lib.dom.d.ts:1
        $ refs Own.total
        a.ts:6-6 method Own.total: 1 use, 0 uncertain
        ## Uses
        a.ts
         at top level (scoped)
        7|ask(() => new Own()).data.total();
        $ show query@5.0.0/r.d.mts::ask
        query@5.0.0/r.d.mts:2-2 function ask
        2|export function ask<T>(run: () => T): Result<T>;
    "#]]
    .assert_eq(
        &(edges_of(&repo)
            + &transcript(&repo, &["refs Own.total", "show query@5.0.0/r.d.mts::ask"])),
    );
}

#[test]
fn go_and_cargo_give_the_versions_that_are_pinned() {
    let lock = "[[package]]\nname = \"app\"\nversion = \"0.1.0\"\n\n\
        [[package]]\nname = \"kit\"\nversion = \"1.2.0\"\nsource = \"registry+x\"\n\n\
        [[package]]\nname = \"edge\"\nversion = \"0.3.0\"\nsource = \"git+x#0123456789\"\n";
    let manifest = "[package]\nname = \"app\"\nedition = \"2024\"\n[dependencies]\nkit = \"1\"\n\
        edge = { git = \"x\" }\nnear = { path = \"../near\" }\n";
    let repo = Repo::with(&[
        ("go.mod", "module app\nrequire example.org/Kit v1.2.0\n"),
        (
            "a.go",
            "package a\nimport (\"bufio\"; kit \"example.org/Kit/top\")\nfunc f() { kit.New().Spin(); bufio.Scan() }\n",
        ),
        ("Cargo.toml", manifest),
        ("Cargo.lock", lock),
        ("src/lib.rs", "fn f() { kit::Top::new().spin(); edge::cut(); near::by(); }\n"),
    ]);

    let go = [
        (
            "go/pkg/mod/example.org/!kit@v1.2.0/top/a.go",
            "package top\ntype Top struct{}\nfunc New() *Top { return nil }\n",
        ),
        ("go/pkg/mod/example.org/!kit@v1.2.0/top/b.go", "package top\nfunc (*Top) Spin() {}\n"),
        ("go/pkg/mod/example.org/!kit@v1.3.0/top/a.go", "package top\nfunc New() {}\n"),
        ("goroot/VERSION", "go1.26.0\n"),
        ("goroot/src/runtime/a.go", "package runtime\n"),
        ("goroot/src/bufio/a.go", "package bufio\nfunc Scan() {}\n"),
    ];
    write_all(&repo, "../home", &go);
    let package = |name: &str| {
        format!("[package]\nname = \"{name}\"\nversion = \"0.3.0\"\nedition = \"2024\"\n")
    };
    let kit = [
        ("Cargo.toml", &package("kit")[..]),
        ("src/lib.rs", "mod more;\npub struct Top;\nimpl Top { pub fn new() -> Self { Top } }\n"),
        ("src/more.rs", "impl crate::Top { pub fn spin(&self) {} }\n"),
    ];
    write_all(&repo, "../cargo/registry/src/index/kit-1.2.0", &kit);
    let edge = [("Cargo.toml", &package("edge")[..]), ("src/lib.rs", "pub fn cut() {}\n")];
    write_all(&repo, "../cargo/git/checkouts/x-1/0123456/edge", &edge);
    write_all(
        &repo,
        "../near",
        &[("Cargo.toml", &package("near")), ("src/lib.rs", "pub fn by() {}\n")],
    );

    let mut export = repo.command(BINARY);
    export.env("CARGO_HOME", repo.path("../cargo")).env_remove("RUSTUP_HOME");
    expect![[r#"
        New example.org/Kit@v1.2.0/top/a.go:3
        Spin example.org/Kit@v1.2.0/top/b.go:2
        Scan go@1.26.0/bufio/a.go:2
        Top kit@1.2.0/src/lib.rs:2
        new kit@1.2.0/src/lib.rs:3
        spin kit@1.2.0/src/more.rs:1
        cut edge@0.3.0/src/lib.rs:1
        by near@0.3.0/src/lib.rs:1
    "#]]
    .assert_eq(&edges(&Outcome::of(export.args(["export", "dependencies"])).success()));
}

#[test]
fn composers_vendor_and_a_submodule_are_read() {
    let library = Repo::with(&[("gears.py", "def turn(): ...\n")]);
    let repo = Repo::with(&[
        (".gitignore", "vendor\n"),
        ("composer.json", "{}"),
        ("a.php", "<?php\nuse Acme\\Kit\\Top;\nTop::make()->spin();\n"),
        ("a.py", "from sub.gears import turn\n"),
    ]);
    let url = library.root().to_str().unwrap();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", url, "sub"]);

    let package = json!({ "name": "acme/kit", "version": "v2.0.0", "autoload": { "psr-4": { "Acme\\Kit\\": "src/" } } });
    repo.write("vendor/composer/installed.json", json!({ "packages": [package] }).to_string());
    repo.write("vendor/acme/kit/src/Top.php", "<?php\nnamespace Acme\\Kit;\nclass Top {\nstatic function make(): static {}\nfunction spin() {}\n}\n");
    expect![[r#"
        Top acme/kit@v2.0.0/src/Top.php:3
        Top acme/kit@v2.0.0/src/Top.php:3
        make acme/kit@v2.0.0/src/Top.php:4
        spin acme/kit@v2.0.0/src/Top.php:5
        turn sub/gears.py:1
        $ show Acme\Kit\Top::spin
        acme/kit@v2.0.0/src/Top.php:5-5 method Top.spin
        5|function spin() {}
        $ show sub/gears.py::turn
        sub/gears.py:1-1 function turn
        1|def turn(): ...
    "#]]
    .assert_eq(
        &(edges_of(&repo)
            + &transcript(&repo, &["show Acme\\Kit\\Top::spin", "show sub/gears.py::turn"])),
    );
}
