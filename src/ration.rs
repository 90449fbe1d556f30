//! Bounds the memory of parallel work, whatever the number of threads.

use std::sync::{Condvar, Mutex, PoisonError};

/// So many of the largest tasks run side by side, or any number of small ones that weigh as much.
const LARGEST_AT_ONCE: usize = 2;

pub struct Ration {
    /// A larger task weighs no more.
    largest: usize,
    taken: Mutex<usize>,
    returned: Condvar,
}

struct Share<'r>(&'r Ration, usize);

impl Ration {
    pub const fn new(largest: usize) -> Self {
        Self { largest, taken: Mutex::new(0), returned: Condvar::new() }
    }

    /// Waits until there is room. `task` must not use rayon, which could start another on its thread.
    pub fn run<T>(&self, weight: usize, task: impl FnOnce() -> T) -> T {
        let weight = weight.min(self.largest);
        let is_full = |taken: &mut usize| *taken + weight > LARGEST_AT_ONCE * self.largest;

        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        *self.returned.wait_while(taken, is_full).unwrap_or_else(PoisonError::into_inner) += weight;
        let _share = Share(self, weight);
        task()
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *self.0.taken.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.returned.notify_all();
    }
}

#[test]
fn no_more_than_the_ration_is_at_work() {
    let (ration, at_work) = (Ration::new(10), Mutex::new((0, 0)));
    let task = |weight: usize| {
        let note = |change: isize| {
            let (now, most) = &mut *at_work.lock().unwrap();
            *now += change;
            *most = *now.max(most);
        };
        note(weight.min(10) as isize);
        std::thread::sleep(std::time::Duration::from_millis(2));
        note(-(weight.min(10) as isize));
    };

    std::thread::scope(|scope| {
        for weight in [3, 7, 10, 500].repeat(8) {
            let (ration, task) = (&ration, &task);
            scope.spawn(move || ration.run(weight, || task(weight)));
        }
    });
    assert!(matches!(*at_work.lock().unwrap(), (0, 10..=20)));
}
