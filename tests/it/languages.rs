//! Languages whose grammars are installed, and files that have none.
//!
//! Lua's grammar is compiled here from its crate. Installations read a mirror on this disk, never the network.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use expect_test::expect;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::repo::{BINARY, Outcome, Repo, function};

const CART: &str =
    "local M = {}\n\n-- Adds up.\nfunction M.total(cart)\n  return rate(cart)\nend\n\nreturn M\n";

fn shop() -> Repo {
    let tax = "function rate(cart)\n  return 1\nend\n";
    Repo::with(&[("shop/cart.lua", CART), ("shop/tax.lua", tax), ("shop/pay.py", &function("pay"))])
}

fn library_name() -> String {
    format!("{}tree_sitter_lua{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX)
}

static LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--offline", "--format-version=1", "--filter-platform=host-tuple"]);
    let metadata: Value =
        serde_json::from_str(&Outcome::of(cargo.current_dir(env!("CARGO_MANIFEST_DIR"))).success())
            .unwrap();
    let package = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "tree-sitter-lua");
    let sources =
        Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("src");
    let output = tempfile::tempdir().unwrap();
    let library = output.path().join(library_name());
    let mut compiler = Command::new("cc");
    compiler
        .current_dir(sources)
        .args(["-shared", "-fPIC", "-I.", "parser.c", "scanner.c", "-o"])
        .arg(&library);
    Outcome::of(&mut compiler).success();
    fs::read(library).unwrap()
});

/// Puts a library into the pack's cache, and returns its path.
fn put_grammar(repo: &Repo, library: &[u8]) -> PathBuf {
    let directory = PathBuf::from(repo.json(&["languages"])["directory"].as_str().unwrap());
    assert!(
        directory.starts_with(repo.root().parent().unwrap()),
        "{directory:?} is outside the sandbox"
    );
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&directory).unwrap();
    fs::write(directory.join(library_name()), library).unwrap();
    directory.join(library_name())
}

fn publish_mirror(repo: &Repo) {
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(LIBRARY.len() as u64);
    archive.append_data(&mut header, library_name(), LIBRARY.as_slice()).unwrap();
    let bundle = zstd::encode_all(archive.into_inner().unwrap().as_slice(), 1).unwrap();
    let sha256: String = Sha256::digest(&bundle).iter().map(|byte| format!("{byte:02x}")).collect();
    let offer = json!({ "url": format!("file://{}", repo.path("../bundle").display()), "sha256": sha256, "size": bundle.len() });
    let platform = format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH)
        .replace("macos-aarch64", "macos-arm64");
    let languages = json!({ "lua": { "group": "all", "size": LIBRARY.len() } });
    let manifest = json!({ "version": "0", "platforms": { platform: offer }, "languages": languages, "groups": {} });
    repo.write("../bundle", bundle);
    repo.write("../mirror.json", manifest.to_string());
}

/// Runs each command with the mirror in place of the network, and returns all that they print.
fn transcript(repo: &Repo, commands: &[&str]) -> String {
    let run = |command: &&str| {
        let mut binary = repo.command(BINARY);
        binary.env(
            "TREE_SITTER_LANGUAGE_PACK_MANIFEST_URL",
            format!("file://{}", repo.path("../mirror.json").display()),
        );
        let Outcome { code, stdout, stderr } = Outcome::of(binary.args(command.split(' ')));
        let status =
            code.filter(|&code| code != 0).map_or(String::new(), |code| format!("[exit {code}]\n"));
        format!("$ {command}\n{stdout}{stderr}{status}")
            .replace(repo.root().to_str().unwrap(), "ROOT")
    };
    commands.iter().map(run).collect()
}

