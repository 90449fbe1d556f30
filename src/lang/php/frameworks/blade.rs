//! Blade. Each echo and the arguments of each directive become one statement.
//!
//! A variable lives to the end of its function, so the blocks that directives open need not be kept.

use crate::lang::common::embedded::Program;

/// Their arguments are no list of expressions.
const LOOPS: [(&str, &str); 3] = [("foreach", "foreach"), ("forelse", "foreach"), ("for", "for")];

/// Style sheets spell these like directives.
const NOT_CODE: [&str; 7] =
    ["media", "supports", "import", "container", "use", "keyframes", "layer"];

/// What opens and closes a piece of code, and whether it is read.
const DELIMITERS: [(&str, &str, bool); 8] = [
    ("{{--", "--}}", false),
    ("@{{", "}}", false),
    ("@verbatim", "@endverbatim", false),
    ("{!!", "!!}", true),
    ("{{", "}}", true),
    ("<?php", "?>", true),
    ("<?=", "?>", true),
    ("@php", "@endphp", true),
];

pub fn program(text: &str) -> Program<'_> {
    let (mut program, mut at) = (Program::blank(text), 0);
    program.insert(0, "<?php ");
    while let Some(found) = text[at..].find(['{', '@', '<', ':']) {
        at = piece(&mut program, text, at + found).unwrap_or(text.len());
    }
    program
}

/// Returns where it ends, or `None` if it never does.
fn piece(program: &mut Program<'_>, text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    let after_word = rest[1..].trim_start_matches(|it: char| it.is_alphanumeric() || it == '-');
    let word = &rest[1..rest.len() - after_word.len()];
    let arguments = after_word.trim_start_matches(' ');
    let starts_word =
        !text[..start].ends_with(|it: char| it.is_alphanumeric() || "@:".contains(it));

    if rest.starts_with('@')
        && starts_word
        && arguments.starts_with('(')
        && !NOT_CODE.contains(&word)
    {
        return directive(program, start, word, text.len() - arguments.len());
    }

    // An attribute of a component, as in `<x-alert :message="$text">`.
    if rest.starts_with(':') && after_word.starts_with("=\"$") && starts_word {
        let code = text.len() - after_word.len() + 2;
        let end = program.closer(code, "\"")?;
        if text[..start].rfind('<').is_some_and(|tag| text[tag..].starts_with("<x-")) {
            program.keep(code..end);
            program.write(end, ";");
        }
        return Some(end);
    }

    let Some(&(opener, closer, is_code)) = DELIMITERS.iter().find(|it| rest.starts_with(it.0))
    else {
        return Some(start + 1);
    };
    let end = program.closer(start + opener.len(), closer)?;
    if is_code {
        program.keep(start + opener.len()..end);
        program.write(end, ";");
    }
    Some(end + closer.len())
}

fn directive(program: &mut Program<'_>, start: usize, name: &str, open: usize) -> Option<usize> {
    let close = program.closing_bracket(open)?;
    program.keep(open..close + 1);
    match LOOPS.iter().find(|(own, _)| *own == name) {
        Some((_, keyword)) => program.write(start, keyword),
        None => {
            program.write(open, "[");
            program.write(close, "]");
        }
    }
    program.insert(close + 1, ";");
    Some(close + 1)
}
