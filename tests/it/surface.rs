//! All that users and programs can rely on, one fact to a line, against the list in `fixtures/surface.txt`.

mod answers;
mod library;

use std::collections::BTreeSet;

use regex::Regex;

use crate::repo::{Repo, own_files};

const LIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/surface.txt");

type Facts = BTreeSet<String>;

#[tokio::test]
async fn nothing_is_taken_away_and_nothing_is_promised_by_accident() {
    let parts = [command_line(), tools().await, settings(), answers::fields(), library::items()];
    let offered: Facts = parts.into_iter().flatten().collect();
    let promised: Facts =
        std::fs::read_to_string(LIST).unwrap().lines().map(str::to_owned).collect();
    let lines = |facts: &mut dyn Iterator<Item = &String>| {
        facts.map(|fact| format!("{fact}\n")).collect::<String>()
    };

    let gone = lines(&mut promised.difference(&offered));
    assert!(
        gone.is_empty(),
        "Users' scripts, agents and programs rely on these, as docs/compatibility.md promises. \
         Keep them, unless users gain. Then delete their lines from {LIST}, \
         and give the upgrade step in CHANGELOG.md:\n{gone}"
    );
    let new = lines(&mut offered.difference(&promised));
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        return std::fs::write(LIST, lines(&mut offered.iter())).unwrap();
    }
    assert!(
        new.is_empty(),
        "These can never be taken back once they are released. If they are meant, and named like their kin, \
         promise them with `UPDATE_EXPECT=1 cargo test --test it surface`:\n{new}"
    );
}

fn commands(repo: &Repo) -> Vec<String> {
    let help = repo.ok(&["-h"]);
    let rows = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    rows.filter_map(|row| row.split_whitespace().next())
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect()
}

/// Operands go by their positions, since their placeholders are only words of the help.
fn command_line() -> Facts {
    let repo = Repo::plain();
    let argument =
        Regex::new(r"^ {2,6}((?:-\w, )?--[\w-]+|-\w|\[\S+\]|<\S+>)( <\S+>)?(\.\.\.)?").unwrap();
    let choices = Regex::new(r"\[(?:possible values|(?:short )?alias(?:es)?): ([^\]]*)\]").unwrap();
    let mut facts = Facts::new();
    for command in commands(&repo) {
        facts.insert(format!("command {command}"));
        let (mut operands, mut latest) = (0, String::new());
        for line in repo.ok(&[&command, "-h"]).lines() {
            if let Some(found) = argument.captures(line) {
                let (name, takes_value) = (&found[1], found.get(2).is_some());
                operands += usize::from(!name.starts_with('-'));
                latest = if name.starts_with('-') {
                    name.to_owned()
                } else {
                    format!("operand {operands}")
                };
                let traits = [
                    ("", true),
                    (" takes a value", takes_value),
                    (" is optional", name.starts_with('[')),
                ];
                let traits = traits.into_iter().chain([(" repeats", found.get(3).is_some())]);
                let subject = if name == "-C" || name == "-h, --help" { "*" } else { &command };
                latest = format!("command {subject} {latest}");
                facts.extend(
                    traits.filter(|(_, holds)| *holds).map(|(words, _)| format!("{latest}{words}")),
                );
            }
            for found in choices.captures_iter(line) {
                facts
                    .extend(found[1].split(", ").map(|choice| format!("{latest} may be {choice}")));
            }
        }
    }
    facts
}

async fn tools() -> Facts {
    let (repo, mut facts) = (Repo::empty(), Facts::new());
    for set in ["core", "analysis", "workflow", "admin"] {
        for tool in
            crate::mcp::connect(&repo, &["--tools", set]).await.list_all_tools().await.unwrap()
        {
            facts.insert(format!("tool {} is in {set}", tool.name));
            let required = tool.input_schema.get("required").and_then(|names| names.as_array());
            for (name, schema) in tool.input_schema["properties"].as_object().unwrap() {
                let argument = format!("tool {} {name}", tool.name);
                facts.insert(format!("{argument}: {}", schema["type"].as_str().unwrap()));
                if !required.is_some_and(|required| required.iter().any(|known| known == name)) {
                    facts.insert(format!("{argument} is optional"));
                }
                let choices = schema["enum"].as_array().into_iter().flatten();
                facts.extend(
                    choices.map(|choice| format!("{argument} may be {}", choice.as_str().unwrap())),
                );
            }
        }
    }
    facts
}

/// Git settings and environment variables, each of which the reference must describe.
fn settings() -> Facts {
    let name = Regex::new(r#""(codegraph\.[a-zA-Z]+|CODEGRAPH_[A-Z_]+)""#).unwrap();
    let mut facts = Facts::new();
    for (_, text) in own_files("src", "rs") {
        for found in name.captures_iter(&text) {
            let is_described =
                include_str!("../../docs/reference.md").contains(&format!("| `{}` |", &found[1]));
            assert!(is_described, "docs/reference.md does not describe {}", &found[1]);
            facts.insert(format!("setting {}", &found[1]));
        }
    }
    facts
}
