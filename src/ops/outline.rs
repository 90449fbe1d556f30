//! `outline`

use super::{AT, Call, Effect, Kind, Operation, Parameter, Reply, SINCE, Tool, ToolSet};
use crate::error::Result;
use crate::query::note::Noted;
use crate::query::outline::{Outline, Request, outline, outline_from_file};

const PATH: Parameter =
    Parameter::operand("path", "PATH", Kind::Text, "A file or directory").optional();
const SIGNATURES: Parameter = Parameter::flag("signatures", "Give them even for a long file");

pub(super) const OPERATION: Operation = Operation {
    command: "outline",
    summary: "List a file's symbols with their lines and signatures, or what a directory holds",
    details: "Members are indented under their type, and fields and constants share a row. The default is the current \
              directory. A file needs no index. Over 300 lines, a file gets signatures unasked only if the outline \
              stays under a tenth of its size. Markdown gets its headings, and a file in no supported language a \
              rough outline, which says so.",
    tool: Some(Tool { name: "outline", set: ToolSet::Core, effect: Effect::Reads }),
    parameters: &[PATH, SIGNATURES, SINCE, AT],
    budget: Some(4000),
    run: |call| {
        let path = call.arguments.optional_text(PATH).unwrap_or(".");
        let request = Request { path, signatures: call.arguments.flag(SIGNATURES) };
        if call.arguments.optional_text(SINCE).is_none()
            && let Some(answer) = outline_from_file(call.workspace, &request)?
        {
            return reply(call, &answer);
        }
        call.with_changes(|view, since| {
            let answer = outline(call.workspace, view, &request, since);
            call.or_package(view, path, answer.and_then(|it| reply(call, &it)))
        })
    },
};

fn reply(call: &Call<'_>, answer: &Outline) -> Result<Reply> {
    let Some(path) = answer.file() else { return call.reply(answer) };
    call.reply(&Noted::new(answer, path, call.workspace.note_in_passing(path)))
}
