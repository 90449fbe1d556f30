//! Writes `docs/reference.md` from the command line's grammar, and fails when that page is stale.

use clap::Command;

use super::command::{DIRECTORY, JSON, command};
use super::manual::{meaning, spelling, usage};
use crate::ops::{InTools, OPERATIONS, Parameter};

const INTRODUCTION: &str = "\
# Command reference

<!-- Generated from the table in src/ops. To update it: UPDATE_EXPECT=1 cargo test reference -->

[answers.md](answers.md) describes selectors, budgets and exit status, and [mcp.md](mcp.md) the server.

| Everywhere | Tool argument | Meaning |
|---|---|---|
| `-C DIR`, `-p DIR` | `project_path` | Run as if started in this directory |
| `--json` | | Print the answer as JSON (not for `serve`, `manual` and `completions`) |

| Git setting or variable | Meaning |
|---|---|
| `codegraph.dependencies` | `off`, or the virtual environment or `node_modules` whose [packages](dependencies.md) are read [default: those that are found] |
| `codegraph.guardLines` | The longest file that the [guard](guard.md#long-reads) lets be read whole, or 0 for any [default: 300] |
| `codegraph.remoteRefPrefix` | Where the index and the notes are [published](teams.md#sharing-the-index) [default: refs/codegraph] |
| `codegraph.runAllow` | One more command that [`run`](run.md#what-may-run) may start. It repeats, and the repository cannot set it |
| `codegraph.savingsLog` | `false` stops the log of [`savings`](overview.md#savings) |
| `CODEGRAPH_LOG` | Logs the stages of a call and their times on stderr: a level such as `debug`, or `TARGET=LEVEL` separated by commas |
| `CODEGRAPH_RUN_ALLOW` | Like `codegraph.runAllow`, with commands separated by `;` |
| `CODEGRAPH_SCOPE` | `on` enforces a [scope](scopes.md#the-file) that is off |
";

fn section(command: &Command) -> String {
    let name = command.get_name();
    let operation = OPERATIONS.iter().find(|operation| operation.command == name);
    let tool = operation.and_then(|operation| operation.tool.as_ref());
    let parts = OPERATIONS.iter().filter(|operation| {
        operation.command.split_once(' ').is_some_and(|(command, _)| command == name)
    });
    let arguments: Vec<_> = command
        .get_arguments()
        .filter(|argument| ![JSON, DIRECTORY].contains(&argument.get_id().as_str()))
        .collect();
    let mut text = format!("\n## {name}\n\n    {}\n\n", usage(command));
    text += &format!(
        "{}. {}\n\n",
        command.get_about().unwrap(),
        command.get_after_long_help().unwrap()
    );
    if let Some(tool) = tool {
        text += &format!("MCP tool `{}`, in the set `{}`.\n\n", tool.name, tool.set.name());
    }
    for (part, tool) in parts.filter_map(|part| Some((part, part.tool.as_ref()?))) {
        let names: Vec<_> =
            part.all_parameters().map(|parameter| format!("`{}`", parameter.name)).collect();
        text += &format!(
            "`{}` is the MCP tool `{}`, in the set `{}`, with {}.\n\n",
            part.command,
            tool.name,
            tool.set.name(),
            names.join(", ")
        );
    }
    if arguments.is_empty() {
        text.pop();
        return text;
    }
    text += "| Argument | Tool argument | Meaning |\n|---|---|---|\n";
    for argument in arguments {
        let is_offered = |parameter: Parameter| {
            parameter.name == argument.get_id()
                && !matches!(parameter.in_tools, InTools::Absent | InTools::Refused)
        };
        let is_offered = tool.is_some()
            && operation.is_some_and(|operation| operation.all_parameters().any(is_offered));
        let tool_argument =
            if is_offered { format!("`{}` ", argument.get_id()) } else { String::new() };
        let short = argument.get_short().map_or(String::new(), |letter| format!("`-{letter}`, "));
        text += &format!(
            "| {short}`{}` | {tool_argument}| {} |\n",
            spelling(argument),
            meaning(argument)
        );
    }
    text
}

#[test]
fn the_reference_page_is_current() {
    command().debug_assert();
    let page =
        INTRODUCTION.to_owned() + &command().get_subcommands().map(section).collect::<String>();
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md")]
        .assert_eq(&page);
}
