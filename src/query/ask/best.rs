//! The items with the highest scores, out of any number.

use crate::resolve::Target;

/// Equal scores keep the order of paths.
pub struct Best<T> {
    count: usize,
    items: Vec<(f32, Target, T)>,
    /// What an item needs in order to be among them.
    floor: f32,
}

impl<T> Best<T> {
    pub fn new(count: usize) -> Self {
        Self { count, items: Vec::new(), floor: 0.0 }
    }

    pub fn offer(&mut self, score: f32, target: Target, item: T) {
        if score >= self.floor {
            self.items.push((score, target, item));
            if self.items.len() / 2 > self.count {
                self.trim();
            }
        }
    }

    pub fn join(&mut self, other: Self) {
        self.items.extend(other.items);
    }

    /// The best first.
    pub fn into_items(mut self) -> Vec<T> {
        self.trim();
        self.items.into_iter().map(|(.., item)| item).collect()
    }

    fn trim(&mut self) {
        let place = |target: &Target| (target.file.0, target.symbol);
        self.items.sort_by(|a, b| b.0.total_cmp(&a.0).then(place(&a.1).cmp(&place(&b.1))));
        self.floor = self.items.get(self.count).map_or(0.0, |&(score, ..)| score);
        self.items.truncate(self.count);
    }
}
