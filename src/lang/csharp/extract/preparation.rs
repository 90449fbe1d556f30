//! Turns `#if` blocks into code that the parser reads whole.
//!
//! Any branch may be the one that is compiled, and the grammar reads only the first. Where each
//! branch holds whole statements, members or list items, they are all kept, one after the other.
//! Otherwise one is kept. Lines are blanked, never removed, so no position moves.

use std::borrow::Cow;

use crate::facts::Position;

pub struct Flat<'s> {
    pub source: Cow<'s, str>,
    /// The identifiers of the branches that were left out although they may be compiled.
    pub skipped_words: Vec<(&'s str, Position)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Skipped,
    Blank,
}

/// What the kept code of a branch looks like from outside.
#[derive(Clone, Copy, Default)]
struct Shape {
    first: Option<u8>,
    last: Option<u8>,
    open_brackets: i32,
}

impl Shape {
    fn then(self, next: Self) -> Self {
        Self {
            first: self.first.or(next.first),
            last: next.last.or(self.last),
            open_brackets: self.open_brackets + next.open_brackets,
        }
    }

    /// Whether another branch can follow it, given the character before the `#if`.
    fn is_whole(self, before: Option<u8>) -> bool {
        let (Some(first), Some(last)) = (self.first, self.last) else { return true };
        let follows_item = before
            .is_none_or(|before| b";{}],:".contains(&before) || before == b'(' && last == b',');
        self.open_brackets == 0
            && follows_item
            && !b".=:,?".contains(&first)
            && b";}],".contains(&last)
    }
}

struct Branch {
    first_line: usize,
    shape: Shape,
    is_dead: bool,
}

/// An `#if` that has not met its `#endif`.
struct Open {
    before: Option<u8>,
    /// There the position of an item matters, so alternatives cannot stand side by side.
    is_in_parentheses: bool,
    branches: Vec<Branch>,
}

pub fn flatten(source: &str) -> Flat<'_> {
    if !source.contains('#') || !source.lines().filter_map(directive).any(|(word, _)| word == "if")
    {
        return Flat { source: source.into(), skipped_words: Vec::new() };
    }
    let lines: Vec<_> = source.split_inclusive('\n').collect();
    let (mut fates, mut open, mut top) =
        (vec![Fate::Kept; lines.len()], Vec::<Open>::new(), Shape::default());
    let (mut lexer, mut codes) = (Lexer::Code, Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let found = directive(line).filter(|_| lexer == Lexer::Code);
        codes.push(if found.is_some() { Vec::new() } else { lexer.code(line) });
        let branch = |condition: &str| Branch {
            first_line: index,
            shape: Shape::default(),
            is_dead: condition == "false",
        };
        let mut added = shape(&codes[index]);
        match (found, open.last_mut()) {
            (Some(("if", condition)), outer) => {
                let before = outer.map_or(top.last, |outer| {
                    outer.branches.last().and_then(|last| last.shape.last).or(outer.before)
                });
                open.push(Open {
                    before,
                    is_in_parentheses: innermost_bracket(&codes) == Some(b'('),
                    branches: vec![branch(condition)],
                });
            }
            (Some(("elif" | "else", condition)), Some(block)) => {
                block.branches.push(branch(condition))
            }
            (Some(("endif", _)), Some(_)) => {
                added = open.pop().map_or(added, |block| block.close(&mut fates[..=index]))
            }
            _ => {}
        }
        let current = open
            .last_mut()
            .and_then(|block| block.branches.last_mut())
            .map_or(&mut top, |last| &mut last.shape);
        *current = current.then(added);
    }
    let mut flat = (String::with_capacity(source.len()), Vec::new());
    for (index, (line, fate)) in lines.into_iter().zip(fates).enumerate() {
        flat.0.push_str(if fate == Fate::Kept { line } else { "\n" });
        if fate == Fate::Skipped {
            flat.1.extend(words(line, &codes[index], index as u32 + 1));
        }
    }
    Flat { source: flat.0.into(), skipped_words: flat.1 }
}

