//! Takes a whole text, such as an issue or a log, from stdin.

use std::io::{IsTerminal, Read};

use serde_json::{Map, Value};

use crate::error::{Context, Error, Result};
use crate::lang::text::decode;
use crate::ops::{MAX_TEXT_BYTES, Operation};

/// Fills in the argument that is `-` or left out, if the operation takes such a text.
pub(super) fn fill(operation: &Operation, given: &mut Map<String, Value>) -> Result<()> {
    let Some(parameter) = operation.parameters.iter().find(|it| it.is_whole_text) else {
        return Ok(());
    };

    // Nobody expects a command without arguments to wait for the keyboard.
    let typed = &given[parameter.name];
    if typed == "-" || typed.is_null() && !std::io::stdin().is_terminal() {
        given[parameter.name] = read()?.into();
    }
    Ok(())
}

fn read() -> Result<String> {
    let mut bytes = Vec::new();
    let mut stdin = std::io::stdin().take(MAX_TEXT_BYTES as u64 + 1);
    stdin.read_to_end(&mut bytes).cannot(|| "read stdin")?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::new(format!("stdin has over {} MiB", MAX_TEXT_BYTES >> 20))
            .hint("pipe in the part with the failure, as `tail -n 5000` gives it"));
    }

    let decoded =
        decode(&bytes).ok_or_else(|| Error::new("stdin is binary").hint("pipe in text"))?;
    Ok(decoded.text.into_owned())
}