fn support(repo: &Repo, name: &str) -> Value {
    let languages = repo.json(&["languages"]);
    let found = languages["languages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|language| language["name"] == name)
        .unwrap();
    json!([found["support"], found["files"]])
}

#[test]
fn only_the_command_installs_a_grammar_and_removing_undoes_it() {
    let repo = shop();
    publish_mirror(&repo);
    assert_eq!(
        [support(&repo, "python"), support(&repo, "lua")],
        [json!(["built_in", 1]), json!(["installable", 2])]
    );
    assert!(repo.ok(&["languages"]).contains("install NAME`\nlua (2 files)\n"));
    expect![[r#"
        $ outline shop/cart.lua
        shop/cart.lua: 1 section in 8 lines; rough: guessed without a grammar (`git codegraph languages install lua`)
        4-6 function M.total(cart)
        $ index
        1 symbol in 1 file: 1 parsed, 0 reused
        $ languages install lua
        installed the grammar of lua; `git codegraph languages remove lua` undoes it
        $ languages install lua
        the grammar of lua is already installed
        $ index
        4 symbols in 3 files: 2 parsed, 1 reused
        $ outline shop/cart.lua
        shop/cart.lua: 2 symbols in 8 lines
        1 M
        4-6 function M.total(cart)
        $ show M.total
        shop/cart.lua:4-6 function M.total
        3	-- Adds up.
        4	function M.total(cart)
        5	  return rate(cart)
        6	end
        $ search rat
        1 symbol found
        shop/tax.lua:1-3 function rate(cart)
        $ refs rate
        shop/tax.lua:1-3 function rate: 0 uses, 1 uncertain
        ## Uncertain: only the name matches
        shop/cart.lua
         in M.total
        5	  return rate(cart)
        $ languages remove lua
        removed the grammar of lua
        $ index
        1 symbol in 1 file: 0 parsed, 1 reused
        $ languages remove lua
        error: the grammar of lua is not installed
        hint: `git codegraph languages` lists those that are
        [exit 1]
    "#]]
    .assert_eq(&transcript(
        &repo,
        &[
            "outline shop/cart.lua",
            "index",
            "languages install lua",
            "languages install lua",
            "index",
            "outline shop/cart.lua",
            "show M.total",
            "search rat",
            "refs rate",
            "languages remove lua",
            "index",
            "languages remove lua",
        ],
    ));
    let left: Vec<_> = repo
        .paths_in("../home")
        .into_iter()
        .filter(|path| path.metadata().unwrap().len() > 0 && path.is_file())
        .collect();
    assert_eq!(left, [] as [PathBuf; 0]);
}

#[cfg_attr(windows, ignore = "the system words its errors otherwise")]
#[test]
fn each_failure_to_install_says_what_to_do() {
    let names = ["lua", "luaa", "exs", "../lua", "python", "json"]
        .map(|name| format!("languages install {name}"));
    let commands: Vec<_> = names.iter().map(String::as_str).chain(["languages install"]).collect();
    expect![[r#"
        $ languages install lua
        error: cannot download the grammar of lua: cannot read file://ROOT/../mirror.json: No such file or directory (os error 2)
        hint: this command needs the network: check the connection and HTTPS_PROXY, or set TREE_SITTER_LANGUAGE_PACK_MANIFEST_URL to a mirror
        [exit 2]
        $ languages install luaa
        error: there is no grammar named "luaa"
        hint: `git codegraph languages` names those that this repository's files could use
        [exit 2]
        $ languages install exs
        error: there is no grammar named "exs"
        hint: did you mean elixir?
        hint: `git codegraph languages` names those that this repository's files could use
        [exit 2]
        $ languages install ../lua
        error: there is no grammar named "../lua"
        hint: `git codegraph languages` names those that this repository's files could use
        [exit 2]
        $ languages install python
        error: python is built in
        hint: its files are indexed with nothing to install
        [exit 2]
        $ languages install json
        error: json files define no symbols, so a grammar would add nothing
        hint: `outline` shows their sections, and `grep` searches them
        [exit 2]
        $ languages install
        error: `languages install` needs the name of a language
        hint: `git codegraph languages` names those that are installed, and those that files here could use
        [exit 2]
    "#]].assert_eq(&transcript(&shop(), &commands));
}

#[test]
fn a_snapshot_is_the_same_with_and_without_a_grammar() {
    let (without, with) = (shop(), shop());
    put_grammar(&with, &LIBRARY);
    assert_eq!(support(&with, "lua"), json!(["installed", 2]));
    for edited in ["shop/cart.lua", "only/lua.lua", "shop/pay.py"] {
        assert_eq!(with.snapshot(), without.snapshot());
        for repo in [&without, &with] {
            repo.write(edited, "edited = 1\n");
            repo.commit();
        }
    }
    assert_eq!(with.snapshot(), without.snapshot());
    with.assert_symbols(&["rate"], &[]);
    without.assert_symbols(&[], &["rate"]);
    with.ok(&["verify", "--all"]);

    let remote = with.cloned(&["--bare"]);
    with.ok(&["push", remote.root().to_str().unwrap()]);
    let clone = remote.cloned(&[]);
    put_grammar(&clone, &LIBRARY);
    let fetched = clone.json(&["fetch"]);
    assert_eq!([&fetched["fetched"], &fetched["parsed"]], [1, 3]);
}

#[test]
fn files_are_parsed_once_also_in_other_revisions() {
    let repo = shop();
    repo.settle();
    put_grammar(&repo, &LIBRARY);
    assert_eq!([repo.index(), repo.index()], [(2, 1), (0, 3)]);
    assert_eq!(repo.json(&["index"])["uncommitted"], 0);
    repo.write("shop/tax.lua", "function duty() end\n");
    assert_eq!(repo.index(), (1, 2));
    repo.commit();
    assert_eq!(repo.index(), (0, 3));
    assert!(repo.ok(&["refs", "rate", "--at", "HEAD~"]).contains("0 uses, 1 uncertain"));
    assert!(repo.ok(&["show", "shop/tax.lua::rate", "--at", "HEAD~"]).contains("return 1"));
    repo.git(&["checkout", "-q", "HEAD~"]);
    assert_eq!(repo.index(), (0, 3));
    repo.ok(&["gc"]);
    assert_eq!(repo.index(), (0, 3));

    let bare = repo.cloned(&["--bare"]);
    put_grammar(&bare, &LIBRARY);
    bare.assert_symbols(&["total", "pay"], &[]);
}

#[test]
fn names_do_not_cross_into_other_languages() {
    let repo = Repo::with(&[("a.lua", "pay()\n"), ("b.py", &function("pay"))]);
    put_grammar(&repo, &LIBRARY);
    assert!(!repo.ok(&["export", "edges"]).contains("a.lua"));
}

#[test]
fn a_grammar_that_cannot_be_loaded_is_named_and_spoils_nothing() {
    let repo = shop();
    put_grammar(&repo, &vec![0; LIBRARY.len()]);
    let Outcome { stdout, stderr, .. } = repo.run(&["index"]);
    assert!(
        stdout.contains("in 1 file") && stderr.contains("languages remove lua"),
        "{stdout}{stderr}"
    );
    repo.assert_fails(&["outline", "shop/cart.lua"], 2, "cannot be loaded");
    put_grammar(&repo, &LIBRARY);
    repo.assert_symbols(&["total"], &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_running_watcher_notices_a_new_grammar_and_then_its_files() {
    use std::io::{BufRead, BufReader};

    let repo = shop();
    let mut watcher =
        repo.command(BINARY).arg("watch").stderr(std::process::Stdio::piped()).spawn().unwrap();
    let (sender, reports) = std::sync::mpsc::channel();
    let lines = BufReader::new(watcher.stderr.take().unwrap()).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let reaches = |text| {
        std::iter::from_fn(|| reports.recv_timeout(std::time::Duration::from_secs(30)).ok())
            .any(|line| line.contains(text))
    };
    let started = reaches("in 1 file");
    put_grammar(&repo, &LIBRARY);
    let installed = reaches("in 3 files");
    repo.write("shop/new.lua", "x = 1\n");
    let added = reaches("in 4 files");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!([started, installed, added], [true; 3]);
}

#[test]
fn a_file_with_no_grammar_has_headings_or_a_rough_outline() {
    let repo = Repo::with(&[
        ("README.md", "# Shop\n\n## Install\n```sh\n# no heading\n```\n## Use\ntext\n"),
        ("ci.yml", "jobs:\n  test:\n    run: make\n"),
        ("logo.bin", "\0"),
    ]);
    repo.write("README.md", "# Only\n");
    expect![[r#"
        $ outline README.md --at HEAD
        README.md: 3 headings in 8 lines
        1-8 # Shop
         3-6 ## Install
         7-8 ## Use
        $ outline ci.yml
        ci.yml: 2 sections in 3 lines; rough: guessed from keywords and indentation
        1-3 jobs:
         2-3 test:
        $ outline logo.bin
        error: logo.bin is binary
        [exit 2]
    "#]]
    .assert_eq(&transcript(
        &repo,
        &["outline README.md --at HEAD", "outline ci.yml", "outline logo.bin"],
    ));
    assert_eq!(
        ["README.md", "ci.yml"].map(|path| repo.json(&["outline", path])["rough"].clone()),
        [false, true]
    );
}
