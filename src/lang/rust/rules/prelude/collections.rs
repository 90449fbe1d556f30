// Slices and collections.

struct slice<T> {}
impl<T> IntoIterator for slice<T> { type Item = T; }
impl<T, I> Index<I> for slice<T> { type Output = T; }
impl<T> slice<T> {
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
    fn par_iter(self) -> Iter<T>;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn get<I>(self, index: I) -> Option<T>;
    fn get_mut<I>(self, index: I) -> Option<T>;
    fn get_unchecked<I>(self, index: I) -> T;
    fn get_unchecked_mut<I>(self, index: I) -> T;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn to_vec(self) -> Vec<T>;
    fn into_vec(self) -> Vec<T>;
    fn as_ptr(self) -> *const T;
    fn as_mut_ptr(self) -> *const T;
    fn split_first(self) -> Option<(T, [T])>;
    fn split_last(self) -> Option<(T, [T])>;
    fn split_first_mut(self) -> Option<(T, [T])>;
    fn split_last_mut(self) -> Option<(T, [T])>;
    fn split_at(self, index: usize) -> ([T], [T]);
    fn split_at_mut(self, index: usize) -> ([T], [T]);
    fn chunks(self, size: usize) -> Iter<[T]>;
    fn chunks_mut(self, size: usize) -> Iter<[T]>;
    fn chunks_exact(self, size: usize) -> Iter<[T]>;
    fn windows(self, size: usize) -> Iter<[T]>;
    fn sort_by(self, f: impl Fn(T, T));
    fn sort_unstable_by(self, f: impl Fn(T, T));
    fn sort_by_key(self, f: impl Fn(T)) -> usize;
    fn sort_unstable_by_key(self, f: impl Fn(T)) -> usize;
    fn sort_by_cached_key(self, f: impl Fn(T)) -> usize;
    fn partition_point(self, f: impl Fn(T)) -> usize;
    fn binary_search_by(self, f: impl Fn(T)) -> usize;
    fn binary_search_by_key<K>(self, key: K, f: impl Fn(T)) -> usize;
    fn as_slice(self) -> Self;
    fn as_mut_slice(self) -> Self;
}
struct array<T> {}
impl<T> Deref for array<T> { type Target = [T]; }
impl<T> array<T> { fn map<U>(self, f: impl Fn(T) -> U) -> array<U>; }
struct Vec<T> {}
impl<T> Deref for Vec<T> { type Target = [T]; }
impl<T> IntoIterator for Vec<T> { type Item = T; }
impl<T> Vec<T> {
    fn new() -> Self;
    fn with_capacity(capacity: usize) -> Self;
    fn push(self, value: T);
    fn pop(self) -> Option<T>;
    fn remove(self, index: usize) -> T;
    fn swap_remove(self, index: usize) -> T;
    fn drain<R>(self, range: R) -> Iter<T>;
    fn split_off(self, index: usize) -> Self;
    fn into_boxed_slice(self) -> Box<[T]>;
    fn retain(self, f: impl Fn(T));
    fn retain_mut(self, f: impl Fn(T));
    fn dedup_by_key(self, f: impl Fn(T));
    fn dedup_by(self, f: impl Fn(T, T));
    fn from_iter<I: IntoIterator>(items: I) -> Vec<I::Item>;
}
struct VecDeque<T> {}
impl<T> Deref for VecDeque<T> { type Target = Vec<T>; }
impl<T> VecDeque<T> {
    fn new() -> Self;
    fn with_capacity(capacity: usize) -> Self;
    fn front(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn remove(self, index: usize) -> Option<T>;
}
struct LinkedList<T> {}
impl<T> Deref for LinkedList<T> { type Target = VecDeque<T>; }
impl<T> LinkedList<T> { fn new() -> Self; }
struct BinaryHeap<T> {}
impl<T> Deref for BinaryHeap<T> { type Target = Vec<T>; }
impl<T> BinaryHeap<T> {
    fn new() -> Self;
    fn with_capacity(capacity: usize) -> Self;
    fn peek(self) -> Option<T>;
    fn peek_mut(self) -> Option<T>;
}
struct HashSet<T> {}
impl<T> IntoIterator for HashSet<T> { type Item = T; }
impl<T> HashSet<T> {
    fn new() -> Self;
    fn with_capacity(capacity: usize) -> Self;
    fn iter(self) -> Iter<T>;
    fn drain(self) -> Iter<T>;
    fn get<K>(self, key: K) -> Option<T>;
    fn take<K>(self, key: K) -> Option<T>;
    fn union(self, other: Self) -> Iter<T>;
    fn difference(self, other: Self) -> Iter<T>;
    fn intersection(self, other: Self) -> Iter<T>;
    fn retain(self, f: impl Fn(T));
    fn first(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn pop_first(self) -> Option<T>;
    fn pop_last(self) -> Option<T>;
}
struct BTreeSet<T> {}
impl<T> Deref for BTreeSet<T> { type Target = HashSet<T>; }
impl<T> BTreeSet<T> { fn new() -> Self; }
struct HashMap<K, V> {}
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
impl<K, V, I> Index<I> for HashMap<K, V> { type Output = V; }
impl<K, V> HashMap<K, V> {
    fn new() -> Self;
    fn with_capacity(capacity: usize) -> Self;
    fn get<Q>(self, key: Q) -> Option<V>;
    fn get_mut<Q>(self, key: Q) -> Option<V>;
    fn remove<Q>(self, key: Q) -> Option<V>;
    fn swap_remove<Q>(self, key: Q) -> Option<V>;
    fn shift_remove<Q>(self, key: Q) -> Option<V>;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn get_key_value<Q>(self, key: Q) -> Option<(K, V)>;
    fn remove_entry<Q>(self, key: Q) -> Option<(K, V)>;
    fn entry(self, key: K) -> Entry<K, V>;
    fn iter(self) -> Iter<(K, V)>;
    fn iter_mut(self) -> Iter<(K, V)>;
    fn drain(self) -> Iter<(K, V)>;
    fn keys(self) -> Iter<K>;
    fn into_keys(self) -> Iter<K>;
    fn values(self) -> Iter<V>;
    fn values_mut(self) -> Iter<V>;
    fn into_values(self) -> Iter<V>;
    fn retain(self, f: impl Fn(K, V));
}
struct BTreeMap<K, V> {}
impl<K, V> Deref for BTreeMap<K, V> { type Target = HashMap<K, V>; }
impl<K, V> BTreeMap<K, V> {
    fn new() -> Self;
    fn range<R>(self, range: R) -> Iter<(K, V)>;
    fn range_mut<R>(self, range: R) -> Iter<(K, V)>;
    fn first_key_value(self) -> Option<(K, V)>;
    fn last_key_value(self) -> Option<(K, V)>;
    fn pop_first(self) -> Option<(K, V)>;
    fn pop_last(self) -> Option<(K, V)>;
}
enum Entry<K, V> { Occupied(Entry<K, V>), Vacant(Entry<K, V>) }
impl<K, V> Entry<K, V> {
    fn or_default(self) -> V;
    fn get(self) -> V;
    fn get_mut(self) -> V;
    fn into_mut(self) -> V;
    fn remove(self) -> V;
    fn or_insert(self, value: V) -> V;
    fn insert(self, value: V) -> V;
    fn or_insert_with(self, f: impl Fn() -> V) -> V;
    fn and_modify(self, f: impl Fn(V)) -> Self;
    fn key(self) -> K;
}
mod hash_map {
    type Iter<K, V> = super::Iter<(K, V)>;
    type IterMut<K, V> = Iter<K, V>;
    type IntoIter<K, V> = Iter<K, V>;
    type Keys<K, V> = super::Iter<K>;
    type Values<K, V> = super::Iter<V>;
}
mod btree_map {
    type Iter<K, V> = super::Iter<(K, V)>;
    type IterMut<K, V> = Iter<K, V>;
    type IntoIter<K, V> = Iter<K, V>;
    type Keys<K, V> = super::Iter<K>;
    type Values<K, V> = super::Iter<V>;
}
