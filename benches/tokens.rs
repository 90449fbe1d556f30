//! Measures the tokens that answers save against what an agent would read otherwise.
//!
//!     cargo bench --bench tokens [-- CORPUS...]
//!
//! It prints a Markdown table and the cases that save least, and exits with 1 if a target is missed.
//! It needs `rg` and `gzip`. Tokens are those of `o200k_base`, which the program's own estimate does not use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_git-codegraph");
const CORPORA: [&str; 4] = ["scrapy", "eslint", "go-git", "ripgrep"];

const SEED: u64 = 1;
const SAMPLES: usize = 40;
const LONG_FILE_LINES: usize = 300;
const COMMON_NAME_MATCHES: usize = 30;
const WORST_SHOWN: usize = 3;

/// Each command with the share of all baseline tokens that it must save.
const TARGETS: [(&str, f64); 3] = [("edit-context", 85.0), ("check", 70.0), ("outline", 90.0)];

/// A path and a line.
type Place = (String, u64);

struct Case {
    command: &'static str,
    corpus: String,
    subject: String,
    tokens: usize,
    baseline: usize,
    /// The compiler's references to the symbol: all, those in the text, and those that it shows or counts.
    needed: usize,
    shown: usize,
    covered: usize,
}

fn main() -> ExitCode {
    let mut names: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if names.is_empty() {
        names = CORPORA.map(String::from).into();
    }
    let cases: Vec<_> = names.iter().flat_map(|name| Corpus::open(name).cases()).collect();
    println!(
        "| Command | Corpus | Cases | Baseline | Tokens | Saved | Median | Uses shown | Shown or counted |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut remarks = Vec::new();
    let mut is_met = true;
    for (command, target) in TARGETS {
        let mut all: Vec<_> = cases.iter().filter(|case| case.command == command).collect();
        all.sort_by(|a, b| a.saved().total_cmp(&b.saved()));
        for name in &names {
            print_row(
                command,
                name,
                &all.iter().copied().filter(|case| case.corpus == *name).collect::<Vec<_>>(),
            );
        }
        let saved = print_row(command, "all", &all);
        is_met &= saved >= target;
        let losses = all.iter().filter(|case| case.tokens > case.baseline).count();
        let verdict = if saved >= target { "met" } else { "missed" };
        remarks.push(format!(
            "\n`{command}`: the target of {target}% is {verdict}. It costs more in {losses} of {} cases.",
            all.len()
        ));
        remarks.extend(all.iter().take(WORST_SHOWN).map(|case| {
            format!(
                "- {} {}: {} tokens against {}",
                case.corpus, case.subject, case.tokens, case.baseline
            )
        }));
        remarks.extend(all.iter().filter(|case| case.covered < case.needed).map(|case| {
            format!(
                "- {} {}: {} of {} uses are neither shown nor counted",
                case.corpus,
                case.subject,
                case.needed - case.covered,
                case.needed
            )
        }));
    }
    println!("{}", remarks.join("\n"));
    ExitCode::from(u8::from(!is_met))
}

impl Case {
    fn saved(&self) -> f64 {
        100.0 - percent(self.tokens, self.baseline)
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

/// Takes cases that are sorted by their saving, and returns the share of all their tokens that is saved.
fn print_row(command: &str, corpus: &str, cases: &[&Case]) -> f64 {
    let sum = |of: fn(&Case) -> usize| cases.iter().map(|case| of(case)).sum::<usize>();
    let (baseline, tokens, needed) =
        (sum(|case| case.baseline), sum(|case| case.tokens), sum(|case| case.needed));
    let (saved, median) = (
        100.0 - percent(tokens, baseline),
        cases.get(cases.len() / 2).map_or(f64::NAN, |case| case.saved()),
    );
    let share =
        |count| if needed == 0 { String::new() } else { format!("{:.1}%", percent(count, needed)) };
    let (shown, covered) = (share(sum(|case| case.shown)), share(sum(|case| case.covered)));
    println!(
        "| `{command}` | {corpus} | {} | {baseline} | {tokens} | {saved:.1}% | {median:.1}% | {shown} | {covered} |",
        cases.len()
    );
    saved
}

struct Corpus {
    name: String,
    /// A private clone, deleted on drop.
    scratch: tempfile::TempDir,
    /// The compiler's definitions in long files, shuffled: each name with its place.
    definitions: Vec<(String, Place)>,
    references: BTreeMap<Place, BTreeSet<Place>>,
}

impl Corpus {
    fn open(name: &str) -> Self {
        let accuracy = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/accuracy");
        let scratch = tempfile::tempdir().expect("a temporary directory");
        output(
            Command::new(accuracy.join("corpus"))
                .args([name, "--clone"])
                .arg(scratch.path().join("clone")),
        );
        let truth = |table: &str| -> Vec<Vec<String>> {
            let text = output(
                Command::new("gzip")
                    .arg("-dc")
                    .arg(accuracy.join(format!("truth/{name}.{table}.tsv.gz"))),
            );
            text.lines().skip(2).map(|row| row.split('\t').map(String::from).collect()).collect()
        };
        let place =
            |path: &str, line: &str| (path.to_owned(), line.parse().expect("a line number"));
        let mut corpus = Self {
            name: name.to_owned(),
            scratch,
            definitions: Vec::new(),
            references: BTreeMap::new(),
        };
        for row in truth("refs") {
            corpus
                .references
                .entry(place(&row[3], &row[4]))
                .or_default()
                .insert(place(&row[0], &row[1]));
        }
        for rows in truth("defs").chunk_by(|a, b| a[0] == b[0]) {
            if corpus.read(&rows[0][0]).lines().count() > LONG_FILE_LINES {
                corpus
                    .definitions
                    .extend(rows.iter().map(|row| (row[1].clone(), place(&row[0], &row[3]))));
            }
        }
        fastrand::Rng::with_seed(SEED).shuffle(&mut corpus.definitions);
        corpus
    }

    fn root(&self) -> PathBuf {
        self.scratch.path().join("clone")
    }

    fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(
            &std::fs::read(self.root().join(path)).expect("the truth names a file"),
        )
        .into_owned()
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        output(Command::new(program).args(arguments).current_dir(self.root()))
    }

    fn search(&self, context: &str, name: &str) -> String {
        self.run("rg", &["--sort=path", "-n", context, "-wF", "--", name])
    }

    fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for (name, place) in self.definitions.iter().take(SAMPLES) {
            cases.push(self.about_symbol(
                "edit-context",
                name,
                place,
                self.read(&place.0) + &self.search("-C5", name),
            ));
        }
        let mut seen = BTreeSet::new();
        let is_common = |(name, _): &&(String, Place)| {
            seen.insert(name.clone())
                && self.search("-C0", name).lines().count() > COMMON_NAME_MATCHES
        };
        for (name, place) in self.definitions.iter().filter(is_common).take(SAMPLES) {
            cases.push(self.about_symbol("check", name, place, self.search("-C2", name)));
        }
        let mut seen = BTreeSet::new();
        for path in self
            .definitions
            .iter()
            .map(|(_, (path, _))| path)
            .filter(|&path| seen.insert(path))
            .take(SAMPLES)
        {
            cases.push(self.case(
                "outline",
                path,
                &self.run(BINARY, &["outline", path]),
                &self.read(path),
            ));
        }
        cases
    }

    fn case(&self, command: &'static str, subject: &str, answer: &str, baseline: &str) -> Case {
        assert!(!answer.is_empty(), "`{command} {subject}` gave no answer in {}", self.name);
        let [tokens, baseline] =
            [answer, baseline].map(|text| tiktoken_rs::o200k_base_singleton().count_ordinary(text));
        Case {
            command,
            corpus: self.name.clone(),
            subject: subject.to_owned(),
            tokens,
            baseline,
            needed: 0,
            shown: 0,
            covered: 0,
        }
    }

    fn about_symbol(
        &self,
        command: &'static str,
        name: &str,
        place: &Place,
        baseline: String,
    ) -> Case {
        let selector = format!("{}::{name}@{}", place.0, place.1);
        let answer = self.run(BINARY, &[command, &selector]);
        let case = self.case(command, &selector, &answer, &baseline);
        let json = |command| {
            serde_json::from_str::<Value>(&self.run(BINARY, &[command, &selector, "--json"]))
                .expect("JSON")
        };
        // The whole JSON lists what the totals of the text count.
        let whole = json(command);
        let counted: BTreeSet<_> = if command == "check" {
            let groups = items(&whole["groups"])
                .filter(|group| group["group"] != "other" && group["group"] != "comment");
            groups.flat_map(|group| items(&group["lines"])).map(place_of).collect()
        } else {
            let refs = json("refs");
            let imports = items(&refs["uses"]).filter(|site| site["role"] == "import");
            items(&whole["callers"])
                .chain(items(&whole["uncertain"]))
                .chain(imports)
                .map(place_of)
                .collect()
        };
        let in_text = places_in(&answer, &place.0, &self.root());
        let needed = self.references.get(place).cloned().unwrap_or_default();
        let covered =
            needed.iter().filter(|site| counted.contains(site) || in_text.contains(site)).count();
        Case { needed: needed.len(), shown: needed.intersection(&in_text).count(), covered, ..case }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().expect("a list").iter()
}

fn place_of(site: &Value) -> Place {
    (site["path"].as_str().expect("a path").to_owned(), site["line"].as_u64().expect("a line"))
}

/// The lines that a text shows as source, or lists as `path:1, 2`.
fn places_in(answer: &str, home: &str, root: &Path) -> BTreeSet<Place> {
    let (mut places, mut file) = (BTreeSet::new(), home);
    for row in answer.lines() {
        if let Some(line) = row.split_once('\t').and_then(|(number, _)| number.parse().ok()) {
            places.insert((file.to_owned(), line));
        } else if row.starts_with("## ") {
            file = home;
        } else if root.join(row).is_file() {
            file = row;
        } else if let Some((path, lines)) = row.split_once(':') {
            let lines = lines.split(", ").filter_map(|line| line.split(' ').next()?.parse().ok());
            places.extend(lines.map(|line| (path.to_owned(), line)));
        }
    }
    places
}

/// The standard output of a process. Both `rg` and `check` have answers with the exit status 1.
fn output(command: &mut Command) -> String {
    let done = command
        .stdin(Stdio::null())
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        matches!(done.status.code(), Some(0 | 1)),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&done.stderr)
    );
    String::from_utf8_lossy(&done.stdout).into_owned()
}
