//! Measures speed, memory and size against baselines from the same run, and prints a Markdown table for each corpus.
//!
//!     cargo bench --bench speed [-- [django] [linux] GROUP...]
//!
//! The exit status is 1 if a row misses its target.

mod asking;
mod checkout;
mod corpus;
mod growth;
mod guard;
mod hard;
mod indexing;
mod peer;
mod queries;
mod rename;
mod row;
mod saving;
mod server;
mod sources;
mod team;
mod whole;

use std::process::ExitCode;

use checkout::Checkout;
use corpus::{Corpus, DJANGO, LINUX};
use row::Row;

type Group = (&'static str, fn(&Checkout) -> Vec<Row>);

/// These run in one checkout, since a checkout and an index of Linux take minutes.
const OF_EACH_CORPUS: [Group; 6] = [
    ("cold", indexing::cold),
    ("query", queries::commands),
    ("server", queries::calls),
    ("save", saving::queries),
    ("commit", indexing::commit),
    ("share", team::sharing),
];

/// Each of these gets a clone of its own.
const OF_DJANGO: [Group; 11] = [
    ("ask", asking::calls),
    ("size", team::size),
    ("peer", peer::compare),
    ("growth", growth::shapes),
    ("hard", hard::inputs),
    ("whole", whole::answers),
    ("rename", rename::many_sites),
    ("guard", guard::hook),
    ("edit", guard::after_edit),
    ("hooks", team::hooks),
    ("disk", team::disk),
];

fn main() -> ExitCode {
    sources::use_our_allocator();
    let mut names: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if names.first().is_some_and(|first| first == sources::PARSE_ONLY) {
        sources::parse_only();
        return ExitCode::SUCCESS;
    }
    let mut corpora = vec![&DJANGO, &LINUX];
    let named: Vec<_> =
        names.extract_if(.., |name| corpora.iter().any(|corpus| corpus.name == name)).collect();
    corpora.retain(|corpus| named.is_empty() || named.iter().any(|name| name == corpus.name));
    let groups: Vec<_> = OF_EACH_CORPUS.iter().chain(&OF_DJANGO).map(|&(name, _)| name).collect();
    if let Some(unknown) = names.iter().find(|name| !groups.contains(&name.as_str())) {
        eprintln!("there is no corpus or group {unknown:?}; the groups are: {}", groups.join(", "));
        return ExitCode::from(2);
    }
    let is_chosen =
        |(group, _): &&Group| names.is_empty() || names.iter().any(|name| name == group);
    let missed: usize = corpora.into_iter().map(|corpus| print_table(corpus, is_chosen)).sum();
    ExitCode::from(u8::from(missed > 0))
}

/// Returns how many rows miss their targets.
fn print_table(corpus: &'static Corpus, is_chosen: impl Fn(&&Group) -> bool) -> usize {
    let own: &[Group] = if corpus.name == DJANGO.name { &OF_DJANGO } else { &[] };
    if !OF_EACH_CORPUS.iter().chain(own).any(|group| is_chosen(&group)) {
        return 0;
    }
    let checkout = corpus.checkout().settled();
    let (files, threads) =
        (sources::source_files(checkout.root()).len(), rayon::current_num_threads());
    println!("\n{}: {files} source files, {threads} threads\n", corpus.name);
    println!(
        "| Measure | Result | Baseline | Comparison | Target | Met |\n|---|---|---|---|---|---|"
    );
    let shared = OF_EACH_CORPUS.iter().filter(&is_chosen).flat_map(|(_, rows)| rows(&checkout));
    let apart = own
        .iter()
        .filter(&is_chosen)
        .flat_map(|(_, rows)| rows(&Checkout::of(&checkout, &[]).settled()));
    shared
        .chain(apart)
        .inspect(|row| println!("{row}"))
        .filter(|row| row.is_met == Some(false))
        .count()
}
