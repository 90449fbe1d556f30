//! What is kept of the outputs in `fixtures/run`. A script plays each back in the project that it came from.

use std::fs;
use std::path::Path;

use expect_test::expect_file;

use super::{binary, fixtures, install, log_of, project, run, steady, with_runner};
use crate::repo::{Outcome, Repo};

struct Recording {
    repo: Repo,
    program: String,
    status: i32,
    output: String,
}

impl Recording {
    fn all() -> Vec<String> {
        let files = fs::read_dir(fixtures().join("output")).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> =
            names.filter_map(|name| Some(name.strip_suffix(".txt")?.to_owned())).collect();
        names.sort();
        names
    }

    fn open(name: &str) -> Self {
        let runner = name.split('-').next().unwrap();
        let file = fixtures().join(format!("output/{name}.txt"));
        let (text, repo) = (fs::read_to_string(file).unwrap(), project(runner));
        let [_, status, output] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else {
            panic!("{name} is cut")
        };
        let output = output.replace("/project", repo.root().to_str().unwrap());
        let program = if ["go", "cargo"].contains(&runner) {
            format!("{runner} test")
        } else {
            runner.to_owned()
        };
        Self { repo, program, status: status.parse().unwrap(), output }
    }

    /// Made too long to be shown as it is.
    fn padded(self) -> Self {
        Self { output: "loading\n".repeat(200) + &self.output, ..self }
    }

    fn play(&self, program: &str, options: &[&str]) -> String {
        self.repo.write("../recording", &self.output);
        let script =
            format!("cat '{}'; exit {}", self.repo.path("../recording").display(), self.status);
        install(&self.repo, &format!("../bin/{}", program.split(' ').next().unwrap()), &script);
        let outcome = run(&self.repo, options, &[program]);
        assert_eq!(outcome.code, Some(self.status), "{outcome:#?}");
        outcome.stdout
    }

    fn answer(&self) -> String {
        self.play(&self.program, &[])
    }
}

const PYTEST: &[&str] = &[
    "test_total",
    "assert 3 == 4",
    "test_average_of_nothing",
    "ZeroDivisionError",
    "test_sorted[a - b]",
    "assert [2, 1] == [1, 2]",
    "test_in_stock",
    "OSError: the warehouse is closed",
];
const JAVASCRIPT: &[&str] = &[
    "adds up",
    "expect(total([1, 2])).toBe(4)",
    "has a receipt",
    "-   \"currency\": \"USD\"",
    "+   \"currency\": \"EUR\"",
    "is empty for a guest",
    "is empty for a member",
    "Cannot read properties of undefined",
    "cart.js:6 in first",
];
const PHPUNIT: &[&str] = &[
    "tests/CartTest.php:9 in CartTest.testTotal",
    "3 is identical to 4",
    "testReceipt",
    "'USD'",
    "'EUR'",
    "testAverageOfNothing",
    "Division by zero",
    "src/Cart.php:16 in Cart.average",
];
const PEST: &[&str] = &[
    "it adds up\nFailed asserting that 3 is identical to 4",
    "it has an average of nothing\nDivisionByZeroError\nDivision by zero\nsrc/Cart.php:16 in Cart.average",
    "where the shop has its seat",
    "'USD'",
    "'EUR'",
    "it is never empty with dataset \"a gift\"\nFailed asserting that 0 is greater than 0",
];
const GO: &[&str] = &[
    "Total = 3, want 4",
    "cart/cart_test.go:7 in TestTotal",
    "## TestDiscount/member\nno discount:\ngot  10\nwant 9",
    "## TestFirstOfNothing\npanic: runtime error: index out of range",
    "cart/cart.go:11 in First",
];
const CARGO: &[&str] = &[
    "## adds_up\nassertion `left == right` failed\nleft: 3\nright: 4\ntests/cart.rs:4 in adds_up",
    "## first_of_nothing\nindex out of bounds",
    "src/lib.rs:14 in first",
    "## reads_a_price\nError: ParseIntError",
    "## refuses_nothing\nnote: test did not panic",
];
const CLIPPY: &[&str] =
    &["unneeded `return`", "src/lib.rs:10 in total", "writing `&Vec`", "src/lib.rs:13 in first"];