impl Open {
    /// Decides the fate of the block's lines, which end `fates`, and returns the shape of what is kept.
    fn close(self, fates: &mut [Fate]) -> Shape {
        let live = || self.branches.iter().filter(|branch| !branch.is_dead);
        let has_alternatives = live().filter(|branch| branch.shape.first.is_some()).count() > 1;
        let keeps_all = !(self.is_in_parentheses && has_alternatives)
            && live().all(|branch| branch.shape.is_whole(self.before));
        let (end, chosen) = (
            fates.len() - 1,
            live().find(|branch| branch.shape.first.is_some()).map(|branch| branch.first_line),
        );
        let mut kept = Shape::default();
        for (index, branch) in self.branches.iter().enumerate() {
            let lines = &mut fates[branch.first_line
                ..self.branches.get(index + 1).map_or(end, |next| next.first_line)];
            if branch.is_dead {
                lines.fill(Fate::Blank);
            } else if keeps_all || chosen == Some(branch.first_line) {
                kept = kept.then(branch.shape);
            } else {
                lines
                    .iter_mut()
                    .filter(|fate| **fate == Fate::Kept)
                    .for_each(|fate| *fate = Fate::Skipped);
            }
            lines[0] = Fate::Blank;
        }
        fates[end] = Fate::Blank;
        kept
    }
}

/// The keyword of a directive, and the rest of its line.
fn directive(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_start().strip_prefix('#')?.trim_start();
    let (word, rest) = text
        .split_at(text.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(text.len()));
    Some((word, rest.split("//").next().unwrap_or(rest).trim()))
}

/// The bracket that is open at the end of these lines, if one of the last few opens it.
fn innermost_bracket(codes: &[Vec<u8>]) -> Option<u8> {
    const NEAR_LINES: usize = 40;
    let mut closed = 0;
    codes.iter().rev().take(NEAR_LINES).flat_map(|code| code.iter().rev().copied()).find(|byte| {
        closed += i32::from(b")]}".contains(byte)) - i32::from(b"([{".contains(byte));
        closed < 0
    })
}

fn shape(code: &[u8]) -> Shape {
    let count = |brackets: &[u8]| code.iter().filter(|byte| brackets.contains(byte)).count() as i32;
    let trimmed = code.trim_ascii();
    Shape {
        first: trimmed.first().copied(),
        last: trimmed.last().copied(),
        open_brackets: count(b"([{") - count(b")]}"),
    }
}

fn words<'s>(line: &'s str, code: &[u8], number: u32) -> Vec<(&'s str, Position)> {
    let (mut words, mut start) = (Vec::new(), 0);
    for word in code.split(|&byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_')
    {
        let text = line
            .get(start..start + word.len())
            .filter(|text| text.starts_with(|first: char| !first.is_ascii_digit()));
        words.extend(text.map(|text| (text, Position { line: number, column: start as u32 })));
        start += word.len() + 1;
    }
    words
}

/// Just enough of a lexer to tell code from comments and strings.
#[derive(Clone, Copy, PartialEq)]
enum Lexer {
    Code,
    /// Inside something that this text ends.
    Until(&'static [u8]),
    /// Inside a string or a character in which a backslash escapes.
    Quoted(u8),
}

impl Lexer {
    /// A line with its comments turned into spaces and its strings into quotes.
    fn code(&mut self, line: &str) -> Vec<u8> {
        let mut code = Vec::with_capacity(line.len());
        while let rest @ [first, ..] = &line.as_bytes()[code.len()..] {
            let (next, length) = match (*self, rest) {
                (Self::Code, [b'/', b'/', ..]) => break,
                (Self::Code, [b'/', b'*', ..]) => (Self::Until(b"*/"), 2),
                (Self::Code, [b'"', b'"', b'"', ..]) => (Self::Until(b"\"\"\""), 3),
                (Self::Code, [b'@', b'"', ..]) => (Self::Until(b"\""), 2),
                (Self::Code, [b'@', b'$', b'"', ..]) => (Self::Until(b"\""), 3),
                (Self::Code, [b'"' | b'\'', ..]) => (Self::Quoted(*first), 1),
                (Self::Until(b"\""), [b'"', b'"', ..]) | (Self::Quoted(_), [b'\\', _, ..]) => {
                    (*self, 2)
                }
                (Self::Until(end), _) if rest.starts_with(end) => (Self::Code, end.len()),
                (Self::Quoted(quote), _) if *first == quote => (Self::Code, 1),
                _ => (*self, 1),
            };
            let shown = match (*self, next) {
                (Self::Code, Self::Code) => *first,
                (Self::Until(b"*/"), _) | (_, Self::Until(b"*/")) => b' ',
                _ => b'"',
            };
            code.resize(code.len() + length, shown);
            *self = next;
        }
        if matches!(self, Self::Quoted(_)) {
            *self = Self::Code;
        }
        code
    }
}
