//! A kept view that follows saves equals a new one, over seeded random edits.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::facts::{Facts, Posting};
use crate::index::workspace::tests::{git, workspace, write};
use crate::index::{View, ViewOptions, Workspace};
use crate::resolve::{self, FileId, Files, OfPaths, Traced};

const PATHS: [&str; 7] = ["a.py", "d/b.py", "d/c.py", "d/run", "x.h", "y.c", "notes.yml"];

/// Survives for as long as no update makes a new view.
#[derive(Default)]
struct Age(AtomicUsize);

impl OfPaths for Age {}

fn state(view: &View) -> Vec<String> {
    let summary = view.summary();
    let mut rows = vec![format!("{} {} {:?}", summary.files, summary.uncommitted, view.problems())];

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

    let (kept, options) = (fresh.clone().watching(), ViewOptions::default());
    let state_of =
        |workspace: &Workspace| workspace.with_view(&options, |view| Ok(state(view))).unwrap();
    let mut followed = 0;
    for round in 0..120 {
        for _ in 0..random.u8(1..3) {
            let path = PATHS[random.usize(..PATHS.len())];
            let (text, temporary) = (source(path, &mut random), format!("{path}.{round}"));
            match random.u8(..20) {
                0 => drop(fs::remove_file(fresh.root().join(path))),
                1 => write(&fresh, ".gitignore", ["", "c.py\n"][random.usize(..2)]),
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

        let age = |view: &View| Ok(view.derived_from_paths(Age::default).0.fetch_add(1, Relaxed));
        followed += usize::from(kept.with_view(&options, age).unwrap() > 0);
    }
    assert!(followed > 60, "only {followed} rounds did without an update");
}
