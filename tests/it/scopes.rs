//! Scopes: the `scope` command, and what a scope leaves of every other answer.

mod answers;

use std::fs;

use expect_test::expect;

use crate::repo::{BINARY, Outcome, Repo};

const FILE: &str = ".consurg.yaml";

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// `main` calls `pay`, which calls `rate`, which calls `table`.
fn project() -> Repo {
    Repo::with(&[
        ("app/main.py", "from shop.pay import pay\n\ndef main():\n    pay()\n"),
        (
            "shop/pay.py",
            "from lib.tax import rate\nfrom lib.mail import send\n\ndef pay():\n    rate()\n\ndef notify():\n    send()\n",
        ),
        ("lib/tax.py", "from lib.tables import table\n\ndef rate():\n    return table()\n"),
        ("lib/tables.py", "def table():\n    return 7\n"),
        ("lib/mail.py", "def send():\n    pass\n"),
        ("docs/a b.md", "# A\n"),
        ("docs/b.md", "# B\n"),
    ])
}

fn listed() -> Repo {
    let repo = project();
    let text = "version: 1\nscope: pay\nreason: Fix rounding\nworking_set: [shop]\nreference: ['*.md']\n\
                signatures: [lib/tax.py]\nvisible: [lib/mail.py]\n";
    repo.write(FILE, text);
    repo
}

/// Each command with all that it prints.
fn session(repo: &Repo, commands: &[&str]) -> String {
    let entry = |command: &&str| {
        let Outcome { code, stdout, stderr } = repo.run(&words(command));
        let status =
            code.filter(|&code| code != 0).map_or(String::new(), |code| format!("exit {code}\n"));
        format!("$ {command}\n{stdout}{stderr}{status}")
            .replace(repo.root().to_str().unwrap(), "ROOT")
            .replace("ROOT\\", "ROOT/")
    };
    commands.iter().map(entry).collect()
}

