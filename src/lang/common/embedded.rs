//! Code that stands inside a file of another kind.
//!
//! It is copied into a blank program with the same lines. Where that needs more punctuation than fits
//! in the place of the delimiters, the columns are mapped back after reading.

use std::ops::Range;

use crate::facts::{Builder, Passage, Position, ProblemKind};
use crate::lang::text::LineStarts;

pub struct Program<'t> {
    text: &'t str,
    bytes: Vec<u8>,
    /// Each with the offset before which it stands, in that order.
    insertions: Vec<(usize, String)>,
    /// The offset of the first piece of code that is never closed.
    unclosed: Option<usize>,
}

impl<'t> Program<'t> {
    pub fn blank(text: &'t str) -> Self {
        let bytes = text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
        Self { text, bytes, insertions: Vec::new(), unclosed: None }
    }

    pub fn keep(&mut self, code: Range<usize>) {
        self.bytes[code.clone()].copy_from_slice(&self.text.as_bytes()[code]);
    }

    /// Puts punctuation or a keyword in the place of a delimiter, which is at least as long.
    pub fn write(&mut self, offset: usize, text: &str) {
        self.bytes[offset..offset + text.len()].copy_from_slice(text.as_bytes());
    }

    /// Adds text of one line that the file has no room for. Its names leave no trace.
    pub fn insert(&mut self, offset: usize, text: &str) {
        let index = self.insertions.partition_point(|&(other, _)| other <= offset);
        self.insertions.insert(index, (offset, text.to_owned()));
    }

    /// The offset of the next `closer`. If there is none, that is reported.
    pub fn closer(&mut self, start: usize, closer: &str) -> Option<usize> {
        let found = self.text[start..].find(closer).map(|length| start + length);
        self.unclosed = self.unclosed.or(found.is_none().then_some(start));
        found
    }

    /// The same for the bracket that closes the one at `open`.
    pub fn closing_bracket(&mut self, open: usize) -> Option<usize> {
        let found = closing_bracket(self.text, open);
        self.unclosed = self.unclosed.or(found.is_none().then_some(open));
        found
    }

    pub fn read(self, facts: &mut Builder, read: impl FnOnce(&str, &mut Builder)) {
        let lines = LineStarts::of(self.text);
        let probed: Vec<_> = facts.probes.iter().map(|&(offset, _)| offset).collect();
        let (program, inserted) = self.with_insertions(&lines, &mut facts.probes);
        read(&program, facts);

        facts.move_columns(|line, column| {
            let earlier = &inserted[..inserted.partition_point(|it| it.start <= (line, column))];
            match earlier.last().filter(|it| it.start.0 == line) {
                Some(last) => (column >= last.end_column).then(|| column - last.shift),
                None => Some(column),
            }
        });
        for (offset, (_, passage)) in probed.into_iter().zip(&mut facts.probes) {
            if self.bytes.get(offset) == Some(&b' ') {
                *passage = Passage::String;
            }
        }
        if let Some(offset) = self.unclosed {
            facts.problem(ProblemKind::Syntax, lines.position(offset).line);
        }

        // The text around the code may name a symbol too, as in `onclick="save()"`.
        facts.quoted = None;
    }

    /// Also takes the probes to their offsets in the program.
    fn with_insertions(
        &self,
        lines: &LineStarts,
        probes: &mut [(usize, Passage)],
    ) -> (String, Vec<Inserted>) {
        let (mut program, mut inserted, mut done) = (Vec::new(), Vec::<Inserted>::new(), 0);
        let mut shifts = Vec::new();
        for (offset, text) in &self.insertions {
            program.extend(&self.bytes[done..*offset]);
            program.extend(text.as_bytes());
            done = *offset;
            shifts.push(program.len() - done);

            let (Position { line, column }, length) = (lines.position(done), text.len() as u32);
            let before = inserted.last().filter(|it| it.start.0 == line).map_or(0, |it| it.shift);
            let (start, shift) = ((line, column + before), before + length);
            inserted.push(Inserted { start, end_column: column + shift, shift });
        }
        program.extend(&self.bytes[done..]);

        for (offset, _) in probes {
            let before = self.insertions.partition_point(|(other, _)| other <= offset);
            *offset += shifts[..before].last().unwrap_or(&0);
        }
        (String::from_utf8_lossy(&program).into_owned(), inserted)
    }
}

/// Where an insertion stands in the program.
struct Inserted {
    start: (u32, u32),
    end_column: u32,
    /// How far it and those before it move the rest of the line.
    shift: u32,
}

/// The offset of the bracket that closes the one at `open`. Brackets in quotes do not count.
pub fn closing_bracket(text: &str, open: usize) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0_u32, None, false);
    let length = text.as_bytes()[open..].iter().position(|&byte| {
        match (quote, byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), b'\\') => is_escaped = true,
            (Some(closer), _) if byte == closer || byte == b'\n' => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })?;
    Some(open + length)
}
