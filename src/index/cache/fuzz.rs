//! Fuzzes the reader of segments.

use super::pages::{Draft, PageWriter, Pages};
use super::segment::{Segment, SegmentWriter, Slot};
use super::terms::slots;
use super::trigrams::Clue;
use crate::facts::{Facts, Posting};
use crate::store::Key;

/// The input is the payload of the pages, so that their checksums hold.
pub fn segment(input: &[u8]) {
    let mut pages = PageWriter::new(Draft::Memory(Vec::new()));
    pages.append(input).unwrap();
    let Some(segment) = Segment::in_memory(&bytes_of(pages.finish().unwrap().0)).unwrap() else {
        return;
    };
    for slot in (0..=Slot::MAX).take(segment.entries().len()) {
        segment.facts(slot).map(|facts| facts.references().count());
    }
    let clue = Clue::abbreviated("ct").or(Clue::holding(""));
    for group in segment.groups(&clue).into_iter().chain([0]) {
        segment.for_each_defined(group, &clue, |name, own| {
            let posted = Posting::ALL.into_iter().flat_map(|posting| segment.posted(posting, name));
            // As in a view, a posted slot counts only if the segment has it.
            for slot in
                slots(own).chain(posted).filter(|&it| usize::from(it) < segment.entries().len())
            {
                segment.facts(slot).map(|facts| facts.is_posted(Posting::Defines, name));
            }
        });
    }
}

pub fn seed(key: Key, block: &[u8]) -> Vec<u8> {
    let mut writer = SegmentWriter::new(Draft::Memory(Vec::new()));
    writer.add(key, block, Facts::open(block).unwrap()).unwrap();
    let pages = Pages::in_memory(&bytes_of(writer.finish().unwrap().0)).unwrap().unwrap();
    pages.get(0..pages.len()).unwrap().to_vec()
}

fn bytes_of(draft: Draft) -> Vec<u8> {
    let Draft::Memory(bytes) = draft else { unreachable!("it was started in memory") };
    bytes
}
