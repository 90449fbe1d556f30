//! SCIP out and in. `tests/check-scip` does the same with a real indexer and its decoder.

use std::fs;

use expect_test::expect;
use protobuf::Message;
use rustc_hash::FxHashSet;
use scip::types::{Document, Index, Occurrence};

use super::{shop, transcript};
use crate::repo::Repo;

const SHAPES: &str = "export class Square { area() {} }\nexport class Disc { area() {} }\n";
const A: &str = "log('😀😀', unknown.area());\nexport var unknown: any;\n";
const B: &str = "unknown.area();\nexport var unknown: any;\n";
const AREA: &str = "scip-typescript npm demo 1.0.0 `shapes.ts`/Disc#area().";

/// Two files call a method on a value of which only a compiler knows the type.
fn untyped() -> Repo {
    Repo::with(&[("shapes.ts", SHAPES), ("a.ts", A), ("b.ts", B)])
}

/// Like a real indexer, it counts in UTF-16 and does not say so.
fn document(path: &str, [line, column]: [i32; 2], roles: i32) -> Document {
    let occurrence = Occurrence {
        symbol: AREA.into(),
        symbol_roles: roles,
        range: vec![line, column, column + 4],
        ..Default::default()
    };
    Document { relative_path: path.into(), occurrences: vec![occurrence], ..Default::default() }
}

fn index(documents: Vec<Document>) -> Vec<u8> {
    let mut index = Index { documents, ..Default::default() };
    index.metadata.mut_or_insert_default().tool_info.mut_or_insert_default().name =
        "compiler".into();
    index.write_to_bytes().unwrap()
}

fn documents() -> Vec<Document> {
    vec![
        document("shapes.ts", [1, 20], 1),
        document("a.ts", [0, 20], 0),
        document("b.ts", [0, 8], 0),
    ]
}

/// How sure the edges of the two calls are.
fn confidences(repo: &Repo) -> Vec<String> {
    let edges = repo.ok(&["export", "edges"]);
    edges
        .lines()
        .filter(|row| row.contains("\tarea\t"))
        .map(|row| row.split('\t').nth(6).unwrap().to_owned())
        .collect()
}

