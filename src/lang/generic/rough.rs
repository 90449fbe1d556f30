//! The sections of a file that no grammar reads: a document's headings, or else a guess from keywords and indentation.

use super::keywords::{announced_by, defined_by_calling};
use crate::resolve::paths;

const MARKDOWN: &[&str] = &["md", "markdown", "mdx"];

/// Words that may stand before the keyword of a definition.
const MODIFIERS: &str = "abstract async case create export extern final global implicit inline internal local open or \
    override private protected pub public replace sealed static";

/// Without keywords, blocks are listed down to this depth.
const BLOCK_LEVELS: usize = 2;

/// Lines count from 1 and are inclusive.
#[derive(Debug)]
pub struct Section {
    pub start_line: u32,
    pub end_line: u32,
    /// How many sections enclose it.
    pub depth: usize,
}

pub fn is_markdown(path: &str) -> bool {
    paths::has_extension(path, MARKDOWN)
}

pub fn headings(lines: &[&str]) -> Vec<Section> {
    let front_matter = lines
        .first()
        .filter(|&&first| first == "---")
        .and_then(|_| lines[1..].iter().position(|&line| line == "---"));
    let (mut found, mut closer, mut paragraph) = (Vec::new(), None::<&str>, None);
    for (index, line) in lines.iter().enumerate().skip(front_matter.map_or(0, |end| end + 2)) {
        let text = line.trim();
        let run =
            &text[..text.len() - text.trim_start_matches(text.chars().next().unwrap_or(' ')).len()];
        let above = paragraph.take();
        match (closer, run.bytes().next()) {
            (Some("-->"), _) => closer = closer.filter(|_| !text.contains("-->")),
            (Some(fence), _) => closer = closer.filter(|_| run != text || !run.starts_with(fence)),
            (_, Some(b'`' | b'~')) if run.len() >= 3 && !text[run.len()..].contains('`') => {
                closer = Some(run)
            }
            _ if indentation(line) >= 4 => paragraph = above,
            _ if text.starts_with("<!--") => closer = Some("-->").filter(|end| !text.contains(end)),
            (_, Some(b'#')) if run.len() <= 6 && text[run.len()..].starts_with([' ', '\t']) => {
                found.push((index, run.len()))
            }
            (_, Some(rule @ (b'=' | b'-'))) if run == text => {
                found.extend(above.map(|start| (start, 1 + usize::from(rule == b'-'))))
            }
            (_, None | Some(b'>' | b'|' | b'<')) => {}
            (_, Some(b'-' | b'*' | b'+')) if text[1..].starts_with(' ') => {}
            _ => paragraph = above.or(Some(index)),
        }
    }
    by_level(lines, &found)
}

pub fn guess(lines: &[&str]) -> Vec<Section> {
    let starts = |is_start: &dyn Fn(&str) -> bool| {
        (0..lines.len()).filter(|&index| is_start(lines[index])).collect::<Vec<_>>()
    };
    let tables = starts(&|line| {
        line.len() > 2
            && line.starts_with('[')
            && line.trim_end().ends_with(']')
            && !line.contains(',')
    });
    let definitions = starts(&|line| looks_like_definition(line.trim_start()));
    if tables.len() > definitions.len() {
        return by_level(lines, &tables.into_iter().map(|index| (index, 1)).collect::<Vec<_>>());
    }
    let ends = block_ends(lines);
    // A lone keyword, such as the `module` at the top, does not show that the language has them for functions.
    if definitions.len() > 1 {
        return nested(definitions.into_iter().map(|index| (index, ends[index])));
    }
    let is_block = |&index: &usize| {
        definitions.contains(&index)
            || ends[index] > index
                && lines[index].contains(char::is_alphabetic)
                && !is_comment(lines[index])
    };
    let mut blocks = nested((0..lines.len()).filter(is_block).map(|index| (index, ends[index])));
    blocks.retain(|block| block.depth < BLOCK_LEVELS);
    blocks
}

fn looks_like_definition(text: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-:.".contains(character);
    // A shell needs no keyword.
    let (name, rest) =
        text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len()));
    if !name.is_empty()
        && rest
            .trim_start()
            .strip_prefix("()")
            .is_some_and(|body| body.trim_start().starts_with('{'))
    {
        return true;
    }
    let is_modifier =
        |word: &&str| MODIFIERS.split(' ').any(|modifier| modifier.eq_ignore_ascii_case(word));
    let mut words = text.trim_start_matches('(').split_whitespace().skip_while(is_modifier);
    let (Some(keyword), Some(name)) = (words.next().map(str::to_ascii_lowercase), words.next())
    else {
        return false;
    };
    let is_sentence = text.ends_with(['.', ','])
        || !text.contains(['(', '{', '=', ':', '[']) && words.count() > 2;
    let kind = announced_by(&keyword).or_else(|| defined_by_calling(&keyword));
    kind.is_some_and(|kind| !kind.is_data())
        && name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !is_sentence
}

fn is_comment(line: &str) -> bool {
    ["# ", "//", "/*", "* ", "-- ", ";", "<!--"]
        .iter()
        .any(|start| line.trim_start().starts_with(start))
}

fn indentation(line: &str) -> usize {
    line.bytes()
        .map_while(|byte| {
            [(b' ', 1), (b'\t', 4)].iter().find(|(blank, _)| *blank == byte).map(|(_, width)| width)
        })
        .sum()
}

/// For each line, the last of those that are indented under it, or the bracket or `end` after them.
fn block_ends(lines: &[&str]) -> Vec<usize> {
    let mut ends: Vec<_> = (0..lines.len()).collect();
    let (mut open, mut previous) = (Vec::<(usize, usize)>::new(), 0);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let (indent, text) = (indentation(line), line.trim().to_ascii_lowercase());
        let goes_on = ["{", "begin"].contains(&text.as_str())
            || text.starts_with(')') && !text.ends_with([')', ';']);
        let closes = text.starts_with(['}', ')', ']'])
            || text.starts_with("end") && !text.contains(['=', '(', ':'])
            || text.starts_with("</");
        let is_continued = goes_on
            && open
                .iter()
                .rev()
                .take_while(|(_, own)| *own >= indent)
                .any(|(_, own)| *own == indent);
        while let Some((start, own)) =
            open.pop_if(|(_, own)| *own > indent || *own == indent && !is_continued)
        {
            ends[start] = if closes && own == indent { index } else { previous };
        }
        open.extend((!is_continued).then_some((index, indent)));
        previous = index;
    }
    open.into_iter().for_each(|(start, _)| ends[start] = previous);
    ends
}

/// Sections that each last until the next heading of their level or a higher one.
fn by_level(lines: &[&str], headings: &[(usize, usize)]) -> Vec<Section> {
    nested(headings.iter().enumerate().map(|(position, &(start, level))| {
        let next = headings[position + 1..]
            .iter()
            .find(|(_, other)| *other <= level)
            .map_or(lines.len(), |&(next, _)| next);
        (start, (start..next).rfind(|&index| !lines[index].trim().is_empty()).unwrap_or(start))
    }))
}

/// From the indexes of first and last lines, in order.
fn nested(spans: impl Iterator<Item = (usize, usize)>) -> Vec<Section> {
    let mut open = Vec::new();
    let section = |(start, end): (usize, usize)| {
        while open.pop_if(|last| *last < start).is_some() {}
        open.push(end);
        Section { start_line: start as u32 + 1, end_line: end as u32 + 1, depth: open.len() - 1 }
    };
    spans.map(section).collect()
}
