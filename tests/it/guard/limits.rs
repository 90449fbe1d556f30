//! A call that is too large to judge is denied under a scope, and passes without one.

use super::*;

#[test]
fn a_payload_over_the_limit_is_not_read() {
    let write = |repo: &Repo, mebibytes: usize| {
        call(
            repo,
            "Write",
            json!({ "file_path": "src/new.py", "content": "x".repeat(mebibytes << 20) }),
        )
    };
    let (scoped, free) = (scoped_shop(), shop());
    assert_passes(&scoped, write(&scoped, 15));
    assert_denied(&scoped, write(&scoped, 17), "over the limit of 16 MiB");
    let outcome = feed(&mut guard(&free, &["claude"]), write(&free, 17));
    assert!(outcome.stderr.contains("over the limit of 16 MiB"), "{outcome:?}");
    assert_eq!(outcome.success(), "");
}

#[test]
fn a_script_that_is_too_large_is_not_followed() {
    let (scoped, free) = (scoped_shop(), shop());
    let heredoc = |lines: usize| {
        format!("cat > src/new.py <<'END'\n{}END", "total = price * count\n".repeat(lines))
    };
    assert_passes(&scoped, bash(&scoped, &heredoc(20_000)));
    for script in [
        heredoc(50_000),
        format!("echo {}", "{a,b}".repeat(20_000)),
        format!("cat {{{}vault/{{keys,x}}.py}}", "x,".repeat(2000)),
        format!("echo > src/{}b.py", "a/".repeat(50_000)),
    ] {
        assert_denied(&scoped, bash(&scoped, &script), "too long");
        assert_passes(&free, bash(&free, &script));
    }
}
