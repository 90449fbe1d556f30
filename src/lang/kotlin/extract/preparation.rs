//! Small changes to the source that steer the grammar around what it misreads. No name moves.

const CLASS_KEYWORDS: [&str; 3] = ["class", "interface", "object"];
const DECLARING: [&str; 7] = ["fun", "val", "var", "class", "interface", "object", "init"];

/// A base that stands for none.
pub const NO_BASE: &str = "_";

pub fn amend(source: &str) -> String {
    let lines: Vec<_> = source.split_inclusive('\n').collect();
    let (mut amended, mut next) = (String::with_capacity(source.len()), 0);
    while let Some(&line) = lines.get(next) {
        next += 1;
        let code = line.trim_end();
        let header = code.strip_suffix(" {").unwrap_or(code);
        if let Some(below) =
            lines.get(next).filter(|below| below.trim() == "->" && !code.contains("//"))
        {
            // The arrow of a lambda is found only on the line of its last parameter.
            amended += &format!("{code} ->\n{}", below.replace("->", ""));
            next += 1;
        } else if !is_bare_header(header) {
            amended += &with_separators(line);
        } else if let Some((count, constructor)) =
            constructor_below(&lines[next..]).filter(|_| header == code)
        {
            amended += line;
            amended += &constructor;
            next += count;
        } else if header != code || lines.get(next).is_none_or(|below| below.trim().is_empty()) {
            // Without a base, `public class A { }` also reads as an infix call of `class`.
            amended += &format!("{header}:{NO_BASE}{}", &line[header.len()..]);
        } else {
            amended += line;
        }
    }
    amended
}

/// Whether it declares a class with no more than modifiers, a name and type parameters.
fn is_bare_header(text: &str) -> bool {
    let is_one_list = |rest: &str| rest.find('>') == Some(rest.len().wrapping_sub(1));
    let plain = text
        .split_once('<')
        .filter(|(_, rest)| is_one_list(rest))
        .map_or(text, |(before, _)| before);
    let mut words = plain.trim_start().rsplit(' ');
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|each| each.is_alphanumeric() || "_@".contains(each))
    };
    matches!((words.next(), words.next()), (Some(name), Some(keyword)) if CLASS_KEYWORDS.contains(&keyword) && is_word(name))
        && words.all(is_word)
}

/// A primary constructor on a later line is found only if no comment and no `actual` precedes it.
/// Returns the lines up to it without those, and their number.
fn constructor_below(lines: &[&str]) -> Option<(usize, String)> {
    let is_comment =
        |line: &&&str| ["//", "/*", "*"].iter().any(|start| line.trim_start().starts_with(start));
    let comments = lines.iter().take_while(is_comment).count();
    let line = lines.get(comments)?;
    let is_constructor = line.split_once('(')?.0.ends_with("constructor");
    is_constructor
        .then(|| (comments + 1, "\n".repeat(comments) + &line.replacen("actual ", "       ", 1)))
}

/// The last member of a class that is written on one line needs a semicolon, which takes the place of
/// the space before the brace. In a block, a string or a comment, it does no harm.
fn with_separators(line: &str) -> std::borrow::Cow<'_, str> {
    let mut amended = std::borrow::Cow::Borrowed(line);
    // For each open brace, whether it holds a declaration.
    let (mut open, mut word_start) = (Vec::new(), 0);
    for (offset, character) in
        line.char_indices().filter(|&(_, each)| !each.is_alphanumeric() && each != '_')
    {
        if let Some(declares) = open.last_mut() {
            *declares |= character == ' ' && DECLARING.contains(&&line[word_start..offset]);
        }
        word_start = offset + character.len_utf8();
        let before = &line[..offset];
        match character {
            '{' => open.push(false),
            '}' if open.pop() == Some(true)
                && before.ends_with(' ')
                && !before.trim_end().ends_with(';') =>
            {
                amended.to_mut().replace_range(offset - 1..offset, ";");
            }
            _ => {}
        }
    }
    amended
}
