//! One reader for each format of output. It sees each line once, and holds only what it has not finished.

/// A regular expression, compiled when it is first used.
macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

mod alarms;
mod cargo;
mod go;
mod javascript;
mod php;
mod pytest;
mod tap;

pub(super) use alarms::Alarms;
pub(super) use cargo::Cargo;
pub(super) use go::Go;
pub(super) use javascript::{Eslint, Jest, Tsc, Vitest};
pub(super) use pytest::Pytest;

use super::findings::Findings;

/// How many failed tests a reader holds while it waits for their messages or their package.
const MOST_WAITING: usize = 2000;

pub(super) trait Reader {
    fn read(&mut self, line: &str, findings: &mut Findings);

    /// Hands over what it holds. The output may have ended anywhere.
    fn finish(&mut self, findings: &mut Findings);
}

type Readers = Vec<Box<dyn Reader>>;

pub(super) fn one<R: Reader + Default + 'static>() -> Readers {
    vec![Box::new(R::default())]
}

pub(super) fn php() -> Readers {
    vec![Box::new(php::PhpUnit::default()), Box::new(php::Pest::default())]
}

/// For a script, which may call any of them.
pub(super) fn all() -> Readers {
    let each: [fn() -> Readers; 9] = [
        one::<Pytest>,
        one::<Vitest>,
        one::<Jest>,
        one::<Tsc>,
        one::<Eslint>,
        php,
        one::<Go>,
        one::<Cargo>,
        one::<tap::Tap>,
    ];
    each.into_iter().flat_map(|readers| readers()).collect()
}

/// The first `N` groups of a match. One that took no part is empty.
fn parts<'l, const N: usize>(pattern: &regex::Regex, line: &'l str) -> Option<[&'l str; N]> {
    // Most lines do not match, and that is told without allocating.
    let found = pattern.is_match(line).then(|| pattern.captures(line))??;
    Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |group| group.as_str())))
}
