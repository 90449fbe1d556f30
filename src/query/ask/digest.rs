//! Cuts a long log down to its useful part, so that no text can make a question slow or drown its subject.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::text::{is_error, is_frame};
use crate::answer::page::counted;

/// More than nearly any issue has.
const MOST_BYTES: usize = 32 << 10;
const LONGEST_LINE: usize = 2000;
/// The lines that are kept around an error or a frame, and at each end of the text.
const AROUND: usize = 2;
const AT_AN_END: usize = 40;

pub struct Digest<'t> {
    pub lines: Vec<&'t str>,
    /// Says what was read, if that is not all.
    pub warning: Option<String>,
}

pub fn digest(text: &str) -> Digest<'_> {
    let all: Vec<_> = text.lines().collect();
    if text.len() <= MOST_BYTES {
        return Digest { lines: all, warning: None };
    }

    let all: Vec<_> = all.iter().map(|it| &it[..it.floor_char_boundary(LONGEST_LINE)]).collect();
    let mut shapes = FxHashSet::default();
    let is_new: Vec<_> = all.iter().map(|line| shapes.insert(shape(line))).collect();
    let is_alarm = |&at: &usize| is_new[at] && (is_error(all[at]) || is_frame(all[at]));
    let alarms: Vec<_> = (0..all.len()).filter(is_alarm).collect();

    // A run's first failure is often the cause, and its last lines sum it up.
    let around =
        alarms.iter().flat_map(|&at| at.saturating_sub(AROUND)..all.len().min(at + AROUND + 1));
    let ends = (0..all.len()).take(AT_AN_END).chain((0..all.len()).rev().take(AT_AN_END));
    let wanted = [0].into_iter().chain(from_both_ends(&alarms)).chain(around).chain(ends);

    let (mut kept, mut bytes) = (FxHashSet::default(), 0);
    for at in wanted.filter(|&at| is_new[at]) {
        if bytes < MOST_BYTES && kept.insert(at) {
            bytes += all[at].len() + 1;
        }
    }

    let what =
        if alarms.is_empty() { "its ends" } else { "its errors, its stack frames and its ends" };
    let warning = format!(
        "the text is cut to {what}: {} of {}, {} of {} KiB",
        kept.len(),
        counted(all.len(), "line"),
        bytes.div_ceil(1024),
        text.len().div_ceil(1024)
    );
    let lines = (0..all.len()).filter(|at| kept.contains(at)).map(|at| all[at]);
    Digest { lines: lines.collect(), warning: Some(warning) }
}

/// The same for lines that differ only in their numbers, as those of a log do.
fn shape(line: &str) -> u64 {
    let mut hasher = FxHasher::default();
    line.bytes().filter(|byte| !byte.is_ascii_digit()).for_each(|byte| byte.hash(&mut hasher));
    hasher.finish()
}

fn from_both_ends(items: &[usize]) -> impl Iterator<Item = usize> {
    items.iter().zip(items.iter().rev()).flat_map(|(&first, &last)| [first, last])
}
