//! Joins the files of a view to the blocks of the cache, in both directions.

use std::path::PathBuf;

use rayon::prelude::*;

use super::file::File;
use super::update::FILES_FOR_A_THREAD;
use crate::index::cache::segment::{Segment, Slot};
use crate::index::cache::{Cache, Place};
use crate::resolve::FileId;

pub struct Join {
    /// Of the segments that it was made with, in their order.
    paths: Vec<PathBuf>,
    /// By file.
    places: Vec<Place>,
    /// By segment and slot, the first file with that block. Other branches' blocks have none.
    first_file: Vec<Vec<Option<FileId>>>,
    /// By file, the next one with the same block.
    next_twin: Vec<Option<FileId>>,
}

impl Join {
    /// `None` if the cache lacks a block.
    pub fn new(cache: &Cache, files: &[File]) -> Option<Self> {
        let places = files.par_iter().with_min_len(FILES_FOR_A_THREAD);
        let mut join = Self {
            paths: Vec::new(),
            places: places.map(|file| cache.place(&file.key)).collect::<Option<_>>()?,
            first_file: Vec::new(),
            next_twin: vec![None; files.len()],
        };

        join.add_segments(cache);
        (0..files.len() as u32).rev().for_each(|file| join.link(FileId(file)));
        Some(join)
    }

    /// Catches up with a cache that has changed, and with the new keys of the `saved` ones among `files`.
    pub fn follow(&mut self, cache: &Cache, files: &[File], saved: &[FileId]) -> Option<()> {
        saved.iter().for_each(|&file| self.unlink(file));

        // Segments in memory have no path to be known by.
        let is_same = |(path, segment): &(&PathBuf, &Segment)| {
            *path == segment.path() && !segment.is_in_memory()
        };
        let unmoved = self.paths.iter().zip(cache.segments()).take_while(is_same).count();
        let mut moved = saved.to_vec();
        for first in self.first_file.split_off(unmoved).into_iter().flatten() {
            moved.extend(self.twins_from(first));
        }
        self.paths.truncate(unmoved);
        self.add_segments(cache);

        for file in moved {
            self.places[file.0 as usize] = cache.place(&files[file.0 as usize].key)?;
            self.link(file);
        }
        Some(())
    }

    /// The files from this one on move up by one.
    pub fn insert(&mut self, file: FileId, place: Place) {
        self.links().for_each(|other| other.0 += u32::from(other.0 >= file.0));
        self.places.insert(file.0 as usize, place);
        self.next_twin.insert(file.0 as usize, None);
        self.link(file);
    }

    pub fn remove(&mut self, file: FileId) {
        self.unlink(file);
        self.places.remove(file.0 as usize);
        self.next_twin.remove(file.0 as usize);
        self.links().for_each(|other| other.0 -= u32::from(other.0 > file.0));
    }

    fn links(&mut self) -> impl Iterator<Item = &mut FileId> {
        self.first_file.iter_mut().flatten().chain(&mut self.next_twin).flatten()
    }

    pub fn place(&self, file: FileId) -> Place {
        self.places[file.0 as usize]
    }

    /// The files with one block, in no particular order.
    pub fn files_at(&self, segment: usize, slot: Slot) -> impl Iterator<Item = FileId> {
        self.twins_from(self.first_file[segment].get(usize::from(slot)).copied().flatten())
    }

    fn twins_from(&self, first: Option<FileId>) -> impl Iterator<Item = FileId> {
        std::iter::successors(first, |file| self.next_twin[file.0 as usize])
    }

    fn add_segments(&mut self, cache: &Cache) {
        let added = &cache.segments()[self.first_file.len()..];
        self.paths.extend(added.iter().map(|segment| segment.path().to_owned()));
        self.first_file.extend(added.iter().map(|segment| vec![None; segment.entries().len()]));
    }

    fn first_twin(&mut self, file: FileId) -> &mut Option<FileId> {
        let place = self.place(file);
        &mut self.first_file[place.segment as usize][usize::from(place.slot)]
    }

    fn link(&mut self, file: FileId) {
        self.next_twin[file.0 as usize] = self.first_twin(file).replace(file);
    }

    fn unlink(&mut self, file: FileId) {
        let (place, next) = (self.place(file), self.next_twin[file.0 as usize]);
        let twins = self.files_at(place.segment as usize, place.slot);
        match twins.take_while(|&twin| twin != file).last() {
            Some(previous) => self.next_twin[previous.0 as usize] = next,
            None => *self.first_twin(file) = next,
        }
    }
}
