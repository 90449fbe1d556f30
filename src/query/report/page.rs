//! The report as one web page that needs nothing else. Its script draws all of it from embedded data.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use super::Report;
use crate::answer::GENERATOR;
use crate::error::Result;
use crate::facts::Role;
use crate::query::audit::Audit;
use crate::query::savings::Savings;
use crate::query::support::facts_of;
use crate::query::support::rank::{Standing, standing};
use crate::query::support::whole::{Region, Whole};
use crate::resolve::{Files, Target};

const FRAME: &str = include_str!("page/frame.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    include_str!("page/common.js"),
    include_str!("page/map.js"),
    include_str!("page/wheel.js"),
    include_str!("page/lists.js")
);

/// With more, the page gets slow to load. The most used are kept.
const MOST_SYMBOLS: usize = 30_000;

/// A symbol as `[file, qualified name, kind, first line, last line, uses]`.
#[derive(Serialize)]
struct Row(usize, String, &'static str, u32, u32, usize);

/// Whether a file that starts this way is a page that [`html`] wrote.
pub fn is_our_page(head: &[u8]) -> bool {
    let frame = FRAME.lines().take_while(|line| *line != "<!--generator-->").chain([GENERATOR]);
    String::from_utf8_lossy(head).lines().take(frame.clone().count()).eq(frame)
}

pub fn html(
    whole: &Whole<'_>,
    region: &Region,
    title: &str,
    parts: (&Report<'_>, &Audit, &Savings),
) -> Result<String> {
    let view = whole.view;
    let mut uses: FxHashMap<Target, usize> = FxHashMap::default();
    whole
        .edges
        .iter()
        .filter(|edge| edge.role != Role::Import)
        .for_each(|edge| *uses.entry(edge.to).or_default() += 1);
    let (mut files, mut symbols) = (Vec::new(), Vec::new());
    for &file in &region.sources {
        let (path, facts, is_product) =
            (view.path(file), facts_of(view, file)?, region.has_product_file(file));
        let shown = facts.symbols().filter(|&(id, symbol)| {
            symbol.is_listed()
                && !symbol.kind.is_data()
                && !symbol.is_named_by_string()
                && !facts.is_local(id)
        });
        symbols.extend(shown.map(|(id, symbol)| {
            let uses = uses.get(&Target { file, symbol: id }).copied().unwrap_or(0);
            (
                is_product,
                Row(
                    files.len(),
                    facts.qualified_name(id),
                    symbol.kind.label(),
                    symbol.start_line.get(),
                    symbol.end_line.get(),
                    uses,
                ),
            )
        }));
        let part = match standing(path) {
            _ if is_product => "product",
            Standing::Foreign => "foreign",
            _ => "test",
        };
        files.push((path, facts.line_count(), view.dialect(file).language(), part));
    }
    let omitted = symbols.len().saturating_sub(MOST_SYMBOLS);
    symbols.sort_by_key(|(is_product, row)| Reverse((*is_product, row.5)));
    let mut symbols: Vec<_> = symbols.into_iter().take(MOST_SYMBOLS).map(|(_, row)| row).collect();
    symbols.sort_by_key(|row| (row.0, row.3));
    let (report, audit, savings) = parts;
    let data = json!({
        "title": title, "report": report, "audit": audit, "savings": savings, "files": files, "symbols": symbols, "symbols_omitted": omitted,
    });
    // Only strings can hold this character, and without it no text can end the element around the data.
    let data = data.to_string().replace('<', "\\u003c");
    let frame = FRAME.replacen("<!--generator-->", GENERATOR, 1).replacen("/*style*/", STYLE, 1);
    Ok(frame.replacen("/*script*/", SCRIPT, 1).replacen("/*data*/", &data, 1))
}
