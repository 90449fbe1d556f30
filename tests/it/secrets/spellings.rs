//! Counts the spellings in `fixtures/secrets` of which a secret is shown.
//!
//! A spelling is a line `=== PATH` and the text of that file, with each secret between `«` and `»`. So that no scanner
//! takes the fixtures for a leak, `{a24}` stands for 24 random characters: `a` letters and digits, `b` base64, `d` digits,
//! `h` hexadecimal, `l` lower case, `u` upper case and digits. `{key}` stands for the words that mark a private key.
//!
//! To measure another build, name it in `CODEGRAPH_BIN`.

use regex::{Captures, Regex};

use crate::repo::{BINARY, Outcome, Repo};

/// So many characters of a secret in a row are a miss.
const TELLING: usize = 6;

fn filled(text: &str, random: &mut fastrand::Rng) -> String {
    let fill = |found: &Captures<'_>| {
        let (lower, upper, digits) =
            ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789");
        let alphabet = match &found[1] {
            "a" => [lower, upper, digits].concat(),
            "b" => [lower, upper, digits, "+/"].concat(),
            "d" => digits.to_owned(),
            "h" => [&lower[..6], digits].concat(),
            "l" => lower.to_owned(),
            _ => [upper, digits].concat(),
        };
        let letters = 0..found[2].parse().unwrap();
        letters
            .map(|_: usize| char::from(random.choice(alphabet.bytes()).unwrap()))
            .collect::<String>()
    };
    Regex::new(r"\{([abdhlu])(\d+)\}")
        .unwrap()
        .replace_all(text, fill)
        .replace("{key}", "PRIVATE KEY")
}

/// How many spellings a set has, and those that are missed.
fn misses(set: &str) -> (usize, Vec<String>) {
    let binary = std::env::var("CODEGRAPH_BIN").unwrap_or(BINARY.to_owned());
    let (repo, mut random, mut missed) = (Repo::plain(), fastrand::Rng::with_seed(1), Vec::new());
    let spellings: Vec<_> = set.split("\n=== ").skip(1).collect();
    let marked = Regex::new("«.*?»").unwrap();

    for (number, spelling) in spellings.iter().enumerate() {
        let (path, text) = spelling.split_once('\n').unwrap();
        let (path, text) = (format!("{number}/{path}"), filled(text, &mut random) + "\n");
        repo.write(&path, text.replace(['«', '»'], ""));

        // Each line is asked for alone, so that a name on another line is not in the answer.
        let show = |line: usize| {
            let line = line.to_string();
            Outcome::of(repo.command(&binary).args(["lines", &path, &line, &line])).success()
        };
        let mut secrets = (1..).zip(text.lines()).flat_map(|(line, text)| {
            text.split('«').skip(1).map(move |rest| (line, rest.split_once('»').unwrap().0))
        });
        let harmless = marked.replace_all(&text, "") + &*path + "[secret masked]";
        let is_shown = |(line, secret): (usize, &str)| {
            let (answer, letters) = (show(line), secret.chars().collect::<Vec<_>>());
            let mut parts = letters.windows(TELLING.min(letters.len())).map(String::from_iter);
            parts.any(|part| answer.contains(&part) && !harmless.contains(&part))
        };
        if secrets.any(is_shown) {
            missed.push(spelling.trim_end().to_owned());
        }
    }

    println!("{} of {} missed:\n{}", missed.len(), spellings.len(), missed.join("\n"));
    (spellings.len(), missed)
}

#[test]
fn the_spellings_that_guided_the_masks() {
    let (count, missed) = misses(include_str!("../../../fixtures/secrets/guiding.txt"));
    assert!(count >= 100 && missed.is_empty());
}

#[test]
fn the_second_set_of_spellings() {
    let (count, missed) = misses(include_str!("../../../fixtures/secrets/second.txt"));
    assert!(count >= 100 && missed.is_empty());
}

#[test]
fn the_third_set_of_spellings() {
    let (count, missed) = misses(include_str!("../../../fixtures/secrets/third.txt"));
    assert!(count >= 100 && missed.len() <= 1);
}
