//! Colours an answer line by line, for a terminal. Taking the colours out gives the same text.

use std::fmt::Write;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

/// By the start of a line.
const STYLES: [(&str, Style); 6] = [
    ("## ", AnsiColor::Cyan.on_default().bold()),
    ("error: ", AnsiColor::Red.on_default().bold()),
    ("warning: ", AnsiColor::Yellow.on_default()),
    ("hint: ", AnsiColor::Yellow.on_default()),
    ("cut: ", Style::new().dimmed()),
    ("more: ", Style::new().dimmed()),
];
const LINE_NUMBER: Style = AnsiColor::Green.on_default();

/// Only on a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
pub(super) fn is_wanted(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// The first line of an answer holds its totals, and gets `first`.
pub(super) fn painted(text: &str, first: Style) -> String {
    let mut painted = String::new();
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let number = line
            .split_once('\t')
            .map(|(start, _)| start)
            .filter(|start| start.parse::<u32>().is_ok());
        let known =
            STYLES.iter().find(|(start, _)| line.starts_with(start)).map(|&(_, style)| style);
        let style = number.map(|_| LINE_NUMBER).or(known).unwrap_or(if index == 0 {
            first
        } else {
            Style::new()
        });
        let (styled, rest) = line.split_at(number.unwrap_or(line.trim_end_matches('\n')).len());
        write!(painted, "{style}{styled}{style:#}{rest}").expect("writing to a string cannot fail");
    }
    painted
}
