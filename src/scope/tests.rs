//! Scope files as text, and what they decide.

use std::fs;

use tempfile::TempDir;

use super::pattern::Pattern;
use super::*;

struct Project(TempDir);

impl Project {
    fn with(text: impl AsRef<[u8]>) -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::write(project.file(), text).unwrap();
        project
    }

    fn file(&self) -> PathBuf {
        self.0.path().join(FILE_NAME)
    }

    fn scope(&self) -> Scope {
        Scope::load(self.file()).unwrap()
    }

    fn touch(&self, path: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }

    fn edited(&self, edit: impl FnOnce(&mut Editor) -> Result<()>) -> Result<Vec<u8>> {
        let mut editor = Editor::open(&self.file(), None)?;
        edit(&mut editor)?;
        editor.save()?;
        Ok(fs::read(self.file()).unwrap())
    }
}

fn writing(patterns: &[&str]) -> Scope {
    Project::with(format!("working_set: {}", serde_json::json!(patterns))).scope()
}

#[test]
fn patterns_match_from_the_root_and_cover_directories() {
    for (pattern, matching, other) in [
        ("src/*.py", "src/a.py", "src/a/b.py vendor/src/a.py src/a.pyc"),
        ("*.md", "a.md docs/x/y.md", "a.mdx"),
        ("./*.md", "a.md", "docs/a.md"),
        ("config.yaml", "config.yaml", "app/config.yaml Config.yaml"),
        ("src/**/*.py", "src/a.py src/a/b/c.py", "a.py"),
        ("src/auth/", "src/auth src/auth/y/x.py", "src/authors.py src"),
        ("src/*", "src/a src/a/b", "src"),
        (r"src\auth\*.py", "src/auth/a.py", "src/a.py"),
        ("/src/a.py", "src/a.py", "x/src/a.py"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx app/i/page.tsx", "app/x/page.tsx"),
        ("v[!0-3]?", "v4x", "v2x v4"),
        ("*.{ts,js}", "a.ts b/a.js", "a.py"),
        ("{a,b{c,d}}/x", "a/x bd/x", "b/x"),
        ("a[", "a[", "a"),
        (".", "a a/b", ""),
        ("*a*a*a*a*a*a*a*a*b", "aaaaaaaab", &"a".repeat(200)),
    ] {
        let scope = writing(&[pattern]);
        matching
            .split(' ')
            .for_each(|path| assert_eq!(scope.tier_of(path), Tier::ReadWrite, "{pattern} {path}"));
        other
            .split_whitespace()
            .for_each(|path| assert_eq!(scope.tier_of(path), Tier::Blocked, "{pattern} {path}"));
    }
}

#[test]
fn a_literal_matches_its_path_alone() {
    for (path, other) in
        [("*.py", "a.py"), ("[id].ts", "i.ts"), ("{a,b}", "a"), ("!a?", "!ab"), ("*", "x/*")]
    {
        let pattern = Pattern::parse(&literal(path)).unwrap();
        assert!(pattern.matches(path) && !pattern.matches(other), "{path}");
    }
}

#[test]
fn the_highest_tier_wins_and_an_explorer_reads_everything() {
    let lists = "working_set: [a/w]\nreference: [a/r, a/w]\nsignatures: [a]\nvisible: [v]\n";
    let tiers = |text: String| {
        ["a/w", "a/r", "a/s", "v", "b", "../x"].map(|path| Project::with(&text).scope().tier(path))
    };
    use Tier::*;
    assert_eq!(
        tiers(lists.to_owned()),
        [ReadWrite, ReadOnly, Signatures, Existence, Blocked, Blocked]
    );
    assert_eq!(
        tiers(format!("{lists}explorer: yes")),
        [ReadWrite, ReadOnly, ReadOnly, ReadOnly, ReadOnly, ReadOnly]
    );
}

#[test]
fn no_pattern_makes_a_scope_file_or_the_git_directory_writable() {
    let scope = writing(&["*", FILE_NAME]);
    for path in [
        FILE_NAME,
        "src/.consurg.yaml",
        ".CONSURG.yaml",
        "src/../.consurg.yaml",
        ".git/hooks/pre-commit",
    ] {
        assert_eq!(scope.tier(path), Tier::ReadOnly, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_path_has_the_tier_of_what_it_leads_to() {
    let project = Project::with("working_set: [src, config.yaml]");
    ["src/a.py", "secret/key"].into_iter().for_each(|path| project.touch(path));
    for (target, link) in
        [("../secret", "src/folder"), ("../secret/new", "src/dangling"), ("loop", "src/loop")]
    {
        std::os::unix::fs::symlink(target, project.0.path().join(link)).unwrap();
    }
    let scope = project.scope();
    for path in
        ["src/../secret/key", "src/folder/key", "src/dangling", "src/folder/../b", "src/no/../../b"]
    {
        assert_eq!(scope.tier(path), Tier::Blocked, "{path}");
    }
    assert_eq!(scope.tier("/elsewhere/config.yaml"), Tier::Blocked);
    assert_eq!(scope.tier(project.0.path().join("secret/../src/new/b.py")), Tier::ReadWrite);
    assert_eq!(scope.tier("src/loop"), Tier::ReadWrite);
}

#[test]
fn files_load_as_people_save_them() {
    let utf16: Vec<u8> = "\u{feff}working_set:\r\n- src/a.py\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        "\u{feff}version: 1\r\nworking_set:\r\n  - src/a.py  \r\nreference:\r\n",
        "version: 1\rworking_set:\r  - src/a.py\r",
        "version: '2'\nworking_set: src/a.py\nreference: null\nsignatures: ~\nsandbox:\n  autonomy: 2\n",
        "---\n# mine\nworking_set:\n- src\\a.py # why\n-\n\n# more\nvisible: []\ndynamic_deps: []\n...\n",
        "working_set:\n  - \"src\\a.py\"\n",
        "working_set:\n  - \"src\\\\a.py\"\n",
        "working_set:\n  - \"\\x73rc/a.py\"\n",
        "reason: >\n  two\n  lines\nworking_set: [\n  'src/a.py',\n]",
        "{\"version\": 1, \"working_set\": [\"src/a.py\"]}",
        "working_set:\n\t- src/a.py\n",
        "shared: &mine [src/a.py]\nworking_set: *mine\n",
        "  version: 1\n  working_set:\n    - src/a.py\n",
    ];
    for text in texts
        .iter()
        .map(|text| text.as_bytes())
        .chain([&utf16[..], b"# caf\xe9\nworking_set: [src/a.py]"])
    {
        let scope = Scope::load(Project::with(text).file()).map_err(|error| error.to_string());
        let seen =
            scope.map(|scope| (scope.tier_of("src/a.py"), scope.pattern_count(), scope.is_active));
        assert_eq!(seen, Ok((Tier::ReadWrite, 1, true)), "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn an_error_names_its_line() {
    for (text, complaint) in [
        ("version: 3\n", "line 1: `version` must be 1 or 2"),
        ("version: 1\nactive: maybe\n", "line 2: `active` must be true or false"),
        ("working_set:\n  - a\n  - *.py\n", "line 3"),
        ("working_set:\n  - a\n  - b: c\n", "line 3: a pattern must be text"),
        ("working_set:\n  - '!a'\n", "line 2: `!a` is a negation"),
        ("working_set:\n  - !a\n", "line 2"),
        ("working_set:\n  - ../a\n", "line 2: `../a` has `..`"),
        ("working_set:\n  a\n  b\n", "line 2: a pattern runs over several lines"),
        ("working_set: [a]\nworking_set: [b]\n", "line 2: `working_set` is given twice"),
        ("version: 1\n<<<<<<< HEAD\nactive: true\n=======\n", "line 2"),
        ("- a\n", "line 1: a scope is a mapping"),
        ("a: 1\n---\nb: 2\n", "a second document"),
        ("version: 1\nworking_set: [a\n", "line "),
        ("version: 1\nworking_set:\n  - 'a\n", "line "),
    ] {
        let error = Scope::load(Project::with(text).file())
            .map(|scope| scope.to_yaml())
            .map_err(|error| error.to_string());
        assert!(
            error.as_ref().is_err_and(|error| error.contains(complaint)),
            "{text:?}: {error:?}"
        );
    }
}

#[test]
fn the_nearest_active_scope_governs_and_a_broken_one_denies() {
    let project = Project::with("scope: outer");
    project.touch("inner/.consurg.yaml");
    let governing = |text: &str| {
        fs::write(project.0.path().join("inner/.consurg.yaml"), text).unwrap();
        Scope::enforced(&project.0.path().join("inner/new/a.py"))
            .map(|scope| scope.unwrap().name)
            .ok()
    };
    assert_eq!(governing("scope: inner").as_deref(), Some("inner"));
    for text in ["# nothing\n", "active: false", "active: false # for now\nversion: 9"] {
        assert_eq!(governing(text).as_deref(), Some("outer"), "{text}");
    }
    assert_eq!(governing("version: 9"), None);
}

#[test]
fn a_narrowed_scope_never_allows_more() {
    let project = Project::with("scope: all\nworking_set: ['src/*.py']\nreference: [docs]");
    ["src/a.py", "src/b.py", "src/c.ts", "docs/a.md"]
        .into_iter()
        .for_each(|path| project.touch(path));
    let narrowed = |paths: &[&str]| project.scope().narrow(paths).map(|child| child.to_yaml());
    let expected = "version: 1\nscope: all/child\nactive: true\nworking_set:\n  - src/a.py\n  - src/b.py\n\
                    reference:\n  - docs/a.md\nsignatures: []\nvisible: []\n";
    assert_eq!(narrowed(&["src", "docs/a.md"]).unwrap(), expected);
    assert_eq!(
        narrowed(&["*.py", "*.ts", "*.md"]).unwrap_err().to_string(),
        "*.ts is outside the scope `all`"
    );
    assert_eq!(narrowed(&["src/*", "*.md"]).unwrap(), expected);
    assert!(narrowed(&["src/c.ts"]).is_err() && narrowed(&["../a"]).is_err());
}

#[test]
fn a_conflict_is_a_path_that_both_may_write() {
    for (a, b, example) in [
        ("src/a*.py", "src/*b.py", Some("src/ab.py")),
        ("src", "*.py", Some("src/.py")),
        ("src/Shop.Core", "src/Shop.Core/a.cs", Some("src/Shop.Core/a.cs")),
        ("v[1-5].{c,h}", "v[!1-4].h", Some("v5.h")),
        ("a/**/z.c", "a/b/*/*.c", Some("a/b/x/z.c")),
        ("*.py", "*.ts", None),
        ("*.md", "src/a.py", None),
        ("src/a", "src/ab", None),
        ("src/*.py", "src/a/*.py", None),
    ] {
        for pair in [[a, b], [b, a]] {
            let conflicts = write_conflicts(&pair.map(|pattern| writing(&[pattern])));
            assert_eq!(
                conflicts.first().map(|conflict| conflict.example.as_str()),
                example,
                "{pair:?}"
            );
        }
    }
}

#[test]
fn edits_keep_comments_and_layout() {
    let add = |editor: &mut Editor| editor.add(Tier::ReadWrite, &["new", "*.py"]);
    let remove = |editor: &mut Editor| editor.remove("old").map(drop);
    let off = |editor: &mut Editor| editor.set_active(false);
    let count = |editor: &mut Editor| editor.set_original_count(2);
    type Edit<'e> = &'e dyn Fn(&mut Editor) -> Result<()>;
    let cases: &[(Edit<'_>, &str, &str)] = &[
        (
            &add,
            "working_set:\n- a # x\n\n# y\nb: 1",
            "working_set:\n- a # x\n- new\n- \"*.py\"\n\n# y\nb: 1",
        ),
        (&add, "working_set: [] # x\n", "working_set: # x\n  - new\n  - \"*.py\"\n"),
        (&add, "working_set: # x\nb: 1\n", "working_set: # x\n  - new\n  - \"*.py\"\nb: 1\n"),
        (&add, "working_set: [a] # x\n", "working_set: [a, \"new\", \"*.py\"] # x\n"),
        (&add, "working_set: a # x\n", "working_set: [\"a\", \"new\", \"*.py\"] # x\n"),
        (
            &add,
            "\u{feff}b: 1 # x\r\n",
            "\u{feff}b: 1 # x\r\nworking_set:\r\n  - new\r\n  - \"*.py\"\r\n",
        ),
        (&add, "reference:\n  - new\n", "reference:\nworking_set:\n  - new\n  - \"*.py\"\n"),
        (&add, "{\"b\": 1}", "{\"working_set\": [\"new\", \"*.py\"], \"b\": 1}"),
        (&remove, "visible:\n  # x\n  - old # y\n  - a\n", "visible:\n  # x\n  # y\n  - a\n"),
        (&remove, "visible: [old, a, old] # x\n", "visible: [a] # x\n"),
        (&remove, "visible: [\n  a,\n  old, # x\n]\n", "visible: [\n  a,\n  # x\n]\n"),
        (&remove, "visible: old # x\nb: 1\n", "visible: # x\nb: 1\n"),
        (&off, "active: True # x\n", "active: false # x\n"),
        (&off, "visible:\n  - a\n", "visible:\n  - a\nactive: false\n"),
        (&count, "metadata:\n  by: me\nb: 1\n", "metadata:\n  by: me\n  original_count: 2\nb: 1\n"),
    ];
    let wrong = cases.iter().filter_map(|&(edit, before, after)| {
        let edited =
            Project::with(before).edited(edit).map(|bytes| String::from_utf8(bytes).unwrap());
        (edited.as_deref().ok() != Some(after)).then(|| format!("{before:?} became {edited:?}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn a_layout_that_cannot_be_edited_is_left_alone() {
    let text = "shared: &mine [old]\nworking_set: *mine\n";
    let project = Project::with(text);
    assert!(project.edited(|editor| editor.remove("old").map(drop)).is_err());
    assert_eq!(fs::read_to_string(project.file()).unwrap(), text);
}
