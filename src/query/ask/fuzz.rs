//! Fuzzes the readers of issues, logs and traces, by asking about a small project.

use std::fs;

use tempfile::TempDir;

use super::{Detail, Request, ask};
use crate::answer::{Answer, Budget};
use crate::index::{ViewOptions, Workspace};

const FILES: [(&str, &str); 4] = [
    (".git/HEAD", "ref: refs/heads/main\n"),
    (
        "src/cart.py",
        "class Cart:\n    def total(self):\n        raise ValueError('größe is empty')\n",
    ),
    ("src/pay.ts", "export function payNow(total: number) { return total }\n"),
    ("src/main.rs", "fn main() { panic!(\"no cart\") }\n"),
];

thread_local! {
    static PROJECT: (TempDir, Workspace) = {
        let directory = tempfile::tempdir().unwrap();
        for folder in [".git/objects", ".git/refs", "src"] {
            fs::create_dir_all(directory.path().join(folder)).unwrap();
        }
        FILES.iter().for_each(|(path, text)| fs::write(directory.path().join(path), text).unwrap());
        let workspace = Workspace::open_once(directory.path()).unwrap().watching();
        (directory, workspace)
    };
}

pub fn issue(input: &[u8]) {
    let (question, budget) = (&*String::from_utf8_lossy(input), Budget::of_tokens(400));
    let request = Request { question, detail: Detail::Source, path: None, limit: 5, budget };

    PROJECT.with(|(_, workspace)| {
        let answer = |view: &_| ask(workspace, view, &request, None)?.text(budget);
        // A text with no word is refused.
        workspace.with_view(&ViewOptions::default(), answer).ok();
    });
}