/// The names, assertions and symbols that an answer must have, taken from the projects' sources.
fn wanted(name: &str) -> &'static [&'static str] {
    match name.split_once('-').unwrap() {
        ("pytest", "broken") => {
            &["SyntaxError: invalid syntax", "test_broken.py:2", "cannot import name 'Basket'"]
        }
        ("pytest", "passing") => &["120 passed"],
        ("pytest", _) => PYTEST,
        ("vitest" | "jest", "broken") => {
            &["broken.test.js:", "Unexpected token", "const price = ;"]
        }
        ("vitest" | "jest", "passing") => &["200 passed"],
        ("vitest", "unhandled") => &["nobody waits for this", "late.test.js:4"],
        ("vitest" | "jest", _) => JAVASCRIPT,
        ("phpunit" | "pest", "broken") => {
            &["syntax error, unexpected token", "broken/BrokenTest.php:"]
        }
        ("phpunit", "passing") => &["120 tests"],
        ("phpunit", _) => PHPUNIT,
        ("pest", "passing") => &["120 passed"],
        ("pest", _) => PEST,
        ("tsc" | "eslint", "passing") => &[],
        ("tsc", "broken") => &["TS1109", "broken.ts:2 in unfinished"],
        ("tsc", _) => &[
            "TS2322",
            "checkout.ts:5 in Checkout.receipt",
            "TS2345",
            "checkout.ts:9 in Checkout.pay",
        ],
        ("eslint", "broken") => &["Parsing error", "broken.js:2 in unfinished"],
        ("eslint", _) => &["no-unused-vars: 'fee'", "checkout.js:2 in pay"],
        ("go", "passing") => &["0 failed, 1 passed"],
        ("go", "broken") => {
            &["undefined: missing", "broken/broken_test.go:7 in TestUnfinished", "[build failed]"]
        }
        ("go", "crash") => {
            &["the database is gone", "test timed out", "hangs/hangs_test.go:9 in TestWait"]
        }
        ("go", _) => GO,
        ("cargo", "passing") => &["160 passed"],
        ("cargo", "build-passing") => &["Finished"],
        ("cargo", "crash") => &["## counts_for_ever", "overflowed its stack", "SIGABRT"],
        ("cargo", "clippy-passing" | "clippy-failing") => CLIPPY,
        ("cargo", "failing" | "large" | "backtrace" | "nocapture") => CARGO,
        ("cargo", _) => &[
            "expected `String`, found `u32`",
            "src/broken.rs:2 in receipt",
            "src/broken.rs:6 in pay",
        ],
        _ => panic!("nothing is known of {name}"),
    }
}

#[test]
fn every_name_and_assertion_is_kept_also_behind_a_script() {
    let mut answers = String::new();
    for name in Recording::all() {
        let recording = Recording::open(&name).padded();
        let answer = steady(&recording.answer());
        let verdict = if recording.status == 0 { "ok: exit 0" } else { "FAILED: exit " };
        assert!(answer.starts_with(verdict), "{name}:\n{answer}");
        for text in wanted(&name) {
            assert!(answer.contains(text), "{name} lacks {text:?}:\n{answer}");
        }
        assert_eq!(steady(&recording.play("npm test", &[])), answer, "{name}");
        if !wanted(&name).is_empty() {
            answers += &format!(
                "=== {name}\n{}",
                answer.replace(recording.repo.root().to_str().unwrap(), "/project")
            );
        }
    }
    expect_file![fixtures().join("answers.txt")].assert_eq(&answers);
}

#[test]
fn four_fifths_of_a_long_output_go() {
    let (tokenizer, colours) =
        (tiktoken_rs::cl100k_base_singleton(), regex::Regex::new("\x1b\\[[\\d;]*m").unwrap());
    let mut runners = std::collections::BTreeSet::new();
    for name in Recording::all() {
        let recording = Recording::open(&name);
        if recording.output.len() > 5000 {
            let before = tokenizer.count_ordinary(&colours.replace_all(&recording.output, ""));
            let answer = recording.answer();
            let after = tokenizer.count_ordinary(&answer);
            println!("{name}: {before} tokens become {after}");
            // These hold little but their failures, and are long only by the padding of 240 columns.
            let part =
                if ["pest-failing", "pest-compact"].contains(&name.as_str()) { 3 } else { 5 };
            assert!(after * part <= before, "{name}: {before} tokens become {after}:\n{answer}");
            assert!(wanted(&name).iter().all(|text| answer.contains(text)), "{name}:\n{answer}");
            runners.insert(recording.program);
        }
    }
    assert_eq!(runners.len(), 9);
}

