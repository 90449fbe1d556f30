//! Cuts a file's text down to the headers of its declarations.
//!
//! Facts give the lines of a header, but a body, a value or a comment may share them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::facts::Facts;
use crate::lang::Dialect;
use crate::lang::common::headers::{Scan, head};

/// By line from 1, the parts of it that belong to a header, as sorted ranges of bytes.
pub fn headers(lines: &[&str], facts: &Facts) -> BTreeMap<u32, Vec<Range<usize>>> {
    let notation = Dialect::of_facts(facts).notation();
    let mut kept = BTreeMap::<_, Vec<_>>::new();
    for (_, symbol) in facts.structure() {
        let (first, name) = (symbol.name_line.get(), facts.name(symbol.name));
        let line_at = |number: u32| lines.get(number.checked_sub(1)? as usize).copied();
        let Some(line) = line_at(first) else { continue };
        let column = Some(symbol.name_column.index());
        let column =
            column.filter(|&column| line.get(column..).is_some_and(|rest| rest.starts_with(name)));
        let Some(column) = column.or_else(|| line.find(name)) else { continue };

        let mut scan = Scan::new(symbol, notation, &line[..column]);
        let last =
            if symbol.kind.is_data() { first } else { symbol.signature_end_line.get().max(first) };
        for (number, line) in (first..=last).map_while(|number| Some((number, line_at(number)?))) {
            let (start, from) =
                if number == first { (head(&line[..column]), column + name.len()) } else { (0, 0) };
            let end = from + scan.header_bytes(&line[from..]);
            kept.entry(number).or_default().push(start..end);
            if scan.is_over() {
                break;
            }
        }
    }
    kept.values_mut().for_each(|parts| parts.sort_by_key(|part| part.start));
    kept
}

/// The parts of a line, at its own indentation.
pub fn joined(line: &str, parts: &[Range<usize>]) -> String {
    let mut done = line.len() - line.trim_start().len();
    let mut text = line[..done].to_owned();
    for part in parts {
        let Some(new) = line.get(part.start.max(done)..part.end) else { continue };
        if part.start > done && !text.trim().is_empty() {
            text.truncate(text.trim_end().len());
            text.push_str("; ");
        }
        text.push_str(if part.start > done { new.trim_start() } else { new });
        done = part.end;
    }
    text.trim_end().to_owned()
}
