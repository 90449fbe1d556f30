// Stubs of the standard library: only what carries a repository's types from one place to another.
// References are left out, as they are everywhere. `Iter` stands for every iterator and `Guard` for
// every guard, and a type that has the methods of another dereferences to it.

// What most types have, through traits that are not stubbed.
trait Universal {
    fn clone(self) -> Self;
    fn to_owned(self) -> Self;
    fn borrow(self) -> Self;
    fn borrow_mut(self) -> Self;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn by_ref(self) -> Self;
    fn to_string(self) -> String;
    fn default() -> Self;
    fn from<T>(value: T) -> Self;
    fn from_iter<T>(value: T) -> Self;
    fn try_from<T>(value: T) -> Result<Self>;
    fn from_str<T>(value: T) -> Result<Self>;
    fn into<T>(self) -> T;
    fn try_into<T>(self) -> Result<T>;
}
// A foreign `Option`, `Result` or iterator, and what a closure makes of it.
trait Opaque {
    fn map<B>(self, f: impl Fn(Foreign) -> B) -> Mapped<B>;
    fn filter_map<B>(self, f: impl Fn(Foreign) -> Option<B>) -> Mapped<B>;
    fn and_then<B>(self, f: impl Fn(Foreign) -> B) -> B;
    fn map_err<E>(self, f: impl Fn(Foreign) -> E) -> Result<Foreign, E>;
    fn ok_or<E>(self, error: E) -> Result<Foreign, E>;
    fn ok_or_else<E>(self, f: impl Fn() -> E) -> Result<Foreign, E>;
}
struct Mapped<T> {}
impl<T> Iterator for Mapped<T> { type Item = T; }
impl<T> Deref for Mapped<T> { type Target = Option<T>; }
impl<T> Mapped<T> {
    fn map<B>(self, f: impl Fn(T) -> B) -> Mapped<B>;
    fn map_err<F>(self, f: F) -> Self;
    fn ok(self) -> Option<T>;
}
// What a smart pointer answers itself, though its target has it too.
trait Pointer: Deref {
    fn fmt(self);
    fn description(self);
    fn source(self);
    fn eq(self);
    fn ne(self);
    fn cmp(self);
    fn partial_cmp(self);
    fn hash(self);
    fn as_ref(self) -> Self::Target;
    fn as_mut(self) -> Self::Target;
}
trait Clone { fn clone(self) -> Self; }
trait Default { fn default() -> Self; }
trait Deref {
    type Target;
    fn deref(self) -> Self::Target;
}
trait DerefMut: Deref { fn deref_mut(self) -> Self::Target; }
trait Index<I> { type Output; }
trait AsRef<T> { fn as_ref(self) -> T; }
trait AsMut<T> { fn as_mut(self) -> T; }
trait Borrow<T> { fn borrow(self) -> T; }
trait BorrowMut<T>: Borrow<T> { fn borrow_mut(self) -> T; }
trait Into<T> { fn into(self) -> T; }
trait TryInto<T> { fn try_into(self) -> Result<T>; }
trait Future {
    type Output;
    fn poll<C>(self, context: C) -> Poll<Self::Output>;
}

