//! The tests that `changes` names, and the commands that run them.

use expect_test::expect;

use crate::repo::Repo;

fn tests_after(files: &[(&str, &str)], (old, new): (&str, &str)) -> String {
    let (repo, (path, source)) = (Repo::with(files), files[0]);
    assert!(source.contains(old));
    repo.write(path, source.replace(old, new));
    let answer = repo.ok(&["changes"]);
    let start = answer.find("## Changed without").or_else(|| answer.find("## Tests to run"));
    answer[start.unwrap_or(answer.len())..].to_owned()
}

#[test]
fn the_graph_is_followed_to_its_end_and_the_nearest_come_first() {
    let chain: String =
        (1..=6).map(|n| format!("def step_{n}():\n    return step_{}()\n", n - 1)).collect();
    let shop = format!("def step_0():\n    return 1\n{chain}def alone(): ...\n");
    let shapes = "from shop import step_0\nclass Shape:\n    def area(self): ...\nclass Square(Shape):\n    def area(self):\n        return step_0()\n";
    let files = [
        ("shop.py", shop.as_str()),
        ("shapes.py", shapes),
        ("tests/test_far.py", "from shop import step_6\ndef test_far():\n    step_6()\n"),
        (
            "tests/test_near.py",
            "from shop import *\ndef test_near():\n    step_0()\ndef test_alone():\n    alone()\n",
        ),
        (
            "tests/test_base.py",
            "from shapes import Shape\ndef test_base(shape: Shape):\n    shape.area()\n",
        ),
        ("tests/test_vague.py", "def test_vague(thing):\n    thing.area()\n"),
    ];
    expect![[r#"
        ## Tests to run
        tests/test_near.py: test_near
        tests/test_base.py: test_base
        tests/test_far.py: test_far
        tests/test_vague.py: test_vague
        $ pytest tests/test_near.py::test_near tests/test_base.py::test_base tests/test_far.py::test_far tests/test_vague.py::test_vague
    "#]].assert_eq(&tests_after(&files, ("return 1", "return 2")));
}

#[test]
fn fixtures_lead_to_the_tests_that_get_them_unasked() {
    let fixture = |options| {
        format!(
            "import pytest\nfrom shop import stock\n@pytest.fixture{options}\ndef stocked():\n    stock()\n"
        )
    };
    let marked = "import pytest\n@pytest.mark.usefixtures('stocked')\ndef test_marked(): ...\ndef test_plain(): ...\n";
    let (automatic, plain) = (fixture("(autouse=True)"), fixture(""));
    let files = [
        ("shop.py", "def stock():\n    return 1\n"),
        ("a/conftest.py", &automatic),
        ("a/test_all.py", "def test_any(): ...\n"),
        ("b/conftest.py", &plain),
        ("b/test_some.py", marked),
    ];
    expect![[r#"
        ## Tests to run
        a/test_all.py
        b/test_some.py: test_marked
        $ pytest a/test_all.py b/test_some.py::test_marked
    "#]]
    .assert_eq(&tests_after(&files, ("1", "2")));
}

#[test]
fn each_runner_gets_its_command_in_its_project() {
    let script = |runner| {
        let manifest = format!(r#"{{ "devDependencies": {{ "{runner}": "1" }} }}"#);
        let files = [
            ("web/prices.json", r#"{ "a": 1 }"#),
            ("web/package.json", &manifest),
            (
                "web/post.js",
                "import prices from './prices.json'\nexport const post = () => prices.a\n",
            ),
            ("web/post.test.js", "import { post } from './post'\ntest('posts', () => post())\n"),
        ];
        tests_after(&files, ("1", "2"))
    };
    let go = [
        ("tax/tax.go", "package tax\nfunc Rate() int { return 1 }\n"),
        (
            "tax/tax_test.go",
            "package tax\nimport \"testing\"\nfunc testHelper() { Rate() }\nfunc TestRate(t *testing.T) { testHelper() }\nfunc TestNone(t *testing.T) {}\n",
        ),
        ("go.mod", "module m\n"),
    ];
    let rust = [
        (
            "src/lib.rs",
            "fn rate() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn rates() { super::rate(); }\n}\n",
        ),
        ("Cargo.toml", "[package]\nname = 'm'\n"),
    ];
    let answers = [
        script("vitest"),
        script("jest"),
        tests_after(&go, ("1", "2")),
        tests_after(&rust, ("1", "2")),
    ];
    expect![[r#"
        ## Changed without a symbol
        web/prices.json
        ## Tests to run
        web/post.test.js: posts
        $ cd web && npx vitest run post.test.js
        ## Changed without a symbol
        web/prices.json
        ## Tests to run
        web/post.test.js: posts
        $ cd web && npx jest --runTestsByPath post.test.js
        ## Tests to run
        tax/tax_test.go: TestRate
        $ go test -run '^(TestRate)$' ./tax
        ## Tests to run
        src/lib.rs: tests.rates
        $ cargo test -- tests::rates
    "#]]
    .assert_eq(&answers.concat());
}

#[test]
fn most_of_a_suite_is_said_in_one_line_and_json_has_all() {
    let repo = Repo::with(&[("shop.py", "def rate():\n    return 1\n")]);
    for number in 10..40 {
        repo.write(
            &format!("tests/test_{number}.py"),
            "from shop import rate\ndef test_it():\n    rate()\n",
        );
    }
    repo.commit();
    repo.write("shop.py", "def rate():\n    return 2\n");

    let answer = repo.ok(&["changes"]);
    assert!(
        answer.contains("most of the suite, in 30 files") && !answer.contains("test_39.py: "),
        "{answer}"
    );
    assert_eq!(repo.json(&["changes"])["tests"].as_array().unwrap().len(), 30);
}

#[test]
fn what_a_library_or_the_language_calls_is_run_by_whoever_has_its_owner() {
    let mux = "package a\ntype Mux struct{}\nfunc New() Mux { return Mux{} }\nfunc (Mux) ServeHTTP() { _ = 1 }\n";
    let log = "package a\nvar Log func()\nfunc init() { Log = func() { _ = 1 } }\n";
    let tests = (
        "a_test.go",
        "package a\nimport \"testing\"\nfunc TestNew(t *testing.T) { New() }\nfunc TestLog(t *testing.T) { Log() }\n",
    );
    let module = ("go.mod", "module m\n");
    let answers = [
        tests_after(&[("mux.go", mux), ("log.go", log), tests, module], ("1", "2")),
        tests_after(&[("log.go", log), ("mux.go", mux), tests, module], ("1", "2")),
    ];
    expect![[r#"
        ## Tests to run
        a_test.go: TestNew
        $ go test -run '^(TestNew)$' ./
        ## Tests to run
        a_test.go: TestLog
        $ go test -run '^(TestLog)$' ./
    "#]]
    .assert_eq(&answers.concat());
}

#[test]
fn a_command_runs_what_is_inherited_tagged_or_imported_from_elsewhere() {
    let rate = "def rate():\n    return 1\n";
    let heir = "from shop import rate\nclass Base:\n    def test_it(self):\n        rate()\nclass TestHeir(Base): ...\n";
    let imported = [
        ("shop.py", "from old import rate\ndef pay():\n    return rate()\n"),
        ("old.py", rate),
        ("new.py", rate),
        ("test_pay.py", "from shop import pay\ndef test_pay():\n    pay()\n"),
    ];
    let go = [
        ("a.go", "package a\nfunc Rate() int { return 1 }\n"),
        (
            "a_test.go",
            "//go:build slow && !windows\n\npackage a\nfunc ExampleRate() {\n\tRate()\n\t// Output:\n}\n",
        ),
        ("go.mod", "module m\n"),
    ];
    let browser = [
        ("a.js", "export const rate = () => 1\n"),
        ("a.test.js", "import { rate } from './a'\ntest('unit', () => rate().cy)\n"),
        ("c.test.js", "import { rate } from './a'\ntest('page', () => cy.visit(rate()))\n"),
        (
            "b.spec.js",
            "import { test } from '@playwright/test'\nimport { rate } from './a'\ntest('page', () => rate())\n",
        ),
        ("package.json", r#"{ "devDependencies": { "jest": "1" } }"#),
    ];
    let answers = [
        tests_after(&[("shop.py", rate), ("test_a.py", heir)], ("1", "2")),
        tests_after(&imported, ("old", "new")),
        tests_after(&go, ("1", "2")),
        tests_after(&browser, ("1", "2")),
    ];
    let commands = answers.iter().filter_map(|it| it.lines().last());
    assert_eq!(
        commands.collect::<Vec<_>>(),
        [
            "$ pytest test_a.py",
            "$ pytest test_pay.py::test_pay",
            "$ go test -tags slow -run '^(ExampleRate)$' ./",
            "$ npx jest --runTestsByPath a.test.js",
        ]
    );
}
