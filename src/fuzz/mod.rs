//! The entry points of the fuzz targets in `fuzz/`. Only a fuzzing build and the tests have them.
//!
//! Each takes any bytes, runs no command, and writes only below the temporary directory.

mod seeds;

use crate::lang::fuzz::{CONFIGURATIONS, NOTEBOOKS, TEMPLATES, one_of};
use crate::{agent, index, lang, query, scope, store};

/// One reader under test.
pub struct Target {
    /// That of its file in `fuzz/targets`.
    pub name: &'static str,
    /// Panics if the reader is at fault.
    pub run: fn(&[u8]),
    /// Sound inputs, made of the project's own fixtures and tests.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Whether it looks at the paths that its input names, so that random input needs a root directory of its own.
    pub follows_paths: bool,
}

const fn target(name: &'static str, run: fn(&[u8]), seeds: fn() -> Vec<Vec<u8>>) -> Target {
    Target { name, run, seeds, follows_paths: false }
}

/// Every target.
pub const TARGETS: [Target; 13] = [
    target("shards", store::fuzz::shard, seeds::shards),
    target("segments", index::fuzz::segment, seeds::segments),
    target("selectors", query::support::fuzz::selector, seeds::selectors),
    target("scopes", scope::fuzz::scope_file, seeds::scope_files),
    Target {
        follows_paths: true,
        ..target("payloads", agent::guard::fuzz::payload, seeds::payloads)
    },
    Target {
        follows_paths: true,
        ..target("commands", agent::guard::fuzz::command, seeds::commands)
    },
    target("outputs", agent::run::fuzz::output, seeds::outputs),
    target("extractors", lang::fuzz::source, seeds::sources),
    target("templates", |input| one_of(&TEMPLATES, input), || seeds::named(&TEMPLATES)),
    target("notebooks", |input| one_of(&NOTEBOOKS, input), seeds::notebooks),
    target("configurations", lang::fuzz::configuration, || seeds::named(&CONFIGURATIONS)),
    target("metadata", lang::fuzz::metadata, seeds::metadata),
    target("issues", query::ask::fuzz::issue, seeds::issues),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::Facts;

    #[test]
    fn every_target_takes_its_seeds_whole_cut_and_damaged() {
        let mut random = fastrand::Rng::with_seed(9);
        for target in TARGETS {
            let seeds = (target.seeds)();
            assert!(seeds.len() >= 10, "{} has {} seeds", target.name, seeds.len());
            for mut seed in random.choose_multiple(seeds, 12) {
                (target.run)(&seed);
                (target.run)(&seed[..random.usize(..seed.len())]);
                if !target.follows_paths {
                    let at = random.usize(..seed.len());
                    seed[at] = random.u8(..);
                    (target.run)(&seed);
                }
            }
        }
    }

    /// A forged shard may give an operation or a call fewer operands than any extractor does.
    #[test]
    fn facts_whose_lists_are_all_empty_are_resolved() {
        for seed in seeds::sources() {
            let mut block = lang::Dialect::BuiltIn(seed[0]).extract(&seed[1..]);
            let [.., lists, _strays] =
                Facts::open(&block).unwrap().tables().map(|table| table.addresses);
            let start = lists.start - block.as_ptr().addr();
            block[start..start + lists.len()].fill(0);
            lang::fuzz::resolve_all(Facts::open(&block).unwrap());
        }
    }

    #[test]
    fn every_language_has_seeds() {
        let seeds = seeds::sources();
        let is_seeded = |language| {
            seeds.iter().any(|seed| lang::Dialect::BuiltIn(seed[0]).language() == language)
        };
        for dialect in lang::Dialect::built_in() {
            assert!(is_seeded(dialect.language()), "{}", dialect.language());
        }
    }
}
