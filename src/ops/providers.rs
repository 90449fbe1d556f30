//! `providers`

use std::path::Path;
use std::process::{Command, Stdio};

use serde::Serialize;

use super::{Call, Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet, import};
use crate::answer::page::counted;
use crate::answer::{Answer, Budget, escaped};
use crate::error::{Context, Error, Result};
use crate::index::View;

const ACTION: Parameter = Parameter::operand(
    "action",
    "ACTION",
    Kind::Choice(&["install", "run"]),
    "Install an indexer, or run it and import its index",
)
.optional()
.never_in_tools();
const NAME: Parameter =
    Parameter::operand("name", "NAME", Kind::Text, "The indexer; needless if only one fits")
        .optional()
        .never_in_tools();

pub(super) const OPERATION: Operation = Operation {
    command: "providers",
    summary: "Say which compiler indexers fit this repository, and whether they are installed",
    details: "`install` uses the network. `run` starts the indexer in the current directory, and most indexers build the \
              project, which runs its code.",
    tool: Some(Tool { name: "graph_providers", set: ToolSet::Admin, effect: Effect::Reads }),
    parameters: &[ACTION, NAME],
    budget: Some(1000),
    run: |call| match call.arguments.optional_text(ACTION) {
        None => call.with_view(|view| {
            call.reply(&Providers {
                providers: INDEXERS.iter().filter_map(|indexer| indexer.row(view)).collect(),
            })
        }),
        Some("install") => install(call, chosen(call)?),
        Some(_) => run(call, chosen(call)?),
    },
};

struct Indexer {
    /// Its program.
    name: &'static str,
    languages: &'static [&'static str],
    /// A command, or else the address at which to get it.
    install: &'static str,
    /// The path of the index follows these.
    arguments: &'static str,
}

const INDEXERS: [Indexer; 8] = [
    Indexer {
        name: "scip-typescript",
        languages: &["typescript", "javascript"],
        install: "npm install --global @sourcegraph/scip-typescript",
        arguments: "index --output",
    },
    Indexer {
        name: "scip-python",
        languages: &["python"],
        install: "npm install --global @sourcegraph/scip-python",
        arguments: "index . --project-name project --project-version 0 --output",
    },
    Indexer {
        name: "rust-analyzer",
        languages: &["rust"],
        install: "rustup component add rust-analyzer",
        arguments: "scip . --output",
    },
    Indexer {
        name: "scip-go",
        languages: &["go"],
        install: "go install github.com/scip-code/scip-go/cmd/scip-go@latest",
        arguments: "--output",
    },
    Indexer {
        name: "scip-java",
        languages: &["java", "kotlin"],
        install: "https://github.com/scip-code/scip-java",
        arguments: "index --output",
    },
    Indexer {
        name: "scip-dotnet",
        languages: &["csharp"],
        install: "dotnet tool install --global scip-dotnet",
        arguments: "index --output",
    },
    Indexer {
        name: "scip-clang",
        languages: &["c", "cpp"],
        install: "https://github.com/sourcegraph/scip-clang/releases",
        arguments: "--compdb-path compile_commands.json --index-output-path",
    },
    Indexer {
        name: "scip-ruby",
        languages: &["ruby"],
        install: "gem install scip-ruby",
        arguments: ". --index-file",
    },
];

#[derive(Serialize)]
struct Providers {
    providers: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    /// How many files are in its languages.
    files: usize,
    installed: bool,
    install: &'static str,
}

impl Indexer {
    fn files(&self, view: &View) -> usize {
        let dialects = view.files().into_iter().map(|file| view.dialect(file));
        dialects
            .filter(|dialect| {
                !dialect.is_manifest() && self.languages.contains(&dialect.language())
            })
            .count()
    }

    fn row(&self, view: &View) -> Option<Row> {
        let files = Some(self.files(view)).filter(|&files| files > 0)?;
        Some(Row { name: self.name, files, installed: self.is_installed(), install: self.install })
    }

