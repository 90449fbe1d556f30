//! What may use a symbol unseen, in every answer that counts its uses.

use expect_test::expect;
use serde_json::Value;

use super::transcript;
use crate::repo::{Repo, own_files};

/// For each symbol, the verdict of `check`, the kinds and places of its doubts, and the lines under a derived name.
fn verdicts(repo: &Repo, symbols: &[&str]) -> String {
    let row = |symbol: &&str| {
        let check = json(repo, &["check", symbol]);
        let mut row = format!("{symbol}: {}", text(&check["verdict"]));

        for doubt in check["unseen"].as_array().unwrap() {
            row += &format!(", {} {}", text(&doubt["kind"]), text(&doubt["path"]));
        }
        for group in
            check["groups"].as_array().unwrap().iter().filter(|group| group["group"] == "derived")
        {
            for line in group["lines"].as_array().unwrap() {
                row += &format!(", derived {}:{}", text(&line["path"]), line["line"]);
            }
        }
        row + "\n"
    };
    symbols.iter().map(row).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("-")
}

/// Whatever the exit status.
fn json(repo: &Repo, arguments: &[&str]) -> Value {
    let outcome = repo.run(&[arguments, &["--json"]].concat());
    serde_json::from_str(&outcome.stdout)
        .unwrap_or_else(|_| panic!("{arguments:?}: {}", outcome.stderr))
}

