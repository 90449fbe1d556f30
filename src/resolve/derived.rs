//! What is computed once and then kept beside the thing that it was computed from.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// One value for each key.
pub struct Remembered<K, V: ?Sized>(RwLock<FxHashMap<K, Arc<V>>>);

impl<K, V: ?Sized> Default for Remembered<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: ?Sized> Remembered<K, V> {
    /// `make` runs with no lock held, so two threads may both run it. Both get the first result.
    pub fn get(&self, key: K, make: impl FnOnce() -> Arc<V>) -> Arc<V> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            let mut values = self.0.write().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(values.entry(key).or_insert(made))
        })
    }
}

/// One value of each type.
#[derive(Default)]
pub struct Derived(Remembered<TypeId, dyn Any + Send + Sync>);

impl Derived {
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let kept = self.0.get(TypeId::of::<T>(), || Arc::new(make()));
        kept.downcast().expect("it is kept under its type")
    }
}