#[test]
fn short_output_comes_back_as_it_is_with_its_symbols() {
    let recording = Recording::open("go-failing");
    let symbols = "## Symbols\ncart/cart_test.go:7 in TestTotal\ncart/cart_test.go:15 in TestDiscount\n\
                   cart/cart.go:11 in First\ncart/cart_test.go:22 in TestFirstOfNothing\n";
    assert_eq!(
        steady(&recording.answer()),
        format!("FAILED: exit 1, 3 failures\n{}{symbols}", recording.output)
    );
    assert_eq!(steady(&Recording::open("tsc-passing").answer()), "ok: exit 0\n");
}

#[test]
fn the_log_is_whole_and_private() {
    let recording = Recording::open("vitest-large");
    let log = log_of(&recording.answer());
    assert_eq!(fs::read_to_string(&log).unwrap(), recording.output);
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&log.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn only_the_latest_logs_are_kept() {
    let repo = with_runner("seq 1000");
    (0..60).for_each(|number| repo.write(&format!("../codegraph-run-{number:06}.log"), ""));
    repo.write("../codegraph-run-before-the-fix.log", "saved by the user");
    fs::File::open(repo.path("../codegraph-run-before-the-fix.log"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    let log = log_of(&run(&repo, &[], &["pytest"]).success());
    let logs = repo
        .paths_in("..")
        .into_iter()
        .filter(|path| path.extension().is_some_and(|found| found == "log"));
    assert_eq!(logs.filter(|path| !path.ends_with("savings.log")).count(), 51);
    assert!(log.exists() && repo.path("../codegraph-run-before-the-fix.log").exists());
}

#[test]
fn the_forms_of_a_terminal_and_of_windows_read_alike() {
    for name in [
        "pytest-failing",
        "jest-failing",
        "go-crash",
        "cargo-backtrace",
        "phpunit-failing",
        "tsc-failing",
    ] {
        let mut recording = Recording::open(name).padded();
        let plain = steady(&recording.answer());
        recording.output =
            recording.output.lines().map(|line| format!("9%\r\x1b[2K{line}\x1b[0m\r\n")).collect();
        assert_eq!(steady(&recording.answer()), plain);
    }
}

#[test]
fn the_exit_status_decides_and_the_output_can_only_take_a_pass_away() {
    let passing = Recording { status: 3, ..Recording::open("pytest-passing") }.answer();
    assert!(passing.starts_with("FAILED: exit 3") && passing.contains("120 passed"), "{passing}");
    let failing = Recording { status: 0, ..Recording::open("pytest-failing") }.answer();
    assert!(
        failing.starts_with("unclear: exit 0") && failing.contains("assert 3 == 4"),
        "{failing}"
    );
    let killed = run(&with_runner("echo '1 passed in 0.1s'; kill -9 $$"), &[], &["pytest"]);
    assert!(
        killed.code == Some(137) && killed.stdout.starts_with("FAILED: ended by signal 9"),
        "{killed:?}"
    );
}

#[test]
fn no_recorded_failure_is_ok_when_a_pipe_loses_the_exit_status() {
    for name in Recording::all() {
        let recording = Recording::open(&name);
        let wanted = if recording.status == 0 { "ok: " } else { "unclear: " };
        let answer = Recording { status: 0, ..recording }.play("npm test", &[]);
        assert!(answer.starts_with(wanted), "{name}: {answer}");
    }
}

/// What `run` says of a script of `package.json`.
fn through_npm(repo: &Repo, script: &str) -> String {
    repo.write("package.json", serde_json::json!({"scripts": {"test": script}}).to_string());
    steady(
        &Outcome::of(
            binary(repo)
                .env("npm_config_update_notifier", "false")
                .args(["run", "--", "npm", "test"]),
        )
        .success(),
    )
}

#[test]
fn real_runners_behind_a_pipe_are_ok_only_if_their_tests_pass() {
    let repo = Repo::empty();
    for (sum, wanted) in [(3, "ok: exit 0"), (4, "unclear: exit 0")] {
        let javascript = format!(
            "const {{ describe, it }} = require('node:test');\nconst assert = require('node:assert');\n\
             describe('cart', () => {{\n  it('reports 2 errors', () => {{}});\n  \
             it('adds up', () => assert.strictEqual(1 + 2, {sum}));\n}});\n"
        );
        let python = format!(
            "import unittest\nclass Cart(unittest.TestCase):\n    def test_sum(self): assert 3 == {sum}\n"
        );
        repo.write("cart.test.js", javascript);
        repo.write("test_cart.py", python);
        for runner in [
            "node --test",
            "node --test --test-reporter=spec",
            "node --test --test-reporter=junit",
            "python3 -B -m unittest",
        ] {
            let answer = through_npm(&repo, &format!("{runner} 2>&1 | tee log"));
            assert!(answer.starts_with(wanted), "{runner}: {answer}");
        }
    }

    let answer = through_npm(&repo, "seq 1000; node --test --test-reporter=tap | tee log");
    assert!(answer.starts_with("unclear: exit 0, 1 failure\n"), "{answer}");
    assert!(
        ["## adds up\n", "3 !== 4", "cart.test.js:5"].iter().all(|part| answer.contains(part)),
        "{answer}"
    );
}

#[test]
fn a_total_of_failures_is_shown_wherever_in_the_output_it_stands() {
    let repo = with_runner("seq 1000; echo '  2 failing'; seq 1000");
    let answer = steady(&run(&repo, &[], &["pytest"]).success());
    assert!(answer.starts_with("unclear: exit 0\n2 failing\n"), "{answer}");
    assert!(run(&repo, &["--json"], &["pytest"]).success().contains(r#""passed":false"#));
}

#[test]
fn other_output_gives_its_head_and_tail() {
    let repo = with_runner(
        "seq 3000; echo 'on stderr' >/dev/stderr; printf 'caf\\351 \\007 unfinished'; exit 7",
    );
    let numbers = |range: std::ops::RangeInclusive<u32>| {
        range.map(|number| format!("{number}\n")).collect::<String>()
    };
    let (head, tail) =
        (numbers(1..=15), numbers(2958..=3000) + "on stderr\ncaf\u{fffd} \\u{7} unfinished\n");
    let answer = steady(&run(&repo, &[], &["pytest"]).stdout);
    assert_eq!(answer, format!("FAILED: exit 7\n{head}[2942 more lines in the log]\n{tail}"));
}

#[test]
fn a_flood_of_failures_is_counted_and_cut_to_the_budget() {
    let repo = with_runner("");
    install(
        &repo,
        "../bin/tsc",
        "seq 40000 | sed 's/.*/a.ts(&,1): error TS2304: Cannot find name n&./'; exit 2",
    );
    let answer = run(&repo, &["--budget", "300"], &["tsc"]).stdout;
    let listed = answer.matches("## TS2304").count();
    assert!(
        answer.contains("40000 failures")
            && answer.ends_with(&format!("{} failures; read the log\n", 40000 - listed))
    );
    assert!(
        listed > 3 && tiktoken_rs::cl100k_base_singleton().count_ordinary(&answer) <= 300,
        "{answer}"
    );
}

#[test]
fn the_many_tests_of_one_cause_do_not_crowd_out_another() {
    let many: String = (0..900)
        .map(|number| format!("___ test_{number} ___\nE   OSError: no database\n"))
        .collect();
    let output = format!("=== FAILURES ===\n{many}___ test_total ___\nE   assert 3 == 4\n");
    let answer =
        Recording { repo: Repo::empty(), program: "pytest".to_owned(), status: 1, output }.answer();
    assert!(answer.contains("no database\n## test_total\nassert 3 == 4\ncut: "), "{answer}");
}

#[test]
fn secrets_are_masked() {
    let mut random = fastrand::Rng::with_seed(1);
    let secret: String = (0..64).map(|_| random.alphanumeric()).collect();
    let key = format!(
        "{}\n{secret}\n-----END PRIVATE KEY-----\n",
        concat!("-----BEGIN ", "PRIVATE KEY-----")
    );
    let failure =
        format!("=== FAILURES ===\n___ test_a[ghp_{secret}] ___\nE   assert 'ghp_{secret}' == 1\n");
    for (text, padding) in [(&key, 0), (&key, 200), (&failure, 0), (&failure, 200)] {
        let output = "loading\n".repeat(padding) + text;
        let recording =
            Recording { repo: Repo::empty(), program: String::new(), status: 1, output };
        for options in [&[][..], &["--json"]] {
            let answer = recording.play("pytest", options);
            assert!(
                !answer.contains(&secret[..12]) && answer.contains("[secret masked]"),
                "{answer}"
            );
        }
    }
}

#[test]
fn the_log_holds_no_secret() {
    let repo = with_runner(
        r"seq 1000; printf '\033[1mDB_PASSWORD\033[0m=plumtreeladder\napi_key:\n  q7Lm2vXp9RtKz4Wn8Bc3\nend'",
    );
    let log = fs::read_to_string(log_of(&run(&repo, &[], &["pytest"]).success())).unwrap();
    assert!(log.ends_with("1000\nDB_PASSWORD=<masked>\napi_key:\n  <masked>\nend"), "{log}");
}

#[test]
fn a_long_comparison_keeps_both_of_its_sides() {
    let output = format!(
        "=== FAILURES ===\n___ test_a ___\nE   assert 'first{}' == 'last'\n",
        " é".repeat(900)
    );
    let answer =
        Recording { repo: Repo::empty(), program: "pytest".to_owned(), status: 1, output }.answer();
    assert!(
        answer.contains("assert 'first")
            && answer.ends_with("== 'last'  [clipped]\n")
            && answer.len() < 600
    );
}

#[test]
fn a_scope_withholds_the_source_that_runners_quote() {
    for (name, test, file, quoted, kept) in [
        ("pytest-failing", "test_cart.py", "cart.py", "len(self.prices)", "ZeroDivisionError"),
        ("jest-failing", "cart.test.js", "cart.js", "items[0].price", "Cannot read properties"),
        ("vitest-failing", "cart.test.js", "cart.js", "items[0].price", "Cannot read properties"),
        ("cargo-clippy-failing", "tests/*", "src/lib.rs", "prices", "unneeded `return`"),
        ("tsc-pretty", "cart.ts", "checkout.ts", "total(", "TS2322"),
        ("go-failing", "cart/cart_test.go", "cart/cart.go", "prices[0]", "index out of range"),
    ] {
        for recording in [Recording::open(name), Recording::open(name).padded()] {
            let is_named = regex::Regex::new(&format!(r"\b{}", regex::escape(file))).unwrap();
            for list in ["signatures", "visible", "unlisted"] {
                let lists = if list == "unlisted" {
                    String::new()
                } else {
                    format!("{list}: ['{file}']\n")
                };
                recording.repo.write(
                    ".consurg.yaml",
                    format!("version: 1\nworking_set: ['{test}']\n{lists}"),
                );
                for answer in [recording.answer(), recording.play(&recording.program, &["--json"])]
                {
                    assert!(
                        !answer.contains(quoted) && answer.contains(kept),
                        "{name}, {list}:\n{answer}"
                    );
                    assert_eq!(
                        is_named.is_match(&answer),
                        list != "unlisted",
                        "{name}, {list}:\n{answer}"
                    );
                }
            }
        }
    }
}

#[test]
fn json_has_the_failures_as_data() {
    let recording = Recording::open("pytest-failing");
    let json: serde_json::Value =
        serde_json::from_str(&recording.play("pytest", &["--json"])).unwrap();
    assert_eq!(
        (&json["passed"], &json["exit_status"], &json["failure_count"]),
        (&false.into(), &1.into(), &4.into())
    );
    let places = serde_json::json!([
        { "path": "cart.py", "line": 9, "symbol": "Cart.average" },
        { "path": "test_cart.py", "line": 17, "symbol": "test_average_of_nothing" },
    ]);
    assert_eq!(json["failures"][2]["places"], places);
}

#[test]
fn cargo_itself_runs_from_a_subdirectory() {
    let repo = project("cargo");
    fs::rename(repo.path("Cargo.toml.in"), repo.path("Cargo.toml")).unwrap();
    let toolchain = Path::new(env!("CARGO")).parent().unwrap().display();
    install(&repo, "../bin/cargo", &format!("PATH='{toolchain}':$PATH exec cargo \"$@\""));
    let mut command = binary(&repo);
    command.env("CARGO_TARGET_DIR", repo.path("../target")).env("RUST_BACKTRACE", "1");
    let outcome =
        Outcome::of(command.args(["-C", "tests", "run", "--", "cargo", "test", "--test", "cart"]));
    assert!(
        outcome.code == Some(101) && CARGO.iter().all(|text| outcome.stdout.contains(text)),
        "{outcome:#?}"
    );
}