#[test]
fn a_precise_edge_lasts_while_both_its_files_do() {
    let repo = untyped();
    assert_eq!(confidences(&repo), ["name_only", "name_only"]);
    repo.write("../index.scip", index(documents()));
    expect![[r#"
        $ import ../index.scip
        2 references decided by compiler in 3 files
        $ refs Disc.area
        shapes.ts:2-2 method Disc.area: 2 uses in 2 files, 0 uncertain
        ## Uses
        a.ts
         at top level
        1|log('😀😀', unknown.area());
        b.ts
         at top level
        1|unknown.area();
        $ refs Square.area
        shapes.ts:1-1 method Square.area: 0 uses, 0 uncertain, 2 of other symbols with this name
    "#]]
    .assert_eq(&transcript(&repo, &["import ../index.scip", "refs Disc.area", "refs Square.area"]));
    repo.ok(&["gc"]);
    repo.write("b.ts", format!("{B}\n"));
    assert_eq!(confidences(&repo), ["precise", "name_only"]);
    repo.write("shapes.ts", format!("{SHAPES}\n"));
    assert_eq!(confidences(&repo), ["name_only", "name_only"]);
    repo.git(&["checkout", "."]);
    assert_eq!(confidences(&repo), ["precise", "precise"]);
    repo.ok(&["import", "--drop"]);
    assert_eq!(confidences(&repo), ["name_only", "name_only"]);
}

#[test]
fn a_bad_index_is_refused_or_counted_and_the_earlier_edges_stay() {
    let (repo, whole) = (untyped(), index(documents()));
    repo.write("good.scip", &whole);
    repo.write("cut.scip", &whole[..whole.len() - 5]);
    repo.write("empty.scip", "");
    repo.write("foreign.scip", index(vec![document("other.ts", [0, 0], 1)]));
    let odd = [
        document("../a.ts", [0, 20], 0),
        document("/a.ts", [0, 20], 0),
        document("b.ts", [0, 5], 0),
    ];
    repo.write("partial.scip", index([&documents()[..2], &odd].concat()));
    let commands = ["good", "cut", "empty", "foreign", "partial", "missing"]
        .map(|name| format!("import {name}.scip"));
    expect![[r#"
        $ import good.scip
        2 references decided by compiler in 3 files
        $ import cut.scip
        error: cut.scip is truncated or no SCIP index (Unexpected EOF), so nothing was imported
        hint: run the indexer again
        [exit 2]
        $ import empty.scip
        error: empty.scip decides no reference here (0 documents), so nothing was imported
        hint: index this repository as it is now; `providers` lists the indexers
        [exit 2]
        $ import foreign.scip
        error: foreign.scip decides no reference here (1 document, 1 not indexed here), so nothing was imported
        hint: index this repository as it is now; `providers` lists the indexers
        [exit 2]
        $ import partial.scip
        1 reference decided by compiler in 2 files; left out: 1 changed since, 2 outside the root
        $ import missing.scip
        error: there is no file ROOT/missing.scip
        hint: `providers` lists the indexers that make one
        [exit 2]
    "#]]
    .assert_eq(&transcript(&repo, &commands.each_ref().map(String::as_str)));
    assert_eq!(confidences(&repo), ["precise", "precise"]);
}

#[test]
fn the_export_is_valid_and_every_range_is_its_name() {
    let repo = shop();
    repo.write(
        "odd name.ts",
        "function twin() {}\nfunction twin() {}\nconst été = ['😀', twin()];\nété;\n",
    );
    repo.ok(&["export", "scip"]);
    let index = Index::parse_from_bytes(&fs::read(repo.path("index.scip")).unwrap()).unwrap();
    let symbols: Vec<_> = index.documents.iter().flat_map(|document| &document.symbols).collect();
    assert_eq!(
        symbols.iter().map(|each| &each.symbol).collect::<FxHashSet<_>>().len(),
        symbols.len()
    );
    for each in &symbols {
        assert_eq!(
            scip::symbol::format_symbol(scip::symbol::parse_symbol(&each.symbol).unwrap()),
            each.symbol
        );
    }
    assert!(symbols.iter().any(|each| each.symbol.ends_with("GiftCart#total().") && each.relationships.len() == 1));
    let mut names = FxHashSet::default();
    for document in &index.documents {
        let text = fs::read_to_string(repo.path(&document.relative_path)).unwrap();
        for Occurrence { symbol, range, .. } in &document.occurrences {
            let written =
                &text.lines().nth(range[0] as usize).unwrap()[range[1] as usize..range[2] as usize];
            names.insert((
                written.to_owned(),
                &symbols.iter().find(|each| each.symbol == *symbol).unwrap().display_name,
            ));
        }
    }
    let aliases: Vec<_> = names
        .iter()
        .filter(|(written, name)| written != *name)
        .map(|(written, _)| written)
        .collect();
    assert_eq!(aliases, ["vat"]);
}

#[tokio::test]
#[cfg(unix)]
async fn the_tool_writes_through_no_link_that_leaves_the_root() {
    let repo = shop();
    std::os::unix::fs::symlink("../new.txt", repo.path("index.scip")).unwrap();
    let client = crate::mcp::connect(&repo, &["--tools", "admin"]).await;
    let answer = crate::mcp::call(&client, "export_scip", serde_json::json!({})).await;
    assert!(
        answer.as_ref().is_err_and(|error| error.contains("is outside the root")),
        "{answer:?}"
    );
    assert!(!repo.path("../new.txt").exists());
}

#[test]
fn providers_lists_what_fits_and_runs_nothing_that_is_missing() {
    let repo = untyped();
    let rows = repo.json(&["providers"]);
    assert_eq!(
        (&rows["providers"][0]["name"], &rows["providers"][0]["files"]),
        (&"scip-typescript".into(), &3.into())
    );
    repo.assert_fails(&["providers", "run", "scip-cobol"], 2, "these are known: scip-typescript");
}
