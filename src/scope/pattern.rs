//! The patterns of a scope.
//!
//! They are kept as tokens and not compiled, because a conflict is a path that two patterns share,
//! and because the guard reads them anew for every call.

use rustc_hash::FxHashMap;

/// How many patterns the braces of one may stand for.
const MOST_ALTERNATIVES: usize = 256;

/// One step of a pattern over names, or of a name's pattern over characters.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step<T> {
    /// Any number of anything.
    Many,
    One(T),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Letter {
    Is(char),
    Among { ranges: Vec<(char, char)>, is_negated: bool },
}

pub(super) type Name = Vec<Step<Letter>>;

/// It matches a path, and all that lies below it.
pub(super) type Glob = Vec<Step<Name>>;

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub text: String,
    pub globs: Vec<Glob>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Patterns {
    pub all: Vec<Pattern>,
    /// Generated scopes list hundreds of plain paths, which need no matching. Both hold positions in `all`.
    plain: FxHashMap<String, usize>,
    wild: Vec<usize>,
}

/// The pattern that matches `path` alone.
pub fn literal(path: &str) -> String {
    let escape = |letter: char| match letter {
        '*' | '?' | '[' | '{' => format!("[{letter}]"),
        // A backslash would separate names, so it can only be approximated.
        '\\' => "?".to_owned(),
        _ => letter.to_string(),
    };
    let anchor =
        if path.is_empty() || path.starts_with('!') || path.contains('\\') { "./" } else { "" };
    std::iter::once(anchor.to_owned()).chain(path.chars().map(escape)).collect()
}

impl Patterns {
    pub fn push(&mut self, pattern: Pattern) {
        let paths: Option<Vec<_>> = pattern.globs.iter().map(|glob| plain_path(glob)).collect();
        match paths.filter(|paths| paths.iter().all(|path| !path.is_empty())) {
            Some(paths) => self.plain.extend(paths.into_iter().map(|path| (path, self.all.len()))),
            None => self.wild.push(self.all.len()),
        }
        self.all.push(pattern);
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|pattern| pattern.text.as_str())
    }

    pub fn matching(&self, path: &str) -> Option<&str> {
        let mut starts =
            std::iter::once(path).chain(path.rmatch_indices('/').map(|(slash, _)| &path[..slash]));
        let plain = starts.find_map(|start| self.plain.get(start));
        let found =
            plain.or_else(|| self.wild.iter().find(|&&index| self.all[index].matches(path)))?;
        Some(&self.all[*found].text)
    }
}

impl Pattern {
    /// The error completes "the pattern …".
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if text.trim().is_empty() {
            return Err("is empty");
        }
        if text.starts_with('!') {
            return Err("is a negation, which scopes do not have: list the files that are allowed");
        }
        let slashed = text.replace('\\', "/");
        if slashed.split('/').any(|name| name == "..") {
            return Err("has `..`, but patterns stay below the directory of the scope file");
        }
        let mut globs: Vec<_> =
            alternatives(&slashed)?.iter().map(|alternative| glob(alternative)).collect();
        // Web frameworks name files `[id].tsx`, so brackets also stand for themselves.
        if slashed.contains('[') {
            let verbatim = alternatives(&slashed)?
                .into_iter()
                .map(|alternative| alternative.replace('[', "[[]"));
            globs.extend(verbatim.map(|alternative| glob(&alternative)));
        }
        Ok(Self { text: text.to_owned(), globs })
    }

    pub fn matches(&self, path: &str) -> bool {
        let names = path.split('/').filter(|name| !name.is_empty());
        let fits =
            |pattern: &Name, name: &str| run(pattern, name.chars(), Letter::admits, End::Exact);
        self.globs.iter().any(|glob| run(glob, names.clone(), fits, End::Open))
    }
}

impl Letter {
    pub fn admits(&self, letter: char) -> bool {
        match self {
            Self::Is(own) => *own == letter,
            Self::Among { ranges, is_negated } => {
                ranges.iter().any(|&(first, last)| (first..=last).contains(&letter)) != *is_negated
            }
        }
    }
}

