//! Unused symbols, hotspots and clones.

use expect_test::expect;

use super::transcript;
use crate::repo::Repo;

/// The qualified names in one list of the audit, sorted.
fn names(repo: &Repo, part: &str) -> Vec<String> {
    let audit = repo.json(&["audit", "--only", part, "--limit", "99"]);
    let items = audit[part]["items"].as_array().unwrap().iter();
    let mut names: Vec<_> =
        items.map(|item| item["qualified_name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn what_is_run_in_any_way_is_never_proven_unused() {
    let app = "from flask import Flask
app = Flask(__name__)

@app.get('/')
def routed(): ...

def _dead():
    _dead()

def _named_in_code(): ...
def _named_in_config(): ...
def _named_in_prose(): ...
def _maybe(): ...

class _Base:
    def _step(self): ...

class _Derived(_Base):
    def _step(self): ...
    def __len__(self): ...

def main(thing):
    print('_named_in_code', _Derived()._step())
    thing._maybe()
";
    let repo = Repo::with(&[
        ("app.py", app),
        ("jobs.yaml", "run: app._named_in_config\n"),
        ("README.md", "_named_in_prose\n"),
    ]);
    expect![[r#"
        $ audit
        .: 2 proven unused, 4 perhaps unused, 0 unused files, 0 needlessly exported, 0 unused but public API, 0 complex functions, 0 clone groups
        ## Proven unused
        app.py:7-8 function _dead
        app.py:12-12 function _named_in_prose
        ## Perhaps unused
        app.py:10-10 function _named_in_code: its name is also at app.py:23
        app.py:11-11 function _named_in_config: its name is also at jobs.yaml:1
        app.py:13-13 function _maybe: a site that could not be decided has its name
        app.py:16-16 method _Base._step: a subtype overrides it
        $ audit --only unused --limit 1
        .: 2 proven unused, 4 perhaps unused, 0 unused files, 0 needlessly exported
        ## Proven unused: 1 of 2; see `audit --only proven --limit 2`
        app.py:7-8 function _dead
        ## Perhaps unused: 1 of 4; see `audit --only uncertain --limit 4`
        app.py:10-10 function _named_in_code: its name is also at app.py:23
    "#]].assert_eq(&transcript(&repo, &["audit", "audit --only unused --limit 1"]));
}

#[test]
fn a_repeated_audit_follows_an_edit_to_any_file() {
    let repo = Repo::with(&[("app.py", "def _job(): ...\n"), ("jobs.yaml", "run: none\n")]);
    repo.settle();
    assert_eq!([names(&repo, "proven"), names(&repo, "proven")], [["_job"], ["_job"]]);
    repo.write("jobs.yaml", "run: _job\n");
    assert!(names(&repo, "proven").is_empty());
}

#[test]
fn a_library_keeps_its_api_and_a_program_has_none() {
    let code = "pub fn offered() {}\nfn hidden() {}\nmod inner {\n    pub fn unreachable() {}\n}\n";
    let manifest = ("Cargo.toml", "[package]\nname = \"thing\"\n");
    let library = Repo::with(&[manifest, ("src/lib.rs", code)]);
    assert_eq!(
        [names(&library, "public"), names(&library, "proven")],
        [vec!["inner.unreachable", "offered"], vec!["hidden"]]
    );
    let program = Repo::with(&[manifest, ("src/main.rs", &format!("{code}fn main() {{}}\n"))]);
    assert_eq!(names(&program, "proven"), ["hidden", "inner.unreachable", "offered"]);
}

#[test]
fn an_export_is_needless_unless_the_package_offers_it() {
    let repo = Repo::with(&[
        ("package.json", r#"{"name": "thing", "main": "index.ts"}"#),
        ("index.ts", "export { offered } from './parts';\n"),
        (
            "parts.ts",
            "export function offered() { inner(); }\nexport function inner() {}\nexport function dead() {}\n",
        ),
    ]);
    assert_eq!(
        [names(&repo, "exports"), names(&repo, "uncertain"), names(&repo, "public")],
        [vec!["inner"], vec![], vec!["dead", "offered"]]
    );
}

const ORIGINAL: &str = "def NAME(rows, limit):
    total = 0
    for row in rows:
        if row.price > limit and row.kind != 'gift':
            total += row.price * 2
        else:
            total -= len(row.name)
    return total / max(len(rows), 1)
";

#[test]
fn clones_are_found_with_other_names_and_literals_but_not_other_logic() {
    let named = |name: &str| ORIGINAL.replace("NAME", name);
    let renamed = named("renamed")
        .replace("row", "item")
        .replace("total", "sum")
        .replace("gift", "sale")
        .replace('2', "7");
    let other = named("other").replace("+=", "-=");
    let repo = Repo::with(&[
        ("a.py", &named("first")),
        ("b.py", &renamed.replace("    for", "    # Each.\n    for")),
        ("c.py", &other),
        ("d.py", &other.replace("other", "twin")),
    ]);
    expect![[r#"
        $ audit --only clones
        .: 2 clone groups
        ## Clones
        renamed: a.py:1-8 first, b.py:1-9 renamed
        exact: c.py:1-8 other, d.py:1-8 twin
        $ inspect first
        a.py:1-8 function first: public, 0 uses, 0 in tests, 0 uncertain, 1 clone
        def first(rows, limit)
        ## Clones
        b.py:1-9 function renamed
        $ impact a.py:3-4
        a.py:3-4 touches 1 symbol: 0 callers, 0 tests, 0 callees within distance 2; 0 uncertain sites
        ## Edited
         1-8 first
        ## Clones, which may need the same edit
        b.py:1-9 function renamed
    "#]]
    .assert_eq(&transcript(&repo, &["audit --only clones", "inspect first", "impact a.py:3-4"]));
}

#[test]
fn of_two_equal_functions_the_one_that_changes_more_is_hotter() {
    let branching = |name: &str| format!("def {name}(x):\n{}", "    if x: x -= 1\n".repeat(9));
    let repo = Repo::with(&[
        ("a.py", &branching("calm")),
        ("b.py", &branching("busy")),
        ("c.py", "def plain(): ...\n"),
    ]);
    repo.write("b.py", branching("busy") + "\n");
    repo.commit();
    expect![[r#"
        $ audit --only hotspots
        .: 2 complex functions
        ## Hotspots
        b.py:1-10 function busy: 9 branches, 0 callers, 2 commits
        a.py:1-10 function calm: 9 branches, 0 callers, 1 commit
    "#]]
    .assert_eq(&transcript(&repo, &["audit --only hotspots"]));
}

#[test]
fn a_class_of_options_inside_another_is_not_proven_unused() {
    let models = "from django.db import models\nclass Post(models.Model):\n    class Meta: ...\ndef _dead(): ...\n";
    let repo =
        Repo::with(&[("models.py", models), ("manage.py", "from models import Post\nPost()\n")]);
    assert_eq!([names(&repo, "proven"), names(&repo, "uncertain")], [["_dead"], ["Post.Meta"]]);
}

#[test]
fn a_function_that_is_called_in_another_case_is_not_proven_unused() {
    let index = "<?php\nRoute::get('/', fn () => start());\n";
    let library =
        "<?php\nfunction start() { sendmail(); }\nfunction sendMail() {}\nfunction dead() {}\n";
    let repo = Repo::with(&[("routes/web.php", index), ("library.php", library)]);
    assert_eq!([names(&repo, "proven"), names(&repo, "uncertain")], [["dead"], ["sendMail"]]);
}

#[test]
fn the_name_of_a_package_does_not_make_a_program_a_library() {
    let code = "package org.samples\nfun main() {}\nfun dead() {}\n";
    assert_eq!(
        names(&Repo::with(&[("src/main/kotlin/org/samples/App.kt", code)]), "proven"),
        ["dead"]
    );
    assert_eq!(names(&Repo::with(&[("samples/src/main/kotlin/App.kt", code)]), "public"), ["dead"]);
}

#[test]
fn a_macro_that_a_build_or_a_header_may_use_is_not_proven_unused() {
    let code = "#define _GNU_SOURCE
#include <stdio.h>
#define DEAD 1
#if FAST
#define twice(x) (2 * (x))
#else
static int twice(int x) { return x + x; }
#endif
int main(void) { return twice(1); }
";
    assert_eq!(names(&Repo::with(&[("main.c", code)]), "proven"), ["DEAD"]);
}

#[test]
fn what_a_compiler_or_a_linker_looks_for_is_not_proven_unused() {
    let rust = "#[global_allocator]\nstatic HEAP: Heap = Heap;\n#[unsafe(no_mangle)]\nfn hook() {}\n#[inline]\nfn dead() {}\n";
    let repo = Repo::with(&[
        ("main.rs", rust),
        (
            "main.go",
            "package main\n\n//export Start\nfunc Start() {}\n\n// Idle waits.\nfunc Idle() {}\nfunc main() {}\n",
        ),
        (
            "main.c",
            "__attribute__((constructor)) static void prepare(void) {}\nint main(void) {}\n",
        ),
        ("Init.cs", "namespace System.Runtime.CompilerServices;\nclass IsExternalInit {}\n"),
    ]);
    assert_eq!(names(&repo, "proven"), ["Idle", "dead"]);
}

#[test]
fn only_an_export_is_a_needless_one() {
    let repo = Repo::with(&[
        ("a.kt", "internal expect fun now(): Int\nfun main() { now() }\n"),
        ("b.js", "export function later() {}\nlater()\n"),
    ]);
    let text = transcript(&repo, &["audit --only unused"]);
    assert!(!text.contains("function now"), "{text}");
    assert!(text.contains("1 needlessly exported") && text.contains("function later"), "{text}");
}
