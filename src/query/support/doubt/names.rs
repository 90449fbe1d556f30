//! Arithmetic on names: the patterns that match one, and the names that are derived from one.

use crate::resolve::{Case, Derivation};

/// Whether one of the patterns, which spaces separate, matches all of `text`. A `*` stands for any text.
pub fn is_among(patterns: &str, text: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| matches(pattern, text))
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    rest.and_then(|rest| {
        middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
    })
    .is_some()
}

/// What the one `*` of a pattern stands for in `name`, if that is whole words of it.
pub fn stem<'n>(pattern: &str, name: &'n str) -> Option<&'n str> {
    let (start, end) = pattern.split_once('*')?;
    let stem = name.strip_prefix(start)?.strip_suffix(end)?;
    let is_joint = |at: usize| at == 0 || at == name.len() || joints(name).any(|joint| joint == at);
    Some(stem).filter(|stem| {
        !stem.is_empty() && is_joint(start.len()) && is_joint(start.len() + stem.len())
    })
}

/// The offsets within a name at which one of its words starts or ends.
fn joints(name: &str) -> impl Iterator<Item = usize> + Clone {
    let bytes = name.as_bytes();
    (1..bytes.len()).filter(move |&at| {
        let (before, here) = (bytes[at - 1], bytes[at]);
        let ends_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        (before == b'_') != (here == b'_')
            || here.is_ascii_uppercase() && (!before.is_ascii_uppercase() || ends_acronym)
            || here.is_ascii_digit() && !before.is_ascii_digit()
    })
}

/// Longer names are cut only near their ends.
const MOST_JOINTS: usize = 12;

/// The patterns by which code could put this name together, the most telling first.
pub fn patterns(name: &str) -> Vec<String> {
    let mut joints: Vec<_> = joints(name).collect();
    if joints.len() > MOST_JOINTS {
        joints.drain(MOST_JOINTS / 2..joints.len() - MOST_JOINTS / 2);
    }

    let mut patterns = Vec::new();
    for (index, &start) in joints.iter().enumerate() {
        patterns.extend([format!("{}*", &name[..start]), format!("*{}", &name[start..])]);
        patterns.extend(
            joints[index + 1..].iter().map(|&end| format!("{}*{}", &name[..start], &name[end..])),
        );
    }
    patterns.retain(|pattern| pattern.trim_matches(['*', '_']).len() > 1);
    patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.len()));
    patterns
}

pub fn derived(derivation: &Derivation, name: &str, owner: &str) -> Option<String> {
    let stem = in_case(stem(derivation.from, name)?, derivation.case);
    Some(derivation.to.replace('@', owner.trim_start_matches('_')).replace('*', &stem))
        .filter(|it| it != name)
}

pub fn in_case(stem: &str, case: Case) -> String {
    let starts =
        [0].into_iter().chain(joints(stem).filter(|&at| !stem.as_bytes()[at].is_ascii_digit()));
    let ends = starts.clone().skip(1).chain([stem.len()]);
    let words = starts
        .zip(ends)
        .map(|(start, end)| &stem[start..end])
        .filter(|word| !word.starts_with('_'));

    match case {
        Case::Same => stem.to_owned(),
        Case::Pascal => words.map(|word| with_first(word, char::to_ascii_uppercase)).collect(),
        Case::Camel => with_first(&in_case(stem, Case::Pascal), char::to_ascii_lowercase),
        Case::Lower => words.collect::<String>().to_ascii_lowercase(),
        Case::Snake => words.collect::<Vec<_>>().join("_").to_ascii_lowercase(),
        Case::Kebab => words.collect::<Vec<_>>().join("-").to_ascii_lowercase(),
    }
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_name_keeps_whole_words() {
        let derive = |from, to, case, name| {
            derived(&Derivation::new(|_| true, from, to, case), name, "_Gate")
        };

        assert_eq!(derive("*", "get*", Case::Pascal, "userID").as_deref(), Some("getUserID"));
        assert_eq!(
            derive("get*", "*", Case::Camel, "getCoatColour").as_deref(),
            Some("coatColour")
        );
        assert_eq!(derive("*", "*", Case::Pascal, "_first_name").as_deref(), Some("FirstName"));
        assert_eq!(derive("*", "*", Case::Kebab, "HTTPServer2").as_deref(), Some("http-server2"));
        assert_eq!(derive("__*", "_@__*", Case::Same, "__seal").as_deref(), Some("_Gate__seal"));
        assert_eq!(derive("is*", "*", Case::Camel, "issue"), None);
    }

    #[test]
    fn a_name_is_built_from_whole_words() {
        assert_eq!(patterns("onSave"), ["*Save", "on*"]);
        assert!(patterns("get_tint_display").contains(&"get_*_display".to_owned()));
        assert!(is_among("*.js */versions/*", "/db/versions/a.py") && !is_among("a*a */b/*", "a"));
    }
}
