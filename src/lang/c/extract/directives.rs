//! Takes the preprocessor's lines out of a file.
//!
//! Any branch of an `#if` may be the one that is compiled. Where each holds whole declarations,
//! statements or list items, they are all kept, one after the other. Otherwise the first is kept,
//! and the names in the others are read apart.

use super::draft::{Draft, Reading};
use super::tokens::{Class, Token};

#[derive(Default)]
pub struct Directives<'t, 's> {
    /// Each line whole, from its `#`.
    pub includes: Vec<&'t [Token<'s>]>,
    pub macros: Vec<&'t [Token<'s>]>,
    pub undefined: Vec<&'s str>,
}

struct Branch {
    /// Its first token among those that are kept.
    start: usize,
    /// Whether no C compiler reads it.
    is_dead: bool,
    /// Whether every C compiler does.
    is_certain: bool,
}

/// Returns the tokens of the code that is kept.
pub fn separate<'t, 's>(
    tokens: &'t [Token<'s>],
    draft: &mut Draft<'s>,
) -> (Vec<Token<'s>>, Directives<'t, 's>) {
    let (mut code, mut directives) = (Vec::with_capacity(tokens.len()), Directives::default());
    let (mut open, mut dead_branches) = (Vec::<Vec<Branch>>::new(), 0);
    let mut lines = tokens.chunk_by(|_, next| !next.starts_line).enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        if line[0].text != "#" {
            if dead_branches == 0 {
                code.extend(line)
            } else {
                draft.blank(line)
            }
            continue;
        }
        draft.blank(line);
        let (word, rest) = (line.get(1).map_or("", |word| word.text), line.get(2..).unwrap_or(&[]));
        let is_guard = index <= 1
            && matches!(word, "ifndef" | "if")
            && lines
                .next_if(|(_, next)| defines_guard(next, rest))
                .inspect(|(_, next)| draft.blank(next))
                .is_some();
        if matches!(word, "elif" | "elifdef" | "elifndef" | "else" | "endif") {
            dead_branches -= usize::from(
                open.last().and_then(|block| block.last()).is_some_and(|last| last.is_dead),
            );
        }
        if dead_branches == 0
            && !is_guard
            && (word.starts_with("if") || word.starts_with("elif") || word == "undef")
        {
            let names = super::draft::names(rest, Reading::Condition, false);
            draft.loose.extend(names.filter(|name| name.token.text != "defined"));
        }
        match word {
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" => {
                if word.starts_with("if") {
                    open.push(Vec::new());
                }
                let Some(block) = open.last_mut() else { continue };
                let is_for_assembler =
                    matches!(rest, [only] if matches!(only.text, "__ASSEMBLER__" | "__ASSEMBLY__"));
                let is_dead = matches!(rest, [only] if only.text == "0")
                    || is_for_assembler && word == "ifdef"
                    || block.last().is_some_and(|last| last.is_certain);
                dead_branches += usize::from(is_dead);
                block.push(Branch {
                    start: code.len(),
                    is_dead,
                    is_certain: is_for_assembler && word == "ifndef",
                });
            }
            "endif" => close(&open.pop().unwrap_or_default(), &mut code, draft),
            _ if dead_branches > 0 || rest.is_empty() => {}
            "include" | "include_next" | "import" => directives.includes.push(line),
            "undef" => directives.undefined.push(rest[0].text),
            "define" if rest[0].class == Class::Word => directives.macros.push(line),
            _ => {}
        }
    }
    (code, directives)
}

/// Whether `line` defines, as nothing, the name that `condition` has just tested.
fn defines_guard(line: &[Token<'_>], condition: &[Token<'_>]) -> bool {
    matches!(line, [hash, word, name] if hash.text == "#" && word.text == "define"
        && condition.iter().any(|tested| tested.text == name.text))
}

fn close<'s>(block: &[Branch], code: &mut Vec<Token<'s>>, draft: &mut Draft<'s>) {
    let ends = block.iter().skip(1).map(|next| next.start).chain([code.len()]);
    let branches: Vec<_> = block
        .iter()
        .zip(ends)
        .map(|(branch, end)| branch.start..end)
        .filter(|range| !range.is_empty())
        .collect();
    let [first, _, ..] = &branches[..] else { return };
    let before = &code[..first.start];
    if !branches.iter().all(|range| is_whole(&code[range.clone()], before)) {
        for line in code[first.end..].chunk_by(|_, next| !next.starts_line) {
            draft.loosen(line, Reading::Doubtful);
        }
        code.truncate(first.end);
    }
}

fn depth_change(token: &Token<'_>) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Whether another branch can follow this one.
fn is_whole(branch: &[Token<'_>], before: &[Token<'_>]) -> bool {
    const NEAR_TOKENS: usize = 200;
    let (Some(first), Some(last)) = (branch.first(), branch.last()) else { return true };
    let previous = before.last().unwrap_or(&Token::END);
    let follows_item = matches!(previous.text, "" | ";" | "{" | "}" | "," | ":" | ")" | "else")
        || previous.looks_like_macro();
    let is_in_parentheses = || {
        let mut depth = 0;
        let opener = before.iter().rev().take(NEAR_TOKENS).find(|token| {
            depth += depth_change(token);
            depth > 0
        });
        opener.is_some_and(|opener| opener.text == "(")
    };
    let last_line = branch.iter().rfind(|token| token.starts_line).unwrap_or(first);
    let ends_item = match last.text {
        ";" | "}" => previous.text != ",",
        ":" => true,
        // There the position of an item matters, so alternatives cannot stand side by side.
        "," => !is_in_parentheses(),
        _ => last_line.looks_like_macro() && branch.iter().any(|token| token.text == ";"),
    };
    follows_item
        && ends_item
        && !matches!(first.text, "else" | ":" | "," | "=")
        && (first.text != "{" || last.text == "," || previous.text != ")")
        && branch.iter().map(depth_change).sum::<i32>() == 0
}
