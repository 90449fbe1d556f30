//! `grep`

use super::{AT, Effect, Kind, Operation, Parameter, SINCE, Tool, ToolSet};
use crate::query::grep::{Request, grep};

const PATTERN: Parameter =
    Parameter::operand("pattern", "PATTERN", Kind::Text, "A regular expression");
const PATHS: Parameter =
    Parameter::operand("paths", "PATH", Kind::Texts, "Only in these files or directories")
        .optional()
        .evident();
const GLOBS: Parameter =
    Parameter::option("globs", "glob", "GLOB", Kind::Texts, "Only these files; ! excludes")
        .short('g');
const LITERAL: Parameter =
    Parameter::flag("literal", "Take the pattern as plain text").short('F').evident();
const IGNORE_CASE: Parameter =
    Parameter::option("ignore_case", "ignore-case", "", Kind::Flag, "Match either case")
        .short('i')
        .evident();
const WORD: Parameter = Parameter::flag("word", "Whole words only").short('w');
const CONTEXT: Parameter =
    Parameter::option("context", "context", "N", Kind::Number, "Lines either side");
const NUMBERS: Parameter =
    Parameter::flag("line-number", "Accepted from habit: lines are always numbered")
        .short('n')
        .for_commands();

pub(super) const OPERATION: Operation = Operation {
    command: "grep",
    summary: "Search the text of all files, grouped by file and enclosing symbol",
    details: "Patterns and globs are ripgrep's. It covers every file that git does not ignore, product code first. \
              With many matches, files shrink to line numbers, then to counts, and those that are cut are counted.",
    tool: Some(Tool { name: "search_text", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[PATTERN, PATHS, GLOBS, LITERAL, IGNORE_CASE, WORD, CONTEXT, NUMBERS, SINCE, AT],
    budget: Some(2000),
    run: |call| {
        let request = Request {
            pattern: call.arguments.text(PATTERN),
            is_literal: call.arguments.flag(LITERAL),
            ignores_case: call.arguments.flag(IGNORE_CASE),
            is_word: call.arguments.flag(WORD),
            paths: &call.arguments.texts(PATHS),
            globs: &call.arguments.texts(GLOBS),
            context: call.arguments.optional_count(CONTEXT).unwrap_or(0),
            budget: call.budget(),
            cancellation: call.cancellation,
        };
        call.with_changes(|view, since| call.reply(&grep(call.workspace, view, &request, since)?))
    },
};
