use super::*;

/// Each row is a script, `=>`, and what it does: `cat` for a whole read, `r`, `w` or `ls` with a path, or `refused`.
#[track_caller]
fn check(rows: &str) {
    let directory = tempfile::tempdir().unwrap();
    let root = crate::disk::canonical(directory.path()).unwrap();
    std::fs::create_dir_all(root.join("src/.git")).unwrap();
    for file in ["a.py", "b.py", "my file.py", "src/c.py", ".env"] {
        std::fs::write(root.join(file), "").unwrap();
    }
    let mut wrong = String::new();
    for (script, expected) in rows.lines().filter_map(|row| row.rsplit_once("=>")) {
        let mut plan = Plan::default();
        add(&script.trim().replace('¶', "\n"), &root, &mut plan);
        let accesses = plan.accesses.iter().map(|access| {
            let verb = match access.needs {
                _ if access.is_whole => "cat",
                Tier::ReadWrite => "w",
                Tier::ReadOnly => "r",
                _ => "ls",
            };
            format!(
                "{verb} {}",
                super::super::plan::shown(&crate::disk::resolve(&access.path), &root)
            )
        });
        let mut found: Vec<_> =
            accesses.chain(plan.refusals.iter().map(|_| "refused".to_owned())).collect();
        found.dedup();
        if found.join(", ") != expected.trim() {
            wrong += &format!("{script}=> {}\n", found.join(", "));
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn a_read_is_whole_only_if_all_of_it_is_shown() {
    check(
        r"
        cat a.py                          => cat a.py
        /bin/cat -n a.py b.py 2>&1        => cat a.py, cat b.py
        cat < a.py                        => r a.py, cat a.py
        cat a.py | nl                     => cat a.py
        cat a.py | head -50               => r a.py
        nl -ba a.py | sed -n '1,80p'      => r a.py
        cat a.py > b.py                   => w b.py, r a.py
        cat a.py && echo done > b.py      => cat a.py, w b.py
        cat a.py 2> b.py src/c.py         => w b.py, cat a.py, cat src/c.py
        x=$(cat a.py)                     => r a.py
        x=$(< a.py)                       => r a.py
        bat -r 1:20 a.py                  => r a.py
        head -n 5 a.py; tail b.py         => r a.py, r b.py
        Get-Content a.py -TotalCount 5    => r a.py
        echo cat a.py # cat b.py          =>
        ",
    );
}

#[test]
fn words_are_expanded() {
    check(
        r#"
        wc "my file.py"                           => r my file.py
        wc my\ file.py 'a'."py"                   => r my file.py, r a.py
        wc ?.py */*.py                            => r a.py, r b.py, r src/c.py
        wc '*.py' *env                            =>
        wc .e*                                    => r .env
        wc {a,src/c}.py                           => r a.py, r src/c.py
        f=a; wc $f.py "${f}.py" $unset_variable   => r a.py
        files="a.py b.py"; wc $files              => r a.py, r b.py
        d=my; e=file; wc "$d $e.py"               => r my file.py
        for f in [ab].py; do wc "$f"; done        => r a.py, r b.py
        wc $PWD/a.py "$(pwd)/b.py"                => r a.py, r b.py
        wc \¶ a.py                                => r a.py
        echo "$(wc a.py)" `wc b.py`               => r a.py, r b.py
        diff <(sort a.py) b.py                    => r a.py, r b.py
        "#,
    );
}

#[test]
fn directories_and_nested_commands_are_followed() {
    check(
        r#"
        cd src && wc c.py ../a.py               => r src/c.py, r a.py
        (cd src; wc c.py); wc a.py              => r src/c.py, r a.py
        cd src; cd -; wc a.py                   => r a.py
        cd missing; wc a.py                     => r a.py
        mkdir new && cd new && echo > d.py      => w new/d.py
        cd "$(mktemp -d)" && echo > d.py        =>
        bash -lc 'cd src && cat c.py'           => cat src/c.py
        eval "wc a.py"                          => r a.py
        sh <<EOF¶wc a.py¶EOF                    => r a.py
        cat <<EOF | sudo -n sh¶wc a.py¶EOF      => r a.py
        A=1 env B=2 timeout 5 nice -n 1 wc a.py => r a.py
        if true; then wc a.py; fi               => r a.py
        while read l; do :; done < a.py         => r a.py
        "#,
    );
}

#[test]
fn writes_are_found() {
    check(
        r"
        echo >> a.py; echo &> b.py; echo >&2          => w a.py, w b.py
        cat > d.py <<'EOF'¶rm a.py¶EOF                => w d.py
        cat <<EOF > d.py && rm b.py¶text¶EOF          => w d.py, w b.py
        cat <<EOF | tee d.py¶text¶EOF                 => w d.py
        sed -i s/x/y/ a.py; sed -i '' -e s/x/y/ b.py  => w a.py, w b.py
        perl -pi -e s/x/y/ a.py                       => w a.py
        cp a.py src; mv b.py d.py                     => r a.py, w src/a.py, w b.py, w d.py
        cp -r src new                                 => r src, w new
        rm -rf src; chmod -x a.py; dd of=b.py         => w src, w a.py, w b.py
        apply_patch <<'EOF'¶*** Delete File: a.py¶EOF => w a.py
        git apply <<'EOF'¶--- a/b.py¶+++ b/b.py¶EOF   => w b.py
        git checkout -- a.py; git checkout -b src     => w a.py
        git restore --staged a.py; git reset --hard   => w .
        ",
    );
}

#[test]
fn searches_and_listings_cover_their_directories() {
    check(
        r"
        grep -rn src                                => r .
        grep -n -A 3 src a.py                       => r a.py
        ls src | grep src | rg src                  => ls src
        rg -g '*.py' -e x src; rg --files           => r src, ls .
        find src -name '*.py'                       => ls src
        find src -exec cat {} \;                    => r src
        find src -print0 | xargs -0 sed -i s/x/y/   => w src
        git grep x -- src; git diff --stat          => r src
        git diff main; git log -p -- a.py           => r ., r a.py
        git -C src show HEAD:c.py                   => r src/c.py
        git status; git log -3; git commit -m a.py  =>
        ",
    );
}

#[test]
fn what_would_lift_the_scope_is_refused() {
    check(
        r#"
        git codegraph scope off                                 => refused
        git-codegraph -C . scope --tier read-only add a.py      => refused
        git codegraph scope trace a.py --apply                  => refused
        git codegraph wire claude --unwire                      => refused
        git codegraph guard -i                                  => refused
        consurg off                                             => refused
        CODEGRAPH_SCOPE=off git codegraph show x                => refused
        unset CODEGRAPH_SCOPE                                   => refused
        env -u CODEGRAPH_SCOPE true                             => refused
        python3 -c "open('.consurg.yaml', 'w')"                 => refused
        node <<EOF¶fs.rmSync(".claude/settings.json")¶EOF       => refused
        git codegraph scope; git codegraph scope trace a.py     =>
        git commit -m "Add .consurg.yaml"                       =>
        "#,
    );
    check(&format!("{}true{} => refused", "( ".repeat(5000), " )".repeat(5000)));
}
