//! Astro and MDX, whose markup is read as Svelte's once their scripts and their prose are set apart.

use super::*;

/// Between the fences of `---` at the start of a file.
fn front_matter(text: &str) -> Option<Range<usize>> {
    let start = text.len() - text.trim_start().strip_prefix("---")?.len();
    Some(start..start + text[start..].find("\n---")? + 1)
}

pub(super) fn read_astro(text: &str, facts: &mut Builder) {
    let scripts = Vec::from_iter(front_matter(text));
    read_page(text, scripts.clone(), scripts, facts);
}

pub(super) fn read_mdx(text: &str, facts: &mut Builder) {
    let (mut scripts, mut skipped) =
        (Vec::<Range<usize>>::new(), Vec::from_iter(front_matter(text)));
    let (mut fence, mut is_in_script) = (None, false);
    let mut start = skipped.first().map_or(0, |matter| matter.end);

    for line in text[start..].split_inclusive('\n') {
        let (bytes, content) = (start..start + line.len(), line.trim());
        start = bytes.end;
        let marks = content.len() - content.trim_start_matches(['`', '~']).len();

        // A block of imports or exports ends at an empty line.
        is_in_script &= !content.is_empty();
        is_in_script |=
            fence.is_none() && (line.starts_with("import ") || line.starts_with("export "));
        if is_in_script {
            let earlier = scripts.pop_if(|block| block.end == bytes.start);
            scripts.push(earlier.map_or(bytes.start, |block| block.start)..bytes.end);
            skipped.push(bytes);
        } else if fence.is_some() || marks >= 3 {
            fence = match fence {
                Some(open) => Some(open).filter(|&open| marks < open || marks < content.len()),
                None => Some(marks),
            };
            skipped.push(bytes);
        } else {
            skipped
                .extend(quoted_code(line).map(|it| bytes.start + it.start..bytes.start + it.end));
        }
    }
    read_page(text, scripts, skipped, facts);
}

/// What stands between backticks outside braces, and each character behind a backslash.
fn quoted_code(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut at, mut depth) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, line.as_bytes().get(at..)?);
            at += 1;
            match rest.first()? {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                b'\\' if rest.get(1).is_some_and(u8::is_ascii_punctuation) => {
                    at += 1;
                    return Some(start..at);
                }
                b'`' if depth <= 0 => {
                    let marks =
                        &line[start..start + rest.iter().take_while(|&&it| it == b'`').count()];
                    let after = start + marks.len();
                    at = line[after..]
                        .find(marks)
                        .map_or(after, |length| after + length + marks.len());
                    return Some(start..at);
                }
                _ => {}
            }
        }
    })
}

fn read_page(
    text: &str,
    scripts: Vec<Range<usize>>,
    skipped: Vec<Range<usize>>,
    facts: &mut Builder,
) {
    let mut bytes = text.as_bytes().to_vec();
    skipped.iter().for_each(|range| bytes[range.clone()].fill(b' '));
    let rest = String::from_utf8_lossy(&bytes);

    let mut markup = markup::scan(Syntax::Svelte, &rest);
    markup.scripts.retain(|script| script.language.is_empty());
    markup.scripts.extend(scripts.into_iter().map(|code| Script {
        code,
        language: "tsx",
        is_setup: false,
    }));
    markup.scripts.sort_by_key(|script| script.code.start);
    markup.scripts.dedup_by(|later, earlier| later.code.start < earlier.code.end);
    // Its expressions hold JSX, whether or not it has a script.
    markup.has_jsx = true;
    read_component(Syntax::Svelte, text, markup, facts);
}
