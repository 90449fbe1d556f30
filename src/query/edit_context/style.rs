//! The habits of a file that new code should follow. Only a clear majority is reported.

use crate::facts::Facts;
use crate::query::support::source::Source;

/// Habits show early, and a generated file may be huge.
const SAMPLED_LINES: usize = 1000;

pub(super) fn hints(source: &Source, facts: &Facts) -> Vec<String> {
    let (indentation, quotes) = source.measure(|lines| {
        let code = lines
            .take(SAMPLED_LINES)
            .filter(|line| !line.trim_start().starts_with(['*', '#', '/']));
        (indentation(code.clone()), quotes(code))
    });
    let endings = source.is_crlf.then_some("CRLF line endings");
    indentation
        .into_iter()
        .chain([quotes, naming(facts), endings].into_iter().flatten().map(str::to_owned))
        .collect()
}

fn indentation<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let (mut tabbed, mut spaced, mut steps, mut above) = (0, 0, [0; 9], 0);
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let depth = line.bytes().take_while(|&byte| byte == b' ').count();
        tabbed += usize::from(line.starts_with('\t'));
        spaced += usize::from(depth > 0);
        if let Some(count) = depth.checked_sub(above).and_then(|step| steps.get_mut(step)) {
            *count += 1;
        }
        above = depth;
    }
    if tabbed > spaced {
        return Some("indent with tabs".to_owned());
    }
    let step =
        (2..steps.len()).rev().max_by_key(|&step| steps[step]).filter(|&step| steps[step] > 0)?;
    Some(format!("indent by {step} spaces"))
}

fn quotes<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let (mut single, mut double) = (0, 0);
    // Only a pair that opens after a space or punctuation counts, which rules out apostrophes and lifetimes.
    for line in lines {
        let Some((before, rest)) = line.find(['\'', '"']).map(|at| line.split_at(at)) else {
            continue;
        };
        if before.ends_with([' ', '(', '[', '='])
            && rest[1..].find(&rest[..1]).is_some_and(|length| length > 2)
        {
            *if rest.starts_with('"') { &mut double } else { &mut single } += 1;
        }
    }
    majority([(single, "single quotes"), (double, "double quotes")])
}

fn naming(facts: &Facts) -> Option<&'static str> {
    let (mut snake, mut camel) = (0, 0);
    for (_, symbol) in
        facts.symbols().filter(|(_, symbol)| symbol.is_listed() && symbol.kind.is_callable())
    {
        let name = facts.name(symbol.name).trim_matches('_');
        if name.starts_with(char::is_lowercase) {
            snake += usize::from(name.contains('_'));
            camel += usize::from(name.contains(char::is_uppercase));
        }
    }
    majority([(snake, "snake_case functions"), (camel, "camelCase functions")])
}

fn majority([first, second]: [(usize, &'static str); 2]) -> Option<&'static str> {
    let (winner, loser) = (first.max(second), first.min(second));
    (winner.0 >= 2 && winner.0 >= 3 * loser.0).then_some(winner.1)
}
