//! Measures speed, memory and size on Django against baselines from the same run, and prints a Markdown table.
//!
//!     cargo bench --bench speed [-- GROUP...]
//!
//! Each group works in a clone of its own. The exit status is 1 if a row misses its target.

mod checkout;
mod guard;
mod indexing;
mod queries;
mod row;
mod team;
mod whole;

use std::path::Path;
use std::process::{Command, ExitCode};

use checkout::{Checkout, measure};
use row::Row;

type Group = (&'static str, fn(&Checkout) -> Vec<Row>);

const GROUPS: [Group; 9] = [
    ("cold", indexing::cold),
    ("commit", indexing::commit),
    ("query", queries::processes),
    ("server", queries::server),
    ("whole", whole::answers),
    ("guard", guard::hook),
    ("share", team::sharing),
    ("hooks", team::hooks),
    ("disk", team::disk),
];

fn main() -> ExitCode {
    let names: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if names == [indexing::PARSE_ONLY] {
        indexing::parse_only();
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = names.iter().find(|name| GROUPS.iter().all(|(known, _)| known != name)) {
        eprintln!("there is no group {unknown:?}; the groups are: {}", GROUPS.map(|(name, _)| name).join(", "));
        return ExitCode::from(2);
    }
    let scratch = tempfile::tempdir().expect("a temporary directory");
    let corpus = scratch.path().join("django");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/accuracy/corpus");
    measure(Command::new(script).args(["django", "--clone"]).arg(&corpus));

    println!("{} source files, {} threads\n", indexing::source_files(&corpus).len(), rayon::current_num_threads());
    println!("| Measure | Result | Baseline | Comparison | Target | Met |\n|---|---|---|---|---|---|");
    let chosen = GROUPS.iter().filter(|(group, _)| names.is_empty() || names.iter().any(|name| name == group));
    let rows = chosen.flat_map(|(_, rows)| rows(&Checkout::of(&corpus, &[]).settled()));
    let missed = rows.inspect(|row| println!("{row}")).filter(|row| !row.is_met).count();
    ExitCode::from(u8::from(missed > 0))
}
