//! The guesses, on grammars that are at hand. `tests/it/languages.rs` covers installing and loading.

use expect_test::expect;

use super::{extract, rough};
use crate::facts::{Builder, Facts, Passage, ProblemKind};

fn block(language: impl Into<tree_sitter::Language>, source: &str) -> Vec<u8> {
    let mut facts = Builder::new(0, source.lines().count() as u32);
    extract::read(Some(&language.into()), source, &mut facts);
    facts.finish()
}

fn symbols(language: impl Into<tree_sitter::Language>, source: &str) -> String {
    let block = block(language, source);
    let facts = Facts::open(&block).unwrap();
    let rows = facts.symbols().filter(|(_, symbol)| symbol.is_listed()).map(|(id, symbol)| {
        format!(
            "{:?}-{:?} {} {}\n",
            symbol.comment_line,
            symbol.end_line,
            symbol.kind.label(),
            facts.qualified_name(id)
        )
    });
    rows.collect()
}

fn sections(find: fn(&[&str]) -> Vec<rough::Section>, text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    let row = |rough::Section { start_line, end_line, depth }| {
        format!("{:depth$}{start_line}-{end_line} {}\n", "", lines[start_line as usize - 1].trim())
    };
    find(&lines).into_iter().map(row).collect()
}

#[test]
fn definitions_are_told_by_the_names_of_their_nodes() {
    let lua = "local M = {}\n\n-- Adds up.\nfunction M.total(cart)\n  local sum = 0\n  local function add(n) end\nend\n\
               M.rate = function() end\nlocal half = function(n)\nend\nrun(function() local inner = 1 end)\n";
    expect![[r#"
        1-1 variable M
        3-7 function M.total
        6-6 function M.total.add
        8-8 function M.rate
        9-10 function half
    "#]]
    .assert_eq(&symbols(tree_sitter_lua::LANGUAGE, lua));
    expect![[r#"
        1-4 class Cart
        2-2 field Cart.size
        3-3 method Cart.total
    "#]]
    .assert_eq(&symbols(
        tree_sitter_java_orchard::LANGUAGE,
        "class Cart {\n int size;\n Money total(int n) { int x; }\n}\n",
    ));
}

#[test]
fn strings_and_comments_spell_no_names() {
    let source = "total('total') -- total\n";
    let block = block(tree_sitter_lua::LANGUAGE, source);
    assert_eq!(
        Facts::open(&block).unwrap().references().map(|site| site.column).collect::<Vec<_>>(),
        [0]
    );
    let mut facts = Builder::new(0, 0);
    facts.probes =
        source.match_indices("total").map(|(offset, _)| (offset, Passage::Code)).collect();
    extract::read(Some(&tree_sitter_lua::LANGUAGE.into()), source, &mut facts);
    assert_eq!(facts.probes, [(0, Passage::Code), (7, Passage::String), (18, Passage::Comment)]);
}

#[test]
fn bad_input_is_a_stated_problem() {
    let deep = "function f()\n".repeat(3000) + &"end\n".repeat(3000);
    for (source, kind) in
        [("def f(x):\n  return {", ProblemKind::Syntax), (&deep, ProblemKind::TooDeep)]
    {
        assert_eq!(
            Facts::open(&block(tree_sitter_lua::LANGUAGE, source)).unwrap().problems()[0].kind,
            kind
        );
    }
    assert_eq!(symbols(tree_sitter_lua::LANGUAGE, ""), "");
}

#[test]
fn headings_are_found_outside_code_and_front_matter() {
    let text = "---\ntitle: x\n---\n# One\n````sh\n# no\n```\n````\n## Two ##\n#tag\n\n    # no\n\nThree\n-----\n\
                - item\n---\n<!--\n# no\n-->\n\n# Four é\n";
    expect![[r#"
        4-20 # One
         9-12 ## Two ##
         14-20 Three
        22-22 # Four é
    "#]]
    .assert_eq(&sections(rough::headings, text));
}

#[test]
fn sections_are_guessed_from_keywords_or_else_from_indentation() {
    let code = "defmodule Cart do\n  defp total(cart) do\n    type = 1\n  end\nend\nclass of things that we sell\nusage() {\n  echo\n}\n\
                sub rate\n{\n  1\n}\n";
    expect![[r#"
        1-5 defmodule Cart do
         2-4 defp total(cart) do
        7-9 usage() {
        10-13 sub rate
    "#]]
    .assert_eq(&sections(rough::guess, code));
    assert_eq!(
        sections(rough::guess, "on: push\njobs:\n  test:\n    steps:\n      - run: x\n"),
        "2-5 jobs:\n 3-5 test:\n"
    );
    assert_eq!(
        sections(rough::guess, "module A where\nf x =\n  x\n"),
        "1-1 module A where\n2-3 f x =\n"
    );
    assert_eq!(sections(rough::guess, "[a]\nx = 1\n\n[b.c]\n"), "1-2 [a]\n4-4 [b.c]\n");
    assert_eq!(sections(rough::guess, "") + &sections(rough::headings, "---"), "");
}
