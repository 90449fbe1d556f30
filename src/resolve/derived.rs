//! What is computed once and then kept beside the thing that it was computed from.

use std::any::{Any, TypeId};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// One value of each type.
#[derive(Default)]
pub struct Derived(RwLock<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Derived {
    /// `make` runs with no lock held, so two threads may both run it. Both get the first result.
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let known =
            self.0.read().unwrap_or_else(PoisonError::into_inner).get(&TypeId::of::<T>()).cloned();
        let kept = known.unwrap_or_else(|| {
            let made = Arc::new(make());
            Arc::clone(
                self.0
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .entry(TypeId::of::<T>())
                    .or_insert(made),
            )
        });
        kept.downcast().expect("it is kept under its type")
    }
}