trait IntoIterator {
    type Item;
    fn into_iter(self) -> Iter<Self::Item>;
}
impl<I: Iterator> IntoIterator for I {
    type Item = <I as Iterator>::Item;
    fn into_iter(self) -> I;
}
trait ExactSizeIterator: Iterator {}
trait DoubleEndedIterator: Iterator {}
trait FusedIterator: Iterator {}
trait Iterator {
    type Item;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn nth(self, index: usize) -> Option<Self::Item>;
    fn by_ref(self) -> Self;
    fn rev(self) -> Iter<Self::Item>;
    fn cloned(self) -> Iter<Self::Item>;
    fn copied(self) -> Iter<Self::Item>;
    fn peekable(self) -> Iter<Self::Item>;
    fn fuse(self) -> Iter<Self::Item>;
    fn cycle(self) -> Iter<Self::Item>;
    fn sorted(self) -> Iter<Self::Item>;
    fn unique(self) -> Iter<Self::Item>;
    fn take<A>(self, other: A) -> Iter<Self::Item>;
    fn skip<A>(self, other: A) -> Iter<Self::Item>;
    fn step_by<A>(self, other: A) -> Iter<Self::Item>;
    fn chain<A>(self, other: A) -> Iter<Self::Item>;
    fn filter(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn take_while(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn skip_while(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn inspect(self, f: impl Fn(Self::Item)) -> Iter<Self::Item>;
    fn map<B>(self, f: impl Fn(Self::Item) -> B) -> Iter<B>;
    fn filter_map<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Iter<B>;
    fn map_while<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Iter<B>;
    fn flat_map<B: IntoIterator>(self, f: impl Fn(Self::Item) -> B) -> Iter<B::Item>;
    fn flatten(self) -> Iter<<Self::Item as IntoIterator>::Item>;
    fn enumerate(self) -> Iter<(usize, Self::Item)>;
    fn zip<B: IntoIterator>(self, other: B) -> Iter<(Self::Item, B::Item)>;
    fn find(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn rfind(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn reduce(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn find_map<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Option<B>;
    fn any(self, f: impl Fn(Self::Item)) -> bool;
    fn all(self, f: impl Fn(Self::Item)) -> bool;
    fn position(self, f: impl Fn(Self::Item)) -> Option<usize>;
    fn rposition(self, f: impl Fn(Self::Item)) -> Option<usize>;
    fn for_each(self, f: impl Fn(Self::Item));
    fn try_for_each(self, f: impl Fn(Self::Item));
    fn fold<B>(self, initial: B, f: impl Fn(B, Self::Item) -> B) -> B;
    fn try_fold<B, R>(self, initial: B, f: impl Fn(B, Self::Item) -> R) -> R;
    fn partition(self, f: impl Fn(Self::Item)) -> (Vec<Self::Item>, Vec<Self::Item>);
    fn collect(self) -> Collected<Self::Item>;
    fn sum<S>(self) -> S;
    fn product<S>(self) -> S;
    fn count(self) -> usize;
}
struct Iter<T> {}
impl<T> Iterator for Iter<T> { type Item = T; }
impl<T> Iter<T> {
    fn peek(self) -> Option<T>;
    fn peek_mut(self) -> Option<T>;
    fn next_if(self, f: impl Fn(T)) -> Option<T>;
    fn as_slice(self) -> [T];
}
type IterMut<T> = Iter<T>;
type IntoIter<T> = Iter<T>;
type Drain<T> = Iter<T>;
type Peekable<I: Iterator> = Iter<I::Item>;
type Rev<I: Iterator> = Iter<I::Item>;
type Fuse<I: Iterator> = Iter<I::Item>;
type Enumerate<I: Iterator> = Iter<(usize, I::Item)>;
struct Range<T> { start: T, end: T }
impl<T> Iterator for Range<T> { type Item = T; }
// What `collect` gives where nothing says which collection it makes.
struct Collected<T> {}
impl<T> Deref for Collected<T> { type Target = Vec<T>; }
mod iter {
    fn once<T>(value: T) -> Iter<T>;
    fn repeat<T>(value: T) -> Iter<T>;
    fn from_fn<T>(f: impl Fn() -> Option<T>) -> Iter<T>;
    fn successors<T>(first: Option<T>, f: impl Fn(T)) -> Iter<T>;
}

enum Option<T> { None, Some(T) }
impl<T> IntoIterator for Option<T> { type Item = T; }
impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn expect(self, message: str) -> T;
    fn unwrap_or(self, value: T) -> T;
    fn insert(self, value: T) -> T;
    fn get_or_insert(self, value: T) -> T;
    fn unwrap_or_else(self, f: impl Fn() -> T) -> T;
    fn get_or_insert_with(self, f: impl Fn() -> T) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn take(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn as_deref(self) -> Option<<T as Deref>::Target>;
    fn as_deref_mut(self) -> Option<<T as Deref>::Target>;
    fn as_pin_mut(self) -> Option<Pin<T>>;
    fn as_pin_ref(self) -> Option<Pin<T>>;
    fn replace(self, value: T) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn or_else(self, f: impl Fn() -> Self) -> Self;
    fn and<U>(self, other: U) -> U;
    fn filter(self, f: impl Fn(T)) -> Self;
    fn inspect(self, f: impl Fn(T)) -> Self;
    fn take_if(self, f: impl Fn(T)) -> Self;
    fn map<U>(self, f: impl Fn(T) -> U) -> Option<U>;
    fn and_then<U>(self, f: impl Fn(T) -> Option<U>) -> Option<U>;
    fn map_or<U>(self, default: U, f: impl Fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: impl Fn() -> U, f: impl Fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, f: impl Fn() -> E) -> Result<T, E>;
    fn is_some(self) -> bool;
    fn is_none(self) -> bool;
    fn is_some_and(self, f: impl Fn(T)) -> bool;
    fn is_none_or(self, f: impl Fn(T)) -> bool;
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn flatten(self) -> T;
    fn transpose<U, E>(self: Option<Result<U, E>>) -> Result<Option<U>, E>;
}

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> IntoIterator for Result<T, E> { type Item = T; }
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn expect(self, message: str) -> T;
    fn unwrap_or(self, value: T) -> T;
    fn unwrap_or_else(self, f: impl Fn(E) -> T) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self, message: str) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn is_ok(self) -> bool;
    fn is_err(self) -> bool;
    fn map<U>(self, f: impl Fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, f: impl Fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, f: impl Fn(T) -> Result<U, E>) -> Result<U, E>;
    fn or_else<F>(self, f: impl Fn(E) -> Result<T, F>) -> Result<T, F>;
    fn map_or<U>(self, default: U, f: impl Fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: impl Fn(E) -> U, f: impl Fn(T) -> U) -> U;
    fn inspect(self, f: impl Fn(T)) -> Self;
    fn inspect_err(self, f: impl Fn(E)) -> Self;
    fn is_ok_and(self, f: impl Fn(T)) -> bool;
    fn is_err_and(self, f: impl Fn(E)) -> bool;
    fn iter(self) -> Iter<T>;
    fn transpose<U>(self: Result<Option<U>, E>) -> Option<Result<U, E>>;
}
// What error crates such as `anyhow` and `eyre` add, found only if the repository has no such trait.
trait Annotated<T> {
    fn context<C>(self, context: C) -> Result<T>;
    fn with_context<C>(self, context: C) -> Result<T>;
    fn wrap_err<C>(self, context: C) -> Result<T>;
    fn wrap_err_with<C>(self, context: C) -> Result<T>;
}
impl<T> Annotated<T> for Option<T> {}
impl<T, E> Annotated<T> for Result<T, E> {}
mod io { type Result<T> = super::Result<T, Error>; }
impl bool {
    fn then<T>(self, f: impl Fn() -> T) -> Option<T>;
    fn then_some<T>(self, value: T) -> Option<T>;
}
struct String {}
impl Deref for String { type Target = str; }
impl String {
    fn new() -> Self;
    fn as_str(self) -> str;
}
impl str {
    fn parse<T>(self) -> Result<T>;
    fn as_bytes(self) -> [u8];
    fn trim(self) -> str;
    fn trim_start(self) -> str;
    fn trim_end(self) -> str;
    fn chars(self) -> Iter<char>;
    fn bytes(self) -> Iter<u8>;
    fn lines(self) -> Iter<str>;
    fn split_whitespace(self) -> Iter<str>;
    fn split<P>(self, pattern: P) -> Iter<str>;
    fn len(self) -> usize;
}

enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> {
    fn map<U>(self, f: impl Fn(T) -> U) -> Poll<U>;
    fn map_err<F>(self, f: F) -> Self;
}
enum ControlFlow<B, C> { Break(B), Continue(C) }
enum Bound<T> { Included(T), Excluded(T), Unbounded }
struct Reverse<T>(T);
struct Ready<T> {}
impl<T> Future for Ready<T> { type Output = T; }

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

struct Box<T> {}
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Pointer for Box<T> {}
impl<T> Clone for Box<T> { fn clone(self) -> Self; }
impl<T> Default for Box<T> { fn default() -> Self; }
impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(raw: *const T) -> Self;
    fn into_raw(this: Self) -> *const T;
    fn leak(this: Self) -> T;
}
struct Rc<T> {}
impl<T> Deref for Rc<T> { type Target = T; }
impl<T> Pointer for Rc<T> {}
impl<T> Clone for Rc<T> { fn clone(self) -> Self; }
impl<T> Default for Rc<T> { fn default() -> Self; }
impl<T> Rc<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(raw: *const T) -> Self;
    fn into_raw(this: Self) -> *const T;
    fn as_ptr(this: Self) -> *const T;
    fn downgrade(this: Self) -> Weak<T>;
    fn get_mut(this: Self) -> Option<T>;
    fn into_inner(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn unwrap_or_clone(this: Self) -> T;
    fn try_unwrap(this: Self) -> Result<T, Self>;
}
struct Arc<T> {}
impl<T> Deref for Arc<T> { type Target = T; }
impl<T> Pointer for Arc<T> {}
impl<T> Clone for Arc<T> { fn clone(self) -> Self; }
impl<T> Default for Arc<T> { fn default() -> Self; }
impl<T> Arc<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(raw: *const T) -> Self;
    fn into_raw(this: Self) -> *const T;
    fn as_ptr(this: Self) -> *const T;
    fn downgrade(this: Self) -> Weak<T>;
    fn get_mut(this: Self) -> Option<T>;
    fn into_inner(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn unwrap_or_clone(this: Self) -> T;
    fn try_unwrap(this: Self) -> Result<T, Self>;
}
struct Weak<T> {}
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> Deref for Cow<T> { type Target = T; }
impl<T> Pointer for Cow<T> {}
impl<T> Clone for Cow<T> {}
impl<T> Cow<T> {
    fn into_owned(self) -> T;
    fn to_mut(self) -> T;
}
struct Pin<T> {}
impl<T> Deref for Pin<T> { type Target = T; }
impl<T> Pin<T> {
    fn new(pointer: T) -> Self;
    fn new_unchecked(pointer: T) -> Self;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn into_inner(this: Self) -> T;
    fn into_inner_unchecked(this: Self) -> T;
    fn set(self, value: T);
    fn map_unchecked<U>(self, f: impl Fn(T) -> U) -> Pin<U>;
    fn map_unchecked_mut<U>(self, f: impl Fn(T) -> U) -> Pin<U>;
}
struct ManuallyDrop<T> {}
impl<T> Deref for ManuallyDrop<T> { type Target = T; }
impl<T> ManuallyDrop<T> {
    fn new(value: T) -> Self;
    fn into_inner(this: Self) -> T;
    fn take(this: Self) -> T;
}
struct MaybeUninit<T> {}
impl<T> MaybeUninit<T> {
    fn new(value: T) -> Self;
    fn assume_init(self) -> T;
    fn assume_init_ref(self) -> T;
    fn assume_init_mut(self) -> T;
    fn assume_init_read(self) -> T;
    fn as_ptr(self) -> *const T;
    fn as_mut_ptr(self) -> *const T;
}
struct pointer<T> {}
impl<T> pointer<T> {
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    fn read(self) -> T;
    fn add(self, count: usize) -> Self;
    fn sub(self, count: usize) -> Self;
    fn offset(self, count: usize) -> Self;
    fn cast<U>(self) -> *const U;
    fn cast_mut(self) -> Self;
    fn cast_const(self) -> Self;
}
struct NonNull<T> {}
impl<T> NonNull<T> {
    fn new(raw: *const T) -> Option<Self>;
    fn new_unchecked(raw: *const T) -> Self;
    fn from(value: T) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn as_ptr(self) -> *const T;
    fn cast<U>(self) -> NonNull<U>;
}
struct AtomicPtr<T> {}
impl<T> AtomicPtr<T> {
    fn new(raw: *const T) -> Self;
    fn load<O>(self, order: O) -> *const T;
    fn swap<O>(self, raw: *const T, order: O) -> *const T;
    fn get_mut(self) -> *const T;
    fn compare_exchange(self) -> Result<*const T, *const T>;
    fn compare_exchange_weak(self) -> Result<*const T, *const T>;
}
mod ptr {
    fn read<T>(raw: *const T) -> T;
    fn read_volatile<T>(raw: *const T) -> T;
    fn null<T>() -> *const T;
    fn null_mut<T>() -> *const T;
}
mod mem {
    fn take<T>(place: T) -> T;
    fn replace<T>(place: T, value: T) -> T;
    fn transmute<T, U>(value: T) -> U;
}
mod cmp {
    fn min<T>(one: T, other: T) -> T;
    fn max<T>(one: T, other: T) -> T;
}

struct UnsafeCell<T> {}
impl<T> UnsafeCell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> *const T;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}
struct Cell<T> {}
impl<T> Cell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> T;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn into_inner(self) -> T;
    fn replace(self, value: T) -> T;
}
struct RefCell<T> {}
impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(self) -> Guard<T>;
    fn borrow_mut(self) -> Guard<T>;
    fn try_borrow(self) -> Result<Guard<T>>;
    fn try_borrow_mut(self) -> Result<Guard<T>>;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn into_inner(self) -> T;
    fn replace(self, value: T) -> T;
}
struct Guard<T> {}
impl<T> Deref for Guard<T> { type Target = T; }
type Ref<T> = Guard<T>;
type RefMut<T> = Guard<T>;
type MutexGuard<T> = Guard<T>;
type RwLockReadGuard<T> = Guard<T>;
type RwLockWriteGuard<T> = Guard<T>;
struct PoisonError<T> {}
impl<T> PoisonError<T> { fn into_inner(self) -> T; }
type LockResult<T> = Result<T, PoisonError<T>>;
struct Mutex<T> {}
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> LockResult<Guard<T>>;
    fn try_lock(self) -> LockResult<Guard<T>>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
