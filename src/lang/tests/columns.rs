//! The columns of a name hold the text that an edit would replace.

use crate::facts::Facts;
use crate::lang::Dialect;

/// The texts under the definitions of `name`, and then those under its references.
fn written<'s>(path: &str, source: &'s str, name: &str) -> Vec<&'s str> {
    let block = Dialect::of_path(path).unwrap().extract(source.as_bytes());
    let facts = Facts::open(&block).unwrap();
    let name = facts.find_name(name).unwrap();

    let listed = facts.symbols_named(name).filter(|(_, symbol)| symbol.is_listed());
    let definitions = listed.map(|(id, symbol)| (symbol.name_line.get(), facts.name_columns(id)));
    let references = facts.references().filter(|reference| reference.name == name);
    let references = references.map(|site| (site.line, facts.reference_columns(&site)));

    let mut texts = Vec::new();
    for (line, columns) in definitions.chain(references) {
        let line = source.lines().nth(line as usize - 1).unwrap();
        texts.push(&line[columns.start as usize..columns.end as usize]);
    }
    texts
}

#[test]
fn a_plain_name_ends_where_its_length_says() {
    let source = "def größe(): ...\r\nprint('ä', größe())\r\n";
    assert_eq!(written("a.py", source, "größe"), ["größe", "größe"]);

    let block = Dialect::of_path("a.py").unwrap().extract(source.as_bytes());
    assert!(Facts::open(&block).unwrap().references().all(|site| site.written_len.is_none()));
}

#[test]
fn a_name_in_a_doc_comment_has_its_columns() {
    let source = "  /** @typedef {Cart[]} Carts */\n/**\n * @typedef {Object} Cart\n */\nlet a;\n";
    assert_eq!(written("a.js", source, "Carts"), ["Carts"]);
    assert_eq!(written("a.js", source, "Cart"), ["Cart"]);
}

#[test]
fn quotes_and_escapes_are_whole_or_left_out() {
    assert_eq!(written("a.js", "class A { 'total'() {} }", "total"), ["'total'"]);
    assert_eq!(written("a.cs", "class A { int @class; }", "class"), ["@class"]);
    assert_eq!(written("a.swift", "func `default`() {}", "default"), ["`default`"]);
    assert_eq!(written("a.kt", "fun `a b`() = `a b`()\n", "a b"), ["a b", "a b"]);
}

#[test]
fn a_name_may_be_written_with_other_gaps_and_cases() {
    let source = "struct A { A operator + (A); };\nvoid f(A a) { A::operator  +(a); }";
    assert_eq!(written("a.cpp", source, "operator+"), ["operator +", "operator  +"]);

    let source = "<script setup>\nimport MyButton from './b.vue'\n</script>\n\
        <template><my-button /></template>\n";
    assert_eq!(written("a.vue", source, "MyButton").last(), Some(&"my-button"));
}

#[test]
fn the_marks_of_a_stored_name_take_no_columns() {
    assert_eq!(written("a.cs", "class Cart { ~Cart() {} }", "~Cart"), ["Cart"]);

    let source = "class A\n  attr_writer :sum\n  def sum=(v); end\nend\na.sum = 1\na.sum=2\n";
    assert_eq!(written("a.rb", source, "sum="), ["sum", "sum=", "sum", "sum"]);
}

#[test]
fn a_name_that_is_not_written_has_no_columns() {
    assert_eq!(written("a.kt", "fun f(a: A) = a + a\n", "plus"), [""]);
    assert_eq!(written("a.rb", "class A\n  def s\n    super\n  end\nend\n", "s"), ["s", ""]);
}
