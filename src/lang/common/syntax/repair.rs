//! Closes the brackets that a half-finished edit left open.
//!
//! After an unclosed bracket, a parser's own recovery may swallow the rest of the file. People
//! indent what a bracket holds, so the bracket should have closed before the first later line that
//! is indented no further than its own. Closers go at the ends of lines, so no position moves.

use super::*;

/// A file with more open brackets than this is not half-edited code.
const MAX_UNCLOSED: usize = 16;

pub(super) struct Repair {
    pub source: String,
    /// Of the first unclosed bracket.
    pub line: u32,
}

struct Token {
    start: usize,
    end: usize,
    /// The bracket that it opens or closes, as its closing character.
    opens: Option<char>,
    closes: Option<char>,
    /// Of its line.
    indent: usize,
    starts_line: bool,
}

pub(super) fn close_brackets<K: Kinds>(tree: &Tree<'_, K>) -> Option<Repair> {
    if tree.is_clean() || tree.problems.iter().any(|(kind, _)| *kind == ProblemKind::TooDeep) {
        return None;
    }
    let tokens = tokens(tree);
    let unclosed = unclosed(&tokens);
    if unclosed.len() > MAX_UNCLOSED {
        return None;
    }
    let line = tree.position(tokens[*unclosed.first()?].start).line;
    let mut insertions: Vec<_> = unclosed
        .into_iter()
        .rev()
        .filter_map(|index| {
            let opener = &tokens[index];
            let inside = |token: &&Token| !token.starts_line || token.indent > opener.indent;
            let last = tokens[index + 1..].iter().take_while(inside).last().unwrap_or(opener);
            Some((last.end, opener.opens?))
        })
        .collect();
    insertions.sort_by_key(|&(offset, _)| offset);
    let mut source = tree.source.to_string();
    for (offset, closer) in insertions.into_iter().rev() {
        source.insert(offset, closer);
    }
    Some(Repair { source, line })
}

fn tokens<K: Kinds>(tree: &Tree<'_, K>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let leaves =
        tree.nodes.iter().enumerate().filter(|(index, entry)| entry.after as usize == index + 1);
    for (_, leaf) in leaves {
        let (start, end) = (leaf.start as usize, leaf.end as usize);
        let Some(text) = tree.source.get(start..end).filter(|text| !text.trim().is_empty()) else {
            continue;
        };
        let line_start = tree.line_starts[tree.line_index(start)] as usize;
        let starts_line = tokens.last().is_none_or(|last| last.end < line_start);
        let indent =
            tokens.last().filter(|_| !starts_line).map_or(start - line_start, |last| last.indent);
        let (opens, closes) = match if leaf.named { "" } else { text } {
            "(" => (Some(')'), None),
            "[" => (Some(']'), None),
            "{" | "${" => (Some('}'), None),
            ")" | "]" | "}" => (None, text.chars().next()),
            _ => (None, None),
        };
        tokens.push(Token { start, end, opens, closes, indent, starts_line });
    }
    tokens
}

/// The indexes of the openers that have no closer, in order.
fn unclosed(tokens: &[Token]) -> Vec<usize> {
    let surplus = |closer| {
        let count = |side: fn(&Token) -> Option<char>| {
            tokens.iter().filter(|token| side(token) == Some(closer)).count()
        };
        (closer, count(|token| token.opens).saturating_sub(count(|token| token.closes)))
    };
    let mut surplus = [')', ']', '}'].map(surplus);
    let (mut open, mut unclosed) = (Vec::<usize>::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.opens.is_some() {
            open.push(index);
        }
        while let (Some(closer), Some(&top)) = (token.closes, open.last()) {
            let opener = &tokens[top];
            let fits = opener.opens == Some(closer);
            let outdented = token.starts_line && token.indent < opener.indent;
            // Only a kind of bracket that is really short of closers can be the one at fault.
            match surplus.iter_mut().find(|(kind, left)| Some(*kind) == opener.opens && *left > 0) {
                Some((_, left)) if !fits || outdented => {
                    *left -= 1;
                    unclosed.extend(open.pop());
                }
                _ => {
                    open.pop_if(|_| fits);
                    break;
                }
            }
        }
    }
    unclosed.extend(open);
    unclosed.sort_unstable();
    unclosed
}
