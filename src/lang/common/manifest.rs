//! Parsers for the formats that manifests are written in. Each notes where a broken one went wrong.

use crate::facts::{Builder, ProblemKind};

fn note_broken(facts: &mut Builder, source: &str, offset: usize) {
    let line = source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    facts.problem(ProblemKind::Manifest, line as u32);
}

pub fn toml<'s>(source: &'s str, facts: &mut Builder) -> Option<toml_edit::Document<&'s str>> {
    let parsed = toml_edit::Document::parse(source);
    parsed
        .inspect_err(|error| note_broken(facts, source, error.span().map_or(0, |span| span.start)))
        .ok()
}

/// The item at a path of keys.
pub fn toml_at<'d>(item: &'d toml_edit::Item, path: &[&str]) -> Option<&'d toml_edit::Item> {
    path.iter().try_fold(item, |item, key| item.get(key))
}

/// The keys of a table with their items.
pub fn toml_entries(
    table: Option<&toml_edit::Item>,
) -> impl Iterator<Item = (&str, &toml_edit::Item)> {
    table.and_then(toml_edit::Item::as_table_like).into_iter().flat_map(|table| table.iter())
}

/// A string, or the strings of an array.
pub fn toml_strings(item: Option<&toml_edit::Item>) -> impl Iterator<Item = &str> {
    let listed = item
        .and_then(|item| item.as_array())
        .into_iter()
        .flatten()
        .filter_map(|value| value.as_str());
    item.and_then(|item| item.as_str()).into_iter().chain(listed)
}

/// JSON with comments and trailing commas. An empty file is `null`.
pub fn json(source: &str, facts: &mut Builder) -> Option<serde_json::Value> {
    let parsed = jsonc_parser::parse_to_serde_value(source, &jsonc_parser::ParseOptions::default());
    parsed.inspect_err(|error| note_broken(facts, source, error.range().start)).ok()
}

pub fn xml<'s>(source: &'s str, facts: &mut Builder) -> Option<roxmltree::Document<'s>> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let parsed = roxmltree::Document::parse_with_options(source, options);
    parsed.inspect_err(|error| facts.problem(ProblemKind::Manifest, error.pos().row)).ok()
}