struct RwLock<T> {}
impl<T> RwLock<T> {
    fn new(value: T) -> Self;
    fn read(self) -> LockResult<Guard<T>>;
    fn write(self) -> LockResult<Guard<T>>;
    fn try_read(self) -> LockResult<Guard<T>>;
    fn try_write(self) -> LockResult<Guard<T>>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
// Another crate's lock, which may give its guard at once, in a `Result` or in a future.
struct AnyLock<T> {}
impl<T> AnyLock<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> AnyGuard<T>;
    fn read(self) -> AnyGuard<T>;
    fn write(self) -> AnyGuard<T>;
    fn try_lock(self) -> AnyGuard<T>;
    fn try_read(self) -> AnyGuard<T>;
    fn try_write(self) -> AnyGuard<T>;
    fn get_mut(self) -> AnyGuard<T>;
    fn into_inner(self) -> AnyGuard<T>;
}
struct AnyGuard<T> {}
impl<T> Deref for AnyGuard<T> { type Target = T; }
impl<T> AnyGuard<T> {
    fn unwrap(self) -> Guard<T>;
    fn expect(self, message: str) -> Guard<T>;
}
impl<T> Future for AnyGuard<T> { type Output = Guard<T>; }
struct OnceCell<T> {}
type OnceLock<T> = OnceCell<T>;
impl<T> OnceCell<T> {
    fn new() -> Self;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn take(self) -> Option<T>;
    fn into_inner(self) -> Option<T>;
    fn get_or_init(self, f: impl Fn() -> T) -> T;
    fn get_or_try_init<F>(self, f: F) -> Result<T>;
}
struct LazyLock<T> {}
type LazyCell<T> = LazyLock<T>;
impl<T> Deref for LazyLock<T> { type Target = T; }
impl<T> LazyLock<T> { fn new(f: impl Fn() -> T) -> Self; }
struct LocalKey<T> {}
impl<T> LocalKey<T> {
    fn with<R>(self, f: impl Fn(T) -> R) -> R;
    fn try_with<R>(self, f: impl Fn(T) -> R) -> Result<R>;
    fn with_borrow<U, R>(self: LocalKey<RefCell<U>>, f: impl Fn(U) -> R) -> R;
    fn with_borrow_mut<U, R>(self: LocalKey<RefCell<U>>, f: impl Fn(U) -> R) -> R;
}
struct Receiver<T> {}
impl<T> IntoIterator for Receiver<T> { type Item = T; }
impl<T> Receiver<T> {
    fn recv(self) -> Result<T>;
    fn try_recv(self) -> Result<T>;
    fn iter(self) -> Iter<T>;
    fn try_iter(self) -> Iter<T>;
}
mod mpsc { fn channel<T>() -> (Sender<T>, Receiver<T>); }
struct JoinHandle<T> {}
impl<T> JoinHandle<T> { fn join(self) -> Result<T>; }
mod thread { fn spawn<T>(f: impl Fn() -> T) -> JoinHandle<T>; }
struct AssertUnwindSafe<T>(T);
impl<T> Deref for AssertUnwindSafe<T> { type Target = T; }
mod panic { fn catch_unwind<T>(f: impl Fn() -> T) -> Result<T>; }
struct BufReader<T> {}
impl<T> BufReader<T> {
    fn new(inner: T) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
}
struct BufWriter<T> {}
impl<T> BufWriter<T> {
    fn new(inner: T) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
}
struct Cursor<T> {}
impl<T> Cursor<T> {
    fn new(inner: T) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
}
