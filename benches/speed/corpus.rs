//! The projects that are measured, and the targets for each.

use std::path::Path;
use std::process::Command;

use crate::checkout::{Checkout, measure};

pub struct Corpus {
    pub name: &'static str,
    /// Where the files lie that are edited, and their extension.
    pub edited: (&'static str, &'static str),
    /// A symbol of middling size and use.
    pub symbol: &'static str,
    /// The start of a line that imports all of a module, and a manifest of a minor part.
    pub wildcard: &'static str,
    pub manifest: &'static str,
    /// Rows of a table whose first column holds questions in plain words, behind two lines of heading.
    pub questions: &'static str,
    pub cold_runs: usize,
    pub targets: Targets,
}

/// Times are milliseconds, and sizes megabytes.
pub struct Targets {
    pub peak_memory: f64,
    /// Over `git status`.
    pub command: f64,
    pub commit: f64,
    pub search: f64,
    pub search_for_part: f64,
    pub search_in_vain: f64,
    /// Over parsing the file.
    pub after_save: f64,
    /// A call that also looks for doubts.
    pub call: f64,
    pub slow_call: f64,
    pub ask: f64,
    /// Of a cold index.
    pub fetch: f64,
    pub idle_memory: f64,
}

pub static DJANGO: Corpus = Corpus {
    name: "django",
    edited: ("django", "py"),
    symbol: "ModelAdmin.save_model",
    wildcard: "from django.forms.widgets import *",
    manifest: "package.json",
    questions: include_str!("../accuracy/truth/django.questions.tsv"),
    cold_runs: 5,
    targets: Targets {
        peak_memory: 300.0,
        command: 10.0,
        commit: 25.0,
        search: 2.0,
        search_for_part: 15.0,
        search_in_vain: 40.0,
        after_save: 3.0,
        call: 3.0,
        slow_call: 50.0,
        ask: 20.0,
        fetch: 1.0 / 4.0,
        idle_memory: 50.0,
    },
};

pub static LINUX: Corpus = Corpus {
    name: "linux",
    edited: ("drivers", "c"),
    symbol: "fs/read_write.c::vfs_read",
    wildcard: "#include",
    manifest: "Documentation/sphinx/requirements.txt",
    questions: include_str!("linux.questions.txt"),
    cold_runs: 1,
    targets: Targets {
        peak_memory: 1000.0,
        command: 30.0,
        commit: 100.0,
        search: 5.0,
        search_for_part: 15.0,
        search_in_vain: 40.0,
        after_save: 5.0,
        call: 5.0,
        slow_call: 250.0,
        ask: 150.0,
        fetch: 1.0 / 8.0,
        idle_memory: 150.0,
    },
};

impl Corpus {
    pub fn checkout(&'static self) -> Checkout {
        let checkout = Checkout::empty(self);
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/accuracy/corpus");
        measure(Command::new(script).args([self.name, "--clone"]).arg(checkout.root()));
        checkout
    }

    pub fn questions(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.questions.lines().skip(2).filter_map(|row| row.split('\t').next())
    }
}
