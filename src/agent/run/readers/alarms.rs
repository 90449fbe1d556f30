//! Lines by which any runner says that tests failed. A pipe or a script may have lost its exit status.
//!
//! The patterns ask for the shape of a total or a verdict, since the name of a test that passed may say anything.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Reader;
use crate::agent::run::findings::Findings;

const VERDICTS: &[&str] = &[
    // TAP, and the totals of node and tape.
    r"not ok( \d+| -|$)|Bail out!|(#|ℹ) (fail|cancelled) +[1-9]\d*$",
    // unittest, go, jest, prove, automake, cargo and nextest, Catch2, GoogleTest, Deno and Bun.
    r"FAILED( \(|$| \||:| \S+::)|(--- )?FAIL(:|\t| +\S|$)|Result: FAIL|# (FAIL|ERROR): +[1-9]|\[ +FAILED +\]|\(fail\) ",
    r"test result: FAILED|test \S+ \.\.\. FAILED|\S+::\S+ (FAILED|ERROR)\b|ERROR \S+\.py\b|\S.* > .* FAILED$",
    // PHPUnit, Maven, Gradle, dotnet, Xcode, CTest, Dart, sbt, Playwright, and programs that call others.
    r"(FAILURES|ERRORS)!|(\[\w+\] )?BUILD FAIL(ED|URE)|Failed! |Test Run Failed|\*\* TEST FAILED|Test (Case|Suite) '.*' failed",
    r"The following tests FAILED|(.*: )?Some tests failed|(\[\w+\] )?(Failed tests:|\*\*\* \d+ TESTS? FAILED)|✘ ",
    r"npm (ERR!|error) (Test failed|Lifecycle script)|ELIFECYCLE|g?make(\[\d+\])?: \*\*\* .*Error \d",
    // Reports for programs.
    r#"<testsuites? .*(failures|errors)="[1-9]|<failure[ >]|.*"Action":"fail"|.*"numFailedTest(s|Suites)": ?[1-9]"#,
    r#""failures": [1-9]|\{.*"failure_count":[1-9]|\{.*"event": ?"failed"|##teamcity\[testFailed"#,
];

/// What may stand before a verdict: the prefix of a workspace's package, of a container or of a clock.
const MARGIN: &str = r"([\w@/.:-]+( test)?: |[\w.-]+ +\| |\[[\w:. -]+\] )?\s*";

/// A line of totals has hardly any words but these.
const WORDS_OF_TOTALS: &str = "all and assertion assertions broken cancelled case cases check checks completed deselected did \
    disabled doctest doctests duration elapsed error errored errors example examples excluded executed expect expected \
    fail failed failing failure failures features file files filtered finished flaky found ignored in incomplete info \
    m measured ms not occurred of ok out outside pass passed passing pending properties ran rerun result results risky \
    run runs s scenario scenarios sec seconds skip skipped skips snapshots spec specs step steps subtests succeeded \
    success successes suite suites summary test tests time todo total undefined unexpected warning warnings with xfailed \
    xpassed";

static VERDICT: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^\s*{MARGIN}({})", VERDICTS.join("|"))));
static PREFIX: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{MARGIN}")));

/// `2 failed`, `1 test failed`, `Failures: 3`
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let failed = "(fail(ed|ing|ures?)?|errors?|errored)";
    pattern(&format!(
        r"(?i)(^|[^\w.])[1-9]\d* ((tests?|specs?|of \d+( tests?)?) )?{failed}\b|\b{failed} ?[:=] *[1-9]"
    ))
});

fn pattern(text: &str) -> Regex {
    RegexBuilder::new(text).unicode(false).build().expect("the pattern is valid")
}

#[derive(Default)]
pub struct Alarms {
    /// Whether the line before said, in JUnit's XML, that this test is expected to fail.
    is_excused: bool,
}

impl Reader for Alarms {
    fn read(&mut self, line: &str, findings: &mut Findings) {
        let line = line.trim_end();
        let was_excused =
            std::mem::replace(&mut self.is_excused, line.contains("<skipped type=\"todo\""));
        if !was_excused && is_alarm(line) {
            findings.raise_alarm(line);
        }
    }

