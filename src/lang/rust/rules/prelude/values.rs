// Options, results, text and other small values.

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
