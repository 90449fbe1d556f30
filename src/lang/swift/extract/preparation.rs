//! Rewrites what the grammar misreads. Each change keeps its length, so no position moves.

/// What the empty tuple is replaced by: a name that can stand for a type and for a value.
pub const EMPTY_TUPLE: &str = "__";

pub fn prepare(source: &str) -> String {
    let mut prepared = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let code = line.trim();
        if is_directive(code) {
            prepared.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else if opens_block(code) {
            // After one of these words, the block would be taken for a trailing closure.
            prepared.push_str(&line.replace(" await ", "       ").replace(" try ", "     "));
        } else {
            push_naming_empty_tuples(&mut prepared, line);
        }
    }
    prepared
}

/// Each branch of an `#if` holds whole declarations, statements or suffixes, so all can be read in a row.
fn is_directive(code: &str) -> bool {
    let word = code
        .strip_prefix('#')
        .and_then(|rest| rest.split(|letter: char| !letter.is_alphanumeric()).next());
    matches!(word, Some("if" | "elseif" | "else" | "endif" | "error" | "warning"))
        && !code.contains("*/")
}

fn opens_block(code: &str) -> bool {
    code.split(" //").next().is_some_and(|code| code.ends_with('{'))
        && ["if ", "} else if ", "for ", "while ", "switch "]
            .iter()
            .any(|word| code.starts_with(word))
}

fn push_naming_empty_tuples(prepared: &mut String, line: &str) {
    let mut pieces = line.split("()");
    prepared.push_str(pieces.next().unwrap_or(""));
    for next in pieces {
        let stands_alone = ["(", "[", ": ", ", ", "= ", "  ", "\t", "{ ", " in ", "return "]
            .iter()
            .any(|before| prepared.ends_with(before))
            && (next.starts_with([')', ']', ',', '\r', '\n']) || next.starts_with(" }"));
        prepared.push_str(if stands_alone { EMPTY_TUPLE } else { "()" });
        prepared.push_str(next);
    }
}
