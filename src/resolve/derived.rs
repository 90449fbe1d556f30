//! What is computed once and then kept beside the thing that it was computed from.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::Saves;

/// One value for each key.
pub struct Remembered<K, V: ?Sized>(RwLock<FxHashMap<K, Arc<V>>>);

impl<K, V: ?Sized> Default for Remembered<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K, V: ?Sized> Remembered<K, V> {
    pub fn retain(&mut self, keep: impl Fn(&V) -> bool) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|_, value| keep(value));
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

/// A value that rests on the list of paths, so that a save leaves it as it is.
pub trait OfPaths: Any + Send + Sync {
    /// Lets go of the parts that also rest on facts which have changed.
    fn follow(&mut self, _: &Saves) {}
}

/// One value of each type.
#[derive(Default)]
pub struct Derived {
    of_facts: Remembered<TypeId, dyn Any + Send + Sync>,
    of_paths: Remembered<TypeId, dyn OfPaths>,
}

impl Derived {
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let kept = self.of_facts.get(TypeId::of::<T>(), || Arc::new(make()));
        kept.downcast().expect("it is kept under its type")
    }

    pub fn of_paths<T: OfPaths>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let kept: Arc<dyn Any + Send + Sync> =
            self.of_paths.get(TypeId::of::<T>(), || Arc::new(make()));
        kept.downcast().expect("it is kept under its type")
    }

    /// Keeps only what still holds.
    pub fn follow(&mut self, saves: &Saves) {
        self.of_facts = Remembered::default();

        let kept = self.of_paths.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|_, value| Arc::get_mut(value).map(|value| value.follow(saves)).is_some());
    }
}