    fn finish(&mut self, _: &mut Findings) {}
}

fn is_alarm(line: &str) -> bool {
    if VERDICT.is_match(line.as_bytes()) {
        return !is_expected(line);
    }
    COUNT.is_match(line.as_bytes()) && is_total(line) && !line.contains("expected fail")
}

/// Whether TAP's directive says that the failure does not count.
pub(super) fn is_expected(line: &str) -> bool {
    pattern!(r"(?i-u)\s# *(todo|skip)").is_match(line)
}

fn is_total(line: &str) -> bool {
    // The runner may have put its own name or a duration's unit there, but a test's name has more words of its own.
    let is_passed_test =
        line.trim_start().starts_with(['✓', '✔', '√']) || line.trim_start().starts_with("ok ");
    let start = PREFIX.find(line.as_bytes()).map_or(0, |prefix| prefix.end());
    let words =
        line[start..].split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let (known, others): (Vec<_>, Vec<_>) = words
        .partition(|word| WORDS_OF_TOTALS.split(' ').any(|known| known.eq_ignore_ascii_case(word)));
    !is_passed_test && others.len() * 3 <= known.len()
}

#[cfg(test)]
mod tests {
    use super::is_alarm;

    #[test]
    fn totals_and_verdicts_of_many_runners_are_alarms() {
        for line in [
            "not ok 3 - adds up",
            "# fail 1",
            "ℹ fail 2",
            "  1 failing",
            " 3 fail",
            "FAILED (failures=1)",
            "FAILED | 2 passed | 1 failed (12ms)",
            "=========== 1 failed, 2 passed in 0.12s ===========",
            "1 passed, 1 error in 0.02s",
            "Tests:       1 failed, 4 passed, 5 total",
            "      Tests  1 failed | 4 passed (5)",
            "shop:test: Tests:       1 failed, 4 passed, 5 total",
            "web-1  | 12 examples, 1 failure",
            "5 runs, 9 assertions, 0 failures, 2 errors, 0 skips",
            "3 specs, 1 failure",
            "2 scenarios (1 failed, 1 passed)",
            "[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0",
            "3 tests completed, 1 failed",
            "CartTest > addsUp() FAILED",
            "Failed!  - Failed:     1, Passed:     7, Skipped:     0, Total:     8",
            "Executed 4 tests, with 1 failure (0 unexpected) in 0.1 (0.1) seconds",
            "67% tests passed, 1 tests failed out of 3",
            "[  FAILED  ] Cart.AddsUp",
            "test cases: 2 | 1 passed | 1 failed",
            "FAIL\texample.test/cart\t0.002s",
            "test result: FAILED. 1 passed; 1 failed; 0 ignored",
            "     Summary [   0.010s] 2 tests run: 1 passed, 1 failed, 0 skipped",
            "00:02 +3 -1: Some tests failed.",
            "Result: FAIL",
            r#"<testsuite name="cart" tests="2" failures="1">"#,
            r#"{"Time":"now","Action":"fail","Package":"cart"}"#,
        ] {
            assert!(is_alarm(line), "{line}");
        }
    }

    #[test]
    fn passes_that_speak_of_failure_are_none() {
        for line in [
            "not ok 2 - rounds # TODO",
            "# fail 0",
            "ok 4 - reports 2 errors",
            "  ✓ counts 3 failed tests (2 ms)",
            "# Subtest: retries after 2 failures",
            "test result: ok. 12 passed; 0 failed; 0 ignored",
            "=== 3 passed, 1 xfailed in 0.1s ===",
            "OK (skipped=1, expected failures=2)",
            "Tests run: 4, Failures: 0, Errors: 0, Skipped: 0",
            "100% tests passed, 0 tests failed out of 3",
            "✖ 2 problems (0 errors, 2 warnings)",
            "tests/test_cart.py::test_failed_payment PASSED",
            "WARN attempt 1 failed, trying the mirror",
            r#"<testsuite name="cart" tests="2" failures="0">"#,
        ] {
            assert!(!is_alarm(line), "{line}");
        }
    }
}