    /// It is not started, since a question must not run anything. rustup has a link for each tool, installed or not.
    fn is_installed(&self) -> bool {
        let is_real = |program: &Path| {
            let is_proxy = crate::disk::canonical(program)
                .is_ok_and(|real| real.file_stem().is_some_and(|name| name == "rustup"));
            let home = std::env::var_os("RUSTUP_HOME")
                .map(Into::into)
                .or_else(|| Some(std::env::home_dir()?.join(".rustup")));
            let toolchains = home
                .into_iter()
                .flat_map(|home: std::path::PathBuf| home.join("toolchains").read_dir())
                .flatten()
                .flatten();
            !is_proxy
                || toolchains
                    .into_iter()
                    .any(|toolchain| toolchain.path().join("bin").join(self.name).exists())
        };
        super::find_program(self.name).is_some_and(|program| is_real(&program))
    }
}

fn chosen(call: &Call<'_>) -> Result<&'static Indexer> {
    let names = |indexers: &[&Indexer]| {
        indexers.iter().map(|indexer| indexer.name).collect::<Vec<_>>().join(", ")
    };
    if let Some(name) = call.arguments.optional_text(NAME) {
        let unknown = || {
            Error::new(format!("there is no indexer {name:?}"))
                .hint(format!("these are known: {}", names(&INDEXERS.each_ref())))
        };
        return INDEXERS.iter().find(|indexer| indexer.name == name).ok_or_else(unknown);
    }
    match call.workspace.with_view(&Default::default(), |view| {
        Ok(INDEXERS.iter().filter(|indexer| indexer.files(view) > 0).collect::<Vec<_>>())
    })?[..]
    {
        [only] => Ok(only),
        [] => Err(Error::miss("no known indexer fits this repository")),
        ref several => Err(Error::new("several indexers fit this repository")
            .hint(format!("name one of {}", names(several)))),
    }
}

/// What it prints goes to stderr, so that the answer stays alone on stdout.
fn start(directory: &Path, words: &[&str]) -> Result<()> {
    let program = super::find_program(words[0]).ok_or_else(|| {
        Error::new(format!("{} is not on the PATH", words[0]))
            .hint("install it first; `providers` says how")
    })?;
    let status = Command::new(program)
        .args(&words[1..])
        .current_dir(directory)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status();
    let status = status.cannot(|| format!("run {}", words[0]))?;
    status.success().then_some(()).ok_or_else(|| {
        Error::new(format!("`{}` failed ({status})", words.join(" ")))
            .hint("see what it printed above")
    })
}

fn is_address(install: &str) -> bool {
    install.starts_with("https:")
}

fn install(call: &Call<'_>, indexer: &Indexer) -> Result<Reply> {
    if is_address(indexer.install) {
        return Err(Error::new(format!("{} has to be installed by hand", indexer.name))
            .hint(format!("put it on the PATH, from {}", indexer.install)));
    }
    // Outside the repository, whose files could redirect the package manager.
    let scratch = tempfile::tempdir().cannot(|| "make a temporary directory")?;
    start(scratch.path(), &indexer.install.split(' ').collect::<Vec<_>>())?;
    let row = |view: &View| Row {
        name: indexer.name,
        files: indexer.files(view),
        installed: indexer.is_installed(),
        install: indexer.install,
    };
    call.with_view(|view| call.reply(&Providers { providers: vec![row(view)] }))
}

fn run(call: &Call<'_>, indexer: &Indexer) -> Result<Reply> {
    let scratch = tempfile::tempdir().cannot(|| "make a temporary directory")?;
    let index = scratch.path().join("index.scip");
    let path = index.display().to_string();
    let words: Vec<_> = [indexer.name]
        .into_iter()
        .chain(indexer.arguments.split(' '))
        .chain([path.as_str()])
        .collect();
    start(&call.workspace.locate(""), &words)?;
    import::import(call, &format!("the index of {}", indexer.name), &index)
}

impl Answer for Providers {
    fn text(&self, _: Budget) -> Result<String> {
        let row = |Row { name, files, installed, install }: &Row| match installed {
            true => format!(
                "{name}: {}; installed; see `providers run {name}`\n",
                counted(*files, "file")
            ),
            false => {
                let how = if is_address(install) { "from" } else { "with" };
                format!(
                    "{name}: {}; not installed; get it {how} {}\n",
                    counted(*files, "file"),
                    escaped(install)
                )
            }
        };
        let installed = self.providers.iter().filter(|row| row.installed).count();
        Ok(format!(
            "indexers that fit: {}, installed: {installed}\n{}",
            self.providers.len(),
            self.providers.iter().map(row).collect::<String>()
        ))
    }
}