#[derive(PartialEq)]
enum End {
    Exact,
    /// Items may be left over.
    Open,
}

/// Only the latest `Many` is ever retried, so the time is bounded by the product of the lengths.
fn run<T, I: Iterator + Clone>(
    steps: &[Step<T>],
    mut items: I,
    fits: impl Fn(&T, I::Item) -> bool,
    end: End,
) -> bool {
    let (mut at, mut retry) = (0, None);
    loop {
        match steps.get(at) {
            Some(Step::Many) => {
                at += 1;
                retry = Some((at, items.clone()));
            }
            Some(Step::One(step)) if items.next().is_some_and(|item| fits(step, item)) => at += 1,
            None if end == End::Open || items.next().is_none() => return true,
            _ => {
                let Some((after, rest)) = &mut retry else { return false };
                if rest.next().is_none() {
                    return false;
                }
                (at, items) = (*after, rest.clone());
            }
        }
    }
}

/// The patterns that the braces of `text` stand for.
fn alternatives(text: &str) -> Result<Vec<String>, &'static str> {
    let (mut done, mut open) = (Vec::new(), vec![text.to_owned()]);
    while let Some(text) = open.pop() {
        // The innermost pair with a comma comes first.
        let pair = text.match_indices('}').find_map(|(end, _)| {
            let start = text[..end].rfind('{').filter(|&start| !text[start..].starts_with("{]"))?;
            (text[start..end].contains(',') && !text[start..end].contains('}'))
                .then_some((start, end))
        });
        match pair {
            Some((start, end)) => open.extend(
                text[start + 1..end]
                    .rsplit(',')
                    .map(|choice| format!("{}{choice}{}", &text[..start], &text[end + 1..])),
            ),
            None => done.push(text),
        }
        if done.len() + open.len() > MOST_ALTERNATIVES {
            return Err("has too many alternatives in braces");
        }
    }
    Ok(done)
}

fn glob(text: &str) -> Glob {
    let names = text.split('/').filter(|name| !matches!(*name, "" | "."));
    let mut glob: Glob = names
        .map(|name| if name == "**" { Step::Many } else { Step::One(letters(name)) })
        .collect();
    if !text.contains('/') && text.contains(['*', '?']) && plain_path(&glob).is_none() {
        glob.insert(0, Step::Many);
    }
    glob
}

fn letters(mut name: &str) -> Name {
    let mut steps = Vec::new();
    while let Some(first) = name.chars().next() {
        name = &name[first.len_utf8()..];
        steps.push(match first {
            '*' => Step::Many,
            '?' => Step::One(Letter::Among { ranges: Vec::new(), is_negated: true }),
            '[' => Step::One(class(&mut name).unwrap_or(Letter::Is('['))),
            _ => Step::One(Letter::Is(first)),
        });
    }
    steps
}

/// Takes the rest of a `[…]` from `rest`, if it is closed. Its first member may be `]`.
fn class(rest: &mut &str) -> Option<Letter> {
    let (body, is_negated) =
        rest.strip_prefix(['!', '^']).map_or((*rest, false), |body| (body, true));
    let (end, _) = body.match_indices(']').find(|&(end, _)| end > 0)?;
    *rest = &body[end + 1..];
    let (members, mut ranges) = (body[..end].chars().collect::<Vec<_>>(), Vec::new());
    let mut left = &members[..];
    while let [first, '-', last, others @ ..] | [first @ last, others @ ..] = left {
        ranges.push((*first, *last));
        left = others;
    }
    Some(match members[..] {
        [only] if !is_negated => Letter::Is(only),
        _ => Letter::Among { ranges, is_negated },
    })
}

/// The one path that a glob with no wildcard names.
pub(super) fn plain_path(glob: &[Step<Name>]) -> Option<String> {
    let letter = |step: &Step<Letter>| {
        if let Step::One(Letter::Is(letter)) = step { Some(*letter) } else { None }
    };
    let name = |step: &Step<Name>| {
        if let Step::One(name) = step { name.iter().map(letter).collect() } else { None }
    };
    Some(glob.iter().map(name).collect::<Option<Vec<String>>>()?.join("/"))
}