fn audited(repo: &Repo, list: &str) -> Vec<String> {
    let audit = repo.json(&["audit", "--only", list, "--limit", "9999"]);
    let mut names: Vec<_> = audit[list]["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["selector"]).to_owned())
        .collect();
    names.sort();
    names
}

#[test]
fn what_a_framework_finds_by_convention_is_in_doubt_and_its_dead_neighbour_is_not() {
    let repo = Repo::with(&[
        ("requirements.txt", "alembic\n"),
        ("run.py", "from lib import used\n\nif __name__ == '__main__':\n    used()\n"),
        ("lib.py", "def used(): ...\ndef dead(): ...\ndef upgrade(): ...\n"),
        ("store/versions/b2.py", "def upgrade(): ...\ndef _dead(): ...\n"),
        ("web/package.json", r#"{"private": true, "dependencies": {"@sveltejs/kit": "2"}}"#),
        ("web/src/routes/+layout.ts", "export function load() {}\nfunction idle() {}\n"),
        (
            "web/types.d.ts",
            "import 'dials';\ndeclare module 'dials' {\n  interface Knob { size: number }\n}\n",
        ),
        (
            "go/main.go",
            "package main\n\ntype T int\n\nfunc (T) String() string { return \"\" }\n\nfunc main() {}\n",
        ),
    ]);
    let symbols = [
        "store/versions/b2.py::upgrade",
        "lib.py::upgrade",
        "dead",
        "_dead",
        "load",
        "idle",
        "Knob",
        "T.String",
        "main",
    ];
    expect![[r#"
        store/versions/b2.py::upgrade: uncertain, convention store/versions/b2.py
        lib.py::upgrade: safe
        dead: safe
        _dead: safe
        load: uncertain, convention web/src/routes/+layout.ts
        idle: safe
        Knob: uncertain, augmentation web/types.d.ts
        T.String: uncertain, convention go/main.go
        main: uncertain, convention go/main.go
    "#]]
    .assert_eq(&verdicts(&repo, &symbols));
}

#[test]
fn a_name_that_is_put_together_reaches_only_what_fits_it() {
    let view = "class Base:\n    def go(self, event):\n        return getattr(self, f'_on_{event}')()\n\n\
        class View(Base):\n    def _on_save(self): ...\n    def _idle(self): ...\n\n\
        class Other:\n    def _on_load(self): ...\n";
    let verbs = "#define RUN(verb) do_##verb()\nstatic void do_get(void) {}\nstatic void do_put(void) {}\n\
        int main(void) { RUN(get); }\n";
    let repo = Repo::with(&[
        ("view.py", view),
        ("verbs.c", verbs),
        (
            "keys.js",
            "class Keys {\n  press(key) { this['key' + key](); }\n  keyUp() {}\n  #idle() {}\n}\n",
        ),
        (
            "any.rb",
            "class Any\n  def go(name) = send(name)\n\n  private\n\n  def hidden = 1\nend\n",
        ),
    ]);
    expect![[r#"
        _on_save: uncertain, built_name view.py
        _idle: safe
        _on_load: safe
        do_get: uncertain, built_name verbs.c
        do_put: safe
        keyUp: uncertain, built_name keys.js
        hidden: uncertain, reflection any.rb
    "#]]
    .assert_eq(&verdicts(
        &repo,
        &["_on_save", "_idle", "_on_load", "do_get", "do_put", "keyUp", "hidden"],
    ));
}

#[test]
fn a_file_that_is_loaded_whole_or_embedded_is_in_use_as_a_whole() {
    let main = "import * as moves from './moves.js';\nimport * as tools from './tools.js';\n\
        tools.used();\naddEventListener('key', (event) => moves[event.key]());\n\n\n\n\n\
        import.meta.glob('./levels/*.js');\n";
    let repo = Repo::with(&[
        ("package.json", r#"{"private": true}"#),
        ("main.js", main),
        ("moves.js", "export function jump() {}\nfunction local() {}\n"),
        ("tools.js", "export function used() {}\nexport function dead() {}\n"),
        ("levels/cave.js", "export default function cave() {}\n"),
        ("Cargo.toml", "[package]\nname = \"forge\"\n"),
        ("src/main.rs", "fn spare() {}\nfn main() { print!(include_str!(\"seed.go\")); }\n"),
        ("src/seed.go", "package main\n\nfunc greet() {}\n"),
        ("other/seed.go", "package main\n\nfunc wave() {}\n"),
        ("app/__init__.py", "import pkgutil\nfound = pkgutil.iter_modules(__path__)\n"),
        ("app/plugin.py", "def register(): ...\n"),
    ]);
    expect![[r#"
        jump: uncertain, whole_module main.js
        local: safe
        dead: safe
        cave: uncertain, loaded_by_path main.js
        spare: safe
        greet: uncertain, loaded_by_path src/main.rs
        wave: safe
        register: uncertain, loaded_by_path app/__init__.py
    "#]]
    .assert_eq(&verdicts(
        &repo,
        &["jump", "local", "dead", "cave", "spare", "greet", "wave", "register"],
    ));
    assert_eq!(
        audited(&repo, "proven"),
        ["moves.js::local", "other/seed.go::wave", "src/main.rs::spare", "tools.js::dead"]
    );
}

#[test]
fn a_derived_name_is_a_possible_use() {
    let repo = Repo::with(&[
        ("Jar.java", "import beans.Bean;\n\n@Bean\nclass Jar {\n    private String seal;\n}\n"),
        (
            "Use.java",
            "class Use {\n    private int idle;\n    String of(Jar jar) { return jar.getSeal(); }\n}\n",
        ),
        (
            "Player.cs",
            "partial class Player {\n    [RelayCommand]\n    private void Seek() {}\n}\n",
        ),
        ("Player.xaml", "<Button Command=\"{Binding SeekCommand}\" />\n"),
        ("gate.py", "class Gate:\n    def __open(self): ...\n\nclass Lock:\n    depth = 1\n"),
        (
            "use.py",
            "def use(gate, locks):\n    gate._Gate__open()\n    locks.filter(depth__gte=2)\n",
        ),
    ]);
    expect![[r#"
        seal: uncertain, annotation Jar.java, derived Use.java:3
        idle: safe
        Seek: uncertain, annotation Player.cs, derived Player.xaml:1
        __open: uncertain, derived use.py:2
        depth: uncertain, serialisation gate.py
    "#]]
    .assert_eq(&verdicts(&repo, &["seal", "idle", "Seek", "__open", "depth"]));
    expect![[r#"
        $ refs seal
        Jar.java:5-5 field Jar.seal: 0 uses, 0 uncertain, spelled on 1 other line
        note: its type is decorated with `Bean`, which may use it
        ## Spelled in strings, templates or settings, or under a derived name
        Use.java
        3|    String of(Jar jar) { return jar.getSeal(); }
    "#]]
    .assert_eq(&transcript(&repo, &["refs seal"]));
}

#[test]
fn an_object_that_leaves_the_repository_may_have_any_public_method_called() {
    let source = "import json\n\nclass Sink:\n    def write(self, text): ...\n\n\
        class Kept:\n    def used(self): ...\n    def dead(self): ...\n\n\
        def run():\n    json.dump(1, Sink())\n    Kept().used()\n";
    let go = "package main\n\nimport \"flags\"\n\ntype row []int\n\nfunc (row) Execute() {}\n\
        func (row) idle() {}\n\nfunc main() { flags.Add(&row{}) }\n";
    let repo = Repo::with(&[
        ("a.py", source),
        ("main.go", go),
        ("b.js", "addEventListener('load', function started() {});\n"),
    ]);
    expect![[r#"
        write: uncertain, reflection a.py
        dead: safe
        Execute: uncertain, reflection main.go
        idle: safe
        started: uncertain, reflection b.js
    "#]]
    .assert_eq(&verdicts(&repo, &["write", "dead", "Execute", "idle", "started"]));
}

#[test]
fn every_answer_shows_the_lines_that_only_spell_the_name_and_changes_shows_them_after_a_rename() {
    let repo = Repo::with(&[
        ("yard/tasks.py", "def sweep():\n    'Will sweep.'\n    return 1\n"),
        ("yard/plan.py", "PLAN = {'task': 'sweep', 'label': 'We sweep at night'}\n"),
        ("templates/yard.html", "<p>They sweep well</p>\n{{ yard.sweep }}\n"),
        ("README.md", "`sweep`\n"),
    ]);
    expect![[r#"
        $ refs sweep
        yard/tasks.py:1-3 function sweep: 0 uses, 0 uncertain, spelled on 2 other lines
        ## Spelled in strings, templates or settings, or under a derived name
        templates/yard.html
        2|{{ yard.sweep }}
        yard/plan.py
        1|PLAN = {'task': 'sweep', 'label': 'We sweep at night'}
        $ edit-context sweep
        yard/tasks.py:1-3 function sweep: 0 callers, 0 uncertain, spelled on 2 other lines
        ## Whole file
        1|def sweep():
        2|    'Will sweep.'
        3|    return 1
        ## Spelled in strings, templates or settings, or under a derived name
        templates/yard.html
        2|{{ yard.sweep }}
        yard/plan.py
        1|PLAN = {'task': 'sweep', 'label': 'We sweep at night'}
        $ impact sweep
        yard/tasks.py:1-3 function sweep: 0 callers, 0 tests, 0 callees within distance 2; 0 uncertain sites, spelled on 2 other lines
        ## Spelled in strings, templates or settings, or under a derived name
        templates/yard.html:2
        yard/plan.py:1
        $ inspect sweep
        yard/tasks.py:1-3 function sweep: public, 0 uses, 0 in tests, 0 uncertain, spelled on 2 other lines
        def sweep()
        ## Spelled in strings, templates or settings, or under a derived name
        templates/yard.html:2
        yard/plan.py:1
    "#]]
        .assert_eq(&transcript(&repo, &["refs sweep", "edit-context sweep", "impact sweep", "inspect sweep"]));

    repo.write("yard/tasks.py", "def tidy():\n    'Will sweep.'\n    return 1\n");
    repo.write("templates/yard.html", "{{ yard.tidy }}\n");
    expect![[r#"
        $ changes
        worktree against HEAD: 1 symbol changed in 2 source files, 0 references broken, 1 public name removed
        ## High risk
        yard/tasks.py:1-3 function tidy: renamed from sweep; removes public API, the old name still stands on 1 line
         spelled at: yard/plan.py:1
        ## Changed without a symbol
        templates/yard.html
    "#]]
    .assert_eq(&transcript(&repo, &["changes"]));
    assert_eq!(repo.json(&["changes"])["changes"][0]["spelled"][0]["path"], "yard/plan.py");
}

#[test]
fn an_import_that_could_not_be_followed_is_named() {
    let repo = Repo::with(&[
        ("package.json", r#"{"private": true}"#),
        ("src/tools/clock.js", "export default function tick() {}\n"),
        ("src/main.js", "import step from '#bundled/clock';\nstep();\n"),
    ]);
    expect![[r#"
        $ refs tick
        src/tools/clock.js:1-1 function tick: 0 uses, 2 uncertain
        note: src/main.js:1 imports `#bundled/clock`, which could not be followed and may lead to it
        ## Uncertain: only the name matches
        src/main.js
         at top level
        1|import step from '#bundled/clock';
        2|step();
    "#]]
    .assert_eq(&transcript(&repo, &["refs tick"]));
    assert_eq!(audited(&repo, "proven"), [""; 0]);
}

/// Each repository has a live symbol and a dead one.
#[test]
fn each_way_of_being_used_unseen_spares_a_dead_neighbour() {
    const ACTIONS: (&str, &str) =
        ("lib/acts.js", "export function live() {}\nfunction dead() {}\n");
    const SHELL: (&str, &str) =
        ("a.py", "class Shell:\n    def _on_live(self): ...\n    def _dead(self): ...\n");
    type Tree = &'static [(&'static str, &'static str)];
    let cases: [(Tree, [&str; 2]); 19] = [
        (
            &[(
                "a.rb",
                "module Locked\n  def readonly?; end\nend\nmodule Idle\n  def dead_one; end\nend\nclass Post < Orm::Base\n  include Locked\nend\n",
            )],
            ["readonly?", "dead_one"],
        ),
        (
            &[(
                "a.rb",
                "module Audited\n  def fetch_fields\n    super\n  end\n  def dead_one; end\nend\n",
            )],
            ["fetch_fields", "dead_one"],
        ),
        (
            &[(
                "a.rb",
                "module Billing\n  def self.table_name_prefix; end\n  def self.dead_one; end\nend\n",
            )],
            ["table_name_prefix", "dead_one"],
        ),
        (
            &[
                (
                    "shop/routers.py",
                    "class Replica:\n    def db_for_read(self): ...\n    def _dead(self): ...\n",
                ),
                ("settings.py", "DATABASE_ROUTERS = ['shop.routers.Replica']\n"),
                ("requirements.txt", "django\n"),
            ],
            ["db_for_read", "_dead"],
        ),
        (
            &[
                (
                    "A.java",
                    "interface Purge {}\nclass PurgeImpl implements Purge {}\nclass Dead {}\n",
                ),
                (
                    "pom.xml",
                    "<project><dependencies><dependency><artifactId>spring-data-jpa</artifactId></dependency></dependencies></project>",
                ),
            ],
            ["PurgeImpl", "Dead"],
        ),
        (
            &[("a.cs", "class Point { public static bool TryParse() => true; void Dead() {} }\n")],
            ["TryParse", "Dead"],
        ),
        (
            &[ACTIONS, ("m.js", "const m = await import('./lib/acts.js');\nm[key]();\n")],
            ["live", "dead"],
        ),
        (
            &[ACTIONS, ("m.js", "import('./lib/acts.js').then((m) => Object.values(m));\n")],
            ["live", "dead"],
        ),
        (
            &[
                ACTIONS,
                ("all.js", "export * from './lib/acts.js';\n"),
                ("m.js", "import * as all from './all.js';\nrun(all);\n"),
            ],
            ["live", "dead"],
        ),
        (&[ACTIONS, ("lib/load.js", "import(`./${name}.js`);\n")], ["live", "dead"]),
        (&[ACTIONS, ("page.marko", "import Other from './lib/acts'\n")], ["live", "dead"]),
        (
            &[
                SHELL,
                (
                    "m.py",
                    "def run(it, event):\n    getattr(\n        it,\n        f'_on_{event}',\n    )()\n",
                ),
            ],
            ["_on_live", "_dead"],
        ),
        (
            &[SHELL, ("mail/note.txt", "No _dead here.\n{{ shell._on_live }}\n")],
            ["_on_live", "_dead"],
        ),
        (
            &[(
                "a.c",
                "static void op_add_now(void) {}\nstatic void dead(void) {}\n#define O(v) op_##v##_now\nint main(void) { O(add)(); }\n",
            )],
            ["op_add_now", "dead"],
        ),
        (
            &[(
                "a.c",
                "static void net_up(void) {}\nstatic void dead(void) {}\n#define CAT(a, b) a##b\nint main(void) { CAT(net, _up)(); }\n",
            )],
            ["net_up", "dead"],
        ),
        (
            &[("a.go", "package main\n\n//export live\nfunc live() {}\n\nfunc dead() {}\n")],
            ["live", "dead"],
        ),
        (
            &[(
                "a.cs",
                "class Hero : MonoBehaviour { void Update() {} }\nclass Plain { void Dead() {} }\n",
            )],
            ["Update", "Dead"],
        ),
        (
            &[(
                "a.swift",
                "struct Kept: Codable { private var live = 1 }\nstruct Plain { private var dead = 1 }\n",
            )],
            ["live", "dead"],
        ),
        (
            &[("t.py", "def live(): ...\ndef _dead(): ...\n"), ("ci.yml", "run: invoke live\n")],
            ["live", "_dead"],
        ),
    ];

    for (files, [live, dead]) in cases {
        let repo = Repo::with(files);
        let status = |symbol| repo.run(&["check", symbol]).code;
        assert_eq!([status(live), status(dead)], [Some(1), Some(0)], "{files:?}");
        assert!(
            !audited(&repo, "proven").iter().any(|selector| selector.ends_with(live)),
            "{files:?}"
        );
    }
}

#[test]
fn a_use_on_the_line_of_the_definition_counts() {
    let repo = Repo::with(&[
        (
            "a.c",
            "static int wide = 3, tall = wide;\nstatic int spare = 4;\nint main(void) { return tall; }\n",
        ),
        ("b.js", "function last() {\n  return last();\n} last();\nfunction alone() { alone(); }\n"),
    ]);
    expect![[r#"
        wide: in_use
        spare: safe
        last: in_use
        alone: safe
    "#]]
    .assert_eq(&verdicts(&repo, &["wide", "spare", "last", "alone"]));
    assert_eq!(audited(&repo, "proven"), ["a.c::spare", "b.js::alone"]);
}

fn jobs() -> Repo {
    Repo::with(&[
        ("core/jobs.py", "def _nightly(): ...\ndef _hourly(): ...\ndef _dead(): ...\n"),
        ("svc/plan.yaml", "task: core.jobs._nightly\n"),
        ("svc/run.py", "from core.jobs import _hourly\n\n_hourly()\n"),
    ])
}

#[test]
fn a_sparse_checkout_is_searched_in_full_and_a_missing_blob_is_a_doubt() {
    let repo = jobs();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let thin = repo.cloned(&["--sparse", "--filter=blob:none"]);
    for clone in [&repo, &thin] {
        clone.git(&["sparse-checkout", "set", "core"]);
    }

    let symbols = ["_nightly", "_hourly", "_dead"];
    expect![[r#"
        _nightly: uncertain
        _hourly: in_use
        _dead: safe

        _nightly: uncertain, out_of_sight svc/plan.yaml
        _hourly: uncertain, out_of_sight svc/plan.yaml
        _dead: uncertain, out_of_sight svc/plan.yaml
    "#]]
    .assert_eq(&[verdicts(&repo, &symbols), verdicts(&thin, &symbols)].join("\n"));
    assert!(repo.ok(&["grep", "_nightly"]).contains("svc/plan.yaml"));
    assert_eq!(json(&thin, &["refs", "_hourly"])["unseen"][0]["kind"], "out_of_sight");
    assert_eq!(
        [audited(&repo, "proven"), audited(&thin, "proven")],
        [vec!["core/jobs.py::_dead"], vec![]]
    );
}

#[test]
fn a_file_that_is_too_large_to_parse_is_still_searched() {
    let repo = jobs();
    repo.write("svc/run.py", format!("jobs._hourly()\n{}", "# padding\n".repeat(900_000)));
    assert_eq!(repo.json(&["refs", "_hourly"])["spelled"][0]["path"], "svc/run.py");
}

#[test]
fn a_submodule_is_searched_if_it_is_checked_out_and_named_either_way() {
    let plugin = Repo::with(&[("chime.py", "from main import on_ring\n")]);
    let repo = Repo::with(&[("main.py", "def on_ring(): ...\ndef _dead(): ...\n")]);
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        plugin.root().to_str().unwrap(),
        "plugins",
    ]);
    repo.commit();

    expect![[r#"
        $ grep on_ring
        2 matching lines in 2 files
        main.py
         in on_ring 1-1
        1|def on_ring(): ...
        plugins/chime.py
        1|from main import on_ring
        $ check on_ring
        main.py:1-1 function on_ring: uncertain, no use is proven but some may exist; it is public, so code elsewhere may use it
        the word is on 2 lines: 1 defining it, 1 in other files
        ## In templates, schemas, configuration and other files
        plugins/chime.py
        1|from main import on_ring
        [exit 1]
        $ check _dead
        main.py:2-2 function _dead: safe to rename or delete in this repository
        the word is on 1 line: 1 defining it
        $ refs on_ring
        main.py:1-1 function on_ring: 0 uses, 0 uncertain
        note: 1 submodule not searched, such as plugins/; `check` searches those that are checked out
    "#]].assert_eq(&transcript(&repo, &["grep on_ring", "check on_ring", "check _dead", "refs on_ring"]));
    assert_eq!(repo.json(&["status"])["submodules"][0], "plugins/");
    expect![[r#"
        $ grep on_ring
        1 matching line in 1 file
        warning: 1 path could not be searched, such as plugins/
        main.py
         in on_ring 1-1
        1|def on_ring(): ...
        $ check _dead
        main.py:2-2 function _dead: uncertain, no use is proven but some may exist
        the word is on 1 line: 1 defining it
        note: 1 path could not be searched, such as plugins/
        [exit 1]
    "#]]
    .assert_eq(&transcript(&repo.cloned(&[]), &["grep on_ring", "check _dead"]));
    assert_eq!(json(&repo, &["check", "_dead", "--at", "HEAD"])["verdict"], "uncertain");
}

#[test]
fn check_is_never_safe_where_refs_has_a_use_or_audit_a_doubt() {
    const SYMBOLS: usize = 25;
    let sources = ["py", "js", "ts", "go", "rs", "php"]
        .into_iter()
        .flat_map(|extension| own_files("fixtures", extension));
    let repo = Repo::empty();
    // Under its own name the folder would be one of tests, which an audit leaves out.
    sources.for_each(|(path, text)| repo.write(&path.replace("fixtures/", ""), text));
    repo.commit();

    let mut random = fastrand::Rng::with_seed(13);
    let mut sample = |list: &str| random.choose_multiple(audited(&repo, list), SYMBOLS);
    let (doubted, others) = (sample("uncertain"), [sample("proven"), sample("public")].concat());
    let exported = repo.ok(&["export", "symbols"]);
    let all = exported.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let any = random.choose_multiple(all.map(|row| format!("{}:{}", row[0], row[3])), SYMBOLS);
    assert!(!doubted.is_empty());

    let mut safe = 0;
    for symbol in doubted.iter().chain(&others).chain(&any) {
        let outcome = repo.run(&["check", symbol, "--json"]);
        if outcome.code != Some(0) {
            continue;
        }
        safe += 1;
        assert!(!doubted.contains(symbol), "{symbol}");

        let refs = repo.json(&["refs", symbol, "--all"]);
        let own = &refs["symbol"];
        let is_own = |site: &Value| {
            site["path"] == own["path"]
                && text(&site["within"]).starts_with(text(&own["qualified_name"]))
        };
        assert!(refs["uses"].as_array().unwrap().iter().all(is_own), "{symbol}");
        for list in ["indirect", "uncertain", "spelled", "unseen"] {
            assert_eq!(refs[list], Value::Array(Vec::new()), "{list} of {symbol}");
        }
    }
    assert!(safe > 0, "no sample is safe, so nothing was compared");
}
