//! Fuzzes the readers of a runner's output, and the report made of what they find.

use std::process::ExitStatus;
use std::time::Duration;

use super::findings::Findings;
use super::log::{self, Excerpt};
use super::process::Ending;
use super::readers;
use super::report::Report;
use crate::answer::{Answer, Budget};
use crate::query::support::Cancellation;

pub fn output(input: &[u8]) {
    let log = tempfile::NamedTempFile::new().unwrap();
    super::masking::copy(input, &mut log.as_file(), &Cancellation::default()).unwrap();
    let (mut readers, mut findings, mut excerpt) =
        (readers::all(), Findings::default(), Excerpt::default());
    readers.extend(readers::one::<readers::Alarms>());
    let read = |line: &str| {
        readers.iter_mut().for_each(|reader| reader.read(line, &mut findings));
        excerpt.add(line);
    };
    log::for_each_line(log.path(), &Cancellation::default(), read).unwrap();
    readers.iter_mut().for_each(|reader| reader.finish(&mut findings));
    let ending = Ending { status: ExitStatus::default(), stopped: None, duration: Duration::ZERO };
    if let Ok(text) =
        Report::new(ending, log.path(), findings, excerpt).text(Budget::of_tokens(600))
    {
        assert!(!text.contains('\x1b'), "a terminal code is let through");
    }
}
