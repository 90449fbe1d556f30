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