#[test]
fn a_scope_is_started_edited_and_switched() {
    let repo = project();
    let commands = [
        "scope",
        "scope on",
        "scope init pay",
        "scope init",
        "scope add shop lib/tax.py",
        "scope add --tier signatures lib/tax.py shop/pay.py",
        "-C docs scope add --tier read-only *.md ../new.py",
        "scope add ../elsewhere",
        "scope remove new.py nothing",
        "scope remove new.py shop/pay.py",
        "scope off",
        "scope status --apply",
        "scope why",
    ];
    expect![[r#"
        $ scope
        no scope: every file may be read and written
        $ scope on
        error: there is no scope here
        hint: `scope init`, `scope add` or `scope trace --apply` starts one
        exit 1
        $ scope init pay
        scope `pay` is on; patterns: 0 read-write, 0 read-only, 0 signatures, 0 existence; the rest is blocked
        $ scope init
        error: ROOT/.consurg.yaml exists
        hint: `scope add` extends it; delete it to start anew
        exit 2
        $ scope add shop lib/tax.py
        scope `pay` is on; patterns: 2 read-write, 0 read-only, 0 signatures, 0 existence; the rest is blocked
        $ scope add --tier signatures lib/tax.py shop/pay.py
        scope `pay` is on; patterns: 1 read-write, 0 read-only, 2 signatures, 0 existence; the rest is blocked
        warning: shop/pay.py stays read-write, since the highest tier wins; see `scope why`
        $ -C docs scope add --tier read-only *.md ../new.py
        scope `pay` is on; patterns: 1 read-write, 2 read-only, 2 signatures, 0 existence; the rest is blocked
        warning: new.py does not exist yet
        warning: the scope has at least doubled, from 2 to 5 patterns; the task may need to be split
        $ scope add ../elsewhere
        error: ../elsewhere is outside ROOT
        hint: a scope lists only what lies in its own directory
        exit 2
        $ scope remove new.py nothing
        error: the scope has no pattern `nothing`, so nothing was removed
        hint: `scope why` names the pattern that matches a path
        exit 1
        $ scope remove new.py shop/pay.py
        scope `pay` is on; patterns: 1 read-write, 1 read-only, 1 signatures, 0 existence; the rest is blocked
        $ scope off
        scope `pay` is off; patterns: 1 read-write, 1 read-only, 1 signatures, 0 existence; the rest is blocked
        $ scope status --apply
        error: --apply is only for `scope trace` and `scope diff`
        exit 2
        $ scope why
        error: these arguments do not fit `scope why`
        hint: write `scope why PATH…`
        exit 2
        version: 1
        scope: pay
        active: false
        working_set:
          - shop
        reference:
          - docs/*.md
        signatures:
          - lib/tax.py
        visible: []
        metadata: {"original_count": 2}
    "#]]
    .assert_eq(&(session(&repo, &commands) + &fs::read_to_string(repo.path(FILE)).unwrap()));
}

#[test]
fn a_scope_explains_itself() {
    let commands = [
        "scope status",
        "scope map",
        "scope why shop/new.py app/main.py ../x",
        "scope narrow shop/pay.py docs",
        "scope narrow app",
    ];
    expect![[r#"
        $ scope status
        scope `pay` is on; patterns: 1 read-write, 1 read-only, 1 signatures, 1 existence; the rest is blocked
        reason: Fix rounding
        ## read-write
        shop
        ## read-only
        *.md
        ## signatures
        lib/tax.py
        ## existence
        lib/mail.py
        $ scope map
        scope `pay` is on; files: 1 read-write, 2 read-only, 1 signatures, 1 existence, 3 blocked
        ## read-write
        shop/pay.py
        ## read-only
        docs/
        ## signatures
        lib/tax.py
        ## existence
        lib/mail.py
        $ scope why shop/new.py app/main.py ../x
        shop/new.py: read-write, since `shop` in working_set matches it
        app/main.py: blocked, since no pattern matches it
        ../x: blocked, since it lies outside the directory of the scope
        exit 1
        $ scope narrow shop/pay.py docs
        version: 1
        scope: pay/child
        active: true
        reason: "Fix rounding"
        working_set:
          - shop/pay.py
        reference:
          - "docs/a b.md"
          - docs/b.md
        signatures: []
        visible: []
        $ scope narrow app
        error: app is outside the scope `pay`
        hint: a narrower scope can hold only what this one allows
        exit 2
    "#]]
    .assert_eq(&session(&listed(), &commands));
}

#[test]
fn a_scope_is_exported_for_other_tools() {
    let commands = [
        "scope export claude",
        "scope export cursor",
        "scope export aider",
        "scope export generic",
        "scope export vim",
    ];
    expect![[r#"
        $ scope export claude
        # Scope: pay

        Fix rounding

        ## Read and change

        - `shop`

        ## Read, but do not change

        - `*.md`

        ## Use only the signatures

        - `lib/tax.py`

        ## Do not open

        - `lib/mail.py`

        Leave every other file alone. Ask the user if the task needs more.
        $ scope export cursor
        # Scope: pay
        # Fix rounding
        allow: shop
        read-only: *.md
        signature: lib/tax.py
        visible: lib/mail.py
        # Leave every other file alone. Ask the user if the task needs more.
        $ scope export aider
        --file shop/pay.py --read 'docs/a b.md' --read docs/b.md
        $ scope export generic
        [SCOPE: pay]
        Fix rounding
        Tier 4 - READ-WRITE:
          shop
        Tier 3 - READ-ONLY:
          *.md
        Tier 2 - SIGNATURES:
          lib/tax.py
        Tier 1 - EXISTENCE:
          lib/mail.py
        Leave every other file alone. Ask the user if the task needs more.
        $ scope export vim
        error: there is no format `vim`
        hint: the formats are claude, cursor, aider and generic
        exit 2
    "#]]
    .assert_eq(&session(&listed(), &commands));
}

#[test]
fn scopes_conflict_where_both_may_write() {
    let repo = project();
    for (file, pattern) in
        [("a.yaml", "lib/t*.py"), ("b/.consurg.yaml", "lib/*x.py"), ("c.yaml", "lib/*.ts")]
    {
        repo.write(file, format!("working_set: ['{pattern}']\nreference: [shop]"));
    }
    expect![[r#"
        $ scope conflicts a.yaml b c.yaml
        1 write conflict among 3 scopes
        `lib/t*.py` of a.yaml and `lib/*x.py` of b both match lib/tx.py
        exit 1
        $ scope conflicts a.yaml c.yaml
        0 write conflicts among 2 scopes
    "#]]
    .assert_eq(&session(
        &repo,
        &["scope conflicts a.yaml b c.yaml", "scope conflicts a.yaml c.yaml"],
    ));
}

#[test]
fn a_scope_is_traced_through_the_graph() {
    let repo = project();
    let mut text = session(
        &repo,
        &["scope trace pay", "scope trace shop/pay.py --depth 1", "scope trace pax"],
    );
    assert!(!repo.path(FILE).exists());
    repo.write(FILE, "# mine\nworking_set:\n  - shop/pay.py # the bug\n  - docs\n");
    text += &session(&repo, &["scope trace pay", "scope trace tabel", "scope trace pay --apply"]);
    expect![[r#"
        $ scope trace pay
        proposed (--apply saves it); files: 1 read-write, 2 read-only, 1 signatures
        ## read-write
        shop/pay.py
        ## read-only
        app/main.py
        lib/tax.py
        ## signatures
        lib/tables.py
        $ scope trace shop/pay.py --depth 1
        proposed (--apply saves it); files: 1 read-write, 3 read-only, 0 signatures
        ## read-write
        shop/pay.py
        ## read-only
        app/main.py
        lib/mail.py
        lib/tax.py
        $ scope trace pax
        error: no symbol matches `pax`
        hint: did you mean pay?
        exit 1
        $ scope trace pay
        proposed (--apply saves it); files: 1 read-write, 2 read-only, 1 signatures
        warning: the scope that is on blocks 3 files; after `scope off` all are named
        ## read-write
        shop/pay.py
        $ scope trace tabel
        error: no symbol matches `tabel`
        hint: after `scope off`, the candidates are listed
        exit 1
        $ scope trace pay --apply
        saved; scope `root` is on; files: 1 read-write, 2 read-only, 1 signatures
        ## read-write
        shop/pay.py
        ## read-only
        app/main.py
        lib/tax.py
        ## signatures
        lib/tables.py
        # mine
        working_set:
          - shop/pay.py # the bug
        reference:
          - app/main.py
          - lib/tax.py
        signatures:
          - lib/tables.py
        metadata: {"original_count": 4}
    "#]]
    .assert_eq(&(text + &fs::read_to_string(repo.path(FILE)).unwrap()));
}

#[test]
fn a_branch_gives_a_scope_with_its_uncommitted_work() {
    let repo = project();
    repo.git(&["checkout", "-qb", "task"]);
    let unchanged = session(&repo, &["scope diff"]);
    repo.write(
        "lib/tax.py",
        "from lib.tables import table\n\ndef rate():\n    return table() + 1\n",
    );
    repo.commit();
    repo.write("docs/b.md", "# Changed\n");
    repo.write("app/[id].py", "");
    expect![[r#"
        $ scope diff
        error: nothing has changed since the merge base
        hint: name another base, or use `scope trace`
        exit 1
        $ scope diff --apply
        saved; scope `root` is on; files: 3 read-write, 2 read-only, 0 signatures
        ## read-write
        app/[id].py
        docs/b.md
        lib/tax.py
        ## read-only
        lib/tables.py
        shop/pay.py
        $ scope why app/[id].py app/i.py
        app/[id].py: read-write, since `app/[[]id].py` in working_set matches it
        app/i.py: blocked, since no pattern matches it
        exit 1
    "#]]
    .assert_eq(
        &(unchanged + &session(&repo, &["scope diff --apply", "scope why app/[id].py app/i.py"])),
    );
}

#[test]
fn edits_at_the_same_time_lose_nothing() {
    let repo = project();
    let add = |n| repo.command(BINARY).args(["scope", "add", &format!("f{n}")]).output().unwrap();
    std::thread::scope(|threads| (0..8).for_each(|n| drop(threads.spawn(move || add(n)))));
    assert!(repo.ok(&["scope"]).contains("8 read-write"));
}

#[test]
fn a_scope_that_is_off_is_enforced_only_by_the_environment() {
    let repo = project();
    repo.write(FILE, "active: false\nworking_set: [shop]\n");
    let forced = |command: &str| {
        Outcome::of(repo.command(BINARY).env("CODEGRAPH_SCOPE", "on").args(words(command)))
    };
    assert!(repo.ok(&["show", "table"]).contains("return 7"));
    assert_eq!(forced("show table").code, Some(1));
    for command in ["scope off", "scope add lib", "scope remove shop", "scope trace lib --apply"] {
        assert!(forced(command).stderr.contains("cannot change its scope"), "{command}");
    }
}

#[test]
fn an_unreadable_scope_denies_and_says_which_line_is_wrong() {
    let repo = project();
    for text in [
        "version: 1\nworking_set:\n  - *.py\n",
        "working_set: [shop]\n\nversion: 7\n",
        "version: 1\nworking_set:\n  - \u{a0}shop\n",
    ] {
        repo.write(FILE, text);
        for command in [
            "show pay",
            "lines shop/pay.py 1 2",
            "grep pay",
            "status",
            "scope status",
            "scope add x",
        ] {
            repo.assert_fails(&words(command), 2, ".consurg.yaml, line 3: ");
        }
        assert_eq!(fs::read_to_string(repo.path(FILE)).unwrap(), text);
    }
}

#[test]
fn no_command_writes_over_the_scope() {
    let repo = project();
    repo.write(FILE, "working_set: ['*']\n");
    for command in ["export scip .consurg.yaml", "report --html shop/../.consurg.yaml"] {
        repo.assert_fails(&words(command), 2, "be written");
    }
    repo.ok(&words("export scip out.scip"));
}

#[test]
fn a_scope_governs_from_its_own_directory() {
    let repo = project();
    repo.write("lib/.consurg.yaml", "working_set: [tax.py]\n");
    assert!(repo.ok(&words("-C lib show rate")).contains("return table()"));
    repo.assert_fails(&words("-C lib lines ../shop/pay.py 1 1"), 2, "blocks");

    repo.git(&["init", "-q", "lib/nested"]);
    repo.write("lib/nested/tax.py", "x = 1\n");
    repo.assert_fails(&words("-C lib/nested lines tax.py 1 1"), 2, "blocks");
}

#[test]
fn snapshots_do_not_depend_on_the_scope() {
    let repo = listed();
    let free = repo.cloned(&[]);
    assert_eq!(repo.snapshot(), free.snapshot());
    assert_eq!(repo.run(&["ask", "table"]).code, Some(1));
    repo.ok(&["scope", "off"]);
    assert_eq!(
        (repo.export(), repo.ok(&["ask", "table"])),
        (free.export(), free.ok(&["ask", "table"]))
    );
}

#[cfg(unix)]
#[test]
fn a_wrapped_command_is_under_the_scope_and_leaves_nothing_behind() {
    let repo = project();
    repo.assert_fails(&words("scope wrap -- true"), 2, "there is no scope to enforce");
    let text = "active: false\nworking_set: [shop]\n";
    repo.write(FILE, text);
    let wrapped = |script| repo.run(&["scope", "wrap", "--", "sh", "-c", script, BINARY]);
    let outcome = wrapped(
        r#""$0" lines lib/tables.py 1 2; "$0" scope add lib; "$0" lines shop/pay.py 4 4; exit 7"#,
    );
    assert!(
        outcome.stderr.contains("blocks lib/tables.py") && outcome.stderr.contains("cannot change"),
        "{outcome:#?}"
    );
    assert!(outcome.code == Some(7) && outcome.stdout.contains("def pay"), "{outcome:#?}");
    assert_eq!(wrapped("kill -9 $$").code, None);
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? .consurg.yaml\n");
    assert_eq!(fs::read_to_string(repo.path(FILE)).unwrap(), text);
    assert!(repo.ok(&["show", "table"]).contains("return 7"));
    repo.assert_fails(&words("scope wrap -- no-such-program"), 2, "cannot run `no-such-program`");
    repo.assert_fails(&words("scope wrap"), 2, "scope wrap -- COMMAND");
}
