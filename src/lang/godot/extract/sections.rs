//! The text format of scenes, resources and `project.godot`: `[header key=value]` lines, each followed by
//! `key = value` properties. A value runs on over lines while a string or a bracket is open.

use crate::facts::{Builder, Position, ProblemKind};
use crate::lang::godot::Literal;

/// Each fault may cost a scan of the rest of the file, so reading ends after so many.
const MAX_FAULTS: usize = 20;

#[derive(Default)]
pub struct Section<'s> {
    pub kind: &'s str,
    pub attributes: Vec<(&'s str, &'s str)>,
    pub properties: Vec<(&'s str, &'s str)>,
}

impl<'s> Section<'s> {
    /// As it is written, with its quotes.
    pub fn raw_attribute(&self, key: &str) -> Option<&'s str> {
        value_of(&self.attributes, key)
    }

    pub fn attribute(&self, key: &str) -> Option<&'s str> {
        self.raw_attribute(key).map(unquoted)
    }

    pub fn property(&self, key: &str) -> Option<&'s str> {
        value_of(&self.properties, key)
    }
}

fn value_of<'s>(pairs: &[(&'s str, &'s str)], key: &str) -> Option<&'s str> {
    pairs.iter().find(|(name, _)| *name == key).map(|&(_, value)| value)
}

/// The text of `"a"`, `&"a"` or `NodePath("a")`, and any other value as it is.
pub fn unquoted(value: &str) -> &str {
    value
        .split_once('"')
        .and_then(|(_, rest)| rest.rsplit_once('"'))
        .map_or(value.trim(), |(inner, _)| inner)
}

/// What each `function(...)` in a value is given.
pub fn arguments_of<'s>(value: &'s str, function: &'s str) -> impl Iterator<Item = &'s str> {
    value
        .split(function)
        .skip(1)
        .filter_map(|rest| Some(unquoted(rest.strip_prefix('(')?.split_once(')')?.0)))
}

pub struct Document<'s> {
    source: &'s str,
    line_starts: Vec<usize>,
    /// The first holds the properties before any header.
    pub sections: Vec<Section<'s>>,
}

impl<'s> Document<'s> {
    /// After a fault, which is noted as a `problem`, reading goes on at the next header.
    pub fn parse(source: &'s str, facts: &mut Builder, problem: ProblemKind) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', source.as_bytes()).map(|offset| offset + 1);
        let line_starts = std::iter::once(0).chain(line_ends).collect();
        let mut document = Self { source, line_starts, sections: vec![Section::default()] };
        let (mut rest, mut faults) = (source.trim_start(), 0);
        while !rest.is_empty() && faults < MAX_FAULTS {
            rest = document.read_item(rest).unwrap_or_else(|| {
                facts.problem(problem, document.literal(rest).at.line);
                faults += 1;
                rest.find("\n[").map_or("", |next| &rest[next..])
            });
            rest = rest.trim_start();
        }
        document
    }

    /// Reads a comment, a header or a property, and returns what follows it.
    fn read_item(&mut self, text: &'s str) -> Option<&'s str> {
        if text.starts_with([';', '#']) {
            return Some(text.find('\n').map_or("", |end| &text[end..]));
        }
        let (item, rest) = text.split_at(end_of_value(text, b"\n")?);
        if let Some(header) = item.strip_prefix('[') {
            self.sections.push(parse_header(header.trim_end().strip_suffix(']')?)?);
        } else {
            let (key, value) = item.split_at(end_of_value(item, b"=")?);
            let value = value.strip_prefix('=').filter(|_| !key.trim().is_empty())?;
            self.sections.last_mut()?.properties.push((key.trim(), value.trim()));
        }
        Some(rest)
    }

    /// A part of the source with its position.
    pub fn literal(&self, text: &'s str) -> Literal<'s> {
        let offset = text.as_ptr().addr().saturating_sub(self.source.as_ptr().addr());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        Literal {
            text,
            at: Position {
                line: line as u32,
                column: (offset - self.line_starts[line - 1]) as u32,
            },
        }
    }
}

fn parse_header(header: &str) -> Option<Section<'_>> {
    let (kind, mut rest) = header.split_at(header.find(' ').unwrap_or(header.len()));
    let mut attributes = Vec::new();
    while !rest.trim_start().is_empty() {
        let (key, after) = rest.split_once('=')?;
        let (value, after) = after.trim_start().split_at(end_of_value(after.trim_start(), b" \n")?);
        attributes.push((Some(key.trim()).filter(|key| !key.contains(['"', ' ']))?, value));
        rest = after;
    }
    Some(Section { kind, attributes, properties: Vec::new() })
}

/// The offset of the first of `ends` outside strings and brackets. `None` if those are not balanced.
fn end_of_value(text: &str, ends: &[u8]) -> Option<usize> {
    let (mut depth, mut is_in_string, mut bytes) = (0_u32, false, text.bytes().enumerate());
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => _ = bytes.next(),
            _ if is_in_string => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ if depth == 0 && ends.contains(&byte) => return Some(offset),
            _ => {}
        }
    }
    (depth == 0 && !is_in_string).then_some(text.len())
}
