//! Jupyter notebooks, whose JSON has each line of code as a string on a line of its own.

use jsonc_parser::ast::{Object, StringLit, Value};

use crate::facts::{Builder, Passage, Position, ProblemKind, Quoted};
use crate::lang::text::LineStarts;

pub fn read(text: &str, facts: &mut Builder) {
    let lines = LineStarts::of(text);
    let notebook = match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
    {
        Ok(parsed) => parsed.value,
        Err(error) => {
            return facts.problem(ProblemKind::Syntax, lines.position(error.range().start).line);
        }
    };
    let Some(notebook) = notebook.as_ref().and_then(Value::as_object).filter(|it| is_python(it))
    else {
        return;
    };

    // By line, the code and the offset at which the file has it.
    let mut code = vec![("", 0); text.lines().count()];
    let strings = code_strings(notebook);
    for string in &strings {
        let (line, own) = (lines.position(string.range.start).line, string.value.trim_end());
        let place = &mut code[line as usize - 1];
        if own.contains('\n') || !place.0.is_empty() {
            return facts.problem(ProblemKind::Syntax, line);
        }
        // A magic or a shell command is no Python.
        *place = (
            if own.trim_start().starts_with(['%', '!', '?']) { "" } else { own },
            string.range.start + 1,
        );
    }

    if !facts.probes.is_empty() {
        return facts.probes.iter_mut().for_each(|(_, passage)| *passage = Passage::String);
    }
    let program: Vec<_> = code.iter().map(|&(line, _)| line).collect();
    crate::lang::python::read(&program.join("\n"), facts, crate::lang::python::Form::Notebook);

    facts.move_columns(|line, column| {
        let start = code.get((line as usize).checked_sub(1)?)?.1;
        let Position { column: first, .. } = lines.position(start);
        Some(first + written_length(&text[start..], column as usize) as u32)
    });
    // The outputs name nothing.
    let texts = strings.iter().map(|string| string.range.start..string.range.end).collect();
    facts.quoted = Some(Quoted { texts, holes: Vec::new() });
}

fn is_python(notebook: &Object<'_>) -> bool {
    let kernel = notebook.get_object("metadata").and_then(|it| it.get_object("kernelspec"));
    kernel.and_then(|it| it.get_string("language")).is_none_or(|it| it.value.starts_with("python"))
}

fn code_strings<'n>(notebook: &'n Object<'n>) -> Vec<&'n StringLit<'n>> {
    let cells = notebook.get_array("cells").into_iter().flat_map(|cells| &cells.elements);
    let mut strings = Vec::new();
    for cell in cells.filter_map(Value::as_object) {
        let listed = cell.get_array("source").into_iter().flat_map(|source| &source.elements);
        let own: Vec<_> =
            listed.filter_map(Value::as_string_lit).chain(cell.get_string("source")).collect();

        let is_code = cell.get_string("cell_type").is_some_and(|sort| sort.value == "code");
        let is_other_language = own.first().is_some_and(|first| {
            first.value.starts_with("%%")
                && !["%%time", "%%capture"].iter().any(|it| first.value.starts_with(it))
        });
        strings.extend(own.into_iter().filter(|_| is_code && !is_other_language));
    }
    strings
}

/// How many bytes at the start of a JSON string's content stand for this many of its value.
fn written_length(written: &str, length: usize) -> usize {
    let (mut at, mut read) = (0, 0);
    while read < length && at < written.len() {
        let escaped = written.get(at..at + 6).and_then(|it| it.strip_prefix("\\u"));
        let letter = escaped.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let (width, bytes) = match letter {
            // Half of a pair of surrogates stands for half of four bytes.
            Some(letter) => (6, char::from_u32(letter).map_or(2, char::len_utf8)),
            None => (1 + usize::from(written.as_bytes()[at] == b'\\'), 1),
        };
        (at, read) = (at + width, read + bytes);
    }
    at
}
