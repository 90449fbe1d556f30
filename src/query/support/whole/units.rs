//! Divides the product into a few dozen folders and files, and finds how they depend on each other.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Region, Whole};
use crate::facts::Role;
use crate::index::View;
use crate::resolve::{FileId, Files, paths};

/// Units are split until there are this many, or until none holds more than this share of the lines.
const ENOUGH_UNITS: usize = 24;
const LARGEST_SHARE: usize = 12;
const MOST_UNITS: usize = 60;

pub struct Unit {
    /// A file, a folder as `a/`, or what is left of a folder as `a/*`.
    pub name: String,
    pub files: Vec<FileId>,
    pub lines: usize,
    /// The length of the part of its paths that they share, up to a slash.
    shared: usize,
}

pub struct Units {
    /// Sorted by name.
    pub all: Vec<Unit>,
    /// How many references lead from one unit to another.
    pub weights: BTreeMap<(usize, usize), usize>,
}

pub fn lines_of(view: &View, file: FileId) -> usize {
    view.facts(file).map_or(0, |facts| facts.line_count() as usize)
}

impl Unit {
    fn new(view: &View, name: String, files: Vec<FileId>, shared: usize) -> Self {
        Self { name, lines: files.iter().map(|&file| lines_of(view, file)).sum(), files, shared }
    }

    /// Its folders and its loose files, or else each file. The smallest beyond `most` stay together.
    fn split(&self, view: &View, most: usize) -> Vec<Self> {
        let folder = &view.path(self.files[0])[..self.shared];
        let has_folders =
            self.files.iter().any(|&file| view.path(file)[self.shared..].contains('/'));
        let mut groups: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        for &file in &self.files {
            let path = view.path(file);
            let inner = path[self.shared..].find('/').map(|slash| &path[..=self.shared + slash]);
            groups
                .entry(inner.unwrap_or(if has_folders { folder } else { path }))
                .or_default()
                .push(file);
        }
        let rest = format!("{}*", if folder.is_empty() { "./" } else { folder });
        let loose = |files: Vec<FileId>| Self::new(view, rest.clone(), files, self.shared);
        let unit = |(name, files): (&str, Vec<FileId>)| match files[..] {
            [only] => Self::new(view, view.path(only).to_owned(), files, 0),
            _ if name == folder => loose(files),
            _ => Self::new(view, name.to_owned(), files, name.len()),
        };
        let mut parts: Vec<_> = groups.into_iter().map(unit).collect();
        if parts.len() > most {
            parts.sort_by_key(|part| (part.name.ends_with('*'), std::cmp::Reverse(part.lines)));
            let rest = parts.split_off(most - 1).into_iter().flat_map(|part| part.files).collect();
            parts.push(Self { shared: usize::MAX, ..loose(rest) });
        }
        parts
    }
}

impl Units {
    pub fn new(whole: &Whole<'_>, region: &Region) -> Self {
        let view = whole.view;
        let mut all = vec![Unit::new(view, String::new(), region.product.clone(), 0)];
        let total = all[0].lines;
        all = if region.product.is_empty() { Vec::new() } else { all[0].split(view, ENOUGH_UNITS) };
        while all.len() + 1 < MOST_UNITS {
            let splittable = (0..all.len())
                .filter(|&index| all[index].files.len() > 1 && all[index].shared != usize::MAX);
            let is_too_large = |&index: &usize| {
                all.len() < ENOUGH_UNITS / 2 || all[index].lines * LARGEST_SHARE > total
            };
            let Some(largest) =
                splittable.max_by_key(|&index| all[index].lines).filter(is_too_large)
            else {
                break;
            };
            let unit = all.swap_remove(largest);
            // A folder of many small files says more as one.
            let is_flat = unit
                .files
                .iter()
                .all(|&file| paths::parent(view.path(file)).len() < unit.shared.max(1));
            if is_flat && all.len() >= ENOUGH_UNITS / 2 {
                all.push(Unit { shared: usize::MAX, ..unit });
            } else {
                all.extend(unit.split(view, (MOST_UNITS - all.len()).min(ENOUGH_UNITS)));
            }
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        let unit_of: FxHashMap<_, _> = all
            .iter()
            .enumerate()
            .flat_map(|(index, unit)| unit.files.iter().map(move |&file| (file, index)))
            .collect();
        let mut weights = BTreeMap::new();
        for edge in whole
            .edges
            .iter()
            .filter(|edge| edge.role != Role::Import && region.has_product(view, edge.from))
        {
            if let Some((&from, &to)) = unit_of
                .get(&edge.from.file)
                .zip(unit_of.get(&edge.to.file))
                .filter(|(from, to)| from != to)
            {
                *weights.entry((from, to)).or_default() += 1;
            }
        }
        Self { all, weights }
    }

    /// Groups of units with more references among them than their sizes would lead one to expect: it joins
    /// the two groups that raise the modularity most, for as long as any two do. The largest is first, and so is
    /// the largest unit of each.
    pub fn clusters(&self) -> Vec<Vec<usize>> {
        let mut clusters: Vec<_> = (0..self.all.len()).map(|unit| vec![unit]).collect();
        let mut between = vec![vec![0.0; clusters.len()]; clusters.len()];
        for (&(from, to), &weight) in &self.weights {
            // One pair of very close units must not hide all the others.
            between[from][to] += (weight as f64).sqrt();
            between[to][from] += (weight as f64).sqrt();
        }
        let total: f64 = between.iter().flatten().sum();
        loop {
            let degrees: Vec<f64> = between.iter().map(|row| row.iter().sum()).collect();
            let pairs = (0..clusters.len()).flat_map(|one| (0..one).map(move |other| (other, one)));
            let gains = pairs.map(|(one, other)| {
                (between[one][other] - degrees[one] * degrees[other] / total, one, other)
            });
            let Some((_, kept, gone)) =
                gains.filter(|(gain, ..)| *gain > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            let (members, row) = (clusters.remove(gone), between.remove(gone));
            clusters[kept].extend(members);
            between[kept].iter_mut().zip(row).for_each(|(weight, more)| *weight += more);
            between.iter_mut().for_each(|row| row[kept] += row.remove(gone));
        }
        clusters
            .iter_mut()
            .for_each(|units| units.sort_by_key(|&unit| std::cmp::Reverse(self.all[unit].lines)));
        clusters.sort_by_key(|units| {
            std::cmp::Reverse(units.iter().map(|&unit| self.all[unit].lines).sum::<usize>())
        });
        clusters
    }
}
