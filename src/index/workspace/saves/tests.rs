//! A kept view that follows saves equals a new one, over seeded random edits.

use std::fs;
use std::sync::Arc;

use crate::facts::{Facts, Posting};
use crate::index::workspace::tests::{git, workspace, write};
use crate::index::{View, ViewOptions, Workspace};
use crate::resolve::{self, FileId, Files, Traced};
use crate::store::IGNORE_FILE;

const PATHS: [&str; 7] = ["a.py", "d/b.py", "d/c.py", "d/run", "x.h", "y.c", "notes.yml"];

/// Never committed. The last lies in a repository of its own.
const NEW_PATHS: [&str; 6] = ["b.py", "d/a.py", "d/e/f.py", "d/new.yml", "z.py", "nested/g.py"];

fn state(view: &View) -> Vec<String> {
    let summary = view.summary();
    let mut rows = vec![format!("{} {} {:?}", summary.files, summary.uncommitted, view.problems())];
    rows.push(format!("{:?}", view.problems_of_texts()));

    for file in view.files().into_iter().chain(view.texts()) {
        let known = view.derived_from_paths(Traced::<FileId, String>::default);
        let links = known.get(file, view, |files| {
            let module = |line| resolve::whole_modules(files, file, line, &["d.b"]).len();
            let named = files.posted(Posting::Defines, "f0");
            format!("{named:?} {} {:?}", module(2), files.facts(file).map(Facts::line_count))
        });
        let links = (links, resolve::links(view, file, |_| true));
        let (blob, source) = (view.key(file).blob, view.source(file).unwrap());
        rows.push(format!("{} {blob} {source:?} {links:?}", view.path(file)));
    }
    let definers = |number| view.posted(Posting::Defines, &format!("f{number}"));
    rows.extend((0..3).map(|number| format!("{:?}", definers(number))));
    rows
}

/// Contents recur, so that files become twins and return to what is committed.
fn source(path: &str, random: &mut fastrand::Rng) -> String {
    let (own, other) = (random.u8(..3), random.u8(..2));
    match path {
        "x.h" => format!("void f{own}(void);\n"),
        "y.c" => {
            format!("{}void g(void) {{ f{own}(); }}\n", ["", "#include \"x.h\"\n"][other as usize])
        }
        _ => {
            let first =
                ["#!/usr/bin/python\n", "#!/usr/bin/python\r\n", "x = (\n"][random.usize(..5) % 3];
            format!("{first}from d.b import f{other}\ndef f{own}():\n    f{other}()\n")
        }
    }
}

#[test]
fn a_view_that_follows_saves_equals_a_new_one() {
    let (_directory, fresh) = workspace(&[]);
    let mut random = fastrand::Rng::with_seed(4);
    PATHS.iter().for_each(|path| write(&fresh, path, &source(path, &mut random)));
    git(&fresh, &["add", "-A"]);
    git(&fresh, &["commit", "-qm", "first"]);
    write(&fresh, "d/e/kept.py", "");
    git(&fresh, &["init", "-q", "nested"]);

    let (kept, options) = (fresh.clone().watching(), ViewOptions::default());
    let state_of =
        |workspace: &Workspace| workspace.with_view(&options, |view| Ok(state(view))).unwrap();

    // An update opens a repository of its own.
    let opened =
        || kept.with_view(&options, |view| Ok(view.all.repository.clone().unwrap())).unwrap();
    let (mut followed, mut before) = (0, opened());
    for round in 0..200 {
        for _ in 0..random.u8(1..3) {
            let is_new = random.u8(..3) == 0;
            let path = *random.choice(if is_new { &NEW_PATHS[..] } else { &PATHS }).unwrap();
            let (text, temporary) = (source(path, &mut random), format!("{path}.{round}"));
            match random.u8(..20) {
                0 => drop(fs::remove_file(fresh.root().join(path))),
                1 => {
                    let name = [".gitignore", "d/.gitignore", IGNORE_FILE][random.usize(..3)];
                    write(&fresh, name, ["", "c.py\n", "e/\n", "/a.py\n"][random.usize(..4)]);
                }
                12.. if is_new => drop(fs::remove_file(fresh.root().join(path))),
                2..=8 => {
                    write(&fresh, &temporary, &text);
                    fs::rename(fresh.root().join(temporary), fresh.root().join(path)).unwrap();
                }
                _ => write(&fresh, path, &text),
            }
        }

        // Another process may come first, and merge the segments.
        let early = random.bool().then(|| state_of(&fresh));
        assert_eq!(state_of(&kept), early.unwrap_or_else(|| state_of(&fresh)), "round {round}");

        let after = opened();
        followed += usize::from(Arc::ptr_eq(&before, &after));
        before = after;
    }
    assert!(followed > 120, "only {followed} rounds did without an update");
}
